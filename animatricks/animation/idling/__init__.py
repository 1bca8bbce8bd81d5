"""Idle poses: how people hold their legs, trunk and arms while nothing directs them, and their fidgets."""

from animatricks.animation.idling.layer import IdleCurves
from animatricks.animation.idling.planning import IdlePlan, plan_idling
from animatricks.animation.idling.repertoire import idle_poses
from animatricks.animation.idling.spot import hips_to_pivot, pivot_of
from animatricks.animation.idling.surroundings import Obstacle, Others, Surroundings

__all__ = [
    "IdleCurves",
    "IdlePlan",
    "Obstacle",
    "Others",
    "Surroundings",
    "hips_to_pivot",
    "idle_poses",
    "pivot_of",
    "plan_idling",
]
