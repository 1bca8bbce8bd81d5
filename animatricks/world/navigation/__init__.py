"""Routes across a floor, round what stands on it and past who walks on it. Points are (x, z) in metres."""

from animatricks.world.navigation.crowding import Crowd
from animatricks.world.navigation.floor import Obstacle
from animatricks.world.navigation.ledges import drops, obstacles_from, steps_in
from animatricks.world.navigation.levels import DROP, Levels, find_levels
from animatricks.world.navigation.passing import LANES, MARKS, Lanes, find_way
from animatricks.world.navigation.plan import FloorPlan
from animatricks.world.navigation.stairways import Stairways, find_stairways
from animatricks.world.navigation.steering import Manoeuvre, Steering
from animatricks.world.navigation.tracks import TICK, Track

__all__ = [
    "DROP",
    "LANES",
    "MARKS",
    "TICK",
    "Crowd",
    "FloorPlan",
    "Lanes",
    "Levels",
    "Manoeuvre",
    "Obstacle",
    "Stairways",
    "Steering",
    "Track",
    "drops",
    "find_levels",
    "find_stairways",
    "find_way",
    "obstacles_from",
    "steps_in",
]
