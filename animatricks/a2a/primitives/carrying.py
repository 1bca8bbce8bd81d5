"""Carrying a thing in one hand, and holding it up to be read."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.a2a.primitives.common import TABLE, duration, world_of
from animatricks.a2a.primitives.handles import natural_reach
from animatricks.a2a.primitives.objects import held, hold, pose_in
from animatricks.animation.anims import Anim, CharacterState, Lasting, MoveHandle, Par, PlayClip, Seq, Using, Wait
from animatricks.animation.ik import Frame, compose, forearm_ends, from_palm, relative
from animatricks.animation.timeline import BOTH_HANDS, ELBOW, ROOT, WORLD, Load, Move, Point, Rotation, Timeline
from animatricks.core.errors import InputError
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import SIGN, opposite
from animatricks.world.holding import box_of, edge_palm, gap_to_body, hold_for, page_of, way_for

_THING = {"thing": "object"}
_ORIGIN: Frame = np.zeros((3, 1)), quat.identity(1)
_CUSHION = 0.7  # share of the hips' bob and sway that is kept from a thing carried level
_HANGING = 84.0, 4.0, 90.0  # degrees of a hanging right hand
_BY_THE_LEG = 0.02  # metres between a hanging thing and the clothes
_FINGERS = 0.045  # metres that closed fingers stand out from the palm
_AHEAD, _STRAIGHT = 0.06, 0.965  # arms from the shoulder to a hanging wrist: forwards, and in all
_STRAIGHTENINGS = 0.0, 0.17, 0.09  # radians of the wrist's bend that each round may remove
_HUGGED = 0.004  # metres between a cradled thing and the body
_UP, _RISES = vec.column(vec.Y), np.linspace(0.0, 0.21, 8)
_SETTLING_ARC = 0.04
_REGRIP = 0.2, 0.65  # shares of a reach: before the thing shifts in the hand, and while it does
_JOINING = 0.35  # share of a reach after which the second hand sets off


@dataclass(frozen=True)
class _Loaded(Anim):
    """A hand's move, after which the arm answers to its load."""

    move: MoveHandle
    load: Load | None = None
    elbow: float | None = None  # radians by which it swings out, in place of those that the move plans

    def lay_out(self, state: CharacterState) -> Timeline:
        timeline = self.move.lay_out(state)
        spans = (replace(x, drive=self._loaded(x.drive)) if isinstance(x.drive, Move) else x for x in timeline.spans)
        return Timeline(tuple(spans), timeline.end)

    def _loaded(self, move: Move) -> Move:
        start, target = move.assists
        target = target if self.elbow is None else (*target[:ELBOW], self.elbow)
        return replace(move, load=self.load, assists=(start, target))


@dataclass(frozen=True)
class _AtOnce(Anim):
    """The child runs on past its own end, and so claims no channels in a `par`."""

    child: Anim

    def lay_out(self, state: CharacterState) -> Timeline:
        return Timeline(self.child.lay_out(state).spans, state.time)


def _is_in(state: CharacterState, thing: str, way: str) -> bool:
    return np.allclose(held(state, thing).position, pose_in(state, thing, way)[0][:, 0], atol=1e-3)


def _side_with(state: CharacterState, thing: str) -> str:
    if (frame := held(state, thing).frame) == BOTH_HANDS:
        raise InputError(f"{world_of(state).thing(thing).name} is in both hands", "Call hold_before for a load.")
    return frame.removesuffix("_hand")


def _shifting(state: CharacterState, thing: str, way: str, move: Anim) -> Anim:
    """The move, with the thing shifting to a hold once it is off whatever it lay on."""
    seconds = duration(move, state)
    regrip = Seq((Wait(_REGRIP[0] * seconds), hold(state, thing, way, _REGRIP[1] * seconds)))
    return Par((move, regrip))


@TABLE.add(names=_THING)
def carried_as(state: CharacterState, thing: str) -> str:
    """This character's way of [carrying](hands.md#carrying) a thing, such as "side" or "level"."""
    return way_for(state, world_of(state).thing(thing))


@TABLE.add(names=_THING)
def carry_hold(state: CharacterState, thing: str) -> str:
    """The hold that goes with that way: "cradle", "pinch", "hook" or "carry"."""
    return hold_for(state.body, world_of(state).thing(thing))


@TABLE.add(names=_THING)
def carry_at(
    state: CharacterState, thing: str, way: str, place: Point, hand: Rotation, speed: float, over: float = 0.0
) -> Anim:
    """Brings a thing, in the hold `way`, as near to a place for the palm as the body, the furniture and the height
    `over` allow. What must not spill stays upright."""
    side, own = _side_with(state, thing), world_of(state).thing(thing)
    upright, in_hand = state.letting_go(f"{side}_hand"), pose_in(state, thing, way)
    palm, turn, is_level = upright.locate(place), upright.orient(hand), way_for(state, own) in ("level", "hanging")
    if is_level:
        turn = quat.multiply(quat.between(quat.rotate(quat.multiply(turn, in_hand[1]), vec.Y), _UP), turn)
    offsets, ahead = quat.rotate(turn, quat.carry(*in_hand, box_of(own))), vec.turn(vec.column(vec.Z), state.root[1])
    if over:
        palm = palm + _UP * max(over + max(-float(offsets[1].min()), _FINGERS) - float(palm[1, 0]), 0.0)
    palm = palm + ahead * max(_FINGERS - gap_to_body(upright, palm + offsets, ahead), 0.0)
    palm = palm + _UP * _rise_to_clear(state, palm + offsets)
    frame = ROOT if place.frame == WORLD else place.frame
    turned = upright.rotation_in(ROOT if is_level or hand.frame == WORLD else hand.frame, turn)
    move = natural_reach(f"{side}_hand", upright.point_in(frame, palm), turned, speed)
    load = Load(cushion=_CUSHION) if is_level and frame == "hips" else None
    return _shifting(state, thing, way, _Loaded(move, load))


def _rise_to_clear(state: CharacterState, points: Array) -> float:
    """The least that takes points (3, N) out of the furniture, or none if no small one does."""
    raised = points[:, None] + _UP[..., None] * _RISES[:, None]
    gaps = state.setting.solids.clearance(raised.reshape(3, -1)).reshape(len(_RISES), -1).min(1)
    return float(_RISES[(gaps > _BY_THE_LEG).argmax()])


@TABLE.add(names=_THING)
def cradle(state: CharacterState, thing: str, place: Point, hand: Rotation, elbow: float, speed: float) -> Anim:
    """Holds a flat thing between the forearm and the trunk, with the palm near a place and the elbow swung out by so
    many degrees. The wrist is straightened, and the thing just touches the body."""
    side, swing = _side_with(state, thing), math.radians(elbow)
    upright = state.letting_go(f"{side}_hand")
    points = quat.carry(*pose_in(state, thing, "cradle"), box_of(world_of(state).thing(thing)))
    palm, turn = upright.locate(place), upright.orient(hand)
    outwards = quat.rotate(turn, vec.Y)
    for most in _STRAIGHTENINGS:
        joint, wrist = forearm_ends(upright.rig.copy(), side, (palm, turn), np.array([swing]))
        _, up, along = quat.rotate(quat.inverse(turn), wrist - joint)
        turn = quat.multiply(turn, quat.about(vec.X, -np.arctan2(up, along).clip(-most, most)))
        away = vec.unit(quat.rotate(turn, vec.Y) * (1 - _UP))
        lacking = _HUGGED - gap_to_body(upright, quat.carry(palm, turn, points), away)
        palm = palm + outwards * lacking / max(float(vec.dot(outwards, away)[0]), 0.5)
    palm = palm + _UP * _rise_to_clear(state, quat.carry(palm, turn, points))
    frame = ROOT if place.frame == WORLD else place.frame
    move = natural_reach(f"{side}_hand", upright.point_in(frame, palm), upright.rotation_in(frame, turn), speed)
    return _shifting(state, thing, "cradle", _Loaded(move, elbow=swing))


@TABLE.add(names=_THING)
def carry_hanging(
    state: CharacterState, thing: str, way: str, speed: float, swing: float, at_once: bool = False
) -> Anim:
    """Lets the arm hang with a thing in the hold `way`, clear of the leg, with this share of its usual swing.
    With `at_once`, it takes no time itself, and so leaves the arm's swing to a walk that plays beside it."""
    side, body = _side_with(state, thing), state.body
    turn = quat.from_degrees(*_HANGING)[:, None]
    turn = quat.mirror(turn) if side == "left" else turn
    x, y, z = quat.rotate(turn, quat.carry(*pose_in(state, thing, way), box_of(world_of(state).thing(thing))))
    out = abs(body.marks[f"{side}Skirt"][0]) + _BY_THE_LEG + max(float((-SIGN[side] * x).max()), _FINGERS)
    to_wrist = quat.rotate(turn, from_palm(body, side, body.joints[f"{side}Hand"]))[:, 0]
    shoulder, ahead = body.joints[f"{side}UpperArm"], _AHEAD * body.arm
    out = max(out, abs(shoulder[0]) + ahead)
    drop = math.sqrt(max((_STRAIGHT * body.arm) ** 2 - (out - abs(shoulder[0])) ** 2 - ahead**2, body.arm**2 / 4))
    palm = np.array([SIGN[side] * out, shoulder[1] - drop - to_wrist[1], shoulder[2] + ahead - to_wrist[2]])
    place = Point(vec.as_tuple(palm - body.joints["hips"]), "hips")
    move = natural_reach(f"{side}_hand", place, Rotation(quat.as_tuple(turn), ROOT), speed, _SETTLING_ARC)
    load = Load(1.0, swing, max(float(-y.min()), 2 * _FINGERS), float(np.abs(z).max()))
    loaded = _Loaded(move, load)
    whole = loaded if _is_in(state, thing, way) else _shifting(state, thing, way, loaded)
    return _AtOnce(whole) if at_once else whole


@TABLE.add(names=_THING)
def hold_to_read(
    state: CharacterState, thing: str, place: Point, tilt: float, speed: float, both: bool = True, over: float = 0.0
) -> Anim:
    """Holds a flat thing by its edge, or with `both` hands by two, with its middle at a place above the height `over`
    and its face tilted so many degrees towards the reader."""
    side, own = _side_with(state, thing), world_of(state).thing(thing)
    facing = quat.multiply(quat.about(vec.Y, state.root[1] + math.pi), quat.about(vec.X, math.radians(tilt)))[:, None]
    position, rotation = compose((state.locate(place), facing), relative(page_of(own), _ORIGIN))
    corners, ahead = quat.carry(position, rotation, box_of(own)), vec.turn(vec.column(vec.Z), state.root[1])
    position = position + _UP * max(over + _FINGERS - float(corners[1].min()), 0.0) * bool(over)
    position = position + ahead * max(2 * _FINGERS - gap_to_body(state, corners, ahead), 0.0)
    frame = ROOT if place.frame == WORLD else place.frame

    def to_edge(side: str) -> MoveHandle:
        palm, turn = compose((position, rotation), edge_palm(own, side))
        return natural_reach(f"{side}_hand", state.point_in(frame, palm), state.rotation_in(frame, turn), speed, 0.1)

    first = _shifting(state, thing, "edge", to_edge(side))
    if not both:
        return first
    other = opposite(side)
    seconds = max(duration(to_edge(side), state), duration(to_edge(other), state))
    fingers = Using(Lasting(PlayClip("hand_pinch"), seconds), other)
    joining = Par((Lasting(to_edge(other), seconds), fingers))
    if _is_in(state, thing, "edge"):
        return Par((Lasting(to_edge(side), seconds), Lasting(to_edge(other), seconds)))  # they move as one
    return Par((first, Seq((Wait(_JOINING * seconds), joining))))
