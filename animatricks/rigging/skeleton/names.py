"""What a joint's name says about it, whatever the convention. The words are in `joint_names.yaml`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources

import yaml

_TOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LONGEST_PHRASE = 2  # tokens, as in "Upper Arm"


@dataclass(frozen=True)
class Vocabulary:
    parts: dict[str, list[str]]  # words by part, likeliest first
    words: frozenset[str]  # of all parts
    sides: dict[str, str]  # side by word
    twist: frozenset[str]
    ignored: frozenset[str]


@dataclass(frozen=True)
class Label:
    words: frozenset[str]  # the words for parts in the name; none on a helper
    side: str  # "left", "right" or ""
    twist: bool
    about: frozenset[str]  # the same words, on a helper too
    is_helper: bool
    is_ik: bool


@cache
def vocabulary() -> Vocabulary:
    table = yaml.safe_load(resources.files(__package__).joinpath("joint_names.yaml").read_text("utf-8"))
    return Vocabulary(
        parts=table["parts"],
        words=frozenset(word for words in table["parts"].values() for word in words),
        sides={word: side for side, words in table["sides"].items() for word in words},
        twist=frozenset(table["twist"]),
        ignored=frozenset(table["ignored"]),
    )


@lru_cache(maxsize=16)  # the figures of a crowd have the same names
def read_labels(names: tuple[str, ...]) -> tuple[Label, ...]:
    """One label a name. A word that nearly all the joints share is a prefix, and means nothing."""
    tokens = [_tokens(name) for name in names]
    joints = [row for row in tokens if _words(row)]
    counts = Counter(token for row in joints for token in set(row))
    shared = {token for token, count in counts.items() if count > max(0.9 * len(joints), 8)}
    for row in tokens:
        for token in shared.intersection(row):
            row.remove(token)
    return tuple(map(_label, tokens))


def _tokens(name: str) -> list[str]:
    """Lower-case words without the namespace; a side that is run into its word, as in "lhand", is split off."""
    known = vocabulary()
    tokens = []
    for token in map(str.lower, _TOKEN.findall(re.split(r"[:|]", name)[-1])):
        side = next((s for s in known.sides if token.startswith(s) and token[len(s) :] in known.words), None)
        tokens += [side, token[len(side) :]] if side and token not in known.words else [token]
    return tokens


def _words(tokens: list[str]) -> frozenset[str]:
    found, start = [], 0
    while start < len(tokens):
        phrases = ((size, "".join(tokens[start : start + size])) for size in range(_LONGEST_PHRASE, 0, -1))
        size, word = next(((size, word) for size, word in phrases if word in vocabulary().words), (1, ""))
        found.append(word)
        start += size
    return frozenset(found) - {""}


def _label(tokens: list[str]) -> Label:
    known = vocabulary()
    twist = not known.twist.isdisjoint(tokens)
    helper = twist or not known.ignored.isdisjoint(tokens)
    side = next((known.sides[token] for token in reversed(tokens) if token in known.sides), "")
    return Label(frozenset() if helper else _words(tokens), side, twist, _words(tokens), helper, "ik" in tokens)


def joint_references(names: Sequence[str]) -> list[str]:
    """How a user names each node: those that share a name, or have none, get `#1`, `#2`… after it."""
    totals, seen = Counter(names), Counter[str]()
    references = []
    for name in names:
        seen[name] += 1
        references.append(name if name and totals[name] == 1 else f"{name}#{seen[name]}")
    return references
