"""The run of a scene: a discrete-event simulation in continuous time over one shared world.

Whoever is free earliest goes next. An action's effects hold from its start, which keeps others off what it uses.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from animatricks.errors import AnimatricksError, InputError, NoPlanError, warn
from animatricks.maths import vec
from animatricks.model.shot import TimedAction
from animatricks.motion.anim import Anim
from animatricks.motion.moment import Moment
from animatricks.motion.performer import Performer
from animatricks.planning import Action, State, format_term
from animatricks.scene import Scene
from animatricks.scene.data import Character, Event
from animatricks.staging.actor import Actor, Job
from animatricks.staging.cast import cast_performer, working_side
from animatricks.staging.choices import choose_plan
from animatricks.staging.performance import Performance
from animatricks.staging.repertoire import Repertoire
from animatricks.staging.setup import set_up, start_position, start_seat
from animatricks.staging.traffic import clear_at
from animatricks.world.standing import stand_for
from animatricks.world.things import World, heading_of

# What staging asks of the libraries by name: two tasks and an A2A definition.
REACT, CARRY_ON, START_SEATED = "react", "carry-on", "start-seated"
_BEFORE = -60.0  # seconds; when the opening pose is laid out
_GIVE_WAY = 0.4  # seconds between tries at setting off
_MOST_REPLANS = 20


@dataclass(frozen=True, eq=False)
class Staged:
    world: World  # as the scene is written, before anyone moves anything
    performers: dict[str, Performer]
    performances: dict[str, Performance]


def stage(scene: Scene, repertoire: Repertoire, seed: int, take: int) -> Staged:
    run = _Run(scene, repertoire, seed, take)
    run.to_the_end()
    actors = sorted(run.actors, key=lambda actor: list(scene.characters).index(actor.name))
    return Staged(
        run.opening,
        {actor.name: actor.moment.performer for actor in actors},
        {actor.name: actor.performance() for actor in actors},
    )


class _Run:
    def __init__(self, scene: Scene, repertoire: Repertoire, seed: int, take: int) -> None:
        setup = set_up(scene)
        self.scene, self.repertoire, self.mind, self.take = scene, repertoire, repertoire.mind, take
        self.opening = self.world = setup.world
        self.state, self.events = State(setup.facts), list(scene.events)
        self.end = scene.duration or math.inf
        self.actors: list[Actor] = []
        self.free_at: dict[str, float] = {}  # when a character that is waiting looks again
        for character in sorted(scene.characters.values(), key=lambda character: character.name.lower()):
            self._enter(character, seed)

    def _enter(self, character: Character, seed: int) -> None:
        performer = cast_performer(self.scene, character, self.repertoire.clips, seed, self.take)
        (x, _, z), seat = start_position(character, self.world), start_seat(character, self.world)
        heading = math.radians(character.facing or 0.0)
        moment = Moment(performer, self.world, _BEFORE, (x, 0.0, z), heading, working_side(character, seed))
        jobs = [Job(d.text, d.source, d.task, self.repertoire.inline.get(d), self.take) for d in character.directives]
        actor = Actor(character.name, moment, jobs)
        try:
            if seat:
                actor.moment = replace(moment, first_heading=heading_of(self.world.frame(seat)[1]))
                start = actor.ready(self.world, _BEFORE)
                actor.perform(start, self.repertoire.program.action(START_SEATED, [seat]).lay_out(start))
                self.world = self.world.at(actor.moment)
            elif isinstance(character.at, str) and character.at.lower() in self.world.things:
                outside = replace(moment, origin=vec.as_tuple(self.world.point_on(character.at, (0.0, 0.0, 1.5))))
                stand = stand_for(self._seen_by(actor), outside, character.at)
                heading = stand.heading if character.facing is None and stand.heading is not None else heading
                actor.moment = replace(
                    moment, origin=(stand.position[0], 0.0, stand.position[1]), first_heading=heading
                )
        except AnimatricksError as error:
            error.source = character.source
            raise
        actor.moment = replace(actor.moment, time=0.0)
        self.actors.append(actor)
        self.free_at[actor.name] = 0.0

    def _seen_by(self, actor: Actor) -> World:
        people = {}
        for other in self.actors:
            if other is not actor:
                eyes = other.moment.rig.carried("head", other.moment.body.marks["eyes"])
                x, _, z = vec.as_tuple(other.moment.frame("hips")[0])
                people[other.key] = (x, 0.0, z), vec.as_tuple(eyes)
        here = frozenset(str(fact[2]) for fact in self.state.matching("at") if fact[1] == actor.key)
        return replace(self.world, people=people, actor=actor.key, here=here)

    def to_the_end(self) -> None:
        while True:
            actor = min(
                (each for each in self.actors if not each.idle), key=lambda each: self.free_at[each.name], default=None
            )
            now = self.free_at[actor.name] if actor else math.inf
            if self.events and self.events[0].time <= now and self.events[0].time < self.end:
                self._happen(self.events.pop(0))
            elif actor is None or now >= self.end:
                break
            else:
                self._step(actor, now)
        for actor in self.actors:
            for job in (*actor.reactions, *(job for job in actor.jobs if not job.optional and job.steps is None)):
                warn(f"the shot ends before {actor.name} gets to '{job.text}'", job.source)

    def _happen(self, event: Event) -> None:
        """The fact becomes true, and the nearest character who can do something about it will."""
        self.state = self.state.changed(add=[event.fact])
        places = [
            self.world.places[name].position
            for name in event.fact[1:]
            if isinstance(name, str) and name in self.world.places
        ]
        for actor in sorted(self.actors, key=lambda each: math.dist(each.moment.root[0], places[0]) if places else 0):
            job = Job(event.text, event.source, (REACT, actor.key, *event.fact[:1], event.fact[1:]))
            if self._try_planning(actor, job) is None:
                actor.reactions.append(replace(job, steps=None))
                actor.idle, self.free_at[actor.name] = False, max(self.free_at[actor.name], event.time)
                return
        warn(f"nobody can react to '{event.text}'", event.source)

    def _try_planning(self, actor: Actor, job: Job) -> NoPlanError | None:
        assert job.task is not None
        try:
            job.steps = list(
                choose_plan(self.mind, self.state, job.task, job.take, actor.name, job.text, job.source).actions
            )
        except NoPlanError as error:
            return error
        return None

    def _step(self, actor: Actor, now: float) -> None:
        reacting = bool(actor.jobs and actor.jobs[0].task and actor.jobs[0].task[0] == REACT)
        if actor.reactions and not reacting and self._try_planning(actor, actor.reactions[0]) is None:
            actor.jobs.insert(0, replace(actor.reactions.pop(0), optional=True))
        if not actor.jobs:
            self._carry_on(actor, now)
            return
        job = actor.jobs[0]
        if job.anim is not None:
            if self._act(actor, job, job.anim, now, "a2a", ()):
                actor.jobs.pop(0)
        elif job.steps is None:
            self._plan(actor, job, now)
        elif not job.steps:
            actor.jobs.pop(0)
        elif (after := self.mind.apply(self.state, job.steps[0])) is None:
            job.steps, job.attempts = None, job.attempts + 1  # someone has changed what the plan counted on
        elif job.steps[0].internal or self._act_out(actor, job, job.steps[0], now):
            self.state = after
            job.steps.pop(0)

    def _plan(self, actor: Actor, job: Job, now: float) -> None:
        refusal = self._try_planning(actor, job)
        if job.attempts > _MOST_REPLANS:
            raise NoPlanError(
                f"{actor.name} cannot '{job.text}': others keep getting in first",
                "Give them separate things to use.",
                job.source,
            )
        if refusal is None:
            return
        # What is missing may yet be put back, or happen.
        busy = [
            each
            for each in self.actors
            if each is not actor and not each.idle and each.jobs and not each.jobs[0].optional
        ]
        busy = [
            each
            for each in busy
            if each.moment.time > now or each.jobs[0].steps is not None or each.moment.time == self.free_at[each.name]
        ]
        later = [max(self.free_at[each.name], now + _GIVE_WAY) for each in busy] + [
            event.time for event in self.events[:1]
        ]
        if job.optional:
            actor.jobs.pop(0)
        elif later and min(later) < self.end:
            self.free_at[actor.name] = min(later)
        else:
            raise refusal

    def _carry_on(self, actor: Actor, now: float) -> None:
        """With a duration to fill, the domain may have another round of background work."""
        actor.rounds += 1
        last = actor.actions[-1].directive if actor.actions else ""
        job = Job(last, None, (CARRY_ON, actor.key), take=1 + (self.take + 2 * actor.rounds) % 7, optional=True)
        if (
            self.end < math.inf
            and self._try_planning(actor, job) is None
            and any(not step.internal for step in job.steps or ())
        ):
            actor.jobs.append(job)
            self.free_at[actor.name] = now + 0.01  # time passes even if a round takes none
        else:
            actor.idle = True

    def _act_out(self, actor: Actor, job: Job, action: Action, now: float) -> bool:
        if action.args[:1] != (actor.key,):
            cause = f"{format_term(action.task)} is among the actions of {actor.name}, who is not its first argument"
            raise InputError(cause, "An operator's first argument is the character who acts.", job.source)
        spelt = {name.lower(): name for name in (*self.scene.objects, *self.scene.locations, *self.scene.characters)}
        args = tuple(
            spelt.get(arg, arg) if isinstance(arg, str) else format_term(arg) if isinstance(arg, tuple) else arg
            for arg in action.args[1:]
        )
        return self._act(
            actor, job, self.repertoire.program.action(action.name, action.args[1:]), now, action.name, args
        )

    def _act(self, actor: Actor, job: Job, anim: Anim, now: float, name: str, args: tuple[str | float, ...]) -> bool:
        """Lay the Anim out from `now`, unless it would walk into someone; then wait a little, and say so by False."""
        start = actor.ready(self._seen_by(actor), now)
        try:
            passage = anim.lay_out(start)
        except AnimatricksError as error:
            where = (
                f" (in {error.source})" if error.source and job.source and error.source.file != job.source.file else ""
            )
            if isinstance(error, NoPlanError):
                raise NoPlanError(
                    f"{actor.name} cannot '{job.text}': {error.cause}{where}", error.remedy, job.source
                ) from None
            raise
        if passage.end == math.inf:
            raise InputError(f"'{job.text}' never ends", 'End its repeat with par([...], "first").', job.source)
        if clear_at(start, passage, (each.moment for each in self.actors if each is not actor)) is not None:
            self.free_at[actor.name] = now + _GIVE_WAY
            return False
        actor.perform(start, passage)
        actor.actions.append(TimedAction(actor.name, name, args, now, passage.end, job.text))
        self.world, self.free_at[actor.name] = self.world.at(actor.moment), passage.end
        return True
