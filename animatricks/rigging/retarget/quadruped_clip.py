"""Frees a quadruped's clip from its skeleton. Each paw is kept as a place under its own hip or shoulder."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import LEGS, SIDES, TAIL
from animatricks.core.model.clip import Clip, RoleClip, clip_matrices
from animatricks.core.model.hierarchy import descendants, parent_role, rest_matrices
from animatricks.core.model.skeleton import rotations_of
from animatricks.rigging.mapping import FourLegs, animal_roles
from animatricks.rigging.retarget.root_motion import smooth
from animatricks.rigging.skeleton import snap, upright

_FLAT = np.array([[1.0], [0.0], [1.0]])
_ON_THE_SPOT, _DOWN, _SLOWEST_CYCLE = 0.8, 0.04, 0.25  # legs, and legs a second


def quadruped_role_clip(clip: Clip, animal: FourLegs) -> RoleClip:
    times, roles, to_y_up = clip.times - clip.times[0], animal.roles, upright(animal.up, None)
    world = clip_matrices(clip)
    places = quat.rotate(to_y_up, world[..., :3, 3].transpose(2, 0, 1))  # (3, nodes, T)
    turns = {role: quat.multiply(to_y_up, rotations_of(world[node])) for role, node in roles.items()}
    at, axes, rest_heading = _stance(clip, animal, places, turns)
    rotations = {role: quat.multiply(turns[role], quat.inverse(axes[role])) for role in roles}
    _untwist(rotations, roles, at, places)
    standing = _girdles(at[..., None], roles)
    size = float(standing[0, 1, 0] - at[1, roles["leftHindFoot"]])
    toes = {leg: _toe(clip, at, roles[leg + "Foot"], size) for leg in LEGS}
    floor = min(toe[1] for toe in toes.values())
    leg, paws = float(standing[0, 1, 0] - floor), {}
    for name, toe in toes.items():
        foot, turn = roles[name + "Foot"], rotations[name + "Foot"]
        front, heel = (quat.rotate(turn, (toe - at[:, foot])[:, None] * vec.column((1, 1, z))) for z in (1, 0))
        paws[name] = (places[:, foot] + vec.stack(front[0], np.minimum(front[1], heel[1]), front[2])) / leg
    girdles, standing = _girdles(places, roles) / leg, standing / leg
    root, heading = _root(times, girdles, rest_heading)
    level = float(np.percentile(np.min([paw[1] for paw in paws.values()], 0), 25))
    moved = np.stack([vec.turn(each - root, -heading) for each in girdles]) - standing + standing.mean(0) * _FLAT
    shifts = {}
    for name, paw in paws.items():
        home = (toes[name][:, None] / leg - standing.mean(0) + moved[int("Front" in name)]) * _FLAT
        shift = vec.turn(paw - root, -heading) - home
        own = float(np.percentile(paw[1], 12))  # markers sit at their own heights on each paw
        shift[1] = (paw[1] - (own if abs(own - level) < 0.12 else level)).clip(0)
        shifts[f"{name}Foot.shift"] = shift.astype(np.float32)
    local = {}
    for role in roles:
        above = rotations[parent] if (parent := parent_role(role, roles)) else quat.about(vec.Y, heading)
        local[role] = quat.unroll(vec.unit(quat.multiply(quat.inverse(above), rotations[role]))).astype(np.float32)
    hips = moved[0] + vec.column((0, floor / leg - level, 0))
    travel = vec.turn(root - root[:, :1], -heading[0])
    if not np.ptp(root, axis=1).any():
        travel = vec.stack(0.0, 0.0, _treadmill(times, list(shifts.values())) * times)
    hips, travel, heading = (x.astype(np.float32) for x in (hips, travel, heading - heading[0]))
    return RoleClip(clip.name, times, local, hips, travel, heading, dict(clip.curves.morphs), shifts=shifts)


def _untwist(rotations: dict[str, Array], roles: dict[str, int], at: Array, places: Array) -> None:
    """A capture's neck and tail joints spin about their bones, which nobody sees until a skin is on them."""
    for line in (("neck", "upperNeck", "head"), TAIL):
        for role, following in pairwise(each for each in line if each in roles):
            above = rotations[parent_role(role, roles) or "hips"]
            rest, bone = (x[:, roles[following]] - x[:, roles[role]] for x in (at[..., None], places))
            rotations[role] = quat.multiply(quat.between(quat.rotate(above, rest), bone), above)


def _usual(turns: Array) -> Array:
    """The median (4,) of rotations (4, T), which a long look to one side does not move."""
    mean = vec.unit((turns * np.sign(turns[:, 0] @ turns)).sum(1))[:, None]
    about = np.median(quat.to_rotvec(quat.multiply(turns, quat.inverse(mean))), axis=1, keepdims=True)
    return quat.multiply(quat.from_rotvec(about), mean)[:, 0]


def _girdles(places: Array, roles: dict[str, int]) -> Array:
    """Hips and shoulders, (2, 3, T), from places (3, nodes, T)."""
    return np.stack([places[:, [roles[f"{x}{end}UpperLeg"] for x in SIDES]].mean(1) for end in ("Hind", "Front")])


def _stance(
    clip: Clip, animal: FourLegs, places: Array, turns: dict[str, Array]
) -> tuple[Array, dict[str, Array], float | None]:
    """Facing +Z: the nodes' places (3, nodes) and the roles' axes. With the way that it faces in the file.

    It is the rest pose, or where that is no stance, the average of the frames in which the animal stands tallest.
    """
    rest = clip.bound or clip.skeleton
    world = rest_matrices(rest)
    if (mapping := animal_roles(rest, world[:, :3, 3].T)) and not mapping.fault:
        facing, frames = upright(animal.up, animal.ahead), rotations_of(world)
        axes = {role: quat.multiply(facing, frames[:, node]) for role, node in animal.roles.items()}
        ahead = quat.rotate(upright(animal.up, None), snap(animal.ahead, 10))
        return quat.rotate(facing, world[:, :3, 3].T), axes, float(vec.heading_of(ahead))
    hips, shoulders = girdles = _girdles(places, animal.roles)
    heights = girdles[:, 1].min(0) - places[1].min(0)
    tall = heights >= 0.93 * np.percentile(heights, 90)
    back = quat.about(vec.Y, -vec.heading_of(shoulders - hips)[tall])
    axes = {role: _usual(quat.multiply(back, turn[:, tall])) for role, turn in turns.items()}
    at = quat.rotate(back[:, None], (places - (hips * _FLAT)[:, None])[..., tall]).mean(2)
    central = [node for role, node in animal.roles.items() if not role.startswith(SIDES)]
    at[0, central] = 0
    axes["head"] = _usual(quat.multiply(back, turns["head"][:, tall])[:, _facing_ahead(places, animal, back, tall)])
    for leg in LEGS:  # a paw stands as it does when it is down, not as it does on average
        foot = animal.roles[leg + "Foot"]
        paw = [foot, *descendants(clip.skeleton, foot)]
        lift = places[1, foot, tall]
        down = lift <= np.percentile(lift, 30)
        axes[leg + "Foot"] = _usual(quat.multiply(back, turns[leg + "Foot"][:, tall])[:, down])
        spread = quat.rotate(back[:, None], (places[:, paw] - places[:, [foot]])[..., tall])[..., down].mean(2)
        at[:, paw] = np.array([[at[0, foot]], [lift[down].mean()], [at[2, foot]]]) + spread
    return at, axes, None


def _facing_ahead(places: Array, animal: FourLegs, back: Array, tall: Array) -> Array:
    """Which of the tall frames have the head most nearly over the spine's line."""
    neck = places[:, animal.roles["head"]] - _girdles(places, animal.roles)[1]
    aside = np.abs(quat.rotate(back, neck[:, tall])[0])
    return np.asarray(aside <= np.percentile(aside, 35))


def _toe(clip: Clip, at: Array, foot: int, leg: float) -> Array:
    """Where the paw rolls over. A file's last joints may stick out far beyond it."""
    paw = at[:, [foot, *descendants(clip.skeleton, foot)]]
    x, y, z = paw[:, 0]
    return np.array([x, max(paw[1].min(), y - 0.12 * leg), min(paw[2].max(), z + 0.07 * leg)])


def _root(times: Array, girdles: Array, rest_heading: float | None) -> tuple[Array, Array]:
    root = smooth(times, girdles.mean(0) * _FLAT, 0.2)
    heading = smooth(times, np.unwrap(vec.heading_of(girdles[1] - girdles[0]))[None], 0.2)[0]
    if vec.length(np.ptp(root, axis=1)) < _ON_THE_SPOT and np.ptp(heading) < 0.7:
        fixed = np.median(heading) if rest_heading is None else rest_heading
        return np.repeat(np.median(root, axis=1)[:, None], len(times), 1), np.full(len(times), fixed)
    return root, heading


def _treadmill(times: Array, shifts: list[Array]) -> float:
    """Legs a second at which a cycle on the spot would go, if every paw slides back while it is down."""
    if len(times) < 4:
        return 0.0
    slides = [-np.gradient(x[2], times)[x[1] < x[1].min() + _DOWN] for x in shifts]
    speeds = [float(np.median(each)) for each in slides]
    return float(np.mean(speeds)) if min(speeds) > _SLOWEST_CYCLE else 0.0
