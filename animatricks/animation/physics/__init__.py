"""A figure simulated with MuJoCo, as one more source of motion. Only `figure` and `simulation` need the extra."""

from animatricks.animation.physics.anim import Physical

__all__ = ["Physical"]
