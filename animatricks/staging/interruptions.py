"""Putting one job before another: for a cue, an event, or someone who wants the character's attention."""

from __future__ import annotations

import math
from dataclasses import replace

from animatricks.motion.halting import cut_short
from animatricks.planning import State
from animatricks.staging.actor import Actor, Job, Thread
from animatricks.staging.cues import cue_time
from animatricks.staging.names import ATTEND, ENGAGES, GIVE_UP, RESUME, TIDY_UP
from animatricks.staging.run import Run
from animatricks.world.people import APART, person_after

_RETRY = 0.25  # seconds


def interrupt(run: Run, actor: Actor, jobs: list[Job], now: float) -> bool:
    """The character tidies up, does the jobs, and picks up where it was. False if this is no moment for that.

    An action that is under way is finished first, unless it is a pause or its herd is moving off.
    """
    present = actor.jobs[0] if actor.jobs else None
    if any(actor.key in fact[1:] for fact in run.state.matching(ENGAGES)):
        return False
    if present and present.kind in ("aside", "attending") and present.steps is not None and not actor.idle:
        return False
    # Interruptions nest, so each has a number under which the domain notes what to go back to.
    level = float(len(actor.actions))
    tidy = Job(
        jobs[0].text,
        jobs[0].source,
        (TIDY_UP, actor.key, level),
        "attending" if jobs[0].kind == "attending" else "aside",
    )
    if present and tidy.task and run.defines(tidy.task) and not run.plan_if_any(actor, tidy) and not actor.idle:
        return False
    run.cut_pause(actor, now)
    if jobs[0].stampedes and actor.moment.time > now:
        if not break_off(run, actor, now):
            return False
        if present:
            present.steps = None
    if present and present.kind != "aside" and (present.done or present.rounds):
        jobs = [tidy, *jobs, Job(present.text, present.source, (RESUME, actor.key, level), "aside")]
    actor.jobs[:0] = jobs
    actor.unblock()
    actor.free_at = max(actor.moment.time, now)
    actor.wake(now)
    return True


def break_off(run: Run, actor: Actor, now: float) -> bool:
    """End the action under way as soon as the body can, unless stopping there would be in somebody's way."""
    if actor.pause:
        run.cut_pause(actor, now, resume=False)
        return True
    if actor.moment.time <= now or actor.before is None:
        return False
    start, first = actor.before
    passage = cut_short(tuple(actor.spans[first:]), now)
    moment = start.after(passage)
    track = person_after(moment, start.time).track
    if any(track.meets(each.track, APART) is not None for key, each in run.people.items() if key != actor.key):
        return False
    actor.spans[first:] = passage.spans
    actor.actions[-1] = replace(actor.actions[-1], end=passage.end)
    actor.settle(moment)
    run.show(actor, start.time)
    return True


def drop(run: Run, actor: Actor, job: Job, now: float) -> None:
    """Leave a job unfinished, and let go of whatever and whomever it had claimed."""
    actor.jobs[actor.jobs.index(job)] = Job(job.text, job.source, (GIVE_UP, actor.key), "aside")
    run.change(run.state.changed(delete=[x for x in run.state.matching(ENGAGES) if x[1] == actor.key]), now, actor)


def due_at(run: Run, thread: Thread, leads: dict[int, float]) -> float:
    """`leads` says, by serial, how long before its time a timed directive is begun."""
    return max(cue_time(run, thread.cue) - leads.get(thread.serial, 0.0), thread.not_before)


def take_cue(run: Run, actor: Actor, leads: dict[int, float], now: float) -> bool:
    """Begin the earliest thread that is due, or a reaction, if there is one and the moment allows."""
    due = [thread for thread in actor.threads if due_at(run, thread, leads) <= now + 1e-9]
    for thread in sorted(due, key=lambda each: cue_time(run, each.cue))[:1]:
        earlier = [x for x in actor.threads if x.cue.time is not None and x.cue.time < (thread.cue.time or -math.inf)]
        if not earlier and not _must_wait(actor, thread) and interrupt(run, actor, thread.jobs, now):
            actor.threads.remove(thread)
            run.called[thread.serial] = now
            return True
    for thread in due if actor.idle or actor.free_at > now else ():
        thread.not_before = now + _RETRY
    if not actor.reactions or any(job.kind == "reaction" or job.at is not None for job in actor.jobs):
        return False
    if run.plan_if_any(actor, actor.reactions[0]) and interrupt(run, actor, actor.reactions[:1], now):
        actor.reactions.pop(0)
        return True
    return False


def _must_wait(actor: Actor, thread: Thread) -> bool:
    if any(job.at is not None for job in actor.jobs):
        return True
    if actor.idle or thread.cue.time is not None:
        return False
    firm = [job for job in actor.jobs if job.kind in ("directive", "reaction")]
    return bool(firm) if thread.cue.patient else any(job.kind == "reaction" for job in firm)


def _mirror(job: Job, partner: Actor) -> Job | None:
    """The partner's own directive for the same joint action."""
    if not (job.verb and job.verb.mutual and job.task):
        return None
    wanted = (job.task[0], job.task[2], job.task[1])
    return next((each for each in partner.jobs if each.directive and each.task and each.task[:3] == wanted), None)


def engage(run: Run, actor: Actor, job: Job, after: State, now: float) -> bool:
    """Have whomever a step engages attend to the actor. If that must wait, the actor's turn is put off."""
    for fact in after.matching(ENGAGES):
        partner = run.actors.get(str(fact[2]))
        if fact in run.state or partner is None:
            continue
        mirror = _mirror(job, partner)
        is_on_the_way = mirror is not None and mirror is not partner.jobs[0] and not partner.idle
        attend = Job(job.text, job.source, (ATTEND, partner.key, actor.key), "attending")
        own_time = math.inf if job.at is None else job.at
        is_due = any(each.at is not None and each.at <= own_time and each is not mirror for each in partner.jobs)
        if is_on_the_way or is_due or not interrupt(run, partner, [attend], now):
            actor.free_at = now + _RETRY
            return False
        if mirror:
            partner.jobs.remove(mirror)
    return True


def engaged_by(run: Run, actor: Actor) -> str | None:
    return next((str(fact[1]) for fact in run.state.matching(ENGAGES) if fact[2] == actor.key), None)


def still_attending(run: Run, actor: Actor) -> Actor | None:
    """Someone whom the actor has engaged, and who is not ready yet."""
    partners = (run.actors.get(str(fact[2])) for fact in run.state.matching(ENGAGES) if fact[1] == actor.key)
    return next((each for each in partners if each and each.jobs and each.jobs[0].kind == "attending"), None)
