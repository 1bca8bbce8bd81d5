"""What happens in a scene: its directives, events and facts, in whichever form each is written."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from animatricks.core.errors import InputError, Source
from animatricks.core.words import fold
from animatricks.library import Library
from animatricks.library.documents import Key, SourceDocument
from animatricks.library.phrases import ACTOR
from animatricks.planning import Fact
from animatricks.scene.characters import members
from animatricks.scene.data import Character, Directive, Event, Reference
from animatricks.scene.english import singular
from animatricks.scene.names import Names
from animatricks.scene.schema import InlineA2A, SceneFile
from animatricks.scene.script.casting import Roles
from animatricks.scene.script.directing import Director
from animatricks.scene.script.mentions import Mentions, Whoever
from animatricks.scene.script.prose import Prose
from animatricks.scene.script.sentences import meaning_of, misunderstanding
from animatricks.scene.script.tasks import TermReader


@dataclass(frozen=True)
class Script:
    directives: dict[str, tuple[Directive, ...]]  # by character
    events: tuple[Event, ...]  # in order of time
    facts: tuple[Fact, ...]
    references: dict[str, Reference]
    under_way: bool  # whether a sentence says `already`
    director: Director


def read_script(
    document: SourceDocument,
    prose: Prose | None,
    written: SceneFile,
    library: Library,
    names: Names,
    cast: list[Character],
    roles: Roles,
) -> Script:
    """Every faulty sentence, task and fact is reported at once."""
    director = Director(library, _mentions(written, library, names, cast), roles)
    reader, facts = _ScriptReader(document, director, TermReader(names, library)), []
    for key, items in written.directives.items():
        with director.attempt():
            reader.listed(key, items)
    if prose:
        director.read(prose)
    events = []
    for index, entry in enumerate(written.events):
        with director.attempt():
            events.append(reader.event(entry.at, entry.event.strip(), document.text_source("events", index, "event")))
    for index, text in enumerate(written.facts):
        with director.attempt():
            facts.append(reader.terms.read(text.strip(), document.text_source("facts", index)))
    directives = {each.name: director.directives(each.name) for each in cast}
    for own in directives.values():
        with director.faults.gathering():
            _check_final(own)
    director.faults.report()
    for name, own in directives.items():
        for directive in own:
            roles.check(name, directive)
    return Script(
        directives,
        tuple(sorted([*events, *director.events], key=lambda event: event.time)),
        tuple(facts),
        director.mentions.references,
        director.under_way,
        director,
    )


def _check_final(directives: tuple[Directive, ...]) -> None:
    """People go back to an activity that has no end, or that a cue interrupted. Someone who has left must not."""
    activity, resumes = None, False
    for each in directives:
        resumes |= each.cue is not None
        if each.verb and each.verb.ongoing:
            activity, resumes = each, not (each.length or each.until)
        elif each.verb and each.verb.final and activity and resumes:
            remedy = "End the activity first, in one sentence, as in 'Marta does office work until 0:20, then leaves.'"
            raise InputError(f"after '{each.text}', they would go back to '{activity.text}'", remedy, each.source)


def _mentions(written: SceneFile, library: Library, names: Names, cast: list[Character]) -> Mentions:
    groups = {name: members(name, entry) for name, entry in written.characters.items() if entry.count}
    return Mentions(
        names,
        [each.name for each in cast if not each.animation],
        {singular(fold(name)): people for name, people in groups.items()},
        {each.name: each.pronoun for each in cast if each.pronoun},
        [fold(name) for name in groups if singular(fold(name)) == fold(name)],
        library.nouns,
    )


class _ScriptReader:
    def __init__(self, document: SourceDocument, director: Director, terms: TermReader) -> None:
        self._document, self._director, self.terms = document, director, terms
        self._listed: list[list[str]] = []

    def listed(self, key: str, items: tuple[str | InlineA2A, ...]) -> None:
        """The directives under one name."""
        mentions, source = self._director.mentions, self._document.source("directives", key)
        mentions.begin_sentence(source)
        actors = mentions.subjects(key) or [mentions.names.resolve(key, ("agent",), source).name]
        if actors in self._listed:
            who = actors[0] if len(actors) == 1 else key
            raise InputError(f"'{who}' has two lists of directives", "Join them.", source)
        if not set(actors) <= set(mentions.cast):
            raise InputError(f"{key} cannot be directed", "A hero's animation comes from its file.", source)
        self._listed.append(actors)
        is_list = ("directives", key, 0) in self._document.lines
        for index, item in enumerate(items):
            with self._director.attempt():
                self._direct(actors, item, ("directives", key, index) if is_list else ("directives", key))

    def _direct(self, actors: list[str], item: str | InlineA2A, keys: tuple[Key, ...]) -> None:
        source = self._document.text_source(*keys)
        if isinstance(item, str) and not item.lstrip().startswith("("):
            self._director.tell(actors, item.strip(), source)
            return
        told = {}
        for actor in actors:
            if isinstance(item, InlineA2A):
                directive = Directive(item.a2a.strip(), None, item.a2a, self._document.text_source(*keys, "a2a"))
            else:
                text = f'"{actor}"'.join(re.split(rf"(?i)\?{ACTOR}\b", item.strip()))  # a name may hold a space
                directive = Directive(item.strip(), self.terms.read(text, source), None, source)
            told[actor] = replace(directive, shared=len(actors) > 1)
        able = [who for who, each in told.items() if not each.task or self._director.roles.can(who, each.task)]
        for actor in able if able and isinstance(actors, Whoever) else actors:
            self._director.add(actor, told[actor])

    def event(self, time: float, text: str, source: Source) -> Event:
        if text.startswith("("):
            return Event(time, text, self.terms.read(text, source), source)
        mentions, phrases = self._director.mentions, self._director.library.events
        mentions.begin_sentence(source)
        if (meaning := meaning_of(text, phrases, mentions)) is None:
            raise misunderstanding(text, phrases, mentions, source, "event")
        mentions.note(meaning.mentioned)
        return Event(time, text, meaning.filled(meaning.phrase.term), source)
