"""Characters whom a state machine drives: the commands that they get, what they sense, and breaking off for either."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
import shapely

from animatricks.core.maths import Array
from animatricks.library import Sense
from animatricks.planning import BEHAVING, NOTICE, OBEY, Fact, State, behaviour_of, machine_for
from animatricks.simulation.agent import Agent, Goal, Stimulus
from animatricks.simulation.interruptions.breaking import break_off
from animatricks.simulation.names import COMMANDED
from animatricks.simulation.opening.cast import chance
from animatricks.simulation.state import Simulation
from animatricks.world.navigation import TICK

_HEARING = 0.7  # seconds into the handler's gesture
_STEP = 0.3  # metres over which the ground's slope is taken
_MOVING = 0.3  # metres a second


def must_wait(sim: Simulation, agent: Agent, goal: Goal, after: State) -> bool:
    """A handler lets one command be carried out before giving the next, unless that has a cue or follows a wait."""
    if (
        (goal.directive and goal.directive.cue)
        or goal.at is not None
        or (agent.actions[-1:] and agent.actions[-1].action == "wait")
    ):
        return False
    told = (sim.agents[str(fact[1])] for fact in _commands(sim, after))
    return any(
        any(x.is_command for x in each.calls) or (any(map(_is_response, each.goals)) and not each.idle) for each in told
    )


def _commands(sim: Simulation, facts: State) -> list[Fact]:
    return [fact for fact in facts.matching(COMMANDED) if len(fact) == 5 and fact[1] in sim.agents]


def _is_response(goal: Goal) -> bool:
    return bool(goal.task and goal.task[0] in (OBEY, NOTICE))


def pass_on(sim: Simulation, agent: Agent, goal: Goal, now: float) -> None:
    """After a character's turn: deliver the command that it gave, and see what anyone now has coming to notice."""
    for fact in _commands(sim, sim.facts):
        whim = chance("whim", sim.seed, sim.take, fact[1], len(agent.actions))
        task = (OBEY, *fact[1:], whim)
        directive = goal.directive and replace(goal.directive, task=task, cue=None, length=None, until=None, serial=0)
        told = sim.agents[str(fact[1])]
        told.expect([*told.calls, Stimulus(now + _HEARING, Goal(goal.text, goal.source, task, directive=directive))])
        sim.facts = sim.facts.changed(delete=[fact])
    look_out(sim, now)


def look_out(sim: Simulation, now: float) -> None:
    """The first thing that each is going to sense, as far as everyone's doings are settled."""
    for fact in (each for each in sim.facts.matching(BEHAVING) if len(each) == 4 and each[1] in sim.agents):
        agent, machine = sim.agents[str(fact[1])], machine_for(sim.repertoire.machines, sim.facts, fact[1])
        calls = [call for call in agent.calls if call.is_command]
        heeds = machine and all(_is_response(goal) for goal in agent.goals[:1]) and not _is_reacting(agent)
        for name in machine.reactions[str(fact[2])] if machine and heeds else ():
            for time, what in _sensed(sim, agent, sim.repertoire.senses[machine.name][name], now) if machine else ():
                task = (NOTICE, agent.key, name, what)
                if task not in agent.noticed and what not in (agent.key, fact[3]) and time < sim.end:
                    calls.append(Stimulus(time, Goal(f"notice {sim.spelt.get(what, what)}", None, task, "reaction")))
        agent.expect(calls)


def _is_reacting(agent: Agent) -> bool:
    return any(goal.task and goal.task[0] == NOTICE for goal in agent.goals)


def _sensed(sim: Simulation, agent: Agent, sense: Sense, now: float) -> list[tuple[float, str]]:
    ends = [person.track.end for person in sim.people.values()] if sense.moving and not agent.goals else []
    times = np.arange(now, max(agent.state.time, now, *ends) + TICK / 2, TICK)
    own = sim.people[agent.key].track.at(times)
    if sense.steeper:
        near = {"ground": _slopes(sim, own) > math.radians(sense.steeper)}
    else:
        agent.queries.add((str(sense.fact),))
        names = (str(fact[1]) for fact in sim.facts.matching(str(sense.fact)) if len(fact) == 2)
        near = {name: _gaps(sim, name, own, times, sense.moving) < sense.within for name in names}
    return [(float(times[flags.argmax()]), name) for name, flags in near.items() if flags.any()]


def _slopes(sim: Simulation, places: Array) -> Array:
    if (terrain := sim.world.terrain) is None:
        return np.zeros(places.shape[1])
    east, north = (
        terrain.heights(*(places + x)) - terrain.heights(*(places - x)) for x in _STEP * np.eye(2)[..., None]
    )
    return np.asarray(np.arctan(np.hypot(east, north) / (2 * _STEP)))


def _gaps(sim: Simulation, name: str, own: Array, times: Array, moving: bool) -> Array:
    """Metres (T,) to a character, to the edge of an area or an object, or to a location."""
    world = sim.world
    if name in sim.people:
        places, later = (sim.people[name].track.at(times + shift) for shift in (0, TICK))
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


def heed(sim: Simulation, agent: Agent, now: float) -> None:
    """Take up its first call. A command ends the one before it; after a reaction the command goes on, if it holds."""
    call = agent.calls.pop(0)
    goal, present = call.goal, behaviour_of(sim.facts, agent.key)
    plan = sim.choose(agent, goal)[1] if call.is_command else sim.plan_if_any(agent, goal)
    if not call.is_command and goal.task:
        agent.noticed.append(goal.task)
    if not (plan and plan.actions):
        return
    break_off(sim, agent, now, resume=False)
    if call.is_command or (present and plan.actions[0].args[1] != present[2]):
        agent.goals[:] = [each for each in agent.goals if not _is_response(each)]
    for each in agent.goals[:1]:
        each.steps = None if each.steps else each.steps
    agent.noticed = [] if call.is_command else agent.noticed
    agent.expect([each for each in agent.calls if each.is_command])
    agent.goals.insert(0, goal)
    agent.redirect(now)
