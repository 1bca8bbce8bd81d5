"""Bodies that stay in the air with nothing under them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.gait import GRAVITY
from animatricks.review.checks.figure import Figure
from animatricks.review.checks.findings import Finding, Rule, runs
from animatricks.review.checks.geometry import gap_to_box
from animatricks.review.checks.ground import ShotGround
from animatricks.review.checks.things import CheckedObject

HOVER = Rule("hover", "hangs in the air", 0.012)
_LONGEST = 0.4  # seconds
_ON_FURNITURE = 0.03  # metres; the edge of a seat may lie between the sampled points of skin


def hovering(figure: Figure, ground: ShotGround, things: Sequence[CheckedObject], fps: float) -> list[Finding]:
    """A leap is told from a hover by its falling."""
    if not figure.roles:
        return []
    gaps = ground.clearance(figure.skin).min(1)
    aloft = gaps > HOVER.limit
    for thing in (each for each in things if not each.is_prop):
        near = thing.frames_near(*figure.bounds)
        if len(frames := near[aloft[near]]):
            skin = thing.local(figure.skin[frames], frames)
            for piece in thing.pieces:
                aloft[frames] &= gap_to_box(skin, piece.low, piece.high).min(1) > _ON_FURNITURE
    return [
        HOVER.finding(figure.name, (), run, run.start + int(gaps[run].argmax()), gaps[run].max())
        for run in runs(aloft, 1)
        if len(run) > max(_LONGEST * fps, 2) and not _is_falling(figure.skin[run, :, 1].mean(1), fps)
    ]


def _is_falling(heights: Array, fps: float) -> bool:
    return bool(2 * np.polyfit(np.arange(len(heights)) / fps, heights, 2)[0] < -GRAVITY / 2)
