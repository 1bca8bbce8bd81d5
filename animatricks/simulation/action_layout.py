"""Laying one action out in the shared world, checking it against everyone else, and making it so."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely

from animatricks.animation.anims import Anim, CharacterState
from animatricks.animation.timeline import PROP, STANDING, Part, Ride, Span, Timeline, played, position_of, recordings
from animatricks.core.errors import AnimatricksError, InputError, NoPlanError
from animatricks.core.layout import stock_folder
from animatricks.core.lookups import noting
from animatricks.core.model.shot import TimedAction
from animatricks.planning import State
from animatricks.simulation import names
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.groups.group import ahead_in_queue
from animatricks.simulation.interruptions import cues
from animatricks.simulation.interruptions.body_parts import parts_needed
from animatricks.simulation.interruptions.under_way import Progress, Share, UnderWay
from animatricks.simulation.performance import Read
from animatricks.simulation.postures import check_sprawl, with_posture
from animatricks.simulation.reservations import Use, busy_until, reserve_for_action
from animatricks.simulation.riding import boarding_until, pushed_tracks, with_riders
from animatricks.simulation.state import Simulation
from animatricks.simulation.traffic.doorways import check_doors, sweeps_in, with_sweeps
from animatricks.world import (
    APART,
    FURNITURE_ROOM,
    SPOT,
    Blocked,
    Person,
    World,
    bulk_of,
    leaving,
    people_near,
    person_after,
    supports,
    with_people,
)
from animatricks.world.navigation import TICK, Track

_STILL = 0.02  # metres within which someone has not moved
_ARRIVED = 0.05  # metres from the end of its track, within which someone stands there
_NO_NEARER = 0.03  # metres that furniture may come towards someone who is already too near it


@dataclass(frozen=True)
class Attempt:
    goal: Goal
    anim: Anim
    name: str
    args: tuple[str | float, ...] = ()
    after: State | None = None  # the facts from its start on, if it is a step of the goal's plan
    seconds: float | None = None  # its argument of that name


@dataclass(frozen=True)
class LaidAction:
    """An action, by each character who has a part in it."""

    end: float
    spans: dict[str, list[Span]]
    states: dict[str, CharacterState]
    world: World
    uses: tuple[Use, ...]  # the things that it moves, and the slots that it gets on or off
    reads: tuple[Read, ...]

    @property
    def reserved(self) -> tuple[Use, ...]:
        """A door is left to its sweep, which is shorter than the walk that it is part of."""
        return tuple(use for use in self.uses if use[0] not in self.world.doors)

    @property
    def moved(self) -> list[str]:
        return [thing for thing, slot in self.uses if slot is None]


def lay_out(
    sim: Simulation,
    agent: Agent,
    attempt: Attempt,
    now: float,
    impatience: float = 0.0,
    gone: Mapping[str, float] | None = None,
) -> LaidAction:
    """Raises Blocked if others are in the way. It counts on those who are `gone` by a time having left."""
    world = sim.seen_by(agent, now)
    if impatience or gone:
        people = with_people(world.people, {x: leaving(world.people[x], time) for x, time in (gone or {}).items()})
        world = world.but(impatience=impatience, people=people)
    start, goal = agent.state.but(setting=world, time=now), attempt.goal
    named: set[str] = set()
    try:
        with noting(named):
            timeline = attempt.anim.lay_out(start)
            timeline = with_riders(sim, world, start, timeline) if timeline.end < math.inf else timeline
    except NoPlanError as error:
        where = (
            f" (in {error.source})" if error.source and goal.source and error.source.file != goal.source.file else ""
        )
        raise NoPlanError(
            f"{agent.name} cannot '{goal.text}': {error.cause}{where}", error.remedy, goal.source
        ) from None
    except AnimatricksError as error:
        is_stock = error.source and Path(error.source.file).is_relative_to(stock_folder() / "catalogue")
        error.source = goal.source if goal.source and is_stock else error.source or goal.source
        raise
    if timeline.end == math.inf:
        raise InputError(f"'{goal.text}' never ends", 'End its repeat with par([...], "first").', goal.source)
    spans: dict[str, list[Span]] = {agent.key: []}
    for span in timeline.spans:
        if isinstance(span.drive, Part):
            spans.setdefault(span.drive.actor, []).extend(played(span).spans)
        else:
            spans[agent.key].append(span)
    ended = start.after(timeline)
    states = {agent.key: ended, **{key: replace(each, time=timeline.end) for key, each in ended.partners.items()}}
    named -= {x for x in world.here if x.endswith(SPOT)}  # where it is already says nothing of whose spot that was
    reads = tuple(Read(name, now, timeline.end) for name in sorted(named))
    after, pushed = sim.world.at(ended), pushed_tracks(world, start, timeline)
    rolling = (*(x for x in after.pushed if x.gone > now), *(x for tracks in pushed.values() for x in tracks))
    uses = _used_by(world, spans, named)
    uses += _bearing(uses, world, after)
    after = with_sweeps(after, sweeps_in(world, agent.key, (x for own in spans.values() for x in own), now), now)
    laid = LaidAction(timeline.end, spans, states, after.but(pushed=rolling), uses, reads)
    _check_room(sim, laid, world.people, pushed, now)
    return laid


def _used_by(world: World, spans: Mapping[str, list[Span]], named: set[str]) -> tuple[Use, ...]:
    channels = {channel for own in spans.values() for span in own for channel in span.channels}
    moved = [(channel.removeprefix(PROP), None) for channel in sorted(channels) if channel.startswith(PROP)]
    under = sorted(named & world.reservations.keys()) if position_of("hips") in channels else []
    return *moved, *((x, slot) for x in under for slot, each in world.holders(x).items() if each.holder in spans)


def _bearing(uses: tuple[Use, ...], *worlds: World) -> tuple[Use, ...]:
    """A tray or a cart must stay put while something is taken off it or put on it."""
    under = {x for world in worlds for name, slot in uses if slot is None for x in supports(world.places, name)}
    return tuple((x, None) for x in sorted(under) if worlds[0].things[x].is_movable and (x, None) not in uses)


def _check_room(
    sim: Simulation, laid: LaidAction, others: Mapping[str, Person], pushed: Mapping[str, list[Track]], now: float
) -> None:
    """Raises Blocked unless everyone and everything that the action moves has room."""
    sweeps = [each for each in laid.world.sweeps if each not in sim.world.sweeps]
    if laid.world.sweeps or not all(_stays_put(sim.agents[key].state, x, now) for key, x in laid.states.items()):
        movers = {key: person_after(state, now, sim.people[key]) for key, state in laid.states.items()}
        check_sprawl({k: x for k, x in movers.items() if x.posture != sim.people[k].posture}, others, now)
        # Others keep wide of someone on the ground, who cannot do the same for them.
        movers = {k: replace(x, track=replace(x.track, bulk=bulk_of(laid.states[k].body))) for k, x in movers.items()}
        for key in (key for key, mover in movers.items() if np.ptp(mover.track.points, axis=1).max() >= _STILL):
            _check_way(sim, key, movers, others, now)
        if laid.world.sweeps:
            check_doors(sim.world, sweeps, movers, {x: y for x, y in others.items() if x not in movers}, now)
    for track in (replace(each, gone=sim.end + 1) for tracks in pushed.values() for each in tracks):
        near = people_near(others, track.points, APART + track.bulk)
        passing = [*(x.track for key, x in near.items() if key not in laid.states), *sim.world.pushed]
        # Its way was planned round those who stand still.
        if any(x.end > now and track.meets(x, APART) is not None for x in passing):
            raise Blocked()
    for name in (name for name in laid.moved if name not in pushed and name not in sim.world.doors):
        if not sim.world.things[name].spec.portable:
            _check_furniture(sim.world, laid, name, others, now)


def _stays_put(before: CharacterState, after: CharacterState, now: float) -> bool:
    """Whether it surely takes up the same floor throughout, as it does in most actions."""
    hips = after.points.get("hips")
    is_alike = after.posture == before.posture and hips == before.points.get("hips")
    return is_alike and (after.posture == STANDING or bool(hips)) and all(x.end <= now for x in after.root_spans)


def _check_way(
    sim: Simulation, key: str, movers: Mapping[str, Person], others: Mapping[str, Person], now: float
) -> None:
    mover = movers[key]
    way = (sim.people[key].track.last, mover.track.last)
    if ahead := ahead_in_queue(sim.groups, sim.agents[key], way[1]):
        raise Blocked((ahead[-1].key,), True, way, mover.heading)
    track = replace(mover.track, gone=sim.end + 1)
    for name, other in {**people_near(others, track.points, APART + track.bulk), **movers}.items():
        if name != key and (time := track.meets(other.track, APART)) is not None:
            to_go = math.dist(other.track.at(np.array([time]))[:, 0], other.track.last)
            stands = other.track.gone == math.inf and to_go < _ARRIVED
            at_goal = stands and math.dist(way[1], other.track.last) < APART
            raise Blocked((name,) if stands and name not in movers else (), at_goal, way, mover.heading)
    if any(track.meets(cart, APART) is not None for cart in sim.world.pushed if cart.gone > now):
        raise Blocked()


def _check_furniture(before: World, laid: LaidAction, name: str, others: Mapping[str, Person], now: float) -> None:
    before, after = before.on_level_of(name), laid.world.on_level_of(name)
    old, new = (
        shapely.MultiPoint([at for x in world.obstacles(name) for at in x.outline]) for world in (before, after)
    )
    if new.is_empty or old.equals(new):
        return
    swept = shapely.union(old, new).convex_hull
    for key, other in people_near(others, shapely.get_coordinates(swept).T, FURNITURE_ROOM).items():
        if key in laid.states:
            continue
        times = np.arange(now, max(other.track.end, laid.end) + 2 * TICK, 2 * TICK)
        places = shapely.points(other.track.at(times, before.focus if before.levels else None).T)
        gaps = shapely.distance(np.where(times < laid.end, swept, new.convex_hull), places)
        usual = shapely.distance(old.convex_hull, places) - _NO_NEARER
        if (close := gaps < np.minimum(FURNITURE_ROOM, usual)).any():
            raise Blocked((key,) if close[-1] else ())


def must_wait_until(sim: Simulation, agent: Agent, attempt: Attempt, laid: LaidAction) -> float:
    """When others are done with the things that it uses, and gestures with the body parts."""
    times = [busy_until(sim, laid.reserved, laid.states)]
    times += [boarding_until(sim, laid.moved, laid.states, agent.key)] if laid.moved else []
    for key, spans in laid.spans.items():
        for overlay in sim.agents[key].overlays[-3:]:
            if meanwhile := [span for span in spans if span.start < overlay.timeline.end]:
                parts = parts_needed(sim.scene.library, [attempt.name], meanwhile)
                times += [overlay.timeline.end] * bool(parts & overlay.parts)
    return max(times)


def _under_way(sim: Simulation, agent: Agent, attempt: Attempt, laid: LaidAction, now: float) -> UnderWay:
    goal, shares, after = attempt.goal, {}, sim.facts if attempt.after is None else attempt.after
    for key, state in laid.states.items():
        before = sim.agents[key].state
        timeline = Timeline(tuple(laid.spans[key]), laid.end)
        shares[key] = Share(before.but(time=max(before.time, now)), timeline, state)
    steps = None if attempt.after is None or goal.steps is None else tuple(goal.steps)
    return UnderWay(
        agent.key,
        goal,
        attempt.name,
        now,
        laid.end,
        shares,
        (sim.world, laid.world),
        frozenset(read.name for read in laid.reads),
        Progress(steps, goal.foreseen, goal.done, goal.began, tuple(agent.goals)),
        tuple(after.since(sim.facts)),
        tuple(sim.facts.since(after)),
        attempt.seconds,
    )


def commit(sim: Simulation, agent: Agent, attempt: Attempt, laid: LaidAction, now: float, began: float = 0.0) -> None:
    """A walk that is joined to the one before is settled `now`, and counts as `began` a little later."""
    goal, began, under_way = attempt.goal, max(began, now), _under_way(sim, agent, attempt, laid, now)
    sim.move_things(laid.world, laid.moved, now, agent)
    reserve_for_action(sim, agent, laid.reserved, now, laid.end)
    for key, state in laid.states.items():
        each = sim.agents[key]
        moved = math.dist(state.root[0], each.state.root[0]) > _STILL
        each.under_way, each.is_called_off = under_way, False
        each.spans += laid.spans[key]
        each.reads += laid.reads
        each.settle(state)
        each.start_action(laid.end, goal if under_way.is_pause else None)
        args = tuple(agent.name if arg == each.name else arg for arg in attempt.args)
        outcomes = tuple(f"{x.controller} {x.outcome}" for own in recordings(laid.spans[key]) for x in own.spells)
        is_carried = each is not agent and any(isinstance(span.drive, Ride) for span in laid.spans[key])
        name, args = (names.RIDE_ALONG, (sim.spelt.get(state.support, ""),)) if is_carried else (attempt.name, args)
        manner = goal.manner if each is agent else next((x.manner for x in each.goals[:1]), ())
        _record(
            each,
            TimedAction(each.name, name, args, began, laid.end, goal.text, outcomes, manner=manner),
            goal.repeats or goal.optional,
        )
        if laid.spans[key]:
            sim.show(each, now)
        else:
            sim.people[key] = replace(sim.people[key], state=each.state)
        if moved:
            each.threatened_at = math.inf
        for other in sim.sleepers():
            if other.blockers and (moved or key in other.blockers):
                other.wake(now)
    if goal not in agent.goals:  # a step aside, on the way to something else
        return
    agent.unblock()
    if goal.is_asked_for:
        agent.played[goal] = agent.played.get(goal, (began,))[0], laid.end
    if attempt.after is None or goal.done == goal.own:
        goal.at, goal.began = None, began if goal.began is None else goal.began
    if attempt.after is None:
        agent.goals.remove(goal)
        _note_postures(sim, agent, laid, now)
        return
    cues.announce(sim, goal, goal.done, began, laid.end)
    goal.advance(sim.planner)
    sim.change(attempt.after, now, agent)
    _note_postures(sim, agent, laid, now)


def _note_postures(sim: Simulation, agent: Agent, laid: LaidAction, now: float) -> None:
    for key, state in laid.states.items():
        if (facts := with_posture(sim.facts, key, state, laid.spans[key])) is not sim.facts:
            sim.change(facts, now, agent)


def _record(agent: Agent, action: TimedAction, goes_on: bool) -> None:
    """Waits that follow one another for one directive are one action."""
    last = agent.actions[-1] if agent.actions and goes_on else None
    if (
        last
        and last.action == action.action == "wait"
        and (last.directive, last.end) == (action.directive, action.start)
    ):
        agent.actions[-1] = replace(last, end=action.end, args=(round(action.end - last.start, 3),))
    else:
        agent.actions.append(action)
