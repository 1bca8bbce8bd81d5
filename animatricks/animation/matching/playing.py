"""The chosen frames as curves: each piece of a take on its own clock, with its cuts inertialised."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.clips import Performer
from animatricks.animation.matching.costs import StepCosts
from animatricks.animation.matching.profiles import PLAY
from animatricks.animation.matching.search import FITTED, Choice
from animatricks.animation.timeline import Release, Span, follow, same_hemisphere
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.capture import CAPTURE_RATE, Capture

_CLOCK_RATE = 120  # keys a second of a piece's clock
_SPARE = 1.0  # seconds that its clock runs on at each end


@dataclass(frozen=True, eq=False)
class Piece:
    """A take, played without a cut."""

    take: Capture
    number: int  # in the repertoire
    start: float
    end: float
    is_cut_to: bool  # from another take, and not handed over from the fitted models
    clock: tuple[Array, Array]  # times, and its frames then; a cycle's count on through its laps

    def values(self, keys: Array, times: Array, convert: Callable[[Array], Array] = np.asarray) -> Array:
        """Keys (..., frames), converted and then interpolated."""
        frames, count = np.interp(times, *self.clock), self.take.frames
        frames = frames if self.take.looped else frames.clip(0, count - 1)
        whole = np.floor(frames).astype(int)
        own = convert(
            keys.take(np.arange(whole.min(), whole.max() + 2), -1, mode="wrap" if self.take.looped else "clip")
        )
        left, share = whole - whole.min(), (frames - whole).astype(np.float32)
        before = own.take(left, -1)
        return np.asarray(before + (own.take(left + 1, -1) - before) * share)

    def rate(self, times: Array) -> Array:
        """Seconds of the take to one of the scene."""
        return np.asarray(np.interp(times, self.clock[0], np.gradient(*self.clock[::-1])) / CAPTURE_RATE)


@dataclass(frozen=True, eq=False)
class Run:
    """Pieces end to end, between two hand-overs. They play on for a margin beyond each."""

    start: float
    end: float
    pieces: tuple[Piece, ...]


def runs_of(costs: StepCosts, choice: Choice) -> list[Run]:
    """One that is under way at an end of the course has no hand-over there."""
    runs = []
    for first, after in curves.runs(choice.node != FITTED):
        cuts = [first, *(first + 1 + np.flatnonzero(choice.is_cut[first + 1 : after])).tolist(), after]
        pieces = [_piece(costs, choice, a, b, a > first) for a, b in itertools.pairwise(cuts)]
        start = pieces[0].start - _SPARE * (first == 0)
        end = pieces[-1].end + _SPARE * (after == len(choice.node))
        pieces[0] = replace(pieces[0], start=pieces[0].start - PLAY.margin)
        pieces[-1] = replace(pieces[-1], end=pieces[-1].end + PLAY.margin)
        runs.append(Run(start, end, tuple(pieces)))
    return runs


def _piece(costs: StepCosts, choice: Choice, first: int, after: int, is_cut_to: bool) -> Piece:
    nodes, node, advances = costs.repertoire, choice.node[first], choice.advance[first:after]
    knots = (choice.numbers[first] - 1 + np.arange(after - first + 1)) * costs.seconds
    frames = nodes.frame[node] - advances[0] + np.r_[0, advances.cumsum()]
    spare = np.array([-advances[0], advances[-1]]) * _SPARE / costs.seconds
    times = np.arange(knots[0] - _SPARE, knots[-1] + _SPARE, 1 / _CLOCK_RATE)
    ends = [knots[0] - _SPARE, knots[-1] + _SPARE]
    played = np.interp(
        times, np.r_[ends[0], knots, ends[1]], np.r_[frames[0] + spare[0], frames, frames[-1] + spare[1]]
    )
    clock = times, gaussian_filter1d(played, PLAY.rate_blur * _CLOCK_RATE, mode="nearest")
    return Piece(nodes.takes[nodes.take[node]], int(nodes.take[node]), knots[0], knots[-1], is_cut_to, clock)


def pieced(pieces: Sequence[Piece], times: Array, values: Callable[[Piece, Array], Array]) -> Array:
    """Each piece's values (..., T) from its start to the next one's, jumps and all."""
    shares = np.split(times, np.searchsorted(times, [piece.start for piece in pieces[1:]]))
    return np.concatenate([values(piece, own) for piece, own in zip(pieces, shares) if len(own)], -1)


def _followed(pieces: Sequence[Piece], times: Array, values: Callable[[Piece, Array], Array], rest: Array) -> Array:
    spans = {Span((), piece.start, piece.end, Release(0.0)): piece for piece in pieces}

    def blend(span: Span, offset: Array) -> Array | float:
        piece = spans[span]
        is_moving = "idle" not in piece.take.kind
        # One time for the whole body, so that its joints arrive together.
        needed = PLAY.quickest_blend + PLAY.blend_per_radian * 2 * float(vec.length(offset).max())
        return min(needed, PLAY.walking_blend if is_moving else PLAY.slowest_blend) * piece.is_cut_to

    def own(span: Span, times: Array) -> Array:
        return values(spans[span], np.minimum(times, span.end))

    return follow(list(spans), own, rest, times, blend, same_hemisphere if len(rest) == 4 else None)


def played_turns(performer: Performer, pieces: Sequence[Piece], roles: Sequence[str], times: Array) -> dict[str, Array]:
    """Local rotations (4, T). A joint that a take lacks is at rest."""
    rest = np.stack([performer.resting(role) for role in roles], 1)

    def turns(piece: Piece, times: Array) -> Array:
        known = piece.take.roles
        index = np.array([known.index(role) if role in known else -1 for role in roles])
        own = piece.values(piece.take.turns, times, lambda keys: quat.unroll(quat.from_rotvec(keys[:, index])))
        return np.where(index[:, None] < 0, rest, own)

    return dict(zip(roles, vec.unit(_followed(pieces, times, turns, rest)).swapaxes(0, 1)))


def played_shift(pieces: Sequence[Piece], times: Array) -> Array:
    """Of the hips, (3, T) in legs."""
    return _followed(pieces, times, lambda piece, own: piece.values(piece.take.shift, own), np.zeros((3, 1)))
