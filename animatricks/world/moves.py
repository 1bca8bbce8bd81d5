"""The Anims that depend on other people, and so are laid out against the World."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from animatricks.animation.anims import Anim, CharacterState, FollowPath
from animatricks.animation.timeline import PARTNER, Part, Span, Timeline, Travel
from animatricks.core.errors import InputError
from animatricks.world.state import World


def _world(state: CharacterState) -> World:
    assert isinstance(state.setting, World)
    return state.setting


@dataclass(frozen=True)
class Paced(Anim):
    """A path as the ground and other people allow it."""

    path: FollowPath

    def lay_out(self, state: CharacterState) -> Timeline:
        timeline = self.path.lay_out(state)
        for span in timeline.spans:
            assert isinstance(span.drive, Travel)
            travel = _world(state).paced(state, span.drive)
            end = state.time + travel.seconds
            return Timeline((replace(span, end=end, drive=travel),), end)
        return timeline


@dataclass(frozen=True)
class Directing(Anim):
    """The child as another character's part."""

    child: Anim
    actor: str

    def lay_out(self, state: CharacterState) -> Timeline:
        timeline = self.child.lay_out(_world(state).partner(state, self.actor))
        if any(isinstance(span.drive, Part) for span in timeline.spans):
            raise InputError(f"{self.actor}'s part directs someone in turn", "Put the two side by side in a par.")
        if timeline.end == math.inf:
            return Timeline((), math.inf)
        span = Span((PARTNER + self.actor,), state.time, timeline.end, Part(self.actor, timeline.spans))
        return Timeline((span,), timeline.end)
