"""A walk's pace: slower on stairs and slopes, faster before a jump, and bent round whoever else is moving."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.anims import Anim, CharacterState, FollowPath
from animatricks.animation.locomotion import ground_path, slow_stretches, slowed, top_speed
from animatricks.animation.quadruped import JUMPING_SPEED
from animatricks.animation.timeline import PRESENCE, SITTING, Timeline, Travel
from animatricks.core.model.body import Body
from animatricks.core.model.gait import GRAVITY
from animatricks.world.indexes import people_near
from animatricks.world.navigation import Track
from animatricks.world.people import bulk_of, girth
from animatricks.world.state import World
from animatricks.world.walking.hurdles import crossings, hurdles_for, hurried_stretches
from animatricks.world.walking.traffic import NEIGHBOURHOOD, Footing, give_way

_ON_TIME = 1.75  # seconds for which one who is coming into sight keeps its pace, and gives way only afterwards


@dataclass(frozen=True)
class Paced(Anim):
    """A path as the ground and other people allow it."""

    path: FollowPath

    def lay_out(self, state: CharacterState) -> Timeline:
        timeline = self.path.lay_out(state)
        if not timeline.spans:
            return timeline
        span = timeline.spans[0]
        assert isinstance(span.drive, Travel) and isinstance(state.setting, World)
        travel = paced(state.setting, state, span.drive)
        end = state.time + travel.seconds
        return Timeline((replace(span, end=end, drive=travel),), end)


def paced(world: World, state: CharacterState, travel: Travel) -> Travel:
    """Raises Blocked if no pace and no swerve keeps it clear of the others."""
    if travel.sidling or state.posture == SITTING or not travel.duration:
        return travel  # a step or two, which staging holds back until there is room
    if not travel.giving_way:  # one with a timetable has been paced for the ground already
        travel = _with_jumps(world, state.body, _slowed_by_ground(world, travel))
    if not world.people:
        return travel
    world, body = world.at(state), state.body
    is_running_up = not state.is_present and state.time < state.latest[PRESENCE].start + _ON_TIME
    others = _traffic(world, state, travel)
    return give_way(
        travel, others, Footing.of(world), girth(body), world.until, bulk_of(body), _ON_TIME * is_running_up
    )


def _slowed_by_ground(world: World, travel: Travel) -> Travel:
    if not world.terrain:
        return travel
    speed = top_speed(travel)
    return slowed(travel, slow_stretches(world.terrain, ground_path(world.terrain, travel), speed), speed)


def _with_jumps(world: World, body: Body, travel: Travel) -> Travel:
    """It gathers speed for each, if it is not going fast enough."""
    hurdles = hurdles_for(world, body)
    jumps = crossings(travel.points, hurdles, body.leg, girth(body))[0] if hurdles else []
    if not jumps:
        return travel
    speed = top_speed(travel)
    factor = speed / (JUMPING_SPEED * math.sqrt(GRAVITY * body.leg))
    hurried = hurried_stretches(travel.points, jumps, body.leg, factor) if factor < 1 else ()
    return replace(slowed(travel, (*travel.slow, *hurried), speed) if hurried else travel, jumps=tuple(jumps))


def _traffic(world: World, state: CharacterState, travel: Travel) -> dict[str, Track]:
    """The people, swinging doors and carts that it may have to give way to."""
    near = people_near(world.people, np.array(travel.points).T, NEIGHBOURHOOD + bulk_of(state.body))
    arrival = travel.began + travel.duration
    doors = (x for x in world.sweeps if x.actor != world.actor and x.holds_up(travel.began, arrival))
    return (
        {name: person.track for name, person in near.items()}
        | {f"{x.door} {x.actor}": x.track for x in doors}
        | {f"cart {index}": track for index, track in enumerate(world.pushed) if track.gone > state.time}
    )
