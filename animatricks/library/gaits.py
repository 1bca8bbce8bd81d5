"""Gaits as text: degrees for angles, one curve a line, and one side of the body where the other mirrors it."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from animatricks.animation.clips import mean_gait, other_side, space_from
from animatricks.animation.timeline import ARM, HIPS_SHIFT, LEG
from animatricks.core.errors import InputError, Source, unknown_name
from animatricks.core.maths import Array
from animatricks.core.model.body import ALL_ROLES, opposite
from animatricks.core.model.fit import Fit
from animatricks.core.model.gait import Gait
from animatricks.library import entries

_CHANNELS = (HIPS_SHIFT, *ALL_ROLES)
_KEYS = {f"{channel}.{letter}": (channel, axis) for channel in _CHANNELS for axis, letter in enumerate("xyz")}


def library_gait(entry: entries.GaitEntry, fits: Mapping[str, Fit], source: Source | None = None) -> Gait:
    """An entry's own curves, or the mean of its space, or the one completed by the other."""
    if entry.space is None:
        return gait_from_entry(entry, source)
    usual = mean_gait(space_from(fits, entry.space))
    if not entry.speeds:
        return usual
    own = gait_from_entry(entry, source)
    kept = {channel: usual.speed_shares(own.speeds).T @ series for channel, series in usual.series.items()}
    return replace(own, series=kept | own.series)


def gait_from_entry(entry: entries.GaitEntry, source: Source | None = None) -> Gait:
    """`source` is where the entry is written."""
    speeds = sorted(entry.speeds, key=lambda each: each.speed)
    _check(speeds, source)
    width = 1 + max((len(curve.amplitudes) for each in speeds for curve in each.curves.values()), default=0)
    named = {_KEYS[key][0] for each in speeds for key in each.curves}
    written = {
        channel: np.zeros((3, len(speeds), width), complex)
        for channel in _CHANNELS
        if channel in named or opposite(channel) in named
    }
    given = {channel: np.zeros((3, len(speeds), 1), bool) for channel in written}
    for index, each in enumerate(speeds):
        for key, curve in each.curves.items():
            channel, axis = _KEYS[key]
            waves = np.multiply(curve.amplitudes, np.exp(1j * np.radians(curve.phases)))
            written[channel][axis, index, : 1 + len(waves)] = np.r_[curve.mean, waves] / _units(channel)[0]
            given[channel][axis, index] = True
    series = {
        channel: np.where(given[channel], own, other_side(channel, written[opposite(channel)]))
        for channel, own in written.items()
    }
    rising, strides, duties = np.array([(each.speed, each.stride, each.duty) for each in speeds]).T
    if speeds[0].footfalls is None:
        return Gait(rising, strides, duties, series)
    series = {HIPS_SHIFT: np.zeros((3, len(speeds), width), complex)} | {x: y for x, y in written.items() if x in named}
    footfalls, lifts = np.array([each.footfalls for each in speeds]).T, np.array([each.lift for each in speeds])
    return Gait(rising, strides, duties, series, footfalls, lifts)


def completed(entry: entries.GaitEntry, replaced: entries.GaitEntry) -> entries.GaitEntry:
    """A person's legs with no arms, as a table gives, keep the rest of the body from the gait that they replace."""
    named = {side(key.rpartition(".")[0]) for each in entry.speeds for key in each.curves for side in (str, opposite)}
    on_four_legs = any(each.footfalls is not None for each in (*entry.speeds, *replaced.speeds))
    if on_four_legs or named.isdisjoint(LEG["left"]) or not named.isdisjoint(ARM["left"]):
        return entry
    if not replaced.speeds:
        return entry.model_copy(update={"space": replaced.space})
    speeds = []
    for own in entry.speeds:
        nearest = min(replaced.speeds, key=lambda each: abs(each.speed - own.speed))
        kept = {key: curve for key, curve in nearest.curves.items() if key.rpartition(".")[0] not in named}
        speeds.append(own.model_copy(update={"curves": kept | own.curves}))
    return entry.model_copy(update={"speeds": tuple(speeds), "space": replaced.space})


def gait_text(name: str, gait: Gait, about: str = "") -> str:
    """A whole library file that holds the gait."""
    lines = ["gaits:", f"  {name if re.fullmatch(r'[A-Za-z_][A-Za-z0-9_-]*', name) else _quoted(name)}:"]
    lines += [f"    about: {_quoted(about)}"] if about else []
    lines += ["    speeds:"]
    keys = _keys_to_write(gait)
    for index, (speed, stride, duty) in enumerate(zip(gait.speeds, gait.strides, gait.duties)):
        lines += [f"      - speed: {_number(speed, 4)}", f"        stride: {_number(stride, 3)}"]
        lines += [f"        duty: {_number(duty, 3)}"]
        if gait.footfalls is not None and gait.lifts is not None:
            lines += [f"        footfalls: [{', '.join(_number(each, 3) for each in gait.footfalls[:, index])}]"]
            lines += [f"        lift: {_number(gait.lifts[index], 3)}"]
        lines += ["        curves:"]
        for key in keys:
            channel, axis = _KEYS[key]
            lines += [f"          {key}: {_curve_text(channel, gait.series[channel][axis, index])}"]
    return "\n".join(lines) + "\n"


def _check(speeds: list[entries.GaitSpeed], source: Source | None) -> None:
    for each in speeds:
        if (each.footfalls is None) != (speeds[0].footfalls is None):
            raise InputError("only some of the gait's speeds have `footfalls`", "Give them at every speed.", source)
        if each.footfalls is not None and not (each.stride and each.speed and each.duty < 0.95):
            raise InputError("a gait for four legs needs a speed, a stride and a duty below 0.95", "Give them.", source)
        for key in each.curves:
            if key not in _KEYS:
                raise unknown_name("gait channel", key, _KEYS, source)
    for one, other in pairwise(speeds):
        if one.speed == other.speed:
            raise InputError(f"the gait gives speed {one.speed:g} twice", "Delete one, or change its speed.", source)
        for has, lacks in ((one, other), (other, one)):
            for key in has.curves:
                if key not in lacks.curves and opposite(key) not in lacks.curves:
                    cause = f"the gait has '{key}' at speed {has.speed:g} but not at speed {lacks.speed:g}"
                    raise InputError(cause, f"Give it at every speed; `{key}: {{}}` holds it at zero.", source)


def _units(channel: str) -> tuple[float, int]:
    """What a series is multiplied by in text, and the decimals that are kept."""
    return (1.0, 4) if channel == HIPS_SHIFT else (180 / np.pi, 2)


def _is_nothing(channel: str, series: Array) -> bool:
    scale, decimals = _units(channel)
    return not np.round(np.abs(series) * scale, decimals).any()


def _keys_to_write(gait: Gait) -> list[str]:
    """Those that reading would not supply, and at least one for each channel, since it says what the gait drives."""
    keys = []
    for key, (channel, axis) in _KEYS.items():
        if channel not in gait.series:
            continue
        own = gait.series[channel]
        across = other_side(channel, gait.series.get(opposite(channel), 0 * own))
        if gait.footfalls is not None:
            needed = not _is_nothing(channel, own[axis])
        elif channel.startswith("right") and opposite(channel) in gait.series:
            needed = not _is_nothing(channel, (own - across)[axis])
        else:
            needed = not _is_nothing(channel, np.stack([own, across])[:, axis])
            needed |= axis == 0 and _is_nothing(channel, own)
        keys += [key] if needed else []
    return keys


def _curve_text(channel: str, series: Array) -> str:
    scale, decimals = _units(channel)
    mean = _number(series[0].real * scale, decimals)
    amplitudes = np.trim_zeros(np.round(np.abs(series[1:]) * scale, decimals), "b")
    phases = np.where(amplitudes > 0, np.degrees(np.angle(series[1 : 1 + len(amplitudes)])), 0)
    parts = [f"mean: {mean}"] if mean != "0" else []
    if len(amplitudes):
        parts += [f"amplitudes: [{', '.join(_number(each, decimals) for each in amplitudes)}]"]
        parts += [f"phases: [{', '.join(_number(each, 1) for each in phases)}]"]
    return "{" + ", ".join(parts) + "}"


def _number(value: float, decimals: int) -> str:
    return f"{round(float(value), decimals) + 0.0:g}"  # adding zero turns -0 into 0


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
