"""Types with what they inherit from their ancestors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from animatricks.core.errors import InputError, unknown_name
from animatricks.library.folder import Written
from animatricks.library.objects import PUT, SIT, STAND, WIDEST, Joint, ObjectType, Slot, Surface, with_only, with_row
from animatricks.library.shapes import bounds


def inherited(types: dict[str, Written], root: str) -> dict[str, Any]:
    """Each type with the fields that it does not set taken from the nearest ancestor that does."""
    for written in types.values():
        if (parent := written.value.parent) != root and parent not in types:
            raise unknown_name(f"{root} type", parent, [root, *types], written.source_of("is"))
    result = {}
    for name, written in types.items():
        line = [types[ancestor].value for ancestor in chain_from(name, types, "parent", "is")]
        fields = {field: getattr(entry, field) for entry in reversed(line) for field in entry.model_fields_set}
        result[name] = written.value.model_copy(update=fields)
    return result


def object_types(written: dict[str, Written]) -> dict[str, ObjectType]:
    """With what they inherit, and with their short keys turned into slots."""
    types = {}
    for name, kind in inherited(written, "object").items():
        line = [written[ancestor].value for ancestor in reversed(chain_from(name, written, "parent", "is"))]
        fields = {field: getattr(kind, field) for field in ObjectType.model_fields}
        slots = _fitted_to_own_parts(_inherited_slots(line), line)
        if _last_to_set("parts", line) > _last_to_set("shortens_to", line):
            fields["shortens_to"] = None
        tops = tuple(Surface.model_construct(at=x.at, size=x.size) for x in slots.values() if x.use == PUT)
        if _last_to_set("surfaces", line) > _last_to_set("slots", line):  # its own replace those that it inherits
            tops = ()
        fields |= {"slots": {key: x for key, x in slots.items() if x.use != PUT}, "surfaces": tops or kind.surfaces}
        fields["joints"] = _inherited_joints(line)
        types[name] = _with_joints_checked(ObjectType.model_construct(**fields), written[name])
    return types


def _inherited_slots(line: Sequence[Any]) -> dict[str, Slot]:
    """Of the last of a line of types as written, the oldest first. A short key changes only what it speaks of."""
    slots: dict[str, Slot] = {}
    pull, queue = 0.0, False  # a type may set these for a seat or an approach that only its kinds have
    for kind in line:
        said = kind.model_fields_set
        slots = dict(kind.slots) if "slots" in said else slots
        if "slots" in said and "model" in said:  # they were written for that very model
            slots = {name: slot.model_copy(update={"from_model": False}) for name, slot in slots.items()}
        pull = kind.pull if "pull" in said else next((x.pull for x in slots.values() if x.use == SIT), pull)
        queue = kind.queue if "queue" in said else next((x.queue for x in slots.values() if x.use == STAND), queue)
        if "seat" in said:
            slots = with_only(slots, SIT, "seat", [Slot(use=SIT, at=kind.seat)] if kind.seat else [])
        if "approach" in said:
            slots = with_only(slots, STAND, "front", [Slot(use=STAND, ways_in=kind.approach)] if kind.approach else [])
        for name, slot in slots.items():
            if slot.use == SIT and said & {"seat", "pull"}:
                slots[name] = slot.model_copy(update={"pull": pull})
            if slot.use == STAND and slot.ways_in and said & {"approach", "queue"}:
                slots[name] = slot.model_copy(update={"queue": queue})
    return slots


def _inherited_joints(line: Sequence[Any]) -> dict[str, Joint]:
    """Of the last of a line of types as written, the oldest first."""
    joints: dict[str, Joint] = {}
    for kind in line:
        if "joints" in kind.model_fields_set:
            joints = dict(kind.joints)
        elif "swing" in kind.model_fields_set:
            most = min(abs(kind.swing), WIDEST)
            joints = {"leaf": Joint(type="hinge", range=(-most, most))} if most else {}
        elif "parts" in kind.model_fields_set:  # the handle that it inherits was for another shape
            joints = {name: x.model_copy(update={"handle": None}) if x.is_whole else x for name, x in joints.items()}
    return joints


def _last_to_set(field: str, line: Sequence[ObjectType]) -> int:
    return max((index for index, kind in enumerate(line) if field in kind.model_fields_set), default=-1)


def _fitted_to_own_parts(slots: dict[str, Slot], line: Sequence[ObjectType]) -> dict[str, Slot]:
    """A row that is inherited grows or shrinks with the width of the parts that now bear it."""
    declared = line[: _last_to_set("slots", line) + 1]
    old, new = _last_to_set("parts", declared), _last_to_set("parts", line)
    if old in (-1, new) or not any(slot.row for slot in slots.values()):
        return slots
    before, after = (float(np.ptp(bounds(line[index]), axis=0)[0]) for index in (old, new))
    return {name: with_row(slot, slot.row * after / before) if before else slot for name, slot in slots.items()}


def _with_joints_checked(kind: ObjectType, written: Written) -> ObjectType:
    """With each compartment behind the only door or lid, unless it says otherwise."""
    named: list[tuple[str | None, tuple[str | int, ...]]] = []
    named += [(slot.joint, ("slots", name, "joint")) for name, slot in kind.slots.items()]
    named += [(x.behind, ("inside", index, "behind")) for index, x in enumerate(kind.inside)]
    for joint, keys in named:
        if joint and joint not in kind.joints:
            raise unknown_name("joint", joint, kind.joints, written.source_of(*keys))
    for name, each in kind.joints.items():
        if each.is_whole and len(kind.joints) > 1:
            remedy = "Give it `parts`, or the name of a model's `node`."
            raise InputError(
                f"the joint '{name}' does not say what it moves", remedy, written.source_of("joints", name)
            )
    covers = [name for name, each in kind.joints.items() if each.handle and not each.inside]
    if len(covers) != 1:
        return kind
    inside = tuple(
        x if "behind" in x.model_fields_set else x.model_copy(update={"behind": covers[0]}) for x in kind.inside
    )
    return kind.model_copy(update={"inside": inside})


def chain_from(name: str, entries: dict[str, Written], attribute: str, key: str) -> list[str]:
    """The name, the entry that its `attribute` names, and so on while they are among `entries`."""
    chain = [name]
    while (following := getattr(entries[chain[-1]].value, attribute, None)) in entries:
        if following in chain:
            circle = " -> ".join([*chain[chain.index(following) :], following])
            remedy = "Break the circle. An entry replaces one of the same name, and cannot build on it."
            raise InputError(f"'{key}' goes round in a circle: {circle}", remedy, entries[following].source_of(key))
        chain.append(following)
    return chain
