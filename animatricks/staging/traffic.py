"""Keeping a walker off people who are already under way."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from animatricks.maths import Array, vec
from animatricks.motion.channels import ROOT_POSITION
from animatricks.motion.moment import Moment
from animatricks.motion.root import position_in
from animatricks.motion.spans import Passage

_STEP = 0.1  # seconds between looks
_APART = 0.6  # metres


def _track(moment: Moment, times: Array) -> Array:
    """The root (3, T) as far as it is known; after that it stays."""
    track = np.repeat(vec.column(moment.root_at(float(times[0]))[0]), len(times), 1)
    for span in moment.root_spans:
        if ROOT_POSITION in span.channels and span.end > times[0]:
            track[:, times >= span.start] = position_in(moment.performer, span, times[times >= span.start])
    return track


def clear_at(start: Moment, passage: Passage, others: Iterable[Moment]) -> float | None:
    """None if the passage meets nobody on the move; otherwise when the first such walker's action ends."""
    if not any(ROOT_POSITION in span.channels for span in passage.spans):
        return None
    mine, ends = start.along(passage.spans), []
    for other in others:
        if other.time > start.time:
            times = np.arange(start.time, other.time + _STEP, _STEP)
            theirs = _track(other, times)
            gaps = vec.length((_track(mine, times) - theirs)[::2])
            if np.ptp(theirs, axis=1).max() > 0.01 and gaps.min() < min(_APART, gaps[0] - 0.02):
                ends.append(other.time)
    return min(ends, default=None)
