"""The scene graph through time. This is the one place where a thing's path in the world is resolved."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from animatricks.animation.ik import Frame, between_palms, compose, palm_frame, relative, root_frame
from animatricks.animation.timeline import BOTH_HANDS, PROP, ROOT, WORLD, Place, Span
from animatricks.core.maths import Array, curves, quat
from animatricks.core.model.body import BIPED, SIDES, Body, RigPose
from animatricks.world.attachments.rolling import on_its_wheels
from animatricks.world.graph import as_frame, offset_frame
from animatricks.world.state import World

Placing = tuple[str, Span, Place]  # who does it, and the span with its drive


@dataclass(frozen=True, eq=False)
class Carrier:
    """A character's sockets at `instants`: its root, and if it has them, its palms."""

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
        if name == BOTH_HANDS:
            return between_palms(self.frame("left_hand", times), self.frame("right_hand", times))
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


def placings_in(spans: Mapping[str, Iterable[Span]]) -> list[Placing]:
    """From each character's spans, in order."""
    found = [(actor, x, x.drive) for actor, own in spans.items() for x in own if isinstance(x.drive, Place)]
    return sorted(found, key=lambda placing: placing[1].start)


def _eased(start: Frame, target: Frame, place: Place, elapsed: Array) -> Frame:
    share = place.share_after(elapsed)
    return start[0] + (target[0] - start[0]) * share, quat.slerp(start[1], target[1], share)


def _column(frame: Frame, index: int) -> Frame:
    return frame[0][:, index, None], frame[1][:, index, None]


@dataclass(frozen=True, eq=False)
class SceneGraph:
    """Each thing hangs from one socket at a time: the world, another thing, or a character's root or hands."""

    world: World  # as the scene opens
    placings: Mapping[str, list[Placing]]  # by thing, in order
    carriers: Mapping[str, Carrier]  # by character
    _starts: dict[tuple[str, int], Frame] = field(default_factory=dict)

    @staticmethod
    def of(world: World, spans: Mapping[str, Iterable[Span]], carriers: Mapping[str, Carrier]) -> SceneGraph:
        placings: dict[str, list[Placing]] = {}
        for placing in placings_in(spans):
            placings.setdefault(placing[1].channels[0].removeprefix(PROP), []).append(placing)
        return SceneGraph(world, placings, carriers)

    def moves(self, name: str | None) -> bool:
        if name is None or name not in self.world.places:
            return False
        return name in self.placings or self.moves(self.world.places[name].support)

    def bearers(self, name: str) -> set[tuple[str, str]]:
        """The characters' sockets, as (character, frame), that its path depends on."""
        names, found = [name], set()
        for each in names:  # which grows
            own = self.placings.get(each, [])
            found |= {(actor, place.frame) for actor, _, place in own if place.frame != WORLD}
            below = (place.support for place in (self.world.places[each], *(placing[2] for placing in own)))
            names += {x for x in below if x and x in self.world.places and x not in names}
        return found

    def path(self, name: str, times: Array) -> Frame:
        """In the world, (3, T) and (4, T); or once, if it never moves."""
        if not self.moves(name):
            return self.world.frame(name)
        position, rotation = (np.repeat(part, len(times), 1) for part in self.world.frame(name))
        indices = np.searchsorted([span.start for _, span, _ in self.placings.get(name, [])], times, "right") - 1
        for index in np.unique(indices).tolist():
            inside = indices == index
            position[:, inside], rotation[:, inside] = self._under(name, index, times[inside])
        return position, rotation

    def is_hidden(self, name: str, times: Array, hidden: Mapping[str, Array]) -> Array:
        """(T,): whether it is carried by, or rests on what is carried by, a character who is `hidden` (T,) then."""
        placings, result = self.placings.get(name, []), np.zeros(len(times), bool)
        indices = np.searchsorted([span.start for _, span, _ in placings], times, "right") - 1
        for index in np.unique(indices).tolist():
            inside = indices == index
            actor, _, place = placings[index] if index >= 0 else ("", None, self.world.places[name])
            if place.frame != WORLD:
                result[inside] = hidden[actor][inside] if actor in hidden else False
            elif place.support and self.moves(place.support):
                result[inside] = self.is_hidden(place.support, times[inside], {k: x[inside] for k, x in hidden.items()})
        return result

    def _under(self, name: str, index: int, times: Array) -> Frame:
        """As one of its placings has it, or with -1, as the scene has."""
        if index < 0:
            support = self.world.places[name].support
            if support is None or not self.moves(support):
                return self.world.frame(name)
            return compose(self.path(support, times), relative(self.world.frame(support), self.world.frame(name)))
        actor, span, place = self.placings[name][index]
        start, wanted = self._start(name, index), np.r_[span.start, times]
        if place.frame != WORLD:
            socket, target = self.carriers[actor].frame(place.frame, wanted), as_frame(place)
        elif place.support and self.moves(place.support):
            socket = self.path(place.support, wanted)
            target = offset_frame(place) or relative(_column(socket, 0), as_frame(place))
        else:
            return _eased(start, as_frame(place), place, times - span.start)
        moved = compose(socket, _eased(relative(_column(socket, 0), start), target, place, wanted - span.start))
        if place.frame == ROOT:
            moved = on_its_wheels(self.world, name, moved, wanted - span.start)
        return moved[0][:, 1:], moved[1][:, 1:]

    def _start(self, name: str, index: int) -> Frame:
        """Where it is as a placing begins. They are found in order, so that a long list does not recurse deeply."""
        if (name, index) not in self._starts:
            for each, (_, span, _) in enumerate(self.placings[name][: index + 1]):
                if (name, each) not in self._starts:
                    self._starts[name, each] = self._under(name, each - 1, np.array([span.start]))
        return self._starts[name, index]
