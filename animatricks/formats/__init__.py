"""Files to and from the model, one subpackage for each format."""

from animatricks.formats.authorship import is_baked
from animatricks.formats.bvh.read import is_bvh
from animatricks.formats.gltf.document import is_gltf, opened
from animatricks.formats.gltf.read import read_provenance
from animatricks.formats.gltf.read_shot import read_entities
from animatricks.formats.gltf.write import encode_glb
from animatricks.formats.keys import denoised
from animatricks.formats.limits import check_frames
from animatricks.formats.options import ExportOptions
from animatricks.formats.rates import plain_rate
from animatricks.formats.reading import clip_names, read_clip, read_model, read_shot
from animatricks.formats.references import outside_files, outside_files_allowed
from animatricks.formats.writing import check_output_path, encode_shot, write_shot

__all__ = [
    "ExportOptions",
    "check_frames",
    "check_output_path",
    "clip_names",
    "denoised",
    "encode_glb",
    "encode_shot",
    "is_baked",
    "is_bvh",
    "is_gltf",
    "opened",
    "outside_files",
    "outside_files_allowed",
    "plain_rate",
    "read_clip",
    "read_entities",
    "read_model",
    "read_provenance",
    "read_shot",
    "write_shot",
]
