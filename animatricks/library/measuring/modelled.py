"""An object type with a model for its shape. Its seat, its surfaces and its front are measured on the mesh."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from animatricks.core.errors import InputError, Source, warn
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.binding import frozen_mesh
from animatricks.core.model.mesh import Mesh, Model
from animatricks.core.model.skeleton import matrices, world_matrices
from animatricks.library.assets import load_model
from animatricks.library.measuring import features
from animatricks.library.measuring.beds import find_berth, head_end_rises
from animatricks.library.measuring.fitting import Scale, fit, is_fitted
from animatricks.library.measuring.found_slots import find_seats, is_marker, marked_slots, markers, row_headings
from animatricks.library.measuring.model_joints import moving_nodes, with_joints_found
from animatricks.library.measuring.voxels import voxelise
from animatricks.library.objects import LIE, SIT, MeasuredType, ObjectType, Shape, Slot, with_only
from animatricks.library.shapes import resized_type
from animatricks.rigging.skeleton import stated_upright, upright

_WIDE_ENOUGH = 0.5  # metres, for a sitter's knees


def with_model(kind: ObjectType, path: Path, size: Vec3 | None, source: Source) -> MeasuredType:
    """The model is stood on the floor, centred, and turned so that its front is +Z."""
    model = load_model(path, source)
    meshes, nodes = upright_meshes(model, path), moving_nodes(kind, model, [mesh.node for mesh in model.meshes])
    meshes += _upright_markers(model, meshes)
    chosen, stated = model.skeleton.corrected.unit, model.skeleton.stated.unit or 1.0
    scale = Scale(chosen, chosen) if chosen else fit(kind, corners(meshes), stated)
    if not (chosen or size) and scale != Scale(stated, stated):
        how = "a `size`, or `unit:` in a .rig.yaml beside it, chooses"
        warn(f"it {resizing(_extent(meshes) * stated, scale.axes / stated)}; {how}", Source(str(path)))
    meshes = moved(meshes, scale=scale.axes)
    if not model.skeleton.corrected.facing:
        meshes = moved(meshes, heading=-front_of(kind, meshes))
    if size:
        meshes = moved(meshes, scale=np.array(size) / np.maximum(_extent(meshes), 1e-9))
    return measured(kind, meshes, path.name, source, nodes)[0]


def upright_meshes(model: Model, path: Path) -> list[Mesh]:
    """In the file's units, with Y up."""
    world = world_matrices(model.skeleton)[:, 0]
    meshes = [frozen_mesh(mesh, world) for mesh in model.meshes]
    if not meshes or not np.ptp(corners(meshes), axis=(0, 1)).any():
        raise InputError("it has no faces", "Export it again with its mesh.", Source(str(path)))
    return [frozen_mesh(_loose(mesh), standing(model, meshes)[None]) for mesh in meshes]


def _upright_markers(model: Model, meshes: Sequence[Mesh]) -> list[Mesh]:
    world = world_matrices(model.skeleton)[:, 0]
    origins = (standing(model, [frozen_mesh(mesh, world) for mesh in model.meshes]) @ world)[:, :3, 3]
    return [_loose(mark) for mark in markers(model, meshes, origins)]


def standing(model: Model, meshes: Sequence[Mesh]) -> Array:
    """(4, 4) that makes Y up. Formats that state no axis have Z up if the model stands on z = 0 and not on y = 0."""
    skeleton, points = model.skeleton, np.concatenate([mesh.positions for mesh in meshes])
    _, on_y, on_z = np.abs(points.min(0)) < 0.02 * np.ptp(points, axis=0)
    is_z_up = on_z and not on_y and not (skeleton.stated.up or skeleton.corrected.up)
    rotation = upright(vec.Z, None) if is_z_up else stated_upright(skeleton)
    return np.asarray(matrices(np.zeros((3, 1)), rotation[:, None], np.ones((3, 1)))[0])


def _loose(mesh: Mesh) -> Mesh:
    return replace(mesh, node=0, skin=None, joints=None, weights=None)


def corners(meshes: Sequence[Mesh]) -> Array:
    """(F, 3 corners, 3)."""
    return np.concatenate([mesh.positions[mesh.triangles] for mesh in meshes]).astype(float)


def moved(
    meshes: Sequence[Mesh], shift: Array | Vec3 = (0, 0, 0), heading: float = 0.0, scale: Array | float = 1.0
) -> list[Mesh]:
    """Scaled, then turned about Y, then shifted."""
    matrix = matrices(vec.column(shift), quat.about(vec.Y, np.array([heading])), vec.column(np.ones(3) * scale))
    return [frozen_mesh(mesh, matrix) for mesh in meshes]


def _extent(meshes: Sequence[Mesh]) -> Array:
    return np.asarray(np.ptp(corners(meshes), axis=(0, 1)))


def resizing(extent: Array, factors: Array) -> str:
    """What is said of something of this size in metres (3,), when it is scaled."""
    before, after = (" × ".join(f"{side:.3g}" for side in each) for each in (extent, extent * factors))
    return f"would be {before} m, so it is resized to {after} m, {Scale(factors[0], factors[1])}"


def front_of(kind: ObjectType, meshes: Sequence[Mesh], hint: float = 0.0) -> float:
    """The heading of the thing's front: away from a seat's back, or the side with room for knees; or else `hint`."""
    turned = corners(moved(meshes, heading=-hint))
    hull = shapely.multipoints(turned.reshape(-1, 3)[:, ::2]).convex_hull
    if not kind.portable and 0 < (tightest := shapely.oriented_envelope(hull)).area < 0.9 * hull.envelope.area:
        x, z = np.diff(shapely.get_coordinates(tightest)[:2], axis=0)[0]  # its turn was applied to the vertices
        hint += (math.atan2(x, z) + math.pi / 4) % (math.pi / 2) - math.pi / 4
    headings = hint + np.array([0, 2, 1, -1]) * math.pi / 2
    if kind.offers(SIT) and (back := features.backrest(voxels := voxelise(corners(moved(meshes, heading=-hint))))):
        # An arm in the middle of a long seat puts the back off to one side of its largest level part.
        ways = row_headings(voxels) if is_fitted(kind) and _is_long(turned) else []
        headings = np.array([x for x in headings if any(math.cos(x - hint - way) > 0.5 for way in ways)] or headings)
        return float(headings[np.cos(headings - hint - math.atan2(*back)).argmin()])
    if kind.offers(LIE) and not kind.offers(SIT):
        turns = {float(each): corners(moved(meshes, heading=-each)) for each in headings}
        lengthways = [x for x, own in turns.items() if np.ptp(own[..., 2]) > 0.8 * np.ptp(own[..., 0])]
        return max(lengthways, key=lambda each: round(head_end_rises(turns[each]), 2))
    if kind.leaf or (kind.offers(SIT) and is_fitted(kind) and _is_long(turned)):
        return float(max(headings[::2], key=lambda each: _extent(moved(meshes, heading=-each))[0]))
    if len(kind.places) == 1:
        widths = [features.knee_room(voxelise(corners(moved(meshes, heading=-each))))[0] for each in headings]
        return float(next(each for each, width in zip(headings, widths) if width >= min(_WIDE_ENOUGH, max(widths))))
    return hint


def _is_long(triangles: Array) -> bool:
    """As a bench is, which is sat on from its long side."""
    sides = np.ptp(triangles, axis=(0, 1))[::2]
    return bool(sides.max() > 1.5 * sides.min())


def measured(
    kind: ObjectType, meshes: Sequence[Mesh], name: str, source: Source, nodes: Sequence[str] = ()
) -> tuple[MeasuredType, Array]:
    """For meshes in metres whose front is +Z. With the middle of their underside (3,), which becomes the origin.

    `nodes` names the moving part that each mesh belongs to, if any does.
    """
    low, high = corners(meshes).min((0, 1)), corners(meshes).max((0, 1))
    origin = (low + high) / 2 * (1, 0, 1) + (0, low[1], 0)
    meshes = moved(meshes, -origin + ((high[0] - low[0]) / 2 * bool(kind.leaf), 0, 0))  # a door's is its hinge
    nodes = [node for node, mesh in zip(nodes, meshes) if not is_marker(mesh)]
    marks, meshes = list(filter(is_marker, meshes)), [mesh for mesh in meshes if not is_marker(mesh)]
    voxels, fitted = voxelise(corners(meshes)), resized_type(kind, vec.as_tuple(np.maximum(high - low, 1e-4)))
    fields: dict[str, Any] = dict(fitted) | {
        "shape": Shape(tuple(meshes), voxels.boxes()),
        "parts": (),
        "holder": None,
        "model": None,
    }
    if marked := marked_slots(marks):
        uses = {slot.use for slot in marked.values()}
        fields["slots"] = {name: slot for name, slot in fitted.slots.items() if slot.use not in uses} | marked
    if not all(slot.from_model for slot in kind.slots.values()):
        fields["slots"] = kind.slots
    elif kind.offers(SIT):
        if (seat := features.find_seat(voxels)) is None:
            raise InputError(f"{name} has no level part to sit on", "Check its size and its type.", source)
        highest = voxels.solid & (voxels.high[..., 1] > high[1] - low[1] - 0.04)
        back = 0.0, float(high[1] - low[1]), float(voxels.low[highest][:, 2].min())  # its rear edge, for the fingers
        slots = with_only(fields["slots"], SIT, "seat", find_seats(voxels, seat, marks, kind.slots_for(SIT)[0]))
        fields |= {"slots": slots, "points": fitted.points | {"back": back}}
    elif kind.offers(LIE) and not any(slot.use == LIE for slot in marked.values()):
        if (berth := find_berth(voxels)) is None:
            raise InputError(f"{name} has no level part to lie on", "Check its size and its type.", source)
        fields["slots"] = with_only(fields["slots"], LIE, "mattress", [berth])
    if kind.surfaces:
        fields["surfaces"] = features.find_surfaces(voxels, several=len(kind.surfaces) > 1)
        width, middle = features.knee_room(voxels)
        aside = middle if len(kind.places) == 1 and width >= _WIDE_ENOUGH else 0.0
        places = (p.model_copy(update={"at": (p.at[0] + aside, p.at[1])}) for p in fitted.places)
        fields["places"] = tuple(features.clear_of_knees(voxels, p) if is_fitted(kind) else p for p in places)
        fields["spots"] = (
            _spots(kind, fields["surfaces"][0].at, fields["surfaces"][0].size, aside) if fields["surfaces"] else {}
        )
    return with_joints_found(kind, MeasuredType.model_construct(**fields), nodes, source), origin


def with_one_seat(kind: MeasuredType) -> MeasuredType:
    """In the middle of its largest level part."""
    at = features.find_seat(voxelise(corners(kind.shape.meshes)))
    seat = Slot.model_construct(use=SIT, at=at, pull=kind.slots_for(SIT)[0].pull)
    return kind.model_copy(update={"slots": with_only(kind.slots, SIT, "seat", [seat])}) if at else kind


def _spots(kind: ObjectType, middle: Vec3, size: tuple[float, float], aside: float) -> dict[str, Vec3]:
    """As far from the front edge and from the sitter as on the type's own surface, since arms are no longer here."""
    own, reach = kind.surfaces[0], np.maximum(np.array(size) / 2 - 0.08, 0)
    spots = {}
    for name, (x, _, z) in kind.spots.items():
        wanted = x + aside - middle[0], z - own.at[2] + (size[1] - own.size[1]) / 2
        across, along = np.clip(wanted, -reach, reach).tolist()
        spots[name] = middle[0] + across, middle[1], middle[2] + along
    return spots
