"""What drives each channel, and when: the plain, storable form that every Anim is laid out into.

A drive keeps its own clock (`began`), so cutting its span short or starting it late never changes its timing.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from animatricks.animation.timeline.channels import HIPS_SHIFT, ROOT_HEADING, ROOT_POSITION
from animatricks.animation.timeline.values import Point, Rotation
from animatricks.core.errors import Source
from animatricks.core.maths import Array, Quat, Vec2, Vec3, curves
from animatricks.core.model.clip import RoleClip

# How the body assists a hand, in the root's frame: the trunk's rotation vector, and the hips' way down, back and right.
# Last come the radians by which the elbow swings out to stay clear of things.
ReachAssist = tuple[float, ...]
NO_ASSIST: ReachAssist = (0.0,) * 7
ELBOW = 6
STANCE = ""  # in place of a clip's name: the pose of whatever nothing has driven
SIMULATED = "physics"  # the name under which a simulation's recording is played
BEAT = 0.25  # seconds between a walker's decisions


@dataclass(frozen=True)
class ControllerSpan:
    """A physical controller's time in charge, in seconds from the start of the simulation."""

    controller: str
    start: float
    end: float
    outcome: str  # succeeded or failed


@dataclass(frozen=True)
class Recording:
    """What a simulation did, or how a contact clip was solved: a clip that belongs to one span."""

    rate: float
    keys: dict[str, tuple[tuple[float, ...], ...]]  # by channel, (C, T), as a RoleClip has them
    spells: tuple[ControllerSpan, ...]  # the controllers that ran; locks store them under this name

    @cached_property
    def clip(self) -> RoleClip:
        rows = {channel: np.array(keys, np.float32) for channel, keys in self.keys.items()}
        shift, travel, heading = (rows.pop(channel) for channel in (HIPS_SHIFT, ROOT_POSITION, ROOT_HEADING))
        return RoleClip("physics", np.arange(shift.shape[1]) / self.rate, rows, shift, travel, heading[0])


@dataclass(frozen=True)
class Play:
    """A clip, by the clock. Its root motion sets out from `origin` and `heading`."""

    clip: str
    began: float
    rate: float
    mirrored: bool
    origin: Vec3
    heading: float
    blend: float | None  # seconds; None for as long as the change of pose needs
    beneath: bool = False  # it leaves handles holding their limbs
    recording: Recording | None = None  # in place of a library's clip
    kind: Literal["play"] = "play"


@dataclass(frozen=True)
class Stride:
    """A clip's locomotion cycle, in step with the footprints."""

    clip: str
    kind: Literal["stride"] = "stride"


@dataclass(frozen=True)
class Jump:
    """An obstacle on a quadruped's path."""

    near: Vec2  # where the path meets it, and where it leaves it
    far: Vec2
    top: float  # metres above the ground


@dataclass(frozen=True)
class Join:
    """How a travel takes over from an earlier one that is still slowing down. Times count from when it began."""

    delay: float  # until it sets off along its own path
    arrival: float  # until the earlier one would have come to rest
    short: tuple[Vec2, ...]  # how far from its end the earlier one is, at even times up to then
    heading: float  # the earlier one's, at first
    turning: float  # seconds in which the heading becomes its own


@dataclass(frozen=True)
class Revision:
    """When a travel was called off, or run on into another. Up to then, its footsteps know nothing of that."""

    time: float
    turn: Turn | None = None  # that was to follow it


@dataclass(frozen=True)
class Travel:
    """The root along a path, from rest, or a `join`, to rest. Giving way bends it in time and sideways."""

    points: tuple[Vec2, ...]
    began: float
    duration: float  # with nobody in the way
    start_heading: float
    end_heading: float | None  # None to end facing along the path
    sidling: bool  # never turning to face the way it goes
    slow: tuple[Vec3, ...] = ()  # from and to metres along it, and how many times as long each metre takes there
    # Every BEAT seconds: how much of `duration` is done, and the metres that it has swerved to the left.
    giving_way: tuple[Vec2, ...] = ()
    rounding: float = 0.15  # metres over which its corners are smoothed; this cuts a right angle by about 8 cm
    gathering: float = 0.0  # seconds for which it speeds up steadily; 0 to get up to speed as soon as is easy
    jumps: tuple[Jump, ...] = ()
    braking: Vec2 | None = None  # if it is called off: so many seconds after it began, and how long it takes to stop
    level: float = 0.0  # the height from which it sets off, which tells the levels of the ground apart
    stride: float = 1.0  # times the walker's usual length of step
    join: Join | None = None
    revision: Revision | None = None
    pivot: float = 0.0  # seconds of `duration` in which it begins to come round, before it gathers speed
    kind: Literal["travel"] = "travel"

    @property
    def seconds(self) -> float:
        if self.braking:
            return sum(self.braking)
        own = BEAT * (len(self.giving_way) - 1) if self.giving_way else self.duration
        return own + self.join.delay if self.join else own


@dataclass(frozen=True)
class Turn:
    began: float
    duration: float
    start: float
    end: float
    kind: Literal["turn"] = "turn"


@dataclass(frozen=True)
class Ride:
    """The root, carried along by what the character is on. The feet take no steps."""

    began: float
    duration: float
    keys: tuple[tuple[float, ...], ...]  # (7, T), evenly spaced: its position and rotation, which may tilt
    kind: Literal["ride"] = "ride"


@dataclass(frozen=True)
class Load:
    """How an arm answers to what its hand carries."""

    hangs: float = 0.0  # 1 if the arm hangs from the shoulder
    swing: float = 0.0  # the share of its usual swing that it then keeps
    depth: float = 0.0  # metres that the thing then reaches below the palm
    length: float = 0.0  # and ahead of it or behind it
    cushion: float = 0.0  # the share of the hips' bob and sway that is kept from the hand


@dataclass(frozen=True)
class Move:
    """A handle's position. `bows` (in the root's frame) bend the early and the late part of its way."""

    began: float
    duration: float
    start: Point
    target: Point
    bows: tuple[Vec3, Vec3] = ((0.0, 0.0, 0.0), (0.0, 0.0, 0.0))
    assists: tuple[ReachAssist, ReachAssist] = (NO_ASSIST, NO_ASSIST)  # at the start and at the target
    elbow_bow: float = 0.0  # radians more of the elbow's swing on the way
    source: Source | None = None
    detour: tuple[Vec3, ...] = ()  # metres in the world, evenly spaced in time, added to follow a clip's own way
    assist_detour: tuple[ReachAssist, ...] = ()  # likewise added to the assists, while the hand is guided by a handle
    rests: bool = False  # the hand is only being put out of the way, and an idle pose may take it instead
    skew: float = 0.0  # up to 1 for a quicker start and a longer approach than minimum jerk's
    load: Load | None = None
    kind: Literal["move"] = "move"


@dataclass(frozen=True)
class Swivel:
    """A handle's rotation."""

    began: float
    duration: float
    start: Rotation
    target: Rotation
    rests: bool = False  # as of a Move
    skew: float = 0.0  # as a Move's
    kind: Literal["swivel"] = "swivel"


@dataclass(frozen=True)
class WeightShift:
    """The centre of mass along the line between the feet, from -1 at the right to 1 at the left. None leaves it be."""

    began: float
    duration: float
    start: float | None
    target: float | None
    kind: Literal["weigh"] = "weigh"


@dataclass(frozen=True)
class Gesture:
    """One draw from a fitted gesture, laid over whatever else drives the body. It holds nothing when it is over."""

    name: str
    began: float
    duration: float
    seed: int
    side: str  # that leads
    free: tuple[str, ...]  # the sides whose arms may join in
    rate: float = 1.0  # of its rhythm
    size: float = 1.0
    touch: Point | None = None  # where the leading hand's knuckles go, on a joint of the trunk
    table: Vec2 | None = None  # that the hands must clear, or a lap: metres up from the floor, and ahead of the hips
    room: float = 2.0  # metres from the hips, within which the hands must stay
    seated: bool = False
    kind: Literal["gesture"] = "gesture"


@dataclass(frozen=True)
class Release:
    """A handle gives its limb back to the joints' own channels."""

    blend: float
    kind: Literal["release"] = "release"


@dataclass(frozen=True)
class Place:
    """An object's pose in a frame: the world, the root, a hand or both. It gets there in `blend` seconds."""

    frame: str
    position: Vec3
    rotation: Quat
    blend: float
    support: str | None = None  # what it rests on: its parent in the scene graph
    offset: tuple[Vec3, Quat] | None = None  # the same pose in the support's frame
    easing: tuple[float, ...] = ()  # shares of the way, evenly spaced in time; by default, minimum jerk
    kind: Literal["place"] = "place"

    def share_after(self, elapsed: Array) -> Array:
        """Of its way, so many seconds after it set off."""
        done, keys = elapsed / max(self.blend, 1e-6), np.linspace(0, 1, len(self.easing))
        return np.interp(done, keys, self.easing) if self.easing else curves.minimum_jerk(done)


@dataclass(frozen=True)
class SetPosture:
    """From now on the character is in this posture of the posture graph. It moves nothing."""

    name: str
    support: str = ""  # the thing that bears it; none for the floor
    slot: str = ""  # of that thing
    kind: Literal["posture"] = "posture"


@dataclass(frozen=True)
class SetManner:
    """For as long as its span lasts, the character's Style is changed so. It moves nothing itself."""

    name: str
    factors: dict[str, float]  # by which traits are multiplied
    axes: dict[str, float]  # added to the axes; an age is given outright
    posture: dict[str, Quat]  # added to joints, by role
    endless: bool = False  # it holds on after its span
    kind: Literal["manner"] = "manner"


@dataclass(frozen=True)
class IdleChoice:
    """The idle pose of a part of the body, until its rest ends. With no name, the character chooses another."""

    name: str
    source: Source | None = None
    kind: Literal["idle"] = "idle"


@dataclass(frozen=True)
class Presence:
    """Whether the character is in the scene from now on. While it is not, it may be put in another `place`."""

    present: bool
    place: Vec3 | None = None
    heading: float = 0.0
    kind: Literal["presence"] = "presence"


@dataclass(frozen=True)
class Glance:
    """A look at something nearby, if the gaze is free. Baking adds it, so no Performance stores one."""

    began: float
    seconds: float  # until the head turns back
    points: tuple[Vec3, ...]  # where the thing is ...
    times: tuple[float, ...]  # ... at these times
    heard: bool  # it may be behind
    kind: Literal["glance"] = "glance"


@dataclass(frozen=True)
class Part:
    """Another character's part in a joint action. Staging hands its spans to that character."""

    actor: str
    spans: tuple[Span, ...]
    kind: Literal["part"] = "part"


Drive = (
    Play
    | Stride
    | Travel
    | Turn
    | Ride
    | Move
    | Swivel
    | WeightShift
    | Gesture
    | Release
    | Place
    | SetPosture
    | SetManner
    | IdleChoice
    | Presence
    | Glance
    | Part
)


@dataclass(frozen=True)
class Span:
    """After `end` the channels hold their values until something else drives them."""

    channels: tuple[str, ...]
    start: float
    end: float
    drive: Drive
    resumed: bool = False  # taking over from a sibling that outranked it

    def __hash__(self) -> int:
        return hash(self.start)  # spans are keys of caches, and hashing a whole drive would undo the saving


@dataclass(frozen=True)
class Timeline:
    """An Anim laid out in time. An endless one has an infinite `end`."""

    spans: tuple[Span, ...]
    end: float


def takes_over(span: Span) -> bool:
    """Whether driving a limb's joints ends the hold of its handle. Setting off on a walk does not."""
    drive = span.drive
    return (isinstance(drive, Play) and not drive.beneath) or (isinstance(drive, Stride) and span.resumed)


def is_simulated(span: Span | None) -> bool:
    return bool(span and isinstance(span.drive, Play) and span.drive.recording and span.drive.clip == SIMULATED)


def recordings(spans: Iterable[Span]) -> list[Recording]:
    """Each once, however layering has split its span."""
    found = (span.drive.recording for span in spans if isinstance(span.drive, Play) and span.drive.recording)
    return list({id(each): each for each in found}.values())


def presence_at(spans: Iterable[Span], times: Array) -> Array:
    """Whether the character is in the scene, (T,) of bool."""
    present = np.ones(len(times), bool)
    for start, value in sorted((x.start, x.drive.present) for x in spans if isinstance(x.drive, Presence)):
        present[times >= start - 1e-6] = value
    return present


def until_next(track: Sequence[Span]) -> Iterator[tuple[Span, float]]:
    """Each of one channel's spans, and when the next takes over from it."""
    return zip(track, [*(later.start for later in track[1:]), math.inf])


def by_channel(spans: tuple[Span, ...]) -> dict[str, list[Span]]:
    """Each channel's spans in the order that they start."""
    tracks: dict[str, list[Span]] = {}
    for span in sorted(spans, key=lambda span: span.start):
        for channel in span.channels:
            tracks.setdefault(channel, []).append(span)
    return tracks
