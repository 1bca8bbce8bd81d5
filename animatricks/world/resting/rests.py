"""A place where a body rests."""

from __future__ import annotations

from dataclasses import dataclass

from animatricks.core.maths import Array, Vec3, vec
from animatricks.core.model.body import Body
from animatricks.world.state import World

STEP = 0.02  # metres between the places that are measured


@dataclass(frozen=True)
class Rest:
    """A place on a thing, the way that one faces there, and the floor where one stands to take it."""

    at: Vec3
    heading: float
    feet: Vec3
    part: str = "back"  # that bears on it: "back", "forearms" or "hands"


def on_floor(world: World, position: Array) -> Vec3:
    x, y, z = vec.as_tuple(position)
    return x, world.level_at((x, y, z)), z


def trunk_length(body: Body) -> float:
    return body.joints["leftUpperArm"][1] - body.joints["leftUpperLeg"][1]
