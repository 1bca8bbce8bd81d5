"""Anims, and the ways to put them together.

An Anim says what to do; `lay_out` turns it into timed spans, given the state that it starts from.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import repeat

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.clips import in_step
from animatricks.animation.timeline import (
    Move,
    Part,
    SetManner,
    Span,
    Swivel,
    Timeline,
    Travel,
    Turn,
    cut,
    layer,
    within,
)
from animatricks.core.errors import AnimatricksError, InputError, Source
from animatricks.core.limits import LONGEST, MOST_ROUNDS
from animatricks.core.model.body import opposite


class Anim(ABC):
    @abstractmethod
    def lay_out(self, state: CharacterState) -> Timeline: ...


@dataclass(eq=False)  # not frozen, which would triple the cost of making the many that an action has
class Later(Anim):
    """An Anim that is chosen when its turn comes, from the state at that time."""

    build: Callable[[CharacterState], Anim]
    source: Source | None = None

    def lay_out(self, state: CharacterState) -> Timeline:
        try:
            # All that is inside a built-in has one source, and so keeps one state and what is cached by it.
            timeline = self.build(state).lay_out(
                state if state.source is self.source else state.but(source=self.source)
            )
            if LONGEST < timeline.end < math.inf:
                raise InputError(f"this would last {timeline.end / 3600:.0f} hours", "Check its speed and its repeats.")
        except AnimatricksError as error:
            error.source = error.source or self.source
            raise
        return timeline


@dataclass(frozen=True)
class Wait(Anim):
    seconds: float

    def lay_out(self, state: CharacterState) -> Timeline:
        return Timeline((), state.time + self.seconds / state.tempo)


def _in_turn(anims: Iterable[Anim], state: CharacterState, endless: bool = False) -> Timeline:
    spans: list[Span] = []
    timeline = Timeline((), state.time)
    for index, anim in enumerate(anims):
        state = state.after(timeline) if index else state  # nothing needs the state after the last
        timeline = anim.lay_out(state)
        spans += timeline.spans
        # A round that takes no time, such as a move to where the hand already is, holds for good.
        end = math.inf if endless and timeline.end - state.time < 1e-3 else timeline.end
        if end > min(state.horizon, LONGEST):
            return cut(Timeline(tuple(spans), end), state.horizon)
    return Timeline(tuple(spans), timeline.end)


@dataclass(frozen=True)
class Seq(Anim):
    children: tuple[Anim, ...]

    def lay_out(self, state: CharacterState) -> Timeline:
        return _in_turn(self.children, state)


@dataclass(frozen=True)
class Repeat(Anim):
    child: Anim
    times: int  # -1 for ever

    def lay_out(self, state: CharacterState) -> Timeline:
        if self.times >= 0:
            if (rounds := state.rounds * self.times) > MOST_ROUNDS:
                raise InputError(f"this would repeat {rounds:,} times in all", f"Keep to {MOST_ROUNDS:,}, or use -1.")
            return _in_turn(repeat(self.child, self.times), state.but(rounds=rounds))
        if state.horizon == math.inf:
            return Timeline((), math.inf)
        return _in_turn(repeat(self.child), state, endless=True)


@dataclass(frozen=True)
class Par(Anim):
    """On each channel the first child that drives it wins. Children see each other's paths and nothing else.

    That includes the paths that earlier children give to other characters.
    """

    children: tuple[Anim, ...]
    until_first: bool = False

    def lay_out(self, state: CharacterState) -> Timeline:
        timelines: list[Timeline] = []
        horizon, state = state.horizon, state if state.horizon == math.inf else state.but(horizon=math.inf)
        for child in self.children:
            if timelines and any(isinstance(span.drive, Part) and _travels(span.drive) for span in timelines[-1].spans):
                state = state.with_parts(timelines[-1].spans)
            timelines.append(child.lay_out(state))
        paths = tuple(span for each in timelines for span in each.spans if isinstance(span.drive, Travel | Turn))
        states = [state.along(paths) if paths and not _has(each, Travel, Turn) else state for each in timelines]
        for index, child in enumerate(self.children):
            if states[index] is not state and _has(timelines[index], Move, Swivel):
                timelines[index] = child.lay_out(states[index])
        ends = [each.end for each in timelines] or [state.time]
        end = min(min(ends) if self.until_first else max(ends), horizon)
        if end == math.inf:
            return Timeline((), end)
        for index, child in enumerate(self.children):
            if timelines[index].end == math.inf:
                timelines[index] = child.lay_out(states[index].but(horizon=end))
        # A cycle follows a sibling's path; one that merely comes before or after a path keeps its own root motion.
        travellers = {index for index, each in enumerate(timelines) if _has(each, Travel)}
        timelines = [
            in_step(each, state.performer) if travellers - {index} else each for index, each in enumerate(timelines)
        ]
        return Timeline(layer([cut(each, end) for each in timelines]), end)


def _travels(part: Part) -> bool:
    return any(isinstance(span.drive, Travel) for span in part.spans)


def _has(timeline: Timeline, *drives: type) -> bool:
    return any(isinstance(span.drive, drives) for span in timeline.spans)


@dataclass(frozen=True)
class Faster(Anim):
    child: Anim
    factor: float

    def lay_out(self, state: CharacterState) -> Timeline:
        return self.child.lay_out(state.but(tempo=state.tempo * self.factor))


@dataclass(frozen=True)
class Lasting(Anim):
    """The child sped up or slowed to take exactly this long. An endless one is cut there."""

    child: Anim
    seconds: float

    def lay_out(self, state: CharacterState) -> Timeline:
        end = state.time + self.seconds / state.tempo
        own = self.child.lay_out(state.but(horizon=math.inf, rough=True))
        if own.end == math.inf:
            return cut(self.child.lay_out(state.but(horizon=min(end, state.horizon))), end)
        factor = (own.end - state.time) / (end - state.time) if min(own.end, end) > state.time else 1.0
        return Timeline(cut(Faster(self.child, factor).lay_out(state), end).spans, end)


@dataclass(frozen=True)
class Using(Anim):
    """The child with another working hand: `side`, or by default the opposite one."""

    child: Anim
    side: str | None = None
    mirroring: bool = False  # whether every clip swaps sides too, and not only the handed ones

    def lay_out(self, state: CharacterState) -> Timeline:
        side, mirrored = self.side or opposite(state.side), state.mirrored != self.mirroring
        return self.child.lay_out(state.but(side=side, mirrored=mirrored))


@dataclass(frozen=True)
class Masked(Anim):
    child: Anim
    parts: tuple[str, ...]

    def lay_out(self, state: CharacterState) -> Timeline:
        timeline = self.child.lay_out(state)
        parts = tuple(map(opposite, self.parts)) if state.mirrored else self.parts
        spans = (
            span if isinstance(span.drive, SetManner) else replace(span, channels=within(span.channels, parts))
            for span in timeline.spans
        )
        return Timeline(tuple(span for span in spans if span.channels), timeline.end)
