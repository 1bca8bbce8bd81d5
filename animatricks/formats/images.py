"""Pictures as Textures. PNG, JPEG and WebP keep their bytes."""

from __future__ import annotations

import io
import warnings
from dataclasses import replace
from functools import lru_cache

from animatricks.core.model.mesh import Texture

SUFFIXES = {"image/png": ".png", "image/jpeg": ".jpg", "image/webp": ".webp"}
_CONVERTED = ("TGA", "BMP", "TIFF", "DDS", "GIF", "PSD")  # Pillow reads these itself, with no other program


def as_texture(data: bytes) -> Texture | None:
    """By content, since a declared type is often wrong. None for what is no picture, or an enormous one."""
    if data.startswith(b"\x89PNG"):
        return Texture(data, "image/png")
    if data.startswith(b"\xff\xd8"):
        return Texture(data, "image/jpeg")
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return Texture(data, "image/webp")
    return _as_png(data, _CONVERTED)


def without_webp(texture: Texture | None) -> Texture | None:
    """For formats whose readers know only PNG and JPEG."""
    if texture is None or texture.mime_type != "image/webp":
        return texture
    png = _as_png(texture.data, ("WEBP",))
    return png and replace(texture, data=png.data, mime_type=png.mime_type)


@lru_cache(maxsize=32)  # every shot of a batch has the same textures
def _as_png(data: bytes, formats: tuple[str, ...]) -> Texture | None:
    from PIL import Image

    stream = io.BytesIO()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            Image.open(io.BytesIO(data), formats=formats).convert("RGBA").save(stream, "png", compress_level=3)
    except Exception:  # each of Pillow's decoders fails in its own way
        return None
    return Texture(stream.getvalue(), "image/png")
