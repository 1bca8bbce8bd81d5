"""Where someone rests: the body as the spans leave it and the room about it, both in the root's frame."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.animation.clips import Performer
from animatricks.animation.idling.profiles import ARM_POSE, FIGURE, REST
from animatricks.animation.idling.rests import Tracks, held, latest
from animatricks.animation.idling.surroundings import Room
from animatricks.animation.ik import TRUNK, Frame, Rig, shifted_hips
from animatricks.animation.locomotion import Footprint
from animatricks.animation.timeline import SITTING
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import Body
from animatricks.core.model.idle_pose import WORKING

_PROBES = np.arange(0, 0.6, 0.02)  # metres at which furniture is felt for


@dataclass(frozen=True, eq=False)
class Spot:
    performer: Performer
    posture: str
    root: Array  # (3,) in the world
    heading: float
    room: Room
    feet: dict[str, Footprint]  # where the footsteps have left them
    seat: Array | None  # (3, 1) where its handle has the hips' joint
    local: dict[str, Array]  # (4, 1) of the hips and the trunk

    @property
    def body(self) -> Body:
        return self.performer.body

    @property
    def size(self) -> float:
        """Against the figure on which poses are given."""
        return self.body.leg / FIGURE.leg

    @cached_property
    def pelvis(self) -> Array:
        """(3, 1) midway between the hip joints."""
        position = shifted_hips(self.body, np.zeros((3, 1)), self.local["hips"])[0]
        return np.asarray(pivot_of(self.body) + (0.0 if self.seat is None else self.seat - position))

    @property
    def trunk(self) -> float:
        """Metres from the hip joints up to the shoulders."""
        return self.body.joints["leftUpperArm"][1] - self.body.joints["leftUpperLeg"][1]

    def hips(self, turn: Array, shift: Array) -> Frame:
        """Turned by a rotation vector (3, N), and shifted."""
        turned = quat.multiply(quat.from_rotvec(turn), self.local["hips"])
        return shifted_hips(self.body, self.pelvis - pivot_of(self.body) + shift, turned)

    def rig(self, turns: dict[str, Array]) -> Rig:
        """With the trunk placed, after the rotation vectors (3, N) by role and the `shift` of a trunk's key."""
        none = np.zeros((3, 1))
        rig = Rig(self.body, dict(self.local), self.hips(turns.get("hips", none), turns.get("shift", none)))
        rig.fold_trunk()
        for role, turn in self.performer.style.posture.items():
            if role in TRUNK:
                rig.bend(role, vec.column(turn))
        for role in TRUNK:
            if role in turns:
                rig.bend(role, quat.from_rotvec(turns[role]))
        rig.place(TRUNK)
        return rig

    def surface(self, start: tuple[float, float], way: tuple[float, float], levels: tuple[float, float]) -> Array:
        """(3, N) places on the first level top that is met along a line, between two heights in trunks; N may be 0."""
        x, z = (first + step * _PROBES for first, step in zip(start, way))
        tops = self.room.tops(x, z, *(float(self.pelvis[1, 0]) + level * self.trunk for level in levels))
        on_it = (tops > 0) & (np.abs(tops - tops[np.argmax(tops > 0)]) < 0.005)
        return np.array([x, tops, z])[:, on_it]

    @cached_property
    def _table(self) -> Array:
        start = 0.0, float(self.pelvis[2, 0]) + 0.1 * self.size
        places = self.surface(start, (0.0, 0.8 * self.size), ARM_POSE.tables)
        return places[:, 0] if places.shape[1] > 2 and self.posture == SITTING else np.zeros(3)

    @property
    def table(self) -> float:
        """The height of the one that a sitter is at, or 0."""
        return float(self._table[1])

    @property
    def edge(self) -> float:
        """How far ahead of the root that begins."""
        return float(self._table[2])

    @cached_property
    def is_working(self) -> bool:
        """Whether an action has bent a sitter over something."""
        turn = quat.multiply(*(self.local[role] for role in ("hips", *TRUNK[:3])))
        return self.posture == SITTING and bool(quat.twist_angle(turn, vec.X)[0] > REST.trunk)

    @property
    def situations(self) -> frozenset[str]:
        return self.room.situations | {name for name, x in (("table", self.table), (WORKING, self.is_working)) if x}


def pivot_of(body: Body) -> Array:
    return vec.column(np.add(body.joints["leftUpperLeg"], body.joints["rightUpperLeg"]) / 2)


def hips_to_pivot(body: Body) -> Array:
    """(3, 1) from the rig's `hips` joint to midway between the hip joints."""
    return np.asarray(pivot_of(body) - vec.column(body.joints["hips"]))


def trunk_at(performer: Performer, tracks: Tracks, time: float) -> dict[str, Array]:
    """As clips leave it. The neck and head are taken to be at rest, since they seldom stay anywhere for long."""
    local = {role: performer.resting(role) for role in ("hips", *TRUNK)}
    for role in ("hips", *TRUNK[:3]):
        if span := latest(tracks.get(role, []), time):
            local[role] = held(performer, span, role)[:, None]
    return local
