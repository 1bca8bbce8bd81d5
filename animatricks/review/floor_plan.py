"""A shot seen from straight above: what stands where, with names, and the way that each character goes."""

from __future__ import annotations

import io
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from animatricks.core.errors import InputError
from animatricks.core.files import write_file
from animatricks.core.maths import Array, Vec3, curves
from animatricks.core.model.shot import Entity, Shot, joint_path, visibility
from animatricks.review.labels import font
from animatricks.review.storeys import first_triangles, floor_heights, ground_triangles, storey_of

_SIZE, _OVERSAMPLING, _MARGIN = (1200, 900), 2, 0.9  # pixels; times; metres
_INK, _GRID, _FURNITURE, _PROP, _PLACE = "#20252e", "#e4e6ea", "#b9c0cb", "#6d7685", "#2f7d4f"
_CAST = ("#d1495b", "#1d6fb8", "#d98a00", "#7b4fb5", "#00898c", "#a0522d")
_OVERHEAD, _SMALL = 2.0, 0.4  # metres: what is wholly above this is not drawn, and what is smaller is a prop
_GROUND, _BAND = ("#f1ebdd", "#e6dcc4"), 0.175  # raised ground is striped by height, so that stairs show
_RAISED, _HIPS = 0.05, 0.4  # metres over a floor: the least that is drawn, and the least that hips usually are
_TICK = 5.0  # seconds between the times written along a path


def check_plan_path(path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"cannot write a floor plan as {path.name}", "Name a .png file.")


def write_floor_plan(
    shot: Shot, path: Path, locations: Mapping[str, Vec3], size: tuple[int, int] | None = None
) -> None:
    check_plan_path(path)
    stream = io.BytesIO()
    floor_plan(shot, locations, size).save(stream, "png")
    write_file(path, stream.getvalue(), shot.inputs)


def floor_plan(shot: Shot, locations: Mapping[str, Vec3], size: tuple[int, int] | None = None) -> Image.Image:
    """+X is to the right and +Z is down. Objects are where the shot opens. Each storey in use has its own panel."""
    ground = ground_triangles(shot)
    floors = floor_heights(ground)
    shapes = {each.name: first_triangles(each) for each in shot.entities if each.kind == "object"}
    shapes = {name: triangles for name, triangles in shapes.items() if len(triangles)}
    paths = {each.name: _path(each, shot.frames, floors) for each in shot.entities if each.kind == "character"}
    panels = []
    for index, floor in enumerate(floors):
        things = {name: x for name, x in shapes.items() if storey_of(floors, x[..., 1].min()) == index}
        things = {name: x[x[..., 1].min(1) < floor + _OVERHEAD][..., ::2] for name, x in things.items()}
        places = {name: np.array([x, z]) for name, (x, y, z) in locations.items() if storey_of(floors, y) == index}
        ways = {name: (path, storeys == index) for name, (path, storeys) in paths.items()}
        # Stairs show on both of the floors that they join.
        lowest, highest = ground[..., 1].min(1), ground[..., 1].max(1)
        is_shown = (storey_of(floors, lowest) <= index) & (highest > (floors[index - 1] if index else floor) + _RAISED)
        if not index or places or any(len(x) for x in things.values()) or any(own.any() for _, own in ways.values()):
            title = f"at {floor:g} m" if len(floors) > 1 else ""
            panels.append(
                _StoreyPlan(title, ground[is_shown], {k: x for k, x in things.items() if len(x)}, ways, places)
            )
    points = np.concatenate([np.zeros((0, 2)), *(each.reshape(-1, 2) for panel in panels for each in panel.extents())])
    width, height = size or _SIZE
    image = Image.new("RGB", (width, height), "white")
    for index, panel in enumerate(panels):
        sheet = _Sheet(points if len(points) else np.zeros((1, 2)), (width // len(panels), height))
        image.paste(panel.drawn(sheet, shot.fps), (index * (width // len(panels)), 0))
    return image


def _path(entity: Entity, frames: int, floors: list[float]) -> tuple[Array, Array]:
    """Of the hips, (frames, 2), and the storey that they are on at each frame, or -1 while out of sight."""
    hips = np.broadcast_to(joint_path(entity, "hips"), (3, frames))
    return hips[::2].T, np.where(visibility(entity, frames), storey_of(floors, hips[1] - _HIPS), -1)


@dataclass(frozen=True, eq=False)
class _StoreyPlan:
    title: str
    ground: Array  # (F, 3, 3) of what is raised
    shapes: dict[str, Array]  # (F, 3, 2)
    paths: dict[str, tuple[Array, Array]]  # with the frames that are on this panel
    places: dict[str, Array]

    def extents(self) -> list[Array]:
        return [*self.shapes.values(), *(path[own] for path, own in self.paths.values()), *self.places.values()]

    def drawn(self, sheet: _Sheet, fps: float) -> Image.Image:
        shapes = self.shapes
        sheet.grid()
        for triangle in self.ground[np.argsort(self.ground[..., 1].max(1), kind="stable")]:
            sheet.fill(triangle[None, :, ::2], _GROUND[round(float(triangle[:, 1].max()) / _BAND) % 2])
        by_size = sorted(shapes, key=lambda name: -np.ptp(shapes[name], axis=(0, 1)).max())
        for name in by_size:
            sheet.fill(shapes[name], _PROP if np.ptp(shapes[name], axis=(0, 1)).max() < _SMALL else _FURNITURE)
        for number, (name, (path, own)) in enumerate(self.paths.items()):
            for first, after in curves.runs(own):
                sheet.route(name, path[:after], first, fps, _CAST[number % len(_CAST)])
        for name, place in self.places.items():
            sheet.mark(name, place, _PLACE)
        for name in by_size:
            points = shapes[name].reshape(-1, 2)
            middle = (points.min(0) + points.max(0)) / 2
            nearest = points[np.linalg.norm(points - middle, axis=1).argmin()]
            sheet.write(name, nearest if math.dist(nearest, middle) > 1.2 else middle, _INK)  # walls have no middle
        return sheet.finished(self.title)


class _Sheet:
    def __init__(self, points: Array, size: tuple[int, int]) -> None:
        self._size, self._pixels = size, np.array(size) * _OVERSAMPLING
        self._scale = float((self._pixels / (np.ptp(points, axis=0) + 2 * _MARGIN)).min())
        self._corner = (points.min(0) + points.max(0) - self._pixels / self._scale) / 2
        self._image = Image.new("RGB", (int(self._pixels[0]), int(self._pixels[1])), "white")
        self._draw, self._font = ImageDraw.Draw(self._image), font(13 * _OVERSAMPLING)
        self._written: list[Array] = []

    def _at(self, points: Array) -> list[float]:
        return list(((points - self._corner) * self._scale).ravel().tolist())

    def grid(self) -> None:
        far = self._corner + self._pixels / self._scale
        step = next(
            each * 10**power for power in range(12) for each in (1, 2, 5) if each * 10**power * self._scale > 70
        )
        for axis, name in enumerate("xz"):
            for value in np.arange(math.ceil(self._corner[axis] / step), far[axis] / step) * step:
                ends = np.array([self._corner, far])
                ends[:, axis] = value
                self._draw.line(self._at(ends), _GRID, _OVERSAMPLING)
                x, y = self._at(ends[0])
                self._draw.text((x + 6, y + 2), f"{name} {value + 0:g}", _PROP, self._font)

    def fill(self, triangles: Array, colour: str) -> None:
        for corners in triangles:
            self._draw.polygon(self._at(corners), colour)
            self._draw.line(self._at(corners[[0, 1, 2, 0]]), colour, _OVERSAMPLING)

    def route(self, name: str, path: Array, first: int, fps: float, colour: str) -> None:
        """From the frame `first` on."""
        if len(path) > first + 1:
            self._draw.line(self._at(path[first:]), colour, 2 * _OVERSAMPLING, "curve")
        self.mark(f"{name} {first / fps:.0f} s" if first else name, last := path[first], colour)
        for frame in (*range(round(_TICK * fps), len(path), max(round(_TICK * fps), 1)), len(path) - 1):
            if frame > first and math.dist(path[frame], last) > 0.3:
                self.mark(f"{frame / fps:.0f} s", last := path[frame], colour, radius=3)

    def mark(self, name: str, place: Array, colour: str, radius: int = 6) -> None:
        x, y = self._at(place)
        size = radius * _OVERSAMPLING
        self._draw.ellipse((x - size, y - size, x + size, y + size), colour, "white", _OVERSAMPLING)
        self._written.append(np.array([x - size, y - size, x + size, y + size]))
        self.write(name, place, colour)

    def write(self, text: str, place: Array, colour: str) -> None:
        """As near to the place as leaves other names readable, with a line to it if that is far."""
        text, (x, y) = " ".join(text.split())[:40], self._at(place)
        half = np.array([self._font.getlength(text) / 2 + 4, 0.6 * self._font.size])
        steps = sorted(
            ((across, down) for across in (0, -1, 1) for down in range(-6, 7)),
            key=lambda s: 2.5 * abs(s[0]) + abs(s[1]),
        )
        middles = [np.array([x, y]) + step * half * (1.3, 2) for step in np.array(steps)]
        taken = np.reshape(self._written, (-1, 4))
        free = (m for m in middles if not ((m + half > taken[:, :2]) & (m - half < taken[:, 2:])).all(1).any())
        middle = next(free, middles[0])
        if abs(middle[1] - y) > 3 * half[1] or middle[0] != x:
            self._draw.line((x, y, *np.clip((x, y), middle - half, middle + half).tolist()), colour, 1)
        self._written.append(np.r_[middle - half, middle + half])
        self._draw.text(tuple(middle.tolist()), text, colour, self._font, "mm", stroke_width=3, stroke_fill="white")

    def finished(self, title: str) -> Image.Image:
        if title:
            self._draw.rectangle((0, 0, *(self._pixels - 1).tolist()), outline=_INK, width=_OVERSAMPLING)
            self._draw.text((self._pixels[0] / 2, self._pixels[1] - self._font.size), title, _INK, self._font, "ms")
        return self._image.resize(self._size, Image.Resampling.LANCZOS)
