"""Where a thing is put: on a surface, or in a compartment."""

from animatricks.world.placing.containers import (
    check_uncovered,
    compartments_of,
    overhand_palm,
    rim_round,
    spot_in,
    stand_at_rim,
)
from animatricks.world.placing.surfaces import Effort, find_free_spot, support_under

__all__ = [
    "Effort",
    "check_uncovered",
    "compartments_of",
    "find_free_spot",
    "overhand_palm",
    "rim_round",
    "spot_in",
    "stand_at_rim",
    "support_under",
]
