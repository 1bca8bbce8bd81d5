"""How the joints of each digit move together, from the fit that `catalogue learn` makes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np

from animatricks.animation.grasping.profiles import CLOSING
from animatricks.core.maths import Array
from animatricks.core.model.fit import Fit, typed

HAND_FIT = "hands"
_THUMB_OPENS = (0.0, 0.7, 0.7)  # it stays opposed, whatever an empty hand's does


@dataclass(frozen=True, eq=False)
class _HandModel:
    covariance: Annotated[Array, 5, 3, 3]  # of each digit's angles


@dataclass(frozen=True, eq=False)
class Synergies:
    precision: Array  # (digits, angles, angles): the inverse of the covariance, in radians
    curl: Array  # (angles, digits, 1): the way in which each digit closes; the largest angle is 1


@lru_cache(maxsize=8)
def synergies_of(fit: Fit) -> Synergies:
    variances, ways = np.linalg.eigh(typed(_HandModel, fit, HAND_FIT).covariance.astype(float))
    variances = variances.clip(0) + np.radians(CLOSING.slack) ** 2
    curl = np.abs(ways[..., -1]) / np.abs(ways[..., -1]).max(1, keepdims=True)
    curl[0] = _THUMB_OPENS
    return Synergies((ways / variances[:, None]) @ ways.swapaxes(1, 2), curl.T[..., None])
