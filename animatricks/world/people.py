"""The other characters, as far as their doings are settled."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely

from animatricks.animation.anims import CharacterState
from animatricks.animation.contacts import joints_at
from animatricks.animation.locomotion import root_heading, root_position
from animatricks.animation.timeline import (
    HIPS_SHIFT,
    LYING,
    PRESENCE,
    ROOT,
    ROOT_HEADING,
    ROOT_POSITION,
    SITTING,
    STANDING,
    Travel,
    is_simulated,
    presence_at,
    recordings,
)
from animatricks.core.maths import Array, Vec2, Vec3, curves, vec
from animatricks.core.model.body import QUADRUPED, Body
from animatricks.world.navigation import TICK, Track

APART = 0.5  # metres; no two people's middles ever come nearer
FURNITURE_ROOM = 0.26  # metres between a moving chair or door and the middle of anyone else
_SPRAWL = 0.42  # heights of room that someone on the ground needs beyond a person's
_LIMB = 0.07  # metres round its joints
_SEAT_SHARE = 0.75  # of the way from a sitter's feet to the hips, where its middle is


@dataclass(frozen=True, eq=False)
class Person:
    """All but the track describe it as its latest action leaves it."""

    track: Track  # of its middle
    eyes: Vec3
    heading: float
    setback: float = 0.0  # metres from a sitter's feet back to its middle
    state: CharacterState | None = None  # None for one whose animation is given
    posture: str = STANDING
    sprawl: tuple[Vec2, ...] = ()  # the outline of one who lies, kneels or the like, which routes go round
    sprawled_until: float = math.inf

    @property
    def seated(self) -> bool:
        return self.posture == SITTING

    def has_left(self, time: float) -> bool:
        """Whether it is out of the scene from then on, as far as is settled."""
        absent = self.track.absent
        return absent is not None and bool(absent[-1]) and (self.track.gone <= time or bool(absent.all()))

    def place_at(self, time: float) -> Vec2:
        """Even when it is out of sight."""
        x, z = curves.interpolate(self.track.times, self.track.points, np.array([time]))[:, 0].tolist()
        return x, z

    def eyes_at(self, time: float) -> Vec3:
        x, z = np.subtract(self.place_at(time), self.track.last)
        return self.eyes[0] + float(x), self.eyes[1], self.eyes[2] + float(z)


@dataclass(eq=False)
class Blocked(Exception):
    """Others keep an action from being laid out for now. Staging decides who gives way."""

    names: tuple[str, ...] = ()  # those who stand in the way; none if it is only a matter of passers-by
    at_goal: bool = False  # whether they are where it would end
    way: tuple[Vec2, ...] = ()
    facing: float = 0.0  # at the way's end
    partner: str | None = None  # someone who has a part in it, and is still busy

    @staticmethod
    def on(travel: Travel, names: list[str], at_goal: bool) -> Blocked:
        (x0, z0), (x1, z1) = travel.points[-2:]
        facing = math.atan2(x1 - x0, z1 - z0) if travel.end_heading is None else travel.end_heading
        return Blocked(tuple(names), at_goal, travel.points, facing)


def girth(body: Body) -> float:
    """The radius that a walker needs."""
    if body.plan is QUADRUPED:  # its ends swing out in a turn, and it cuts its corners
        return body.marks["leftHip"][0] + 0.4 * body.leg
    return max(body.marks["leftHip"][0], body.joints["leftUpperArm"][0]) + 0.06


def bulk_of(body: Body) -> float:
    """Metres by which it needs more room round its middle than a person does."""
    if body.plan is not QUADRUPED:
        return 0.0
    return max(0.85 * body.marks["leftToeTip"][2], -body.marks["rump"][2]) - APART / 2


def root_path(state: CharacterState, began: float, times: Array) -> tuple[Array, Array]:
    """Position (3, T) and heading (T,) at times from `began` on, as its spans have them, with no blends."""
    origin, heading = state.root_at(began)
    roots, headings = np.repeat(vec.column(origin), len(times), 1), np.full(len(times), heading)
    axes = slice(None, None, 1 if state.performer.has_levels else 2)
    for span in state.root_spans:
        since = times >= span.start
        if span.end > began and ROOT_POSITION in span.channels:
            roots[axes, since] = root_position(state.performer, span, times[since])[axes]
        if span.end > began and ROOT_HEADING in span.channels:
            headings[since] = root_heading(state.performer, span, times[since])[0]
    return roots, headings


def person_after(state: CharacterState, began: float, before: Person | None = None) -> Person:
    """Someone whose action ran from `began` to this moment."""
    times = np.arange(began, max(state.time, began) + TICK, TICK)
    roots, headings = root_path(state, began, times)
    setback = 0.0
    if state.posture == SITTING:
        hips = state.points.get("hips") or state.point_in(ROOT, state.frame("hips")[0])
        setback = max(-_SEAT_SHARE * hips.position[2], 1e-3)
    earlier = before.setback if before else setback
    setbacks = earlier + (setback - earlier) * curves.ramp(times, began, times[-1])
    middles = roots[::2] - setbacks * np.array([np.sin(headings), np.cos(headings)])
    eyes = vec.as_tuple(state.rig.carried("head", state.body.marks["eyes"]))
    has_fallen = state.posture == LYING and is_simulated(state.latest.get("hips"))
    bulk = bulk_of(state.body) + _SPRAWL * state.body.height * has_fallen
    track = Track(began, middles.astype(float), bulk=bulk, heights=roots[1] if state.performer.has_levels else None)
    if PRESENCE in state.latest:
        track = track.with_absence(~presence_at(state.past, times))
    person = Person(track, eyes, state.root[1], setback, state, state.posture, _sprawl(state))
    if not person.sprawl and before and before.sprawl and before.sprawled_until > began:  # it is still getting up
        return replace(person, sprawl=before.sprawl, sprawled_until=min(before.sprawled_until, state.time))
    return person


def _sprawl(state: CharacterState) -> tuple[Vec2, ...]:
    """Of a posture that a contact clip has made."""
    span = state.latest.get(HIPS_SHIFT)
    if state.posture in (STANDING, SITTING) or span is None or is_simulated(span) or not recordings([span]):
        return ()
    outline = shapely.multipoints(joints_at(state, np.array([span.end]))[::2].T).convex_hull.buffer(_LIMB, 1)
    return tuple((round(x, 3), round(z, 3)) for x, z in outline.simplify(_LIMB / 3).exterior.coords[:-1])


def leaving(person: Person, time: float) -> Person:
    """The same, on the understanding that it is out of the way by then."""
    return replace(person, track=replace(person.track, gone=min(time, person.track.gone)))
