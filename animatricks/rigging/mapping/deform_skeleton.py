"""The joints that carry skin, hung as the skin joins them: the skeleton in which roles are looked for first.

A production rig hides that skeleton among controls, helper nodes and copies of itself, or breaks it into pieces.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from animatricks.core.maths import Array, quat
from animatricks.core.model.body import FINGERS
from animatricks.core.model.hierarchy import rest_places
from animatricks.core.model.mesh import Model
from animatricks.core.model.skeleton import Conventions, Skeleton
from animatricks.rigging.mapping.skin import SkinParts
from animatricks.rigging.skeleton import read_labels, vocabulary

SAME_PLACE = 0.003  # of the skin's size
_NEARBY = 0.12
_AT_SEAM = 0.18  # the furthest that a joint is from the seam with its parent's skin
_FLAT = 0.6  # of the joints that carry skin: if so many hang from one node, the hierarchy tells nothing


@dataclass(frozen=True, eq=False)
class DeformSkeleton:
    skeleton: Skeleton  # whose rest pose holds places alone
    nodes: list[int]  # the model's own node for each of its joints
    deforming: set[int]  # those of its joints that move skin


def deforming_nodes(model: Model, parts: SkinParts) -> dict[int, int]:
    """For each node that moves skin, the joint that does so: a rigid part counts for the node that it hangs from."""
    parents = model.skeleton.parents
    rigid = {node for node, own in parts.vertices.items() if parts.is_rigid[own].all() and node not in parents}
    return {node: parents[node] if node in rigid and parents[node] >= 0 else node for node in parts.centres}


def deform_skeleton(model: Model, bound: Skeleton, parts: SkinParts) -> DeformSkeleton:
    """`bound` is the model's skeleton in the pose that `parts` are in."""
    joints = deforming_nodes(model, parts)
    tree = _Tree(bound, set(joints.values()), parts.size)
    tree.drop_plain_nodes({joint for mesh in model.meshes if mesh.skin for joint in mesh.skin.joints})
    tree.merge_twins()
    tree.join_pieces(parts, joints)
    return tree.finished()


class _Tree:
    """A hierarchy that is being rearranged. Nodes keep their numbers and their places."""

    def __init__(self, skeleton: Skeleton, skinned: set[int], size: float) -> None:
        self._skeleton, self._skinned, self._size = skeleton, skinned, size
        self._at, self._names = rest_places(skeleton).T, [*skeleton.names]
        self._labels = list(read_labels(skeleton.names))
        self._parents = dict(enumerate(skeleton.parents))
        self._children: dict[int, list[int]] = {node: [] for node in (-1, *self._parents)}
        self._below = dict.fromkeys(self._children, 0)  # how many of each node's descendants carried skin at first
        for node, parent in reversed(self._parents.items()):
            self._children[parent].insert(0, node)
            self._below[parent] += self._below[node] + (node in skinned)
        self._corrected = set(skeleton.corrected.roles.values())
        self._stated = set(skeleton.stated.roles.values())
        self._merged: dict[int, int] = {}

    def drop_plain_nodes(self, listed: Collection[int]) -> None:
        """Those that only hold a joint, and whose names do not make them another part of the body."""
        stated = self._corrected | self._stated
        for node in reversed([*self._parents]):
            if len(self._children[node]) != 1 or node in self._skinned or node in stated:
                continue
            [child] = self._children[node]
            is_plain = (child in listed and node not in listed) or self._gap(node, child) < SAME_PLACE
            if is_plain and self._labels[node].words <= self._labels[child].words:
                self._hang(child, self._parents[node])
                self._remove(node)

    def merge_twins(self) -> None:
        """Of joints at one place, the one that carries skin stands for the rest. Controls go with all below them."""
        # Names first, since a control that has the only telling one may go with its parent.
        for node in self._parents:
            self._lend_name(node, self._twin(node))
        for node in [*self._parents]:
            if node in self._parents and (twin := self._twin(node)) is not None:
                self._merge(node, twin)

    def _twin(self, node: int) -> int | None:
        if node in self._corrected or (node in self._stated and (self._below[node] or node in self._skinned)):
            return None
        near = np.flatnonzero(np.linalg.norm(self._at - self._at[node], axis=1) < SAME_PLACE * self._size).tolist()
        twins = [
            x for x in near if x != node and x in self._skinned and x in self._parents and self._stands_for(x, node)
        ]
        family = (*self._children[node], self._parents[node])
        return max(twins, key=lambda x: (x in family, not self._labels[x].twist, self._below[x]), default=None)

    def _stands_for(self, twin: int, node: int) -> bool:
        own, other = self._labels[node], self._labels[twin]
        if node in self._skinned:  # a copy of the skeleton gives way to the fuller one
            return self._strays(node, twin) and (self._below[twin], -twin) > (self._below[node], -node)
        if other.twist or (own.side and other.side and own.side != other.side):
            return False
        is_sibling = self._parents[twin] == self._parents[node] and not self._below[twin]
        if is_sibling or twin in (*self._children[node], self._parents[node]):
            return own.words <= other.words  # else they are two parts of the body, such as a clavicle and a neck
        is_alike = own.words <= other.words or not other.words or self._strays(node, twin)
        return is_alike and node not in self._line(twin)

    def _lend_name(self, node: int, twin: int | None) -> None:
        """An eyelid is no eye, though it turns about the same place."""
        face = {*vocabulary().parts["Eye"], *vocabulary().parts["jaw"]}
        if twin is not None and not self._labels[twin].words and self._labels[node].words - face:
            self._names[twin], self._labels[twin] = self._names[node], self._labels[node]

    def _merge(self, node: int, twin: int) -> None:
        if node in self._line(twin):
            self._hang(twin, self._parents[node])
        for child in [*self._children[node]]:
            if self._below[node] or twin == self._parents[node]:
                self._hang(child, twin)
        self._merged[node] = twin
        self._remove(node)

    def join_pieces(self, parts: SkinParts, joints: dict[int, int]) -> None:
        """A joint that hangs far from every part which its skin meets is hung from the one whose seam it lies in."""
        seams, centres = parts.seams, {joints[node]: centre for node, centre in parts.centres.items()}
        options: dict[int, dict[int, float]] = {}  # for each joint, its distance from the seam with each neighbour
        for pair, middle, gap in zip(seams.nodes.tolist(), seams.middles, seams.gaps):
            one, other = (self._final(joints[each]) for each in pair)
            for node, parent in ((one, other), (other, one)) if one != other else ():
                options.setdefault(node, {})[parent] = float(np.linalg.norm(self._at[node] - middle) + gap) / self._size
        holder, count = Counter(self._parents[node] for node in options).most_common(1)[0] if options else (-1, 0)
        loose = {node for node, own in options.items() if self._is_loose(node, own)}
        if count > _FLAT * len(options) and self._is_spread(holder):
            loose |= {node for node in options if self._parents[node] == holder}
        ranked = sorted(
            (0.5 * cost + self._off_bone(node, parent, centres[parent]), node, parent)
            for node in loose
            for parent, cost in options[node].items()
            if cost < _AT_SEAM and not (parent in loose and self._are_mirrored(node, parent, centres))
        )
        for _, node, parent in ranked:
            if node in loose and node not in self._line(parent) and self._names_allow(node, parent):
                self._hang(node, parent)
                loose.remove(node)

    def _are_mirrored(self, node: int, other: int, centres: dict[int, Array]) -> bool:
        """Two like limbs touch, and neither hangs from the other. Their skin is as far from each as from the other."""
        own, across = (
            [np.linalg.norm(centres[skin] - self._at[joint]) for skin, joint in zip((node, other), joints)]
            for joints in ((node, other), (other, node))
        )
        is_even = np.allclose([own[0], across[0]], [own[1], across[1]], rtol=0.05)
        return bool(is_even and self._below[node] == self._below[other])

    def _is_spread(self, holder: int) -> bool:
        """Whether its children are all over the body, as those of a face are not."""
        return bool(np.ptp(self._at[self._children[holder]], axis=0).max() > 0.5 * self._size)

    def _names_allow(self, node: int, parent: int) -> bool:
        own, above, parts = self._labels[node], self._labels[parent], vocabulary().parts
        if above.side and own.side != above.side:
            return False
        if not own.side and not own.words.isdisjoint(parts["hips"]):
            return False
        fingers = [{finger for finger in FINGERS if label.words & {*parts[finger]}} for label in (own, above)]
        return not all(fingers) or fingers[0] == fingers[1]

    def _off_bone(self, node: int, parent: int, centre: Array) -> float:
        """How far it is from the bone that runs from the parent through its skin. Being short of the start is worse."""
        bone, offset = 2 * (centre - self._at[parent]), self._at[node] - self._at[parent]
        length = float(np.linalg.norm(bone)) or 1.0
        along = float(offset @ bone) / length
        return float(np.linalg.norm(offset - np.clip(along / length, 0, 1) * bone) + max(-along, 0)) / self._size

    def _is_loose(self, node: int, neighbours: dict[int, float]) -> bool:
        above = next((each for each in self._line(node)[1:] if each in self._skinned), None)
        nearest = min((x for x in neighbours if node not in self._line(x)), key=neighbours.__getitem__, default=None)
        is_at_seam = above in neighbours and neighbours[above] < _AT_SEAM
        return not is_at_seam and nearest is not None and self._strays(node, nearest)

    def _strays(self, node: int, other: int) -> bool:
        """Whether the way between the two, through the hierarchy, leads far from both."""
        one, two = self._line(node), self._line(other)
        shared = [each for each in one if each in two]
        reach = self._gap(node, other) + _NEARBY
        return not shared or any(self._gap(node, each) > reach for each in {*one, *two} - {*shared[1:]})

    def finished(self) -> DeformSkeleton:
        nodes, waiting = list[int](), self._children[-1][::-1]
        while waiting:
            nodes.append(node := waiting.pop())
            waiting += sorted(self._children[node], reverse=True)
        number = {node: index for index, node in enumerate(nodes)}
        parents = [number.get(self._parents[node], -1) for node in nodes]
        places = np.r_[self._at[nodes], np.zeros((1, 3))]

        def renumbered(told: Conventions) -> Conventions:
            roles = {role: None if x is None else number.get(self._final(x)) for role, x in told.roles.items()}
            return replace(told, roles=roles)

        skeleton = Skeleton(
            names=tuple(self._names[node] for node in nodes),
            parents=tuple(parents),
            translations=(places[:-1] - places[parents]).T,
            rotations=quat.identity(len(nodes)),
            scales=np.ones((3, len(nodes))),
            stated=renumbered(self._skeleton.stated),
            corrected=renumbered(self._skeleton.corrected),
        )
        return DeformSkeleton(skeleton, nodes, {number[node] for node in self._skinned if node in number})

    def _gap(self, node: int, other: int) -> float:
        return float(np.linalg.norm(self._at[node] - self._at[other])) / self._size

    def _final(self, node: int) -> int:
        while node in self._merged:
            node = self._merged[node]
        return node

    def _line(self, node: int) -> list[int]:
        """The node, and then its ancestors."""
        line = [node]
        while (parent := self._parents[line[-1]]) >= 0:
            line.append(parent)
        return line

    def _hang(self, node: int, parent: int) -> None:
        self._children[self._parents[node]].remove(node)
        self._children[parent].append(node)
        self._parents[node] = parent

    def _remove(self, node: int) -> None:
        """With all that still hangs from it, but for a joint that the user has named."""
        above, waiting = self._parents[node], [node]
        while waiting:
            if (each := waiting.pop()) in self._corrected:
                self._hang(each, above)
            else:
                waiting += self._children[each]
                self._parents.pop(each)
        self._children[above].remove(node)
