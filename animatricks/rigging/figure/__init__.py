"""The stock human: a clothed, skinned figure with fingers, eyes and face morphs, made from tables of proportions."""

from animatricks.rigging.figure.assembly import human_figure
from animatricks.rigging.figure.look import HAIR_STYLES, SLEEVES, Look, random_look

__all__ = ["HAIR_STYLES", "SLEEVES", "Look", "human_figure", "random_look"]
