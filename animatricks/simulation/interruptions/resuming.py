"""Going on with a plan after an interruption has led somewhere else, without beginning the plan again."""

from __future__ import annotations

from dataclasses import replace

from animatricks.planning import Action, Fact, State
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.names import GO, STAND_UP
from animatricks.simulation.state import Simulation
from animatricks.world import SPOT


def goes_back_first(sim: Simulation, agent: Agent, goal: Goal) -> bool:
    """Put first whatever the next step needs again: getting up for a walk, or back to the thing that it uses."""
    step = next((each for each in goal.steps or () if not each.internal), None)
    if not goal.was_interrupted or step is None or (places := _places(sim, agent, goal)) is None:
        return False
    planned, actual = places
    uses_a_thing = any(name in sim.world.things and name not in sim.world.carried for name in step.args)
    is_away = planned != actual and planned[2] != agent.key + SPOT
    if planned[2] in step.args[1:2]:
        task: Fact = STAND_UP, agent.key
    elif is_away and uses_a_thing and sim.planner.apply(goal.foreseen, step) != goal.foreseen:
        task = GO, agent.key, actual[2], planned[2]
    else:
        goal.was_interrupted = is_away  # a later step may need the place
        return False
    goal.was_interrupted = False
    agent.goals.insert(0, Goal(goal.text, goal.source, task, "aside", manner=goal.manner))
    return True


def step_from_here(sim: Simulation, agent: Agent, goal: Goal, step: Action) -> tuple[Action, State | None]:
    """A step, and the facts after it if it can be taken. One that leaves a place sets out from where the agent is."""
    after = sim.apply(agent, step)
    if after is None and (places := _places(sim, agent, goal)) and places[0][2] in step.args:
        planned, actual = places
        after = sim.planner.apply(sim.facts.changed([planned], [actual]), step) if planned != actual else None
        if after is None or (planned in after and step.args.count(planned[2]) == 1):
            return step, None
        index = step.args.index(planned[2])
        return replace(step, args=(*step.args[:index], actual[2], *step.args[index + 1 :])), after
    return step, after


def _places(sim: Simulation, agent: Agent, goal: Goal) -> tuple[Fact, Fact] | None:
    """The facts that say where its plan expected it to be, and where it is."""
    planned, actual = (facts.matching("at", agent.key) for facts in (goal.foreseen, sim.facts))
    return (planned[0], actual[0]) if len(planned) == len(actual) == 1 else None
