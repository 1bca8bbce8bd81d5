"""Beginning an action before the body is at rest from the last.

A walk runs on into the next steps, a reach begins before the feet stop, a walk sets off while the hand comes back,
and a hand that is needed again goes straight there.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from animatricks.animation.anims import (
    Anim,
    CharacterState,
    FollowThrough,
    ahead_of_rest,
    giving_way,
    is_above_the_feet,
    root_free_at,
    root_moves,
    without_idle_turns,
)
from animatricks.animation.locomotion import (
    REACTING,
    corner_of,
    first_direction,
    joined,
    overlaps,
    revised,
    slowing_time,
    timetable,
)
from animatricks.animation.timeline import Span, Timeline, Travel, Turn
from animatricks.core.errors import AnimatricksError
from animatricks.core.maths import curves
from animatricks.core.model.body import BIPED
from animatricks.simulation.action_layout import Attempt, commit, lay_out, must_wait_until
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.checkpoints import Checkpoint
from animatricks.simulation.interruptions.breaking import retime_cues
from animatricks.simulation.interruptions.overlays import put_in_order
from animatricks.simulation.interruptions.under_way import Lead
from animatricks.simulation.manners import mannered
from animatricks.simulation.state import Simulation
from animatricks.world import Blocked, girth

_LEAST_LEAD = 0.15  # seconds; a smaller overlap is not worth looking for
_SLACK = 0.06  # seconds by which an action may differ from its sketch
_TIGHT = 0.03  # metres within its girth that a rounded corner may bring a walker to the set
_DECIDING = 1.5 * REACTING  # seconds before a walk slows, at which the next action is looked for
_GOALS_AHEAD = 4  # that are looked through for the next action, since some come to nothing
_RECENT = 400  # spans, among which are all that have not ended


@dataclass(frozen=True)
class _Early(Anim):
    """The child as its lead has it. Raises Blocked if it turns out not to fit."""

    child: Anim
    ending: FollowThrough
    lead: Lead

    def lay_out(self, state: CharacterState) -> Timeline:
        lead, rest = self.lead, state.but(time=self.ending.rest.time)
        for hand, time in lead.hands.items():
            rest = self.ending.with_hand_at(rest, hand, time)
        timeline = ahead_of_rest(self.child, rest, lead.time, lead.heading)
        spans = without_idle_turns(timeline.spans, lead.time, rest.time - 1e-6)
        if lead.walk:
            assert isinstance(lead.walk.drive, Travel)
            first = _setting_off(timeline)
            if first is None or first.start > lead.time + 1e-3 or not _ends_facing(first, lead.facing):
                raise Blocked
            spans = [joined(lead.walk.drive, x, state.time + REACTING) if x is first else x for x in spans]
        elif self.ending.earliest(timeline, lead.time) > lead.time + _SLACK:
            raise Blocked
        if not self.ending.handed_over(timeline, -_SLACK).keys() >= lead.hands.keys():
            raise Blocked
        return Timeline(tuple(spans), max(timeline.end, rest.time))


def time_to_look_ahead(agent: Agent) -> float | None:
    """The last moment at which the next action can still overlap all that the latest one allows."""
    action = agent.under_way
    if action is None or len(action.shares) > 1 or action.is_pause:
        return None
    soonest = agent.actions[-1].start + REACTING
    if (span := _last_walk(agent)) and span.end > action.start:
        assert isinstance(span.drive, Travel)
        return max(span.end - slowing_time(span.drive) - _DECIDING, soonest, span.start)
    if action.seconds or action.goal.repeats or action.goal.anim is not None:  # it keeps the time that it was given
        return None
    ending = _ending(agent, action.start, is_whole=True)
    return max(ending.opens, soonest) if ending.spans and ending.begins < action.end - _LEAST_LEAD else None


def leads_on(sim: Simulation, agent: Agent, now: float) -> bool:
    """Whether to go on to the next action now, with the present one not yet over. If not, it is given a later turn."""
    action = agent.under_way
    lead = (action.lead or _foreseen_lead(sim, agent, now)) if action else None
    if action is None or lead is None:
        agent.retry_at(agent.state.time)
        return False
    is_due = bool(lead.walk) or lead.time <= now + 1e-9
    agent.under_way = replace(action, lead=lead, is_final=is_due)
    if is_due:
        agent.retry_at(now)
    else:
        agent.start_action(lead.time)
    return is_due


def _foreseen_lead(sim: Simulation, agent: Agent, now: float) -> Lead | None:
    with suppress(AnimatricksError, Blocked):
        if (found := _next_action(sim, agent, now)) is None:
            return None
        goal, name, anim = found
        sketch = _sketch(sim, agent, anim, now)
        lead = _joining(sim, agent, sketch, now)
        if (
            lead is None
            and sketch.spans
            and goal.anim is None
            and not any(x.timeline.end > now for x in agent.overlays)
        ):
            lead = _overlapping(_ending(agent, now, is_whole=True), sketch, max(now, goal.at or 0.0))
        if lead and (lead.walk or lead.time < agent.state.time - _LEAST_LEAD):
            return replace(lead, action=(goal, name))
    return None


def begin_early(sim: Simulation, agent: Agent, attempt: Attempt, now: float) -> None:
    """Start the action while the body is still coming to rest, or else leave the character to try again later."""
    saved, rest = Checkpoint([agent]), agent.state
    lead = agent.under_way.lead if agent.under_way and agent.under_way.is_final else None
    is_foreseen = bool(lead and lead.action == (attempt.goal, attempt.name))
    ending = _ending(agent, now, is_whole=is_foreseen)
    try:
        if not (lead and is_foreseen and lead.time >= now + REACTING * bool(lead.walk) - _SLACK):
            sketch = _sketch(sim, agent, attempt.anim, now)
            lead = _joining(sim, agent, sketch, now) or _overlapping(ending, sketch, now)
        if lead.walk:
            began = _run_on(agent, lead.walk, lead.time, now)
            ending = replace(ending, rest=agent.state)
        elif lead.time > now + 1e-6:
            agent.retry_at(lead.time)
            return
        else:
            lead, began = replace(lead, time=now), max(now, min(ending.begins, rest.time)) if is_foreseen else now
        laid = lay_out(sim, agent, replace(attempt, anim=_Early(attempt.anim, ending, lead)), now)
        takes_riders = is_foreseen and len(laid.states) > 1  # who may have been waiting for their own turn
        if takes_riders or must_wait_until(sim, agent, attempt, laid) > now or agent.threatened_at < math.inf:
            raise Blocked
    except (AnimatricksError, Blocked):  # these are dealt with once it is at rest
        saved.restore()
        agent.retry_at(rest.time)
        return
    if agent.actions and agent.actions[-1].end > began:
        agent.actions[-1] = replace(agent.actions[-1], end=max(began, agent.actions[-1].start))
    if agent.under_way:
        retime_cues(sim, agent.under_way.goal, rest.time, began)
    own = laid.spans[agent.key]
    _edit(agent, lambda spans: _making_way(spans, own))
    laid.states[agent.key] = laid.states[agent.key].but(
        root_spans=agent.state.along(tuple(own)).root_spans, past=(*agent.state.past, *own)
    )
    commit(sim, agent, attempt, laid, now, began)


def _ending(agent: Agent, now: float, is_whole: bool) -> FollowThrough:
    """Of an action that `is_whole`, or else of whatever the body is still doing."""
    if is_whole and agent.under_way:
        return FollowThrough(agent.state, agent.under_way.shares[agent.key].timeline.spans, is_whole=True)
    return FollowThrough(agent.state, [x for x in agent.spans[-_RECENT:] if x.end > now + 1e-6])


def _overlapping(ending: FollowThrough, sketch: Timeline, soonest: float) -> Lead:
    time = max(ending.earliest(sketch, ending.rest.time), soonest)
    return Lead(time, ending.handed_over(sketch, time - ending.rest.time))


def _edit(agent: Agent, edited: Callable[[Iterable[Span]], list[Span]]) -> None:
    """Change its latest spans, everywhere that it keeps them."""
    state = agent.state
    agent.spans[-_RECENT:] = edited(agent.spans[-_RECENT:])
    path, past = ((*spans[:-_RECENT], *edited(spans[-_RECENT:])) for spans in (state.root_spans, state.past))
    agent.state = state.but(root_spans=path, past=past)


def _making_way(spans: Iterable[Span], following: list[Span]) -> list[Span]:
    """Without what would undo the spans that follow, by starting after them."""
    moving = min((span.start for span in root_moves(following)), default=math.inf)
    first = min((span.start for span in following), default=math.inf)
    return [giving_way(x, following) if x.start > first else x for x in without_idle_turns(spans, moving, math.inf)]


def _run_on(agent: Agent, walk: Span, time: float, now: float) -> float:
    """Drop the turn that follows a walk. The next action counts from a change of mind, or as the place is passed."""
    assert isinstance(walk.drive, Travel)
    changed = revised(walk, agent.state.root_spans[-3:], now)

    def edited(spans: Iterable[Span]) -> list[Span]:
        kept = (x for x in spans if not (isinstance(x.drive, Turn) and x.start >= walk.end - 1e-6))
        return [changed if span is walk else span for span in kept]

    _edit(agent, edited)
    agent.state = agent.state.but(time=walk.end)
    return now if walk.drive.revision else (walk.end + time) / 2


def _last_walk(agent: Agent) -> Span | None:
    """The travel that it ends with, if only a turn or a pose of the upper body comes after that."""
    span = next((x for x in reversed(agent.state.root_spans[-3:]) if not isinstance(x.drive, Turn)), None)
    if span is None or not isinstance(span.drive, Travel) or span.drive.sidling or not span.drive.duration:
        return None
    later = (x for x in agent.spans[-_RECENT:] if x.start >= span.end - 1e-6 and not isinstance(x.drive, Turn))
    is_its_own = agent.under_way is None or any(span is x for x in agent.under_way.shares[agent.key].timeline.spans)
    return span if is_its_own and all(map(is_above_the_feet, later)) else None


def _setting_off(timeline: Timeline) -> Span | None:
    """The travel that it begins with, if nothing but a turn comes before that."""
    travels = (span for span in timeline.spans if isinstance(span.drive, Travel))
    first = min(travels, key=lambda span: span.start, default=None)
    if first is None or not isinstance(first.drive, Travel) or not first.drive.duration:
        return None
    earlier = (span for span in timeline.spans if span.start < span.end <= first.start)
    return first if all(isinstance(x.drive, Turn) or is_above_the_feet(x) for x in earlier) else None


def _ends_facing(span: Span, facing: float | None) -> bool:
    travel = span.drive
    assert isinstance(travel, Travel)
    if facing is None or travel.end_heading is None:
        return facing is None and not travel.sidling
    return abs(float(curves.wrap_angle(travel.end_heading - facing))) < 1e-3


def _sketch(sim: Simulation, agent: Agent, anim: Anim, now: float) -> Timeline:
    """How an action would begin from rest, with nobody in its way, for as long as it could overlap the last."""
    time, state = agent.state.time, agent.state.standing_at(*agent.state.root)
    world = sim.seen_by(agent, time).but(until=time)
    return anim.lay_out(state.but(setting=world, rough=True, horizon=time + (time - now) + _SLACK))


def _joining(sim: Simulation, agent: Agent, sketch: Timeline, now: float) -> Lead | None:
    """If it ends with a walk, and the sketched action begins with steps that can set off before that stops."""
    if (walk := _last_walk(agent)) is None or walk.end <= now or (first := _setting_off(sketch)) is None:
        return None
    earlier, later = walk.drive, first.drive
    assert isinstance(earlier, Travel) and isinstance(later, Travel)
    if later.sidling:  # these steps make the turn that was to end the walk, as in backing up to a seat
        time = max(root_free_at(walk), now + REACTING)
        is_first = (
            first.start <= agent.state.time + 1e-6 and later.end_heading is not None and agent.state.body.plan is BIPED
        )
        heading = float(timetable(earlier)[2][-1])
        return Lead(time, {}, walk, heading, later.end_heading) if is_first and time < walk.end else None
    heading = first_direction(later)
    later = replace(later, duration=later.duration - later.pivot, pivot=0.0)  # the join brings it round
    floor, room = sim.seen_by(agent, now).floor(), girth(agent.state.body) - _TIGHT
    for overlap in overlaps(earlier, later, now + REACTING):
        clearances, at_rest = (floor.clearance(corner_of(earlier, later, x)) for x in (overlap, 0.0))
        if clearances.min() >= min(room, at_rest.min() - _TIGHT, clearances[0], clearances[-1]):
            return Lead(walk.end - overlap, {}, walk, heading)
    return None


def _next_action(sim: Simulation, agent: Agent, now: float) -> tuple[Goal, str, Anim] | None:
    facts = sim.facts
    for goal in agent.goals[:_GOALS_AHEAD]:
        if goal.at is not None and goal.at > agent.state.time:
            return None
        if goal.anim is not None:
            return goal, goal.name, goal.anim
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
                return (goal, step.name, mannered(anim, goal.manner, retimes=False)) if anim else None
            if (after := sim.planner.apply(facts, step)) is None:
                return None
            facts = after
    return None
