"""Every file is read and written through here."""

from animatricks.files.names import distinct, file_name, file_names, located
from animatricks.files.reading import Trace, digest_of, exists, note, read_bytes, tracing
from animatricks.files.text import read_text, read_typed
from animatricks.files.writing import write_files

__all__ = [
    "Trace",
    "digest_of",
    "distinct",
    "exists",
    "file_name",
    "file_names",
    "located",
    "note",
    "read_bytes",
    "read_text",
    "read_typed",
    "tracing",
    "write_files",
]
