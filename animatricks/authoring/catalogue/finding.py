"""Ranks a library's clips by words, by meaning and by what was measured."""

from __future__ import annotations

import math
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Protocol

from animatricks.authoring.catalogue.index import COLUMNS, Indexed, indexed, open_index
from animatricks.authoring.catalogue.synonyms import read_query
from animatricks.authoring.catalogue.words import words_in

_WEIGHTS = dict(zip(COLUMNS, (1.0, 1.0, 0.5, 0.6)))
# Of a score, when meaning has the rest. It goes by their square, since one word of a paraphrase says little.
_WORDS_SHARE = 0.2
_SYNONYM = 0.7  # of the word itself
_SIMILAR, _REPEAT = 0.15, 0.08  # what a hit loses for its likeness to a better one, and more for the same description
_VARIED = 20  # hits that the rest are compared with
_LEAST_LIKENESS, _SURE = 0.3, 0.75
_BREVITY = 0.1  # the most that a clip loses for also being about other things
_MOST_TERMS = 40
_MATCHING = "SELECT {} FROM words WHERE words MATCH ?"


class SemanticMatcher(Protocol):
    def learn(self, index: sqlite3.Connection, texts: list[str]) -> None:
        """Get ready to compare these. It may keep notes in the index."""

    def likeness(self, text: str, others: list[str]) -> list[float]:
        """From -1 to 1 for each of the others."""


@dataclass(frozen=True)
class Filters:
    """What is None does not matter."""

    posture: str | None = None  # at either end
    starts: str | None = None
    ends: str | None = None
    hand: str | None = None
    loops: bool | None = None
    body: str | None = None
    moves: str | None = None
    speed: tuple[float, float] | None = None  # metres a second: least and most
    seconds: tuple[float, float] | None = None


@dataclass(frozen=True)
class Hit:
    clip: Indexed
    score: float  # from 0 to 1
    why: str


@dataclass(frozen=True)
class _Match:
    weight: float
    word: str
    column: str


def find_clips(
    library: Path, text: str, filters: Filters, most: int, model: SemanticMatcher | None = None
) -> list[Hit]:
    """Best first. With no words in the text, every clip that passes the filters, by name."""
    with open_index(library) as database:
        conditions = list(_conditions(filters))
        where = " AND ".join(["1", *(sql for sql, _ in conditions)])
        rows = database.execute(
            f"SELECT id, name, meaning FROM clips WHERE {where}", [x for _, xs in conditions for x in xs]
        )
        clips = {clip: (name, meaning) for clip, name, meaning in rows}
        query = read_query(text, library)
        terms = dict(islice(query.terms.items(), _MOST_TERMS))
        scores, matches = _by_words(database, terms) if text.strip() else (dict.fromkeys(clips, 1.0), {})
        alike: dict[int, float] = {}
        if model and terms and clips:
            model.learn(database, texts := [meaning for _, meaning in clips.values()])
            said, plainer = (model.likeness(each, texts) for each in (" ".join(words_in(text)), query.plainer))
            alike = {clip: max(own, (own + 2 * other) / 3) for clip, own, other in zip(clips, said, plainer)}
            scores = {
                clip: _WORDS_SHARE * scores.get(clip, 0.0) ** 2 + (1 - _WORDS_SHARE) * max(value, 0.0)
                for clip, value in alike.items()
                if clip in scores or value >= _LEAST_LIKENESS
            }
            scores = _varied(scores, clips, model)
        named = {clip for clip, (name, _) in clips.items() if name.casefold() == text.strip().casefold()}
        scores |= dict.fromkeys(named, 1.0)
        best = sorted((x for x in scores if x in clips), key=lambda x: (-scores[x], x not in named, clips[x][0]))[:most]
        return [
            Hit(
                found,
                round(scores[clip], 3),
                _why(found, matches.get(clip, {}), alike.get(clip), clips[clip][1], filters),
            )
            for clip, found in zip(best, indexed(database, library, best))
        ]


def _varied(scores: dict[int, float], clips: dict[int, tuple[str, str]], model: SemanticMatcher) -> dict[int, float]:
    """So that twenty takes of one guess do not hide the next guess. A sure hit keeps its score."""
    ranked = sorted(scores, key=lambda clip: clips[clip][0])
    texts, losses, done = [clips[clip][1] for clip in ranked], dict.fromkeys(ranked, 0.0), set[int]()
    for _ in range(min(_VARIED, len(ranked))):
        done.add(best := max((clip for clip in ranked if clip not in done), key=lambda x: scores[x] - losses[x]))
        for clip, likeness in zip(ranked, model.likeness(clips[best][1], texts)):
            if clip not in done and scores[clip] < _SURE:
                losses[clip] = max(losses[clip], _SIMILAR * likeness + _REPEAT * (clips[clip][1] == clips[best][1]))
    return {clip: max(scores[clip] - losses[clip], 0.0) for clip in ranked}


def _conditions(filters: Filters) -> Iterator[tuple[str, tuple[object, ...]]]:
    def measured(key: str) -> str:
        return f"json_extract(measured, '$.{key}')"

    for key in ("starts", "ends", "hand", "loops", "body"):
        if (value := getattr(filters, key)) is not None:
            yield f"{measured(key)} = ?", (value,)
    if filters.posture:
        yield f"? IN ({measured('starts')}, {measured('ends')})", (filters.posture,)
    if filters.moves:
        yield "? IN (SELECT value FROM json_each(measured, '$.moves'))", (filters.moves,)
    for key in ("speed", "seconds"):
        if bounds := getattr(filters, key):
            yield f"{measured(key)} BETWEEN ? AND ?", bounds


def _by_words(
    database: sqlite3.Connection, terms: dict[str, tuple[str, ...]]
) -> tuple[dict[int, float], dict[int, dict[str, _Match]]]:
    """Each clip's share of the query, in which rare words count for more; and its best match for each term."""
    count = database.execute("SELECT count(*) FROM clips").fetchone()[0]
    matches: dict[int, dict[str, _Match]] = {}
    worth = {}
    for term, synonyms in terms.items():
        weights = {term: 1.0} | dict.fromkeys(synonyms, _SYNONYM)
        ways = [
            _Match(weight * _WEIGHTS[column], word, column) for word, weight in weights.items() for column in COLUMNS
        ]
        for way in sorted(ways, key=lambda each: each.weight):
            for (clip,) in database.execute(_MATCHING.format("rowid"), (f'{way.column}: "{way.word}"',)):
                matches.setdefault(clip, {})[term] = way
        worth[term] = math.log(1 + count / (1 + sum(term in found for found in matches.values())))
    if not matches:
        return {}, {}
    query = " OR ".join(f'"{word}"' for term, synonyms in terms.items() for word in (term, *synonyms))
    ranks = dict(database.execute(_MATCHING.format("rowid, bm25(words, 4, 4, 1, 1)"), (query,)))
    best, whole = min(ranks.values()), sum(worth.values())
    shares = {clip: sum(worth[term] * x.weight for term, x in found.items()) / whole for clip, found in matches.items()}
    return {clip: share * (1 - _BREVITY * (1 - ranks[clip] / best)) for clip, share in shares.items()}, matches


def _why(clip: Indexed, matches: dict[str, _Match], likeness: float | None, meaning: str, filters: Filters) -> str:
    said = {term: f"'{term}'" if x.word == term else f"'{x.word}' for '{term}'" for term, x in matches.items()}
    reasons = [
        f"{', '.join(terms)} in its {column}"
        for column in COLUMNS
        if (terms := [said[term] for term, match in matches.items() if match.column == column])
    ]
    if likeness is not None and likeness >= _LEAST_LIKENESS:
        reasons.append(f"close in meaning to '{meaning}' ({likeness:.2f})")
    measured = clip.measured
    asked = {
        f"starts {measured.get('starts')} and ends {measured.get('ends')}": filters.posture
        or filters.starts
        or filters.ends,
        "works with both hands" if filters.hand == "both" else f"works with its {filters.hand} hand": filters.hand,
        f"{'loops' if filters.loops else 'does not loop'}, with a seam of {measured.get('seam')} cm": filters.loops
        is not None,
        f"is a {filters.body}": filters.body,
        f"moves its {filters.moves}": filters.moves,
        f"goes at {measured.get('speed')} m/s": filters.speed,
        f"lasts {measured.get('seconds')} s": filters.seconds,
    }
    return "; ".join([*reasons, *(reason for reason, wanted in asked.items() if wanted)]) or "it is in the library"
