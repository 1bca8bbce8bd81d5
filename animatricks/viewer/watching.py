"""A scene, baked again whenever something that it was made from is saved."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from animatricks import files, pipeline
from animatricks.errors import AnimatricksError, AnimatricksWarning
from animatricks.layout import SUBFOLDERS, files_below
from animatricks.model.shot import Shot
from animatricks.motion.performer import Performer
from animatricks.pipeline.cutting import cut, shot_named
from animatricks.pipeline.performing import cast, perform


@dataclass(eq=False)
class Watched:
    """After a mistake it keeps the last shot that baked, and says what is wrong."""

    path: Path
    options: Mapping[str, Any]  # those of `pipeline.bake`
    shot: Shot | None = None
    performers: Mapping[str, Performer] = field(default_factory=dict)
    libraries: tuple[Path, ...] = ()  # the user's own, lowest first
    take: int = 1
    messages: list[str] = field(default_factory=list)
    _read: set[str] = field(default_factory=set)
    _stamps: dict[str, int | None] = field(default_factory=dict)

    def bake(self, take: int | None = None) -> None:
        """Raises only while there has never been a shot."""
        before, failure = self._stamped(), []
        with files.tracing() as read, warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always", AnimatricksWarning)
            try:
                self._bake({**self.options, "take": take or self.options["take"]})
            except AnimatricksError as error:
                if self.shot is None:
                    raise
                failure = [f"error: {error}"]
        self.messages = failure + [f"warning: {x.message}" for x in warned if x.category is AnimatricksWarning]
        self._read |= read.keys()
        self._stamps = self._stamped() | before  # so that a save during the bake is not missed

    def _bake(self, options: dict[str, Any]) -> None:
        scene, name = pipeline.load_scene(self.path), options.pop("shot")
        casting = cast(scene, pipeline.choices(**options))
        whole = perform(scene, casting).shot
        self.shot = cut(whole, scene, shot_named(scene, name)) if name else whole
        self.performers, self.libraries = casting.staged.performers, scene.library.folders[1:]
        self.take = casting.choices.take or 1

    def is_stale(self) -> bool:
        now = self._stamped()
        return any(now.get(path) != self._stamps.get(path) for path in now.keys() | self._stamps.keys())

    def _stamped(self) -> dict[str, int | None]:
        listed = (file for library in self.libraries for part in SUBFOLDERS for file in files_below(library / part))
        return {path: _saved_at(Path(path)) for path in {*self._read, *listed}}


def _saved_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None
