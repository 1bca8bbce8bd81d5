"""One character's own gaits through time: which it plays, how far each step follows it, and how each one differs."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from animatricks.animation.clips import (
    Footwork,
    MannerCurves,
    Performer,
    in_manner,
    manner_curves,
    manner_weights,
    own_gait,
    usual_stride,
)
from animatricks.animation.locomotion.profiles import OWN_STEP
from animatricks.animation.timeline import Span
from animatricks.core.maths import Array, curves
from animatricks.core.model.body import SIDES
from animatricks.core.model.gait import Gait

_STREAM = 191  # of random numbers
_STRIDE, _LEFT_ARM, _RIGHT_ARM, _WEAVE, _ASIDE, _LATE = range(6)  # each wanders on its own
_PERIODS = np.array([5.0, 3.7, 4.3, 4.1, 1.3, 1.7])  # seconds, of those
_OCTAVES = np.array([0.61, 1.0, 1.73])  # periods of the waves that make up each, over its own


@dataclass(frozen=True, eq=False)
class Walker:
    """All of it is a pure function of the time."""

    performer: Performer
    tracks: Mapping[str, list[Span]]
    _drawn: dict[Gait, Gait] = field(default_factory=dict, init=False)

    def gaits(self, gait: Gait, times: Array) -> list[tuple[Gait, Array]]:
        """The character's own versions of a gait, plain and in each manner, with shares (T,) that sum to 1."""
        body, style = self.performer.body, self.performer.style
        if self._plain:
            return [(self._own(gait), np.ones(1, np.float32))]
        manners = [(manner, share) for manner, share in manner_weights(self.tracks, times) if share.any()]
        total = sum((share for _, share in manners), np.zeros(len(times), np.float32))
        mannered = [
            (own_gait(gait, body, in_manner(style, manner)), share / total.clip(1)) for manner, share in manners
        ]
        return [(self._own(gait), (1 - total).clip(0)), *mannered]

    def strides(self, gait: Gait | None, times: Array, speed: Array) -> Array:
        """Times (T,) the usual stride at each Froude speed."""
        manner = self._manner(times)
        scale = manner.stride * (
            1 + (OWN_STEP.varying + OWN_STEP.drunk_varying * manner.drunk) * self._wander(_STRIDE, times)
        )
        if gait is None or not gait.strides.all():
            return np.asarray(scale)
        return np.asarray(scale * sum(share * _stride_share(own, speed) for own, share in self.gaits(gait, times)))

    def arm_swing(self, side: str, times: Array) -> Array:
        """Times (T,) the gait's own."""
        return 1 + OWN_STEP.arm_varying * self._wander(_LEFT_ARM if side == "left" else _RIGHT_ARM, times)

    def weave(self, times: Array) -> Array:
        """Legs (T,) to the left of the path by which a drunk's hips and feet stray."""
        drunk = self._manner(times).drunk
        return np.asarray(OWN_STEP.weave * drunk * self._wander(_WEAVE, times))

    def lurch(self, times: Array) -> Array:
        """Radians (T,) to the right that a drunk's trunk tips. It goes first, and the hips follow."""
        return -OWN_STEP.lurch * self.weave(times + OWN_STEP.weave_lead)

    def steps(self, gait: Gait | None, times: Array, speed: Array) -> OwnSteps | None:
        """Of steps that are taken at these times and Froude speeds; None for a gait with no legs."""
        if gait is None or self._own(gait).legs is None:
            return None
        figures, sizes = np.zeros(1), np.zeros(1)
        for own, share in self.gaits(gait, times):
            assert own.legs is not None
            shares = own.speed_shares(speed) * share
            figures = figures + np.tensordot(shares.T, own.legs, 1)
            sizes = sizes + share * (usual_stride(speed) / usual_stride(speed.clip(*own.speeds[[0, -1]]))).clip(0, 1)
        drunk = self._manner(times).drunk
        aside = (OWN_STEP.wander + OWN_STEP.drunk_wander * drunk) * self._wander(_ASIDE, times)
        late = OWN_STEP.drunk_late * drunk * self._wander(_LATE, times)
        aside = aside + self.weave(times + OWN_STEP.weave_lead)
        return OwnSteps(figures, sizes, aside, late, np.broadcast_to(OWN_STEP.drunk_width * drunk, times.shape))

    def _own(self, gait: Gait) -> Gait:
        if gait not in self._drawn:
            self._drawn[gait] = own_gait(gait, self.performer.body, self.performer.style)
        return self._drawn[gait]

    def _manner(self, times: Array) -> MannerCurves:
        """Each curve is (T,), or (1,) for someone whose actions have no manner."""
        return self._plain or manner_curves(self.performer, self.tracks, times)

    @cached_property
    def _plain(self) -> MannerCurves | None:
        start = np.zeros(1)
        return None if manner_weights(self.tracks, start) else manner_curves(self.performer, self.tracks, start)

    @cached_property
    def _waves(self) -> tuple[Array, Array]:
        random = np.random.default_rng([self.performer.style.seed, _STREAM])
        periods = np.outer(_PERIODS, _OCTAVES) * random.uniform(0.85, 1.15, (len(_PERIODS), len(_OCTAVES)))
        return math.tau / periods[..., None], random.uniform(0, math.tau, (*periods.shape, 1))

    def _wander(self, stream: int, times: Array) -> Array:
        """(T,) within ±1."""
        rates, phases = self._waves
        return np.asarray(np.sin(rates[stream] * times + phases[stream]).mean(0))


@dataclass(frozen=True, eq=False)
class OwnSteps:
    """A gait's legs at each of N steps."""

    figures: Array  # (N, side, figures of a `Footwork`)
    sizes: Array  # (N,) below 1 when it walks slower than the gait was made for
    aside: Array  # (N,) legs to the left, of this step alone
    late: Array  # (N,) cycles, likewise
    wider: Array  # (N,) legs

    def footwork(self, index: int, side: str) -> Footwork:
        figures, size = self.figures[index], float(self.sizes[index])
        own = Footwork.of(figures[SIDES.index(side)])
        outwards = float(self.aside[index]) * (1 if side == "left" else -1) + float(self.wider[index])
        return own._replace(
            landing=own.landing + float(self.late[index]),
            width=own.width + outwards,
            strike=own.strike * size,
            push=own.push * size,
            height=own.height * math.sqrt(size),
            pitch=own.pitch * size,
        )


def _stride_share(gait: Gait, speed: Array) -> Array:
    """A gait's stride over the usual one. A run that is not yet under way takes short, quick steps."""
    share = np.interp(speed, gait.speeds, gait.strides / usual_stride(gait.speeds))
    starting = curves.ramp(speed, *OWN_STEP.starting_speeds) * (gait.duties.mean() < 0.5)
    return np.asarray(share + (OWN_STEP.starting_stride - share) * starting)


def usual_step(performer: Performer) -> float:
    """How long its ordinary steps are beside those of others at the same speed."""
    own = own_gait(gait, performer.body, performer.style) if (gait := performer.clip("walk_cycle").cycle) else None
    share = float(np.median(own.strides / usual_stride(own.speeds))) if own and own.strides.all() else 1.0
    return performer.style.stride * math.sqrt(performer.body.leg) * share
