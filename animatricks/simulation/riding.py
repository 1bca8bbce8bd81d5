"""Whoever is on a thing goes where it goes: a sitter on a chair that is moved, a trolley or a swing."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.anims import Anim, CharacterState, Par
from animatricks.animation.ik import Frame, compose, relative, root_frame
from animatricks.animation.timeline import (
    PROP,
    ROOT,
    ROOT_HEADING,
    ROOT_POSITION,
    STANDING,
    Place,
    Ride,
    Span,
    Timeline,
    layer,
)
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.planning import Action, node_of
from animatricks.simulation import names
from animatricks.simulation.agent import Agent
from animatricks.simulation.interruptions.under_way import Share
from animatricks.simulation.state import Simulation
from animatricks.simulation.status import Acting
from animatricks.world import APART, Blocked, Directing, World, load_of, root_path, slots_of, supports
from animatricks.world.attachments import Carrier, SceneGraph
from animatricks.world.holding import moving_tracks
from animatricks.world.navigation import TICK, Track

_RATE = 60  # keys a second
_STILL = 1e-3  # metres
_BOARDING = 0.1  # seconds after a passenger's turn, at which the seat's mover tries again
_LEANING_IN = 1.0  # seconds


@dataclass(frozen=True, eq=False)
class _Riding(Anim):
    """The root goes along with a seat that follows `path`."""

    times: Array
    path: Frame

    def root(self, state: CharacterState) -> Frame:
        """One who sat upright on a seat that was parked on a slope leans with it as it sets off."""
        seat, (position, rotation) = (self.path[0][:, :1], self.path[1][:, :1]), state.frame(ROOT)
        tilt = quat.between(vec.column(vec.Y), quat.rotate(seat[1], vec.Y))
        share = curves.ramp(self.times - self.times[0], 0.0, _LEANING_IN)
        return compose(
            self.path, relative(seat, (position, quat.slerp(rotation, quat.multiply(tilt, rotation), share)))
        )

    def lay_out(self, state: CharacterState) -> Timeline:
        position, rotation = self.root(state)
        keys = tuple(map(tuple, np.r_[position, quat.unroll(rotation)].astype(float).round(5).tolist()))
        start, end = float(self.times[0]), float(self.times[-1])
        return Timeline((Span((ROOT_POSITION, ROOT_HEADING), start, end, Ride(start, end - start, keys)),), end)


def _graph(world: World, start: CharacterState, timeline: Timeline, times: Array) -> SceneGraph:
    """Of the things that this action moves by the root or in the world."""
    carrier = Carrier(times, {ROOT: root_frame(*root_path(start.along(timeline.spans), start.time, times))})
    return SceneGraph.of(world, {world.actor: timeline.spans}, {world.actor: carrier})


def _moved_furniture(world: World, timeline: Timeline) -> set[str]:
    placed = (span.channels[0].removeprefix(PROP) for span in timeline.spans if span.channels[0].startswith(PROP))
    return {name for name in placed if not world.things[name].spec.portable}


def _agents_by(sim: Simulation, world: World, moved: set[str]) -> list[Agent]:
    """All who may be on these things, or on their loads."""
    owners = {world.things[name].owner or name for name in moved}
    keys = set[str]()
    for name in owners.union(*(load_of(world.places, each) for each in owners)):
        keys.update(sim.people.near(world.frame(name)[0][::2], world.things[name].radius + APART))
    return [sim.agents[key] for key in sorted(keys) if key in sim.agents]


def _riders(sim: Simulation, world: World, moved: set[str], timeline: Timeline) -> Iterator[tuple[str, str]]:
    """Each with what bears it. One who moves its own root, as in drawing a chair in, is not riding."""
    for agent in _agents_by(sim, world, moved):
        key = agent.key
        node = None if agent.state.posture == STANDING else node_of(sim.facts, key)
        if node is None or node.support not in world.places:
            continue
        slots = (x.spec for x in slots_of(world, node.support) if agent.state.slot in ("", x.name))
        seat = next((f"{node.support}/{slot.joint}" for slot in slots if slot.joint), node.support)
        walks = key == world.actor and any(ROOT_POSITION in span.channels for span in timeline.spans)
        if not walks and moved & {seat, *supports(world.places, seat)}:
            yield key, seat


def _dip(state: CharacterState, root: Frame) -> float:
    """Metres by which the ride would take the feet into the ground."""
    ends = (vec.column((0.0, 0.0, state.body.marks[mark][2])) for mark in ("leftToeTip", "leftHeel"))
    x, y, z = np.concatenate([compose(root, (end, quat.identity(1)))[0] for end in ends], 1)
    terrain = state.performer.terrain
    return max(float(((terrain.near(y).heights(x, z) if terrain else 0.0) - y).max()), 0.0)


def _is_getting_off(agent: Agent, moved: set[str], now: float) -> bool:
    """Or has had a ride stopped for something that it has still to do."""
    things, action = {name.partition("/")[0] for name in moved}, agent.under_way
    if action and action.end > now + 1e-9 and action.shares[agent.key].before.support in things:
        return agent.state.support not in things
    if agent.state.support not in things or agent.idle or agent.pause:
        return False
    ride = next((x for x in reversed(agent.actions) if x.action == names.RIDE_ALONG), None)
    return bool(ride and ride.interrupted and any(goal.is_asked_for for goal in agent.goals))


def with_riders(sim: Simulation, world: World, start: CharacterState, timeline: Timeline) -> Timeline:
    """An action with a part for everyone on the furniture that it moves. Raises Blocked while one of them is busy."""
    moved = _moved_furniture(world, timeline)
    if any(_is_getting_off(x, moved, start.time) for x in _agents_by(sim, world, moved) if x.key != world.actor):
        raise Blocked
    for key, seat in _riders(sim, world, moved, timeline) if moved else ():
        times = np.linspace(start.time, timeline.end, math.ceil((timeline.end - start.time) * _RATE) + 2)
        graph = _graph(world, start, timeline, times)
        if any(socket != ROOT for _, socket in graph.bearers(seat)):
            continue  # only the solver knows where a hand takes a thing
        ride, state = _Riding(times, graph.path(seat, times)), sim.agents[key].state
        root = ride.root(state)[0]
        if np.ptp(root, axis=1).max() < _STILL:
            continue
        sets_off = times[np.argmax(vec.length(root - root[:, :1]) > _STILL)] - start.time
        stops = times[::-1][np.argmax(vec.length(root - root[:, -1:])[::-1] > _STILL)] - start.time
        arguments = seat.partition("/")[0], float(sets_off), float(stops), _dip(state, ride.root(state))
        part: Anim = Par((ride, sim.repertoire.program.action(names.RIDE_ALONG, arguments)))
        added = (part if key == world.actor else Directing(part, key)).lay_out(start)
        timeline = Timeline(layer([timeline, added]), max(timeline.end, added.end))
    return timeline


def _is_back_from_a_ride(agent: Agent) -> bool:
    """And has not had its turn since, in which it may get off."""
    return isinstance(agent.status, Acting) and bool(agent.actions) and agent.actions[-1].action == names.RIDE_ALONG


def boarding_until(sim: Simulation, moved: Collection[str], taking_part: Collection[str], mover: str) -> float:
    """A seat stays still until after the next turn of anyone else who is on the way to it, or may want to get off."""
    things = {name.partition("/")[0] for name in moved}
    coming = (sim.agents.get(str(who)) for _, who, seat in sim.facts.matching(names.HEADING_FOR) if seat in things)
    others = [*filter(None, coming), *filter(_is_back_from_a_ride, (sim.agents[key] for key in taking_part))]
    return max((x.free_at + _BOARDING for x in others if not x.idle and x.key != mover), default=-math.inf)


def ridden_for(sim: Simulation, agent: Agent, action: Action, since: float) -> float:
    """Seconds for which others have done this action for it, as when they swing the bench that it was to swing."""
    if agent.state.support not in action.args:
        return 0.0
    rides = {x.start: x.end for x in agent.actions if x.action == names.RIDE_ALONG and x.start >= since}
    others = sim.agents.values() if rides else ()
    same = {x.start for other in others for x in other.actions if x.action == action.name}
    return sum(end - start for start, end in rides.items() if start in same)


def is_carried(timeline: Timeline) -> bool:
    return any(isinstance(span.drive, Ride) for span in timeline.spans)


def brought_to_rest(
    rider: CharacterState, part: Timeline, pusher: CharacterState, now: float
) -> tuple[Timeline, float] | None:
    """A rider's part when its pusher has broken off, and when the ride then ends. None if it is not being pushed."""
    spans = [replace(x, end=min(x.end, now)) if isinstance(x.drive, Ride) else x for x in part.spans]
    holds = [x for x in pusher.past if isinstance(x.drive, Place) and x.start >= rider.time and x.start < now]
    if not holds:
        return Timeline(tuple(spans), part.end), now
    if not all(isinstance(x.drive, Place) and x.drive.frame == ROOT for x in holds):
        return None
    end = max(now + 1 / _RATE, *(span.end for span in pusher.root_spans))
    times = np.linspace(now, end, math.ceil((end - now) * _RATE) + 2)
    riding = _Riding(times, root_frame(*root_path(pusher, now, times)))
    spans += riding.lay_out(replace(rider.along(part.spans), time=now)).spans
    return Timeline(tuple(spans), part.end), end


def carried_until(world: World, leader: CharacterState, moves: Timeline, seat: str, share: Share) -> tuple[Span, ...]:
    """A rider's spans if the seat makes these shorter moves instead. The ride's keys keep their times."""

    def shortened(span: Span, ride: Ride) -> Span:
        step = ride.duration / (len(ride.keys[0]) - 1)
        times = ride.began + step * np.arange(math.ceil((moves.end - ride.began) / step) + 2)
        position, rotation = _graph(world, leader, moves, times).path(seat, times)
        riding = _Riding(times, (position * np.ones(len(times)), rotation * np.ones(len(times))))
        return replace(span, end=moves.end, drive=riding.lay_out(share.before).spans[0].drive)

    return tuple(shortened(x, x.drive) if isinstance(x.drive, Ride) else x for x in share.timeline.spans)


def pushed_tracks(world: World, start: CharacterState, timeline: Timeline) -> Mapping[str, list[Track]]:
    """Of the furniture that someone on their feet takes along."""
    moved = sorted(_moved_furniture(world, timeline)) if start.posture == STANDING else []
    if not any(getattr(span.drive, "frame", "") == ROOT for span in timeline.spans if moved):
        return {}
    times = np.arange(start.time, timeline.end + TICK, TICK)
    graph = _graph(world, start, timeline, times)
    pushed = (x for x in moved if graph.bearers(x) == {(world.actor, ROOT)} and world.things[x].station is None)
    return {name: moving_tracks(world.things[name], graph.path(name, times), start.time) for name in pushed}
