"""An object type taken apart at its joints: what stays put, and each part that moves."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.core.maths import Array, Vec2, Vec3, quat, vec
from animatricks.library.objects import HINGE, Joint, JointHandle, MeasuredJoint, MeasuredType, ObjectType
from animatricks.library.shapes.meshes import solid_boxes

AJAR = 0.94  # of its travel: the most that a door is opened to pass. One that is wider open was opened for good
_TO_PASS = math.radians(75)
_STANDOFF = 0.04  # metres from a face to the middle of a closed hand
_BOARD = 0.2  # of the largest face of a part's boxes; a box with none so large is a knob or a rim
_LEAF = 0.3, 0.5  # metres: the thickest and the narrowest that a door in a way through may be
_SILL, _GATE = 0.45, 0.6  # metres: its underside is below the first, and its top above the second
_LATCH = 0.1, 1.0  # metres from the free edge and above the floor, for a door that names no handle


@dataclass(frozen=True)
class Handhold:
    """A handle in its part's own space."""

    at: Vec3
    normal: Vec3  # away from the face that it is on
    upright: bool
    pose: str


@dataclass(frozen=True, eq=False)
class MovingPart:
    """Its own space has the object's axes, and its origin at the joint. A joint's value is in radians or metres."""

    name: str
    joint: Joint
    boxes: Array  # (2, 3, N): the lowest and the highest corner of each
    is_door: bool  # whether it closes a way through

    @cached_property
    def axis(self) -> Array:
        return np.asarray(np.divide(self.joint.axis, math.hypot(*self.joint.axis)))

    @property
    def is_hinged(self) -> bool:
        return self.joint.type == HINGE

    @property
    def limits(self) -> Vec2:
        least, most = self.joint.range or (-math.inf, math.inf)
        return (math.radians(least), math.radians(most)) if self.is_hinged else (least, most)

    @property
    def passing(self) -> float:
        """How far a door is opened by someone who only goes through."""
        return min(AJAR * max(map(abs, self.limits)), _TO_PASS if self.is_hinged else math.inf)

    @cached_property
    def slab(self) -> Array:
        """(2, 3): the bounds of its boards, without knobs."""
        return slab_of(self.boxes)

    @cached_property
    def thin_axis(self) -> int:
        """Of a door: 0 or 2, the way through it."""
        return 2 * int(np.diff(self.slab, axis=0)[0, ::2].argmin())

    @cached_property
    def handholds(self) -> tuple[Handhold, ...]:
        """Empty if it is not for opening. A door has one on each face."""
        handle = self.joint.handle
        if handle is None and not (self.is_door and self.joint.range):
            return ()
        at = np.subtract(handle.at, self.joint.at) if handle else self._latch()
        handle, (low, high) = handle or JointHandle(at=(0, 0, 0)), self.slab
        beyond = np.array([low - at, at - high])
        face, axis = np.unravel_index(beyond.argmax(), beyond.shape)
        faces = [(each, self.thin_axis) for each in (0, 1)] if self.is_door else [(int(face), int(axis))]
        holds = []
        for side, across in faces:
            point, normal = at.astype(float), np.eye(3)[across] * (2 * side - 1)
            point[across] = self.slab[side, across] + normal[across] * max(beyond[:, across].max(), _STANDOFF)
            holds.append(Handhold(vec.as_tuple(point), vec.as_tuple(normal), handle.upright, handle.pose))
        return tuple(holds)

    def _latch(self) -> Array:
        """By the edge that is furthest from the hinge, or that trails as it slides open."""
        along, at = 2 - self.thin_axis, self.slab.mean(0)
        ends = self.slab[:, along]
        edge = ends[np.abs(ends).argmax() if self.is_hinged else int(sum(self.limits) * self.axis[along] < 0)]
        at[along] = edge - math.copysign(_LATCH[0], edge - at[along])
        at[1] = min(_LATCH[1] - self.joint.at[1], self.slab[1, 1] - _LATCH[0])
        return np.asarray(at)

    def offset(self, values: Array) -> tuple[Array, Array]:
        """Its pose in the object's space at some values (N,): positions (3, N) and rotations (4, N)."""
        at = np.array(self.joint.at, float)[:, None]
        if self.is_hinged:
            return np.repeat(at, len(values), 1), quat.about(self.axis[:, None], values)
        return at + self.axis[:, None] * values, quat.identity(len(values))

    def value_at(self, position: Array, rotation: Array) -> float:
        """The inverse of `offset`, for one pose."""
        if not self.is_hinged:
            return float(self.axis @ (np.ravel(position) - self.joint.at))
        angle = float(quat.twist_angle(np.ravel(rotation), vec.as_tuple(self.axis)))
        return math.remainder(angle, math.tau)


def slab_of(boxes: Array) -> Array:
    """(2, 3): the bounds of boxes (2, 3, N), but for small ones that stand out alone."""
    faces = np.sort(boxes[1] - boxes[0], axis=0)[1:].prod(0)
    boards = boxes[..., faces >= _BOARD * faces.max()]
    slab = np.array([boards[0].min(1), boards[1].max(1)])
    for axis in range(3):  # a model's board may be many small boxes, side by side
        others, cuts = [each for each in range(3) if each != axis], np.unique(boxes[:, axis])
        middles = (cuts[1:] + cuts[:-1])[:, None] / 2
        is_cut = ((boxes[0, axis] < middles) & (middles < boxes[1, axis]))[:, None]
        low, high = np.where(is_cut, boxes[0, others], np.inf), np.where(is_cut, boxes[1, others], -np.inf)
        areas = (high.max(2) - low.min(2)).clip(0).prod(1)
        if len(wide := np.flatnonzero(areas > 2 * _BOARD * areas.max(initial=0))):
            slab[:, axis] = min(slab[0, axis], cuts[wide[0]]), max(slab[1, axis], cuts[wide[-1] + 1])
    return slab


def _as_array(boxes: list[tuple[Vec3, Vec3]]) -> Array:
    return np.reshape(np.array(boxes, float), (-1, 2, 3)).transpose(1, 2, 0).copy()


def fixed_triangles(kind: MeasuredType) -> Array:
    """(F, 3 corners, 3) of all that no joint moves."""
    moving = {index for joint in kind.joints.values() if isinstance(joint, MeasuredJoint) for index in joint.meshes}
    own = (mesh for index, mesh in enumerate(kind.shape.meshes) if index not in moving)
    return np.concatenate([np.zeros((0, 3, 3)), *(mesh.positions[mesh.triangles] for mesh in own)])


def _own_boxes(kind: ObjectType) -> list[tuple[Vec3, Vec3]]:
    return list(kind.shape.boxes) if isinstance(kind, MeasuredType) else solid_boxes(kind.parts)


def fixed_boxes(kind: ObjectType) -> Array:
    """(2, 3, N): boxes that fill all that no joint moves."""
    if any(joint.is_whole for joint in kind.joints.values()):
        return _as_array([])
    return _as_array((isinstance(kind, MeasuredType) and kind.shape.fixed) or _own_boxes(kind))


def parts_that_move(kind: ObjectType) -> list[MovingPart]:
    fixed, parts = fixed_boxes(kind) if kind.joints else None, []
    for name, joint in kind.joints.items():
        if joint.is_whole:
            boxes = _as_array(_own_boxes(kind))
        elif isinstance(joint, MeasuredJoint):
            boxes = _as_array(joint.boxes)
        else:
            boxes = _as_array(solid_boxes(joint.parts))
        bars_the_way = fixed is not None and not kind.portable and is_door(joint, slab_of(boxes), fixed)
        parts.append(MovingPart(name, joint, boxes - np.array(joint.at)[:, None], bars_the_way))
    return parts


def is_door(joint: Joint, slab: Array, fixed: Array) -> bool:
    """An upright leaf on the floor, with nothing of its object before or behind its middle, as a cupboard's back is."""
    sides, middle = slab[1] - slab[0], slab.mean(0)
    thin = 2 * int(sides[::2].argmin())
    along = 2 - thin
    moves_aside = joint.is_upright_hinge or (joint.type != HINGE and np.abs(joint.axis).argmax() == along)
    is_leaf = joint.is_whole or (sides[thin] < _LEAF[0] and sides[along] > _LEAF[1] and slab[0, 1] < _SILL)
    in_line = (fixed[0, along] < middle[along]) & (fixed[1, along] > middle[along])
    in_line &= (fixed[1, 1] > _SILL) & (fixed[0, 1] < slab[1, 1] - 0.1)
    return bool(joint.range and moves_aside and is_leaf and slab[1, 1] > _GATE and not in_line.any())
