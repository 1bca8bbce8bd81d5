"""Fitting a set whose furniture is of an implausible size: all of it at once, and then what is still out of scale."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from animatricks.core.errors import Source, warn
from animatricks.core.maths import Array
from animatricks.core.model.mesh import Mesh
from animatricks.library.measuring import Scale, corners, fit, is_fitted, moved, resizing
from animatricks.library.objects import ObjectType

RESTING = 0.04  # metres between a thing and the surface that it is on
_AS_IT_IS = Scale(1.0, 1.0)
_STOREY = 2.2, 3.6  # metres: walls of this height show that the room is right, whatever stands in it
_AGREEING = 1.25  # times the scale of the whole
_HOW = "`unit:` in a .rig.yaml beside it chooses"
_MOST_NAMED = 3


def set_scale(kinds: Mapping[int, ObjectType], owners: Sequence[int], meshes: Sequence[Mesh], path: Path) -> float:
    """The scale that most of its furniture asks for, or 1. `owners` has each mesh's key in `kinds`, or -1."""
    owned: dict[int, list[Mesh]] = {}
    for owner, mesh in zip(owners, meshes):
        owned.setdefault(owner, []).append(mesh)
    sized = {node: kinds[node] for node in owned if node >= 0 and is_fitted(kinds[node]) and not kinds[node].portable}
    rest = [mesh for node, own in owned.items() if node not in sized for mesh in own]
    if len(sized) < 2 or (rest and _STOREY[0] <= corners(rest)[..., 1].max() <= _STOREY[1]):
        return 1.0
    wanted = np.array([fit(kind, corners(owned[node]), 1.0, other_units=False).up for node, kind in sized.items()])
    # Bookcases and cabinets are plausible at many scales, so the seats and tops that people use speak first.
    is_exact = np.array([any(each.level for each in kind.plausible) for kind in sized.values()])
    wanted = wanted[is_exact] if is_exact.sum() > 1 else wanted
    scale = float(np.median(wanted))
    agreeing = (wanted != 1) & (np.abs(np.log(wanted / scale)) < np.log(_AGREEING))
    if 3 * agreeing.sum() < 2 * len(wanted):
        return 1.0
    warn(f"its furniture is of an implausible size, so all of it gets {Scale(scale, scale)}; {_HOW}", Source(str(path)))
    return scale


def fitted_in_place(
    groups: dict[int, list[Mesh]], kinds: Mapping[int, ObjectType], names: Mapping[int, str], path: Path
) -> dict[int, list[Mesh]]:
    """Each is scaled about the middle of its underside, and what rests on it goes along. A door must fill its gap."""
    boxes = {node: _box(own) for node, own in groups.items()}
    bases = {node: box.mean(0) * (1, 0, 1) + (0, box[0, 1], 0) for node, box in boxes.items()}
    scales = {
        node: scale
        for node, own in groups.items()
        if node in kinds and is_fitted(kinds[node]) and not kinds[node].leaf
        if (scale := fit(kinds[node], corners(own), 1.0, other_units=False)) != _AS_IT_IS
    }
    placed: dict[int, Array] = {}
    for node in sorted(groups, key=lambda each: bases[each][1]):
        placed[node] = bases[node]
        for host in placed:
            low, high = boxes[host] + np.array([[0, RESTING, 0], [0, RESTING, 0]])
            carries = host in scales or placed[host] is not bases[host]
            if carries and host != node and (low < bases[node]).all() and (bases[node] < high).all():
                placed[node] = placed[host] + (bases[node] - bases[host]) * scales.get(host, _AS_IT_IS).axes
    _warn_of_each(scales, boxes, names, path)
    result = dict(groups)
    for node, own in groups.items():
        if node in scales or placed[node] is not bases[node]:
            axes = scales.get(node, _AS_IT_IS).axes
            result[node] = moved(own, placed[node] - bases[node] * axes, scale=axes)
    return result


def _box(meshes: Sequence[Mesh]) -> Array:
    """(2, 3): the lowest and the highest corner."""
    return np.array([corners(meshes).min((0, 1)), corners(meshes).max((0, 1))])


def _warn_of_each(scales: dict[int, Scale], boxes: dict[int, Array], names: Mapping[int, str], path: Path) -> None:
    """Once for all the copies of one model."""
    alike: dict[str, list[int]] = {}
    for node, scale in scales.items():
        alike.setdefault(str(scale), []).append(node)
    for first, *others in alike.values():
        more = ", ".join(names[node] for node in others[:_MOST_NAMED]) + (" and more" * (len(others) > _MOST_NAMED))
        said = f"'{names[first]}' {resizing(np.ptp(boxes[first], axis=0), scales[first].axes)}"
        warn(f"{said}{f', and likewise {more}' if others else ''}; {_HOW}", Source(str(path)))
