"""Which things each hand of a character is on, when, and how it lies on them."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from animatricks.animation.grasping import Grasp, GraspKey, Surface
from animatricks.animation.ik import Frame, compose, relative
from animatricks.animation.timeline import BOTH_HANDS, ROOT, WORLD, Place, Span
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES
from animatricks.world import as_frame
from animatricks.world.attachments import Carrier, Placing, SceneGraph
from animatricks.world.holding import surface_of

_RATE = 10  # looks a second at a hand that a thing does not hang from
_ON = 0.06  # metres from a thing's boxes, within which a palm may be on it
_TOUCHING = 0.04  # and from its mesh
_SLIPPING = 0.1  # m/s over the thing, above which the hand is only passing
_MOVED, _TURNED = 0.012, 0.25  # metres and radians, after which the fingers are closed anew
_SHORTEST = 3  # looks for which it must stay
_ARRIVING = 0.08  # seconds after those, at which the fingers have closed
_LETTING_GO = 0.2  # seconds before the hand leaves, at which the fingers begin to open
_AROUND = 1.0  # seconds before and after furniture moves, in which a hand may be on it
_ORIGIN: Frame = np.zeros((3, 1)), quat.identity(1)

Spell = list[tuple[Span, Place]]  # one character's placings of a thing in one socket, one after another


def grasps_of(graph: SceneGraph, actor: str, carrier: Carrier, first: float, last: float) -> list[Grasp]:
    """Those between two times. Of other characters, the graph need know only the roots that move furniture."""
    grasps = list[Grasp]()
    for name in graph.placings:
        thing = graph.world.things[name]
        for spell, end in _spells(graph, name, actor):
            start, socket = spell[0][0].start, spell[0][1].frame
            if start > last + _AROUND or end < first - _AROUND:
                continue
            surface = surface_of(graph.world.things[thing.owner or name], thing.part.name if thing.part else None)
            if socket in (WORLD, ROOT):
                if not thing.spec.portable and all(x == ROOT and by in graph.carriers for by, x in graph.bearers(name)):
                    times = _looks(max(start - _AROUND, first), min(end + _AROUND, last))
                    grasps += _touches(surface, False, SIDES, carrier, times, graph.path(name, times))
                continue
            if socket != BOTH_HANDS:
                keys = _keys(spell, graph.placings[name])
                grasps.append(Grasp(socket.removesuffix("_hand"), surface, keys, end, True))
            if len(times := _looks(max(start, first), min(end, last))):
                path = compose(carrier.frame(socket, times), _in_socket(spell, times))
                grasps += _touches(
                    surface, True, tuple(x for x in SIDES if f"{x}_hand" != socket), carrier, times, path
                )
    return grasps


def _keys(spell: Spell, placings: list[Placing]) -> tuple[GraspKey, ...]:
    """A thing rests on something as it is taken from the world, and as it is put back."""
    first = next(index for index, (_, span, _) in enumerate(placings) if span is spell[0][0])
    sockets = [placings[first - 1][2].frame if first else WORLD]
    sockets += [place.frame for _, _, place in placings[first : first + len(spell) + 1]]
    return tuple(
        GraspKey(span.start, span.start + place.blend, relative(as_frame(place), _ORIGIN), WORLD in sockets[n : n + 3])
        for n, (span, place) in enumerate(spell)
    )


def _looks(first: float, last: float) -> Array:
    return np.arange(math.ceil(first * _RATE), math.floor(last * _RATE) + 1) / _RATE


def _spells(graph: SceneGraph, name: str, actor: str) -> Iterator[tuple[Spell, float]]:
    """Each with its end. In the world, that is when the thing comes to rest."""
    spell: Spell = []
    placings = graph.placings[name]
    for (who, span, place), later in zip(placings, [*placings[1:], None]):
        if who == actor:
            spell.append((span, place))
            end = later[1].start if later else math.inf
            rests = span.start + place.blend if place.frame == WORLD else math.inf
            if not later or (later[0], later[2].frame) != (actor, place.frame) or end > rests + 2 * _AROUND:
                yield spell, min(end, rests)
                spell = []


def _in_socket(spell: Spell, times: Array) -> Frame:
    index = np.searchsorted([span.start for span, _ in spell], times + 1e-6) - 1
    positions, rotations = (np.concatenate(parts, 1) for parts in zip(*(as_frame(place) for _, place in spell)))
    return positions[:, index], rotations[:, index]


def _touches(
    surface: Surface, is_carried: bool, sides: tuple[str, ...], carrier: Carrier, times: Array, path: Frame
) -> Iterator[Grasp]:
    """Wherever one of these hands stays on a thing that is on this path."""
    for side in sides if len(times) >= _SHORTEST else ():
        position, rotation = relative(path, carrier.frame(f"{side}_hand", times))
        is_near = vec.gaps_to_boxes(position, np.array(surface.bounds)[..., None], _ON) < _ON
        steps = vec.length(np.diff(position)) * _RATE
        is_still = np.minimum(np.r_[np.inf, steps], np.r_[steps, np.inf]) < _SLIPPING
        for first, after in curves.runs(is_near & is_still):
            middle = position[:, (first + after) // 2]
            if after - first < _SHORTEST or surface.field_near(middle).at(middle[:, None])[0] > _TOUCHING:
                continue
            at = np.array([first + _SHORTEST - 1])
            closed = float(times[at[0]]) + _ARRIVING
            keys = [GraspKey(closed, closed, (position[:, at], rotation[:, at]))]
            while len(changed := _changed(keys[-1], (position, rotation), times, after - 1)):
                at = changed[:1]
                keys.append(GraspKey(keys[-1].end, float(times[at[0]]), (position[:, at], rotation[:, at])))
            end = max(float(times[after - 1]) - _LETTING_GO, keys[0].start)
            yield Grasp(side, surface, tuple(keys), end, is_carried)


def _changed(key: GraspKey, palms: Frame, times: Array, after: int) -> Array:
    """The looks since a key, and before `after`, at which the palm lies otherwise."""
    differs = (vec.length(palms[0] - key.palm[0]) > _MOVED) | (quat.angle_between(palms[1], key.palm[1]) > _TURNED)
    return np.flatnonzero((differs & (times > key.end + _SHORTEST / _RATE))[:after])
