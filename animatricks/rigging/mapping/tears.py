"""Where skin tears or comes adrift as a model moves. The proof of a mapping and `check` both measure it here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.body import plan_of
from animatricks.core.model.hierarchy import parent_role
from animatricks.rigging.mapping.skin import SkinParts

MOST_OPENING = 0.13  # of the skin's size. A knee or a hip that folds right up opens by about half that
_MOST_STRETCH = 3.0  # times an edge's length, since a coarse mesh has long ones
_MOST_EDGES = 3000


@dataclass(frozen=True, eq=False)
class Tear:
    nodes: tuple[int, int]  # that carry the skin on its two sides
    openings: Array  # (T,) in the model's units
    share: float  # of the skin's vertices that are torn or adrift; 0 for a seam that holds


def find_tears(parts: SkinParts, carriers: Sequence[str | None], changes: Array) -> tuple[list[Tear], float]:
    """The tears, widest first, and the widest opening anywhere, torn or not.

    `carriers` are the role that each node should move with; skin that has none is no part of the body. `changes`
    (nodes, T, 4, 4) take each node from the pose that `parts` are in.
    """
    found = [*_stretched(parts, carriers, changes), *_adrift(parts, carriers, changes)]
    found.sort(key=lambda tear: -tear.openings.max())
    widest = float(found[0].openings.max()) if found else 0.0
    return [tear for tear in found if tear.share], widest


def _lengths(parts: SkinParts, pairs: Array, changes: Array) -> tuple[Array, Array]:
    """Between the vertices of some pairs (N, 2): at rest (N,), and as moved (T, N)."""
    vertices, slots = np.unique(pairs, return_inverse=True)
    one, other = slots.reshape(-1, 2).T
    rest, moved = parts.points[vertices], parts.moved(vertices, changes)
    return np.linalg.norm(rest[one] - rest[other], axis=1), np.linalg.norm(moved[:, one] - moved[:, other], axis=2)


def _stretched(parts: SkinParts, carriers: Sequence[str | None], changes: Array) -> Iterator[Tear]:
    """The torn edges between each two parts, or if there are none, the edge that stretches most."""
    ends, heaviest = parts.owners[parts.edges], parts.weights[parts.edges, 0]
    is_carried = np.array([role is not None for role in carriers])
    edges = parts.edges[((ends[:, 0] != ends[:, 1]) | (np.ptp(heaviest, axis=1) > 0.3)) & is_carried[ends].any(1)]
    if not len(edges := edges[~_is_skirt(parts, carriers, edges)]):
        return
    edges = edges[:: (step := 1 + len(edges) // _MOST_EDGES)]
    rest, moved = _lengths(parts, edges, changes)
    openings, sides = moved - rest, np.sort(parts.owners[edges], 1)
    is_torn = openings.max(0) > np.maximum(MOST_OPENING * parts.size, (_MOST_STRETCH - 1) * rest)
    for one, other in np.unique(sides[is_torn], axis=0).tolist():
        own = is_torn & (sides == (one, other)).all(1)
        share = step * len(np.unique(edges[own])) / len(parts.points)
        yield Tear(_pullers(parts, edges[own][0]), openings[:, own].max(1), min(share, 1.0))
    if not is_torn.any():
        yield Tear(_pullers(parts, edges[widest := openings.max(0).argmax()]), openings[:, widest], 0.0)


def _is_skirt(parts: SkinParts, carriers: Sequence[str | None], edges: Array) -> Array:
    """Cloth that is weighted to both legs, or to a leg and the trunk, is made to stretch between them.

    So is cloth between two joints of a skirt, which hang from the same bone and swing apart.
    """

    def region(role: str | None) -> int:
        if role and role.endswith(("Leg", "Foot", "Toes")) and "Front" not in role and "Hind" not in role:
            return 1 if role.startswith("left") else 2
        return 4 if role in ("hips", "spine") else 8

    regions = np.array([region(role) for role in carriers])[parts.nodes[edges]] * (parts.weights[edges] > 0.02)
    bones = np.array([carriers.index(role) for role in carriers])  # the first node that each role moves
    ends, spanned = parts.owners[edges], np.bitwise_or.reduce(regions, axis=(1, 2))
    are_panels = (bones[ends] != ends).all(1) & (np.ptp(bones[ends], axis=1) == 0) & (spanned < 8)
    return np.asarray(np.isin(spanned, (3, 5, 6, 7)) | are_panels)


def _pullers(parts: SkinParts, edge: Array) -> tuple[int, int]:
    """The node that moves each end most, beyond what it moves the other."""
    excess = np.bincount(parts.nodes[edge].ravel(), (parts.weights[edge] * [[1], [-1]]).ravel())
    return int(excess.argmax()), int(excess.argmin())


def _adrift(parts: SkinParts, carriers: Sequence[str | None], changes: Array) -> Iterator[Tear]:
    """Each group of parts that leaves all the others which it touched, with the seam that opens least."""
    from scipy.sparse import coo_array, csgraph  # slow to import, and stock figures never come here

    seams = parts.seams
    # A hand may touch a thigh, or one foot the other, without being joined to it.
    present = {role for node in parts.vertices if (role := carriers[node])}
    present |= {role for role in plan_of(present).required if role in carriers}
    above = {role: parent_role(role, present) for role in present}
    sides = ((carriers[one], carriers[other]) for one, other in seams.nodes)
    kept = np.flatnonzero([a and b and (a in (b, above[b]) or above[a] == b) for a, b in sides])
    if not len(kept):
        return
    nodes, (rest, moved) = seams.nodes[kept], _lengths(parts, seams.pairs[kept].reshape(-1, 2), changes)
    openings = (moved - rest).reshape(len(moved), len(kept), -1).min(2).clip(0)  # (T, seams)
    widest = openings.max(0)
    holding = nodes[widest <= MOST_OPENING * parts.size]
    graph = coo_array((np.ones(len(holding)), tuple(holding.T)), shape=(len(carriers),) * 2)
    groups = csgraph.connected_components(graph, directed=False)[1]
    sizes = np.bincount(groups[parts.owners], minlength=len(carriers))
    for seam in np.argsort(widest + seams.gaps[kept], kind="stable"):
        small, large = sorted(nodes[seam].tolist(), key=lambda node: sizes[groups[node]])
        if (own := groups[small]) != groups[large]:
            yield Tear((small, large), openings[:, seam], sizes[own] / len(parts.points))
            sizes[groups[large]] += sizes[own]
            groups[groups == own] = groups[large]
