"""What a check reports, and the merging of neighbouring frames into one report."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from animatricks.core.maths import Array

Kind = Literal["skate", "hover", "gait", "penetration", "pop", "grip", "collision", "tear"]
_BRIDGED = 3  # faulty frames no further apart than this are one fault


@dataclass(frozen=True)
class Finding:
    kind: Kind
    character: str | None  # None for a thing that nobody has touched
    involves: tuple[str, ...]  # roles, objects and other characters
    what: str
    frame: int  # the worst; frames count from 0
    first_frame: int
    last_frame: int
    size: float
    unit: str
    limit: float
    time: float = 0.0  # of `frame`, in seconds
    action: str | None = None


@dataclass(frozen=True)
class Rule:
    kind: Kind
    wording: str  # with a {} for each thing involved
    limit: float  # in its unit, but lengths in metres
    unit: Literal["cm", "deg", "steps/min"] = "cm"

    def finding(self, character: str | None, involves: tuple[str, ...], run: range, frame: int, size: float) -> Finding:
        size, limit = (round(float(value) * (100 if self.unit == "cm" else 1), 2) for value in (size, self.limit))
        what = self.wording.format(*involves)
        return Finding(self.kind, character, involves, what, frame, run[0], run[-1], size, self.unit, limit)

    def breaches(self, sizes: Array, stride: int = 1) -> Iterator[tuple[range, int, float]]:
        """Each run of frames whose sizes (frames,) are over the limit, with its worst frame and the size there."""
        for run in runs(sizes > self.limit, _BRIDGED * stride):
            frame = run.start + int(sizes[run].argmax())
            yield run, frame, float(sizes[frame])


def runs(marked: Array, bridged: int = _BRIDGED) -> list[range]:
    frames = np.flatnonzero(marked)
    pieces = np.split(frames, np.flatnonzero(np.diff(frames) > bridged) + 1)
    return [range(int(piece[0]), int(piece[-1]) + 1) for piece in pieces if len(piece)]
