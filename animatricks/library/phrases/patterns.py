"""The phrases that verbs and events are said with, and the planner's term that each stands for."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from animatricks.core.errors import InputError, Source, suggest
from animatricks.core.words import fold

Term = tuple["str | float | Term", ...]
ACTOR = "actor"  # the variable that a verb's task has without a slot
QUANTITIES = ("duration", "speed", "number")
PEOPLE = "people"  # a slot for one character, or for several as a list
BUILT_IN_TYPES = ("agent", "object", "location", "area", "place", *QUANTITIES)

_SLOT = re.compile(r"\{\s*([\w-]+)\s*:\s*([\w-]+(?:\s*\|\s*[\w-]+)*)\s*\}")
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?")


@dataclass(frozen=True)
class PhraseSlot:
    name: str
    types: tuple[str, ...]  # any one will do


@dataclass(frozen=True)
class Bracket:
    """What a verb becomes when directives with these tasks follow it: `first`, then they, then `last`."""

    tasks: tuple[str, ...]
    first: Term
    last: Term | None


@dataclass(frozen=True)
class Phrase:
    say: str  # as written
    pattern: tuple[str | PhraseSlot, ...]  # folded words, and slots
    term: Term  # the task or fact, in lower case, with `?name` for each slot
    about: str
    source: Source
    action: str | None = None  # the operator that is the verb's own action; what comes before it is getting ready
    ongoing: bool = False
    mutual: bool = False  # said of two people, it is done once, together
    joins: bool = False  # it is for a group that is already there, which waits for it
    lasts: str | None = None  # a slot; the verb is repeated for as long as that character is on the move
    around: Bracket | None = None
    counts: Term | None = None  # the task that a `when` watches for, if that is not its own
    final: bool = False  # nobody may go back to an activity after it
    starts_at: str | None = None  # the name of the place where someone starts who does this first
    starts_in: str | None = None  # the posture that someone starts in who "is" doing this first
    enters: bool = False  # someone who does this first is out of the scene until then

    @property
    def slots(self) -> tuple[PhraseSlot, ...]:
        return tuple(item for item in self.pattern if isinstance(item, PhraseSlot))

    @property
    def identity(self) -> str:
        """What two phrases share when one overrides the other: everything but the names of their slots."""
        return " ".join(x if isinstance(x, str) else "{" + "|".join(sorted(x.types)) + "}" for x in self.pattern)


def term_text(term: Term) -> str:
    items = (term_text(x) if isinstance(x, tuple) else x if isinstance(x, str) else f"{x:g}" for x in term)
    return "(" + " ".join(items) + ")"


def make_phrase(say: str, template: str, about: str, source: Source, template_source: Source, *, acted: bool) -> Phrase:
    """`acted` is true for a verb, whose template may use `?actor`."""
    phrase = Phrase(say, _pattern(say, source), read_term(template, template_source), about, source)
    names = [*([ACTOR] if acted else []), *(slot.name for slot in phrase.slots)]
    variables = variables_in(phrase.term)
    for variable in variables:
        if variable not in names:
            cause = f"?{variable} is not a slot of '{say}'"
            raise InputError(cause, suggest(f"?{variable}", [f"?{name}" for name in names]), template_source)
    for slot in phrase.slots:
        if names.count(slot.name) > 1:
            raise InputError(f"the name '{slot.name}' is already in use in '{say}'", "Rename the slot.", source)
        if slot.name not in variables:
            cause = f"the slot '{slot.name}' of '{say}' is not used in {template}"
            raise InputError(cause, f"Add ?{slot.name} there, or delete the slot.", template_source)
    return phrase


def further_task(phrase: Phrase, text: str, source: Source) -> Term:
    """Another task of a verb, which need not use every slot."""
    term, names = read_term(text, source), [ACTOR, *(slot.name for slot in phrase.slots)]
    if stray := next((name for name in variables_in(term) if name not in names), None):
        raise InputError(f"?{stray} is not a slot of '{phrase.say}'", suggest(stray, names), source)
    return term


def check_slot_types(phrase: Phrase, types: Collection[str]) -> None:
    valid = [*BUILT_IN_TYPES, PEOPLE, *types]
    for name in (name for slot in phrase.slots for name in slot.types):
        if name not in valid:
            raise InputError(f"unknown type '{name}' in '{phrase.say}'", suggest(name, valid), phrase.source)


def _pattern(say: str, source: Source) -> tuple[str | PhraseSlot, ...]:
    pieces = _SLOT.split(say.strip().removesuffix("."))  # words, then each slot's name and types and the words after
    pattern: list[str | PhraseSlot] = []
    for index in range(0, len(pieces), 3):
        if "{" in pieces[index] or "}" in pieces[index]:
            raise InputError(f"a slot in '{say}' is malformed", "Write a slot as {name:type}.", source)
        pattern += fold(pieces[index]).split()
        if slot := pieces[index + 1 : index + 3]:
            pattern.append(PhraseSlot(slot[0].lower(), tuple(name.strip() for name in slot[1].lower().split("|"))))
    if not any(isinstance(item, str) for item in pattern):
        raise InputError(f"the phrase '{say}' has no words", "Add a word outside the slots.", source)
    return tuple(pattern)


def read_term(text: str, source: Source) -> Term:
    open_lists: list[list[str | float | Term]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text.lower()):
        if token == "(":
            open_lists.append([])
        elif token == ")" and len(open_lists) > 1:
            closed = tuple(open_lists.pop())
            open_lists[-1].append(closed)
        else:
            open_lists[-1].append(float(token) if _NUMBER.fullmatch(token) else token)
    match open_lists:
        case [[tuple([str(head), *_]) as term]] if not head.startswith("?"):
            return term
    raise InputError(f"cannot read '{text}'", "Write a name and its arguments in brackets: (name ?slot 2).", source)


def variables_in(term: Term) -> list[str]:
    found: list[str] = []
    for item in term:
        if isinstance(item, tuple):
            found += variables_in(item)
        elif isinstance(item, str) and item.startswith("?"):
            found.append(item[1:])
    return found
