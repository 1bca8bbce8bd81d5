"""From sentences to each character's directives, and to events."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from animatricks.core.errors import Faults, InputError, Source
from animatricks.core.words import fold
from animatricks.library import Library
from animatricks.library.phrases import ACTOR
from animatricks.scene.data import Cue, Directive, Edge, Event, Trigger
from animatricks.scene.english import listed
from animatricks.scene.script.casting import POTTER, Roles
from animatricks.scene.script.clauses import Clause, Clauses
from animatricks.scene.script.cueing import by_keyword
from animatricks.scene.script.expanding import Expander
from animatricks.scene.script.mentions import Mentions, Unclear, Whoever
from animatricks.scene.script.orders import Order, alike, bracketed
from animatricks.scene.script.prose import (
    Prose,
    Sentence,
    SentenceStep,
    TimePhrase,
    routine_name,
    sentences,
)
from animatricks.scene.script.sentences import Meaning
from animatricks.scene.script.traits import Traits


@dataclass
class Director:
    library: Library
    mentions: Mentions
    roles: Roles
    events: list[Event] = field(default_factory=list)
    under_way: bool = False  # whether a sentence says `already`
    faults: Faults = field(default_factory=Faults)
    traits: Traits = field(default_factory=Traits)
    now: float | None = None  # in a live session: the time of an event that is given none
    _orders: dict[str, list[Order]] = field(default_factory=dict)
    _left_out: dict[str, Source] = field(default_factory=dict)  # of an activity that everyone was told to do
    _previous: list[tuple[str, Directive]] = field(default_factory=list)  # each subject's last, in the latest step

    def __post_init__(self) -> None:
        self._expander = Expander(self.library, self.mentions, self.roles)

    @property
    def _clauses(self) -> Clauses:
        return self._expander.clauses

    def continuing(self, now: float) -> Director:
        """For sentences that come later, in a live session. It has given no orders yet, and this one is unchanged."""
        later = Director(self.library, self.mentions.copy(), self.roles, now=now, _previous=self._previous)
        later._expander = self._expander.continuing(later.mentions)
        return later

    def directives(self, actor: str) -> tuple[Directive, ...]:
        return tuple(bracketed(self._orders.get(actor, []), actor)) or self._pastime(actor)

    def _pastime(self, actor: str) -> tuple[Directive, ...]:
        """For one who cannot join in what everyone does, and of whom nothing else is asked."""
        verb = next((each for each in self.library.verbs if each.term == (POTTER, f"?{ACTOR}")), None)
        if actor not in self._left_out or verb is None:
            return ()
        task, others = (POTTER, actor.lower()), (x.directive.task or () for own in self._orders.values() for x in own)
        if any(actor.lower() in each for each in others) or not self.roles.can(actor, task):
            return ()
        return (
            Directive(verb.say, task, None, self._left_out[actor], verb, self._expander.next_serial(), shared=True),
        )

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Round each sentence, so that an error in one does not hide those in the next."""
        try:
            yield
        except InputError as error:
            if not (self.faults.found and isinstance(error, Unclear)):  # what it refers to may be in a faulty sentence
                self.faults.add(error)
            self.mentions.lose_track()

    def read(self, prose: Prose) -> None:
        texts = list(sentences(prose, self._clauses.may_begin))
        for text, source in texts:
            if name := routine_name(text):
                with self.faults.gathering():
                    self._expander.define(name, text, source)
        self._expander.name_routines()
        for text, source in texts:
            if not routine_name(text):
                with self.attempt():
                    self._sentence(self._expander.parsed(text, source), None)
        for routine in self._expander.unused():
            with self.attempt():
                self._expander.check(routine)

    def tell(self, actors: list[str], text: str, source: Source) -> None:
        """Directives listed under a name, which need no subject."""
        self.mentions.begin_sentence(source)
        self.mentions.note_subjects(actors)
        if self._clauses.meaning(text, actors[0]):  # as it stands, whatever words of the grammar it holds
            self._sentence(Sentence((SentenceStep((text,)),), source), actors)
            return
        lines = (replace(source, line=(source.line or 1) + index) for index in itertools.count())
        prose = Prose(tuple(zip(map(str.strip, text.split("\n")), lines)))
        for each, line in list(sentences(prose, lambda _: True)) or [(text, source)]:
            with self.attempt():
                if routine_name(each):
                    raise InputError("a routine cannot be defined under a name", "Write the directives as prose.", line)
                self._sentence(self._expander.parsed(each, line), actors)

    def add(self, actor: str, directive: Directive) -> None:
        self._orders.setdefault(actor, []).append(Order(replace(directive, serial=self._expander.next_serial())))

    def _sentence(self, sentence: Sentence, listed_under: list[str] | None) -> None:
        source, subjects, joined = sentence.source, listed_under, list[str]()
        self.mentions.begin_sentence(source)
        cue, held_over, cued, is_mood = None, tuple[TimePhrase, ...](), set[str](), False
        for step in self._expander.steps(sentence):
            timings = by_keyword((*held_over, *step.timings), source)
            # A leading `when` is read before the clause that it leads, whose pronouns refer back to it.
            own_cue = self._expander.cues.cue(timings["when"], source) if "when" in timings else None
            if not subjects and not joined and (event := self._clauses.event(step.words)):
                cue = self._event(event, step, timings, source)
                continue
            if is_mood and (more := self._clauses.manners.mood(step.words, True)) and not step.after_previous:
                self._add_to_mood(subjects or [], more)  # `is tired and angry`
                continue
            clause = self._clauses.split(step.words)
            is_mood = bool(clause.mood)
            if not clause.words:  # a name in a list of subjects
                joined, held_over = joined + (clause.subjects or []), tuple(timings.values())
                continue
            if clause.subjects is None and (subjects is None or joined or self._clauses.lacks_a_name(step.words)):
                raise self._clauses.no_subject(step.words, source)
            before = subjects
            if clause.subjects:
                subjects = list(dict.fromkeys(joined + clause.subjects)) if joined else clause.subjects
            assert subjects is not None
            self.mentions.note_subjects(subjects)
            if "at" in timings:
                own_cue = Cue(timings["at"].text, timings["at"].seconds)
            if own_cue:
                cue, cued = own_cue, set()
            elif step.after_previous and any(who not in subjects for who, _ in self._previous):
                ends = (Trigger(each.task or (), None, "ends", each.serial) for _, each in self._previous)
                cue, cued = Cue("then", None, tuple(ends), patient=True), set()
            opens = before is None and not step.after_previous
            self._step(clause, subjects, timings, {who: cue for who in subjects if who not in cued}, opens, source)
            joined, held_over, cued = [], (), cued | set(subjects)
        if joined:
            raise InputError(f"nothing is said of {joined[-1]}", "Go on with a verb, or delete the name.", source)

    def _event(self, meaning: Meaning, step: SentenceStep, timings: dict[str, TimePhrase], source: Source) -> Cue:
        """Gives the cue for whatever the sentence goes on to say."""
        text, fact = " ".join(step.words), meaning.filled(meaning.phrase.term)
        if list(timings) != ["at"] and (timings or self.now is None):
            raise InputError(f"'{text}' needs a time, and nothing else", f"Write 'At 0:05 {text}.'", source)
        self.mentions.note(meaning.mentioned)
        self.events.append(Event((timings["at"].seconds if timings else self.now) or 0.0, text, fact, source))
        return Cue(f"when {text}", None, (Trigger(fact, edge="event"),))

    def _step(
        self,
        clause: Clause,
        subjects: list[str],
        timings: dict[str, TimePhrase],
        cues: dict[str, Cue | None],
        opens_sentence: bool,
        source: Source,
    ) -> None:
        if clause.edge == "ends":
            remedy = "Say how long it goes on, with `for` or `until`, or what is done next."
            raise InputError(f"nobody can be told to stop '{clause.text}'", remedy, source)
        if heroes := [who for who in subjects if who not in self.mentions.cast]:
            raise InputError(f"{heroes[0]} cannot be directed", "A hero's animation comes from its file.", source)
        if clause.mood:
            self._set_mood(clause, subjects, timings, cues, opens_sentence, source)
            return
        if about := self._clauses.description(clause):
            if self.now is not None or timings or any(cues.values()):
                remedy = "Say it in the scene's own text, with no time or cue."
                raise InputError(f"an age or a look cannot change as the scene plays: '{about}'", remedy, source)
            self.traits.about += [(who, about, source) for who in subjects]
            return
        self.under_way |= clause.already
        joints = self._joint_meanings(clause, subjects, timings)
        joint = joints.get(subjects[0]) if len(joints) == 1 else None
        self._previous = []
        told = {
            who: self._expander.expand(clause, who, timings, source, (), joints.get(who))
            for who in joints or self._without_addressee(clause, subjects)
        }
        for actor, orders in (self._of_the_able(told, source) if isinstance(subjects, Whoever) else told).items():
            first = replace(orders[0].directive, cue=cues.get(actor), is_state=clause.is_state)
            if "while" in timings:
                orders[0] = self._meanwhile(replace(orders[0], directive=first), actor, timings["while"], source)
            else:
                orders[0] = replace(orders[0], directive=first)
            if joint and clause.manner:
                orders[0] = replace(orders[0], directive=replace(orders[0].directive, partners=tuple(subjects)))
            if len(subjects) > 1 and not joint:
                orders = [replace(each, directive=replace(each.directive, shared=True)) for each in orders]
            self._give(actor, orders, opens_sentence)
            self._previous.append((actor, orders[-1].directive))
        if joint and len(subjects) == 2 and joint.phrase.mutual and not timings and not any(cues.values()):
            self._give_other_half(clause, subjects, source)

    def _set_mood(
        self,
        clause: Clause,
        subjects: list[str],
        timings: dict[str, TimePhrase],
        cues: dict[str, Cue | None],
        opens_sentence: bool,
        source: Source,
    ) -> None:
        """One who has been told nothing yet, or only to pass the time, starts in it."""
        if stray := [timings[key].text for key in ("for", "until", "while") if key in timings]:
            remedy = "Say when it ends in a sentence of its own, as in 'At 0:10 Marta is calm.'"
            raise InputError(f"nobody can '{clause.text}' just '{stray[0]}'", remedy, source)
        for who in subjects:
            verbs = (each.directive.verb for each in self._orders.get(who, ()))
            is_first = all(verb and verb.ongoing for verb in verbs) and (opens_sentence or who not in self._orders)
            if is_first and self.now is None and not cues.get(who):
                self.traits.moods[who] = (*self.traits.moods.get(who, ()), *clause.mood)
            else:
                self.add(who, Directive(clause.text, None, None, source, cue=cues.get(who), mood=clause.mood))

    def _add_to_mood(self, subjects: list[str], more: tuple[str, ...]) -> None:
        for who in subjects:
            if (own := self._orders.get(who)) and (mood := own[-1].directive.mood):
                mood = (*mood, *more)
                own[-1] = Order(replace(own[-1].directive, text=f"be {listed(list(mood))}", mood=mood))
            else:
                self.traits.moods[who] += more

    def _joint_meanings(
        self, clause: Clause, subjects: list[str], timings: dict[str, TimePhrase]
    ) -> dict[str, Meaning]:
        """For subjects who do it together. Of two, the first does it with the second; of more, each with the rest."""
        lasting = f"{clause.text} {timings['for'].text}" if "for" in timings else clause.text

        def together(people: list[str]) -> Meaning | None:
            return self._clauses.together(lasting, people) or self._clauses.together(clause.text, people)

        if (joint := together(subjects)) and isinstance(subjects, Whoever):
            subjects = [who for who in subjects if self.roles.can(who, joint.filled(joint.phrase.term, who))]
        doers = subjects[: 1 if len(subjects) == 2 else None] if joint else []
        meanings = {who: together([who, *(each for each in subjects if each != who)]) for who in doers}
        return {who: meaning for who, meaning in meanings.items() if meaning}

    def _without_addressee(self, clause: Clause, subjects: list[str]) -> list[str]:
        """In `Everyone talks to Ana`, Ana is not told to."""
        if len(subjects) < 2 or not any(
            verb.mutual and verb.pattern[0] == fold(clause.text).split()[0] for verb in self.library.verbs
        ):
            return subjects
        meaning = self._clauses.meaning(clause.text, subjects[0])
        named = [each.name for each in meaning.mentioned] if meaning and meaning.phrase.mutual else []
        is_alone = len(named) == 1 and named[0].lower() in fold(clause.text).split()
        return [who for who in subjects if not (is_alone and who in named)]

    def _of_the_able(self, told: dict[str, list[Order]], source: Source) -> dict[str, list[Order]]:
        """Without those who cannot do what everyone is told. If nobody can, it stands, to be refused."""
        tasks = {who: [x.directive.task for x in orders if x.directive.task] for who, orders in told.items()}
        able = {who: orders for who, orders in told.items() if all(self.roles.can(who, task) for task in tasks[who])}
        if any(x.directive.verb and x.directive.verb.ongoing for orders in able.values() for x in orders):
            self._left_out |= {who: source for who in told if who not in able}
        return able or told

    def _give_other_half(self, clause: Clause, subjects: list[str], source: Source) -> None:
        """So that the second's later sentences wait for it. One who is at an ongoing activity is just called away."""
        verbs = (each.directive.verb for each in self._orders.get(subjects[1], ()))
        reverse = self._clauses.together(clause.text, subjects[::-1])
        if reverse and not any(verb and verb.ongoing for verb in verbs):
            self._give(subjects[1], self._expander.expand(clause, subjects[1], {}, source, (), reverse), False)

    def _give(self, actor: str, orders: list[Order], opens_sentence: bool) -> None:
        """What has no cue follows the actor's latest directive, but an ongoing activity does not wait for cues."""
        own, first = self._orders.setdefault(actor, []), orders[0].directive
        endless = first.verb and first.verb.ongoing and not (first.cue or first.length or first.until)
        cued = (index for index, each in enumerate(own) if each.directive.cue)
        index = next(cued, len(own)) if opens_sentence and endless else len(own)
        own[index:index] = orders

    def _meanwhile(self, order: Order, actor: str, timing: TimePhrase, source: Source) -> Order:
        """With its own subject, it is a gesture made during the other action. With another's, it lasts as long."""
        clause = self._expander.cues.subordinate(timing, source, [actor])
        text = f"{order.directive.text} {timing.text}"
        if clause.subjects == [actor]:
            main = self._expander.expand(clause, actor, {}, source, ())
            if len(main) > 1:
                raise InputError(f"nothing can be done '{timing.text}'", "A routine has several steps.", source)
            both = replace(main[0].directive, text=text, cue=order.directive.cue, alongside=order.directive)
            return replace(main[0], directive=both)
        others = [self._same_or_new(clause, who, order.directive.cue, source) for who in clause.subjects or ()]
        edges: tuple[Edge, ...] = ("starts", "ends")
        starts, ends = (
            tuple(
                Trigger(each.task or (), each.verb.action if each.verb else None, edge, each.serial) for each in others
            )
            for edge in edges
        )
        cue = order.directive.cue or Cue(timing.text, None, starts, any_will_do=True)
        until = Cue(timing.text, None, ends)
        return replace(order, directive=replace(order.directive, text=text, cue=cue, until=until))

    def _same_or_new(self, clause: Clause, actor: str, cue: Cue | None, source: Source) -> Directive:
        """The directive that a `while` speaks of. If the actor has none such, it is given one."""
        orders = self._expander.expand(clause, actor, {}, source, ())
        wanted = orders[-1].directive
        for each in reversed(self._orders.get(actor, [])):
            if alike(each.directive.task, wanted.task):
                return each.directive
        self._give(actor, [replace(orders[0], directive=replace(orders[0].directive, cue=cue)), *orders[1:]], False)
        return wanted
