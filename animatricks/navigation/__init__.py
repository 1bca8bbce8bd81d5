"""Routes across a floor, round what stands on it and past who walks on it. Points are (x, z) in metres."""

from animatricks.navigation.floor import Obstacle
from animatricks.navigation.plan import FloorPlan
from animatricks.navigation.tracks import TICK, Track

__all__ = ["TICK", "FloorPlan", "Obstacle", "Track"]
