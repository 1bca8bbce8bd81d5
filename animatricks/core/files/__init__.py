"""Every file is read and written through here."""

from animatricks.core.files.names import (
    USD_MODELS,
    content_name,
    distinct,
    file_name,
    file_names,
    is_content_name,
    located,
)
from animatricks.core.files.reading import Trace, digest_of, exists, note, read_bytes, tracing
from animatricks.core.files.seals import has_seal, is_sealed, sealed
from animatricks.core.files.text import decode, read_text, read_typed
from animatricks.core.files.writing import Permit, check_replaceable, exclusive, still_to_write, write_file, write_files

__all__ = [
    "USD_MODELS",
    "Permit",
    "Trace",
    "check_replaceable",
    "content_name",
    "decode",
    "digest_of",
    "distinct",
    "exclusive",
    "exists",
    "file_name",
    "file_names",
    "has_seal",
    "is_content_name",
    "is_sealed",
    "located",
    "note",
    "read_bytes",
    "read_text",
    "read_typed",
    "sealed",
    "still_to_write",
    "tracing",
    "write_file",
    "write_files",
]
