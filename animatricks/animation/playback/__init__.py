"""The solver for any body plan, and one clip played by it."""

from animatricks.animation.playback.replay import replay_clip
from animatricks.animation.playback.solvers import solver_for

__all__ = ["replay_clip", "solver_for"]
