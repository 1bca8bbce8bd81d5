"""How the joints of each digit move together, from the fit that `catalogue learn` makes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from animatricks.animation.grasping.profiles import CLOSING
from animatricks.core.errors import InputError
from animatricks.core.maths import Array
from animatricks.core.model.fit import Fit

HAND_FIT = "hands"
_SHAPES = {"covariance": (5, 3, 3)}
_THUMB_OPENS = (0.0, 0.7, 0.7)  # it stays opposed, whatever an empty hand's does


@dataclass(frozen=True, eq=False)
class Synergies:
    precision: Array  # (digits, angles, angles): the inverse of the covariance, in radians
    curl: Array  # (angles, digits, 1): the way in which each digit closes; the largest angle is 1


@lru_cache(maxsize=8)
def synergies_of(fit: Fit) -> Synergies:
    for name, shape in _SHAPES.items():
        if name not in fit.figures or fit.figures[name].shape != shape:
            cause = f"the fit '{HAND_FIT}' has no figure '{name}' of shape {shape}"
            raise InputError(cause, "Write it again with `animatricks catalogue learn`, or delete it.")
    variances, ways = np.linalg.eigh(fit.figures["covariance"].astype(float))
    variances = variances.clip(0) + np.radians(CLOSING.slack) ** 2
    curl = np.abs(ways[..., -1]) / np.abs(ways[..., -1]).max(1, keepdims=True)
    curl[0] = _THUMB_OPENS
    return Synergies((ways / variances[:, None]) @ ways.swapaxes(1, 2), curl.T[..., None])
