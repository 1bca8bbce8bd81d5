"""Pose controllers: state machines that tell a simulated figure's joints where to pull."""

from __future__ import annotations

from dataclasses import dataclass, field

from animatricks.core.errors import Source
from animatricks.core.model.body import SIDES

# Each joint's degrees of freedom. A limb's are the same on both sides: `out` is away from the body.
_ARM = {"shoulder": ("flex", "out", "twist"), "elbow": ("flex",), "wrist": ("twist", "flex")}
_LEG = {"hip": ("flex", "out", "twist"), "knee": ("flex",), "ankle": ("flex", "out")}
JOINTS = {
    "waist": ("flex", "lean", "turn"),
    "chest": ("flex",),
    "neck": ("flex", "lean", "turn"),
    **{f"{side}_{joint}": freedoms for limb in (_ARM, _LEG) for side in SIDES for joint, freedoms in limb.items()},
}
FREEDOMS = tuple(f"{joint}.{freedom}" for joint, freedoms in JOINTS.items() for freedom in freedoms)

_LIMBS = ("upper_arm", "forearm", "hand"), ("thigh", "shin", "foot")
LINKS = ("pelvis", "abdomen", "chest", "head", *(f"{side}_{x}" for limb in _LIMBS for side in SIDES for x in limb))
# docs/physics.md says what each means. A link's name is 1 while it touches the ground or the set.
SENSORS = (
    *("time", "height", "speed", "ahead", "aside", "heading_ahead", "heading_aside", "margin", "left_further"),
    *("upright", "face_up", "left_up", "down"),
    *LINKS,
)


@dataclass(frozen=True)
class SensorTest:
    sensor: str
    is_above: bool
    value: float


Condition = tuple[
    tuple[SensorTest, ...], ...
]  # it holds if all the tests of any one of its parts do; with no parts, never
ALWAYS: Condition = ((),)


@dataclass(frozen=True)
class ControllerState:
    name: str
    pose: dict[str, float]  # radians by freedom; the others keep their targets
    ease: float  # seconds over which the targets move there
    seconds: float  # after which it ends, whatever the sensors say
    until: Condition
    stiffness: float = 1.0  # as a share of each joint's usual
    balance: bool = False  # whether the legs carry the weight and keep it over the feet
    upright: bool = False  # whether, as they do, they also level the pelvis and raise it
    step: str | None = None  # the side whose foot is swung to where it will catch the body
    hold: bool = False  # whether it begins by taking the present pose as its targets
    then: str | None = None  # by default the next state


@dataclass(frozen=True)
class Controller:
    name: str
    states: tuple[ControllerState, ...]
    when: Condition = ALWAYS
    mirrored_when: Condition = ()
    succeeds: Condition = ALWAYS  # judged as its last state ends
    fails: Condition = ()  # at any time
    source: Source | None = field(default=None, compare=False)
