"""The simulated figure as an Anim. It takes over from the solved pose, and its motion becomes a span like any other."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.anims import Anim, CharacterState, Solids
from animatricks.animation.ik import Rig, centre_of_mass, shifted_hips
from animatricks.animation.physics import anatomy
from animatricks.animation.physics.dragging import stop_dragging
from animatricks.animation.physics.profiles import BALANCE, RAGDOLL
from animatricks.animation.playback import solver_for
from animatricks.animation.timeline import (
    HIPS_SHIFT,
    ROOT_HEADING,
    ROOT_POSITION,
    SIMULATED,
    SITTING,
    WEIGHT,
    Play,
    Recording,
    Release,
    Span,
    Timeline,
    WeightShift,
    within,
)
from animatricks.core.errors import InputError, NoPlanError, extra_remedy, unknown_name
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import BIPED, SIDES, RigPose

if TYPE_CHECKING:
    from animatricks.animation.physics.figure import Surroundings
    from animatricks.animation.physics.simulation import Simulated

_RATE, _KEPT = 120, 2  # samples a second of the simulation, and of how many one is kept
_LONGEST = 600.0  # seconds
_NOT_SIMULATED = ("left_fingers", "right_fingers", "face", "leftEye", "rightEye")


@dataclass(frozen=True)
class Physical(Anim):
    solids: Solids
    controllers: tuple[str, ...]  # the supervisor's pool
    seconds: float | None = None  # or until they are done
    push: Vec3 = (0.0, 0.0, 0.0)  # metres a second, in the world
    following: Anim | None = None  # which sets the length, and the pose to stand in

    def lay_out(self, state: CharacterState) -> Timeline:
        known, (origin, heading) = state.performer.controllers, state.root
        if state.body.plan is not BIPED or state.posture == SITTING or state.support:
            raise NoPlanError("only a person who is not on a seat can be simulated", "Have a sitter stand up first.")
        for name in (name for name in self.controllers if name not in known):
            raise unknown_name("controller", name, known)
        try:
            from animatricks.animation.physics import simulation
        except ImportError as error:
            raise InputError(f"physics needs MuJoCo: {error}", extra_remedy("physics")) from None
        lead = self.following.lay_out(replace(state, horizon=math.inf)) if self.following else None
        seconds = lead.end - state.time if lead else self.seconds
        if seconds is not None and not 0 < seconds <= _LONGEST:
            raise InputError(f"a simulation cannot last {seconds:g} s", f"Keep it above 0 and within {_LONGEST:g} s.")
        times = state.time + np.arange(-1, round(seconds * _RATE) + 1 if lead and seconds else 1) / _RATE
        spans = (*state.past, *(lead.spans if lead else ()))
        solver = solver_for(state.performer, state.origin, state.first_heading, spans, state.past_since)
        pose = _from_root(solver.sample(times), state)
        poses = simulation.Poses(pose.positions["hips"], pose.rotations["hips"], anatomy.angles_of(pose.rotations))
        start = simulation.Poses(*(values[:, :2].astype(float) for values in vars(poses).values()))
        ankles = {side: pose.positions[f"{side}Foot"][1] for side in SIDES}
        lifted = {side: heights > heights[0] + BALANCE.lifted_height for side, heights in ankles.items()}
        followed = simulation.Followed(poses, centre_of_mass(state.body, pose.positions, pose.rotations), lifted)
        push = vec.as_tuple(vec.turn(self.push, -heading))
        task = simulation.ControlTask(
            [known[name] for name in self.controllers], seconds, push, followed if lead else None
        )
        clavicles = {side: state.performer.resting(f"{side}Shoulder") for side in SIDES}
        recording = _recorded(
            state, simulation.simulate(state.body, clavicles, _surroundings(state, self.solids), start, task)
        )
        end = state.time + (seconds or recording.clip.duration)
        play = Play(SIMULATED, state.time, 1.0, False, origin, heading, 0.0, recording=recording)
        span = Span(tuple(recording.keys), state.time, end, play)
        return Timeline((span, *_alongside(state, lead)), end)


def _alongside(state: CharacterState, lead: Timeline | None) -> list[Span]:
    """Whatever the figure has no links for. The gaze is let go, since the simulated head already has its turn."""
    now = state.time
    spans = [Span(("gaze.position", "gaze.rotation"), now, now, Release(0.01))]
    spans += [Span((WEIGHT,), now, now, WeightShift(now, 0.0, state.weight, None))] if state.weight is not None else []
    others = (replace(span, channels=within(span.channels, _NOT_SIMULATED)) for span in lead.spans) if lead else ()
    return spans + [span for span in others if span.channels and not span.channels[0].startswith("gaze")]


def _from_root(pose: RigPose, state: CharacterState) -> RigPose:
    """The figure is simulated at the origin facing +Z, so that where it stands has no say in the rounding."""
    origin, undo = vec.column(state.root[0]), quat.about(vec.Y, -state.root[1])
    positions = {role: quat.rotate(undo, values - origin) for role, values in pose.positions.items()}
    return replace(pose, positions=positions, rotations={x: quat.multiply(undo, y) for x, y in pose.rotations.items()})


def _surroundings(state: CharacterState, furniture: Solids) -> Surroundings:
    from animatricks.animation.physics.figure import REACH, Collider, Surroundings

    (origin, heading), terrain = state.root, state.performer.terrain
    solids, undo = [], quat.about(vec.Y, -heading)
    for (position, rotation), boxes in furniture.within(origin, REACH):
        turn = quat.as_tuple(quat.multiply(undo, rotation))
        middles = quat.rotate(undo, quat.carry(position, rotation, boxes.mean(0)) - np.array(origin)[:, None])
        solids += [
            Collider(vec.as_tuple(at), turn, vec.as_tuple(x)) for at, x in zip(middles.T, np.ptp(boxes, axis=0).T / 2)
        ]

    def heights(x: Array, z: Array) -> Array:
        assert terrain is not None
        x, _, z = vec.turn(vec.stack(x, 0.0, z), heading)
        return np.asarray(terrain.near(origin[1]).heights(x + origin[0], z + origin[2]) - origin[1])

    return Surroundings(solids, heights if terrain else None)


def _softened(values: Array, blur: float = RAGDOLL.impact_blur) -> Array:
    """Its start keeps its value and velocity."""
    margin = math.ceil(4 * blur * _RATE)
    padded = np.pad(
        np.pad(values, ((0, 0), (0, margin + _KEPT)), "edge"), ((0, 0), (margin, 0)), "reflect", reflect_type="odd"
    )
    return np.asarray(gaussian_filter1d(padded, blur * _RATE)[:, margin : -margin - 1 : _KEPT])


def _recorded(state: CharacterState, simulated: Simulated) -> Recording:
    """The root goes evenly to where the figure ends: between its feet, or lying down, under its hips."""
    performer, body, poses = state.performer, state.body, simulated.poses
    position, rotation = _softened(poses.position), vec.unit(_softened(quat.unroll(poses.rotation)))
    angles = _softened(poses.angles)
    arms = [index for name, index in anatomy.INDEX.items() if "shoulder" in name or "elbow" in name]
    angles[arms] = _softened(poses.angles[arms], RAGDOLL.arm_blur)
    local = anatomy.local_rotations(angles, {x: performer.resting(f"{x}Shoulder") for x in SIDES})
    rig = Rig(body, local, (position, rotation))
    stop_dragging(rig, _RATE / _KEPT)
    done = curves.smoothstep(np.linspace(0, 1, position.shape[1]))
    first, last = position[:, :1], position[:, -1:]
    goal = np.mean([rig.positions[f"{x}Foot"][:, -1:] for x in SIDES], 0) if simulated.is_standing else last
    travel = (position - first + (goal - last + first) * done) * vec.column((1, 0, 1))
    heading = _facing(rotation[:, -1], simulated.is_standing) * done
    hips = quat.multiply(quat.about(vec.Y, -heading), rotation)
    shift = vec.turn(position - travel, -heading) - shifted_hips(body, np.zeros((3, 1)), hips)[0]
    if terrain := performer.terrain:  # the solver puts the root on the ground
        terrain = terrain.near(state.root[0][1])
        x, _, z = np.array(state.root[0])[:, None] + vec.turn(travel, state.root[1])
        shift[1] -= terrain.heights(x[-1:], z[-1:]) * done + state.root[0][1] * (-done)
        travel[1] = (terrain.heights(x[-1:], z[-1:]) - state.root[0][1]) * done
    # The solver adds the character's posture to every pose, and the simulated one has it already.
    for role, turn in performer.style.posture.items():
        local[role] = quat.multiply(quat.inverse(turn), local[role]) if role in local else quat.identity(1)
    keys = {role: quat.unroll(x) for role, x in ({"hips": hips} | local).items() if x.shape[1] == len(done)}
    keys |= {HIPS_SHIFT: shift / body.leg, ROOT_POSITION: travel / body.leg, ROOT_HEADING: heading[None]}
    rows = {channel: tuple(map(tuple, values.astype(float).round(5).tolist())) for channel, values in keys.items()}
    return Recording(_RATE / _KEPT, rows, simulated.spans)


def _facing(hips: Array, is_standing: bool) -> float:
    """The way that it would face on its feet: from its front, towards its head; from its back, towards its feet."""
    up, front = quat.rotate(hips, vec.Y), quat.rotate(hips, vec.Z)
    return float(vec.heading_of(front if is_standing else -up * math.copysign(1, front[1])))
