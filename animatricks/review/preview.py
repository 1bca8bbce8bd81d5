"""Single pictures, contact sheets and GIFs of a shot."""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from animatricks.errors import InputError
from animatricks.files import write_files
from animatricks.model.shot import Shot
from animatricks.review.framing import following_views, spread, still_views
from animatricks.review.gif import encode_gif, gif_frames
from animatricks.review.labels import captions, label
from animatricks.review.options import PreviewOptions, check_request, checked, frame_range
from animatricks.review.shading import picture
from animatricks.review.stage import Stage

Progress = Callable[[int, int], None]  # frames done, and frames in all

_DEFAULTS = PreviewOptions()
_GUTTER, _PAPER = 4, (255, 255, 255)
_LARGE = (960, 540)
_MOST_PIXELS = 80_000_000
_PALETTE_FRAMES = 6
_STAYS_OUT = 0.5  # seconds: in a GIF, what was in the way does not flicker back at once


def render_frame(shot: Shot, time: float, options: PreviewOptions = _DEFAULTS) -> Image.Image:
    """The frame nearest to `time` from the first camera, without labels."""
    options = checked(replace(options, cameras=options.cameras[:1], start=time, end=time), shot)
    return _Studio(shot, options, frame_range(options, shot), options.size or _LARGE).pictures(0)[0]


def contact_sheet(shot: Shot, options: PreviewOptions = _DEFAULTS, progress: Progress | None = None) -> Image.Image:
    """Labelled frames, evenly spaced through the range, in one block of rows for each camera."""
    options = checked(options, shot)
    across = 6 if options.character and not options.focus else 4
    frames = spread(frame_range(options, shot), options.frames or (12 if len(options.cameras) == 1 else across))
    columns = min(options.columns or across, len(frames))
    size = options.size or (_LARGE if len(frames) == 1 else (300, 400) if across == 6 else (480, 360))
    rows = math.ceil(len(frames) / columns)
    sheet = _blank(size, columns, rows * len(options.cameras))
    studio = _Studio(shot, options, frames, size)
    for index in _counted(len(frames), progress):
        for block, tile in enumerate(studio.tiles(index)):
            _paste(sheet, tile, index % columns, block * rows + index // columns)
    return sheet


def write_preview(
    shot: Shot, path: Path, options: PreviewOptions = _DEFAULTS, progress: Progress | None = None
) -> None:
    """A contact sheet as `.png`, or a film at the shot's own speed as `.gif`."""
    check_request(options, path)
    if path.suffix.lower() == ".gif":
        data = _film(shot, checked(options, shot), progress)
    else:
        contact_sheet(shot, options, progress).save(buffer := io.BytesIO(), "PNG")
        data = buffer.getvalue()
    write_files({path: data})


def _film(shot: Shot, options: PreviewOptions, progress: Progress | None) -> bytes:
    frames, durations = gif_frames(frame_range(options, shot), shot.fps, options.frames)
    cameras = len(options.cameras)
    size = options.size or ((400, 400) if options.character else (640, 400) if cameras == 1 else (480, 360))
    columns = min(options.columns or 2, cameras)
    studio = _Studio(shot, options, frames, size, _STAYS_OUT)

    def screen(index: int) -> Image.Image:
        image = _blank(size, columns, math.ceil(cameras / columns))
        for place, tile in enumerate(studio.tiles(index)):
            _paste(image, tile, place % columns, place // columns)
        return image

    samples = [screen(index) for index in spread(range(len(frames)), _PALETTE_FRAMES)]
    screens = (screen(index) for index in _counted(len(frames), progress))
    return encode_gif(screens, durations, samples)


class _Studio:
    """The stage and its cameras. Methods take a place in the list of frames, and give one picture a camera."""

    def __init__(
        self, shot: Shot, options: PreviewOptions, frames: Sequence[int], size: tuple[int, int], stays_out: float = 0
    ) -> None:
        self._shot, self._options, self._stays_out = shot, options, stays_out
        self._times = np.array(frames) / shot.fps
        self._stage = Stage(shot, frames)
        if options.character:
            self._views = following_views(shot, self._stage, frames, options, size)
        else:
            self._views = still_views(shot, self._stage, frame_range(options, shot), options, size)
        self._in_the_way = np.zeros((len(self._views), len(frames), len(self._stage.entities)), bool)

    def pictures(self, index: int) -> list[Image.Image]:
        instant, pictures = self._stage.at(index), []
        lately = slice(np.searchsorted(self._times, self._times[index] - self._stays_out), index + 1)
        for view, in_the_way in zip(self._views, self._in_the_way):
            in_the_way[index, list(view.left_out(instant, index))] = True
            left_out = np.flatnonzero(in_the_way[lately].any(0)).tolist()
            pictures.append(picture(instant.without(left_out), view.camera_at(index)))
        return pictures

    def tiles(self, index: int) -> list[Image.Image]:
        tiles, time = self.pictures(index), float(self._times[index])
        for camera, tile in zip(self._options.cameras, tiles):
            heading = f"{time:.2f} s" + (f" · {camera}" if len(tiles) > 1 else "")
            label(tile, heading, captions(self._shot, time, self._options.character))
        return tiles


def _counted(count: int, progress: Progress | None) -> Iterator[int]:
    for index in range(count):
        yield index
        if progress:
            progress(index + 1, count)


def _blank(tile: tuple[int, int], columns: int, rows: int) -> Image.Image:
    width, height = (count * (side + _GUTTER) - _GUTTER for count, side in zip((columns, rows), tile))
    if width * height > _MOST_PIXELS:
        raise InputError(f"the picture would be {width}x{height} pixels", "Ask for fewer frames or a smaller size.")
    return Image.new("RGB", (width, height), _PAPER)


def _paste(sheet: Image.Image, tile: Image.Image, column: int, row: int) -> None:
    sheet.paste(tile, (column * (tile.width + _GUTTER), row * (tile.height + _GUTTER)))
