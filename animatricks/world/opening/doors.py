"""Doors: those that a route leads through, how far they are opened, and who else is about to use them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import shapely

from animatricks.animation.anims import CharacterState
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec2, quat, vec
from animatricks.core.model.body import Body
from animatricks.library.shapes import AJAR
from animatricks.world.joints import part_frames, part_named
from animatricks.world.opening.handling import free_travel, handle_path
from animatricks.world.people import APART, Blocked, girth
from animatricks.world.state import World
from animatricks.world.things import SPOT, flat
from animatricks.world.walking import find_route

_ENOUGH = 0.75  # of its range; a door that opens less one way is opened the other
_CLOSE_BEHIND, _SOON = 5.0, 4.0  # metres and seconds within which a door is left open for another
_CRACK = 0.04  # metres beside a leaf, as between the two of a double door, that are no way through
_APPROACH, _AT_THE_DOOR = 1.0, 3.0  # metres a second on the way to a door, and seconds that are waited there
_AFTER_THEM = 0.6  # seconds that a door stays still after the last has stepped clear
_TREAD = 0.1  # metres between looks at the ground along a path
_STRIDE = 0.12  # seconds of travel by which a heel leads the root
_RUMP = 0.16  # legs behind the feet at which someone who steps backwards meets a door


def swept_by(world: World, door: str, values: Sequence[float]) -> shapely.Polygon:
    """The floor that a leaf covers between the least and the greatest of some values."""
    position, rotation = part_frames(world, door, np.linspace(min(values), max(values), 13))
    corners = np.array(np.meshgrid(*part_named(world, door)[1].slab.T)).reshape(3, 1, -1)
    points = position[..., None] + quat.rotate(rotation[..., None], corners)
    return shapely.MultiPoint(points[::2].reshape(2, -1).T).convex_hull


def doors_along(world: World, way: Sequence[Vec2]) -> list[tuple[str, Vec2]]:
    """The doorways that a path leads through, in order, each with a place on the path just before it."""
    if not world.doors or len(set(way)) < 2:
        return []
    line = shapely.LineString(way)
    near = (
        x
        for x in world.doors
        if line.distance(shapely.Point(flat(world.places[x].position))) < 2 * world.things[x].radius
    )
    leaves = {name: swept_by(world, name, [0.0]).buffer(_CRACK, 1) for name in near}
    crossed = {name: line.project((line & leaf).centroid) for name, leaf in leaves.items() if line.intersects(leaf)}
    crossed = {name: metres for name, metres in crossed.items() if _is_on_its_level(world, name, line, metres)}
    return [(x, line.interpolate(max(crossed[x] - 0.3, 0)).coords[0]) for x in sorted(crossed, key=crossed.__getitem__)]


def _is_on_its_level(world: World, door: str, line: shapely.LineString, metres: float) -> bool:
    """Whether someone who has come so far along a line is on the door's floor, and not over or under it."""
    if world.levels is None:
        return True
    feet = world.feet
    for x, z in shapely.get_coordinates(shapely.line_interpolate_point(line, np.arange(0, metres, _TREAD))).tolist():
        feet = world.levels.floor_at(x, z, feet)
    return abs(feet - float(doorway(world, door, (0.0, 0.0))[0][1, 0])) < 1.0


def doorway(world: World, door: str, beside: Vec2) -> tuple[Array, Array]:
    """The floor under the middle of the shut leaf, and the direction from there to a place's side, each (3, 1)."""
    part, (position, rotation) = part_named(world, door)[1], part_frames(world, door, np.zeros(1))
    middle = position + quat.rotate(rotation, vec.column(part.slab.mean(0)))
    middle[1] = world.on_level_of(door).level_at(middle)
    normal = quat.rotate(rotation, vec.column(np.eye(3)[part.thin_axis]))
    return middle, normal * math.copysign(1, normal[::2, 0] @ (beside - middle[::2, 0]))


def own_side(world: World, state: CharacterState, door: str) -> Vec2:
    """A place on the side of a door that the character would come to it from."""
    here = flat(state.root[0])
    return find_route(world.on_level_of(door), state.body, here, flat(doorway(world, door, here)[0]))[-2]


def opens_towards(world: World, door: str, value: float, beside: Vec2) -> bool:
    normal = doorway(world, door, beside)[1]
    hold = part_named(world, door)[1].handholds[0]
    return float((np.diff(handle_path(world, door, hold, np.array([0, value]))[0]) * normal).sum()) > 1e-3


def opening_of(world: World, name: str, beside: Vec2 | None, passing: bool) -> float:
    """The value to open a joint to. A door that swings both ways is pushed to go through it, and otherwise pulled."""
    key, part = part_named(world, name)
    limits = [each for each in part.limits[::-1] if each * world.joint_value(key) > 0] or part.limits[::-1]
    travels = [(free_travel(world, key, limit), limit) for limit in limits if limit]
    if part.is_door and beside:
        travels.sort(key=lambda each: opens_towards(world, key, each[1], beside) == passing)
    value = next((x for x, limit in travels if x / limit > _ENOUGH), max((x for x, _ in travels), key=abs))
    if abs(value) < 0.3 * min(abs(limit) for _, limit in travels):
        raise NoPlanError(f"there is no room for {world.thing(key).name} to open", "Move what stands before it.")
    return math.copysign(min(AJAR * abs(value), part.passing), value) if passing else value


def is_ajar(world: World, door: str) -> bool:
    """Whether it is open only as far as it takes to pass."""
    value = world.joint_value(door)
    limit = part_named(world, door)[1].limits[value > 0]
    return 0 < abs(value) < (1 + AJAR) / 2 * abs(free_travel(world, door, limit))


def is_awaited(world: World, state: CharacterState, door: str) -> bool:
    """Whether someone near is about to go through a door, or is following this character."""
    if world.is_way_wanted and world.is_way_wanted(world.things[door].owner or door, state.time + _SOON):
        return True
    middle = flat(doorway(world, door, (0.0, 0.0))[0])
    for name, person in world.people.items():
        is_near = person.track.gone == math.inf and math.dist(person.track.last, middle) < _CLOSE_BEHIND
        if is_near and person.state and person.state.time < state.time + _SOON and world.bound_for:
            wanted = world.bound_for(name)
            ways = _ways_to(world, state.body, person.track.last, wanted)
            if world.actor in wanted or any(door in dict(doors_along(world, way)) for way in ways):
                return True
    return False


def _ways_to(world: World, body: Body, start: Vec2, names: Sequence[str]) -> Iterator[list[Vec2]]:
    for name in (each if each in world.locations else each.removesuffix(SPOT) for each in names):
        with suppress(NoPlanError):
            if name in world.locations:
                yield find_route(world, body, start, flat(world.locations[name]))
            elif name in world.areas:
                yield find_route(
                    world, body, start, shapely.Polygon(world.areas[name]).representative_point().coords[0]
                )
            elif name in world.people:
                yield find_route(world, body, start, world.people[name].track.last)
            elif name in world.things and not world.things[name].has_door:
                yield find_route(world, body, start, flat(world.places[name].position))


def wait_for_turn(world: World, state: CharacterState, door: str) -> None:
    """Raises Blocked if whoever set off now would come to a door well before another has done with it."""
    arrival = state.time + math.dist(flat(state.root[0]), flat(world.places[door].position)) / _APPROACH
    for each in (x for x in world.sweeps if x.door == door and x.actor != world.actor):
        if each.holds_up(state.time, arrival) and each.end > arrival + _AT_THE_DOOR:
            raise Blocked()


def clear_from(world: World, door: str) -> float:
    """When a door may move, since those who have been asked to leave the floor that it sweeps will have left."""
    area = swept_by(world, door, part_named(world, door)[1].limits)
    leaving = (x.track for x in world.people.values() if x.track.end <= x.track.gone < world.until)
    return _AFTER_THEM + max(
        (x.gone for x in leaving if area.distance(shapely.Point(x.last)) < APART + x.bulk), default=-math.inf
    )


def pushed_values(
    world: World, body: Body, door: str, to: float, seconds: Array, roots: Array, headings: Array
) -> Array:
    """How far (T,) towards a value a hinged door has been pushed by a body at roots (3, T), at some times."""
    part, start = part_named(world, door)[1], world.joint_value(door)
    turns = np.linspace(0, math.tau, 48)[:, None]
    heels = _RUMP * body.leg + _STRIDE * vec.length(np.gradient(roots, seconds, axis=1))
    outline = vec.stack(girth(body) * np.sin(turns), 0.0, np.maximum(heels, -body.marks["back"][2]) * np.cos(turns))
    position, rotation = part_frames(world, door, np.zeros(1))
    points = roots[:, None] + vec.turn(outline, headings) - position[..., None]
    x, _, z = quat.rotate(quat.inverse(rotation)[..., None], points)
    tip = part.slab.mean(0)
    angles = np.sign(to * part.axis[1]) * np.arctan2(x * tip[2] - z * tip[0], x * tip[0] + z * tip[2])
    radii, half = np.hypot(x, z), float(np.diff(part.slab, axis=0)[0, part.thin_axis]) / 2
    reached = (radii < 2 * math.hypot(tip[0], tip[2])) & (np.abs(angles) < 2)
    needed = np.where(reached, angles + half / radii, 0).max(0)
    return np.asarray(np.sign(to) * np.maximum.accumulate(needed).clip(abs(start), abs(to)))
