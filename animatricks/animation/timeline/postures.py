"""The posture that spans leave a character in."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

from animatricks.animation.timeline.channels import HIPS_SHIFT, position_of
from animatricks.animation.timeline.spans import Move, Release, SetPosture, Span, takes_over

STANDING, SITTING, LYING, KNEELING = "standing", "sitting", "lying", "kneeling"
SEATED_TILT = math.radians(-9)  # of a sitter's pelvis: rolled back, which brings the buttocks down
_HIPS = position_of("hips")
_ON_ITS_FEET = SetPosture(STANDING)


@dataclass(frozen=True)
class PostureTracker:
    """Follows the posture through spans, taken in the order that they start.

    A definition may sit someone down with no `set_posture`, just by moving the hips' handle, and stand them up by
    letting it go. This is the only place that reads the handle in that way.
    """

    posture: SetPosture = _ON_ITS_FEET
    hips_held: bool = False

    def after(self, span: Span) -> PostureTracker:
        drive, name = span.drive, self.posture.name
        if isinstance(drive, SetPosture):
            return PostureTracker(drive, self.hips_held)
        if isinstance(drive, Move) and _HIPS in span.channels:
            return PostureTracker(SetPosture(SITTING) if name == STANDING else self.posture, True)
        if self.hips_held and (
            _HIPS in span.channels if isinstance(drive, Release) else takes_over(span) and HIPS_SHIFT in span.channels
        ):
            return PostureTracker(SetPosture(STANDING) if name == SITTING else self.posture, False)
        return self


def posture_changes(spans: Iterable[Span]) -> list[tuple[float, SetPosture]]:
    """When the posture changes, and to what, for a character who begins standing."""
    tracker, changes = PostureTracker(), []
    for span in sorted(spans, key=lambda span: span.start):
        before, tracker = tracker.posture, tracker.after(span)
        if tracker.posture != before:
            changes.append((span.start, tracker.posture))
    return changes
