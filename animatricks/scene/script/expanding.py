"""From one clause to the orders that it gives one actor: a verb's, or those of a routine's steps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from animatricks.core.errors import InputError, Source
from animatricks.core.words import fold
from animatricks.library import Library, as_adverbs
from animatricks.scene.data import Directive
from animatricks.scene.english import in_figures, listed
from animatricks.scene.script.casting import Roles
from animatricks.scene.script.clauses import Clause, Clauses
from animatricks.scene.script.cueing import MARK, UNMARK, CueReader, by_keyword
from animatricks.scene.script.mentions import Mentions
from animatricks.scene.script.orders import Order
from animatricks.scene.script.prose import (
    Sentence,
    SentenceStep,
    TimePhrase,
    Words,
    parse_sentence,
)
from animatricks.scene.script.sentences import Meaning

_MOST_STEPS = 1000  # of one routine, with the routines in it


@dataclass
class Expander:
    library: Library
    mentions: Mentions
    roles: Roles
    routines: dict[str, Sentence] = field(default_factory=dict)
    _used: set[str] = field(default_factory=set)  # routines
    _serial: int = 0  # of the latest directive

    def __post_init__(self) -> None:
        self.clauses = Clauses(self.library, self.mentions)

    def continuing(self, mentions: Mentions) -> Expander:
        """A copy, whose routines have all been checked."""
        return Expander(self.library, mentions, self.roles, dict(self.routines), set(self.routines), self._serial)

    def next_serial(self) -> int:
        self._serial += 1
        return self._serial

    @property
    def cues(self) -> CueReader:
        return CueReader(self.clauses, self.mentions, self.routines, self.roles)

    def parsed(self, text: str, source: Source) -> Sentence:
        return parse_sentence(self.clauses.gathered(in_figures(text)), source)

    def define(self, name: Words, text: str, source: Source) -> None:
        if earlier := self.routines.get(key := fold(in_figures(" ".join(name)))):
            raise InputError(f"'to {key}' is already defined, at {earlier.source}", "Keep one.", source)
        self.routines[key] = Sentence((), source, name)  # if it cannot be read, using it is no further error
        self.routines[key] = self.parsed(text, source)

    def name_routines(self) -> None:
        """Once all are defined, so that their names are read as verbs."""
        self.clauses = Clauses(self.library, self.mentions, [each.routine for each in self.routines.values()])

    def unused(self) -> Iterator[str]:
        return (name for name in list(self.routines) if name not in self._used)

    def check(self, routine: str) -> None:
        self.mentions.begin_sentence(self.routines[routine].source)
        self._routine(routine, "anyone", ())

    def steps(self, sentence: Sentence) -> Iterator[SentenceStep]:
        for step in self.clauses.with_lists(sentence.steps):
            if step.words:
                yield step
            else:
                clause, (first, *rest) = self.clauses.with_comma(step, sentence.source)
                timing = step.timings[0]
                text = f"{timing.keyword} " + " and ".join(map(" ".join, clause))
                yield replace(step, words=first, timings=(replace(timing, text=text, clause=clause),))
                yield from map(SentenceStep, rest)

    def expand(
        self,
        clause: Clause,
        actor: str,
        timings: dict[str, TimePhrase],
        source: Source,
        within: tuple[str, ...],
        meaning: Meaning | None = None,
    ) -> list[Order]:
        text, length = clause.text, timings.get("for")
        if fold(text) in self.routines and fold(text) not in within[-1:]:
            if stray := [timings[key].text for key in ("for", "until", "while") if key in timings]:
                raise InputError(f"a routine cannot go on '{stray[0]}'", "Say that of one of its steps.", source)
            return [self._in_manner(each, clause) for each in self._routine(fold(text), actor, within)]
        if clause.mood:
            return [Order(Directive(text, None, None, source, serial=self.next_serial(), mood=clause.mood))]
        if length:  # the library may have a phrase for it; if not, the verb is repeated
            text = f"{text} {length.text}"
            meaning = meaning or self.clauses.meaning(text, actor)
            length = None if meaning and length.seconds in meaning.values.values() else length
        meaning = meaning or self.clauses.verb(clause.text, actor, source)
        if any(named.name == actor for named in meaning.mentioned if meaning.phrase.mutual or meaning.phrase.lasts):
            raise InputError(f"{actor} cannot '{text}'", "Name someone else.", source)
        self.mentions.note(meaning.mentioned)
        until = self.cues.cue(timings["until"], source) if "until" in timings else None
        text += f" {until.text}" if until else ""
        task, serial = meaning.filled(meaning.phrase.term, actor), self.next_serial()
        seconds = length.seconds if length else None
        said = Directive(text, task, None, source, meaning.phrase, serial, None, seconds, until)
        said = replace(said, already=clause.already and meaning.phrase.action in self.library.activities)
        return [self._in_manner(Order(said, meaning), clause)]

    def _in_manner(self, order: Order, clause: Clause) -> Order:
        said = order.directive
        if not (added := [name for name in clause.manner if name not in said.manner]):
            return order
        text = f"{said.text} {listed(as_adverbs(added, self.library.styles))}"
        return replace(order, directive=replace(said, text=text, manner=(*said.manner, *added)))

    def _routine(self, name: str, actor: str, within: tuple[str, ...]) -> list[Order]:
        sentence = self.routines[name]
        self._used.add(name)
        try:
            orders = self._routine_steps(name, sentence, actor, within)
        except InputError:
            self.routines[name] = replace(sentence, steps=())  # so that it is reported once
            raise
        if within:
            return orders
        orders = [replace(x, directive=replace(x.directive, text=f"{name}: {x.directive.text}")) for x in orders]
        mark, unmark = (
            Order(Directive(name, (task, actor.lower(), name), None, sentence.source, serial=self.next_serial()))
            for task in (MARK, UNMARK)
        )
        return [mark, *orders, unmark]

    def _routine_steps(self, name: str, sentence: Sentence, actor: str, within: tuple[str, ...]) -> list[Order]:
        orders: list[Order] = []
        if name in within:
            circle = " → ".join((*within[within.index(name) :], name))
            raise InputError(f"these routines go round in a circle: {circle}", "Take one step out.", sentence.source)
        for step in self.steps(sentence):
            timings, clause = by_keyword(step.timings, sentence.source), self.clauses.split(step.words)
            if clause.subjects or timings.keys() - {"for", "until"}:
                remedy = "Its steps are verbs alone, with `for` or `until`. Say who and when where it is used."
                raise InputError(f"a routine cannot hold '{' '.join(step.words)}' like this", remedy, sentence.source)
            orders += self.expand(clause, actor, timings, sentence.source, (*within, name))
            if len(orders) > _MOST_STEPS:
                raise InputError(f"'to {name}' has over {_MOST_STEPS} steps", "Shorten it.", sentence.source)
        return orders
