"""Maps a model by what carries its skin: each candidate is bound and proved, and the first that holds is used."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.body import SIDES
from animatricks.core.model.hierarchy import carriers, rest_matrices, rest_places
from animatricks.core.model.mesh import Model
from animatricks.core.model.skeleton import Skeleton
from animatricks.rigging.mapping.cloth_chains import cloth_chains
from animatricks.rigging.mapping.deform_skeleton import deform_skeleton, deforming_nodes
from animatricks.rigging.mapping.followers import find_followers
from animatricks.rigging.mapping.four_legs import animal_roles
from animatricks.rigging.mapping.plausibility import on_all_fours
from animatricks.rigging.mapping.proof import prove
from animatricks.rigging.mapping.roles import Mapping, biped_mappings, map_roles
from animatricks.rigging.mapping.skin import SkinParts, skin_parts
from animatricks.rigging.skeleton import bound_skeleton


def mapped_model(model: Model, is_stock: bool = False) -> tuple[Skeleton, Mapping]:
    """The skeleton in the pose to measure it in, and its roles. A stock figure's need no proof."""
    rest, bound = model.skeleton, bound_skeleton(model)
    parts = None if is_stock else skin_parts(model, rest_matrices(bound))
    tried: list[Mapping] = []
    for mapping in _candidates(model, bound, parts):
        if any(mapping.roles == each.roles and each.proof for each in tried):
            continue
        if parts and not mapping.fault:
            mapping = _proved(bound, mapping, parts, [each for each in tried if each.proof and each.fault])
        tried.append(mapping)
        if not mapping.fault and not (mapping.proof and mapping.proof.bare):
            break
    mapping = min(tried, key=_shortfall)
    if mapping.fault or "leftHand" not in mapping.roles:
        return bound, mapping
    # Bones keep the lengths that they were saved with, which is how a character is made from a shared body.
    carried = carriers(rest, mapping.roles, mapping.followers)
    in_limb = [parent >= 0 and carried[parent] not in (None, "hips") for parent in rest.parents]
    return replace(bound, translations=np.where(in_limb, rest.translations, bound.translations)), mapping


def _shortfall(mapping: Mapping) -> tuple[bool, bool, int]:
    proof = mapping.proof
    return bool(mapping.fault), not proof, len(proof.bare if proof else mapping.missing)


def _proved(bound: Skeleton, mapping: Mapping, parts: SkinParts, failed: list[Mapping]) -> Mapping:
    followers = find_followers(bound, mapping.roles, parts)
    proof = prove(bound, mapping.roles, followers, parts)
    notes = (*(f"the mapping by {x.found_by['head']} is not used: {x.fault}" for x in failed), *mapping.notes)
    return replace(mapping, notes=notes, fault="; ".join(proof.faults[:4]), followers=followers, proof=proof)


def _candidates(model: Model, bound: Skeleton, parts: SkinParts | None) -> Iterator[Mapping]:
    """Among the joints that carry skin, and then among all the nodes."""
    saved = rest_places(model.skeleton)
    if parts:
        deform = deform_skeleton(model, bound, parts)
        for skeleton in _undressed(deform.skeleton, np.isin(deform.nodes, list(cloth_chains(bound, parts)))):
            for mapping in _mappings(skeleton, deform.deforming, saved[:, deform.nodes]):
                yield replace(mapping, roles={role: deform.nodes[joint] for role, joint in mapping.roles.items()})
    yield from _mappings(bound, set(deforming_nodes(model, parts).values()) if parts else (), saved)


def _undressed(skeleton: Skeleton, is_cloth: Array) -> Iterator[Skeleton]:
    """With its skirt's chains shrunk to nothing, and then as it is."""
    if is_cloth.any():
        yield replace(skeleton, translations=skeleton.translations * ~is_cloth)
    yield skeleton


def _stands_on_cloth(skeleton: Skeleton, deforming: Collection[int], animal: Mapping) -> bool:
    """Whether this is an upright person by its names, whose arms are not the animal's legs. Those are coat tails."""
    person = map_roles(skeleton, deforming)
    if person.fault or "shape" in person.found_by.values() or set(animal.found_by.values()) != {"shape"}:
        return False
    arms = {person.roles[side + "LowerArm"] for side in SIDES}
    return arms.isdisjoint(animal.roles.values()) and not on_all_fours(rest_places(skeleton), person.roles)


def _mappings(skeleton: Skeleton, deforming: Collection[int], saved: Array) -> Iterator[Mapping]:
    places = rest_places(skeleton)
    if (animal := animal_roles(skeleton, places, deforming)) and not _stands_on_cloth(skeleton, deforming, animal):
        yield animal
        return
    for mapping in biped_mappings(skeleton, deforming, [saved]):
        is_animal = not mapping.fault and not skeleton.corrected.roles and on_all_fours(places, mapping.roles)
        yield replace(mapping, fault="it stands on four legs, which could not be told apart") if is_animal else mapping
