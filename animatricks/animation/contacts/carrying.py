"""Keeps what is held level, within reach, and clear of its carrier's own knees and chest."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.contacts.profiles import CARRYING, RATE
from animatricks.animation.contacts.tracks import Staging
from animatricks.animation.ik import Frame, Rig, compose, from_palm, relative
from animatricks.animation.timeline import LEG
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN
from animatricks.core.model.contact_clip import END

_TRIED = (0.0, 0.45), (-0.2, 0.75), (-0.15, 0.5)  # arms from the easiest place: outwards, up and ahead


@dataclass(frozen=True, eq=False)
class Load:
    """A thing in one hand or in both."""

    sides: tuple[str, ...]
    points: Array  # (3, N) that outline it, in the world, from the point midway between the palms


def gaps_to_body(rig: Rig, low: Array, high: Array, heading: Array) -> Array:
    """Metres (K, T) from boxes to the trunk, the head and the placed legs; negative where they overlap.

    The boxes' corners (3, K, T) are in the world's axes turned to a `heading` (T,).
    """
    centres, radii = _spheres(rig)
    local = vec.turn(centres, -heading)[:, :, None]
    beyond = np.maximum(low[:, None] - local, local - high[:, None])
    gaps = vec.length(beyond.clip(0)) + beyond.max(0).clip(None, 0)
    return np.asarray((gaps - radii[:, None, None]).min(0))


def _spheres(rig: Rig) -> tuple[Array, Array]:
    """Centres (3, S, T) and radii (S,) that fill the body, but for its arms."""
    body, marks, joints = rig.body, rig.body.marks, rig.body.joints
    found = []
    for role, front in (("hips", "belly"), ("spine", "belly"), ("chest", "chestFront"), ("upperChest", "chestFront")):
        radius = (marks[front][2] - marks["back"][2]) / 2
        aside = max(marks["leftHip"][0] - radius, 0.0)
        found += [(rig.carried(role, (x, joints[role][1], marks[front][2] - radius)), radius) for x in (-aside, aside)]
    skull = 0.0, marks["eyes"][1], marks["leftEar"][2]
    found.append((rig.carried("head", skull), marks["crown"][1] - skull[1]))
    thigh, knee = joints["leftUpperLeg"][2] - marks["leftHamstring"][2], CARRYING.knee * body.leg
    for side in SIDES:
        hip, middle, ankle = (rig.positions[role] for role in LEG[side][:3])
        found += [(hip + (middle - hip) * x, max(thigh + (knee - thigh) * x, knee)) for x in np.linspace(0.2, 1, 5)]
        found += [(middle + (ankle - middle) * x, knee) for x in (0.3, 0.6)]
    centres, radii = zip(*found)
    return np.stack(np.broadcast_arrays(*centres), 1), np.array(radii)


def carried_palms(staging: Staging, rig: Rig, load: Load) -> dict[str, Frame]:
    """By side, all through a clip for which `rig` has the trunk and the legs."""
    times, found = staging.times, {side: staging.start.palm(side) for side in load.sides}
    origin, heading = _between_shoulders(staging, rig)
    first, first_heading = _between_shoulders(staging, staging.start)
    middle = np.mean([position for position, _ in found.values()], 0)
    palms = {side: relative((middle, quat.about(vec.Y, first_heading)), palm) for side, palm in found.items()}
    points = [vec.turn(load.points, -first_heading)]
    points += [position + sign * CARRYING.hand for position, _ in palms.values() for sign in (-1, 1)]

    keys = np.linspace(0, len(times) - 1, round(times[-1] / CARRYING.interval) + 2).round().astype(int)
    easiest, shifts = _easiest(rig, load, heading), _shifts(load)
    places = (origin + vec.turn(easiest, heading))[:, None, keys] + vec.turn(
        shifts[..., None] * rig.body.arm, heading[keys]
    )
    lacking = _lacking(staging, _at(rig, keys), places, heading[keys], np.concatenate(points, 1), palms)
    # Clear early and late, or the smoothing would cut a corner through a knee.
    lacking = maximum_filter1d(lacking, 2 * math.ceil(CARRYING.softening / CARRYING.interval) + 1)
    costs = CARRYING.overlap_cost * lacking / rig.body.arm + (shifts**2).sum(0)[:, None]
    chosen = curves.interpolate(times[keys], shifts[:, _cheapest_way(shifts, costs)], times) * rig.body.arm
    offset = easiest + gaussian_filter1d(chosen, CARRYING.softening * RATE, mode="nearest")
    settling = curves.ramp(times, min(CARRYING.setting_out, times[-1]), 0.0)
    offset += (vec.turn(middle - first, -first_heading) - offset[:, :1]) * settling
    socket = origin + vec.turn(offset, heading), quat.about(vec.Y, heading)
    return {side: compose(socket, palm) for side, palm in palms.items()}


def _shoulder(rig: Rig, side: str) -> Array:
    return rig.carried("upperChest", rig.body.joints[f"{side}UpperArm"])


def _between_shoulders(staging: Staging, rig: Rig) -> tuple[Array, Array]:
    """The point (3, T), and the heading (T,) that is square to them. On its side, a body has the root's."""
    left, right = (_shoulder(rig, side) for side in ("left", "right"))
    across = vec.unit(left - right)
    across = across + across[1] ** 2 * quat.rotate(staging.frames[END][1], vec.X)
    return (left + right) / 2, np.unwrap(vec.heading_of(across)) - np.pi / 2


def _easiest(rig: Rig, load: Load, heading: Array) -> Array:
    """(3, T) from between the shoulders: with the elbows by the ribs, or hanging forwards from a stoop."""
    _, up, ahead = vec.turn(rig.positions["neck"] - rig.positions["hips"], -heading)
    lean = np.arctan2(ahead, up)
    aside = CARRYING.aside * sum(SIGN[side] for side in load.sides)
    upright = vec.column((aside, -CARRYING.below, CARRYING.ahead)) * rig.body.arm
    return quat.rotate(quat.about(vec.X, np.minimum(lean, CARRYING.with_a_stoop * lean)), upright)


def _shifts(load: Load) -> Array:
    """(3, K) in arms, from the easiest place. Only one hand alone goes outwards."""
    out, up, ahead = (np.arange(round(a / CARRYING.cell), b / CARRYING.cell) * CARRYING.cell for a, b in _TRIED)
    aside = np.unique(out[::2] * sum(SIGN[side] for side in load.sides))
    return np.array(np.meshgrid(aside, up, ahead)).reshape(3, -1)


def _at(rig: Rig, keys: Array) -> Rig:
    """Its placed joints at some of its times."""
    some = rig.copy()
    some.positions = {role: x.take(keys, -1, mode="clip") for role, x in rig.positions.items()}
    some.rotations = {role: x.take(keys, -1, mode="clip") for role, x in rig.rotations.items()}
    return some


def _lacking(
    staging: Staging, rig: Rig, places: Array, heading: Array, points: Array, palms: dict[str, Frame]
) -> Array:
    """Metres (K, T) of room and of reach, at `places` (3, K, T), from which the `points` and `palms` are measured."""
    body, local = rig.body, vec.turn(places, -heading)
    low, high = points.min(1)[:, None, None], points.max(1)[:, None, None]
    lacking = (CARRYING.room - gaps_to_body(rig, local + low, local + high, heading)).clip(0)
    corners = (vec.stack(x[0], low[1], z[2]) for x in (low, high) for z in (low, high))
    underside = np.stack([places + vec.turn(corner, heading) for corner in corners], 1)
    tops = staging.ground.under(underside, float(rig.positions["upperChest"][1].max()))
    lacking += (CARRYING.room + tops - underside[1]).max(0).clip(0)
    for side, (position, rotation) in palms.items():
        wrist = position + quat.rotate(rotation, from_palm(body, side, body.joints[f"{side}Hand"]))
        far = vec.length(places + (vec.turn(wrist, heading) - _shoulder(rig, side))[:, None]) / body.arm
        lacking += np.abs(far - far.clip(CARRYING.folded, CARRYING.reach)) * body.arm
    return np.asarray(lacking)


def _cheapest_way(shifts: Array, costs: Array) -> list[int]:
    """The Viterbi path through shifts (3, K) that cost (K, T), with a charge for moving between them."""
    moving = (CARRYING.speed_cost * ((shifts[:, :, None] - shifts[:, None]) ** 2).sum(0)).astype(np.float32)
    totals = [costs[:, 0].astype(np.float32)]
    for cost in costs.T[1:].astype(np.float32):
        totals.append(cost + (moving + totals[-1]).min(1))
    way = [int(totals[-1].argmin())]
    for total in totals[-2::-1]:
        way.append(int((moving[way[-1]] + total).argmin()))
    return way[::-1]
