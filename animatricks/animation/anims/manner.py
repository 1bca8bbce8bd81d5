"""An Anim in a manner, such as slowly or angrily."""

from __future__ import annotations

import math
from dataclasses import dataclass

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Anim
from animatricks.animation.timeline import MANNER, Part, SetManner, Span, Timeline, Travel, is_simulated

_HEEDED = 0.5  # the share of a change of tempo that an Anim must show, to count as keeping its own time


def manner_span(manner: SetManner, start: float, end: float) -> Span:
    return Span((MANNER + manner.name,), start, end, manner)


@dataclass(frozen=True)
class InManner(Anim):
    """The child with another style in force. One that takes no notice of `tempo()` is retimed as a whole."""

    child: Anim
    names: tuple[str, ...]  # of a library's styles, or words for them
    retimes: bool = True  # not if its seconds were given, or others keep time with it
    marks: bool = True  # whether it leaves SetManner spans; staging makes a directive's from the list of actions

    def lay_out(self, state: CharacterState) -> Timeline:
        wanted = {manner.name: manner for manner in map(state.performer.manner, self.names)}
        added = [each for name, each in wanted.items() if all(name != other.name for other in state.manners)]
        mannered = state.but(manners=(*state.manners, *added))
        if self.retimes and abs((factor := mannered.style.tempo / state.style.tempo) - 1) > 1e-3:
            mannered = mannered.but(tempo=state.tempo * self._lacking(state, mannered, factor))
        timeline = self.child.lay_out(mannered)
        if not (self.marks and state.time < timeline.end < math.inf):
            return timeline
        return Timeline((*timeline.spans, *(manner_span(x, state.time, timeline.end) for x in added)), timeline.end)

    def _lacking(self, usual: CharacterState, mannered: CharacterState, factor: float) -> float:
        """By how much the child must still be sped up."""
        own = self.child.lay_out(mannered.but(rough=True, horizon=math.inf))
        if not own.spans or not usual.time < own.end < math.inf or any(map(_sets_its_own_time, own.spans)):
            return 1.0
        plain = self.child.lay_out(usual.but(rough=True, horizon=math.inf))
        shown = (plain.end - usual.time) / (own.end - usual.time)
        return factor / shown if 0 < shown < math.inf and math.log(shown) / math.log(factor) < _HEEDED else 1.0


def _sets_its_own_time(span: Span) -> bool:
    """A walk has its speed, a joint action its partner, and a fall gravity."""
    drive = span.drive
    return isinstance(drive, Part) or (isinstance(drive, Travel) and drive.duration > 0) or is_simulated(span)
