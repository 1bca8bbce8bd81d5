"""Directions that arrive while a scene plays: what they add to the simulation, and what they take the place of."""

from __future__ import annotations

import math
from dataclasses import replace

from animatricks.core.errors import InputError
from animatricks.scene import Cue, Direction, Directive, Trigger
from animatricks.simulation.agent import Agent, CuedGoals, Goal
from animatricks.simulation.interruptions import cues, interruptions
from animatricks.simulation.interruptions.breaking import break_off
from animatricks.simulation.interruptions.overlays import end_gestures
from animatricks.simulation.names import BUSY_WITH, ENGAGES, GIVE_UP
from animatricks.simulation.opening.setup import settled_event
from animatricks.simulation.opening.spawning import goals_for
from animatricks.simulation.state import Simulation


def take_direction(sim: Simulation, direction: Direction, now: float) -> None:
    characters = dict(sim.scene.characters)
    for name, directives in direction.directives.items():
        if name.lower() in sim.locked:
            remedy = f"Start the session with `unlocked=True`, or unlock {name} with `animatricks retake`."
            raise InputError(f"{name} is locked, and cannot be directed", remedy, directives[0].source)
        characters[name] = replace(characters[name], directives=characters[name].directives + directives)
    sim.scene, sim.references.said = replace(sim.scene, characters=characters), direction.references
    for name, directives in direction.directives.items():
        _direct(sim, sim.agents[name.lower()], directives, now)
    _watch(sim, cues.triggers_of(x for own in direction.directives.values() for x in own), direction, now)
    events = (settled_event(event, sim.references, sim.world) for event in direction.events)
    sim.events += [replace(event, time=max(event.time + sim.scene.lead_in, now)) for event in events]
    sim.events.sort(key=lambda event: event.time)


def _direct(sim: Simulation, agent: Agent, directives: tuple[Directive, ...], now: float) -> None:
    at_once, threads = goals_for(sim, agent, directives)
    while at_once and (said := at_once[0].directive) and said.mood:  # it calls nothing off
        agent.take_on(said.mood, now)
        at_once.pop(0)
    if at_once:
        _call_off(sim, agent, at_once[0], now)
        threads.insert(0, CuedGoals(Cue("now"), at_once))
    for thread in threads:
        thread.not_before = now
    agent.threads += threads
    sim.rescheduled.add(agent.key)


def _call_off(sim: Simulation, agent: Agent, new: Goal, now: float) -> None:
    """It drops what it is doing and what was to follow that. What waits for a time or for someone else stays."""
    for fact in sim.facts.matching(ENGAGES):
        if fact[2] == agent.key and (other := sim.agents.get(str(fact[1]))) and other.goals:
            cues.announce(sim, other.goals[0], -1, now, now)
            interruptions.drop(sim, other, other.goals[0], now)
    following = [each for each in agent.threads if not each.cue.triggers and each.cue.time is None]
    agent.threads = [each for each in agent.threads if each not in following]
    _end(sim, [*agent.goals, *(goal for thread in following for goal in thread.goals)], now)
    had_begun = any(goal.done or goal.rounds for goal in agent.goals)
    over = [fact for name in (BUSY_WITH, ENGAGES) for fact in sim.facts.matching(name, agent.key)]
    agent.goals = []
    end_gestures(sim, agent, now)
    break_off(sim, agent, now, resume=False)
    agent.goals = [Goal(new.text, new.source, (GIVE_UP, agent.key), "aside")] if had_begun else []
    sim.change(sim.facts.changed(delete=over), now, agent)
    agent.redirect(now)


def _end(sim: Simulation, goals: list[Goal], now: float) -> None:
    """Whoever waits for one of these to be over waits no longer."""
    serials = {goal.directive.serial for goal in goals if goal.directive}
    for trigger in sim.watched:
        if trigger.serial in serials:
            sim.happened.setdefault(trigger, now)


def _watch(sim: Simulation, triggers: list[Trigger], direction: Direction, now: float) -> None:
    """A new cue waits for the next time that its thing happens, even in a plan that is already under way."""
    if not triggers:
        return
    goals = list(sim.all_goals())
    older = (goal.directive for goal in goals if goal.directive and goal.directive.source.file != direction.source.file)
    awaited, serials = cues.triggers_of(older), {goal.directive.serial for goal in goals if goal.directive}
    sim.watched = list(dict.fromkeys([*awaited, *triggers]))
    for trigger in triggers:
        if trigger.serial is not None and trigger.serial not in serials:
            sim.happened.setdefault(trigger, now)
        elif trigger not in awaited and sim.happened.get(trigger, math.inf) <= now:
            del sim.happened[trigger]
    for agent in sim.agents.values():
        for goal in (each for each in agent.goals if each.plan and each.task and each.steps is not None):
            assert goal.plan and goal.task
            cues.mark(sim, agent, goal, goal.task, goal.plan)
            if goal is agent.goals[0] and goal.done and agent.actions and agent.actions[-1].end > now:
                cues.announce(sim, goal, goal.done - 1, agent.actions[-1].start, agent.actions[-1].end)
    sim.rescheduled.update(sim.agents)
