"""What a finished run has left undone, as warnings, or as the reason why the scene has no plan."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from animatricks.core.errors import NoPlanError, Source, warn
from animatricks.planning import State
from animatricks.scene import clock
from animatricks.scene.script import MARK, UNMARK
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.interruptions import cues
from animatricks.simulation.performance import Performance
from animatricks.simulation.state import Simulation

_MOST_NAMED = 3  # of those who are cut off in one directive; more share a warning


class _Cut(NamedTuple):
    """A directive that the shot's end cuts off."""

    who: str
    text: str
    source: Source | None
    needs: float | None  # seconds of scene; None if it was never begun
    has_more: bool  # whether it needs longer still


def _report_failed_controllers(sim: Simulation, agent: Agent) -> None:
    """One that another takes over from, as a step does from standing still, is only in the timeline."""
    for action in (each for each in agent.actions if each.physics and each.start < sim.end):
        name, _, outcome = action.physics[-1].rpartition(" ")
        if outcome == "failed":
            said = (
                x.source
                for each in sim.scene.characters.values()
                for x in each.directives
                if x.text == action.directive
            )
            what = f"the controller '{name}' failed for {agent.name}"
            warn(
                f"{what} in '{action.directive}', at {clock(max(action.start - sim.scene.lead_in, 0))}",
                next(said, None),
            )


def report_undone(sim: Simulation, opening_state: State, cut_short: bool) -> None:
    for agent in sim.agents.values():
        # Waiting for what someone is still using as the shot ends is no fault in the scene.
        if agent.refusal and not (
            cut_short and not agent.blockers and sim.plan_if_any(agent, agent.goals[0], opening_state)
        ):
            raise agent.refusal
    for agent in () if cut_short else sim.agents.values():
        if goal := next((each for each in agent.goals if each.directive), None):
            remedy = "Look for two who each wait for the other."
            raise NoPlanError(f"{agent.name} never gets to finish '{goal.text}'", remedy, goal.source)
    for agent in sim.agents.values():
        _report_failed_controllers(sim, agent)
    for event in sim.unanswered:
        warn(f"nobody can react to '{event.text}'", event.source)
    for agent in () if cut_short else sim.agents.values():
        for thread in (each for each in agent.threads if cues.cue_time(sim, each.cue) == math.inf):
            goal, when = thread.goals[0], thread.cue.text[:1].lower() + thread.cue.text[1:]
            cause = f"{agent.name} is to '{goal.text}' {when}, which never happens"
            raise NoPlanError(cause, "Add a sentence that makes it happen.", goal.source)
    cuts = [cut for agent in sim.agents.values() for cut in _cuts(sim, agent)]
    _report_cuts([*cuts, *(cut for each in sim.locked.values() for cut in _locked_cuts(sim, each.performance))])


def _report_cuts(cuts: list[_Cut]) -> None:
    alike: dict[tuple[str, Source | None], list[_Cut]] = {}
    for cut in cuts:
        alike.setdefault((cut.text, cut.source), []).append(cut)
    for own in alike.values():
        if len(own) <= _MOST_NAMED:
            for cut in own:
                _warn_of(cut, "gets", "finishes")
        else:
            last = max(own, key=lambda each: each.needs or 0)
            who, has_more = f"{last.who} and {len(own) - 1} others", any(each.has_more for each in own)
            _warn_of(last._replace(who=who, has_more=has_more), "get", "finish")


def _warn_of(cut: _Cut, get: str, finish: str) -> None:
    if cut.needs is None:
        warn(f"the shot ends before {cut.who} {get} to '{cut.text}'", cut.source)
    else:
        tenths = math.floor(10 * cut.needs) if cut.has_more else math.ceil(10 * cut.needs - 1e-6)
        needs = "more than " * cut.has_more + f"{tenths / 10:g}"
        warn(f"the shot ends before {cut.who} {finish} '{cut.text}', which needs a scene of {needs} s", cut.source)


def _cuts(sim: Simulation, agent: Agent) -> Iterator[_Cut]:
    """One for each thing that was written, however many goals it became."""
    waiting = [*agent.goals, *agent.reactions, *(call.goal for call in agent.calls)]
    waiting += [goal for thread in agent.threads for goal in thread.goals]
    written: dict[tuple[str, Source | None], list[Goal]] = {}
    for goal in dict.fromkeys([*agent.played, *waiting]):
        if goal.is_asked_for and not (goal.task and goal.task[0] in (MARK, UNMARK)):
            written.setdefault((goal.text, goal.source), []).append(goal)
    for (text, source), goals in written.items():
        times = [agent.played[goal] for goal in goals if goal in agent.played]
        left = [goal for goal in goals if goal in waiting and _has_more(goal)]
        if not any(start < sim.end for start, _ in times):
            if times or left:
                yield _Cut(agent.name, text, source, None, True)
        elif not all(map(_is_endless, goals)):
            # An action may have been broken off since it was laid out.
            shown = max((each.end for each in agent.timeline if each.directive == text), default=0.0)
            end, deadlines = min(max(end for _, end in times), shown), [cues.deadline(sim, goal) for goal in left]
            if not (left and all(goal.repeats for goal in left)):
                yield from _cut(sim, agent.name, text, source, end, has_more=bool(left))
            elif max(deadlines) < math.inf:
                yield from _cut(sim, agent.name, text, source, max(deadlines), has_more=False)
            else:
                yield from _cut(sim, agent.name, text, source, sim.end, has_more=True)


def _has_more(goal: Goal) -> bool:
    return goal.steps is None or goal.repeats or any(not step.internal for step in goal.steps)


def _is_endless(goal: Goal) -> bool:
    """An activity, or following someone, for which no end is given."""
    said = goal.directive
    return bool(goal.verb and (goal.verb.ongoing or goal.verb.lasts) and said and not (said.length or said.until))


def _locked_cuts(sim: Simulation, performance: Performance) -> Iterator[_Cut]:
    """The scene may have been shortened since it was approved."""
    for said in {each.text: each for each in sim.scene.characters[performance.actor].directives}.values():
        if not (said.verb and (said.verb.ongoing or said.verb.lasts)):
            end = max((each.end for each in performance.actions if each.directive == said.text), default=0.0)
            yield from _cut(sim, performance.actor, said.text, said.source, end, has_more=False)


def _cut(sim: Simulation, who: str, text: str, source: Source | None, end: float, has_more: bool) -> Iterator[_Cut]:
    """`end` is as far as it has been laid out; nothing is staged beyond the action that the shot ends in."""
    if sim.end < math.inf and (has_more or end > sim.end + 1 / sim.scene.fps):
        yield _Cut(who, text, source, max(end, sim.end) - sim.scene.lead_in, has_more)
