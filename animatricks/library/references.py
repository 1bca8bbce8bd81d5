"""Checking the names by which entries refer to each other, once every library is read."""

from __future__ import annotations

from collections.abc import Iterator

from animatricks.animation.timeline import PARTS
from animatricks.core.errors import InputError, unknown_name
from animatricks.library.actions import ANY_POSTURE, ONE_ARM
from animatricks.library.folder import Sections, Written
from animatricks.library.inheritance import chain_from
from animatricks.library.lookup import Library
from animatricks.library.phrases import check_slot_types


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
        chain_from(name, sections["clips"], "base", "base")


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
