"""Roles from joints' names. The names propose, and the hierarchy chooses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model.body import FINGERS, SIDES
from animatricks.core.model.hierarchy import ancestors, common_ancestor, descendants
from animatricks.core.model.skeleton import Skeleton
from animatricks.rigging.skeleton import read_labels, vocabulary


def roles_by_name(skeleton: Skeleton, names: Sequence[str], places: Array) -> dict[str, int]:
    """As many roles as these names for its nodes allow. `places` is (3, nodes)."""
    return _NameMapper(replace(skeleton, names=tuple(names)), places).roles()


def _one(part: str, nodes: list[int]) -> dict[str, int]:
    return {part: nodes[0]} if nodes else {}


class _NameMapper:
    def __init__(self, skeleton: Skeleton, places: Array) -> None:
        self.skeleton, self.places = skeleton, places
        self.labels = read_labels(skeleton.names)
        self.nodes = range(len(skeleton.names))

    def roles(self) -> dict[str, int]:
        roles: dict[str, int] = {}
        for side in SIDES:
            roles |= {side + part: node for part, node in (self._leg(side) | self._arm(side)).items()}
        roles |= self._trunk(roles)
        if "head" in roles:
            face = descendants(self.skeleton, roles["head"])
            roles |= self._first("jaw", "", face)
            for side in SIDES:
                roles |= {side + part: node for part, node in self._first("Eye", side, face).items()}
        return roles

    def _named(self, part: str, side: str | None, among: Iterable[int]) -> list[int]:
        """The nodes named as this part, on any side for None: likeliest word first, then parents first."""
        nodes = [node for node in sorted(among) if side in (None, self.labels[node].side)]
        ranked = (node for word in vocabulary().parts[part] for node in nodes if word in self.labels[node].words)
        return list(dict.fromkeys(ranked))

    def _first(self, part: str, side: str, among: Iterable[int]) -> dict[str, int]:
        return _one(part, self._named(part, side, among))

    def _distance(self, node: int, other: int) -> float:
        return float(vec.length(self.places[:, node] - self.places[:, other]))

    def _limb(self, side: str, upper: str, lower: str) -> dict[str, int]:
        for node in self._named(lower, side, self.nodes):
            if above := self._first(upper, side, ancestors(self.skeleton, node)):
                return above | {lower: node}
        return self._first(upper, side, self.nodes)

    def _nearest_kin(self, candidates: list[int], node: int) -> list[int]:
        """Those that branch off nearest to the node first: a joint before a mesh of the same name."""
        return sorted(candidates, key=lambda other: -common_ancestor(self.skeleton, node, other))

    def _leg(self, side: str) -> dict[str, int]:
        leg = self._limb(side, "UpperLeg", "LowerLeg")
        if "LowerLeg" not in leg:
            return leg | self._first("Foot", side, set(self.nodes) - set(leg.values()))
        feet = self._named("Foot", side, descendants(self.skeleton, leg["LowerLeg"]))
        if not feet:  # a rig made for inverse kinematics may hang its feet from the root
            others = set(self.nodes) - set(self._named("LowerLeg", side, self.nodes)) - set(leg.values())
            feet = self._nearest_kin(self._named("Foot", side, others), leg["LowerLeg"])
        if not feet:
            return leg
        toes = self._named("Toes", side, descendants(self.skeleton, feet[0]))
        single = [toe for toe in toes if self.skeleton.parents[toe] == feet[0] or len(toes) < 5]  # not one toe of five
        return leg | {"Foot": feet[0]} | _one("Toes", single)

    def _arm(self, side: str) -> dict[str, int]:
        arm = self._limb(side, "UpperArm", "LowerArm")
        if "LowerArm" not in arm:
            return arm | self._first("Hand", side, set(self.nodes) - set(arm.values()))
        arm |= self._first("Shoulder", side, ancestors(self.skeleton, arm["UpperArm"]))
        below = descendants(self.skeleton, arm["LowerArm"])
        hands = self._named("Hand", side, below)
        if not hands:
            return arm
        # Where palm bones stand in for a hand, the middle finger's is the hand.
        middle = [
            node for finger in self._named("Middle", side, below)[:1] for node in ancestors(self.skeleton, finger)
        ]
        hand = next((node for node in hands if node in middle), hands[0])
        return arm | {"Hand": hand} | self._fingers(side, hand, [node for node in below if node != hand])

    def _fingers(self, side: str, hand: int, below: list[int]) -> dict[str, int]:
        chains = {finger: self._chain(self._named(finger, side, below)) for finger in FINGERS}
        if not any(chain for finger, chain in chains.items() if finger != "Thumb"):
            chains |= self._numbered_fingers(side, hand, below, chains["Thumb"])
        found: dict[str, int] = {}
        for finger, chain in chains.items():
            if finger != "Thumb" and chain and self._is_palm_bone(hand, chain):
                chain = chain[1:]
            free = [node for node in chain if node not in found.values()]
            found |= {finger + bone: node for bone, node in zip(FINGERS[finger], free)}
        return found

    def _chain(self, nodes: list[int]) -> list[int]:
        """The topmost of the nodes, and those that follow it in a line."""
        chain: list[int] = []
        for node in sorted(nodes):
            if not chain or chain[-1] in ancestors(self.skeleton, node):
                chain.append(node)
        return chain

    def _is_palm_bone(self, hand: int, chain: list[int]) -> bool:
        if self._named("palm", None, chain[:1]):
            return True
        return len(chain) > 3 and self._distance(hand, chain[0]) < self._distance(chain[0], chain[1])

    def _numbered_fingers(self, side: str, hand: int, below: list[int], thumb: list[int]) -> dict[str, list[int]]:
        """Without a named thumb, it is the finger that starts nearest the wrist; the rest are counted from it."""
        nodes = [node for node in self._named("finger", side, below) if node not in thumb]
        starts = [node for node in nodes if set(nodes).isdisjoint(ancestors(self.skeleton, node))]
        chains = [self._chain([n for n in nodes if n == top or top in ancestors(self.skeleton, n)]) for top in starts]
        if not thumb and len(chains) > 1:
            thumb = min(chains, key=lambda chain: self._distance(hand, chain[0]))
            chains.remove(thumb)
        if not thumb or not chains:
            return {}
        index = min(chains, key=lambda chain: self._distance(thumb[-1], chain[0]))
        chains.sort(key=lambda chain: self._distance(index[0], chain[0]))
        return dict(zip(FINGERS, [thumb, *chains]))

    def _trunk(self, limbs: dict[str, int]) -> dict[str, int]:
        arms = [limbs[role] for role in ("leftUpperArm", "rightUpperArm") if role in limbs]
        legs = [limbs[role] for role in ("leftUpperLeg", "rightUpperLeg") if role in limbs]
        fork = common_ancestor(self.skeleton, *arms) if len(arms) == 2 else -1
        head = self._head(fork)
        if head is None:
            hips = self._first("hips", "", self.nodes)
            return hips | _one("spine", [fork] if fork > hips.get("hips", -1) else [])
        line = ancestors(self.skeleton, head)[::-1]
        if not line:
            return {"head": head} | self._first("hips", "", self.nodes)
        pelvis = self._hips(line, legs, head)
        chain = [node for node in line if node > pelvis]
        # 3ds Max hangs the thighs from the first spine joint, which therefore must not bend.
        chain = [node for node in chain if not legs or node not in ancestors(self.skeleton, legs[0])] or chain
        return {"hips": pelvis, "head": head} | self._spine(chain, fork)

    def _head(self, fork: int) -> int | None:
        heads = self._named("head", "", self.nodes)
        if heads or fork < 0:
            return next(iter(self._nearest_kin(heads, fork) if fork >= 0 else heads), None)
        # Some rigs number the neck or the spine right up to the head.
        names = self.skeleton.names
        above = [node for node in descendants(self.skeleton, fork) if not self.labels[node].is_helper]
        stem = names[fork].rstrip("0123456789._")
        chain = self._chain(self._named("neck", "", above) or [n for n in above if stem and names[n].startswith(stem)])
        return chain[-1] if chain else None

    def _hips(self, line: list[int], legs: list[int], head: int) -> int:
        """`line` runs from the top of the skeleton down to the head's parent."""
        named = self._named("hips", "", line)
        if len(legs) < 2:
            return named[0] if named else line[0]
        centre = self.places[:, legs].mean(1)
        away = {node: float(vec.length(self.places[:, node] - centre)) for node in line}
        fork = common_ancestor(self.skeleton, head, *legs)
        near = 0.5 * float(vec.length(self.places[:, head] - centre))
        choices = [*sorted((node for node in named if node <= fork), reverse=True), fork, *named]
        return next((node for node in choices if node >= 0 and away[node] < near), min(line, key=away.__getitem__))

    def _spine(self, chain: list[int], fork: int) -> dict[str, int]:
        """Shares out the joints between hips and head."""
        start = min(self._named("neck", "", chain), default=fork + 1 if fork in chain else len(self.nodes))
        back, neck = [node for node in chain if node < start], [node for node in chain if node >= start]
        if len(neck) > 1 and back and self._distance(back[-1], neck[0]) < 0.01 * self._distance(neck[0], neck[1]):
            neck = neck[1:]  # the first sits on the chest's joint, well below the real neck
        if len(back) > 3:
            lopsided = [abs(self._distance(back[0], node) - self._distance(node, back[-1])) for node in back[1:-1]]
            back = [back[0], back[1 + int(np.argmin(lopsided))], back[-1]]
        return dict(zip(("spine", "chest", "upperChest"), back)) | _one("neck", neck)
