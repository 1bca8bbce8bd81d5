"""The choices in writing a shot, which every format is given."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class ExportOptions:
    per_character: bool = False  # a file for each character, and one for the set
    animation_only: bool = False  # nodes and curves, with no meshes
    root_joint: bool = False  # a joint on the floor carries each character's travel
    max_error: float = 0.0  # metres in the world by which dropping keys may move anything; 0 keeps them all
    start_frame: int = 0
