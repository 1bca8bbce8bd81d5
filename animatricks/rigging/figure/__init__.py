"""The stock human: a clothed, skinned figure with fingers, eyes and face morphs, made from tables of proportions."""

from animatricks.rigging.figure.animal.assembly import animal_figure
from animatricks.rigging.figure.animal.shape import AnimalShape, Coat
from animatricks.rigging.figure.assembly import human_figure, uncoloured_figure
from animatricks.rigging.figure.look import HAIR_STYLES, SLEEVES, Look, random_look
from animatricks.rigging.figure.skeleton import ANKLE_Y, HIP_Y, joint_positions

__all__ = [
    "ANKLE_Y",
    "HAIR_STYLES",
    "HIP_Y",
    "SLEEVES",
    "AnimalShape",
    "Coat",
    "Look",
    "animal_figure",
    "human_figure",
    "joint_positions",
    "random_look",
    "uncoloured_figure",
]
