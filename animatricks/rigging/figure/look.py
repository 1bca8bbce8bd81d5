"""What tells one stock human from another."""

from __future__ import annotations

import re
from dataclasses import dataclass

from animatricks.core.errors import InputError, unknown_name
from animatricks.core.limits import AGES
from animatricks.rigging.figure.hair import CUTS
from animatricks.rigging.figure.headwear import BEARDS, GLASSES, HATS
from animatricks.rigging.figure.outfits import OUTFITS
from animatricks.rigging.figure.physique import Physique, physique_of

# The noun for each part that is chosen by name, and its choices.
CHOICES = {
    "hair_style": ("hair style", (*CUTS, "bald")),
    "sleeves": ("sleeve length", ("long", "short")),
    "outfit": ("outfit", tuple(OUTFITS)),
    "legwear": ("legwear", ("trousers", "shorts", "skirt")),
    "hat": ("hat", ("none", *HATS)),
    "glasses": ("kind of glasses", ("none", *GLASSES)),
    "beard": ("beard", ("none", *BEARDS)),
}
HAIR_STYLES, SLEEVES = CHOICES["hair_style"][1], CHOICES["sleeves"][1]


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
    age: float = 35.0  # years
    girth: float = 0.0  # from -1 (slight) to 1 (heavy)
    outfit: str = "shirt"
    legwear: str = "trousers"
    hat: str = "none"
    glasses: str = "none"
    beard: str = "none"
    trimmings: str = "#7a3b3f"  # the colour of a hat, a tie and an apron

    def __post_init__(self) -> None:
        for part in ("skin", "hair", "top", "trousers", "shoes", "trimmings"):
            colour = getattr(self, part)
            if not (isinstance(colour, str) and re.fullmatch("#[0-9a-fA-F]{6}", colour)):
                raise InputError(f"the {part} colour {colour!r} is not #rrggbb", 'Write it like "#6f9bc9", in quotes.')
        for part, (noun, choices) in CHOICES.items():
            if getattr(self, part) not in choices:
                raise unknown_name(noun, str(getattr(self, part)), choices)
        if not (isinstance(self.build, int | float) and 0 <= self.build <= 1):
            raise InputError(f"the build {self.build!r} is not from 0 to 1", "0 is masculine and 1 is feminine.")
        if not (isinstance(self.girth, int | float) and -1 <= self.girth <= 1):
            raise InputError(f"the girth {self.girth!r} is not from -1 to 1", "-1 is slight and 1 is heavy.")
        if not (isinstance(self.age, int | float) and AGES[0] <= self.age <= AGES[1]):
            raise InputError(f"the age {self.age!r} is not from {AGES[0]} to {AGES[1]}", "Ages are in years.")

    @property
    def physique(self) -> Physique:
        return physique_of(self.build, self.girth, self.age)
