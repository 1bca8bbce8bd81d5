"""A document's fixed words as its schema spells them, whatever their case. The names that a user chose are left."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel

from animatricks.core.errors import InputError
from animatricks.library.documents.document import Key, OddlySpaced, SourceDocument

Keys = tuple[Key, ...]


@dataclass
class _Expected:
    """What a value may hold. That of a list is that of its items."""

    fields: dict[str, _Expected] = field(default_factory=dict)  # by fixed key
    named: _Expected | None = None  # under keys that the user chooses
    choices: set[str] = field(default_factory=set)  # fixed values


def respelt(model: type[BaseModel], document: SourceDocument) -> SourceDocument:
    """With `Shape: Box` as `shape: box`, on the same line."""
    renamed: dict[Keys, Key] = {}

    def walk(value: object, expected: _Expected | None, keys: Keys) -> object:
        if expected is None or isinstance(value, OddlySpaced):
            return value
        if isinstance(value, list):
            return [walk(item, expected, (*keys, index)) for index, item in enumerate(value)]
        if not isinstance(value, dict):
            return value.lower() if isinstance(value, str) and value.lower() in expected.choices else value
        entries = {}
        for written, item in value.items():
            key = written.lower() if written.lower() in expected.fields else written
            if key in entries:
                raise InputError(f"'{key}' is given twice", "Delete one.", document.source(*keys, written))
            if key != written:
                renamed[*keys, written] = key
            entries[key] = walk(item, expected.fields.get(key, expected.named), (*keys, written))
        return entries

    def moved(by_keys: dict[Keys, Any]) -> dict[Keys, Any]:
        return {tuple(renamed.get(old[: n + 1], key) for n, key in enumerate(old)): x for old, x in by_keys.items()}

    data = walk(document.data, _expected_of(model), ())
    if not renamed:
        return replace(document, data=data)
    return SourceDocument(
        document.path, data, moved(document.lines), moved(document.text_lines), moved(document.elsewhere)
    )


@cache
def _expected_of(model: type[BaseModel]) -> _Expected:
    return _include(_Expected(), model)


def _include(expected: _Expected, annotation: Any) -> _Expected:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        expected.choices.update(arguments)
    elif origin is dict:
        expected.named = _include(expected.named or _Expected(), arguments[1])
        if get_origin(arguments[0]) is Literal:
            expected.fields |= dict.fromkeys(get_args(arguments[0]), expected.named)
    elif origin is not None:  # a union, a tuple or an annotated type
        for argument in arguments[:1] if origin is Annotated else arguments:
            _include(expected, argument)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, each in annotation.model_fields.items():
            _include(expected.fields.setdefault(each.alias or name, _Expected()), each.annotation)
    return expected
