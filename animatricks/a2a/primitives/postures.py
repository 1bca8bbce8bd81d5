"""The posture that a character is in, and what supports it."""

from __future__ import annotations

from animatricks.a2a.primitives.common import TABLE
from animatricks.animation.anims import Anim, AssumePosture, CharacterState
from animatricks.animation.timeline import SetPosture


@TABLE.add()
def posture(state: CharacterState) -> str:
    """Its posture: "standing", "sitting", "lying" or another from the posture graph."""
    return state.posture


@TABLE.add()
def posture_support(state: CharacterState) -> str:
    """The thing that it sits, lies, kneels or leans on; "" for the floor."""
    return state.support


@TABLE.add()
def set_posture(state: CharacterState, name: str, support: str = "", slot: str = "") -> Anim:
    """Says that it is now in this posture, on a thing's slot or on the floor. It moves nothing, in no time."""
    return AssumePosture(SetPosture(name, support.lower(), slot))
