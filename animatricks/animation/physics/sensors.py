"""What a controller can know of the figure. Lengths are in legs, so that one controller suits every size."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from animatricks.animation.ik import sole_middle
from animatricks.animation.physics.profiles import BALANCE
from animatricks.core.maths import Array
from animatricks.core.model.body import SIDES, Body
from animatricks.core.model.controller import LINKS, Condition
from animatricks.core.model.gait import GRAVITY

BODY = {name: index for index, name in enumerate(LINKS, 1)}  # MuJoCo's numbers; 0 is the world
_SET_ONLY = np.array([1, 0, 0, 0, 0, 0], np.uint8)  # by group of shapes; the figure's is 1
_ACROSS = ("aside", "heading_aside", "left_further", "left_up")


@dataclass(frozen=True, eq=False)
class Reading:
    sensors: dict[str, float]
    centre: Array  # (3,) of mass
    capture: Array  # (3,) on the ground: with the weight borne there, the centre of mass would come to rest above it
    soles: dict[str, Array]  # the middle of each
    floors: dict[str, float]  # the ground's height under each, and its normal
    normals: dict[str, Array]
    pelvis: tuple[Array, Array]  # position and rotation
    left: Array  # level unit vectors
    ahead: Array


def read_sensors(body: Body, model: Any, data: Any) -> Reading:
    frames, centre, velocity = data.xmat.reshape(-1, 3, 3), data.subtree_com[1].copy(), data.subtree_linvel[1]
    feet = {side: BODY[f"{side}_foot"] for side in SIDES}
    soles = {side: data.xpos[foot] + frames[foot] @ sole_middle(body, side) for side, foot in feet.items()}
    pairs = model.geom_bodyid[data.contact.geom]
    touching = set(pairs[pairs.min(1) == 0].max(1).tolist())
    ground = min(soles["left"][1], soles["right"][1], _ground_under(model, data, centre)[0])
    left = frames[1][:, 0] * (1, 0, 1)
    left = left / max(math.hypot(*left), 1e-9)
    ahead, height = np.array([-left[2], 0.0, left[0]]), max(centre[1] - ground, 0.05 * body.leg)
    capture = centre + velocity * math.sqrt(height / GRAVITY)
    capture[1] = ground
    middle, chest = (soles["left"] + soles["right"]) / 2, frames[BODY["chest"]]
    low = ground + BALANCE.bearing_height
    bearing = [soles[side] for side, foot in feet.items() if foot in touching or soles[side][1] < low]
    sensors = {name: float(index in touching) for name, index in BODY.items()} | {
        "height": height / body.leg,
        "speed": math.hypot(*velocity) / math.sqrt(GRAVITY * body.leg),
        "ahead": (centre - middle) @ ahead / body.leg,
        "aside": (centre - middle) @ left / body.leg,
        "heading_ahead": (capture - middle) @ ahead / body.leg,
        "heading_aside": (capture - middle) @ left / body.leg,
        "margin": _margin(body, bearing, capture, left, ahead),
        "left_further": (math.dist(soles["left"], capture) - math.dist(soles["right"], capture)) / body.leg,
        "upright": chest[1, 1],
        "face_up": (chest[1, 2] + frames[1][1, 2]) / 2,
        "left_up": (chest[1, 0] + frames[1][1, 0]) / 2,
        "down": float(not touching.isdisjoint(BODY[name] for name in ("pelvis", "abdomen", "chest"))),
    }
    under = {side: _ground_under(model, data, sole) for side, sole in soles.items()}
    floors, normals = {side: x[0] for side, x in under.items()}, {side: x[1] for side, x in under.items()}
    pelvis = data.xpos[1].copy(), np.roll(data.xquat[1], -1)
    return Reading(sensors, centre, capture, soles, floors, normals, pelvis, left, ahead)


def _ground_under(model: Any, data: Any, point: Array) -> tuple[float, Array]:
    normal, above = np.array([0.0, 1.0, 0.0]), 0.1
    depth = mujoco.mj_ray(
        model, data, point + above * normal, -normal, _SET_ONLY, True, -1, np.empty(1, np.int32), normal
    )
    return (point[1] + above - depth, normal) if depth >= 0 else (point[1], np.array([0.0, 1.0, 0.0]))


def nearest_between(first: Array, second: Array, point: Array) -> float:
    """The share of the way from one place to the other that is nearest to a point, seen from above."""
    line = (second - first)[::2]
    return min(max(float((point - first)[::2] @ line) / max(float(line @ line), 1e-9), 0.0), 1.0)


def half_sole(body: Body) -> tuple[float, float, float]:
    """Metres from a sole's middle to its side, its heel and its toes, as far as they can bear weight."""
    length = body.marks["leftToeTip"][2] - body.marks["leftHeel"][2]
    return BALANCE.sole_side * length, BALANCE.sole_heel * length, BALANCE.sole_toes * length


def _margin(body: Body, soles: list[Array], capture: Array, left: Array, ahead: Array) -> float:
    """How far inside the support the capture point is, taking that as a sole swept from one foot to the other."""
    if not soles:
        return -1.0
    offset = capture - (soles[0] + nearest_between(soles[0], soles[-1], capture) * (soles[-1] - soles[0]))
    side, heel, toes = half_sole(body)
    return float(min(side - abs(offset @ left), toes - offset @ ahead, heel + offset @ ahead)) / body.leg


def across(sensors: dict[str, float]) -> dict[str, float]:
    """As a mirrored controller reads them."""
    swapped = {f"{a}_{x[len(b) + 1 :]}": sensors[x] for a, b in (SIDES, SIDES[::-1]) for x in LINKS if x.startswith(b)}
    return sensors | swapped | {name: -sensors[name] for name in _ACROSS}


def holds(condition: Condition, sensors: dict[str, float]) -> bool:
    return any(all((sensors[test.sensor] > test.value) == test.is_above for test in part) for part in condition)
