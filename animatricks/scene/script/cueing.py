"""What follows `at`, `when`, `until` and `while`, as cues."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from animatricks.core.errors import InputError, Source
from animatricks.core.words import fold
from animatricks.scene.data import Cue, Edge, Trigger
from animatricks.scene.script.casting import Roles
from animatricks.scene.script.clauses import Clause, Clauses
from animatricks.scene.script.mentions import SOMEONE, Mentions, Whoever
from animatricks.scene.script.prose import TimePhrase
from animatricks.scene.script.sentences import Meaning

# Tasks that a routine begins and ends with, so that `go back` in it means to where it began.
MARK, UNMARK = "mark-place", "forget-place"


@dataclass(frozen=True)
class CueReader:
    clauses: Clauses
    mentions: Mentions
    routines: Collection[str]
    roles: Roles

    def subordinate(self, timing: TimePhrase, source: Source, implied: list[str] | None = None) -> Clause:
        """The clause after `when`, `while` or `until`."""
        *names, last = (self.clauses.split(words) for words in timing.clause)
        if names and names[-1].words and not last.words:  # `talks with Ben and Cy`
            names, last = names[:-1], self.clauses.split((*timing.clause[-2], "and", *timing.clause[-1]))
        if stray := next((each for each in names if each.words), None):
            remedy = f"Put a comma where the `{timing.keyword}` ends, and give it one verb."
            raise InputError(f"'{timing.text}' has a second verb after '{stray.text}'", remedy, source)
        subjects = [who for each in (*names, last) for who in each.subjects or ()] or implied
        if not subjects:
            raise self.clauses.no_subject(timing.clause[-1], source)
        if not last.words:
            raise InputError(f"'{timing.text}' has no verb", "Say what happens.", source)
        self.mentions.note([named for who in subjects if (named := self.mentions.names.find(who))])
        if isinstance(last.subjects, Whoever):
            subjects = self.able(subjects, last.text)
        return replace(last, subjects=subjects)

    def able(self, subjects: list[str], text: str) -> list[str]:
        """Those who can do what a verb says; or all of them, to be refused, if none can."""

        def can(who: str) -> bool:
            meaning = self.clauses.meaning(text, who)
            return meaning is None or self.roles.can(who, meaning.filled(meaning.phrase.term, who))

        return (list(filter(can, subjects)) if self.roles.is_mixed else []) or subjects

    def cue(self, timing: TimePhrase, source: Source) -> Cue:
        if timing.seconds is not None:
            return Cue(timing.text, timing.seconds)
        if event := self.clauses.event(tuple(word for words in timing.clause for word in words)):
            self.mentions.note(event.mentioned)
            return Cue(timing.text, None, (Trigger(event.filled(event.phrase.term), edge="event"),))
        clause = self.subordinate(timing, source)
        anyone = fold(timing.clause[0][0]) in (*SOMEONE, "a", "an", "one")
        subjects = clause.subjects or []
        if anyone:
            subjects = next((x for x in self.mentions.groups.values() if subjects[0] in x), self.mentions.cast)
            subjects = self.mentions.cast if fold(timing.clause[0][0]) in SOMEONE else subjects
        if joint := self.clauses.together(clause.text, subjects):
            return Cue(timing.text, None, (_happening(joint, subjects[0], clause.edge),))
        return Cue(timing.text, None, tuple(self._happening(clause, who, source) for who in subjects), anyone)

    def _happening(self, clause: Clause, actor: str, source: Source) -> Trigger:
        if fold(clause.text) in self.routines:
            task = MARK if clause.edge != "ends" else UNMARK
            return Trigger((task, actor.lower(), fold(clause.text)), None, "ends")
        meaning = self.clauses.verb(clause.text, actor, source)
        self.mentions.note(meaning.mentioned)
        return _happening(meaning, actor, clause.edge)


def _happening(meaning: Meaning, actor: str, edge: Edge) -> Trigger:
    return Trigger(meaning.filled(meaning.phrase.counts or meaning.phrase.term, actor), meaning.phrase.action, edge)


def by_keyword(timings: Sequence[TimePhrase], source: Source) -> dict[str, TimePhrase]:
    found: dict[str, TimePhrase] = {}
    for timing in timings:
        rivals = ("at", "when") if timing.keyword in ("at", "when") else ("for", "until", "while")
        if other := next((found[key] for key in rivals if key in found), None):
            raise InputError(f"'{other.text}' and '{timing.text}' do not go together", "Keep one of them.", source)
        found[timing.keyword] = timing
    return found
