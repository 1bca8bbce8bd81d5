"""Pictures that a model names and that cannot be had."""

from __future__ import annotations

import re
from pathlib import Path

from animatricks.core.errors import Source, warn

NEUTRAL = 0.5  # linear grey, in place of a colour texture
_MOST_NAMED = 4


class MissingPictures:
    """Collects them, to give one warning for the model."""

    def __init__(self, model: Path) -> None:
        self._model = model
        self._names: dict[str, dict[str, None]] = {}

    def add(self, reference: str, fault: str) -> None:
        """`fault` follows "is" or "are"."""
        self._names.setdefault(fault, {})[re.split(r"[/\\]", reference)[-1]] = None

    def report(self) -> None:
        if faults := [f"{_listed(list(names))} {fault}" for fault, names in self._names.items()]:
            outcome = "A neutral grey stands in for any colour that is lost."
            warn(f"{'; '.join(faults)}. {outcome}", Source(str(self._model)))


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return f"{', '.join(names[:-1])} and {names[-1]} are" if len(names) > 1 else f"{names[0]} is"
