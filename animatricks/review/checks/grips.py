"""Things that move, or hang in the air, with nobody holding them; and hands that take them beside the grip."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.body import SIDES, SIGN
from animatricks.review.checks.figure import Figure, is_hand
from animatricks.review.checks.findings import Finding, Rule, runs
from animatricks.review.checks.geometry import gap_to_box, norm, transformed, unit
from animatricks.review.checks.ground import ShotGround
from animatricks.review.checks.things import CheckedObject

ADRIFT = Rule("grip", "{} moves with no hand on it", 0.02)
UNTOUCHED = Rule("grip", "{} moves with nobody touching it", 0.02)
FLOATING = Rule("grip", "{} hangs in the air", 0.02)
MISSED = Rule("grip", "the palm is off the grip of {}", 0.03)
_TOUCHING = 0.03  # metres from a sampled point of skin
_CREEP = 0.01  # m/s: anything slower is at rest
_PALM_ALONG, _PALM_BELOW = 0.7, 0.17  # in lengths from the wrist to the middle knuckle


class _Contact:
    """Who is nearest to one thing, frame by frame."""

    def __init__(self, frames: int) -> None:
        self.skin, self.palm = np.full(frames, np.inf), np.full(frames, np.inf)  # metres to the thing, and its grip
        self.who: Array = np.full(frames, None, object)

    @property
    def held(self) -> Array:
        return np.asarray(self.skin < _TOUCHING)


class GripCheck:
    """Told of each character in turn, and then asked for its findings."""

    def __init__(self, things: Sequence[CheckedObject], ground: ShotGround, fps: float) -> None:
        self._things, self._ground, self._fps = things, ground, fps
        self._contacts = {thing: _Contact(len(thing.steps)) for thing in things if thing.moves or thing.is_prop}

    def notice(self, figure: Figure, thing: CheckedObject, frames: Array) -> None:
        """`frames` are those in which the two are near."""
        if thing not in self._contacts:
            return
        contact = self._contacts[thing]
        if thing.is_prop:
            skin, boxes = figure.skin[:, figure.points_of(is_hand)], [(thing.low, thing.high)]
        else:
            skin, boxes = figure.skin, [(piece.low, piece.high) for piece in thing.pieces]
            frames = frames[thing.steps[frames] > 0]
        points = thing.local(skin[frames], frames)
        for low, high in boxes:
            gaps = gap_to_box(points, low, high).min(1, initial=np.inf)
            contact.who[frames[gaps < contact.skin[frames]]] = figure.name
            contact.skin[frames] = np.minimum(contact.skin[frames], gaps)
        if thing.grip is not None:
            for palm in _palms(figure, frames):
                contact.palm[frames] = np.minimum(contact.palm[frames], norm(palm - thing.grip[frames]))

    def handler(self, thing: CheckedObject, frame: int) -> str | None:
        """Whoever touches it nearest in time to this frame, or else is beside it then."""
        contact = self._contacts[thing]
        touched = np.flatnonzero(contact.held)
        name: str | None = contact.who[touched[np.abs(touched - frame).argmin()] if len(touched) else frame]
        return name

    def findings(self) -> list[Finding]:
        return [
            rule.finding(self.handler(thing, frame), (thing.name,), run, frame, size)
            for thing in self._contacts
            for rule, run, frame, size in self._measures(thing)
            if size > rule.limit
        ]

    def _measures(self, thing: CheckedObject) -> Iterator[tuple[Rule, range, int, float]]:
        contact, moving = self._contacts[thing], thing.steps > _CREEP / self._fps
        free = ~contact.held
        for run in runs(moving & free & np.r_[True, free[:-1]]):
            if not self._rides(thing, run):
                yield ADRIFT if thing.is_prop else UNTOUCHED, run, run.start, thing.steps[run].sum()
        if not thing.is_prop:
            return
        for run in runs(free & ~moving, bridged=1):
            if len(run) > 1:
                yield FLOATING, run, run.start, min(self._drop(thing, frame) for frame in (run[0], run[-1]))
        for run in runs(~free):
            if moving[run].any():
                start = run.start + int(moving[run].argmax())
                # What is in hand as the shot opens was gripped earlier, and may have been shifted since.
                is_in_hand = run.start == 0 and (start <= 1 or self._drop(thing, 0) > FLOATING.limit)
                if not is_in_hand and np.isfinite(miss := contact.palm[max(start - 1, 0) : start + 1].min()):
                    yield MISSED, range(start, start + 1), start, miss

    def _rides(self, thing: CheckedObject, run: range) -> bool:
        """Whether it lies on another thing that moves, as a cup does on a tray, or is a part of one."""
        movers = [other for other in self._contacts if other.steps[run].all()]
        if thing.is_part and any(other.name == thing.name and not other.is_part for other in movers):
            return True
        frames = run[0], run[len(run) // 2], run[-1]
        return all(_drop_onto(movers, thing, frame) <= FLOATING.limit for frame in frames)

    def _drop(self, thing: CheckedObject, frame: int) -> float:
        """How far it would fall."""
        to_ground = self._ground.clearance(transformed(thing.matrices[frame], thing.vertices)).min()
        return min(float(to_ground), _drop_onto(self._things, thing, frame))


def _drop_onto(others: Sequence[CheckedObject], thing: CheckedObject, frame: int) -> float:
    points = transformed(thing.matrices[frame], thing.vertices)
    low, high, drop = points.min(0), points.max(0), np.inf

    def is_under(lows: Array, highs: Array) -> Array:
        return np.asarray(((lows <= high) & (highs >= low))[..., ::2].all(-1) & (lows[..., 1] < low[1] + 1e-4))

    for other in others:
        if other is not thing and is_under(other.bounds[0][frame], other.bounds[1][frame]):
            lows, highs = other.piece_bounds(frame)
            drop = min(drop, (low[1] - highs[is_under(lows, highs), 1]).min(initial=np.inf))
    return float(drop)


def _palms(figure: Figure, frames: Array) -> Iterator[Array]:
    """(frames, 3) for each hand that has the knuckles to tell where its palm is."""
    for side in SIDES:
        roles = [side + role for role in ("Hand", "IndexProximal", "MiddleProximal", "LittleProximal")]
        if all(role in figure.joints for role in roles):
            wrist, index, middle, little = (figure.position(role)[frames] for role in roles)
            along = middle - wrist
            below = SIGN[side] * unit(np.cross(along, index - little))
            yield wrist + _PALM_ALONG * along + _PALM_BELOW * norm(along)[:, None] * below
