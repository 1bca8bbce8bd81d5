"""The stock quadruped: one morphable skeleton and skin, of which each species is a preset."""

from animatricks.rigging.figure.animal.assembly import animal_figure
from animatricks.rigging.figure.animal.shape import AnimalShape, Coat

__all__ = ["AnimalShape", "Coat", "animal_figure"]
