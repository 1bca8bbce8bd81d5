"""How a model's feet meet the floor: flat soles are laid flat, and heels stand as they were modelled."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array, quat
from animatricks.core.model.body import FLAT_SLOPE, SIDES, Body
from animatricks.rigging.measuring.marks import feet, find_soles
from animatricks.rigging.measuring.surface import SkinSurface
from animatricks.rigging.skeleton import ByRole

_LEAST_TILT = 7  # degrees; less is the curve of a sole
_SOLE = 0.015  # legs above the floor
_ANY_WAY = np.radians(np.mgrid[-60:61:1.0, -20:21:4.0].reshape(2, -1))  # pitch and roll
_ROCKING = np.radians(np.mgrid[-_LEAST_TILT : _LEAST_TILT + 0.1 : 0.25, 0:1].reshape(2, -1))


def level_feet(surface: SkinSurface, at: ByRole, turns: ByRole) -> ByRole:
    """New turns for feet whose soles are tilted. A heeled shoe only rocks until its heel and its ball both touch."""
    levelled: ByRole = {}
    for side in SIDES:
        points = surface.part(feet(side)).owned
        if points.shape[1] < 4:
            continue
        _, height, z = at[f"{side}Foot"]
        is_high = height - points[1].min() > FLAT_SLOPE * (points[2].max() - z)
        if (tilt := _resting_tilt(points, _ROCKING) if is_high else None) is None:
            tilt = _resting_tilt(points[:, :: 1 + points.shape[1] // 600], _ANY_WAY)
            if tilt is None or math.cos(tilt[0]) * math.cos(tilt[1]) >= math.cos(math.radians(_LEAST_TILT)):
                continue
        if tilt.any():
            flatten = quat.inverse(quat.from_euler(tilt, "XZ"))
            levelled |= {role: quat.multiply(flatten, turns[role]) for role in feet(side) if role in turns}
    return levelled


def _resting_tilt(points: Array, tilts: Array) -> Array | None:
    """Like a dropped shoe, a foot rests when its middle is lowest. None if that is at the edge of the tilts (2, N)."""
    downs = quat.rotate(quat.from_euler(tilts, "XZ"), (0.0, -1.0, 0.0))
    best = tilts[:, (downs.T @ (points - (points.min(1) + points.max(1))[:, None] / 2)).max(1).argmin()]
    return None if ((np.abs(best) >= tilts.max(1)) & (best != 0)).any() else np.asarray(best)


def with_stiff_soles(body: Body, surface: SkinSurface) -> Body:
    """A platform that the toe joints do not bend rolls over its front edge, as if the model had none."""
    toes = {feet(side)[1]: feet(side)[0] for side in SIDES}
    if not body.heeled or not toes.keys() <= body.roles.keys():
        return body
    _, heights, depths = surface.points
    under_toes = (heights < _SOLE * body.leg) & (depths > body.joints["leftToes"][2])
    if (under_toes & surface.carried_by(toes)).sum() >= (under_toes & surface.carried_by(toes.values())).sum():
        return body
    roles = {role: node for role, node in body.roles.items() if role not in toes}
    followers = {node: toes.get(role, role) for node, role in body.followers.items()}
    followers |= {body.roles[role]: foot for role, foot in toes.items()}
    joints = {role: np.array(place) for role, place in body.joints.items()}
    return replace(body, roles=roles, followers=followers, soles=find_soles(surface, joints, roles))
