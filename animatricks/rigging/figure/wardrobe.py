"""Drawing a look at random: one that hangs together, and that keeps whatever the scene has chosen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from animatricks.rigging.figure.look import Look
from animatricks.rigging.figure.outfits import OUTFITS
from animatricks.rigging.figure.physique import GROWN_UP

_Choice = TypeVar("_Choice")
_OLD, _GREYING = 66, 45  # years: all are grey by the first, and some from the second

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
_GREY_HAIR = ("#8d8a87", "#9a9793", "#b5b2ad", "#d6d3cd")
_BRIGHT = ("#d9483b", "#e9b63a", "#3f9b5c", "#3b7dd8", "#e07fa8", "#ee8a3c", "#7d5fc4")
_COLOURS = {  # of the top, where it is not any of the usual
    "suit": ("#2b3245", "#33353a", "#4d525b", "#3b3430"),
    "jacket": ("#3d4f6b", "#6b4a35", "#565b63", "#56613f", "#7a3b3f", "#a08a66"),
    "coat": ("#a88a5e", "#3a3d44", "#2f3a52", "#6d3037", "#56613f", "#8a8478"),
}
_HATS = ("#33353a", "#4a4036", "#2f3a52", "#7a3b3f", "#8f8064")
# Each choice with its odds. These go by kind of person.
_OUTFITS = {
    "man": {"shirt": 4, "t-shirt": 3, "jumper": 3, "jacket": 3, "suit": 2, "coat": 1},
    "woman": {"shirt": 3, "t-shirt": 3, "jumper": 3, "jacket": 2, "suit": 1, "coat": 1, "dress": 3},
    "old man": {"shirt": 1, "jumper": 3, "jacket": 3, "coat": 2},
    "old woman": {"jumper": 3, "jacket": 1, "coat": 2, "dress": 1},
    "boy": {"t-shirt": 3, "jumper": 2},
    "girl": {"t-shirt": 2, "jumper": 1, "dress": 2},
}
_LEGWEAR = {
    "woman": {"trousers": 2, "skirt": 1},
    "old woman": {"trousers": 1, "skirt": 1},
    "boy": {"trousers": 1, "shorts": 1},
    "girl": {"trousers": 1, "shorts": 1, "skirt": 1},
}
_HAIR = {
    "man": {"short": 5, "cropped": 3, "curly": 1, "balding": 1, "bald": 1},
    "woman": {"bob": 3, "bun": 2, "long": 3, "ponytail": 3, "curly": 1},
    "old man": {"balding": 4, "cropped": 1, "short": 1, "bald": 1},
    "old woman": {"bun": 2, "curly": 2, "bob": 1},
    "boy": {"short": 3, "cropped": 1, "curly": 1},
    "girl": {"bob": 1, "long": 1, "ponytail": 2},
}
_GIRTHS = {-1.0: 2, 0.0: 5, 0.5: 2, 1.0: 1}  # few, so that a crowd shares its geometry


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


def varied_look(rng: np.random.Generator, look: Look, chosen: Mapping[str, Any], everyday: bool, crowd: bool) -> Look:
    """One for its age, keeping what is `chosen`. With `everyday` an adult's clothes vary; in a `crowd`, its girth."""
    # Each draw has its own number, so that choosing one thing changes nothing else.
    draws = dict(
        zip(("outfit", "legwear", "style", "girth", "top", "grey", "hair", "glasses", "beard", "hat"), rng.random(10))
    )

    def pick(draw: str, odds: Mapping[_Choice, int] | tuple[_Choice, ...]) -> _Choice:
        pool = [x for x, count in odds.items() for _ in range(count)] if isinstance(odds, Mapping) else odds
        return pool[int(len(pool) * draws[draw])]

    look = replace(look, **chosen)
    is_child, is_old = look.age < GROWN_UP, look.age >= _OLD
    is_feminine = look.build >= 0.5
    kind = ("boy", "girl")[is_feminine] if is_child else "old " * is_old + ("man", "woman")[is_feminine]
    drawn: dict[str, Any] = {}
    if everyday or is_child or is_old:
        outfits = {name: odds for name, odds in _OUTFITS[kind].items() if _allows(chosen, name)}
        drawn["outfit"] = chosen.get("outfit") or pick("outfit", outfits or {"shirt": 1})
        drawn["legwear"] = pick("legwear", _LEGWEAR.get(kind, {"trousers": 1}))
        drawn["hair_style"] = pick("style", _HAIR[kind])
        drawn["glasses"] = "round" if draws["glasses"] < (0.55 if is_old else 0.07 if is_child else 0.2) else "none"
        if not (is_child or is_feminine) and draws["beard"] < 0.25:
            drawn["beard"] = "moustache" if is_old else "full"
        if drawn["outfit"] == "coat" and draws["hat"] < 0.5:
            drawn["hat"] = "brimmed" if is_old else "beanie"
        elif drawn["outfit"] == "t-shirt" and draws["hat"] < 0.2 and not is_feminine:
            drawn["hat"] = "cap"
    if crowd and not is_child:
        drawn |= {"girth": pick("girth", _GIRTHS), "build": float(is_feminine)}
    if draws["grey"] < (look.age - _GREYING) / (_OLD - _GREYING):
        drawn["hair"] = pick("hair", _GREY_HAIR)
    elif look.hair in _GREY_HAIR and (is_child or crowd):
        drawn["hair"] = pick("hair", _DARK_HAIR)
    outfit = chosen.get("outfit", drawn.get("outfit"))
    if colours := _BRIGHT if is_child else _COLOURS.get(outfit):
        drawn["top"] = pick("top", colours)
    if outfit == "suit":
        drawn["trousers"] = chosen.get("top", drawn["top"])
    if outfit == "t-shirt":
        drawn["sleeves"] = "short"
    drawn["trimmings"] = pick("hair", _BRIGHT if is_child else _HATS) if outfit != "shirt" else look.trimmings
    return replace(look, **drawn | dict(chosen))


def _allows(chosen: Mapping[str, Any], outfit: str) -> bool:
    """Whether an outfit would show what has been chosen."""
    cut = OUTFITS[outfit]
    hides_legwear = cut.skirt and ("trousers" in chosen or "legwear" in chosen)
    return not hides_legwear and cut.sleeves in (None, chosen.get("sleeves", cut.sleeves))
