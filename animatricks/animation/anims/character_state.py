"""A character's state at the instant when an Anim starts, which is all that laying one out may depend on.

It is the nominal state: blends have finished, and breathing and footsteps are left out. The solver's blends absorb
the centimetre or so of difference.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, reduce
from typing import Any, Protocol

import numpy as np

from animatricks.animation.anims.nominal_pose import NominalPose, assisted, channels_of, nominal_pose, posed
from animatricks.animation.anims.solids import Solids
from animatricks.animation.clips import Performer, Style, in_manner
from animatricks.animation.ik import (
    TRUNK,
    Frame,
    Rig,
    assist_in,
    between_palms,
    compose,
    handle_position,
    handle_rotation,
    root_frame,
    solve_arm,
    solve_leg,
)
from animatricks.animation.locomotion import home_print, root_heading, root_position
from animatricks.animation.timeline import (
    ARM,
    BOTH_HANDS,
    ELBOW,
    HANDLE_OF,
    LYING,
    NO_ASSIST,
    PRESENCE,
    RIVALS,
    ROOT,
    ROOT_HEADING,
    ROOT_POSITION,
    STANDING,
    THIGHS,
    WEIGHT,
    WORLD,
    Move,
    Part,
    Place,
    Point,
    PostureTracker,
    Presence,
    ReachAssist,
    Release,
    Rotation,
    SetManner,
    SetPosture,
    Span,
    Swivel,
    Timeline,
    Travel,
    WeightShift,
    is_simulated,
    played,
    position_of,
    takes_over,
)
from animatricks.core.errors import NoPlanError, Source
from animatricks.core.maths import Array, Vec2, Vec3, quat, vec
from animatricks.core.model.body import QUADRUPED, Body

_FALLEN = 0.55  # legs: with its hips lower than this, a simulated figure lies on the ground

_WORLD_FRAME = np.zeros((3, 1)), quat.identity(1)
_PLACE_THE_ROOT = {"performer", "origin", "first_heading", "root_spans"}
_NO_SAY_IN_THE_POSE = {
    "source",
    "horizon",
    "rough",
    "tempo",
    "rounds",
    "side",
    "mirrored",
    "partners",
    "setting",
    "manners",
}


class Other(Protocol):
    @property
    def state(self) -> CharacterState | None:
        """As its latest action leaves it. None if its animation is given."""


class Setting(Protocol):
    """What motion may read of its surroundings as an action begins. It is only data: the layers above decide."""

    @property
    def solids(self) -> Solids: ...

    @property
    def people(self) -> Mapping[str, Other]: ...


@dataclass(frozen=True, eq=False)
class CharacterState:
    performer: Performer
    setting: Setting
    time: float
    origin: Vec3  # the root before any of `root_spans`
    first_heading: float
    side: str = "right"  # the working hand
    square: bool = False  # both hands reach alike, so the trunk neither twists nor leans aside for one
    mirrored: bool = False  # whether clips swap left and right
    tempo: float = 1.0  # divides every duration
    manners: tuple[SetManner, ...] = ()  # of the action being laid out
    horizon: float = math.inf  # when an endless Anim may stop
    rounds: int = 1  # of all the repeats that this is inside
    shown: Vec2 = (-math.inf, math.inf)  # the times between which a hand's way round things is worth planning
    rough: bool = False  # only times and places are wanted, and the spans will be thrown away
    feet_taken: bool = False  # by another action, so turns and steps are left out
    source: Source | None = None  # the call being laid out
    root_spans: tuple[Span, ...] = ()  # in a par, these include a sibling's path that is still to come
    latest: Mapping[str, Span] = field(default_factory=dict)  # of each joint and object
    points: Mapping[str, Point] = field(default_factory=dict)  # handles that hold a position
    rotations: Mapping[str, Rotation] = field(default_factory=dict)
    assists: Mapping[str, ReachAssist] = field(default_factory=dict)
    postures: PostureTracker = field(default_factory=PostureTracker)
    partners: Mapping[str, CharacterState] = field(
        default_factory=dict
    )  # others, as their parts in this action leave them
    past: tuple[Span, ...] = ()  # all that has led here, for the few Anims that need the solved pose
    past_since: float = 0.0  # what came before this has been condensed

    def but(self, **changes: Any) -> CharacterState:
        """As `dataclasses.replace`, but far quicker, and keeping the cached poses that still hold."""
        state, known = object.__new__(CharacterState), vars(self) | changes
        object.__setattr__(state, "__dict__", known)
        if not _NO_SAY_IN_THE_POSE.issuperset(changes):
            for name in self._stale_in(state, changes.keys() - _NO_SAY_IN_THE_POSE):
                known.pop(name, None)
        if "_frames" not in known:  # made here, so that all the states that follow from this one share it
            known["_frames"] = {}
        return state

    def _stale_in(self, state: CharacterState, changed: set[str]) -> tuple[str, ...]:
        """The cached properties that do not hold for a state in which these fields differ."""
        earlier = min(self.time, state.time)
        has_moved = not changed.isdisjoint(_PLACE_THE_ROOT) or ("time" in changed and self._still_from >= earlier)
        root = ("root", "rig", "_frames", "_still_from") if has_moved else ()
        return root if changed == {"time"} else (*root, "rig", "_frames", "_nominal")

    @cached_property
    def _frames(self) -> dict[str, Frame]:
        return {}

    @cached_property
    def _still_from(self) -> float:
        return max((span.end for span in self.root_spans), default=-math.inf)

    @property
    def body(self) -> Body:
        return self.performer.body

    @property
    def style(self) -> Style:
        """The one in force."""
        return reduce(in_manner, self.manners, self.performer.style)

    @property
    def weight(self) -> float | None:
        span = self.latest.get(WEIGHT)
        return span.drive.target if span and isinstance(span.drive, WeightShift) else None

    @property
    def is_present(self) -> bool:
        """Whether it is in the scene."""
        span = self.latest.get(PRESENCE)
        return span.drive.present if span and isinstance(span.drive, Presence) else True

    @property
    def posture(self) -> str:
        """A name from the posture graph."""
        return self.postures.posture.name

    @property
    def support(self) -> str:
        """The thing that bears it in that posture; "" for the floor."""
        return self.postures.posture.support

    @property
    def slot(self) -> str:
        """Of that thing; "" if none was named."""
        return self.postures.posture.slot

    def root_at(self, time: float) -> tuple[Vec3, float]:
        position, heading = self.origin, self.first_heading
        if span := self._root_span(ROOT_POSITION, time):
            position = _position_at(self.performer, span, min(time, span.end))
        if span := self._root_span(ROOT_HEADING, time):
            heading = _heading_at(self.performer, span, min(time, span.end))
        if terrain := self.performer.terrain:
            position = position[0], terrain.near(position[1]).under(position), position[2]
        return position, heading

    @property
    def level(self) -> float:
        """For a Travel that sets off now."""
        return self.root[0][1] if self.performer.has_levels else 0.0

    def _root_span(self, channel: str, time: float) -> Span | None:
        return next((x for x in reversed(self.root_spans) if x.start <= time and channel in x.channels), None)

    @cached_property
    def root(self) -> tuple[Vec3, float]:
        """Position and heading."""
        return self.root_at(self.time)

    def frame(self, name: str) -> Frame:
        """The world, the root, a trunk joint or a handle, in the world, as (3, 1) and (4, 1). It is shared."""
        if name == WORLD:
            return _WORLD_FRAME
        if (frame := self._frames.get(name)) is None:
            frame = self._frames[name] = self._frame(name)
        return frame

    def _frame(self, name: str) -> Frame:
        if name == ROOT:
            return _root_frame(*self.root)
        if self.body.plan is QUADRUPED and name not in (*self.body.plan.parents, "gaze"):
            raise NoPlanError(f"a quadruped has no {name.replace('_', ' ')}", "Give it something else to do.")
        if name in ("hips", *TRUNK) and name != "head":
            return self.rig.frame(name)
        if name == BOTH_HANDS:
            return between_palms(self.frame("left_hand"), self.frame("right_hand"))
        if name in THIGHS:
            side = name.removesuffix("UpperLeg")
            foot = self.frame(f"{side}_foot")
            solve_leg(rig := self.rig.copy(), side, foot, quat.rotate(foot[1], vec.X), np.zeros(1))
            return rig.frame(name)
        if name in self.points and name in self.rotations:
            return self.locate(self.points[name]), self.orient(self.rotations[name])
        position, rotation = self._free_frame(name)
        return (
            self.locate(self.points[name]) if name in self.points else position,
            self.orient(self.rotations[name]) if name in self.rotations else rotation,
        )

    def locate(self, point: Point) -> Array:
        return quat.carry(*self.frame(point.frame), vec.column(point.position))

    def orient(self, rotation: Rotation) -> Array:
        return quat.multiply(self.frame(rotation.frame)[1], vec.column(rotation.quaternion))

    def point_in(self, frame: str, position: Array) -> Point:
        origin, rotation = self.frame(frame)
        return Point(vec.as_tuple(quat.rotate(quat.inverse(rotation), position - origin)), frame)

    def rotation_in(self, frame: str, rotation: Array) -> Rotation:
        return Rotation(quat.as_tuple(quat.multiply(quat.inverse(self.frame(frame)[1]), rotation)), frame)

    @cached_property
    def rig(self) -> Rig:
        """It is shared: pose a copy."""
        return self.assisted(self.assists.get("left_hand", NO_ASSIST), self.assists.get("right_hand", NO_ASSIST))

    def assisted(self, *assists: ReachAssist) -> Rig:
        """The trunk with one hand's assist, or both hands'. It is shared too."""
        return assisted(self._nominal, self.root, assists)

    def posed(self, assist: Array, times: Array | None = None) -> Rig:
        """The trunk with each of some assists (7, N), or at earlier `times` in its clips. Arms are not placed."""
        if times is None:
            return posed(self._nominal, self.frame(ROOT), assist)
        places, headings = zip(*(self.root_at(time) for time in times.tolist()))
        return posed(self._nominal, root_frame(np.array(places).T, np.array(headings)), assist, times)

    @cached_property
    def _nominal(self) -> NominalPose:
        spans = tuple(map(self.latest.get, channels_of(self.body.plan)))
        return nominal_pose(self.performer, spans, self.points.get("hips"), self.rotations.get("hips"))

    def _free_frame(self, handle: str) -> Frame:
        """Where a handle is, and how it is turned, as far as it holds neither."""
        side, _, limb = handle.partition("_")
        if handle == "head":
            return self.rig.frame(handle)
        if limb == "hand" and handle in self.points:
            # A free wrist turns with the forearm that took it there.
            rig = self.rig.copy()
            rig.place(ARM[side])
            palm, elbow_out = (self.locate(self.points[handle]), quat.identity(1)), self.assists[handle][ELBOW]
            solve_arm(rig, side, palm, np.ones(1), np.zeros(1), np.array([elbow_out]))
            return rig.palm(side)
        if limb == "hand":
            (rig := self.rig.copy()).place(ARM[side])
            return rig.palm(side)
        if limb == "foot":
            ankle = home_print(self.body, side, 0.0, 0.0, 0.0).x, self.body.joints[f"{side}Foot"][1], 0.0
            return compose(self.frame(ROOT), (vec.column(ankle), quat.identity(1)))
        eyes = self.rig.carried("head", self.body.marks["eyes"])
        return compose((eyes, self.rig.rotations["head"]), (vec.column((0, 0, 2)), quat.identity(1)))

    def letting_go(self, handle: str) -> CharacterState:
        """The same instant if the handle held nothing."""
        return self.but(
            points={key: value for key, value in self.points.items() if key != handle},
            rotations={key: value for key, value in self.rotations.items() if key != handle},
            assists={key: value for key, value in self.assists.items() if key != handle},
        )

    def start_point(self, handle: str, frame: Frame | None = None) -> Point:
        """Where a move of the handle sets out from, parented to the body. Give its `frame` if known."""
        return self.points.get(handle) or self.point_in(_home_frame(handle), (frame or self.frame(handle))[0])

    def start_rotation(self, handle: str, frame: Frame | None = None) -> Rotation:
        return self.rotations.get(handle) or self.rotation_in(_home_frame(handle), (frame or self.frame(handle))[1])

    def along(self, spans: tuple[Span, ...]) -> CharacterState:
        """The same instant, knowing where these spans will take the root."""
        moving = [span for span in spans if ROOT_POSITION in span.channels or ROOT_HEADING in span.channels]
        return self.but(root_spans=(*self.root_spans, *sorted(moving, key=lambda span: span.start))) if moving else self

    def standing_at(self, position: Vec3, heading: float) -> CharacterState:
        """The same instant, with the root at rest there whatever was to move it."""
        here = position[0], position[2]
        still = Travel((here, here), self.time, 0.0, heading, None, True, level=position[1])
        return self.but(root_spans=(Span((ROOT_POSITION, ROOT_HEADING), self.time, self.time, still),))

    def with_parts(self, spans: tuple[Span, ...]) -> CharacterState:
        """The same instant, knowing what these spans have others do."""
        state = self
        for span in sorted(spans, key=lambda span: span.start):
            if isinstance(part := span.drive, Part):
                partner = state.partners.get(part.actor) or self.setting.people[part.actor].state
                assert partner is not None
                partner = partner.but(time=span.start).after(played(span))
                state = state.but(partners={**state.partners, part.actor: partner})
        return state

    def after(self, timeline: Timeline) -> CharacterState:
        if not timeline.spans:
            return self.but(time=timeline.end)
        state = self.with_parts(timeline.spans).along(timeline.spans)
        latest, points, rotations, assists = (
            dict(self.latest),
            dict(self.points),
            dict(self.rotations),
            dict(self.assists),
        )
        postures = self.postures
        for span in sorted(timeline.spans, key=lambda span: span.start):
            drive, handle = span.drive, HANDLE_OF.get(span.channels[0], "")
            if "hips" in span.channels and postures.posture.name == LYING and is_simulated(latest.get("hips")):
                postures = replace(postures, posture=SetPosture(STANDING))  # any clip may get it up after a fall
            postures = postures.after(span)
            if isinstance(drive, Move):
                points[handle] = state.but(time=span.end)._held_point(span, drive)
                assists[handle] = _held_assist(span, drive)
            elif isinstance(drive, Swivel):
                rotations[handle] = state.but(time=span.end)._held_rotation(span, drive)
            elif isinstance(drive, Release) or takes_over(span):
                freed = span.channels if handle else [c for joint in span.channels for c in RIVALS.get(joint, ())]
                for channel in freed:
                    name = HANDLE_OF[channel]
                    for held in (points, assists) if channel == position_of(name) else (rotations,):
                        held.pop(name, None)
            if isinstance(drive, Part):  # what the other takes is no longer in this one's hands
                for channel in (each.channels[0] for each in drive.spans if isinstance(each.drive, Place)):
                    latest.pop(channel, None)
            elif not handle:
                latest.update(dict.fromkeys(span.channels, span))
        state = state.but(
            postures=postures,
            time=timeline.end,
            latest=latest,
            past=self.past + timeline.spans,
            points=points,
            rotations=rotations,
            assists=assists,
        )
        hips = latest.get("hips")
        return state._landed() if hips is not self.latest.get("hips") and is_simulated(hips) else state

    def _landed(self) -> CharacterState:
        """No definition can know the posture in which a simulation will end, or be cut short, so it is measured."""
        is_down = float(self.frame("hips")[0][1, 0]) - self.root[0][1] < _FALLEN * self.body.leg
        return self.but(postures=replace(self.postures, posture=SetPosture(LYING if is_down else STANDING)))

    def _held_point(self, span: Span, move: Move) -> Point:
        if span.end < move.began + move.duration - 1e-9:
            return self.point_in(ROOT, handle_position(span, lambda name, _: self.frame(name), np.array([span.end])))
        return self.point_in(ROOT, self.locate(move.target)) if move.target.frame == WORLD else move.target

    def _held_rotation(self, span: Span, swivel: Swivel) -> Rotation:
        if span.end < swivel.began + swivel.duration - 1e-9:
            midway = handle_rotation(span, lambda name, _: self.frame(name), np.array([span.end]))
            return self.rotation_in(ROOT, midway)
        return self.rotation_in(ROOT, self.orient(swivel.target)) if swivel.target.frame == WORLD else swivel.target


def _held_assist(span: Span, move: Move) -> ReachAssist:
    if span.end >= move.began + move.duration and not move.assist_detour:
        return move.assists[1]
    return tuple(assist_in(span, np.array([span.end]))[:, 0].tolist())


def _home_frame(handle: str) -> str:
    return "hips" if handle.endswith("hand") else ROOT


@lru_cache(maxsize=256)
def _root_frame(position: Vec3, heading: float) -> Frame:
    return root_frame(vec.column(position), np.array([heading]))


@lru_cache(maxsize=256)
def _position_at(performer: Performer, span: Span, time: float) -> Vec3:
    return vec.as_tuple(root_position(performer, span, np.array([time])))


@lru_cache(maxsize=256)
def _heading_at(performer: Performer, span: Span, time: float) -> float:
    return float(root_heading(performer, span, np.array([time]))[0, 0])
