"""How often a paraphrase finds a right clip among the first five, by words alone and with meaning.

    python benchmarks/search.py cmu_index.tsv [--misses]

The table has an id, a description and a subject for each take of the CMU motion capture database. Each row becomes an
entry, with no motion behind it. The queries, and what counts as right, are in search_queries.tsv: model-labelled.
"""

from __future__ import annotations

import argparse
import re
import tempfile
from pathlib import Path

from animatricks.authoring.catalogue.descriptions import read_descriptions
from animatricks.authoring.catalogue.finding import Filters, SemanticMatcher, find_clips
from animatricks.authoring.catalogue.meaning import SentenceModel
from animatricks.authoring.catalogue.store import entry_path, entry_text

TOP = 5


def queries() -> list[list[str]]:
    """Each one's set, its text, and the pattern of a right description."""
    lines = Path(__file__).with_name("search_queries.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")][1:]


def write_library(table: Path, library: Path, count: int | None = None) -> None:
    """With a `count`, the rows are gone through again until there are so many entries."""
    rows = list(read_descriptions(table).items())
    entry_path(library, "any").parent.mkdir(parents=True)
    for number in range(count or len(rows)):
        key, row = rows[number % len(rows)]
        name = "_".join(key) + (f"_{number // len(rows)}" if number >= len(rows) else "")
        keys = {"file": f"{name}.bvh", "about": row.about, "words": list(row.words)}
        entry_path(library, name).write_bytes(entry_text(keys))


def misses(library: Path, model: SemanticMatcher | None) -> dict[str, list[str]]:
    """Each query that has no right hit, with the descriptions that it got."""
    missed = {}
    for _, text, right in queries():
        found = [hit.clip.entry.get("about", "") for hit in find_clips(library, text, Filters(), TOP, model)]
        if not any(re.search(right, about, re.IGNORECASE) for about in found):
            missed[text] = found
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_library(arguments.table, Path(folder))
        for method, model in (("words alone", None), ("with meaning", SentenceModel())):
            missed = misses(Path(folder), model)
            for part in dict.fromkeys([*(each[0] for each in queries()), "all"]):
                texts = [text for own, text, _ in queries() if part in (own, "all")]
                right = sum(text not in missed for text in texts)
                print(f"{method:13} {part:9} {right:3} of {len(texts)}  {right / len(texts):.0%}")
        for text, found in missed.items() if arguments.misses else ():
            print(f"{text}: {' | '.join(found)}")


if __name__ == "__main__":
    main()
