"""What a fit found, as text and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from animatricks.authoring.gaits.fitting import UNIT_SPEED, Fit
from animatricks.authoring.gaits.periods import FittedCurve
from animatricks.core.model.gait import Gait

_MOST_SHOWN = 12


def main_curves(fit: Fit, most: int) -> list[FittedCurve]:
    """Those that move furthest, in their own order."""
    largest = sorted(fit.curves, key=lambda curve: -float(curve.samples.std()))[:most]
    return [curve for curve in fit.curves if curve in largest]


def fit_text(fit: Fit) -> str:
    shown = main_curves(fit, _MOST_SHOWN)
    width = max([len("Curve"), *(len(curve.name) for curve in shown)])
    lines = [f"{fit.path}: {fit.strides:.1f} strides", *(f"  {note}" for note in fit.notes)]
    lines.append(f"  {'Curve':<{width}} {'Mean':>8} {'Residual':>9}  Amplitudes")
    for curve in shown:
        places = 3 if curve.units == "radians" else 2
        amplitudes = " ".join(f"{each:{places + 3}.{places}f}" for each in np.abs(curve.series[1:]))
        figures = f"{curve.series[0].real:8.{places}f} {curve.residual:9.{places}f}"
        lines.append(f"  {curve.name:<{width}} {figures}  {amplitudes}")
    if len(shown) < len(fit.curves):
        lines.append(f"  and {len(fit.curves) - len(shown)} smaller curves, which --json lists")
    for units in sorted({curve.units for curve in fit.curves}):
        residual = np.sqrt(np.mean([curve.residual**2 for curve in fit.curves if curve.units == units]))
        lines.append(f"  The residual is {residual:.3g} {units} (root mean square).")
    return "\n".join(lines)


def speeds_text(gait: Gait) -> list[str]:
    paces = [
        f"{x * UNIT_SPEED:.2f} m/s" if gait.footfalls is None else f"Froude number {x**2:.2f}" for x in gait.speeds
    ]
    return [
        f"At {pace}: a stride of {stride:.2f} legs, duty {duty:.2f}"
        for pace, stride, duty in zip(paces, gait.strides, gait.duties)
        if stride
    ]


def fits_json(fits: Sequence[Fit]) -> dict[str, Any]:
    """One file's figures, or a list of `takes` for several."""
    if len(fits) > 1:
        return {"takes": [{"file": str(fit.path), **fits_json([fit])} for fit in fits]}
    joints = {
        curve.name: {
            "mean": _rounded(curve.series[0].real),
            "amplitudes": [_rounded(each) for each in np.abs(curve.series[1:])],
            "phases": [_rounded(np.angle(each)) if _rounded(abs(each)) else 0.0 for each in curve.series[1:]],
            "residual": _rounded(curve.residual),
            "units": curve.units,
        }
        for curve in fits[0].curves
    }
    return {"period_frames": _rounded(fits[0].period), "joints": joints}


def _rounded(value: float) -> float:
    return round(float(value), 6) + 0.0
