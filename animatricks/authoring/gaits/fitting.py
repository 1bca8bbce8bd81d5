"""Fitting a gait to one file: a table or a clip."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from animatricks.animation.clips import (
    NOMINAL_LEG,
    STRIDE_SAMPLES,
    channel_values,
    cycle_clip,
    find_strides,
    gait_of_strides,
    symmetrical,
)
from animatricks.animation.timeline import ARM, HIPS_SHIFT, LEG, SPINE
from animatricks.authoring.gaits.anatomy import joint_of
from animatricks.authoring.gaits.angles import TURN, as_coordinate, table_angles
from animatricks.authoring.gaits.mapping import column_targets, rig_series
from animatricks.authoring.gaits.paw_fitting import leg_columns, leg_gait, paw_strides
from animatricks.authoring.gaits.periods import SPECTRUM, FittedCurve, check_coverage, stride_period, stride_series
from animatricks.authoring.tables import Table, read_table
from animatricks.core import files
from animatricks.core.errors import InputError, Source, warn
from animatricks.core.layout import CLIP_SUFFIXES
from animatricks.core.maths import Array, fourier
from animatricks.core.model.body import SIDES
from animatricks.core.model.clip import RoleClip
from animatricks.core.model.gait import GRAVITY, Gait
from animatricks.formats import is_bvh
from animatricks.library.assets import load_clip
from animatricks.rigging.retarget import steadied, to_role_clip

UNIT_SPEED = math.sqrt(GRAVITY * NOMINAL_LEG)  # m/s
TRUNK = ("hips", *SPINE, "neck", "head")
_CHANNELS = (HIPS_SHIFT, *TRUNK, *(role for side in SIDES for role in (*LEG[side], *ARM[side])))
_USUAL_SPEED, _USUAL_DUTY = 1.3 / UNIT_SPEED, 0.62


@dataclass(frozen=True)
class FitOptions:
    harmonics: int = 6
    period: float | None = None  # frames
    fps: float | None = None
    units: str | None = None  # of a table: "degrees" or "radians"
    columns: str | None = None  # of a table: "angles" or "positions"
    channels: Mapping[str, str] = field(default_factory=dict)  # by a table's column
    animation: str | None = None  # of a file that holds several
    keep_sides: bool = False  # of a clip, instead of averaging them


@dataclass(frozen=True, eq=False)
class Fit:
    path: Path
    period: float  # frames
    strides: float  # how many were averaged
    curves: tuple[FittedCurve, ...]
    gait: Gait | None  # None for a table with no column that drives the rig
    notes: tuple[str, ...]  # how the file was understood


def holds_clip(path: Path) -> bool:
    data = files.read_bytes(path)
    return path.suffix.lower() in CLIP_SUFFIXES or data.startswith(b"glTF") or is_bvh(data)


def fit_table(path: Path, options: FitOptions) -> Fit:
    """Its curves have phase 0 at the first row, and the table's units."""
    table = read_table(path)
    _check_unread(table, options.channels)
    angles = table_angles(table, options.columns, options.units)
    paw_roles = {} if options.channels else leg_columns(angles.columns)
    targets = {} if paw_roles else column_targets(angles.columns, options.channels)
    values = np.stack(list(angles.columns.values()))
    period, how = stride_period(table.frames, values, options.period, table.source)
    check_coverage(table.frames, {name: angles.columns[name] for name in (*paw_roles, *targets)}, period, table.source)
    series, spectra = stride_series(table.frames, values, period, options.harmonics, table.source)
    curves = []
    for name, samples, own, spectrum in zip(angles.columns, values, series, spectra):
        units, known = angles.units[name], np.isfinite(samples)
        scale, phases = TURN[units] / TURN["radians"], table.frames[known] / period
        curves.append(FittedCurve(name, units, phases, samples[known] * scale, own * scale, spectrum * scale))

    notes = [*angles.notes, f"The stride is {period:.2f} frames ({how})."]
    gait = None
    rate = options.fps or table.rate
    if paw_roles:
        gait = leg_gait(dict(zip(angles.columns, series)), paw_roles, period / rate if rate else None)
        notes.append("On four legs: " + ", ".join(f"{name} = {role}" for name, role in paw_roles.items()) + ".")
    elif targets:
        channels = rig_series(dict(zip(angles.columns, series)), targets, angles.facing)
        gait = _paced(channels, period / rate if rate else None)
        notes.append("On the rig: " + ", ".join(f"{name} = {target}" for name, target in targets.items()) + ".")
        if not gait.strides.all():
            notes.append("No person's stride shows in these curves: alone, the gait plays on the spot at a usual pace.")
        elif not rate:
            notes.append("With no time column or --source-fps, the stride takes as long as a usual one.")
    if unmapped := [name for name in angles.columns if name not in {**targets, **paw_roles}]:
        notes.append(f"Fitted, but left out of the gait (see --map): {', '.join(unmapped)}.")
    strides = (table.frames[-1] + np.median(np.diff(table.frames))) / period
    return Fit(path, period, float(strides), tuple(curves), gait, tuple(notes))


def _check_unread(table: Table, stated: Mapping[str, str]) -> None:
    """A column of notes is no loss. Without one of a joint, the gait would be another one."""
    mapped = {name.casefold() for name in stated}
    for name, error in table.unread.items():
        point = as_coordinate(name)
        if name.casefold() in mapped or joint_of(point["joint"] if point else name) or column_targets([name], {}):
            raise error
        warn(f"the column '{name}' is left out: most of its cells are not numbers", table.source)


def fit_clip(path: Path, options: FitOptions) -> Fit:
    """Its curves are the rig's rotations, in degrees, with phase 0 at the left heel strike."""
    source = Source(str(path))
    read = load_clip(path, options.animation, fps=options.fps)
    if len(read.times) < 4:
        raise InputError("this clip is less than one stride", "Give at least one whole stride.", source)
    clip, frame = to_role_clip(read, source), float(np.median(np.diff(read.times)))
    if clip.shifts:
        return _fit_on_four_legs(path, steadied(clip), frame, options)
    clip = replace(clip, rotations={role: keys for role, keys in clip.rotations.items() if role in _CHANNELS})
    if options.period is not None:
        return _fit_at_period(path, clip, frame, options)
    strides = find_strides(clip)
    if strides is None:
        cause = "this clip is less than one stride of a steady forward walk or run"
        remedy = "Give a take in which the legs pass each other three times, or state a stride's frames with --period."
        raise InputError(cause, remedy, source)
    gait = gait_of_strides(strides, options.harmonics, not options.keep_sides)
    cycles = {role: strides.cycles(values) for role, values in channel_values(strides.clip).items()}
    curves = _cycle_curves(gait, cycles, strides.strike, options.harmonics)
    notes = (f"The stride is {strides.period / frame:.2f} frames (from the legs' passings).",)
    return Fit(path, strides.period / frame, len(strides.bounds), curves, gait, notes)


def _fit_on_four_legs(path: Path, clip: RoleClip, frame: float, options: FitOptions) -> Fit:
    if options.period is not None or options.keep_sides:
        raise InputError("--period and --keep-sides do not apply to four legs", "Leave them out.", Source(str(path)))
    if (strides := paw_strides(clip, options.harmonics)) is None:
        raise InputError(
            "no whole stride shows in this clip", "Give one in which each paw lands twice.", Source(str(path))
        )
    count = next(iter(strides.cycles.values())).shape[1]
    curves = _cycle_curves(strides.gait, strides.cycles, 0.0, options.harmonics)
    notes = (f"The stride is {strides.seconds / frame:.2f} frames (the commonest speed among the paws' landings).",)
    return Fit(path, strides.seconds / frame, count, curves, strides.gait, notes)


def _fit_at_period(path: Path, clip: RoleClip, frame: float, options: FitOptions) -> Fit:
    source, frames, values = Source(str(path)), clip.times / frame, channel_values(clip)
    stacked = np.concatenate(list(values.values()))
    period, how = stride_period(frames, stacked, options.period, source)
    series, spectra = stride_series(frames, stacked, period, options.harmonics, source)
    channels = dict(zip(values, series.reshape(len(values), 3, 1, -1)))
    channels = channels if options.keep_sides else symmetrical(channels)
    gait = _paced(channels, period * frame)
    phases = frames / period - _measured(channels)[0]
    curves = _rig_curves(gait, phases, values, dict(zip(values, spectra.reshape(len(values), 3, -1))))
    return Fit(path, period, len(frames) / period, curves, gait, (f"The stride is {period:.2f} frames ({how}).",))


def _cycle_curves(gait: Gait, cycles: dict[str, Array], strike: float, harmonics: int) -> tuple[FittedCurve, ...]:
    """From each channel's strides (3, strides, STRIDE_SAMPLES), in which the gait's phase 0 is at `strike`."""
    phases = np.tile(np.arange(STRIDE_SAMPLES) / STRIDE_SAMPLES - strike, next(iter(cycles.values())).shape[1])
    shown = max(harmonics, SPECTRUM)
    spectra = {role: np.abs(fourier.to_series(each.mean(1), shown)[:, 1:]) for role, each in cycles.items()}
    return _rig_curves(gait, phases, {role: each.reshape(3, -1) for role, each in cycles.items()}, spectra)


def _rig_curves(
    gait: Gait, phases: Array, samples: dict[str, Array], spectra: dict[str, Array]
) -> tuple[FittedCurve, ...]:
    """Of each rotation that moves, from samples (3, T) and spectra (3, K) in radians."""
    scale = 180 / np.pi
    return tuple(
        FittedCurve(f"{role}.{letter}", "degrees", phases, values * scale, series[0] * scale, spectrum * scale)
        for role in dict.fromkeys((*_CHANNELS, *samples))
        if role != HIPS_SHIFT and role in samples
        for letter, values, series, spectrum in zip("xyz", samples[role], gait.series[role], spectra[role])
        if np.ptp(values) * scale > 0.01
    )


def _measured(series: dict[str, Array]) -> tuple[float, float, float]:
    """The phase of the left heel strike, the stride's length (0 if the legs do not show it) and the duty."""
    unpaced = Gait(np.array([_USUAL_SPEED]), np.zeros(1), np.array([_USUAL_DUTY]), series)
    if strides := find_strides(loop := cycle_clip("", unpaced)):
        return float(strides.bounds[0, 0] / loop.duration + strides.strike) % 1, strides.length, strides.duty
    # The heel lands at about the time when its thigh is furthest forwards, and that side's arm furthest back.
    for role, axis, sign in (("leftUpperLeg", 0, -1), ("leftUpperArm", 1, 1)):
        if role in series:
            return float(-np.angle(sign * series[role][axis, 0, 1]) / (2 * np.pi)), 0.0, _USUAL_DUTY
    return 0.0, 0.0, _USUAL_DUTY


def _paced(series: dict[str, Array], seconds: float | None) -> Gait:
    """The curves of one stride as a gait, which starts at the left heel strike."""
    strike, length, duty = _measured(series)
    moved = {channel: fourier.advanced(each, strike) for channel, each in series.items()}
    gait = Gait(np.array([_USUAL_SPEED]), np.zeros(1), np.array([duty]), moved)
    if not length:
        return gait
    speed = length * NOMINAL_LEG / (seconds or cycle_clip("", gait).duration) / UNIT_SPEED
    return replace(gait, speeds=np.array([speed]), strides=np.array([length]))
