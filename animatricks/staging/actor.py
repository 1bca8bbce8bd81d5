"""One character while the scene is being staged: what it has done, and what it still has to do."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from animatricks.errors import Source
from animatricks.model.shot import TimedAction
from animatricks.motion.anim import Anim
from animatricks.motion.channels import PROP
from animatricks.motion.moment import Moment
from animatricks.motion.spans import Passage, Place, Span
from animatricks.motion.values import WORLD
from animatricks.planning import Action, Fact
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
    attempts: int = 0


@dataclass
class Actor:
    name: str
    moment: Moment
    jobs: list[Job]  # the present one first
    spans: list[Span] = field(default_factory=list)
    actions: list[TimedAction] = field(default_factory=list)
    reactions: list[Job] = field(default_factory=list)  # waiting for a moment when they can be done
    rounds: int = 0  # of background work
    idle: bool = False

    @property
    def key(self) -> str:
        return self.name.lower()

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
