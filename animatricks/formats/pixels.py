"""Textures repainted, for formats that lay out channels differently or cannot multiply a picture by a colour."""

from __future__ import annotations

import io
import warnings
from dataclasses import replace
from functools import lru_cache

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.mesh import Texture

RED, GREEN, BLUE, ALPHA = range(4)
_LEVELS = np.arange(256) / 255


def to_linear(srgb: Array) -> Array:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb.clip(0) + 0.055) / 1.055) ** 2.4)


def _to_srgb(linear: Array) -> Array:
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear.clip(0) ** (1 / 2.4) - 0.055)


def texels(texture: Texture) -> Array | None:
    """(height, width, RGBA) bytes. None if the picture is damaged or enormous."""
    from PIL import Image

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            image: Image.Image = Image.open(io.BytesIO(texture.data), formats=("PNG", "JPEG", "WEBP"))
            if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            return np.asarray(image.convert("RGBA"))
    except Exception:  # each of Pillow's decoders fails in its own way
        return None


def painted(like: Texture, *channels: Array) -> Texture:
    """A PNG that is mapped as `like` is. The channels, (height, width) bytes, are stretched to the largest."""
    from PIL import Image

    height, width = np.max([each.shape for each in channels], 0).tolist()
    bands = [Image.fromarray(each).resize((width, height), Image.Resampling.BILINEAR) for each in channels]
    stream = io.BytesIO()
    Image.merge(("L", "LA", "RGB", "RGBA")[len(bands) - 1], bands).save(stream, "png", compress_level=3)
    return replace(like, data=stream.getvalue(), mime_type="image/png")


def as_bytes(shares: Array) -> Array:
    """From 0 to 1."""
    return np.asarray((255 * shares).round().clip(0, 255), np.uint8)


@lru_cache(maxsize=64)  # every shot of a batch has the same textures
def has_alpha(texture: Texture) -> bool:
    is_plain_png = texture.mime_type == "image/png" and texture.data[25:26] in b"\0\2" and b"tRNS" not in texture.data
    found = None if is_plain_png or texture.mime_type == "image/jpeg" else texels(texture)  # decoding is slow
    return found is not None and bool(found[..., ALPHA].min() < 255)


@lru_cache(maxsize=32)
def tinted(texture: Texture, colour: tuple[float, ...], opacity: float | None = None) -> Texture:
    """Multiplied by a linear RGB, and its alpha by `opacity`; None removes the alpha. Unchanged, it keeps its bytes."""
    is_same = tuple(colour) == (1, 1, 1) and (opacity == 1 or (opacity is None and not has_alpha(texture)))
    if is_same or (found := texels(texture)) is None:
        return texture
    tables = [_to_srgb(to_linear(_LEVELS) * factor) for factor in colour]
    tables += [] if opacity is None else [_LEVELS * opacity]
    return painted(texture, *(as_bytes(table)[found[..., channel]] for channel, table in enumerate(tables)))


@lru_cache(maxsize=32)
def grey_map(texture: Texture, channel: int, scale: float, bias: float = 0.0) -> tuple[Texture | None, float]:
    """One channel as a picture of its own, and its mean. There is no picture if it would be all of one shade."""
    if (found := texels(texture)) is None:
        return None, scale + bias
    grey = as_bytes(_LEVELS * scale + bias)[found[..., channel]]
    mean = float(found[..., channel].mean()) / 255 * scale + bias
    # Some programs take opacity from a picture's brightness, and others from its alpha.
    return painted(texture, *[grey] * (1 + (channel == ALPHA))) if np.ptp(grey) else None, mean
