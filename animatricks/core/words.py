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
    return f"an {noun}" if noun[0] in "aeio" else f"a {noun}"
