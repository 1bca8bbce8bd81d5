"""Which joint plays which role, what follows each limb, and the proof that the skin holds."""

from animatricks.rigging.mapping.candidates import mapped_model
from animatricks.rigging.mapping.followers import find_followers
from animatricks.rigging.mapping.four_legs import FourLegs, animal_roles, clip_on_four_legs, has_tail, standing_axes
from animatricks.rigging.mapping.plausibility import on_all_fours
from animatricks.rigging.mapping.proof import POSES
from animatricks.rigging.mapping.roles import Mapping, map_roles
from animatricks.rigging.mapping.skin import skin_parts
from animatricks.rigging.mapping.tears import MOST_OPENING, find_tears

__all__ = [
    "MOST_OPENING",
    "POSES",
    "FourLegs",
    "Mapping",
    "animal_roles",
    "clip_on_four_legs",
    "find_followers",
    "find_tears",
    "has_tail",
    "map_roles",
    "mapped_model",
    "on_all_fours",
    "skin_parts",
    "standing_axes",
]
