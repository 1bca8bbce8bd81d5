"""Files to and from the model, one subpackage for each format."""

from animatricks.formats.authorship import is_baked
from animatricks.formats.options import ExportOptions
from animatricks.formats.reading import clip_names, read_clip, read_model, read_shot
from animatricks.formats.references import outside_files
from animatricks.formats.writing import check_output_path, encode_shot, write_shot

__all__ = [
    "ExportOptions",
    "check_output_path",
    "clip_names",
    "encode_shot",
    "is_baked",
    "outside_files",
    "read_clip",
    "read_model",
    "read_shot",
    "write_shot",
]
