"""A character as a SkelRoot: one Skeleton, its animation, and the meshes bound to it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from pxr import Gf, UsdGeom, UsdSkel, Vt

from animatricks.core.maths import Array
from animatricks.core.model.binding import frozen_mesh
from animatricks.core.model.hierarchy import ancestors
from animatricks.core.model.mesh import Mesh, posed_vertices, rest_morphs
from animatricks.core.model.shot import Entity
from animatricks.core.model.skeleton import Skeleton, matrices, world_matrices
from animatricks.formats.keys import MORPHS, channels_of
from animatricks.formats.rigid_binds import RigidBind
from animatricks.formats.usd.meshes import MeshWriter, integers, points
from animatricks.formats.usd.prims import Sampler, define, identifiers, printable

_PADDING = 0.25  # of its size, between the joints and a character's extent


def add_skeleton(top: Any, rig: RigidBind, sampler: Sampler, meshes: MeshWriter) -> None:
    """Everything is bound in the space of the node that holds the bones, so that no bone carries its scale."""
    entity, bones, binds = rig.entity, rig.bones, rig.binds
    model, nodes, parent = entity.model, list(bones.nodes), top
    for node in _holders(model.skeleton, bones.holder):
        holder = define(UsdGeom.Xform, parent, model.skeleton.names[node])
        holder.AddTransformOp().Set(Gf.Matrix4d(binds[node].T.tolist()))
        binds, parent = np.linalg.pinv(binds[node]) @ binds, holder.GetPrim()
    rest = (model.skeleton.translations, model.skeleton.rotations.astype(float), model.skeleton.scales)
    skeleton = define(UsdSkel.Skeleton, parent, "skeleton")
    paths: dict[int, str] = {}
    for node, name in zip(nodes, identifiers(model.skeleton.names[node] for node in nodes)):
        above = model.skeleton.parents[node]
        paths[node] = f"{paths[above]}/{name}" if above in paths else name
    skeleton.CreateJointsAttr(list(paths.values()))
    skeleton.CreateJointNamesAttr([printable(model.skeleton.names[node]) for node in nodes])
    skeleton.CreateBindTransformsAttr(_matrices(binds[nodes]))
    skeleton.CreateRestTransformsAttr(_matrices(matrices(*rest)[nodes]))

    animation = define(UsdSkel.Animation, skeleton.GetPrim(), "animation")
    animation.CreateJointsAttr(list(paths.values()))
    UsdSkel.BindingAPI.Apply(skeleton.GetPrim()).CreateAnimationSourceRel().SetTargets([animation.GetPath()])
    _animate_joints(animation, entity, nodes, rest, sampler)
    shown = [mesh for mesh in model.meshes if len(mesh.triangles)]
    tokens = _animate_morphs(animation, entity, shown, sampler)
    for mesh in shown:
        prim = meshes.add(parent, frozen := frozen_mesh(mesh, binds))
        _bind(prim, skeleton, *_influences(mesh, model.skeleton.parents, nodes))
        _add_morphs(prim, frozen, tokens)
    UsdGeom.Boundable(top).CreateExtentAttr(points(_extent(entity, shown)))


def _holders(skeleton: Skeleton, holder: int) -> list[int]:
    """From the top down. An uneven scale keeps a prim of its own, since Blender drops the shear from a matrix."""
    if holder < 0:
        return []
    sizes = np.abs(skeleton.scales)
    return [*(n for n in reversed(ancestors(skeleton, holder)) if np.ptp(sizes[:, n]) > 1e-4 * sizes[0, n]), holder]


def _matrices(transforms: Array) -> Any:
    return Vt.Matrix4dArray.FromNumpy(np.ascontiguousarray(transforms.transpose(0, 2, 1), float))


def _animate_joints(
    animation: Any, entity: Entity, nodes: list[int], rest: tuple[Array, ...], sampler: Sampler
) -> None:
    channels = channels_of(_with_half_scales(entity, nodes))
    for path, still, attribute, kind, precision in (
        ("translation", rest[0], animation.CreateTranslationsAttr(), Vt.Vec3fArray, np.float32),
        ("rotation", rest[1], animation.CreateRotationsAttr(), Vt.QuatfArray, np.float32),
        ("scale", rest[2], animation.CreateScalesAttr(), Vt.Vec3hArray, np.float16),
    ):
        values = np.array(np.broadcast_arrays(*(channels.get((node, path), still[:, node, None]) for node in nodes)))
        keyed = next((node for node in nodes if (node, path) in sampler.keys), nodes[0])
        sampler.set(attribute, (keyed, path), values.astype(precision), _from_numpy(kind))


def _with_half_scales(entity: Entity, nodes: list[int]) -> Entity:
    """USD rounds scales to float16. The joints' translations make up for it, so that errors do not add along a limb."""
    skeleton, curves = entity.model.skeleton, entity.curves
    scales = {node: curves.scales.get(node, skeleton.scales[:, [node]]) for node in nodes}
    rounded = {node: values.astype(np.float16).astype(float) for node, values in scales.items()}
    if all(np.allclose(rounded[node], scales[node], rtol=1e-4, atol=1e-4) for node in nodes):
        return entity
    exact, made = world_matrices(skeleton, curves), world_matrices(skeleton, replace(curves, scales=rounded))
    moves = dict(curves.translations)
    for node in nodes:
        if (parent := skeleton.parents[node]) in rounded:
            offset = exact[node, :, :3, 3:] - exact[parent, :, :3, 3:]
            moves[node] = (np.linalg.pinv(made[parent, :, :3, :3]) @ offset)[..., 0].T
    return replace(entity, curves=replace(curves, translations=moves))


def _from_numpy(kind: Any) -> Any:
    return lambda values: kind.FromNumpy(np.ascontiguousarray(values))


def _animate_morphs(animation: Any, entity: Entity, meshes: list[Mesh], sampler: Sampler) -> dict[str, str]:
    """Gives each morph's token."""
    rest = rest_morphs(meshes)
    tokens = dict(zip(rest, identifiers(rest)))
    if rest:
        animation.CreateBlendShapesAttr(list(tokens.values()))
        weights = np.array(np.broadcast_arrays(*(entity.curves.morphs.get(name, [rest[name]]) for name in rest)), "f4")
        sampler.set(animation.CreateBlendShapeWeightsAttr(), MORPHS, weights, _from_numpy(Vt.FloatArray))
    return tokens


def _influences(mesh: Mesh, parents: tuple[int, ...], nodes: list[int]) -> tuple[Array, Array] | tuple[None, None]:
    """Indices into `nodes` and weights, (V, K) each. A rigid part is bound wholly to the bone that it hangs from."""
    if bound := mesh.skinning:
        return np.searchsorted(nodes, bound.skin.joints)[bound.joints], bound.weights
    node = mesh.node
    while node >= 0 and node not in nodes:
        node = parents[node]
    if node < 0:
        return None, None
    return np.full((len(mesh.positions), 1), nodes.index(node)), np.ones((len(mesh.positions), 1))


def _bind(prim: Any, skeleton: Any, joints: Array | None, weights: Array | None) -> None:
    binding = UsdSkel.BindingAPI.Apply(prim)
    binding.CreateSkeletonRel().SetTargets([skeleton.GetPath()])
    if joints is not None and weights is not None:
        binding.CreateGeomBindTransformAttr(Gf.Matrix4d(1))
        binding.CreateJointIndicesPrimvar(False, joints.shape[1]).Set(integers(joints))
        flat = np.ascontiguousarray(weights, np.float32).ravel()
        binding.CreateJointWeightsPrimvar(False, joints.shape[1]).Set(Vt.FloatArray.FromNumpy(flat))


def _add_morphs(prim: Any, mesh: Mesh, tokens: dict[str, str]) -> None:
    shapes = []
    for name, offsets in mesh.morphs.items():
        moved = np.flatnonzero(offsets.any(1)) if offsets.any() else np.zeros(1, int)
        shapes.append(define(UsdSkel.BlendShape, prim, tokens[name]))
        shapes[-1].CreateOffsetsAttr(points(offsets[moved]))
        shapes[-1].CreatePointIndicesAttr(integers(moved))
    if shapes:
        binding = UsdSkel.BindingAPI(prim)
        binding.CreateBlendShapesAttr([tokens[name] for name in mesh.morphs])
        binding.CreateBlendShapeTargetsRel().SetTargets([shape.GetPath() for shape in shapes])


def _extent(entity: Entity, meshes: list[Mesh]) -> Array:
    """A box (2, 3) round the whole take, in the entity's own space."""
    world = world_matrices(entity.model.skeleton, entity.curves)
    held = np.concatenate([world[..., :3, 3].reshape(-1, 3), *(posed_vertices(m, world[:, 0]) for m in meshes)])
    margin = _PADDING * np.ptp(held, axis=0).max()
    return np.array([held.min(0) - margin, held.max(0) + margin])
