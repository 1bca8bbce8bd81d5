"""Chains of joints that carry a skirt or a coat. They hang in mirrored pairs, and by shape alone pass for legs."""

from __future__ import annotations

from collections import Counter

import numpy as np

from animatricks.core.model.hierarchy import ancestors, descendants
from animatricks.core.model.skeleton import Skeleton
from animatricks.rigging.mapping.skin import SkinParts

_SHORTEST = 0.2  # of the skin's size; the fingers of a mitten are joined too, and so is a foot on the root to its shin


def cloth_chains(skeleton: Skeleton, parts: SkinParts) -> set[int]:
    """The nodes of long chains whose ends are sewn to each other, as those of limbs never are."""
    above = {each for node in parts.vertices for each in ancestors(skeleton, node)}
    ends = parts.vertices.keys() - above
    branches = Counter(skeleton.parents[node] for node in above | ends)

    def chain(end: int) -> list[int]:
        while (parent := skeleton.parents[end]) >= 0 and branches[parent] == 1:
            end = parent
        return [end, *descendants(skeleton, end)]

    def is_long(nodes: list[int]) -> bool:
        return bool(np.ptp(parts.points[np.isin(parts.owners, nodes)], axis=0).max() > _SHORTEST * parts.size)

    sewn = [two for two in parts.seams.nodes[parts.seams.gaps == 0].tolist() if ends.issuperset(two)]
    long = {end: nodes for end in {end for two in sewn for end in two} if is_long(nodes := chain(end))}
    return {node for two in sewn if long.keys() >= set(two) for end in two for node in long[end]}
