"""What words such as `an elderly man in a coat` say of a character's age, look and style."""

from __future__ import annotations

import re
from dataclasses import replace

from animatricks.core.errors import InputError, Source, suggest
from animatricks.core.limits import AGES
from animatricks.core.words import fold
from animatricks.library import Description, Library, adjectives_of
from animatricks.scene.data import Character
from animatricks.scene.english import singular

_YEARS = re.compile(r"(?:^|, ?|\baged? )(\d{1,3})(?= ?(?:$|,))|\b(\d{1,3})[- ]years?[- ]old\b")
_BEFORE_DETAILS = re.compile(r"\s(?:in|with|wearing)\s")


def descriptions_of(library: Library) -> dict[str, Description]:
    """By each folded word."""
    entries = reversed(list(library.descriptions.items()))
    return {fold(word): entry for name, entry in entries for word in (name, *entry.also)}


def describes(text: str, library: Library) -> bool:
    """Whether it ends with a word for an age or a look."""
    last, known = fold(text).split()[-1], descriptions_of(library)
    return last in known or singular(last) in known or bool(_YEARS.search(fold(text)))


def head_noun(name: str) -> str:
    """`man`, of `elderly man in a coat`."""
    return _BEFORE_DETAILS.split(fold(name))[0].split()[-1]


def by_name(character: Character, library: Library) -> Character:
    """In prose, `old woman` describes her. A last word with a capital is a surname, unless it is a noun for people."""
    *words, last = (character.group or character.name).split()
    entry = descriptions_of(library).get(fold(last))
    is_surname = last[:1].isupper() and not (entry and entry.noun and not words)
    return _described(character, " ".join(words if is_surname else (*words, last)), library, character.source)[0]


def by_about(character: Character, text: str, library: Library, source: Source) -> Character:
    """Words that mean nothing here are the writer's own notes, but some word must mean something."""
    described, is_known = _described(character, text, library, source)
    if not (is_known or character.pronoun):
        known = ["she", "he", "they", *descriptions_of(library), *adjectives_of(library.styles)]
        raise InputError(f"unknown pronoun or description '{text}'", suggest(text, known), source)
    return described


def _described(character: Character, text: str, library: Library, source: Source) -> tuple[Character, bool]:
    """And whether any word was known. What the character has already stays."""
    text, known, adjectives = fold(text), descriptions_of(library), adjectives_of(library.styles)
    years = [float(match[1] or match[2]) for match in _YEARS.finditer(text)]
    if years and not AGES[0] <= years[0] <= AGES[1]:
        raise InputError(f"an age of {years[0]:g} is outside {AGES[0]} to {AGES[1]}", "Ages are in years.", source)
    words = re.findall(r"[\w'-]+", _YEARS.sub(" ", text))
    words = [word for before, word in zip(["", *words], words) if before not in ("not", "no", "never")]
    entries = [entry for word in words if (entry := known.get(word) or known.get(singular(word)))]
    styles = [adjectives[word] for word in words if word in adjectives and word not in known]
    if "animal" in library.ancestry(character.type):
        entries = []
    # A noun has the last word on age: a `young boy` is a boy.
    ranges = sorted((x for x in entries if x.age), key=lambda x: not x.noun)
    ages = (years[0], years[0]) if years else ranges[0].age if ranges else None
    look = {
        part: value for entry in entries for part, value in entry.look.items() if part not in character.variety.look
    }
    described = replace(
        character,
        ages=character.ages or ages,
        pronoun=character.pronoun or next((entry.pronoun for entry in entries if entry.pronoun), None),
        look=look | character.look,
        mood=tuple(dict.fromkeys((*character.mood, *styles))),
    )
    return described, bool(years or entries or styles)
