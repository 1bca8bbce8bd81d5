"""From a mapped model to a Body."""

from animatricks.rigging.measuring.marks import feet
from animatricks.rigging.measuring.measure import dressed_as, measure_body, resized
from animatricks.rigging.measuring.stand_in import shown_model, with_bone_shapes
from animatricks.rigging.measuring.surface import appendage_tops

__all__ = ["appendage_tops", "dressed_as", "feet", "measure_body", "resized", "shown_model", "with_bone_shapes"]
