"""A clip as joints moving over a floor, which is what every measurement looks at. Metres, Y up."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.maths import Array, curves, quat, vec
from animatricks.model.body import BIPED, LEGS, QUADRUPED, SIDES
from animatricks.model.clip import Clip, RoleClip
from animatricks.model.skeleton import world_matrices
from animatricks.motion.channels import DIGITS
from animatricks.motion.replay import replay
from animatricks.pipeline.converting import stock_dog
from animatricks.rigging.conventions import ANY_CREATURE, find_unit, upright
from animatricks.rigging.figure.skeleton import ANKLE_Y, HIP_Y, joint_positions
from animatricks.rigging.four_legs import FourLegs

_JOINTS = {role: vec.column(place) for role, place in joint_positions(0.5).items()}  # of a 1.75 m figure
_LEG = HIP_Y - ANKLE_Y
_SOLE = np.array([[0, 0], [-ANKLE_Y] * 2, [-0.05, 0.14]], np.float32)  # heel and ball, from the ankle
_NOSE = 0.0, 0.05, 0.15  # a little long, so that a turn of the head counts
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
    """On a 1.75 m figure, on which an arm that the clip leaves alone hangs; or on four legs, on a dog."""
    if clip.shifts:
        return _on_a_dog(clip)
    count, still = len(clip.times), quat.identity(len(clip.times))
    root = np.zeros((3, count)) if clip.travel is None else clip.travel * _LEG
    heading = np.zeros(count) if clip.heading is None else clip.heading
    local = {f"{side}UpperArm": vec.column(turn) for side, turn in _HANGING.items()} | clip.rotations
    pivot = (_JOINTS["leftUpperLeg"] + _JOINTS["rightUpperLeg"]) / 2
    middle = pivot + (0.0 if clip.hips_shift is None else clip.hips_shift * _LEG)
    turned = {"hips": quat.multiply(quat.about(vec.Y, heading), local.get("hips", still))}
    places = {"hips": root + vec.turn(middle, heading) + quat.rotate(turned["hips"], _JOINTS["hips"] - pivot)}
    small = {"jaw", "leftEye", "rightEye", *DIGITS["left"], *DIGITS["right"]}
    for role, parent in BIPED.parents.items():
        if parent and role not in small:
            places[role] = places[parent] + quat.rotate(turned[parent], _JOINTS[role] - _JOINTS[parent])
            turned[role] = quat.multiply(turned[parent], local.get(role, still))
    places["nose"] = places["head"] + quat.rotate(turned["head"], _NOSE)
    feet = [f"{side}Foot" for side in SIDES if f"{side}UpperLeg" in clip.rotations]
    soles = {foot: places[foot][:, None] + quat.rotate(turned[foot][:, None], _SOLE[..., None]) for foot in feet}
    return Movement(BIPED.name, clip.times, places, clip.rotations, soles, root, heading, _LEG)


def _on_a_dog(clip: RoleClip) -> Movement:
    body = stock_dog()
    pose = replay(body, clip, clip.times)
    places = {role: pose.positions[role].astype(float) for role in body.roles}
    soles = {
        foot: places[foot][:, None]
        + quat.rotate(pose.rotations[foot][:, None], (sole - vec.column(body.joints[foot]))[..., None])
        for foot, sole in body.soles.items()
    }
    return Movement(QUADRUPED.name, clip.times, places, clip.rotations, soles, pose.root, pose.heading, body.leg)


def of_quadruped(clip: Clip, animal: FourLegs) -> Movement:
    """At its own size. A cycle on the spot is given the travel that its paws imply."""
    times, nodes = clip.times, len(clip.skeleton.names)
    world = np.broadcast_to(world_matrices(clip.skeleton, clip.curves)[..., :3, 3], (nodes, len(times), 3))
    at = {role: quat.rotate(upright(animal.up, None), world[node].T) for role, node in animal.roles.items()}
    feet = [leg + "Foot" for leg in LEGS]
    floor = np.percentile(np.min([at[foot][1] for foot in feet], 0), 20)
    bones = [at[role] - at[parent] for role, parent in _hind_bones(animal.roles)]
    leg = float(sum(vec.length(bone).mean() for bone in bones))
    scale = find_unit(clip.skeleton, 1.5 * leg, *ANY_CREATURE)[0]
    at = {role: (place - vec.column((0, floor, 0))) * scale for role, place in at.items()}
    fore, aft = ((at[f"left{end}UpperLeg"] + at[f"right{end}UpperLeg"]) / 2 for end in ("Front", "Hind"))
    root, heading = (fore + aft) / 2 * vec.column((1, 0, 1)), np.unwrap(vec.heading_of(fore - aft))
    if len(times) > 3 and vec.length(np.ptp(root, axis=1)) < 0.5 * leg * scale:
        drift = _treadmill(times, np.stack([at[foot] for foot in feet], 1), leg * scale)[:, None] * times
        at, root = {role: place + drift for role, place in at.items()}, root[:, :1] + drift
        heading = np.full(len(times), heading[0]) if np.ptp(heading) < 0.6 else heading
    turns = {role: clip.curves.rotations[node] for role, node in animal.roles.items() if node in clip.curves.rotations}
    soles = {
        foot: at[foot][:, None] - vec.column((0, at[foot][1].min().clip(0, 0.2 * leg * scale), 0))[..., None]
        for foot in feet
    }
    return Movement(QUADRUPED.name, times, at, turns, soles, root, heading, leg * scale)


def _hind_bones(roles: dict[str, int]) -> list[tuple[str, str]]:
    joints = [role for role in roles if role.startswith("leftHind")]
    return list(zip(joints[1:], joints))


def _treadmill(times: Array, feet: Array, leg: float) -> Array:
    """Metres a second (3,) against the paws (3, feet, T) while they are down, if all four slide one way."""
    slides = np.gradient(feet, times, axis=-1) * vec.column((1, 0, 1))[..., None]
    down = feet[1] <= feet[1].min(-1, keepdims=True) + 0.05 * leg
    each = np.stack([np.median(slides[:, foot, down[foot]], axis=1) for foot in range(feet.shape[1])], 1)
    usual = each.mean(1)
    return np.asarray(-usual * curves.ramp(float((vec.unit(usual) @ each).min()) / leg, 0.1, 0.15))
