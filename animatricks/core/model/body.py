"""A character's skeleton, the roles of its joints, and what was measured on its mesh."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from animatricks.core.maths import Array, Quat, Vec3
from animatricks.core.model.mesh import Model
from animatricks.core.model.skeleton import Skeleton

SIDES = ("left", "right")
SIGN = {"left": 1.0, "right": -1.0}  # a body that faces +Z has its left at +X
FLAT_SLOPE = 0.56  # the most that a flat foot's ankle is high, over its reach to the tip of the toes
_LOW_ANKLE, _HIGH_HEEL = 0.1, 0.09  # legs: an ankle that is no heel's however short the foot; a high one's rise
FINGERS = {
    "Thumb": ("Metacarpal", "Proximal", "Distal"),
    **dict.fromkeys(("Index", "Middle", "Ring", "Little"), ("Proximal", "Intermediate", "Distal")),
}


@dataclass(frozen=True, eq=False)
class BodyPlan:
    name: str
    parents: dict[str, str | None]  # every role, parents first
    required: tuple[str, ...]


def _chain(parent: str | None, roles: list[str]) -> dict[str, str | None]:
    return dict(zip(roles, [parent, *roles]))


def _biped() -> BodyPlan:
    parents = _chain(None, ["hips", "spine", "chest", "upperChest", "neck", "head"]) | {"jaw": "head"}
    required = ["hips", "spine", "head"]
    for side in SIDES:
        parents[f"{side}Eye"] = "head"
        parents |= _chain("hips", [side + part for part in ("UpperLeg", "LowerLeg", "Foot", "Toes")])
        parents |= _chain("upperChest", [side + part for part in ("Shoulder", "UpperArm", "LowerArm", "Hand")])
        for finger, bones in FINGERS.items():
            parents |= _chain(f"{side}Hand", [side + finger + bone for bone in bones])
        required += [side + part for part in ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand")]
    return BodyPlan("biped", parents, tuple(required))


BIPED = _biped()  # VRM 1.0's humanoid

LEGS = ("leftHind", "leftFront", "rightHind", "rightFront")  # of a quadruped, in the order that they land in a walk
LEG_JOINTS = ("UpperLeg", "LowerLeg", "Cannon", "Foot")  # hip or shoulder, stifle or elbow, hock or wrist, paw or hoof
TAIL = tuple(f"tail{number}" for number in range(1, 6))


def _quadruped() -> BodyPlan:
    parents = _chain(None, ["hips", "spine", "chest", "neck", "upperNeck", "head"]) | _chain("hips", list(TAIL))
    for leg in LEGS:
        parents |= _chain("chest" if "Front" in leg else "hips", [leg + joint for joint in LEG_JOINTS])
    required = [leg + joint for leg in LEGS for joint in LEG_JOINTS if joint != "Cannon"]
    return BodyPlan("quadruped", parents, ("hips", "head", *required))


QUADRUPED = _quadruped()
ALL_ROLES = tuple(dict.fromkeys((*BIPED.parents, *QUADRUPED.parents)))


def plan_of(roles: Iterable[str]) -> BodyPlan:
    """Whose these are. A trunk's alone count as a biped's."""
    return QUADRUPED if any(role not in BIPED.parents and role in QUADRUPED.parents for role in roles) else BIPED


def opposite(name: str) -> str:
    """The role, handle or side across the body; a central one is its own opposite."""
    for side, other in (SIDES, SIDES[::-1]):
        if name.startswith(side):
            return other + name.removeprefix(side)
    return name


@dataclass(frozen=True, eq=False)
class ClothPanel:
    """A joint that carries hanging cloth: a whole panel of a skirt or a coat, or one link of a chain. In body space."""

    node: int
    parent: int | None  # the node of the link above
    role: str  # that carries its chain
    pivot: Array  # (3,)
    outward: Array  # (3,) the level direction in which it gives way to the legs
    outline: Array  # (3, N) the outermost points of its cloth, from the pivot
    grid: Array  # (3, N) points of its cloth about a hand apart, from the pivot
    profile: Array  # (2, N) down its middle: rising distances from the pivot, and radians outwards from straight down
    reach: float  # from the pivot to the end of the chain's cloth
    is_low: bool = False  # it starts at the waist or below
    hangs: bool = False  # by its own weight; otherwise it turns with what it is on
    on_lap: bool = False  # seated, it lies between the hips and the knees
    slides: bool = False  # seated, its joint moves to the level of the seat or the lap
    gather: float = 1.0  # seated, its scale: cloth that cannot bend at the knees is drawn up to them

    def scaled(self, factor: float) -> ClothPanel:
        pivot, outline, grid = factor * self.pivot, factor * self.outline, factor * self.grid
        profile, reach = self.profile * [[factor], [1.0]], factor * self.reach
        return replace(self, pivot=pivot, outline=outline, grid=grid, profile=profile, reach=reach)


@dataclass(frozen=True, eq=False)
class Body:
    """Positions are in body space: the T-pose in metres, facing +Z, soles on y = 0, ankles either side of the origin.

    In the T-pose arms and fingers lie exactly along ±X with the palms down, legs run exactly down, and the feet are
    flat, or on their heels as modelled, and point along +Z.
    There every joint of the normalised rig has the identity rotation.

    For a quadruped that pose is its own stance, with the origin amid its four feet.
    """

    model: Model
    plan: BodyPlan
    roles: dict[str, int]  # node of each role that the model has
    joints: dict[str, Vec3]  # every role of the plan; one that the model lacks is put where it would be
    marks: dict[str, Vec3]  # places on the skin, named in `animatricks.rigging.measuring.measure`
    soles: dict[str, Array]  # by foot or toes role: (3, N) outermost skin points that the joint carries
    # The same for the other parts. A shin is split, with all below its knee as `…Calf`; `seat` and `…Knee` are the
    # skin that the pelvis and the shin carry with the knees drawn up, which is less than rigid parts would. A stock
    # figure with hair has that too, as `hair`, which the head carries.
    hulls: dict[str, Array]
    height: float
    t_pose: Skeleton  # the model's skeleton in the T-pose, in the model's own space
    to_body_scale: float  # model space to body space: scale, then rotate, then shift
    to_body_rotation: Quat
    to_body_shift: Vec3
    toe_share: float = 1.0  # of a toe joint's bend, what the skin at the tip follows
    followers: dict[int, str] = field(default_factory=dict)  # nodes that move with a role which they do not hang from
    panels: tuple[ClothPanel, ...] = ()  # parents first
    hems: dict[str, Array] = field(default_factory=dict)  # by side: (3, N) outermost cloth that is skinned to the shin

    def distance(self, role: str, other: str) -> float:
        return math.dist(self.joints[role], self.joints[other])

    @cached_property
    def leg(self) -> float:
        """Hip joint to ankle; for a quadruped, hip joint to floor, which is the h of its Froude number."""
        if self.plan is QUADRUPED:
            return self.joints["leftHindUpperLeg"][1]
        return self.distance("leftUpperLeg", "leftLowerLeg") + self.distance("leftLowerLeg", "leftFoot")

    def ball(self, side: str) -> Vec3:
        """What a foot pivots on as its heel rises."""
        return self.joints[f"{side}Toes"] if f"{side}Toes" in self.roles else self.marks[f"{side}ToeTip"]

    @property
    def foot_lever(self) -> float:
        """How far ahead of its ankle a foot pivots, in legs: about 0.17 in people."""
        return (self.ball("left")[2] - self.joints["leftFoot"][2]) / self.leg

    @cached_property
    def heeled(self) -> float:
        """0 in flat shoes, and about 1 in the highest heels: how much higher the ankle is than any flat foot has it."""
        if self.plan is QUADRUPED:
            return 0.0
        _, height, z = self.joints["leftFoot"]
        flat = max(_LOW_ANKLE * self.leg, FLAT_SLOPE * (self.marks["leftToeTip"][2] - z))
        return min(max(height - flat, 0.0) / (_HIGH_HEEL * self.leg), 1.5)

    @cached_property
    def arm(self) -> float:
        """Shoulder joint to wrist."""
        if self.plan is QUADRUPED:
            return self.distance("leftFrontUpperLeg", "leftFrontFoot")
        return self.distance("leftUpperArm", "leftLowerArm") + self.distance("leftLowerArm", "leftHand")


@dataclass(frozen=True, eq=False)
class RigPose:
    """The normalised rig through T instants, in the world."""

    root: Array  # (3, T) on the floor
    heading: Array  # (T,) radians
    positions: dict[str, Array]  # (3, T) for every role
    rotations: dict[str, Array]  # (4, T) for every role
    morphs: dict[str, Array]  # (T,)
