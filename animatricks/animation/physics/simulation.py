"""The figure under a supervisor, from one state to the end of its controllers' work."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from animatricks.animation.physics import anatomy, footing
from animatricks.animation.physics.anatomy import INDEX
from animatricks.animation.physics.figure import STEP, Surroundings, build_model, wxyz
from animatricks.animation.physics.footing import FREE, CatchStep, Stance
from animatricks.animation.physics.profiles import RAGDOLL, SUPERVISOR
from animatricks.animation.physics.sensors import BODY, Reading, across, holds, read_sensors
from animatricks.animation.timeline import ControllerSpan
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import SIDES, Body, opposite
from animatricks.core.model.controller import Controller, ControllerState

RATE = 120  # decisions and samples a second


@dataclass(frozen=True, eq=False)
class Poses:
    """The figure at RATE."""

    position: Array  # (3, T) of the pelvis
    rotation: Array  # (4, T)
    angles: Array  # (hinges, T)


@dataclass(frozen=True, eq=False)
class Followed:
    """An animation that a controller which stands for good takes its targets from."""

    poses: Poses
    over: Array  # (3, T) its centre of mass
    lifted: Mapping[str, Array]  # by side, (T,): whether that foot is off the ground


@dataclass(frozen=True, eq=False)
class ControlTask:
    pool: Sequence[Controller]  # in the order that they are asked
    seconds: float | None = None  # or until one succeeds and none that has an end is wanted
    push: Vec3 = (0.0, 0.0, 0.0)  # metres a second that a shove at the chest gives the whole body
    followed: Followed | None = None


@dataclass(frozen=True, eq=False)
class Simulated:
    poses: Poses
    spans: tuple[ControllerSpan, ...]
    torques: Array  # (hinges, T)
    is_standing: bool


class _Control:
    """The controller that is in charge, and the state that it is in."""

    def __init__(self, controller: Controller, reading: Reading, time: float) -> None:
        self.controller, self.began = controller, time
        self.is_mirrored = holds(controller.mirrored_when, reading.sensors)
        self.state, self.entered = controller.states[0], time
        self.start: tuple[Array, Reading] | None = None  # the targets and the reading as the state began

    def sensors(self, reading: Reading, time: float) -> dict[str, float]:
        return (across(reading.sensors) if self.is_mirrored else reading.sensors) | {"time": time - self.entered}

    def outcome(self, reading: Reading, time: float) -> str | None:
        """Moves on to the next state if it is due. Says how its span ends, if it does."""
        sensors, states = self.sensors(reading, time), self.controller.states
        if holds(self.controller.fails, sensors):
            return "failed"
        if time - self.entered < self.state.seconds - 1e-9 and not holds(self.state.until, sensors):
            return None
        later = [x for x in states if x.name == self.state.then] or states[states.index(self.state) + 1 :]
        if not later:
            return "succeeded" if holds(self.controller.succeeds, sensors) else "failed"
        self.state, self.entered, self.start = later[0], time, None
        return None

    def targets(self, before: Array, angles: Array, reading: Reading, time: float) -> Array:
        if self.start is None:
            self.start = (angles if self.state.hold else before).copy(), reading
        wanted = self.start[0].copy()
        for name, angle in self.state.pose.items():
            name, sign = anatomy.mirrored(name) if self.is_mirrored else (name, 1.0)
            wanted[INDEX[name]] = sign * angle
        share = curves.ramp(time - self.entered + 1 / RATE, 0, self.state.ease)
        return np.asarray(self.start[0] + (wanted - self.start[0]) * share)

    @property
    def swinging(self) -> str | None:
        return self.state.step and (opposite(self.state.step) if self.is_mirrored else self.state.step)


def _is_endless(state: ControllerState) -> bool:
    return state.seconds == math.inf and not state.until


class _Run:
    def __init__(self, body: Body, model: Any, start: Poses, task: ControlTask) -> None:
        self.body, self.model, self.task, self.data = body, model, task, mujoco.MjData(model)
        self._gains = model.actuator_gainprm[:, 0].copy(), model.actuator_biasprm[:, 2].copy()
        before, now = (np.r_[start.position[:, k], wxyz(start.rotation[:, k]), start.angles[:, k]] for k in (-2, -1))
        self.data.qpos[:] = now
        mujoco.mj_differentiatePos(model, self.data.qvel, 1 / RATE, before, now)
        self._kinds, self._overlaps = model.geom_contype.copy(), self._overlapping()
        self.part_limbs()
        self.targets, self.spans = self.angles.copy(), list[ControllerSpan]()
        self.control: _Control | None = None

    @property
    def angles(self) -> Array:
        return np.asarray(self.data.qpos[FREE + 1 :])

    def _overlapping(self) -> list[list[int]]:
        mujoco.mj_forward(self.model, self.data)
        pairs = self.data.contact.geom[self.data.contact.dist < -RAGDOLL.overlap].tolist()
        return [pair for pair in pairs if self.model.geom_bodyid[pair].all()]

    def part_limbs(self) -> None:
        """A hull is fuller than the skin. A limb that starts inside another would be flung out, so it may pass."""
        model, data = self.model, self.data
        self._overlaps = [pair for pair in self._overlaps if mujoco.mj_geomDistance(model, data, *pair, 0.01, None) < 0]
        model.geom_contype[:] = self._kinds
        model.geom_contype[[geom for pair in self._overlaps for geom in pair]] = 0

    def supervise(self, reading: Reading, time: float) -> bool:
        """The first controller whose preconditions hold takes over from one that has ended. False once all is done."""
        if self.control and (outcome := self.control.outcome(reading, time)):
            self.end_span(time, outcome)
        if self.control is None:
            # One that has just succeeded may go again only if it is needed: a step, and then another.
            spent = {x.controller for x in self.spans[-1:] if x.outcome == "failed" or not self._is_unsteady(reading)}
            sensors = reading.sensors | {"time": time}
            chosen = next((x for x in self.task.pool if x.name not in spent and holds(x.when, sensors)), None)
            self.control = _Control(chosen, reading, time) if chosen else None
        if self.task.seconds is not None:
            return time < self.task.seconds - 1e-9
        if self.control:
            is_still = reading.sensors["speed"] < SUPERVISOR.rest_speed and time > 2 * SUPERVISOR.push_lasts
            return time < SUPERVISOR.longest and not (is_still and _is_endless(self.control.state))
        last, is_moving = self.spans[-1] if self.spans else None, reading.sensors["speed"] > SUPERVISOR.rest_speed
        return not last or (last.outcome == "failed" and time < last.end + SUPERVISOR.settling and is_moving)

    @staticmethod
    def _is_unsteady(reading: Reading) -> bool:
        return reading.sensors["margin"] < 0 and reading.sensors["height"] > SUPERVISOR.standing_height

    def end_span(self, time: float, outcome: str) -> None:
        if self.control:
            self.spans.append(
                ControllerSpan(self.control.controller.name, round(self.control.began, 3), round(time, 3), outcome)
            )
        self.control = None

    def act(self, reading: Reading, tick: int) -> None:
        control, model, data, time = self.control, self.model, self.data, tick / RATE
        stiffness = max(control.state.stiffness, 1e-3) if control else RAGDOLL.limp
        model.actuator_gainprm[:, 0] = gains = self._gains[0] * stiffness
        model.actuator_biasprm[:, 1], model.actuator_biasprm[:, 2] = -gains, self._gains[1] * math.sqrt(stiffness)
        if control:
            self.targets = control.targets(self.targets, self.angles, reading, time)
        data.ctrl[:] = self.targets
        if control and control.state.balance:
            stance = self._stance(control, reading, tick)
            torques = footing.leg_torques(self.body, model, data, reading, stance, self.targets)
            # For a leg, the target that makes its motor give just that torque.
            neutral = self.angles - model.actuator_biasprm[:, 2] * data.qvel[FREE:] / gains
            data.ctrl[:] = np.where(footing.IN_LEGS, neutral, self.targets) + torques / gains
        lasts = SUPERVISOR.push_lasts
        shove = 2 * math.sin(math.pi * (time + 0.5 / RATE) / lasts) ** 2 / lasts * (time < lasts)
        data.xfrc_applied[BODY["chest"], :3] = model.body_subtreemass[1] * shove * np.array(self.task.push)
        mujoco.mj_step(model, data, round(1 / RATE / STEP))

    def _stance(self, control: _Control, reading: Reading, tick: int) -> Stance:
        assert control.start is not None
        task, began, swinging = self.task, control.start[1], control.swinging
        if task.followed and _is_endless(control.state):
            poses, now = task.followed.poses, min(tick, task.followed.over.shape[1] - 1)
            self.targets = poses.angles[:, now]
            sides = [side for side in SIDES if not task.followed.lifted[side][now]] or list(SIDES)
            return Stance(sides, poses.rotation[:, now], poses.position[1, now], task.followed.over[:, now])
        step = (
            CatchStep(swinging, began.soles[swinging], tick / RATE - control.entered, control.state.ease)
            if swinging
            else None
        )
        sides = [side for side in SIDES if side != swinging]
        if control.state.upright:
            return Stance(sides, quat.about(vec.Y, float(vec.heading_of(began.ahead))), None, step=step)
        return Stance(sides, began.pelvis[1], began.pelvis[0][1], step=step)


def simulate(
    body: Body, clavicles: Mapping[str, Array], around: Surroundings, start: Poses, task: ControlTask
) -> Simulated:
    """From the last of `start`'s poses, with the velocity from the one before."""
    run = _Run(body, build_model(body, clavicles, around), start, task)
    states, torques = [], []
    for tick in range(round(((task.seconds or SUPERVISOR.longest) + 1) * RATE)):
        mujoco.mj_forward(run.model, run.data)
        mujoco.mj_subtreeVel(run.model, run.data)
        reading = read_sensors(body, run.model, run.data)
        states.append(run.data.qpos.copy())
        torques.append(run.data.actuator_force.copy())
        if not run.supervise(reading, tick / RATE):
            break
        if not run.control and not run.spans:
            names = " or ".join(f"'{each.name}'" for each in task.pool)
            raise NoPlanError(f"the controller {names} cannot begin from this pose", "See its `when` in the library.")
        run.part_limbs()
        run.act(reading, tick)
    if run.data.warning.number.any():
        raise NoPlanError("the simulation became unstable", "Leave more room round the character, or push more gently.")
    is_endless = run.control is not None and (task.seconds is not None or _is_endless(run.control.state))
    run.end_span((len(states) - 1) / RATE, "succeeded" if is_endless else "failed")
    rows = np.array(states).T
    poses = Poses(rows[:3], np.roll(rows[3:7], -1, 0), rows[7:])
    is_standing = reading.sensors["height"] > SUPERVISOR.standing_height
    return Simulated(poses, tuple(run.spans), np.array(torques).T, is_standing)
