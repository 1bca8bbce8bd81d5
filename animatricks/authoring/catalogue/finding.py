"""Ranks a library's clips by words, by meaning and by what was measured."""

from __future__ import annotations

import math
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from animatricks.authoring.catalogue.index import COLUMNS, Indexed, indexed, open_index
from animatricks.authoring.catalogue.words import search_terms, words_in
from animatricks.layout import check_library_folder

# For a query and the texts of the clips, how alike each is in meaning, from -1 to 1. It may keep notes in the index.
Likeness = Callable[[sqlite3.Connection, str, list[str]], list[float]]

_WEIGHTS = dict(zip(COLUMNS, (1.0, 1.0, 0.5, 0.6)))
# Of a score, when meaning has the rest. It goes by the square of the words' own, since one word of a paraphrase says little.
_WORDS_SHARE = 0.2
_REPEAT = 0.9  # the share of its score that a clip keeps for each better one with the same description
_LEAST_LIKENESS, _SURE = 0.3, 0.75
_BREVITY = 0.1  # the most that a clip loses for also being about other things
_MOST_TERMS = 40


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


def find(library: Path, text: str, filters: Filters, most: int, likeness: Likeness | None = None) -> list[Hit]:
    """Best first. With no words in the text, every clip that passes the filters, by name."""
    check_library_folder(library)
    with open_index(library) as database:
        conditions = list(_conditions(filters))
        where = " AND ".join(["1", *(sql for sql, _ in conditions)])
        rows = database.execute(
            f"SELECT id, name, meaning FROM clips WHERE {where}", [x for _, xs in conditions for x in xs]
        )
        clips = {clip: (name, meaning) for clip, name, meaning in rows}
        terms = search_terms(text)[:_MOST_TERMS]
        scores, matches = _by_words(database, terms) if text.strip() else (dict.fromkeys(clips, 1.0), {})
        alike: dict[int, float] = {}
        if likeness and terms and clips:
            alike = dict(zip(clips, likeness(database, " ".join(words_in(text)), [each[1] for each in clips.values()])))
            scores = {
                clip: _WORDS_SHARE * scores.get(clip, 0.0) ** 2 + (1 - _WORDS_SHARE) * max(value, 0.0)
                for clip, value in alike.items()
                if clip in scores or value >= _LEAST_LIKENESS
            }
        scores = _varied(scores, clips) if terms else scores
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


def _varied(scores: dict[int, float], clips: dict[int, tuple[str, str]]) -> dict[int, float]:
    """So that twenty takes of one thing do not hide the next thing. A sure hit keeps its score."""
    seen, varied = Counter[str](), {}
    for clip in sorted(scores.keys() & clips.keys(), key=lambda each: (-scores[each], clips[each][0])):
        varied[clip] = scores[clip] * (1 if scores[clip] > _SURE else _REPEAT ** min(seen[clips[clip][1]], 4))
        seen[clips[clip][1]] += 1
    return varied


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


def _by_words(database: sqlite3.Connection, terms: list[str]) -> tuple[dict[int, float], dict[int, dict[str, str]]]:
    """Each clip's share of the query, in which rare words count for more; and the column in which it has each term."""
    count = database.execute("SELECT count(*) FROM clips").fetchone()[0]
    matches: dict[int, dict[str, str]] = {}
    worth = {}
    for term in terms:
        for column in sorted(COLUMNS, key=_WEIGHTS.__getitem__):
            for (clip,) in database.execute("SELECT rowid FROM words WHERE words MATCH ?", (f'{column}: "{term}"',)):
                matches.setdefault(clip, {})[term] = column
        worth[term] = math.log(1 + count / (1 + sum(term in found for found in matches.values())))
    if not matches:
        return {}, {}
    query = " OR ".join(f'"{term}"' for term in terms)
    ranks = dict(database.execute("SELECT rowid, bm25(words, 4, 4, 1, 1) FROM words WHERE words MATCH ?", (query,)))
    best, whole = min(ranks.values()), sum(worth.values())
    return {
        clip: sum(worth[term] * _WEIGHTS[column] for term, column in found.items())
        / whole
        * (1 - _BREVITY * (1 - ranks[clip] / best))
        for clip, found in matches.items()
    }, matches


def _why(clip: Indexed, matches: dict[str, str], likeness: float | None, meaning: str, filters: Filters) -> str:
    reasons = [
        f"{', '.join(repr(term) for term in terms)} in its {column}"
        for column in COLUMNS
        if (terms := [term for term, where in matches.items() if where == column])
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
