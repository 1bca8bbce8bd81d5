"""Adds a plan of idle poses to the solver's passes. It changes nothing at a time when the plan has no pose."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.animation.idling.hands import CHEST, round_trunk
from animatricks.animation.idling.keys import sample_track
from animatricks.animation.idling.legs import rolled
from animatricks.animation.idling.planning import IdlePlan
from animatricks.animation.idling.profiles import LEG_POSE, TRUNK_POSE
from animatricks.animation.idling.spot import hips_to_pivot
from animatricks.animation.idling.table_top import TableTop
from animatricks.animation.idling.trunk import STIRS
from animatricks.animation.ik import Frame, Rig, arm_rotation, set_arm, two_bone
from animatricks.animation.timeline import ARM, DIGITS, ELBOW, ROOT, THIGHS
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN, Body
from animatricks.core.model.idle_pose import WORKING

_TAKING_OVER = 0.2  # of a pose's weight, within which its own IK takes the arm from the joints
_NONE = np.zeros((1, 1), np.float32)
_STRAIGHT = 0.9995  # arms
_FLAT_ON = ROOT, *THIGHS  # a hand on one of these turns with it


@dataclass(frozen=True, eq=False)
class IdleCurves:
    """At rising times."""

    plan: IdlePlan
    body: Body
    times: Array
    root: Frame
    stepped: dict[str, tuple[Frame, Array]]  # where the footsteps have each ankle, and the bend of its toes

    def _track(self, name: str, dtype: type = np.float32) -> dict[str, Array]:
        return sample_track(self.plan.tracks.get(name, []), self.times, dtype)

    @cached_property
    def _arms(self) -> dict[str, dict[str, Array]]:
        return {side: self._track(f"{side}_arm") for side in SIDES}

    @cached_property
    def _feet(self) -> dict[str, dict[str, Array]]:
        return {side: self._track(f"{side}_foot", np.float64) | self._track(f"{side}_heel") for side in SIDES}

    @cached_property
    def _lean(self) -> dict[str, Array]:
        return self._track("lean")

    @cached_property
    def _reaches(self) -> list[dict[str, Array]]:
        return [self._track(f"reach.{handle}") for handle in ("left_hand", "right_hand", "head")]

    def _unless(self, channel: str) -> Array:
        return np.asarray(math.prod(1 - track.get(channel, _NONE)[0] for track in self._reaches))

    @cached_property
    def _free(self) -> Array:
        """(T,) or (1,): 0 in a reach, which was planned for a body in no pose."""
        return self._unless("reaching")

    @property
    def _working(self) -> Array:
        return np.asarray(self._lean.get(WORKING, _NONE)[0])

    @cached_property
    def _table(self) -> TableTop | None:
        if "table" not in self._lean:
            return None
        weight, level, edge = self._lean["table"]
        return TableTop(weight, level / np.maximum(weight, 1e-9), edge / np.maximum(weight, 1e-9), self.root)

    def trunk(self, assist: Array) -> dict[str, Array]:
        """Rotation vectors (3, T) by role, and a `shift`. A working pose is kept through a short reach."""
        stance, free = self._track("stance"), self._free
        if "shift" in stance:
            stance["shift"] = stance["shift"] * np.interp(self.times, *self.plan.room).astype(np.float32)
        size, forward = vec.length(assist[:ELBOW]), self._lean.get("forward", _NONE)[0]
        reaching = TRUNK_POSE.reaching * curves.ramp(size, *TRUNK_POSE.reach_fade) * forward
        reaching = reaching + (curves.ramp(size, *TRUNK_POSE.work_fade) - reaching) * self._working
        # What is held before a chest that leans over a table would be in the table.
        holding = (1 - self._unless("holding")) * forward * self._lean.get("table", _NONE)[0]
        kept = (free + (1 - free) * reaching) * (1 - (1 - TRUNK_POSE.holding) * holding)
        turns = {name: values * free for name, values in stance.items()}
        for name, values in (each for track in STIRS for each in self._track(track).items()):
            turns[name] = turns.get(name, 0) + values * free
        lean = ((name, values) for name, values in self._lean.items() if name not in ("forward", "table", WORKING))
        return turns | {name: turns.get(name, 0) + values * kept for name, values in lean}

    def prop_up(self, rig: Rig) -> None:
        """After all else that bends the trunk."""
        if self._table:
            free = (1 - (1 - self._free) * (1 - self._working)) * self._lean["forward"][0]
            self._table.prop_up(rig, free, self._working)

    def clear_table(self, rig: Rig, side: str) -> None:
        """After all else that poses the arm."""
        if self._table:
            self._table.lift_hand(rig, side, self.has_arm(side))
            self._table.swing_elbow(rig, side)

    def hips(self, hips: Frame, turns: dict[str, Array], standing: Array, busy: Array) -> Frame:
        """Turned and shifted, and lowered as far as the legs then need. No knee is locked while they are `busy`."""
        body, root, (position, rotation) = self.body, self.root, hips
        if "hips" in turns:
            to_pivot = hips_to_pivot(body)
            rotation = quat.multiply(quat.from_rotvec(quat.rotate(root[1], turns["hips"])), hips[1])
            position = (
                position
                + quat.rotate(root[1], turns["shift"])
                + quat.rotate(hips[1], to_pivot)
                - quat.rotate(rotation, to_pivot)
            )
        if "stance" not in self.plan.tracks:
            return position, rotation
        drops, straightest = [], np.interp(busy, LEG_POSE.unlocking, (LEG_POSE.straightest, LEG_POSE.unlocked))
        for side, (foot, _) in self.stepped.items():
            to_joint = vec.column(np.subtract(body.joints[f"{side}UpperLeg"], body.joints["hips"]))
            longest = np.maximum(vec.length(quat.carry(*hips, to_joint) - foot[0]), straightest * body.leg)
            x, y, z = quat.carry(position, rotation, to_joint) - self.feet[side][0][0]
            drops.append((y - np.sqrt((longest**2 - x**2 - z**2).clip(0))).clip(0) ** 4)
        return position - vec.stack(0.0, standing * sum(drops) ** 0.25, 0.0).astype(np.float32), rotation

    @cached_property
    def feet(self) -> dict[str, tuple[Frame, Array]]:
        """As `stepped`, in their poses."""
        return {side: self._foot(side, *stepped) for side, stepped in self.stepped.items()}

    def _foot(self, side: str, foot: Frame, toe_bend: Array) -> tuple[Frame, Array]:
        own, (ankle, rotation) = self._feet[side], foot
        if "turn" in own:
            cos, sin, angle = own["turn"]
            turned = vec.stack(cos * ankle[0] + sin * ankle[2], 0.0, cos * ankle[2] - sin * ankle[0])
            ankle = ankle + (own["shift"] + turned).astype(np.float32)
            rotation = quat.multiply(quat.about(vec.Y, angle.astype(np.float32)), rotation)
        if "pitch" in own:
            pitch, bend = own["pitch"]
            ankle, toe_bend = ankle + quat.rotate(rotation, rolled(self.body, side, pitch)), toe_bend + bend
            rotation = quat.multiply(rotation, quat.about(vec.X, pitch))
        return (ankle + own.get("lift", 0), rotation), toe_bend

    def hinge(self, side: str, hinge: Array) -> Array:
        """Of a knee."""
        own = self._feet[side].get("hinge")
        return hinge if own is None else np.asarray(hinge * (1 - own[3]) + own[:3], np.float32)

    def bend(self, rig: Rig, turns: dict[str, Array], gazing: Array) -> None:
        """The joints' own part. A head that is aimed at something keeps only its tilt."""
        for role, turn in turns.items():
            if role in ("neck", "head"):
                turn = turn * vec.stack(1 - gazing, 1 - gazing, 1.0).astype(np.float32)
            if role not in ("hips", "shift"):
                rig.bend(role, quat.from_rotvec(turn))
        for side, own in self._arms.items():
            clavicle, upper, lower, _ = ARM[side]
            if "clavicle" in own and own["clavicle"].any():
                rig.bend(clavicle, quat.from_rotvec(own["clavicle"]))
            if "upper" in own:
                rig.bend(upper, quat.from_rotvec(own["upper"]))
                twist, bend, _ = own["lower"]
                rig.local[lower] = quat.multiply(quat.about(vec.Y, bend), rig.local[lower], quat.about(vec.X, twist))

    def has_arm(self, side: str) -> Array:
        """(T,) or (1,): how far a pose has it."""
        return np.asarray(self._arms[side].get("weight", _NONE)[0])

    @property
    def at_the_head(self) -> Array:
        """(T,) or (1,): how far either hand is."""
        left, right = (own.get("on.head", _NONE)[0] for own in self._arms.values())
        return np.asarray(np.maximum(left, right))

    def arm(self, rig: Rig, side: str) -> None:
        """Takes the arm from where it has been solved. The fingers are still to be placed."""
        own = self._arms[side]
        if "fingers" in own:
            weight, posed = own["fingers"][-1], own["fingers"][:-1].reshape(4, len(DIGITS[side]), -1)
            for index, role in enumerate(DIGITS[side]):
                rig.local[role] = vec.unit(rig.local[role] * (1 - weight) + posed[:, index])
        if not (weight := self.has_arm(side)).any():
            return
        sign, (_, upper, lower, hand), (chest, facing) = SIGN[side], ARM[side], rig.frame(CHEST)
        solved = round_trunk(side, quat.rotate(quat.inverse(facing), rig.positions[hand] - chest))
        angle, radius, height = solved * (1 - weight) + own["wrist"]
        wrist = vec.stack(sign * radius * np.sin(angle), height, radius * np.cos(angle)) + own.get("lift", 0)
        settled = 1 - own.get("moving", _NONE)[0].clip(0, 1)
        if "rub" in own:
            wrist = wrist + own["rub"] * (settled**2 * np.sin(2 * np.pi * self.plan.rub_rate * self.times)).astype(
                np.float32
            )
        # It was placed on the chest of a still body. What it rests on has moved since, and it goes with that.
        anchors = {name[3:]: values for name, values in own.items() if name.startswith("on.")}
        frames = {name: self.root if name == ROOT else rig.frame(name) for name in anchors}
        wrist = quat.carry(chest, facing, wrist - sum(values[1:4] for values in anchors.values()))
        for name, values in anchors.items():
            wrist = wrist + (frames[name][0] - chest) * values[0] + quat.rotate(frames[name][1], values[4:7])
        hinge = -sign * quat.rotate(rig.rotations[upper], vec.Y) * (1 - weight) + quat.rotate(facing, own["hinge"])
        lengths = self.body.distance(upper, lower), self.body.distance(lower, hand)
        first, second, hinge = two_bone((wrist - rig.positions[upper]).astype(np.float32), hinge, *lengths, _STRAIGHT)
        bent = quat.multiply(quat.about(vec.X, quat.twist_angle(rig.local[lower], vec.X)), rig.local[hand])
        bent = vec.unit(bent * np.copysign(1 - weight, bent[3]) + own["hand"])
        forearm = arm_rotation(second, hinge, sign)
        rotation = quat.multiply(forearm, bent)
        for name in (name for name in _FLAT_ON if name in anchors):
            flat = quat.multiply(frames[name][1], vec.unit(anchors[name][7:] + vec.column((0, 0, 0, 1e-6))))
            rotation = quat.slerp(rotation, flat, (anchors[name][0] * settled) ** 3)
        set_arm(rig, side, (arm_rotation(first, hinge, sign), forearm, rotation), curves.ramp(weight, 0, _TAKING_OVER))
