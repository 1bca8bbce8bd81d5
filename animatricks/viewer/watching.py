"""A scene, baked again whenever something that it was made from is saved."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from animatricks.animation.clips import Performer
from animatricks.core import files
from animatricks.core.errors import AnimatricksError, AnimatricksWarning
from animatricks.core.layout import SUBFOLDERS, files_below
from animatricks.core.model.shot import Shot
from animatricks.library.assets import forget_models
from animatricks.pipeline import Choices, baked_shot, load_scene


@dataclass(eq=False)
class Watched:
    """After a mistake it keeps the last shot that baked, and says what is wrong."""

    path: Path
    choices: Choices
    shot_name: str | None = None  # None for the whole scene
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
                self._bake(take)
            except AnimatricksError as error:
                if self.shot is None:
                    raise
                failure = [f"error: {error}"]
        self.messages = failure + [f"warning: {x.message}" for x in warned if x.category is AnimatricksWarning]
        self._read |= read.keys()
        self._stamps = self._stamped() | before  # so that a save during the bake is not missed

    def _bake(self, take: int | None) -> None:
        if self._changed() - {str(self.path.absolute())}:
            forget_models()  # one that is kept would not notice a change to its buffers or pictures
        scene = load_scene(self.path)
        self.shot, casting = baked_shot(scene, replace(self.choices, take=take or self.choices.take), self.shot_name)
        self.performers, self.libraries, self.take = casting.staged.performers, scene.library.folders[1:], casting.take

    def is_stale(self) -> bool:
        return bool(self._changed())

    def _changed(self) -> set[str]:
        now = self._stamped()
        return {path for path in now.keys() | self._stamps.keys() if now.get(path) != self._stamps.get(path)}

    def _stamped(self) -> dict[str, int | None]:
        listed = (file for library in self.libraries for part in SUBFOLDERS for file in files_below(library / part))
        return {path: _saved_at(Path(path)) for path in {*self._read, *listed}}


def _saved_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None
