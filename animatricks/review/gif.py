"""GIFs that keep time, and whose colours do not flicker."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image

from animatricks.core.maths import Array

_RATE = 15  # pictures a second
_MOST_PICTURES = 450  # roughly: a longer shot gets a lower rate
_SHORTEST = 0.02  # seconds: browsers slow down a picture that is shown for less
_COLOURS = 255  # one is left over to mark pixels that do not change
_PALETTE_PIXELS = 400_000


def gif_frames(span: range, fps: float, count: int | None) -> tuple[list[int], list[int]]:
    """The frames to draw, and the milliseconds for which each is shown."""
    step = len(span) / count if count else max(round(fps / _RATE), round(len(span) / _MOST_PICTURES))
    step = max(step, math.ceil(_SHORTEST * fps))
    offsets = (np.arange(math.ceil(len(span) / step - 1e-9)) * step).astype(int)
    # A GIF counts in hundredths. Rounding the times, not their differences, keeps errors from adding up.
    hundredths = np.diff(np.floor(np.r_[offsets, len(span)] * 100 / fps + 0.500001)).clip(_SHORTEST * 100)
    return (span[0] + offsets).tolist(), (10 * hundredths).astype(int).tolist()


def encode_gif(pictures: Iterable[Image.Image], durations: list[int], samples: Sequence[Image.Image]) -> bytes:
    """Every picture gets the one palette that suits the samples."""
    palette = _Palette(samples)
    first, *rest = (palette.apply(picture) for picture in pictures)
    buffer = io.BytesIO()
    timing = durations if rest else durations[0]
    first.save(buffer, "GIF", save_all=True, append_images=rest, duration=timing, loop=0, palette=palette.colours)
    return buffer.getvalue()


class _Palette:
    """Pillow's own look-up drops two bits of each channel, which would draw bands across the floor."""

    def __init__(self, samples: Sequence[Image.Image]) -> None:
        pixels = np.concatenate([np.asarray(sample).reshape(-1, 3) for sample in samples])
        colours, counts = np.unique(_codes(pixels[:: len(pixels) // _PALETTE_PIXELS + 1]), return_counts=True)
        # The power keeps a wide floor from taking the entries that a small face needs.
        self._entries = np.unique(_cluster(_channels(colours), counts**0.7).round(), axis=0)
        self.colours = self._entries.astype(np.uint8).tobytes()
        self._index_of = np.full(1 << 24, _COLOURS, np.uint8)  # filled as colours turn up

    def apply(self, picture: Image.Image) -> Image.Image:
        codes = _codes(np.asarray(picture))
        new = np.unique(codes[self._index_of[codes] == _COLOURS])
        self._index_of[new] = _nearest(_channels(new), self._entries)
        indexed = Image.fromarray(self._index_of[codes])
        indexed.putpalette(self.colours)
        return indexed


def _cluster(colours: Array, weights: Array) -> Array:
    """Weighted k-means, seeded each time with the colour that is worst served."""
    seeds, errors = [int(weights.argmax())], np.full(len(colours), np.inf)
    for _ in range(min(_COLOURS, len(colours)) - 1):
        errors = np.minimum(errors, ((colours - colours[seeds[-1]]) ** 2).sum(1))
        seeds.append(int((errors * weights).argmax()))
    entries = colours[seeds]
    for _ in range(4):
        owners = _nearest(colours, entries)
        totals = np.bincount(owners, weights)
        sums = np.stack([np.bincount(owners, weights * channel) for channel in colours.T], 1)
        entries = (sums[totals > 0] / totals[totals > 0, None]).astype(np.float32)
    return np.asarray(entries)


def _nearest(colours: Array, entries: Array) -> Array:
    return np.asarray(((entries**2).sum(1) - 2 * colours @ entries.T).argmin(1))


def _codes(pixels: Array) -> Array:
    """RGB bytes (..., 3) as one number each."""
    wide = pixels.astype(np.int32)
    return np.asarray(wide[..., 0] << 16 | wide[..., 1] << 8 | wide[..., 2])


def _channels(codes: Array) -> Array:
    return np.asarray(codes[:, None] >> np.array([16, 8, 0]) & 255, np.float32)
