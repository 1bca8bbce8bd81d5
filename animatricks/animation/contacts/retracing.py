"""Contact clips that are called off: they slow, and run backwards to where they began, through the same contacts."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from animatricks.animation.clips import Performer
from animatricks.animation.contacts.profiles import (
    PLAYBACK,
    RATE,
)
from animatricks.animation.locomotion import root_heading, root_position
from animatricks.animation.timeline import (
    HIPS_SHIFT,
    ROOT_HEADING,
    ROOT_POSITION,
    Play,
    Recording,
    Span,
    Timeline,
    is_simulated,
    recordings,
)
from animatricks.core.maths import Array, curves, quat, vec


def retraced(performer: Performer, timeline: Timeline, time: float) -> Span | None:
    """The way back from a time in a timeline. None unless only contact clips have moved the body since the first."""
    moving = (x for x in timeline.spans if {HIPS_SHIFT, ROOT_POSITION, ROOT_HEADING}.intersection(x.channels))
    spans = sorted((x for x in moving if x.end > x.start), key=lambda span: span.start)
    clips = [x for x in spans if recordings([x]) and not is_simulated(x)]
    if not clips or not clips[0].start < time < clips[-1].end:
        return None
    instants = _there_and_back(clips[0].start, time)
    clips = [x for x in clips if x.start <= instants.max()]
    others = (x for x in spans if x not in clips and x.start < time and x.end > clips[0].start + 1e-9)
    if any(others) or len({x.channels for x in clips}) > 1:
        return None
    keys = {channel: _sampled(performer, clips, channel, instants) for channel in clips[0].channels}
    origin, heading = vec.as_tuple(keys[ROOT_POSITION][:, :1]), float(keys[ROOT_HEADING][0, 0])
    keys[ROOT_POSITION] = vec.turn(keys[ROOT_POSITION] - vec.column(origin), -heading) / performer.body.leg
    keys[ROOT_HEADING] = np.unwrap(keys[ROOT_HEADING]) - heading
    keys[HIPS_SHIFT] = keys[HIPS_SHIFT] / performer.body.leg
    rows = {x: tuple(map(tuple, values.astype(float).round(5).tolist())) for x, values in keys.items()}
    first = clips[0].drive
    assert isinstance(first, Play)
    play = replace(first, began=time, rate=1.0, origin=origin, heading=heading, recording=Recording(RATE, rows, ()))
    return Span(clips[0].channels, time, time + (len(instants) - 1) / RATE, play)


def _there_and_back(first: float, time: float) -> Array:
    """The instant of the clips to show at each key: on from `time` at their own speed at first, and then to `first`."""
    speeds = 1 - curves.smoothstep((np.arange(round(PLAYBACK.slowing * RATE)) + 0.5) / (PLAYBACK.slowing * RATE))
    there = time + np.r_[0, speeds.cumsum()] / RATE
    count = math.ceil(max(there[-1] - first + PLAYBACK.gathering, 2 * PLAYBACK.gathering) * RATE)
    from_an_end = (np.minimum(np.arange(count), np.arange(count)[::-1]) + 0.5) / RATE
    done = curves.smoothstep(np.minimum(from_an_end / PLAYBACK.gathering, 1)).cumsum()
    return np.asarray(np.r_[there, there[-1] + (first - there[-1]) * done / done[-1]])


def _sampled(performer: Performer, clips: list[Span], channel: str, instants: Array) -> Array:
    """(C, T), with the root in the world."""

    def own(span: Span) -> Array:
        assert isinstance(span.drive, Play)
        times = instants.clip(span.start, span.end)
        if channel in (ROOT_POSITION, ROOT_HEADING):
            return (root_position if channel == ROOT_POSITION else root_heading)(performer, span, times)
        return performer.played(span.drive, channel, times)

    values = own(clips[0])
    for span in clips[1:]:
        values = np.where(instants >= span.start, own(span), values)
    return quat.unroll(vec.unit(values)) if len(values) == 4 else values
