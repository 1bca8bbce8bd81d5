"""Compartments: where things lie inside an object, and what must stay off its lid."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.timeline import ROOT
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.library.objects import Compartment
from animatricks.world.joints import owner_of, part_key, part_named
from animatricks.world.placing.surfaces import find_free_spot
from animatricks.world.standing import Stand, best_stand
from animatricks.world.state import World
from animatricks.world.things import Thing, flat

_EASY, _STRETCH = 0.95, 1.1  # arms from the feet that a dip reaches with ease, and at the most from a squat
_HAND_ROOM = 0.1  # metres between a wall and the middle of a thing
_SQUATTING, _KNEES = 0.3, 0.42  # body heights below which it takes a squat; legs that the knees then need ahead
_SLANT, _DEEPEST = 0.55, 0.7  # more of that for each metre that a forearm goes down; metres beyond which it is a shelf
_STEEP = math.radians(58)  # of the fingers, down from level
# From the palm, in lengths from there to a straight fingertip: the top of a bulky thing, and the pinched fingertips.
_PINCHED, _FINGERTIPS = (0.0, -0.23, 0.34), (0.0, -0.55, 0.68)
_RESTING = 0.03  # metres between a lid and what stands on it
# The costs of a place to stand: for each arm beyond an easy reach, and beyond a squat's; and for each metre of walking,
# of room that the knees lack, and of room that the arm lacks over the rim. Then what is taken off for staying put.
_FAR, _TOO_FAR, _WALK, _CRAMPED_KNEES, _BLOCKED_ARM, _STAYING = 2.5, 12, 1.2, 10, 60, 0.3
_OVER_THE_RIM, _ARM_ROOM = 0.12, 0.08  # metres: the arm's height above it, and what the arm needs round it


def compartments_of(world: World, container: str) -> dict[str, tuple[str, tuple[Compartment, ...]]]:
    """By the key of the joint that closes them, or else the container's: the key of their support, and the floors."""
    key, spec = container.lower(), world.thing(container).spec
    found = {}
    for joint in (None, *spec.joints):
        part = part_key(key, joint) if joint else key
        if joint and (own := world.things[part].spec.inside):
            found[part] = part, own
        elif floors := tuple(each for each in spec.inside if each.behind == joint):
            found[part] = key, floors
    return found


def spot_in(world: World, name: str, support: str, floors: Sequence[Compartment], across: bool = False) -> Vec3:
    """A place for a thing on one of some floors. It is towards the front, with room round it for a hand."""
    rim, wanted = float(world.things[support].boxes[1, 1].max()), []
    for floor in floors:
        room = max(_HAND_ROOM, 0.0 if floor.behind and rim > floor.at[1] + _DEEPEST else _SLANT * (rim - floor.at[1]))
        wanted.append(np.add(floor.at, (0, 0, max(floor.size[1] / 2 - room, 0))))
    middles = world.point_on(support, np.array(wanted).T)

    def effort(places: Array) -> Array:
        return np.asarray(vec.length(places[:, None] - middles[..., None]).min(0).clip(0, 1))

    return find_free_spot(world, name, support, effort, (), across, floors)[0]


def rim_round(world: World, place: Array) -> float:
    """Metres from a place (3, 1) in a compartment up to its rim. 0 elsewhere, and where it is reached from the side."""
    for name in world.index.surfaces_near(world.things, world.places, *place[::2, 0].tolist()):
        if (thing := world.things[name]).spec.inside and math.dist(
            world.places[name].position, place[:, 0]
        ) < thing.radius:
            x, y, z = relative(world.frame(name), (place, quat.identity(1)))[0][:, 0].tolist()
            for floor in thing.spec.inside:
                is_over = abs(x - floor.at[0]) <= floor.size[0] / 2 and abs(z - floor.at[2]) <= floor.size[1] / 2
                depth = float(thing.boxes[1, 1].max()) - y
                if is_over and y > floor.at[1] - _RESTING and depth > _RESTING:
                    column = place + vec.stack(0.0, np.arange(_RESTING, depth + _RESTING, 0.01), 0.0)
                    return depth if world.clearance(column).min() > 0.01 else 0.0
    return 0.0


def stand_at_rim(world: World, state: CharacterState, place: Array) -> Stand:
    """Close, with room for the knees if it is low, and not behind the lid. Here has the advantage."""
    world, body, here = world.on_level_at(place), state.body, np.array(flat(state.root[0]))[:, None]
    headings, metres = (
        x.ravel() for x in np.meshgrid(np.arange(32) * math.tau / 32, body.arm * np.arange(0.6, 1.8, 0.08))
    )
    places = np.c_[place[::2] - metres * np.array([np.sin(headings), np.cos(headings)]), here]
    ways = place[::2] - places
    cost = _FAR * (vec.length(ways) / body.arm - _EASY).clip(0) + _WALK * vec.length(places - here)
    cost[-1] -= _STAYING
    is_low = float(place[1, 0]) - world.level_at(place) < _SQUATTING * body.height
    cost += _TOO_FAR * is_low * (vec.length(ways) / body.arm - _STRETCH).clip(0)
    cost += _CRAMPED_KNEES * is_low * (_KNEES * body.leg - world.floor().clearance(places)).clip(0)
    x, z = places[:, None] + ways[:, None] * np.linspace(0.3, 0.85, 24)[:, None]
    over = vec.stack(x, float(place[1, 0]) + rim_round(world, place) + _OVER_THE_RIM, z)
    cost += _BLOCKED_ARM * (_ARM_ROOM - world.clearance(over.reshape(3, -1)).reshape(x.shape).min(0)).clip(0)
    return best_stand(world, state, places, np.arctan2(*ways), cost, "the container")


def overhand_palm(state: CharacterState, thing: Thing, pose: Frame) -> Frame:
    """The working hand's frame as it holds a thing at a pose by the fingertips, from above."""
    shoulder = state.frame(ROOT)[0] + vec.turn(vec.column(state.body.joints[f"{state.side}UpperArm"]), state.root[1])
    rotation = quat.from_euler([vec.heading_of(pose[0] - shoulder), _STEEP, 0.0], "YXZ")
    top = compose(pose, (vec.column((thing.middle[0], thing.bounds[1][1], thing.middle[2])), quat.identity(1)))[0]
    # A thin thing is held nearer the fingertips, which would otherwise go through the floor that it lies on.
    fingers = math.dist(*(state.body.marks[f"{state.side}{mark}"] for mark in ("Palm", "Fingertip")))
    deep, tips = (fingers * quat.rotate(rotation, vec.column(point)) for point in (_PINCHED, _FINGERTIPS))
    thinness = (1 - (top[1] - pose[0][1]) / (deep[1] - tips[1])).clip(0, 1)
    return top - deep - thinness * (tips - deep), rotation


def check_uncovered(world: World, name: str) -> None:
    """Refuses a lid that something stands on."""
    key, part = part_named(world, name)
    if not part.is_hinged or world.joint_value(key):
        return
    for other in world.places.on(owner_of(world, key)):
        if not world.things[other].part and other not in world.carried:
            at = relative(world.frame(key), world.frame(other))[0][:, 0]
            if np.array_equal(at.clip(*part.slab)[::2], at[::2]) and abs(at[1] - part.slab[1, 1]) < _RESTING:
                cause = f"{world.things[other].name} stands on {world.things[key].name}"
                raise NoPlanError(cause, "Have it put somewhere else first.")
