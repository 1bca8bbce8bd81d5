"""Prose to syntax: header lines, sentences, and each sentence's steps with their cues. No word has a meaning yet."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from animatricks.core.errors import InputError, Source
from animatricks.core.words import fold
from animatricks.library.values import quantity
from animatricks.scene.english import in_figures

Words = tuple[str, ...]

_LONGEST = 2000  # characters in a sentence
_HEADER = re.compile(r"\s*([^\W\d][\w-]*(?: [^\W\d][\w-]*)?)\s*:\s*(.*)")
_ROUTINE = re.compile(r"\s*to\s+([^\s,:][^,:]*):", re.IGNORECASE)
_BULLET = re.compile(r"\s*(?:[-*•–]|\d+[.)])\s+")
_STOP = re.compile(r"(?<!\bmr)(?<!\bmrs)(?<!\bms)(?<!\bdr)[.!;]+(?=\s|$)", re.IGNORECASE)
_UNFINISHED = re.compile(r"([,:]|\b(and|then|the|an?|to|at|on|in|with|for|from|of|when|while|until))$", re.IGNORECASE)


@dataclass(frozen=True)
class TimePhrase:
    """`at` or `for` with its seconds, or `when`, `while` or `until` with a clause."""

    keyword: str
    text: str
    seconds: float | None = None
    clause: tuple[Words, ...] = ()  # split at each `and`


@dataclass(frozen=True)
class SentenceStep:
    words: Words  # empty when a missing comma has left them in the clause of its timing
    timings: tuple[TimePhrase, ...] = ()
    after_previous: bool = False  # it follows `then`
    after_comma: bool = False
    after_and: bool = False


@dataclass(frozen=True)
class Sentence:
    steps: tuple[SentenceStep, ...]
    source: Source
    routine: Words = ()  # the name that it defines


@dataclass(frozen=True)
class Prose:
    lines: tuple[tuple[str, Source], ...]  # without comments and header lines
    headers: tuple[tuple[str, str, Source], ...] = ()  # the key, folded, and what follows its colon


def split_headers(text: str, start: Source) -> Prose:
    lines, headers = [], []
    for number, line in enumerate(text.split("\n"), start.line or 1):
        line = re.sub('["“”„«»]', "", line).replace("…", ".").strip()
        source = Source(start.file, number)
        if (header := _HEADER.fullmatch(line)) and fold(header[1]).split()[0] != "to":
            headers.append((fold(header[1]), header[2].rstrip(". "), source))
        elif not line.startswith("#"):
            lines.append((line, source))
    return Prose(tuple(lines), tuple(headers))


def sentences(prose: Prose, may_begin: Callable[[str], bool]) -> Iterator[tuple[str, Source]]:
    """A line with no full stop ends a sentence too, if it looks finished and a sentence `may_begin` like the next."""
    pending, source = "", Source("")
    for line, where in (*prose.lines, ("", source)):
        bullet = _BULLET.match(line)
        line = line[bullet.end() :] if bullet else line
        if pending and (not line or (may_begin(line) and not _UNFINISHED.search(pending))):
            yield pending, source
            pending = ""
        pending += ", " if pending and bullet and not _UNFINISHED.search(pending) else " " if pending else ""
        source = source if pending else where
        *finished, rest = _STOP.split(line)
        for text in finished:
            if (pending + text).strip():
                yield pending + text, source
            pending, source = "", where
        pending = (pending + rest).strip()


def routine_name(text: str) -> Words:
    """What a sentence defines, whether or not the rest of it can be read."""
    return tuple(match[1].split()) if (match := _ROUTINE.match(text)) else ()


@cache
def _parser() -> Lark:
    return Lark(resources.files(__package__).joinpath("prose.lark").read_text("utf-8"), parser="lalr")


def parse_sentence(text: str, source: Source) -> Sentence:
    text = in_figures(" ".join(text.split()))
    if len(text) > _LONGEST:
        raise InputError(f"this sentence is over {_LONGEST} characters long", "Break it up with full stops.", source)
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        is_cut_short = getattr(getattr(error, "token", None), "type", "") == "$END"
        cause = "stops too soon" if is_cut_short else f"goes wrong at '{text[error.pos_in_stream :]}'"
        remedy = "Say who does what, as in 'At 0:05 Marta waves, then goes to the door.'"
        raise InputError(f"the sentence '{text}' {cause}", remedy, source) from None
    routine, steps = _ProseBuilder().transform(tree)
    for timing in (timing for step in steps for timing in step.timings):
        if timing.seconds is None and not timing.clause:
            raise InputError(f"'{timing.text}' is no time", "Write it like 0:05, 1:30 or 5 seconds.", source)
    return Sentence(steps, source, routine)


@v_args(inline=True)
class _ProseBuilder(Transformer[Token, Any]):
    def words(self, *tokens: Token) -> Words:
        return tuple(map(str, tokens))

    def clause(self, *parts: Any) -> tuple[Words, ...]:
        return (*parts[:-2], (*parts[-2], *parts[-1].split())) if isinstance(parts[-1], Token) else parts

    def keyed(self, keyword: Token, clause: tuple[Words, ...] = ()) -> TimePhrase:
        if not clause:
            seconds = quantity("duration", keyword.split(maxsplit=1)[1])
            return TimePhrase("for" if keyword.type == "FOR_LENGTH" else "at", str(keyword), seconds)
        said = " and ".join(" ".join(words) for words in clause)
        if (seconds := quantity("duration", said)) is not None and keyword.type == "UNTIL":
            return TimePhrase("until", f"{keyword} {said}", seconds)
        return TimePhrase(keyword.type.lower(), f"{keyword} {said}", None, clause)

    def step(self, *parts: Words | TimePhrase) -> SentenceStep:
        words = next(part for part in parts if isinstance(part, tuple))
        return SentenceStep(words, tuple(part for part in parts if isinstance(part, TimePhrase)))

    def run_on(self, keyword: Token, clause: tuple[Words, ...]) -> SentenceStep:
        return SentenceStep((), (self.keyed(keyword, clause),))

    def comma(self, then: Token | None) -> dict[str, bool]:
        return {"after_previous": then is not None, "after_comma": True}

    def bare_and(self, then: Token | None) -> dict[str, bool]:
        return {"after_previous": then is not None, "after_and": True}

    def comma_and(self, then: Token | None) -> dict[str, bool]:
        return self.comma(then) | self.bare_and(then)

    def steps(self, first: SentenceStep, *rest: Any) -> tuple[SentenceStep, ...]:
        return first, *(replace(step, **joiner) for joiner, step in zip(rest[::2], rest[1::2]))

    def sentence(self, then: Token | None, steps: tuple[SentenceStep, ...]) -> tuple[Words, tuple[SentenceStep, ...]]:
        return (), (replace(steps[0], after_previous=then is not None), *steps[1:])

    def routine(self, name: Words, steps: tuple[SentenceStep, ...]) -> tuple[Words, tuple[SentenceStep, ...]]:
        return name, steps
