"""One character's turn: plan its job, take the job's next step, or find it something to do."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from animatricks.a2a.primitives.objects import keep_hold_of
from animatricks.errors import InputError, NoPlanError
from animatricks.model.shot import TimedAction
from animatricks.motion.anim import Masked, Par, Seq, Wait
from animatricks.planning import Action, Plan, State, format_term
from animatricks.scene.data import Cue
from animatricks.staging import cues, interruptions, obeying
from animatricks.staging.acting import Attempt
from animatricks.staging.actor import Actor, Job, Thread
from animatricks.staging.cast import chance
from animatricks.staging.choices import tasks_in
from animatricks.staging.giving_way import act
from animatricks.staging.names import BUSY_WITH, CARRY_ON, GIVE_UP, RESUME
from animatricks.staging.run import Run

_MOST_REPLANS = 20
_ROUNDS = 7  # distinct plans that background work chooses among
_FIRST_STINT = 0.1, 0.2, 10.0  # shares of the time left, and the most seconds, before background work first gives way
_POLL = 0.5  # seconds
_ON_TIME = 0.02  # seconds


@dataclass(eq=False)
class Late(Exception):
    """A timed directive's own action cannot start until after its time."""

    actor: Actor
    job: Job
    time: float


def take_turn(run: Run, actor: Actor, now: float) -> None:
    job = actor.jobs[0] if actor.jobs else None
    if interruptions.engaged_by(run, actor) and not (job and job.kind == "attending"):
        actor.idle, actor.free_at = False, max(actor.moment.time, now + _POLL / 2)
    elif job is None:
        _carry_on(run, actor, now)
    elif job.anim is not None:
        _start(run, actor, Attempt(job, job.anim, job.name), now)
    elif job.steps is None:
        _plan(run, actor, job, now)
    elif not job.steps:
        _finish(run, actor, job, now)
    elif job.verb and job.verb.ongoing and job.began is not None and now >= cues.deadline(run, job):
        _wind_up(run, actor, job, now)
    else:
        _step(run, actor, job, job.steps[0], now)


def _step(run: Run, actor: Actor, job: Job, action: Action, now: float) -> None:
    if (after := run.apply(actor, action)) is None:
        if job.next_is_done(run.mind, run.state):
            job.advance(run.mind)
        else:
            job.steps, job.attempts = None, job.attempts + 1  # someone has changed what the plan counted on
    elif action.internal:
        if interruptions.engage(run, actor, job, after, now):
            cues.announce(run, job, job.done, now, now)
            job.advance(run.mind)
            run.change(after, now, actor)
    elif (partner := interruptions.still_attending(run, actor)) and partner.key in action.args:
        actor.free_at = max(partner.free_at, now) + 1e-6
    elif obeying.must_wait(run, actor, job, after):
        actor.free_at = now + _POLL / 2
    else:
        _start(run, actor, _attempt(run, actor, job, action, after), now)


def _start(run: Run, actor: Actor, attempt: Attempt, now: float) -> None:
    job = attempt.job
    is_timed = job.at is not None and (job.anim is not None or job.done == job.own)
    if is_timed and now < (job.at or 0.0):
        actor.free_at = job.at or 0.0
        return
    time = job.at
    act(run, actor, attempt, now, take_turn)
    if is_timed and job.at is None and now > (time or 0.0) + _ON_TIME and (time or 0.0) <= run.end:
        raise Late(actor, replace(job, at=time), now)


def _arguments(run: Run, action: Action) -> tuple[str | float, ...]:
    return tuple(
        run.spelt.get(arg, arg) if isinstance(arg, str) else format_term(arg) if isinstance(arg, tuple) else arg
        for arg in action.args[1:]
    )


def _attempt(run: Run, actor: Actor, job: Job, action: Action, after: State) -> Attempt:
    if action.args[:1] != (actor.key,):
        cause = f"{format_term(action.task)} is among the actions of {actor.name}, who is not its first argument"
        raise InputError(cause, "An operator's first argument is the character who acts.", job.source)
    program = run.repertoire.program
    taken = [str(fact[2]) for fact in after.matching("holding") if fact[1] == actor.key and fact not in run.state]
    anim = Seq((program.action(action.name, action.args[1:]), *map(keep_hold_of, taken)))
    attempt = Attempt(job, anim, action.name, _arguments(run, action), after)
    if job.done != job.own or not (job.directive and (gesture := job.directive.alongside)):
        return attempt
    steps = run.choose(actor, Job(gesture.text, gesture.source, gesture.task))[1].actions
    steps = tuple(step for step in steps if not step.internal)
    if any(run.mind.apply(run.state, step) != run.state for step in steps):
        cause = f"{actor.name} cannot '{job.text}': '{gesture.text}' is more than a gesture here"
        raise NoPlanError(cause, "Say one after the other, or have what it needs taken first.", job.source)
    over = Masked(Seq(tuple(program.action(step.name, step.args[1:]) for step in steps)), ("upper_body",))
    also = tuple(TimedAction(actor.name, step.name, _arguments(run, step), 0.0, 0.0, job.text) for step in steps)
    return replace(attempt, anim=Par((over, anim)), also=also)


def _plan(run: Run, actor: Actor, job: Job, now: float) -> None:
    if job.optional and not (job.task and run.defines(job.task)):
        actor.jobs.remove(job)
        return
    try:
        if job.attempts > _MOST_REPLANS:
            cause = f"{actor.name} cannot '{job.text}': others keep getting in first"
            raise NoPlanError(cause, "Give them separate things to use.", job.source)
        if job.kind == "background" and (job.optional or job.attempts or _needed(run)):
            _be_considerate(run, actor, job)
        task, plan = run.choose(actor, job)
    except NoPlanError as refusal:
        if not job.optional:
            actor.sleep(refusal)  # what is missing may yet be put back, or happen
        elif job.done and job.task and job.task[0] != GIVE_UP:
            interruptions.drop(run, actor, job, now)
        else:
            actor.jobs.remove(job)
        return
    job.begin(plan, run.state)
    job.task, job.round_began = task, now
    cues.mark(run, actor, job, task, plan)
    if job.kind == "background" and not job.optional and not job.attempts:
        _become_background(run, actor, job, now)


def _become_background(run: Run, actor: Actor, job: Job, now: float) -> None:
    """It takes over from earlier background work, and gives way to later directives after a short stint."""
    later = [each for each in actor.jobs[1:] if each.kind == "directive"]
    actor.jobs[1:] = [
        x for x in actor.jobs[1:] if x.kind == "reaction" or (x.kind == "aside" and x.task and x.task[0] != RESUME)
    ]
    if later:
        low, high, most = _FIRST_STINT
        stint = min((run.end - now) * (low + (high - low) * chance("stint", run.seed, actor.name)), most)
        actor.threads.append(Thread(Cue("", patient=True), later, max(now, run.scene.lead_in) + stint))


def _wind_up(run: Run, actor: Actor, job: Job, now: float) -> None:
    cues.announce(run, job, -1, now, now)
    interruptions.drop(run, actor, job, now)


def _finish(run: Run, actor: Actor, job: Job, now: float) -> None:
    """End a job, or if it is to last, give it another round or a rest."""
    if job.at is not None:  # there was nothing to do, so its time passes to whatever follows
        if (following := next((x for x in actor.jobs[1:2] if x.directive and not x.directive.cue), None)) is not None:
            following.at = job.at
        job.at = None
    job.began = now if job.began is None else job.began
    left, spent = cues.deadline(run, job) - now, now - job.round_began
    if not job.repeats or left < 1e-6 or _leader_has_stopped(run, job, now):
        cues.announce(run, job, -1, now, now)
        actor.jobs.remove(job)
        return
    if left == run.end == math.inf and job.directive and job.directive.until and _nothing_will_change(run):
        cause = f"{actor.name} would '{job.text}' for ever"
        raise NoPlanError(cause, "Give someone a directive that brings that about, or the scene a length.", job.source)
    job.rounds += 1
    if spent > 0.3 and left > 0.6 * spent:
        job.steps, job.take = None, job.take + bool(job.verb and job.verb.ongoing)
    else:
        rest = Job(job.text, job.source, None, "background", anim=Wait(min(left, _POLL)), name="wait")
        actor.jobs.insert(0, rest)
        job.round_began = math.inf if left < math.inf else now + _POLL


def _leader_has_stopped(run: Run, job: Job, now: float) -> bool:
    """Whether whoever a verb lasts as long as has nowhere left to go, and its follower has caught up."""
    if job.directive is None or job.directive.length or job.directive.until:
        return False
    seen: list[Job] = []
    while job.verb and job.verb.lasts and job.task and job not in seen:
        seen.append(job)
        leader = str(job.task[job.verb.term.index(f"?{job.verb.lasts}")])
        if run.people[leader].track.end > min(now, seen[0].round_began) + 0.1:
            return False
        if (actor := run.actors.get(leader)) is None or (actor.idle and not actor.threads):
            return True
        if not actor.jobs:
            return False
        job = actor.jobs[0]
    return job in seen


def _nothing_will_change(run: Run) -> bool:
    def is_waiting(actor: Actor) -> bool:
        present = next((job for job in actor.jobs if job.directive), None)
        stuck = present and (cues.deadline(run, present) == math.inf and present.repeats)
        return (actor.idle or bool(stuck)) and all(cues.cue_time(run, x.cue) == math.inf for x in actor.threads)

    return not run.events and all(map(is_waiting, run.actors.values()))


def _carry_on(run: Run, actor: Actor, now: float) -> None:
    """With time to fill, the domain may have another round of background work."""
    activity = next((fact[2] for fact in run.state.matching(BUSY_WITH) if fact[1] == actor.key), "")
    job = Job("carry on", None, (f"{CARRY_ON}{activity}", actor.key), "background")
    has_time = run.end < math.inf or now < run.scene.lead_in or any(x.cue.time is not None for x in actor.threads)
    job.take = run.take + 2 * actor.rounds + 3
    if _is_varied(run, actor):
        job.take = 1 + int(_ROUNDS * chance("round", run.seed, run.take, actor.name, actor.rounds))
    plan = _be_considerate(run, actor, job) if has_time and activity else None
    if plan is None or all(action.internal for action in plan.actions):
        actor.sleep()
        return
    actor.rounds += 1
    # In the timeline, the round belongs to the directive whose task it repeats, or else to the last ongoing one.
    said = run.scene.characters[actor.name].directives
    tasks = set(tasks_in(plan))
    if repeated := next((x for x in reversed(said) if x.task in tasks or (x.verb and x.verb.ongoing)), None):
        job.text, job.source = repeated.text, repeated.source
    job.begin(plan, run.state)
    cues.mark(run, actor, job, job.task or (), plan)
    actor.jobs.append(job)
    actor.free_at = now + 0.01  # time passes even if a round takes none


def _is_varied(run: Run, actor: Actor) -> bool:
    return any(each.shared for each in run.scene.characters[actor.name].directives)


def _needed(run: Run) -> set[object]:
    """The props that directives have still to use."""
    jobs = (job for job in run.all_jobs() if job.kind == "directive")
    things = run.world.things
    return {name for job in jobs for name in job.mentions() if name in things and things[str(name)].spec.portable}


def _be_considerate(run: Run, actor: Actor, job: Job) -> Plan | None:
    """Choose the take of background work so that, if it can, it leaves alone what directives still need."""
    needed, first, plan = _needed(run), job.take, None
    for tried in range(_ROUNDS + 1):
        job.take = 1 + (first - 1 + tried) % _ROUNDS if tried or job.optional else first
        plan = run.plan_if_any(actor, job)
        if plan is None or not any(needed.intersection(action.args) for action in plan.actions):
            break
    return plan
