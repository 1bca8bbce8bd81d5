"""The targets and weights of IK handles through time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import astuple, fields

import numpy as np

from animatricks.animation.ik.profiles import HANDLE_BLEND
from animatricks.animation.ik.rig import Frame, compose, relative
from animatricks.animation.timeline import (
    ELBOW,
    NO_ASSIST,
    RIVALS,
    ROOT,
    WORLD,
    Load,
    Move,
    Point,
    Release,
    Rotation,
    Span,
    Swivel,
    follow,
    is_simulated,
    position_of,
    recordings,
    rotation_of,
    same_hemisphere,
    takes_over,
)
from animatricks.core.maths import Array, curves, quat, vec

Frames = Callable[[str, Array], Frame]  # the root or a trunk joint, by name, at some times


def _progress(span: Span, drive: Move | Swivel, times: Array) -> Array:
    if drive.duration <= 0:
        return np.ones(len(times), np.float32)
    done = ((np.minimum(times, span.end) - drive.began) / drive.duration).clip(0, 1)
    return curves.minimum_jerk(done + drive.skew * done * (1 - done)).astype(np.float32)


def _in_world(frame: str, local: Frame, span: Span, frames: Frames, times: Array) -> Frame:
    if frame != WORLD:
        return compose(frames(frame, times), local)
    # Once the move is over, a place in the world travels with the body.
    return compose(frames(ROOT, times), relative(frames(ROOT, np.minimum(times, span.end)), local))


def locate(point: Point, span: Span, frames: Frames, times: Array) -> Array:
    return _in_world(point.frame, (vec.column(point.position), quat.identity(1)), span, frames, times)[0]


def _orient(rotation: Rotation, span: Span, frames: Frames, times: Array) -> Array:
    return _in_world(rotation.frame, (vec.column((0, 0, 0)), vec.column(rotation.quaternion)), span, frames, times)[1]


def bow(early: Array, late: Array, share: Array) -> Array:
    """The inner terms of a cubic Bézier curve."""
    return np.asarray(3 * share * (1 - share) * (early * (1 - share) + late * share))


def handle_position(span: Span, frames: Frames, times: Array) -> Array:
    move = span.drive
    assert isinstance(move, Move)
    share = _progress(span, move, times)
    start, target = (locate(point, span, frames, times) for point in (move.start, move.target))
    bowed = bow(vec.column(move.bows[0]), vec.column(move.bows[1]), share)
    position = start + (target - start) * share + quat.rotate(frames(ROOT, times)[1], bowed)
    if move.detour:
        keys = move.began + np.linspace(0, move.duration, len(move.detour))
        position += curves.interpolate(keys, np.array(move.detour, np.float32).T, np.minimum(times, span.end))
    return np.asarray(position)


def handle_rotation(span: Span, frames: Frames, times: Array) -> Array:
    swivel = span.drive
    assert isinstance(swivel, Swivel)
    start, target = (_orient(rotation, span, frames, times) for rotation in (swivel.start, swivel.target))
    return quat.slerp(start, target, _progress(span, swivel, times))


def assist_in(span: Span, times: Array) -> Array:
    if not isinstance(span.drive, Move):
        return np.zeros((len(NO_ASSIST), len(times)), np.float32)
    start, target = (vec.column(assist) for assist in span.drive.assists)
    share, swing = _progress(span, span.drive, times), np.array(span.drive.elbow_bow, np.float32)
    assist = start + (target - start) * share
    assist[ELBOW] += bow(swing, swing, share)
    if detour := span.drive.assist_detour:
        keys = span.drive.began + np.linspace(0, span.drive.duration, len(detour))
        assist += curves.interpolate(keys, np.array(detour, np.float32).T, np.minimum(times, span.end))
    return np.asarray(assist)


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


def blend_time(span: Span, _: Array) -> float:
    drive = span.drive
    if isinstance(drive, Release):
        return drive.blend
    assert isinstance(drive, Move | Swivel)
    # A warp sets out along the joints' own way, and must have the limb before the two part.
    longest = HANDLE_BLEND.slowest / 2 if isinstance(drive, Move) and drive.detour else HANDLE_BLEND.slowest
    return HANDLE_BLEND.to_clip if span.resumed else float(np.clip(drive.duration, HANDLE_BLEND.quickest, longest))


class Handle:
    """One handle's position and rotation channels. A weight says how far each has the limb."""

    def __init__(self, name: str, tracks: dict[str, list[Span]]) -> None:
        self.moves = with_takeovers(position_of(name), tracks)
        self.swivels = with_takeovers(rotation_of(name), tracks)
        self._assist: tuple[Array, Array] | None = None

    def __bool__(self) -> bool:
        return bool(self.moves or self.swivels)

    def weights(self, times: Array) -> tuple[Array, Array]:
        def driving(span: Span, times: Array) -> Array:
            return np.full((1, len(times)), not isinstance(span.drive, Release), np.float32)

        placing, turning = (
            follow(spans, driving, np.zeros((1, 1)), times, blend_time)[0].clip(0, 1)
            for spans in (self.moves, self.swivels)
        )
        return placing, turning

    def assist(self, times: Array) -> Array:
        """(7, T). The hips and the arm ask for the same times, so the answer is shared: do not change it."""
        if self._assist is None or self._assist[0] is not times:
            self._assist = times, follow(self.moves, assist_in, np.zeros((len(NO_ASSIST), 1)), times, blend_time)
        return self._assist[1]

    def load(self, times: Array) -> Array | None:
        """The fields of a `Load` (5, T), which takes effect as its move ends. None if the hand never has one."""
        moves = driving_spans(self.moves)
        if not any(isinstance(span.drive, Move) and span.drive.load for span in moves):
            return None
        values = np.zeros((len(fields(Load)), len(times)), np.float32)
        reached, starts = values[:, :1].copy(), np.searchsorted(times, [*(span.start for span in moves), np.inf])
        for span, first, after in zip(moves, starts, starts[1:]):
            move = span.drive
            assert isinstance(move, Move)
            if move.load or reached.any():
                own = vec.column(astuple(move.load or Load()))
                blended = reached + (own - reached) * _progress(span, move, np.r_[times[first:after], span.end])
                values[:, first:after], reached = blended[:, :-1], blended[:, -1:]
        return values

    def target(self, frames: Frames, times: Array) -> Frame:
        """Where the handle is; while it is being released, where it was."""
        rotation = vec.unit(self._targets(self.swivels, handle_rotation, quat.identity(1), frames, times))
        return self.place(frames, times), rotation

    def place(self, frames: Frames, times: Array) -> Array:
        return self._targets(self.moves, handle_position, np.zeros((3, 1)), frames, times)

    @staticmethod
    def _targets(
        spans: list[Span], value_in: Callable[[Span, Frames, Array], Array], rest: Array, frames: Frames, times: Array
    ) -> Array:
        # A hold that was let go has no say in where the next move starts.
        blends = {}
        for before, span in zip([None, *spans], spans):
            fresh = before is None or (
                isinstance(before.drive, Release) and span.start >= before.start + before.drive.blend
            )
            blends[id(span)] = 0.0 if fresh else blend_time(span, rest)

        def evaluate(span: Span, times: Array) -> Array:
            return value_in(span, frames, times)

        nearest = same_hemisphere if len(rest) == 4 else None
        return follow(driving_spans(spans), evaluate, rest, times, lambda span, _: blends[id(span)], nearest)


def driving_spans(spans: list[Span]) -> list[Span]:
    return [span for span in spans if not isinstance(span.drive, Release)]
