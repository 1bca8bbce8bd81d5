"""The fitted models of reaching, and each character's draws from them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np

from animatricks.animation.clips import Performer, at_quantile, fitted
from animatricks.animation.ik.profiles import STOOP
from animatricks.animation.ik.rig import Rig
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import SIGN

_TIMING, _STOOPING = 44, 45  # each has a random stream of its own


@dataclass(frozen=True, eq=False)
class ReachModel:
    halfway: Annotated[Array, "quantiles"]  # the share of its time at which a reach is half done
    # Radians that an elbow is further out than the IK's pole: a constant, and for each arm of reach out, up and ahead.
    elbow: Annotated[Array, 4]


@dataclass(frozen=True, eq=False)
class StoopModel:
    sink: Annotated[Array, "quantiles"]  # the hips' drop, as a share of the way from their own height to the wrist
    stagger: Annotated[Array, "quantiles"]  # legs that one foot is behind the other
    knees: Annotated[Array, "quantiles"]  # legs between them
    head: Annotated[Array, "quantiles"]  # radians of its nod on the chest
    braced: Annotated[Array, 1]  # the share of free hands that are on a thigh


@dataclass(frozen=True)
class Stoop:
    """One character's way, in the units of StoopModel."""

    stagger: float  # 0 for one who takes no step
    knees: float
    head: float
    braced: bool
    arm: float  # 0 to 1: where the free hand is, within the range of its kind


def _stream(performer: Performer, stream: int, *keys: float) -> np.random.Generator:
    return np.random.default_rng([performer.style.seed, stream, *(round(key) % 2**32 for key in keys)])


def reach_skew(performer: Performer, time: float, aimed: bool) -> float:
    """As a Move has it. Most captures only mime their target, so an aimed reach is drawn from the earlier half."""
    return _skew(performer, round(10 * time), aimed)


@lru_cache(maxsize=256)  # a reach is laid out several times
def _skew(performer: Performer, moment: int, aimed: bool) -> float:
    if not (model := fitted(ReachModel, performer, "reaching")):
        return 0.0
    share = _stream(performer, _TIMING, moment).uniform(0, 0.3 if aimed else 0.6)
    halfway = float(at_quantile(model.halfway, share).clip(0.4, 0.6))
    return round((0.5 - halfway) / (halfway * (1 - halfway)), 3)


def natural_swing(performer: Performer, rig: Rig, side: str, palm: Array, planned: Array) -> Array:
    """The elbow's swing (T,): what was `planned` to clear things, and the usual one of a lifted arm."""
    if not (model := fitted(ReachModel, performer, "reaching")):
        return planned
    reach = quat.rotate(quat.inverse(rig.rotations["upperChest"]), palm - rig.positions[f"{side}UpperArm"])
    reach = reach * vec.column((SIGN[side], 1, 1)) / rig.body.arm
    usual = STOOP.most_swing * curves.ramp(model.elbow[0] + model.elbow[1:] @ reach, -0.05, 1.3 * STOOP.most_swing)
    usual = usual * curves.ramp(vec.length(reach), *STOOP.unfolded)
    return np.asarray(planned + usual * curves.ramp(reach[1], *STOOP.lifted) * curves.ramp(planned, *STOOP.planned))


def stoop_sink(performer: Performer, root: Vec3) -> float | None:
    """As StoopModel has it: mostly the character's own, and a little different in each place. None to squat."""
    model, body = fitted(StoopModel, performer, "stooping"), performer.body
    if not model or body.panels or body.hems:  # someone in a skirt or a coat does not bend over
        return None
    own, here = _stream(performer, _STOOPING).random(), _stream(performer, _STOOPING, 4 * root[0], 4 * root[2]).random()
    share = own + STOOP.by_place * (here - 0.5) + float(curves.ramp(performer.style.age, *STOOP.squatting_ages)) / 2
    return float(at_quantile(model.sink, STOOP.least_sink + (1 - STOOP.least_sink) * share))


def stoop_of(performer: Performer) -> Stoop | None:
    if not (model := fitted(StoopModel, performer, "stooping")):
        return None
    body, (_, stagger, knees, head, braced, arm) = performer.body, _stream(performer, _STOOPING).random(6)
    step = float(at_quantile(model.stagger, STOOP.least_stagger + (1 - STOOP.least_stagger) * stagger))
    stiff = float(curves.ramp(performer.style.age, *STOOP.bracing_ages))
    return Stoop(
        min(step, STOOP.steps[1]) if step > STOOP.steps[0] and not body.hems else 0.0,
        0.0 if body.panels or body.hems else float(at_quantile(model.knees, knees)),
        float(at_quantile(model.head, STOOP.most_nod * head)),
        bool(braced < model.braced[0] + STOOP.more_braced + stiff),
        float(arm),
    )
