"""Laying out another character's part in an action."""

from __future__ import annotations

import math
from dataclasses import dataclass

from animatricks.animation.anims import Anim, CharacterState
from animatricks.animation.timeline import PARTNER, Part, Span, Timeline
from animatricks.core.errors import InputError
from animatricks.world.state import World


@dataclass(frozen=True)
class Directing(Anim):
    """The child as another character's part."""

    child: Anim
    actor: str

    def lay_out(self, state: CharacterState) -> Timeline:
        assert isinstance(state.setting, World)
        timeline = self.child.lay_out(state.setting.partner(state, self.actor))
        if any(isinstance(span.drive, Part) for span in timeline.spans):
            raise InputError(f"{self.actor}'s part directs someone in turn", "Put the two side by side in a par.")
        if timeline.end == math.inf:
            return Timeline((), math.inf)
        span = Span((PARTNER + self.actor,), state.time, timeline.end, Part(self.actor, timeline.spans))
        return Timeline((span,), timeline.end)
