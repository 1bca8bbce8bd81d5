"""The planner's `distance` facts, which are measured when a plan asks for them."""

from __future__ import annotations

from dataclasses import dataclass

from animatricks.core.maths import Vec3
from animatricks.planning import Fact
from animatricks.scene import Scene
from animatricks.world import World
from animatricks.world.walking import walking_distance


@dataclass(frozen=True, eq=False)
class Distances:
    """`(distance WHO OBJECT METRES)`, from the character who is planning to each of the scene's objects."""

    scene: Scene
    world: World
    who: str
    position: Vec3
    predicate = "distance"

    def fitting(self, pattern: Fact) -> list[Fact]:
        asked = pattern[2] if len(pattern) > 2 else None
        keys = [asked] if type(asked) is str else map(str.lower, self.scene.objects)  # a variable is a subclass
        things, places = self.world.things, self.world.places
        return [
            (self.predicate, self.who, key, round(walking_distance(self.world, self.position, places[key].position), 2))
            for key in keys
            if key in things and things[key].name in self.scene.objects
        ]
