"""The scene graph at one instant: a thing that rests on or in another is its child, and goes where that goes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.timeline import WORLD, Place
from animatricks.core.maths import quat, vec


def as_frame(place: Place) -> Frame:
    return np.array(place.position)[:, None], np.array(place.rotation)[:, None]


def at_frame(frame: Frame, support: str | None) -> Place:
    return Place(WORLD, vec.as_tuple(frame[0]), quat.as_tuple(frame[1]), 0.0, support)


def offset_frame(place: Place) -> Frame | None:
    """Its pose in its support's frame, if it records one."""
    return place.offset and (np.array(place.offset[0])[:, None], np.array(place.offset[1])[:, None])


def supports(places: Mapping[str, Place], name: str) -> Iterator[str]:
    """What a thing rests on, what that rests on, and so on down."""
    while (below := places[name].support) is not None and below in places:
        yield (name := below)


def load_of(places: Mapping[str, Place], name: str) -> list[str]:
    """All that rests on a thing, directly or not, parents first."""
    load = [name]
    for parent in load:  # which grows
        load += [child for child, place in places.items() if place.support == parent and child != name]
    return load[1:]


def move(places: dict[str, Place], name: str, place: Place) -> None:
    """Put a thing at a place in the world, and take its load along."""
    before, places[name] = places[name], place
    if (before.position, before.rotation) == (place.position, place.rotation):
        return
    for child in load_of(places, name):
        carried = compose(as_frame(place), relative(as_frame(before), as_frame(places[child])))
        places[child] = at_frame(carried, places[child].support)


def attached(places: Mapping[str, Place], place: Place) -> Place:
    """A place in the world, with its offset from its support recorded."""
    if place.support is None:
        return place
    position, rotation = relative(as_frame(places[place.support]), as_frame(place))
    return replace(place, offset=(vec.as_tuple(position), quat.as_tuple(rotation)))
