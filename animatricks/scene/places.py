"""A library's stock set, with as many bays as the cast needs, as the keys of a scene."""

from __future__ import annotations

import math
import re
from copy import copy
from dataclasses import replace
from typing import Any

from animatricks.core.errors import InputError, unknown_name
from animatricks.core.words import fold
from animatricks.library import NAMED_IN_A_SCENE, Library, PlaceEntry
from animatricks.library.documents import OddlySpaced, Refusal, SourceDocument
from animatricks.library.values import numbers
from animatricks.scene.english import singular
from animatricks.scene.schema import SceneFile

_ANYONE = "anyone"
_TERM = re.compile(r"\s*([-+]?)\s*(left|right|back|front|middle|centre|width|depth|\d+(?:\.\d*)?)\s*")


def place_name(document: SourceDocument, written: SceneFile, library: Library) -> str:
    said = re.sub(r"^(an?|the) ", "", fold(written.place or ""))
    name = next((name for name in library.places if fold(name) == said), None)
    if name is None:
        raise unknown_name("place", written.place or "", library.places, document.source("place"))
    return name


def with_place(document: SourceDocument, written: SceneFile, library: Library) -> SourceDocument:
    """The scene's own entries win over the set's of the same name."""
    name = place_name(document, written, library)
    place, source = library.places[name], library.source_of("places", name)
    people = sum(entry.count or 1 for entry in written.characters.values())
    try:
        built = _built(place, max(math.ceil(people / place.bay.people), place.fewest))
    except Refusal as refusal:
        raise InputError(refusal.cause, refusal.remedy, source) from None
    assert isinstance(document.data, dict)
    data, elsewhere = dict(document.data), dict(document.elsewhere)
    taken = {fold(name) for key in NAMED_IN_A_SCENE for name in getattr(written, key)}
    for key, value in built.items():
        if isinstance(value, dict) and isinstance(data.get(key), dict | None):
            added = {name: entry for name, entry in value.items() if fold(name) not in taken}
            data[key] = added | (data.get(key) or {})
            elsewhere |= {(key, name): source for name in added}
        elif key == "facts":
            data[key] = [*written.facts, *value]
        elif key not in data:
            data[key], elsewhere[key,] = value, source
    data["characters"] = {
        who: (data["characters"][who] or {})
        | ({} if entry.at or entry.area or entry.seats else _start(place, who, entry.type, library))
        for who, entry in written.characters.items()
        if not entry.animation
    } | {who: data["characters"][who] for who, entry in written.characters.items() if entry.animation}
    return replace(document, data=data, elsewhere=elsewhere)


def _start(place: PlaceEntry, who: str, kind: str, library: Library) -> dict[str, Any]:
    """By its name, or else by its type or the nearest ancestor of that."""
    types = library.ancestry(kind.lower()) if kind.lower() in library.creatures else ()
    return next((start for key in (singular(fold(who)), *types, _ANYONE) if (start := place.start.get(key))), {})


def _built(place: PlaceEntry, bays: int) -> dict[str, Any]:
    """Bays run along +X from the origin, and rows along +Z. A row that is begun is filled."""
    width, depth = place.bay.size
    rows = place.rows or max(round(min(math.sqrt(bays * width / depth), bays)), 1)
    columns = math.ceil(bays / rows)
    edges = {"left": -width / 2, "back": -depth / 2, "width": columns * width, "depth": rows * depth}
    edges |= {"right": edges["left"] + edges["width"], "front": edges["back"] + edges["depth"]}
    edges |= {"middle": edges["left"] + edges["width"] / 2, "centre": edges["back"] + edges["depth"] / 2}
    objects = {}
    for index in range(rows * columns):
        row, column = divmod(index, columns)
        for name, entry in place.bay.objects.items():
            if index % (every := place.bay.every.get(name, 1)) == 0:
                objects[f"{name}{index // every + 1}"] = _in_bay(entry, place, index, column * width, row * depth)
    scene: dict[str, Any] = _measured(place.scene, edges)
    return scene | {"objects": objects | scene.get("objects", {})}


def _in_bay(entry: dict[str, Any], place: PlaceEntry, index: int, x: float, z: float) -> dict[str, Any]:
    moved = dict(entry)
    for key in ("at", "on", "in"):
        if isinstance(value := entry.get(key), list):
            at = numbers("length", {2: "[x, z]", 3: "[x, y, z]"}, value)
            moved[key] = [at[0] + x, *at[1:-1], at[-1] + z]
        elif isinstance(value, str) and value in place.bay.objects:
            moved[key] = f"{value}{index // place.bay.every.get(value, 1) + 1}"
    if isinstance(colours := entry.get("colour"), list) and colours:
        moved["colour"] = colours[index % len(colours)]
    return moved


def _measured(value: Any, edges: dict[str, float], in_list: bool = False) -> Any:
    """With each sum in a list, such as `right + 1.5`, worked out."""
    if isinstance(value, dict):
        return {key: _measured(item, edges) for key, item in value.items()}
    if isinstance(value, OddlySpaced):
        odd = copy(value)
        odd[:], odd.joined = _measured(list(value), edges), _measured(value.joined, edges)
        return odd
    if isinstance(value, list):
        return [_measured(item, edges, in_list=True) for item in value]
    if in_list and isinstance(value, str) and value and not _TERM.sub("", value):
        terms = _TERM.findall(value)
        return sum((-1 if sign == "-" else 1) * (edges[term] if term in edges else float(term)) for sign, term in terms)
    return value
