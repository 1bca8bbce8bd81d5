"""What idle poses must fit among: the furniture, the things that stand on it, and the other people."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from animatricks.animation.idling import Obstacle, Others
from animatricks.animation.locomotion import root_heading, root_position
from animatricks.animation.timeline import ROOT_HEADING, ROOT_POSITION, WORLD, Span, presence_at
from animatricks.core.maths import Array, vec
from animatricks.simulation import Staged
from animatricks.world.attachments import SceneGraph

_RATE = 5  # looks a second at where people are
_AWAY = 1e6  # metres, for someone who is out of the scene
_FLAT = 0.008  # metres; a hand lies on anything thinner


def props_at_rest(graph: SceneGraph) -> Iterator[Obstacle]:
    """Each in every place where it ever stands, so that no hand is lying where a cup comes down."""
    for name, thing in graph.world.things.items():
        if thing.spec.portable and thing.bounds[1][1] - thing.bounds[0][1] > _FLAT:
            places = graph.world.places[name], *(place for _, _, place in graph.placings.get(name, []))
            distinct = {place.position: place for place in places if place.frame == WORLD}
            for place in distinct.values():
                yield Obstacle((vec.column(place.position), vec.column(place.rotation)), thing.boxes, bears=False)


def others_in(staged: Staged, start: float, end: float, locked: Mapping[str, tuple[Span, ...]]) -> Others:
    """As each span alone has the root, which is within a few centimetres of the blended path.

    `locked` has the spans that a lock's Performances leave out, so that locking someone changes no neighbour's poses.
    """
    times = np.arange(int(start * _RATE), int(end * _RATE) + 2) / _RATE
    courses = {}
    for name, own in staged.performances.items():
        performer, spans = staged.performers.get(name), locked.get(name, own.spans)
        courses[name] = course = np.tile(np.array([[own.origin[0]], [own.origin[2]], [own.heading]]), len(times))
        for span, during in _in_force(spans, ROOT_POSITION, times):
            course[:2, during] = root_position(performer, span, times[during])[::2]
        for span, during in _in_force(spans, ROOT_HEADING, times):
            course[2:, during] = root_heading(performer, span, times[during])
        course[0, ~presence_at(spans, times)] = _AWAY
    return Others(tuple(courses), times, np.reshape(list(courses.values()), (-1, 3, len(times))))


def _in_force(spans: tuple[Span, ...], channel: str, times: Array) -> Iterator[tuple[Span, slice]]:
    own = sorted((span for span in spans if channel in span.channels), key=lambda span: span.start)
    firsts = np.searchsorted(times, [span.start for span in own]).tolist()
    return ((span, slice(a, b)) for span, a, b in zip(own, firsts, [*firsts[1:], len(times)]) if a < b)
