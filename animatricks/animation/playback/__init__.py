"""The solver for any body plan, and one clip played by it."""

from animatricks.animation.playback.condensing import condensed
from animatricks.animation.playback.replay import replay_clip
from animatricks.animation.playback.solvers import AnySolver, continued, solver_for

__all__ = ["AnySolver", "condensed", "continued", "replay_clip", "solver_for"]
