"""An arm that carries something: it swings from the shoulder if the thing hangs, or cushions it against the walk."""

from __future__ import annotations

import numpy as np

from animatricks.animation.biped.profiles import CARRYING
from animatricks.animation.ik import Frame, Handle, Rig, compose, from_palm, relative
from animatricks.animation.locomotion import LocomotionCurves
from animatricks.animation.timeline import ARM, LEG, Move
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIGN


def carrying(
    rig: Rig, side: str, hand: Handle, palm: Frame, root: Frame, motion: LocomotionCurves, times: Array
) -> Frame:
    """The hand's target, as its load changes it. The arm must be placed as it would swing with none."""
    moving = curves.ramp(motion.at(motion.speed, times), *CARRYING.speeds).astype(np.float32)
    load = hand.load(times)
    if moving.any():
        unloaded = moving if load is None else moving * (1 - load[0]) * (1 - load[-1])
        palm = palm[0] + _with_the_shoulder(rig, side, hand, unloaded, times), palm[1]
    if load is None:
        return palm
    hangs, swing, depth, _, cushion = load
    if cushion.any():
        steady = compose(root, (vec.column(rig.body.joints["hips"]), quat.identity(1)))
        level = compose(steady, relative(rig.frame("hips"), palm))[0]
        palm = palm[0] + (level - palm[0]) * cushion * moving, palm[1]
    # Squared, since the move itself brings the arm most of the way down.
    return _hung(rig, side, palm, root, hangs**2, swing * moving, depth) if hangs.any() else palm


def _with_the_shoulder(rig: Rig, side: str, hand: Handle, weight: Array, times: Array) -> Array | float:
    """The shift (3, T) of a hand that rides on the hips. They turn against the shoulders, and would pump its elbow."""
    moves = [span.drive for span in hand.placing.driving if isinstance(span.drive, Move)]
    on_hips = np.array([(x.start.frame == "hips", x.target.frame == "hips") for x in moves], np.float32).T
    if not on_hips.any():
        return 0.0

    def riding(which: Array, times: Array) -> Array:
        before, after = on_hips[:, which]
        return np.asarray(before + (after - before) * hand.placing.motions.progress(which, times))[None]

    ahead = quat.rotate(rig.rotations["hips"], vec.Z)
    middle = rig.carried("upperChest", (0.0, *rig.body.joints[ARM[side][1]][1:]))
    lead = vec.dot(rig.positions[ARM[side][1]] - middle, ahead)
    return np.asarray(ahead * CARRYING.with_shoulder * lead * weight * hand.placing.while_driven(riding, 1, times))


def _hung(rig: Rig, side: str, palm: Frame, root: Frame, hangs: Array, swing: Array, depth: Array) -> Frame:
    body, (_, upper, _, hand) = rig.body, ARM[side]
    shoulder, undo = rig.positions[upper], quat.inverse(root[1])
    free = quat.rotate(undo, rig.positions[hand] - shoulder)
    pitch = np.arctan2(free[2], -free[1]) - CARRYING.usual_pitch
    turn = quat.about(quat.rotate(root[1], vec.X), -swing * CARRYING.widest * np.tanh(pitch / CARRYING.widest))
    rotation = quat.multiply(turn, palm[1])
    to_wrist = quat.rotate(rotation, from_palm(body, side, body.joints[hand]))
    reach = quat.rotate(turn, palm[0] - shoulder) + to_wrist + _off_the_leg(rig, side, depth) * hangs
    # However the trunk leans or bobs, the arm stays as straight, unless that would put the thing through the floor.
    drop = np.sqrt(((CARRYING.extension * body.arm) ** 2 - reach[0] ** 2 - reach[2] ** 2).clip((body.arm / 2) ** 2))
    soft, lowest = CARRYING.floor_ease, root[0][1] + depth - shoulder[1] + to_wrist[1]
    reach[1] += (lowest + soft * np.logaddexp(0, (-drop - lowest) / soft) - reach[1]) * hangs
    return shoulder + reach - to_wrist, rotation


def _off_the_leg(rig: Rig, side: str, depth: Array) -> Array:
    """The shift (3, T) that keeps the thing beside a knee that is further out than in the T-pose."""
    body, (thigh, shin, *_) = rig.body, LEG[side]
    outward = SIGN[side] * quat.rotate(rig.rotations["hips"], vec.X)
    spread, soft = vec.dot(rig.positions[shin] - rig.positions[thigh], outward), CARRYING.knee_ease
    beside = (CARRYING.down_the_thigh + depth / body.distance(thigh, shin)).clip(0, 1)
    return np.asarray(outward * beside * soft * np.logaddexp(0, spread / soft))
