"""Morph curves go by name, so that a face in several meshes moves as one. A file may animate each mesh its own way."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.mesh import Mesh, Model

_SAME_WEIGHT = 0.01
_Value = TypeVar("_Value")


def curves_by_name(
    keyed: Mapping[tuple[int, str], Array], resting: Mapping[tuple[int, str], float]
) -> dict[str, Array]:
    """From the weights (T,) of each node's morphs, and the rest weights of all of them.

    A name has the first of its curves that is not zero. A node that departs from that gets a curve of its own.
    """
    curves: dict[str, Array] = {}
    for (_, name), weights in keyed.items():
        if name not in curves or not curves[name].any():
            curves[name] = weights
    for (node, name), rest in resting.items():
        if name in curves:
            own = keyed.get((node, name), np.full_like(curves[name], rest))
            if np.abs(own - curves[name]).max() > _SAME_WEIGHT:
                curves[_own_name(name, node)] = own
    return curves


def with_own_morphs(model: Model, curves: Mapping[str, Array]) -> Model:
    """The model that these curves were read with, its morphs renamed where they have a curve of their own."""

    def renamed(mesh: Mesh) -> Mesh:
        names = {name: own for name in mesh.morphs if (own := _own_name(name, mesh.node)) in curves}

        def rekeyed(values: dict[str, _Value]) -> dict[str, _Value]:
            return {names.get(name, name): value for name, value in values.items()}

        morphs, normals = rekeyed(mesh.morphs), rekeyed(mesh.morph_normals)
        return (
            replace(mesh, morphs=morphs, morph_normals=normals, rest_morphs=rekeyed(mesh.rest_morphs))
            if names
            else mesh
        )

    return replace(model, meshes=tuple(map(renamed, model.meshes)))


def _own_name(name: str, node: int) -> str:
    return f"{name}_of_node_{node}"
