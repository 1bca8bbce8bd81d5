"""A picture of a fit: for each curve, its samples against the fit, and its spectrum."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from animatricks.authoring.gaits.fitting import Fit
from animatricks.authoring.gaits.periods import FittedCurve
from animatricks.authoring.gaits.report import main_curves
from animatricks.core.maths import Array, fourier
from animatricks.review import font

_INK, _GRID, _SAMPLE, _FIT, _DROPPED = "#20252e", "#e2e5ea", "#3c78b4", "#d9541e", "#a9afb9"
_WIDTH, _ROW, _HEADING = 1000, 170, 56  # pixels
_FINE = 2  # drawn at this scale and reduced, for smooth lines
_MOST_ROWS, _MOST_DOTS = 8, 3000

Box = tuple[float, float, float, float]  # left, top, right, bottom


def plot_png(fits: Sequence[Fit]) -> bytes:
    shown = [main_curves(fit, max(2, _MOST_ROWS // len(fits))) for fit in fits]
    height = sum(_HEADING + _ROW * len(curves) for curves in shown)
    image = Image.new("RGB", (_WIDTH * _FINE, height * _FINE), "white")
    draw, top = ImageDraw.Draw(image), 0
    for fit, curves in zip(fits, shown):
        _text(draw, 16, top + 20, f"{fit.path.name}: {fit.strides:.1f} strides of {fit.period:.2f} frames", "lm", 17)
        key = (16, "samples", _SAMPLE), (80, "fit", _FIT), (700, "harmonics kept", _FIT), (804, "dropped", _DROPPED)
        for left, words, colour in key:
            _text(draw, left, top + 42, words, "lm", 13, colour)
        _text(draw, 660, top + 42, "phase, in strides", "rm", 13)
        top += _HEADING
        for curve in curves:
            _text(draw, 64, top + 10, f"{curve.name[:60]}: residual {curve.residual:.3g} {curve.units}", "lm", 14)
            _draw_curve(draw, curve, (64, top + 24, 660, top + _ROW - 26))
            _draw_spectrum(draw, curve, (724, top + 24, _WIDTH - 16, top + _ROW - 26))
            top += _ROW
    png = io.BytesIO()
    image.reduce(_FINE).save(png, "PNG")
    return png.getvalue()


def is_plot(path: Path) -> bool:
    """A plot is known by its size and its blank corner, and by having none of the notes that an editor adds."""
    with Image.open(path, formats=["PNG"]) as image:
        whole_rows = any((image.height - fits * _HEADING) % _ROW == 0 for fits in range(1, image.height // _ROW + 1))
        blank = image.mode == "RGB" and image.getpixel((0, 0)) == (255, 255, 255)
        return image.width == _WIDTH and whole_rows and blank and not image.info


def _text(
    draw: ImageDraw.ImageDraw, x: float, y: float, text: str, anchor: str, size: int = 11, ink: str = _INK
) -> None:
    draw.text((x * _FINE, y * _FINE), " ".join(text.split()), ink, font(size * _FINE), anchor)


def _line(
    draw: ImageDraw.ImageDraw, xs: Sequence[float] | Array, ys: Sequence[float] | Array, ink: str, width: int
) -> None:
    draw.line([(x * _FINE, y * _FINE) for x, y in zip(xs, ys)], ink, width * _FINE, "curve")


def _draw_scale(draw: ImageDraw.ImageDraw, box: Box, low: float, high: float) -> None:
    """Level lines at round values."""
    left, top, right, bottom = box
    power = 10 ** math.floor(math.log10((high - low) / 4))
    step = next(power * each for each in (1, 2, 5, 10) if (high - low) / (power * each) <= 5)
    for index in range(math.ceil(low / step), math.floor(high / step) + 1):
        y = float(np.interp(index * step, (low, high), (bottom, top)))
        _line(draw, (left, right), (y, y), _GRID, 1)
        _text(draw, left - 6, y, f"{index * step:g}", "rm")


def _draw_curve(draw: ImageDraw.ImageDraw, curve: FittedCurve, box: Box) -> None:
    """Every stride's samples are laid over one."""
    left, top, right, bottom = box
    phases = np.linspace(0, 1, 300)
    fitted = fourier.evaluate(curve.series, phases)
    both = np.r_[fitted, curve.samples]
    margin = max(0.05 * float(np.ptp(both)), 1e-3)
    span = float(both.min()) - margin, float(both.max()) + margin
    _draw_scale(draw, box, *span)
    for phase in (0, 0.25, 0.5, 0.75, 1):
        x = left + phase * (right - left)
        _line(draw, (x, x), (top, bottom), _GRID, 1)
        _text(draw, x, bottom + 10, f"{phase:g}", "mm")
    _line(draw, left + phases * (right - left), np.interp(fitted, span, (bottom, top)), _FIT, 2)
    some = slice(None, None, math.ceil(len(curve.samples) / _MOST_DOTS))
    radius = (2.5 if len(curve.samples) < 100 else 1.5) * _FINE
    xs, ys = left + curve.phases[some] % 1 * (right - left), np.interp(curve.samples[some], span, (bottom, top))
    for x, y in zip(xs * _FINE, ys * _FINE):
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), _SAMPLE)


def _draw_spectrum(draw: ImageDraw.ImageDraw, curve: FittedCurve, box: Box) -> None:
    left, top, right, bottom = box
    high, pitch = max(1.05 * float(curve.spectrum.max()), 1e-3), (right - left) / len(curve.spectrum)
    _draw_scale(draw, box, 0, high)
    for order, amplitude in enumerate(curve.spectrum, 1):
        x, y = left + (order - 0.5) * pitch, bottom - amplitude / high * (bottom - top)
        bar = [each * _FINE for each in (x - 0.35 * pitch, y, x + 0.35 * pitch, bottom)]
        draw.rectangle(bar, _FIT if order < len(curve.series) else _DROPPED)
        if order % math.ceil(len(curve.spectrum) / 16) == 0:
            _text(draw, x, bottom + 10, str(order), "mm")
