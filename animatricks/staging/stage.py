"""The run of a scene: a discrete-event simulation in continuous time over one shared world.

Whoever is free earliest goes next. An action's effects hold from its start, which keeps others off what it uses.
Someone whose directive has no plan sleeps until the facts change; if they never will, the scene has no plan.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from animatricks.a2a.primitives.objects import keep_hold_of
from animatricks.errors import AnimatricksError, InputError, NoPlanError, warn
from animatricks.maths import vec
from animatricks.model.shot import TimedAction
from animatricks.motion.anim import Anim, Seq
from animatricks.motion.channels import PROP, position_of
from animatricks.motion.moment import Moment
from animatricks.motion.performer import Performer
from animatricks.motion.spans import Passage
from animatricks.planning import Action, Plan, State, format_term
from animatricks.scene import Scene
from animatricks.scene.data import Character, Event
from animatricks.staging.actor import Actor, Job
from animatricks.staging.cast import cast_performer, working_side
from animatricks.staging.choices import choose_plan, tasks_in
from animatricks.staging.performance import Performance
from animatricks.staging.repertoire import Repertoire
from animatricks.staging.setup import set_up, start_position, start_seat
from animatricks.staging.traffic import clear_at
from animatricks.world.standing import stand_for
from animatricks.world.things import World, heading_of

# What staging asks of the libraries by name: the starts of two tasks' names, and an A2A definition.
REACT, CARRY_ON, START_SEATED = "react-to-", "carry-on-", "start-seated"
_BEFORE = -60.0  # seconds; when the opening pose is laid out
_GIVE_WAY = 0.4  # seconds between tries at setting off
_MOST_REPLANS = 20
_ROUNDS = 7  # distinct plans that background work chooses among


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
        self.opening_state = self.state = State(setup.facts)
        self.events = list(scene.events)
        self.unanswered: list[Event] = []  # they have happened, and nobody has had a plan for them yet
        self.end = scene.duration or math.inf
        self.actors: list[Actor] = []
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
            # Of two who are free at once, the one who has stood about for longer goes first.
            awake = (each for each in self.actors if not each.idle)
            actor = min(awake, key=lambda each: (each.free_at, each.moment.time), default=None)
            now = actor.free_at if actor else math.inf
            if self.events and self.events[0].time <= now and self.events[0].time < self.end:
                event = self.events.pop(0)
                self.unanswered.append(event)
                self._change(self.state.changed(add=[event.fact]), event.time)
            elif actor is None or now >= self.end:
                break
            else:
                self._step(actor, now)
        self._report_undone(cut_short=actor is not None)

    def _report_undone(self, cut_short: bool) -> None:
        for actor in self.actors:
            # Waiting for what someone is still using as the shot ends is no fault in the scene.
            if actor.refusal and not (cut_short and self._plan_if_any(actor, actor.jobs[0], self.opening_state)):
                raise actor.refusal
        for event in self.unanswered:
            warn(f"nobody can react to '{event.text}'", event.source)
        for actor in self.actors:
            for job in (*actor.reactions, *(job for job in actor.jobs if not job.optional and job.steps is None)):
                warn(f"the shot ends before {actor.name} gets to '{job.text}'", job.source)

    def _change(self, state: State, now: float) -> None:
        """New facts are a new chance for whoever is stuck, and for the events that still call for someone."""
        if state != self.state:
            for actor in self.actors:
                if actor.refusal or actor.reactions:
                    actor.wake(now)
        self.state = state
        self.unanswered = [event for event in self.unanswered if event.fact in state and not self._offer(event, now)]

    def _offer(self, event: Event, now: float) -> bool:
        """Give the event to the nearest character who can do something about it, if there is one."""
        places = [
            self.world.places[name].position
            for name in event.fact[1:]
            if isinstance(name, str) and name in self.world.places
        ]
        for actor in sorted(self.actors, key=lambda each: math.dist(each.moment.root[0], places[0]) if places else 0):
            job = Job(event.text, event.source, (f"{REACT}{event.fact[0]}", actor.key, *event.fact[1:]), optional=True)
            if self._plan_if_any(actor, job, self.state):
                actor.reactions.append(job)
                actor.wake(now)
                return True
        return False

    def _choose(self, actor: Actor, job: Job, state: State) -> Plan:
        assert job.task is not None
        return choose_plan(self.mind, state, job.task, job.take, actor.name, job.text, job.source)

    def _plan_if_any(self, actor: Actor, job: Job, state: State) -> Plan | None:
        if job.task is None or all(
            (task.name, task.arity) != (job.task[0], len(job.task) - 1) for task in self.mind.tasks
        ):
            return None
        try:
            return self._choose(actor, job, state)
        except NoPlanError:
            return None

    def _step(self, actor: Actor, now: float) -> None:
        reacting = bool(actor.jobs and actor.jobs[0].task and str(actor.jobs[0].task[0]).startswith(REACT))
        if actor.reactions and not reacting and self._plan_if_any(actor, actor.reactions[0], self.state):
            actor.jobs.insert(0, actor.reactions.pop(0))
        if not actor.jobs:
            self._carry_on(actor, now)
            return
        job = actor.jobs[0]
        if job.anim is not None:
            if self._act(actor, job, job.anim, now, "a2a", ()):
                actor.jobs.pop(0)
        elif job.steps is None:
            self._plan(actor, job)
        elif not job.steps:
            actor.jobs.pop(0)
        elif (after := self.mind.apply(self.state, job.steps[0])) is None:
            if job.next_is_done(self.mind, self.state):
                job.advance(self.mind)
            else:
                job.steps, job.attempts = None, job.attempts + 1  # someone has changed what the plan counted on
        elif job.steps[0].internal or self._act_out(actor, job, job.steps[0], after, now):
            self._change(after, now)
            job.advance(self.mind)

    def _plan(self, actor: Actor, job: Job) -> None:
        if job.attempts > _MOST_REPLANS:
            cause = f"{actor.name} cannot '{job.text}': others keep getting in first"
            raise NoPlanError(cause, "Give them separate things to use.", job.source)
        try:
            job.begin(self._choose(actor, job, self.state), self.state)
        except NoPlanError as refusal:
            if job.optional:
                actor.jobs.pop(0)
            else:
                actor.idle, actor.refusal = True, refusal  # what is missing may yet be put back, or happen

    def _carry_on(self, actor: Actor, now: float) -> None:
        """With a duration to fill, the domain may have another round of background work."""
        actor.rounds += 1
        activity = next((fact[2] for fact in self.state.matching("busy-with") if fact[1] == actor.key), "")
        job = Job("carry on", None, (f"{CARRY_ON}{activity}", actor.key), optional=True)
        plan = self._considerate_plan(actor, job) if self.end < math.inf else None
        if plan is None or all(action.internal for action in plan.actions):
            actor.idle = True
            return
        # In the timeline, the round belongs to the directive whose task it repeats.
        directives = {directive.task: directive for directive in self.scene.characters[actor.name].directives}
        if repeated := next((directives[task] for task in tasks_in(plan) if task in directives), None):
            job.text, job.source = repeated.text, repeated.source
        job.begin(plan, self.state)
        actor.jobs.append(job)
        actor.free_at = now + 0.01  # time passes even if a round takes none

    def _considerate_plan(self, actor: Actor, job: Job) -> Plan | None:
        """Background work varies from round to round, and if it can it leaves alone what directives still need."""
        needed = {name for other in self.actors for each in other.jobs if not each.optional for name in each.mentions()}
        needed &= {name for name, thing in self.world.things.items() if thing.spec.portable}
        for tried in range(_ROUNDS):
            job.take = 1 + (self.take + 2 * actor.rounds + tried) % _ROUNDS
            plan = self._plan_if_any(actor, job, self.state)
            if plan is None or not any(needed.intersection(action.args) for action in plan.actions):
                break
        return plan

    def _act_out(self, actor: Actor, job: Job, action: Action, after: State, now: float) -> bool:
        if action.args[:1] != (actor.key,):
            cause = f"{format_term(action.task)} is among the actions of {actor.name}, who is not its first argument"
            raise InputError(cause, "An operator's first argument is the character who acts.", job.source)
        spelt = {name.lower(): name for name in (*self.scene.objects, *self.scene.locations, *self.scene.characters)}
        args = tuple(
            spelt.get(arg, arg) if isinstance(arg, str) else format_term(arg) if isinstance(arg, tuple) else arg
            for arg in action.args[1:]
        )
        taken = [str(fact[2]) for fact in after.matching("holding") if fact[1] == actor.key and fact not in self.state]
        anim = Seq((self.repertoire.program.action(action.name, action.args[1:]), *map(keep_hold_of, taken)))
        return self._act(actor, job, anim, now, action.name, args)

    def _act(self, actor: Actor, job: Job, anim: Anim, now: float, name: str, args: tuple[str | float, ...]) -> bool:
        """Lay the Anim out from `now`, unless someone is in the way; then wait, and say so by False."""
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
        others, in_use = [each for each in self.actors if each is not actor], self._used_by(passage, args)
        if handed_over := [each.moment.time for each in others if each.in_use & in_use and each.moment.time > now]:
            actor.free_at = max(handed_over)
            return False
        if clear_at(start, passage, (each.moment for each in others)) is not None:
            actor.free_at = now + _GIVE_WAY
            return False
        actor.perform(start, passage)
        actor.actions.append(TimedAction(actor.name, name, args, now, passage.end, job.text))
        self.world, actor.free_at, actor.in_use = self.world.at(actor.moment), passage.end, in_use
        return True

    def _used_by(self, passage: Passage, args: tuple[str | float, ...]) -> frozenset[str]:
        """The things that an action moves, and the seat that it gets onto or off."""
        channels = {channel for span in passage.spans for channel in span.channels}
        used = {channel.removeprefix(PROP) for channel in channels if channel.startswith(PROP)}
        if position_of("hips") in channels:
            named = (str(arg).lower() for arg in args)
            used |= {name for name in named if name in self.world.things and self.world.things[name].spec.seat}
        return frozenset(used)
