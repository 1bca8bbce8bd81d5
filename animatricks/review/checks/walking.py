"""Walks that no person would have at that pace: too few or too many steps, hips that glide or bounce, stiff knees."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from animatricks.animation.clips import NOMINAL_LEG
from animatricks.animation.timeline import LEG
from animatricks.core.maths import Array
from animatricks.core.model.body import SIDES
from animatricks.core.model.gait import GRAVITY
from animatricks.review.checks.figure import Figure
from animatricks.review.checks.findings import Finding, Rule, runs
from animatricks.review.checks.geometry import dot, norm, unit

# For the nominal leg. Lengths grow with the leg, and times with its square root.
LUNGING, SCURRYING = Rule("gait", "walk lunges", 81.0, "steps/min"), Rule("gait", "walk scurries", 132.0, "steps/min")
GLIDING, BOUNCING = Rule("gait", "walk glides", 0.013), Rule("gait", "walk bounces", 0.072)
STIFF = Rule("gait", "walk is stiff-kneed", 50.0, "deg")
_ORDINARY = 0.28, 0.6  # v / √(g · leg): 0.8 to 1.7 m/s
_STEPPING = 0.05  # legs by which the feet move past each other; with less, it is being carried along
_STEADY = 1.25  # one step's speed over the other's
_STRAIGHT, _LEVEL = 0.93, 0.06  # the hips' progress over the length of their path; legs climbed in a stride


class _MeasuredStride(NamedTuple):
    frames: range
    cadence: float | None  # steps a minute; None while it speeds up or slows down, as into a run
    bob: float  # metres that the hips rise and fall
    bend: float  # degrees, the most of the knee that bends less
    is_ordinary: bool  # straight, level, and neither a stroll nor a run


def odd_walks(figure: Figure, fps: float) -> list[Finding]:
    """Each stretch of ordinary strides is judged by its middling one."""
    if not {"hips", *LEG["left"][:3], *LEG["right"][:3]} <= figure.joints.keys():
        return []
    leg = float(norm(np.diff([figure.position(role)[0] for role in LEG["left"][:3]], axis=0)).sum())
    passings, size, found = _passings(figure), leg / NOMINAL_LEG, []
    strides = [_stride(figure, start, end, leg, fps) for start, end in zip(passings, passings[2:])]
    for run in runs(np.array([each.is_ordinary for each in strides], bool), 1):
        walk = strides[run.start : run.stop]
        frames = range(walk[0].frames.start, walk[-1].frames.stop)
        middle = frames[len(frames) // 2]
        bob, bend = np.median([(each.bob, each.bend) for each in walk], axis=0)
        cadences = [each.cadence for each in walk if each.cadence is not None]
        if bend < STIFF.limit:
            found.append(STIFF.finding(figure.name, (), frames, middle, bend))
        ranges = [(GLIDING, BOUNCING, bob, size)]
        ranges += [(LUNGING, SCURRYING, np.median(cadences), size**-0.5)] if cadences else []
        for least, most, value, scale in ranges:
            if not least.limit <= value / scale <= most.limit:
                rule = least if value / scale < least.limit else most
                rule = replace(rule, limit=rule.limit * scale)
                found.append(rule.finding(figure.name, (), frames, middle, value))
    return found


def _passings(figure: Figure) -> Array:
    """The frames, with fractions, at which one foot passes the other."""
    across = unit(figure.position("leftUpperLeg") - figure.position("rightUpperLeg"))
    lead = dot(figure.position("leftFoot") - figure.position("rightFoot"), np.cross(across, (0, 1, 0)))
    before = np.flatnonzero(lead[:-1] * lead[1:] < 0)
    return np.asarray(before + lead[before] / (lead[before] - lead[before + 1]))


def _stride(figure: Figure, start: float, end: float, leg: float, fps: float) -> _MeasuredStride:
    frames = range(math.floor(start), math.ceil(end) + 1)
    hips = figure.position("hips")[frames]
    heights, steps = hips[:, 1], np.diff(hips[:, ::2], axis=0)
    paces = norm(steps) * fps / math.sqrt(GRAVITY * leg)
    slower, faster = sorted((paces[: (len(paces) + 1) // 2].mean(), paces[len(paces) // 2 :].mean()))
    cadence = 120 * fps / (end - start) if faster < _STEADY * slower else None
    is_walk = _ORDINARY[0] < paces.mean() < _ORDINARY[1]
    is_straight = norm(steps.sum(0)) > _STRAIGHT * norm(steps).sum()
    ankles = np.minimum(*(figure.position(f"{side}Foot")[frames, 1] for side in SIDES))
    is_level = abs(ankles[-1] - ankles[0]) < _LEVEL * leg
    apart = figure.position("leftFoot")[frames] - figure.position("rightFoot")[frames]
    is_walk &= norm(np.ptp(apart, axis=0)) > _STEPPING * leg
    bob = np.ptp(heights - np.linspace(heights[0], heights[-1], len(heights)))
    bend = min(_knee_bends(figure, side, frames).max() for side in SIDES)
    return _MeasuredStride(frames, cadence, float(bob), bend, bool(is_walk and is_straight and is_level))


def _knee_bends(figure: Figure, side: str, frames: range) -> Array:
    thigh, shin = unit(np.diff([figure.position(role)[frames] for role in LEG[side][:3]], axis=0))
    return np.asarray(np.degrees(np.arccos(dot(thigh, shin).clip(-1, 1))))
