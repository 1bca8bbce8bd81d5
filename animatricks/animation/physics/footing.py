"""Standing and stepping: the leg torques that bear the weight, keep it over the feet, and swing a foot to catch it.

They are found by inverse dynamics, with the ground able only to push, within friction, on the soles' corners. The
joints get them by having their targets moved, so all force on the figure is still that of its own PD motors.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from animatricks.animation.ik import sole_middle
from animatricks.animation.physics.profiles import BALANCE, TASKS
from animatricks.animation.physics.sensors import BODY, Reading, half_sole
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIGN, Body, opposite
from animatricks.core.model.controller import FREEDOMS
from animatricks.core.model.gait import GRAVITY

FREE = 6  # the pelvis's degrees of freedom, which come first and have no motor
IN_LEGS = np.array([name.partition(".")[0].endswith(("hip", "knee", "ankle")) for name in FREEDOMS])
_PUSHES = np.array(  # the edges of a cone of friction
    [(x * BALANCE.friction, 1, z * BALANCE.friction) for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1))]
)


@dataclass(frozen=True, eq=False)
class CatchStep:
    side: str
    start: Array  # of its sole's middle
    elapsed: float
    seconds: float


@dataclass(frozen=True, eq=False)
class Stance:
    """What is wanted of the legs."""

    sides: list[str]  # that bear weight
    rotation: Array  # (4,) of the pelvis
    height: float | None  # of the pelvis; None for as high as the legs allow
    over: Array | None = None  # where the centre of mass is to rest; by default midway between the feet
    step: CatchStep | None = None


class _Aims:
    """Weighted linear equations in the accelerations and the ground's pushes, the latter in body weights."""

    def __init__(self, model: Any, data: Any, pushes: int) -> None:
        self._model, self._data, self._pushes, self._rows = model, data, pushes, list[Array]()

    def add(self, weight: float, wanted: Array, of_motion: Array | None = None, of_pushes: Array | None = None) -> None:
        count, size = len(wanted), self._model.nv
        self._rows.append(rows := np.zeros((count, size + self._pushes + 1)))
        rows[:, :size], rows[:, size:-1] = 0 if of_motion is None else of_motion, 0 if of_pushes is None else of_pushes
        rows[:, -1] = wanted
        rows *= weight

    def pursue(self, aim: tuple[float, float], jacobian: Array, error: Array, more: Array | float = 0.0) -> None:
        """Critically damped, with `more` acceleration on top."""
        weight, rate = aim
        self.add(weight, rate**2 * error - 2 * rate * jacobian @ self._data.qvel + more, jacobian)

    def solved(self) -> tuple[Array, Array]:
        """The accelerations are free, so they are projected out, and the pushes found alone."""
        from scipy.optimize import nnls  # slow to import

        rows, size = np.concatenate(self._rows), self._model.nv
        upper = np.asarray(np.linalg.qr(rows, "r"))
        pushes = nnls(upper[size:, size:-1], upper[size:, -1], maxiter=1000)[0]
        return np.linalg.solve(upper[:size, :size], upper[:size, -1] - upper[:size, size:-1] @ pushes), pushes


def _jacobians(model: Any, data: Any, point: Array, link: int) -> tuple[Array, Array, Array]:
    """Of a point's velocity and its link's spin, (3, freedoms), and the point's acceleration at constant velocities."""
    moving, turning, changing = np.empty((3, 3, model.nv))
    mujoco.mj_jac(model, data, moving, turning, point, link)
    mujoco.mj_jacDot(model, data, changing, None, point, link)
    return moving, turning, changing @ data.qvel


def _turn_to(data: Any, link: int, rotation: Array) -> Array:
    return quat.to_rotvec(quat.multiply(rotation, quat.inverse(np.roll(data.xquat[link], -1))))


def leg_torques(body: Body, model: Any, data: Any, reading: Reading, stance: Stance, targets: Array) -> Array:
    """(hinges,): all that the legs are to exert, and for the other joints what holds up their own weight."""
    weight, (side, heel, toes) = model.body_subtreemass[1] * GRAVITY, half_sole(body)
    corners = BALANCE.safe_edge * np.array([(x, 0, z) for x in (-side, side) for z in (-heel, toes)])
    aims, ground, jacobian = _Aims(model, data, 16 * len(stance.sides)), [], np.empty((3, model.nv))
    for own in stance.sides:
        foot, sole = BODY[f"{own}_foot"], reading.soles[own]
        frame = data.xmat[foot].reshape(3, 3)
        for corner in sole + corners @ frame.T:
            mujoco.mj_jac(model, data, jacobian, None, corner, foot)
            ground.append(weight * _PUSHES @ jacobian)
        moving, turning, drift = _jacobians(model, data, sole, foot)
        aims.pursue(TASKS.planted, moving, np.array([0, min(reading.floors[own] - sole[1], 0), 0]), -drift)
        aims.pursue(TASKS.flat, turning, vec.cross(frame[:, 1], reading.normals[own]))
    pushing, inertia = np.concatenate(ground).T, np.empty((model.nv, model.nv))
    mujoco.mj_fullM(model, data, inertia)
    aims.add(TASKS.dynamics * GRAVITY / weight, -data.qfrc_bias[:FREE], inertia[:FREE], -pushing[:FREE])
    aims.add(TASKS.even_load * GRAVITY, np.zeros(pushing.shape[1]), None, np.eye(pushing.shape[1]))

    middle = np.mean([reading.soles[own] for own in stance.sides], 0)
    over = middle if stance.over is None else stance.over
    pressure = reading.capture + BALANCE.eagerness * (reading.capture - over)
    pressure = middle + on_sole(body, reading, pressure - middle) if stance.step else pressure
    sway = (reading.centre - pressure)[::2] * GRAVITY / (reading.sensors["height"] * body.leg)
    aims.add(TASKS.over_feet, sway, None, GRAVITY * pushing[:3:2] / weight)

    ankles = {own: data.xpos[BODY[f"{own}_foot"]] for own in stance.sides}
    if stance.step:
        ankles[stance.step.side] = _swing(body, model, data, reading, stance.step, aims)
    moving, turning, _ = _jacobians(model, data, data.xpos[1], 1)
    rise = _headroom(body, data, ankles) if stance.height is None else stance.height - data.xpos[1, 1]
    aims.pursue(TASKS.height, moving[1:2], np.array([rise]))
    aims.pursue(TASKS.pelvis, turning, _turn_to(data, 1, stance.rotation))
    hinges, errors = np.eye(model.nv)[FREE:], targets - data.qpos[FREE + 1 :]
    is_free = IN_LEGS & ~np.array([name.startswith(tuple(ankles)) for name in FREEDOMS])
    for aim, chosen in ((TASKS.trunk, ~IN_LEGS), (TASKS.legs, IN_LEGS & ~is_free), (TASKS.free_leg, is_free)):
        aims.pursue(aim, hinges[chosen], errors[chosen])

    accelerations, pushes = aims.solved()
    for_legs = np.where(IN_LEGS, (inertia @ accelerations - pushing @ pushes)[FREE:], 0)
    return np.asarray(for_legs + data.qfrc_bias[FREE:])


def on_sole(body: Body, reading: Reading, offset: Array) -> Array:
    """The level offset from a sole's middle that is nearest to this one and can bear weight."""
    side, heel, toes = (BALANCE.safe_edge * each for each in half_sole(body))
    aside, ahead = min(max(offset @ reading.left, -side), side), min(max(offset @ reading.ahead, -heel), toes)
    return np.asarray(reading.left * aside + reading.ahead * ahead)


def _headroom(body: Body, data: Any, ankles: dict[str, Array]) -> float:
    """Metres that the pelvis may rise, or if negative must sink, for each leg to reach its ankle."""
    reaches = (ankle - data.xpos[BODY[f"{side}_thigh"]] for side, ankle in ankles.items())
    longest = BALANCE.straightest * body.leg
    return float(min(math.sqrt(max(longest**2 - x * x - z * z, 0.5 * longest**2)) + y for x, y, z in reaches))


def _swing(body: Body, model: Any, data: Any, reading: Reading, step: CatchStep, aims: _Aims) -> Array:
    """Aims a foot a little beyond where the capture point will be. Gives about where its ankle is to reach."""
    standing, outwards = reading.soles[opposite(step.side)], SIGN[step.side] * reading.left
    away, left = (reading.capture - standing) * (1, 0, 1), max(step.seconds - step.elapsed, 0.0)
    # Until the foot lands, the capture point runs away from the standing sole's edge ever faster.
    growth, edge = (
        math.exp(math.sqrt(GRAVITY / (reading.sensors["height"] * body.leg)) * left),
        on_sole(body, reading, away),
    )
    way = BALANCE.overstep * (edge + (away - edge) * growth) + BALANCE.step_widening * body.leg * outwards
    way += outwards * max(BALANCE.narrowest_step * body.leg - way @ outwards, 0.0)
    goal = standing + way * min(1.0, BALANCE.longest_step * body.leg / math.hypot(*way))

    def sole_at(elapsed: float) -> Array:
        done = elapsed / step.seconds
        lift = BALANCE.step_lift * body.leg * (math.sin(math.pi * done) if done < 1 else math.pi * (1 - done))
        return np.asarray(step.start + (goal - step.start) * curves.smoothstep(done) + (0, lift, 0))

    foot, sole, tick = BODY[f"{step.side}_foot"], reading.soles[step.side], 0.01
    now, soon, later = (sole_at(step.elapsed + k * tick) for k in range(3))
    moving, turning, drift = _jacobians(model, data, sole, foot)
    feed_forward = (2 * TASKS.swing[1] * (soon - now) + (later - 2 * soon + now) / tick) / tick
    aims.pursue(TASKS.swing, moving, now - sole, feed_forward - drift)
    level = quat.about(vec.Y, float(vec.heading_of(reading.ahead)))
    aims.pursue(TASKS.swing_level, turning, _turn_to(data, foot, level))
    _, below, forwards = sole_middle(body, step.side)
    gained = left * data.subtree_linvel[1] * (1, 0, 1)  # by the hip, before the foot lands
    return np.asarray(goal - (0, below, 0) - forwards * reading.ahead - gained)
