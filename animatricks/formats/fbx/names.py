"""Names for the nodes of an FBX file. Readers bind curves and skins by name, so no two may be alike."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from animatricks.core.files import distinct
from animatricks.core.model.shot import Entity
from animatricks.formats.fbx.document import printable


class Rank(IntEnum):
    """Of two nodes that want one name, the lower rank keeps it."""

    ROLE = 0
    JOINT = 1  # another joint of the skeleton that has the roles
    OTHER_JOINT = 2
    ENTITY = 3
    PART = 4
    MESH = 5


@dataclass(frozen=True, eq=False)
class NameClaim:
    name: str
    rank: Rank
    owner: Entity | None = None  # None for a node at the top


def node_names(claims: Sequence[NameClaim]) -> list[str]:
    """One for each claim. A character that shares the file with another has its name before each of its nodes'."""
    cast = {claim.owner for claim in claims if claim.owner and claim.owner.kind == "character"}
    uses = Counter(_as_read(claim.name) for claim in claims)

    def wanted(claim: NameClaim) -> str:
        name = claim.name if _as_read(claim.name) else "node"
        if claim.owner and (len(cast) > 1 if claim.owner in cast else uses[_as_read(name)] > 1):
            name = f"{claim.owner.name}_{name}"
        return printable(name)

    def order(index: int) -> tuple[bool, Rank]:
        """A name as it was given comes before one that was made up."""
        return names[index] != claims[index].name, claims[index].rank

    names = [wanted(claim) for claim in claims]
    taken = {_as_read(name) for name, claim in zip(names, claims) if claim.rank != Rank.MESH}
    names = [name + "_mesh" * (x.rank == Rank.MESH and _as_read(name) in taken) for name, x in zip(names, claims)]
    ranked = sorted(range(len(claims)), key=order)
    given = dict(zip(ranked, distinct((names[index] for index in ranked), _as_read)))
    return [given[index] for index in range(len(claims))]


def _as_read(name: str) -> str:
    """three.js turns spaces into underscores and drops `.:/[]`, and Unreal ignores case."""
    return re.sub(r"[.:/\[\]]", "", re.sub(r"\s", "_", printable(name))).casefold()
