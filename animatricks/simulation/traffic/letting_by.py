"""People come out of a row of seats for someone who cannot otherwise reach or leave a place in it, and go back."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np
import shapely

from animatricks.animation.anims import Wait
from animatricks.animation.locomotion import polyline_length
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Vec2
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.interruptions.interruptions import interrupt
from animatricks.simulation.names import LET_BY, SIT_AGAIN, STEP_ASIDE
from animatricks.simulation.state import Simulation
from animatricks.world import APART, Blocked, World, flat, girth
from animatricks.world.seating import seat_at, squeezed_parts
from animatricks.world.standing import room_from_people
from animatricks.world.walking import find_route

_TEXT = "makes way"
_RADII, _TURNS = np.arange(0.8, 4.1, 0.3), np.arange(24) * math.tau / 24  # of the places that are tried
_TRIES = 12
_CLEAR = 0.85  # metres from the passer's way, and from others who stand aside
_STANDING_ROOM = 0.15  # metres beyond its girth
_PAUSE, _FOR_EACH_BEHIND = 0.8, 3.0  # seconds that it stands aside, and more for each who must go back in before it


def clear_the_row(sim: Simulation, agent: Agent, blocked: Blocked, now: float) -> None:
    """Ask those who are in the way, once for each hold-up."""
    world, here = sim.seen_by(agent, now), flat(agent.state.root[0])
    if blocked.at_goal or not blocked.way or not (seat := seat_at(world, here) or seat_at(world, blocked.way[-1])):
        return
    way = find_route(world, agent.state.body, here, blocked.way[-1])
    is_tight, line = squeezed_parts(world, agent.state.body, way) is not None, shapely.LineString(way)
    in_row = [x for x in sim.agents.values() if x is not agent and seat_at(world, sim.people[x.key].track.last) == seat]
    in_row = [x for x in in_row if x.key in blocked.names or line.distance(_middle(sim, x)) < APART]
    in_row.sort(key=lambda other: line.project(_middle(sim, other)), reverse=seat_at(world, here) is None)
    avoided: shapely.Geometry = line
    for behind, other in enumerate(in_row):
        was_asked = any(x.directive == _TEXT and x.start >= now - agent.waited(now) for x in other.actions[-8:])
        is_at_rest = other.seated or (is_tight and (other.idle or other.pause))
        if was_asked or not is_at_rest or any(goal.text == _TEXT for goal in other.goals):
            continue
        if place := _place_aside(sim.seen_by(other, now), other, avoided, here):
            avoided = avoided.union(shapely.Point(place))
            _send_aside(sim, other, seat, place, _PAUSE + _FOR_EACH_BEHIND * behind, now)


def _middle(sim: Simulation, agent: Agent) -> shapely.Point:
    return shapely.Point(sim.people[agent.key].track.last)


def _place_aside(world: World, agent: Agent, avoided: shapely.Geometry, passer: Vec2) -> Vec2 | None:
    """The nearest open floor that is off the passer's way, and is reached without passing them."""
    body, here = agent.state.body, flat(agent.state.root[0])
    radii, turns = (grid.ravel() for grid in np.meshgrid(_RADII, _TURNS, indexing="ij"))
    places = np.array(here)[:, None] + radii * np.array([np.sin(turns), np.cos(turns)])
    is_free = world.floor().clearance(places) > girth(body) + _STANDING_ROOM
    is_free &= shapely.distance(shapely.points(places.T), avoided) > _CLEAR
    is_free &= room_from_people(world, body, places) > _CLEAR
    ways = []
    for x, z in places[:, is_free].T[:_TRIES].tolist():
        with suppress(NoPlanError):
            ways.append(find_route(world, body, here, (x, z)))
    clear = (way for way in ways if shapely.LineString(way).distance(shapely.Point(passer)) > APART)
    return min(clear, key=polyline_length, default=[None])[-1]


def _send_aside(sim: Simulation, agent: Agent, seat: str, place: Vec2, seconds: float, now: float) -> None:
    aside, (x, z) = Goal(_TEXT, None, kind="aside"), flat(agent.state.root[0])
    step = sim.repertoire.program.action(STEP_ASIDE, [(place[0], 0.0, place[1]), (x, 0.0, z)])
    goals = [replace(aside, anim=step, name=STEP_ASIDE), replace(aside, anim=Wait(seconds), name="wait")]
    if agent.seated:
        goals = [
            replace(aside, task=(LET_BY, agent.key, seat)),
            *goals,
            replace(aside, task=(SIT_AGAIN, agent.key, seat)),
        ]
    if not agent.seated or sim.plan_if_any(agent, goals[0]):
        interrupt(sim, agent, goals, now)
