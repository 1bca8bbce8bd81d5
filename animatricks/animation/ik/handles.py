"""The targets and weights of IK handles through time."""

from __future__ import annotations

from dataclasses import astuple, fields
from functools import cached_property

import numpy as np

from animatricks.animation.ik.motions import Frames, Motions
from animatricks.animation.ik.profiles import HANDLE_BLEND
from animatricks.animation.ik.rig import Frame
from animatricks.animation.timeline import (
    NO_ASSIST,
    RIVALS,
    EvaluateAll,
    Follower,
    Load,
    Move,
    Release,
    Span,
    Swivel,
    is_simulated,
    position_of,
    recordings,
    rotation_of,
    same_hemisphere,
    takes_over,
)
from animatricks.core.maths import Array, quat, vec


def handle_position(span: Span, frames: Frames, times: Array) -> Array:
    return Motions([span]).positions(np.zeros(len(times), int), frames, times)


def handle_rotation(span: Span, frames: Frames, times: Array) -> Array:
    return Motions([span]).rotations(np.zeros(len(times), int), frames, times)


def assist_in(span: Span, times: Array) -> Array:
    if not isinstance(span.drive, Move):
        return np.zeros((len(NO_ASSIST), len(times)), np.float32)
    return Motions([span]).assists(np.zeros(len(times), int), times)


def with_takeovers(channel: str, tracks: dict[str, list[Span]]) -> list[Span]:
    """A handle channel's spans, with a release wherever a clip takes its limb."""
    if channel not in tracks:
        return []
    taking = {span.start: span for joint in RIVALS[channel] for span in tracks.get(joint, []) if takes_over(span)}
    # A contact clip sets out from the pose that the handle has made, and lets it go at once.
    at_once = {span.start for span in tracks[channel] if span.drive == Release(0.0)}
    fading = (start for start, span in taking.items() if start not in at_once or not _is_contact_clip(span))
    releases = [Span((channel,), start, start, Release(HANDLE_BLEND.to_clip)) for start in fading]
    spans: list[Span] = []
    for span in sorted([*releases, *tracks[channel]], key=lambda span: span.start):
        if not isinstance(span.drive, Release) or (spans and not isinstance(spans[-1].drive, Release)):
            spans.append(span)
    return spans


def _is_contact_clip(span: Span) -> bool:
    return bool(recordings([span])) and not is_simulated(span)


def _blend_time(span: Span) -> float:
    drive = span.drive
    if isinstance(drive, Release):
        return drive.blend
    assert isinstance(drive, Move | Swivel)
    # A warp sets out along the joints' own way, and must have the limb before the two part.
    longest = HANDLE_BLEND.slowest / 2 if isinstance(drive, Move) and drive.detour else HANDLE_BLEND.slowest
    return HANDLE_BLEND.to_clip if span.resumed else min(max(drive.duration, HANDLE_BLEND.quickest), longest)


class _Channel:
    """A handle's moves, or its swivels, with the releases between them."""

    def __init__(self, spans: list[Span]) -> None:
        self._spans, self.driving = spans, driving_spans(spans)

    @cached_property
    def motions(self) -> Motions:
        return Motions(self.driving)

    @cached_property
    def _numbers(self) -> Array:
        """Of each span among the `motions`; -1 for a release."""
        drives = np.array([not isinstance(span.drive, Release) for span in self._spans], bool)
        return np.where(drives, drives.cumsum() - 1, -1)

    @cached_property
    def _through_releases(self) -> Follower:
        return Follower(self._spans, [_blend_time(span) for span in self._spans])

    @cached_property
    def targets(self) -> Follower:
        """Of the `motions` alone. A hold that was let go has no say in where the next move starts."""
        blends = []
        for before, span in zip([None, *self._spans], self._spans):
            fresh = before is None or (
                isinstance(before.drive, Release) and span.start >= before.start + before.drive.blend
            )
            if not isinstance(span.drive, Release):
                blends.append(0.0 if fresh else _blend_time(span))
        return Follower(self.driving, blends)

    def weight(self, times: Array) -> Array:
        if not self._spans:
            return np.zeros(len(times), np.float32)
        drives = (self._numbers >= 0).astype(np.float32)[None]
        weight = self._through_releases.at(lambda which, _: drives.take(which, 1), np.zeros((1, 1)), times)
        return np.asarray(weight[0].clip(0, 1))

    def while_driven(self, evaluate: EvaluateAll, width: int, times: Array) -> Array:
        """(width, T): what `evaluate` makes of the `motions`, fading to zero with each release."""

        def or_zero(which: Array, times: Array) -> Array:
            numbers = self._numbers[which]
            driven = np.flatnonzero(numbers >= 0)
            values = evaluate(numbers[driven], times[driven])
            result = np.zeros((width, len(times)), values.dtype)
            for row, component in zip(result, values):
                row[driven] = component
            return result

        return self._through_releases.at(or_zero, np.zeros((width, 1)), times)


class Handle:
    """One handle's position and rotation channels. A weight says how far each has the limb."""

    def __init__(self, name: str, tracks: dict[str, list[Span]]) -> None:
        self.moves = with_takeovers(position_of(name), tracks)
        self.swivels = with_takeovers(rotation_of(name), tracks)
        self.placing, self._turning = _Channel(self.moves), _Channel(self.swivels)
        self._assist: tuple[Array, Array] | None = None
        self._weights: tuple[Array, tuple[Array, Array]] | None = None

    def __bool__(self) -> bool:
        return bool(self.moves or self.swivels)

    def weights(self, times: Array) -> tuple[Array, Array]:
        """Several passes ask for the same times, so the answer is shared: do not change it."""
        if self._weights is None or self._weights[0] is not times:
            self._weights = times, (self.placing.weight(times), self._turning.weight(times))
        return self._weights[1]

    def assist(self, times: Array) -> Array:
        """(7, T). The hips and the arm ask for the same times, so the answer is shared: do not change it."""
        if self._assist is None or self._assist[0] is not times:
            self._assist = times, self.placing.while_driven(self.placing.motions.assists, len(NO_ASSIST), times)
        return self._assist[1]

    def load(self, times: Array) -> Array | None:
        """The fields of a `Load` (5, T), which takes effect as its move ends. None if the hand never has one."""
        moves = self.placing.driving
        if not any(isinstance(span.drive, Move) and span.drive.load for span in moves):
            return None
        values = np.zeros((len(fields(Load)), len(times)), np.float32)
        reached, starts = values[:, :1].copy(), np.searchsorted(times, [*(span.start for span in moves), np.inf])
        for number, (span, first, after) in enumerate(zip(moves, starts, starts[1:])):
            move = span.drive
            assert isinstance(move, Move)
            if move.load or reached.any():
                own = vec.column(astuple(move.load or Load()))
                during = np.append(times[first:after], span.end)
                blended = reached + (own - reached) * self.placing.motions.progress(
                    np.full(len(during), number), during
                )
                values[:, first:after], reached = blended[:, :-1], blended[:, -1:]
        return values

    def target(self, frames: Frames, times: Array) -> Frame:
        """Where the handle is; while it is being released, where it was."""

        def rotations(which: Array, times: Array) -> Array:
            return self._turning.motions.rotations(which, frames, times)

        rotation = vec.unit(self._turning.targets.at(rotations, quat.identity(1), times, same_hemisphere))
        return self.place(frames, times), rotation

    def place(self, frames: Frames, times: Array) -> Array:
        def positions(which: Array, times: Array) -> Array:
            return self.placing.motions.positions(which, frames, times)

        return self.placing.targets.at(positions, np.zeros((3, 1)), times)


def driving_spans(spans: list[Span]) -> list[Span]:
    return [span for span in spans if not isinstance(span.drive, Release)]
