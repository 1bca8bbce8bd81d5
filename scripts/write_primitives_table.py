"""Rewrites the tables of built-ins at the end of docs/a2a.md from the built-ins themselves."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from animatricks.a2a import TABLE, Definition
from animatricks.a2a.checker import signature_of
from animatricks.a2a.table import Signature

PAGE = Path(__file__).resolve().parent.parent / "docs" / "a2a.md"
MARK = "<!-- The rest of this page is written by scripts/write_primitives_table.py. -->\n"
TOPICS = {  # each with its files in animatricks/a2a/primitives
    "Playing and combining": ("composing",),
    "Numbers, points and rotations": ("geometry",),
    "The character's own body": ("body",),
    "Hands, feet and gaze": ("handles",),
    "Gestures": ("gestures",),
    "Idle poses": ("idling",),
    "Places and walking": ("walking", "entrances"),
    "Holding and putting down": ("objects", "carrying", "putting_down", "two_handed", "containers"),
    "Slots, seats and carts": ("slots", "sitting", "carts"),
    "Postures": ("postures",),
    "Joints and doors": ("joints", "pendulum", "doors"),
    "Other characters": ("company", "following"),
    "Fitting clips": ("fitting",),
    "Physics and balance": ("physics",),
    "Animals": ("animals",),
}


def _built_ins() -> Iterator[tuple[str, Signature, str, str]]:
    """Each one's file, signature, language and meaning."""
    for spelling, primitive in TABLE.by_name.items():
        if spelling == primitive.signature.name:
            meaning = primitive.help + "".join(f" Also `{alias}`." for alias in primitive.aliases)
            yield primitive.function.__module__.rpartition(".")[2], primitive.signature, "Python", meaning
    for entry in TABLE.derived.values():
        assert isinstance(entry.tree, Definition)
        yield Path(entry.source.file).stem, signature_of(entry.tree), "A2A", entry.comment


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def up_to_date(page: str) -> str:
    topic_of = {file: topic for topic, files in TOPICS.items() for file in files}
    rows = {topic: [f"### {topic}", "", "| Built-in | In | Meaning |", "|---|---|---|"] for topic in TOPICS}
    for file, signature, language, meaning in sorted(_built_ins(), key=lambda each: list(topic_of).index(each[0])):
        cells = f"`{signature}`" + " †" * (not TABLE.is_reserved(signature.name)), language, meaning
        rows[topic_of[file]].append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    contents = " · ".join(f"[{topic}](#{_anchor(topic)})" for topic in TOPICS)
    return "\n".join([page[: page.index(MARK)] + MARK, contents + "\n", *("\n".join(x) + "\n" for x in rows.values())])


if __name__ == "__main__":
    PAGE.write_text(up_to_date(PAGE.read_text("utf-8")), "utf-8")
