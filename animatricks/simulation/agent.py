"""One character while the scene is being staged: what it has done, and what it still has to do."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from animatricks.animation.anims import Anim, CharacterState, overlaid
from animatricks.animation.playback import condensed
from animatricks.animation.timeline import PROP, STANDING, WORLD, Place, SetManner, Span, Timeline, cut
from animatricks.core.errors import NoPlanError, Source
from animatricks.core.model.shot import TimedAction
from animatricks.library.phrases import Phrase
from animatricks.planning import Action, Fact, Plan, Planner, State, Term
from animatricks.scene import Cue, Directive, Trigger
from animatricks.simulation.checkpoints import KEPT
from animatricks.simulation.interruptions.under_way import Overlay, UnderWay
from animatricks.simulation.manners import Mood, manner_spans
from animatricks.simulation.performance import Performance, Read, WorldDelta
from animatricks.simulation.status import Acting, Asleep, HoldUp, Paused, Refused, Status, Waiting

_RUN_OUT = 4.0  # seconds

# Background work fills spare time. An aside is what staging adds of its own: tidying up, making way, coming back.
# Company is what a group asks of it: a part that it was called in for, or getting ready for its own.
Kind = Literal["directive", "background", "reaction", "aside", "attending", "company"]


@dataclass(eq=False)
class Goal:
    text: str
    source: Source | None
    task: Fact | None = None
    kind: Kind = "directive"
    directive: Directive | None = None  # None for what nobody asked for, which is dropped if it cannot be done
    verb: Phrase | None = None
    anim: Anim | None = None  # in place of a task
    name: str = "a2a"  # of that Anim, in the timeline
    take: int = 1
    at: float | None = None  # when its own action is to start, until it has
    needs: frozenset[Term] = frozenset()  # what its plan would have used as the scene opened
    plan: Plan | None = None
    steps: list[Action] | None = None  # what is left of its plan; None until it is planned
    foreseen: State = field(default_factory=State)  # the facts now, had nothing come between its steps
    done: int = 0  # steps of this plan
    own: int | None = None  # which step is its own action
    marks: dict[int, list[Trigger]] = field(default_factory=dict)  # what others wait for, by step
    attempts: int = 0
    began: float | None = None  # its first own action
    round_began: float = 0.0
    rounds: int = 0
    manner: tuple[str, ...] = ()  # the styles of its actions
    was_interrupted: bool = False  # and may have been led away from where its plan has it
    left: tuple[str, float] | None = None  # an action that was broken off, and the seconds that it still has to last

    @property
    def optional(self) -> bool:
        return self.directive is None

    @property
    def is_asked_for(self) -> bool:
        """Whether it is a directive or the answer to an event, and not something that staging adds."""
        return self.kind in ("directive", "reaction") and self.source is not None

    @property
    def repeats(self) -> bool:
        said = self.directive
        return bool(said and (said.length or said.until or (self.verb and self.verb.lasts)))

    def begin(self, plan: Plan, facts: State) -> None:
        self.plan, self.steps, self.foreseen, self.done = plan, list(plan.actions), facts, 0

    def advance(self, planner: Planner) -> None:
        assert self.steps
        self.foreseen, self.done = planner.apply(self.foreseen, self.steps.pop(0)) or self.foreseen, self.done + 1

    def next_is_done(self, planner: Planner, facts: State) -> bool:
        """Whether all that the next step was to make true already is, as when a reaction has put the thing down."""
        assert self.steps
        added = (planner.apply(self.foreseen, self.steps[0]) or self.foreseen).since(self.foreseen)
        return bool(added) and all(fact in facts for fact in added)

    def mentions(self) -> set[Term]:
        """The arguments of its task and of the steps that are left."""
        left = self.needs if self.steps is None else (arg for step in self.steps for arg in step.args)
        return {*(self.task or ())[1:], *left}


@dataclass(eq=False)
class CuedGoals:
    """Goals that wait for a cue, and then come before whatever the character is doing."""

    cue: Cue
    goals: list[Goal]
    not_before: float = 0.0

    @property
    def serial(self) -> int:
        return self.goals[0].directive.serial if self.goals[0].directive else 0


@dataclass(frozen=True)
class Stimulus:
    """A command or a sensation, for which one whom a state machine drives breaks off what it is doing."""

    time: float
    goal: Goal

    @property
    def is_command(self) -> bool:
        return self.goal.kind != "reaction"


@dataclass(eq=False)
class Agent:
    name: str
    state: CharacterState  # as its latest action leaves it
    goals: list[Goal]  # the present one first
    threads: list[CuedGoals] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    actions: list[TimedAction] = field(default_factory=list)
    deltas: list[WorldDelta] = field(default_factory=list)
    reads: list[Read] = field(default_factory=list)
    queries: set[Fact] = field(default_factory=set, metadata=KEPT)
    reactions: list[Goal] = field(default_factory=list)  # waiting for a moment when they can be done
    played: dict[Goal, tuple[float, float]] = field(default_factory=dict)  # each goal's first start and latest end
    rounds: int = 0  # of background work
    status: Status = field(default_factory=lambda: Waiting(0.0))
    hold_up: HoldUp | None = None
    threatened_at: float = math.inf  # when a hero comes through where it stands
    calls: list[Stimulus] = field(default_factory=list)  # the earliest first
    noticed: list[Fact] = field(default_factory=list)  # since its last command
    under_way: UnderWay | None = None  # its latest action, unless that was broken off
    is_called_off: bool = False  # that action is to be broken off as soon as is safe
    alerted_at: float = math.inf  # when it was given a reaction that it has not yet looked at
    overlays: list[Overlay] = field(default_factory=list)
    gestures: list[TimedAction] = field(default_factory=list)  # of those
    moods: tuple[Mood, ...] = ()  # the earliest first
    working_manner: tuple[str, ...] = ()  # of its background work
    # Shared with the simulation: the agents whose next turn may have moved since the scheduler last looked.
    rescheduled: set[str] = field(default_factory=set, metadata=KEPT)

    @cached_property
    def key(self) -> str:
        return self.name.lower()

    @property
    def seated(self) -> bool:
        """Or lying, kneeling or the like: it cannot take a step as it is."""
        return self.state.posture != STANDING

    @property
    def free_at(self) -> float:
        """When it next has a turn, unless it is idle."""
        return self.status.free_at

    @property
    def idle(self) -> bool:
        return isinstance(self.status, Asleep | Refused)

    @property
    def is_stuck(self) -> bool:
        return self.idle and bool(self.goals or self.reactions or self.hold_up or self.refusal)

    @property
    def pause(self) -> Goal | None:
        return self.status.goal if isinstance(self.status, Paused) else None

    @property
    def refusal(self) -> NoPlanError | None:
        return self.status.refusal if isinstance(self.status, Refused) else None

    @property
    def blockers(self) -> tuple[str, ...]:
        return self.hold_up.blockers if self.hold_up else ()

    @property
    def held_up_since(self) -> float | None:
        return self.hold_up.since if self.hold_up else None

    @property
    def timeline(self) -> tuple[TimedAction, ...]:
        """Its actions and its gestures, in the order that they start."""
        return tuple(sorted((*self.actions, *self.gestures), key=lambda action: action.start))

    @property
    def at_rest_from(self) -> float:
        return (self.under_way.shares[self.key].before if self.pause and self.under_way else self.state).time

    def all_goals(self) -> Iterator[Goal]:
        yield from (*self.goals, *self.reactions, *(goal for thread in self.threads for goal in thread.goals))
        yield from (call.goal for call in self.calls)

    def records(self) -> tuple[object, ...]:
        """All of it that a checkpoint saves."""
        return self, *self.threads, *self.all_goals()

    def is_free(self, now: float) -> bool:
        """Between two actions, or standing still in a pause."""
        return self.at_rest_from <= now + 1e-9

    def waited(self, now: float) -> float:
        """Seconds for which others have held it up."""
        return 0.0 if self.held_up_since is None else now - self.held_up_since

    def _become(self, status: Status) -> None:
        self.status = status
        self.rescheduled.add(self.key)

    def start_action(self, turn: float, pause: Goal | None = None) -> None:
        """`pause` is the action's goal, if all that it does is let time pass."""
        self._become(Paused(turn, pause) if pause else Acting(turn))

    def alert(self, reaction: Goal, now: float) -> None:
        self.reactions.append(reaction)
        self.alerted_at = now
        self.rescheduled.add(self.key)

    def end_pause(self, time: float) -> None:
        if self.pause:
            self._become(Waiting(min(self.free_at, time)))

    def retry_at(self, time: float) -> None:
        self._become(Waiting(time))

    def redirect(self, now: float) -> None:
        """It has a new goal in front, which it takes up as soon as its body is free."""
        self.unblock()
        self.retry_at(now)

    def sleep(self, refusal: NoPlanError | None = None) -> None:
        self._become(Refused(self.free_at, refusal) if refusal else Asleep(self.free_at))

    def wake(self, time: float) -> None:
        if self.idle or self.free_at < time:
            self._become(Waiting(max(self.free_at, time)))

    def block(self, blockers: tuple[str, ...], now: float) -> None:
        self.hold_up = replace(self.hold_up, blockers=blockers) if self.hold_up else HoldUp(now, blockers)

    def unblock(self) -> None:
        self.hold_up = None

    def expect(self, calls: list[Stimulus]) -> None:
        """In place of the calls that it had coming."""
        self.calls = sorted(calls, key=lambda call: call.time)
        self.rescheduled.add(self.key)

    def settle(self, state: CharacterState) -> None:
        """Of the things that it has moved, it remembers only what it carries: the world has the rest."""
        latest = {
            channel: span
            for channel, span in state.latest.items()
            if not (channel.startswith(PROP) and isinstance(span.drive, Place) and span.drive.frame == WORLD)
        }
        self.state = state.but(latest=latest, partners={}, tempo=1.0, horizon=math.inf, manners=self._mood)
        self.rescheduled.add(self.key)

    @property
    def _mood(self) -> tuple[SetManner, ...]:
        return tuple(self.state.performer.manner(name) for mood in self.moods[-1:] for name in mood.names)

    def take_on(self, mood: tuple[str, ...], now: float) -> None:
        """The action under way keeps its timing."""
        self.moods = (*self.moods, Mood(now, mood))
        self.state = self.state.but(manners=self._mood)

    def forget(self, time: float) -> None:
        """Of what it did before that time, keep only the list of actions, and the spans that still hold a pose.

        The action under way, which may yet be broken off, must be its alone and have begun since.
        """
        own, action = self.state, self.under_way
        origin, heading, spans = condensed(own.performer, own.origin, own.first_heading, self.spans, time)
        old = tuple(span for span in spans if span.start < time)

        def condense(state: CharacterState) -> CharacterState:
            past, path = (tuple(x for x in each if x.start >= time) for each in (state.past, state.root_spans))
            state = replace(state, origin=origin, first_heading=heading, root_spans=()).along(old)
            return replace(state, root_spans=state.root_spans + path, past=old + past, past_since=time)

        self.state, self.spans = condense(own), list(spans)
        if action:
            share = action.shares[self.key]
            share = replace(share, before=condense(share.before), after=condense(share.after))
            self.under_way = replace(action, shares={self.key: share})
        self.overlays = [overlay for overlay in self.overlays if overlay.timeline.end > time]
        self.deltas, self.reads, self.played = [], [], {}

    def performance(self) -> Performance:
        """A long walk is cut a little after the shot's end, since nobody will see the rest."""
        state = self.state
        spans, end = tuple(self.spans), max([state.time, *(overlay.timeline.end for overlay in self.overlays)])
        for overlay in self.overlays:
            spans = overlaid(spans, overlay.timeline)
        timeline = self.timeline
        spans += tuple(manner_spans(state.performer, self.moods, [x for x in timeline if x.end >= state.past_since]))
        spans = cut(Timeline(spans, end), state.shown[1] + _RUN_OUT).spans
        queries = {tuple(None if isinstance(x, tuple) else x for x in query) for query in self.queries}
        traces = tuple(self.deltas), tuple(self.reads), tuple(sorted(queries, key=repr))
        return Performance(self.name, state.origin, state.first_heading, timeline, spans, *traces)
