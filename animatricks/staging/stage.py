"""The run of a scene: a discrete-event simulation in continuous time over one shared world.

Whoever is free earliest goes next. An action's effects hold from its start, which keeps others off what it uses.
Someone whose directive has no plan sleeps until the facts change; if they never will, the scene has no plan.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from animatricks.errors import NoPlanError
from animatricks.motion.performer import Performer
from animatricks.planning import State
from animatricks.scene import Scene
from animatricks.scene.data import Event, Happening
from animatricks.scene.english import clock
from animatricks.staging import cues, interruptions, obeying
from animatricks.staging.actor import Actor
from animatricks.staging.drawing import drawn
from animatricks.staging.entrance import enter
from animatricks.staging.giving_way import HERO_WARNING, clear_for_hero
from animatricks.staging.locked import Locked, echoes_of, pinned, time_of
from animatricks.staging.performance import Performance
from animatricks.staging.repertoire import Repertoire
from animatricks.staging.run import Run
from animatricks.staging.setup import set_up, start_seat
from animatricks.staging.turns import Late, take_turn
from animatricks.staging.undone import report_undone
from animatricks.world.people import Person
from animatricks.world.things import World

_CHECKPOINTS = 2.0  # seconds apart, where a timed cue may send the run back
_OVERTIME = 90.0  # seconds past the end for which a late directive is followed, to learn how late it is
_STANDSTILL = 150.0  # seconds in which nobody acts, after which nobody ever will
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
    happened: dict[Happening, float]  # when, of those that cues wait for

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
    approved = {name.lower(): each for name, each in (locked or {}).items()}
    scene = drawn(pinned(scene, approved.values()), seed)
    setup = set_up(scene)
    events = [replace(event, time=event.time + scene.lead_in) for event in setup.events]
    run = Run(scene, repertoire, seed, take, setup.world, State(setup.facts), setup.references, events)
    run.people.update(heroes or {})
    _bring_in(run, approved)
    directed = [character for character in scene.characters.values() if not (character.animation or character.locked)]
    # Those whose places are given come before those who find one.
    for character in sorted(
        directed, key=lambda x: (not start_seat(x, setup.world), x.at in scene.areas, not x.placed, x.name.lower())
    ):
        enter(run, character)
    run.actors = dict(sorted(run.actors.items()))
    opening_state, timing = run.state, _Timing()
    while True:
        try:
            cut_short = _to_the_end(run, timing)
            break
        except Late as late:
            _begin_earlier(run, timing, late)
    report_undone(run, opening_state, cut_short)
    actors = [run.actors[character.name.lower()] for character in directed]
    performances = {x.name: x.performance() for x in actors} | {
        x.performance.actor: x.performance for x in approved.values()
    }
    return Staged(
        setup.world,
        {actor.name: actor.moment.performer for actor in actors},
        {name: performances[name] for name in scene.characters if name in performances},
        scene,
        run.state,
        repertoire.clips.asked_for,
        setup.events,
        run.happened,
    )


def _bring_in(run: Run, locked: dict[str, Locked]) -> None:
    """They have their space and their things before anyone else enters."""
    run.locked, run.echoes = locked, echoes_of(run.scene, locked.values())
    run.people.update({key: each.person for key, each in locked.items()})
    times = {happening: time_of(happening, run.scene, locked) for happening in run.watched if locked}
    run.happened.update({happening: time for happening, time in times.items() if time < math.inf})
    while run.echoes and run.echoes[0].time <= 0:
        run.replay()


def _next_turn(run: Run, actor: Actor, timing: _Timing) -> float:
    """Between actions, and in a pause, a cue or an oncoming hero gives it a turn sooner."""
    own = min([math.inf if actor.idle else actor.free_at, *(call.time for call in actor.calls)])
    if not actor.threads and actor.threatened_at == math.inf:
        return own
    calls = [interruptions.due_at(run, thread, timing.leads) for thread in actor.threads]
    can_stop = actor.pause or (actor.actions and any(thread.jobs[0].stampedes for thread in actor.threads))
    free = actor.actions[-1].start if can_stop else actor.moment.time
    return min(own, max(min([actor.threatened_at - HERO_WARNING, *calls]), free))


def _to_the_end(run: Run, timing: _Timing) -> bool:
    """Whether the shot's end stopped someone."""
    actors, now, turns = list(run.actors.values()), timing.checkpoints[-1][0] if timing.checkpoints else 0.0, 0
    has_times = any(x.cue and x.cue.time is not None for each in run.scene.characters.values() for x in each.directives)
    while True:
        # Of two who are free at once, the one who has stood about for longer goes first.
        soonest, _, index = min(
            ((_next_turn(run, x, timing), x.moment.time, k) for k, x in enumerate(actors)), default=(math.inf, 0, 0)
        )
        if has_times and (not timing.checkpoints or now >= timing.checkpoints[-1][0] + _CHECKPOINTS):
            timing.checkpoints.append((now, run.checkpoint()))
        next_event = run.events[0].time if run.events else math.inf
        if run.echoes and run.echoes[0].time <= soonest and run.echoes[0].time < min(next_event, run.end):
            now = max(now, run.echoes[0].time)
            run.replay()
            continue
        if next_event <= soonest and next_event < run.end:
            event = run.events.pop(0)
            now = event.time
            is_sensed = any(x.fact == event.fact[0] for own in run.repertoire.senses.values() for x in own.values())
            is_answered = any(
                x.directive == event.text for each in run.locked.values() for x in each.performance.actions
            )
            run.unanswered += [] if cues.announce_event(run, event.fact, now) or is_sensed or is_answered else [event]
            run.change(run.state.changed(add=[event.fact]), now)
            obeying.look_out(run, now)
            continue
        if soonest == math.inf or soonest >= run.end + _OVERTIME * _is_overdue(run):
            return soonest < math.inf
        actor, turns, now = actors[index], turns + 1 if soonest <= now else 0, max(now, soonest)
        if now > _STANDSTILL + actor.moment.time and _is_at_a_standstill(run, now):
            return False
        if turns > _MOST_TURNS:
            job = actor.jobs[0]
            raise NoPlanError(
                f"{actor.name} goes on with '{job.text}' and no time passes",
                "Look for a loop in the domain.",
                job.source,
            )
        if actor.calls and actor.calls[0].time <= now:
            obeying.heed(run, actor, now)
        elif now >= actor.threatened_at - HERO_WARNING and (actor.idle or actor.pause or actor.free_at > now):
            clear_for_hero(run, actor, now)
        elif not interruptions.take_cue(run, actor, timing.leads, now) and not actor.idle and actor.free_at <= now:
            actor.pause = None
            job_before = actor.jobs[:1]
            take_turn(run, actor, now)
            for job in job_before:
                obeying.pass_on(run, actor, job, now)


def _is_overdue(run: Run) -> bool:
    return any(job.at is not None and job.at < run.end for job in run.all_jobs())


def _is_at_a_standstill(run: Run, now: float) -> bool:
    times = [*(actor.moment.time for actor in run.actors.values()), *(job.at or 0.0 for job in run.all_jobs())]
    return not run.events and not run.echoes and now > _STANDSTILL + max(times)


def _begin_earlier(run: Run, timing: _Timing, late: Late) -> None:
    """Go back to before the directive must now be begun, or refuse it if it was begun as early as can be."""
    time, directives = late.job.at or 0.0, run.scene.characters[late.actor.name].directives
    cued = [x for x in directives if x.cue and x.cue.time is not None and run.scene.lead_in + x.cue.time == time]
    serial = max(
        (x.serial for x in cued if late.job.directive and abs(x.serial) <= abs(late.job.directive.serial)),
        key=abs,
        default=cued[0].serial,
    )
    lead = timing.leads.get(serial, 0.0)
    earliest = timing.earliest[serial] = min(timing.earliest.get(serial, math.inf), late.time)
    if lead >= time:
        possible = math.ceil(10 * (earliest - run.scene.lead_in) - 1e-6) / 10
        cause = f"{late.actor.name} cannot '{late.job.text}' at {clock(time - run.scene.lead_in)}"
        remedy = f"The earliest possible time is {clock(possible)} ({possible:g} s). Or start {late.actor.name} nearer."
        raise NoPlanError(cause, remedy, late.job.source) from None
    # It has to be begun earlier by as much as it was late, and before whatever action was under way by then.
    tries = timing.tries[serial] = timing.tries.get(serial, 0) + 1
    begin = min(run.called.get(serial, time) - (late.time - time), time - lead) - 0.02 * 3**tries
    under_way = (each for each in late.actor.actions if each.start < begin < each.end and each.action != "wait")
    timing.leads[serial] = time - max(next((each.start for each in under_way), begin), 0.0)
    while len(timing.checkpoints) > 1 and timing.checkpoints[-1][0] >= time - timing.leads[serial]:
        timing.checkpoints.pop()
    timing.checkpoints[-1][1]()
