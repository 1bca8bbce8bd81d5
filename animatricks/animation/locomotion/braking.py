"""Changing a walk that is under way: braking it, or running it on into the next."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from animatricks.animation.locomotion.root_motion import JOIN_KEY, ramp_time, timetable, top_speed
from animatricks.animation.timeline import ROOT_HEADING, Join, Revision, Span, Travel, Turn
from animatricks.core.maths import Array, curves, vec

REACTING = 0.25  # seconds for which a walker goes on as before, since the foot in the air has its place already
_BRAKING = 0.45, 0.16  # seconds, and more for each metre a second
_TURN_SETTLING = 0.45  # seconds in which a turn on the spot comes to rest
_OVERLAPS = (1.0, 0.8, 0.6, 0.4, 0.25)  # shares of the longest overlap of two walks, in the order that they are tried
_SHARP = (math.pi / 2, math.pi), (1.0, 0.45)  # corners, and the share of the overlap that they leave
_TURNING = 0.55, 0.3, 0.25  # seconds to come round, more for each radian, and for each radian and metre of rounding
_NEAR = 0.18, 0.5  # metres by which a join may miss the place between its walks, and more for each metre of rounding


def braked(spans: Sequence[Span], time: float) -> list[Span]:
    """The travels and turns among spans that had begun by a time, each brought to rest as soon as it can be."""
    rest = []
    for span in (each for each in spans if each.start < time):
        if isinstance(span.drive, Travel):
            rest.append(_braked(span, span.drive, spans, time))
        elif isinstance(span.drive, Turn):
            rest += _settled(span, span.drive, time)
    return rest


def revised(span: Span, spans: Sequence[Span], time: float) -> Span:
    """A travel's span, marked as changed at that time. `spans` hold whatever was to follow it."""
    assert isinstance(span.drive, Travel)
    turn = next((x.drive for x in spans if isinstance(x.drive, Turn) and abs(x.start - span.end) < 1e-6), None)
    return replace(span, drive=replace(span.drive, revision=span.drive.revision or Revision(time, turn)))


def _braked(span: Span, travel: Travel, spans: Sequence[Span], time: float) -> Span:
    if span.end <= time or travel.braking:
        return span
    seconds, positions, _ = timetable(travel)
    since = time + REACTING - travel.began
    speed = float(np.interp(since, seconds, vec.length(np.gradient(positions, seconds, axis=1))))
    braking = since, _BRAKING[0] + _BRAKING[1] * speed
    span = revised(span, spans, time)
    if travel.began + sum(braking) >= span.end:
        return span
    assert isinstance(span.drive, Travel)
    return replace(span, end=travel.began + sum(braking), drive=replace(span.drive, braking=braking))


def _settled(span: Span, turn: Turn, time: float) -> list[Span]:
    if span.end <= time + _TURN_SETTLING:
        return [span]
    shares = curves.ramp(time + np.array([0, _TURN_SETTLING / 2]), turn.began, turn.began + turn.duration)
    start, end = (turn.start + (turn.end - turn.start) * shares).tolist()
    rest = Span((ROOT_HEADING,), time, time + _TURN_SETTLING, Turn(time, _TURN_SETTLING, start, end))
    return [replace(span, end=time), rest]


def slowing_time(travel: Travel) -> float:
    """Seconds that it takes to get up to speed, and to come to rest."""
    return min(ramp_time(top_speed(travel)), travel.seconds / 2)


def first_direction(travel: Travel) -> float:
    (x0, z0), (x1, z1) = travel.points[:2]
    return math.atan2(x1 - x0, z1 - z0)


def overlaps(earlier: Travel, later: Travel, soonest: float) -> Iterator[float]:
    """The seconds, the most first, by which one walk may set off before the other has stopped, and not before a time.

    Their velocities add up meanwhile, which rounds the corner between them.
    """
    slowing = earlier.braking[1] if earlier.braking else slowing_time(earlier)
    (x0, z0), (x1, z1) = _at(earlier, earlier.seconds - np.array([slowing, 0]))[0].T.tolist()
    corner = abs(float(curves.wrap_angle(first_direction(later) - math.atan2(x1 - x0, z1 - z0))))
    longest = min(slowing, slowing_time(later)) * float(np.interp(corner, *_SHARP))
    longest = min(longest, earlier.began + earlier.seconds - soonest)
    for overlap in (longest * share for share in _OVERLAPS if longest > 0):
        miss = vec.length(corner_of(earlier, later, overlap) - np.array([[x1], [z1]])).min()
        if earlier.braking or miss < _NEAR[0] + _NEAR[1] * later.rounding:
            yield overlap


def corner_of(earlier: Travel, later: Travel, overlap: float) -> Array:
    """The way (2, N) that is walked while two walks overlap."""
    since = np.linspace(0, overlap, 41)
    ending = _at(earlier, earlier.seconds - overlap + since)[0]
    return np.asarray(_at(later, since)[0] + ending - ending[:, -1:])


def joined(earlier: Travel, span: Span, soonest: float) -> Span:
    """The span of a walk that sets off from the earlier one's end before that is reached, with the rest of that added.

    It begins earlier still, but not before `soonest`, if the body needs longer to come round.
    """
    later, end = span.drive, earlier.began + earlier.seconds
    assert isinstance(later, Travel)
    heading = float(_at(earlier, np.array([max(end - slowing_time(earlier), soonest) - earlier.began]))[1][0])
    corner = abs(float(curves.wrap_angle(later.start_heading - heading)))
    turning = _TURNING[0] + corner * (_TURNING[1] + _TURNING[2] * (later.rounding - Travel.rounding))
    turning = max(turning, end - later.began)
    began = min(max((later.began + end - turning) / 2, soonest), later.began)
    keys = np.linspace(began, end, math.ceil((end - began) / JOIN_KEY) + 2)
    places, headings = _at(earlier, keys - earlier.began)
    short = tuple((x, z) for x, z in (places - places[:, -1:]).T.tolist())
    join = Join(later.began - began, end - began, short, float(headings[0]), turning)
    return replace(span, start=began, drive=replace(later, began=began, join=join))


def _at(travel: Travel, since: Array) -> tuple[Array, Array]:
    """Places (2, T) and headings (T,), so many seconds after it began."""
    seconds, positions, headings = timetable(travel)
    return curves.interpolate(seconds, positions[::2], since), np.interp(since, seconds, headings)
