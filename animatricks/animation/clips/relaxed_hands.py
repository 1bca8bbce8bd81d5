"""Each character's own relaxed hands: a draw from the shapes of captured hands that hang free."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np

from animatricks.animation.clips.profiles import RELAXED_HAND
from animatricks.animation.timeline import DIGITS
from animatricks.core.maths import Array, quat
from animatricks.core.model.body import SIDES
from animatricks.core.model.clip import RoleClip
from animatricks.core.model.fit import Fit, typed

RELAXED_FIT = "relaxed_hand"
HAND_ROLES = {side: (f"{side}Hand", *DIGITS[side]) for side in SIDES}
_STREAM = 192  # of random numbers


@dataclass(frozen=True, eq=False)
class _RelaxedModel:
    """Rotation vectors of the right hand's HAND_ROLES."""

    mean: Annotated[Array, 3, 16]
    components: Annotated[Array, "components", 3, 16]  # each one standard deviation long


@lru_cache(maxsize=512)
def relaxed_hands(fit: Fit, seed: int) -> dict[str, Array]:
    """Rotations (4, 1) by role. One person's two hands are alike, but not the same."""
    model, random = typed(_RelaxedModel, fit, RELAXED_FIT), np.random.default_rng([seed, _STREAM])
    shared, *each = random.normal(size=(3, 1 + len(model.components)))
    rotations: dict[str, Array] = {}
    for side, own in zip(SIDES, each):
        curl, *draws = (shared + RELAXED_HAND.lopsided * own).clip(-RELAXED_HAND.furthest, RELAXED_HAND.furthest)
        turns = model.mean + RELAXED_HAND.spread * np.tensordot(draws, model.components, 1)
        turns[2, 1:] *= np.exp(RELAXED_HAND.curl * curl)
        right = quat.from_rotvec(turns.astype(np.float32))
        rotations |= zip(HAND_ROLES[side], (right if side == "right" else quat.mirror(right)).T[..., None])
    return rotations


@lru_cache(maxsize=256)
def has_hands_of(clip: RoleClip, stance: RoleClip) -> bool:
    """Whether a clip poses fingers, and holds them and the wrists just as the stance does."""
    posed = [role for roles in HAND_ROLES.values() for role in roles if role in clip.rotations]
    return len(posed) >= len(DIGITS["right"]) and all(
        role in stance.rotations and np.allclose(clip.rotations[role], stance.rotations[role][:, -1:]) for role in posed
    )
