"""The scene graph at one instant: a thing that rests on or in another is its child, and goes where that goes."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import compress

import numpy as np

from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.timeline import WORLD, Place
from animatricks.core.maths import quat, vec
from animatricks.world.by_name import ByName


class Places(ByName[Place]):
    """Where each thing is, indexed by what it rests on."""

    def __init__(self, places: Mapping[str, Place] | None = None) -> None:
        self._by_name: dict[str, Place] = {}
        self._children: dict[str, tuple[str, ...]] = {}
        self.update(places or {})

    def __setitem__(self, name: str, place: Place) -> None:
        self._hang(name, place.support)
        self._by_name[name] = place

    def __delitem__(self, name: str) -> None:
        self._hang(name, None)
        del self._by_name[name]

    def copy(self) -> Places:
        other = object.__new__(Places)
        other._by_name, other._children = self._by_name.copy(), self._children.copy()
        return other

    def updated(self, places: Mapping[str, Place]) -> Places:
        """A copy with these things there. Their loads stay behind."""
        (other := self.copy()).update(places)
        return other

    def on(self, support: str) -> tuple[str, ...]:
        """What rests directly on or in a thing, by name."""
        return self._children.get(support, ())

    def moved_since(self, earlier: Places) -> list[str] | None:
        """None if the other has other things, as it may while the set is being built."""
        if list(self._by_name) != list(earlier._by_name):
            return None
        return list(compress(self._by_name, map(operator.is_not, self.values(), earlier.values())))

    def _hang(self, name: str, support: str | None) -> None:
        if support == (before := self._by_name[name].support if name in self._by_name else None):
            return
        if before is not None:
            self._children[before] = tuple(each for each in self.on(before) if each != name)
        if support is not None:
            self._children[support] = tuple(sorted((*self.on(support), name)))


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


def load_of(places: Places, name: str) -> list[str]:
    """All that rests on a thing, directly or not, parents first."""
    load = [name]
    for parent in load:  # which grows
        load += [child for child in places.on(parent) if child != name]
    return load[1:]


def move(places: Places, name: str, place: Place) -> None:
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
