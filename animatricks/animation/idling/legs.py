"""The feet of a pose, on the floor and among the furniture that are there, and the steps that take them to it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from animatricks.animation.idling.keys import Key, Values
from animatricks.animation.idling.profiles import CHOICE, LEG_POSE, TIMING
from animatricks.animation.idling.repertoire import Variant
from animatricks.animation.idling.skin import girths
from animatricks.animation.idling.spot import Spot, pivot_of
from animatricks.animation.ik import bow, two_bone
from animatricks.core.maths import Array, Vec2, Vec3, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN, Body, opposite

_ALONG = np.linspace(0, 1, 5)
_PASSING = np.array([0.35, 0.55, 0.75])  # shares of a way at which it is tried
_KNEE_ROLL = 1.5  # a hinge tilts by less than it is told, since part of the tilt is along the leg


@dataclass(frozen=True, eq=False)
class Foot:
    """In the root's frame."""

    x: float
    z: float
    yaw: float
    pitch: float = 0.0  # radians that the heel is raised; negative on the heel, with the toes up
    y: float = 0.0  # of a foot in the air, above where it would lie
    hinge: Array | None = None  # (3,) of a seated knee
    crosses: str = ""  # the other leg's "knee" or "ankle"
    bow: Vec3 = (0.0, 0.0, 0.0)  # of its way round that leg, there and back


Feet = dict[str, Foot]


def home_feet(spot: Spot) -> Feet:
    return {side: Foot(foot.x, foot.z, foot.yaw) for side, foot in spot.feet.items()}


def rolled(body: Body, side: str, pitch: Array) -> Array:
    """How far (3, N) the ankle moves, in the flat foot's frame, as the foot rocks on its ball or its heel."""
    pivot = np.where(pitch > 0, vec.column(body.ball(side)), vec.column(body.marks[f"{side}Heel"]))
    lever = vec.column(body.joints[f"{side}Foot"]) - pivot
    return np.asarray(quat.rotate(quat.about(vec.X, pitch), lever) - lever)


def ankle_of(body: Body, side: str, foot: Foot) -> Array:
    """(3, 1)."""
    ankle = np.array([[foot.x], [foot.y + body.joints[f"{side}Foot"][1]], [foot.z]])
    return ankle + vec.turn(rolled(body, side, np.array([foot.pitch])), foot.yaw) if foot.pitch else ankle


def _written(spot: Spot, variant: Variant) -> dict[str, tuple[Foot, float]]:
    """Each foot from the pose's origin, and its knee's turn outwards."""
    figures, across, feet = variant.figures, -1 if variant.mirrored else 1, {}
    for index, side in enumerate(SIDES):
        x, z, yaw = figures[f"{side}_foot"]
        pitch, knee = (math.radians(figures[name][index]) if name in figures else 0.0 for name in ("heels", "knees"))
        foot = Foot(across * x * spot.size, z * spot.size, across * math.radians(yaw), pitch / (1 + spot.body.heeled))
        crosses = variant.pose.contacts.get("crossed", "") if side == "left" else ""
        feet[opposite(side) if variant.mirrored else side] = replace(foot, crosses=crosses), knee
    return feet


def _apart(spot: Spot, feet: Feet) -> Feet:
    """With room for the ankles between them, and for the toes."""
    left, right = feet["left"], feet["right"]
    least = max(LEG_POSE.least_apart * spot.size, 2.6 * girths(spot.body).ankle)
    toes_in = max(right.yaw - left.yaw, 0.0) * spot.body.marks["leftToeTip"][2]
    lacking = max(least + toes_in - (left.x - right.x), 0.0) / 2 * (not (left.crosses or right.crosses))
    return {side: replace(foot, x=foot.x + SIGN[side] * lacking) for side, foot in feet.items()}


def _sole(body: Body, side: str, foot: Foot) -> Array:
    """(3, 3): its heel, middle and toes, a little above the ground."""
    heel, tip = (body.marks[side + mark][2] - body.joints[f"{side}Foot"][2] for mark in ("Heel", "ToeTip"))
    along = np.array([0.6 * heel, 0.4 * tip, 0.85 * tip])
    height = 0.5 * body.joints[f"{side}Foot"][1] + foot.y - along * math.sin(min(foot.pitch, 0.0))
    return np.array([foot.x + along * math.sin(foot.yaw), height, foot.z + along * math.cos(foot.yaw)])


def _is_level(spot: Spot, side: str, foot: Foot) -> bool:
    """Whether the ground under it is as high as where it would have stood."""
    if not (terrain := spot.performer.terrain):
        return True
    soles = (_sole(spot.body, side, each) for each in (foot, home_feet(spot)[side]))
    x, _, z = spot.root[:, None] + vec.turn(np.concatenate(list(soles), 1), spot.heading)
    return bool(np.ptp(terrain.near(float(spot.root[1])).heights(x, z)) < LEG_POSE.level)


def _is_own_ground(spot: Spot, points: Array) -> bool:
    """Nearer the character's own feet than anyone else's, who may be putting theirs out too."""
    own = np.hypot(points[0], points[2]) * (points[2] > 0)
    return bool(
        (spot.room.from_neighbours(points) > np.maximum(own + 0.5 * CHOICE.elbow_room, CHOICE.elbow_room)).all()
    )


def _from_planted(spot: Spot, feet: Feet, planted: Feet, stays: str, is_slight: bool) -> tuple[Feet, Array]:
    """The free foot steps into the pose. Only the weight moves in a slight change, or one that would stray."""
    free = opposite(stays)
    gaps = {side: np.array([planted[side].x - foot.x, 0.0, planted[side].z - foot.z]) for side, foot in feet.items()}
    drift = gaps[stays]
    moved = replace(feet[free], x=feet[free].x + drift[0], z=feet[free].z + drift[2])
    is_pigeon_toed = SIGN[stays] * (planted[stays].yaw - moved.yaw) < 0
    if is_slight or is_pigeon_toed or np.abs(drift).max() > LEG_POSE.most_drift * spot.size:
        moved, drift = replace(planted[free], pitch=0.0), gaps[free] + LEG_POSE.over_foot * (drift - gaps[free])
    elif step_length(planted[free], moved) < LEG_POSE.least_step * spot.size:
        moved = replace(planted[free], pitch=moved.pitch)
    return {stays: replace(planted[stays], pitch=0.0), free: moved}, drift


def standing_feet(spot: Spot, variant: Variant, planted: Feet | None, is_slight: bool) -> tuple[Feet, Array] | None:
    """The feet, and how far (3,) the pose is from the root. If they are `planted`, the one that bears weight stays."""
    home, body, drift = home_feet(spot), spot.body, np.zeros(3)
    feet = _apart(spot, {side: foot for side, (foot, _) in _written(spot, variant).items()})
    for side, foot in feet.items():
        turn = float(np.clip(curves.wrap_angle(foot.yaw - home[side].yaw), -LEG_POSE.most_turn, LEG_POSE.most_turn))
        feet[side] = replace(foot, yaw=home[side].yaw + turn)
    if planted:
        feet, drift = _from_planted(spot, feet, planted, "right" if variant.mirrored else "left", is_slight)
    for side, foot in feet.items():
        if planted and not step_length(planted[side], foot):
            continue
        ankle = ankle_of(body, side, foot)
        hip = vec.column(body.joints[f"{side}UpperLeg"])
        points = np.c_[_sole(body, side, foot), ankle + (hip - ankle) * _ALONG]
        clear = spot.room.gaps(points, girths(body).thigh).min() > girths(body).knee
        if not (clear and _is_own_ground(spot, points) and _is_level(spot, side, foot)):
            return None
    return feet, drift


def _hip(spot: Spot, side: str) -> Array:
    return np.asarray(spot.pelvis + vec.column(spot.body.joints[f"{side}UpperLeg"]) - pivot_of(spot.body))


def hinge_of(foot: Foot) -> Array:
    """(3, 1)."""
    return np.array([[math.cos(foot.yaw)], [0.0], [-math.sin(foot.yaw)]]) if foot.hinge is None else foot.hinge[:, None]


def _knee(spot: Spot, side: str, foot: Foot) -> tuple[Array, Array]:
    """A sitter's knee and ankle, each (3, 1)."""
    body, hip, ankle = spot.body, _hip(spot, side), ankle_of(spot.body, side, foot)
    thigh = body.distance(f"{side}UpperLeg", f"{side}LowerLeg")
    return hip + thigh * two_bone(ankle - hip, hinge_of(foot), thigh, body.leg - thigh, 0.999)[0], ankle


def _depths(spot: Spot, side: str, foot: Foot, reach: float = LEG_POSE.seated_reach) -> Array:
    """How far points of a seated leg are in the furniture; infinite if the leg cannot be there at all."""
    body, radii, hip = spot.body, girths(spot.body), _hip(spot, side)
    knee, ankle = _knee(spot, side, foot)
    points = np.c_[
        hip + (knee - hip) * (0.4 + 0.6 * _ALONG), knee + (ankle - knee) * _ALONG[1:], _sole(body, side, foot)
    ]
    thighs = np.interp(_ALONG, (0, 1), (radii.thigh, radii.knee))
    sizes = np.r_[thighs, np.interp(_ALONG[1:], (0.4, 1), (radii.knee, radii.ankle)), [radii.ankle] * 3]
    too_far = vec.length(ankle - hip)[0] > reach * body.leg
    return np.asarray(
        sizes
        - spot.room.gaps(points, radii.thigh)
        + (np.inf if too_far or not _is_own_ground(spot, points[:, 8:]) else 0)
    )


@lru_cache(maxsize=8)
def _allowed(spot: Spot, side: str) -> Array:
    """The most of `_depths`: a leg may be as far in as sitting down has put it, and a thigh may press on the seat."""
    depths = np.nan_to_num(_depths(spot, side, home_feet(spot)[side]), posinf=0.0).clip(0)
    return np.asarray(
        np.r_[np.maximum(depths[:4] + LEG_POSE.leeway / 2, LEG_POSE.press * spot.size), depths[4:] + LEG_POSE.leeway]
    )


def _over_knee(spot: Spot, side: str, foot: Foot, under: Foot) -> Foot:
    """The foot that hangs from a knee laid on the other. Its place was given from that knee."""
    body, hip = spot.body, _hip(spot, side)
    thigh = body.distance(f"{side}UpperLeg", f"{side}LowerLeg")
    over = _knee(spot, opposite(side), under)[0] + girths(body).knee * vec.column(LEG_POSE.knee_over) * vec.column(
        (SIGN[side], 1, 1)
    )
    knee = hip + thigh * vec.unit(over - hip)
    drop = math.sqrt(max((body.leg - thigh) ** 2 - foot.x**2 - foot.z**2, 0.0))
    ankle = knee + np.array([[foot.x], [-drop], [foot.z]])
    x, y, z = (ankle - ankle_of(body, side, replace(foot, x=0.0, z=0.0)))[:, 0].tolist()
    return replace(foot, x=x, y=y, z=z, hinge=vec.unit(vec.cross(knee - hip, ankle - knee))[:, 0])


def _with_way_round(spot: Spot, side: str, foot: Foot) -> Foot | None:
    """A crossing foot, if there is room under the table and over the seat for it to get there."""
    home, allowed = home_feet(spot)[side], _allowed(spot, side) + LEG_POSE.in_passing
    start, end = (np.array([each.x, each.y, each.z]) for each in (home, foot))
    for usual in LEG_POSE.round_knee if foot.crosses == "knee" else LEG_POSE.round_ankle:
        way = np.array(usual) * (SIGN[side], 1, 1) * spot.size
        places = start[:, None] + (end - start)[:, None] * _PASSING + bow(way[:, None], way[:, None], _PASSING)
        places[1] += LEG_POSE.lift * spot.size
        passing = [
            replace(foot, x=x, y=y, z=z, hinge=foot.hinge if share > 0.5 else None)
            for share, (x, y, z) in zip(_PASSING, places.T.tolist())
        ]
        if foot.crosses == "knee" and not _has_headroom(spot, side, [*passing, foot]):
            continue
        if all((_depths(spot, side, each, LEG_POSE.straightest) <= allowed).all() for each in passing):
            return replace(foot, bow=vec.as_tuple(way))
    return None


def _has_headroom(spot: Spot, side: str, feet: list[Foot]) -> bool:
    """Over the knee, which rises further if the pelvis slides forwards."""
    knees = np.concatenate([_knee(spot, side, foot)[0] for foot in feet], 1)
    radius, raised = girths(spot.body).knee, vec.column((0, LEG_POSE.slouching * spot.size, 0))
    return bool(spot.room.gaps(knees + raised, 2 * radius).min() > radius)


def _staggered(foot: Foot, other: Foot | None, least: float) -> Foot:
    """Nobody sits with both feet on one line. There is more often room behind than ahead."""
    return replace(foot, z=other.z - least) if other and abs(foot.z - other.z) < least else foot


def seated_feet(spot: Spot, variant: Variant, habit: Vec2, staying: Feet) -> Feet | None:
    """As much of the pose as there is room for, beside a foot that is `staying` where it is."""
    written, home, radii = _written(spot, variant), home_feet(spot), girths(spot.body)
    crosses = variant.pose.contacts.get("crossed", "")
    if crosses and (spot.body.panels or spot.body.hems or radii.thigh > LEG_POSE.full_thigh * spot.body.leg):
        return None  # cloth would not follow the leg, or the thighs are too full to cross
    x, _, z = spot.pelvis[:, 0].tolist()
    wider, nearer = (0.0, 1.0) if crosses else habit
    wanted = {
        side: replace(foot, x=x + foot.x + SIGN[side] * wider * spot.size, z=z + nearer * foot.z)
        for side, (foot, _) in written.items()
    }
    wanted = _apart(spot, wanted)
    wanted, stagger = wanted | staying, 0.0 if crosses else LEG_POSE.least_stagger * spot.size
    if staying and wanted["left"].x - wanted["right"].x < LEG_POSE.least_apart * spot.size:
        return None
    feet = dict(staying)
    for side in sorted((x for x in SIDES if x not in staying), key=lambda x: (bool(wanted[x].crosses), -wanted[x].z)):
        for share in LEG_POSE.shares[: 1 if crosses else None]:
            own, usual = wanted[side], home[side]
            foot = replace(own, x=usual.x + (own.x - usual.x) * share, z=usual.z + (own.z - usual.z) * share)
            foot = _staggered(foot, feet.get(opposite(side)), stagger)
            ahead = math.atan2(foot.x - float(_hip(spot, side)[0, 0]), max(foot.z - z, 0.45 * spot.body.leg))
            tilt = -SIGN[side] * _KNEE_ROLL * math.sin(written[side][1])
            foot = replace(foot, hinge=vec.unit(np.array([math.cos(ahead), tilt, -math.sin(ahead)])))
            if foot.crosses == "knee":
                foot = _over_knee(spot, side, written[side][0], feet[opposite(side)])
            hangs_clear = foot.crosses != "knee" or foot.y > radii.finger
            if (
                hangs_clear
                and (_depths(spot, side, foot) <= _allowed(spot, side)).all()
                and _is_level(spot, side, foot)
                and (found := _with_way_round(spot, side, foot) if foot.crosses else foot)
            ):
                feet[side] = found
                break
        else:
            return None
    return feet


def step_length(start: Foot, end: Foot) -> float:
    return math.dist((start.x, start.y, start.z), (end.x, end.y, end.z)) + LEG_POSE.turn_lever * abs(
        end.yaw - start.yaw
    )


def foot_values(spot: Spot, side: str, foot: Foot) -> Values:
    """A rigid move in the world, from where the footsteps have the foot. It is linear in these, so they can be blended.

    `turn` is the cosine less 1, the sine and the angle of a turn about the world's origin, and `shift` comes after it.
    """
    home = spot.feet[side]
    angle = foot.yaw - home.yaw
    was, now = (
        spot.root + vec.turn(np.array(each), spot.heading) for each in ((home.x, 0, home.z), (foot.x, foot.y, foot.z))
    )
    values = {"turn": np.array([math.cos(angle) - 1, math.sin(angle), angle]), "shift": now - vec.turn(was, angle)}
    return values | ({} if foot.hinge is None else {"hinge": np.r_[vec.turn(foot.hinge, spot.heading), 1.0]})


def heel_values(foot: Foot) -> Values:
    """The foot's pitch, and the bend of its toes."""
    return {"pitch": np.array([foot.pitch, max(foot.pitch, 0.0) * (not foot.y)])} if foot.pitch else {}


def step_seconds(start: Foot, end: Foot) -> float:
    return (
        TIMING.crossing
        if start.crosses or end.crosses
        else TIMING.step + TIMING.step_per_metre * step_length(start, end)
    )


def step_keys(spot: Spot, side: str, feet: tuple[Foot, Foot], time: float, seconds: float, values: Values) -> list[Key]:
    """The foot leaves the ground before it travels, and a crossing one goes round the other leg."""
    first, last = LEG_POSE.in_the_air
    lift = np.array([0.0, LEG_POSE.lift * spot.size * 4 / 3, 0.0])
    round_leg = vec.turn(np.array(feet[0].bow if feet[0].crosses else feet[1].bow), spot.heading)
    return [
        Key(
            f"{side}_foot", time + first * seconds, (last - first) * seconds, values, {"shift": (round_leg, round_leg)}
        ),
        Key(f"{side}_heel", time, seconds, heel_values(feet[1]), {"lift": (lift, lift)}),
    ]
