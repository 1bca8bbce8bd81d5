"""The solver for a body's plan."""

from __future__ import annotations

from functools import partial

from animatricks.animation.biped import BipedSolver
from animatricks.animation.clips import Performer
from animatricks.animation.playback.visits import Solver, VisitsSolver, by_visit
from animatricks.animation.quadruped import QuadrupedSolver
from animatricks.animation.timeline import Span
from animatricks.core.maths import Vec3
from animatricks.core.model.body import QUADRUPED


def solver_for(performer: Performer, origin: Vec3, heading: float, spans: tuple[Span, ...]) -> Solver | VisitsSolver:
    kind = QuadrupedSolver if performer.body.plan is QUADRUPED else BipedSolver
    return by_visit(partial(kind, performer), origin, heading, spans)
