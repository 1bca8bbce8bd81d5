"""Whether a model's size is plausible for its type, and the scale that makes it so. The sizes are library data."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np
import shapely

from animatricks.core.maths import Array
from animatricks.library.measuring import features
from animatricks.library.measuring.voxels import voxelise
from animatricks.library.objects import LIE, SIT, ObjectType, Plausible
from animatricks.library.shapes import bounds
from animatricks.rigging.skeleton import UNITS

_COMMON_UNITS = tuple(UNITS[name] for name in ("m", "cm", "mm", "in"))
_POSSIBLE, _LIKELY = (0.25, 3.5), (0.6, 1.6)  # times the type's own size: in the stated unit, and in another
_LIKE_ITS_OWN = 1.15  # times the type's own size
_MARGIN = 1.2  # a fitted model is this well inside its ranges, or it would be an extreme of its kind
_PLAN = ("long_side", "short_side")

Sizes = dict[str, float]  # by the keys of Plausible

_FITTING = ContextVar("fitting", default=True)


@contextmanager
def model_fitting(is_on: bool) -> Iterator[None]:
    """Turned off, models keep the sizes, facings and seats' places that a lock in format 1 was approved with."""
    token = _FITTING.set(is_on)
    try:
        yield
    finally:
        _FITTING.reset(token)


def is_fitted(kind: ObjectType) -> bool:
    return bool(kind.plausible) and _FITTING.get()


@dataclass(frozen=True)
class Scale:
    """Both level axes have one scale, so that a round table stays round."""

    across: float
    up: float

    @property
    def axes(self) -> Array:
        return np.array([self.across, self.up, self.across])

    def __str__(self) -> str:
        if math.isclose(self.across, self.up, rel_tol=0.005):
            return f"a scale of {self.up:.3g}"
        return f"a scale of {self.across:.3g} across and {self.up:.3g} in height"


def fit(kind: ObjectType, triangles: Array, stated: float, other_units: bool = True) -> Scale:
    """Metres in a unit of upright triangles (F, 3, 3): the `stated` or a common one, if its size is then plausible.

    Failing those, it gets its type's working height, and is made no narrower or wider for that than it must be.
    """
    if kind.any_size:
        return Scale(stated, stated)
    units = (stated, *_COMMON_UNITS) if other_units else (stated,)
    if not is_fitted(kind) or (sizes := _sizes(kind, triangles)) is None:
        unit = _by_its_own_shape(kind, triangles, units)
        return Scale(unit, unit)
    own = _own_sizes(kind)
    for unit in units:
        at_unit = {key: size * unit for key, size in sizes.items()}
        is_like_own = kind.parts and all(_off(at_unit[key], own[key], own[key]) < _LIKE_ITS_OWN for key in at_unit)
        if is_like_own or any(_misfit(at_unit, dict(each.ranges)) <= 1 for each in kind.plausible):
            return Scale(unit, unit)
    # A bar stool is left as it is, but nothing is made into one.
    usable = [each for each in kind.plausible if not each.level or _off(own.get("level", 0), *each.level) <= 1]
    return min((_fitted(sizes, own, each) for each in usable or kind.plausible), key=lambda each: each[0])[1]


def _fitted(sizes: Sizes, own: Sizes, plausible: Plausible) -> tuple[float, Scale]:
    """With how far that leaves the model from its own proportions and from the ranges, as a factor of 1 or more."""
    ranges = {key: _inner(*limits) for key, limits in plausible.ranges.items() if key in sizes}
    if not ranges:
        return math.inf, Scale(1.0, 1.0)
    key = next(iter(ranges))
    usual = own.get(key, sizes[key])
    across = up = (usual if _off(usual, *plausible.ranges[key]) <= 1 else float(np.clip(usual, *ranges[key]))) / sizes[
        key
    ]
    for side in (side for side in _PLAN if side in ranges):
        across = float(np.clip(across * sizes[side], *ranges[side])) / sizes[side]
    up = across if key in _PLAN else up
    fitted = {name: size * (across if name in _PLAN else up) for name, size in sizes.items() if name != key}
    return round(_off(across, up, up) * _misfit(fitted, ranges) ** 2, 3), Scale(across, up)


def _inner(least: float, most: float) -> tuple[float, float]:
    middle = math.sqrt(least * most)
    return min(least * _MARGIN, middle), max(most / _MARGIN, middle)


def _off(size: float, least: float, most: float) -> float:
    """The factor by which a size is outside a range; 1 inside it."""
    return max(1.0, least / max(size, 1e-9), size / max(most, 1e-9))


def _misfit(sizes: Sizes, ranges: dict[str, tuple[float, float]]) -> float:
    return math.prod(_off(sizes[key], *limits) for key, limits in ranges.items() if key in sizes)


def _own_sizes(kind: ObjectType) -> Sizes:
    width, height, depth = np.ptp(bounds(kind), axis=0).tolist()
    sizes = _box_sizes(width, height, depth) if kind.parts else {}
    return sizes | ({"level": level} if (level := _own_level(kind)) else {})


def _own_level(kind: ObjectType) -> float | None:
    if seats := kind.slots_for(SIT) or kind.slots_for(LIE):
        return seats[0].at[1]
    return kind.surfaces[0].at[1] if len(kind.surfaces) == 1 else None


def _box_sizes(width: float, height: float, depth: float) -> Sizes:
    short, long = sorted(max(side, 1e-9) for side in (width, depth))
    return {"height": max(height, 1e-9), "longest": max(long, height), "long_side": long, "short_side": short}


def _sizes(kind: ObjectType, triangles: Array) -> Sizes | None:
    """In the triangles' own unit, however they are turned about Y. None if the type's seat or top is not found."""
    outline = shapely.multipoints(triangles.reshape(-1, 3)[:, ::2]).convex_hull
    sides = np.linalg.norm(np.diff(shapely.get_coordinates(shapely.oriented_envelope(outline)), axis=0), axis=1)
    width, depth = [*sides.tolist(), 0.0, 0.0][:2]  # a flat model's outline is a line
    sizes = _box_sizes(width, float(np.ptp(triangles[..., 1])), depth)
    if not (_own_level(kind) and any(each.level for each in kind.plausible)):
        return sizes
    return sizes | {"level": level} if (level := _level(kind, triangles)) else None


def _level(kind: ObjectType, triangles: Array) -> float | None:
    """The height of its seat or top. Those are known by lengths in metres, so it is first made as tall as its type."""
    floor, height = triangles[..., 1].min(), float(np.ptp(triangles[..., 1]))
    if not height:
        return None
    scale = max(bounds(kind)[1][1], _own_level(kind) or 0.0) / height
    voxels = voxelise((triangles - (0, floor, 0)) * scale)
    found = (
        features.find_seat(voxels)
        if kind.offers(SIT) or kind.offers(LIE)
        else next((x.at for x in features.find_surfaces(voxels, False)), None)
    )
    return found and float(found[1] / scale)


def _by_its_own_shape(kind: ObjectType, triangles: Array, units: tuple[float, ...]) -> float:
    """With nothing else to go by, only an absurd size is changed: a prop's by its length, and others' by height."""
    if not kind.parts:
        return units[0]
    extent, usual = np.ptp(triangles, axis=(0, 1)), np.ptp(bounds(kind), axis=0)
    times = float(extent.max() / usual.max())
    if _POSSIBLE[0] <= times * units[0] <= _POSSIBLE[1]:
        return units[0]
    if unit := next((unit for unit in units[1:] if _LIKELY[0] <= times * unit <= _LIKELY[1]), None):
        return unit
    if kind.offers(SIT) and (level := _level(kind, triangles)):
        return kind.slots_for(SIT)[0].at[1] / level
    return 1 / times if kind.portable or not extent[1] else float(usual[1] / extent[1])
