"""Reading YAML as people type it, and checking it against a schema with the line of each fault."""

from animatricks.library.documents.document import (
    BACKSLASHES,
    QUOTE_COLOURS,
    Key,
    OddlySpaced,
    SourceDocument,
    read_document,
)
from animatricks.library.documents.schema import FORMAT, Entry, Refusal, describe, validated
from animatricks.library.documents.spelling import respelt

__all__ = [
    "BACKSLASHES",
    "FORMAT",
    "QUOTE_COLOURS",
    "Entry",
    "Key",
    "OddlySpaced",
    "Refusal",
    "SourceDocument",
    "describe",
    "read_document",
    "respelt",
    "validated",
]
