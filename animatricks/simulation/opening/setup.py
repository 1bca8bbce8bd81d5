"""The set as a scene opens: where every object stands, and the facts that the planner starts from."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, replace
from itertools import permutations, product

import numpy as np
import shapely

from animatricks.animation.timeline import SITTING, Place
from animatricks.core.errors import InputError, warn
from animatricks.core.maths import Array, Vec3, vec
from animatricks.core.model.terrain import Terrain
from animatricks.library.measuring import corners, moved
from animatricks.library.objects import LIE, SIT, MeasuredType
from animatricks.library.shapes import bounds, object_model
from animatricks.planning import LOW, POSTURE, Fact
from animatricks.scene import Character, Event, Scene, SceneObject, listed
from animatricks.simulation.names import ABSENT, CAME_BY, RESERVES
from animatricks.simulation.postures import start_node
from animatricks.simulation.references import References
from animatricks.world import (
    OFFSTAGE,
    SPOT,
    Places,
    Thing,
    World,
    heading_of,
    joint_place,
    part_key,
    parts_of,
    slots_of,
    upright,
)
from animatricks.world.navigation import DROP, Levels, Obstacle, drops, find_levels
from animatricks.world.placing import compartments_of, find_free_spot, spot_in
from animatricks.world.resting import RIDE, is_long_seat, mat_triangles
from animatricks.world.seating import is_tucked

START = "-start"  # after a character's name: the location where it starts, if the scene names none
_EASY_REACH, _FAR_REACH = 0.4, 0.75  # metres ahead of a user, and from there
_LEG_ROOM = 0.6  # metres that a seat for several stands back from its place, since nobody draws it out
_ON_A_FLOOR = 0.3  # metres by which a height may miss the level that it picks
_RAISED = 0.5  # metres: a ground model that is all higher has no floor under it
# Metres from a place at some furniture, within which a seat belongs to it: beside it, behind it and ahead of it.
_ASIDE, _DRAWN_OUT, _PUSHED_IN, _UNDER_A_MODEL = 0.35, 0.7, 0.15, 0.5
_FACING = 0.9  # the least cosine between their headings
_END_TO_END = 0.1  # metres by which two seats may miss it
_SEAT_FRONT = 0.22  # metres that a seat may reach beyond its place at furniture; a deeper one stands further out


@dataclass(frozen=True)
class Setup:
    world: World
    facts: tuple[Fact, ...]
    references: References
    events: tuple[Event, ...]  # with their references settled


class _Dresser:
    """Places objects one at a time, each after what it stands at or on."""

    def __init__(self, scene: Scene) -> None:
        self.location_of: dict[str, str] = {}
        self.scene, self.facts = scene, list[Fact]()
        self.things: dict[str, Thing] = {}
        self.places = Places()
        self.locations = {name.lower(): location.position for name, location in scene.locations.items()}
        areas = {name.lower(): area.outline for name, area in scene.areas.items() if not area.keep_out}
        self.world = World(self.things, self.places, self.locations, areas=areas)

    def lay_ground(self) -> None:
        """From the scene's ground and its walkable objects, which are no things of the world."""
        meshes, tops = list(self.scene.ground), dict[str, float]()
        for item in (each for each in self.scene.objects.values() if each.spec.walkable):
            self.place(replace(item, spec=item.spec.model_copy(update={"joints": {}})))
            place = self.places.pop(item.name.lower())
            meshes += moved(
                object_model(item.spec, colour=item.colour).meshes, place.position, heading_of(place.rotation)
            )
            self.things.pop(item.name.lower())
            low, high = np.array(bounds(item.spec))
            tops[item.name.lower()] = place.position[1] + high[1]
            self.locations[item.name.lower()] = vec.as_tuple(
                place.position + vec.turn((low + high) / 2 * (1, 0, 1), heading_of(place.rotation))
            )
        terrain, levels = self._terrain(corners(meshes)) if meshes else (None, None)
        barriers = [Obstacle(area.name, area.outline) for area in self.scene.areas.values() if area.keep_out]
        barriers += drops(terrain, DROP) if terrain and not levels else []
        self.world = replace(self.world, terrain=terrain, barriers=tuple(barriers), ground=tuple(meshes), levels=levels)
        for name, position in self.locations.items():
            if levels and name in tops:
                position = position[0], levels.floor_at(position[0], position[2], tops[name]), position[2]
            self.locations[name] = position if levels and name in tops else self.on_the_ground(name, position)

    def lay_mats(self) -> None:
        """What is so thin that it is walked on stays a thing, and is ground too."""
        if mats := mat_triangles(self.world):
            ground = [corners(self.world.ground)] if self.world.ground else []
            terrain, levels = self._terrain(np.concatenate([*ground, *mats]))
            self.world = replace(self.world, terrain=terrain, levels=levels)

    def _terrain(self, triangles: Array) -> tuple[Terrain, Levels | None]:
        has_floor = not self.scene.ground or corners(self.scene.ground)[..., 1].min() < _RAISED
        levels = find_levels(triangles, has_floor, self.scene.has_set)
        return levels.terrain if levels else Terrain(triangles), levels

    def on_the_ground(self, key: str, position: Vec3) -> Vec3:
        """A place with no height is on the usual floor there. One that is given about a floor's height is on that."""
        (x, y, z), levels = position, self.world.levels
        if levels is None:
            return x, y or self.world.level_at(position), z
        floor = levels.floor_at(x, z, y if y or key in self.scene.with_heights else None)
        return x, y if y and abs(y - floor) > _ON_A_FLOOR else floor, z

    def place(self, item: SceneObject) -> None:
        key = item.name.lower()
        if key in self.places or key in self.locations:
            return
        for other in (item.on, item.at):
            if isinstance(other, str) and other in self.scene.objects:
                self.place(self.scene.objects[other])
        self.things[key] = Thing(item.name, item.spec, item.colour)
        self.location_of[key] = key + SPOT
        if item.spec.holder is None:
            self.places[key] = self._pose(item, key)
            if self.scene.library.objects[item.type].leaf:  # the scene places its middle, and its origin is its hinge
                hinge = self.world.point_on(key, self.things[key].middle * (-1, 0, -1))
                self.places[key] = replace(self.places[key], position=vec.as_tuple(hinge))
            self.add_parts(key)
            return
        stand = f"{key} stand"
        self.things[stand] = Thing(f"{item.name} stand", self.scene.library.objects[item.spec.holder.type])
        self.places[stand] = self._pose(item, stand)
        self.location_of[key] = self.location_of.pop(stand, key + SPOT)
        self.things[key] = replace(self.things[key], holder=stand)
        position = vec.as_tuple(self.world.point_on(stand, item.spec.holder.at))
        self.places[key] = replace(self.places[stand], position=position)
        self.add_parts(key)

    def add_parts(self, key: str) -> None:
        for name, part in parts_of(self.things[key]).items():
            self.things[name], self.location_of[name] = part, self.location_of[key]
            self.places[name] = joint_place(self.world, name, 0.0)

    def _pose(self, item: SceneObject, key: str) -> Place:
        facing = None if item.facing is None else math.radians(item.facing)
        at = item.at.lower() if isinstance(item.at, str) else item.at
        if item.on is not None and item.inside is not None:
            return self._in(item, key, item.on.lower(), facing)
        if item.on is not None:
            return self._on(item, key, item.on.lower(), self.locations.get(at) if isinstance(at, str) else at, facing)
        if isinstance(at, str) and at in self.things:
            if item.spec.portable and self.things[at].spec.surfaces:
                return self._on(item, key, at, None, facing)
            return self._at_furniture(item, key, at, facing)
        if isinstance(at, str):
            self.location_of[key] = at if item.spec.portable else key + SPOT
            return upright(self.locations[at], facing or 0.0)
        return upright(self.on_the_ground(item.name.lower(), at or (0.0, 0.0, 0.0)), facing or 0.0)

    def _on(self, item: SceneObject, key: str, support: str, at: Vec3 | None, facing: float | None) -> Place:
        spec, frame = self.things[support].spec, self.world.frame(support)
        x, z = next(
            iter([place.at for place in spec.places] + [way for x in spec.slots.values() for way in x.ways_in]),
            (0.0, 1.0),
        )
        toward = 0.0 if spec.spots else round(math.atan2(x, z) / (math.pi / 2)) * math.pi / 2
        self.location_of[key] = self.location_of[support]
        if at is not None:
            top = spec.surfaces[0].at[1] + float(frame[0][1, 0])
            position = at[0], at[1] or top, at[2]
        else:
            easy = self.world.point_on(
                support, (x - _EASY_REACH * math.sin(toward), 0.0, z - _EASY_REACH * math.cos(toward))
            )

            def effort(places: Array) -> Array:
                near = np.hypot(places[0] - easy[0], places[2] - easy[2]) / _FAR_REACH
                return np.asarray(near if item.spec.portable else 1 - near.clip(0, 1))

            position, spot = find_free_spot(self.world, key, support, effort, self.things[key].spec.prefers)
            self.facts += [("in-spot", item.name.lower(), spot)] if spot else []
        return upright(position, heading_of(frame[1]) + toward if facing is None else facing, support)

    def _in(self, item: SceneObject, key: str, container: str, facing: float | None) -> Place:
        found, name = compartments_of(self.world, container), item.name.lower()
        part = part_key(container, item.inside) if item.inside else next(iter(found))
        support, floors = found[part]
        position = spot_in(self.world, key, support, floors)
        self.location_of[key] = self.location_of[container]
        self.facts += [("in", name, container), ("belongs-in", name, container), ("behind", name, part)]
        return upright(position, heading_of(self.world.frame(container)[1]) if facing is None else facing, support)

    def _joint_facts(self, key: str) -> list[Fact]:
        facts: list[Fact] = [("compartment", key, part) for part in compartments_of(self.world, key)]
        for part in (each for each in self.things[key].moving_parts if each.handholds):
            name = part_key(key, part.name)
            having = {"shut": True, "slides": not part.is_hinged, "way-through": part.is_door}
            facts += [("opens", key, name), *((fact, name) for fact, value in having.items() if value)]
        drawers = (x for x in self.things[key].moving_parts if x.handholds and not x.is_hinged and not x.is_door)
        if stack := sorted(drawers, key=lambda part: -part.handholds[0].at[1] - part.joint.at[1]):
            levels = {"top": stack[0], "bottom": stack[-1]} | ({"middle": stack[len(stack) // 2]} if stack[2:] else {})
            facts += [("drawer", key, level, part_key(key, part.name)) for level, part in levels.items()]
        return facts

    def _at_furniture(self, item: SceneObject, key: str, owner: str, facing: float | None) -> Place:
        furniture = self.things[owner]
        taken = sum(thing.station is not None and thing.station[0] == owner for thing in self.things.values())
        if taken >= len(furniture.spec.places):
            cause = f"{furniture.name} has no {'free ' if taken else ''}place for {item.name}"
            raise InputError(
                cause, f"Give {item.name} coordinates, or the type of {furniture.name} more `places`.", item.source
            )
        spot = furniture.spec.places[taken]
        heading = heading_of(self.world.frame(owner)[1]) + math.radians(spot.facing)
        position = vec.as_tuple(self.world.point_on(owner, (spot.at[0], 0.0, spot.at[1])))
        overhang = max(float(self.things[key].bounds[1][2]) - _SEAT_FRONT, 0.0)
        overhang += _LEG_ROOM * self.things[key].is_shared
        position = vec.as_tuple(position - vec.turn((0.0, 0.0, overhang), heading))
        pose = upright(position, heading if facing is None else facing)
        self.things[key] = replace(self.things[key], station=(owner, pose))
        return pose

    def adopt_seats(self) -> None:
        """A seat that the scene put by coordinates, at or just behind a place of some furniture, belongs to it."""
        owners = [name for name, thing in self.things.items() if thing.spec.places]
        seats = [name for name, thing in self.things.items() if thing.spec.offers(SIT) and not thing.station]
        for key, owner in product(seats, owners):
            if station := self._station_at(owner, self.places[key]):
                self.things[key] = replace(self.things[key], station=(owner, station))

    def _station_at(self, owner: str, seat: Place) -> Place | None:
        """Where a seat stands when it is pushed in, if it is at one of this furniture's places."""
        spec = self.things[owner].spec
        # A model's place may be well back from it, for want of room for knees, with the seat pushed in.
        most_ahead = _UNDER_A_MODEL if isinstance(spec, MeasuredType) else _PUSHED_IN
        for spot in reversed(spec.places):
            home = self.world.point_on(owner, (spot.at[0], 0.0, spot.at[1]))[:, 0]
            heading = heading_of(self.world.frame(owner)[1]) + math.radians(spot.facing)
            aside, _, ahead = vec.turn(np.subtract(seat.position, home), -heading)
            is_near = abs(aside) < _ASIDE and -_DRAWN_OUT < ahead < most_ahead
            if is_near and math.cos(heading_of(seat.rotation) - heading) > _FACING:
                way = vec.turn((0.0, 0.0, 0.0 if 0 < ahead < _PUSHED_IN else -ahead), heading_of(seat.rotation))
                return replace(seat, position=vec.as_tuple(np.add(seat.position, way)))
        return None

    def object_facts(self, item: SceneObject) -> list[Fact]:
        key, spec = item.name.lower(), item.spec
        station, support = self.things[key].station, self.places[key].support
        facts: list[Fact] = [(kind, key) for kind in (*self.scene.library.ancestry(item.type), *spec.facts)]
        facts += [("location", key + SPOT), ("spot", key, key + SPOT), ("at", key, self.location_of[key])]
        having = {"portable": spec.portable, "has-surface": spec.surfaces, "has-seat": spec.offers(SIT)}
        having["two-handed"] = spec.portable and spec.hands == 2
        facts += [(name, key) for name, value in having.items() if value]
        facts += [("swings", key)] if any(x.use == SIT and x.joint for x in spec.slots.values()) else []
        places = Counter(slot.use for slot in self.things[key].slots.values())
        facts += [("offers", key, use) for use in places]
        facts += [("offers", key, LIE)] * (LIE not in places and is_long_seat(spec))
        facts += [("capacity", key, use, float(count)) for use, count in places.items() if count > 1]
        facts += [("on", key, support), ("belongs-on", key, support)] if support and item.inside is None else []
        facts += self._joint_facts(key)
        facts += [("seat-at", key, station[0])] if station else []
        return facts + ([("tucked", key)] if is_tucked(self.world, key) else [])


def start_position(character: Character, world: World) -> Vec3:
    """Where the scene puts a character; at an object, that is the object's own place."""
    if not isinstance(character.at, str):
        x, y, z = character.at
        return (
            (x, world.levels.floor_at(x, z, y if y or character.has_height else None), z) if world.levels else (x, y, z)
        )
    key = character.at.lower()
    if key in world.areas:
        x, z = shapely.Polygon(world.areas[key]).representative_point().coords[0]
        return x, world.levels.floor_at(x, z) if world.levels else 0.0, z
    return world.locations[key] if key in world.locations else world.places[key].position


def start_seat(character: Character, world: World) -> str | None:
    key = character.at.lower() if isinstance(character.at, str) else ""
    sits = character.sits and character.posture in (None, SITTING)
    return key if sits and key in world.things and world.things[key].spec.offers(SIT) else None


def _dressed(scene: Scene) -> _Dresser:
    dresser = _Dresser(scene)
    dresser.lay_ground()
    # Whatever is fixed or has a favourite spot goes first, so that the rest fit round it.
    for item in sorted(
        scene.objects.values(), key=lambda item: (item.spec.portable, item.at is None, item.spec.holder is None)
    ):
        dresser.place(item)
    dresser.adopt_seats()
    dresser.lay_mats()
    return dresser


def empty_set(scene: Scene) -> World:
    return _dressed(scene).world


def located(scene: Scene) -> dict[str, Vec3]:
    """The scene's locations, each on its level of the ground."""
    dresser = _Dresser(scene)
    dresser.lay_ground()
    return {name: dresser.locations[name.lower()] for name in scene.locations}


def _adjoining(scene: Scene, world: World) -> list[Fact]:
    """Shortened seats that stand end to end are used as one."""
    widths = {name.lower(): scene.library.objects[item.type].shortens_to for name, item in scene.objects.items()}
    short = [(key, width) for key, width in widths.items() if width and world.things[key].spec.seats == 1]
    sides = {key: world.point_on(key, np.array([[-width, width], [0, 0], [0, 0]])).T for key, width in short}
    return [
        ("adjoins", key, other)
        for key, other in permutations(sides, 2)
        if min(math.dist(side, world.places[other].position) for side in sides[key]) < _END_TO_END
    ]


def set_up(scene: Scene) -> Setup:
    """For a scene whose crowds have been drawn."""
    dresser = _dressed(scene)
    world = dresser.world
    facts: list[Fact] = [("location", name) for name in dresser.locations]
    facts += [(kind, name) for name in world.areas for kind in ("area", "location")]
    for item in scene.objects.values():
        facts += [] if item.spec.walkable else dresser.object_facts(item)
    facts += _adjoining(scene, world)
    for character in sorted(scene.characters.values(), key=lambda character: character.name.lower()):
        facts += _character_facts(scene, character, dresser, facts)
    homes = {name.lower(): start_position(character, world) for name, character in scene.characters.items()}
    references = References(scene.references, homes)
    events = tuple(settled_event(event, references, world) for event in scene.events)
    return Setup(replace(world), (*facts, *dresser.facts, *scene.facts), references, events)


def settled_event(event: Event, references: References, world: World) -> Event:
    """Nobody acts in an event, so `the phone` is the one nearest to the first of the cast."""
    for symbol in (item for item in event.fact if isinstance(item, str) and item in references.said):
        who, home = next(iter(references.homes.items()), ("the origin", (0.0, 0.0, 0.0)))
        name = references.meant[symbol] = references.nearest_first(symbol, world, home)[0]
        if not (references.said[symbol].owner or references.said[symbol].indefinite):
            warn(f"'{references.said[symbol].said}' is taken to be {name}, the nearest to {who.title()}", event.source)
    return replace(event, fact=tuple(references.meant.get(str(item), item) for item in event.fact))


def _is_furniture(scene: Scene, name: str) -> bool:
    return "door" not in scene.library.ancestry(scene.objects[name].type)


def _character_facts(scene: Scene, character: Character, dresser: _Dresser, known: list[Fact]) -> list[Fact]:
    key, world = character.name.lower(), dresser.world
    position = start_position(character, world)
    facts: list[Fact] = [(kind, key) for kind in scene.library.ancestry(character.type)]
    facts += [("location", key + SPOT), ("spot", key, key + SPOT)]
    place = character.at.lower() if isinstance(character.at, str) else key + START
    if place in world.things:
        place += SPOT
    elif place not in dresser.locations and place not in world.areas:
        dresser.locations[place] = position
        facts.append(("location", place))
    if character.absent:
        at = character.at if character.placed else None
        is_a_way = isinstance(at, str) and not (at in scene.objects and _is_furniture(scene, at))
        facts += [(ABSENT, key)] + [(CAME_BY, key, place)] * is_a_way
        place = place if character.placed else OFFSTAGE
    facts.append(("at", key, place))
    if node := start_node(scene.library, character, world):
        facts += [(POSTURE, key, *node), (LOW, key, node.posture)]
        use = RIDE if node.posture == "riding" else LIE
        if ("offers", node.support, use) in known and node.posture != "leaning":
            others = [str(fact[1]) for fact in known if fact[0] == RESERVES and fact[2:] == (node.support, use)]
            if len(others) >= max(len(slots_of(world, node.support, use)), 1):
                cause = f"{listed([*others, character.name])} cannot all start on {character.at}"
                raise InputError(cause, "Start one of them somewhere else.", character.source)
            facts.append((RESERVES, key, node.support, use))
    if seat := start_seat(character, world):
        sitters = [str(fact[1]) for fact in known if fact[0] == "sitting" and fact[2] == seat]
        if len(sitters) >= (seats := world.things[seat].spec.seats):
            who = listed([*sitters, character.name])
            cause = f"{who} {'both' if seats == 1 else 'all'} start on {character.at}, which seats {seats}"
            raise InputError(cause, "Start one of them somewhere else.", character.source)
        facts.append(("sitting", key, seat))
    facts += [("roams", key, character.variety.area.lower())] if character.variety.area else []
    facts += [("hero", key)] if character.animation or character.locked else []
    return facts
