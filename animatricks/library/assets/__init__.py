"""Models, bodies and clips read from files, with their corrections."""

from animatricks.library.assets.corrections import correction_path, read_corrections
from animatricks.library.assets.rigs import forget_models, load_body, load_clip, load_model, load_rig

__all__ = ["correction_path", "forget_models", "load_body", "load_clip", "load_model", "load_rig", "read_corrections"]
