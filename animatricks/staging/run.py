"""All that changes while a scene is staged, and planning against it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from animatricks.errors import NoPlanError
from animatricks.lookups import noting
from animatricks.motion.anim import Wait
from animatricks.planning import Action, Fact, Mind, Plan, State
from animatricks.scene import Scene
from animatricks.scene.data import Event, Happening
from animatricks.scene.english import clock
from animatricks.staging.actor import Actor, Job
from animatricks.staging.choices import choose_plan
from animatricks.staging.locked import Kept, Locked, echoed, withheld, without
from animatricks.staging.names import REACT
from animatricks.staging.performance import Echo
from animatricks.staging.references import References
from animatricks.staging.repertoire import Repertoire
from animatricks.staging.setup import distances
from animatricks.world.people import Person, leaving, person_after
from animatricks.world.things import World


@dataclass(eq=False)
class Run:
    """Its clock starts with the lead-in. Characters are keyed by their names in lower case."""

    scene: Scene
    repertoire: Repertoire
    seed: int
    take: int
    world: World
    state: State
    references: References
    events: list[Event]  # still to come
    actors: dict[str, Actor] = field(default_factory=dict)
    people: dict[str, Person] = field(default_factory=dict)  # the actors, and heroes
    unanswered: list[Event] = field(default_factory=list)  # they have happened, and nobody has had a plan for them
    happened: dict[Happening, float] = field(default_factory=dict)
    called: dict[int, float] = field(default_factory=dict)  # when each thread was begun, by its first serial
    pressed: tuple[str, ...] = ()  # those who are trying out a way through someone who is to leave
    locked: Mapping[str, Locked] = field(default_factory=dict)
    echoes: list[Echo] = field(default_factory=list)  # of the locked, and still to come

    @property
    def mind(self) -> Mind:
        return self.repertoire.mind

    @property
    def end(self) -> float:
        return self.scene.lead_in + (self.scene.duration or math.inf)

    @cached_property
    def watched(self) -> list[Happening]:
        directives = (each for character in self.scene.characters.values() for each in character.directives)
        cues = (cue for each in directives for cue in (each.cue, each.until) if cue)
        return list(dict.fromkeys(happening for cue in cues for happening in cue.happenings))

    @cached_property
    def spelt(self) -> dict[str, str]:
        scene = self.scene
        return {name.lower(): name for name in (*scene.objects, *scene.locations, *scene.areas, *scene.characters)}

    def all_jobs(self) -> Iterator[Job]:
        for actor in self.actors.values():
            yield from (*actor.jobs, *actor.reactions, *(job for thread in actor.threads for job in thread.jobs))
            yield from (call.job for call in actor.calls)

    def checkpoint(self) -> Callable[[], None]:
        """Calling the result puts everything back as it is now."""
        threads = [thread for actor in self.actors.values() for thread in actor.threads]
        owners = [self, self.references, *self.actors.values(), *threads, *self.all_jobs()]
        saved = [(owner, _fields(vars(owner))) for owner in owners]

        def restore() -> None:
            for owner, fields in saved:
                vars(owner).update(_fields(fields))

        return restore

    def seen_by(self, actor: Actor, now: float) -> World:
        people = {key: person for key, person in self.people.items() if key != actor.key}
        here = frozenset(str(fact[2]) for fact in self.state.matching("at") if fact[1] == actor.key)
        return replace(self.world, people=people, actor=actor.key, here=here, now=now, until=self.end + 1)

    def show(self, actor: Actor, began: float) -> None:
        """Let the others know of its latest action."""
        person = person_after(actor.moment, began, self.people.get(actor.key))
        # Where someone gets to after the shot is over is in nobody's way.
        self.people[actor.key] = leaving(person, self.end + 1) if person.track.end > self.end + 1 else person

    def cut_pause(self, actor: Actor, now: float, resume: bool = True) -> None:
        """To `resume`, the rest of the pause becomes the character's next job."""
        job, left, actor.pause = actor.pause, actor.moment.time - now, None
        if job is None or left <= 0:
            return
        latest = actor.actions.pop()
        actor.actions += [replace(latest, end=now)] if now > latest.start else []
        actor.moment, actor.free_at = replace(actor.moment, time=now), now
        self.people[actor.key] = replace(self.people[actor.key], moment=actor.moment)
        if resume and not job.repeats and job.kind != "background":
            actor.jobs.insert(0, Job(job.text, job.source, None, job.kind, anim=Wait(left), name=latest.action))

    def defines(self, task: Fact) -> bool:
        return self.mind.defines(task)

    def choose(self, actor: Actor, job: Job, state: State | None = None) -> tuple[Fact, Plan]:
        """The task with its references settled, and its plan. Distances are from where the character now is."""
        assert job.task is not None
        here = actor.moment.root[0]
        state = (self.state if state is None else state).changed(distances(self.scene, self.world, actor.key, here))

        kept = withheld(self.locked.values(), actor.key, max(actor.free_at, actor.moment.time))
        allowed = without(state, kept) if kept else state

        def plan(task: Fact) -> Plan:
            choose = partial(
                choose_plan, self.mind, task=task, take=job.take, actor=actor.name, text=job.text, source=job.source
            )
            try:
                return choose(allowed)
            except NoPlanError as refusal:
                return self._despite_locks(refusal, task, kept, state, choose)

        with noting(actor.queries):
            return self.references.settled(job.task, self.world, here, plan)

    def _despite_locks(
        self, refusal: NoPlanError, task: Fact, kept: Kept, state: State, choose: Callable[[State], Plan]
    ) -> Plan:
        """A plan that only looks or points at what is kept for the locked, or else the refusal, naming them."""
        wanted = [item for item in task[1:] if item in kept]
        with suppress(NoPlanError):
            if kept:
                found = choose(state)
                changing = (action for action in found.actions if self.mind.apply(state, action) != state)
                if not (wanted := [item for action in changing for item in action.args if item in kept]):
                    return found
        if wanted:
            (owner, claim), thing = kept[str(wanted[0])], self.spelt.get(str(wanted[0]), wanted[0])
            since = clock(max(claim.time - self.scene.lead_in, 0))
            refusal.cause += f": {owner} is locked, and has {thing} from {since}"
            refusal.remedy = f"Use something else, or unlock {owner} with `animatricks retake`."
        elif fixed := [self.spelt[str(item)] for item in task[2:] if item in self.locked]:
            refusal.remedy += f"\n  {fixed[0]} is locked, and can take no new part: see `animatricks retake`."
        raise refusal

    def apply(self, actor: Actor, action: Action) -> State | None:
        """The facts after a step, or None if it cannot be taken now."""
        if (after := self.mind.apply(self.state, action)) is not None:
            return after
        measured = distances(self.scene, self.world, actor.key, actor.moment.root[0])  # an operator may test them
        after = self.mind.apply(self.state.changed(measured), action)
        return None if after is None else after.changed(delete=measured)

    def plan_if_any(self, actor: Actor, job: Job, state: State | None = None) -> Plan | None:
        if job.task is None or not (self.defines(job.task) or str(job.task[0]).startswith("!")):
            return None
        meant = dict(self.references.meant)
        try:
            return self.choose(actor, job, state)[1]
        except NoPlanError:
            return None
        finally:
            self.references.meant = meant

    def move_things(self, world: World, names: Iterable[str], now: float, by: Actor) -> None:
        placed = {name: None if name in world.carried else world.places[name] for name in sorted(names)}
        by.echoes += [Echo(now, placed=placed)] if placed else []
        self.world = world

    def replay(self) -> None:
        """The next of what locked characters did. The end of a claim changes no fact, and is a new chance too."""
        echo = self.echoes.pop(0)
        self.world = echoed(self.world, echo)
        for actor in self.actors.values():
            if actor.idle and actor.refusal and not actor.blockers:
                actor.wake(echo.time)
        self.change(self.state.changed(echo.added, echo.deleted), echo.time)

    def change(self, state: State, now: float, by: Actor | None = None) -> None:
        """New facts are a new chance for whoever is stuck, and for the events that still call for someone."""
        if state != self.state:
            if by:
                by.echoes.append(Echo(now, tuple(state.since(self.state)), tuple(self.state.since(state))))
            for actor in self.actors.values():
                if actor.idle and not actor.blockers and (actor.jobs or actor.reactions):
                    actor.wake(now)
        self.state = state
        self.unanswered = [event for event in self.unanswered if event.fact in state and not self._offer(event, now)]

    def _offer(self, event: Event, now: float) -> bool:
        """Give the event to the nearest character who can do something about it, if there is one."""
        places = [self.world.places[name].position for name in map(str, event.fact[1:]) if name in self.world.places]
        for actor in sorted(
            self.actors.values(), key=lambda x: math.dist(x.moment.root[0], places[0]) if places else 0
        ):
            job = Job(event.text, event.source, (f"{REACT}{event.fact[0]}", actor.key, *event.fact[1:]), "reaction")
            if self.plan_if_any(actor, job):
                actor.reactions.append(job)
                self.cut_pause(actor, now)
                actor.wake(now)
                return True
        return False


def _fields(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: copy(value) if isinstance(value, list | dict) else value for name, value in fields.items()}
