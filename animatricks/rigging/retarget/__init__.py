"""From a clip's skeleton to the normalised rig, and from that to a model's joints."""

from animatricks.rigging.retarget.faces import known_expressions, morph_curves, morphs_for
from animatricks.rigging.retarget.placing import place_clip
from animatricks.rigging.retarget.pose import pose_model
from animatricks.rigging.retarget.role_clip import stance_of, steadied, to_role_clip

__all__ = [
    "known_expressions",
    "morph_curves",
    "morphs_for",
    "place_clip",
    "pose_model",
    "stance_of",
    "steadied",
    "to_role_clip",
]
