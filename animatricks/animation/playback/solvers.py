"""The solver for a body's plan."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from animatricks.animation.biped import BipedSolver
from animatricks.animation.clips import Performer
from animatricks.animation.idling import Surroundings
from animatricks.animation.locomotion import WARM_UP
from animatricks.animation.playback.visits import Solver, VisitsSolver, by_visit
from animatricks.animation.quadruped import QuadrupedSolver
from animatricks.animation.timeline import Span
from animatricks.core.maths import Vec3
from animatricks.core.model.body import QUADRUPED

AnySolver = Solver | VisitsSolver
_ELSEWHERE = 0.2  # metres


def solver_for(
    performer: Performer,
    origin: Vec3,
    heading: float,
    spans: tuple[Span, ...],
    since: float = 0.0,
    surroundings: Surroundings | None = None,
) -> AnySolver:
    """What comes before `since` is not solved. With no `surroundings`, a person takes no idle poses."""
    if performer.body.plan is QUADRUPED:
        return by_visit(partial(QuadrupedSolver, performer, since=since), origin, heading, spans)
    return by_visit(partial(BipedSolver, performer, since=since, surroundings=surroundings), origin, heading, spans)


def continued(
    old: AnySolver,
    now: float,
    performer: Performer,
    origin: Vec3,
    heading: float,
    spans: tuple[Span, ...],
    surroundings: Surroundings | None = None,
) -> AnySolver:
    """A solver for the times from just before `now` on, which carries on from one that stands until then."""

    def at_present(solver: AnySolver) -> Any:
        return solver.solvers[bisect_right(solver.starts, now) - 1] if isinstance(solver, VisitsSolver) else solver

    new = solver_for(performer, origin, heading, spans, max(now - WARM_UP, 0.0), surroundings)
    was, is_now = (at_present(each).root(np.array([now]))[0][::2] for each in (old, new))
    if np.abs(is_now - was).max() > _ELSEWHERE:  # it has been put there since, unseen
        return new
    resumed = at_present(new).resuming(at_present(old), now)
    if isinstance(new, VisitsSolver):
        return replace(new, solvers=tuple(resumed if each is at_present(new) else each for each in new.solvers))
    assert isinstance(resumed, Solver)
    return resumed
