"""Changing a walk that is under way: braking it, or running it on into the next."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from animatricks.animation.locomotion.profiles import BRAKING
from animatricks.animation.locomotion.root_motion import JOIN_KEY, ramp_time, timetable, top_speed
from animatricks.animation.timeline import ROOT_HEADING, Join, Revision, Span, Travel, Turn
from animatricks.core.maths import Array, curves, vec

REACTING = 0.25  # seconds for which a walker goes on as before, since the foot in the air has its place already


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
    braking = since, BRAKING.stopping[0] + BRAKING.stopping[1] * speed
    span = revised(span, spans, time)
    if travel.began + sum(braking) >= span.end:
        return span
    assert isinstance(span.drive, Travel)
    return replace(span, end=travel.began + sum(braking), drive=replace(span.drive, braking=braking))


def _settled(span: Span, turn: Turn, time: float) -> list[Span]:
    settling = BRAKING.turn_settling
    if span.end <= time + settling:
        return [span]
    shares = curves.ramp(time + np.array([0, settling / 2]), turn.began, turn.began + turn.duration)
    start, end = (turn.start + (turn.end - turn.start) * shares).tolist()
    rest = Span((ROOT_HEADING,), time, time + settling, Turn(time, settling, start, end))
    return [replace(span, end=time), rest]


def slowing_time(travel: Travel) -> float:
    """Seconds that it takes to get up to speed, and to come to rest."""
    return min(ramp_time(top_speed(travel)), (travel.seconds - travel.pivot) / 2)


def first_direction(travel: Travel) -> float:
    (x0, z0), (x1, z1) = travel.points[:2]
    return math.atan2(x1 - x0, z1 - z0)


def overlaps(earlier: Travel, later: Travel, soonest: float) -> Iterator[float]:
    """The seconds, the most first, by which one walk may set off before the other has stopped, and not before a time.

    Their velocities add up meanwhile, which rounds the corner between them. A negative overlap is a pivot.
    """
    slowing = earlier.braking[1] if earlier.braking else slowing_time(earlier)
    (x0, z0), (x1, z1) = _at(earlier, earlier.seconds - np.array([slowing, 0]))[0].T.tolist()
    corner = abs(float(curves.wrap_angle(first_direction(later) - math.atan2(x1 - x0, z1 - z0))))
    longest = min(slowing, slowing_time(later)) * float(np.interp(corner, *BRAKING.sharp_corners))
    if (left := earlier.began + earlier.seconds - soonest) <= 0:
        return
    if corner > BRAKING.sharp_corners[0][0]:  # the body must be half way round by the time that it is slowest
        longest = min(longest, 2 * left - _turning_time(corner, later))
    longest = min(longest, left)
    for overlap in (longest * share for share in BRAKING.overlaps):
        miss = vec.length(corner_of(earlier, later, overlap) - np.array([[x1], [z1]])).min()
        if earlier.braking or miss < BRAKING.most_miss[0] + BRAKING.most_miss[1] * later.rounding:
            yield overlap


def corner_of(earlier: Travel, later: Travel, overlap: float) -> Array:
    """The way (2, N) that is walked while two walks overlap."""
    since = np.linspace(0, overlap := max(overlap, 0.0), 41)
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
    turning = max(_turning_time(corner, later), end - later.began)
    began = min(max((later.began + end - turning) / 2, soonest), later.began, end - JOIN_KEY)
    keys = np.linspace(began, end, math.ceil((end - began) / JOIN_KEY) + 2)
    places, headings = _at(earlier, keys - earlier.began)
    short = tuple((x, z) for x, z in (places - places[:, -1:]).T.tolist())
    join = Join(later.began - began, end - began, short, float(headings[0]), turning)
    return replace(span, start=began, drive=replace(later, began=began, join=join))


def _turning_time(corner: float, travel: Travel) -> float:
    least, per_radian, per_rounding = BRAKING.turning
    beyond = max(corner - BRAKING.sharp_corners[0][0], 0.0)
    return (
        least + BRAKING.pivoting * beyond + corner * (per_radian + per_rounding * (travel.rounding - Travel.rounding))
    )


def _at(travel: Travel, since: Array) -> tuple[Array, Array]:
    """Places (2, T) and headings (T,), so many seconds after it began."""
    seconds, positions, headings = timetable(travel)
    return curves.interpolate(seconds, positions[::2], since), np.interp(since, seconds, headings)
