"""Reading text, however it was saved."""

from __future__ import annotations

import codecs
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from animatricks.core.errors import InputError, Source
from animatricks.core.files.reading import read_bytes
from animatricks.core.limits import MOST_TEXT

_ANY_BYTES = "latin-1"  # it never fails, so the library never goes on to guess
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BROKEN_UTF16 = ("ÿþ", "þÿ")  # its mark, read as Windows-1252
_SOFT_BREAK = re.compile("[\v\x85\u2028\u2029]")


def decode(data: bytes) -> tuple[str, bool]:
    """The text, and whether it is sound: in the encoding that a byte-order mark names, in UTF-8 or in Windows-1252."""
    if data in _EMPTY:  # the library would log that it had failed
        return "", True
    if b"\0" not in data and not data.startswith(codecs.BOM_UTF8):
        with suppress(UnicodeDecodeError):  # plain UTF-8 needs no library, which is slow to import
            return data.decode(), True
    from bs4 import UnicodeDammit

    found = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", _ANY_BYTES])
    text = found.unicode_markup or ""
    return text, found.original_encoding != _ANY_BYTES and "\0" not in text and not text.startswith(_BROKEN_UTF16)


def read_text(path: Path, source: Source | None = None, most: int = MOST_TEXT) -> str:
    """CR and CRLF become newlines. Soft line breaks stay, since a string in JSON or Python may hold one."""
    text, is_sound = decode(read_bytes(path, source, most))
    if not is_sound:
        raise InputError("this is not a text file", "Save it as UTF-8 text.", Source(str(path)))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_typed(path: Path, source: Source | None = None, most: int = MOST_TEXT) -> str:
    """Text that a person may have typed or pasted: soft line breaks end lines, accents are composed, and marks that
    cannot be seen are left out."""
    text = read_text(path, source, most).rstrip("\x1a").replace("\ufeff", "").replace("\u200b", "")
    return unicodedata.normalize("NFC", _SOFT_BREAK.sub("\n", text))
