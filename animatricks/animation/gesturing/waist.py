"""Keeps a hand out of the trunk, as it leaves a resting pose or the trunk turns against it."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from animatricks.animation.gesturing.profiles import ARMS
from animatricks.animation.ik import Rig, refolded
from animatricks.animation.timeline import ARM
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import Body

# Neighbours overlap, since a coarse mesh leaves a gap between the skin of one joint and the next.
_PARTS = {"hips": ("hips",), "spine": ("spine", "chest"), "chest": ("chest", "upperChest")}
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_NORMALS = np.array([np.sin(_ANGLES), np.zeros(16), np.cos(_ANGLES)], np.float32).T
_ALONG_HAND = np.array([0.0, 0.45, 0.85], np.float32)[:, None]  # from the wrist to the fingertip


@lru_cache(maxsize=256)
def _prisms(body: Body) -> dict[str, tuple[Array, float, float]]:
    """Each part's skin from its joint: how far it reaches along each normal, and its lowest and highest point."""
    hulls = {role: np.concatenate([body.hulls[x] for x in parts], 1) for role, parts in _PARTS.items()}
    skins = {role: hull - vec.column(body.joints[role]) for role, hull in hulls.items() if hull.size}
    return {x: ((_NORMALS @ skin).max(1), float(skin[1].min()), float(skin[1].max())) for x, skin in skins.items()}


def clear_the_waist(rig: Rig, side: str, weight: Array, room: Array | float) -> None:
    """Moves a placed arm's hand straight out from the trunk's axis, by `weight` (T,) of what it needs.

    It is given `room` (T,) for its thumb and fingers, in lengths of itself.
    """
    body, (_, upper, lower, hand) = rig.body, ARM[side]
    wrist, soft = rig.positions[hand], ARMS.soft * body.arm
    tip = rig.carried(hand, body.marks[f"{side}Fingertip"])
    points, depth = wrist[:, None] + (tip - wrist)[:, None] * _ALONG_HAND, np.zeros(wrist.shape[1], np.float32)
    margin = body.arm * ARMS.palm + room * vec.length(tip - wrist)
    for role, (reaches, low, high) in _prisms(body).items():
        local = quat.rotate(quat.inverse(rig.rotations[role])[:, None], points - rig.positions[role][:, None])
        within = (reaches[:, None, None] - np.tensordot(_NORMALS, local, 1)).min(0) + margin
        high = min(high, body.joints[upper][1] - body.joints[role][1] - ARMS.skin * body.arm)  # up to the armpits
        level = curves.ramp(local[1], low - ARMS.skin * body.arm, low) * curves.ramp(
            local[1], high + ARMS.skin * body.arm, high
        )
        depth = np.maximum(depth, (within.clip(0) * curves.ramp(within, 0.0, soft) * level).max(0))
    if not (depth := depth * weight).any():
        return
    out = vec.unit(vec.reject(points[:, 1] - rig.positions["spine"], quat.rotate(rig.rotations["spine"], vec.Y)))
    bones = rig.positions[lower] - rig.positions[upper], wrist - rig.positions[lower]
    moved = refolded(bones, quat.rotate(rig.rotations[upper], vec.Z), out * depth)
    share = curves.ramp(depth, 0.0, soft / 4)
    turns = [
        quat.multiply(quat.between(old, old + share * (new - old)), rig.rotations[role])
        for role, old, new in zip((upper, lower), bones, moved)
    ]
    for role, turn in zip((upper, lower, hand), [*turns, rig.rotations[hand]]):
        rig.aim(role, turn)
