"""Things that are pushed: where the pusher stands and holds on, and the way that the two take."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.timeline import ROOT
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec2, quat, vec
from animatricks.core.model.body import SIGN
from animatricks.library.objects import PUSH
from animatricks.world.navigation import TICK, Manoeuvre, Steering, Track
from animatricks.world.people import APART, girth
from animatricks.world.slots import slot_for
from animatricks.world.state import World
from animatricks.world.things import Thing, flat, heading_of

_ARMS_OUT = 0.42  # arms, from the belly to the handle
_STRIDE = 0.42  # legs that a foot swings ahead of the hips
_ROOM, _PERSON = 0.09, 0.36  # metres kept from the furniture, and from the middle of anyone who stands by
_SPACING = 0.16  # metres between the points of its outline, so that nothing slips between two
_LEGROOM = 0.5  # metres ahead of a cart for the legs of someone who rides on it
_BUMP = 0.03  # metres by which the ground under its wheels may differ from the pusher's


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


def push_manoeuvres(world: World, state: CharacterState, name: str, goal: Vec2, what: str) -> list[Manoeuvre]:
    """Until the cart's middle is on the goal; where there is no room for that, its front."""
    key, thing, body = name.lower(), world.thing(name), state.body
    riders = occupants(world, key)
    floor = replace(world, barred=True).floor(without=(key,), people=False)
    outline = compose(relative(state.frame(ROOT), world.frame(key)), (_outline(*thing.bounds), quat.identity(1)))[0]
    low, high = outline.min(1), np.add(outline.max(1), (0.0, 0.0, _LEGROOM * bool(riders)))
    shape, width = _outline(low, high), float(np.abs([low[0], high[0]]).max())
    staying = [x.track.last for other, x in world.company.items() if other not in riders and x.track.gone == math.inf]
    (x, level, z), heading = state.root

    def placed(poses: Array) -> Array:
        return np.asarray(vec.turn(shape[..., None], poses[2])[::2] + poses[:2, None])

    # What is parked against a wall starts nearer to it than it would go.
    room = min(_ROOM, max(float(floor.clearance(placed(np.array([[x], [z], [heading]]))).min()) - 0.015, 0.01))
    own_room = min(girth(body), float(floor.clearance(np.array([x, z]))[0]) - 0.015)

    def fits(poses: Array) -> Array:
        points = placed(poses)
        free = floor.has_room(points, room).all(0) & floor.has_room(poses[:2], own_room)
        for spot in staying:
            free &= np.hypot(points[0] - spot[0], points[1] - spot[1]).min(0) > _PERSON
            free &= np.hypot(poses[0] - spot[0], poses[1] - spot[1]) > APART + 0.05
        if world.terrain:
            under = [world.level_at((a, level, b)) for a, b in points[:, [0, -1]].reshape(2, -1).T.tolist()]
            free &= (np.abs(np.reshape(under, (2, -1)) - level) < _BUMP).all(0)
        return np.asarray(free)

    middle, reach = float(outline[2].min() + outline[2].max()) / 2, float(high[2])
    gaps = [float(floor.clearance(np.array(goal))[0]), *(math.dist(goal, spot) - _PERSON for spot in staying)]
    has_room = min(gaps) > math.hypot(reach - middle, width) + _ROOM
    lead = middle if has_room else reach
    start = flat(compose(state.frame(ROOT), (vec.column((0.0, 0.0, middle)), quat.identity(1)))[0])
    route = floor.route(start, goal, round(width + _ROOM, 2), round(width + 0.6, 2))
    found = Steering(route, lead, 0.12 if has_room else 0.45, fits).manoeuvres((x, z, heading))
    if found is None:
        remedy = f"Leave a level way at least {2 * (width + _ROOM) + 0.1:.1f} m wide, with room to turn at its corners."
        raise NoPlanError(f"there is no way to push {thing.name} to {what}", remedy)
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
