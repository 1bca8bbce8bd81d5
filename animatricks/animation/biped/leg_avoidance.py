"""Keeps stepping legs out of the furniture.

A route leaves room for the body, but in a turn a foot lands wide of it, and swings wider. So a footprint that touches
something is moved, and then a swing that still touches is bowed, each by as little as clears it. A planted foot keeps
one offset for its whole stance, so it does not slide.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.biped.arm_avoidance import ArmObstacle, gaps_to
from animatricks.animation.biped.profiles import LEGS
from animatricks.animation.ik import refolded
from animatricks.animation.locomotion import Footstep
from animatricks.animation.timeline import LEG
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, Body, RigPose, opposite
from animatricks.core.model.terrain import Terrain

_TURNS = np.arange(12) * math.tau / 12
_WAYS = vec.stack(np.sin(_TURNS), 0.0, np.cos(_TURNS))
_OFFSETS = np.c_[np.zeros(3), *(size * _WAYS for size in LEGS.offsets)]  # (3, K) in legs


@dataclass(frozen=True, eq=False)
class _Leg:
    """At N instants, in the world."""

    joints: Array  # (3 joints, 3, N): hip, knee, ankle
    folding: Array  # (3, N) the way that the shin goes as the knee bends
    foot: Array  # (3, points, N) from the ankle: heel, ball and toes
    other: Array  # (3, 2, N) the other leg's ankle and ball

    def at(self, index: Array) -> _Leg:
        return _Leg(*(each.take(index, -1) for each in (self.joints, self.folding, self.foot, self.other)))

    def bones(self, offsets: Array) -> tuple[Array, Array]:
        """Thigh and shin (3, N) with the ankle moved."""
        hip, knee, ankle = self.joints
        return refolded((knee - hip, ankle - knee), self.folding, offsets)


def with_legs_clear(
    body: Body,
    steps: Sequence[Footstep],
    terrain: Terrain | None,
    pose: RigPose,
    instants: Array,
    times: Array,
    solids: Sequence[ArmObstacle],
) -> RigPose:
    """The pose at `instants`, which include the `times` at which the solids are given."""
    for side in SIDES if solids else ():
        leg, watched = _leg_of(body, side, pose), np.searchsorted(instants, times)
        offsets = np.zeros((3, len(instants)), np.float32)
        touching = _depths(body, leg.at(watched), offsets[:, watched], np.arange(len(times)), solids) > LEGS.touch
        for weights in _adjustments([step for step in steps if step.side == side], instants, times[touching]):
            index = np.flatnonzero(weights[watched] > 0)
            at = watched[index]
            offsets += np.outer(_best(body, leg.at(at), offsets[:, at], weights[at], index, solids, terrain), weights)
        if offsets.any():
            pose = _applied(side, pose, leg, offsets)
    return pose


def _adjustments(steps: list[Footstep], instants: Array, touches: Array) -> list[Array]:
    """How much (N,) an offset counts, for each of one foot's stances that has a touch, then for each such swing."""
    stances = [
        curves.ramp(instants, step.lift, step.land) * curves.ramp(instants, following.land, following.lift)
        for step, following in itertools.pairwise(steps)
        if following.lift - step.land < LEGS.longest_stance
        and ((touches > step.lift) & (touches < following.land)).any()
    ]
    swings = [
        np.sin(np.pi * curves.ramp(instants, step.lift, step.land)) * ((instants > step.lift) & (instants < step.land))
        for step in steps
        if ((touches > step.lift) & (touches < step.land)).any()
    ]
    return [*stances, *swings]


def _leg_of(body: Body, side: str, pose: RigPose) -> _Leg:
    thigh, shin, ankle, toes = LEG[side]
    at, level = pose.positions, body.joints[toes][1]

    def carried(role: str, mark: str) -> Array:
        x, _, z = body.marks[side + mark]
        inset = math.copysign(LEGS.foot_radius * body.leg / 2, z)  # the ends of a shoe may come nearer than its sides
        return quat.carry(at[role], pose.rotations[role], np.subtract((x, level, z - inset), body.joints[role]))

    foot = np.stack([carried(ankle, "Heel"), at[toes], carried(toes, "ToeTip")], 1) - at[ankle][:, None]
    other = np.stack([at[role] for role in LEG[opposite(side)][2:]], 1)
    return _Leg(np.array([at[thigh], at[shin], at[ankle]]), -quat.rotate(pose.rotations[thigh], vec.Z), foot, other)


def _depths(body: Body, leg: _Leg, offsets: Array, index: Array, solids: Sequence[ArmObstacle]) -> Array:
    """Metres (N,) by which the leg is too far in, from just above its knee down. Sample n is at the time `index[n]`."""
    thigh, shin = (bone[:, None] for bone in leg.bones(offsets))
    knee, shares = leg.joints[0][:, None] + thigh, np.linspace(0, 1, 7, dtype=np.float32)[:, None]
    points = np.concatenate([knee - thigh * shares[1], knee + shin * shares, knee + shin + leg.foot], 1)
    radii = body.leg * np.repeat([LEGS.shin_radius, LEGS.foot_radius], [8, 3])[:, None]
    gaps = gaps_to(solids, points, index, (knee + shin / 2)[:, 0], 0.65 * body.leg, float(radii.max()))
    return np.asarray((radii - gaps).clip(0).max(0))


def _best(
    body: Body,
    leg: _Leg,
    given: Array,
    weights: Array,
    index: Array,
    solids: Sequence[ArmObstacle],
    terrain: Terrain | None,
) -> Array:
    """The cheapest offset (3,) to add to those `given` (3, n), by these weights (n,)."""
    count, choices = _OFFSETS.shape[1], body.leg * _OFFSETS
    each = leg.at(np.tile(np.arange(len(index)), count))
    offsets = (given[:, None] + choices[..., None] * weights).reshape(3, -1).astype(np.float32)
    hip, ankle = each.joints[0], each.joints[2] + offsets
    depths = (_depths(body, each, offsets, np.tile(index, count), solids) - LEGS.touch / 2).clip(0).reshape(count, -1)
    own = ankle[:, None] + each.foot[:, :2]
    apart = vec.length((own[:, :, None] - each.other[:, None])[::2]).min((0, 1)).reshape(count, -1)
    tangled = (np.minimum(apart[0], LEGS.feet_apart * body.leg) - apart).clip(0).max(1)
    lengths = vec.length(ankle - hip).reshape(count, -1)
    possible = (lengths < np.maximum(lengths[0], LEGS.straightest * body.leg) + LEGS.slack).all(1)
    if terrain:
        x, y, z = ankle[:, None] + each.foot
        levels = terrain.near(y).heights(x, z).reshape(len(x), count, -1)
        possible &= np.abs(levels - levels[:, :1]).max((0, 2)) < LEGS.slack
    costs = vec.length(choices) + LEGS.depth_cost * (depths.max(1) + depths.mean(1)) + LEGS.tangle_cost * tangled
    return np.asarray(choices[:, np.where(possible, costs, np.inf).argmin()])


def _applied(side: str, pose: RigPose, leg: _Leg, offsets: Array) -> RigPose:
    """The foot stays turned as it was."""
    thigh, shin, *foot = LEG[side]
    positions, rotations, moved = dict(pose.positions), dict(pose.rotations), offsets.any(0)
    bones = leg.bones(offsets)
    for role, old, new in zip((thigh, shin), np.diff(leg.joints, axis=0), bones):
        turned = quat.multiply(quat.between(old, new), rotations[role])
        rotations[role] = np.where(moved, turned, rotations[role]).astype(np.float32)
    knee = leg.joints[0] + bones[0]
    positions[shin] = np.where(moved, knee, positions[shin]).astype(np.float32)
    shift = (moved * (knee + bones[1] - leg.joints[2])).astype(np.float32)
    positions |= {role: positions[role] + shift for role in foot}
    return replace(pose, positions=positions, rotations=rotations)
