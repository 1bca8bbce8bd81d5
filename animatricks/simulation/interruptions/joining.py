"""Beginning an action before the body is at rest from the last: a walk runs on into the next, or the head turns."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from animatricks.animation.anims import Anim, CharacterState, with_rivals
from animatricks.animation.locomotion import (
    REACTING,
    corner_of,
    first_direction,
    joined,
    overlaps,
    revised,
    slowing_time,
)
from animatricks.animation.timeline import (
    Gesture,
    Place,
    Play,
    Release,
    SetManner,
    Span,
    Stride,
    Timeline,
    Travel,
    Turn,
    is_simulated,
    within,
)
from animatricks.core.errors import AnimatricksError
from animatricks.simulation.action_layout import Attempt, commit, lay_out, must_wait_until
from animatricks.simulation.agent import Agent
from animatricks.simulation.checkpoints import Checkpoint
from animatricks.simulation.interruptions.breaking import retime_cues
from animatricks.simulation.interruptions.overlays import put_in_order
from animatricks.simulation.manners import mannered
from animatricks.simulation.state import Simulation
from animatricks.world import Blocked, girth

_LONGEST_LEAD = 1.0  # seconds by which any other action may begin before the body is at rest
_PIVOTING = 0.5  # seconds before a walk stops, from which the body may turn
_FIRST_MOVES = 2.5  # seconds of an action that show how it begins
_TIGHT = 0.03  # metres within its girth that a rounded corner may bring a walker to the set
_DECIDING = 1.5 * REACTING  # seconds before a walk slows, at which the next is looked for
_GOALS_AHEAD = 4  # that are looked through for the next action, since some come to nothing
_RECENT = 400  # spans, among which are all that have not ended


@dataclass(frozen=True)
class _Early(Anim):
    """The child from the place where the body will come to rest, but from an earlier time."""

    child: Anim
    rest: CharacterState
    time: float
    heading: float
    walk: Travel | None = None  # that its own is to be joined to

    def lay_out(self, state: CharacterState) -> Timeline:
        timeline = self.child.lay_out(replace(state, time=self.time).standing_at(self.rest.root[0], self.heading))
        spans = timeline.spans
        if self.walk:
            if (first := _setting_off(timeline)) is None or first.start > self.time + 1e-3:
                raise Blocked
            kept = (span for span in spans if not (isinstance(span.drive, Turn) and span.start <= first.start))
            spans = tuple(joined(self.walk, x, state.time + REACTING) if x is first else x for x in kept)
        return Timeline(spans, max(timeline.end, self.rest.time))


def time_to_look_ahead(agent: Agent) -> float | None:
    """If its latest action ends with a walk, the last moment at which that can still be joined to another."""
    action = agent.under_way
    if action is None or len(action.shares) > 1 or (span := _last_walk(agent)) is None or span.end <= action.start:
        return None
    assert isinstance(span.drive, Travel)
    return max(span.end - slowing_time(span.drive) - _DECIDING, agent.actions[-1].start + REACTING, span.start)


def walks_on(sim: Simulation, agent: Agent, now: float) -> bool:
    """Whether its next action looks like being a walk that the present one can be joined to."""
    with suppress(AnimatricksError, Blocked):
        if (walk := _last_walk(agent)) and (anim := _next_anim(sim, agent, now)):
            return _overlap(sim, agent, walk, _sketch(sim, agent, anim), now) is not None
    return False


def begin_early(sim: Simulation, agent: Agent, attempt: Attempt, now: float) -> None:
    """Start the action while the body is still coming to rest, or else leave the character to try again later."""
    saved, rest = Checkpoint([agent]), agent.state
    try:
        sketch, walk = _sketch(sim, agent, attempt.anim), _last_walk(agent)
        if walk and (found := _overlap(sim, agent, walk, sketch, now)):
            anim, began = _run_on(agent, attempt.anim, walk, *found, now)
        elif (began := rest.time - _lead(agent, sketch, now)) > now + 1e-6:
            agent.retry_at(began)
            return
        else:
            anim, began = _Early(attempt.anim, rest, now, rest.root[1]), now
        laid = lay_out(sim, agent, replace(attempt, anim=anim), now)
        if must_wait_until(sim, agent, attempt, laid) > now or agent.threatened_at < math.inf:
            raise Blocked
    except (AnimatricksError, Blocked):  # these are dealt with once it is at rest
        saved.restore()
        agent.retry_at(rest.time)
        return
    if agent.actions and agent.actions[-1].end > began:
        agent.actions[-1] = replace(agent.actions[-1], end=max(began, agent.actions[-1].start))
    if agent.under_way:
        retime_cues(sim, agent.under_way.goal, rest.time, began)
    commit(sim, agent, attempt, laid, now, began)


def _run_on(agent: Agent, anim: Anim, walk: Span, overlap: float, heading: float, now: float) -> tuple[Anim, float]:
    """The action joined to the walk, and when it counts as begun: at a change of mind, or as the place is passed."""
    assert isinstance(walk.drive, Travel)
    changed = revised(walk, agent.state.root_spans[-3:], now)

    def edited(spans: list[Span] | tuple[Span, ...]) -> list[Span]:
        kept = (x for x in spans if not (isinstance(x.drive, Turn) and x.start >= walk.end - 1e-6))
        return [changed if span is walk else span for span in kept]

    agent.spans[-_RECENT:] = edited(agent.spans[-_RECENT:])
    path, past = (tuple(edited(spans)) for spans in (agent.state.root_spans, agent.state.past))
    agent.state = replace(agent.state, root_spans=path, past=past, time=walk.end)
    began = now if walk.drive.revision else walk.end - overlap / 2
    return _Early(anim, agent.state, walk.end - overlap, heading, walk.drive), began


def _is_above_the_feet(span: Span) -> bool:
    """Whether it can be played wherever the character is, and however it is moving."""
    if isinstance(span.drive, Play):
        return within(span.channels, ("upper_body",)) == span.channels
    return isinstance(span.drive, Gesture | Release | Stride | SetManner) or span.channels[0].startswith("gaze")


def _last_walk(agent: Agent) -> Span | None:
    """The travel that it ends with, if only a turn or a pose of the upper body comes after that."""
    span = next((x for x in reversed(agent.state.root_spans[-3:]) if not isinstance(x.drive, Turn)), None)
    if span is None or not isinstance(span.drive, Travel) or span.drive.sidling or not span.drive.duration:
        return None
    later = (x for x in agent.spans[-_RECENT:] if x.start >= span.end - 1e-6 and not isinstance(x.drive, Turn))
    is_its_own = agent.under_way is None or any(span is x for x in agent.under_way.shares[agent.key].timeline.spans)
    return span if is_its_own and all(map(_is_above_the_feet, later)) else None


def _setting_off(timeline: Timeline) -> Span | None:
    """The travel that it begins with, if nothing but a turn comes before that."""
    travels = (span for span in timeline.spans if isinstance(span.drive, Travel))
    first = min(travels, key=lambda span: span.start, default=None)
    if first is None or not isinstance(first.drive, Travel) or first.drive.sidling or not first.drive.duration:
        return None
    earlier = (span for span in timeline.spans if span.start <= first.start and span.start < span.end <= first.start)
    return first if all(isinstance(x.drive, Turn) or _is_above_the_feet(x) for x in earlier) else None


def _sketch(sim: Simulation, agent: Agent, anim: Anim) -> Timeline:
    """How an action would begin from rest, with nobody in its way. It stands just as `_Early` will have it."""
    time, state = agent.state.time, agent.state.standing_at(*agent.state.root)
    world = replace(sim.seen_by(agent, time), until=time)
    return anim.lay_out(replace(state, setting=world, rough=True, horizon=time + _FIRST_MOVES))


def _overlap(sim: Simulation, agent: Agent, walk: Span, sketch: Timeline, now: float) -> tuple[float, float] | None:
    """For how many seconds the walk and the sketched one can overlap, and the heading in which that sets off."""
    if (first := _setting_off(sketch)) is None:
        return None
    assert isinstance(walk.drive, Travel) and isinstance(first.drive, Travel)
    floor, room = sim.seen_by(agent, now).floor(), girth(agent.state.body) - _TIGHT
    for overlap in overlaps(walk.drive, first.drive, now + REACTING):
        clearances = floor.clearance(corner_of(walk.drive, first.drive, overlap))
        at_rest = floor.clearance(corner_of(walk.drive, first.drive, 0.0))
        if clearances.min() >= min(room, at_rest.min() - _TIGHT, clearances[0], clearances[-1]):
            return overlap, first_direction(first.drive)
    return None


def _lead(agent: Agent, sketch: Timeline, now: float) -> float:
    """Seconds by which the sketched action can be brought forward, given what the body is still doing."""
    if any(map(is_simulated, sketch.spans)):  # its wait for the feet to land would be used up
        return 0.0
    rest, lead = agent.state.time, _LONGEST_LEAD
    busy = [x for x in agent.spans[-_RECENT:] if x.end > now + 1e-6 and not isinstance(x.drive, Stride)]
    drives = {type(span.drive) for span in busy}
    is_walking = Travel in drives and Place not in drives  # a cart would swing round with it
    channels = with_rivals(channel for span in busy for channel in span.channels)
    for span in sketch.spans:
        if isinstance(span.drive, Turn):
            lead = min(lead, span.start - rest + _PIVOTING * is_walking)
        elif not _is_above_the_feet(span) or channels & with_rivals(span.channels):
            lead = min(lead, span.start - rest)
    return lead


def _next_anim(sim: Simulation, agent: Agent, now: float) -> Anim | None:
    facts = sim.facts
    for goal in agent.goals[:_GOALS_AHEAD]:
        if goal.at is not None and goal.at > agent.state.time:
            return None
        if goal.anim is not None:
            return goal.anim
        if (steps := goal.steps) is None:
            put_in_order(sim, agent, goal, now)
        if steps is None or (goal.repeats and not steps):
            if (plan := sim.plan_if_any(agent, goal, facts)) is None:
                return None
            steps = list(plan.actions)
        for step in steps:
            if not step.internal:
                is_shared = sim.is_group_step(step, facts)
                anim = None if is_shared else sim.repertoire.program.action(step.name, step.args[1:])
                return anim and mannered(anim, goal.manner, retimes=False)
            if (after := sim.planner.apply(facts, step)) is None:
                return None
            facts = after
    return None
