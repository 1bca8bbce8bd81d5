"""The library that a command works on, with its clips."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from animatricks.authoring.catalogue.store import resolve
from animatricks.core.errors import InputError
from animatricks.core.layout import entry_name
from animatricks.core.model.clip import RoleClip
from animatricks.library import Clips, Library, load_library


@dataclass(frozen=True, eq=False)
class Catalogue:
    """One library on top of stock, as it was when it was opened."""

    folder: Path

    @cached_property
    def library(self) -> Library:
        return load_library([self.folder])

    @cached_property
    def clips(self) -> Clips:
        return Clips(self.library)

    def clip(self, name: str) -> RoleClip:
        return self.clips(resolve(name, self.clips.names))

    def owns(self, section: str, name: str) -> bool:
        source = self.library.sources.get((section, name))
        return source is not None and Path(source.file).is_relative_to(self.folder.resolve())

    def entry_file(self, name: str) -> Path:
        path = self.library.clip_files.get(name)
        if path is None or not entry_name(path.name):
            remedy = "Write the change there, or make a clip of your own from it with `catalogue cut`."
            source = self.library.sources.get(("clips", name))
            raise InputError(f"'{name}' has no entry in a file of its own", remedy, source)
        return path
