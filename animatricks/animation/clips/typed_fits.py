"""A performer's fitted models, and draws from their quantiles."""

from __future__ import annotations

from typing import TypeVar

import numpy as np

from animatricks.animation.clips.performer import Performer
from animatricks.core.maths import Array
from animatricks.core.model.fit import typed

_Model = TypeVar("_Model")


def fitted(kind: type[_Model], performer: Performer, name: str) -> _Model | None:
    """None if the performer has no such fit."""
    return typed(kind, performer.fits[name], name) if name in performer.fits else None


def at_quantile(quantiles: Array, shares: Array | float) -> Array:
    """From evenly spaced quantiles, at shares from 0 to 1."""
    return np.asarray(np.interp(shares * len(quantiles) - 0.5, np.arange(len(quantiles)), quantiles))
