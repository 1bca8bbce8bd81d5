"""Single pictures, contact sheets and films of a shot."""

from __future__ import annotations

import io
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from animatricks.core.errors import InputError
from animatricks.core.files import write_file
from animatricks.core.model.shot import Shot
from animatricks.review.framing import following_views, spread, still_views
from animatricks.review.gif import encode_gif, gif_frames
from animatricks.review.labels import captions, label
from animatricks.review.options import PreviewOptions, check_request, checked, frame_range
from animatricks.review.stage import Stage
from animatricks.review.workers import FrameTask, draw, draw_all

Progress = Callable[[int, int], None]  # frames done, and frames in all

_DEFAULTS = PreviewOptions()
_GUTTER, _PAPER = 4, (255, 255, 255)
_LARGE = (960, 540)
_MOST_PIXELS = 80_000_000
_PALETTE_FRAMES = 6
_FRAMES_A_PROCESS = 10  # fewer would not repay its start
_STAYS_OUT = 0.5  # seconds: in a film, what was in the way does not flicker back at once


def render_frame(shot: Shot, time: float, options: PreviewOptions = _DEFAULTS) -> Image.Image:
    """The frame nearest to `time` from the first camera, without labels."""
    options = checked(replace(options, cameras=options.cameras[:1], start=time, end=time), shot)
    studio = _Studio(shot, options, frame_range(options, shot), options.size or _LARGE)
    return draw(studio.stage, studio.job(0))[0]


def contact_sheet(shot: Shot, options: PreviewOptions = _DEFAULTS, progress: Progress | None = None) -> Image.Image:
    """Labelled frames, evenly spaced through the range, in one block of rows for each camera."""
    options = checked(options, shot)
    across = 6 if options.character and not options.focus else 4
    frames = spread(frame_range(options, shot), options.frames or (12 if len(options.cameras) == 1 else across))
    columns = min(options.columns or across, len(frames))
    size = options.size or (
        _LARGE if len(frames) == 1 else (300, 400) if across == 6 else (480, 270 if shot.camera else 360)
    )
    rows = math.ceil(len(frames) / columns)
    sheet = _blank(size, columns, rows * len(options.cameras))
    studio = _Studio(shot, options, frames, size)
    for index, tiles in enumerate(studio.tiles(range(len(frames)), progress)):
        for block, tile in enumerate(tiles):
            _paste(sheet, tile, index % columns, block * rows + index // columns)
    return sheet


def write_preview(
    shot: Shot, path: Path, options: PreviewOptions = _DEFAULTS, progress: Progress | None = None
) -> None:
    """A contact sheet as `.png`, or a film at the shot's own speed as `.gif` or `.mp4`."""
    check_request(options, path)
    if path.suffix.lower() == ".gif":
        data = _gif(shot, checked(options, shot), progress)
    elif path.suffix.lower() == ".mp4":
        data = encode_film(shot, checked(options, shot), progress, options.frames)
    else:
        contact_sheet(shot, options, progress).save(buffer := io.BytesIO(), "PNG")
        data = buffer.getvalue()
    write_file(path, data, shot.inputs)


def film_frames(shot: Shot, options: PreviewOptions, frames: Sequence[int]) -> Iterator[Image.Image]:
    return _Film(shot, checked(options, shot), frames).screens(range(len(frames)))


def _gif(shot: Shot, options: PreviewOptions, progress: Progress | None) -> bytes:
    frames, durations = gif_frames(frame_range(options, shot), shot.fps, options.frames)
    film = _Film(shot, options, frames)
    samples = list(film.screens(spread(range(len(frames)), _PALETTE_FRAMES)))
    return encode_gif(film.screens(range(len(frames)), progress), durations, samples)


def encode_film(shot: Shot, options: PreviewOptions, progress: Progress | None, pictures: int | None) -> bytes:
    """An MP4 at the shot's own speed, in at most so many pictures."""
    from animatricks.review.video import encode_mp4, exact_rate

    span = frame_range(options, shot)
    count = min(pictures or len(span), len(span))
    film = _Film(shot, options, [span[place * len(span) // count] for place in range(count)])
    return encode_mp4(film.screens(range(count), progress), film.blank.size, exact_rate(shot.fps) * count / len(span))


class _Film:
    """The cameras side by side."""

    def __init__(self, shot: Shot, options: PreviewOptions, frames: Sequence[int]) -> None:
        cameras = len(options.cameras)
        size = options.size or (
            (400, 400) if options.character else (640, 360 if shot.camera else 400) if cameras == 1 else (480, 360)
        )
        self._columns = min(options.columns or 2, cameras)
        self.blank = _blank(size, self._columns, math.ceil(cameras / self._columns))
        self._studio = _Studio(shot, options, frames, size, moving=True)

    def screens(self, indices: Sequence[int], progress: Progress | None = None) -> Iterator[Image.Image]:
        for tiles in self._studio.tiles(indices, progress):
            image = self.blank.copy()
            for place, tile in enumerate(tiles):
                _paste(image, tile, place % self._columns, place // self._columns)
            yield image


class _Studio:
    """The stage and its cameras. Methods take places in the list of frames, and give one picture a camera."""

    def __init__(
        self, shot: Shot, options: PreviewOptions, frames: Sequence[int], size: tuple[int, int], moving: bool = False
    ) -> None:
        self._shot, self._options, self._moving = shot, options, moving
        self._times = np.array(frames) / shot.fps
        self.stage = Stage(shot, frames)
        if options.character:
            self._views = following_views(shot, self.stage, frames, options, size)
        else:
            self._views = still_views(shot, self.stage, frame_range(options, shot), options, size)
        self._in_the_way = np.zeros((len(self._views), len(frames), len(self.stage.entities)), bool)

    def job(self, index: int) -> FrameTask:
        """In a film, what is left out depends on the frames just before."""
        views = []
        lately = slice(np.searchsorted(self._times, self._times[index] - _STAYS_OUT * self._moving), index + 1)
        for view, in_the_way in zip(self._views, self._in_the_way):
            in_the_way[index, list(view.left_out(self.stage, index))] = True
            views.append((view.camera_at(index), np.flatnonzero(in_the_way[lately].any(0)).tolist()))
        return FrameTask(index, views, draft=self._moving)

    def tiles(self, indices: Sequence[int], progress: Progress | None) -> Iterator[list[Image.Image]]:
        processes = min(self._options.processes, len(indices) // _FRAMES_A_PROCESS)
        for done, pictures in enumerate(draw_all(self.stage, map(self.job, indices), processes)):
            yield self._labelled(pictures, float(self._times[indices[done]]))
            if progress:
                progress(done + 1, len(indices))

    def _labelled(self, tiles: list[Image.Image], time: float) -> list[Image.Image]:
        for camera, tile in zip(self._options.cameras, tiles):
            heading = f"{time:.2f} s" + (f" · {camera}" if len(tiles) > 1 else "")
            label(tile, heading, captions(self._shot, time, self._options.character))
        return tiles


def _blank(tile: tuple[int, int], columns: int, rows: int) -> Image.Image:
    width, height = (count * (side + _GUTTER) - _GUTTER for count, side in zip((columns, rows), tile))
    if width * height > _MOST_PIXELS:
        raise InputError(f"the picture would be {width}x{height} pixels", "Ask for fewer frames or a smaller size.")
    return Image.new("RGB", (width, height), _PAPER)


def _paste(sheet: Image.Image, tile: Image.Image, column: int, row: int) -> None:
    sheet.paste(tile, (column * (tile.width + _GUTTER), row * (tile.height + _GUTTER)))
