"""The choices in writing a shot, which every format is given."""

from __future__ import annotations

import math
from dataclasses import dataclass

from animatricks.core.errors import InputError, unknown_name
from animatricks.core.presets import preset_named

PER_METRE = {"m": 1.0, "cm": 100.0}
_LAST_START = 1_000_000  # glTF's float32 times are off by a tenth of a frame here


@dataclass(frozen=True)
class ExportOptions:
    """What is None is left to the preset. With no preset, that is one file, no root joint and metres."""

    per_character: bool | None = None  # a file for each character, and one for the set
    animation_only: bool = False  # nodes and curves, with no meshes
    root_joint: bool | None = None  # a joint on the floor carries each character's travel
    max_error: float = 0.0  # metres in the world by which dropping keys may move anything; 0 keeps them all
    start_frame: int = 0  # the number of the first frame, which is then at `start_frame / fps` seconds
    units: str | None = None  # "m" or "cm"
    preset: str | None = None  # the program that the files are for
    models: str | None = None  # the folder in which USD files share their models; a scene's shots have a default

    @property
    def per_metre(self) -> float:
        return PER_METRE[self.units or "m"]

    @property
    def has_engine_root(self) -> bool:
        """Whether the root joint is to be the top of the skeleton, with no plain node above or just below it."""
        return bool(self.root_joint) and preset_named(self.preset).is_engine

    def __post_init__(self) -> None:
        preset_named(self.preset)
        if self.units not in (None, *PER_METRE):
            raise unknown_name("unit", str(self.units), PER_METRE)
        if not 0 <= self.max_error < math.inf:
            raise InputError(f"the error allowed cannot be {self.max_error:g} m", "Give a length such as 1mm, or 0.")
        if not 0 <= self.start_frame <= _LAST_START or self.start_frame % 1:
            raise InputError(
                f"a shot cannot start at frame {self.start_frame}",
                f"Give a whole number from 0 to {_LAST_START}, such as 1001.",
            )
