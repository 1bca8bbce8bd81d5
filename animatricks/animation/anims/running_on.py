"""One Anim that begins before another has ended, so that the body does not come to a stop between them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Anim
from animatricks.animation.locomotion import joined
from animatricks.animation.timeline import Span, Timeline, Travel, Turn
from animatricks.core.maths import curves

_MOST_OVERLAP = 0.4  # seconds, of two moves of the root; more would cut the corner between them
_STILL_TO_TURN, _LOOKS = math.radians(55), 13  # the most when the second begins, and the instants that are tried


@dataclass(frozen=True)
class RunOn(Anim):
    """The second is laid out from where the first ends. If its path sets off early, the two velocities add up."""

    first: Anim
    second: Anim
    seconds: float  # of the overlap, at most

    def lay_out(self, state: CharacterState) -> Timeline:
        first = self.first.lay_out(state)
        if first.end > state.horizon:
            return first
        rest, soonest = state.after(first), max(first.end - self.seconds / state.tempo, state.time)
        if soonest >= first.end:
            second = self.second.lay_out(rest)
            return Timeline((*first.spans, *second.spans), second.end)
        slowing, began = next(reversed(root_moves(first.spans)), None), having_come_round(rest, soonest)
        second = ahead_of_rest(self.second, rest, began)
        if slowing and (own := root_moves(second.spans)) and (too_soon := root_free_at(slowing) - own[0].start) > 1e-6:
            second = ahead_of_rest(self.second, rest, began + too_soon)
        earlier, later = list(first.spans), without_idle_turns(second.spans, state.time, first.end)
        if slowing and (own := root_moves(second.spans)) and own[0].start < slowing.end - 1e-6:
            earlier = without_idle_turns(first.spans, own[0].start, first.end)
            if isinstance(slowing.drive, Travel) and isinstance(own[0].drive, Travel):
                later = [joined(slowing.drive, x, x.start) if x is own[0] else x for x in later]
        return Timeline((*earlier, *later), max(first.end, second.end))


def ahead_of_rest(anim: Anim, rest: CharacterState, time: float, heading: float | None = None) -> Timeline:
    """From the place where the body will come to rest, but from an earlier time, and perhaps facing another way."""
    if time >= rest.time and heading is None:
        return anim.lay_out(rest)
    return anim.lay_out(rest.but(time=time).standing_at(rest.root[0], rest.root[1] if heading is None else heading))


def having_come_round(rest: CharacterState, soonest: float) -> float:
    """From when the body faces nearly as it will at rest. An earlier reach could go through the trunk."""
    times = np.linspace(soonest, rest.time, _LOOKS).tolist()
    askew = (abs(float(curves.wrap_angle(rest.root_at(x)[1] - rest.root[1]))) > _STILL_TO_TURN for x in times[-2::-1])
    return next((later for later, is_askew in zip(times[:0:-1], askew) if is_askew), soonest)


def root_moves(spans: Iterable[Span]) -> list[Span]:
    moves = (x for x in spans if isinstance(x.drive, Travel | Turn) and x.end > x.start + 1e-6)
    return sorted(moves, key=lambda span: span.start)


def root_free_at(slowing: Span) -> float:
    """When the root may begin its next move. A turn on the spot is finished first."""
    overlap = min(_MOST_OVERLAP, (slowing.end - slowing.start) / 2)
    return slowing.end - overlap * isinstance(slowing.drive, Travel)


def is_idle_turn(span: Span) -> bool:
    return isinstance(span.drive, Turn) and span.end <= span.start + 1e-6


def without_idle_turns(spans: Iterable[Span], since: float, until: float) -> list[Span]:
    """A turn by no angle would fix the heading while a path is still changing it."""
    return [x for x in spans if not (is_idle_turn(x) and since <= x.start <= until)]
