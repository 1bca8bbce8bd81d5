"""Who and what a sentence's words refer to: names, groups, pronouns, and `the phone`."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from animatricks.core.errors import InputError, Source
from animatricks.core.words import fold
from animatricks.scene.data import Reference
from animatricks.scene.describing import head_noun
from animatricks.scene.english import ORDINALS, counted, listed, singular
from animatricks.scene.names import Named, Names

_PRONOUNS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she", "them": "they", "their": "they"}
_EVERYONE = ("everyone", "everybody", "all")
_THE_REST = ("everyone else", "everybody else", "the others", "the rest")
SOMEONE = ("someone", "somebody", "anyone", "anybody")
_SHOWN = 12


class Unclear(InputError):
    """A word that refers back could mean several things, or nothing."""


class Whoever(list[str]):
    """Those whom a word such as `everyone` sweeps up. A verb applies to those of them who can do it."""


@dataclass
class Mentions:
    """Reads names as `Names` does, and remembers what each sentence has spoken of. People are their declared names."""

    names: Names
    cast: list[str]  # those who can be directed
    groups: dict[str, list[str]]  # by the folded singular
    pronouns: dict[str, str]
    collectives: Collection[str] = ()  # groups whose names have no plural, such as `crowd`
    nouns: Mapping[str, str] = field(default_factory=dict)  # the type that each other word for one stands for
    references: dict[str, Reference] = field(default_factory=dict)
    actor: str | None = None  # of the step that is being read
    source: Source | None = None
    _people: list[list[str]] = field(default_factory=list)  # of each sentence
    _things: list[list[Named]] = field(default_factory=list)  # of each step
    _subjects: list[str] = field(default_factory=list)  # the latest
    _singled_out: list[str] = field(default_factory=list)  # once for each time that someone has been

    def copy(self) -> Mentions:
        own = replace(self, references=dict(self.references), _singled_out=list(self._singled_out))
        own._people, own._things = list(self._people), list(self._things)
        return own

    def begin_sentence(self, source: Source) -> None:
        self.source = source
        self._people.append([])

    def lose_track(self) -> None:
        """After a sentence that could not be read, nobody is known to be the latest spoken of."""
        self._people, self._subjects = [[]], []

    def note(self, mentioned: Collection[Named]) -> None:
        self._people[-1] += [each.name for each in mentioned if "agent" in each.types]
        self._things.append([each for each in mentioned if "agent" not in each.types])

    def note_subjects(self, subjects: list[str]) -> None:
        self._subjects = subjects
        self._people[-1] += subjects
        if len(subjects) < len(self.cast) and subjects not in self.groups.values():
            self._singled_out += subjects

    def subjects(self, text: str) -> list[str] | None:
        """Who is meant, or None if these words are no subject."""
        said = fold(text)
        if (
            named := self.names.find(text) or self.names.find(re.sub(r" (?=\d+$)", "", said))
        ) and "agent" in named.types:
            return [named.name]
        if said in _EVERYONE:
            return Whoever(self.cast)
        if said in _THE_REST:
            return Whoever(self._some(self.cast, text, others_only=True))
        if said in (*SOMEONE, "someone else", "somebody else"):
            people = [who for who in self.cast if (named := self.names.find(who)) and "animal" not in named.types]
            return self._some(people or self.cast, text, 1)
        if said in ("he", "she"):
            return [self._person(said, None)]
        if said in ("they", "they all", "they both", "both"):
            latest = next((list(dict.fromkeys(people)) for people in reversed(self._people) if people), [])
            if not latest:
                raise self._unclear(text, self.cast)
            return latest if len(self._subjects) < 2 else self._subjects
        return self._of_group(said, text) or self._by_short_name(said, text)

    def _by_short_name(self, said: str, text: str) -> list[str] | None:
        """`the man` or `the old man`, for `old man in a coat`; `the children`, for `happy children`."""
        article, *words = said.split() or [""]
        if article != "the" or not words:
            return None
        named = {who: [who] for who in self.cast} | self.groups
        nouns = (words[-1], singular(words[-1]))
        fitting = [x for x in named if " " in x and head_noun(x) in nouns and set(words[:-1]) <= set(fold(x).split())]
        fitting = [x for x in fitting if (x in self.groups) == (head_noun(x) != words[-1])]
        if len(fitting) > 1:
            raise self._unclear(text, fitting)
        return list(named[fitting[0]]) if fitting else None

    def _of_group(self, said: str, text: str) -> list[str] | None:
        for name, members in (*self.groups.items(), ("them", self._subjects)):
            words = said.split()
            cut = len(words) - len(name.split())
            if cut < 0 or singular(" ".join(words[cut:])) != name or (name == "them" and not cut):
                continue
            before = re.sub(r"(^| )(of the|of)$", "", " ".join(words[:cut]))
            plural = name in ("them", *self.collectives) or " ".join(words[cut:]) != name
            if before in ("all", "all the", "each", "every", "both", "both the") or (before in ("", "the") and plural):
                return list(members)
            if before in ("the other", "the rest", "the remaining", "other"):
                return self._some(members, text, others_only=True)
            if before in ("half", "half the", "another"):
                return self._some(members, text, 1 if before == "another" else (len(members) + 1) // 2)
            if before.removeprefix("the ") in (*ORDINALS[: len(members)], "last"):
                return [members[-1 if before.endswith("last") else ORDINALS.index(before.removeprefix("the "))]]
            if before in ("the", "that", "the same"):
                recent = [
                    who for people in self._people for who in people if who in members and who in self._singled_out
                ]
                if len(members) > 1 and not recent:
                    raise self._unclear(text, members)
                return (recent or members)[-1:]
            if (number := counted(before.removeprefix("the "))) and number[1] in ("", "more", "other"):
                return self._some(members, text, number[0])
        return None

    def _some(self, people: list[str], text: str, count: int | None = None, others_only: bool = False) -> list[str]:
        """Those who have been singled out least."""
        chosen = [who for who in people if who not in self._singled_out] if others_only else people
        if not 0 < (len(chosen) if count is None else count) <= len(chosen):
            raise InputError(
                f"'{text}' cannot be found among {_choices(people, 'and')}", "Add to the cast.", self.source
            )
        return sorted(chosen, key=self._singled_out.count)[:count]

    def _person(self, pronoun: str, but: str | None) -> str:
        """From the latest sentence that has someone who fits, or else from the whole cast."""
        kind = _PRONOUNS[pronoun]
        for people in (*reversed(self._people), self.cast):
            others = [who for who in dict.fromkeys(people) if who != but]
            fitting = [who for who in others if self.pronouns.get(who) == kind]
            fitting = fitting or [who for who in others if who not in self.pronouns or kind == "they"]
            if len(fitting) > 1:
                raise self._unclear(pronoun, fitting)
            if fitting:
                return fitting[0]
        raise self._unclear(pronoun, [who for who in self.cast if who != but])

    def _unclear(self, said: str, choices: list[str]) -> InputError:
        remedy = f"Write the name: {_choices(choices, 'or')}." if choices else "Write a name in its place."
        return Unclear(f"it is not clear who or what '{said}' is", remedy, self.source)

    def find(self, text: str, types: Collection[str] = ("place",)) -> Named | None:
        """For a slot of these types."""
        said = fold(text)
        if named := self.names.find(text) or self.names.find(re.sub(r" (?=\d+$)", "", said)):
            return named
        if said == "it":
            return self._it(types)
        if said in ("him", "her", "them") and {"agent", "place", "human"} & set(types):
            return self.names.find(self._person(said, self.actor))
        if said not in ("he", "she", "they") and (people := self._of_group(said, text)) and len(people) == 1:
            return self.names.find(people[0])
        if thing := self._by_type(said, types):
            return thing
        people = self._by_short_name(said, text)
        return self.names.find(people[0]) if people and len(people) == 1 else None

    def several(self, text: str) -> tuple[Named, ...] | None:
        """`Ben`, `Ben, Cy and Di`, `the workers` or `them`. The actor is left out, unless it is the only one."""
        found: dict[str, Named] = {}
        for item in [text] if self.names.find(text) else items_of(text):
            people = [self.names.find(who) for who in self._plural(fold(item), item)] or [self.find(item, ("agent",))]
            if not all(each and "agent" in each.types for each in people):
                return None
            found |= {each.name: each for each in people if each}
        return tuple(each for name, each in found.items() if name != self.actor or len(found) == 1) or None

    def _plural(self, said: str, text: str) -> list[str]:
        if self.names.find(text):
            return []
        if said in (*_EVERYONE, *_THE_REST):
            return [who for who in self.cast if (named := self.names.find(who)) and "animal" not in named.types]
        if said == "them":
            spoken_of = ([x for x in dict.fromkeys(people) if x not in self._subjects] for people in self._people[::-1])
            return next((people for people in spoken_of if len(people) > 1), [])
        return self._of_group(said, text) or []

    def _it(self, types: Collection[str]) -> Named | None:
        for things in reversed(self._things):
            fitting = list({each.name: each for each in things if each.is_any(types)}.values())
            if len(fitting) > 1:
                raise self._unclear("it", [each.name.partition("#")[0] for each in fitting])
            if fitting:
                return fitting[0]
        return None

    def _by_type(self, said: str, types: Collection[str]) -> Named | None:
        """`the phone`, `a chair`, `her desk` or `Tom's cup`."""
        match = re.fullmatch(r"(the nearest|the|an?|another|his|her|their|.+'s?)(?: own| free)? (.+)", said)
        if not match:
            return None
        word, noun = match[1], match[2].replace(" ", "-")
        things = [each for each in self.names.by_folded.values() if noun in map(fold, each.types)]
        things = things or [each for each in self.names.by_folded.values() if self.nouns.get(match[2]) in each.types]
        if len(things) == 1 and "animal" in things[0].types:
            return things[0]
        things = [each for each in things if "agent" not in each.types and "location" not in each.types]
        if len(things) < 2 or not things[0].is_any(types):
            return things[0] if things else None
        owner = None
        if word in _PRONOUNS:
            own = self.actor is not None and self.pronouns.get(self.actor, _PRONOUNS[word]) == _PRONOUNS[word]
            owner = self.actor if own or word == "their" else self._person(word, self.actor)
        elif "'" in word:
            named = self.names.find(re.sub("'s?$", "", word))
            if named is None or "agent" not in named.types:
                return None
            owner = named.name
        symbol = f"{said}#{len(self._things)}"
        candidates = tuple(each.name.lower() for each in things)
        self.references[symbol] = Reference(said, candidates, owner and owner.lower(), word in ("a", "an", "another"))
        shared = tuple(kind for kind in things[0].types if all(kind in each.types for each in things))
        return Named(symbol, shared, things[0].source)

    def misfit(self, text: str, types: Collection[str], source: Source) -> InputError:
        if fold(text) == "it":
            kinds = {each.types[0] for each in self.names.by_folded.values() if each.is_any(types)}
            return self._unclear("it", [f"the {kind}" for kind in sorted(kinds)])
        if (people := self._of_group(fold(text), text)) and len(people) > 1:
            return InputError(f"'{text}' are several people", f"Choose one: {_choices(people, 'or')}.", source)
        return self.names.misfit(text, types, source, self.find(text))


def items_of(text: str) -> list[str]:
    """`a, b and c` as its three items."""
    return [item for item in re.split(r"\s*(?:,\s*(?:and\s|&\s)?|\s(?:and|&)\s)\s*", text, flags=re.IGNORECASE) if item]


def _choices(names: list[str], conjunction: str) -> str:
    return listed([*names[:_SHOWN], *([f"{len(names) - _SHOWN} more"] if len(names) > _SHOWN else [])], conjunction)
