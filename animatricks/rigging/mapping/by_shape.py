"""Finds a biped in a skeleton whose names say nothing: two pairs of mirrored limbs, and a head beyond the arms.

The result is the names that the joints ought to have, from which `by_name` works out the trunk and the fingers.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model.body import SIDES
from animatricks.core.model.hierarchy import ancestors, descendants
from animatricks.core.model.skeleton import Skeleton
from animatricks.rigging.mapping.branches import Branches, Pair

_MOST_PAIRS = 10
_WORST_COST = 6.0

Triple = tuple[int, int, int]


@dataclass(frozen=True)
class _Limbs:
    cost: float
    joints: tuple[Triple, Triple]


def names_by_shape(skeleton: Skeleton, places: Array, deforming: Collection[int]) -> list[str] | None:
    """A name for each node, empty for most; None if this is no biped standing in these places (3, nodes)."""
    return _BipedBranches(skeleton, places, deforming).names()


class _BipedBranches(Branches):
    def names(self) -> list[str] | None:
        pairs = sorted(self._pairs(), key=lambda pair: -self._length(pair.paths[0][0]))[:_MOST_PAIRS]
        as_legs, as_arms = ([fit(pair) for pair in pairs] for fit in (self._as_legs, self._as_arms))
        options = []
        for one, other in permutations(range(len(pairs)), 2):
            legs, arms = as_legs[one], as_arms[other]
            if legs and arms and (head := self._head(pairs[other], legs, arms)) is not None:
                options.append((legs.cost + arms.cost + self._stance_cost(legs, arms), one, other, head))
        if not options or min(options)[0] > _WORST_COST:
            return None
        _, one, other, head = min(options)
        legs, arms = as_legs[one], as_arms[other]
        assert legs and arms
        return self._named(pairs[one], legs, pairs[other], arms, head)

    def _fits(self, paths: tuple[list[int], list[int]]) -> Iterator[tuple[_Limbs, float, float]]:
        """Each way to read the paths as two bones; with the limbs' gap at the top and what is left below, in limbs."""
        for picks in combinations(range(min(map(len, paths))), 3):
            one, other = ((path[picks[0]], path[picks[1]], path[picks[2]]) for path in paths)
            bones = np.array([[self._gap(*bone) for bone in pairwise(joints)] for joints in (one, other)])
            length = bones[0].sum()
            if bones.min() < 0.15 * length or not length or self._gap(one[0], other[0]) < 0.03 * length:
                continue
            cost = 2 * abs(math.log(bones[0, 0] / bones[0, 1] / 1.05)) + 6 * np.abs(np.log(bones[0] / bones[1])).sum()
            for start, end in pairwise(picks):  # a joint that is passed over must lie on the bone, as twist joints do
                base, bone = self._at[paths[0][start]], self._at[paths[0][end]] - self._at[paths[0][start]]
                for node in paths[0][start + 1 : end]:
                    cost += 0.12 + 5 * vec.length(vec.reject(self._at[node] - base, vec.unit(bone))) / vec.length(bone)
            cost += 0.3 * sum(node not in self._deforming for node in one[:2]) * bool(self._deforming)
            yield _Limbs(float(cost), (one, other)), self._gap(one[0], other[0]) / length, self._reach[one[2]] / length

    def _as_legs(self, pair: Pair) -> _Limbs | None:
        first, second = (self._with_foot(path) for path in pair.paths)
        costed = []
        for fit, width, left in self._fits((first, second)):
            hip, _, ankle = fit.joints[0]
            passed = self._gap(first[0], hip) / max(self._gap(hip, ankle), 1e-9)  # a leg starts near its branch's top
            cost = 4 * max(left - 0.7, 0) + max(left - 0.45, 0) + max(width - 0.5, 0) + 3 * max(passed - 0.3, 0)
            costed.append(_Limbs(fit.cost + cost, fit.joints))
        return min(costed, key=lambda fit: fit.cost, default=None)

    def _as_arms(self, pair: Pair) -> _Limbs | None:
        hand = next((node for node in pair.paths[0][2:] if len(self._fingers(node)) > 1), None)
        costed = [
            _Limbs(
                fit.cost
                + 0.7 * abs(math.log(width / 0.66))
                + 4 * max(left - 0.55, 0)
                + (hand is not None and self._gap(hand, fit.joints[0][2]) > 1e-9),
                fit.joints,
            )
            for fit, width, left in self._fits(pair.paths)
            if width > 0.15  # shoulders are apart, unlike a tail and its double
        ]
        return min(costed, key=lambda fit: fit.cost, default=None)

    def _fingers(self, hand: int) -> list[int]:
        """Its chains, if they are short beside the bone that leads to it."""
        chains = [node for node in self._children[hand] if self._children[node]]
        return chains if self._reach[hand] < 1.5 * self._gap(hand, self._skeleton.parents[hand]) else []

    def _middle(self, limbs: _Limbs, joint: int) -> Array:
        return np.asarray((self._at[limbs.joints[0][joint]] + self._at[limbs.joints[1][joint]]) / 2)

    def _stance_cost(self, legs: _Limbs, arms: _Limbs) -> float:
        """Legs carry on the line of the trunk, which rules out an animal, and arms are no longer than an ape's."""
        trunk, leg = self._middle(arms, 0) - self._middle(legs, 0), self._middle(legs, 0) - self._middle(legs, 2)
        across = [vec.unit(self._at[limbs.joints[0][0]] - self._at[limbs.joints[1][0]]) for limbs in (legs, arms)]
        if vec.unit(trunk) @ vec.unit(leg) < 0.7 or abs(across[0] @ across[1]) < 0.7:
            return math.inf
        if abs(across[0] @ vec.unit(trunk)) > 0.4 or not {*legs.joints[0], *legs.joints[1]}.isdisjoint(arms.joints[0]):
            return math.inf
        size = float(vec.length(trunk))
        arm = sum(self._gap(*bone) for bone in pairwise(arms.joints[0]))
        return 0.8 * abs(math.log(vec.length(leg) / size / 1.6)) + 0.8 * abs(math.log(arm / size / 1.1))

    def _head(self, pair: Pair, legs: _Limbs, arms: _Limbs) -> int | None:
        """On the middle line beyond the shoulders: where that forks into eyes and hair, or else its last real joint."""
        shoulders = self._middle(arms, 0)
        trunk = shoulders - self._middle(legs, 0)
        size, up = float(vec.length(trunk)), vec.unit(trunk)
        left = vec.unit(self._at[arms.joints[0][0]] - self._at[arms.joints[1][0]])

        def central(node: int) -> list[int]:
            return [
                child
                for child in self._children[node]
                if child not in (pair.paths[0][0], pair.paths[1][0])
                and abs((self._at[child] - shoulders) @ left) < 0.06 * size + 0.1 * self._gap(child, node)
                and (self._at[child] - self._at[node]) @ up >= 0.55 * self._gap(child, node)
            ]

        line = [pair.fork if central(pair.fork) else max(self._skeleton.parents[pair.fork], 0)]
        while choices := [node for node in central(line[-1]) if node != pair.fork]:
            line.append(max(choices, key=self._length))
        joints, line = len(line) - 1, [node for node in line[1:] if (self._at[node] - shoulders) @ up > 0.02 * size]
        if forks := [node for node in line if len(self._children[node]) > 1]:
            return forks[0] if len(self._children[forks[0]]) > 2 else forks[-1]
        if len(line) > 1 and not self._children[line[-1]] and self._is_end(line, joints, legs):
            line.pop()
            joints -= 1
        if (
            joints > 2
            and len(line) > 1
            and self._gap(*line[-2:]) > 0.3 * size < 2 * (self._at[line[-2]] - shoulders) @ up
        ):
            line.pop()  # a bone that long, that high up, is the skull
        return line[-1] if line else None

    def _is_end(self, line: list[int], joints: int, legs: _Limbs) -> bool:
        """Whether the last of the neck's so many `joints` only marks the top of the head."""
        last, before = self._gap(*line[-2:]), self._gap(line[-2], self._skeleton.parents[line[-2]])
        if line[-1] in self._deforming:
            return joints > 2 and (len(self._path(legs.joints[0][2])) > 2 or last > 1.5 * before)  # as toes have one
        return bool(self._deforming) or last > 0.9 * before

    def _named(self, leg_pair: Pair, legs: _Limbs, arm_pair: Pair, arms: _Limbs, head: int) -> list[str]:
        names = [""] * len(self._at)
        names[head] = "head"
        left = self._leftwards(legs, arms)
        for leg in legs.joints:
            side = SIDES[int((self._at[leg[0]] - self._middle(legs, 0)) @ left < 0)]
            toes = [node for node in self._path(leg[2])[1:2] if self._children[node] or node in self._deforming]
            for node, part in zip((*leg, *toes), ("thigh", "shin", "foot", "toes")):
                names[node] = f"{side} {part}"
        for arm, path in zip(arms.joints, arm_pair.paths):
            side = SIDES[int((self._at[arm[0]] - self._middle(arms, 0)) @ left < 0)]
            for node, part in zip(arm, ("upperarm", "forearm", "hand")):
                names[node] = f"{side} {part}"
            if path[0] != arm[0]:
                names[path[path.index(arm[0]) - 1]] = f"{side} clavicle"
            for node in descendants(self._skeleton, arm[2]) if len(self._fingers(arm[2])) > 1 else ():
                names[node] = f"{side} finger" if self._children[node] or node in self._deforming else ""
        if leg_pair.fork in ancestors(self._skeleton, head):
            names[leg_pair.fork] = "hips"
        return names

    def _leftwards(self, legs: _Limbs, arms: _Limbs) -> Array:
        """From where the toes point; with none, from how the knees bend, or else from the file's own facing."""
        across = vec.unit(self._at[legs.joints[0][0]] - self._at[legs.joints[1][0]])
        leg = self._middle(legs, 0) - self._middle(legs, 2)
        forward = vec.unit(vec.cross(across, leg))
        toes = sum(self._at[self._path(foot)[-1]] - self._at[foot] for _, _, foot in legs.joints)
        knees = self._middle(legs, 1) - self._middle(legs, 2)
        stated = 0.02 * vec.length(leg) * np.array(self._skeleton.stated.facing or vec.Z)
        return np.asarray(across if (toes + 0.5 * knees + stated) @ forward >= 0 else -across)
