"""Who glances at what happens near them.

It is decided after staging, so it changes nobody's timing. It reads only Performances, which the locked have too, so a
character glances alike whether its neighbours are locked or not. Each draw depends on the watcher, the subject and the
time, and on nobody else.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import shapely

from animatricks.animation.locomotion import ground_path, timetable
from animatricks.animation.timeline import (
    GLANCE,
    POSTURE,
    ROOT_POSITION,
    Glance,
    Play,
    Presence,
    Ride,
    Span,
    Travel,
    is_simulated,
    position_of,
    posture_changes,
)
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.body import BIPED
from animatricks.core.model.terrain import Terrain
from animatricks.simulation import Performance, Staged

MEMORY = 9.0  # seconds after it happens for which something has a say in anyone's glances
_RATE = 4  # looks a second at where people are
_LONGEST = 3.5  # seconds from what happens to the end of a glance at it
_SATED = 5.0  # seconds after something catches the eye in which nothing as slight does
_WALKING = 0.4  # metres a second
_STOREY = 1.5  # metres of height between two who are on different floors
_EYES = 1.4  # metres above the floor at which sight lines are tried
_SIGHT = np.linspace(0.1, 0.85, 40)  # shares of the way along one; the end is left out, since it may be in a doorway
_WALL = 0.05  # metres from a sight line, within which something blocks it
_POSTURAL = {POSTURE, position_of("hips")}


@dataclass(frozen=True)
class _Draw:
    """How something draws the eye."""

    within: float  # metres
    chance: float  # at no distance; it falls to half at the edge. The likelier can cut in on the less likely
    delay: tuple[float, float]  # seconds, the least and the most
    seconds: tuple[float, float]  # from the head's setting off to its turning back
    height: float = 1.5  # metres above the floor at which to look
    heard: bool = False  # it need not be in view


_PASSING = _Draw(2.4, 0.62, (0.0, 0.5), (0.9, 1.7))
_ARRIVAL = _Draw(8.0, 0.65, (0.6, 1.6), (1.0, 1.9))
_SETTLING = _Draw(2.0, 0.85, (-0.2, 0.6), (0.9, 1.6), 1.2)  # a change of posture
_FALL = _Draw(12.0, 1.8, (0.25, 0.9), (1.9, 2.6), 0.6, heard=True)
_EVENT = _Draw(7.0, 0.9, (0.25, 1.1), (0.9, 1.7), 0.0, heard=True)
_ACTION = _Draw(0.0, 0.7, (0.6, 1.3), (1.0, 1.8))  # its library says how far


@dataclass(frozen=True, eq=False)
class _Happening:
    tick: int
    draw: _Draw
    subject: str
    path: Array  # (3, ticks)


def glances_in(
    staged: Staged, start: float, end: float, locked: Mapping[str, tuple[Span, ...]]
) -> dict[str, tuple[Span, ...]]:
    """By name, those that may show between two times. `locked` has the spans that a lock's Performances leave out."""
    names = [name for name, each in staged.performers.items() if each.body.plan is BIPED]
    if not names or (len(staged.performances) < 2 and not staged.past_events):
        return {}
    whole = {name: replace(each, spans=locked.get(name, each.spans)) for name, each in staged.performances.items()}
    staged = replace(staged, performances=whole)
    times = np.arange(max(int((start - MEMORY) * _RATE), 0), int((end + _LONGEST) * _RATE) + 2) / _RATE
    paths = {name: _whereabouts(each, staged.world.terrain, times) for name, each in staged.performances.items()}
    places = np.stack([paths[name] for name in names], 1)
    is_walking = {name: vec.length(np.diff(x[::2], prepend=x[::2, :1])) * _RATE > _WALKING for name, x in paths.items()}

    stays = ~np.array([is_walking[name] for name in names])
    pairs = [*_passers(places, stays, paths, is_walking), *_onlookers(places, list(_happenings(staged, paths, times)))]
    drawn = [
        (watcher, what, glance)
        for watcher, what in pairs
        if what.subject != names[watcher]
        and (glance := _glance(staged.performers[names[watcher]].style.seed, places[:, watcher], what, times))
    ]
    spans: dict[str, list[Span]] = {}
    caught: dict[int, list[_Happening]] = {}
    for watcher, what, glance in sorted(_in_view(staged, places, drawn), key=lambda x: (x[1].tick, x[1].subject)):
        recent = (x for x in caught.setdefault(watcher, []) if what.tick - x.tick < _SATED * _RATE)
        if not any(x.draw.chance >= what.draw.chance for x in recent) and start - _LONGEST < glance.began < end + 1:
            spans.setdefault(names[watcher], []).append(Span((GLANCE,), glance.began, glance.began, glance))
        caught[watcher].append(what)
    return {name: tuple(own) for name, own in spans.items()}


def _whereabouts(performance: Performance, terrain: Terrain | None, times: Array) -> Array:
    """Roughly where the root is, (3, T), and NaN while it is out of the scene. A clip's own travel is left out."""
    path, present = np.tile(np.array(performance.origin)[:, None], len(times)), np.ones(len(times), bool)
    own = (span for span in performance.spans if ROOT_POSITION in span.channels or isinstance(span.drive, Presence))
    spans = sorted(own, key=lambda span: span.start)
    moves = [span for span in spans if not isinstance(span.drive, Presence) or span.drive.place]
    firsts = np.searchsorted(times, [span.start for span in moves]).tolist()
    for span, first, after in zip(moves, firsts, [*firsts[1:], len(times)]):
        if first < after:
            path[:, first:after] = _on_span(span, terrain, np.minimum(times[first:after], span.end))
    if terrain:
        path[1] = terrain.near(path[1]).heights(path[0], path[2])
    for span in spans:
        if isinstance(span.drive, Presence):
            present[times >= span.start] = span.drive.present
    return np.where(present, path, np.nan)


def _on_span(span: Span, terrain: Terrain | None, times: Array) -> Array:
    drive = span.drive
    if isinstance(drive, Travel):
        return curves.interpolate(timetable(drive)[0], ground_path(terrain, drive), times - drive.began)
    if isinstance(drive, Ride):
        keys = np.array(drive.keys[:3])
        return curves.interpolate(np.linspace(0, drive.duration, keys.shape[1]), keys, times - drive.began)
    assert isinstance(drive, Play | Presence)
    return vec.column(drive.origin if isinstance(drive, Play) else drive.place or ())


def _happenings(staged: Staged, paths: dict[str, Array], times: Array) -> Iterator[_Happening]:
    """All but people passing."""
    actions, found = staged.scene.library.actions, list[tuple[float, _Draw, str, Array]]()
    for name, performance in staged.performances.items():
        found += [(span.start, x, name, paths[name]) for span in performance.spans if (x := _draw_of(span))]
        changes = posture_changes(span for span in performance.spans if not _POSTURAL.isdisjoint(span.channels[:1]))
        found += [(time, _SETTLING, name, paths[name]) for time, _ in changes]
        found += [
            (action.start, replace(_ACTION, within=entry.noticed), name, paths[name])
            for action in performance.actions
            if (entry := actions.get(action.action)) and entry.noticed
        ]
    for event in staged.past_events:
        for thing in [str(item) for item in event.fact[1:] if item in staged.world.things][:1]:
            path = np.tile(staged.world.middle_of(thing).reshape(3, 1), len(times))
            found.append((event.time, _EVENT, thing, path))
    for time, draw, subject, path in found:
        if times[0] < time <= times[-1]:
            yield _Happening(int(np.searchsorted(times, time)), draw, subject, path)


def _draw_of(span: Span) -> _Draw | None:
    if isinstance(span.drive, Presence):
        return _ARRIVAL if span.drive.present else None
    return _FALL if is_simulated(span) and ROOT_POSITION in span.channels else None


def _near(places: Array, wanted: Array, others: Array, ticks: Array, within: float) -> tuple[Array, Array]:
    """Pairs of a watcher, at places (3, W, T) where `wanted` (W, T), and one of `others` (3, N) at its tick."""
    watchers, own_ticks = np.nonzero(wanted & ~np.isnan(places[0]))
    shown = np.flatnonzero(~np.isnan(others[0]))
    if not len(watchers) or not len(shown):
        return watchers[:0], shown[:0]
    own, others = places[:, watchers, own_ticks], others[:, shown]
    # In the search tree each tick has a strip of floor to itself, so that only those at one time meet.
    strip = np.ptp(np.r_[own[0], others[0]]) + 2 * within
    tree = shapely.STRtree(shapely.points(others[0] + strip * ticks[shown], others[2]))
    watcher, other = tree.query(shapely.points(own[0] + strip * own_ticks, own[2]), "dwithin", within)
    level = np.abs(own[1, watcher] - others[1, other]) < _STOREY
    return watchers[watcher[level]], shown[other[level]]


def _passers(
    places: Array, stays: Array, paths: dict[str, Array], is_walking: dict[str, Array]
) -> Iterator[tuple[int, _Happening]]:
    """When a walker first comes near someone who stays put."""
    names, (subjects, ticks) = list(paths), np.nonzero(list(is_walking.values()))
    walkers = np.stack(list(paths.values()), 1)[:, subjects, ticks]
    watchers, index = _near(places, stays, walkers, ticks, _PASSING.within)
    keys = (watchers * len(names) + subjects[index]) * (places.shape[2] + 1) + ticks[index]
    for each in np.flatnonzero(~np.isin(keys - 1, keys) & (ticks[index] > 1)):
        name = names[subjects[index[each]]]
        yield int(watchers[each]), _Happening(int(ticks[index[each]]), _PASSING, name, paths[name])


def _onlookers(places: Array, happenings: list[_Happening]) -> Iterator[tuple[int, _Happening]]:
    for within in sorted({each.draw.within for each in happenings}):
        own = [each for each in happenings if each.draw.within == within]
        ticks, wanted = np.array([each.tick for each in own]), np.zeros(places.shape[1:], bool)
        wanted[:, ticks] = True
        pairs = _near(places, wanted, np.array([each.path[:, each.tick] for each in own]).T, ticks, within)
        yield from ((int(watcher), own[index]) for watcher, index in zip(*pairs))


def _glance(seed: int, path: Array, what: _Happening, times: Array) -> Glance | None:
    """Of a watcher on a path (3, T), unless it takes no notice."""
    draw, time = what.draw, float(times[what.tick])
    heeds, late, long = hashlib.blake2s(f"{seed} {what.subject} {time} {draw.within}".encode()).digest()[:3]
    distance = float(np.hypot(*(what.path - path)[::2, what.tick]))
    if heeds / 256 >= draw.chance * (1 - distance / draw.within / 2):
        return None
    delay, seconds = (low + (high - low) * x / 255 for (low, high), x in ((draw.delay, late), (draw.seconds, long)))
    keys = what.path[:, what.tick : what.tick + int((delay + seconds) * _RATE) + 2]
    keys = keys[:, : np.r_[np.isnan(keys[0]), True].argmax()] + vec.column((0, draw.height, 0))
    points = tuple(vec.as_tuple(key) for key in keys.T)
    return Glance(time + max(delay, 0.0), seconds, points, tuple(time + np.arange(len(points)) / _RATE), draw.heard)


def _in_view(
    staged: Staged, places: Array, drawn: list[tuple[int, _Happening, Glance]]
) -> list[tuple[int, _Happening, Glance]]:
    """Less those with a wall between."""
    if not drawn:
        return []
    own = np.array([places[:, watcher, what.tick] for watcher, what, _ in drawn]).T[..., None]
    other = np.array([what.path[:, what.tick] for _, what, _ in drawn]).T[..., None]
    lines = own + (other - own) * vec.column((1, 0, 1))[..., None] * _SIGHT + vec.column((0, _EYES, 0))[..., None]
    gaps = staged.world.clearance(lines.reshape(3, -1)).reshape(lines.shape[1:]).min(1)
    return [each for each, gap in zip(drawn, gaps) if gap > _WALL]
