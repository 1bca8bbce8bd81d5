"""Words as they are compared, and as messages say them."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)  # each word of a sentence is compared with every phrase
def fold(text: str) -> str:
    """Text as it is compared: whatever its case, spacing, accents and kind of apostrophe."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", re.sub("[’‘ʼ´`]", "'", text)))
    return " ".join(bare.casefold().split())


def with_article(noun: str) -> str:
    starts_with_a_vowel = re.match("(?!eu|ewe|uni|u[b-df-hj-mp-tv-z][aeiou])[aeiou]", noun, re.IGNORECASE)
    return f"an {noun}" if starts_with_a_vowel else f"a {noun}"
