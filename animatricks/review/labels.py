"""The words on a tile: the time, and what each character is doing."""

from __future__ import annotations

import io
import unicodedata
from functools import cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from animatricks.core.model.shot import Shot, TimedAction

_INK, _PAPER = (32, 37, 46), (255, 255, 255, 200)
_MOST_LINES = 4


def action_words(action: TimedAction) -> str:
    """Its name, and the things that it names."""
    return " ".join([action.action, *(arg for arg in action.args if isinstance(arg, str))])


def captions(shot: Shot, time: float, character: str | None = None, most: int = _MOST_LINES) -> list[str]:
    """One line for each character who is doing something. Of actions that overlap, the later one is named."""
    doing = {}
    for action in sorted(shot.actions, key=lambda each: each.start):
        if action.start - 1e-6 <= time <= action.end + 1e-6 and character in (None, action.actor):
            doing[action.actor] = f"{action.actor}: {action_words(action)}"
    lines = [doing[actor] for actor in sorted(doing)]
    if len(lines) > most:
        lines[most - 1 :] = [f"and {len(lines) - most + 1} more"]
    return lines


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """Pillow's own font has no accented letters, and a system's fonts would differ from machine to machine."""
    data = (files("font_source_sans_pro") / "files" / "SourceSansPro-Semibold.ttf").read_bytes()
    return ImageFont.truetype(io.BytesIO(data), size, layout_engine=ImageFont.Layout.BASIC)


def label(tile: Image.Image, heading: str, lines: list[str]) -> None:
    """Write the heading at the top left of the tile, and the lines at the bottom left."""
    size = max(11, min(round(max(tile.size) / 32), 14), round(max(tile.size) / 50))
    face, draw = font(size), ImageDraw.Draw(tile, "RGBA")
    pad, pitch = size // 3, round(1.45 * size)
    tops = [pad, *(tile.height - pad - pitch * (len(lines) - line) for line in range(len(lines)))]
    for text, top in zip([heading, *lines], tops):
        text = unicodedata.normalize("NFC", " ".join(text.split()))[:200]
        while len(text) > 1 and face.getlength(text) > tile.width - 4 * pad:
            text = text[:-2] + "…"
        draw.rounded_rectangle((pad, top, 3 * pad + face.getlength(text), top + pitch - 2), pad, _PAPER)
        draw.text((2 * pad, top + pitch // 2 - 1), text, _INK, face, "lm")
