"""The solver for two legs."""

from animatricks.animation.biped.arm_avoidance import (
    AVOIDANCE_RANGE,
    AVOIDANCE_RATE,
    ArmObstacle,
    gaps_to,
)
from animatricks.animation.biped.arm_passes import with_arms_clear
from animatricks.animation.biped.leg_avoidance import with_legs_clear
from animatricks.animation.biped.local_pose import sample_channels
from animatricks.animation.biped.solver import BipedSolver, frames_at

__all__ = [
    "AVOIDANCE_RANGE",
    "AVOIDANCE_RATE",
    "ArmObstacle",
    "BipedSolver",
    "frames_at",
    "gaps_to",
    "sample_channels",
    "with_arms_clear",
    "with_legs_clear",
]
