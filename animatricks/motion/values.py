"""Places and orientations, each in the frame that carries it."""

from __future__ import annotations

from dataclasses import dataclass

from animatricks.maths import Quat, Vec3

WORLD = "world"
ROOT = "root"  # on the floor under the character, facing its way
BODY_FRAMES = ("hips", "upperChest", "head")  # at that joint, with the T-pose's axes


@dataclass(frozen=True)
class Point:
    position: Vec3
    frame: str = WORLD


@dataclass(frozen=True)
class Rotation:
    quaternion: Quat
    frame: str = WORLD
