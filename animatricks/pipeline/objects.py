"""The set and its props, baked in world space."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.ik import Frame, compose, palm_frame, relative, root_frame
from animatricks.animation.timeline import PROP, ROOT, WORLD, Place, Span
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import BIPED, SIDES, Body, RigPose
from animatricks.core.model.mesh import Material, Mesh, Model, linear_colour
from animatricks.core.model.shot import Entity
from animatricks.core.model.skeleton import Curves, Skeleton
from animatricks.library import object_model
from animatricks.simulation import Performance
from animatricks.world import Thing, World, as_frame, grips_of

Placing = tuple[str, Span, Place]  # who does it, and the span with its drive

UNDERLAY = 0.002  # metres below a set's floor, so that the two do not flicker
_GROUND_MARGIN = 3.0  # metres of floor beyond everything on it


@dataclass(frozen=True, eq=False)
class Carrier:
    """What a character can carry things in, at `instants`: its root, and if it has them, its palms."""

    instants: Array
    frames: dict[str, Frame]

    @staticmethod
    def of(body: Body, instants: Array, pose: RigPose) -> Carrier:
        frames = {ROOT: root_frame(pose.root, pose.heading)}
        for side in SIDES if body.plan is BIPED else ():
            frames[f"{side}_hand"] = palm_frame(
                body, side, pose.positions[f"{side}Hand"], pose.rotations[f"{side}Hand"]
            )
        return Carrier(instants, frames)

    def frame(self, name: str, times: Array) -> Frame:
        if name == WORLD:
            return np.zeros((3, len(times))), quat.identity(len(times))
        position, rotation = self.frames[name]
        return curves.interpolate(self.instants, position, times), curves.interpolate_rotations(
            self.instants, rotation, times
        )

    def as_rows(self) -> Array:
        """The instants, and then each frame's position and rotation."""
        return np.vstack([self.instants, *(part for frame in self.frames.values() for part in frame)])

    @staticmethod
    def from_rows(rows: Array) -> Carrier:
        frames = rows[1:].reshape(-1, 7, rows.shape[1])
        return Carrier(rows[0], {name: (x[:3], x[3:]) for name, x in zip((ROOT, "left_hand", "right_hand"), frames)})


def placings_in(performances: Iterable[Performance]) -> list[Placing]:
    found = [
        (each.actor, span, span.drive) for each in performances for span in each.spans if isinstance(span.drive, Place)
    ]
    return sorted(found, key=lambda placing: placing[1].start)


def object_probes(performances: Sequence[Performance]) -> dict[str, list[float]]:
    """The times at which things come into and leave each character's hands."""
    probes: dict[str, list[float]] = {each.actor: [] for each in performances}
    holders: dict[str, str] = {}
    for actor, span, _ in placings_in(performances):
        for each in {actor, holders.get(span.channels[0], actor)}:
            probes[each].append(span.start)
        holders[span.channels[0]] = actor
    return probes


def _eased(start: Frame, place: Place, elapsed: Array) -> Frame:
    """From one pose to the place's, both in the place's frame."""
    share = curves.minimum_jerk(elapsed / max(place.blend, 1e-6))
    position, rotation = as_frame(place)
    return start[0] + (position - start[0]) * share, quat.slerp(start[1], rotation, share)


def _skeleton(names: Sequence[str], translations: Array) -> Skeleton:
    count = len(names)
    return Skeleton(tuple(names), (-1,) * count, translations, quat.identity(count), np.ones((3, count)))


def placings_of(name: str, performances: Iterable[Performance]) -> list[Placing]:
    placings = placings_in(each for each in performances if name in each.objects)
    return [placing for placing in placings if placing[1].channels == (PROP + name,)]


def object_path(now: Frame, placings: Sequence[Placing], carriers: Mapping[str, Carrier], times: Array) -> Frame:
    """From where it starts, at each of the times; or once, if it is never placed."""
    position, rotation = (np.repeat(part, len(times) if placings else 1, 1) for part in now)
    for (actor, span, place), until in zip(placings, [*(later.start for _, later, _ in placings[1:]), np.inf]):
        inside = (times >= span.start) & (times < until)
        wanted = np.r_[span.start, times[inside], until if until < np.inf else span.start]
        carrier = carriers[actor].frame(place.frame, wanted)
        local = _eased(relative((carrier[0][:, :1], carrier[1][:, :1]), now), place, wanted - span.start)
        moved = compose(carrier, local)
        position[:, inside], rotation[:, inside] = moved[0][:, 1:-1], moved[1][:, 1:-1]
        now = moved[0][:, -1:], moved[1][:, -1:]
    return position, rotation


def _grip_path(thing: Thing, placings: Sequence[Placing], times: Array) -> Array:
    """In its own space, the grip that was last taken, or the first to be."""
    grip = np.repeat(grips_of(thing, "right").palm(0)[0], len(times) if placings else 1, 1)
    taken, holder = False, None
    for actor, span, place in placings:
        if place.frame.endswith("_hand") and holder != actor:
            meant = relative(as_frame(place), (np.zeros((3, 1)), quat.identity(1)))[0]
            grip[:, (times >= span.start - 0.5) | (not taken)] = meant
            taken = True
        holder = None if place.frame == WORLD else actor
    return grip


def object_entity(
    world: World, name: str, performances: Sequence[Performance], carriers: Mapping[str, Carrier], times: Array
) -> Entity:
    thing, placings = world.things[name], placings_of(name, performances)
    model = object_model(thing.spec, colour=thing.colour)
    position, rotation = object_path(world.frame(name), placings, carriers, times)
    if not (thing.spec.portable or thing.spec.grips):
        return Entity(thing.name, "object", model, position, quat.unroll(rotation))
    grip = _grip_path(thing, placings, times)
    skeleton = _skeleton([*model.skeleton.names, f"{thing.name} grip"], np.c_[model.skeleton.translations, grip[:, :1]])
    moving = Curves(translations={1: grip} if np.ptp(grip, axis=1).any() else {})
    return Entity(
        thing.name, "object", Model(skeleton, model.meshes), position, quat.unroll(rotation), 1.0, moving, {"grip": 1}
    )


def ground_entity(points: Array, taken_names: set[str], own: tuple[Mesh, ...]) -> Entity:
    """A set's `own` floor, if that is under all the points (3, N). Otherwise a flat one too, in whole metres."""
    points = points.round(4)  # people stand on whole metres, where a lock's rounding must not resize the floor
    (x0, z0), (x1, z1) = np.floor(points[::2].min(1) - _GROUND_MARGIN), np.ceil(points[::2].max(1) + _GROUND_MARGIN)
    corners = np.array([[x0, 0, z0], [x0, 0, z1], [x1, 0, z1], [x1, 0, z0]], np.float32)
    normals = np.tile(np.array(vec.Y, np.float32), (4, 1))
    mesh = Mesh(
        "floor", 0, corners, np.array([[0, 1, 2], [0, 2, 3]]), Material("floor", linear_colour("#c9c7c2")), normals
    )
    meshes: tuple[Mesh, ...] = (mesh,)
    if own:
        laid = np.concatenate([each.positions for each in own])[:, ::2]
        inside = (laid.min(0) <= points[::2].min(1)).all() and (laid.max(0) >= points[::2].max(1)).all()
        meshes = own if inside else (*own, replace(mesh, positions=corners - np.array([0, UNDERLAY, 0], np.float32)))
    name = "ground"
    while name in taken_names:
        name += "_"
    return Entity(
        name, "ground", Model(_skeleton(["floor"], np.zeros((3, 1))), meshes), np.zeros((3, 1)), quat.identity(1)
    )
