"""All of a character's gestures as one set of curves, which the solver adds to its pose."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from animatricks.animation.clips import Performer, style_at
from animatricks.animation.gesturing import arms, fading
from animatricks.animation.gesturing.drawing import Drawn, draw_movement, on_a_seat
from animatricks.animation.gesturing.faces import combined, resting_face
from animatricks.animation.gesturing.fading import Rivals, own_share
from animatricks.animation.gesturing.features import (
    PITCH,
    SHIFT,
    TRUNK_MIRROR,
    TRUNK_ROWS,
    TURNS,
    YAW,
    head_turn,
)
from animatricks.animation.gesturing.models import Movement, Talk, gesture_model
from animatricks.animation.gesturing.profiles import DRAW, LAYER
from animatricks.animation.gesturing.speech import LINGERING, draw_talk
from animatricks.animation.ik import Frame, Rig
from animatricks.animation.timeline import (
    GESTURE,
    SPINE,
    Gesture,
    Point,
    Span,
)
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES

_EXPRESSIONS = "aa", "oh", "happy", "surprised"
_BELOW_NECK, _FROM_NECK = slice(0, TURNS["neck"].start), slice(TURNS["neck"].start, TRUNK_ROWS)
_SITTING_UP = {"spine": -0.6, "chest": -0.4, "neck": 0.3, "head": 0.3}  # shares of the angle
_LATER = 1e-3  # seconds; a rival that starts with a gesture was settled by `par`
_MARGIN = 2  # samples of nothing at each end of the curves


@dataclass(frozen=True, eq=False)
class _Performance:
    where: slice  # of the layer's samples
    drawn: Drawn
    is_talk: bool


@dataclass(frozen=True, eq=False)
class _Share:
    """What one span has of a performance."""

    span: Span
    gesture: Gesture
    where: slice
    times: Array
    drawn: Drawn
    fade: Array


class GestureLayer:
    """It is false if there are no gestures. The curves are right from `since` on."""

    def __init__(self, performer: Performer, tracks: dict[str, list[Span]], since: float = 0.0) -> None:
        self._performer, self._tracks = performer, tracks
        spans = [span for channel in GESTURE.values() for span in tracks.get(channel, ())]
        gestures = {x.drive: x for x in spans if isinstance(x.drive, Gesture) and x.drive.duration > 0}
        ends = {gesture: gesture.began + self._length(gesture) for gesture in gestures}
        self._first = math.floor(max(min((x.began for x in ends), default=0.0), since - 1) * DRAW.rate) - _MARGIN
        last = max(math.ceil(max(ends.values(), default=0.0) * DRAW.rate), self._first) + _MARGIN
        self._times = np.arange(self._first, last + 1) / DRAW.rate
        self._drawn = {x: self._draw(x, end) for x, end in ends.items() if end > self._times[0]}
        self._departures = Rivals(fading.departures(tracks))
        self._trunk, self._sitting_up = self._trunk_curves()
        self._arms = {side: self._arm_curves(side) for side in SIDES}

    def __bool__(self) -> bool:
        return bool(self._drawn)

    def pelvis(self, times: Array, speed: Array) -> tuple[Array, Array]:
        """Its shift in metres and its rotation vector, each (3, T) in the root's frame, at the root's `speed`."""
        rows = self._at(self._trunk[: TURNS["hips"].stop], times) * curves.ramp(speed, *LAYER.standing_speeds)
        shift = curves.soft_limit(rows[SHIFT], LAYER.most_shift) * vec.column((1, 1, LAYER.fore_and_aft))
        shift[1] = shift[1].clip(0)  # it may straighten the knees, but not bend them
        return shift * self._performer.body.leg, curves.soft_limit(rows[TURNS["hips"]], LAYER.most_turn)

    def bend_trunk(self, rig: Rig, times: Array) -> None:
        """Adds to the local rotations from the spine up. The eyes go where the head is about to."""
        rows = self._at(self._trunk, times)
        if self._sitting_up.any():
            rising = self._at(self._sitting_up, times) * np.maximum(_stoop(rig) - LAYER.upright, 0.0)
            for role, part in _SITTING_UP.items():
                rows[TURNS[role].start + PITCH] += part * rising
        for role in list(TURNS)[1:]:
            rig.bend(role, quat.from_rotvec(rows[TURNS[role]]))
        for side, (table, _) in self._arms.items():
            if table[arms.SHRUG].any():
                arms.shrug(rig, side, self._at(table[arms.SHRUG], times))
        turn = head_turn(self._trunk)[[YAW, PITCH]]
        ahead = self._at(turn, times + LAYER.eye_lead) * (1 + LAYER.eye_share / 4) - self._at(turn, times)
        # A nod leaves the eyes on whoever it is for.
        ahead = curves.soft_limit(LAYER.eye_share * ahead * vec.column((1, 0.2)), LAYER.most_eye_turn)
        for eye in ("leftEye", "rightEye"):
            rig.bend(eye, quat.from_euler(ahead, "YX"))

    def pose_arm(self, rig: Rig, side: str, root: Frame, held: Array, rested: Array, times: Array) -> None:
        """Over an arm that is solved and placed. The weights (T,) are of its handle or swing, and of its idle pose."""
        table, touches = self._arms[side]
        if table.any():
            rows = self._at(table, times)
            rows[arms.SWAY] *= 1 - np.maximum(held, rested)
            touching = [(point, self._at(weight, times)) for point, weight in touches.items()]
            arms.pose_arm(rig, side, rows, root, touching)

    def face(self, driven: dict[str, Array], times: Array) -> dict[str, Array]:
        """The expressions (T,) that clips drive, with those of talk and of the mood beneath them."""
        table = np.zeros((len(_EXPRESSIONS), len(self._times)), np.float32)
        for share in self._faded(self._tracks.get(GESTURE["face"], [])):
            for name, weights in share.drawn.face.items():
                table[_EXPRESSIONS.index(name), share.where] += share.fade * weights
        talk = dict(zip(_EXPRESSIONS, self._at(table, times).clip(0, 1))) if GESTURE["face"] in self._tracks else {}
        return combined(driven, talk, resting_face(self._performer, self._tracks, times))

    def _model(self, gesture: Gesture) -> Movement | Talk:
        return gesture_model(self._performer.fits, gesture.name)

    def _length(self, gesture: Gesture) -> float:
        return gesture.duration + LINGERING * isinstance(self._model(gesture), Talk)

    def _draw(self, gesture: Gesture, end: float) -> _Performance:
        where, model = slice(*self._times.searchsorted([gesture.began, end])), self._model(gesture)
        elapsed = self._times[where] - gesture.began
        if isinstance(model, Movement):
            drawn = draw_movement(model, gesture, elapsed)
        else:
            drawn = draw_talk(model, gesture, style_at(self._performer, self._tracks, gesture.began), elapsed)
        return _Performance(where, on_a_seat(drawn) if gesture.seated else drawn, isinstance(model, Talk))

    def _at(self, table: Array, times: Array) -> Array:
        """Catmull-Rom interpolation of (..., samples)."""
        place = (times * DRAW.rate - self._first).clip(0, table.shape[-1] - 1)
        index = place.astype(int)
        u = (place - index).astype(np.float32)
        a, b, c, d = (table.take(index + step, -1, mode="clip") for step in (-1, 0, 1, 2))
        return np.asarray(b + u / 2 * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a))))

    def _faded(self, spans: list[Span]) -> Iterator[_Share]:
        """The gestures of one channel."""
        for span, following in zip(spans, [*spans[1:], None]):
            if isinstance(gesture := span.drive, Gesture) and (performance := self._drawn.get(gesture)):
                times = self._times[performance.where]
                fade = own_share(span, following, times)
                if performance.is_talk:  # what lingers of it ends when the character turns to something else
                    fade = fade * self._departures.leave(span.end, times)
                yield _Share(span, gesture, performance.where, times, performance.drawn, fade)

    def _trunk_curves(self) -> tuple[Array, Array]:
        """The trunk's rows, and the share of a stoop that is undone."""
        sitting_up = np.zeros(len(self._times), np.float32)
        table, rivals = np.zeros((TRUNK_ROWS, len(self._times)), np.float32), Rivals(fading.upheavals(self._tracks))
        for part, rows in (("trunk", _BELOW_NECK), ("head", _FROM_NECK)):
            for share in self._faded(self._tracks.get(GESTURE[part], [])):
                trunk = share.drawn.trunk * (TRUNK_MIRROR if share.gesture.side == "left" else 1)
                fade = share.fade * rivals.leave(share.span.start + _LATER, share.times)
                table[rows, share.where] += trunk[rows] * fade
                sitting_up[share.where] += share.drawn.sitting_up * fade * (part == "trunk" and share.gesture.seated)
        return table, sitting_up

    def _arm_curves(self, side: str) -> tuple[Array, dict[Point, Array]]:
        """The rows that `arms` names, and the weight of each place that the hand touches."""
        table, touches = np.zeros((arms.ROWS, len(self._times)), np.float32), dict[Point, Array]()
        tracks, needing = self._tracks, self._tracks.get(GESTURE[side], [])
        needs = {span.drive for span in needing}
        joining = (x for x in tracks.get(GESTURE["trunk"], []) if x.drive not in needs and self._joins(x, side))
        urgent = Rivals([*fading.reaches(tracks, side), *fading.falls(tracks)])
        others = Rivals([*fading.reaches(tracks, side), *fading.arm_clips(tracks, side), *fading.upheavals(tracks)])
        for share in self._faded(sorted([*needing, *joining], key=fading.start_of)):
            gesture, span, times = share.gesture, share.span, share.times
            if (arm := share.drawn.arms[side != gesture.side]) is None:
                continue
            if gesture in needs:
                left = np.minimum(urgent.leave(span.start + _LATER, times), others.leave(span.end, times))
            else:
                left = np.multiply(others.leave(span.start + _LATER, times), others.finish(span.start, times))
            arms.add_to(table[:, share.where], arm, gesture, fade := share.fade * left * arm.presence)
            if gesture.touch and side == gesture.side:
                weights = touches.setdefault(gesture.touch, np.zeros(len(self._times), np.float32))
                weights[share.where] += fade * arm.weight**2
        arms.mark_beginnings(table, DRAW.rate)
        return table, touches

    def _joins(self, span: Span, side: str) -> bool:
        """Whether an arm that the gesture does not need goes along with it."""
        gesture = span.drive
        if not isinstance(gesture, Gesture) or side not in gesture.free or gesture not in self._drawn:
            return False
        model, rank = self._model(gesture), int(side != gesture.side)
        is_masked_out = isinstance(model, Movement) and rank < model.arms[0]
        return not is_masked_out and self._drawn[gesture].drawn.arms[rank] is not None


def _stoop(rig: Rig) -> Array:
    """Radians (T,) by which the upper chest is tipped forwards."""
    chest = quat.multiply(rig.rotations["hips"], *(rig.local[role] for role in SPINE))
    return np.asarray(-np.arcsin(quat.rotate(chest, vec.Z)[1].clip(-1, 1)))
