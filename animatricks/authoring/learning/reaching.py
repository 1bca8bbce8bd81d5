"""How people reach: a hand's timing, the elbow's swing, and stooping to the floor.

`animation.ik.models` says what each figure is.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import argrelmin

from animatricks.animation.ik import elbow_hinge
from animatricks.animation.secondary import RATE
from animatricks.animation.timeline import ARM, LEG, SPINE
from animatricks.authoring.catalogue import Movement
from animatricks.authoring.learning.statistics import actor_weights, quantiles
from animatricks.authoring.learning.staying import coarse_movement, travel
from animatricks.authoring.learning.takes import Take
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN, opposite
from animatricks.core.model.fit import Fit

_SHORTEST_TAKE = 2.0  # seconds
_FEWEST = 8  # reaches or stoops, for a fit
_QUANTILES = (np.arange(7) + 1) / 8  # the tails are exercises, and captures that went wrong
_IN_PLACE = 0.15  # metres that the hips travel in a second
_REACH = 0.25  # metres, the shortest
_REACH_SECONDS = 0.5, 2.0
_STRAIGHT = 0.8  # share of its way's length by which a reach gets on
_PAUSE = 0.3  # share of its top speed, at which it begins and ends
_BENT = np.cos(np.radians(35))  # a straighter arm does not show where its elbow points
_LIFTED = -0.6  # arms above the shoulder: a lower wrist hangs or rests
_LOW = 0.35  # metres above the ankles to which a wrist comes in a stoop
_STOOP_SECONDS = 0.3, 4.0
_ERECT = 1.25  # metres from the ankles to the neck, before and after it
_LEAST_HIPS, _LEAST_LEAN = 0.2, np.radians(40)  # anyone lower or more upright is sitting down or exercising
_ONE_HANDED = 0.15  # metres by which the other wrist is higher
_ON_THIGH = 0.22  # metres from the knee


def fit_reaching(takes: Sequence[Take]) -> dict[str, Fit]:
    found: dict[str, list[tuple[Take, Array]]] = {"timing": [], "elbow": [], "stoop": []}
    for take in (take for take in takes if take.clip.duration >= _SHORTEST_TAKE):
        movement = coarse_movement(take)
        found["stoop"] += [(take, row) for row in _stoops(movement)]
        for side in SIDES:
            found["timing"] += [(take, np.array([share])) for share in _halfway_shares(movement, side)]
            found["elbow"] += [(take, row) for row in _elbows(movement, side).T]
    fits = {}
    if min(len(found["timing"]), len(found["elbow"])) >= _FEWEST:
        (shares,), evenly = _table(found["timing"])
        rows, weights = _table(found["elbow"])
        swing = np.linalg.lstsq((rows[1:] * weights**0.5).T, rows[0] * weights**0.5, rcond=None)[0]
        halfway = quantiles(shares, evenly, _QUANTILES)
        fits["reaching"] = Fit({"halfway": halfway, "elbow": swing}, _takes(found["timing"]))
    if len(found["stoop"]) >= _FEWEST:
        (*rows_, braced), weights = _table(found["stoop"])
        names = "sink", "stagger", "knees", "head"
        figures = {key: quantiles(x, weights, _QUANTILES) for key, x in zip(names, rows_)}
        share = (braced > 0) @ weights / max((braced != 0) @ weights, 1e-9)
        fits["stooping"] = Fit(figures | {"braced": np.array([share])}, _takes(found["stoop"]))
    return fits


def _takes(found: list[tuple[Take, Array]]) -> int:
    return len({take.name for take, _ in found})


def _table(found: list[tuple[Take, Array]]) -> tuple[Array, Array]:
    """The rows (C, N), and weights (N,) by which actors count evenly."""
    actors = [take.actor for take, _ in found]
    usual = float(np.median(list(Counter(actors).values())))
    return np.array([row for _, row in found]).T, actor_weights(actors, usual)


def _world_turn(movement: Movement, *roles: str) -> Array:
    turns = (movement.turns[role] for role in ("hips", *roles) if role in movement.turns)
    return quat.multiply(quat.about(vec.Y, movement.heading), *turns)


def _halfway_shares(movement: Movement, side: str) -> Iterator[float]:
    """Of each straight move away from the body between two pauses: the share of its time at which it is half done."""
    wrist, hips = gaussian_filter1d(movement.places[f"{side}Hand"], 0.5, mode="nearest"), movement.places["hips"]
    steps, out, still = vec.length(np.diff(wrist)), vec.length(wrist - hips), travel(hips, 1.0) < _IN_PLACE
    for first, last in pairwise(argrelmin(steps)[0]):
        own, gained = steps[first : last + 1], float(vec.length(wrist[:, last + 1] - wrist[:, first]))
        is_whole = max(own[0], own[-1]) < _PAUSE * own.max() and gained > max(_REACH, _STRAIGHT * own.sum())
        is_timely = _REACH_SECONDS[0] <= len(own) / RATE <= _REACH_SECONDS[1]
        if is_whole and is_timely and out[last] > out[first] and still[first:last].all():
            yield float(np.interp(own.sum() / 2, np.r_[0, own.cumsum()], np.linspace(0, 1, len(own) + 1)))


def _elbows(movement: Movement, side: str) -> Array:
    """(5, N): how far out the elbow is from where the IK would put it, then 1 and the reach, as for a left arm."""
    _, shoulder, elbow, wrist = (movement.places[role] for role in ARM[side])
    chest, reach = _world_turn(movement, *SPINE), wrist - shoulder
    fingers = quat.rotate(_world_turn(movement, *SPINE, *ARM[side]), (SIGN[side], 0.0, 0.0))
    toward, usual = vec.unit(reach), elbow_hinge(chest, side, reach, fingers)
    own = vec.cross(elbow - shoulder, toward)
    swing = SIGN[side] * np.arctan2(vec.dot(vec.cross(usual, own), toward), vec.dot(usual, own))
    arm = vec.length(elbow - shoulder) + vec.length(wrist - elbow)
    local = quat.rotate(quat.inverse(chest), reach) * vec.column((SIGN[side], 1, 1)) / arm
    is_bent = vec.dot(vec.unit(elbow - shoulder), vec.unit(wrist - elbow)) < _BENT
    works = (local[1] > _LIFTED) & (local[2] > 0) & (travel(movement.places["hips"], 1.0) < _IN_PLACE)
    rows = np.vstack([swing, np.ones_like(swing), local])
    return np.asarray(rows[:, is_bent & works & (np.abs(swing) < np.pi / 2)][:, :: RATE // 2])


def _stoops(movement: Movement) -> Iterator[Array]:
    """At the bottom of each. The last figure is 1 for a free hand on its thigh, -1 for one that is not, else 0."""
    own, leg = movement.own, movement.leg
    floor = np.minimum(own["leftFoot"][1], own["rightFoot"][1])
    wrists, neck = np.array([own[f"{side}Hand"][1] - floor for side in SIDES]), own["neck"][1] - floor
    for first, after in curves.runs(wrists.min(0) < _LOW):
        around = neck[max(first - 2 * RATE, 0) : first], neck[after : after + 2 * RATE]
        is_brief = _STOOP_SECONDS[0] < (after - first) / RATE < _STOOP_SECONDS[1]
        if not is_brief or min(each.max(initial=0) for each in around) < _ERECT:
            continue
        index = first + int(wrists.min(0)[first:after].argmin())
        at, lower = {role: place[:, index] for role, place in own.items()}, wrists[:, index]
        hips, knees, feet = ([at[LEG[side][part]] for side in SIDES] for part in range(3))
        trunk, height = at["neck"] - np.mean(hips, 0), np.mean(hips, 0)[1] - floor[index]
        if height < _LEAST_HIPS or np.arctan2(trunk[2], trunk[1]) < _LEAST_LEAN:
            continue
        free = opposite(SIDES[int(lower.argmin())])
        braced = 1 if vec.length(at[f"{free}Hand"] - at[f"{free}LowerLeg"]) < _ON_THIGH else -1
        # Against the take's usual nod, since captures differ in what they call a straight neck.
        face = quat.multiply(quat.inverse(_world_turn(movement, *SPINE)), _world_turn(movement, *SPINE, "neck", "head"))
        nod = quat.to_rotvec(face)[0]
        yield np.array(
            [
                (leg - height) / (leg - lower.min()),
                abs(feet[0][2] - feet[1][2]) / leg,
                abs(knees[0][0] - knees[1][0]) / leg,
                nod[index] - np.median(nod),
                braced * (np.ptp(lower) > _ONE_HANDED),
            ]
        )
