"""Arms that swing clear of one body. Captured people are slim, and their arms pass too close for a clothed figure."""

from __future__ import annotations

import math

import numpy as np

from animatricks.animation.clips.profiles import OWN_GAIT
from animatricks.animation.timeline import ARM, SPINE
from animatricks.core.maths import Array, curves, fourier, quat, vec
from animatricks.core.model.body import SIGN, Body

_PHASES = np.arange(24) / 24
_KNUCKLES = 2.0  # times as far from the wrist as the middle of the palm, with the fingers curled
_TRIES = np.linspace(0, OWN_GAIT.most_turned_out, 17)


def calmed(series: dict[str, Array], side: str, most: float) -> dict[str, Array]:
    """An arm's series (3, S, 1 + harmonics), scaled until it swings through no more than `most`, trunk included."""
    _, upper, lower, _ = ARM[side]
    chain = ("hips", *SPINE, *ARM[side][:2])
    arm = quat.multiply(*(quat.from_rotvec(fourier.evaluate(series[role], _PHASES)) for role in chain))
    _, up, ahead = quat.rotate(arm, (SIGN[side], 0.0, 0.0))
    # The trunk's part stays, so the arm's must shrink by more than the whole.
    share = (most / np.ptp(np.arctan2(ahead, -up), axis=-1).clip(most))[:, None] ** 1.3
    return {x: np.concatenate([series[x][..., :1], share * series[x][..., 1:]], -1) for x in (upper, lower)}


def clear_of_body(body: Body, series: dict[str, Array], side: str, hanging: float = -1.0) -> Array:
    """The upper arm's series (3, S, 1 + harmonics), turned out from the belly, and `hanging` radians from the hip."""
    sign, (_, shoulder, elbow, wrist) = SIGN[side], ARM[side]
    clavicle, upper, lower = (quat.from_rotvec(fourier.evaluate(series[x], _PHASES)) for x in ARM[side][:3])
    arm = quat.multiply(clavicle, upper)  # (4, S, phases) on the chest
    bone, forearm = (quat.rotate(each, (sign, 0.0, 0.0)) for each in (arm, quat.multiply(arm, lower)))
    to_wrist = body.distance(shoulder, elbow) * bone + body.distance(elbow, wrist) * forearm

    out, _, ahead = to_wrist / body.arm
    lacking = (math.sin(hanging) - sign * out) * curves.ramp(np.abs(ahead), 0.6, 0.2)
    lifted = quat.about(vec.Z, sign * lacking.max(-1, keepdims=True).clip(0))

    to_knuckles = to_wrist + _KNUCKLES * math.dist(body.joints[wrist], body.marks[f"{side}Palm"]) * forearm
    hand = quat.rotate(lifted, np.concatenate([to_wrist, to_knuckles], -1))
    depths = _depths(body, side, vec.turn(hand[..., None], sign * _TRIES)).max(1)  # (S, tries)
    turned = quat.about(vec.Y, sign * _TRIES[(depths + 1e-3 * _TRIES).argmin(-1)][:, None])
    change = quat.to_rotvec(quat.multiply(quat.inverse(clavicle), turned, lifted, arm)) - quat.to_rotvec(upper)
    return np.asarray(series[shoulder] + fourier.to_series(change, series[shoulder].shape[-1] - 1))


def _depths(body: Body, side: str, points: Array) -> Array:
    """Metres by which points (3, ...), from the shoulder, lie in a rounded box about the front of the trunk."""
    hulls = [body.hulls[role] for role in SPINE if role in body.hulls]
    if not hulls:
        return np.zeros(points.shape[1:])
    skin, room = np.concatenate(hulls, 1), OWN_GAIT.hand_room * body.arm
    (x, _, z), middle = body.joints[ARM[side][1]], (skin[2].max() + skin[2].min()) / 2
    width, depth = min(np.abs(skin[0]).max(), abs(x)) + room, skin[2].max() - middle + room
    across, ahead = (points[0] + x) / width, (points[2] + z - middle) / depth
    inside = (1 - np.cbrt(np.abs(across) ** 3 + np.abs(ahead) ** 3)).clip(0) * depth
    return np.asarray(inside * (ahead > 0) * (points[1] > -0.9 * body.arm))
