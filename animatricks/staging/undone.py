"""What a finished run has left undone, as warnings, or as the reason why the scene has no plan."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from animatricks.errors import NoPlanError, Source, warn
from animatricks.planning import State
from animatricks.scene.cueing import MARK, UNMARK
from animatricks.scene.english import clock
from animatricks.staging import cues
from animatricks.staging.actor import Actor, Job
from animatricks.staging.performance import Performance
from animatricks.staging.run import Run

_MOST_NAMED = 3  # of those who are cut off in one directive; more share a warning


class _Cut(NamedTuple):
    """A directive that the shot's end cuts off."""

    who: str
    text: str
    source: Source | None
    needs: float | None  # seconds of scene; None if it was never begun
    has_more: bool  # whether it needs longer still


def _report_failed_controllers(run: Run, actor: Actor) -> None:
    """One that another takes over from, as a step does from standing still, is only in the timeline."""
    for action in (each for each in actor.actions if each.physics and each.start < run.end):
        name, _, outcome = action.physics[-1].rpartition(" ")
        if outcome == "failed":
            said = (
                x.source
                for each in run.scene.characters.values()
                for x in each.directives
                if x.text == action.directive
            )
            what = f"the controller '{name}' failed for {actor.name}"
            warn(
                f"{what} in '{action.directive}', at {clock(max(action.start - run.scene.lead_in, 0))}",
                next(said, None),
            )


def report_undone(run: Run, opening_state: State, cut_short: bool) -> None:
    for actor in run.actors.values():
        # Waiting for what someone is still using as the shot ends is no fault in the scene.
        if actor.refusal and not (
            cut_short and not actor.blockers and run.plan_if_any(actor, actor.jobs[0], opening_state)
        ):
            raise actor.refusal
    for actor in () if cut_short else run.actors.values():
        if job := next((each for each in actor.jobs if each.directive), None):
            remedy = "Look for two who each wait for the other."
            raise NoPlanError(f"{actor.name} never gets to finish '{job.text}'", remedy, job.source)
    for actor in run.actors.values():
        _report_failed_controllers(run, actor)
    for event in run.unanswered:
        warn(f"nobody can react to '{event.text}'", event.source)
    for actor in () if cut_short else run.actors.values():
        for thread in (each for each in actor.threads if cues.cue_time(run, each.cue) == math.inf):
            job, when = thread.jobs[0], thread.cue.text[:1].lower() + thread.cue.text[1:]
            cause = f"{actor.name} is to '{job.text}' {when}, which never happens"
            raise NoPlanError(cause, "Add a sentence that makes it happen.", job.source)
    cuts = [cut for actor in run.actors.values() for cut in _cuts(run, actor)]
    _report_cuts([*cuts, *(cut for each in run.locked.values() for cut in _locked_cuts(run, each.performance))])


def _report_cuts(cuts: list[_Cut]) -> None:
    alike: dict[tuple[str, Source | None], list[_Cut]] = {}
    for cut in cuts:
        alike.setdefault((cut.text, cut.source), []).append(cut)
    for own in alike.values():
        if len(own) <= _MOST_NAMED:
            for cut in own:
                _warn_of(cut, "gets", "finishes")
        else:
            last = max(own, key=lambda each: each.needs or 0)
            who, has_more = f"{last.who} and {len(own) - 1} others", any(each.has_more for each in own)
            _warn_of(last._replace(who=who, has_more=has_more), "get", "finish")


def _warn_of(cut: _Cut, get: str, finish: str) -> None:
    if cut.needs is None:
        warn(f"the shot ends before {cut.who} {get} to '{cut.text}'", cut.source)
    else:
        tenths = math.floor(10 * cut.needs) if cut.has_more else math.ceil(10 * cut.needs - 1e-6)
        needs = "more than " * cut.has_more + f"{tenths / 10:g}"
        warn(f"the shot ends before {cut.who} {finish} '{cut.text}', which needs a scene of {needs} s", cut.source)


def _cuts(run: Run, actor: Actor) -> Iterator[_Cut]:
    """One for each thing that was written, however many jobs it became."""
    waiting = [*actor.jobs, *actor.reactions, *(call.job for call in actor.calls)]
    waiting += [job for thread in actor.threads for job in thread.jobs]
    written: dict[tuple[str, Source | None], list[Job]] = {}
    for job in dict.fromkeys([*actor.played, *waiting]):
        if job.is_asked_for and not (job.task and job.task[0] in (MARK, UNMARK)):
            written.setdefault((job.text, job.source), []).append(job)
    for (text, source), jobs in written.items():
        times = [actor.played[job] for job in jobs if job in actor.played]
        left = [job for job in jobs if job in waiting and _has_more(job)]
        if not any(start < run.end for start, _ in times):
            if times or left:
                yield _Cut(actor.name, text, source, None, True)
        elif not all(map(_is_endless, jobs)):
            # An action may have been broken off since it was laid out.
            shown = max((each.end for each in actor.actions if each.directive == text), default=0.0)
            end, deadlines = min(max(end for _, end in times), shown), [cues.deadline(run, job) for job in left]
            if not (left and all(job.repeats for job in left)):
                yield from _cut(run, actor.name, text, source, end, has_more=bool(left))
            elif max(deadlines) < math.inf:
                yield from _cut(run, actor.name, text, source, max(deadlines), has_more=False)
            else:
                yield from _cut(run, actor.name, text, source, run.end, has_more=True)


def _has_more(job: Job) -> bool:
    return job.steps is None or job.repeats or any(not step.internal for step in job.steps)


def _is_endless(job: Job) -> bool:
    """An activity, or following someone, for which no end is given."""
    said = job.directive
    return bool(job.verb and (job.verb.ongoing or job.verb.lasts) and said and not (said.length or said.until))


def _locked_cuts(run: Run, performance: Performance) -> Iterator[_Cut]:
    """The scene may have been shortened since it was approved."""
    for said in {each.text: each for each in run.scene.characters[performance.actor].directives}.values():
        if not (said.verb and (said.verb.ongoing or said.verb.lasts)):
            end = max((each.end for each in performance.actions if each.directive == said.text), default=0.0)
            yield from _cut(run, performance.actor, said.text, said.source, end, has_more=False)


def _cut(run: Run, who: str, text: str, source: Source | None, end: float, has_more: bool) -> Iterator[_Cut]:
    """`end` is as far as it has been laid out; nothing is staged beyond the action that the shot ends in."""
    if run.end < math.inf and (has_more or end > run.end + 1 / run.scene.fps):
        yield _Cut(who, text, source, max(end, run.end) - run.scene.lead_in, has_more)
