"""An object's model, fitted to its type and searched for seats, surfaces and joints."""

from animatricks.library.measuring.features import footprint
from animatricks.library.measuring.fitting import Scale, fit, is_fitted, model_fitting
from animatricks.library.measuring.found_slots import markers
from animatricks.library.measuring.model_joints import moving_nodes
from animatricks.library.measuring.modelled import (
    corners,
    front_of,
    measured,
    moved,
    resizing,
    standing,
    upright_meshes,
    with_model,
    with_one_seat,
)

__all__ = [
    "Scale",
    "corners",
    "fit",
    "footprint",
    "front_of",
    "is_fitted",
    "markers",
    "measured",
    "model_fitting",
    "moved",
    "moving_nodes",
    "resizing",
    "standing",
    "upright_meshes",
    "with_model",
    "with_one_seat",
]
