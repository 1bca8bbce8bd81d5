"""Stored animation: as a file holds it, and freed from its skeleton."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.gait import Gait
from animatricks.core.model.skeleton import Curves, Skeleton, world_matrices


@dataclass(frozen=True, eq=False)
class Clip:
    """An animation on the skeleton that it was made for, in that file's units."""

    name: str
    skeleton: Skeleton
    times: Array  # (T,) seconds from 0, rising
    curves: Curves
    bound: Skeleton | None = None  # the pose that its skin was bound in, if the skeleton rests in another
    gaze: Array | None = None  # (4, T) turns +Z to where the eyes look, from the head, in a file that keys no eyes


def clip_matrices(clip: Clip) -> Array:
    """Each node's transform in the file's space, (nodes, T, 4, 4), with all T frames even when nothing moves."""
    world = world_matrices(clip.skeleton, clip.curves)
    return np.broadcast_to(world, (len(world), len(clip.times), 4, 4))


@dataclass(frozen=True, eq=False)
class RoleClip:
    """An animation of the normalised rig, which plays on any body. Its mask is the channels that it holds.

    Lengths are in legs (hip joint to ankle). The root starts at the origin with heading 0.
    """

    name: str
    times: Array  # (T,) seconds from 0, rising
    rotations: dict[str, Array]  # by role: (4, T) local, identity in the T-pose; the hips' is in the root's frame
    hips_shift: Array | None = None  # (3, T) of the point between the hip joints from its place in the T-pose
    travel: Array | None = None  # (3, T) the root's position on the floor
    heading: Array | None = None  # (T,) the root's heading in radians, unwrapped
    morphs: dict[str, Array] = field(default_factory=dict)  # (T,)
    handed: bool = False  # made for the right hand, and mirrored when the left one works
    blend: float | None = None  # seconds to ease into it; by default as long as the change of pose needs
    cycle: Gait | None = None  # its stride, when it is a walk or a run
    shifts: dict[str, Array] = field(default_factory=dict)  # of a quadruped's paws and head, by channel: (3, T)
    markers: dict[str, float] = field(default_factory=dict)  # seconds
    hand: str | None = None  # the side that makes contact at its markers

    @property
    def duration(self) -> float:
        return float(self.times[-1])
