"""A Shot as a .glb, or as a .gltf with its .bin."""

from __future__ import annotations

import math
from dataclasses import asdict
from pathlib import Path

import numpy as np

from animatricks.core.maths import Array, quat
from animatricks.core.model.mesh import Mesh, Skin, mesh_groups, rest_morphs
from animatricks.core.model.shot import FILM_BACK, Camera, Entity, Shot
from animatricks.core.presets import preset_named
from animatricks.formats.cameras import FAR, NEAR, camera_name, camera_rotation
from animatricks.formats.gltf.builder import GltfBuilder
from animatricks.formats.gltf.document import Json
from animatricks.formats.gltf.write_animation import AnimationWriter
from animatricks.formats.gltf.write_meshes import add_mesh, add_skin
from animatricks.formats.keys import ENTITY, MORPHS, Channel, choose_keys
from animatricks.formats.options import ExportOptions
from animatricks.formats.rates import plain_rate

_DEFAULTS = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


def encode_glb(shot: Shot, path: Path, options: ExportOptions) -> dict[Path, bytes]:
    return {path: _ShotWriter(shot, options).build().glb()}


def encode_gltf(shot: Shot, path: Path, options: ExportOptions) -> dict[Path, bytes]:
    text, binary = _ShotWriter(shot, options).build().gltf(path.with_suffix(".bin").name)
    return {path: text, path.with_suffix(".bin"): binary}


class _ShotWriter:
    def __init__(self, shot: Shot, options: ExportOptions) -> None:
        self._shot, self._max_error = shot, options.max_error
        self._builder = GltfBuilder(sparse=preset_named(options.preset).reads_sparse)
        self._keys: dict[Channel, Array] = {}  # of the entity being written
        # glTF has no frame numbers, and players begin at 0. The number of a shot's first frame is in the extras.
        self._animation = AnimationWriter(
            self._builder, shot.times + (not shot.window) * options.start_frame / shot.fps
        )
        self._meshes: dict[tuple[Mesh, ...], int] = {}  # a crowd's shared model is encoded once

    def build(self) -> GltfBuilder:
        tops = [self._entity(entity) for entity in self._shot.entities] or [self._builder.add_node({"name": "empty"})]
        self._animation.finish(tops[0])
        window, camera = self._shot.window, self._shot.camera
        extras = {"fps": plain_rate(self._shot.fps)} | ({"shot": asdict(window)} if window else {})
        tops += [self._camera(camera)] if camera else []
        self._builder.json["scene"] = self._builder.add("scenes", {"name": "shot", "nodes": tops, "extras": extras})
        return self._builder

    def _camera(self, camera: Camera) -> int:
        (width, height), name = FILM_BACK, camera_name(self._shot)
        view = {
            "aspectRatio": width / height,
            "yfov": 2 * math.atan(height / 2 / camera.lens),
            "znear": NEAR,
            "zfar": FAR,
        }
        index = self._builder.add("cameras", {"name": name, "type": "perspective", "perspective": view})
        place = _transform(np.array(camera.position), camera_rotation(camera), np.ones(3))
        return self._builder.add_node(_node(name, place) | {"camera": index, "extras": {"shot_camera": asdict(camera)}})

    def _entity(self, entity: Entity) -> int:
        self._keys = choose_keys(entity, self._max_error)
        start = _transform(entity.position[:, 0], entity.rotation[:, 0], np.full(3, entity.scale))
        top = self._builder.add_node(_node(entity.name, start) | {"extras": {"kind": entity.kind}})
        for path, values in (("translation", entity.position), ("rotation", entity.rotation)):
            self._animation.add(top, path, values, start[path], self._keys.get((ENTITY, path)))
        if entity.visible is not None:
            self._animation.hide(top, start["scale"], entity.visible)
        nodes = self._hierarchy(entity, top)
        for (node, skin), meshes in mesh_groups(entity.model).items():
            self._attach(entity, nodes, node, skin, tuple(meshes))
        for mesh in entity.model.meshes:
            if mesh.skin and not len(mesh.triangles):  # importers tell bones by their being in a skin
                add_skin(self._builder, mesh.skin, nodes)
        return top

    def _hierarchy(self, entity: Entity, top: int) -> list[int]:
        """Adds the model's nodes and their channels, and gives the file's index for each."""
        skeleton, curves = entity.model.skeleton, entity.curves
        roles = {node: role for role, node in reversed(entity.roles.items())}  # a node's first role wins
        by_path = {"translation": curves.translations, "rotation": curves.rotations, "scale": curves.scales}
        nodes: list[int] = []
        for node, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents)):
            rest = _transform(skeleton.translations[:, node], skeleton.rotations[:, node], skeleton.scales[:, node])
            spec = _node(name, rest) | ({"extras": {"role": roles[node]}} if node in roles else {})
            nodes.append(self._builder.add_node(spec, top if parent < 0 else nodes[parent]))
            for path, channels in by_path.items():
                if node in channels:
                    self._animation.add(nodes[node], path, channels[node], rest[path], self._keys.get((node, path)))
        return nodes

    def _attach(self, entity: Entity, nodes: list[int], node: int, skin: Skin | None, meshes: tuple[Mesh, ...]) -> None:
        carrier = nodes[node]
        # A node has one mesh and one skin, and importers mistake a joint that is itself skinned.
        if "mesh" in self._builder.json["nodes"][carrier] or (skin and node in skin.joints):
            carrier = self._builder.add_node({"name": meshes[0].name}, carrier)
        if meshes not in self._meshes:
            self._meshes[meshes] = add_mesh(self._builder, meshes)
        self._builder.json["nodes"][carrier]["mesh"] = self._meshes[meshes]
        if skin:
            self._builder.json["nodes"][carrier]["skin"] = add_skin(self._builder, skin, nodes)
        if rest := rest_morphs(meshes):
            weights = np.broadcast_arrays(*(entity.curves.morphs.get(name, [rest[name]]) for name in rest))
            still = np.array(list(rest.values()))
            self._animation.add(carrier, "weights", np.array(weights, float), still, self._keys.get(MORPHS))


def _transform(translation: Array, rotation: Array, scale: Array) -> dict[str, Array]:
    parts = translation.astype(float), quat.normalised(rotation.astype(float)), scale.astype(float)
    return dict(zip(_DEFAULTS, parts))


def _node(name: str, transform: dict[str, Array]) -> Json:
    return {"name": name} | {key: part.tolist() for key, part in transform.items() if part.tolist() != _DEFAULTS[key]}
