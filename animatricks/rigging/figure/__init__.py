"""The stock human: a clothed, skinned figure with fingers, eyes and face morphs, made from tables of proportions."""

from animatricks.rigging.figure.animal.assembly import animal_figure
from animatricks.rigging.figure.animal.shape import AnimalShape, Coat
from animatricks.rigging.figure.assembly import human_figure, plain_figure
from animatricks.rigging.figure.look import CHOICES, HAIR_STYLES, SLEEVES, Look
from animatricks.rigging.figure.physique import GROWN_UP, Physique, growth
from animatricks.rigging.figure.skeleton import ANKLE_Y, HIP_Y, joint_positions
from animatricks.rigging.figure.wardrobe import random_look, varied_look

__all__ = [
    "ANKLE_Y",
    "CHOICES",
    "GROWN_UP",
    "HAIR_STYLES",
    "HIP_Y",
    "SLEEVES",
    "AnimalShape",
    "Coat",
    "Look",
    "Physique",
    "animal_figure",
    "growth",
    "human_figure",
    "joint_positions",
    "plain_figure",
    "random_look",
    "varied_look",
]
