"""A character's state at the instant when an Anim starts, which is all that laying one out may depend on.

It is the nominal state: blends have finished, and breathing and footsteps are left out. The solver's blends absorb
the centimetre or so of difference.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from animatricks.errors import NoPlanError, Source
from animatricks.maths import Array, Vec3, quat, vec
from animatricks.model.body import QUADRUPED, SIDES, Body
from animatricks.motion import handles, root
from animatricks.motion.channels import (
    ARM,
    HANDLE_OF,
    HIPS_SHIFT,
    LEG,
    RIVALS,
    ROOT_HEADING,
    ROOT_POSITION,
    position_of,
)
from animatricks.motion.footsteps import home_print
from animatricks.motion.ik import solve_arm, solve_leg
from animatricks.motion.layering import played
from animatricks.motion.performer import Performer
from animatricks.motion.rig import (
    FORE_TRUNK,
    TRUNK,
    Frame,
    Rig,
    both_helps,
    compose,
    helped_hips,
    relative,
    root_frame,
    shifted_hips,
)
from animatricks.motion.spans import (
    ELBOW,
    NO_HELP,
    Help,
    Move,
    Part,
    Passage,
    Place,
    Play,
    Release,
    Span,
    Swivel,
    Travel,
    takes_over,
)
from animatricks.motion.values import ROOT, THIGHS, WORLD, Point, Rotation


class Setting(Protocol):
    def clearance(self, points: Array) -> Array:
        """Each point's (3, N) distance from the nearest thing that a hand must not pass through; negative inside."""

    def paced(self, moment: Moment, travel: Travel) -> Travel:
        """The travel as the ground and other people allow it."""

    def partner(self, moment: Moment, name: str) -> Moment:
        """Another character's state at the same instant."""


@dataclass(frozen=True, eq=False)
class Moment:
    performer: Performer
    setting: Setting
    time: float
    origin: Vec3  # the root before any of `root_spans`
    first_heading: float
    side: str = "right"  # the working hand
    mirrored: bool = False  # whether clips swap left and right
    tempo: float = 1.0  # divides every duration
    horizon: float = math.inf  # when an endless Anim may stop
    source: Source | None = None  # the call being laid out
    root_spans: tuple[Span, ...] = ()  # in a par, these include a sibling's path that is still to come
    latest: Mapping[str, Span] = field(default_factory=dict)  # of each joint and object
    points: Mapping[str, Point] = field(default_factory=dict)  # handles that hold a position
    rotations: Mapping[str, Rotation] = field(default_factory=dict)
    helps: Mapping[str, Help] = field(default_factory=dict)
    partners: Mapping[str, Moment] = field(default_factory=dict)  # others, as their parts in this action leave them

    @property
    def body(self) -> Body:
        return self.performer.body

    def root_at(self, time: float) -> tuple[Vec3, float]:
        position, heading, times = self.origin, self.first_heading, np.array([time])
        started = [span for span in self.root_spans if span.start <= time]
        if span := next((span for span in reversed(started) if ROOT_POSITION in span.channels), None):
            position = vec.as_tuple(root.position_in(self.performer, span, times))
        if span := next((span for span in reversed(started) if ROOT_HEADING in span.channels), None):
            heading = float(root.heading_in(self.performer, span, times)[0, 0])
        if terrain := self.performer.terrain:
            position = position[0], terrain.under(position), position[2]
        return position, heading

    @cached_property
    def root(self) -> tuple[Vec3, float]:
        """Position and heading."""
        return self.root_at(self.time)

    def frame(self, name: str) -> Frame:
        """The world, the root, a trunk joint or a handle, in the world, as (3, 1) and (4, 1)."""
        if name == WORLD:
            return np.zeros((3, 1)), quat.identity(1)
        if name == ROOT:
            return root_frame(vec.column(self.root[0]), np.array([self.root[1]]))
        if self.body.plan is QUADRUPED and name not in (*self.body.plan.parents, "gaze"):
            raise NoPlanError(f"a quadruped has no {name.replace('_', ' ')}", "Give it something else to do.")
        if name in ("hips", *TRUNK) and name != "head":
            return self.rig.frame(name)
        if name in THIGHS:
            side = name.removesuffix("UpperLeg")
            foot = self.frame(f"{side}_foot")
            solve_leg(self.rig, side, foot, quat.rotate(foot[1], vec.X), np.zeros(1))
            return self.rig.frame(name)
        if name in self.points and name in self.rotations:
            return self.locate(self.points[name]), self.orient(self.rotations[name])
        position, rotation = self._free_frame(name)
        return (
            self.locate(self.points[name]) if name in self.points else position,
            self.orient(self.rotations[name]) if name in self.rotations else rotation,
        )

    def locate(self, point: Point) -> Array:
        return compose(self.frame(point.frame), (vec.column(point.position), quat.identity(1)))[0]

    def orient(self, rotation: Rotation) -> Array:
        return quat.multiply(self.frame(rotation.frame)[1], vec.column(rotation.quaternion))

    def point_in(self, frame: str, position: Array) -> Point:
        return Point(vec.as_tuple(relative(self.frame(frame), (position, quat.identity(1)))[0]), frame)

    def rotation_in(self, frame: str, rotation: Array) -> Rotation:
        return Rotation(quat.as_tuple(quat.multiply(quat.inverse(self.frame(frame)[1]), rotation)), frame)

    @cached_property
    def rig(self) -> Rig:
        return self.posed(self._help)

    @property
    def _help(self) -> Array:
        return both_helps(*(vec.column(self.helps.get(f"{side}_hand", NO_HELP)) for side in SIDES))

    def posed(self, help: Array, times: Array | None = None) -> Rig:
        """The trunk with each of some helps (6, N), or at earlier `times` in its clips; arms are ready to be placed."""
        local = dict(self._local) if times is None else self._local_at(times)
        hips = shifted_hips(self.body, self._value(HIPS_SHIFT, times), local["hips"])
        if "hips" in self.points:
            hips = vec.column(self.points["hips"].position), hips[1]
        if "hips" in self.rotations:
            hips = hips[0], vec.column(self.rotations["hips"].quaternion)
        floor = self.frame(ROOT)
        if times is not None:
            places, headings = zip(*(self.root_at(time) for time in times.tolist()))
            floor = root_frame(np.array(places).T, np.array(headings))
        rig = Rig(self.body, local, compose(floor, helped_hips(*hips, help)))
        if self.body.plan is QUADRUPED:
            rig.place(FORE_TRUNK)
            return rig
        rig.fold_trunk()
        rig.help(help)
        rig.place(TRUNK)
        return rig

    @cached_property
    def _local(self) -> dict[str, Array]:
        return self._local_at(None)

    def _local_at(self, times: Array | None) -> dict[str, Array]:
        if self.body.plan is QUADRUPED:
            return {role: self._value(role, times) for role in ("hips", *FORE_TRUNK)}
        local = {role: self._value(role, times) for role in ("hips", *TRUNK, *ARM["left"], *ARM["right"])}
        for role in (*LEG["left"], *LEG["right"]):
            local[role] = quat.identity(1) if times is None else self._value(role, times)
        posture = self.performer.manner.posture
        return local | {role: quat.multiply(posture[role], local[role]) for role in posture if role in local}

    def _value(self, channel: str, times: Array | None) -> Array:
        span = self.latest.get(channel)
        if span is None or not isinstance(span.drive, Play):
            return self.performer.resting(channel)
        return self.performer.played(span.drive, channel, np.minimum([span.end] if times is None else times, span.end))

    def _free_frame(self, handle: str) -> Frame:
        """Where a handle is, and how it is turned, as far as it holds neither."""
        side, _, limb = handle.partition("_")
        if handle == "head":
            return self.rig.frame(handle)
        if limb == "hand" and handle in self.points:
            # A free wrist turns with the forearm that took it there.
            rig = self.posed(self._help)
            rig.place(ARM[side])
            palm, elbow_out = (self.locate(self.points[handle]), quat.identity(1)), self.helps[handle][ELBOW]
            solve_arm(rig, side, palm, np.ones(1), np.zeros(1), np.array([elbow_out]))
            return rig.palm(side)
        if limb == "hand":
            self.rig.place(ARM[side])
            return self.rig.palm(side)
        if limb == "foot":
            ankle = home_print(self.body, side, 0.0, 0.0, 0.0).x, self.body.joints[f"{side}Foot"][1], 0.0
            return compose(self.frame(ROOT), (vec.column(ankle), quat.identity(1)))
        eyes = self.rig.carried("head", self.body.marks["eyes"])
        return compose((eyes, self.rig.rotations["head"]), (vec.column((0, 0, 2)), quat.identity(1)))

    def letting_go(self, handle: str) -> Moment:
        """The same instant if the handle held nothing."""
        return replace(
            self,
            points={key: value for key, value in self.points.items() if key != handle},
            rotations={key: value for key, value in self.rotations.items() if key != handle},
            helps={key: value for key, value in self.helps.items() if key != handle},
        )

    def start_point(self, handle: str) -> Point:
        """Where a move of the handle sets out from, in a frame that keeps it with the body."""
        return self.points.get(handle) or self.point_in(_home_frame(handle), self.frame(handle)[0])

    def start_rotation(self, handle: str) -> Rotation:
        return self.rotations.get(handle) or self.rotation_in(_home_frame(handle), self.frame(handle)[1])

    def along(self, spans: tuple[Span, ...]) -> Moment:
        """The same instant, knowing where these spans will take the root."""
        moving = [span for span in spans if ROOT_POSITION in span.channels or ROOT_HEADING in span.channels]
        return replace(self, root_spans=(*self.root_spans, *sorted(moving, key=lambda span: span.start)))

    def with_parts(self, spans: tuple[Span, ...]) -> Moment:
        """The same instant, knowing what these spans have others do."""
        moment = self
        for span in sorted(spans, key=lambda span: span.start):
            if isinstance(part := span.drive, Part):
                partner = self.setting.partner(replace(moment, time=span.start), part.actor).after(played(span))
                moment = replace(moment, partners={**moment.partners, part.actor: partner})
        return moment

    def after(self, passage: Passage) -> Moment:
        moment = self.with_parts(passage.spans).along(passage.spans)
        latest, points, rotations, helps = dict(self.latest), dict(self.points), dict(self.rotations), dict(self.helps)
        for span in sorted(passage.spans, key=lambda span: span.start):
            drive, handle = span.drive, HANDLE_OF.get(span.channels[0], "")
            if isinstance(drive, Move):
                ended = replace(moment, time=span.end)
                points[handle] = ended._held_point(span, drive)
                helps[handle] = tuple(handles.help_in(span, np.array([span.end]))[:, 0].tolist())
            elif isinstance(drive, Swivel):
                rotations[handle] = replace(moment, time=span.end)._held_rotation(span, drive)
            elif isinstance(drive, Release) or takes_over(span):
                freed = span.channels if handle else [c for joint in span.channels for c in RIVALS.get(joint, ())]
                for channel in freed:
                    name = HANDLE_OF[channel]
                    for held in (points, helps) if channel == position_of(name) else (rotations,):
                        held.pop(name, None)
            if isinstance(drive, Part):  # what the other takes is no longer in this one's hands
                for channel in (each.channels[0] for each in drive.spans if isinstance(each.drive, Place)):
                    latest.pop(channel, None)
            elif not handle:
                latest.update(dict.fromkeys(span.channels, span))
        return replace(moment, time=passage.end, latest=latest, points=points, rotations=rotations, helps=helps)

    def _held_point(self, span: Span, move: Move) -> Point:
        if span.end < move.began + move.duration - 1e-9:
            return self.point_in(
                ROOT, handles.position_in(span, lambda name, _: self.frame(name), np.array([span.end]))
            )
        return self.point_in(ROOT, self.locate(move.target)) if move.target.frame == WORLD else move.target

    def _held_rotation(self, span: Span, swivel: Swivel) -> Rotation:
        if span.end < swivel.began + swivel.duration - 1e-9:
            midway = handles.rotation_in(span, lambda name, _: self.frame(name), np.array([span.end]))
            return self.rotation_in(ROOT, midway)
        return self.rotation_in(ROOT, self.orient(swivel.target)) if swivel.target.frame == WORLD else swivel.target


def _home_frame(handle: str) -> str:
    return "hips" if handle.endswith("hand") else ROOT
