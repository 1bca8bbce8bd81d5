"""One character while the scene is being staged: what it has done, and what it still has to do."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from animatricks.errors import NoPlanError, Source
from animatricks.model.shot import TimedAction
from animatricks.motion.anim import Anim
from animatricks.motion.channels import PROP
from animatricks.motion.moment import Moment
from animatricks.motion.spans import Passage, Place, Span
from animatricks.motion.values import WORLD
from animatricks.planning import Action, Fact, Mind, Plan, State, Term
from animatricks.staging.performance import Performance
from animatricks.world.things import World


@dataclass
class Job:
    """A directive, a reaction to an event, or a round of background work."""

    text: str
    source: Source | None
    task: Fact | None = None
    anim: Anim | None = None  # of an `a2a:` directive, which has no task
    take: int = 1
    optional: bool = False  # dropped, not reported, when it has no plan
    steps: list[Action] | None = None  # what is left of its plan; None until it is planned
    foreseen: State = field(default_factory=State)  # the facts now, had nothing come between its steps
    attempts: int = 0

    def begin(self, plan: Plan, state: State) -> None:
        self.steps, self.foreseen = list(plan.actions), state

    def advance(self, mind: Mind) -> None:
        assert self.steps
        self.foreseen = mind.apply(self.foreseen, self.steps.pop(0)) or self.foreseen

    def next_is_done(self, mind: Mind, state: State) -> bool:
        """Whether all that the next step was to make true already is, as when a reaction has put the thing down."""
        assert self.steps
        added = [fact for fact in mind.apply(self.foreseen, self.steps[0]) or () if fact not in self.foreseen]
        return bool(added) and all(fact in state for fact in added)

    def mentions(self) -> set[Term]:
        """The arguments of its task and of the steps that are left."""
        return {*(self.task or ())[1:], *(arg for step in self.steps or () for arg in step.args)}


@dataclass
class Actor:
    name: str
    moment: Moment
    jobs: list[Job]  # the present one first
    spans: list[Span] = field(default_factory=list)
    actions: list[TimedAction] = field(default_factory=list)
    reactions: list[Job] = field(default_factory=list)  # waiting for a moment when they can be done
    rounds: int = 0  # of background work
    free_at: float = 0.0  # when it next has a turn
    idle: bool = False  # it has no turn until something wakes it
    refusal: NoPlanError | None = None  # why its present job has no plan for now
    in_use: frozenset[str] = frozenset()  # the things that its latest action keeps to itself until it ends

    @property
    def key(self) -> str:
        return self.name.lower()

    def wake(self, time: float) -> None:
        self.idle, self.refusal, self.free_at = False, None, max(self.free_at, time)

    def ready(self, world: World, time: float) -> Moment:
        """Its state at `time` in the shared world. Of the things it has moved, it remembers only what it carries."""
        latest = {
            channel: span
            for channel, span in self.moment.latest.items()
            if not (channel.startswith(PROP) and isinstance(span.drive, Place) and span.drive.frame == WORLD)
        }
        return replace(self.moment, setting=world, time=time, latest=latest)

    def perform(self, start: Moment, passage: Passage) -> None:
        self.spans += passage.spans
        self.moment = start.after(passage)

    def performance(self) -> Performance:
        moment = self.moment
        return Performance(self.name, moment.origin, moment.first_heading, tuple(self.actions), tuple(self.spans))
