"""Thighs that rest on a seat, and do not sink into it.

Laying out fits a body to its seat in one pose. Leaning out, or a foot that is put elsewhere, brings a thigh lower, and
the sitter then rides up on it.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from animatricks.animation.biped.profiles import SEAT
from animatricks.animation.idling import Surroundings, hips_to_pivot, pivot_of
from animatricks.animation.ik import Frame, Handle, relative, two_bone
from animatricks.animation.timeline import LEG, Move
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import Body

_ALONG = np.linspace(0, 0.6, 7, dtype=np.float32)[:, None]  # shares of the thigh
_AHEAD = np.arange(0, 0.7, 0.005)  # metres from the hips, at which the seat is felt for


@dataclass(frozen=True, eq=False)
class SeatContact:
    body: Body
    hips: Handle
    surroundings: Surroundings
    root: Callable[[Array], tuple[Array, Array]]  # position and heading at some times

    def lift(self, hips: Frame, feet: dict[str, Frame], root: Frame, times: Array) -> Array:
        """Metres (T,) by which the hips must rise. The `times` include the end of each of their handle's moves."""
        lift = np.zeros(len(times), np.float32)
        for start, settled, until in self._holds():
            during, index = slice(*np.searchsorted(times, [start, until])), np.searchsorted(times, [settled])
            if during.stop > during.start and (seat := self._seat(_from(root, hips, index)[0][:, 0], settled)):
                fitted, depth = (self._deeper(hips, feet, root, each, seat) for each in (index, during))
                beyond = SEAT.ease * np.logaddexp(0, (depth - max(SEAT.give, fitted[0])) / SEAT.ease)
                lift[during] = curves.soft_limit(
                    SEAT.leverage * beyond, self._headroom(_from(root, hips, during), seat[0])
                )
        return lift

    def _deeper(
        self, hips: Frame, feet: dict[str, Frame], root: Frame, index: Array | slice, seat: tuple[float, float]
    ) -> Array:
        """The depth of whichever thigh is further in."""
        pelvis = _from(root, hips, index)
        return np.asarray(np.max([self._depth(x, pelvis, _from(root, feet[x], index)[0], *seat) for x in feet], 0))

    def _headroom(self, hips: Frame, top: float) -> Array:
        """Metres (T,) that the hips may yet rise. A high seat, or a tilt, may have raised the buttocks already."""
        above = quat.carry(*hips, hips_to_pivot(self.body))[1] - top
        gap = above - (pivot_of(self.body)[1] - self.body.marks["seat"][1])
        return np.asarray((SEAT.most_lift - gap).clip(SEAT.ease / 2, SEAT.most_lift))

    def _holds(self) -> Iterator[tuple[float, float, float]]:
        """When the handle takes the hips, when they have landed and settled, and when it next takes them afresh."""
        grouped = itertools.groupby(self.hips.moves, lambda span: isinstance(span.drive, Move))
        runs = [list(spans)[:2] for is_move, spans in grouped if is_move]
        for run, until in zip(runs, [*(run[0].start for run in runs[1:]), np.inf]):
            first, second = run[0], run[-1]
            settles = first.start < first.end and math.isclose(second.start, first.end, abs_tol=1e-3)
            yield first.start, second.end if settles else first.end, until

    def _seat(self, hips: Array, time: float) -> tuple[float, float] | None:
        """The top and the front edge of what is under the hips (3,), all in the root's frame, which moves with it."""
        time = max(time, float(self.surroundings.times[0]))
        position, heading = self.root(np.array([time]))
        room, (x, y, z) = self.surroundings.room(time, position[:, 0], float(heading[0])), hips.tolist()
        tops = room.tops(np.full(len(_AHEAD), x), z + _AHEAD, y - SEAT.deepest * self.body.leg, y)
        top = float(tops[SEAT.slat_gap > _AHEAD].max())
        return (top, z + float(_AHEAD[np.abs(tops - top) < SEAT.level].max())) if top else None

    def _depth(self, side: str, hips: Frame, ankle: Array, top: float, edge: float) -> Array:
        """Metres (T,) that the underside of a thigh is in the seat."""
        joints, marks, (thigh, shin, foot, _) = self.body.joints, self.body.marks, LEG[side]
        hip = quat.carry(*hips, np.subtract(joints[thigh], joints["hips"]))
        lengths = self.body.distance(thigh, shin), self.body.distance(shin, foot)
        _, rise, run = two_bone(ankle - hip, vec.column(vec.X), *lengths, 0.999)[0]
        buttock, hamstring = joints[thigh][1] - marks["seat"][1], joints[thigh][2] - marks[f"{side}Hamstring"][2]
        flesh, along = np.interp(_ALONG, SEAT.taper, (buttock, hamstring)), lengths[0] * _ALONG
        y, z = hip[1] + along * rise - flesh * run, hip[2] + along * run + flesh * rise
        return np.asarray(np.minimum(top - y, edge - z).max(0))


def _from(root: Frame, frame: Frame, index: Array | slice) -> Frame:
    return relative((root[0][:, index], root[1][:, index]), (frame[0][:, index], frame[1][:, index]))
