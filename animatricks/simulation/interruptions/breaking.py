"""Breaking off the action under way, at its nearest safe point, and taking back what it has then not done."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import shapely

from animatricks.animation.anims import CharacterState, Wait, broken_off
from animatricks.animation.timeline import PROP, Place, Timeline
from animatricks.core.maths import Array
from animatricks.planning import State
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.interruptions.coasting import coasted, with_ajar, with_furniture_left
from animatricks.simulation.interruptions.dying_down import died_down
from animatricks.simulation.interruptions.heeding import heed
from animatricks.simulation.interruptions.safe_points import Ending, Outcome, outcome, stops_at_a_jump
from animatricks.simulation.interruptions.turning_back import turned_back
from animatricks.simulation.interruptions.under_way import UnderWay
from animatricks.simulation.postures import with_posture
from animatricks.simulation.riding import brought_to_rest, is_carried, pushed_tracks
from animatricks.simulation.state import Simulation
from animatricks.world import APART, FURNITURE_ROOM, SPOT, People, World, move, person_after
from animatricks.world.navigation import Track

_AS_GOOD_AS_OVER = 0.8  # seconds; stopping would take as long as finishing
_RETRY = 0.1  # seconds between looks for a safe point
_NO_NEARER = 0.03  # metres by which one who is close to furniture already may come closer
_MOST_STOPPED = 40  # actions that are broken off so that one may be


@dataclass(frozen=True, eq=False)
class _Stop:
    """An action as it will be if it is broken off."""

    action: UnderWay
    outcome: Outcome
    timelines: dict[str, Timeline]
    states: dict[str, CharacterState]
    world: World
    changed: list[str]  # things that it leaves elsewhere than it would have


def break_off(sim: Simulation, agent: Agent, now: float, resume: bool = True, may_turn_back: bool = False) -> bool:
    """End the action under way as soon as the body can. False if it must go on for now; it is then tried again.

    A step that is undone is once more the next of its goal. Without `resume`, what has no plan is forgotten.
    A change of posture `may_turn_back` only once the character has its new goals, which say what is wanted.
    """
    action, agent.is_called_off = agent.under_way, False
    if action is None or action.end <= now + 1e-9:
        return True
    if not resume:
        agent.under_way = action = replace(action, progress=replace(action.progress, queue=()))
        for key in action.shares:
            sim.agents[key].under_way = action
    if action.is_pause:
        _end_pause(sim, agent, action, now)
    elif not break_off_at_once(sim, agent, now, may_turn_back):
        agent.is_called_off = True
        agent.retry_at(now if action.end <= now + _AS_GOOD_AS_OVER else now + _RETRY)
    return not agent.is_called_off


def break_off_at_once(sim: Simulation, agent: Agent, now: float, may_turn_back: bool = False) -> bool:
    """False, with nothing changed, if this is no safe point, or the action is as good as over."""
    action = agent.under_way
    stops = _stops(sim, action, now, may_turn_back) if action and action.end > now + _AS_GOOD_AS_OVER else []
    for stop in stops:
        _make(sim, stop, now)
    return bool(stops)


def is_broken_off(sim: Simulation, agent: Agent, now: float) -> bool:
    """On its turn: whether the action that it was called away from is now over, or as good as over."""
    if break_off(sim, agent, now, may_turn_back=True) or agent.free_at <= now:
        agent.is_called_off = False
    else:
        heed(sim, agent, now)
    return not agent.is_called_off


def _end_pause(sim: Simulation, agent: Agent, action: UnderWay, now: float) -> None:
    goal, latest = action.goal, agent.actions.pop()
    agent.actions += [replace(latest, end=now)] if now > latest.start else []
    agent.state = replace(agent.state, time=max(now, action.shares[agent.key].before.time))
    agent.under_way, sim.people[agent.key] = None, replace(sim.people[agent.key], state=agent.state)
    agent.retry_at(now)
    if action.progress.queue and not goal.repeats and goal.kind != "background":
        agent.goals.insert(
            0,
            Goal(
                goal.text,
                goal.source,
                None,
                goal.kind,
                anim=Wait(action.end - now),
                name=action.name,
                manner=goal.manner,
            ),
        )


# Finding out what would happen


def _stops(sim: Simulation, first: UnderWay, now: float, may_turn_back: bool) -> list[_Stop]:
    """With those of everyone who was counting on it to go on. None at all if any of them cannot be made.

    Others have settled their tracks round this one. Those who would now collide are stopped too, and set off afresh.
    """
    stops, people, world, waiting = list[_Stop](), sim.people.copy(), sim.world, {first: True}
    while waiting:
        action = next(iter(waiting))
        is_needed = waiting.pop(action)
        settled = {name for each in stops for name in each.changed}
        stop = _stop(sim, world, settled, action, now, may_turn_back and action is first)
        if len(stops) > _MOST_STOPPED or stop is None:
            if is_needed:
                return []
            continue
        stops.append(stop)
        world = stop.world
        movers = [key for key in stop.states if sim.people[key].track.moves_after(now)]
        people.update({key: person_after(stop.states[key], now, sim.people[key]) for key in movers})
        for key in (*_in_the_way(sim, stop, movers, people, now), *_next_at_its_doors(sim, stop)):
            theirs = sim.agents[key].under_way if key in sim.agents else None
            if theirs is None or theirs.end <= now or any(theirs is each.action for each in stops):
                return []
            waiting[theirs] = True
        names = {name for key in movers for name in (key, key + SPOT)}
        for theirs in (each.under_way for each in sim.agents.values() if names):
            if theirs and names & theirs.named and not any(theirs is each.action for each in stops):
                is_on_its_way = sim.people[theirs.leader].track.moves_after(now + _AS_GOOD_AS_OVER)
                waiting |= {theirs: waiting.get(theirs, False)} if is_on_its_way else {}
    return stops


def _in_the_way(sim: Simulation, stop: _Stop, movers: list[str], people: People, now: float) -> Iterator[str]:
    """Those who would walk into the characters, or into furniture that they leave."""

    def others(points: Array, reach: float) -> dict[str, Track]:
        return {key: person.track for key, person in people.near(points, reach).items() if key not in stop.states}

    for key in movers:
        own = replace(people[key].track, gone=min(people[key].track.gone, sim.end + 1))
        near = others(own.points, APART + own.bulk)
        yield from (name for name, track in near.items() if own.meets(track, APART) is not None)
    for name in (each for each in stop.changed if not sim.world.things[each].spec.portable):
        outline = shapely.union_all([shapely.Polygon(each.outline) for each in stop.world.obstacles(name)])
        near = {} if outline.is_empty else others(shapely.get_coordinates(outline).T, FURNITURE_ROOM)
        for key, track in near.items():
            ahead = track.points[:, track.times >= now]
            gaps = shapely.distance(outline, shapely.points(ahead.T))
            if gaps.size and gaps.min() < min(FURNITURE_ROOM, gaps[0] - _NO_NEARER):
                yield key


def _next_at_its_doors(sim: Simulation, stop: _Stop) -> Iterator[str]:
    """Those who are to move a door after it, and would not find the handle where they expect."""
    before, after = stop.action.worlds
    for own in (x for x in after.sweeps if x not in before.sweeps and x.door in stop.changed):
        if stop.world.joint_value(own.door) != own.values[1]:
            later = (x for x in sim.world.sweeps if x.door == own.door and x.start > own.start)
            yield from (x.actor for x in later if x.actor not in stop.states)


def _at_a_safe_point(sim: Simulation, action: UnderWay, now: float) -> Ending | None:
    if (result := outcome(action, now)) is None:
        return None
    if not all(fact in sim.facts for fact in action.added):  # someone has acted on them already
        result = Outcome.DONE
    timelines = dict[str, Timeline]()
    for key, share in action.shares.items():
        before = replace(share.before, setting=sim.seen_by(sim.agents[key], now))
        planned, time = coasted(action.worlds[0], share, now)
        if is_carried(planned):
            leader, pushing = _leaders(action, timelines)
            if (ride := brought_to_rest(before, planned, leader.after(pushing), now)) is None:
                return None
            planned, time = ride
        timeline = broken_off(before, planned, time, share.after if result is Outcome.DONE else before)
        if stops_at_a_jump(share, timeline.spans, now):
            return None
        timelines[key] = timeline
    return result, timelines


def _ending(sim: Simulation, action: UnderWay, now: float, may_turn_back: bool) -> Ending | None:
    if action.is_final:
        ending = _at_a_safe_point(sim, action, now)
        return ending and (Outcome.DONE, ending[1])
    if is_carried(action.shares[action.leader].timeline):
        return died_down(sim, action, now)
    return _at_a_safe_point(sim, action, now) or (turned_back(sim, action, now) if may_turn_back else None)


def _stop(
    sim: Simulation, world: World, settled: set[str], action: UnderWay, now: float, may_turn_back: bool
) -> _Stop | None:
    """`settled` are the things that an earlier stop has left somewhere, before this action came to them."""
    if (ending := _ending(sim, action, now, may_turn_back)) is None:
        return None
    (result, timelines), states = ending, dict[str, CharacterState]()
    for key, share in action.shares.items():
        timelines[key] = with_furniture_left(action.worlds[0], share.before, timelines[key])
        states[key] = replace(share.before, setting=sim.seen_by(sim.agents[key], now)).after(timelines[key])
    foreseen = _placings({key: share.timeline for key, share in action.shares.items()})
    changed = sorted({name for name, _ in foreseen ^ _placings(timelines)})
    if changed:
        world = _without(world, action, [name for name in changed if name not in settled])
        for state in states.values():
            world = world.at(state)
        pushed = pushed_tracks(replace(action.worlds[0], actor=action.leader), *_leaders(action, timelines))
        world = replace(world, pushed=(*world.pushed, *(x for tracks in pushed.values() for x in tracks)))
    return _Stop(action, result, timelines, states, world, changed)


def _leaders(action: UnderWay, timelines: Mapping[str, Timeline]) -> tuple[CharacterState, Timeline]:
    return action.shares[action.leader].before, timelines[action.leader]


def _placings(timelines: Mapping[str, Timeline]) -> set[tuple[str, float]]:
    spans = (span for timeline in timelines.values() for span in timeline.spans if isinstance(span.drive, Place))
    return {(span.channels[0].removeprefix(PROP), span.start) for span in spans}


def _without(world: World, action: UnderWay, names: list[str]) -> World:
    """With these things as they were before the action."""
    (before, after), places = action.worlds, world.places.copy()
    for name in names:
        move(places, name, before.places[name])
    return replace(
        world,
        places=places,
        carried=world.carried.difference(names) | before.carried.intersection(names),
        sweeps=tuple(each for each in world.sweeps if each in before.sweeps or each not in after.sweeps),
        pushed=tuple(track for track in world.pushed if track in before.pushed or track not in after.pushed),
    )


# Making it so


def _make(sim: Simulation, stop: _Stop, now: float) -> None:
    action, leader = stop.action, sim.agents[stop.action.leader]
    for key, share in action.shares.items():
        agent, timeline = sim.agents[key], stop.timelines[key]
        agent.spans[len(agent.spans) - len(share.timeline.spans) :] = timeline.spans
        agent.reads = [replace(x, end=timeline.end) if x.end == action.end else x for x in agent.reads]
        latest = agent.actions.pop()
        latest = replace(latest, end=timeline.end, interrupted=stop.outcome is Outcome.UNDONE)
        agent.actions += [latest] if now > latest.start else []
        agent.under_way, agent.is_called_off = None, False
        agent.settle(stop.states[key])
        agent.retry_at(now)
        sim.show(agent, now)
    if stop.changed:
        _correct_placings(leader, stop)
        sim.world = stop.world
    end = stop.timelines[leader.key].end
    if action.goal in leader.played:
        leader.played[action.goal] = leader.played[action.goal][0], end
    retime_cues(sim, action.goal, action.end, end if stop.outcome is Outcome.DONE else None)
    if stop.outcome is Outcome.UNDONE:
        _take_back(sim, leader, action, now)
        facts = with_posture(sim.facts, leader.key, leader.state, list(stop.timelines[leader.key].spans))
        if facts is not sim.facts:  # no plan foresaw its change of posture
            sim.change(facts, now, leader)
    elif action.is_final and math.dist(leader.state.root[0], action.shares[leader.key].after.root[0]) > APART:
        sim.change(_between_places(sim.facts, leader), now, leader)


def _between_places(facts: State, agent: Agent) -> State:
    """It is at a spot of its own, and no longer at any place."""
    known = [fact for fact in facts.matching("at") if fact[1] == agent.key]
    return facts.changed(delete=known).changed([("at", agent.key, agent.key + SPOT)])


def _correct_placings(leader: Agent, stop: _Stop) -> None:
    """In what a lock will replay."""
    world, moved = stop.world, {name for name, _ in _placings(stop.timelines)}
    for index, delta in enumerate(leader.deltas):
        if delta.time == stop.action.start and delta.placed:
            kept = (name for name in delta.placed if name in moved or name not in stop.changed)
            placed = {name: None if name in world.carried else world.places[name] for name in kept}
            leader.deltas[index] = replace(delta, placed=placed)


def retime_cues(sim: Simulation, goal: Goal, foreseen: float, time: float | None) -> None:
    """What others were told would happen at the end of one of the goal's steps happens at another time, or not yet."""
    for trigger in (each for triggers in goal.marks.values() for each in triggers):
        if trigger.edge != "starts" and sim.happened.get(trigger) == foreseen:
            del sim.happened[trigger]
            sim.happened.update({} if time is None else {trigger: time})
            sim.rescheduled.update(key for key, agent in sim.agents.items() if agent.threads)


def _take_back(sim: Simulation, agent: Agent, action: UnderWay, now: float) -> None:
    goal, progress = action.goal, action.progress
    if goal.anim is not None and goal in progress.queue:
        later = (index for index, each in enumerate(agent.goals) if each in progress.queue)
        agent.goals.insert(next(later, len(agent.goals)), goal)
    elif progress.steps is not None and goal.steps is not None:
        goal.steps, goal.foreseen, goal.done = list(progress.steps), progress.foreseen, progress.done
        if action.seconds:
            goal.left = action.name, round(action.seconds * (action.end - now) / (action.end - action.start), 3)
    goal.began = progress.began if now <= action.start else goal.began
    facts = with_ajar(sim.facts.changed(action.deleted, action.added), action, sim.world)
    has_moved = math.dist(agent.state.root[0], action.shares[agent.key].before.root[0]) > APART
    if has_moved and any(fact[:2] == ("at", agent.key) for fact in action.deleted):
        facts = _between_places(facts, agent)
    sim.change(facts, now, agent)
