"""A Shot as .usda, .usdc or .usdz."""

from __future__ import annotations

import io
import struct
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Sdf, UsdGeom, UsdSkel

from animatricks.core.model.shot import FILM_BACK, Camera, Entity, Shot
from animatricks.formats.bones import Bones, find_bones
from animatricks.formats.cameras import FAR, NEAR, camera_name, camera_rotation
from animatricks.formats.keys import ENTITY, channels_of, choose_keys
from animatricks.formats.options import ExportOptions
from animatricks.formats.rigid_binds import rigidly_bound
from animatricks.formats.usd.meshes import MeshWriter
from animatricks.formats.usd.models import (
    ROOT,
    EmbeddedModels,
    Models,
    SharedModels,
    crate,
    detached,
    keep_motion,
    new_stage,
    remove_motion,
    store_model,
)
from animatricks.formats.usd.prims import Sampler, clear_properties, copy_prim, define, identifiers, printable
from animatricks.formats.usd.skeleton import add_skeleton

_TENTH = 100  # millimetres in a tenth of a metre: USD measures lenses in tenths of the stage's unit
_TOP = Sdf.Path("/shot")
_ALIGNMENT, _ZIP_HEADER, _PADDING_FIELD = 64, 30, 0x1986


def encode_usd(shot: Shot, path: Path, options: ExportOptions) -> dict[Path, bytes]:
    suffix, layer = path.suffix.lower(), _outline(shot, options)
    models: Models = EmbeddedModels(layer, path.with_name("shot" if suffix == ".usdz" else path.stem))
    if options.models and suffix != ".usdz" and not options.animation_only:
        models = SharedModels(Path(options.models), path)
    for place, entity in zip([each.path for each in layer.GetPrimAtPath(_TOP).nameChildren], shot.entities):
        _add_entity(layer, place, entity, models, options)
    if suffix == ".usdz":
        return {path: _package({"shot.usdc": crate(layer)} | {file.name: data for file, data in models.files.items()})}
    return {path: layer.ExportToString().encode() if suffix == ".usda" else crate(layer)} | models.files


def _outline(shot: Shot, options: ExportOptions) -> Any:
    """A layer with the shot's timing, an empty prim for each entity, and then the camera."""
    stage = new_stage(1 / options.per_metre, _TOP)
    stage.SetFramesPerSecond(shot.fps)
    stage.SetTimeCodesPerSecond(shot.fps)
    stage.SetStartTimeCode(options.start_frame)
    stage.SetEndTimeCode(options.start_frame + shot.frames - 1)
    top = stage.GetDefaultPrim()
    for entity in shot.entities:
        define(UsdGeom.Xform, top, entity.name)
    if shot.camera:
        _add_camera(define(UsdGeom.Camera, top, camera_name(shot)), shot.camera, options.per_metre)
    return detached(stage)


def _add_camera(prim: Any, camera: Camera, per_metre: float) -> None:
    place = np.array(camera.position)[:, None], camera_rotation(camera)[:, None], np.ones((3, 1))
    Sampler(0, {}).place(prim.GetPrim(), ENTITY, *place)
    prim.CreateFocalLengthAttr(camera.lens * per_metre / _TENTH)
    prim.CreateHorizontalApertureAttr(FILM_BACK[0] * per_metre / _TENTH)
    prim.CreateVerticalApertureAttr(FILM_BACK[1] * per_metre / _TENTH)
    prim.CreateClippingRangeAttr((NEAR * per_metre, FAR * per_metre))


def _add_entity(layer: Any, place: Any, entity: Entity, models: Models, options: ExportOptions) -> None:
    """It is built whole, then parted into its motion, which goes to `place`, and its model, which that references."""
    stage, meshes = new_stage(layer.pseudoRoot.GetInfo("metersPerUnit")), MeshWriter()
    nodes = _build_entity(stage.GetDefaultPrim(), entity, meshes, options)
    copy_prim(stage.GetRootLayer().GetPrimAtPath(ROOT), layer, place)
    spec, skeleton = layer.GetPrimAtPath(place), entity.model.skeleton
    if spec.name != entity.name:
        spec.SetInfo("displayName", printable(entity.name))
    if not meshes.added:
        return
    keep_motion(spec)
    remove_motion(stage)
    for node, prim in enumerate(nodes):
        clear_properties(prim)
        rest = (each[:, node, None] for each in (skeleton.translations, skeleton.rotations, skeleton.scales))
        Sampler(0, {}).place(prim, node, *rest)
    spec.referenceList.Prepend(store_model(stage, meshes.added, models, look_apart=entity.kind == "character"))


def _build_entity(prim: Any, entity: Entity, meshes: MeshWriter, options: ExportOptions) -> list[Any]:
    """Gives the prims of its nodes, unless those are a skeleton's joints."""
    bones = find_bones(entity)
    if not bones.nodes and any(mesh.morphs for mesh in entity.model.meshes):  # USD has morphs only on skeletons
        bones = Bones(tuple(range(len(entity.model.skeleton.names))), -1)
    rig = rigidly_bound(entity, bones)
    entity, bones, skeleton, channels = rig.entity, rig.bones, rig.entity.model.skeleton, channels_of(rig.entity)
    sampler = Sampler(options.start_frame, choose_keys(entity, options.max_error, together=bool(bones.nodes)))
    prim.SetCustomDataByKey("kind", entity.kind)
    scale = np.full((3, 1), entity.scale)
    sampler.place(prim, ENTITY, channels[ENTITY, "translation"], channels[ENTITY, "rotation"], scale)
    if entity.visible is not None:
        sampler.hide(prim, entity.scale, entity.visible)
    if bones.nodes:
        UsdSkel.Root.Define(prim.GetStage(), prim.GetPath())
        legal = dict(zip(bones.nodes, identifiers(skeleton.names[node] for node in bones.nodes)))
        prim.SetCustomDataByKey("roles", {role: legal[node] for role, node in entity.roles.items() if node in legal})
        add_skeleton(prim, rig, sampler, meshes)
        return []
    prims = {-1: prim}
    rest = {"translation": skeleton.translations, "rotation": skeleton.rotations, "scale": skeleton.scales}
    for node, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents)):
        prims[node] = define(UsdGeom.Xform, prims[parent], name).GetPrim()
        sampler.place(prims[node], node, *(channels.get((node, path), rest[path][:, node, None]) for path in rest))
    for mesh in entity.model.meshes:
        if len(mesh.triangles):
            meshes.add(prims[mesh.node], mesh)
    return list(prims.values())[1:]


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
