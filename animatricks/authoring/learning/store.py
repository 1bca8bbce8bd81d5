"""What was learnt, in a library's `catalogue/learnt/`: the fits, the takes to play, and an index of their sources."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from animatricks.authoring.catalogue import locked, look_at
from animatricks.authoring.learning.takes import Take
from animatricks.core.errors import InputError, Source
from animatricks.core.files import Permit, read_bytes, write_files
from animatricks.core.layout import CAPTURES, FIT_SUFFIX, check_destination, stock_folder
from animatricks.core.model.capture import Capture
from animatricks.core.model.fit import Fit
from animatricks.library import captures_file, fit_text

_FOLDER, _INDEX = Path(CAPTURES).parent, "takes.json"


class _Index(BaseModel):
    format: Literal[1]
    takes: tuple[str, ...]
    contents: tuple[str, ...] = ()  # a hash of each take's file, by which it is known under any name
    files: dict[str, str] = {}  # a hash of each file that was written beside the index

    def wrote(self, path: Path) -> bool:
        return _hash(path.read_bytes()) == self.files[path.name]


def check_learning_into(library: Path) -> None:
    check_destination(library)
    if library.resolve() == stock_folder():
        raise InputError(f"{library} is the stock library", "Name a folder of your own, and `use` it in a scene.")


def save_learnt(
    library: Path,
    fits: Mapping[str, Fit],
    captures: Sequence[Capture],
    takes: Sequence[Take],
    credits: Sequence[str],
    replace: bool = False,
) -> None:
    """In place of all that the library had learnt. Unless it may `replace` them, no take and no edit is lost."""
    folder, contents = library / _FOLDER, _fit_files(library, fits, credits)
    if captures:
        contents[library / CAPTURES] = captures_file(captures, credits)
    hashes = {path: look_at(path).content for path in {take.path for take in takes}}
    sources = sorted((take.name, f"{hashes[take.path]}#{take.animation or ''}".rstrip("#")) for take in takes)
    names, known = zip(*sources)
    index = _Index(format=1, takes=names, contents=known, files={x.name: _hash(data) for x, data in contents.items()})
    with locked(library):
        ours = [*folder.glob(f"*{FIT_SUFFIX}"), *folder.glob(Path(CAPTURES).name)]
        if not replace:
            old = _read_index(folder / _INDEX)
            _check_nothing_forgotten(library, old, index)
            ours = [path for path in ours if Permit(is_ours=old.wrote).wrote(path)]
        _write(folder, contents, index, ours)


def save_fits(library: Path, fits: Mapping[str, Fit], takes: Sequence[Take], credits: Sequence[str]) -> None:
    """For the stock library, which keeps nothing of a take but its name."""
    folder, index = library / _FOLDER, _Index(format=1, takes=tuple(sorted(take.name for take in takes)))
    _write(folder, _fit_files(library, fits, credits), index, list(folder.glob(f"*{FIT_SUFFIX}")))


def _fit_files(library: Path, fits: Mapping[str, Fit], credits: Sequence[str]) -> dict[Path, bytes]:
    return {library / _FOLDER / f"{name}{FIT_SUFFIX}": fit_text(fit, tuple(credits)) for name, fit in fits.items()}


def _hash(data: bytes) -> str:
    """Git and editors change a text file's line ends, and it is still the same file."""
    return hashlib.sha256(data if b"\0" in data else data.replace(b"\r", b"")).hexdigest()[:20]


def _read_index(path: Path) -> _Index:
    if not path.exists():
        return _Index(format=1, takes=())
    try:
        return _Index.model_validate_json(read_bytes(path))
    except ValidationError:
        cause = "this list of takes is damaged, or from a later version"
        raise InputError(cause, "Upgrade animatricks, or start afresh with --replace.", Source(str(path))) from None


def _check_nothing_forgotten(library: Path, old: _Index, new: _Index) -> None:
    """Learning starts afresh, so what earlier takes taught would be lost unless they are given again."""
    given = {*new.contents, *new.takes}
    if missing := [name for name, key in zip(old.takes, old.contents or old.takes) if key not in given]:
        cause = f"{library} has learnt from takes that are not among these: {missing[0]}"
        cause += f" and {len(missing) - 1} more" * (len(missing) > 1)
        raise InputError(cause, "Name the old takes with the new ones, or forget them with --replace.")


def _write(folder: Path, contents: dict[Path, bytes], index: _Index, ours: list[Path]) -> None:
    """Of the files that are there, only `ours` are replaced or deleted."""
    listed = (json.dumps(index.model_dump(exclude_defaults=True), indent=0) + "\n").encode()
    write_files(contents | {folder / _INDEX: listed}, Permit(revised=[*ours, folder / _INDEX]))
    for path in set(ours) - contents.keys():
        try:
            path.unlink()
        except OSError as error:
            raise InputError(f"cannot delete {path}: {error.strerror}", "Delete it: it is of other takes.") from None
