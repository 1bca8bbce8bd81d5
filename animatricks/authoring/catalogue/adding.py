"""Registering motion files: each animation is measured once, and becomes one entry."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from animatricks import formats
from animatricks.authoring.catalogue import sources
from animatricks.authoring.catalogue.descriptions import Description, Descriptions, describe
from animatricks.authoring.catalogue.index import Indexed, indexed, open_index
from animatricks.authoring.catalogue.measuring import measure_file_clip
from animatricks.authoring.catalogue.signatures import same_motion
from animatricks.authoring.catalogue.sources import MotionFile
from animatricks.authoring.catalogue.store import change_entry, entry_path, entry_text, locked, safe_name
from animatricks.core.errors import AnimatricksError, InputError, Source
from animatricks.core.files import located, read_text, write_files
from animatricks.core.layout import CLIP_SUFFIXES, entry_name, files_below
from animatricks.library import Measured, load_library
from animatricks.library.assets import load_clip

_ALIKE = 0.05  # seconds by which the lengths of duplicates may differ
_UNKNOWN = "not stated"
_UNMEASURED = "it is no biped or quadruped, so only its length is measured; `rig show` says why"
_MOST_COMPARED = 200  # of one length, the latest; more would make adding quadratic


@dataclass(frozen=True)
class Options:
    name: str | None = None  # in place of the file's
    descriptions: Descriptions = field(default_factory=dict)
    licence: str | None = None
    source: str | None = None
    link: bool = False  # leave each file where it is, instead of keeping a copy
    replace: bool = False  # a clip of the same name, and what an entry already says


@dataclass(frozen=True)
class Found:
    path: Path
    top: Path  # the folder that was named, or a named file's own

    @property
    def folders(self) -> tuple[str, ...]:
        return (self.top.resolve().name, *self.path.parent.relative_to(self.top).parts)


@dataclass(frozen=True)
class ImportOutcome:
    kind: Literal["added", "updated", "known", "copy", "still", "failed"]
    path: Path
    name: str = ""  # of the clip; for a copy, the one that it copies
    note: str = ""


def motion_files(paths: Sequence[Path], library: Path) -> list[Found]:
    """A file that is named counts whatever its suffix. The library's own copies do not."""
    found: dict[Path, Found] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"there is no file or folder {path}", "Check the path.")
        below = [Path(file) for file in files_below(path) if file.lower().endswith(CLIP_SUFFIXES)]
        for file in below if path.is_dir() else [path]:
            if not (path.is_dir() and file.resolve().is_relative_to((library / "sources").resolve())):
                found.setdefault(file.resolve(), Found(file, path if path.is_dir() else path.parent))
    return list(found.values())


class Adder:
    """One run. It reads the library once, so each file costs the same however many there are."""

    def __init__(self, library: Path, options: Options) -> None:
        self._library, self._options = library, options
        with open_index(library) as database:
            clips = indexed(database, library)
        stock = load_library()
        self._stock = {name.casefold() for name in (*stock.clip_names, *stock.gaits)}
        self._stock_gaits = stock.gaits.keys()
        self._by_name: dict[str, Indexed] = {}
        self._by_content: dict[tuple[str, str | None], Indexed] = {}
        self._by_length: dict[int, list[Indexed]] = {}
        for clip in sorted(clips, key=lambda each: (bool(entry_name(each.path.name)), each.name)):
            self._remember(clip)

    def finish(self) -> None:
        """Bring the index up to date now, so that the next search need not."""
        with open_index(self._library):
            pass

    def add(self, found: Found) -> Iterator[ImportOutcome]:
        try:
            names = formats.clip_names(found.path)
            file = sources.look_at(found.path) if names else None
        except AnimatricksError as error:
            yield _failed(found.path, error)
            return
        if file is None:
            yield ImportOutcome("still", found.path)
            return
        for animation in names if len(names) > 1 else [None]:
            try:
                yield self._add_clip(found, file, animation)
            except AnimatricksError as error:
                yield _failed(found.path, error, animation)
            except (ArithmeticError, ValueError, IndexError, MemoryError) as error:  # one odd take must not end a run
                yield _failed(found.path, InputError(f"it could not be measured: {error!r}"), animation)

    def _remember(self, clip: Indexed) -> None:
        self._by_name[clip.name.casefold()] = clip
        if content := clip.entry.get("content"):
            self._by_content.setdefault((content, clip.entry.get("animation")), clip)
            self._by_length.setdefault(round(clip.measured.get("seconds", 0) / _ALIKE), []).append(clip)

    def _add_clip(self, found: Found, file: MotionFile, animation: str | None) -> ImportOutcome:
        said = self._said(found, file, animation)
        if known := self._by_content.get((file.content, animation)):
            return self._meet_again(known, found, file, said)
        measured, markers = measure_file_clip(load_clip(found.path, animation), found.path)
        twin = self._twin(measured)
        with locked(self._library):
            kept = sources.keep(file, self._library, self._options.link)
            name, replaced = self._free_name(found, file, animation)
            path = replaced.path if replaced else entry_path(self._library, name)
            keys = {"file": sources.reference(kept, path), "animation": animation, **said}
            own = {"content": file.content, "duplicate_of": twin if twin != name else None, "measured": measured}
            if replaced:
                change_entry(
                    path, {key: value for key, value in keys.items() if value and self._may_set(key, replaced)} | own
                )
            elif path.exists():  # another run has just added it
                return ImportOutcome("known", found.path, name)
            else:
                write_files({path: entry_text(keys | {"markers": markers} | own)})
        self._remember(Indexed(name, path, keys | own, measured.model_dump()))
        note = _UNMEASURED if measured.body == "other" else ""
        if twin and twin != name:
            note = f"it looks like a duplicate of {twin}"
        elif name != next(self._names(found, animation)):
            note = note or "its own name was taken"
        return ImportOutcome("updated" if replaced else "added", found.path, name, note)

    def _said(self, found: Found, file: MotionFile, animation: str | None) -> dict[str, Any]:
        row = describe(self._options.descriptions, found.path.absolute(), animation and animation.rpartition("|")[2])
        row = row or Description()
        folders = [safe_name(folder) for folder in found.folders if folder]
        return {
            "about": row.about,
            "words": list(dict.fromkeys([*folders, *row.words])),
            "source": self._options.source or row.source or "/".join([*folders, safe_name(found.path.name)]),
            "licence": self._options.licence
            or row.licence
            or file.licence
            or sources.licence_near(found.path, found.top)
            or _UNKNOWN,
        }

    def _may_set(self, key: str, clip: Indexed) -> bool:
        """What an entry already says may have been typed there."""
        blank = clip.entry.get(key) in (None, "", _UNKNOWN) or key == "file"
        return blank or (self._options.replace and (key != "source" or bool(self._options.source)))

    def _meet_again(self, known: Indexed, found: Found, file: MotionFile, said: dict[str, Any]) -> ImportOutcome:
        named = located(known.path.parent, str(known.entry.get("file")))
        if named.is_file() and safe_name(named.stem) != safe_name(found.path.stem):
            return ImportOutcome("copy", found.path, known.name)
        keys = {
            key: said[key]
            for key in ("about", "source", "licence")
            if said[key] not in ("", _UNKNOWN, known.entry.get(key))
        }
        keys = {key: value for key, value in keys.items() if self._may_set(key, known)}
        if "about" in keys:
            keys["words"] = list(dict.fromkeys([*known.entry.get("words", ()), *said["words"]]))
        if not entry_name(known.path.name) or (named.is_file() and not keys):
            return ImportOutcome("known", found.path, known.name)
        with locked(self._library):
            if not named.is_file():
                keys["file"] = sources.reference(sources.keep(file, self._library, self._options.link), known.path)
            change_entry(known.path, keys)
        known.entry.update(keys)
        return ImportOutcome("updated", found.path, known.name, "its file was found again" if "file" in keys else "")

    def _names(self, found: Found, animation: str | None) -> Iterator[str]:
        stem = self._options.name or found.path.stem
        own = "" if animation is None else "." + animation.rpartition("|")[2]
        yield safe_name(stem + own)
        yield safe_name(f"{found.folders[-1]}_{stem}{own}")
        yield from (f"{safe_name(stem + own)}_{number}" for number in itertools.count(2))

    def _free_name(self, found: Found, file: MotionFile, animation: str | None) -> tuple[str, Indexed | None]:
        """With the entry that it replaces, if any. A stock clip's name is taken only on request."""
        for index, name in enumerate(self._names(found, animation)):
            holder, path = self._by_name.get(name.casefold()), entry_path(self._library, name)
            if holder and entry_name(holder.path.name) and holder.entry.get("file"):
                linked = located(holder.path.parent, holder.entry["file"]).resolve() == found.path.resolve()
                if (linked and holder.entry.get("animation") == animation) or (self._options.replace and not index):
                    return holder.name, holder
            stock = name.casefold() in self._stock and not (
                self._options.name and not index and self._may_displace(name)
            )
            itself = holder is not None and holder.path.resolve() == found.path.resolve()  # dropped into catalogue/
            if itself or not (holder or stock or (path.exists() and file.content not in read_text(path))):
                return name, None
        raise AssertionError("the names never run out")

    def _may_displace(self, name: str) -> bool:
        """The stock gaits are named so that nobody replaces one by chance."""
        return self._options.replace or name in self._stock_gaits

    def _twin(self, measured: Measured) -> str | None:
        length = round(measured.seconds / _ALIKE)
        near = [clip for step in (0, -1, 1) for clip in self._by_length.get(length + step, [])[-_MOST_COMPARED:]]
        near = [clip for clip in near if clip.measured.get("body") == measured.body]
        index = same_motion(measured.signature, [clip.measured.get("signature", "") for clip in near])
        return None if index is None else near[index].entry.get("duplicate_of") or near[index].name


def _failed(path: Path, error: AnimatricksError, animation: str | None = None) -> ImportOutcome:
    cause = f"in '{animation}', {error.cause}" if animation else error.cause
    return ImportOutcome("failed", path, note=str(InputError(cause, error.remedy, error.source or Source(str(path)))))
