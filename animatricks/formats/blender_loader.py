"""Loads a shot from animatricks into Blender, at its own rate and on its own frames.

    blender --python load_shot.py -- out/shot.glb

Run from Blender's text editor, it asks for the file instead. Name the file that the shot was baked to, or its .json:
a shot that was split by character is loaded whole. This runs inside Blender, and needs nothing else installed.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

_SUFFIXES = (".glb", ".gltf", ".fbx", ".usdc", ".usda", ".usdz", ".usd", ".bvh")


def load_shot(file: str | Path) -> None:
    path = Path(file).resolve()
    timeline, parts = _find(path)
    first, last = timeline.get("start_frame", 0), timeline.get("start_frame", 0) + timeline["frames"] - 1
    scene, before = bpy.context.scene, set(bpy.context.scene.objects)
    for part in parts:
        _set_rate(scene, timeline["fps"])
        earlier = set(bpy.data.actions)
        _import(part, first, 0.01 if timeline.get("units") == "cm" else 1.0)
        shift = first if "shot" in timeline and part.suffix.lower() in (".glb", ".gltf") else 0  # it starts at 0
        if part.suffix.lower() in (".glb", ".gltf", ".fbx"):
            _end_on(last, set(bpy.data.actions) - earlier, shift)
    _set_rate(scene, timeline["fps"])
    scene.frame_start, scene.frame_end = first, last
    scene.camera = next((each for each in set(scene.objects) - before if each.type == "CAMERA"), scene.camera)
    scene.frame_set(first)


def _find(path: Path) -> tuple[dict[str, Any], list[Path]]:
    """The timeline, and the files to import."""
    if path.with_suffix(".json").is_file():
        timeline = json.loads(path.with_suffix(".json").read_text("utf-8"))
        if path.is_file() and path.suffix != ".json" and "files" not in timeline:
            return timeline, [path]
        beside = [path.with_suffix(suffix) for suffix in _SUFFIXES if path.with_suffix(suffix).is_file()]
        if parts := [path.with_name(Path(name).name) for name in timeline.get("files", ())] or beside[:1]:
            return timeline, parts
    for other in path.parent.glob("*.json"):  # one character's file, of a shot that was split
        if path.stem.startswith(other.stem + "_") and path.is_file():
            return json.loads(other.read_text("utf-8")), [path]
    raise FileNotFoundError(f"{path} needs both the shot and the .json that was baked with it, in one folder")


def _set_rate(scene: Any, fps: float) -> None:
    scene.render.fps, scene.render.fps_base = round(fps), round(fps) / fps


def _import(path: Path, first: int, unit: float) -> None:
    """`unit` is in metres. Only BVH does not state its own."""
    suffix = path.suffix.lower()
    if suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0, colors_type="LINEAR")
        _disconnect_bones([each for each in bpy.context.selected_objects if each.type == "ARMATURE"])
    elif suffix == ".bvh":
        bpy.ops.import_anim.bvh(filepath=str(path), frame_start=first or 1, global_scale=unit)
        if not first:  # the importer starts no earlier than frame 1
            _retime([bpy.context.object.animation_data.action], 1, -1)
    elif suffix.startswith(".usd"):
        bpy.ops.wm.usd_import(filepath=str(path))
    else:
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)


def _disconnect_bones(armatures: list[Any]) -> None:
    """The importer connects a bone that starts at its parent's tail, and Blender then ignores its translation."""
    for armature in armatures:
        bpy.context.view_layer.objects.active = armature
        bpy.ops.object.mode_set(mode="EDIT")
        for bone in armature.data.edit_bones:
            bone.use_connect = False
        bpy.ops.object.mode_set(mode="OBJECT")


def _end_on(last: int, actions: set[Any], shift: int) -> None:
    """These importers mistime rates such as 23.976. The shot has a key on its last frame, which shows by how much."""
    found = max((curve.range()[1] for curve in _curves(actions)), default=0)
    if found > 0:
        _retime(actions, (last - shift) / found, shift)


def _retime(actions: Any, scale: float, shift: float) -> None:
    for curve in _curves(actions):
        for part in ("co", "handle_left", "handle_right"):
            values = [0.0] * (2 * len(curve.keyframe_points))
            curve.keyframe_points.foreach_get(part, values)
            frames = [frame * scale + shift for frame in values[::2]]
            values[::2] = [round(frame) for frame in frames] if part == "co" else frames
            curve.keyframe_points.foreach_set(part, values)
        curve.update()


def _curves(actions: Any) -> Iterator[Any]:
    for strip in (strip for action in actions for layer in action.layers for strip in layer.strips):
        for bag in strip.channelbags:
            yield from bag.fcurves


def _ask_for_file() -> None:
    from bpy_extras.io_utils import ImportHelper

    class LoadShot(bpy.types.Operator, ImportHelper):  # type: ignore[misc]
        bl_idname, bl_label = "import_scene.animatricks", "Load shot"

        def execute(self, _: object) -> set[str]:
            load_shot(self.filepath)
            return {"FINISHED"}

    bpy.utils.register_class(LoadShot)
    bpy.ops.import_scene.animatricks("INVOKE_DEFAULT")


if __name__ == "__main__":
    if "--" in sys.argv[:-1]:
        load_shot(sys.argv[sys.argv.index("--") + 1])
    else:
        _ask_for_file()
