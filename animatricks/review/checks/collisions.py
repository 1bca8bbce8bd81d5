"""Characters that pass through one another. Each is a set of capsules, as thick as its own skin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array
from animatricks.review.checks.figure import Figure, is_finger
from animatricks.review.checks.findings import Finding, Rule
from animatricks.review.checks.geometry import gap_between_segments, gap_to_segment, norm

COLLISION = Rule("collision", "{} is in {}'s {}", 0.03)
_CHUNK = 256  # frames at a time


@dataclass(frozen=True, eq=False)
class Capsules:
    name: str
    roles: list[str]
    starts: Array  # (frames, bones, 3)
    ends: Array
    radii: Array  # (bones,)
    low: Array  # (frames, 3)
    high: Array

    @staticmethod
    def of(figure: Figure) -> Capsules:
        roles, segments, radii = [], [], []
        for role in dict.fromkeys(figure.roles):
            own = figure.skin[0, figure.points_of(role.__eq__)]
            bones = [(start, end) for turned_by, start, end in figure.bones if turned_by == role]
            if bones and not is_finger(role):
                # Of several bones from one joint, the one that runs most nearly through the middle of its skin.
                gaps = [float(np.median(gap_to_segment(own, start[0], end[0]))) for start, end in bones]
                roles.append(role)
                segments.append(bones[int(np.argmin(gaps))])
                radii.append(min(gaps))
        tips: Array = np.reshape(segments, (-1, 2, figure.frames, 3)).transpose(1, 2, 0, 3)
        return Capsules(figure.name, roles, tips[0], tips[1], np.array(radii), *figure.bounds)


def collisions(cast: Sequence[Capsules]) -> list[Finding]:
    """One finding for a pair, under the name of whichever comes first in the shot."""
    found = []
    for one, other, frames in _meetings([each for each in cast if each.roles]):
        depths, pairs = np.zeros(len(one.low)), np.zeros(len(one.low), int)
        hands = [[role.endswith("Hand") for role in each.roles] for each in (one, other)]
        reach = (one.radii[:, None] + other.radii) * ~np.outer(hands[0], hands[1])  # hands may clasp
        for some in np.split(frames, range(_CHUNK, len(frames), _CHUNK)):
            segments = (
                one.starts[some, :, None],
                one.ends[some, :, None],
                other.starts[some, None],
                other.ends[some, None],
            )
            overlaps = (reach - gap_between_segments(*segments)).reshape(len(some), -1)
            depths[some], pairs[some] = overlaps.max(1), overlaps.argmax(1)
        for run, frame, size in COLLISION.breaches(depths):
            mine, theirs = divmod(int(pairs[frame]), len(other.roles))
            involves = one.roles[mine], other.name, other.roles[theirs]
            found.append(COLLISION.finding(one.name, involves, run, frame, size))
    return found


def _meetings(cast: Sequence[Capsules]) -> Iterator[tuple[Capsules, Capsules, Array]]:
    """Pairs whose boxes overlap, and the frames in which they do, without trying every pair."""
    if len(cast) < 2:
        return
    from scipy.spatial import KDTree

    low, high = np.stack([each.low for each in cast], 1), np.stack([each.high for each in cast], 1)
    width = float(norm((high - low)[..., ::2]).max())
    # Frames are stacked in place of height, too far apart for one to reach the next.
    centres = (low + high).astype(np.float64) / 2
    centres[..., 1] = 2 * width * np.arange(len(low))[:, None]
    a, b = KDTree(centres.reshape(-1, 3)).query_pairs(width, output_type="ndarray").T
    low, high = low.reshape(-1, 3), high.reshape(-1, 3)
    overlap = ((low[a] < high[b]) & (low[b] < high[a])).all(1)
    a, b = a[overlap], b[overlap]
    pairs = a % len(cast) * len(cast) + b % len(cast)
    for pair in np.unique(pairs):
        yield cast[pair // len(cast)], cast[pair % len(cast)], a[pairs == pair] // len(cast)
