"""Reading text, however it was saved."""

from __future__ import annotations

import codecs
import unicodedata
from pathlib import Path

from animatricks.errors import InputError, Source
from animatricks.files.reading import read_bytes
from animatricks.limits import MOST_TEXT


def read_text(path: Path, source: Source | None = None, most: int = MOST_TEXT) -> str:
    """UTF-8, UTF-16 with a byte-order mark, or Windows-1252; every kind of line end becomes a newline."""
    data = read_bytes(path, source, most)
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if utf16 else ("utf-8-sig", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("this is not a text file", "Save it as UTF-8 text.", Source(str(path)))


def read_typed(path: Path, source: Source | None = None, most: int = MOST_TEXT) -> str:
    """Text that a person may have typed or pasted: with accents composed, and without marks that cannot be seen."""
    text = read_text(path, source, most).rstrip("\x1a").replace("\ufeff", "").replace("\u200b", "")
    return unicodedata.normalize("NFC", text)
