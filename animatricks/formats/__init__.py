"""Files to and from the model, one subpackage for each format."""

from animatricks.formats.reading import clip_names, declared_roles, read_clip, read_model

__all__ = ["clip_names", "declared_roles", "read_clip", "read_model"]
