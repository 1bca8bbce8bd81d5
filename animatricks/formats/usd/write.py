"""A Shot as .usda, .usdc or .usdz."""

from __future__ import annotations

import hashlib
import io
import struct
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Usd, UsdGeom, UsdSkel

from animatricks.formats.bones import Bones, find_bones
from animatricks.formats.cameras import FAR, NEAR, camera_name, camera_rotation
from animatricks.formats.keys import ENTITY, channels_of, choose_keys
from animatricks.formats.options import ExportOptions
from animatricks.formats.rigid_binds import rigidly_bound
from animatricks.formats.usd.meshes import MeshWriter
from animatricks.formats.usd.prims import Sampler, define, identifiers
from animatricks.formats.usd.skeleton import add_skeleton
from animatricks.model.shot import FILM_BACK, Camera, Entity, Shot

_TENTH = 100  # millimetres in a tenth of a metre: USD measures lenses in tenths of the stage's unit
_ALIGNMENT, _ZIP_HEADER, _PADDING_FIELD = 64, 30, 0x1986


def encode_usd(shot: Shot, path: Path, options: ExportOptions) -> dict[Path, bytes]:
    suffix = path.suffix.lower()
    stage, pictures = _stage(shot, "shot" if suffix == ".usdz" else path.stem, options)
    if suffix == ".usdz":
        return {path: _package({"shot.usdc": _crate(stage)} | pictures)}
    layer = stage.GetRootLayer().ExportToString().encode() if suffix == ".usda" else _crate(stage)
    return {path: layer} | {path.with_name(name): data for name, data in pictures.items()}


def _stage(shot: Shot, stem: str, options: ExportOptions) -> tuple[Any, dict[str, bytes]]:
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.y)
    UsdGeom.SetStageMetersPerUnit(stage, 1 / options.per_metre)
    stage.SetFramesPerSecond(shot.fps)
    stage.SetTimeCodesPerSecond(shot.fps)
    stage.SetStartTimeCode(options.start_frame)
    stage.SetEndTimeCode(options.start_frame + shot.frames - 1)
    top = UsdGeom.Xform.Define(stage, "/shot").GetPrim()
    stage.SetDefaultPrim(top)
    # Entities are named first, so that nothing of ours takes a name from one.
    prims = [define(UsdGeom.Xform, top, entity.name).GetPrim() for entity in shot.entities]
    meshes = MeshWriter(top, stem)
    for prim, entity in zip(prims, shot.entities):
        _add_entity(prim, entity, meshes, options)
    if shot.camera:
        _add_camera(define(UsdGeom.Camera, top, camera_name(shot)), shot.camera, options.per_metre)
    if meshes.pictures:  # so that one that was painted over is not taken for ours
        digests = [hashlib.sha256(data).hexdigest() for data in meshes.pictures.values()]
        stage.GetRootLayer().customLayerData = {"pictures": " ".join(digests)}
    return stage, meshes.pictures


def _add_camera(prim: Any, camera: Camera, per_metre: float) -> None:
    place = np.array(camera.position)[:, None], camera_rotation(camera)[:, None], np.ones((3, 1))
    Sampler(0, {}).place(prim.GetPrim(), ENTITY, *place)
    prim.CreateFocalLengthAttr(camera.lens * per_metre / _TENTH)
    prim.CreateHorizontalApertureAttr(FILM_BACK[0] * per_metre / _TENTH)
    prim.CreateVerticalApertureAttr(FILM_BACK[1] * per_metre / _TENTH)
    prim.CreateClippingRangeAttr((NEAR * per_metre, FAR * per_metre))


def _add_entity(prim: Any, entity: Entity, meshes: MeshWriter, options: ExportOptions) -> None:
    bones = find_bones(entity)
    if not bones.nodes and any(mesh.morphs for mesh in entity.model.meshes):  # USD has morphs only on skeletons
        bones = Bones(tuple(range(len(entity.model.skeleton.names))), -1)
    rig = rigidly_bound(entity, bones)
    entity, bones, skeleton, channels = rig.entity, rig.bones, rig.entity.model.skeleton, channels_of(rig.entity)
    sampler = Sampler(options.start_frame, choose_keys(entity, options.max_error, together=bool(bones.nodes)))
    prim.SetCustomDataByKey("kind", entity.kind)
    scale = np.full((3, 1), entity.scale)
    sampler.place(prim, ENTITY, channels[ENTITY, "translation"], channels[ENTITY, "rotation"], scale)
    if bones.nodes:
        UsdSkel.Root.Define(prim.GetStage(), prim.GetPath())
        legal = dict(zip(bones.nodes, identifiers(skeleton.names[node] for node in bones.nodes)))
        prim.SetCustomDataByKey("roles", {role: legal[node] for role, node in entity.roles.items() if node in legal})
        add_skeleton(prim, rig, sampler, meshes)
        return
    prims = {-1: prim}
    rest = {"translation": skeleton.translations, "rotation": skeleton.rotations, "scale": skeleton.scales}
    for node, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents)):
        prims[node] = define(UsdGeom.Xform, prims[parent], name).GetPrim()
        sampler.place(prims[node], node, *(channels.get((node, path), rest[path][:, node, None]) for path in rest))
    for mesh in entity.model.meshes:
        if len(mesh.triangles):
            meshes.add(prims[mesh.node], mesh)


def _crate(stage: Any) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "shot.usdc")
        stage.GetRootLayer().Export(str(path))
        return path.read_bytes()


def _package(contents: dict[str, bytes]) -> bytes:
    """Uncompressed and aligned, as usdz must be. USD's own writer would put the time of day in it."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            padding = -(stream.tell() + _ZIP_HEADER + len(name) + 4) % _ALIGNMENT
            entry.extra = struct.pack("<HH", _PADDING_FIELD, padding) + bytes(padding)
            archive.writestr(entry, data)
    return stream.getvalue()
