"""A library's styles, as changes to one character's Style."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from animatricks.animation.clips import AXES, FACTORS, Style, in_manner
from animatricks.animation.timeline import SetManner
from animatricks.core.errors import unknown_name
from animatricks.core.maths import quat
from animatricks.library import Clips, Library, style_named


@dataclass(frozen=True, eq=False)
class Manners:
    library: Library
    clips: Clips
    is_biped: bool  # postures are written for people
    sore_side: float  # 1 for the left leg and -1 for the right, should it limp
    own: dict[str, float]  # the strength, up to 1, of each that it has always. An action adds only the rest

    def __call__(self, word: str) -> SetManner:
        name = style_named(word, self.library.styles)
        return self._manner(name, 1 - self.own.get(name, 0.0))

    def _manner(self, name: str, strength: float) -> SetManner:
        entry, source = self.library.styles[name], self.library.source_of("styles", name)
        for noun, given, known in (("trait", entry.values, FACTORS), ("axis", entry.axes, AXES)):
            for key in (key for key in given if key not in known):
                raise unknown_name(noun, key, known, source)
        scales = {"age": 1.0, "limp": strength * self.sore_side}
        turns = self.clips(entry.posture).rotations if entry.posture and self.is_biped else {}
        return SetManner(
            name,
            {key: 1 + (value - 1) * strength for key, value in entry.values.items()},
            {key: value * scales.get(key, strength) for key, value in entry.axes.items()},
            {
                role: quat.as_tuple(quat.slerp(quat.identity(1), keys[:, -1:], np.array([strength])))
                for role, keys in turns.items()
                if role != "hips"
            },
        )

    def of_age(self, age: float) -> Manners:
        """With the styles that come with that age."""
        ranges = {name: entry.ages for name, entry in self.library.styles.items() if entry.ages}
        shares = {name: (age - first) / (full - first) for name, (first, full) in ranges.items() if full != first}
        return replace(self, own={name: min(share, 1.0) for name, share in shares.items() if share > 0} | self.own)

    def on(self, style: Style, keeps_its_age: bool) -> Style:
        """With the character's own styles."""
        changed = reduce(in_manner, (self._manner(name, strength) for name, strength in self.own.items()), style)
        return replace(changed, age=style.age) if keeps_its_age else changed
