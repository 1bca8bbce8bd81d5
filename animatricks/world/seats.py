"""How a body of any size sits on a seat of any height, and how a seat is drawn out and in."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from animatricks.errors import InputError
from animatricks.maths import Array, Vec3, quat, vec
from animatricks.model.body import Body
from animatricks.world.things import World, heading_of

_SINK = 0.006  # metres that a sitter presses into the seat
# Metres that a thigh may slope down over the seat, and that the edge presses into it: on a chair, and on a stool,
# where there is no back to lean on and the thighs take more of the weight.
_CHAIR, _STOOL = (0.025, 0.004), (0.032, 0.028)
# By the thighs' slope, the metres by which they may lift the buttocks where they lie on the seat's edge.
_MOST_RAISED = (0.45, 0.7), (0.0045, 0.01)
_STEEPEST = 0.7  # sine of the slope of a sitter's thighs
_ROLLED_BACK = quat.about(vec.X, math.radians(-9))  # a sitter's pelvis, which brings the buttocks down
_SHIN_ROOM = 0.17  # legs, between the seat's front edge and the ankles


@dataclass(frozen=True)
class Sitting:
    hips: Vec3  # the hips joint, in the world
    feet: Vec3  # the root
    heading: float
    perch: float  # metres forward of the seat's own sitting place
    dangle: Vec3  # from where the feet stood to where they hang; zero if they stay on the floor


def sitting(world: World, body: Body, name: str) -> Sitting:
    thing = world.thing(name)
    if thing.spec.seat is None:
        raise InputError(f"{thing.name} is nothing to sit on", "Choose a seat, or give its type a `seat` point.")
    x, top, z = thing.spec.seat
    low, high = thing.boxes
    edge = float(high[2, (high[1] > top - 0.06) & (low[1] < top)].max(initial=z))
    buttock = body.joints["leftUpperLeg"][1] - body.marks["seat"][1]
    hip = top + buttock - _SINK
    thigh = body.distance("leftUpperLeg", "leftLowerLeg")
    # On a seat that is low for it, the thighs rise and leave all the weight on the buttocks.
    hip -= float(np.clip(0.2 * (body.joints["leftLowerLeg"][1] - hip + 0.04), 0, 0.012))
    # On a seat that is high for it, a body's thighs slope down, so it sits nearer the edge.
    fall = float(np.clip(hip - body.joints["leftLowerLeg"][1], 1e-3, 0.8 * thigh))
    level = math.sqrt(thigh**2 - fall**2)
    taper, give = _CHAIR if high[1].max() > top + 0.1 else _STOOL
    overlap = max(min(0.08, 0.22 * level), taper * level / fall)
    forward = max(z, edge - overlap)
    hamstring = body.joints["leftUpperLeg"][2] - body.marks["leftHamstring"][2]
    over = edge - forward
    at_edge = (np.interp(over, (0, thigh / 2), (buttock, hamstring)) * thigh + over * fall) / level  # below the hip
    hip += float(np.clip(at_edge - buttock - give, 0, np.interp(fall / level, *_MOST_RAISED)))
    ankles, dangle = max(forward + 0.88 * level, edge + _SHIN_ROOM * body.leg), np.zeros(3)
    if fall > _STEEPEST * thigh:  # too short to sit there with its feet on the floor
        hip, hanging = top + buttock - _SINK, edge + max(_SHIN_ROOM * body.leg, 0.03 - body.marks["leftHeel"][2])
        forward, ankles = max(z, hanging - 0.9 * thigh), max(hanging, edge + 1.3 * buttock + 0.03)
        dangle = np.array([0.0, hip - body.joints["leftLowerLeg"][1] - 0.15 * thigh, hanging - ankles])
    _, above, ahead = quat.rotate(_ROLLED_BACK, np.subtract(body.joints["hips"], body.joints["leftUpperLeg"]))
    hips, feet = world.point_on(name, np.array([[x, x], [hip + above, 0], [forward + ahead, ankles]])).T
    heading, root = heading_of(world.frame(name)[1]), (float(feet[0]), 0.0, float(feet[2]))
    return Sitting(vec.as_tuple(hips), root, heading, forward - z, vec.as_tuple(vec.turn(dangle, heading)))


def drawn_out_by(world: World, name: str) -> float:
    """Metres that a seat stands back from its place at the furniture; 0 for one that has no such place."""
    station = world.thing(name).station
    return math.dist(station[1].position, world.frame(name)[0][:, 0]) if station else 0.0


def is_tucked(world: World, name: str) -> bool:
    thing = world.thing(name)
    return thing.station is not None and drawn_out_by(world, name) < 0.6 * thing.spec.pull


def _shift_to(world: World, name: str, distance: float) -> Array:
    return vec.turn((0.0, 0.0, drawn_out_by(world, name) - distance), heading_of(world.frame(name)[1]))


def shift_in(world: World, body: Body, name: str) -> Array:
    """The move (3,) that brings a sitter up to the furniture."""
    return _shift_to(world, name, sitting(world, body, name).perch) if world.thing(name).station else np.zeros(3)


def shift_out(world: World, name: str) -> Array:
    """The move (3,) that draws a seat out: all of its `pull`, or as much as the room behind it allows."""
    thing = world.thing(name)
    if thing.station is None:
        return np.zeros(3)
    floor, (low, high) = world.floor(without=(name.lower(), thing.station[0]), people=False), thing.bounds
    back = world.point_on(name, np.array([[low[0], 0, high[0]], [0, 0, 0], [low[2]] * 3]))
    shift = np.zeros(3)
    for distance in np.linspace(0, thing.spec.pull, 21):
        further = _shift_to(world, name, float(distance))
        if distance > drawn_out_by(world, name) and floor.clearance((back + further[:, None])[::2]).min() < 0.01:
            break
        shift = further
    return shift


def handhold(world: World, name: str) -> Vec3:
    """Where, in its own space, a seat is held to draw it out."""
    thing = world.thing(name)
    low, high = thing.bounds
    return thing.spec.points.get("back", (0.0, float(high[1]), float(low[2]) + 0.05))
