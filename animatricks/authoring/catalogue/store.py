"""Writing entries: one file each, so that two people's additions merge, and a stopped run leaves whole ones."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

import yaml

from animatricks.authoring.catalogue.index import CACHE, cache_folder
from animatricks.authoring.catalogue.revising import revised
from animatricks.core import files
from animatricks.core.errors import InputError, Source, unknown_name
from animatricks.core.layout import ENTRY_SUFFIX
from animatricks.library import Measured
from animatricks.library.documents import FORMAT

_UNSAFE = re.compile(r"[\\/:*?\"'“”„‘’<>|\x00-\x1f\ud800-\udfff]+")  # in a file's name, or between quotes in A2A
_LONGEST_NAME = 180  # bytes
_PATIENCE = 120  # seconds
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def locked(library: Path) -> AbstractContextManager[None]:
    """Keeps other runs from writing between a look at the library and a change to it."""
    with suppress(OSError):  # `exclusive` says what is wrong
        cache_folder(library)
    return files.exclusive(library / CACHE / "lock", library, _PATIENCE)


def safe_name(text: str) -> str:
    name = _UNSAFE.sub("_", unicodedata.normalize("NFC", text)).strip(". ")
    return name.encode()[:_LONGEST_NAME].decode(errors="ignore").strip() or "clip"


def checked_name(name: str) -> str:
    if safe_name(name) != unicodedata.normalize("NFC", name):
        raise InputError(
            f"'{name}' cannot name a clip", f"Leave out quotes, slashes and : * ? < > |, as in '{safe_name(name)}'."
        )
    return safe_name(name)


def resolve(name: str, names: Collection[str]) -> str:
    """As people type it: in any case, and an animation without its file's name if no other has that name."""
    wanted = unicodedata.normalize("NFC", name).casefold()
    if name in names:
        return name
    for fitting in (
        [each for each in names if each.casefold() == wanted],
        [each for each in names if each.casefold().endswith("." + wanted)],
    ):
        if len(fitting) > 1:
            raise InputError(f"several clips are called '{name}'", f"Choose from: {', '.join(sorted(fitting)[:12])}.")
        if fitting:
            return fitting[0]
    raise unknown_name("clip", name, names)


def entry_path(library: Path, name: str) -> Path:
    return library / "catalogue" / "clips" / (name + ENTRY_SUFFIX)


def entry_text(keys: Mapping[str, Any]) -> bytes:
    return "".join(_block(key, value) for key, value in {"format": FORMAT, **keys}.items()).encode()


def change_entry(path: Path, keys: Mapping[str, Any]) -> bool:
    """Rewrite these keys alone, so that the rest stays as it was typed. None deletes one. False if nothing changed."""
    old = files.read_text(path)
    text = revised(old, {key: _block(key, value) for key, value in keys.items()}, Source(str(path)))
    if text != old:
        line_end = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
        files.write_files({path: text.replace("\n", line_end).encode()}, files.Permit(revised=[path]))
    return text != old


def _block(key: str, value: object) -> str:
    if isinstance(value, Measured):
        value = {name: each for name, each in value.model_dump(mode="json").items() if each is not None}
        contacts = "".join(f"    {foot}: {spans}\n" for foot, spans in value.pop("contacts").items())
        return _block(key, value) + ("  contacts:\n" + contacts if contacts else "")
    if value is None or value in ("", [], {}):
        return ""
    flow = None if isinstance(value, list | dict) and key != "markers" else False
    return str(
        yaml.dump(
            {key: value}, None, _DUMPER, sort_keys=False, default_flow_style=flow, allow_unicode=True, width=10**6
        )
    )
