"""A hand that keeps hold of something whose path is given, while the body steps and leans to stay with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.profiles import REACH
from animatricks.animation.anims.reach_clearance import plan_elbow
from animatricks.animation.anims.reach_planning import plan_assist
from animatricks.animation.ik import Frame
from animatricks.animation.timeline import (
    ELBOW,
    NO_ASSIST,
    Move,
    Point,
    Rotation,
    Span,
    Swivel,
    position_of,
    rotation_of,
)
from animatricks.core.errors import Source
from animatricks.core.maths import Array, curves, quat, vec

GUIDE_KEYS = np.linspace(0, 1, 49)  # shares of the time
GUIDE_STRIDE = 6  # the trunk's assist is planned at every so many of them


def guided_move(began: float, seconds: float, positions: Array, assists: Array, source: Source | None) -> Move:
    """Through positions (3, N) in the world, with assists (7, N), which are evenly spaced in time."""
    shares = curves.minimum_jerk(np.linspace(0, 1, positions.shape[1]))

    def off_the_line(values: Array) -> tuple[tuple[float, ...], ...]:
        straight = values[:, :1] + (values[:, -1:] - values[:, :1]) * shares
        return tuple(map(tuple, (values - straight).T.astype(float).round(5).tolist()))

    start, target = (Point(vec.as_tuple(positions[:, index])) for index in (0, -1))
    return replace(
        Move(began, seconds, start, target, source=source),
        assists=(tuple(assists[:, 0].tolist()), tuple(assists[:, -1].tolist())),
        detour=tuple((x, y, z) for x, y, z in off_the_line(positions)),
        assist_detour=off_the_line(assists),
    )


def guided_hand(states: Sequence[CharacterState], side: str, palms: Frame) -> tuple[Span, Span]:
    """The hand through its frames at GUIDE_KEYS. `states` are the character's at every GUIDE_STRIDE of them.

    Its rotations must lie on the slerp from the first to the last, by minimum jerk.
    """
    first, end, handle = states[0], states[-1].time, f"{side}_hand"
    positions, rotations = palms
    move = guided_move(first.time, end - first.time, positions, _assists(states, side, palms), first.source)
    turned, turning_to = (Rotation(quat.as_tuple(rotations[:, index])) for index in (0, -1))
    swivel = Swivel(move.began, move.duration, turned, turning_to)
    return Span((position_of(handle),), first.time, end, move), Span((rotation_of(handle),), first.time, end, swivel)


def _assists(states: Sequence[CharacterState], side: str, palms: Frame) -> Array:
    """(7, keys)."""
    planned = [states[0].assists.get(f"{side}_hand", NO_ASSIST)]
    for index, state in enumerate(states[1:], 1):
        palm = palms[0][:, index * GUIDE_STRIDE, None], palms[1][:, index * GUIDE_STRIDE, None]
        assist = planned[0] if state.rough else plan_assist(state, side, *palm)
        planned.append(assist if state.rough else (*assist[:ELBOW], plan_elbow(state, side, palm, assist)))
    keys = np.array(planned).T
    keys[:, 1:-1] = gaussian_filter1d(keys, REACH.guide_blur, mode="nearest")[:, 1:-1]
    at = GUIDE_KEYS[::GUIDE_STRIDE]
    return curves.hermite(at, keys, curves.spline_slopes(at, keys), GUIDE_KEYS)
