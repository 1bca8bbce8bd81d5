"""Coming into the scene and leaving it."""

from animatricks.world.entrances.ways import RUN_UP, free_from, unseen_metres, way_in, way_out

__all__ = ["RUN_UP", "free_from", "unseen_metres", "way_in", "way_out"]
