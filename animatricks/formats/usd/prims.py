"""Names, transforms and time samples, as USD wants them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from pxr import Gf, Sdf, UsdGeom

from animatricks.core.files import distinct
from animatricks.core.maths import Array
from animatricks.formats.keys import SPECK, Channel, stays_at, visibility_keys

_LINKS = {"targetPaths": "targetPathList", "connectionPaths": "connectionPathList"}
_AT_ONCE = 0.01  # frames in which a scale changes, since USD has no stepped keys for numbers


def identifiers(names: Iterable[str]) -> list[str]:
    """Distinct, and of the ASCII letters, digits and underscores that every version of USD accepts."""
    plain = (re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name)) for name in names)
    return distinct(re.sub(r"[^A-Za-z0-9_]|^(?=\d)|^$", "_", name) for name in plain)


def printable(name: str) -> str:
    return name.encode(errors="replace").decode().replace("\0", "")


def define(schema: Any, parent: Any, name: str) -> Any:
    """A new child prim. If the name has to change, the original is its display name."""
    *_, legal = distinct([*(child.GetName() for child in parent.GetAllChildren()), *identifiers([name])])
    child = schema.Define(parent.GetStage(), parent.GetPath().AppendChild(legal))
    if legal != name:
        child.GetPrim().SetMetadata("displayName", printable(name))
    return child


def clear_properties(prim: Any) -> None:
    for name in prim.GetAuthoredPropertyNames():
        prim.RemoveProperty(name)


@dataclass(frozen=True, eq=False)
class Sampler:
    start: int  # the time code of the first frame
    keys: dict[Channel, Array]

    def set(self, attribute: Any, channel: Channel, values: Array, convert: Callable[[Array], object]) -> None:
        """`values` is (..., frames), or (..., 1) if constant. `convert` gives exactly the attribute's type."""
        flat = values.reshape(-1, values.shape[-1])
        attribute.Set(convert(values[..., 0]))
        if stays_at(flat, flat[:, 0]):
            return
        layer, path = attribute.GetStage().GetRootLayer(), attribute.GetPath()
        with Sdf.ChangeBlock():  # or the stage is brought up to date after each sample
            for frame in self.keys.get(channel, range(values.shape[-1])):
                layer.SetTimeSample(path, float(self.start + frame), convert(values[..., frame]))

    def place(self, prim: Any, node: int, translation: Array, rotation: Array, scale: Array) -> None:
        placed = UsdGeom.Xformable(prim)
        self.set(placed.AddTranslateOp().GetAttr(), (node, "translation"), translation, lambda v: Gf.Vec3d(*v.tolist()))
        self.set(placed.AddOrientOp().GetAttr(), (node, "rotation"), rotation, _quaternion)
        self.set(placed.AddScaleOp().GetAttr(), (node, "scale"), scale, lambda value: Gf.Vec3f(*value.tolist()))

    def hide(self, prim: Any, scale: float, visible: Array) -> None:
        """After `place`. Blender does not import visibility that changes, so the prim is also scaled away."""
        shown, size = UsdGeom.Imageable(prim).CreateVisibilityAttr(), prim.GetAttribute("xformOp:scale")
        for frame in visibility_keys(visible).tolist():
            time, before = float(self.start + frame), visible[max(frame - 1, 0)]
            shown.Set(UsdGeom.Tokens.inherited if visible[frame] else UsdGeom.Tokens.invisible, time)
            size.Set(Gf.Vec3f(scale if visible[frame] else scale * SPECK), time)
            if before != visible[frame]:
                size.Set(Gf.Vec3f(scale if before else scale * SPECK), time - _AT_ONCE)


def _quaternion(value: Array) -> object:
    x, y, z, w = value.tolist()
    return Gf.Quatf(w, x, y, z)


def copy_prim(source: Any, layer: Any, path: Any) -> None:
    """Copies a prim spec and all below it to `path`.

    Sdf.CopySpec orders fields by their addresses in memory, so one shot's crate would differ from run to run.
    """
    old_top = source.path

    def copy_fields(old: Any, new: Any) -> None:
        for key in sorted(old.ListInfoKeys()):
            if key == "timeSamples":
                for time in old.layer.ListTimeSamplesForPath(old.path):
                    layer.SetTimeSample(new.path, time, old.layer.QueryTimeSample(old.path, time))
            elif key in _LINKS:
                links = old.GetInfo(key).GetAddedOrExplicitItems()
                getattr(new, _LINKS[key]).explicitItems = [each.ReplacePrefix(old_top, path) for each in links]
            elif key == "default":
                new.default = old.default
            else:
                new.SetInfo(key, old.GetInfo(key))

    def copy(old: Any, new: Any) -> None:
        copy_fields(old, new)
        for each in old.properties:
            if isinstance(each, Sdf.AttributeSpec):
                copy_fields(each, Sdf.AttributeSpec(new, each.name, each.typeName, each.variability, each.custom))
            else:
                copy_fields(each, Sdf.RelationshipSpec(new, each.name, each.custom))
        for child in old.nameChildren:
            copy(child, Sdf.PrimSpec(new, child.name, child.specifier))

    with Sdf.ChangeBlock():
        copy(source, Sdf.CreatePrimInLayer(layer, path))
