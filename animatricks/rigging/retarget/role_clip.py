"""Frees a clip from the skeleton that it was made for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.core.errors import Source
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import FINGERS, SIDES
from animatricks.core.model.clip import Clip, RoleClip, clip_matrices
from animatricks.core.model.hierarchy import ancestors, children, parent_role
from animatricks.core.model.skeleton import Skeleton, rotations_of, world_matrices
from animatricks.rigging.mapping import clip_on_four_legs, map_roles
from animatricks.rigging.measuring import feet
from animatricks.rigging.retarget.calibration import calibrate
from animatricks.rigging.retarget.faces import eye_rotation
from animatricks.rigging.retarget.quadruped_clip import quadruped_role_clip
from animatricks.rigging.retarget.reference import find_reference
from animatricks.rigging.retarget.root_motion import ankle_level, find_root, floor_drift, treadmill_velocity
from animatricks.rigging.skeleton import ByRole

_CAPTURE_RATE = 90  # frames a second, from which a clip is taken to be raw
_JITTER = 0.012  # seconds, a Gaussian's deviation


def clip_roles(clip: Clip, source: Source | None = None) -> dict[str, int]:
    """The clip's first and middle frames stand in for a rest pose that has no shape."""
    curves = replace(clip.curves, scales={}).at(np.array([0, len(clip.times) // 2]))
    poses = world_matrices(clip.skeleton, curves)[..., :3, 3].transpose(1, 2, 0)
    return map_roles(clip.skeleton, poses=list(poses)).checked(source)


def stance_of(clip: Clip) -> Skeleton:
    """The clip's skeleton, at rest in the pose that stands for its T-pose."""
    return find_reference(clip, clip_roles(clip), clip_matrices(clip), None).pose


def to_role_clip(clip: Clip, source: Source | None = None, *, whole: bool = False) -> RoleClip:
    """The clip on the normalised rig, with its root motion taken out. Unless `whole`, it holds only what is keyed."""
    if _has_only_a_face(clip):
        return RoleClip(clip.name, clip.times, _eyes(clip, 0), morphs=dict(clip.curves.morphs))
    if animal := clip_on_four_legs(clip):
        return quadruped_role_clip(clip, animal)
    roles = _usable_roles(clip.skeleton, clip_roles(clip, source))
    world = clip_matrices(clip)
    reference = find_reference(clip, roles, world, source)

    first, leg = reference.first_frame, reference.leg
    times, world = clip.times[first:] - clip.times[first], world[:, first:]
    t_pose = {role: place / leg for role, place in reference.joints.items()}
    stage = None if reference.stage is None else reference.stage / leg
    places = {role: quat.rotate(reference.to_y_up, world[node, :, :3, 3].T) / leg for role, node in roles.items()}
    rotations = {
        role: quat.multiply(reference.to_y_up, rotations_of(world[node]), quat.inverse(reference.rotations[role]))
        for role, node in roles.items()
    }
    if stage is None:
        rotations = calibrate(times, places, rotations)
        for foot, toes in (feet(side) for side in SIDES if f"{side}Toes" in roles):
            places[toes] = places[foot] + quat.rotate(rotations[foot], vec.column(t_pose[toes] - t_pose[foot]))

    root, heading = find_root(times, places, rotations["hips"], stage)
    local = {}
    for role in roles:
        parent = parent_role(role, roles)
        if whole or _keyed_between(clip, roles[role], roles[parent] if parent else -1):
            above = rotations[parent] if parent else quat.about(vec.Y, heading)
            local[role] = _single(quat.unroll(vec.unit(quat.multiply(quat.inverse(above), rotations[role]))))
    local |= _eyes(clip, first)
    morphs = {name: _single(weights[first:]) for name, weights in clip.curves.morphs.items()}
    if "hips" not in local and _line(clip.skeleton, roles["hips"]).isdisjoint(clip.curves.translations):
        return RoleClip(clip.name, times, local, morphs=morphs)

    shift = vec.turn(_between(places, "UpperLeg") - root, -heading)
    shift -= (_between(t_pose, "UpperLeg") - _between(t_pose, "Foot"))[:, None]
    level = ankle_level(places, t_pose, stage)
    shift[1] -= level + (floor_drift(times, places, t_pose, level) if stage is None else 0.0)
    travel = vec.turn(root - root[:, :1] + treadmill_velocity(times, places, root)[:, None] * times, -heading[0])
    return RoleClip(clip.name, times, local, _single(shift), _single(travel), _single(heading - heading[0]), morphs)


def _has_only_a_face(clip: Clip) -> bool:
    """Whether it has expressions or a gaze, and moves only loose nodes, such as stand for those in a VRM animation."""
    parents, moved = clip.skeleton.parents, {*clip.curves.rotations, *clip.curves.translations}
    is_loose = all(node not in parents and len(_line(clip.skeleton, node)) < 3 for node in moved)
    return is_loose and (bool(clip.curves.morphs) or clip.gaze is not None)


def _eyes(clip: Clip, first: int) -> dict[str, Array]:
    return {} if clip.gaze is None else {f"{side}Eye": _single(eye_rotation(clip.gaze[:, first:])) for side in SIDES}


def steadied(clip: RoleClip) -> RoleClip:
    """A raw capture without its jitter and its glitches of a frame or two. Any other clip is left as it is."""
    from scipy.ndimage import gaussian_filter1d, median_filter

    if len(clip.times) < 10 or (rate := (len(clip.times) - 1) / clip.duration) < _CAPTURE_RATE:
        return clip

    def steady(values: Array) -> Array:
        return np.asarray(
            gaussian_filter1d(median_filter(values, (1, 5), mode="nearest"), _JITTER * rate, mode="nearest")
        )

    rotations = {role: vec.unit(steady(values)) for role, values in clip.rotations.items()}
    shifts = {channel: steady(values) for channel, values in clip.shifts.items()}
    return replace(
        clip,
        rotations=rotations,
        shifts=shifts,
        hips_shift=None if clip.hips_shift is None else steady(clip.hips_shift),
    )


def _between(at: ByRole, part: str) -> Array:
    return np.asarray((at[f"left{part}"] + at[f"right{part}"]) / 2)


def _single(values: Array) -> Array:
    return np.ascontiguousarray(values, np.float32)


def _usable_roles(skeleton: Skeleton, roles: dict[str, int]) -> dict[str, int]:
    """Optical captures give a hand one finger joint and one thumb joint, which hold only noise.

    They also split the wrist into a twist and, at the same place, a bend: the second is then the hand.
    """
    usable = dict(roles)
    for side in SIDES:
        if not any(side + finger + bones[1] in roles for finger, bones in FINGERS.items()):
            for finger, bones in FINGERS.items():
                usable.pop(side + finger + bones[0], None)
            hand = roles[f"{side}Hand"]
            offsets = vec.length(skeleton.translations)
            bends = [
                n for n in children(skeleton, hand) if offsets[n] < 1e-3 * offsets[hand] and n not in roles.values()
            ]
            usable[f"{side}Hand"] = next(iter(bends), hand)
    return usable


def _line(skeleton: Skeleton, node: int) -> set[int]:
    return {node, *ancestors(skeleton, node)} if node >= 0 else set()


def _keyed_between(clip: Clip, node: int, other: int) -> bool:
    """Whether any key turns one node relative to the other; -1 is the world."""
    return not (_line(clip.skeleton, node) ^ _line(clip.skeleton, other)).isdisjoint(clip.curves.rotations)
