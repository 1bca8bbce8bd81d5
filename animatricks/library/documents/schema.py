"""Checking a document against a pydantic model, and saying what is wrong in the file's own terms."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from animatricks.core.errors import Faults, InputError, suggest
from animatricks.library.documents.document import Key, SourceDocument
from animatricks.library.documents.spelling import respelt

FORMAT = 1

_NUMBER = "Write decimals with a point, and no unit or thousands separator."
_WHOLE = "Write it in figures, with no unit or thousands separator."
_ENTRIES = "Indent them below the key, or write them in { }."
_EXPECTED = {  # by pydantic's name for a fault: what was expected, and the remedy
    **dict.fromkeys(("float_parsing", "float_type"), ("a number", _NUMBER)),
    **dict.fromkeys(("int_parsing", "int_parsing_size", "int_type"), ("a whole number", _WHOLE)),
    **dict.fromkeys(("bool_parsing", "bool_type"), ("true or false", "Write one of the two.")),
    **dict.fromkeys(("model_type", "model_attributes_type"), ("`key: value` entries", _ENTRIES)),
    "dict_type": ("`name: value` entries", _ENTRIES),
    "finite_number": ("a finite number", _NUMBER),
    "string_type": ("text", "Write some, in quotes if it holds brackets or a colon."),
    "tuple_type": ("a list", "Write the items in [ ], or each on a line that starts with -."),
    "greater_than": ("more than {gt:.10g}", "Raise it."),
    "greater_than_equal": ("at least {ge:.10g}", "Raise it."),
    "less_than": ("less than {lt:.10g}", "Lower it."),
    "less_than_equal": ("at most {le:.10g}", "Lower it."),
    "too_short": ("a list of at least {min_length}", "Add what is missing."),
    "too_long": ("a list of at most {max_length}", "Delete the rest."),
    "literal_error": ("{expected}", "Write one of those."),
}


class Refusal(ValueError):
    """Raised by a validator, which does not know its line. `key` narrows the place to one key of the value."""

    def __init__(self, cause: str, remedy: str, key: str | None = None) -> None:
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


def validated(model: type[EntryT], document: SourceDocument) -> EntryT:
    """The document as `model`. Validators find the file's folder in their context."""
    document = respelt(model, document)
    _check_format(document)
    try:
        return model.model_validate(document.data, context=document.path.parent)
    except ValidationError as error:
        Faults(_input_error(details, document) for details in error.errors() if not _is_knock_on(details)).report()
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


def _check_format(document: SourceDocument) -> None:
    """Before anything else, since a newer format's keys would be reported as typing mistakes."""
    stated = document.data.get("format") if isinstance(document.data, dict) else None
    if isinstance(stated, str) and stated.isdecimal() and float(stated) > FORMAT:
        cause = f"this file is in format {stated}, and this version of animatricks reads format {FORMAT}"
        raise InputError(cause, "Upgrade animatricks.", document.source("format"))


def _is_knock_on(details: Mapping[str, Any]) -> bool:
    """pydantic also calls a list too short when one of its items is wrong."""
    return bool(details["type"] == "too_short" and len(details["input"] or ()) >= details["ctx"]["min_length"])


def _input_error(details: Mapping[str, Any], document: SourceDocument) -> InputError:
    keys: tuple[Key, ...] = details["loc"]
    kind, context, found = details["type"], details.get("ctx", {}), details["input"]
    source = document.source(*keys)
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
    elif kind in _EXPECTED:
        expected, remedy = _EXPECTED[kind]
        cause = f"expected {expected.format(**context)}, found {describe(found)}"
    else:
        cause, remedy = details["msg"], "Correct it, or delete the key."
    return InputError(_trail(keys, document) + cause, remedy, source)


def _trail(keys: tuple[Key, ...], document: SourceDocument) -> str:
    """The way to a value, such as `objects.crate.parts[2]: `, without the steps that pydantic adds."""
    found: tuple[Key, ...] = ()
    for key in keys:
        if (*found, key) in document.lines:
            found = (*found, key)
    trail = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in found).removeprefix(".")
    return f"{trail}: " if trail else ""
