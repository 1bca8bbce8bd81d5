"""Anims, and the ways to put them together.

An Anim says what to do; `lay_out` turns it into timed spans, given the state that it starts from.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import repeat

from animatricks.errors import AnimatricksError, InputError, Source
from animatricks.limits import LONGEST, MOST_ROUNDS
from animatricks.model.body import opposite
from animatricks.motion.channels import PARTNER, within
from animatricks.motion.layering import cut, layer
from animatricks.motion.moment import Moment
from animatricks.motion.spans import Move, Part, Passage, Span, Swivel, Travel, Turn
from animatricks.motion.striding import in_step


class Anim(ABC):
    @abstractmethod
    def lay_out(self, moment: Moment) -> Passage: ...


@dataclass(frozen=True)
class Later(Anim):
    """An Anim that is chosen when its turn comes, from the state at that time."""

    build: Callable[[Moment], Anim]
    source: Source | None = None

    def lay_out(self, moment: Moment) -> Passage:
        try:
            passage = self.build(moment).lay_out(replace(moment, source=self.source))
            if LONGEST < passage.end < math.inf:
                raise InputError(f"this would last {passage.end / 3600:.0f} hours", "Check its speed and its repeats.")
        except AnimatricksError as error:
            error.source = error.source or self.source
            raise
        return passage


@dataclass(frozen=True)
class Wait(Anim):
    seconds: float

    def lay_out(self, moment: Moment) -> Passage:
        return Passage((), moment.time + self.seconds / moment.tempo)


def _in_turn(anims: Iterable[Anim], moment: Moment, endless: bool = False) -> Passage:
    spans: list[Span] = []
    for anim in anims:
        passage = anim.lay_out(moment)
        spans += passage.spans
        # A round that takes no time, such as a move to where the hand already is, holds for good.
        end = math.inf if endless and passage.end - moment.time < 1e-3 else passage.end
        if end > min(moment.horizon, LONGEST):
            return cut(Passage(tuple(spans), end), moment.horizon)
        moment = moment.after(passage)
    return Passage(tuple(spans), moment.time)


@dataclass(frozen=True)
class Seq(Anim):
    children: tuple[Anim, ...]

    def lay_out(self, moment: Moment) -> Passage:
        return _in_turn(self.children, moment)


@dataclass(frozen=True)
class Repeat(Anim):
    child: Anim
    times: int  # -1 for ever

    def lay_out(self, moment: Moment) -> Passage:
        if self.times >= 0:
            if (rounds := moment.rounds * self.times) > MOST_ROUNDS:
                raise InputError(f"this would repeat {rounds:,} times in all", f"Keep to {MOST_ROUNDS:,}, or use -1.")
            return _in_turn(repeat(self.child, self.times), replace(moment, rounds=rounds))
        if moment.horizon == math.inf:
            return Passage((), math.inf)
        return _in_turn(repeat(self.child), moment, endless=True)


@dataclass(frozen=True)
class Par(Anim):
    """On each channel the first child that drives it wins. Children see each other's paths and nothing else.

    That includes the paths that earlier children give to other characters.
    """

    children: tuple[Anim, ...]
    until_first: bool = False

    def lay_out(self, moment: Moment) -> Passage:
        passages: list[Passage] = []
        for child in self.children:
            if passages and any(isinstance(span.drive, Part) and _travels(span.drive) for span in passages[-1].spans):
                moment = moment.with_parts(passages[-1].spans)
            passages.append(child.lay_out(replace(moment, horizon=math.inf)))
        paths = tuple(span for each in passages for span in each.spans if isinstance(span.drive, Travel | Turn))
        moments = [moment.along(paths) if paths and not _has(each, Travel, Turn) else moment for each in passages]
        for index, child in enumerate(self.children):
            if moments[index] is not moment and _has(passages[index], Move, Swivel):
                passages[index] = child.lay_out(replace(moments[index], horizon=math.inf))
        ends = [each.end for each in passages] or [moment.time]
        end = min(min(ends) if self.until_first else max(ends), moment.horizon)
        if end == math.inf:
            return Passage((), end)
        for index, child in enumerate(self.children):
            if passages[index].end == math.inf:
                passages[index] = child.lay_out(replace(moments[index], horizon=end))
        # A cycle follows a sibling's path; one that merely comes before or after a path keeps its own root motion.
        travellers = {index for index, each in enumerate(passages) if _has(each, Travel)}
        passages = [
            in_step(each, moment.performer) if travellers - {index} else each for index, each in enumerate(passages)
        ]
        return Passage(layer([cut(each, end) for each in passages]), end)


def _travels(part: Part) -> bool:
    return any(isinstance(span.drive, Travel) for span in part.spans)


def _has(passage: Passage, *drives: type) -> bool:
    return any(isinstance(span.drive, drives) for span in passage.spans)


@dataclass(frozen=True)
class Faster(Anim):
    child: Anim
    factor: float

    def lay_out(self, moment: Moment) -> Passage:
        return self.child.lay_out(replace(moment, tempo=moment.tempo * self.factor))


@dataclass(frozen=True)
class Lasting(Anim):
    """The child sped up or slowed to take exactly this long. An endless one is cut there."""

    child: Anim
    seconds: float

    def lay_out(self, moment: Moment) -> Passage:
        end = moment.time + self.seconds / moment.tempo
        own = self.child.lay_out(replace(moment, horizon=math.inf, rough=True))
        if own.end == math.inf:
            return cut(self.child.lay_out(replace(moment, horizon=min(end, moment.horizon))), end)
        factor = (own.end - moment.time) / (end - moment.time) if min(own.end, end) > moment.time else 1.0
        return Passage(cut(Faster(self.child, factor).lay_out(moment), end).spans, end)


@dataclass(frozen=True)
class Using(Anim):
    """The child with another working hand: `side`, or by default the opposite one."""

    child: Anim
    side: str | None = None
    mirroring: bool = False  # whether every clip swaps sides too, and not only the handed ones

    def lay_out(self, moment: Moment) -> Passage:
        side, mirrored = self.side or opposite(moment.side), moment.mirrored != self.mirroring
        return self.child.lay_out(replace(moment, side=side, mirrored=mirrored))


@dataclass(frozen=True)
class Directing(Anim):
    """The child as another character's part."""

    child: Anim
    actor: str

    def lay_out(self, moment: Moment) -> Passage:
        passage = self.child.lay_out(moment.setting.partner(moment, self.actor))
        if _has(passage, Part):
            raise InputError(f"{self.actor}'s part directs someone in turn", "Put the two side by side in a par.")
        if passage.end == math.inf:
            return Passage((), math.inf)
        span = Span((PARTNER + self.actor,), moment.time, passage.end, Part(self.actor, passage.spans))
        return Passage((span,), passage.end)


@dataclass(frozen=True)
class Masked(Anim):
    child: Anim
    parts: tuple[str, ...]

    def lay_out(self, moment: Moment) -> Passage:
        passage = self.child.lay_out(moment)
        parts = tuple(map(opposite, self.parts)) if moment.mirrored else self.parts
        spans = (replace(span, channels=within(span.channels, parts)) for span in passage.spans)
        return Passage(tuple(span for span in spans if span.channels), passage.end)
