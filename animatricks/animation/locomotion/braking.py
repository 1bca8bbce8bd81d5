"""Breaking off what has been laid out."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.animation.locomotion.root_motion import timetable
from animatricks.animation.timeline import Play, Span, Stride, Timeline, Travel, Turn
from animatricks.core.maths import vec

_BRAKING = 0.45, 0.16  # seconds, and more for each metre a second


def cut_short(spans: tuple[Span, ...], time: float) -> Timeline:
    """What had begun by then. A walk brakes, a turn is finished, and a clip stops where it is, to be blended from."""
    begun = [_braked(span, time) for span in spans if span.start < time]
    end = max([time, *(span.end for span in begun if isinstance(span.drive, Travel | Turn))])
    kept = [replace(x, end=min(x.end, end)) if isinstance(x.drive, Play | Stride) else x for x in begun]
    return Timeline(tuple(kept), end)


def _braked(span: Span, time: float) -> Span:
    travel = span.drive
    if not isinstance(travel, Travel) or span.end <= time or travel.jumps:
        return span
    seconds, positions, _ = timetable(travel)
    speed = float(np.interp(time - travel.began, seconds, vec.length(np.gradient(positions, seconds, axis=1))))
    braked = replace(travel, braking=(time - travel.began, _BRAKING[0] + _BRAKING[1] * speed))
    return replace(span, end=travel.began + braked.seconds, drive=braked) if braked.seconds < travel.seconds else span
