"""Who is in the scene. Someone who is not can only wait and come in, and nobody can do anything with them."""

from __future__ import annotations

import math

from animatricks.core.errors import NoPlanError, warn
from animatricks.planning import Action
from animatricks.scene import clock
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.interruptions import cues, interruptions
from animatricks.simulation.names import ABSENT, ENGAGES, ENTER, WAIT
from animatricks.simulation.state import Simulation


def is_held_back(sim: Simulation, agent: Agent, goal: Goal, now: float) -> bool:
    """Whether an absence keeps the goal from going on. If so it has been dropped, or the agent is waiting."""
    if not agent.state.is_present and not _can_be_done_outside(sim, agent, goal):
        _put_off(sim, agent, goal, now)
        return True
    if any(group.member(goal) for group in sim.groups):
        return False  # the group carries on without those who go
    is_by_a_way = _enters(goal) and bool(goal.verb and goal.verb.slots)
    if is_by_a_way and agent.state.is_present and goal.steps is None and not sim.plan_if_any(agent, goal):
        cause = f"{agent.name} cannot '{goal.text}': {agent.name} is in the scene already"
        raise NoPlanError(
            cause, f"Make it the first thing that {agent.name} does, or put `leave` before it.", goal.source
        )
    step = goal.steps[0] if goal.steps else None
    named = (goal.task or ()) if goal.steps is None else step.args if step else ()
    for key in (str(name) for name in named if name in sim.people and name != agent.key):
        back = sim.people[key].track.in_sight_from(now)
        if now < back < math.inf:
            agent.retry_at(back)
        elif back == math.inf or (step and _engages_a_leaver(sim, agent, step, key)):
            _do_without(sim, agent, goal, key, now)
        else:
            continue
        return True
    return False


def _can_be_done_outside(sim: Simulation, agent: Agent, goal: Goal) -> bool:
    if goal.task is None:
        return goal.name == WAIT
    steps = goal.steps
    if steps is None:
        if (plan := sim.plan_if_any(agent, goal)) is None:
            return bool(goal.verb and goal.verb.enters)  # the planner will say what is wrong
        steps = list(plan.actions)
    return next((step.name for step in steps if not step.internal and step.name != WAIT), ENTER) == ENTER


def _put_off(sim: Simulation, agent: Agent, goal: Goal, now: float) -> None:
    """What it was doing as it left is over, and so is what a whole group is told while it is away."""
    left = next((action for action in reversed(agent.actions) if action.action != WAIT), None)
    said = goal.directive
    if _enters(goal):
        cause = f"{agent.name} cannot '{goal.text}': that needs something done first, out of the scene"
        raise NoPlanError(cause, f"Have {agent.name} take what is needed before leaving.", goal.source)
    is_over = left is not None and bool(goal.done or goal.rounds or (goal.verb and goal.verb.ongoing))
    is_for_the_rest = bool(said and said.shared and (left or said.cue))
    is_coming = any(_enters(each) for thread in agent.threads for each in thread.goals)
    if said is None or is_over or is_for_the_rest:
        cues.announce(sim, goal, -1, now, now)
        agent.goals.remove(goal)
        agent.played.pop(goal, None)
    elif left and not is_coming and _was_overtaken(sim, agent, goal, left.directive):
        warn(f"{agent.name} leaves before getting to '{goal.text}'", goal.source)
        agent.goals.remove(goal)
    else:
        why = f"left at {clock(max(left.end - sim.scene.lead_in, 0))}" if left else "has not come in yet"
        cause = f"{agent.name} cannot '{goal.text}': {agent.name} {why}"
        refusal = NoPlanError(cause, f"Have {agent.name} come {'back ' * bool(left)}in first.", goal.source)
        if goal.at is not None:
            raise refusal
        goal.steps = None
        agent.sleep(refusal)


def _enters(goal: Goal) -> bool:
    return bool(goal.verb and goal.verb.enters)


def _was_overtaken(sim: Simulation, agent: Agent, goal: Goal, leaving: str) -> bool:
    """Whether the goal was written before the directive to leave, whose cue came first."""
    said = sim.scene.characters[agent.name].directives
    return goal.directive in said and any(each.text == leaving for each in said[said.index(goal.directive) :])


def _engages_a_leaver(sim: Simulation, agent: Agent, step: Action, key: str) -> bool:
    """Someone on the way out can still be watched and followed, but takes no new part."""
    after = sim.apply(agent, step) if (ABSENT, key) in sim.facts else None
    return after is not None and (ENGAGES, agent.key, key) in after


def _do_without(sim: Simulation, agent: Agent, goal: Goal, key: str, now: float) -> None:
    if goal.optional or (goal.repeats and (goal.done or goal.rounds)):
        cues.announce(sim, goal, -1, now, now)
        agent.played.pop(goal, None)
        interruptions.drop(sim, agent, goal, now)
    elif goal.steps is not None and key not in (goal.task or ()):
        goal.steps, goal.attempts = None, goal.attempts + 1  # someone else may do
        agent.retry_at(max(now, min(sim.people[key].track.gone, sim.people[key].track.end)) + 1e-3)
    else:
        cause = f"{agent.name} cannot '{goal.text}': {sim.spelt[key]} is not in the scene"
        goal.steps = None
        agent.sleep(NoPlanError(cause, f"Have it done while {sim.spelt[key]} is there.", goal.source))
