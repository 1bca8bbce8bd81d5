"""Anims that play a clip or move the whole body."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Anim
from animatricks.animation.clips import stride_span
from animatricks.animation.locomotion import first_direction, pivot_time, polyline_length, rounding_for
from animatricks.animation.timeline import (
    LEG,
    LYING,
    POSTURE,
    PROP,
    ROOT_HEADING,
    ROOT_POSITION,
    SITTING,
    STANDING,
    Place,
    Play,
    SetPosture,
    Span,
    Timeline,
    Travel,
    Turn,
    channels_of,
    recordings,
)
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Vec2, curves
from animatricks.core.model.body import BIPED, SIDES, opposite, plan_of
from animatricks.core.model.clip import RoleClip

_THIGHS = (*LEG["left"], "leftHindFoot.shift")
_SAME_PLACE = 1e-3  # metres
_SIDLE = 0.75  # legs; a shorter way with a facing at its end is stepped without turning towards it


def whole_clip(state: CharacterState, clip: RoleClip, mirrored: bool | None = None) -> Span:
    """Unless told, it is mirrored as the working hand and `mirror` have it."""
    limbs = [role for role in (*clip.rotations, *clip.shifts) if role.startswith((*SIDES, "tail"))]
    if limbs and not clip.cycle and (plan_of(limbs) is BIPED and not clip.shifts) != (state.body.plan is BIPED):
        raise NoPlanError(
            f"the clip '{clip.name}' is not for a {state.body.plan.name}", "Give it something else to do."
        )
    if mirrored is None:
        mirrored = state.side == "left" if clip.handed else state.mirrored
    channels = tuple(opposite(channel) if mirrored else channel for channel in channels_of(clip))
    blend = None if clip.blend is None else clip.blend / state.tempo
    play = Play(clip.name, state.time, state.tempo, mirrored, *state.root, blend)
    return Span(channels, state.time, state.time + clip.duration / state.tempo, play)


@dataclass(frozen=True)
class PlayClip(Anim):
    name: str

    def lay_out(self, state: CharacterState) -> Timeline:
        clip = state.performer.clip(self.name)
        whole = whole_clip(state, clip if clip.name == self.name else replace(clip, name=self.name))
        if clip.cycle and clip.travel is not None and not any(role in whole.channels for role in _THIGHS):
            # A cycle with no legs of its own gets them from footprints, as on a path.
            return Timeline((*stride_span(whole, clip), replace(whole, channels=(ROOT_POSITION,))), whole.end)
        return Timeline((whole,) if whole.channels else (), whole.end)


def way_from(state: CharacterState, points: tuple[Vec2, ...]) -> tuple[Vec2, ...]:
    """The points with the character's own place first and none repeated."""
    (x, _, z), _ = state.root
    way = [(x, z)]
    for point in points:
        if math.dist(point, way[-1]) > _SAME_PLACE:
            way.append(point)
    return tuple(way) if len(way) > 1 else (way[0], way[0])


def is_planted(state: CharacterState) -> bool:
    """Whether it is in a posture that a contact clip has made, and so cannot take a step."""
    span = state.latest.get("hips")
    return state.posture not in (STANDING, SITTING) and span is not None and bool(recordings([span]))


def _check_on_feet(state: CharacterState) -> None:
    if state.posture == LYING:
        raise NoPlanError("it is lying on the ground", "Have it `get up` first.")
    if is_planted(state):
        raise NoPlanError(f"it is {state.posture}", "Have it `stand up` first.")


def is_sidled(state: CharacterState, way: tuple[Vec2, ...]) -> bool:
    return polyline_length(way) < _SIDLE * state.body.leg


@dataclass(frozen=True)
class FollowPath(Anim):
    """On flat ground with nobody about. The world's `Paced` allows for both."""

    points: tuple[Vec2, ...]
    speed: float  # metres a second, on average
    facing: float | None = None  # heading at the end
    sidling: bool = False  # however long the way
    gathering: float = 0.0  # the share of its time for which it speeds up
    pivoting: bool = False  # whether it takes more time, to begin turning towards a way that leads aside or back

    def lay_out(self, state: CharacterState) -> Timeline:
        if state.feet_taken:
            return Timeline((), state.time)
        _check_on_feet(state)
        way = way_from(state, self.points)
        length = polyline_length(way)
        duration = length / self.speed / state.tempo
        sidling = self.sidling or (self.facing is not None and is_sidled(state, way))
        travel = Travel(way, state.time, duration, state.root[1], self.facing if length else None, sidling)
        travel = replace(
            travel, rounding=rounding_for(state.body), gathering=self.gathering * duration, level=state.level
        )
        if self.pivoting and length and not sidling:
            pivot = pivot_time(first_direction(travel) - travel.start_heading) / state.tempo
            travel = replace(travel, duration=duration + pivot, pivot=pivot)
        end = state.time + travel.seconds
        return Timeline((Span((ROOT_POSITION, ROOT_HEADING), state.time, end, travel),), end)


@dataclass(frozen=True)
class RotateTo(Anim):
    heading: float
    speed: float  # radians a second

    def lay_out(self, state: CharacterState) -> Timeline:
        if state.posture == LYING or is_planted(state) or state.feet_taken:
            return Timeline((), state.time)  # it turns its head, or nothing
        start = state.root[1]
        angle = float(curves.wrap_angle(self.heading - start))
        duration = abs(angle) / self.speed / state.tempo
        turn = Turn(state.time, duration, start, start + angle)
        end = state.time + duration
        return Timeline((Span((ROOT_HEADING,), state.time, end, turn),), end)


@dataclass(frozen=True)
class AssumePosture(Anim):
    posture: SetPosture

    def lay_out(self, state: CharacterState) -> Timeline:
        return Timeline((Span((POSTURE,), state.time, state.time, self.posture),), state.time)


@dataclass(frozen=True)
class PlaceObject(Anim):
    name: str
    place: Place
    takes_time: bool = False  # whether it lasts as long as the object needs to get there

    def lay_out(self, state: CharacterState) -> Timeline:
        place = replace(self.place, blend=self.place.blend / state.tempo)
        end = state.time + place.blend * self.takes_time
        return Timeline((Span((PROP + self.name,), state.time, end, place),), end)
