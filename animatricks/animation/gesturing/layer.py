"""All of a character's gestures as one set of curves, which the solver adds to its pose.

A gesture fades as the next one begins, when it is cut short, and when a reach or a clip takes its arm. None of that
looks ahead, so a command that arrives later changes nothing that has been played.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from animatricks.animation.clips import Performer, style_at
from animatricks.animation.gesturing import arms
from animatricks.animation.gesturing.drawing import Drawn, DrawnArm, draw_movement, on_a_seat
from animatricks.animation.gesturing.faces import combined, resting_face
from animatricks.animation.gesturing.features import PITCH, SHIFT, TRUNK_MIRROR, TRUNK_ROWS, TURNS, YAW, head_turn
from animatricks.animation.gesturing.models import Movement, Talk, gesture_model
from animatricks.animation.gesturing.profiles import DRAW, LAYER
from animatricks.animation.gesturing.speech import draw_talk, lasts_for
from animatricks.animation.ik import Rig
from animatricks.animation.timeline import (
    GESTURE,
    HIPS_SHIFT,
    POSTURE,
    ROOT_POSITION,
    STANCE,
    Gesture,
    Move,
    Play,
    Point,
    Release,
    Span,
    is_simulated,
    position_of,
)
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES

_EXPRESSIONS = "aa", "oh", "happy", "surprised"
_BELOW_NECK, _FROM_NECK = slice(0, TURNS["neck"].start), slice(TURNS["neck"].start, TRUNK_ROWS)
_MARGIN = 2  # samples of nothing at each end of the curves


@dataclass(frozen=True, eq=False)
class _Performance:
    where: slice  # of the layer's samples
    drawn: Drawn
    is_talk: bool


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
        self._trunk = self._trunk_curves()
        self._arms = {side: self._arm_curves(side) for side in SIDES}

    def __bool__(self) -> bool:
        return bool(self._drawn)

    def pelvis(self, times: Array, speed: Array) -> tuple[Array, Array]:
        """Its shift in metres and its rotation vector, each (3, T) in the root's frame, at the root's `speed`."""
        rows = self._at(self._trunk[: TURNS["hips"].stop], times) * curves.ramp(speed, *LAYER.standing_speeds)
        shift = LAYER.most_shift * np.tanh(rows[SHIFT] / LAYER.most_shift) * vec.column((1, 0, 1))
        return shift * self._performer.body.leg, LAYER.most_turn * np.tanh(rows[TURNS["hips"]] / LAYER.most_turn)

    def bend_trunk(self, rig: Rig, times: Array) -> None:
        """Adds to the local rotations from the spine up. The eyes go where the head is about to."""
        rows = self._at(self._trunk, times)
        for role in list(TURNS)[1:]:
            rig.bend(role, quat.from_rotvec(rows[TURNS[role]]))
        turn = head_turn(self._trunk)[[YAW, PITCH]]
        ahead = self._at(turn, times + LAYER.eye_lead) * (1 + LAYER.eye_share / 4) - self._at(turn, times)
        # A nod leaves the eyes on whoever it is for.
        ahead = LAYER.most_eye_turn * np.tanh(LAYER.eye_share * ahead * vec.column((1, 0.2)) / LAYER.most_eye_turn)
        for eye in ("leftEye", "rightEye"):
            rig.bend(eye, quat.from_euler(ahead, "YX"))

    def pose_arm(self, rig: Rig, side: str, floor: Array, held: Array | float, times: Array) -> None:
        """Over an arm that is solved and placed. `floor` (T,) is the root's height; `held`, its handle's weight."""
        table, touches = self._arms[side]
        if table.any():
            rows = self._at(table, times)
            rows[arms.SWAY] *= 1 - held
            arms.pose_arm(
                rig, side, rows, floor, [(point, self._at(weight, times)) for point, weight in touches.items()]
            )

    def face(self, driven: dict[str, Array], times: Array) -> dict[str, Array]:
        """The expressions (T,) that clips drive, with those of talk and of the mood beneath them."""
        table = np.zeros((len(_EXPRESSIONS), len(self._times)), np.float32)
        for _, performance, fade in self._faded(self._tracks.get(GESTURE["face"], []), []):
            for name, weights in performance.drawn.face.items():
                table[_EXPRESSIONS.index(name), performance.where] += fade * weights
        talk = dict(zip(_EXPRESSIONS, self._at(table, times).clip(0, 1))) if GESTURE["face"] in self._tracks else {}
        return combined(driven, talk, resting_face(self._performer, self._tracks, times))

    def _model(self, gesture: Gesture) -> Movement | Talk:
        return gesture_model(self._performer.fits, gesture.name)

    def _length(self, gesture: Gesture) -> float:
        model = self._model(gesture)
        return lasts_for(model, gesture) if isinstance(model, Talk) else gesture.duration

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
        index, u = place.astype(int), (place % 1).astype(np.float32)
        a, b, c, d = (table.take(index + step, -1, mode="clip") for step in (-1, 0, 1, 2))
        return np.asarray(b + u / 2 * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a))))

    def _faded(self, spans: list[Span], rivals: list[Span]) -> Iterator[tuple[Gesture, _Performance, Array]]:
        """With the share (samples,) that each has of one channel. `rivals` take it for good once they move."""
        rivals = sorted(rivals, key=lambda span: span.end)
        for index, span in enumerate(spans):
            gesture = span.drive
            if not isinstance(gesture, Gesture) or (performance := self._drawn.get(gesture)) is None:
                continue
            times = self._times[performance.where]
            fade = np.ones(len(times))
            if span.start > gesture.began + 1e-6:
                fade *= curves.ramp(times, span.start, span.start + LAYER.handover)
            cuts = [span.end] * (span.end < gesture.began + gesture.duration - 1e-6)
            cuts += [later.start for later in spans[index + 1 : index + 2]]
            if cuts:
                fade *= curves.ramp(times, min(cuts) + LAYER.handover, min(cuts))
            for rival in rivals[bisect_right(rivals, span.start + 1e-6, key=lambda span: span.end) :]:
                if not len(times) or rival.start > times[-1]:
                    break
                seconds = float(np.clip(rival.end - rival.start, *LAYER.giving_way))
                fade *= curves.ramp(times, rival.start + seconds, rival.start) * (rival.start > span.start + 1e-6)
            yield gesture, performance, fade

    def _whole_body_rivals(self) -> list[Span]:
        """A fall or a change of posture ends any gesture."""
        falls = (span for span in self._tracks.get(HIPS_SHIFT, []) if is_simulated(span))
        return [*falls, *self._tracks.get(POSTURE, [])]

    def _trunk_curves(self) -> Array:
        table = np.zeros((TRUNK_ROWS, len(self._times)), np.float32)
        whole = self._whole_body_rivals()
        for part, rows in (("trunk", _BELOW_NECK), ("head", _FROM_NECK)):
            for gesture, performance, fade in self._faded(self._tracks.get(GESTURE[part], []), whole):
                trunk = performance.drawn.trunk * (TRUNK_MIRROR if gesture.side == "left" else 1)
                table[rows, performance.where] += trunk[rows] * fade * self._still_talking(gesture, performance)
        return table

    def _still_talking(self, gesture: Gesture, performance: _Performance) -> Array | float:
        """What lingers of talk ends when the character looks away for good, or walks off."""
        if not performance.is_talk:
            return 1.0
        end, gaze = gesture.began + gesture.duration - 1e-6, self._tracks.get(position_of("gaze"), [])
        leaving = [
            next((x.start for x in spans[bisect_right(spans, end, key=_start) :][:4] if is_leaving(x)), math.inf)
            for spans, is_leaving in ((gaze, _is_release), (self._tracks.get(ROOT_POSITION, []), bool))
        ]
        if (left := min(leaving)) == math.inf:
            return 1.0
        return curves.ramp(self._times[performance.where], left + LAYER.handover, left)

    def _arm_curves(self, side: str) -> tuple[Array, dict[Point, Array]]:
        """The rows that `arms` names, and the weight of each place that the hand touches."""
        table, touches = np.zeros((arms.ROWS, len(self._times)), np.float32), dict[Point, Array]()
        needing = self._tracks.get(GESTURE[side], [])
        needs = {span.drive for span in needing}
        joining = (x for x in self._tracks.get(GESTURE["trunk"], []) if x.drive not in needs and self._joins(x, side))
        rivals = [x for x in self._tracks.get(position_of(f"{side}_hand"), []) if isinstance(x.drive, Move)]
        rivals += [x for x in self._tracks.get(f"{side}UpperArm", []) if _is_clip(x)]
        spans = sorted([*needing, *joining], key=_start)
        for gesture, performance, fade in self._faded(spans, [*rivals, *self._whole_body_rivals()]):
            if arm := _arm_of(gesture, performance, side):
                fade = fade * arm.presence * self._still_talking(gesture, performance)
                arms.add_to(table[:, performance.where], arm, gesture, fade)
                if gesture.touch and side == gesture.side:
                    weights = touches.setdefault(gesture.touch, np.zeros(len(self._times), np.float32))
                    weights[performance.where] += fade * arm.weight**2
        return table, touches

    def _joins(self, span: Span, side: str) -> bool:
        """Whether an arm that the gesture does not need goes along with it."""
        gesture = span.drive
        if not isinstance(gesture, Gesture) or side not in gesture.free or gesture not in self._drawn:
            return False
        model = self._model(gesture)
        is_masked_out = isinstance(model, Movement) and (side != gesture.side) < model.arms[0]
        return not is_masked_out and _arm_of(gesture, self._drawn[gesture], side) is not None


def _arm_of(gesture: Gesture, performance: _Performance, side: str) -> DrawnArm | None:
    return performance.drawn.arms[side != gesture.side]


def _start(span: Span) -> float:
    return span.start


def _is_release(span: Span) -> bool:
    return isinstance(span.drive, Release)


def _is_clip(span: Span) -> bool:
    return isinstance(span.drive, Play) and not span.drive.beneath and span.drive.clip != STANCE
