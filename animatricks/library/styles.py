"""Styles of movement, and the words that describe a person."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Literal

from pydantic import Field

from animatricks.core.errors import Source, unknown_name
from animatricks.core.limits import AGES
from animatricks.core.words import fold
from animatricks.library.documents import Entry
from animatricks.library.values import Names

Age = Annotated[float, Field(ge=AGES[0], le=AGES[1])]


class StyleEntry(Entry):
    about: str = ""
    posture: str | None = None
    values: dict[str, float] = Field({})  # factors of traits
    axes: dict[str, float] = Field({})  # added to the character's own; an age is given outright
    adverbs: Names = ()  # besides its name with -ly
    adjectives: Names = ()  # besides its name
    verbs: Names = ()  # each means to walk in this style
    lasting: bool = False  # one who starts in it stays in it, whatever moods follow
    ages: tuple[Age, Age] | None = None  # everyone has it by age: not at all at the first, and fully at the second


class Description(Entry):
    """What a word such as `girl`, `heavy` or `suit` says of a person."""

    about: str = ""
    also: Names = ()  # other words for the same
    noun: bool = False  # it can stand for the person, as in `the girl`
    age: tuple[Age, Age] | None = None  # least and most
    pronoun: Literal["she", "he"] | None = None
    look: dict[str, Annotated[float | str, Field(union_mode="left_to_right")]] = Field({})


def _with_ly(name: str) -> str:
    return re.sub("(?<=[^aeiou])y$", "i", name) + "ly"


def adverbs_of(styles: Mapping[str, StyleEntry]) -> dict[str, str]:
    """The style that each folded adverb, of one word or several, stands for."""
    listed = {fold(word): name for name, style in reversed(list(styles.items())) for word in style.adverbs}
    return {_with_ly(fold(name)): name for name in styles} | listed


def adjectives_of(styles: Mapping[str, StyleEntry]) -> dict[str, str]:
    listed = {fold(word): name for name, style in reversed(list(styles.items())) for word in style.adjectives}
    return listed | {fold(name): name for name in styles}


def as_adverbs(names: Iterable[str], styles: Mapping[str, StyleEntry]) -> list[str]:
    """The first of each style. A lock may outlive a style."""
    return [styles[name].adverbs[0] if name in styles and styles[name].adverbs else _with_ly(name) for name in names]


def style_named(word: str, styles: Mapping[str, StyleEntry], source: Source | None = None) -> str:
    """By its name, or any adjective or adverb of it."""
    if name := word if word in styles else (adverbs_of(styles) | adjectives_of(styles)).get(fold(word)):
        return name
    raise unknown_name("style", word, styles, source)
