"""Fingers through a grasp: shaped during the reach, closed on the thing, loosened as it shifts, and opened."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from animatricks.animation.clips import Performer
from animatricks.animation.grasping.closing import closed_on
from animatricks.animation.grasping.digits import LEAST, ROLES, angles_of, digits_of, turns_of
from animatricks.animation.grasping.distance_field import Surface
from animatricks.animation.grasping.profiles import GRASP
from animatricks.animation.grasping.synergies import HAND_FIT, Synergies, synergies_of
from animatricks.animation.ik import Frame
from animatricks.animation.timeline import Play, Span
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, RigPose


@dataclass(frozen=True, eq=False)
class GraspKey:
    """Between `start` and `end`, the palm comes to this frame in the thing's own space."""

    start: float
    end: float
    palm: Frame
    is_resting: bool = False  # the thing then stands on something


@dataclass(frozen=True, eq=False)
class Grasp:
    """One hand on one thing, from its first key's start."""

    side: str
    surface: Surface
    keys: tuple[GraspKey, ...]
    end: float
    is_carried: bool  # or else the thing is furniture, or a part of some

    @property
    def start(self) -> float:
        return self.keys[0].start

    def weight(self, times: Array) -> Array:
        """How far it has the fingers."""
        closing = self.start - GRASP.closing
        # A hand slides on to a handle or a rail, and fingers that were curled for it would catch.
        taking = (closing - GRASP.shaping, closing) if self.is_carried else (closing, self.start)
        opened = curves.smoothstep((times - self.end) / GRASP.opening)
        return np.asarray(curves.ramp(times, *taking) * (1 - opened), np.float32)


def with_grasps(
    performer: Performer, spans: Sequence[Span], pose: RigPose, instants: Array, grasps: Sequence[Grasp]
) -> RigPose:
    if not grasps or HAND_FIT not in performer.fits:
        return pose
    synergies = synergies_of(performer.fits[HAND_FIT])
    for side in SIDES:
        own = sorted((each for each in grasps if each.side == side), key=lambda each: each.start)
        digits, weights = digits_of(performer.body, side), [each.weight(instants) for each in own]
        if not own or not digits.jointed.any() or not len(index := np.flatnonzero(sum(weights))):
            continue
        local = digits.local_in(pose, index)
        plays = sorted(
            (x for x in spans if isinstance(x.drive, Play) and ROLES[side][0][1] in x.channels), key=lambda x: x.start
        )
        free_from = -np.inf
        for grasp, weight in zip(own, weights):
            # A hand that is still holding one thing takes no shape for the next.
            weight = weight[index] * curves.smoothstep((instants[index] - free_from) / GRASP.opening)
            free_from = min(grasp.end, instants[-1])
            if len(during := np.flatnonzero(weight)):
                turns = _turns(performer, plays, synergies, grasp, instants[index[during]])
                local[..., during] = quat.slerp(local[..., during], quat.from_rotvec(turns), weight[during])
        pose = digits.posed(pose, index, local)
    return pose


def _turns(performer: Performer, plays: list[Span], synergies: Synergies, grasp: Grasp, times: Array) -> Array:
    """Rotation vectors (3, joints, digits, T)."""
    turns = np.zeros((3, 3, 5, len(times)), np.float32)
    for key, later in zip(grasp.keys, [*grasp.keys[1:], None]):
        is_first = key is grasp.keys[0]
        if (later and later.end < times[0]) or (key.start > times[-1] and not is_first):
            continue
        palm = vec.as_tuple(key.palm[0].round(3)), quat.as_tuple(key.palm[1].round(2))
        own = _own_pose(performer, plays, grasp.side, key)
        closed = closed_on(performer.body, grasp.side, synergies, grasp.surface, palm, own, key.is_resting)
        opening = _opening(grasp.side, synergies, closed)
        if is_first:
            turns[:] = closed + opening * curves.ramp(times, key.start, key.start - GRASP.closing)
        else:
            first, after = np.searchsorted(times, [key.start, later.end if later else np.inf], "right")
            share = curves.minimum_jerk((times[first:after] - key.start) / max(key.end - key.start, GRASP.closing))
            loosened = GRASP.loosening * 4 * share * (1 - share) * _is_shifted(grasp, key)
            turns[..., first:after] += (closed - turns[..., first:after]) * share + opening * loosened
            turns[..., after:] = closed
    return turns


def _is_shifted(grasp: Grasp, key: GraspKey) -> bool:
    """Whether the thing slides through the fingers, rather than only settling."""
    before = grasp.keys[grasp.keys.index(key) - 1]
    return grasp.is_carried and float(vec.length(key.palm[0] - before.palm[0])[0]) > GRASP.slide


def _opening(side: str, synergies: Synergies, closed: Array) -> Array:
    """What opens a grasp along the synergies, so that a small thing is approached with a small aperture."""
    room = (angles_of(side, closed) - LEAST[..., None] / 2).clip(0)
    return turns_of(side, -np.minimum(np.radians(GRASP.aperture) * synergies.curl, room))


def _own_pose(performer: Performer, plays: list[Span], side: str, key: GraspKey) -> tuple[float, ...]:
    """The fingers as the latest clip leaves them: it says what kind of grasp this is."""
    span = next((each for each in reversed(plays) if each.start <= key.start + 1e-6), None)
    roles = tuple(role for row in ROLES[side] for role in row)
    rotations = np.concatenate([performer.resting(role) for role in roles], 1)
    if span and isinstance(span.drive, Play):
        driven = tuple(role for role in roles if role in span.channels)
        time = np.array([min(span.end, max(key.end, key.start + GRASP.closing))])
        rotations[:, [role in driven for role in roles]] = performer.played_together(span.drive, driven, time)[..., 0]
    return tuple(quat.to_rotvec(vec.unit(rotations)).round(2).ravel().tolist())
