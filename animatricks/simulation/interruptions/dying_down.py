"""A swing that is interrupted comes to rest within a beat, with everyone on it."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from animatricks.animation.anims import broken_off
from animatricks.animation.timeline import PROP, WORLD, Place, Span, Timeline
from animatricks.core.maths import curves, quat, vec
from animatricks.simulation.interruptions.safe_points import Ending, Outcome
from animatricks.simulation.interruptions.under_way import UnderWay
from animatricks.simulation.riding import carried_until
from animatricks.simulation.state import Simulation
from animatricks.world import World, joint_place, part_named

_KEYS = 121  # of the way to rest
_PROBE = 1e-3  # seconds between the samples that measure its speed


def died_down(sim: Simulation, action: UnderWay, now: float) -> Ending | None:
    """None if what carries the character is no swing, or is coming to rest as it is."""
    world, own = replace(action.worlds[0], actor=action.leader), action.shares[action.leader]
    beats = sorted((x for x in own.timeline.spans if isinstance(x.drive, Place)), key=lambda span: span.start)
    if len({x.channels for x in beats}) != 1 or not all(_is_a_beat(world, x) for x in beats):
        return None
    seat, begun = beats[0].channels[0].removeprefix(PROP), [x for x in beats if x.start < now]
    dying = _dying(world, seat, beats, len(begun) - 1, now) if begun else []
    at_rest = max([now, *(span.end for span in dying)])
    if at_rest > beats[-1].start:
        return None
    swinging = Timeline((*(replace(x, end=min(x.end, now)) for x in begun), *dying), at_rest)
    timelines = {}
    for key, share in action.shares.items():
        before = replace(share.before, setting=sim.seen_by(sim.agents[key], now))
        spans = carried_until(world, own.before, swinging, seat, share)
        spans = (*(x for x in spans if x not in beats), *(swinging.spans if share is own else ()))
        timelines[key] = broken_off(before, Timeline(spans, action.end), at_rest, before)
    return Outcome.UNDONE, timelines


def _is_a_beat(world: World, span: Span) -> bool:
    name, place = span.channels[0].removeprefix(PROP), span.drive
    is_joint = isinstance(place, Place) and place.frame == WORLD and place.offset is not None and "/" in name
    return is_joint and span.end > span.start and part_named(world, name)[1].is_hinged


def _dying(world: World, seat: str, beats: list[Span], index: int, now: float) -> list[Span]:
    """From its angle and speed in one of its beats, to where the last leaves it. A span goes only one way."""
    part, beat = part_named(world, seat)[1], beats[index]
    axis = vec.unit(quat.to_rotvec(part.offset(np.array([0.1]))[1]))

    def angle(span: Span) -> float:
        assert isinstance(span.drive, Place) and span.drive.offset
        return float((quat.to_rotvec(vec.column(span.drive.offset[1])) * axis).sum())

    seconds, start = beat.end - beat.start, angle(beats[index - 1])  # it sets off from where it will end
    shares = curves.minimum_jerk((now - beat.start + np.array([0, _PROBE])) / seconds)
    present, next_ = start + (angle(beat) - start) * shares
    from scipy.interpolate import BPoly  # slow to import, and seldom needed

    times = np.linspace(now, now + seconds, _KEYS)
    ends = [[present, (next_ - present) / _PROBE], [angle(beats[-1]), 0, 0]]
    angles = BPoly.from_derivatives(times[[0, -1]], ends)(times).clip(*part.limits)
    turns = np.flatnonzero(np.diff(np.diff(angles) > 0)) + 1
    spans = []
    for first, last in zip([0, *turns], [*turns, _KEYS - 1]):
        way, began, end = angles[first : last + 1] - angles[first], float(times[first]), float(times[last])
        easing = () if math.isclose(way[-1], 0, abs_tol=1e-9) else tuple((way / way[-1]).round(5).tolist())
        place = replace(joint_place(world, seat, float(angles[last]), end - began), easing=easing)
        spans.append(Span(beat.channels, began, end, place))
    return spans
