"""A model of motion that was fitted over several captured takes."""

from __future__ import annotations

from dataclasses import dataclass, field

from animatricks.core.maths import Array


@dataclass(frozen=True, eq=False)
class Fit:
    """Whatever fits it states the units and shapes of its figures."""

    figures: dict[str, Array]
    takes: int  # how many it was fitted over
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # such as the channels along a figure's axis
