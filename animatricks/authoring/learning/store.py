"""What was learnt, in a library's `catalogue/learnt/`: the fits, and the list of the takes behind them."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from animatricks.authoring.learning.takes import Take
from animatricks.core.errors import InputError, Source
from animatricks.core.files import Permit, read_bytes, write_files
from animatricks.core.layout import FIT_SUFFIX
from animatricks.core.model.fit import Fit
from animatricks.library import fit_text

_FOLDER, _INDEX = "catalogue/learnt", "takes.json"


class _Index(BaseModel):
    format: Literal[1]
    takes: tuple[str, ...]


def _read_index(library: Path) -> _Index:
    path = library / _FOLDER / _INDEX
    if not path.exists():
        return _Index(format=1, takes=())
    try:
        return _Index.model_validate_json(read_bytes(path))
    except ValidationError:
        cause = "this list of takes is damaged, or from a later version"
        raise InputError(cause, f"Upgrade animatricks, or delete {path.parent}.", Source(str(path))) from None


def check_relearning(library: Path, takes: Sequence[Take]) -> None:
    """Learning starts afresh, so what earlier takes taught would be lost unless they are given again."""
    given = {Path(take.name).name for take in takes}
    if missing := [name for name in _read_index(library).takes if Path(name).name not in given]:
        cause = f"{library} has learnt from {len(missing)} takes that are not among these, such as {missing[0]}"
        raise InputError(cause, "Name the old takes with the new ones, or forget them with --replace.")


def save_fits(library: Path, fits: Mapping[str, Fit], takes: Sequence[Take], credits: Sequence[str]) -> None:
    """In place of all that the library had learnt."""
    folder = library / _FOLDER
    index = _Index(format=1, takes=tuple(sorted(take.name for take in takes)))
    contents = {folder / f"{name}{FIT_SUFFIX}": fit_text(fit, tuple(credits)) for name, fit in fits.items()}
    contents[folder / _INDEX] = (json.dumps(index.model_dump(), indent=0) + "\n").encode()
    ours = list(folder.glob(f"*{FIT_SUFFIX}"))
    write_files(contents, Permit(revised=[*ours, folder / _INDEX]))
    for path in set(ours) - contents.keys():
        path.unlink()
