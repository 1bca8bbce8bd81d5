"""Rewrites the table of primitives at the end of docs/a2a.md from the primitives themselves."""

from __future__ import annotations

from pathlib import Path

from animatricks.a2a.primitives import TABLE

PAGE = Path(__file__).resolve().parent.parent / "docs" / "a2a.md"
MARK = "<!-- The rest of this page is written by scripts/write_primitives_table.py. -->\n"


def up_to_date(page: str) -> str:
    rows = ["| Primitive | Meaning |", "|---|---|"]
    for signature, meaning in TABLE.reference():
        rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in (f"`{signature}`", meaning)) + " |")
    return page[: page.index(MARK)] + MARK + "\n" + "\n".join(rows) + "\n"


if __name__ == "__main__":
    PAGE.write_text(up_to_date(PAGE.read_text("utf-8")), "utf-8")
