"""Moves a keyed trunk until its skin bears on what it rests on. Girths differ, so no key can say where that is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.contacts.profiles import (
    PILLOW,
    RATE,
    RESTING,
)
from animatricks.animation.contacts.tracks import Staging, pivot_of
from animatricks.animation.ik import TRUNK, Rig, knee_skin
from animatricks.animation.timeline import LEG, SPINE
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import SIDES, Body
from animatricks.core.model.contact_clip import GOAL


def seat_depth(rig: Rig) -> Array:
    """Metres (T,) from between the hip joints down to the skin, which slides as the thighs are raised."""
    body, pelvis = rig.body, rig.rotations["hips"]
    hip = np.multiply(body.joints["leftUpperLeg"], (0, 1, 1))
    behind = hip[2] - min(body.hulls["hips"][2].min(initial=0.0), body.marks["leftHamstring"][2])
    radii = vec.column((body.marks["leftHip"][0], hip[1] - body.marks["seat"][1], behind))
    depth = vec.length(quat.rotate(quat.inverse(pelvis), vec.Y) * radii)
    if not body.hulls["seat"].size:
        return depth
    knees_up = -quat.heights(pelvis, body.hulls["seat"] - hip[:, None]).min(0)
    raised = np.mean([-quat.twist_angle(rig.local[f"{side}UpperLeg"], vec.X) for side in SIDES], 0)
    return np.asarray(depth + (knees_up.clip(0.6 * depth, depth) - depth) * curves.ramp(raised, *RESTING.knees_up))


def _over_the_heel(rig: Rig, side: str) -> Array:
    """Metres (T,) that the hips could come down before this knee was folded as far as it goes."""
    x, y, z = rig.positions[f"{side}UpperLeg"] - rig.positions[f"{side}Foot"]
    spare = (RESTING.folded_leg * rig.body.leg) ** 2 - x**2 - z**2
    return np.where(spare > 0, y - np.sqrt(spare.clip(0)), np.inf)


def _raising_axis(rotation: Array) -> Array:
    """A trunk joint's own axis (3, T) about which what it carries rises: X on its back, and Z on its side."""
    left_up = quat.rotate(rotation, vec.X)[1]
    return vec.stack(np.sqrt((1 - left_up**2).clip(0)), 0.0, -left_up)


def shoulder_rise(body: Body, rest: str) -> float:
    """Metres from a surface up to the shoulders of one who leans on it by the "forearms" or the "hands"."""
    return (
        body.arm
        if rest == "hands"
        else RESTING.forearm * body.arm + 0.9 * body.distance("leftUpperArm", "leftLowerArm")
    )


def smoothed(correction: Array) -> Array:
    return np.asarray(gaussian_filter1d(correction, RESTING.softening * RATE, mode="nearest"))


def eased(correction: Array, times: Array) -> Array:
    """Smoothed, and nothing at first, where the pose is the one that was found."""
    return np.asarray(smoothed(correction) * curves.ramp(times, 0.0, RESTING.setting_out))


def skin_of(rig: Rig, *roles: str) -> Array:
    """(3, points, T) of the outermost skin that these placed joints carry."""
    body = rig.body
    offsets = (np.c_[body.hulls[role] - vec.column(body.joints[role]), np.zeros(3)] for role in roles)
    return np.concatenate([_carried(rig, role, own) for role, own in zip(roles, offsets)], 1)


def _carried(rig: Rig, role: str, offsets: Array) -> Array:
    return quat.carry(rig.positions[role][:, None], rig.rotations[role][:, None], offsets[..., None])


@dataclass(frozen=True, eq=False)
class Rester:
    """Each method changes the rig."""

    staging: Staging
    rig: Rig
    solve_legs: Callable[[], None]

    def settle(self) -> None:
        self._shoulders()
        self._wall()
        for _ in range(3):
            self.solve_legs()
            self._seat()
            self._back()
        for _ in range(2):
            self.solve_legs()
            self._thighs()
        self.solve_legs()
        for _ in range(3):  # a knee moves by less than the hips do
            self._knees()
            self.solve_legs()
        for _ in range(3):
            self._head()

    @cached_property
    def _level(self) -> float | None:
        """The height of the top that the clip is played on; None for the floor."""
        highest = max((position for position, _ in self.staging.frames.values()), key=lambda each: each[1, 0])
        return float(highest[1, 0]) if highest[1, 0] > self.staging.ground.floor(highest)[0] + RESTING.sink else None

    def _closed(self, gap: Array, weight: Array) -> Array:
        """What a contact takes up of a gap; an overlap goes whole."""
        return eased(np.where(gap > 0, gap * weight, gap), self.staging.times)

    def _gap(self, skin: Array) -> Array:
        ground = self.staging.ground
        floor = ground.floor(skin)
        tops = floor if self._level is None else ground.under(skin, self._level + PILLOW)
        return np.asarray((skin[1] - tops + RESTING.sink * (tops > floor)).min(0))

    def _move(self, shift: Array) -> None:
        self.rig.positions["hips"] = self.rig.positions["hips"] + shift
        self.rig.place(TRUNK)

    def _pitch(self, angle: Array, axis: Array | Vec3 = vec.X) -> None:
        """About the hip joints: forwards, or round another `axis` of the pelvis."""
        rig, pivot = self.rig, pivot_of(self.rig)
        rig.rotations["hips"] = quat.multiply(rig.rotations["hips"], quat.about(axis, angle))
        self._move(pivot - pivot_of(rig))

    def _seat(self) -> None:
        if (weight := np.maximum(self.staging.rest("seat"), self.staging.rest("saddle"))).any():
            pivot = pivot_of(self.rig)
            top = self.staging.ground.floor(pivot) if self._level is None else self._level - RESTING.sink
            gap = pivot[1] - seat_depth(self.rig) - top
            self._move(vec.stack(0.0, -eased(gap * weight, self.staging.times), 0.0))

    def _thighs(self) -> None:
        """On an edge, sloping thighs take the weight."""
        rig, body, ground = self.rig, self.rig.body, self.staging.ground
        if not self.staging.rest("seat").any() or self._level is None:
            return
        hip, shares = body.joints["leftUpperLeg"], np.linspace(0.1, 0.8, 22)
        girths = np.interp(shares, (0, 0.5), (hip[1] - body.marks["seat"][1], hip[2] - body.marks["leftHamstring"][2]))
        underside = -vec.stack(0.0, shares * body.distance("leftUpperLeg", "leftLowerLeg"), girths)
        skin = np.concatenate([_carried(rig, LEG[side][0], underside) for side in SIDES], 1)
        depth = (ground.under(skin, self._level + RESTING.sink) - skin[1]).max(0) - 1.5 * RESTING.sink
        self._move(vec.stack(0.0, eased(depth.clip(0, RESTING.most_lift), self.staging.times), 0.0))

    def _back(self) -> None:
        if (weight := self.staging.rest("back")).any():
            lever = vec.length(self.rig.positions["upperChest"] - pivot_of(self.rig))
            shoulders = np.stack(
                [self.rig.carried("upperChest", self.rig.body.joints[f"{x}UpperArm"]) for x in SIDES], 1
            )
            shoulders[1] -= RESTING.shoulder * self.rig.body.arm
            skin = np.concatenate([skin_of(self.rig, "chest", "upperChest"), shoulders], 1)
            self._pitch(-self._closed(self._gap(skin) / lever, weight), _raising_axis(self.rig.rotations["hips"]))

    def _head(self) -> None:
        if (weight := self.staging.rest("head")).any():
            rig = self.rig
            lever = vec.length(skin_of(rig, "head").mean(1) - rig.positions["neck"])
            raising = -self._closed(self._gap(skin_of(rig, "head")) / lever, weight)
            wanted = _raising_axis(rig.rotations["upperChest"]) * raising
            nod, tilt = (sum(quat.twist_angle(rig.local[x], axis) for x in ("neck", "head")) for axis in (vec.X, vec.Z))
            nod = (nod + wanted[0]).clip(*RESTING.neck) - nod
            tilt = (tilt + wanted[2]).clip(-RESTING.neck_aside, RESTING.neck_aside) - tilt
            turn = quat.from_rotvec(vec.stack(nod, 0.0, tilt) * (weight > 0))
            rig.bend("neck" if "neck" in rig.body.roles else "head", turn)
            rig.place(TRUNK)

    def _knees(self) -> None:
        """They are brought down to the floor, and nothing is left in it."""
        rig, floor = self.rig, self.staging.ground.floor
        skin, pivot = skin_of(rig, *SPINE), pivot_of(rig)
        for thigh in (LEG[side][0] for side in SIDES):  # the skin at its ends does not turn with it
            down = (rig.body.joints[thigh][1] - rig.body.hulls[thigh][1]) / rig.body.leg
            is_own = (down > RESTING.thigh[0]) & (down < RESTING.thigh[1])
            skin = np.concatenate([skin, skin_of(rig, thigh)[:, :-1][:, is_own]], 1)
        lowest = np.minimum((skin[1] - floor(skin)).min(0), pivot[1] - seat_depth(rig) - floor(pivot))
        weight = np.maximum(*(self.staging.rest(f"{side}_knee") for side in SIDES))
        folded = RESTING.folded * curves.ramp((pivot[1] - floor(pivot)) / rig.body.leg, *RESTING.low)
        for side in SIDES:
            knee = knee_skin(rig, side)
            lowest = np.minimum(lowest, (knee[1] - floor(knee)).min(0) - folded + RESTING.sink * weight**4)
            lowest = np.minimum(lowest, _over_the_heel(rig, side))
        self._move(vec.stack(0.0, -self._closed(lowest, weight), 0.0))

    def _shoulders(self) -> None:
        for name in ("forearms", "hands"):
            if (weight := self.staging.rest(name)).any():
                rig, level = self.rig, self.staging.frames[GOAL][0][1]
                trunk = rig.carried("upperChest", (0.0, *rig.body.joints["leftUpperArm"][1:])) - pivot_of(rig)
                wanted = level + shoulder_rise(rig.body, name) - pivot_of(rig)[1]
                then, now = (np.arccos((rise / vec.length(trunk)).clip(0.2, 0.99)) for rise in (wanted, trunk[1]))
                self._pitch((then - now) * weight)

    def _wall(self) -> None:
        if (weight := self.staging.rest("wall")).any():
            position, rotation = self.staging.frames[GOAL]
            out = quat.rotate(rotation, vec.Z)
            gap = vec.dot(skin_of(self.rig, "hips", *SPINE, "head") - position[:, None], out[:, None]).min(0)
            self._move(-out * self._closed(gap, weight))
