"""The solver for four legs: gaits by Froude number, planted paws, three-segment legs, and a trunk between girdles."""

from animatricks.animation.quadruped.jumps import DEEPEST, HIGHEST, JUMPING_SPEED, half_width
from animatricks.animation.quadruped.solver import QuadrupedSolver

__all__ = ["DEEPEST", "HIGHEST", "JUMPING_SPEED", "QuadrupedSolver", "half_width"]
