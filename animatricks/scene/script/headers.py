"""The lines at the top of a writer's text, as the keys of a scene that they stand for."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from animatricks.core.errors import InputError, Source, suggest
from animatricks.core.files import located, read_typed
from animatricks.core.words import fold
from animatricks.library.documents import SourceDocument, read_document, respelt
from animatricks.scene.english import counted, in_figures, singular
from animatricks.scene.schema import SceneFile
from animatricks.scene.script.prose import Prose, split_headers

TEXT_SUFFIXES = (".txt", ".text", ".md")
_BETWEEN_PEOPLE = re.compile(r"(?:[,;&]|\band\b)(?![^()]*\))", re.IGNORECASE)  # outside brackets
_KEYS = {
    **dict.fromkeys(("place", "set", "setting", "location"), "place"),
    **dict.fromkeys(("length", "duration"), "duration"),
    **dict.fromkeys(("people", "cast", "characters", "animals"), "characters"),
    **dict.fromkeys(("lead-in", "lead in"), "lead_in"),
    "seed": "seed",
    "library": "use",
    "shots": "shots",
}


def open_scene(path: Path) -> tuple[SourceDocument, Prose | None]:
    """A scene's keys, whether from YAML or from header lines, and its prose if it has any."""
    if path.suffix.lower() in TEXT_SUFFIXES:
        prose = split_headers(read_typed(path), Source(str(path)))
        if not any(_KEYS.get(key) == "characters" for key, _, _ in prose.headers):
            _check_keys(prose)
            remedy = "Begin with three lines like 'Place: office', 'Length: 40 seconds' and 'People: Marta and Tom'."
            raise InputError("this text does not say who is in it", remedy, Source(str(path), 1))
        return _with_headers(SourceDocument(path, {}, {}, {}), prose), prose
    document = respelt(SceneFile, read_document(path))
    if not isinstance(document.data, dict):
        cause = "this file is empty" if document.data is None else "this is not a scene"
        remedy = "A scene has keys such as `characters:`; `animatricks new` writes one."
        raise InputError(cause, remedy, document.source())
    if not isinstance(text := document.data.get("directives"), str):
        return document, None
    source = document.text_source("directives")
    if "\n" not in text.strip() and text.strip().lower().endswith(TEXT_SUFFIXES):
        file = located(path.parent, text)
        text, source = read_typed(file, source), Source(str(file))
    prose = split_headers(text, source)
    return _with_headers(replace(document, data=document.data | {"directives": {}}), prose), prose


def _check_keys(prose: Prose) -> None:
    for key, _, source in prose.headers:
        if key == "a2a":
            remedy = "In a YAML scene, list it under a name, as in `directives: {marta: [a2a: wait(1)]}`."
            raise InputError("an A2A expression cannot stand in prose", remedy, source)
        if key not in _KEYS:
            remedy = suggest(key, ["Place", "Length", "People", "Animals", "Lead-in", "Seed", "Library", "Shots"])
            raise InputError(
                f"unknown heading '{key}'", f"{remedy} A sentence has no colon, as in 'Marta waves.'", source
            )


def _with_headers(document: SourceDocument, prose: Prose) -> SourceDocument:
    _check_keys(prose)
    assert isinstance(document.data, dict)
    data, elsewhere = dict(document.data), dict(document.elsewhere)
    for said, value, source in prose.headers:
        key = _KEYS[said]
        if not value:
            raise InputError(f"nothing follows '{said}:'", "Write it on the same line.", source)
        if key == "characters":
            known = data.get(key) if isinstance(data.get(key), dict) else {}
            people = {
                name: entry
                for name, entry in (_animals if said == "animals" else _people)(value, source).items()
                if fold(name) not in map(fold, known or ())
            }
            elsewhere |= {(key, name): source for name in people}
            data[key] = (known or {}) | people
        elif key in data:
            raise InputError(f"'{said}' is given twice", "Delete this line, or the other one.", source)
        else:
            data[key], elsewhere[key,] = value if key in ("use", "shots") else in_figures(value), source
    return replace(document, data=data, elsewhere=elsewhere)


def _items(text: str) -> list[str]:
    """`a man in a hat and coat` is one."""
    items: list[str] = []
    for item in filter(None, map(str.strip, _BETWEEN_PEOPLE.split(text))):
        is_detail = items and re.search(r" (in|with|wearing) [^()]*$", items[-1]) and re.fullmatch("[a-z-]+", item)
        items += [f"{items.pop()} and {item}" if is_detail else item]
    return items


def _people(text: str, source: Source, key: str = "pronoun") -> dict[str, dict[str, Any]]:
    """`Marta (she, 70), a barista and three clerks`. A first word in brackets may be the value of `key`."""
    people: dict[str, dict[str, Any]] = {}
    for item in _items(text):
        name, word, rest = re.fullmatch(r"(.*?)\s*(?:\((\w+)([^()]*)\))?", item).groups()  # type: ignore[union-attr]
        is_keyed = word and (key != "pronoun" or word.lower() in ("she", "he", "they"))
        about = (rest if is_keyed else word + rest).strip(" ,;/") if word else ""
        entry: dict[str, Any] = ({key: word} if is_keyed else {}) | ({"about": about} if about else {})
        if key != "pronoun":
            entry.pop("about", None)
        if (number := counted(fold(name))) and (number[1] or name.isdigit()):
            name = number[1] or "extras"
            entry |= {"count": str(number[0])} if number[0] != 1 else {}
        name = re.sub(r"^the\s+", "", name, flags=re.IGNORECASE)
        if fold(name) in map(fold, people):
            raise InputError(
                f"'{name}' is listed twice", "Give a number, as in 'two waiters', or another name.", source
            )
        people[name] = entry
    return people


def _animals(text: str, source: Source) -> dict[str, dict[str, Any]]:
    """`Rex (dog), a cat and three horses`."""
    return {
        name: {"type": singular(fold(name)) if "count" in entry else name} | entry
        for name, entry in _people(text, source, "type").items()
    }
