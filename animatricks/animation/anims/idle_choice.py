"""The Anim that asks for an idle pose. The solver fits it, as it does those that the character chooses."""

from __future__ import annotations

from dataclasses import dataclass

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Anim
from animatricks.animation.timeline import IDLE, IdleChoice, Span, Timeline

_SECONDS = 3.0  # to get into it, and be seen in it


@dataclass(frozen=True)
class ChooseIdlePose(Anim):
    part: str
    name: str

    def lay_out(self, state: CharacterState) -> Timeline:
        end = state.time + _SECONDS / state.tempo
        return Timeline((Span((IDLE[self.part],), state.time, end, IdleChoice(self.name, state.source)),), end)
