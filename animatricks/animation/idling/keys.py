"""Curves that hold a value, ease to the next, and hold that."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from animatricks.animation.ik import bow
from animatricks.core.maths import Array, curves

Values = Mapping[str, Array]  # each (C,)
LONG_AGO = -1000.0  # when a pose was taken that someone is already in


@dataclass(frozen=True, eq=False)
class Key:
    """A channel of the track that it does not name goes to 0."""

    track: str
    start: float
    seconds: float
    values: Values = field(default_factory=dict)
    bows: Mapping[str, tuple[Array, Array]] = field(default_factory=dict)  # early and late on a channel's way


def sample_track(keys: Sequence[Key], times: Array, dtype: type = np.float32) -> dict[str, Array]:
    """Each channel (C, T) at rising times; none if all are 0. A key takes over from those before it in the list."""
    ends = np.minimum.accumulate([key.start + key.seconds for key in reversed(keys)])[::-1]
    if not len(keys) or not len(times):
        return {}
    first = max(int(np.searchsorted(ends, times[0], "right")) - 1, 0)
    keys, ends = keys[first:], ends[first:]
    rows: dict[str, slice] = {}
    width = 0
    for key in keys:
        for name, value in (*key.values.items(), *((name, pair[0]) for name, pair in key.bows.items())):
            if name not in rows:
                rows[name] = slice(width, width := width + len(value))
    table: Array = np.zeros((width, len(keys) + 1), dtype)
    for index, key in enumerate(keys, 1):
        for name, value in key.values.items():
            table[rows[name], index] = value
    stops = np.searchsorted(times, ends)
    result = np.repeat(table, np.diff(np.r_[0, stops, len(times)]), 1)
    for index, (key, low, high) in enumerate(zip(keys, np.searchsorted(times, [x.start for x in keys]), stops), 1):
        if low < high:
            share: Array = curves.minimum_jerk((times[low:high] - key.start) / key.seconds).astype(dtype)
            result[:, low:high] += (table[:, index, None] - result[:, low:high]) * share
            for name, (early, late) in key.bows.items():
                result[rows[name], low:high] += bow(early[:, None], late[:, None], share)
    return {name: result[where] for name, where in rows.items()}
