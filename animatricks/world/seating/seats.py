"""How a body of any size sits on a seat of any height, and how a seat is drawn out and in."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from animatricks.animation.ik import relative, two_bone
from animatricks.animation.timeline import SEATED_TILT
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.body import Body
from animatricks.library.objects import SIT
from animatricks.world.people import girth
from animatricks.world.slots import PlacedSlot, slots_of
from animatricks.world.state import World
from animatricks.world.things import Thing, heading_of

_SINK = 0.006  # metres that a sitter presses into the seat
# Metres that a thigh may slope down over the seat, and that the edge presses into it: on a chair, and on a stool,
# where there is no back to lean on and the thighs take more of the weight. Then the sine of their steepest slope.
_CHAIR, _STOOL = (0.025, 0.004, 0.55), (0.032, 0.025, 0.7)
# By the thighs' slope, the metres by which they may lift the buttocks where they lie on the seat's edge.
_MOST_RAISED = (0.45, 0.7), (0.0045, 0.01)
_PULLS = 21  # distances at which a seat is tried as it is drawn out
_TOUCHING = 0.01  # metres between its back and what stops it
_ROLLED_BACK = quat.about(vec.X, SEATED_TILT)
_LEANING = quat.about(vec.X, math.radians(28))  # the pelvis as it lands or leaves, in the stock clips
_ROLL = 0.35  # of the buttocks' depth, by which the hip joints then roll forwards
_DIP = 0.6  # of what the thighs are thinner, by which they then sink; a foot that is drawn back takes up the rest
_OVER_BONE = 0.02  # metres of flesh, at the least, between a joint and the seat
_SHIN_ROOM = 0.17  # legs, between the seat's front edge and the ankles
# By the sine of the thighs' slope, how far the feet are from below the hips to below the knees. They are drawn back so
# that the weight can come over them, unless that would lower sloping thighs onto the seat's edge.
_FEET_AHEAD = (0.15, 0.25), (0.75, 0.88)
_BELLY_ROOM = 0.15  # arms, from the belly to the furniture
_FIRM = 0.6  # of a thigh's radius; the rest may press on the underside of a desk
_FURTHER_IN = 0.08  # metres that a slight body may sit nearer the furniture than the seat's own sitting place
_TURNING_ROOM = 0.02  # metres
_LAP = 0.23  # metres to each side of a slot, within which a seat's edge meets the legs
_SLAT_GAP = 0.08  # metres; a wider gap ends a seat
_MOST_PULLS, _DRAW_STEP = 1.6, 0.01  # times a seat's own `pull`; metres between the distances that are tried


@dataclass(frozen=True)
class Sitting:
    hips: Vec3  # the hips joint, in the world
    hips_leaning: Vec3  # the same while the trunk leans out over the feet
    feet: Vec3  # the root
    heading: float
    perch: float  # metres forward of the seat's own sitting place
    dangle: Vec3  # from where the feet stood to where they hang; zero if they stay on the floor

    @property
    def feet_seated(self) -> Vec3:
        return vec.as_tuple(np.add(self.feet, self.dangle))


SEAT_CONTACTS = ("hips", "hips_leaning", "feet", "feet_seated")  # of a Sitting


def _hips_joint(body: Body, between_hips: Vec3, turn: Array, top: float) -> Array:
    """Where it is (3,) for a pelvis so placed and turned. Some rigs have joints so low that it must be raised."""
    joints = np.array([body.joints["hips"], body.joints["spine"]]) - body.joints["leftUpperLeg"]
    placed = vec.column(between_hips) + quat.rotate(turn[:, None], (joints * (0, 1, 1)).T)
    placed[1] += max(top + _OVER_BONE - placed[1].min(), 0)
    return np.asarray(placed[:, 0])


def _edge_and_back(boxes: Array, at: Vec3, turn: float) -> tuple[float, bool]:
    """The z of a seat's front edge, and whether it has a back. `at` is in its thing's space turned back by `turn`."""
    (x, top, edge), (low, high) = at, boxes
    if turn:
        corners = [vec.turn(vec.stack(a[0], b[1], b[2]), -turn) for a in boxes for b in boxes]
        low, high = np.min(corners, 0), np.max(corners, 0)
    in_line = (low[0] < x + _LAP) & (high[0] > x - _LAP)
    bearing = in_line & (high[1] > top - 0.06) & (low[1] < top)
    for near, far in sorted(zip(low[2, bearing].tolist(), high[2, bearing].tolist())):
        edge = max(edge, far) if near < edge + _SLAT_GAP else edge
    return edge, bool(high[1, in_line].max(initial=top) > top + 0.1)


def sitting(world: World, body: Body, slot: PlacedSlot) -> Sitting:
    x, y, z = slot.spec.at
    points, forward, dangle = _fitted(world.thing(slot.thing), body, (x, y, z), math.radians(slot.spec.facing or 0.0))
    hips, leaning, feet = slot.point(points).T
    heading, root = slot.heading, (float(feet[0]), 0.0, float(feet[2]))
    hanging_by = vec.as_tuple(vec.turn(dangle, heading))
    return Sitting(vec.as_tuple(hips), vec.as_tuple(leaning), root, heading, forward, hanging_by)


@lru_cache(maxsize=64)
def _fitted(thing: Thing, body: Body, at: Vec3, turn: float) -> tuple[Array, float, Array]:
    """The upright hips, the leaning ones and the feet (3, 3), metres forward on the seat, and how the feet dangle."""
    x, top, z = vec.as_tuple(vec.turn(at, -turn)) if turn else at
    edge, has_back = _edge_and_back(thing.all_boxes, (x, top, z), turn)
    buttock = body.joints["leftUpperLeg"][1] - body.marks["seat"][1]
    hip = top + buttock - _SINK
    thigh = body.distance("leftUpperLeg", "leftLowerLeg")
    # On a seat that is low for it, the thighs rise and leave all the weight on the buttocks.
    hip -= float(np.clip(0.2 * (body.joints["leftLowerLeg"][1] - hip + 0.04), 0, 0.012))
    # On a seat that is high for it, a body's thighs slope down, so it sits nearer the edge.
    fall = float(np.clip(hip - body.joints["leftLowerLeg"][1], 1e-3, 0.8 * thigh))
    level = math.sqrt(thigh**2 - fall**2)
    taper, give, steepest = _CHAIR if has_back else _STOOL
    overlap = max(min(0.08, 0.22 * level), taper * level / fall)
    forward = max(z, edge - overlap)
    hamstring = body.joints["leftUpperLeg"][2] - body.marks["leftHamstring"][2]
    over = edge - forward
    at_edge = (np.interp(over, (0, thigh / 2), (buttock, hamstring)) * thigh + over * fall) / level  # below the hip
    hip += float(np.clip(at_edge - buttock - give, 0, np.interp(fall / level, *_MOST_RAISED)))
    ahead = float(np.interp(fall / thigh, *_FEET_AHEAD)) * level
    ankles, dangle = max(forward + ahead, edge + _SHIN_ROOM * body.leg), np.zeros(3)
    if fall > steepest * thigh:  # too short to sit there with its feet on the floor
        hip, hanging = top + buttock - _SINK, edge + max(_SHIN_ROOM * body.leg, 0.03 - body.marks["leftHeel"][2])
        forward, ankles = max(z, hanging - 0.9 * thigh), max(hanging, edge + 1.3 * buttock + 0.03)
        dangle = np.array([0.0, hip - body.joints["leftLowerLeg"][1] - 0.15 * thigh, hanging - ankles])
    # Leaning lifts the buttocks, and leaves the weight on the thighs, which are thinner. Sloping ones meet the edge.
    dip = _DIP * np.clip(buttock - hamstring - (over - _ROLL * buttock) * fall / level / 2, 0, 0.25 * buttock)
    upright = _hips_joint(body, (x, hip, forward), _ROLLED_BACK, top)
    leant = _hips_joint(body, (x, hip - dip, forward + _ROLL * buttock), _LEANING, top)
    return vec.turn(np.c_[upright, leant, (x, 0, ankles)], turn), forward - z, dangle


def _only_slot(world: World, name: str) -> PlacedSlot | None:
    """Of a seat that is drawn in to its furniture and out again. One for several stays where it is."""
    thing = world.thing(name)
    return next(iter(slots_of(world, name, SIT)), None) if thing.station and not thing.is_shared else None


def _pull(world: World, name: str) -> float:
    return slot.spec.pull if (slot := _only_slot(world, name)) else 0.0


def drawn_out_by(world: World, name: str) -> float:
    """Metres that a seat stands back from its place at the furniture; 0 for one that has no such place."""
    station = world.thing(name).station
    return math.dist(station[1].position, world.frame(name)[0][:, 0]) if station else 0.0


def is_tucked(world: World, name: str) -> bool:
    thing = world.thing(name)
    return thing.station is not None and drawn_out_by(world, name) < 0.6 * _pull(world, name)


def _shift_to(world: World, name: str, distance: Array | float) -> Array:
    return vec.turn(vec.stack(0.0, 0.0, drawn_out_by(world, name) - distance), heading_of(world.frame(name)[1]))


def _least_draw(world: World, name: str, points: Array, radii: Array, least: float, most: float) -> float:
    """How far out a seat must be for spheres that move with it, (3, N) in the world, to clear its furniture."""
    station = world.thing(name).station
    assert station is not None
    distances = np.r_[np.arange(least, most, _DRAW_STEP), most]
    shifts = vec.turn(vec.stack(0.0, 0.0, drawn_out_by(world, name) - distances), heading_of(world.frame(name)[1]))
    moved = (points[..., None] + shifts[:, None]).reshape(3, -1)
    local = relative(world.frame(station[0]), (moved, quat.identity(1)))[0]
    gaps = vec.gaps_to_boxes(local, world.thing(station[0]).boxes, float(radii.max()) + 1).reshape(len(radii), -1)
    blocked = np.flatnonzero((gaps < radii[:, None]).any(0))
    return float(distances[min(blocked.max(initial=-1) + 1, len(distances) - 1)])


def _seated_shape(body: Body, seat: Sitting) -> tuple[Array, Array]:
    """Spheres (3, N) in the world, and their radii: the room ahead of the belly, and the firm flesh of each leg."""
    hip, shares = np.array(body.joints["leftUpperLeg"]), np.linspace(0, 1, 14)
    pelvis = np.array(seat.hips) - vec.turn(
        quat.rotate(_ROLLED_BACK, body.joints["hips"] - hip * (0, 1, 1)), seat.heading
    )
    ankle = vec.turn(np.add(seat.feet, seat.dangle) - pelvis, -seat.heading)
    ankle[1] += body.joints["leftFoot"][1]
    lengths, foot = (
        (body.distance("leftUpperLeg", "leftLowerLeg"), body.distance("leftLowerLeg", "leftFoot")),
        ankle[:, None],
    )
    knee = lengths[0] * two_bone(foot, vec.column(vec.X), *lengths, 0.999)[0]
    leg = np.c_[knee * shares, knee + (foot - knee) * shares, foot + vec.column((0, 0, body.marks["leftToeTip"][2]))]
    ahead = body.marks["belly"][2] - hip[2] + _BELLY_ROOM * body.arm
    front = vec.stack(0.0, (0.25 + 0.55 * shares) * (body.joints["leftUpperArm"][1] - hip[1]), ahead)
    points = np.c_[leg + vec.column((hip[0], 0, 0)), leg - vec.column((hip[0], 0, 0)), front]
    thigh = _FIRM * (body.marks["leftThigh"][2] - hip[2])
    radii = np.r_[np.full(2 * leg.shape[1], thigh), np.full(len(shares), 0.02)]
    return pelvis[:, None] + vec.turn(points, seat.heading), radii


def shift_in(world: World, body: Body, name: str) -> Array:
    """The move (3,) that brings a sitter as near to the furniture as its belly and its legs allow."""
    if (slot := _only_slot(world, name)) is None:
        return np.zeros(3)
    seat = sitting(world, body, slot)
    nearest = max(seat.perch - _FURTHER_IN, 0.0)
    furthest = max(_pull(world, name), nearest)
    return _shift_to(world, name, _least_draw(world, name, *_seated_shape(body, seat), nearest, furthest))


def pull_for(world: World, body: Body, name: str) -> float:
    """Metres to draw a seat out: its `pull`, or more if this body needs that to stand between it and the furniture."""
    pull, levels = _pull(world, name), np.linspace(body.joints["leftLowerLeg"][1], body.height, 24)
    column = vec.column(sitting(world, body, slots_of(world, name, SIT)[0]).feet) + vec.stack(0.0, levels, 0.0)
    room = max(girth(body), body.marks["belly"][2] + 0.05) + _TURNING_ROOM
    return _least_draw(world, name, column, np.full(len(levels), room), pull, _MOST_PULLS * pull)


def shift_out(world: World, body: Body, name: str) -> Array:
    """The move (3,) that draws a seat out: as far as this body needs, or as the room behind it allows."""
    thing = world.thing(name)
    if thing.station is None or _only_slot(world, name) is None:
        return np.zeros(3)
    floor, (low, high) = world.floor(without=(name.lower(), thing.station[0]), people=False), thing.bounds
    back = world.point_on(name, np.array([[low[0], 0, high[0]], [0, 0, 0], [low[2]] * 3]))
    distances = np.linspace(0, pull_for(world, body, name), _PULLS)
    shifts = _shift_to(world, name, distances)
    gaps = floor.clearance((back[..., None] + shifts[:, None])[::2].reshape(2, -1)).reshape(-1, _PULLS).min(0)
    is_stopped = np.logical_or.accumulate((distances > drawn_out_by(world, name)) & (gaps < _TOUCHING))
    return np.asarray(shifts[:, np.count_nonzero(~is_stopped) - 1])


def handhold(world: World, name: str) -> Vec3:
    """Where, in its own space, a seat is held to draw it out."""
    thing = world.thing(name)
    low, high = thing.bounds
    return thing.spec.points.get("back", (0.0, float(high[1]), float(low[2]) + 0.05))
