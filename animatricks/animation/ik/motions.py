"""The moves or swivels of one handle as columns of figures, so that a whole take of them is evaluated at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from animatricks.animation.ik.rig import Frame
from animatricks.animation.timeline import ELBOW, ROOT, WORLD, Move, Span, Swivel
from animatricks.core.maths import Array, curves, quat

Frames = Callable[[str, Array], Frame]  # the root or a trunk joint, by name, at some times


def bow(early: Array, late: Array, share: Array) -> Array:
    """The inner terms of a cubic Bézier curve."""
    return np.asarray(3 * share * (1 - share) * (early * (1 - share) + late * share))


class Motions:
    """Each method takes `which` span (N,) is meant at each of the `times` (N,). Past its end, a span holds."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self._drives = [span.drive for span in spans if isinstance(span.drive, Move | Swivel)]
        self._moves = [drive for drive in self._drives if isinstance(drive, Move)]
        self._swivels = [drive for drive in self._drives if isinstance(drive, Swivel)]
        rows = [(x.began, x.duration, x.skew, span.end) for span, x in zip(spans, self._drives, strict=True)]
        self._began, self.durations, self._skews, self._ends = np.array(rows, float).reshape(-1, 4).T

    def elapsed(self, which: Array, times: Array) -> Array:
        return np.asarray(np.minimum(times, self._ends[which]) - self._began[which])

    def progress(self, which: Array, times: Array) -> Array:
        durations = self.durations[which]
        done = np.divide(self.elapsed(which, times), durations, np.ones(len(times)), where=durations > 0).clip(0, 1)
        return curves.minimum_jerk(done + self._skews[which] * done * (1 - done)).astype(np.float32)

    def ends(self, which: Array, frames: Frames, times: Array) -> Iterator[Array]:
        """In the world, where each sets out from and then where it goes: places (3, N), or rotations (4, N)."""
        for names, codes, values in self._ends_in_frames:
            own, parts = codes[which], []
            for code, name in enumerate(names):
                if len(index := np.flatnonzero(own == code)):
                    spans = which[index]
                    parts.append(
                        (index, _in_world(name, values.take(spans, 1), self._ends[spans], frames, times[index]))
                    )
            result = np.empty((len(values), len(times)), np.result_type(np.float32, *(part for _, part in parts)))
            for index, part in parts:
                for row, component in zip(result, part):
                    row[index] = component
            yield result

    def positions(self, which: Array, frames: Frames, times: Array) -> Array:
        share, (start, target) = self.progress(which, times), self.ends(which, frames, times)
        bows = self._bows.take(which, 2)
        position = start + (target - start) * share + quat.rotate(frames(ROOT, times)[1], bow(bows[0], bows[1], share))
        return self._with_detours(position, [move.detour for move in self._moves], which, times)

    def rotations(self, which: Array, frames: Frames, times: Array) -> Array:
        start, target = self.ends(which, frames, times)
        return quat.slerp(start, target, self.progress(which, times))

    def assists(self, which: Array, times: Array) -> Array:
        """(7, N)."""
        (start, target), swings = self._assists
        share, swing = self.progress(which, times), swings[which]
        assist = start.take(which, 1) + (target - start).take(which, 1) * share
        assist[ELBOW] += bow(swing, swing, share)
        return self._with_detours(assist, [move.assist_detour for move in self._moves], which, times)

    def _with_detours(
        self, values: Array, detours: Sequence[Sequence[Sequence[float]]], which: Array, times: Array
    ) -> Array:
        for number, detour in enumerate(detours):
            if detour:
                index = np.flatnonzero(which == number)
                keys = self._began[number] + np.linspace(0, self.durations[number], len(detour))
                held = np.minimum(times[index], self._ends[number])
                values[:, index] += curves.interpolate(keys, np.array(detour, np.float32).T, held)
        return values

    @cached_property
    def _bows(self) -> Array:
        """(2, 3, spans)."""
        return np.array([move.bows for move in self._moves], np.float32).transpose(1, 2, 0).copy()

    @cached_property
    def _assists(self) -> tuple[Array, Array]:
        """(2, 7, spans), and the elbow's bow (spans,)."""
        ends = np.array([move.assists for move in self._moves], np.float32).transpose(1, 2, 0).copy()
        return ends, np.array([move.elbow_bow for move in self._moves], np.float32)

    @cached_property
    def _ends_in_frames(self) -> list[tuple[list[str], Array, Array]]:
        """For the starts and for the targets: the frames' names, which one each span uses, and its value in that."""
        pairs = [[(x.frame, x.position) for x in (move.start, move.target)] for move in self._moves]
        turns = [[(x.frame, x.quaternion) for x in (swivel.start, swivel.target)] for swivel in self._swivels]
        found = []
        for ends in zip(*pairs, *turns):
            used, values = zip(*ends)
            names = list(dict.fromkeys(used))
            found.append((names, np.array([names.index(name) for name in used]), np.array(values, np.float32).T.copy()))
        return found


def _in_world(name: str, local: Array, ends: Array, frames: Frames, times: Array) -> Array:
    """Places (3, N) or rotations (4, N) of a frame. Once its move has ended, one in the world travels with the body."""
    is_place = len(local) == 3
    if name == WORLD:
        origin, rotation = frames(name := ROOT, np.minimum(times, ends))
        undo = quat.inverse(rotation)
        local = quat.rotate(undo, local - origin) if is_place else quat.multiply(undo, local)
    origin, rotation = frames(name, times)
    return quat.carry(origin, rotation, local) if is_place else quat.multiply(rotation, local)
