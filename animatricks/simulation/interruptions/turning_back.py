"""A change of posture that is interrupted part of the way: whether to give it up, and how the body then does."""

from __future__ import annotations

import math
from dataclasses import replace

from animatricks.animation.anims import Anim, AssumePosture, CharacterState, broken_off, restoring
from animatricks.animation.contacts import retraced
from animatricks.animation.timeline import (
    PROP,
    SITTING,
    STANDING,
    Move,
    Play,
    Span,
    Timeline,
    position_of,
    recordings,
)
from animatricks.core.errors import NoPlanError
from animatricks.planning import Action, State
from animatricks.simulation import names
from animatricks.simulation.agent import Agent
from animatricks.simulation.interruptions.coasting import with_furniture_left
from animatricks.simulation.interruptions.safe_points import Ending, Outcome, posture_changes
from animatricks.simulation.interruptions.under_way import Share, UnderWay
from animatricks.simulation.postures import check_sprawl
from animatricks.simulation.state import Simulation
from animatricks.world import Blocked, person_after

_NEARLY_DONE = 1.0  # seconds; a change with less to go is finished
_HALF_WAY = 0.75  # seconds into sitting down or standing up, within which the weight can be taken back
_STRAIGHTENING = 0.9  # seconds that the trunk then takes
_WEIGHTY = 0.6  # times the tempo, for the hips and hands
_LETTING_GO = 0.4  # seconds before it is back, at which the fingers relax
_AT_HAND = 1.5  # metres from a sitter, within which a thing may be used from the seat


def turned_back(sim: Simulation, action: UnderWay, now: float) -> Ending | None:
    """None if it had better go on. The character's new goals must be in place."""
    agent, share = sim.agents[action.leader], action.shares[action.leader]
    if len(action.shares) > 1 or share.before.posture == share.after.posture:
        return None
    if any(fact not in sim.facts for fact in action.added) or _has_lost_its_place(sim, action):
        return None  # others have counted on it
    before = replace(share.before, setting=sim.seen_by(agent, now))
    if recordings(share.timeline.spans):
        return _retracing(sim, action, before, now)
    if (change := (before.posture, share.after.posture)) == (STANDING, SITTING):
        return _not_settling(sim, action, before, now)
    return _staying_seated(sim, action, before, now) if change == (SITTING, STANDING) else None


def _has_lost_its_place(sim: Simulation, action: UnderWay) -> bool:
    """Whether another has reserved the seat or the bed that it is leaving, since it began to."""
    own = sim.reservations.get(action.shares[action.leader].before.support, ())
    return any(each.holder != action.leader and each.start >= action.start for each in own)


def _wanted(sim: Simulation, agent: Agent, action: UnderWay, facts: State) -> list[Action]:
    """The steps that its new goal would take from these facts; none if that cannot be told."""
    goal = next((each for each in agent.goals if each.kind != "aside"), None)
    if goal is None or goal is action.goal or goal.task is None:
        return []
    try:
        return [step for step in sim.choose(agent, goal, facts)[1].actions if not step.internal]
    except NoPlanError:
        return []


def _changes_saved(sim: Simulation, agent: Agent, action: UnderWay) -> int:
    """How many fewer changes of posture its new goal takes if this one is undone."""
    plans = (_wanted(sim, agent, action, x) for x in (sim.facts, sim.facts.changed(action.deleted, action.added)))
    done, undone = (sum(step.name in sim.scene.library.transitions for step in plan) for plan in plans)
    return done - undone


def _retracing(sim: Simulation, action: UnderWay, before: CharacterState, now: float) -> Ending | None:
    """Its contact clips run backwards, if that saves a change of posture, or saves time and costs none."""
    agent, planned = sim.agents[action.leader], action.shares[action.leader].timeline
    if action.end < now + _NEARLY_DONE or before.postures.hips_held or any(map(_moves_a_thing, planned.spans)):
        return None
    saved = _changes_saved(sim, agent, action)
    if saved < 0 or (back := retraced(before.performer, planned, now)) is None:
        return None
    if saved == 0 and back.end > action.end:
        return None
    # Up to now it is as it was. The clips have the body, so only the fingers and the face go back by themselves.
    begun = [replace(x, end=min(x.end, now)) for x in planned.spans if x.start < now]
    others = {x for span in begun if isinstance(span.drive, Play) for x in span.channels}.difference(back.channels)
    state = before.after(Timeline((*begun, back), back.end))
    ending: Anim = AssumePosture(before.postures.posture)
    if before.posture == STANDING:
        ending = sim.repertoire.program.action(names.ON_ITS_FEET, ())
    last = ending.lay_out(state)
    fingers = restoring(state.but(time=back.end - _LETTING_GO), before, others)
    try:
        check_sprawl({agent.key: person_after(state.after(last), now, sim.people[agent.key])}, sim.people, now)
    except Blocked:
        return None
    return Outcome.UNDONE, {agent.key: Timeline((*begun, back, *fingers.spans, *last.spans), last.end)}


def _moves_a_thing(span: Span) -> bool:
    return span.channels[0].startswith(PROP)


def _not_settling(sim: Simulation, action: UnderWay, before: CharacterState, now: float) -> Ending | None:
    """One who is wanted elsewhere straightens up again if it still can, and otherwise draws the seat in no further."""
    agent, share = sim.agents[action.leader], action.shares[action.leader]
    starts, ends = zip(*posture_changes(share))
    lowering, seated = min(starts), max(ends)
    if now <= lowering or not _gets_up_next(sim, agent, action):
        return None
    if now < min(lowering + _HALF_WAY, _leaves_the_floor(share), seated - _NEARLY_DONE / 2):
        return Outcome.UNDONE, {agent.key: _going_back(before, share.timeline, now)}
    lowered = tuple(x for x in share.timeline.spans if x.start < seated - 1e-6)
    if now <= seated:
        return Outcome.DONE, {agent.key: Timeline(lowered, max(span.end for span in lowered))}
    on_the_seat = before.after(Timeline(lowered, seated))
    return Outcome.DONE, {agent.key: broken_off(before, share.timeline, now, on_the_seat)}


def _staying_seated(sim: Simulation, action: UnderWay, before: CharacterState, now: float) -> Ending | None:
    """One who is wanted on the seat after all sinks back if it still can, and draws the seat in again."""
    agent, share = sim.agents[action.leader], action.shares[action.leader]
    rising = min(start for start, _ in posture_changes(share))
    if now >= min(rising + _HALF_WAY, _leaves_the_floor(share)) or _changes_saved(sim, agent, action) <= 0:
        return None
    back = with_furniture_left(action.worlds[0], before, _going_back(before, share.timeline, now))
    drawing_in = sim.repertoire.program.action(names.DRAW_IN, (before.support,)).lay_out(before.after(back))
    return Outcome.UNDONE, {agent.key: Timeline((*back.spans, *drawing_in.spans), drawing_in.end)}


def _going_back(before: CharacterState, planned: Timeline, now: float) -> Timeline:
    """To the posture that it began in. The whole body comes back more slowly than an arm does from a reach."""

    def slowed(span: Span) -> Span:
        if span.start == now and isinstance(span.drive, Play):
            return replace(span, drive=replace(span.drive, blend=_STRAIGHTENING))
        return span

    timeline = broken_off(before.but(tempo=_WEIGHTY * before.tempo), planned, now, before)
    posture = AssumePosture(before.postures.posture).lay_out(before.after(timeline))
    return Timeline((*map(slowed, timeline.spans), *posture.spans), max(timeline.end, now + _STRAIGHTENING))


def _leaves_the_floor(share: Share) -> float:
    """When a hop onto a high seat begins."""
    hops = (x for x in share.timeline.spans if isinstance(x.drive, Move) and position_of("left_foot") in x.channels)
    return min((span.start for span in hops), default=math.inf)


def _gets_up_next(sim: Simulation, agent: Agent, action: UnderWay) -> bool:
    """Whether its new goal has it leave the seat, with nothing to reach for from there first."""
    here = agent.state.root[0]
    for step in _wanted(sim, agent, action, sim.facts):
        if step.name in sim.scene.library.transitions:
            return _changes_saved(sim, agent, action) > 0
        places = (sim.world.places[x] for x in map(str, step.args) if x in sim.world.places)
        if any(math.dist(place.position, here) < _AT_HAND for place in places):
            return False
    return False
