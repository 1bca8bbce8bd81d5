"""Anims that play a clip or move the whole body."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from animatricks.errors import NoPlanError
from animatricks.maths import Vec2, curves
from animatricks.model.body import BIPED, SIDES, opposite, plan_of
from animatricks.model.clip import RoleClip
from animatricks.motion.anim import Anim
from animatricks.motion.channels import LEG, PROP, ROOT_HEADING, ROOT_POSITION, channels_of
from animatricks.motion.moment import Moment
from animatricks.motion.root import path_length, rounding_for
from animatricks.motion.spans import Passage, Place, Play, Span, Travel, Turn
from animatricks.motion.striding import stride_span

_THIGHS = (*LEG["left"], "leftHindFoot.shift")
_SAME_PLACE = 1e-3  # metres
_SIDLE = 0.75  # legs; a shorter way with a facing at its end is stepped without turning towards it


def whole_clip(moment: Moment, clip: RoleClip, mirrored: bool | None = None) -> Span:
    """Unless told, it is mirrored as the working hand and `mirror` have it."""
    limbs = [role for role in (*clip.rotations, *clip.shifts) if role.startswith((*SIDES, "tail"))]
    if limbs and not clip.cycle and (plan_of(limbs) is BIPED and not clip.shifts) != (moment.body.plan is BIPED):
        raise NoPlanError(
            f"the clip '{clip.name}' is not for a {moment.body.plan.name}", "Give it something else to do."
        )
    if mirrored is None:
        mirrored = moment.side == "left" if clip.handed else moment.mirrored
    channels = tuple(opposite(channel) if mirrored else channel for channel in channels_of(clip))
    blend = None if clip.blend is None else clip.blend / moment.tempo
    play = Play(clip.name, moment.time, moment.tempo, mirrored, *moment.root, blend)
    return Span(channels, moment.time, moment.time + clip.duration / moment.tempo, play)


@dataclass(frozen=True)
class PlayClip(Anim):
    name: str

    def lay_out(self, moment: Moment) -> Passage:
        clip = moment.performer.clip(self.name)
        whole = whole_clip(moment, replace(clip, name=self.name))
        if clip.cycle and clip.travel is not None and not any(role in whole.channels for role in _THIGHS):
            # A cycle with no legs of its own gets them from footprints, as on a path.
            return Passage((*stride_span(whole, clip), replace(whole, channels=(ROOT_POSITION,))), whole.end)
        return Passage((whole,) if whole.channels else (), whole.end)


def way_from(moment: Moment, points: tuple[Vec2, ...]) -> tuple[Vec2, ...]:
    """The points with the character's own place first and none repeated."""
    (x, _, z), _ = moment.root
    way = [(x, z)]
    for point in points:
        if math.dist(point, way[-1]) > _SAME_PLACE:
            way.append(point)
    return tuple(way) if len(way) > 1 else (way[0], way[0])


def _check_on_feet(moment: Moment) -> None:
    if moment.is_lying:
        raise NoPlanError("it is lying on the ground", "Have it `get up` first.")


def is_sidled(moment: Moment, way: tuple[Vec2, ...]) -> bool:
    return path_length(way) < _SIDLE * moment.body.leg


@dataclass(frozen=True)
class FollowPath(Anim):
    points: tuple[Vec2, ...]
    speed: float  # metres a second, on average
    facing: float | None = None  # heading at the end
    sidling: bool = False  # however long the way
    gathering: float = 0.0  # the share of its time for which it speeds up

    def lay_out(self, moment: Moment) -> Passage:
        _check_on_feet(moment)
        way = way_from(moment, self.points)
        length = path_length(way)
        duration = length / self.speed / moment.tempo
        sidling = self.sidling or (self.facing is not None and is_sidled(moment, way))
        travel = Travel(way, moment.time, duration, moment.root[1], self.facing if length else None, sidling)
        travel = replace(travel, rounding=rounding_for(moment.body), gathering=self.gathering * duration)
        travel = moment.setting.paced(moment, travel)
        end = moment.time + travel.seconds
        return Passage((Span((ROOT_POSITION, ROOT_HEADING), moment.time, end, travel),), end)


@dataclass(frozen=True)
class RotateTo(Anim):
    heading: float
    speed: float  # radians a second

    def lay_out(self, moment: Moment) -> Passage:
        if moment.is_lying:
            return Passage((), moment.time)  # it turns its head, or nothing
        start = moment.root[1]
        angle = float(curves.wrap_angle(self.heading - start))
        duration = abs(angle) / self.speed / moment.tempo
        turn = Turn(moment.time, duration, start, start + angle)
        end = moment.time + duration
        return Passage((Span((ROOT_HEADING,), moment.time, end, turn),), end)


@dataclass(frozen=True)
class PlaceObject(Anim):
    name: str
    place: Place
    takes_time: bool = False  # whether it lasts as long as the object needs to get there

    def lay_out(self, moment: Moment) -> Passage:
        place = replace(self.place, blend=self.place.blend / moment.tempo)
        end = moment.time + place.blend * self.takes_time
        return Passage((Span((PROP + self.name,), moment.time, end, place),), end)
