"""What a finished run has left undone, as warnings, or as the reason why the scene has no plan."""

from __future__ import annotations

import math

from animatricks.errors import NoPlanError, warn
from animatricks.planning import State
from animatricks.scene.english import clock
from animatricks.staging import cues
from animatricks.staging.actor import Actor
from animatricks.staging.run import Run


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
    for actor in run.actors.values():
        waiting = [job for job in actor.jobs if job.directive and job.began is None and job.kind == "directive"]
        for job in (*actor.reactions, *waiting):
            warn(f"the shot ends before {actor.name} gets to '{job.text}'", job.source)
        for thread in actor.threads:
            job = thread.jobs[0]
            if cues.cue_time(run, thread.cue) < math.inf or cut_short:
                warn(f"the shot ends before {actor.name} gets to '{job.text}'", job.source)
            else:
                when = thread.cue.text[:1].lower() + thread.cue.text[1:]
                cause = f"{actor.name} is to '{job.text}' {when}, which never happens"
                raise NoPlanError(cause, "Add a sentence that makes it happen.", job.source)
