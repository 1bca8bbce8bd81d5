"""From a sentence to the planner's task or fact, by way of a library's phrases."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from animatricks.core.errors import InputError, Source
from animatricks.core.words import fold, with_article
from animatricks.library.phrases import ACTOR, PEOPLE, QUANTITIES, Phrase, PhraseSlot, Term
from animatricks.library.values import EXAMPLES, quantity
from animatricks.scene.names import Named, Names
from animatricks.scene.script.mentions import Mentions, items_of

Filling = tuple[tuple[PhraseSlot, str], ...]  # the words that fall in each slot
Value = Named | tuple[Named, ...] | float
_MOST_WORDS = 60


@dataclass(frozen=True)
class Meaning:
    phrase: Phrase
    values: Mapping[str, Value]  # by slot

    @property
    def mentioned(self) -> list[Named]:
        values = (each for value in self.values.values() for each in (value if isinstance(value, tuple) else (value,)))
        return [value for value in values if isinstance(value, Named)]

    @property
    def people_slot(self) -> str | None:
        """The slot that takes several characters, if it has one."""
        return next((slot.name for slot in self.phrase.slots if PEOPLE in slot.types), None)

    def filled(self, term: Term, actor: str = "") -> Term:
        values = {slot: _as_term(each) for slot, each in self.values.items()}
        return _substituted(term, {ACTOR: actor.lower(), **values})


def _as_term(value: Value) -> str | float | Term:
    if isinstance(value, tuple):
        return tuple(map(_as_term, value)) if len(value) > 1 else _as_term(value[0])
    return value.name.lower() if isinstance(value, Named) else value


def _readings(text: str, phrases: Sequence[Phrase]) -> list[tuple[Phrase, Filling]]:
    return [
        (phrase, filling)
        for words in _wordings(text)
        for phrase in phrases
        for filling in _fillings(phrase.pattern, words)
    ]


def meaning_of(text: str, phrases: Sequence[Phrase], names: Mentions) -> Meaning | None:
    """By the first phrase whose words and types fit. An unclear pronoun is refused, unless some reading avoids it."""
    unclear = None
    for phrase, filling in _readings(text, phrases):
        try:
            values = {slot.name: value for slot, said in filling if (value := _value(slot, said, names)) is not None}
        except InputError as error:
            unclear = unclear or error
            continue
        if len(values) == len(filling):
            return Meaning(phrase, values)
    if unclear:
        raise unclear
    return None


def misunderstanding(text: str, phrases: Sequence[Phrase], names: Mentions, source: Source, kind: str) -> InputError:
    """Why the text has no meaning."""
    if readings := _readings(text, phrases):
        return _slot_error(text, readings, names, source)
    return InputError(f"unknown {kind} '{text}'", _nearest_phrases(text, phrases, names.names), source)


def _wordings(text: str) -> list[list[str]]:
    """The words without a final full stop, and then with it, since a name may end in one."""
    text = text.strip()
    wordings = [wording.split() for wording in dict.fromkeys([text.rstrip(".!"), text])]
    return [words for words in wordings if len(words) <= _MOST_WORDS]


def _fillings(pattern: Sequence[str | PhraseSlot], words: list[str]) -> Iterator[Filling]:
    """Every way of sharing the words out, a slot taking one or more."""
    if not pattern or not words:
        if not pattern and not words:
            yield ()
        return
    first, rest = pattern[0], pattern[1:]
    if isinstance(first, PhraseSlot):
        for count in range(1, len(words) - len(rest) + 1):
            for filling in _fillings(rest, words[count:]):
                yield ((first, " ".join(words[:count])), *filling)
    elif first == fold(words[0]):
        yield from _fillings(rest, words[1:])


def _value(slot: PhraseSlot, said: str, names: Mentions) -> Value | None:
    if PEOPLE in slot.types and (people := names.several(said)):
        return people
    if (named := names.find(said, slot.types)) and named.is_any(slot.types):
        return named
    for kind in slot.types:
        amount = quantity(kind, said) if kind in QUANTITIES else None
        if amount is not None and (amount > 0 or kind == "number" or (amount == 0 and kind == "duration")):
            return amount
    return None


def _substituted(term: Term, values: Mapping[str, str | float | Term]) -> Term:
    def filled(item: str | float | Term) -> str | float | Term:
        if isinstance(item, tuple):
            return _substituted(item, values)
        return values[item[1:]] if isinstance(item, str) and item.startswith("?") else item

    return tuple(map(filled, term))


def _slot_error(text: str, readings: list[tuple[Phrase, Filling]], names: Mentions, source: Source) -> InputError:
    """Blames the reading that explains most of the sentence, and offers every type that would do in its place."""
    faults = [[(slot, said) for slot, said in filling if _value(slot, said, names) is None] for _, filling in readings]
    unexplained = [sum(len(said.split()) for _, said in fault) for fault in faults]
    best = [fault[0] for fault, count in zip(faults, unexplained) if count == min(unexplained)]
    said = best[0][1]
    types = list(dict.fromkeys(name for slot, words in best if words == said for name in slot.types))
    if PEOPLE in types:  # the fault is with one of the list
        types = ["agent" if name == PEOPLE else name for name in types]
        said = next((each for each in items_of(said) if not names.several(each)), said)
    kinds = [name for name in types if name in QUANTITIES]
    if kinds and (kinds == types or said[0] in "0123456789+-."):
        negative = any(quantity(kind, said) is not None for kind in kinds)
        expected = " or ".join(with_article(kind) for kind in kinds) + (" of more than 0" if negative else "")
        error = InputError(f"expected {expected}, found '{said}'", f"Write it like {EXAMPLES[kinds[0]]}.")
    else:
        error = names.misfit(said, [name for name in types if name not in kinds], source)
    words = said.split()
    for count in range(len(words) - 1, 0, -1):
        if not names.names.find(said) and names.names.find(" ".join(words[:count])):
            remedy = "Join two directives with `and` or `then`. `animatricks verbs` lists what can be said."
            error = InputError(f"cannot make sense of '{' '.join(words[count:])}'", remedy)
            break
    return type(error)(f"in '{text}': {error.cause}", error.remedy, source)


def _nearest_phrases(text: str, phrases: Sequence[Phrase], names: Names) -> str:
    """Compares the words alone: names and amounts in the sentence, and slots in a phrase, all count as `_`."""
    words = [word for word in fold(text).rstrip(".!").split()[:_MOST_WORDS] if word != "the"]
    outline = ["_" if names.find(word) or word[0].isdigit() else word for word in words] or [""]

    def likeness(phrase: Phrase) -> float:
        other = [item if isinstance(item, str) else "_" for item in phrase.pattern]
        whole = difflib.SequenceMatcher(None, " ".join(outline), " ".join(other)).ratio()
        whole += 0.3 * (outline[: len(other)] == other)  # the sentence is this phrase and a little more
        return (whole + difflib.SequenceMatcher(None, outline[0], other[0]).ratio()) / 2

    near = [phrase.say for phrase in sorted(phrases, key=likeness, reverse=True)[:3] if likeness(phrase) >= 0.55]
    guess = "Did you mean " + " or ".join(f"'{say}'" for say in near) + "? " if near else ""
    return guess + "`animatricks verbs` lists what can be said."
