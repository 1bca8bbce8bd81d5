"""The choices in writing a shot, which every format is given."""

from __future__ import annotations

import math
from dataclasses import dataclass

from animatricks.errors import InputError

_LAST_START = 1_000_000  # glTF's float32 times are off by a tenth of a frame here


@dataclass(frozen=True)
class ExportOptions:
    per_character: bool = False  # a file for each character, and one for the set
    animation_only: bool = False  # nodes and curves, with no meshes
    root_joint: bool = False  # a joint on the floor carries each character's travel
    max_error: float = 0.0  # metres in the world by which dropping keys may move anything; 0 keeps them all
    start_frame: int = 0  # the number of the first frame, which is then at `start_frame / fps` seconds

    def __post_init__(self) -> None:
        if not 0 <= self.max_error < math.inf:
            raise InputError(f"the error allowed cannot be {self.max_error:g} m", "Give a length such as 1mm, or 0.")
        if not 0 <= self.start_frame <= _LAST_START or self.start_frame % 1:
            raise InputError(
                f"a shot cannot start at frame {self.start_frame}",
                f"Give a whole number from 0 to {_LAST_START}, such as 1001.",
            )
