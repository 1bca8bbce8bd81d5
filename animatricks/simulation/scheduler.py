"""The scheduler: a discrete-event simulation in continuous time over one shared world.

Whoever is free earliest goes next. An action's effects hold from its start, which keeps others off what it uses.
Someone whose directive has no plan sleeps until the facts change; if they never will, the scene has no plan.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from animatricks.animation.clips import Performer
from animatricks.core.errors import AnimatricksError, NoPlanError
from animatricks.planning import State
from animatricks.scene import Direction, Event, Scene, Trigger, clock
from animatricks.simulation.agenda import Agenda, AgentTurn
from animatricks.simulation.agent import Agent
from animatricks.simulation.executor import Late, take_turn
from animatricks.simulation.groups.beats import with_whole_actions
from animatricks.simulation.interruptions import cues, interruptions
from animatricks.simulation.interruptions.commands import take_direction
from animatricks.simulation.locked import Locked, carts_of, deltas_of, pinned, time_of
from animatricks.simulation.opening.crowd_sampling import drawn
from animatricks.simulation.opening.repertoire import Repertoire
from animatricks.simulation.opening.setup import set_up, start_seat
from animatricks.simulation.opening.spawning import enter
from animatricks.simulation.performance import Performance
from animatricks.simulation.reservations import reserve_for_lock
from animatricks.simulation.state import Simulation
from animatricks.simulation.state_machines.driving import heed, look_out, pass_on
from animatricks.simulation.traffic.avoidance import HERO_WARNING, Yielding, clear_for_hero
from animatricks.simulation.traffic.doorways import with_locked_sweeps
from animatricks.simulation.unfinished import report_undone
from animatricks.world import Person, Reservations, World

_CHECKPOINTS = 2.0  # seconds apart, where a timed cue may send the simulation back
_OVERTIME = 90.0  # seconds past the end for which a late directive is followed, to learn how late it is
_STANDSTILL = 150.0  # seconds in which nobody acts, after which nobody ever will
_MEMORY, _FORGETTING = 7.0, 5.0  # seconds of its past that an agent keeps in a live session, and drops at a time
_RECOVERY = 1.0  # seconds for which one whose goal has failed there does nothing
_HASTE = 3  # by which the margin grows at each try of a timed directive
_MOST_TURNS = 100_000  # at one instant


@dataclass(frozen=True, eq=False)
class Staged:
    world: World  # as the scene is written, before anyone moves anything
    performers: dict[str, Performer]  # of all but the locked
    performances: dict[str, Performance]
    scene: Scene  # with its crowds drawn
    facts: State  # at the end
    clips: frozenset[str]  # all that had a say, if only in a choice
    events: tuple[Event, ...]  # with their references settled
    happened: dict[Trigger, float]  # when, of those that cues wait for
    reservations: Reservations
    past_events: tuple[Event, ...]  # on the performances' clock, with those that a live session was given

    @property
    def lead_in(self) -> float:
        """The time in the performances at which the shot opens."""
        return self.scene.lead_in


@dataclass
class _Timing:
    """What has been learnt about each timed directive, by the serial of its thread's first."""

    leads: dict[int, float] = field(default_factory=dict)  # how long before its time it is begun
    earliest: dict[int, float] = field(default_factory=dict)
    tries: dict[int, int] = field(default_factory=dict)
    checkpoints: list[tuple[float, Callable[[], None]]] = field(default_factory=list)


def stage(
    scene: Scene,
    repertoire: Repertoire,
    seed: int,
    take: int,
    heroes: Mapping[str, Person] | None = None,
    locked: Mapping[str, Locked] | None = None,
) -> Staged:
    """The whole scene in one go."""
    scheduler = Scheduler(scene, repertoire, seed, take, heroes, locked)
    scheduler.finish()
    return scheduler.staged()


class Scheduler:
    """A scene that is staged step by step. Its times are on the simulation's clock, which starts with the lead-in."""

    def __init__(
        self,
        scene: Scene,
        repertoire: Repertoire,
        seed: int,
        take: int,
        heroes: Mapping[str, Person] | None = None,
        locked: Mapping[str, Locked] | None = None,
        live: bool = False,
    ) -> None:
        approved = {name.lower(): each for name, each in (locked or {}).items()}
        scene = drawn(pinned(scene, approved.values()), seed)
        self._setup = setup = set_up(scene)
        events = [replace(event, time=event.time + scene.lead_in) for event in setup.events]
        self.sim = sim = Simulation(
            scene, repertoire, seed, take, setup.world, State(setup.facts), setup.references, events
        )
        sim.is_live, sim.punctual_from = live, math.inf if live else 0
        sim.watched = cues.triggers_of(x for each in scene.characters.values() for x in each.directives)
        sim.people.update(heroes or {})
        _bring_in(sim, approved)
        directed = [each for each in scene.characters.values() if not (each.animation or each.locked)]
        # Those whose places are given come before those who find one.
        for character in sorted(
            directed, key=lambda x: (not start_seat(x, setup.world), x.at in scene.areas, not x.placed, x.name.lower())
        ):
            enter(sim, character)
        self.opening_state, self._timing, self._agenda = sim.facts, _Timing(), Agenda()
        self._may_go_back = not live and any(x.cue.time is not None for a in sim.agents.values() for x in a.threads)
        self._cues_seen = len(sim.happened)
        self._now, self._turns = 0.0, 0  # the latest step's time, and how many turns have been taken at it

    def advance(self, until: float) -> None:
        """Take every step that comes before that time. An action that is begun is laid out to its end."""
        while True:
            try:
                if not self._step(until):
                    return
            except Late as late:
                _begin_earlier(self.sim, self._timing, late)
                self._now, self._turns = self._timing.checkpoints[-1][0], 0

    def submit(self, direction: Direction, now: float) -> None:
        """Take more directives and events, at the time that it has been advanced to."""
        self._now = max(self._now, now)
        take_direction(self.sim, direction, now)
        self.rehearse(min((abs(x.serial) for own in direction.directives.values() for x in own), default=math.inf))

    def rehearse(self, serial: float) -> None:
        """Learn how early the timed directives from this one on must be begun, by running to them and coming back.

        A live session cannot go back on what it has shown. Raises NoPlanError if one cannot be in time.
        """

        def timed() -> list[float]:
            return [
                x.at
                for x in self.sim.all_goals()
                if x.at is not None and x.directive and abs(x.directive.serial) >= serial
            ]

        if not (times := timed()):
            return
        restore, time = self.checkpoint(), self._now
        self.sim.punctual_from, self._may_go_back = serial, True
        try:
            while timed() and time < max(times) + _OVERTIME:
                self.advance(time := time + _CHECKPOINTS)
        finally:
            leads, self._may_go_back = self._timing.leads, False
            restore()
        self._timing.leads = leads

    def checkpoint(self) -> Callable[[], None]:
        """Calling the result puts everything back as it is now."""
        saved, now, turns, leads = self.sim.checkpoint(), self._now, self._turns, dict(self._timing.leads)

        def restore() -> None:
            saved()
            self._now, self._turns, self._timing = now, turns, _Timing(dict(leads))

        return restore

    def finish(self) -> None:
        """Run to the scene's end. Raises NoPlanError, or warns, about what is then left undone."""
        self.advance(math.inf)
        turn = self._next_turn()
        report_undone(self.sim, self.opening_state, cut_short=self._last_turn() <= turn.time < math.inf)

    def staged(self) -> Staged:
        """All that has been laid out so far."""
        sim, scene = self.sim, self.sim.scene
        agents = [sim.agents[name.lower()] for name in scene.characters if name.lower() in sim.agents]
        performances = {x.name: with_whole_actions(x.performance(), sim.repertoire.activities) for x in agents}
        performances |= {x.performance.actor: x.performance for x in sim.locked.values()}
        return Staged(
            self._setup.world,
            {agent.name: agent.state.performer for agent in agents},
            {name: performances[name] for name in scene.characters if name in performances},
            scene,
            sim.facts,
            sim.repertoire.clips.asked_for,
            self._setup.events,
            sim.happened,
            sim.reservations,
            tuple(sim.past_events),
        )

    def _next_turn(self) -> AgentTurn:
        sim = self.sim
        if len(sim.happened) != self._cues_seen:
            self._cues_seen = len(sim.happened)
            sim.rescheduled.update(key for key, agent in sim.agents.items() if agent.threads)
        sim.agents.recount(sim.rescheduled)
        while sim.rescheduled:
            agent = sim.agents[sim.rescheduled.pop()]
            if agent.is_stuck:
                sim.stuck.add(agent.key)
            self._agenda.book(AgentTurn(_turn_time(sim, agent, self._timing), agent.state.time, agent.key))
        return self._agenda.first()

    def _last_turn(self) -> float:
        """The time from which nobody has a turn."""
        return self.sim.end + _OVERTIME * _is_overdue(self.sim)

    def _step(self, until: float) -> bool:
        """One of a locked character's changes, an event, or a turn. False if there is none before that time."""
        sim, checkpoints, turn = self.sim, self._timing.checkpoints, self._next_turn()
        if self._may_go_back and (not checkpoints or self._now >= checkpoints[-1][0] + _CHECKPOINTS):
            checkpoints.append((self._now, sim.checkpoint()))
        next_delta, next_event = (queue[0].time if queue else math.inf for queue in (sim.deltas, sim.events))
        if next_delta <= turn.time and next_delta < min(next_event, sim.end, until):
            self._now = max(self._now, next_delta)
            sim.replay()
        elif next_event <= turn.time and next_event < min(sim.end, until):
            self._now = next_event
            sim.past_events.append(sim.events.pop(0))
            _happen(sim, sim.past_events[-1])
        elif turn.time >= until or (turn.time >= sim.end and turn.time >= self._last_turn()):
            return False
        else:
            return self._take(turn)
        return True

    def _take(self, turn: AgentTurn) -> bool:
        """False if nobody will ever act again."""
        sim, agent = self.sim, self.sim.agents[turn.agent]
        self._turns = self._turns + 1 if turn.time <= self._now else 0
        self._now = now = max(self._now, turn.time)
        if not sim.is_live and now > _STANDSTILL + agent.state.time and _is_at_a_standstill(sim, now):
            return False
        if sim.is_live:
            _forget(sim, agent, now)
        with _giving_up(sim, agent, now):
            self._act(agent, now)
        sim.rescheduled.add(agent.key)
        return True

    def _act(self, agent: Agent, now: float) -> None:
        sim = self.sim
        if self._turns > _MOST_TURNS:
            goal = agent.goals[0]
            cause = f"{agent.name} goes on with '{goal.text}' and no time passes"
            raise NoPlanError(cause, "Look for a loop in the domain.", goal.source)
        leads = self._timing.leads
        if agent.calls and agent.calls[0].time <= now:
            heed(sim, agent, now)
        elif (
            now >= agent.threatened_at - HERO_WARNING
            and agent.is_free(now)
            and (agent.idle or agent.pause or agent.free_at > now)
        ):
            clear_for_hero(sim, agent, now)
        elif not interruptions.take_cue(sim, agent, leads, now) and not agent.idle and agent.free_at <= now:
            agent.end_pause(now)
            goal_before = agent.goals[:1]
            _give_turn(sim, agent, now)
            for goal in goal_before:
                pass_on(sim, agent, goal, now)


@contextmanager
def _giving_up(sim: Simulation, agent: Agent, now: float) -> Iterator[None]:
    """In a live session, an error in an agent's turn ends only that agent's goal."""
    pressed = sim.pressed
    try:
        yield
    except AnimatricksError as error:
        if not sim.is_live:
            raise
        sim.pressed, agent.threatened_at = pressed, math.inf
        sim.failures.append((now, error))
        for goal in agent.goals[:1]:
            cues.announce(sim, goal, -1, now, now)
            if goal.kind == "aside":
                agent.goals.remove(goal)
            else:
                interruptions.drop(sim, agent, goal, now)
        agent.redirect(max(now + _RECOVERY, agent.state.time))


def _forget(sim: Simulation, agent: Agent, now: float) -> None:
    action = agent.under_way if agent.under_way and agent.under_way.end > now else None
    if action and len(action.shares) > 1:
        return
    spans = action.shares[agent.key].timeline.spans if action else ()
    time = min([now - _MEMORY, *(span.start for span in spans)])
    if time > max(agent.state.past_since, sim.scene.lead_in) + _FORGETTING:
        agent.under_way = action
        sim.forget(agent, time)


def _bring_in(sim: Simulation, locked: dict[str, Locked]) -> None:
    """They have their space and their things before anyone else enters."""
    sim.locked, sim.deltas = locked, deltas_of(sim.scene, locked.values())
    sim.world = replace(sim.world, pushed=tuple(carts_of(sim.deltas)))
    sim.world = with_locked_sweeps(sim.world, (each.performance for each in locked.values()))
    sim.people.update({key: each.person for key, each in locked.items()})
    for key, each in locked.items():
        reserve_for_lock(sim, key, each.claims)
    times = {trigger: time_of(trigger, sim.scene, locked) for trigger in sim.watched if locked}
    sim.happened.update({trigger: time for trigger, time in times.items() if time < math.inf})
    while sim.deltas and sim.deltas[0].time <= 0:
        sim.replay()


def _turn_time(sim: Simulation, agent: Agent, timing: _Timing) -> float:
    """A cue or a call gives it a turn at any time, and an oncoming hero does when it is free."""
    times = [math.inf if agent.idle else agent.free_at, agent.alerted_at, *(call.time for call in agent.calls)]
    times += [interruptions.due_at(sim, thread, timing.leads) for thread in agent.threads]
    return min(*times, max(agent.threatened_at - HERO_WARNING, agent.at_rest_from))


def _happen(sim: Simulation, event: Event) -> None:
    is_sensed = any(x.fact == event.fact[0] for own in sim.repertoire.senses.values() for x in own.values())
    is_answered = any(x.directive == event.text for each in sim.locked.values() for x in each.performance.actions)
    if not (cues.announce_event(sim, event.fact, event.time) or is_sensed or is_answered):
        sim.unanswered.append(event)
    sim.change(sim.facts.changed(add=[event.fact]), event.time)
    look_out(sim, event.time)


def _give_turn(sim: Simulation, agent: Agent, now: float) -> None:
    """And one to each who is in its way, and so on, to see whether their own business takes them off."""

    def turn_of(each: Agent) -> Yielding[None]:
        with _giving_up(sim, each, now):
            yield from take_turn(sim, each, now)

    turns = [turn_of(agent)]
    while turns:
        if blocker := next(turns[-1], None):
            turns.append(turn_of(blocker))
        else:
            turns.pop()


def _is_overdue(sim: Simulation) -> bool:
    return any(goal.at is not None and goal.at < sim.end for goal in sim.all_goals())


def _is_at_a_standstill(sim: Simulation, now: float) -> bool:
    times = [*(agent.state.time for agent in sim.agents.values()), *(goal.at or 0.0 for goal in sim.all_goals())]
    return not sim.events and not sim.deltas and now > _STANDSTILL + max(times)


def _begin_earlier(sim: Simulation, timing: _Timing, late: Late) -> None:
    """Go back to before the directive must now be begun, or refuse it if it was begun as early as can be."""
    time, directives = late.goal.at or 0.0, sim.scene.characters[late.agent.name].directives
    cued = [x for x in directives if x.cue and x.cue.time is not None and sim.scene.lead_in + x.cue.time == time]
    serial = max(
        (x.serial for x in cued if late.goal.directive and abs(x.serial) <= abs(late.goal.directive.serial)),
        key=abs,
        default=cued[0].serial,
    )
    lead = timing.leads.get(serial, 0.0)
    earliest = timing.earliest[serial] = min(timing.earliest.get(serial, math.inf), late.time)
    soonest = timing.checkpoints[0][0]
    if lead >= time - soonest:
        possible = math.ceil(10 * (earliest - sim.scene.lead_in) - 1e-6) / 10
        cause = f"{late.agent.name} cannot '{late.goal.text}' at {clock(time - sim.scene.lead_in)}"
        remedy = f"The earliest possible time is {clock(possible)} ({possible:g} s). Or start {late.agent.name} nearer."
        raise NoPlanError(cause, remedy, late.goal.source) from None
    # It has to be begun earlier by as much as it was late.
    tries = timing.tries[serial] = timing.tries.get(serial, 0) + 1
    begin = min(sim.called.get(serial, time) - (late.time - time), time - lead) - interruptions.ON_TIME * _HASTE**tries
    timing.leads[serial] = time - max(begin, soonest)
    while len(timing.checkpoints) > 1 and timing.checkpoints[-1][0] >= time - timing.leads[serial]:
        timing.checkpoints.pop()
    timing.checkpoints[-1][1]()
