"""Fitted models as a library stores them: one `NAME.fit.json` each, read when it is first asked for."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ValidationError

from animatricks.core.errors import InputError, Source
from animatricks.core.files import read_bytes
from animatricks.core.model.fit import LEARN_AGAIN, Fit

_DECIMALS = 4  # of radians, legs and seconds


class _FitFile(BaseModel):
    format: Literal[1]
    takes: int
    credits: tuple[str, ...] = ()
    labels: dict[str, tuple[str, ...]] = {}
    figures: dict[str, Any]


def fit_text(fit: Fit, credits: tuple[str, ...]) -> bytes:
    """One figure a line."""
    rounded = {name: (np.round(np.asarray(x, float), _DECIMALS) + 0.0).tolist() for name, x in fit.figures.items()}
    head = {"format": 1, "takes": fit.takes, "credits": credits, "labels": fit.labels}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in head.items()]
    figures = (
        f" {json.dumps(key)}: {json.dumps(x, separators=(',', ':'), allow_nan=False)}" for key, x in rounded.items()
    )
    return ("{\n" + ",\n".join(lines) + ',\n"figures": {\n' + ",\n".join(figures) + "\n}}\n").encode()


def read_fit(path: Path) -> Fit:
    source = Source(str(path))
    try:
        stored = _FitFile.model_validate_json(read_bytes(path))
        with np.errstate(over="ignore"):
            figures = {name: np.array(values, np.float32) for name, values in stored.figures.items()}
    except ValidationError as error:
        first = error.errors()[0]
        if first["loc"] == ("format",) and first["type"] == "literal_error":
            raise InputError(f"this fit is in format {first['input']}", "Upgrade animatricks.", source) from None
        cause = ": ".join([*map(str, first["loc"]), first["msg"]])
        raise InputError(f"this fit is damaged ({cause})", LEARN_AGAIN, source) from None
    except (OverflowError, TypeError, ValueError):
        raise InputError("a figure of this fit is no table of numbers", LEARN_AGAIN, source) from None
    if not all(np.isfinite(values).all() for values in figures.values()):
        raise InputError("a figure of this fit is no table of numbers", LEARN_AGAIN, source)
    return Fit(figures, stored.takes, stored.labels)


class Fits(Mapping[str, Fit]):
    def __init__(self, paths: Mapping[str, Path]) -> None:
        self._paths, self._read = paths, dict[str, Fit]()

    def __getitem__(self, name: str) -> Fit:
        if name not in self._read:
            self._read[name] = read_fit(self._paths[name])
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
