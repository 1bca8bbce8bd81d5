"""Which of a file's animations are one take, and play together.

Exporters split a take by object: the armature's travel, its bones and its shape keys may each be an animation. Others
write one for each joint. Nothing in the file says so, and it may as well hold a list of alternatives.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

from animatricks.core.errors import Source
from animatricks.core.maths import Array
from animatricks.formats.choosing import choose_clip

Target = tuple[int, str]  # a node, and "translation", "rotation", "scale" or "weights"
Part = tuple[int, str]  # what is animated as a whole: a node's "skeleton", its own "transform" or its "weights"

_SAME_TIME = 0.07  # seconds: one may be keyed from frame 0, and another from frame 1
_BY_EXPORTER = re.compile(r".*[a-z\d]Action(\.\d+)?(_\d+)?|mixamo\.com")
# Words that say which share of a take an animation is, and not which take.
_FILLER = re.compile(
    r"anim(ation)?s?|take|clip|action|track|layer|armature|rig|root|motion|rm|travel|path|object|body|upper|lower|"
    r"arms|legs|face|facial|morphs?|shapes?|keys?"
)


@dataclass(frozen=True, eq=False)
class Animation:
    name: str
    start: float  # seconds
    end: float
    keyed: Mapping[Target, Callable[[], bool]]  # each gives whether its keys differ, which is dear to find out


@dataclass(frozen=True, eq=False)
class FileTake:
    lead: int  # the animation that it is named after
    start: float
    end: float
    companions: dict[int, frozenset[Target]]  # the other animations, with what each takes over from the lead
    repeats: bool = False  # whether the lead, if it is a cycle, goes round for as long as the take lasts


class _Evidence(IntEnum):
    """That two animations belong together."""

    NONE = 0
    POSSIBLE = 1
    SAME_TIMES = 2
    SAME_NAME = 3


@dataclass(frozen=True, eq=False)
class _Summary:
    animation: Animation
    targets: frozenset[Target]  # on the parts that it moves: exporters key all the others too, and hold them still
    skeletons: frozenset[Part]
    moves: bool
    title: tuple[str, ...]  # the words of its name that tell one take from another; none if nobody chose it


class Takes:
    def __init__(self, animations: Sequence[Animation], parents: Mapping[int, int], joints: Collection[int]) -> None:
        """`parents` has -1 for top nodes, and parents first. With no `joints`, any node below a top one may be one."""
        self._lines: dict[int, tuple[int, ...]] = {-1: ()}  # from the top, down to each node
        for node, parent in parents.items():
            self._lines[node] = (*self._lines[parent], node)
        self._joints = set(joints) or {node for node, parent in parents.items() if parent >= 0}
        self._parents, self._part = parents, cache(self._part_of)
        self._all = [self._summary(animation) for animation in animations]
        self.takes = self._grouped()

    @property
    def names(self) -> list[str]:
        return [self._all[take.lead].animation.name for take in self.takes]

    def choose(self, name: str | None, path: Path, source: Source | None) -> FileTake:
        """The first take, or the one with that animation in it. A companion that is a clip in itself plays alone."""
        index = choose_clip([each.animation.name for each in self._all], name, path, source)
        take = next(take for take in self.takes if index == take.lead or index in take.companions)
        own, lead = self._all[index], self._all[take.lead]
        is_apart = name is not None and own.title not in ((), lead.title) and not self._carries(own, lead)
        return self._take(index, []) if is_apart else take

    def _part_of(self, target: Target) -> Part:
        node, path = target
        if path == "weights" or node not in self._joints:
            return node, path if path == "weights" else "transform"
        return self._parents[next(each for each in self._lines[node] if each in self._joints)], "skeleton"

    def _summary(self, animation: Animation) -> _Summary:
        keyed, moved = [target for target in animation.keyed if target[0] in self._parents], set[Part]()
        for target in sorted(keyed, key=lambda each: each[1] != "rotation"):  # the likeliest to move come first
            if self._part(target) not in moved and animation.keyed[target]():
                moved.add(self._part(target))
        targets = frozenset(target for target in keyed if not moved or self._part(target) in moved)
        skeletons = frozenset(part for part in map(self._part, targets) if part[1] == "skeleton")
        return _Summary(animation, targets, skeletons, bool(moved), _title(animation.name))

    def _carries(self, carrier: _Summary, other: _Summary) -> bool:
        """Whether it only moves the other about as a whole. A turn of the spine alone is a gesture, and does not."""
        nodes, paths = ({target[k] for target in carrier.targets} for k in (0, 1))
        if not nodes or "weights" in paths or ("translation" not in paths and carrier.skeletons):
            return False
        below = [nodes.issubset(self._lines[node]) for node, _ in other.targets]
        return 2 * sum(below) > len(below)

    def _tops(self, each: _Summary) -> set[int]:
        return {self._lines[node][0] for node, _ in each.targets}

    def _is_of_figure(self, each: _Summary, other: _Summary) -> bool:
        """A skinned mesh may hang anywhere, so its morphs always count."""
        return any(path == "weights" for _, path in each.targets) or bool(self._tops(each) & self._tops(other))

    def _evidence(self, a: _Summary, b: _Summary) -> _Evidence:
        if not a.targets.isdisjoint(b.targets):
            return _Evidence.NONE
        if a.title and a.title == b.title:
            return _Evidence.SAME_NAME
        same_times = _Evidence.SAME_TIMES if _same_times(a.animation, b.animation) else _Evidence.NONE
        if self._carries(a, b) or self._carries(b, a) or not (a.title or b.title):
            return same_times or _Evidence.POSSIBLE
        if a.skeletons & b.skeletons:  # a wave and a nod
            return _Evidence.NONE
        if not (a.title and b.title):
            return same_times or _Evidence.POSSIBLE
        return same_times if self._is_of_figure(a, b) or self._is_of_figure(b, a) else _Evidence.NONE

    def _grouped(self) -> list[FileTake]:
        """Two are joined if neither has an alternative that suits the other as well: travel is for no idle."""
        count, moves = len(self._all), np.array([each.moves for each in self._all], bool)
        evidence, rivals = np.zeros((count, count), int), np.zeros((count, count), bool)
        for (i, a), (j, b) in combinations(enumerate(self._all), 2):
            evidence[i, j] = evidence[j, i] = found = self._evidence(a, b)
            rivals[i, j] = rivals[j, i] = not found and bool(a.skeletons & b.skeletons or a.targets & b.targets)

        def suits_best(one: int, other: int) -> bool:
            contenders = rivals[one] & (moves | ~moves[one])  # a rest pose is no rival to a run
            return bool(evidence[one, other] > evidence[contenders, other].max(initial=_Evidence.NONE))

        def rank(index: int) -> tuple[bool, bool, int]:
            each = self._all[index]
            return each.moves, bool(each.skeletons), len(each.targets) + bool(each.title)

        left, takes = sorted(range(count), key=rank, reverse=True), list[FileTake]()
        while left:
            lead, others = left.pop(0), list[int]()
            for other in left:
                if suits_best(lead, other) and suits_best(other, lead) and not rivals[other, others].any():
                    others.append(other)
            left = [index for index in left if index not in others]
            takes.append(self._take(lead, others))
        return sorted(takes, key=lambda take: min([take.lead, *take.companions]))

    def _take(self, index: int, others: list[int]) -> FileTake:
        """A camera or a prop that moves for longer does not lengthen a figure's take."""
        lead, companions = self._all[index], [self._all[other] for other in others]
        longer = [
            each
            for each in companions
            if not _same_times(each.animation, lead.animation)
            and (not lead.skeletons or each.skeletons or self._is_of_figure(each, lead))
        ]
        start = min(each.animation.start for each in (lead, *longer))
        end = max(each.animation.end for each in (lead, *longer))
        targets = {other: self._all[other].targets for other in others}
        return FileTake(index, start, end, targets, any(self._carries(each, lead) for each in longer))


def _same_times(a: Animation, b: Animation) -> bool:
    return max(abs(a.start - b.start), abs(a.end - b.end)) < _SAME_TIME


def _title(name: str) -> tuple[str, ...]:
    own = name.rpartition("|")[2]
    words = re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", own).casefold())
    words = [word for word in words if not _FILLER.fullmatch(word)]
    return () if _BY_EXPORTER.fullmatch(own) or all(word.isdigit() for word in words) else tuple(words)


def is_cycle(curves: Collection[Array]) -> bool:
    """Whether each (C, T) ends as it starts. Four rows are taken for a quaternion, whose sign does not count."""

    def closes(keys: Array) -> bool:
        first, last = keys[:, 0], keys[:, -1]
        gap = min(np.abs(last - sign * first).max() for sign in ((1, -1) if len(keys) == 4 else (1,)))
        # Many cycles stop a frame short of their first.
        step = np.abs(np.diff(keys)).max(initial=0) if keys.shape[1] > 4 else 0.0
        return bool(gap <= 1.5 * step + 0.01 * max(1.0, np.abs(first).max()))

    return all(map(closes, curves))


def repeated(times: Array, start: float, end: float) -> Array:
    """Times outside a cycle's own, brought round into them."""
    inside = (times > start - 1e-4) & (times < end + 1e-4)
    return times if end <= start else np.where(inside, times, start + (times - start) % (end - start))
