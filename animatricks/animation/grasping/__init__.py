"""Fingers: closing them on the shape of a thing, and laying them on what the hand rests on."""

from animatricks.animation.grasping.digits import angles_of
from animatricks.animation.grasping.distance_field import Surface
from animatricks.animation.grasping.grasps import Grasp, GraspKey, with_grasps
from animatricks.animation.grasping.resting import with_fingers_clear
from animatricks.animation.grasping.synergies import HAND_FIT

__all__ = ["HAND_FIT", "Grasp", "GraspKey", "Surface", "angles_of", "with_fingers_clear", "with_grasps"]
