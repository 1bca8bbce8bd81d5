"""Which joint plays which role: by the file's own table, else by names, else by shape, and checked against geometry."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from animatricks.core.errors import InputError, Source
from animatricks.core.maths import Array
from animatricks.core.model.body import BIPED, plan_of
from animatricks.core.model.hierarchy import rest_places
from animatricks.core.model.skeleton import Skeleton
from animatricks.rigging.mapping.by_name import roles_by_name
from animatricks.rigging.mapping.by_shape import names_by_shape
from animatricks.rigging.mapping.plausibility import first_fault, with_true_sides

_REMEDY = "Name them under `roles:` in a MODEL.rig.yaml file beside it; `animatricks rig show MODEL` lists its joints."
_REWEIGHT = "Mend those weights, or correct the joints' roles in a MODEL.rig.yaml file beside it."


@dataclass(frozen=True)
class Proof:
    """How the skin fared as the rig was put through extreme poses."""

    opening: float  # the widest that any seam opened, in the model's units
    faults: tuple[str, ...]  # each of which rules the mapping out
    flaws: tuple[str, ...]  # a few stray vertices
    bare: tuple[str, ...]  # limbs that move no skin
    left_alone: tuple[int, ...]  # nodes whose skin lies away from the body, and stays with the character's root


@dataclass(frozen=True)
class Mapping:
    roles: dict[str, int]  # parents first; not all that a biped needs, if there is a `fault`
    found_by: dict[str, str]  # for each role: "table", "name", "shape" or "correction"
    notes: tuple[str, ...]  # what was rejected or put right on the way
    fault: str = ""
    followers: dict[int, str] = field(default_factory=dict)  # as in a Body
    proof: Proof | None = None  # if there is skin to prove it by

    @property
    def missing(self) -> list[str]:
        return [role for role in plan_of(self.roles).required if role not in self.roles]

    def checked(self, source: Source | None) -> dict[str, int]:
        if self.fault:
            raise InputError(self.fault, _REWEIGHT if self.proof else _REMEDY, source)
        return self.roles


def map_roles(skeleton: Skeleton, deforming: Collection[int] = (), poses: Sequence[Array] = ()) -> Mapping:
    """The first of `biped_mappings` with no fault, or else the fullest."""
    tried = []
    for mapping in biped_mappings(skeleton, deforming, poses):
        if not mapping.fault:
            return mapping
        tried.append(mapping)
    return min(tried, key=lambda mapping: len(mapping.missing))


def biped_mappings(skeleton: Skeleton, deforming: Collection[int], poses: Sequence[Array]) -> Iterator[Mapping]:
    """`deforming` nodes move skin. `poses` (3, nodes) are tried for shape if the rest pose tells nothing."""
    rest = rest_places(skeleton)
    corrected, notes = skeleton.corrected.roles, list[str]()
    for method, places, proposed in _proposals(skeleton, deforming, [rest, *poses]):
        own, swaps = with_true_sides(skeleton, places, proposed)
        own = {role: node for role, node in own.items() if node not in corrected.values()}
        roles = {role: node for role in BIPED.parents if (node := (own | corrected).get(role)) is not None}
        found_by = {role: "correction" if role in corrected else method for role in roles}
        if missing := [role for role in BIPED.required if role not in roles]:
            fault = f"cannot find the joints for {', '.join(missing)}"
        else:
            fault = first_fault(skeleton, places, roles, trusted=corrected.keys())
            notes += [f"the mapping by {method} is not used: {fault}"] if fault else []
        yield Mapping(roles, found_by, (*notes, *swaps), fault)


def _proposals(
    skeleton: Skeleton, deforming: Collection[int], poses: list[Array]
) -> Iterator[tuple[str, Array, dict[str, int]]]:
    named = roles_by_name(skeleton, skeleton.names, poses[0])
    table = {role: node for role, node in skeleton.stated.roles.items() if role in BIPED.parents and node is not None}
    if table:
        gaps = {role: named[role] for role in BIPED.required if role in named and named[role] not in table.values()}
        yield "table", poses[0], gaps | table
    yield "name", poses[0], named
    for places in poses:
        if names := names_by_shape(skeleton, places, deforming):
            yield "shape", places, roles_by_name(skeleton, names, places)
