"""Two actions at once: a gesture is played over another action, on body parts which that does not need."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from animatricks.animation.anims import CharacterState, Seq, Using, broken_off, lay_out_gesture
from animatricks.animation.timeline import Span, Timeline, Turn, cut
from animatricks.core.errors import NoPlanError
from animatricks.core.lookups import noting
from animatricks.core.model.shot import TimedAction
from animatricks.planning import Fact, Plan
from animatricks.scene import Directive, listed
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.interruptions import cues
from animatricks.simulation.interruptions.body_parts import FACE, HEAD, LEGS, declared, parts_needed
from animatricks.simulation.interruptions.under_way import Overlay
from animatricks.simulation.manners import mannered
from animatricks.simulation.names import SECONDS
from animatricks.simulation.performance import Read
from animatricks.simulation.state import Simulation
from animatricks.world import Blocked

_WIDEST_TURN = math.radians(75)  # that a gesture can do without, when the feet are busy
_WORTH_A_ROUND = 0.6  # share of a round that must be left, for another to be begun
_MOST_ROUNDS = 200  # of a gesture that is to go on for some time


@dataclass(frozen=True, eq=False)
class _Gesture:
    goal: Goal
    task: Fact | None
    plan: Plan | None
    overlay: Overlay
    named: frozenset[str]
    clashes: frozenset[str]  # parts that something else needs meanwhile


def play_cued(sim: Simulation, agent: Agent, goal: Goal, now: float, must: bool) -> float | None:
    """Do a goal over the action under way, if it is a gesture for which there is room, and give its end.

    The head is lent to it. Unless it `must` be done like this, it is not if it would be better with the feet.
    """
    if (goal.directive and goal.directive.alongside) or not agent.state.is_present:
        return None
    with suppress(NoPlanError, Blocked):
        gesture = _gesture(sim, agent, goal, now) if must or not _needs_feet(sim, agent, goal, now) else None
        if gesture and gesture.clashes <= {HEAD, FACE}:
            return _play(sim, agent, gesture, now)
    return None


def put_in_order(sim: Simulation, agent: Agent, goal: Goal, now: float) -> None:
    """Of two things that a directive has done at once, make the goal's own the one that is more than a gesture."""
    if goal.directive is None or (other := goal.directive.alongside) is None:
        return
    own = replace(goal.directive, alongside=None, cue=None)
    with suppress(NoPlanError, Blocked):
        if _needs_feet(sim, agent, _goal_for(other), now) and not _needs_feet(sim, agent, _goal_for(own), now):
            swapped = {
                "task": other.task,
                "verb": other.verb,
                "length": other.length,
                "until": other.until,
                "manner": other.manner,
            }
            goal.directive = replace(goal.directive, alongside=own, **swapped)  # type: ignore[arg-type]
            goal.task, goal.verb, goal.manner = other.task, other.verb, other.manner


def play_alongside(sim: Simulation, agent: Agent, goal: Goal, now: float) -> float:
    """Make the gesture that goes with the goal's own action, which has just begun, and give its end."""
    assert goal.directive and goal.directive.alongside
    said = goal.directive.alongside
    gesture = _gesture(sim, agent, replace(_goal_for(said), text=goal.text), now)
    if gesture is None or LEGS in gesture.overlay.parts:
        cause = f"{agent.name} cannot '{goal.text}': each of the two is more than a gesture here"
        raise NoPlanError(cause, "Say one after the other, or have what it needs taken first.", goal.source)
    if gesture.clashes:
        cause = f"{agent.name} cannot '{goal.text}': both need the {listed(sorted(gesture.clashes))}"
        raise NoPlanError(cause, "Say one after the other.", goal.source)
    return _play(sim, agent, gesture, now)


def end_gestures(sim: Simulation, agent: Agent, now: float) -> None:
    """Break off those that are under way."""
    for index, overlay in enumerate(agent.overlays):
        if overlay.timeline.end > now:
            timeline = broken_off(overlay.before, overlay.timeline, now, overlay.before)
            if timeline.end < overlay.timeline.end:
                agent.overlays[index] = replace(overlay, timeline=timeline)
                begun = (
                    replace(x, end=timeline.end, interrupted=True) if x.end > now else x
                    for x in overlay.actions
                    if x.start < now
                )
                agent.gestures = [*(x for x in agent.gestures if x not in overlay.actions), *begun]


def _goal_for(directive: Directive) -> Goal:
    return Goal(
        directive.text,
        directive.source,
        directive.task,
        directive=directive,
        verb=directive.verb,
        manner=directive.manner,
    )


def state_at(sim: Simulation, agent: Agent, now: float) -> CharacterState:
    state, action = agent.state, agent.under_way
    if action and action.end > now:
        share = action.shares[agent.key]
        state = replace(share.before.after(cut(share.timeline, now)), root_spans=state.root_spans)
    return replace(state, time=now, setting=sim.seen_by(agent, now))


def _steps(sim: Simulation, agent: Agent, goal: Goal) -> tuple[Fact | None, Plan | None, list[TimedAction], Seq] | None:
    """Its task, its plan, and its actions without times, with an Anim for each. None if it would change the facts."""
    if goal.anim is not None:
        return None, None, [TimedAction(agent.name, goal.name, (), 0.0, 0.0, goal.text)], Seq((goal.anim,))
    task, plan = sim.choose(agent, goal)
    if any(sim.planner.apply(sim.facts, step) != sim.facts or step.args[:1] != (agent.key,) for step in plan.actions):
        return None
    steps = [step for step in plan.actions if not step.internal]
    if any(step.name in sim.repertoire.activities for step in steps):
        return None
    actions = [
        TimedAction(agent.name, step.name, sim.arguments_of(step), 0.0, 0.0, goal.text, manner=goal.manner)
        for step in steps
    ]
    program = sim.repertoire.program
    timed = (SECONDS in program.parameters(x.name, len(x.args) - 1) for x in steps)
    anims = (
        mannered(program.action(x.name, x.args[1:]), goal.manner, not is_timed) for x, is_timed in zip(steps, timed)
    )
    return task, plan, actions, Seq(tuple(anims))


def _needs_feet(sim: Simulation, agent: Agent, goal: Goal, now: float) -> bool:
    """Whether it is more than a gesture, when it is done on its own."""
    if (found := _steps(sim, agent, goal)) is None:
        return True
    state, library, names = state_at(sim, agent, now), sim.scene.library, [each.action for each in found[2]]
    spans = found[3].lay_out(replace(state, rough=True).standing_at(*state.root)).spans
    if sum(abs(span.drive.end - span.drive.start) for span in spans if isinstance(span.drive, Turn)) > _WIDEST_TURN:
        return goal.directive is None or goal.directive.cue is not None
    is_masked = all(declared(library, name) for name in names)
    return not spans or LEGS in parts_needed(library, names, () if is_masked else spans)


def _gesture(sim: Simulation, agent: Agent, goal: Goal, now: float) -> _Gesture | None:
    """With the working hand, or with the other if that clashes less."""
    if (found := _steps(sim, agent, goal)) is None:
        return None
    task, plan, actions, anims = found
    until = cues.deadline(sim, replace(goal, began=now)) if goal.repeats else now
    if until == math.inf:
        return None
    state, best = state_at(sim, agent, now), None
    for own in (anims, Seq(tuple(map(Using, anims.children)))):
        named: set[str] = set()
        with noting(named):
            overlay = _overlay(sim, state, own, actions, until)
        if overlay is None:
            return None
        gesture = _Gesture(goal, task, plan, overlay, frozenset(named), overlay.parts & _busy(sim, agent, overlay))
        best = gesture if best is None or gesture.clashes < best.clashes else best
        if not any("arm" in part for part in gesture.clashes):
            break
    return best


def _overlay(
    sim: Simulation, state: CharacterState, anims: Seq, actions: list[TimedAction], until: float
) -> Overlay | None:
    """Round after round, until about a time."""
    library, spans, timed, time = sim.scene.library, list[Span](), list[TimedAction](), state.time
    for _ in range(_MOST_ROUNDS):
        began = time
        for anim, action in zip(anims.children, actions):
            timeline = lay_out_gesture(replace(state, time=time), anim, declared(library, action.action))
            if timeline is None:
                return None
            spans += timeline.spans
            timed.append(replace(action, start=time, end=timeline.end))
            time = timeline.end
        if until - time <= _WORTH_A_ROUND * (time - began) or time == began:
            break
    parts = parts_needed(library, (each.action for each in actions), spans)
    return Overlay(state, Timeline(tuple(spans), time), parts, tuple(timed)) if spans else None


def _busy(sim: Simulation, agent: Agent, overlay: Overlay) -> frozenset[str]:
    """The parts that are needed for other things while it lasts."""
    start, action = overlay.before.time, agent.under_way
    parts = {part for each in agent.overlays if each.timeline.end > start for part in each.parts}
    if action and action.end > start:
        spans = action.shares[agent.key].timeline.spans
        meanwhile = (span for span in spans if span.end > start and span.start < overlay.timeline.end)
        parts |= parts_needed(sim.scene.library, [action.name], meanwhile)
    return frozenset(parts)


def _play(sim: Simulation, agent: Agent, gesture: _Gesture, now: float) -> float:
    goal, end = gesture.goal, gesture.overlay.timeline.end
    agent.overlays.append(gesture.overlay)
    agent.gestures += gesture.overlay.actions
    agent.reads += [Read(name, now, end) for name in sorted(gesture.named)]
    if goal.is_asked_for:
        agent.played[goal] = now, end
    goal.at = None
    if gesture.plan and gesture.task:
        cues.mark(sim, agent, goal, gesture.task, gesture.plan)
        visible = (index for index, step in enumerate(gesture.plan.actions) if not step.internal)
        for index, action in zip(visible, gesture.overlay.actions):
            cues.announce(sim, goal, index, action.start, action.end)
        cues.announce(sim, goal, -1, end, end)
    return end
