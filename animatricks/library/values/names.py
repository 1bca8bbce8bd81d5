"""Words, lists of names, colours and a file's format number."""

from __future__ import annotations

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from animatricks.core.errors import suggest
from animatricks.library.documents import FORMAT, QUOTE_COLOURS, Refusal, describe


def _colour(value: object) -> str:
    """`#rrggbb` from that, from `#rgb`, or from a CSS colour name."""
    if not isinstance(value, str):
        raise Refusal(f"expected a colour, found {describe(value)}", QUOTE_COLOURS)
    text = value.strip().lower()
    if re.fullmatch(r"#?[0-9a-f]{6}", text):
        return "#" + text.removeprefix("#")
    from PIL import ImageColor

    if text in ImageColor.colormap or re.fullmatch(r"#[0-9a-f]{3}", text):
        return "#" + bytes(ImageColor.getrgb(text)).hex()
    nearest = suggest(text, ImageColor.colormap)
    remedy = nearest if nearest.startswith("Did") else 'Write it like "#aa5533", or use a CSS name such as navy.'
    raise Refusal(f"unknown colour {describe(value)}", remedy)


def _listed(value: object) -> object:
    return () if value is None else [value] if isinstance(value, str) else value


def word(text: str) -> str:
    if not re.fullmatch(r"[^\W\d][\w-]*", text):
        raise Refusal(f"{describe(text)} is not one word", "Start with a letter, and use letters, digits, - and _.")
    return text.lower()


ONE_OR_MANY = BeforeValidator(_listed)  # lets a lone text stand for a list of one
COLOUR = BeforeValidator(_colour)  # put round `str | None`, it refuses the blank that an unquoted colour leaves

Format = Annotated[int, Field(ge=1, le=FORMAT)]
Word = Annotated[str, AfterValidator(word)]  # what the planner can use as a symbol, in lower case
Names = Annotated[tuple[str, ...], ONE_OR_MANY]
Words = Annotated[tuple[Word, ...], ONE_OR_MANY]
Colour = Annotated[str, COLOUR]
