"""The solver for a body's plan."""

from __future__ import annotations

from animatricks.maths import Vec3
from animatricks.model.body import QUADRUPED
from animatricks.motion.performer import Performer
from animatricks.motion.quadruped.solver import QuadrupedMotion
from animatricks.motion.solver import Motion
from animatricks.motion.spans import Span


def motion_of(performer: Performer, origin: Vec3, heading: float, spans: tuple[Span, ...]) -> Motion | QuadrupedMotion:
    return (QuadrupedMotion if performer.body.plan is QUADRUPED else Motion)(performer, origin, heading, spans)
