"""What tells one stock human from another."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from animatricks.core.errors import InputError, unknown_name

HAIR_STYLES = ("short", "cropped", "bob", "bun")
SLEEVES = ("long", "short")

_DARK_HAIR = ("#1f1a18", "#2e221c", "#3b2a20")
_ANY_HAIR = (*_DARK_HAIR, "#5a3b26", "#7a5433", "#b08d57", "#8a4526", "#9a9793")
_HAIR_BY_SKIN = {
    "#efc6a8": _ANY_HAIR,
    "#e5b592": _ANY_HAIR,
    "#dba882": _ANY_HAIR,
    "#c8946a": _DARK_HAIR,
    "#ad7650": _DARK_HAIR,
    "#8f5d3e": _DARK_HAIR,
    "#734a33": (*_DARK_HAIR[:2], "#8d8a87"),
}
_TOPS = (
    *("#eceae4", "#a9c4e0", "#6f9bc9", "#3f6290", "#4f8f8b", "#93ad8a"),
    *("#d9b25c", "#c9714f", "#9c4450", "#dcaeb0", "#9c8fbd", "#6b7480"),
)
_TROUSERS = ("#2f3a52", "#36383d", "#565b63", "#8f8064", "#4a4036", "#3d4f6b", "#454d3e")
_SHOES = ("#242120", "#3d2a20", "#5c3b26", "#7a5232")


@dataclass(frozen=True)
class Look:
    """Colours are sRGB `#rrggbb`."""

    skin: str = "#dba882"
    hair: str = "#3b2a20"
    top: str = "#6f9bc9"
    trousers: str = "#2f3a52"
    shoes: str = "#3d2a20"
    hair_style: str = "short"
    build: float = 0.0  # proportions, from 0 (masculine) to 1 (feminine)
    sleeves: str = "long"

    def __post_init__(self) -> None:
        for part in ("skin", "hair", "top", "trousers", "shoes"):
            colour = getattr(self, part)
            if not (isinstance(colour, str) and re.fullmatch("#[0-9a-fA-F]{6}", colour)):
                raise InputError(f"the {part} colour {colour!r} is not #rrggbb", 'Write it like "#6f9bc9", in quotes.')
        if self.hair_style not in HAIR_STYLES:
            raise unknown_name("hair style", str(self.hair_style), HAIR_STYLES)
        if self.sleeves not in SLEEVES:
            raise unknown_name("sleeve length", str(self.sleeves), SLEEVES)
        if not (isinstance(self.build, int | float) and 0 <= self.build <= 1):
            raise InputError(f"the build {self.build!r} is not from 0 to 1", "0 is masculine and 1 is feminine.")


def random_look(rng: np.random.Generator, feminine: bool | None = None) -> Look:
    """Office clothes in colours that go together, on anybody."""

    def pick(choices: tuple[str, ...]) -> str:
        return choices[int(rng.integers(len(choices)))]

    skin = pick(tuple(_HAIR_BY_SKIN))
    by_chance = rng.random() < 0.5
    feminine = by_chance if feminine is None else feminine
    return Look(
        skin=skin,
        hair=pick(_HAIR_BY_SKIN[skin]),
        top=pick(_TOPS),
        trousers=pick(_TROUSERS),
        shoes=pick(_SHOES),
        hair_style=pick(("bob", "bun") if feminine else ("short", "short", "cropped")),
        # Few distinct builds, so that a crowd shares its geometry.
        build=float(rng.choice((0.8, 1.0) if feminine else (0.0, 0.2))),
        sleeves=pick(("long", "long", "short")),
    )
