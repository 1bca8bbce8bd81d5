"""Working a joint by its handle: how far it can open, how the hand lies on it, and how the body steps meanwhile."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.ik import Frame, compose
from animatricks.animation.locomotion import polyline_length
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec2, curves, quat, vec
from animatricks.core.model.body import SIGN, Body
from animatricks.library.shapes import Handhold, MovingPart
from animatricks.world.joints import owner_of, part_frames, part_named
from animatricks.world.opening.profiles import DOOR, FACING, HANDLING, OTHER_PART, SHUTTING_A_DOOR, HandleKind
from animatricks.world.people import APART, girth
from animatricks.world.standing import room_from_people
from animatricks.world.state import World
from animatricks.world.things import flat
from animatricks.world.walking import find_route

_SHARES = np.linspace(0, 1, 7)  # of the movement, at which the body is tried
_CELL = 0.06  # metres between the places that are tried
_CANDIDATES, _TRIES = 220, 5  # places at each end; the best pairs, looking for one that can be walked to
_HEADINGS = np.arange(36) * math.tau / 36
# By a handle's height in body heights: arms from the feet to the handle, at ease and at the most.
_LEVELS = (0.1, 0.35, 0.5, 0.65, 0.85, 1.0, 1.15, 1.22)
_EASY, _FURTHEST = (0.8, 0.9, 0.95, 0.92, 0.9, 0.75, 0.4, 0.3), (1.0, 1.15, 1.45, 1.55, 1.35, 0.95, 0.4, 0.0)
_SQUATTING, _KNEES = (0.55, 0.35), 0.5  # body heights between which a squat begins; legs that its knees need ahead
_BEYOND_THE_EDGE = 2.7  # times the way from a hinge to the middle of its leaf
_TOE_ROOM = 0.07  # metres
_HALF_STEP = 0.24  # legs by which a foot lags behind the root, or leads it
_FEW_STEPS = 2.2  # metres
_WRIST = math.radians(38)  # the most that the hand turns aside from the forearm, to lie square to a bar
_ACROSS, _EASIEST, _OUTSIDE = np.radians([-12, 20, 70])  # bearings of the handle, towards its hand's side
_TRAILING = math.radians(10)  # further outside that it may end, for a door that is shut in passing
_ON_THE_MOVE = np.radians([55, 45])  # of a turn, that is made while arriving and while setting off
_IN_THE_FINGERS = (0.0, -0.04, 0.092)  # arms from the palm to what they close round
_STEEPEST = np.radians([-40, 50])  # the fingers' pitch, up and down


@dataclass(frozen=True)
class Handling:
    """The feet go straight from the first stand to the second, in step with the part."""

    stands: tuple[Vec2, Vec2]
    headings: Vec2
    side: str  # of the hand
    stubbing: float = 0.0  # metres by which a toe goes into the furniture, for want of a better way


def free_travel(world: World, name: str, limit: float) -> float:
    """How far towards one of its limits a part gets before it meets other furniture."""
    key, part = part_named(world, name)
    if not limit or (part.is_door and not part.is_hinged):  # a sliding door may go into its wall
        return limit
    points = np.array(np.meshgrid(*np.linspace(part.slab[0], part.slab[1], 5).T)).reshape(3, -1)
    if part.is_hinged:  # near the hinge it may rub on the wall that it hangs from
        radii = vec.length(vec.reject(points, part.axis[:, None]))
        points = points[:, radii > 0.45 * radii.max()]
    values = np.linspace(0, limit, 41)
    position, rotation = part_frames(world, key, values)
    swept = position[..., None] + quat.rotate(rotation[..., None], points[:, None])
    owner = owner_of(world, key)
    own = {owner, world.things[owner].holder}
    others = world.solids.without({name for name, thing in world.things.items() if (thing.owner or name) in own})
    gaps = others.clearance(swept.reshape(3, -1)).reshape(len(values), -1)
    hits = (gaps < np.minimum(gaps[0], 0) - 0.004).any(1)
    return float(values[max(hits.argmax() - 2, 0)]) if hits.any() else limit


def handle_path(world: World, name: str, hold: Handhold, values: Array) -> tuple[Array, Array]:
    """A handle's positions and its face's normals in the world, each (3, N), at some values of its joint."""
    frames = part_frames(world, name, values)
    return compose(frames, (vec.column(hold.at), quat.identity(1)))[0], quat.rotate(frames[1], vec.column(hold.normal))


def handhold_facing(world: World, name: str, value: float, place: Vec2) -> Handhold:
    """The handle whose face is turned most to a place on the floor, with the joint at this value."""

    def turned_to(hold: Handhold) -> float:
        at, normal = handle_path(world, name, hold, np.array([value]))
        return float(normal[::2, 0] @ (place - at[::2, 0]))

    if not (holds := part_named(world, name)[1].handholds):
        raise NoPlanError(f"{world.thing(name).name} has no handle", "Give its joint a `handle`.")
    return max(holds, key=turned_to)


def hand_rotation(state: CharacterState, side: str, hold: Handhold, at: Array, normal: Array) -> Array:
    """(4, 1) for a handle (3, 1). The hand follows the forearm, and lies square to the bar if it can."""
    body, (origin, heading) = state.body, state.root
    across, shoulder, _ = body.joints[f"{side}UpperArm"]
    elbow = vec.column(origin) + vec.turn(vec.column((1.2 * across, shoulder - 0.45 * body.arm, -0.05)), heading)
    line = vec.unit(at - elbow)
    yaw, pitch = vec.heading_of(line), (-0.85 * np.arcsin(line[1])).clip(*_STEEPEST)
    squaring = curves.wrap_angle(vec.heading_of(-normal) - yaw).clip(-_WRIST, _WRIST) * curves.ramp(
        np.hypot(*normal[::2]), 0.3, 0.7
    )
    if hold.upright:
        return quat.from_euler([yaw + 0.5 * squaring, 0.3 * pitch, -SIGN[side] * math.pi / 2], "YXZ")
    return quat.from_euler([yaw + squaring, pitch, 0.0], "YXZ")


def palm_on(body: Body, at: Array, rotations: Array) -> Frame:
    """The hand's frames that have handles (3, N) in its fingers."""
    return at - quat.rotate(rotations, body.arm * vec.column(_IN_THE_FINGERS)), rotations


def _gaps_to_part(frames: Frame, box: Array, points: Array) -> Array:
    """From points (3, S, P, N) to a box (2, 3) at frames (3, S), (4, S); negative inside."""
    local = quat.rotate(quat.inverse(frames[1])[..., None, None], points - frames[0][..., None, None])
    return vec.gaps_to_boxes(local.reshape(3, -1), np.ascontiguousarray(box[..., None]), 1.0).reshape(local.shape[1:])


def _kind(part: MovingPart, to: float) -> HandleKind:
    return OTHER_PART if not part.is_door else DOOR if to else SHUTTING_A_DOOR


def _fields(
    world: World, state: CharacterState, key: str, hold: Handhold, values: Array, places: Array
) -> tuple[Array, Array, Array]:
    """For feet at places (2, N), at each of the values (S,): metres at fault, a cost for the discomfort, and the
    metres by which a toe there would be in the part, each (S, N).
    """
    body, part, frames = state.body, part_named(world, key)[1], part_frames(world, key, values)
    at, normals = handle_path(world, key, hold, values)
    level = world.level_at(world.frame(owner_of(world, key))[0])
    heights = ((at[1] - level) / body.height)[:, None]
    arms = vec.length(places[:, None] - at[::2, :, None]) / body.arm
    faults = body.arm * (arms - np.interp(heights, _LEVELS, _FURTHEST)).clip(0)
    costs = HANDLING.off_easy * (arms - np.interp(heights, _LEVELS, _EASY)) ** 2

    column = vec.stack(places[0], level + body.height * np.linspace(0.03, 0.95, 7)[:, None], places[1])
    from_part = _gaps_to_part(frames, np.array(world.things[key].bounds), column[:, None]).min(1)
    from_rest, wide = replace(world, barred=True).floor(without=(key,), people=False).clearance(places), girth(body)
    toes = (
        body.marks["leftToeTip"][2] + _TOE_ROOM - (from_part if part.is_door else np.minimum(from_part, from_rest))
    ).clip(0)
    for room, (needed, liked, cramped) in ((from_part, HANDLING.from_part), (from_rest, HANDLING.from_furniture)):
        faults += (wide + needed - room).clip(0)
        costs += cramped * (wide + liked - room).clip(0)
    knees = (_KNEES * body.leg - np.minimum(from_part, from_rest)).clip(0)
    costs += HANDLING.cramped_knees * curves.ramp(heights, *_SQUATTING) * knees
    costs += HANDLING.crowded * (APART + HANDLING.personal_room - room_from_people(world, body, places)).clip(0)

    shoulder = np.minimum(level + body.joints["leftUpperArm"][1], at[1] + 0.7 * body.arm)[:, None]
    wrists = (at + 0.1 * body.arm * normals)[..., None]
    arm = vec.stack(places[0], shoulder, places[1]) - wrists
    kind = _kind(part, values[-1])
    faults += HANDLING.unfaced * (kind.faced - (vec.unit(arm) * normals[..., None]).sum(0)).clip(0)
    square = normals[::2, :, None] if part.joint.is_upright_hinge else normals[::2, :1, None] + normals[::2, -1:, None]
    costs += kind.askew * (1 - (vec.unit(arm[::2]) * vec.unit(square)).sum(0))
    line = wrists[:, :, None] + arm[:, :, None] * np.linspace(0.12, 0.7, 6)[:, None]
    others = world.solids.without({key})
    gaps = np.minimum(
        _gaps_to_part(frames, part.slab, line), others.clearance(line.reshape(3, -1)).reshape(line.shape[1:])
    )
    faults += ~world.is_on_level(places)
    return faults, costs + HANDLING.blocked_arm * (HANDLING.arm_room - gaps.min(1)).clip(0), toes


def _walks(world: World, key: str, here: Array, places: Array) -> Array:
    """Metres (N,) from a place (2,) to others (2, N): straight, or round the edge of an open door."""
    part, direct = part_named(world, key)[1], vec.length(places - here[:, None])
    if not (part.joint.is_upright_hinge and world.joint_value(key)):
        return direct
    hinge, beyond = world.frame(key)[0][::2], world.point_on(key, _BEYOND_THE_EDGE * part.slab.mean(0))[::2]
    (x, z), own, others = (beyond - hinge)[:, 0], here[:, None] - hinge, places - hinge
    is_across = (x * own[1] - z * own[0]) * (x * others[1] - z * others[0]) < 0
    return np.where(is_across, vec.length(beyond - here[:, None]) + vec.length(places - beyond), direct)


def few_steps(world: World, body: Body, start: Vec2, goal: Vec2) -> list[Vec2]:
    """A short way that takes no more room than the body needs, or none."""
    with suppress(NoPlanError):
        if math.dist(start, goal) < _FEW_STEPS:
            way = world.floor().route(start, goal, round(girth(body), 2), round(girth(body), 2) + 0.1)
            return way if polyline_length(way) < _FEW_STEPS else []
    return []


def plan_handling(
    world: World, state: CharacterState, name: str, to: float, sides: tuple[str, ...], beside: Vec2 | None = None
) -> Handling:
    """How to take a joint to a value with one of some hands, of which the first is preferred.

    A door is held by the face that is towards `beside` when it is shut, and the feet are on that side while it is.
    """
    (key, part), world = part_named(world, name), world.on_level_of(name)
    body, here, start = state.body, np.array(flat(state.root[0])), world.joint_value(key)
    values = start + (to - start) * _SHARES
    hold = handhold_facing(world, key, 0.0, beside or flat(state.root[0]))
    at = handle_path(world, key, hold, values)[0][::2]
    margin = max(_FURTHEST) * body.arm
    low, high = np.floor((at.min(1) - margin) / _CELL).astype(int), np.ceil((at.max(1) + margin) / _CELL).astype(int)
    cells = np.mgrid[low[0] : high[0] + 1, low[1] : high[1] + 1].reshape(2, -1)
    places = cells * _CELL
    faults, costs, toes = _fields(world, state, key, hold, values, places)
    costs += HANDLING.fault * faults
    walk = _walks(world, key, here, places)
    each_metre = HANDLING.walk_round if walk.min() < 1 and start else HANDLING.walk
    arriving = costs[0] + each_metre * walk - HANDLING.staying * (walk < _CELL / 2)
    if part.is_door and beside and to:  # the further in, the less is left to walk round the leaf
        costs[-1] += HANDLING.onwards * vec.length(
            places - (1.4 * at[:, -1] - 0.4 * np.array(flat(world.places[key].position)))[:, None]
        )

    firsts, lasts = (np.argsort(each, kind="stable")[:_CANDIDATES] for each in (arriving, costs[-1]))
    first, last = (np.r_[grid.ravel(), firsts] for grid in np.meshgrid(firsts, lasts))  # and staying put
    step = vec.length(places[:, last] - places[:, first])

    def along(metres: float) -> tuple[Array, Array]:
        """An index into the fields (S, pairs), for where the root is, or a foot that is so far ahead of it."""
        shares = (_SHARES[:, None] + metres / np.maximum(step, _CELL)).clip(0, 1)
        x, z = ((cells - low[:, None])[:, None, first] + (cells[:, last] - cells[:, first])[:, None] * shares).round()
        return np.arange(len(_SHARES))[:, None], (x * (high[1] - low[1] + 1) + z).astype(int)

    index, stubbed = along(0.0), [toes[along(side * _HALF_STEP * body.leg)].max(0) for side in (-1, 1)]
    totals = arriving[first] + HANDLING.on_the_way * costs[index].sum(0)
    totals += _kind(part, to).step * step + HANDLING.stepping * (step > 0)
    totals += HANDLING.fault * sum(stubbed)
    totals[faults[index].max(0) > HANDLING.tolerated] = np.inf

    for _ in range(_TRIES):
        if not np.isfinite(totals[best := int(totals.argmin())]):
            break
        (x0, x1), (z0, z1) = places[:, [first[best], last[best]]].tolist()
        with suppress(NoPlanError):
            ends = flat(state.root[0]), (x0, z0)
            route = few_steps(world, body, *ends) or find_route(world, body, *ends)
            heading = state.root[1] if walk[first[best]] < _CELL else math.atan2(*np.subtract(route[-1], route[-2]))
            stubbing = max(max(float(each[best]) for each in stubbed) - _TOE_ROOM, 0.0)
            is_left = part.is_door and not to  # so it is shut from beside, by one who is ready to walk on
            away = float(vec.heading_of(handle_path(world, key, hold, values[-1:])[1])[0]) if is_left else None
            return replace(_facing(((x0, z0), (x1, z1)), at, (heading, away), sides), stubbing=stubbing)
        totals[vec.length(places[:, first] - [[x0], [z0]]) < HANDLING.unreachable] = np.inf
    cause = f"there is nowhere to stand that has the handle of {world.thing(key).name} in reach all the way"
    raise NoPlanError(cause, "Leave free floor before it, or choose someone taller.")


def _facing(
    stands: tuple[Vec2, Vec2], handle: Array, course: tuple[float, float | None], sides: tuple[str, ...]
) -> Handling:
    """The hand and the headings that keep a handle (2, S) before the shoulder, with little turning or sidestepping.

    `course` has the heading in which it arrives, and the one in which it will leave, if that is known.
    """
    arriving, leaving = course
    start, way = np.array(stands[0])[:, None], np.subtract(stands[1], stands[0])
    bearings = np.arctan2(*(handle - start - way[:, None] * _SHARES))[:, None]
    first, turn = (grid.ravel() for grid in np.meshgrid(_HEADINGS, np.radians(np.arange(-120, 121, 10)) * way.any()))
    headings = first + turn * curves.ramp(_SHARES, -0.2, 0.6)[:, None] * (_SHARES > 0)[:, None]
    astray = 1 - np.cos(headings - math.atan2(*way)) ** 2
    usual = FACING.turn * np.abs(turn) + FACING.first_turn * np.abs(curves.wrap_angle(first - arriving))
    usual += FACING.sidestep * math.hypot(*way) * astray.mean(0)
    outside = _OUTSIDE + (leaving is not None) * _TRAILING * _SHARES[:, None]
    if leaving is not None:
        turns = (np.abs(curves.wrap_angle(x)) for x in (first - arriving, first + turn - leaving))
        usual += FACING.in_passing * sum((x - free).clip(0) for x, free in zip(turns, _ON_THE_MOVE))
    off_easiest = FACING.off_easiest if leaving is None else FACING.off_easiest_in_passing
    found = []
    for rank, side in enumerate(sides):
        out = SIGN[side] * curves.wrap_angle(bearings - headings)
        beyond = (_ACROSS - out).clip(0) + (out - outside).clip(0)
        strain = off_easiest * (out - _EASIEST) ** 2 + FACING.out_of_range * beyond
        totals = usual + strain.mean(0) + FACING.at_first * strain[0] + FACING.other_hand * rank
        totals += FACING.left_across * (_EASIEST - out[-1]).clip(0)
        best = int(totals.argmin())
        found.append((totals[best], Handling(stands, (float(first[best]), float(first[best] + turn[best])), side)))
    return min(found, key=lambda each: each[0])[1]
