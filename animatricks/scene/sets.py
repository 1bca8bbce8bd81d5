"""A whole set from one file: names give types, empties give locations, and the rest is in the way."""

from __future__ import annotations

import difflib
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np

from animatricks.core.errors import InputError, Source, warn
from animatricks.core.files import distinct
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.binding import frozen_mesh
from animatricks.core.model.mesh import Mesh, Model
from animatricks.core.model.skeleton import world_matrices
from animatricks.core.words import fold
from animatricks.library import Library
from animatricks.library.assets import load_model
from animatricks.library.measuring import (
    corners,
    front_of,
    markers,
    measured,
    moved,
    moving_nodes,
    standing,
    upright_meshes,
)
from animatricks.library.objects import HEADROOM, UNDERFOOT
from animatricks.rigging.skeleton import find_unit, unit_name
from animatricks.scene.data import Location, SceneObject
from animatricks.scene.schema import SetEntry
from animatricks.scene.set_sizes import RESTING, fitted_in_place, set_scale
from animatricks.scene.storeys import OBSTACLE, is_on_top

_SIZES = (1.0, 400.0), (3.0, 60.0), 12.0  # metres across a set: possible, likely and usual
_ALIKE = 0.75  # difflib's ratio between a name and a misspelling of it


@dataclass(frozen=True, eq=False)
class Set:
    objects: dict[str, SceneObject]
    locations: dict[str, Location]
    floor: tuple[Mesh, ...]


def read_set(entry: SetEntry, library: Library, source: Source) -> Set:
    model = load_model(entry.model, source)
    names, parents = model.skeleton.names, model.skeleton.parents
    meshes, world = _in_metres(model, entry)
    types = [_type_of(name, entry, library) for name in names]
    owners: list[int] = []  # the topmost node with a type, at or above each; or -1
    for node, parent in enumerate(parents):
        above = owners[parent] if parent >= 0 else -1
        is_apart = types[node] and (
            above < 0 or (library.objects[types[node] or ""].portable and types[node] != types[above])
        )
        owners.append(node if is_apart else above)
    _check_patterns(entry, names, [name for name, owner in zip(names, owners) if owner < 0], source)

    kinds = {node: library.objects[types[node] or OBSTACLE] for node in owners if node >= 0}
    is_free = not model.skeleton.corrected.unit  # to be fitted
    if is_free and (scale := set_scale(kinds, [owners[mesh.node] for mesh in model.meshes], meshes, entry.model)) != 1:
        meshes, world = moved(meshes, scale=scale), np.diag([scale, scale, scale, 1]) @ world

    groups, floor = dict[int, list[Mesh]](), list[Mesh]()
    nodes: dict[int, list[int]] = {}  # of each group's meshes
    for node, mesh in zip((mesh.node for mesh in model.meshes), meshes):
        underfoot = (mesh.positions[mesh.triangles][..., 1].max(1) <= UNDERFOOT) & (owners[node] < 0)
        floor += [_part(mesh, underfoot)] if underfoot.any() else []
        if not underfoot.all():
            groups.setdefault(node if owners[node] < 0 else owners[node], []).append(_part(mesh, ~underfoot))
            nodes.setdefault(node if owners[node] < 0 else owners[node], []).append(node)
    used = {
        *parents,
        *(mesh.node for mesh in model.meshes),
        *(j for m in model.meshes if m.skin for j in m.skin.joints),
    }
    empties = [node for node in range(len(names)) if node not in used and owners[node] in (-1, node)]
    untyped = [mesh for node, own in groups.items() if node not in kinds or kinds[node].walkable for mesh in own]
    empties = [x for x in empties if world[x, 1, 3] < HEADROOM or is_on_top(untyped, world[x, :3, 3])]  # not the lamps
    spelt = dict(zip([*groups, *empties], distinct((_plain(names[node]) for node in (*groups, *empties)), str.lower)))

    for mark in (each for each in markers(model, meshes, world[:, :3, 3]) if owners[each.node] in groups):
        groups[owners[mark.node]].append(replace(mark, node=0))
    groups = fitted_in_place(groups, kinds, spelt, entry.model) if is_free else groups
    parts = {node: moving_nodes(kinds[node], model, own) if node in kinds else [] for node, own in nodes.items()}
    objects = [
        _object(spelt[node], types[node] or OBSTACLE, own, parts[node], world[node], library, source)
        for node, own in groups.items()
    ]
    places = {spelt[node]: world[node, :3, 3] * (1, abs(world[node, 1, 3]) > RESTING, 1) for node in empties}
    return Set(
        {thing.name: replace(thing, on=next(_supports(thing, objects), None)) for thing in objects},
        {name: Location(name, vec.as_tuple(place), source) for name, place in places.items()},
        tuple(floor),
    )


def _check_patterns(entry: SetEntry, names: Sequence[str], untyped: Sequence[str], source: Source) -> None:
    """Sets may share a list of patterns, so one may be spare. A misspelt one would make obstacles of furniture."""
    stems = {stem: name for name in reversed(untyped) for stem in _stems(name)}
    for pattern in entry.types:
        if any(_matches(name, pattern) for name in names):
            continue
        cause, wanted = f"nothing in {entry.model.name} is named like '{pattern}'", _stems(pattern)[0]
        # A slip seldom falls on the first letter, and Cable is no Table.
        if near := difflib.get_close_matches(wanted, [x for x in stems if x and x[0] == wanted[:1]], 1, _ALIKE):
            remedy = f"There is '{stems[near[0]]}'. Mend the pattern, in which * stands for any text, or delete it."
            raise InputError(cause, remedy, source)
        warn(cause, source)


def _stems(name: str) -> list[str]:
    """Without the namespace: all of its letters, and then each of its words."""
    words = re.findall(r"[^\W\d_]+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", re.split("[:|]", name)[-1])))
    return ["".join(words), *words]


def read_ground(path: Path, source: Source) -> tuple[Mesh, ...]:
    """A ground's meshes, in metres and with Y up, where the file has them."""
    model = load_model(path, source)
    meshes = upright_meshes(model, path)
    return tuple(moved(meshes, scale=_unit(model, meshes, path)))


def _unit(model: Model, meshes: list[Mesh], path: Path) -> float:
    unit, found_by = find_unit(model.skeleton, float(np.ptp(corners(meshes), axis=(0, 1)).max()), *_SIZES)
    if found_by not in ("correction", "file") and unit != 1:
        warn(f"its unit is taken to be {unit_name(unit)}; `unit:` in a .rig.yaml beside it chooses", Source(str(path)))
    return unit


def _in_metres(model: Model, entry: SetEntry) -> tuple[list[Mesh], Array]:
    """The meshes and the nodes' transforms, with Y up and the floor at y = 0."""
    meshes, world, file = upright_meshes(model, entry.model), world_matrices(model.skeleton)[:, 0], str(entry.model)
    unit = _unit(model, meshes, entry.model)
    level = _floor_level(corners(meshes) * unit)
    if level:
        warn(f"its floor is at {level:.2f} m, and is moved to 0", Source(file))
    world = (
        np.diag([unit, unit, unit, 1]) @ standing(model, [frozen_mesh(mesh, world) for mesh in model.meshes]) @ world
    )
    world[:, 1, 3] -= level
    return moved(meshes, (0, -level, 0), scale=unit), world


def _floor_level(triangles: Array) -> float:
    """The top of the lowest wide, level area, or with none, where the furniture stands. 0 if that is near 0."""
    a, b, c = triangles.swapaxes(0, 1)
    areas = np.abs(np.cross(b - a, c - a)[:, 1]) / 2 * (np.ptp(triangles[..., 1], axis=1) < 0.005)
    levels, which = np.unique(a[:, 1].round(3), return_inverse=True)
    wide = levels[np.bincount(which, areas) > max(4.0, 0.3 * np.ptp(triangles, axis=(0, 1))[::2].prod())]
    level = float(wide[wide < wide[0] + 0.6][-1] if len(wide) else triangles[..., 1].min())
    return level if abs(level) > 0.005 and not (len(wide) and level > triangles[..., 1].min() + 1.5) else 0.0


def _matches(name: str, pattern: str) -> bool:
    return any(fnmatchcase(fold(each), fold(pattern)) for each in (name, re.split("[:|]", name)[-1]))


def _type_of(name: str, entry: SetEntry, library: Library) -> str | None:
    """By the scene's patterns, or else by a type's own name with anything but a letter after it: chair_2, Chair.001."""
    given = (kind.lower() for pattern, kind in entry.types.items() if _matches(name, pattern))
    own = (
        kind
        for kind in sorted(library.objects, key=len, reverse=True)
        if library.objects[kind].parts and (_matches(name, kind) or _matches(name, f"{kind}[!a-z]*"))
    )
    return next(given, None) or next(own, None)


def _plain(name: str) -> str:
    return re.sub(r"[^\w.-]+", "_", re.split("[:|]", unicodedata.normalize("NFC", name))[-1]).strip("_") or "part"


def _part(mesh: Mesh, kept: Array) -> Mesh:
    """With these triangles, and only their vertices."""
    used, triangles = np.unique(mesh.triangles[kept], return_inverse=True)
    normals, uvs, colours = (None if rows is None else rows[used] for rows in (mesh.normals, mesh.uvs, mesh.colours))
    return Mesh(
        mesh.name,
        0,
        mesh.positions[used],
        triangles.reshape(-1, 3),
        mesh.material,
        normals,
        uvs,
        colours,
        more_uvs=tuple(rows[used] for rows in mesh.more_uvs),
        alphas=None if mesh.alphas is None else mesh.alphas[used],
    )


def _object(
    name: str, kind: str, meshes: list[Mesh], parts: list[str], node: Array, library: Library, source: Source
) -> SceneObject:
    spec = library.objects[kind]
    # The node's X axis stays level whichever axis its maker's program has for up.
    heading = 0.0 if kind == OBSTACLE else front_of(spec, meshes, math.atan2(-node[2, 0], node[0, 0]))
    shape, origin = measured(spec, moved(meshes, heading=-heading), f"'{name}'", source, parts)
    position = vec.as_tuple(quat.rotate(quat.about(vec.Y, heading), origin))
    return SceneObject(name, kind, shape, position, None, math.degrees(heading), None, source)


def _supports(thing: SceneObject, others: list[SceneObject]) -> Iterator[str]:
    for other in others:
        if (
            other is not thing
            and thing.type != OBSTACLE
            and isinstance(thing.at, tuple)
            and isinstance(other.at, tuple)
        ):
            x, y, z = vec.turn(np.subtract(thing.at, other.at), -math.radians(other.facing or 0.0))
            for top in other.spec.surfaces:
                over = abs(x - top.at[0]) <= top.size[0] / 2 and abs(z - top.at[2]) <= top.size[1] / 2
                if over and abs(y - top.at[1]) < RESTING and y > RESTING:
                    yield other.name
