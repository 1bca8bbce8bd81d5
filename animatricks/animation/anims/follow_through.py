"""The end of an action, when its business is done and the body is only coming to rest, and what may overlap that."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from animatricks.animation.anims.breaking_off import with_rivals
from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.profiles import OVERLAP
from animatricks.animation.anims.running_on import having_come_round, is_idle_turn, root_moves
from animatricks.animation.timeline import (
    ARM,
    ELBOW,
    GESTURE,
    HANDLE_OF,
    NO_ASSIST,
    ROOT,
    WORLD,
    Gesture,
    Move,
    Part,
    Place,
    Play,
    Point,
    ReachAssist,
    Release,
    Rotation,
    SetManner,
    Span,
    Stride,
    Swivel,
    Timeline,
    Travel,
    Turn,
    is_simulated,
    position_of,
    within,
)
from animatricks.core.maths import curves, quat, vec
from animatricks.core.model.body import SIGN

_HANDS = "left_hand", "right_hand"
_SHARES = np.linspace(0, 1, 21)
_INSTANT = 1e-6


def is_above_the_feet(span: Span) -> bool:
    """Whether it can be played wherever the character is, and however it is moving."""
    if isinstance(span.drive, Play):
        return within(span.channels, ("upper_body",)) == span.channels
    return isinstance(span.drive, Gesture | Release | Stride | SetManner) or _handle(span) == "gaze"


def _handle(span: Span) -> str:
    return HANDLE_OF.get(span.channels[0], "")


def _share_of(span: Span, share: float) -> float:
    return span.start + share * (span.end - span.start)


def _holding(state: CharacterState, hand: str, point: Point, rotation: Rotation, assist: ReachAssist) -> CharacterState:
    return state.but(
        points={**state.points, hand: point},
        rotations={**state.rotations, hand: rotation},
        assists={**state.assists, hand: assist},
    )


@dataclass(frozen=True, eq=False)
class FollowThrough:
    """`spans` are those of an action that leaves the character at `rest`.

    Only the head and idle arms can overlap one that was broken off, and so is not whole.
    """

    rest: CharacterState
    spans: Sequence[Span]
    is_whole: bool = False

    @cached_property
    def begins(self) -> float:
        """When nothing is left but a walk's last steps, hands going back, or the last of a rise or a gesture."""
        is_paused = max((span.end for span in self.spans), default=-math.inf) < self.rest.time - _INSTANT
        return self.rest.time if is_paused else max(map(self._done_at, self.spans))

    @property
    def opens(self) -> float:
        """The earliest that anything may overlap it."""
        return max(self.begins - OVERLAP.glancing * self._is_a_gesture, self._steady_at)

    @cached_property
    def _is_a_gesture(self) -> bool:
        """If so, the eyes may go on to the next thing before it is done."""
        return all(is_above_the_feet(x) or _handle(x) in _HANDS or is_idle_turn(x) for x in self.spans)

    def earliest(self, following: Timeline, start: float) -> float:
        """When an action can begin, given its spans as they are from a `start`."""
        if any(isinstance(x.drive, Part) or is_simulated(x) for x in following.spans):
            return self.rest.time  # a partner may be busy, and a fall would use up its wait for the feet to land
        times = (start + self._free_for(x) - x.start for x in following.spans if x.start < start + OVERLAP.longest)
        return min(max([self.rest.time - OVERLAP.longest, self._steady_at, *times]), self.rest.time)

    def handed_over(self, following: Timeline, shift: float) -> dict[str, float]:
        """The hands that another action, so many seconds later, takes before they are back, and when."""
        found = {}
        for hand, back in self._returns.items():
            own = (x for x in following.spans if position_of(hand) in with_rivals(x.channels))
            first = min((x for x in own if isinstance(x.drive, Move | Play)), key=lambda x: x.start, default=None)
            if first and isinstance(first.drive, Move) and first.start + shift < _share_of(back, OVERLAP.nearly_back):
                found[hand] = max(first.start + shift, back.start)
        return found

    def with_hand_at(self, state: CharacterState, hand: str, time: float) -> CharacterState:
        """With the hand held where it is at that time, on its way back."""
        back = self._returns[hand]
        if isinstance(back.drive, Gesture):  # only the solver knows where; the gesture fades out over the difference
            side, body = hand.removesuffix("_hand"), self.rest.body
            place = np.subtract(body.joints[f"{side}UpperArm"], body.joints["upperChest"])
            point = Point(vec.as_tuple(place + np.multiply(OVERLAP.gesturing_hand, body.arm)), "upperChest")
            rotation = Rotation(quat.as_tuple(quat.about(vec.Z, -SIGN[side] * OVERLAP.gesturing_roll)), ROOT)
            return _holding(state, hand, point, rotation, NO_ASSIST)
        own = [back] if isinstance(back.drive, Play) else [x for x in self.spans if _handle(x) == hand]
        begun = tuple(replace(x, end=time) for x in own if x.start <= time < x.end)
        midway = self.rest.after(Timeline(begun, self.rest.time))
        assist = midway.assists.get(hand, NO_ASSIST)
        return _holding(state, hand, midway.start_point(hand), midway.start_rotation(hand), assist)

    @cached_property
    def _root_moves(self) -> list[Span]:
        return root_moves(self.spans)

    @cached_property
    def _still_at(self) -> float:
        return max((span.end for span in self._root_moves), default=-math.inf)

    @cached_property
    def _steady_at(self) -> float:
        """When it is near enough to its place and heading to act from there."""
        if not self.is_whole:
            return self.rest.time - OVERLAP.heeding
        if self._still_at < self.rest.time - OVERLAP.longest:
            return -math.inf
        return having_come_round(self.rest, self._still_at - OVERLAP.last_steps)

    @cached_property
    def _returns(self) -> dict[str, Span]:
        """By hand, the move, the clip or the gesture that brings it back when its work is done."""
        found = {}
        for hand in _HANDS if self.is_whole else ():
            side = hand.removesuffix("_hand")
            channels = {position_of(hand), ARM[side][1], GESTURE[side]}
            own = (x for x in self.spans if isinstance(x.drive, Move | Play | Gesture) and channels & set(x.channels))
            last = max(own, key=lambda span: span.start, default=None)
            if last and (not isinstance(last.drive, Move) or self._is_going_back(hand, last)):
                found[hand] = last
        return found

    def _is_going_back(self, hand: str, span: Span) -> bool:
        """To hang, to rest, or to carry what it has just taken."""
        move = span.drive
        assert isinstance(move, Move)
        if move.rests or move.target.frame == WORLD:  # such as fingers lifting off a handle, which must get there
            return move.rests
        if hand not in self.rest.points:
            return True
        has_taken = any(isinstance(x.drive, Place) and x.end <= span.start + _INSTANT for x in self.spans)
        return has_taken and move.target.frame != "head" and not move.detour

    def _done_at(self, span: Span) -> float:
        drive, handle = span.drive, _handle(span)
        if isinstance(drive, Release) and handle != "gaze":
            return -math.inf
        if isinstance(drive, Gesture):  # it fades by itself as whatever follows takes the arm
            return max(span.end - OVERLAP.gesture_seconds, _share_of(span, 1 - OVERLAP.clip_share))
        if isinstance(drive, Travel | Turn | Stride | SetManner):
            return span.start if isinstance(drive, Travel) else -math.inf
        if isinstance(drive, Play):
            if within(span.channels, ("left_fingers", "right_fingers", "face")) == span.channels:
                return span.start
            if within(span.channels, ("upper_body", "pelvis")) == span.channels:
                return max(span.end - OVERLAP.clip_seconds, _share_of(span, 1 - OVERLAP.clip_share))
        if (back := self._returns.get(handle)) and span.start >= back.start:
            return max(span.start, _share_of(back, OVERLAP.leaving))
        if handle == "hips" and handle not in self.rest.points and isinstance(drive, Move):
            return _share_of(span, OVERLAP.risen)
        is_regripped = isinstance(drive, Place) and drive.frame in _HANDS
        return span.start if is_regripped else span.end

    @cached_property
    def _upright_at(self) -> float:
        """When its hands are clear of the furniture and it is out of any stoop, so that the feet may move."""
        times = [self.begins]
        for span in self._returns.values():
            if isinstance(span.drive, Move):
                left = np.subtract(*span.drive.assists)[:ELBOW]
                stoop = float(np.linalg.norm(left[:3]) + OVERLAP.crouch_weight * abs(left[3]) / self.rest.body.leg)
                share = np.interp(1 - OVERLAP.stoop / max(stoop, _INSTANT), curves.minimum_jerk(_SHARES), _SHARES)
                times.append(_share_of(span, max(float(share), OVERLAP.clear)))
        return max(times)

    def _free_for(self, span: Span) -> float:
        """The earliest that a span of the next action may start."""
        drive, rest = span.drive, self.rest.time
        if isinstance(drive, Stride | SetManner) or is_idle_turn(span):
            return -math.inf
        if isinstance(drive, Travel | Turn):
            return self._root_free_for(drive)
        if not (is_above_the_feet(span) or (self.is_whole and _handle(span) in _HANDS)):
            return rest
        if not self.is_whole:
            return max((x.end for x in self._rivals(span)), default=-math.inf)
        times = [-math.inf if _handle(span) == "gaze" and self._is_a_gesture else self.begins]
        if isinstance(drive, Move | Swivel) and _handle(span) in _HANDS:
            # A place in the world travels with the body once it is reached, and a warp is planned for one at rest.
            is_warped = isinstance(drive, Move) and bool(drive.detour)
            times.append(rest if is_warped else self._still_at - OVERLAP.reach_share * drive.duration)
        elif isinstance(drive, Play | Release):
            backs = (x for x in self._rivals(span) if isinstance(x.drive, Move) and _handle(x) in _HANDS)
            times += [x.end if isinstance(drive, Release) else _share_of(x, OVERLAP.clear) for x in backs]
        if _handle(span) == "gaze":
            times += [x.end for x in self._rivals(span)]
        return max(times)

    def _root_free_for(self, drive: Travel | Turn) -> float:
        places = [x.drive for x in self.spans if isinstance(x.drive, Place)]
        is_pushing = any(place.frame in (ROOT, WORLD) for place in places) if self.is_whole else bool(places)
        is_walking = bool(self._root_moves) and isinstance(self._root_moves[-1].drive, Travel)
        pivoting = OVERLAP.pivoting * (isinstance(drive, Turn) and is_walking and not is_pushing)  # a cart would swing
        if not self.is_whole:
            return self.rest.time - pivoting
        return max(self._still_at - pivoting, self._upright_at)

    def _rivals(self, span: Span) -> Iterator[Span]:
        channels = with_rivals(span.channels)
        return (x for x in self.spans if not isinstance(x.drive, Stride) and not channels.isdisjoint(x.channels))


def giving_way(span: Span, following: Sequence[Span]) -> Span:
    """A hand that is let go after the next action has taken it is let go just before that instead."""
    if not isinstance(span.drive, Release) or _handle(span) not in _HANDS:
        return span
    taken = min((x.start for x in following if _handle(x) == _handle(span)), default=math.inf)
    return replace(span, start=taken, end=taken) if taken < span.start else span
