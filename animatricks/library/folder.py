"""Reading one library folder, without regard to any other."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from animatricks.core.errors import InputError, Source, unknown_name
from animatricks.core.layout import CLIP_SUFFIXES, FIT_SUFFIX, SUBFOLDERS, entry_name, files_below
from animatricks.core.words import fold
from animatricks.library.documents import Key, Refusal, SourceDocument, read_document, respelt, validated
from animatricks.library.entries import ClipEntry, LibraryFile, VerbEntry
from animatricks.library.phrases import BUILT_IN_TYPES, Bracket, Phrase, further_task, make_phrase
from animatricks.library.values import word

_TYPE_SECTIONS = ("objects", "creatures")
_NAMED_SECTIONS = (
    *_TYPE_SECTIONS,
    "clips",
    "gaits",
    "gestures",
    "machines",
    "controllers",
    "styles",
    "descriptions",
    "places",
    "actions",
    "formations",
    "activities",
    "postures",
    "transitions",
    "contact_clips",
    "idle_poses",
    "readings",
    "instead",
)


@dataclass(frozen=True)
class Written:
    """An entry, and where it is written. A clip file is an entry of `clips` whose value is its path."""

    value: Any
    source: Source
    document: SourceDocument | None = None
    keys: tuple[Key, ...] = ()

    def source_of(self, *keys: Key) -> Source:
        return self.document.source(*self.keys, *keys) if self.document else self.source


Sections = dict[str, dict[str, Written]]


def no_sections() -> Sections:
    return {section: {} for section in (*_NAMED_SECTIONS, "pronouns", "nouns", "verbs", "events", "fits")}


@dataclass(frozen=True)
class LibraryFolder:
    domain_files: tuple[Path, ...]
    a2a_files: tuple[Path, ...]
    sections: Sections = field(default_factory=no_sections)


def read_folder(path: Path) -> LibraryFolder:
    """A clip file, and an entry in a file of its own, are read only when they are used."""
    domains, catalogue = ([Path(file) for file in files_below(path / name)] for name in SUBFOLDERS)
    folder = LibraryFolder(_with_suffix(domains, ".shop", ".py"), _with_suffix(catalogue, ".a2a"))
    for file in _with_suffix(domains + catalogue, ".yaml", ".yml"):
        if name := entry_name(unicodedata.normalize("NFC", file.name)):
            _add(folder.sections, "clips", name, Written(file, Source(str(file))))
        elif not file.stem.lower().endswith(".rig"):  # corrections to the clip or model beside it
            _add_document(folder.sections, respelt(LibraryFile, read_document(file)))
    for file in _with_suffix(catalogue, *CLIP_SUFFIXES):
        entry = folder.sections["clips"].get(name := unicodedata.normalize("NFC", file.stem))
        if not (entry and _stands_for(entry.value, file)):
            _add(folder.sections, "clips", name, Written(file, Source(str(file))))
    for file in (each for each in catalogue if each.name.endswith(FIT_SUFFIX)):
        _add(folder.sections, "fits", file.name.removesuffix(FIT_SUFFIX), Written(file, Source(str(file))))
    return folder


def _stands_for(entry: ClipEntry | Path, file: Path) -> bool:
    return entry.file == file.resolve() if isinstance(entry, ClipEntry) else bool(entry_name(entry.name))


def _with_suffix(files: list[Path], *suffixes: str) -> tuple[Path, ...]:
    return tuple(file for file in files if file.suffix.lower() in suffixes)


def _add_document(sections: Sections, document: SourceDocument) -> None:
    contents = validated(LibraryFile, document)
    for section in _NAMED_SECTIONS:
        for name, value in getattr(contents, section).items():
            written = Written(value, document.source(section, name), document, (section, name))
            _add(sections, section, _type_name(name, written.source) if section in _TYPE_SECTIONS else name, written)
    for section in ("pronouns", "nouns"):  # these are looked up by the words that they list
        for meaning, words in getattr(contents, section).items():
            sections[section] |= {fold(each): Written(meaning, document.source(section, meaning)) for each in words}
    for section, key in (("verbs", "task"), ("events", "fact")):
        for index, entry in enumerate(getattr(contents, section)):
            for number, say in enumerate(entry.say):
                source, term_source = (
                    document.source(section, index, "say", number),
                    document.source(section, index, key),
                )
                phrase = make_phrase(say, getattr(entry, key), entry.about, source, term_source, acted=key == "task")
                if isinstance(entry, VerbEntry):
                    phrase = _as_verb(phrase, entry, document.source(section, index))
                _add(sections, section, phrase.identity, Written(phrase, source))


def _as_verb(phrase: Phrase, entry: VerbEntry, source: Source) -> Phrase:
    if entry.lasts and entry.lasts not in (slots := [slot.name for slot in phrase.slots]):
        raise unknown_name("slot", entry.lasts, slots, source)
    if around := entry.around:
        first = further_task(phrase, around.first, source)
        last = further_task(phrase, around.last, source) if around.last else None
        phrase = replace(phrase, around=Bracket(tuple(map(str.lower, around.tasks)), first, last))
    if entry.counts:
        phrase = replace(phrase, counts=further_task(phrase, entry.counts, source))
    return replace(
        phrase,
        **entry.model_dump(
            include={"action", "ongoing", "mutual", "joins", "lasts", "final", "starts_at", "starts_in", "enters"}
        ),
    )


def _type_name(name: str, source: Source) -> str:
    if name.lower() in BUILT_IN_TYPES:
        raise InputError(f"the type '{name}' is built in", "Choose another name.", source)
    try:
        return word(name)
    except Refusal as refusal:
        raise InputError(f"the type name {refusal.cause}", refusal.remedy, source) from None


def _add(sections: Sections, section: str, name: str, written: Written) -> None:
    if earlier := sections[section].get(name):
        noun = re.sub("ies$", "y", section).removesuffix("s").replace("_", " ")
        cause = f"the {noun} '{name}' is defined twice in one library, here and at {earlier.source}"
        raise InputError(cause, "Rename or delete one. Only a later library may override an entry.", written.source)
    sections[section][name] = written
