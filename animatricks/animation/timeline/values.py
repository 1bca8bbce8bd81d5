"""Places and orientations, each in the frame that carries it."""

from __future__ import annotations

from dataclasses import dataclass

from animatricks.core.maths import Quat, Vec3

WORLD = "world"
ROOT = "root"  # on the floor under the character, facing its way
BOTH_HANDS = "both_hands"  # a socket midway between the palms
# Any other frame is a joint of the trunk or a thigh, with the axes that it has in the T-pose.
THIGHS = ("leftUpperLeg", "rightUpperLeg")


@dataclass(frozen=True)
class Point:
    position: Vec3
    frame: str = WORLD


@dataclass(frozen=True)
class Rotation:
    quaternion: Quat
    frame: str = WORLD
