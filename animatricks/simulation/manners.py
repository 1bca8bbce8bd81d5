"""The manners that a character is in: its mood, which lasts until it is changed, and each action's own."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from animatricks.animation.anims import Anim, InManner, manner_span
from animatricks.animation.clips import Performer
from animatricks.animation.timeline import Span
from animatricks.core.model.shot import TimedAction


@dataclass(frozen=True)
class Mood:
    since: float
    names: tuple[str, ...]  # of styles


def mannered(anim: Anim, names: tuple[str, ...], retimes: bool = True) -> Anim:
    """As a directive has it done."""
    return InManner(anim, names, retimes, marks=False) if names else anim


def manner_spans(performer: Performer, moods: Sequence[Mood], actions: Sequence[TimedAction]) -> Iterator[Span]:
    """They are read off the list of actions, which has been cut wherever one was broken off or run into the next."""
    lasting = list(zip(moods, [*(later.since for later in moods[1:]), math.inf]))
    for mood, end in lasting:
        for manner in map(performer.manner, mood.names):
            is_endless = end == math.inf
            yield manner_span(replace(manner, endless=is_endless), mood.since, mood.since if is_endless else end)
    for action in (each for each in actions if each.manner and each.end > each.start):
        covered = {name for mood, end in lasting if mood.since <= action.start < end for name in mood.names}
        for name in (each for each in action.manner if each not in covered):
            yield manner_span(performer.manner(name), action.start, action.end)
