"""One clause of a sentence: who it is about, and which of the library's verbs it uses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from animatricks.core.errors import InputError, Source, suggest
from animatricks.core.words import fold
from animatricks.library import Library
from animatricks.scene.data import Edge
from animatricks.scene.describing import describes
from animatricks.scene.english import listed, stems
from animatricks.scene.script.manners import WALK, WANDER, MannerWords
from animatricks.scene.script.mentions import Mentions
from animatricks.scene.script.prose import SentenceStep, Words
from animatricks.scene.script.sentences import Meaning, meaning_of, misunderstanding

_EDGES: dict[str, Edge] = {"start": "starts", "begin": "starts", "finish": "ends", "stop": "ends"}
_HELPERS = ("is", "are", "already", "all", "both", "each", "also")  # between a subject and its verb
# `go together to` is left alone: that is how a herd is told.
_TOGETHER = (
    r" (together|with each other|to each other|side by side|abreast)$|(?<=^walk) (together|side by side|abreast)"
)


def _rejoined(steps: Sequence[SentenceStep]) -> Words:
    words = list(steps[0].words)
    for step in steps[1:]:
        words[-1:] = [words[-1], "and"] if step.after_and else [words[-1] + ","]
        words += step.words
    return tuple(words)


@dataclass(frozen=True)
class Clause:
    subjects: list[str] | None  # None where it has none of its own
    words: Words  # from the verb on, which is in its plain form; empty if there is only a subject
    already: bool = False  # it is under way as the shot opens
    edge: Edge = "done"  # with `starts` or `finishes` before the verb, `starts` or `ends`
    is_state: bool = False  # as in "is lying"
    manner: tuple[str, ...] = ()  # the styles that its adverbs name
    mood: tuple[str, ...] = ()  # those of "is nervous", which has no verb

    @property
    def text(self) -> str:
        return " ".join(self.words)


class Clauses:
    def __init__(self, library: Library, mentions: Mentions, routines: Sequence[Words] = ()) -> None:
        self._library, self._mentions = library, mentions
        self.manners = MannerWords(library)
        self.verbs = {first for phrase in library.verbs if isinstance(first := phrase.pattern[0], str)}
        self.verbs |= {fold(name[0]) for name in routines}
        self._routines = {fold(" ".join(name)) for name in routines}
        # `stop` alone is a verb, and yet `stops writing` is about writing, unless a longer phrase begins that way too.
        self._openers = {phrase.pattern[0] for phrase in library.verbs if len(phrase.pattern) > 1}
        self._openers |= {fold(name[0]) for name in routines}

    def plain_verb(self, word: str) -> str | None:
        return next((stem for stem in stems(fold(word)) if stem in self.verbs), None)

    def split(self, words: Words) -> Clause:
        """A library's own phrase or a routine comes before any reading of its words as a manner."""
        plain = self._split(words)
        bare, manner = self.manners.taken_from(words)
        mood = self._mood(words, plain)
        if not (manner or mood or any(map(self._style_of_verb, bare))) or self._is_phrase(plain):
            return plain
        if mood:
            return mood
        clause = self._split(bare) if bare else plain
        if plain.words and self._style_of_verb(plain.words[0]):  # `limping` may be the verb, and no adverb
            clause = replace(plain, words=(plain.words[0], *self.manners.taken_from(plain.words[1:])[0]))
        if clause.words and (style := self._style_of_verb(clause.words[0])):
            rest = clause.words[1:]
            is_aimless = " ".join(map(fold, rest)) in ("about", "around")
            clause, manner = replace(clause, words=(WANDER if is_aimless else WALK, *rest)), (style, *manner)
        if clause.words == (WALK,) and not self._is_phrase(clause):  # `Tom limps` says how he always walks
            return Clause(clause.subjects, ("be", *manner), mood=manner)
        return replace(clause, manner=tuple(dict.fromkeys(manner))) if clause.words else plain

    def _style_of_verb(self, word: str) -> str | None:
        return None if self.plain_verb(word) else self.manners.of_verb(word)

    def _is_phrase(self, clause: Clause) -> bool:
        if not (clause.words and self.plain_verb(clause.words[0])):
            return False
        with suppress(InputError):
            return fold(clause.text) in self._routines or bool(self.meaning(clause.text, (clause.subjects or [""])[0]))
        return False

    def _mood(self, words: Words, plain: Clause) -> Clause | None:
        for count in range(len(words) - 1):
            if (mood := self.manners.mood(words[count:])) and (not count or plain.subjects):
                return Clause(plain.subjects if count else None, ("be", *mood), mood=mood)
        return None

    def description(self, clause: Clause) -> str | None:
        """The words of `is a child` or `wears a hat`."""
        wears = fold(clause.words[0]) in ("wears", "wear", "wearing", "has", "have")
        is_about = (clause.is_state and not self.plain_verb(clause.words[0])) or wears
        known = is_about and not clause.mood and describes(clause.text, self._library) and not self._is_phrase(clause)
        return clause.text if known else None

    def gathered(self, text: str) -> str:
        """A sentence, ready for the grammar."""
        return self.manners.gathered(" ".join(text.split()), self._is_verb)

    def _is_verb(self, word: str) -> bool:
        return bool(self.plain_verb(word) or self.manners.of_verb(word))

    def _split(self, words: Words) -> Clause:
        """The longest subject that leaves a verb or nothing; failing that, the longest of all."""
        found = [(count, who) for count in range(min(len(words), 7), 0, -1) if (who := self._subjects(words[:count]))]
        clauses = [self._predicate(who, words[count:]) for count, who in found] + [self._predicate(None, words)]
        return next((each for each in clauses if not each.words or fold(each.words[0]) in self.verbs), clauses[0])

    def _subjects(self, words: Words) -> list[str] | None:
        return self._mentions.subjects(" ".join(words))

    def _predicate(self, subjects: list[str] | None, words: Words) -> Clause:
        count = next((index for index, word in enumerate(words) if fold(word) not in _HELPERS), 0)
        is_state = bool({"is", "are", "already"} & set(map(fold, words[:count])))
        already, words = "already" in map(fold, words[:count]), words[count:]
        edge: Edge = "done"
        if len(words) > 1 and (aspect := next((_EDGES[x] for x in stems(fold(words[0])) if x in _EDGES), None)):
            rest = words[2:] if fold(words[1]) == "to" else words[1:]
            if rest and self.plain_verb(words[0]) not in self._openers and self.plain_verb(rest[0]):
                words, edge = rest, aspect
        verb = self.plain_verb(words[0]) if words else None
        return Clause(
            subjects, (verb, *words[1:]) if verb and verb != fold(words[0]) else words, already, edge, is_state
        )

    def may_begin(self, line: str) -> bool:
        """Whether a sentence could begin like this."""
        words = tuple(line.replace(",", " ").split())
        words = self.manners.taken_from(words)[0]
        openers = ("when", "while", "after", "once", "then", "he", "she", "they")
        first = fold(words[0]) if words else ""
        if first in ("to", "at"):
            return ":" in line if first == "to" else len(words) > 1 and words[1][0].isdigit()
        return first in openers or any(self._is_subject(words[:count]) for count in range(1, 6))

    def _is_subject(self, words: Words) -> bool:
        try:
            return self._subjects(words) is not None
        except InputError:
            return True  # an unclear one

    def meaning(self, text: str, actor: str) -> Meaning | None:
        self._mentions.actor = actor
        return meaning_of(text, self._library.verbs, self._mentions)

    def verb(self, text: str, actor: str, source: Source) -> Meaning:
        if meaning := self.meaning(text, actor):
            return meaning
        if lacking := self._lacking(text.partition(" ")[0]):
            nearest = listed([f"'{each}'" for each in self._library.instead[lacking]], "or")
            remedy = f"The nearest is {nearest}. " if nearest else ""
            raise InputError(
                f"there is no action for '{lacking}'", remedy + "A library of your own can add it.", source
            )
        if slip := self.manners.misspelt(tuple(word for word in text.split() if not self._mentions.names.find(word))):
            raise InputError(slip.cause, slip.remedy, source)
        raise misunderstanding(text, self._library.verbs, self._mentions, source, "directive")

    def _lacking(self, word: str) -> str | None:
        """The plain form of a verb that the libraries know of, and have no phrase for."""
        known = (stem for stem in stems(fold(word)) if stem in self._library.instead)
        return None if self.plain_verb(word) else next(known, None)

    def event(self, words: Words) -> Meaning | None:
        self._mentions.actor = None
        return meaning_of(" ".join(words), self._library.events, self._mentions)

    def together(self, text: str, subjects: list[str]) -> Meaning | None:
        """`Marta and Tom shake hands`, as what the first does with the second, or with all the rest."""
        if len(subjects) < 2:
            return None
        bare = re.sub(_TOGETHER, "", text)
        first, _, rest = bare.partition(" ")
        tries = [f"{bare} with {subjects[1]}", *([f"{first} with {subjects[1]} {rest}"] if bare != text else [])]
        tries += [f"{first} with {subjects[1]} {rest}"] if rest.startswith("for ") else []
        meanings = (self.meaning(each, subjects[0]) for each in tries)
        found = next((each for each in meanings if each and (each.phrase.mutual or bare != text)), None)
        if found is None or len(subjects) == 2:
            return found
        others = tuple(named for who in subjects[1:] if (named := self._mentions.names.find(who)))
        return replace(found, values={**found.values, found.people_slot: others}) if found.people_slot else None

    def with_lists(self, steps: Sequence[SentenceStep]) -> Iterator[SentenceStep]:
        """The steps, with `talks with Ben`, `Cy` and `Di` made one again. The grammar splits lists too."""
        index, steps = 0, self._with_list_in_cue(list(steps))
        while index < len(steps):
            step, last = steps[index], self._end_of_list(steps, index)
            if last > index:
                step = replace(
                    step, words=_rejoined(steps[index : last + 1]), timings=step.timings + steps[last].timings
                )
            yield step
            index = last + 1

    def _with_list_in_cue(self, steps: list[SentenceStep]) -> list[SentenceStep]:
        """In `When Ana talks with Ben, Cy and Di, Fay waves`, only Fay does: no list goes on after its `and`."""
        last = next((index for index, step in enumerate(steps) if step.after_and), len(steps))
        cue, then = steps[0].timings[:1] if steps else (), steps[last + 1 : last + 2]
        if not (cue and cue[0].clause and then and then[0].after_comma and not then[0].after_and):
            return steps
        if not all(step.words and self._is_subject(step.words) for step in steps[: last + 1]):
            return steps
        *before, words = cue[0].clause
        words = _rejoined([SentenceStep(words), *steps[: last + 1]])
        text = f"{cue[0].text}, {' '.join(_rejoined(steps[: last + 1]))}"
        timing = replace(cue[0], text=text, clause=(*before, words))
        return [
            replace(then[0], timings=(timing, *then[0].timings), after_previous=steps[0].after_previous),
            *steps[last + 2 :],
        ]

    def _end_of_list(self, steps: Sequence[SentenceStep], first: int) -> int:
        """The step that ends a list of people begun in this one, or else this one."""
        for last, step in enumerate(steps[first + 1 :], first + 1):
            if step.after_previous or not step.words or not steps[first].words:
                break
            if step.after_and or last == len(steps) - 1:
                # In `talks with Ben, and Cy and Di wave`, they are the next verb's subjects.
                following = steps[last + 1] if last + 1 < len(steps) else None
                if following and following.after_and and not following.after_comma and step.after_comma:
                    break
                with suppress(InputError):
                    meaning = self.meaning(self.split(_rejoined(steps[first : last + 1])).text, "")
                    return last if meaning and meaning.people_slot else first
                break
        return first

    def lacks_a_name(self, words: Words) -> bool:
        """Whether its first word is no verb and its second is one with an -s, as after a misspelt name."""
        words = self.manners.taken_from(words)[0]
        if len(words) < 2 or self.plain_verb(words[0]) or self._lacking(words[0]) or self._style_of_verb(words[0]):
            return False
        return self.plain_verb(words[1]) not in (None, fold(words[1]))

    def no_subject(self, words: Words, source: Source) -> InputError:
        """Why a sentence that begins with these words is about nobody."""
        verb = next(
            (index for index, word in enumerate(words) if self.plain_verb(word) or fold(word) in _HELPERS), None
        )
        if verb == 0:
            return InputError(f"'{' '.join(words)}' does not say who", "Begin with a name, or with 'Everyone'.", source)
        events = {word for phrase in self._library.events for word in phrase.pattern if isinstance(word, str)}
        if verb is None and events & set(map(fold, words)):
            return misunderstanding(" ".join(words), self._library.events, self._mentions, source, "event")
        said = " ".join(words[: verb or 1])
        members = {who for group in self._mentions.groups.values() for who in group}
        choices = [who for who in self._mentions.cast if who not in members]
        choices += ["everyone", *(f"the {name}s" for name in self._mentions.groups)]
        return InputError(f"unknown name '{said}'", suggest(said, choices), source)

    def with_comma(self, step: SentenceStep, source: Source) -> tuple[tuple[Words, ...], list[Words]]:
        """`when Marta sits Tom waves and smiles` as the clause of its `when`, and the steps after it."""
        parts = step.timings[0].clause
        for index, words in enumerate(parts):
            for count in range(2, len(words) - 1):
                after = [cut for cut in range(count + 1, len(words)) if self._is_subject(words[count:cut])]
                if after and self.plain_verb(words[after[-1]]):
                    return (*parts[:index], words[:count]), [words[count:], *parts[index + 1 :]]
        remedy = "Go on with a comma and what happens then, as in 'When Marta sits down, Tom waves.'"
        raise InputError(f"nothing follows '{step.timings[0].text}'", remedy, source)
