"""A Fit as typed data: a dataclass whose figures are annotated with their shapes, as `Annotated[Array, 3, "keys"]`.

A size that is named must be the same wherever it is.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, TypeVar, get_type_hints

import numpy as np

from animatricks.animation.clips.performer import Performer
from animatricks.core.errors import InputError
from animatricks.core.maths import Array
from animatricks.core.model.fit import Fit

_Model = TypeVar("_Model")


def fitted(kind: type[_Model], performer: Performer, name: str) -> _Model | None:
    """None if the performer has no such fit."""
    model: _Model | None = _checked(kind, name, performer.fits[name]) if name in performer.fits else None  # type: ignore[arg-type]
    return model


def at_quantile(quantiles: Array, shares: Array | float) -> Array:
    """From evenly spaced quantiles, at shares from 0 to 1."""
    return np.asarray(np.interp(shares * len(quantiles) - 0.5, np.arange(len(quantiles)), quantiles))


@lru_cache(maxsize=32)
def _checked(kind: Any, name: str, fit: Fit) -> Any:
    sizes: dict[int | str, int] = {}
    hints = get_type_hints(kind, include_extras=True)
    for key, hint in hints.items():
        figure, shape = fit.figures.get(key, np.zeros(0)), hint.__metadata__
        wanted = tuple(sizes.setdefault(x, size) if isinstance(x, str) else x for x, size in zip(shape, figure.shape))
        if not figure.size or figure.ndim != len(shape) or figure.shape != wanted:
            cause = f"the fitted model {name}.fit.json has no figure '{key}' of shape {shape}"
            raise InputError(cause, "Run `animatricks catalogue learn` again, or delete the file.")
    return kind(*(fit.figures[key].astype(np.float32) for key in hints))
