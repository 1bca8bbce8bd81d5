"""A library's clips in SQLite, for searching. It is only a cache: each use brings it up to date with the text."""

from __future__ import annotations

import json
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from animatricks.authoring.catalogue.words import measured_phrases, words_in
from animatricks.core.errors import InputError, warn
from animatricks.core.layout import CLIP_SUFFIXES, SUBFOLDERS, entry_name, files_below

COLUMNS = ("name", "description", "keywords", "measurements")  # of the table of words
CACHE = ".cache"
_VERSION = 1
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, stamp TEXT, fault TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS clips
    (id INTEGER PRIMARY KEY, path TEXT, name TEXT, meaning TEXT, entry TEXT, measured TEXT);
CREATE INDEX IF NOT EXISTS clips_by_path ON clips (path);
CREATE VIRTUAL TABLE IF NOT EXISTS words
    USING fts5({", ".join(COLUMNS)}, tokenize='porter unicode61 remove_diacritics 2');
CREATE TABLE IF NOT EXISTS vectors (model TEXT, text TEXT, vector BLOB, PRIMARY KEY (model, text));
PRAGMA user_version = {_VERSION};
"""
_KEPT = ("animation", "about", "words", "source", "licence", "content", "duplicate_of", "origin", "base")
_PATIENCE = 120  # seconds to wait for another run that is bringing the index up to date


@dataclass(frozen=True)
class Indexed:
    name: str
    path: Path  # of the text that holds it
    entry: dict[str, Any]  # some keys of a ClipEntry; `file` need not exist
    measured: dict[str, Any]


def cache_folder(library: Path) -> Path:
    """It hides itself from git."""
    folder = library / CACHE
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text("*\n")
    return folder


@contextmanager
def open_index(library: Path) -> Iterator[sqlite3.Connection]:
    """A damaged index is made again. Where none can be written, one is made in memory."""
    database = _on_disk(library) or _refreshed(":memory:", library)
    with closing(database):
        for (fault,) in database.execute("SELECT fault FROM files WHERE fault != '' ORDER BY path"):
            warn(f"{library}{os.sep}{fault}")
        yield database


def indexed(database: sqlite3.Connection, library: Path, ids: list[int] | None = None) -> list[Indexed]:
    """All the clips, or those with these ids in this order."""
    query = "SELECT name, path, entry, measured FROM clips"
    rows = (
        database.execute(query)
        if ids is None
        else (database.execute(query + " WHERE id = ?", (x,)).fetchone() for x in ids)
    )
    return [
        Indexed(name, library / path, json.loads(entry), json.loads(measured)) for name, path, entry, measured in rows
    ]


def _on_disk(library: Path) -> sqlite3.Connection | None:
    with suppress(OSError, sqlite3.DatabaseError):
        path = cache_folder(library) / "index.sqlite"
        try:
            return _refreshed(path, library)
        except sqlite3.DatabaseError:
            path.unlink(missing_ok=True)
            return _refreshed(path, library)
    return None


def _refreshed(place: Path | str, library: Path) -> sqlite3.Connection:
    database = sqlite3.connect(place, timeout=_PATIENCE, isolation_level=None)
    try:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version not in (0, _VERSION):
            raise sqlite3.DatabaseError("another version made it")
        if not version:
            database.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} COMMIT;")
        stamps = _stamps(library)
        if stamps != dict(database.execute("SELECT path, stamp FROM files")):
            database.execute("BEGIN IMMEDIATE")
            _update(database, library, stamps)
            database.execute("COMMIT")
        database.execute("SELECT count(*) FROM words WHERE words MATCH 'walk'").fetchone()  # shows damage now
    except BaseException:
        database.close()
        raise
    return database


def _stamps(library: Path) -> dict[str, str]:
    """By path in the library, for each file that may hold clips."""
    stamps = {}
    for folder in SUBFOLDERS:
        suffixes = (".yaml", ".yml", *(CLIP_SUFFIXES if folder == "catalogue" else ()))
        skipped = len(str(library / folder)) - len(folder)
        for file in files_below(library / folder):
            if file.lower().endswith(suffixes) and not file.lower().endswith((".rig.yaml", ".rig.yml")):
                with suppress(OSError, UnicodeError):  # gone since it was listed, or a name that is no text
                    status = os.stat(file.encode())  # noqa: PTH116 - a Path for each of 10,000 files is slow
                    stamps[file[skipped:]] = f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
    return stamps


def _update(database: sqlite3.Connection, library: Path, stamps: dict[str, str]) -> None:
    known = dict(database.execute("SELECT path, stamp FROM files"))
    for path in (path for path, stamp in known.items() if stamps.get(path) != stamp):
        database.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM clips WHERE path = ?)", (path,))
        database.execute("DELETE FROM clips WHERE path = ?", (path,))
        database.execute("DELETE FROM files WHERE path = ?", (path,))
    for path in (path for path, stamp in stamps.items() if known.get(path) != stamp):
        fault = ""
        try:
            for name, entry, measured in _clips_in(library / path):
                _insert(database, path, name, entry, measured)
        except InputError as error:
            line = f":{error.source.line}" if error.source and error.source.line else ""
            fault = f"{path}{line}: left out, since {error.cause}. {error.remedy}".strip()
        database.execute("INSERT INTO files VALUES (?, ?, ?)", (path, stamps[path], fault))


def _clips_in(file: Path) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """Each one's name, what is kept of its entry, and its measurements."""
    if file.suffix.lower() in CLIP_SUFFIXES:
        yield file.stem, {}, {}
        return
    from animatricks.library import ClipFile, LibraryFile
    from animatricks.library.documents import read_document, validated
    from animatricks.library.values import unchecked_paths

    with unchecked_paths():
        name, document = entry_name(file.name), read_document(file)
        entries = {name: validated(ClipFile, document)} if name else validated(LibraryFile, document).clips
    for name, entry in entries.items():
        written = document.data.get("file") if isinstance(document.data, dict) else None
        kept = {key: value for key in _KEPT if (value := getattr(entry, key))} | {"file": written}
        yield name, kept, entry.measured.model_dump(exclude={"contacts"}) if entry.measured else {}


def _insert(
    database: sqlite3.Connection, path: str, name: str, entry: dict[str, Any], measured: dict[str, Any]
) -> None:
    about, keywords, phrases = entry.get("about", ""), entry.get("words", ()), measured_phrases(measured)
    # What a person wrote says what a clip means; failing that its own name does, and failing that its motion.
    # An aside in brackets is mostly about the recording.
    own = [word for word in words_in(entry.get("animation") or name) if len(word) > 1 and not word.isdigit()]
    described = words_in(re.sub(r"(?<=\w)\s*\(.*?\)", " ", about))
    meaning = " ".join(described or own) or ", ".join([*phrases, *keywords[-1:]])
    row = database.execute(
        "INSERT INTO clips (path, name, meaning, entry, measured) VALUES (?, ?, ?, ?, ?)",
        (path, name, meaning, json.dumps(entry), json.dumps(measured)),
    )
    texts = (" ".join(words_in(text)) for text in (name, about, " ".join(keywords), " ".join(phrases)))
    database.execute(f"INSERT INTO words (rowid, {', '.join(COLUMNS)}) VALUES (?, ?, ?, ?, ?)", (row.lastrowid, *texts))
