"""A model of motion that was fitted over several captured takes."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar, get_type_hints

import numpy as np

from animatricks.core.errors import InputError
from animatricks.core.maths import Array

LEARN_AGAIN = "Write it again with `animatricks catalogue learn`, or delete it."

_Model = TypeVar("_Model")


@dataclass(frozen=True, eq=False)
class Fit:
    """Whatever fits it states the units and shapes of its figures."""

    figures: dict[str, Array]
    takes: int  # how many it was fitted over
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # such as the channels along a figure's axis


def typed(kind: type[_Model], fit: Fit, name: str) -> _Model:
    """As a dataclass whose figures are annotated with their shapes, as `Annotated[Array, 3, "keys"]`.

    A size that is named must be the same wherever it is. One number has the shape `()`.
    """
    model: _Model = _checked(kind, fit, name)  # type: ignore[arg-type]
    return model


def damaged_fit(name: str, figure: str, wanted: str) -> InputError:
    return InputError(f"the fitted model {name}.fit.json has no figure '{figure}' {wanted}", LEARN_AGAIN)


@lru_cache(maxsize=128)
def _checked(kind: Any, fit: Fit, name: str) -> Any:
    sizes: dict[int | str, int] = {}
    hints = get_type_hints(kind, include_extras=True)
    for key, hint in hints.items():
        figure, shape = fit.figures.get(key, np.zeros(0)), tuple(x for x in hint.__metadata__ if x != ())
        wanted = tuple(sizes.setdefault(x, size) if isinstance(x, str) else x for x, size in zip(shape, figure.shape))
        if not figure.size or figure.ndim != len(shape) or figure.shape != wanted:
            raise damaged_fit(name, key, f"of shape {shape}")
    return kind(*(fit.figures[key].astype(np.float32) for key in hints))
