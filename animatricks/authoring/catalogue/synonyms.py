"""Words that stand for one another in a search: stock's, and those of the library that is searched."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from animatricks.authoring.catalogue.words import search_terms, words_in
from animatricks.core.files import read_typed
from animatricks.core.layout import stock_folder

_LONGEST = 4  # words of a phrase


@dataclass(frozen=True)
class Query:
    terms: dict[str, tuple[str, ...]]  # each word or phrase to look for, with what may stand for it
    plainer: str  # all of it, in the first word of each group


def read_query(text: str, library: Path) -> Query:
    groups = {
        _stems(phrase): group for folder in (stock_folder(), library) for group in _groups(folder) for phrase in group
    }
    words, wanted, plainer = words_in(text), search_terms(text), []
    terms: dict[str, tuple[str, ...]] = {}
    while words:
        phrases = (" ".join(words[:count]) for count in range(min(_LONGEST, len(words)), 0, -1))
        phrase = next((each for each in phrases if _stems(each) in groups), words[0])
        group = groups.get(_stems(phrase), ())
        others = tuple(each for each in group if _stems(each) != _stems(phrase))
        # `sit down` is no use as a phrase to a description that says `sit`, so its words count singly too.
        terms |= {word: others if word == phrase else () for word in phrase.split() if word in wanted}
        terms |= {phrase: others} if " " in phrase else {}
        plainer.append(group[0] if group and group[0] in others else phrase)
        words = words[len(phrase.split()) :]
    return Query(terms, " ".join(plainer))


def _groups(library: Path) -> Iterator[tuple[str, ...]]:
    path = library / "catalogue" / "synonyms.txt"
    for line in read_typed(path).split("\n") if path.is_file() else ():
        yield tuple(filter(None, (" ".join(words_in(each)) for each in re.split("[,;\t]", line.partition("#")[0]))))


def _stems(phrase: str) -> tuple[str, ...]:
    """Roughly: enough for `sipping` to find `sip`."""
    return tuple(re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=\w{3})(ing|ed|es|e|s)$", "", word)) for word in phrase.split())
