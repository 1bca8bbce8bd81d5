"""The way that a body takes across the set, and its pace among other people."""

from animatricks.world.walking.pacing import Paced, paced
from animatricks.world.walking.routes import find_route, is_reachable, sharing_a_seat
from animatricks.world.walking.storeys import route_over_levels, walking_distance
from animatricks.world.walking.traffic import Footing

__all__ = [
    "Footing",
    "Paced",
    "find_route",
    "is_reachable",
    "paced",
    "route_over_levels",
    "sharing_a_seat",
    "walking_distance",
]
