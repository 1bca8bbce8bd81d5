"""Swings the panels of a skirt or a coat clear of the legs, the seat, the furniture and the floor.

It is no simulation: each instant is solved from that instant's pose alone, for a whole take at once. A panel first
hangs, and each step then turns it about its joint by the least that clears one thing. Every step fades in with
nearness, so the cloth moves as smoothly as the legs do.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from animatricks.animation.biped import ArmObstacle
from animatricks.core.maths import Array, quat, vec
from animatricks.core.maths.curves import ramp
from animatricks.core.model.body import SIDES, Body, ClothPanel, RigPose
from animatricks.core.model.terrain import Terrain

# In legs.
_ROOM = 0.025  # between cloth and skin or furniture
_HEM = 0.012  # above the floor or the seat
_PASSING = 0.3  # beyond a panel's end, over which a leg that passes under it stops pushing
_SEAT_NEAR = 0.3, 0.12  # from the buttocks to furniture that may be a seat
_SLIDE = -0.06, 0.2  # the most that a joint at the waist goes up, and down
_TUCKING, _GATHERING = (0.06, 0.25), (0.1, 0.42)  # of the hips behind both ankles, as someone sits down
# In degrees from straight down.
_BENDING, _FOLDED = (22, 48), (50, 80)  # of the thigh that is raised less
_LYING = 55, 80  # of the line from hips to ankles
_BILLOW, _SOFTNESS = math.radians(7), math.radians(4)  # in a stride: the least swing, and the rounding between pushes
_SLACK = math.radians(14)  # to spare from a leg that is out of a panel's reach
_EASE = math.radians(2)  # over which a push sets in
_SPAN = 0.12  # metres above and below a board in which cloth gives way to it
_PRESSES, _MOST_PRESSED = 6, math.radians(60)  # a depth is to the nearest side of one box, so one press is too little
_TREADS = np.linspace(-0.28, 0.28, 32)  # metres before and behind a hem
_LEAST_HITCHED = 0.1
_DOWN = vec.column((0.0, -1.0, 0.0))


class Drape(NamedTuple):
    """One panel through T instants, in the world."""

    pivot: Array  # (3, T)
    turn: Array  # (4, T) from the T-pose
    scale: Array  # (T,)

    def carried(self, offsets: Array) -> Array:
        """From the pivot (3, N, T), given offsets (3, N) in the T-pose."""
        return np.asarray(self.scale * quat.rotate(self.turn[:, None], offsets[..., None]))

    def swung(self, axis: Array, angle: Array) -> Drape:
        return self._replace(turn=quat.multiply(quat.from_rotvec(axis * angle), self.turn))


@dataclass(frozen=True, eq=False)
class _Legs:
    """As balls along the thighs, shins and feet, and what they show of the posture."""

    rest: Array  # (3, B) in the T-pose
    radii: Array  # (B,)
    balls: Array  # (3, B, T)
    hips: Array  # (3, T) between the hip joints
    hanging: Array  # (4, T) the turn of cloth that nothing touches: plumb, or along the legs of someone lying
    lying: Array  # (T,) from 0 to 1, as are the next four
    tucking: Array
    gathering: Array
    knees_up: Array
    stepping: Array
    edge: Array  # (3, T) of a seat: behind the knees, at the level of the buttocks


def drape(body: Body, pose: RigPose, solids: Sequence[ArmObstacle] | None, terrain: Terrain | None) -> dict[int, Drape]:
    """By node. A solid that moves has a frame for each of the pose's instants.

    With None, the furniture is not known, and whoever looks seated is taken to be on a seat.
    """
    legs, panels, drapes = _legs(body, pose, solids), {panel.node: panel for panel in body.panels}, dict[int, Drape]()
    for panel in body.panels:
        if panel.parent is None:
            turn = pose.rotations[panel.role]
            above, start = Drape(pose.positions[panel.role], turn, np.ones(1)), np.array(body.joints[panel.role])
        else:
            above, start = drapes[panel.parent], panels[panel.parent].pivot
        pivot = above.pivot + above.carried((panel.pivot - start)[:, None])[:, 0]
        # The back is drawn up first, since it must pass between the seat and the calves. The front needs no seat.
        facing = float(panel.outward[2])
        gathering = legs.gathering + ((legs.knees_up if facing > 0 else legs.tucking) - legs.gathering) * abs(facing)
        own = Drape(pivot, legs.hanging if panel.hangs else above.turn, 1 + (panel.gather - 1) * gathering)
        if panel.slides and panel.hangs:
            own = _onto_seat(body, panel, own, legs)
        if panel.on_lap:
            own = _over_seat(body, panel, own, legs)
        own = _out_of_legs(body, panel, own, legs)
        for solid in solids or ():
            own = _out_of_furniture(body, panel, own, legs, solid)
        own = _off_floor(body, panel, own, legs, pose.root[1])
        drapes[panel.node] = _hitched(panel, own, legs, pose.root[1], terrain)
    return drapes


def _balls(body: Body, side: str) -> list[tuple[str, Array, float]]:
    """The role that carries each, its place and its radius."""
    hip, knee, ankle = (np.array(body.joints[side + part]) for part in ("UpperLeg", "LowerLeg", "Foot"))
    thigh = (body.marks[f"{side}Thigh"][2] - body.marks[f"{side}Hamstring"][2]) / 2
    heel, tip = (np.array(body.marks[side + mark]) for mark in ("Heel", "ToeTip"))
    instep = (ankle + tip) / 2  # toes may show under a hem
    balls = [(f"{side}UpperLeg", hip + x * (knee - hip), thigh * (1.25 - 0.45 * x)) for x in (0.4, 0.6, 0.8, 1.0)]
    balls += [(f"{side}LowerLeg", knee + x * (ankle - knee), thigh * (1.1 - 0.5 * x)) for x in (0.25, 0.5, 0.75, 1.0)]
    return balls + [(f"{side}Foot", end + np.array([0, 0.3 * thigh, 0]), 0.3 * thigh) for end in (heel, instep)]


def _away(solid: ArmObstacle, point: Array) -> Array:
    """The level offset (3, T) of a point from the nearest part of a solid's footprint."""
    position, rotation = solid.frame
    local = quat.rotate(quat.inverse(rotation), point - position)
    offset = local - local.clip(solid.boxes[0].min(1)[:, None], solid.boxes[1].max(1)[:, None])
    return quat.rotate(rotation, offset * vec.column((1, 0, 1)))


def _legs(body: Body, pose: RigPose, solids: Sequence[ArmObstacle] | None) -> _Legs:
    roles, rest, radii = zip(*(ball for side in SIDES for ball in _balls(body, side)))
    balls = [
        pose.positions[role] + quat.rotate(pose.rotations[role], vec.column(place - body.joints[role]))
        for role, place in zip(roles, rest)
    ]
    hips, knees, ankles = ([pose.positions[side + x] for side in SIDES] for x in ("UpperLeg", "LowerLeg", "Foot"))
    hip, knee, ankle = (np.mean(each, 0) for each in (hips, knees, ankles))
    along = vec.unit(ankle - hip)
    lying = ramp(np.degrees(np.arccos(-along[1].clip(-1, 1))), *_LYING)
    up = -vec.unit(_DOWN + lying * (along - _DOWN))
    left = vec.unit(vec.reject(hips[0] - hips[1], up))
    ahead = vec.cross(left, up)
    raised = np.degrees([np.arctan2(vec.dot(b - a, ahead), vec.dot(a - b, up)) for a, b in zip(hips, knees)]).min(0)
    hamstring = body.joints["leftUpperLeg"][2] - body.marks["leftHamstring"][2]
    buttock = body.joints["leftUpperLeg"][1] - body.marks["seat"][1]
    edge = hip + 0.8 * (knee - hip) + 0.8 * hamstring * vec.cross(left, vec.unit(knee - hip))
    edge[1] = np.minimum(hip[1] - buttock, edge[1] + 0.4 * hamstring)
    behind = np.min([vec.dot(each - hip, ahead) for each in ankles], 0) / body.leg
    tucking, gathering = (
        (1 - lying) * (1 - (1 - ramp(behind, *each) * ramp(raised, *_BENDING)) * (1 - ramp(raised, *_FOLDED)))
        for each in (_TUCKING, _GATHERING)
    )
    knees_up = gathering + lying * ramp(raised, *_BENDING)
    if solids is not None:  # someone who only crouches lets the cloth fall behind
        gaps = [vec.length(_away(solid, hip - _SEAT_NEAR[1] * body.leg * ahead)) for solid in solids]
        has_seat = ramp(np.min([np.full_like(lying, body.leg), *gaps], 0) / body.leg, *_SEAT_NEAR)
        tucking, gathering = tucking * has_seat, gathering * has_seat
    # When the feet pass each other the knees are apart, so this hardly varies through a stride.
    apart = np.hypot(*(k * vec.dot(each[0] - each[1], ahead) for k, each in ((1, ankles), (2, knees))))
    stepping = ramp(apart / body.leg, 0.08, 0.45)
    hanging = quat.from_axes(left, up, ahead)
    return _Legs(
        np.array(rest).T,
        np.array(radii),
        np.stack(balls, 1),
        hip,
        hanging,
        lying,
        tucking,
        gathering,
        knees_up,
        stepping,
        edge,
    )


def _eased(angles: Array) -> Array:
    """The most (T,) of some angles (N, T), or 0, with no corner where it leaves 0."""
    most = angles.max(0).clip(0)
    return np.asarray(most**2 / (most + _EASE))


def _rise(offsets: Array, way: Array, height: Array, edge: Array | None = None) -> Array:
    """The swing (T,) towards `way` (3, T) that lifts offsets (3, N, T) onto a level which is `height` below the pivot.

    Past an `edge`, so far along that way, they may hang lower.
    """
    out, down = (offsets * way[:, None]).sum(0), -offsets[1]
    radii = np.maximum(np.hypot(out, down), 1e-6)
    share = height / radii
    # A true arc cosine starts infinitely fast as the hem touches. Going a little early rounds that off.
    least = np.arccos(np.minimum(share, 0.96).clip(0)) * ramp(share, 1.08, 0.96)
    if edge is not None:
        least = np.minimum(least, np.arctan2(edge, np.maximum(height, 0.02 * radii.max(0))))
    is_far = ramp(radii / radii.max(0), 0.3, 0.6) * ramp((height - down) / radii.max(0), 0.06, 0.0)
    return _eased((least + _EASE - np.arctan2(out, down)) * is_far)


def _onto_seat(body: Body, panel: ClothPanel, own: Drape, legs: _Legs) -> Drape:
    """The ring of joints tips, down to the seat behind and over the thighs in front, so that the cloth stays a tube."""
    thighs = legs.balls[1, [0, len(legs.radii) // 2]].mean(0)
    seat, lap = legs.edge[1] + 3 * _HEM * body.leg, thighs + legs.radii[0] + _ROOM * body.leg
    level = seat + (lap - seat) * (1 + panel.outward[2]) / 2
    fall = (own.pivot[1] - level).clip(*np.multiply(_SLIDE, body.leg))
    return own._replace(pivot=own.pivot + _DOWN * fall * legs.gathering)


def _over_seat(body: Body, panel: ClothPanel, own: Drape, legs: _Legs) -> Drape:
    """As someone sits, the cloth loses its flare and is swept forwards under the thighs."""
    ahead, flare = quat.rotate(legs.hanging, vec.Z), max(float(panel.profile[1, -1]), 0.0)
    own = own.swung(_axis(panel, own), -flare * (abs(panel.outward[0]) if panel.hangs else 1) * legs.gathering)
    height, edge = own.pivot[1] - legs.edge[1] - 2 * _HEM * body.leg, vec.dot(legs.edge - own.pivot, ahead)
    own = own.swung(vec.cross(_DOWN, ahead), legs.tucking * _rise(own.carried(panel.outline), ahead, height, edge))
    if not panel.slides:
        return own
    # No swing lifts what is beside the joint.
    offsets = own.carried(panel.outline)
    is_over = ramp(edge - (offsets * ahead[:, None]).sum(0), 0.0, _PASSING * body.leg)
    sunk = ((-offsets[1] - height).clip(0) * is_over).max(0)
    return own._replace(pivot=own.pivot - _DOWN * sunk * legs.gathering)


def _axis(panel: ClothPanel, own: Drape) -> Array:
    """About which it swings outwards."""
    return quat.rotate(own.turn, vec.cross(_DOWN, vec.column(panel.outward)))


def _out_of_furniture(body: Body, panel: ClothPanel, own: Drape, legs: _Legs, solid: ArmObstacle) -> Drape:
    """Furniture that someone stands against presses the cloth towards them."""
    away, room, weight = _away(solid, legs.hips), _ROOM * body.leg, 1 - panel.on_lap * legs.tucking**3
    near = np.flatnonzero((vec.length(away) < vec.length(own.pivot - legs.hips) + panel.reach) & (weight > 0))
    if not len(near):
        return own
    solid, some = solid.at(near), Drape(*(each[..., near] for each in own))
    inward = np.outer(vec.Z, legs.tucking) - np.outer(panel.outward, 1 - legs.tucking)  # for when the hips are over it
    way = (away + 2 * room * quat.rotate(legs.hanging, inward))[:, near]
    axis, radii = vec.cross(_DOWN, vec.unit(way)), vec.length(panel.grid)[:, None].clip(0.2 * body.leg)
    angles = np.zeros(len(near))
    for _ in range(_PRESSES):
        depths = _depths(some.pivot[:, None] + some.swung(axis, angles).carried(panel.grid), solid, room)
        if not depths.any():
            break
        angles += (depths / radii).max(0)
    swings = np.zeros(own.pivot.shape)
    swings[:, near] = axis * _MOST_PRESSED * np.tanh(angles / _MOST_PRESSED)
    return own.swung(swings, weight)


def _depths(points: Array, solid: ArmObstacle, room: float) -> Array:
    """How far points (3, N, T) must move sideways to be `room` clear of the nearest of a solid's boxes."""
    position, rotation = solid.frame
    x, y, z = local = quat.rotate(quat.inverse(rotation)[:, None], points - position[:, None])
    low, high = solid.boxes[..., None]
    depths, middle = np.zeros(x.shape), (low.min(1) + high.max(1))[..., None] / 2
    near = (np.abs(local - middle) < (high.max(1) - low.min(1))[..., None] / 2 + room)[::2].all(0)
    wide, deep = (np.maximum(low[k] - each[near], each[near] - high[k]) for k, each in ((0, x), (2, z)))
    gaps = np.hypot(wide.clip(0), deep.clip(0)) + np.maximum(wide, deep).clip(None, 0)
    beside = ramp(np.maximum(y[near] - high[1], low[1] - y[near]), _SPAN, 0.0)
    depths[near] = ((room - gaps).clip(0) * beside).max(0, initial=0)
    return depths


def _out_of_legs(body: Body, panel: ClothPanel, own: Drape, legs: _Legs) -> Drape:
    below = legs.rest[1] < panel.pivot[1] + legs.radii
    if not below.any():
        return own
    radii = legs.radii[below, None] + _ROOM * body.leg

    def needed(offsets: Array, scale: Array | float) -> Array:
        """The swing (B, T) that each ball asks for, given its offset in the panel's own frame."""
        out, down = np.tensordot(panel.outward, offsets, 1), -offsets[1]
        distance, bearing = np.maximum(np.hypot(out, down), 1e-6), np.arctan2(out, down)
        swing = bearing + np.arcsin(np.minimum(radii / distance, 0.8)) - np.interp(distance / scale, *panel.profile)
        own_end, chain_end = (
            ramp(distance - scale * end, _PASSING * body.leg, 0.0) for end in (panel.profile[0, -1], panel.reach)
        )
        is_clear = ramp(distance / radii, 0.6, 1.6) * ramp(np.degrees(bearing), 170, 120)
        return np.asarray((swing + _SLACK) * is_clear * np.maximum(own_end, 0.6 * chain_end) - _SLACK)

    offsets = quat.rotate(quat.inverse(own.turn)[:, None], legs.balls[:, below] - own.pivot[:, None])
    as_modelled = needed((legs.rest[:, below] - panel.pivot[:, None])[..., None], 1.0).clip(0)
    is_sat_on = panel.on_lap * legs.tucking * ramp(panel.outward[2], 0.0, -0.5)
    billow = _BILLOW * legs.stepping * abs(panel.outward[2]) * panel.hangs * (1 - legs.tucking)
    # In a stride, the largest need is rounded off against the others, and the cloth never falls right back.
    needs = np.vstack([needed(offsets, own.scale) - as_modelled, billow])
    softness = _EASE / 4 + _SOFTNESS * legs.stepping
    swing = softness * logsumexp(needs / softness, 0)
    return own.swung(_axis(panel, own), _eased(swing[None]) * (1 - is_sat_on))


def _off_floor(body: Body, panel: ClothPanel, own: Drape, legs: _Legs, floor: Array) -> Drape:
    """The hem spreads outwards, or along the body of someone lying."""
    offsets, length = own.carried(panel.outline), panel.profile[0, -1] * own.scale
    way = offsets.mean(1) + 0.3 * length * (1 - legs.lying) * quat.rotate(legs.hanging, panel.outward)
    way[1] = 0
    is_sure = ramp(vec.length(way) / length, 0.0, 0.2)  # between one way and the other it is hitched up instead
    way = vec.unit(way)
    own = own.swung(vec.cross(_DOWN, way), is_sure * _rise(offsets, way, own.pivot[1] - floor - _HEM * body.leg))
    sunk = (floor + 3 * _HEM * body.leg - own.pivot[1]).clip(0)  # the waistband of someone lying
    return own._replace(pivot=own.pivot - _DOWN * sunk * panel.slides)


def _hitched(panel: ClothPanel, own: Drape, legs: _Legs, floor: Array, terrain: Terrain | None) -> Drape:
    """What would still be under the floor, or in the stairs ahead, is drawn up."""
    offsets = own.carried(panel.outline)
    if terrain is not None:
        floor = _nosings(terrain, floor, own.pivot[:, None] + offsets, quat.rotate(legs.hanging, vec.Z))
    depths = -offsets[1]
    sunk = (depths - (own.pivot[1] - floor)).clip(0) * ramp(depths / vec.length(offsets).max(0), 0.0, 0.3)
    share = 1 - (sunk / np.maximum(depths, 1e-6)).max(0)
    return own._replace(scale=own.scale * share.clip(_LEAST_HITCHED, 1))


def _nosings(terrain: Terrain, feet: Array, points: Array, ahead: Array) -> Array:
    """The ground's height (N, T) at points (3, N, T), with stairs smoothed into the slope that touches their edges."""
    ahead = np.broadcast_to(ahead[:, None], points.shape)
    heights, *ends = (terrain.near(feet).heights(*(points + each * ahead)[::2]) for each in (0.0, *_TREADS[[0, -1]]))
    near = (np.array(ends) != heights).any(0) & (points[1] < np.maximum(*ends) + _TREADS[-1])
    if near.any():
        x, _, z = points[:, None, near] + ahead[:, None, near] * _TREADS[:, None]
        behind, before = (
            terrain.near(np.broadcast_to(feet, near.shape)[near]).heights(x, z).reshape(2, -1, x.shape[1]).mean(1)
        )
        heights[near] = (behind + before) / 2 + 0.75 * np.abs(before - behind)
    return heights
