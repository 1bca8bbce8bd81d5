"""A file as ufbx loads it, and its nodes. Use this only through `read_apart`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from animatricks.core.errors import InputError, Source, needing
from animatricks.core.files import read_bytes
from animatricks.core.maths import Array, Vec3, vec
from animatricks.core.model.skeleton import Conventions, Skeleton
from animatricks.formats.limits import LARGEST, LIMITS, check_tree

_EVERYTHING: list[object] = []
_PLAIN = (int, float, str, bytes, tuple, type(None))


class Kept:
    """A ufbx object that, like all that is taken from it, lives until the process ends: freeing one can crash."""

    def __init__(self, native: Any) -> None:
        self.native = native
        _EVERYTHING.append(native)

    def __getattr__(self, name: str) -> Any:
        return _kept(getattr(self.native, name))

    def __iter__(self) -> Iterator[Any]:
        return (_kept(self.native[index]) for index in range(len(self.native)))

    def __len__(self) -> int:
        return len(self.native)

    def __bool__(self) -> bool:
        return not hasattr(self.native, "__len__") or len(self.native) > 0


def _kept(value: Any) -> Any:
    return value if isinstance(value, _PLAIN) else Kept(value)


def refusal(path: Path, cause: str) -> InputError:
    return InputError(cause, "Copy or export it again.", Source(str(path)))


def load(path: Path, **options: bool) -> Any:
    """From bytes, so that ufbx opens no other file."""
    with needing("ufbx==0.0.5", "reading FBX", "Export it as glTF, use Python 3.13", Source(str(path))):
        import ufbx

    try:
        scene = ufbx.load_memory(
            read_bytes(path),
            file_format=ufbx.FileFormat.FBX,
            inherit_mode_handling=ufbx.InheritModeHandling.COMPENSATE,
            generate_missing_normals=True,
            node_depth_limit=LIMITS["levels of nodes"],
            **options,
        )
    except InputError:
        raise
    except Exception as error:
        raise refusal(path, f"this FBX is cut short or damaged: {error}") from None
    return Kept(scene)


def rows(values: Any, width: int, path: Path) -> Array:
    """A list of numbers or vectors as (count, width)."""
    table = np.array(list(values), float).reshape(-1, width)
    if not (np.abs(table) < LARGEST).all():
        raise refusal(path, "it holds numbers that are not finite (NaN or infinity), or enormous")
    return table


def matrix(columns: Any, path: Path) -> Array:
    return np.vstack([rows(columns, 3, path).T, (0, 0, 0, 1)])


def transforms(each: Iterator[Any], path: Path) -> tuple[Array, Array, Array]:
    """Translations (3, N), rotations (4, N) and scales (3, N)."""
    table = rows(((*one.translation, *one.rotation, *one.scale) for one in each), 10, path).T
    return table[:3], vec.unit(table[3:7]), table[7:]


def read_nodes(scene: Any, path: Path) -> tuple[Skeleton, list[Any]]:
    """The skeleton, in the file's own units and axes, and ufbx's node for each of its own."""
    nodes, parents = list[Any](), list[int]()
    waiting = [(child, -1) for child in scene.root_node.children][::-1]
    while waiting:
        node, parent = waiting.pop()
        waiting += [(child, len(nodes)) for child in node.children][::-1]
        nodes.append(node)
        parents.append(parent)
    if not nodes:
        raise InputError("it has no nodes", "Export it again with the model selected.", Source(str(path)))
    check_tree(tuple(parents), path)
    names = tuple(node.name or f"node_{index}" for index, node in enumerate(nodes))
    axes, unit = scene.settings.axes, scene.settings.unit_meters
    stated = Conventions({}, unit if 1e-9 < unit < 1e6 else None, _axis(axes.up), _axis(axes.front))
    return Skeleton(names, tuple(parents), *transforms((node.local_transform for node in nodes), path), stated), nodes


def _axis(code: int) -> Vec3 | None:
    return vec.as_tuple(np.eye(3)[code // 2] * (-1) ** code + 0.0) if code < 6 else None
