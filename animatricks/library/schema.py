"""Checking a document against a pydantic model, and saying what is wrong in the file's own terms."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from animatricks.errors import Faults, InputError, suggest
from animatricks.library.document import Document, Key
from animatricks.library.spelling import respelt

FORMAT = 1

_EXPECTED = {
    "float_parsing": "a number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "string_type": "text",
    "tuple_type": "a list",
    "dict_type": "`name: value` entries",
    "model_type": "`key: value` entries",
    "model_attributes_type": "`key: value` entries",
    "greater_than": "more than {gt:g}",
    "greater_than_equal": "at least {ge:g}",
    "less_than": "less than {lt:g}",
    "less_than_equal": "at most {le:g}",
    "too_short": "a list of at least {min_length}",
}


class Refusal(ValueError):
    """Raised by a validator, which does not know its line. `key` narrows the place to one key of the value."""

    def __init__(self, cause: str, remedy: str = "", key: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.key = cause, remedy, key


class Entry(BaseModel):
    """A mapping with fixed keys. One that is left blank is empty, and so is a blank list or table in it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: object) -> object:
        if not isinstance(data, dict):
            return {} if data is None else data
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        filled = dict(data)
        for key, value in data.items():
            if key not in fields:
                remedy = "Put a space after the colon." if ":" in key else suggest(key, fields)
                raise Refusal(f"unknown key '{key}'", remedy, key)
            if value is None and fields[key].default in ((), {}):
                filled[key] = fields[key].default
        return filled


EntryT = TypeVar("EntryT", bound=Entry)


def validated(model: type[EntryT], document: Document) -> EntryT:
    """The document as `model`. Validators find the file's folder in their context."""
    document = respelt(model, document)
    _check_format(document)
    try:
        return model.model_validate(document.data, context=document.path.parent)
    except ValidationError as error:
        Faults(_input_error(details, document) for details in error.errors() if not _is_echo(details)).report()
        raise


def describe(value: object) -> str:
    """A value from a document, as a message quotes it."""
    if value is None:
        return "nothing"
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, dict):
        return "`key: value` entries"
    text = " ".join(str(value).split())
    return f"'{text}'" if len(text) <= 60 else f"'{text[:57]}...'"


def _check_format(document: Document) -> None:
    """Before anything else, since a newer format's keys would be reported as typing mistakes."""
    stated = document.data.get("format") if isinstance(document.data, dict) else None
    if isinstance(stated, str) and stated.isdecimal() and int(stated) > FORMAT:
        cause = f"this file is in format {stated}, and this version of animatricks reads format {FORMAT}"
        raise InputError(cause, "Upgrade animatricks.", document.source("format"))


def _is_echo(details: Mapping[str, Any]) -> bool:
    """pydantic also calls a list too short when one of its items is wrong."""
    return bool(details["type"] == "too_short" and len(details["input"]) >= details["ctx"]["min_length"])


def _input_error(details: Mapping[str, Any], document: Document) -> InputError:
    keys: tuple[Key, ...] = details["loc"]
    kind, context, found = details["type"], details.get("ctx", {}), details["input"]
    source, remedy = document.source(*keys), ""
    if isinstance(refusal := context.get("error"), Refusal):
        cause, remedy = refusal.cause, refusal.remedy
        source = source if refusal.key is None else document.source(*keys, refusal.key)
    elif kind in ("missing", "union_tag_not_found"):
        key = str(keys[-1] if kind == "missing" else context["discriminator"]).strip("'")
        cause, remedy = f"'{key}' is missing", f"Add `{key}:` and its value."
    elif kind == "union_tag_invalid":
        key = context["discriminator"].strip("'")
        cause = f"unknown {key} '{context['tag']}'"
        remedy = suggest(context["tag"], context["expected_tags"].replace("'", "").split(", "))
    elif kind == "literal_error":
        cause = f"expected {context['expected']}, found {describe(found)}"
    elif kind in _EXPECTED:
        cause = f"expected {_EXPECTED[kind].format(**context)}, found {describe(found)}"
        if kind == "float_parsing" and "," in found:
            remedy = "Write decimals with a point."
    else:
        cause = details["msg"]
    return InputError(_trail(keys, document) + cause, remedy, source)


def _trail(keys: tuple[Key, ...], document: Document) -> str:
    """The way to a value, such as `objects.crate.parts[2]: `, without the steps that pydantic adds."""
    found: tuple[Key, ...] = ()
    for key in keys:
        if (*found, key) in document.lines:
            found = (*found, key)
    trail = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in found).removeprefix(".")
    return f"{trail}: " if trail else ""
