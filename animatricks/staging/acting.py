"""Laying one action out in the shared world, checking it against everyone else, and making it so."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import shapely

from animatricks.errors import AnimatricksError, InputError, NoPlanError
from animatricks.layout import stock_folder
from animatricks.lookups import noting
from animatricks.model.shot import TimedAction
from animatricks.motion.anim import Anim
from animatricks.motion.channels import PROP, position_of
from animatricks.motion.layering import played
from animatricks.motion.moment import Moment
from animatricks.motion.spans import Part, Span, recordings
from animatricks.navigation import TICK
from animatricks.planning import State
from animatricks.staging import cues, names
from animatricks.staging.actor import Actor, Job
from animatricks.staging.performance import Read
from animatricks.staging.run import Run
from animatricks.world.people import APART, Blocked, Person, bulk_of, leaving, person_after
from animatricks.world.things import SPOT, World

_FURNITURE_ROOM = 0.26  # metres between a moving chair or door and the middle of anyone else
SAME_GOAL = 0.3  # metres


@dataclass(frozen=True)
class Attempt:
    job: Job
    anim: Anim
    name: str
    args: tuple[str | float, ...] = ()
    after: State | None = None  # the facts from its start on, if it is a step of the job's plan
    also: tuple[TimedAction, ...] = ()  # what is layered over it; the times are filled in


@dataclass(frozen=True)
class Laid:
    """An action, by each character who has a part in it."""

    end: float
    spans: dict[str, list[Span]]
    moments: dict[str, Moment]
    world: World
    in_use: frozenset[str]
    reads: tuple[Read, ...]


def lay_out(
    run: Run,
    actor: Actor,
    attempt: Attempt,
    now: float,
    avoided: frozenset[str] = frozenset(),
    gone: Mapping[str, float] | None = None,
) -> Laid:
    """Raises Blocked if others are in the way. Routes go round the `avoided`, and through those `gone` by a time."""
    world = replace(run.seen_by(actor, now), avoided=avoided)
    world = replace(world, people={**world.people, **{x: leaving(world.people[x], t) for x, t in (gone or {}).items()}})
    start, job = replace(actor.moment, setting=world, time=now), attempt.job
    named: set[str] = set()
    try:
        with noting(named):
            passage = attempt.anim.lay_out(start)
    except NoPlanError as error:
        where = f" (in {error.source})" if error.source and job.source and error.source.file != job.source.file else ""
        raise NoPlanError(f"{actor.name} cannot '{job.text}': {error.cause}{where}", error.remedy, job.source) from None
    except AnimatricksError as error:
        is_stock = error.source and Path(error.source.file).is_relative_to(stock_folder() / "catalogue")
        error.source = job.source if job.source and is_stock else error.source or job.source
        raise
    if passage.end == math.inf:
        raise InputError(f"'{job.text}' never ends", 'End its repeat with par([...], "first").', job.source)
    spans: dict[str, list[Span]] = {actor.key: []}
    for span in passage.spans:
        if isinstance(span.drive, Part):
            spans.setdefault(span.drive.actor, []).extend(played(span).spans)
        else:
            spans[actor.key].append(span)
    ended = start.after(passage)
    moments = {actor.key: ended, **{key: replace(each, time=passage.end) for key, each in ended.partners.items()}}
    named -= {x for x in world.here if x.endswith(SPOT)}  # where it is already says nothing of whose spot that was
    reads = tuple(Read(name, now, passage.end) for name in sorted(named))
    laid = Laid(passage.end, spans, moments, run.world.at(ended), _used_by(world, spans, attempt.args), reads)
    _check_room(run, laid, world.people, now)
    return laid


def _used_by(world: World, spans: Mapping[str, list[Span]], args: tuple[str | float, ...]) -> frozenset[str]:
    """The things that an action moves, and the seat that it gets onto or off."""
    channels = {channel for own in spans.values() for span in own for channel in span.channels}
    used = {channel.removeprefix(PROP) for channel in channels if channel.startswith(PROP)}
    if position_of("hips") in channels:
        named = (str(arg).lower() for arg in args)
        used |= {name for name in named if name in world.things and world.things[name].spec.seat}
    return frozenset(used)


def _check_room(run: Run, laid: Laid, others: Mapping[str, Person], now: float) -> None:
    movers = {key: person_after(moment, now, run.people[key]) for key, moment in laid.moments.items()}
    # Others keep wide of someone on the ground, who cannot do the same for them.
    movers = {k: replace(x, track=replace(x.track, bulk=bulk_of(laid.moments[k].body))) for k, x in movers.items()}
    for key, mover in movers.items():
        if np.ptp(mover.track.points, axis=1).max() < 0.02:
            continue
        way = (run.people[key].track.last, mover.track.last)
        if ahead := ahead_in_queue(run, run.actors[key], way[1]):
            raise Blocked((ahead[-1].key,), True, way, mover.heading)
        track = replace(mover.track, gone=run.end + 1)
        for name, other in {**others, **movers}.items():
            if name != key and (time := track.meets(other.track, APART)) is not None:
                stands = (
                    other.track.gone == math.inf
                    and math.dist(other.track.at(np.array([time]))[:, 0], other.track.last) < 0.05
                )
                at_goal = stands and math.dist(way[1], other.track.last) < APART
                raise Blocked((name,) if stands and name not in movers else (), at_goal, way, mover.heading)
    for name in sorted(laid.in_use):
        if not run.world.things[name].spec.portable:
            _check_furniture(run.world, laid, name, {x: y for x, y in others.items() if x not in movers}, now)


def ahead_in_queue(run: Run, actor: Actor, goal: tuple[float, float]) -> list[Actor]:
    """Those who have waited longer for the same place, the longest first."""
    own = math.inf if actor.queuing_for is None else actor.held_up_since or 0.0
    waiting = [x for x in run.actors.values() if x.queuing_for and math.dist(x.queuing_for, goal) < SAME_GOAL]
    ahead = [x for x in waiting if x is not actor and (x.held_up_since or 0.0, x.key) < (own, actor.key)]
    return sorted(ahead, key=lambda each: (each.held_up_since or 0.0, each.key))


def _check_furniture(before: World, laid: Laid, name: str, others: Mapping[str, Person], now: float) -> None:
    old, new = (
        shapely.MultiPoint([at for x in world.obstacles(name) for at in x.outline]) for world in (before, laid.world)
    )
    if new.is_empty or old.equals(new):
        return
    swept = shapely.union(old, new).convex_hull
    for key, other in others.items():
        times = np.arange(now, max(other.track.end, laid.end) + 2 * TICK, 2 * TICK)
        places = shapely.points(other.track.at(times).T)
        gaps = shapely.distance(np.where(times < laid.end, swept, new.convex_hull), places)
        usual = np.inf if before.is_shut(name) else shapely.distance(old.convex_hull, places) - 0.03
        if (close := gaps < np.minimum(_FURNITURE_ROOM, usual)).any():
            raise Blocked((key,) if close[-1] else ())


def commit(run: Run, actor: Actor, attempt: Attempt, laid: Laid, now: float) -> None:
    job = attempt.job
    run.move_things(laid.world, laid.in_use, now, actor)
    for key, moment in laid.moments.items():
        each = run.actors[key]
        moved = math.dist(moment.root[0], each.moment.root[0]) > 0.02
        each.before = (replace(each.moment, time=now), len(each.spans)) if len(laid.spans) == 1 else None
        each.spans += laid.spans[key]
        each.reads += laid.reads
        each.settle(moment)
        each.free_at, each.in_use, each.pause = laid.end, laid.in_use, None
        args = tuple(actor.name if arg == each.name else arg for arg in attempt.args)
        spells = tuple(f"{x.controller} {x.outcome}" for own in recordings(laid.spans[key]) for x in own.spells)
        _record(
            each,
            TimedAction(each.name, attempt.name, args, now, laid.end, job.text, spells),
            job.repeats or job.optional,
        )
        if laid.spans[key]:
            run.show(each, now)
        else:
            run.people[key] = replace(run.people[key], moment=each.moment)
        if moved:
            each.threatened_at = math.inf
        for other in run.actors.values():
            if other.idle and other.blockers and (moved or key in other.blockers):
                other.wake(now)
    actor.actions += [replace(each, start=now, end=laid.end) for each in attempt.also]
    actor.pause = job if len(laid.spans) == 1 and not laid.spans[actor.key] and not attempt.also else None
    if job not in actor.jobs:  # a step aside, on the way to something else
        return
    actor.unblock()
    if job.is_asked_for:
        actor.played[job] = actor.played.get(job, (now,))[0], laid.end
    if attempt.after is None or job.done == job.own:
        job.at, job.began = None, now if job.began is None else job.began
    if attempt.after is None:
        actor.jobs.remove(job)
        _note_lying(run, actor, laid, now)
        return
    cues.announce(run, job, job.done, now, laid.end)
    job.advance(run.mind)
    run.change(attempt.after, now, actor)
    _note_lying(run, actor, laid, now)


def _note_lying(run: Run, actor: Actor, laid: Laid, now: float) -> None:
    """No plan can know how a simulation will end, so the facts are told."""
    for key, moment in laid.moments.items():
        if recordings(laid.spans[key]):
            fact = [(names.LOW, key, names.LYING)]
            run.change(run.state.changed(add=fact) if moment.is_lying else run.state.changed(delete=fact), now, actor)


def _record(actor: Actor, action: TimedAction, goes_on: bool) -> None:
    """Waits that follow one another for one directive are one action."""
    last = actor.actions[-1] if actor.actions and goes_on else None
    if (
        last
        and last.action == action.action == "wait"
        and (last.directive, last.end) == (action.directive, action.start)
    ):
        actor.actions[-1] = replace(last, end=action.end, args=(round(action.end - last.start, 3),))
    else:
        actor.actions.append(action)
