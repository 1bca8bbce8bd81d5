"""What each program asks of the files that it imports. docs/exports.md gives the sources."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from animatricks.core.errors import unknown_name


@dataclass(frozen=True)
class Preset:
    format: str  # for a batch that names none
    units: str = "m"
    is_engine: bool = False  # it takes one character to a file, and reads root motion from the top joint
    rate: Callable[[float], float] = float  # frames a second, given the scene's or the clip's own
    reads_sparse: bool = True  # glTF's sparse accessors, which hold morph targets


PRESETS = {
    "unreal": Preset("fbx", "cm", is_engine=True, rate=lambda fps: float(round(fps))),
    "unity": Preset("fbx", is_engine=True),
    "godot": Preset("glb", is_engine=True, rate=lambda _: 30.0, reads_sparse=False),
    "maya": Preset("fbx", "cm"),
    "blender": Preset("glb"),
}


def preset_named(name: str | None) -> Preset:
    """With no name, one that changes nothing."""
    if name is not None and name not in PRESETS:
        raise unknown_name("preset", name, PRESETS)
    return PRESETS[name] if name else Preset("glb")
