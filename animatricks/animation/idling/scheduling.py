"""When the legs, or a sitter's trunk, go into a pose, change it and leave it."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from animatricks.animation.idling.context import Context, rest_at
from animatricks.animation.idling.keys import LONG_AGO, Key, Values
from animatricks.animation.idling.legs import (
    Feet,
)
from animatricks.animation.idling.profiles import CHOICE, TIMING
from animatricks.animation.idling.repertoire import Variant, held_for
from animatricks.animation.idling.rests import Rest, reaching_sides
from animatricks.animation.idling.spot import Spot
from animatricks.animation.idling.trunk import seated_trunk
from animatricks.core.model.idle_pose import TRUNK


@dataclass(frozen=True, eq=False)
class Change:
    """Into a pose, or with no name, out of one."""

    time: float  # at which the body is at rest for it; its keys may begin in the last steps before
    keys: tuple[Key, ...]
    name: str = ""
    due: float = math.inf  # when the next is
    spot: Spot | None = None
    feet: Feet = field(default_factory=dict)
    trunk: Values = field(default_factory=dict)
    mirrored: bool = False

    @property
    def start(self) -> float:
        return min((key.start for key in self.keys), default=self.time)

    @property
    def end(self) -> float:
        return max((key.start + key.seconds for key in self.keys), default=self.time)


@dataclass(frozen=True, eq=False)
class Planner(ABC):
    """Goes into a pose as each rest begins, changes it when that is due, and leaves it in time."""

    context: Context
    part: str

    def plan(self, kept: Sequence[Change], rests: Sequence[Rest]) -> list[Change]:
        changes, now = list(kept), self.context.now
        if changes and changes[-1].name and not rest_at(rests, max(now, changes[-1].time)):
            ended = [rest for rest in rests if rest.start <= now]  # by something that came without warning
            changes.append(self.leave(changes[-1], ended[-1] if ended else None, now))
        for rest in (rest for rest in rests if rest.end > max(now, 0.0) and rest.start < self.context.until):
            last = changes[-1] if changes else None
            is_being_left = (
                last and not last.name and last.time > rest.start + 1e-6 and rest.end - now < TIMING.feet_home
            )
            if not is_being_left:
                changes += self._through(rest, last if last and last.name else None)
        return changes

    def _through(self, rest: Rest, last: Change | None) -> Iterator[Change]:
        context = self.context
        time = max(self._next(last) if last else rest.start, context.now, 0.0)
        latest = rest.end - self.lead(rest) - TIMING.weight - CHOICE.worth_a_change  # for a change to be worth making
        while time < min(context.until, latest if last else rest.end):
            change, asked = self.change(last, rest, time), context.asked(self.part, rest.start, time)
            if asked and (change is None or change.name != asked.name):
                context.refuse(self.part, time)
            elif asked and change:
                change = replace(change, due=math.inf)
            if change:
                yield (last := change)
            time = self._next(change) if change else min([time + CHOICE.retry, *self._requests_after(time)])
        if last and rest.end < math.inf:
            yield self.leave(last, rest, max(rest.end - self.lead(rest), context.now, last.time))

    def _requests_after(self, time: float) -> list[float]:
        return [each for each in self.context.requests(self.part) if each > time]

    def _next(self, last: Change) -> float:
        return max(min([last.due, *self._requests_after(last.time), *self.cues(last)]), last.end)

    def cues(self, last: Change) -> list[float]:
        """Times that bring the next change forward."""
        return []

    def variants(self, last: Change | None, rest: Rest, time: float, random: np.random.Generator) -> Iterator[Variant]:
        """Each pose is likelier to be on the other side from the last."""
        context, repertoire, before = self.context, self.context.repertoire, last.name if last else ""
        if asked := context.asked(self.part, rest.start, time):
            yield from (repertoire.variant(asked, bool(turn % 2), random) for turn in range(CHOICE.tries))
        poses, situations = repertoire.of(self.part, rest.posture), context.spot(rest, time).situations
        if last and any(each <= time for each in self._requests_after(last.time)):
            poses = [pose for pose in poses if pose.name != before]
        for pose in islice(repertoire.ranked(poses, context.style(time), situations, before, random), CHOICE.tries):
            crosses_over = random.random() < (CHOICE.other_side if last else 0.5)
            yield repertoire.variant(pose, bool(last and last.mirrored) != crosses_over, random)

    def made(self, variant: Variant, time: float, keys: Sequence[Key], random: np.random.Generator) -> Change:
        """A pose that is held as the shot opens was taken long before, and is partly over."""
        seconds = held_for(variant.pose.seconds, self.context.style(time), random)
        if time <= 0:
            keys, seconds = (
                [replace(key, start=LONG_AGO) for key in keys],
                seconds * random.uniform(*CHOICE.partly_over),
            )
        change = Change(time, tuple(keys), variant.pose.name, mirrored=variant.mirrored)
        return replace(change, due=max(change.end, time) + seconds)

    @abstractmethod
    def lead(self, rest: Rest) -> float:
        """Seconds before a rest ends at which its pose is left."""

    @abstractmethod
    def change(self, last: Change | None, rest: Rest, time: float) -> Change | None:
        """Into a pose that fits, if there is one."""

    @abstractmethod
    def leave(self, last: Change, rest: Rest | None, time: float) -> Change:
        """Out of a pose, for whatever ends the rest."""


@dataclass(frozen=True, eq=False)
class TrunkPlanner(Planner):
    part: str = TRUNK
    legs: Sequence[Change] = ()

    def cues(self, last: Change) -> list[float]:
        """Work begins or ends, or the legs move when a change is nearly due."""
        ripe = max(last.due - CHOICE.together, max(last.end, last.time) + CHOICE.shortest_hold)
        return [x for x in self.context.leans if x > last.time] + [x.time for x in self.legs if x.time > ripe]

    def lead(self, rest: Rest) -> float:
        return TIMING.trunk_lead

    def change(self, last: Change | None, rest: Rest, time: float) -> Change | None:
        spot, random = self.context.spot(rest, time), self.context.repertoire.random(self.part, time)
        if time > 0 and rest.end - time < TIMING.trunk:
            return None
        busy = reaching_sides(self.context.tracks, time + TIMING.arm_taken) if spot.is_working else []
        variants = self.variants(last, rest, time, random)
        if busy:  # a lean may fit only away from the working hand
            variants = (each for x in variants for each in (x, replace(x, mirrored=not x.mirrored)))
        for variant in variants:
            if values := seated_trunk(spot, variant, busy):
                key = Key(
                    "lean",
                    time,
                    TIMING.trunk * random.uniform(*CHOICE.unevenly) / self.context.style(time).tempo,
                    values,
                )
                return replace(self.made(variant, time, [key], random), trunk=values)
        return None

    def leave(self, last: Change, rest: Rest | None, time: float) -> Change:
        return Change(time, (Key("lean", time, 2 * TIMING.trunk_lead),))
