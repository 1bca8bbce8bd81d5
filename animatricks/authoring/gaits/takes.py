"""One gait from several takes, each a gait of one speed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animatricks.core.errors import InputError
from animatricks.core.maths import Array
from animatricks.core.model.gait import Gait

_SAME_SPEED = 1.15  # the fastest of a group of takes, over its slowest


def along_trend(takes: Sequence[Gait], speeds: Array, trust: float = 1.0) -> Gait:
    """At those speeds, on one line through all the takes. The curves keep the share `trust` of its slope."""
    measured = np.concatenate([take.speeds for take in takes])
    series = {
        channel: _trend(measured, np.stack([take.series[channel][:, 0] for take in takes]), speeds, trust).swapaxes(
            0, 1
        )
        for channel in _shared_channels(takes)
    }
    strides = np.concatenate([take.strides for take in takes])
    # A stride grows as a power of the speed.
    strides = np.exp(_trend(np.log(measured), np.log(strides), np.log(speeds))) if strides.all() else 0 * speeds
    duties = _trend(measured, np.concatenate([take.duties for take in takes]), speeds)
    return Gait(speeds, strides, duties, series, takes[0].footfalls, takes[0].lifts)


def merge_takes(takes: Sequence[Gait], one_speed: bool = False) -> Gait:
    """Takes of about one speed are averaged, and each such group is a speed of the gait."""
    if len({take.footfalls is None for take in takes}) > 1:
        raise InputError("some of these clips are on two legs, and some on four", "Fit each kind by itself.")
    groups: list[list[Gait]] = []
    for take in sorted(takes, key=lambda each: float(each.speeds[0])):
        if groups and (one_speed or take.speeds[0] <= _SAME_SPEED * groups[-1][0].speeds[0]):
            groups[-1].append(take)
        else:
            groups.append([take])
    means = [along_trend(group, np.mean([take.speeds for take in group], 0)) for group in groups]
    speeds, strides, duties = np.concatenate([(each.speeds, each.strides, each.duties) for each in means], 1)
    series = {name: np.concatenate([each.series[name] for each in means], 1) for name in _shared_channels(takes)}
    if takes[0].footfalls is None:
        return Gait(speeds, strides, duties, series)
    footfalls, lifts = (
        np.hstack([np.asarray(x.footfalls) for x in means]),
        np.hstack([np.asarray(x.lifts) for x in means]),
    )
    return Gait(speeds, strides, duties, series, footfalls, lifts)


def _shared_channels(takes: Sequence[Gait]) -> list[str]:
    return [channel for channel in takes[0].series if all(channel in take.series for take in takes)]


def _trend(speeds: Array, values: Array, wanted: Array, trust: float = 1.0) -> Array:
    """Values (takes, ...) at the wanted speeds, (S, ...), along a straight line whose slope is scaled by `trust`."""
    offsets = speeds - speeds.mean()
    slope = np.tensordot(offsets, values, 1) / max(offsets @ offsets, 1e-12)
    return np.asarray(values.mean(0) + np.multiply.outer(wanted - speeds.mean(), trust * slope))
