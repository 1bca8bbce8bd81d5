"""Writes docs/scene.schema.json from the models that read a scene, with each key's meaning from the manual."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any, get_args, get_origin

from animatricks.library import load_library
from animatricks.library.documents import Entry
from animatricks.scene.schema import CharacterEntry, ModelEntry, ObjectEntry, SceneFile
from animatricks.scene.shots import ShotEntry

DOCS = Path(__file__).resolve().parent.parent / "docs"
PATH = DOCS / "scene.schema.json"
Schema = dict[str, Any]

_TABLES = {  # the page, and the heading above the table of its keys
    SceneFile: ("scenes.md", "## A scene"),
    ObjectEntry: ("scenes.md", "### Objects"),
    CharacterEntry: ("scenes.md", "### Characters"),
    ShotEntry: ("production.md", "## Shots"),
}
# A number may carry its unit and a list of one may be bare, so what a value means is left to the reader of scenes.
_VALUE = {"type": ["string", "number", "boolean", "array", "null"]}


def _meanings(model: type[Entry]) -> dict[str, str]:
    if model not in _TABLES:
        return {}
    page, heading = _TABLES[model]
    table = (DOCS / page).read_text("utf-8").partition(heading + "\n")[2].partition("| Key |")[2].partition("\n\n")[0]
    rows = [re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", row).split(" | ") for row in table.splitlines()[2:]]
    return {key: row[1].strip(" |") for row in rows for key in re.findall(r"`(\w+)`", row[0])}


def _of(annotation: Any) -> Schema:
    if isinstance(annotation, type) and issubclass(annotation, Entry):
        return _entry(annotation)
    inner = [_of(each) for each in get_args(annotation) if each is not Ellipsis]
    if get_origin(annotation) is dict:
        return {"type": ["object", "null"], "additionalProperties": inner[1]}
    entry = next((each for each in inner if "properties" in each), None)
    if entry and get_origin(annotation) is tuple:
        return {"type": ["array", "null"], "items": entry}
    return entry or dict(_VALUE)


def _entry(model: type[Entry]) -> Schema:
    meanings, fields = _meanings(model), model.model_fields
    return {
        "type": ["object", "null", *["string"] * issubclass(model, ModelEntry)],
        "properties": {
            key: _of(field.annotation) | ({"description": meanings[key]} if key in meanings else {})
            for key, field in fields.items()
        },
        "required": [key for key, field in fields.items() if field.is_required()],
        "additionalProperties": False,
    }


def scene_schema() -> str:
    schema, library = _entry(SceneFile), load_library()
    keys = schema["properties"]
    one = {"type": ["string", "object"], "properties": {"a2a": {"type": "string"}}, "additionalProperties": False}
    each = one | {"type": ["string", "object", "array", "null"], "items": one}
    keys["directives"] |= {"type": ["object", "string", "null"], "additionalProperties": each}
    keys["shots"] |= {"type": ["object", "string", "null"], "additionalProperties": _entry(ShotEntry)}
    keys["place"]["examples"] = sorted(library.places)
    for section, key, stock in (
        ("objects", "type", library.objects),
        ("characters", "type", library.creatures),
        ("characters", "style", library.styles),
    ):
        keys[section]["additionalProperties"]["properties"][key]["examples"] = sorted(stock)
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "An animatricks scene, format 1"}
    text = json.dumps(head | schema, indent=1, ensure_ascii=False)
    return re.sub(r"\[\n[^][{}]*\]", lambda flat: json.dumps(json.loads(flat[0]), ensure_ascii=False), text) + "\n"


if __name__ == "__main__":
    PATH.write_text(scene_schema(), "utf-8")
