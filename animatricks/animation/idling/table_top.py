"""Keeps a sitter's shoulders and elbows off the table, whatever is added to the lean that was fitted to it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.animation.idling.profiles import FIGURE, TABLE_TOP
from animatricks.animation.idling.skin import girths
from animatricks.animation.ik import TRUNK, Frame, Rig, refolded
from animatricks.animation.timeline import ARM
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN, Body


def lowest_shoulders(body: Body) -> float:
    """Metres above a table, propped on the elbows."""
    return girths(body).elbow + TABLE_TOP.propped * body.distance(*ARM["left"][1:3])


def _softly(lacking: Array, soft: float) -> Array:
    """The positive part, with its corner rounded. It is exactly 0 up to -`soft`."""
    return np.asarray((lacking + soft).clip(0, 2 * soft) ** 2 / (4 * soft) + (lacking - soft).clip(0))


@dataclass(frozen=True, eq=False)
class TableTop:
    """Each (T,)."""

    weight: Array  # 1 while the character is at it
    level: Array  # above the root
    edge: Array  # ahead of the root
    root: Frame

    @cached_property
    def _ahead(self) -> Array:
        return quat.rotate(self.root[1], vec.Z)

    def _from_edge(self, points: Array) -> tuple[Array, Array]:
        """How far above it, and how far beyond."""
        offsets = points - self.root[0]
        return offsets[1] - self.level, vec.dot(offsets, self._ahead) - self.edge

    def prop_up(self, rig: Rig, free: Array, working: Array) -> None:
        """Straightens the back by what the shoulders lack."""
        shoulders = [rig.carried("upperChest", rig.body.joints[f"{side}UpperArm"]) for side in SIDES]
        height = np.minimum(*(self._from_edge(each)[0] for each in shoulders))
        lowest = lowest_shoulders(rig.body) + working * TABLE_TOP.elbow_room * rig.body.distance(*ARM["left"][1:3])
        lacking = _softly(lowest - height, TABLE_TOP.soft) * self.weight * free
        if lacking.any():
            lever = self._from_edge((shoulders[0] + shoulders[1]) / 2)[1] - self._from_edge(rig.positions["spine"])[1]
            angle = curves.soft_limit(
                lacking * lever.clip(0) / (lever**2 + TABLE_TOP.least_lever**2), TABLE_TOP.most_propping
            )
            turn = quat.about(quat.rotate(self.root[1], vec.X), -angle.astype(np.float32))
            rig.aim("spine", quat.multiply(turn, rig.rotations["spine"]))
            rig.place(TRUNK)

    def lift_hand(self, rig: Rig, side: str, free: Array) -> None:
        """Of one that dips into the table on its way between a pose and a gesture. It stays turned as it is."""
        body, (_, upper, lower, hand) = rig.body, ARM[side]
        knuckle = rig.carried(hand, body.joints[f"{side}MiddleProximal"])
        (height, beyond), wrist = self._from_edge(knuckle), self._from_edge(rig.positions[hand])[0]
        lacking = _softly(TABLE_TOP.hand_clear * body.arm - np.minimum(height, wrist), TABLE_TOP.soft / 2)
        lacking = curves.soft_limit(lacking, TABLE_TOP.most_lift)
        lacking = lacking * curves.ramp(beyond / body.arm, *TABLE_TOP.hand_over) * self.weight * free
        if not lacking.any():
            return
        bones, turned = tuple(np.diff([rig.positions[role] for role in ARM[side][1:]], axis=0)), dict(rig.rotations)
        lifted = refolded((bones[0], bones[1]), quat.rotate(turned[upper], vec.Z), vec.stack(0.0, lacking, 0.0))
        for role, old, new in zip((upper, lower), bones, lifted):
            rig.aim(role, quat.multiply(quat.between(old, new), turned[role]).astype(np.float32), lacking > 0)
        rig.aim(hand, turned[hand])

    def swing_elbow(self, rig: Rig, side: str) -> None:
        """Outwards and up, until it and the forearm are clear. The hand stays as it is."""
        body, (_, upper, lower, hand) = rig.body, ARM[side]
        shoulder, elbow, wrist = (rig.positions[role] for role in (upper, lower, hand))
        (height, beyond), (wrist_height, wrist_beyond) = self._from_edge(elbow), self._from_edge(wrist)
        radius = girths(body).elbow
        slope = np.interp(wrist_beyond / body.arm, TABLE_TOP.forearm_over, TABLE_TOP.slopes)
        lacking = radius - slope * (-beyond - radius).clip(0) - height
        lacking = _softly(lacking, TABLE_TOP.soft) * self.weight * curves.ramp(wrist_height, -3 * radius, 0.0)
        if not lacking.any():
            return
        axis = vec.unit(wrist - shoulder)
        spoke = vec.reject(elbow - shoulder, axis)
        # As it swings by an angle, the elbow rises by about `slope` · angle + `spoke` · angle² / 2.
        out = SIGN[side] * vec.cross(axis, spoke)[1]
        slope, spoke = out.clip(0) + TABLE_TOP.least_spoke, np.hypot(spoke[1], out)
        angle = 2 * lacking / (slope + np.sqrt(slope**2 + 2 * spoke * lacking))
        angle = (
            TABLE_TOP.most_swing
            * np.tanh(angle / TABLE_TOP.most_swing)
            * curves.ramp(spoke / body.arm * FIGURE.arm, *TABLE_TOP.swings)
            * curves.ramp(out / body.arm * FIGURE.arm, *TABLE_TOP.tucked)
        )
        turned = rig.rotations[hand]
        rig.aim(upper, quat.multiply(quat.about(axis, (SIGN[side] * angle).astype(np.float32)), rig.rotations[upper]))
        rig.place([lower])
        rig.aim(hand, turned)
