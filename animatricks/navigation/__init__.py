"""Routes across a floor, round what stands on it. Points are (x, z) in metres."""

from animatricks.navigation.floor import Obstacle
from animatricks.navigation.plan import FloorPlan

__all__ = ["FloorPlan", "Obstacle"]
