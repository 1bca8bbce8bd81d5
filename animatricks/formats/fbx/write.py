"""A Shot as binary FBX 7.4, with Y up."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

import numpy as np

from animatricks.core.maths import Array, Quat, Vec3, quat, vec
from animatricks.core.model.binding import frozen_mesh
from animatricks.core.model.hierarchy import common_ancestor
from animatricks.core.model.mesh import Mesh, mesh_groups
from animatricks.core.model.shot import FILM_BACK, Camera, Entity, Shot
from animatricks.core.model.skeleton import matrices
from animatricks.formats.bones import find_bones
from animatricks.formats.cameras import FAR, NEAR, camera_name, camera_rotation
from animatricks.formats.euler import calmest_order, euler_curves
from animatricks.formats.fbx.document import Document, columns_first
from animatricks.formats.fbx.names import NameClaim, Rank, node_names
from animatricks.formats.fbx.records import FbxRecord
from animatricks.formats.fbx.write_meshes import MeshWriter
from animatricks.formats.keys import ENTITY, MORPHS, SPECK, channels_of, choose_keys, lerped, stays_at, visibility_keys
from animatricks.formats.options import ExportOptions
from animatricks.formats.rigid_binds import rigidly_bound

_ORDERS = ("ZYX", "YZX", "XZY", "ZXY", "YXZ", "XYZ")  # by FBX's RotationOrder, in the terms of `euler_curves`
_PROPS = {"translation": "Lcl Translation", "rotation": "Lcl Rotation", "scale": "Lcl Scaling"}
_PLAIN_INHERITANCE = 1  # a child's matrix is simply multiplied by its parent's
_BY_FOCAL_LENGTH = 3
_ORIGIN = np.zeros(3), quat.identity(), np.ones(3)


def encode_fbx(shot: Shot, path: Path, options: ExportOptions) -> dict[Path, bytes]:
    document = Document(shot.fps, options.start_frame, shot.frames, options.per_metre)
    meshes = MeshWriter(document)
    nodes: list[tuple[FbxRecord, NameClaim]] = []
    for entity in shot.entities:
        nodes += _EntityWriter(document, meshes, entity, options).write()
    if shot.camera:
        name = camera_name(shot)
        nodes.append((_add_camera(document, name, shot.camera, options.per_metre), NameClaim(name, Rank.ENTITY)))
    for (record, _), name in zip(nodes, node_names([claim for _, claim in nodes])):
        document.rename(record, name)
    return {path: document.encode()}


def _add_camera(document: Document, name: str, camera: Camera, per_metre: float) -> FbxRecord:
    """An FBX camera looks along its own +X, and its film is in inches."""
    rotation = quat.multiply(camera_rotation(camera), quat.about(vec.Y, np.pi / 2))
    model = document.add("Model", name, "Camera").fields(Version=232)
    model.properties(
        ("DefaultAttributeIndex", "int", "Integer", "", 0),
        ("Lcl Translation", "Lcl Translation", "", "A", *map(float, camera.position)),
        ("Lcl Rotation", "Lcl Rotation", "", "A", *_still_degrees(quat.as_tuple(rotation), _ORDERS[0])),
    )
    width, height = FILM_BACK
    numbers = {"FilmWidth": width / 25.4, "FilmHeight": height / 25.4, "FilmAspectRatio": width / height}
    numbers |= {
        "AspectWidth": 1920.0,
        "AspectHeight": 1080.0,
        "NearPlane": NEAR * per_metre,
        "FarPlane": FAR * per_metre,
    }
    lens = document.add("NodeAttribute", name, "Camera").properties(
        *((key, "double", "Number", "", value) for key, value in numbers.items()),
        ("ApertureMode", "enum", "", "", _BY_FOCAL_LENGTH),
        ("FocalLength", "Number", "", "A", float(camera.lens)),
    )
    document.connect(model, None)
    document.connect(lens.fields(TypeFlags="Camera", GeometryVersion=124), model)
    return model


def _degrees(rotations: Array, order: str) -> Array:
    """About X, Y and Z, (3, T), whichever is applied first."""
    return np.asarray(np.degrees(euler_curves(rotations, order))[[order.index(axis) for axis in "XYZ"]])


@lru_cache(maxsize=1024)  # a crowd's joints rest alike
def _still_degrees(rotation: Quat, order: str) -> Vec3:
    return vec.as_tuple(_degrees(np.array(rotation)[:, None] + 0.0, order))  # the cache cannot tell -0 from 0


def _between_angles(rotations: Array, keys: Array) -> Array:
    order = calmest_order(rotations, _ORDERS[0])
    return quat.from_euler(lerped(euler_curves(rotations, order), keys), order)


class _EntityWriter:
    def __init__(self, document: Document, meshes: MeshWriter, entity: Entity, options: ExportOptions) -> None:
        rig = rigidly_bound(entity, find_bones(entity))
        self._document, self._meshes, self._entity = document, meshes, rig.entity
        self._channels = channels_of(rig.entity)
        self._keys = choose_keys(rig.entity, options.max_error, _between_angles)
        self._bones, self._holder, self._binds = rig.bones.nodes, rig.bones.holder, rig.binds
        self._top = 0 if options.has_engine_root and entity.kind == "character" else ENTITY
        self._claims: list[tuple[FbxRecord, NameClaim]] = []

    def write(self) -> list[tuple[FbxRecord, NameClaim]]:
        """Gives its nodes, and the names that they ask for."""
        entity, skeleton, groups = self._entity, self._entity.model.skeleton, mesh_groups(self._entity.model)
        start = entity.position[:, 0], entity.rotation[:, 0], np.full(3, entity.scale)
        rigid = {node: meshes for (node, skin), meshes in groups.items() if skin is None}
        # A skinned mesh goes at the top, where no program moves it twice, and needs no node of its own here.
        spare = {mesh.node for mesh in entity.model.meshes if mesh.skin} - {*skeleton.parents, *rigid, *self._bones}
        models = {ENTITY: self._model(entity.name, "Null", None, start, ENTITY)} if self._top == ENTITY else {}
        for node, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents)):
            if node not in spare:
                kind = "LimbNode" if node in self._bones else "Mesh" if node in rigid else "Null"
                rest = skeleton.translations[:, node], skeleton.rotations[:, node], skeleton.scales[:, node]
                models[node] = self._model(name, kind, models.get(parent), rest, node)
        for node, meshes in rigid.items():
            own = self._model(meshes[0].name, "Mesh", models[node], _ORIGIN) if node in self._bones else models[node]
            self._shape(own, meshes)
        placing = matrices(*(part[:, None] for part in start))[0]
        binds = placing @ self._binds
        posed = [(model, placing if node == ENTITY else binds[node]) for node, model in models.items()]
        for (node, skin), meshes in groups.items():
            if skin is not None:
                posed.append((self._model(skeleton.names[node], "Mesh", None, _ORIGIN), np.eye(4)))
                geometry = self._shape(posed[-1][0], [frozen_mesh(mesh, binds) for mesh in meshes])
                holder = placing if self._holder < 0 else binds[self._holder]
                self._meshes.skin(geometry, meshes, {bone: models[bone] for bone in self._bones}, binds, holder)
        if self._bones:
            pose = self._document.add("Pose", entity.name, "BindPose")
            pose.fields(Type="BindPose", Version=100, NbPoseNodes=len(posed))
            for model, matrix in posed:
                pose.add("PoseNode").fields(Node=model.values[0], Matrix=columns_first(matrix))
        return self._claims

    def _claim(self, name: str, kind: str, node: int | None) -> NameClaim:
        entity = self._entity
        if node == ENTITY:
            return NameClaim(name, Rank.ENTITY)
        if kind != "LimbNode" or node is None or entity.kind != "character":
            return NameClaim(name, Rank.MESH if kind == "Mesh" else Rank.PART, entity)
        if node in entity.roles.values():
            return NameClaim(name, Rank.ROLE, entity)
        joined = common_ancestor(entity.model.skeleton, node, entity.roles.get("hips", node))
        return NameClaim(name, Rank.JOINT if joined in self._bones else Rank.OTHER_JOINT, entity)

    def _model(
        self, name: str, kind: str, parent: FbxRecord | None, rest: tuple[Array, Array, Array], node: int | None = None
    ) -> FbxRecord:
        """With the curves of `node`."""
        document, at_rest = self._document, dict(zip(_PROPS, rest))
        curves = {
            path: self._channels[node, path] for path in _PROPS if node is not None and (node, path) in self._channels
        }
        # The top node's channels are kept even when still, so that the take always has its whole length.
        curves = {path: each for path, each in curves.items() if node == self._top or not stays_at(each, at_rest[path])}
        # Maya and Unity play the visibility. Blender, three.js and Unreal do not, so the top node is also scaled away.
        visible = self._entity.visible if node == self._top or kind == "Mesh" else None
        if visible is not None and node == self._top:
            curves["scale"] = at_rest["scale"][:, None] * np.where(visible, 1.0, SPECK)
        order = calmest_order(curves["rotation"], _ORDERS[0]) if "rotation" in curves else _ORDERS[0]
        at_rest["rotation"] = np.array(_still_degrees(quat.as_tuple(at_rest["rotation"]), order))
        model = document.add("Model", name, kind).fields(Version=232)
        self._claims.append((model, self._claim(name, kind, node)))
        model.properties(
            ("RotationOrder", "enum", "", "", _ORDERS.index(order)),
            ("RotationActive", "bool", "", "", 1),
            ("InheritType", "enum", "", "", _PLAIN_INHERITANCE),
            ("DefaultAttributeIndex", "int", "Integer", "", 0),
            *(
                (prop, prop, "", "A+" if path in curves else "A", *map(float, at_rest[path]))
                for path, prop in _PROPS.items()
            ),
            *([] if visible is None else [("Visibility", "Visibility", "", "A+", 1.0)]),
        ).fields(Shading=True, Culling="CullingOff")
        document.connect(model, parent)
        if kind != "Mesh":
            attribute = document.add("NodeAttribute", name, kind)
            document.connect(attribute.fields(TypeFlags="Skeleton" if kind == "LimbNode" else "Null"), model)
        for path, values in curves.items():
            values = _degrees(values, order) if path == "rotation" else values
            keys = None if node is None else self._keys.get((node, path))
            stepped = False
            if visible is not None and node == self._top and path == "scale":
                keys, stepped = visibility_keys(visible), True
            document.animate(model, _PROPS[path], "XYZ", values, keys, stepped)
        if visible is not None:
            document.animate(model, "Visibility", ["Visibility"], 1.0 * visible[None], visibility_keys(visible), True)
        return model

    def _shape(self, model: FbxRecord, meshes: list[Mesh]) -> FbxRecord:
        geometry = self._meshes.geometry(model, meshes)
        for name, channel in self._meshes.morphs(geometry, meshes):
            if name in self._entity.curves.morphs:
                percent = 100 * self._entity.curves.morphs[name][None]
                self._document.animate(channel, "DeformPercent", ["DeformPercent"], percent, self._keys.get(MORPHS))
        return geometry
