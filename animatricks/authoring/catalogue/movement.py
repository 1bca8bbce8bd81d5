"""A clip as joints moving over a floor, which is what every measurement looks at. Metres, Y up."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from animatricks.animation.timeline import DIGITS, PAW_SHIFTS
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import BIPED, LEGS, QUADRUPED, SIDES, BodyPlan
from animatricks.core.model.clip import RoleClip
from animatricks.pipeline import stock_dog
from animatricks.rigging.figure import ANKLE_Y, HIP_Y, joint_positions

_JOINTS = {role: vec.column(place) for role, place in joint_positions(0.5).items()}  # of a 1.75 m figure
_LEG = HIP_Y - ANKLE_Y
_SOLE = np.array([[0, 0], [-ANKLE_Y] * 2, [-0.05, 0.14]], np.float32)  # heel and ball, from the ankle
_NOSE = 0.0, 0.05, 0.15  # a little long, so that a turn of the head counts
_SMALL = {"jaw", "leftEye", "rightEye", *DIGITS["left"], *DIGITS["right"]}
_FLAT = vec.column((1, 0, 1))
_HANGING = {"left": quat.from_degrees(0, 0, -75), "right": quat.from_degrees(0, 0, 75)}


@dataclass(frozen=True, eq=False)
class Movement:
    body: str  # the name of its plan
    times: Array  # (T,)
    places: dict[str, Array]  # (3, T) by role, in the world
    turns: dict[str, Array]  # (4, T) local, of the roles that the clip moves
    soles: dict[str, Array]  # (3, points, T) by foot; none if the clip leaves the legs alone
    root: Array  # (3, T) on the floor
    heading: Array  # (T,)
    leg: float  # hip to ankle

    @cached_property
    def own(self) -> dict[str, Array]:
        """The places in the root's frame."""
        return {role: vec.turn(place - self.root, -self.heading) for role, place in self.places.items()}

    @cached_property
    def pose(self) -> Array:
        """(3, joints, T): all of `own` at once."""
        return np.stack(list(self.own.values()), 1)

    def velocity(self, values: Array) -> Array:
        if not self.times[-1]:
            return np.zeros_like(values)
        return np.asarray(np.gradient(values, self.times, axis=-1, edge_order=2 if len(self.times) > 2 else 1))


def of_clip(clip: RoleClip) -> Movement:
    """On a 1.75 m figure, or on four legs, on the stock dog. It is as keyed: no foot is held, and no leg is solved."""
    return _on_a_dog(clip) if clip.shifts else _on_a_person(clip)


def _on_a_person(clip: RoleClip) -> Movement:
    """An arm that the clip leaves alone hangs."""
    hanging = {f"{side}UpperArm": vec.column(turn) for side, turn in _HANGING.items()}
    pivot = (_JOINTS["leftUpperLeg"] + _JOINTS["rightUpperLeg"]) / 2
    joints = {role: _JOINTS[role] for role in BIPED.parents if role not in _SMALL}
    root, heading = _path(clip, _LEG)
    places, turned = _posed(replace(clip, rotations=hanging | clip.rotations), BIPED, joints, pivot, _LEG)
    places["nose"] = places["head"] + quat.rotate(turned["head"], _NOSE)
    feet = [f"{side}Foot" for side in SIDES if f"{side}UpperLeg" in clip.rotations]
    soles = {foot: places[foot][:, None] + quat.rotate(turned[foot][:, None], _SOLE[..., None]) for foot in feet}
    return Movement(BIPED.name, clip.times, places, clip.rotations, soles, root, heading, _LEG)


def _on_a_dog(clip: RoleClip) -> Movement:
    """Each paw is at its shift from its place under its own hip or shoulder."""
    body = stock_dog()
    joints = {role: vec.column(body.joints[role]) for role in QUADRUPED.parents if role in body.roles}

    def girdle(places: dict[str, Array], end: str) -> Array:
        return np.asarray((places[f"left{end}UpperLeg"] + places[f"right{end}UpperLeg"]) / 2)

    root, heading = _path(clip, body.leg)
    places, soles = _posed(clip, QUADRUPED, joints, girdle(joints, "Hind"), body.leg)[0], {}
    for leg in LEGS:
        foot, end = f"{leg}Foot", "Front" if "Front" in leg else "Hind"
        shift = clip.shifts.get(PAW_SHIFTS[leg], 0.0) * body.leg
        paw = girdle(places, end) * _FLAT + vec.turn((joints[foot] - girdle(joints, end)) * _FLAT + shift, heading)
        places[foot], soles[foot] = paw + joints[foot] * (1 - _FLAT), paw[:, None]
    return Movement(QUADRUPED.name, clip.times, places, clip.rotations, soles, root, heading, body.leg)


def _path(clip: RoleClip, leg: float) -> tuple[Array, Array]:
    """The root (3, T) and the heading (T,)."""
    count = len(clip.times)
    root = np.zeros((3, count)) if clip.travel is None else clip.travel * leg
    return root, np.zeros(count) if clip.heading is None else clip.heading


def _posed(
    clip: RoleClip, plan: BodyPlan, joints: dict[str, Array], pivot: Array, leg: float
) -> tuple[dict[str, Array], dict[str, Array]]:
    """Places (3, T) and rotations (4, T) in the world, of joints at rest (3, 1). The hips turn about `pivot`."""
    (root, heading), still = _path(clip, leg), quat.identity(len(clip.times))
    middle = pivot + (0.0 if clip.hips_shift is None else clip.hips_shift * leg)
    turned = {"hips": quat.multiply(quat.about(vec.Y, heading), clip.rotations.get("hips", still))}
    places = {"hips": root + vec.turn(middle, heading) + quat.rotate(turned["hips"], joints["hips"] - pivot)}
    for role in joints:
        if parent := plan.parents[role]:
            places[role] = places[parent] + quat.rotate(turned[parent], joints[role] - joints[parent])
            turned[role] = quat.multiply(turned[parent], clip.rotations.get(role, still))
    return places, turned
