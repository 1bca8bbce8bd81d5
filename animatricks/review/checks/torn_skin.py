"""Skin that stretches apart, and parts of a character that stay behind."""

from __future__ import annotations

import numpy as np

from animatricks.core.model.hierarchy import carriers, rest_matrices
from animatricks.core.model.shot import Entity
from animatricks.core.model.skeleton import world_matrices
from animatricks.review.checks.findings import Finding, Rule
from animatricks.rigging.mapping import MOST_OPENING, find_followers, find_tears, skin_parts
from animatricks.rigging.skeleton import bound_skeleton

_MOST_FRAMES, _MOST_TEARS = 200, 6


def torn_skin(entity: Entity, frames: int) -> list[Finding]:
    """One finding for each tear, over all the frames in which it is open."""
    bound = bound_skeleton(entity.model)
    rest = rest_matrices(bound)
    if "hips" not in entity.roles or (parts := skin_parts(entity.model, rest)) is None:
        return []
    sampled = np.arange(0, frames, 1 + frames // _MOST_FRAMES)
    changes = world_matrices(entity.model.skeleton, entity.curves.at(sampled)) @ np.linalg.pinv(rest)[:, None]
    tears, _ = find_tears(parts, carriers(bound, entity.roles, find_followers(bound, entity.roles, parts)), changes)
    rule, found = Rule("tear", "skin tears between {} and {}", MOST_OPENING * parts.size * entity.scale), []
    for tear in tears[:_MOST_TEARS]:
        sizes = np.broadcast_to(tear.openings * entity.scale, len(sampled))
        worst, wide = int(sampled[sizes.argmax()]), sampled[sizes >= min(rule.limit, sizes.max())]
        names = tuple(bound.names[node] for node in tear.nodes)
        found.append(rule.finding(entity.name, names, range(wide[0], wide[-1] + 1), worst, sizes.max()))
    return found
