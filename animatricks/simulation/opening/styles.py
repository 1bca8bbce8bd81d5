"""A library's styles, as changes to one character's Style."""

from __future__ import annotations

from dataclasses import dataclass, replace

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
    own: tuple[str, ...] = ()  # that it has always, so that an action gains nothing by them

    def __call__(self, word: str) -> SetManner:
        name = style_named(word, self.library.styles)
        return SetManner(name, {}, {}, {}) if name in self.own else self._manner(name)

    def _manner(self, name: str, strength: float = 1.0) -> SetManner:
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

    def on(self, style: Style, knows_its_age: bool) -> Style:
        """With its own styles, and those that come with its age."""
        strengths = dict.fromkeys(self.own, 1.0)
        for name, entry in self.library.styles.items():
            if entry.ages and knows_its_age and name not in strengths:
                first, full = entry.ages
                strengths[name] = min((style.age - first) / (full - first), 1.0) if full != first else 0.0
        for name in (name for name, strength in strengths.items() if strength > 0):
            changed = in_manner(style, self._manner(name, strengths[name]))
            style = changed if name in self.own else replace(changed, age=style.age)
        return style
