"""Following the names by which entries refer to each other, once every library is read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from animatricks.animation.timeline import PARTS
from animatricks.core.errors import InputError, unknown_name
from animatricks.library.actions import ANY_POSTURE, ONE_ARM
from animatricks.library.folder import Sections, Written
from animatricks.library.lookup import Library
from animatricks.library.objects import (
    PUT,
    ObjectType,
    Slot,
    Surface,
    bounds,
    inherited_joints,
    inherited_slots,
    with_row,
)
from animatricks.library.phrases import check_slot_types


def inherited(types: dict[str, Written], root: str) -> dict[str, Any]:
    """Each type with the fields that it does not set taken from the nearest ancestor that does."""
    for written in types.values():
        if (parent := written.value.parent) != root and parent not in types:
            raise unknown_name(f"{root} type", parent, [root, *types], written.source_of("is"))
    result = {}
    for name, written in types.items():
        line = [types[ancestor].value for ancestor in _chain(name, types, "parent", "is")]
        fields = {field: getattr(entry, field) for entry in reversed(line) for field in entry.model_fields_set}
        result[name] = written.value.model_copy(update=fields)
    return result


def object_types(written: dict[str, Written]) -> dict[str, ObjectType]:
    """With what they inherit, and with their short keys turned into slots."""
    types = {}
    for name, kind in inherited(written, "object").items():
        line = [written[ancestor].value for ancestor in reversed(_chain(name, written, "parent", "is"))]
        fields = {field: getattr(kind, field) for field in ObjectType.model_fields}
        slots = _fitted_to_own_parts(inherited_slots(line), line)
        if _last_to_set("parts", line) > _last_to_set("shortens_to", line):
            fields["shortens_to"] = None
        tops = tuple(Surface.model_construct(at=x.at, size=x.size) for x in slots.values() if x.use == PUT)
        fields |= {"slots": {key: x for key, x in slots.items() if x.use != PUT}, "surfaces": tops or kind.surfaces}
        fields["joints"] = inherited_joints(line)
        types[name] = _with_joints_checked(ObjectType.model_construct(**fields), written[name])
    return types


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


def check_references(library: Library, sections: Sections) -> None:
    for name, written in sections["creatures"].items():
        _check_creature(name, written, library)
    for written in sections["objects"].values():
        _check_holder(written, library)
    for written in sections["nouns"].values():
        if written.value not in library.objects:
            raise unknown_name("object type", written.value, library.objects, written.source)
    for written in sections["actions"].values():
        for part in (part for part in written.value.parts if part not in (ONE_ARM, *PARTS)):
            raise unknown_name("body part", part, (ONE_ARM, *PARTS), written.source_of("parts"))
        for name in (name for name in written.value.postures if name not in (ANY_POSTURE, *library.postures)):
            raise unknown_name("posture", name, (ANY_POSTURE, *library.postures), written.source_of("postures"))
    for written in sections["transitions"].values():
        for key, name in (("from", written.value.start), ("to", written.value.to)):
            if name not in library.postures:
                raise unknown_name("posture", name, library.postures, written.source_of(key))
    for written in sections["activities"].values():
        _check_activity(written, library)
    for phrase in (*library.verbs, *library.events):
        if phrase.starts_in and phrase.starts_in not in library.postures:
            raise unknown_name("posture", phrase.starts_in, library.postures, phrase.source)
        check_slot_types(phrase, [*library.objects, *library.creatures])
    for clip, written, keys in _clip_references(sections):
        if clip and clip not in sections["clips"]:
            raise unknown_name("clip", clip, library.clip_names, written.source_of(*keys))
    for name in library.clips:
        _chain(name, sections["clips"], "base", "base")


def _chain(name: str, entries: dict[str, Written], attribute: str, key: str) -> list[str]:
    """The name, the entry that its `attribute` names, and so on while they are among `entries`."""
    chain = [name]
    while (following := getattr(entries[chain[-1]].value, attribute, None)) in entries:
        if following in chain:
            circle = " -> ".join([*chain[chain.index(following) :], following])
            remedy = "Break the circle. An entry replaces one of the same name, and cannot build on it."
            raise InputError(f"'{key}' goes round in a circle: {circle}", remedy, entries[following].source_of(key))
        chain.append(following)
    return chain


def _check_activity(written: Written, library: Library) -> None:
    activity, source = written.value, written.source_of("formation")
    if activity.formation not in library.formations:
        raise unknown_name("formation", activity.formation, library.formations, source)
    if library.formations[activity.formation].order == "arrival" and "at" not in activity.arguments:
        raise InputError(f"the formation '{activity.formation}' lines up for a place", "Add `at` to arguments.", source)


def _check_creature(name: str, written: Written, library: Library) -> None:
    if name in library.objects:
        cause = f"'{name}' is a creature here and an object type at {library.source_of('objects', name)}"
        raise InputError(cause, "Rename one.", written.source)
    missing = [key for key in ("height", "stance") if not getattr(library.creatures[name], key)]
    if missing and all(other.parent != name for other in library.creatures.values()):
        remedy = "Add what is missing, or inherit it with `is:`."
        raise InputError(f"the creature '{name}' has no {' or '.join(missing)}", remedy, written.source)


def _check_holder(written: Written, library: Library) -> None:
    if (holder := written.value.holder) is None:
        return
    source = written.source_of("holder", "type")
    if holder.type not in library.objects:
        raise unknown_name("object type", holder.type, library.objects, source)
    stand = library.objects[holder.type]
    if stand.holder or not stand.parts:
        raise InputError(f"'{holder.type}' cannot be a holder", "Name a type with parts and no holder.", source)


def _clip_references(sections: Sections) -> Iterator[tuple[str | None, Written, tuple[str | int, ...]]]:
    """Each clip that an entry names, with the keys that lead to the name."""
    for written in sections["objects"].values():
        for index, grip in enumerate(written.value.grips):
            yield grip.pose, written, ("grips", index, "pose")
        for name, joint in written.value.joints.items():
            yield joint.handle and joint.handle.pose, written, ("joints", name, "handle", "pose")
        for name, hold in written.value.holds.items():
            yield hold.pose, written, ("holds", name, "pose")
    for written in sections["creatures"].values():
        yield written.value.stance, written, ("stance",)
    for section, key in (("clips", "base"), ("clips", "origin"), ("styles", "posture")):
        for written in sections[section].values():
            yield getattr(written.value, key, None), written, (key.replace("origin", "from"),)
