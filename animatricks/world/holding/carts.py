"""Things that are pushed: where the pusher stands and holds on, and the way that the two take."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import shapely

from animatricks.animation.anims import CharacterState
from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.timeline import ROOT
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec2, Vec3, quat, vec
from animatricks.core.model.body import SIGN
from animatricks.library.objects import PUSH
from animatricks.world.navigation import TICK, FloorPlan, Manoeuvre, Steering, Track, steps_in
from animatricks.world.people import APART, girth
from animatricks.world.slots import slot_for
from animatricks.world.state import World
from animatricks.world.things import Thing, flat, heading_of
from animatricks.world.walking import route_over_levels

_ARMS_OUT = 0.42  # arms, from the belly to the handle
_STRIDE = 0.42  # legs that a foot swings ahead of the hips
_ROOM, _PERSON = 0.09, 0.36  # metres kept from the furniture, and from the middle of anyone who stands by
_SPACING = 0.16  # metres between the points of its outline, so that nothing slips between two
_LEGROOM = 0.5  # metres ahead of a cart for the legs of someone who rides on it
_KERB = 0.04  # metres; the highest edge that a wheel rolls over
_SLACK, _LEAST_ROOM = 0.015, 0.01  # metres nearer to a thing than it starts, and the nearest that it ever comes
_ELBOW_ROOM = 0.6  # metres to each side that its route prefers
_NEAR_ENOUGH = 0.12, 0.45  # metres short of the goal at which it may stop: with room there, and without
_GUIDE = 0.2  # metres between the points of its route whose levels are looked up


@dataclass(frozen=True)
class PushingPlace:
    stand: Vec2
    heading: float
    palms: dict[str, Array]  # (3, 1) in the world, by side


def pushing_place(world: World, state: CharacterState, name: str) -> PushingPlace:
    """Behind the handle, far enough for the arms to be easy and for the feet to swing clear."""
    slot, body, thing = slot_for(world, state, name, PUSH), state.body, world.thing(name)
    handle, (low, high) = vec.column(slot.at), thing.boxes
    towards = float(vec.heading_of(world.middle_of(name) - handle)[0]) - heading_of(slot.frame[1])
    square = heading_of(slot.frame[1]) + round(towards / (math.pi / 2)) * math.pi / 2
    heading = square if slot.spec.facing is None else slot.heading
    underfoot = low[1] < 0.5 * body.leg
    corners = world.point_on(name, np.c_[low[:, underfoot], high[:, underfoot]])
    nearest = float(vec.turn(corners - handle, -heading)[2].min(initial=np.inf))
    back = max(
        body.marks["belly"][2] + _ARMS_OUT * body.arm, _STRIDE * body.leg + body.marks["leftToeTip"][2] - nearest
    )
    palms = {
        side: vec.column(slot.contact(f"{side}_hand"))
        if f"{side}_hand" in slot.spec.contacts
        else handle + vec.turn(vec.column((sign * body.joints["leftUpperArm"][0], 0.0, 0.0)), heading)
        for side, sign in SIGN.items()
    }
    return PushingPlace(flat(handle - vec.turn(vec.column((0.0, 0.0, back)), heading)), heading, palms)


def occupants(world: World, name: str) -> list[str]:
    """The others who sit, lie or lean on a thing."""
    return [key for key, person in world.people.items() if person.state and person.state.support == name.lower()]


def _outline(low: Array, high: Array) -> Array:
    """Points (3, N) round a rectangle of the floor."""
    xs, zs = (np.linspace(a, b, math.ceil((b - a) / _SPACING) + 1) for a, b in zip(low[::2], high[::2]))
    x, z = np.meshgrid(xs, zs)
    edge = np.isin(x, xs[[0, -1]]) | np.isin(z, zs[[0, -1]])
    return vec.stack(x[edge], 0.0, z[edge])


@dataclass(frozen=True, eq=False)
class _Way:
    """A cart's route, and the floor plan of each level that it crosses."""

    route: list[Vec2]
    guide: Array  # (2, N) along the route
    levels: Array  # (N,)
    floors: dict[int, FloorPlan]

    def floors_under(self, places: Array) -> Iterator[tuple[FloorPlan, Array]]:
        """Each with which of some places (2, N) are on it."""
        levels = self.levels[vec.length(places[..., None] - self.guide[:, None]).argmin(1)]
        return ((self.floors[level], levels == level) for level in np.unique(levels).tolist())


def _find_way(world: World, key: str, start: Vec3, goal: Vec3, width: float) -> _Way:
    radius = round(width + _ROOM, 2)

    def router(own: World, first: Vec2, last: Vec2) -> list[Vec2]:
        return own.floor(without=(key,), people=False).route(first, last, radius, round(width + _ELBOW_ROOM, 2))

    if world.levels is None:
        floor = world.floor(without=(key,), people=False)
        return _Way(router(world, flat(start), flat(goal)), np.zeros((2, 1)), np.zeros(1, int), {0: floor})
    route = route_over_levels(world.on_level_at(goal), flat(start), flat(goal), radius, router)
    guide = shapely.get_coordinates(shapely.segmentize(shapely.LineString(route), _GUIDE)).T
    heights = world.levels.terrain.followed(vec.stack(guide[0], 0.0, guide[1]), start[1])
    levels = world.levels.showing(vec.stack(guide[0], heights, guide[1]))
    floors = {x: world.on_level(x).floor(without=(key,), people=False) for x in np.unique(levels).tolist()}
    return _Way(route, guide, levels, floors)


def _way_without_steps(world: World, key: str, start: Vec3, goal: Vec3, width: float) -> _Way:
    terrains = [x.terrain for x in world.levels.levels] if world.levels else [world.terrain] if world.terrain else []
    steps = tuple(fence for terrain in terrains for fence in steps_in(terrain, _KERB, "steps"))
    try:
        return _find_way(replace(world, barriers=(*world.barriers, *steps)), key, start, goal, width)
    except NoPlanError:
        _find_way(world, key, start, goal, width)  # which has its own reason, if the steps are not to blame
        cause = f"{world.thing(key).name} cannot be pushed up or down stairs, and there is no other way"
        raise NoPlanError(cause, f"Add a ramp at least {_clear_width(width):.1f} m wide.") from None


def _clear_width(half: float) -> float:
    return 2 * (half + _ROOM) + 0.1


def push_manoeuvres(world: World, state: CharacterState, name: str, goal: Vec3) -> list[Manoeuvre]:
    """Until the cart's middle is on the goal; where there is no room for that, its front."""
    key, thing, spot = name.lower(), world.thing(name), flat(goal)
    riders, (origin, heading) = occupants(world, key), state.root
    outline = compose(relative(state.frame(ROOT), world.frame(key)), (_outline(*thing.bounds), quat.identity(1)))[0]
    low, high = outline.min(1), np.add(outline.max(1), (0.0, 0.0, _LEGROOM * bool(riders)))
    shape, width = _outline(low, high), float(np.abs([low[0], high[0]]).max())
    middle, reach = float(outline[2].min() + outline[2].max()) / 2, float(high[2])
    start = vec.as_tuple(origin + vec.turn((0.0, 0.0, middle), heading))
    way = _way_without_steps(replace(world, barred=True), key, start, goal, width)
    staying = [x.track.last for other, x in world.company.items() if other not in riders and x.track.gone == math.inf]

    def placed(poses: Array) -> Array:
        return np.asarray(vec.turn(shape[..., None], poses[2])[::2] + poses[:2, None])

    # What is parked against a wall starts nearer to it than it would go.
    pose, (first, last) = (*flat(origin), heading), (way.floors[int(way.levels[x])] for x in (0, -1))
    room = min(_ROOM, max(float(first.clearance(placed(vec.column(pose))).min()) - _SLACK, _LEAST_ROOM))
    own_room = min(girth(state.body), float(first.clearance(np.array(pose[:2]))[0]) - _SLACK)

    def fits(poses: Array) -> Array:
        points, free = placed(poses), np.ones(poses.shape[1], bool)
        for floor, own in way.floors_under(poses[:2]):
            free[own] = floor.has_room(points[..., own], room).all(0) & floor.has_room(poses[:2, own], own_room)
        for x, z in staying:
            free &= np.hypot(points[0] - x, points[1] - z).min(0) > _PERSON
            free &= np.hypot(poses[0] - x, poses[1] - z) > APART + 0.05
        return free

    gaps = [float(last.clearance(np.array(spot))[0]), *(math.dist(spot, other) - _PERSON for other in staying)]
    has_room = min(gaps) > math.hypot(reach - middle, width) + _ROOM
    found = Steering(way.route, middle if has_room else reach, _NEAR_ENOUGH[not has_room], fits).manoeuvres(pose)
    if found is None:
        remedy = f"Leave a way at least {_clear_width(width):.1f} m wide, with no steps and with room to turn."
        raise NoPlanError(f"there is no way to push {thing.name} to ({spot[0]:.1f}, {spot[1]:.1f})", remedy)
    return found


def moving_tracks(thing: Thing, path: Frame, start: float) -> list[Track]:
    """Circles that together cover a thing, along a path that is sampled every TICK."""
    low, high = thing.bounds
    size = (high - low)[::2]
    count, along = math.ceil(size.max() / max(size.min(), APART)), 2 * int(size.argmax())
    centres = np.repeat(vec.column(thing.middle), count, 1)
    centres[along] = low[along] + size.max() * (np.arange(count) + 0.5) / count
    bulk = max(math.hypot(size.min(), size.max() / count) / 2 - APART / 2, 0.0)
    gone = start + TICK * path[0].shape[1]
    return [Track(start, compose(path, (each[:, None], quat.identity(1)))[0][::2], gone, bulk) for each in centres.T]
