"""Each distinct model once, for entities to reference: in files that shots share, or inside the shot's own layer."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pxr import Sdf, Usd, UsdGeom

from animatricks.core.errors import InputError
from animatricks.core.files import content_name
from animatricks.core.model.mesh import Mesh, Texture
from animatricks.formats.images import SUFFIXES
from animatricks.formats.usd.materials import MaterialWriter
from animatricks.formats.usd.prims import clear_properties, copy_prim, define

ROOT = Sdf.Path("/model")
_EMBEDDED = Sdf.Path("/models")


class SharedModels:
    """Layers and pictures in `folder`, named by their content. `files` collects them."""

    def __init__(self, folder: Path, shot: Path) -> None:
        self._folder, self.files = folder, dict[Path, bytes]()
        try:
            way = Path(os.path.relpath(folder, shot.parent)).as_posix()
        except ValueError:
            raise InputError(f"{folder} is on another drive than {shot}", "Choose a folder on the same one.") from None
        self._from_shot = way if way.split("/")[0] in (".", "..") else f"./{way}"  # or USD would search for it

    def picture(self, texture: Texture) -> str:
        return f"./{self._add(texture.data, SUFFIXES[texture.mime_type])}"

    def reference(self, layer: Any, *, from_shot: bool) -> Any:
        return Sdf.Reference(f"{self._from_shot if from_shot else '.'}/{self._add(crate(layer), '.usdc')}")

    def _add(self, data: bytes, suffix: str) -> str:
        self.files[self._folder / (name := content_name(data, suffix))] = data
        return name


class EmbeddedModels:
    """Classes under /models in the shot's layer. `files` collects the pictures, which are `STEM.1.png` and so on."""

    def __init__(self, layer: Any, stem: Path) -> None:
        self._layer, self._stem, self.files = layer, stem, dict[Path, bytes]()
        self._names: dict[bytes, str] = {}
        self._paths: dict[bytes, Any] = {}

    def picture(self, texture: Texture) -> str:
        if texture.data not in self._names:
            name = self._names[texture.data] = f"{self._stem.name}.{len(self.files) + 1}{SUFFIXES[texture.mime_type]}"
            self.files[self._stem.parent / name] = texture.data
            # So that one that was painted over is not taken for ours.
            digests = [
                *self._layer.customLayerData.get("pictures", "").split(),
                hashlib.sha256(texture.data).hexdigest(),
            ]
            self._layer.customLayerData = {"pictures": " ".join(digests)}
        return f"./{self._names[texture.data]}"

    def reference(self, layer: Any, *, from_shot: bool) -> Any:
        if (key := hashlib.sha256(crate(layer)).digest()) not in self._paths:
            Sdf.CreatePrimInLayer(self._layer, _EMBEDDED).specifier = Sdf.SpecifierClass
            self._paths[key] = _EMBEDDED.AppendChild(f"model_{len(self._paths) + 1}")
            copy_prim(layer.GetPrimAtPath(ROOT), self._layer, self._paths[key])
        return Sdf.Reference(primPath=self._paths[key])


Models = SharedModels | EmbeddedModels


def new_stage(metres_per_unit: float, top: Any = ROOT) -> Any:
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.y)
    UsdGeom.SetStageMetersPerUnit(stage, metres_per_unit)
    stage.SetDefaultPrim(UsdGeom.Xform.Define(stage, top).GetPrim())
    return stage


def keep_motion(spec: Any) -> None:
    """Removes from an entity's prim spec what its model has: meshes, and the skeleton's joints and poses."""
    for child in list(spec.nameChildren):
        if child.typeName == "Mesh":
            del spec.nameChildren[child.name]
            continue
        for attribute in list(child.attributes) if child.typeName == "Skeleton" else ():
            child.RemoveProperty(attribute)
        keep_motion(child)


def remove_motion(stage: Any) -> None:
    """Removes from a model what differs between its entities: their place, extent, kind and skeletal animation."""
    top = stage.GetPrimAtPath(ROOT)
    top.ClearCustomData()
    clear_properties(top)
    for animation in [prim for prim in stage.Traverse() if prim.GetTypeName() == "SkelAnimation"]:
        animation.GetParent().RemoveProperty("skel:animationSource")
        stage.RemovePrim(animation.GetPath())


def store_model(stage: Any, meshes: Mapping[Any, Mesh], models: Models, *, look_apart: bool) -> Any:
    """Gives the shot's reference to it. With `look_apart`, models that differ only in materials share geometry."""
    scope, geometry = define(UsdGeom.Scope, stage.GetPrimAtPath(ROOT), "materials").GetPath(), None
    if look_apart:
        geometry, kind = models.reference(stage.GetRootLayer(), from_shot=False), stage.GetDefaultPrim().GetTypeName()
        stage = new_stage(UsdGeom.GetStageMetersPerUnit(stage))
        stage.GetDefaultPrim().SetTypeName(kind)
    materials = MaterialWriter(UsdGeom.Scope.Define(stage, scope).GetPrim(), models.picture)
    for path, mesh in meshes.items():
        materials.dress(stage.OverridePrim(path), mesh)
    layer = detached(stage)
    if geometry:
        layer.GetPrimAtPath(ROOT).referenceList.Prepend(geometry)
    return models.reference(layer, from_shot=True)


def detached(stage: Any) -> Any:
    """A copy of its layer. A stage would try to open each reference, and those files are not written yet."""
    layer = Sdf.Layer.CreateAnonymous(".usda")  # older versions would otherwise head its text "#sdf"
    layer.TransferContent(stage.GetRootLayer())
    return layer


def crate(layer: Any) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "layer.usdc")
        layer.Export(str(path))
        return path.read_bytes()
