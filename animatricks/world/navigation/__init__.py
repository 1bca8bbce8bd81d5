"""Routes across a floor, round what stands on it and past who walks on it. Points are (x, z) in metres."""

from animatricks.world.navigation.floor import Obstacle
from animatricks.world.navigation.ledges import drops
from animatricks.world.navigation.passing import LANES, MARKS, Lanes, find_way
from animatricks.world.navigation.plan import FloorPlan
from animatricks.world.navigation.steering import Manoeuvre, Steering
from animatricks.world.navigation.tracks import TICK, Track

__all__ = [
    "LANES",
    "MARKS",
    "TICK",
    "FloorPlan",
    "Lanes",
    "Manoeuvre",
    "Obstacle",
    "Steering",
    "Track",
    "drops",
    "find_way",
]
