"""What a script's sentences say of its characters' looks, and of the moods that they start in."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from animatricks.core.errors import Source
from animatricks.library import Library
from animatricks.scene.data import Character
from animatricks.scene.describing import by_about


@dataclass
class Traits:
    moods: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by actor
    about: list[tuple[str, str, Source]] = field(default_factory=list)  # who, and words that describe them

    def described(self, character: Character, library: Library) -> Character:
        for _, text, source in (each for each in self.about if each[0] == character.name):
            character = by_about(character, text, library, source)
        said = dict.fromkeys((*character.mood, *self.moods.get(character.name, ())))
        style = dict.fromkeys((*character.style, *(name for name in said if library.styles[name].lasting)))
        return replace(character, style=tuple(style), mood=tuple(name for name in said if name not in style))
