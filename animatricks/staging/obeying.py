"""Characters whom a state machine drives: the commands that they get, what they sense, and breaking off for either."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
import shapely

from animatricks.library.machines import Sense
from animatricks.maths import Array
from animatricks.navigation import TICK
from animatricks.planning import Fact, State
from animatricks.planning.machine import BEHAVING, NOTICE, OBEY, behaviour_of, machine_for
from animatricks.staging.actor import Actor, Call, Job
from animatricks.staging.cast import chance
from animatricks.staging.interruptions import break_off
from animatricks.staging.names import COMMANDED
from animatricks.staging.run import Run

_HEARING = 0.7  # seconds into the handler's gesture
_STEP = 0.3  # metres over which the ground's slope is taken
_MOVING = 0.3  # metres a second


def must_wait(run: Run, actor: Actor, job: Job, after: State) -> bool:
    """A handler lets one command be carried out before giving the next, unless that has a cue or follows a wait."""
    if (
        (job.directive and job.directive.cue)
        or job.at is not None
        or (actor.actions[-1:] and actor.actions[-1].action == "wait")
    ):
        return False
    told = (run.actors[str(fact[1])] for fact in _commands(run, after))
    return any(
        any(x.is_command for x in each.calls) or (any(map(_is_response, each.jobs)) and not each.idle) for each in told
    )


def _commands(run: Run, state: State) -> list[Fact]:
    return [fact for fact in state.matching(COMMANDED) if len(fact) == 5 and fact[1] in run.actors]


def _is_response(job: Job) -> bool:
    return bool(job.task and job.task[0] in (OBEY, NOTICE))


def pass_on(run: Run, actor: Actor, job: Job, now: float) -> None:
    """After a character's turn: deliver the command that it gave, and see what anyone now has coming to notice."""
    for fact in _commands(run, run.state):
        whim = chance("whim", run.seed, run.take, fact[1], len(actor.actions))
        task = (OBEY, *fact[1:], whim)
        directive = job.directive and replace(job.directive, task=task, cue=None, length=None, until=None, serial=0)
        run.actors[str(fact[1])].calls.append(
            Call(now + _HEARING, Job(job.text, job.source, task, directive=directive))
        )
        run.state = run.state.changed(delete=[fact])
    look_out(run, now)


def look_out(run: Run, now: float) -> None:
    """The first thing that each is going to sense, as far as everyone's doings are settled."""
    for fact in (each for each in run.state.matching(BEHAVING) if len(each) == 4 and each[1] in run.actors):
        actor, machine = run.actors[str(fact[1])], machine_for(run.repertoire.machines, run.state, fact[1])
        calls = [call for call in actor.calls if call.is_command]
        heeds = machine and all(_is_response(job) for job in actor.jobs[:1]) and not _is_reacting(actor)
        for name in machine.reactions[str(fact[2])] if machine and heeds else ():
            for time, what in _sensed(run, actor, run.repertoire.senses[machine.name][name], now) if machine else ():
                task = (NOTICE, actor.key, name, what)
                if task not in actor.noticed and what not in (actor.key, fact[3]) and time < run.end:
                    calls.append(Call(time, Job(f"notice {run.spelt.get(what, what)}", None, task, "reaction")))
        actor.calls = sorted(calls, key=lambda call: call.time)


def _is_reacting(actor: Actor) -> bool:
    return any(job.task and job.task[0] == NOTICE for job in actor.jobs)


def _sensed(run: Run, actor: Actor, sense: Sense, now: float) -> list[tuple[float, str]]:
    ends = [person.track.end for person in run.people.values()] if sense.moving and not actor.jobs else []
    times = np.arange(now, max(actor.moment.time, now, *ends) + TICK / 2, TICK)
    own = run.people[actor.key].track.at(times)
    if sense.steeper:
        near = {"ground": _slopes(run, own) > math.radians(sense.steeper)}
    else:
        actor.queries.add((str(sense.fact),))
        names = (str(fact[1]) for fact in run.state.matching(str(sense.fact)) if len(fact) == 2)
        near = {name: _gaps(run, name, own, times, sense.moving) < sense.within for name in names}
    return [(float(times[flags.argmax()]), name) for name, flags in near.items() if flags.any()]


def _slopes(run: Run, places: Array) -> Array:
    if (terrain := run.world.terrain) is None:
        return np.zeros(places.shape[1])
    east, north = (
        terrain.heights(*(places + x)) - terrain.heights(*(places - x)) for x in _STEP * np.eye(2)[..., None]
    )
    return np.asarray(np.arctan(np.hypot(east, north) / (2 * _STEP)))


def _gaps(run: Run, name: str, own: Array, times: Array, moving: bool) -> Array:
    """Metres (T,) to a character, to the edge of an area or an object, or to a location."""
    world = run.world
    if name in run.people:
        places, later = (run.people[name].track.at(times + shift) for shift in (0, TICK))
        is_still = np.hypot(*(later - places)) < _MOVING * TICK
        return np.where(moving & is_still, np.inf, np.hypot(*(places - own)))
    if moving or name not in world.names:
        return np.full(len(times), np.inf)
    if name in world.things:
        outlines = [shapely.Polygon(each.outline) for each in world.obstacles(name)]
        shape = shapely.union_all([*outlines, shapely.Point(world.places[name].position[::2])])
    else:
        shape = shapely.Polygon(world.areas[name]) if name in world.areas else shapely.Point(world.locations[name][::2])
    return np.asarray(shapely.distance(shape, shapely.points(own.T)))


def heed(run: Run, actor: Actor, now: float) -> None:
    """Take up its first call. A command ends the one before it; after a reaction the command goes on, if it holds."""
    call = actor.calls.pop(0)
    job, present = call.job, behaviour_of(run.state, actor.key)
    plan = run.choose(actor, job)[1] if call.is_command else run.plan_if_any(actor, job)
    if not call.is_command and job.task:
        actor.noticed.append(job.task)
    if not (plan and plan.actions):
        return
    was_cut = break_off(run, actor, now)
    if call.is_command or (present and plan.actions[0].args[1] != present[2]):
        actor.jobs[:] = [each for each in actor.jobs if not _is_response(each)]
    for each in actor.jobs[:1]:
        each.steps = None if was_cut or each.steps else each.steps
    actor.noticed = [] if call.is_command else actor.noticed
    actor.calls = [each for each in actor.calls if each.is_command]
    actor.jobs.insert(0, job)
    actor.unblock()
    actor.free_at = max(actor.moment.time, now)
    actor.wake(now)
