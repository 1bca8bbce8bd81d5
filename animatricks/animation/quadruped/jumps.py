"""A jump is one arc for the shoulders and a later one for the hips, so the body rears and lands on its forelegs."""

from __future__ import annotations

import math

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.locomotion import RATE
from animatricks.animation.quadruped.profiles import JUMP
from animatricks.animation.quadruped.stepping import PawStep
from animatricks.animation.timeline import Jump, Span, Travel
from animatricks.core.maths import Array, vec

HIGHEST, DEEPEST = 0.8, 1.1  # legs, of what can be jumped
JUMPING_SPEED = 1.45  # over √(g · leg)


def half_width(jump: Jump, leg: float) -> float:
    """Metres from the obstacle's middle at which paws leave the ground, and meet it again."""
    return math.dist(jump.near, jump.far) / 2 + JUMP.take_off * leg + JUMP.take_off_slope * jump.top


def jump_arcs(spans: tuple[Span, ...], times: Array, girdle: Array, leg: float) -> tuple[Array, list[PawStep]]:
    """How far (N,) a girdle that follows this path (3, N) is raised, and its paws' flights."""
    raised, flights = np.zeros(len(times)), []
    for span, jump in ((x, each) for x in spans if isinstance(x.drive, Travel) for each in x.drive.jumps):
        near, far = np.array(jump.near)[:, None], np.array(jump.far)[:, None]
        offset, half = girdle[::2] - (near + far) / 2, half_width(jump, leg)
        along = (offset * vec.unit(far - near)).sum(0)
        during = (times >= span.start) & (times <= span.end) & (vec.length(offset) < 1.5 * half)
        if not during.any() or along[during].min() > -half or along[during].max() < half:
            continue  # it was stopped short
        lift, land = np.interp([-half, half], np.maximum.accumulate(along[during]), times[during]).tolist()
        flights.append(PawStep(lift, land, jump.top))
        peak = max(jump.top - JUMP.tuck * leg, JUMP.least_peak * leg)
        raised += during * peak * (1 - (along / half) ** 2).clip(0)
    return gaussian_filter1d(raised, JUMP.blur * RATE), flights
