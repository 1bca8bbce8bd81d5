"""Rests a hand on the body or the furniture, and finds its elbow a place."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from animatricks.animation.clips import Performer
from animatricks.animation.idling.keys import Values
from animatricks.animation.idling.legs import Feet, ankle_of, hinge_of
from animatricks.animation.idling.profiles import ARM_POSE, CHOICE, FIGURE
from animatricks.animation.idling.skin import TORSO, Skin, girths
from animatricks.animation.idling.spot import Spot, pivot_of
from animatricks.animation.ik import Frame, Rig, arm_rotation, two_bone
from animatricks.animation.timeline import ARM, DIGITS, ROOT, SPINE, THIGHS
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import SIDES, SIGN, Body, opposite

CHEST = "upperChest"
FURNITURE = "table", "armrest"
_BEHIND = -1.9  # radians from the front at which the angle round the trunk wraps; no hand goes so far across it
_IDENTITY: Frame = np.zeros((3, 1)), quat.identity(1)
_ALONG = np.array([0.0, 0.3, 0.6, 1.0])[:, None, None]  # from the elbow to the wrist


@dataclass(frozen=True, eq=False)
class ArmPose:
    """One arm of a variant, as if it were the left."""

    name: str
    rests_on: str
    elbow_on: str
    figures: Mapping[str, Array]
    paired: bool  # made together with the other arm's, which it may touch

    @property
    def is_on_top(self) -> bool:
        """Of the other hand."""
        return self.paired and self.gap > ARM_POSE.stacked

    @property
    def gap(self) -> float:
        return float(self.figures["gap"][0]) if "gap" in self.figures else 0.0


@dataclass(frozen=True, eq=False)
class Hold:
    """An arm's pose, solved. Its values are the channels that `layer` reads."""

    pose: ArmPose
    values: Values
    lift_off: Array  # (3,) in the chest's frame, the way that the hand leaves and arrives
    balls: Array  # (4, N) the place and radius of points of its forearm and hand, in the root's frame
    slid: Array = field(default_factory=lambda: np.zeros(3))  # over the furniture, from where the pose has it


@dataclass(frozen=True, eq=False)
class Posed:
    """The rest of the body, for the arms to be put on."""

    spot: Spot
    trunk: Values
    feet: Feet

    @cached_property
    def rig(self) -> Rig:
        body = self.spot.body
        rig = self.spot.rig({name: value[:, None] for name, value in self.trunk.items()})
        for side, thigh in zip(SIDES, THIGHS):
            hip, length = rig.carried("hips", body.joints[thigh]), body.distance(thigh, f"{side}LowerLeg")
            reach = ankle_of(body, side, self.feet[side]) - hip
            bone, _, hinge = two_bone(reach, hinge_of(self.feet[side]), length, body.leg - length, 0.999)
            rig.positions[thigh], rig.rotations[thigh] = hip, quat.from_axes(hinge, -bone, vec.cross(bone, hinge))
        return rig

    @cached_property
    def skin(self) -> Skin:
        return Skin.of(self.rig)

    @property
    def leans_forward(self) -> bool:
        return "forward" in self.trunk and bool(self.trunk["forward"][0])

    def frame(self, name: str) -> Frame:
        return _IDENTITY if name == ROOT else self.rig.frame(name)

    @cached_property
    def shoulders(self) -> dict[str, Array]:
        return {side: self.shoulder(side, np.zeros(3)) for side in SIDES}

    def shoulder(self, side: str, turn: Array) -> Array:
        """(3, 1) with the clavicle turned by a rotation vector."""
        rig, (clavicle, upper, *_) = self.rig, ARM[side]
        joints, local = rig.body.joints, self.spot.performer.resting(clavicle)[:, 0]
        bone = np.subtract(joints[upper], joints[clavicle])
        if clavicle in rig.body.roles:
            bone = quat.rotate(quat.multiply(quat.from_rotvec(turn), local), bone)
        return rig.carried(CHEST, vec.as_tuple(joints[clavicle] + bone))


def round_trunk(side: str, points: Array) -> Array:
    """Points (3, ...) of the chest's frame as an angle, radius and height: blended so, a hand goes round the body."""
    angle = (np.arctan2(SIGN[side] * points[0], points[2]) - _BEHIND) % (2 * np.pi) + _BEHIND
    return vec.stack(angle, np.hypot(points[0], points[2]), points[1])


@lru_cache(maxsize=32)
def _curls(performer: Performer) -> Array:
    """(curls, 3, 15) rotation vectors of the right hand's fingers."""
    clips = [performer.clip(name).rotations for name in ARM_POSE.curls]
    turns = [[each.get(role, quat.identity(1))[:, -1] for role in DIGITS["right"]] for each in clips]
    return quat.to_rotvec(np.array(turns).transpose(2, 0, 1)).swapaxes(0, 1)


def _fingers(performer: Performer, pose: ArmPose, random: np.random.Generator) -> Array:
    """(3, 15) as for the right hand. No two curl alike, and the thumb of a hand that lies on something lies flat."""
    if "digits" in pose.figures:
        digits = np.radians(pose.figures["digits"]).reshape(5, 3, 3) * (1, -1, -1)
        digits[..., 2] *= 1 + ARM_POSE.fitted_spread * (random.normal() + random.normal(size=(5, 1)) / 2).clip(-2, 2)
        return np.asarray(digits.reshape(15, 3).T)
    curls, curl = _curls(performer), float(pose.figures["curl"][0])
    each = curl + ARM_POSE.finger_spread * (random.normal(size=5) + np.array([0, -1, 0, 0.5, 1]))
    if pose.rests_on != "nothing" and curl < len(curls) / 2 - 0.3:
        each[0] = 0.0
    shares = np.maximum(1 - np.abs(np.repeat(each.clip(0, len(curls) - 1), 3) - np.arange(len(curls))[:, None]), 0)
    return np.asarray((curls * shares[:, None]).sum(0))


@lru_cache(maxsize=512)
def _open_hand(body: Body, side: str) -> tuple[Array, Array, Array]:
    """From the wrist: balls (4, 5) of the palm, the fingers' knuckles (3, 4, 1), and their bones' lengths (4, 3)."""
    joints, radii = body.joints, girths(body)
    wrist, palm = np.array(joints[f"{side}Hand"]), np.array(body.marks[f"{side}Palm"])
    chains = np.array([joints[role] for role in DIGITS[side][3:]]).reshape(4, 3, 3) - wrist
    lengths = np.abs(np.diff(chains[..., 0]))
    thick = max(wrist[1] - palm[1], radii.finger)
    thumb = (joints[f"{side}ThumbProximal"] - wrist) * (1, 0, 1)  # it is laid flat
    places = np.array([palm - wrist + (0, thick, 0), np.zeros(3), chains[0, 0], chains[3, 0], thumb])
    balls = np.r_[places.T, [[thick, radii.wrist, 0.8 * thick, 0.8 * thick, radii.finger]]]
    return balls, chains[:, 0].T[..., None], np.c_[lengths, 0.75 * lengths[:, 1]]


def _hand_balls(body: Body, side: str, fingers: Array) -> Array:
    """(4, N) place and radius, from the wrist in the hand's own frame: the palm first."""
    palm, knuckles, lengths = _open_hand(body, side)
    angles = np.cumsum(fingers[2, 3:].reshape(4, 3), 1)
    joints = knuckles + np.cumsum(lengths * [SIGN[side] * np.cos(angles), -np.sin(angles), 0 * angles], 2)
    ends = joints[..., ::2].reshape(3, -1)
    return np.concatenate([palm, np.vstack([ends, np.full(ends.shape[1], girths(body).finger)])], 1)


@dataclass(frozen=True, eq=False)
class _Contact:
    anchor: str  # the frame that the hand goes with
    place: Array  # (3, 1) of the palm, before it is lowered
    way: Array  # (3, 1) off the surface
    parts: tuple[str, ...]  # of the skin; none for furniture, whose top is at the place


def _before_sitter(posed: Posed, side: str, pose: ArmPose) -> Array:
    """Where (3,) the pose has a hand on furniture. Its `at` is from the midline, and ahead of the shoulder."""
    shoulders = [posed.shoulders[each][:, 0] for each in (SIDES if pose.paired else [side])]
    x, _, z = pose.figures["at"] * (SIGN[side], 1, 1) * posed.spot.body.arm / FIGURE.arm
    return np.array([x + posed.spot.pelvis[0, 0], 0.0, z + sum(each[2] for each in shoulders) / len(shoulders)])


def _on_furniture(posed: Posed, side: str, pose: ArmPose, wanted: Array) -> _Contact | None:
    """The hand is kept on the top that is there."""
    spot, (x, _, z) = posed.spot, wanted
    if pose.rests_on == "table":
        tops = spot.surface((x, float(spot.pelvis[2, 0]) + 0.15 * spot.size), (0.0, 1.0), ARM_POSE.tables)
        tops = tops[:, np.abs(tops[1] - spot.table) < 0.005]
        if tops.shape[1] < 5:
            return None
        place = x, tops[1, 0], min(max(z, tops[2, 0] + ARM_POSE.on_edge), tops[2, -1] - ARM_POSE.on_edge / 2)
    else:
        hip = float(spot.pelvis[0, 0]) + spot.body.marks[f"{side}Hip"][0]
        across = spot.surface(
            (hip, float(spot.pelvis[2, 0]) + ARM_POSE.on_edge), (0.4 * SIGN[side], 0.0), ARM_POSE.armrests
        )
        if across.shape[1] < 3 or spot.table:
            return None
        x = across[0, across[0] * SIGN[side] < across[0, 0] * SIGN[side] + 1.5 * ARM_POSE.on_edge].mean()
        along = spot.surface((x, across[2, 0]), (0.0, 1.0), ARM_POSE.armrests)
        if not along.size:
            return None
        place = x, along[1, 0], min(z, along[2, -1] - ARM_POSE.on_edge / 2)
    return _Contact(ROOT, np.array(place)[:, None], vec.column(vec.Y), ())


def _down_the_thigh(posed: Posed, side: str, thigh: str, point: Array) -> Array:
    """A point of the T-pose, moved towards the knee until the arm lies along the leg. Nearer, the wrist would cock."""
    body, (position, rotation) = posed.spot.body, posed.rig.frame(thigh)
    shoulder = body.joints[thigh] + quat.rotate(quat.inverse(rotation), posed.shoulders[side] - position)[:, 0]
    across = float(np.square(point - shoulder)[::2].sum())
    eased = shoulder[1] - max((ARM_POSE.lying_along * body.arm) ** 2 - across, 0.0) ** 0.5
    knee = body.joints[thigh.replace("Upper", "Lower")][1] + ARM_POSE.from_knee * posed.spot.size
    return np.array([point[0], min(point[1], max(eased, knee)), point[2]])


def _contact(posed: Posed, side: str, pose: ArmPose, leader: Hold | None) -> _Contact | None:
    body, rig, at = posed.spot.body, posed.rig, pose.figures["at"] * (SIGN[side], 1, 1)
    if pose.rests_on in FURNITURE:
        return _on_furniture(posed, side, pose, _before_sitter(posed, side, pose) + (leader.slid if leader else 0))
    parts: tuple[str, ...]
    if pose.rests_on == "head":
        size = min((body.marks["crown"][1] - body.marks["eyes"][1]) / FIGURE.brow, 1.15)
        anchor, parts, point = "head", ("head",), body.marks["eyes"] + at * size
        way = point - np.add(body.marks["leftEar"], body.marks["rightEar"]) / 2
    elif pose.rests_on == "trunk":
        anchor, parts = TORSO[int(at[1] > ARM_POSE.waist) + int(at[1] >= ARM_POSE.low_on_trunk)], (*TORSO, *THIGHS)
        wide = body.joints["leftUpperArm"][0] / FIGURE.shoulder
        point, way = pivot_of(body)[:, 0] + at * (wide, posed.spot.trunk / FIGURE.trunk, wide), at * (0.45, 0, 1)
    else:
        anchor = f"{side if pose.rests_on == 'thigh' else opposite(side)}UpperLeg"
        parts, point, way = THIGHS, body.joints[anchor] + at * posed.spot.size, at * (1, 0, 1)
        point = _down_the_thigh(posed, side, anchor, point)
    return _Contact(
        anchor,
        rig.carried(anchor, vec.as_tuple(point)),
        quat.rotate(rig.rotations[anchor], vec.unit(way)[:, None]),
        parts,
    )


def _with_forearm(posed: Posed, side: str, pose: ArmPose, contact: _Contact, along: Array) -> Array:
    """The fingers' way (3,) in the anchor's frame, turned over the surface towards the line of the forearm."""
    undo, shoulder = quat.inverse(posed.frame(contact.anchor)[1]), posed.shoulders[side]
    reach = contact.place - shoulder
    wrist = contact.place + ARM_POSE.palm_to_wrist * posed.spot.body.arm * (contact.way - vec.unit(reach))
    elbow = _elbows(posed, side, pose, shoulder, wrist[..., None])[..., len(ARM_POSE.swivels) // 2]
    forearm, palm = (
        quat.rotate(undo, vec.unit(wrist - elbow))[:, 0],
        vec.unit(pose.figures["palm"] * (SIGN[side], 1, 1)),
    )
    return vec.unit(vec.reject(along + ARM_POSE.with_forearm * forearm, palm))


def _press(pose: ArmPose) -> float:
    return ARM_POSE.thigh_press if "thigh" in pose.rests_on else ARM_POSE.hand_press


def _lowered(posed: Posed, side: str, pose: ArmPose, contact: _Contact, balls: Array, place: Array) -> Frame | None:
    """The wrist of a hand that is lowered until it touches, and rocked until it bears on both ends."""
    mirror = np.array([SIGN[side], 1, 1])
    along = vec.unit(pose.figures["fingers"] * mirror)
    if "thigh" in pose.rests_on and not pose.paired:
        along = _with_forearm(posed, side, pose, contact, along)
    back = -vec.unit(vec.reject(pose.figures["palm"] * mirror, along))
    turned = quat.from_axes(SIGN[side] * along, back, SIGN[side] * vec.cross(along, back))
    pitches = np.array(ARM_POSE.pitches)
    rotations = quat.multiply(posed.frame(contact.anchor)[1], turned[:, None], quat.about(vec.Z, -SIGN[side] * pitches))
    points = place[..., None] + quat.rotate(rotations[:, None], (balls[:3] - balls[:3, :1])[..., None])
    radii = balls[3, :, None] - _press(pose)
    if contact.parts:
        lifts = posed.skin.way_out(points, radii, contact.way[:, 0], contact.parts).max(0)
    else:
        lifts = (place[1] + radii - points[1]).max(0)
    costs = np.where(np.isfinite(lifts), lifts + ARM_POSE.rocking_cost * np.abs(pitches), np.inf)
    if np.isinf(costs[best := int(costs.argmin())]):
        return None
    gap = pose.gap * girths(posed.spot.body).elbow
    return points[:, 1, best, None] + contact.way * (lifts[best] + gap), rotations[:, best, None]


def _elbows(posed: Posed, side: str, pose: ArmPose, shoulder: Array, wrists: Array) -> Array:
    """(3, W, swivels) for wrists (3, W, 1), about the way that the pose has it."""
    body, reach = posed.spot.body, wrists - shoulder[..., None]
    upper = body.distance(*ARM[side][1:3])
    distance, toward = vec.length(reach), vec.unit(reach)
    along = ((upper**2 + distance**2 - (body.arm - upper) ** 2) / (2 * distance)).clip(-upper, upper)
    wanted = quat.rotate(posed.rig.rotations[CHEST], (pose.figures["elbow"] * (SIGN[side], 1, 1))[:, None])
    out, swivels = vec.unit(vec.reject(wanted[..., None], toward)), np.array(ARM_POSE.swivels)
    circle = out * np.cos(swivels) + vec.cross(toward, out) * np.sin(swivels)
    return np.asarray(shoulder[..., None] + toward * along + circle * np.sqrt(upper**2 - along**2))


def _placed(
    posed: Posed,
    side: str,
    pose: ArmPose,
    contact: _Contact,
    shoulder: Array,
    hand: Frame,
    balls: Array,
    other: Hold | None,
) -> tuple[Array, Array, Array] | None:
    """The wrist and the elbow (3, 1) that are most at ease and in nothing, and the balls (4, N) of forearm and hand."""
    spot, radii = posed.spot, girths(posed.spot.body)
    if pose.rests_on == "table":
        slides = ARM_POSE.slides[: 1 if other and pose.paired else None]
        shifts = np.array([(SIGN[side] * x, 0.0, z) for x, z in slides]).T * spot.size
    else:
        shifts = contact.way * np.array(ARM_POSE.pushes[: None if pose.rests_on == "trunk" else 1]) * spot.size
    wrists = (hand[0] + shifts)[..., None]
    elbows = _elbows(posed, side, pose, shoulder, wrists)
    forearm = elbows[:, None] + (wrists - elbows)[:, None] * _ALONG
    sizes = radii.elbow + (radii.wrist - radii.elbow) * _ALONG
    fingers = quat.rotate(hand[1], balls[:3])[..., None] + wrists[:, None, :, 0]
    from_room = spot.room.gaps(forearm, 2 * radii.elbow) - sizes
    in_body = (1 - ARM_POSE.soft) * sizes - posed.skin.gaps(forearm, (*TORSO, *THIGHS))
    in_hand = balls[3, :, None] - np.minimum(
        spot.room.gaps(fingers, radii.elbow), posed.skin.gaps(fingers) + radii.finger
    )
    depths = np.maximum(np.maximum(in_body, -from_room).max(0), in_hand.max(0)[:, None] - _press(pose))
    if other and other.balls.size and not pose.paired:
        for points, own in ((forearm, sizes), (fingers[..., None], balls[3, :, None, None])):
            apart = vec.length(points[..., None] - other.balls[:3, None, None, None]) - other.balls[3]
            depths = np.maximum(depths, (own + radii.finger - apart.min(-1)).max(0))
    bend = np.arccos(
        vec.dot(vec.unit(wrists - elbows), SIGN[side] * quat.rotate(hand[1], vec.X)[..., None]).clip(-1, 1)
    )
    costs = ARM_POSE.depth_cost * depths.clip(0) + ARM_POSE.swivel_cost * np.abs(ARM_POSE.swivels)
    costs += ARM_POSE.wrist_cost * (bend - ARM_POSE.wrist[0]).clip(0) + 0.3 * vec.length(shifts)[:, None]
    fits = (depths < ARM_POSE.deepest * spot.size) & (bend < ARM_POSE.wrist[1])
    fits &= vec.length(wrists - shoulder[..., None]) < 0.985 * spot.body.arm
    fits &= spot.room.from_neighbours(elbows) > np.minimum(CHOICE.elbow_room + np.abs(elbows[0]) / 2, 0.45)
    if pose.rests_on == "table":
        fits &= vec.length(wrists - shoulder[..., None]) > ARM_POSE.least_on_table * spot.body.arm
        costs += ARM_POSE.hovering_cost * from_room[1].clip(0)
        fits &= (spot.room.tops(fingers[0, 0], fingers[2, 0], spot.table - 0.005, spot.table + 0.005) > 0)[:, None]
    if pose.elbow_on:
        costs += ARM_POSE.depth_cost * from_room[:2].min(0).clip(0)
        fits &= (from_room[:2].min(0) < ARM_POSE.elbow_down) & (elbows[1] > spot.table)
    if not fits.any():
        return None
    which, swivel = np.unravel_index(np.where(fits, costs, np.inf).argmin(), fits.shape)
    solid = np.c_[np.r_[forearm[:, :, which, swivel], sizes[..., 0].T], np.r_[fingers[..., which], balls[3:]]]
    return wrists[:, which], elbows[:, which, swivel, None], solid


@lru_cache(maxsize=256)
def _room_to_hang(performer: Performer) -> float:
    """Radians by which an arm could come in from the stance before its hand brushes the hip."""
    body, roles = performer.body, (*SPINE, *ARM["left"])
    rig = Rig(body, {role: performer.resting(role) for role in roles}, (vec.column(body.joints["hips"]), _IDENTITY[1]))
    rig.bend("leftUpperArm", vec.column(performer.style.posture.get("leftUpperArm", quat.IDENTITY)))
    rig.place(roles)
    gap = float(rig.positions["leftHand"][0, 0]) - body.marks["leftSkirt"][0]
    return max(gap / body.arm - ARM_POSE.from_hip, 0.0)


def _hanging(performer: Performer, side: str, pose: ArmPose) -> dict[str, Array]:
    """Rotation vectors that are added to the stance."""
    forward, out, bend, twist = np.radians(
        pose.figures.get("hang", ARM_POSE.usual_hang) - np.array(ARM_POSE.usual_hang)
    )
    sign = SIGN[side]
    return {
        "upper": np.array([-forward, 0, sign * max(out, -_room_to_hang(performer))]),
        "lower": np.array([np.clip(twist, -0.3, 0.7), -sign * max(bend, -0.1), 0]),
    }


def hold_arm(posed: Posed, side: str, pose: ArmPose, other: Hold | None, random: np.random.Generator) -> Hold | None:
    """None if it cannot be done on this body, here, with the `other` arm where it is."""
    body, sign = posed.spot.body, SIGN[side]
    fingers = _fingers(posed.spot.performer, pose, random)
    turns = quat.from_rotvec(fingers * vec.column((1, -sign, -sign)))
    forward, up = np.radians(pose.figures.get("shoulder", (0.0, 0.0)))
    values = {"fingers": np.r_[turns.ravel(), 1.0], "clavicle": np.array([0.0, -sign * forward, sign * up])}
    if pose.rests_on == "nothing":
        return Hold(pose, values | _hanging(posed.spot.performer, side, pose), np.zeros(3), np.zeros((4, 0)))
    shoulder = posed.shoulder(side, values["clavicle"])
    if pose.elbow_on and shoulder[1, 0] - body.distance(*ARM[side][1:3]) > posed.spot.table + girths(body).elbow:
        return None
    if (contact := _contact(posed, side, pose, other if pose.paired else None)) is None:
        return None
    balls = _hand_balls(body, side, fingers)
    hand = _lowered(posed, side, pose, contact, balls, contact.place)
    if hand and (beyond := vec.length(hand[0] - shoulder)[0] - ARM_POSE.reach * body.arm) > 0:
        nearer = vec.unit(vec.reject(shoulder - hand[0], contact.way))
        hand = _lowered(posed, side, pose, contact, balls, contact.place + 1.3 * beyond * nearer)
    if not hand or not (placed := _placed(posed, side, pose, contact, shoulder, hand, balls, other)):
        return None
    wrist, elbow, solid = placed
    hinge = vec.unit(vec.cross(elbow - shoulder, wrist - elbow))
    bent = quat.multiply(quat.inverse(arm_rotation(vec.unit(wrist - elbow), hinge, sign)), hand[1])[:, 0]
    chest, undo = posed.rig.positions[CHEST], quat.inverse(posed.rig.rotations[CHEST])
    on_chest = quat.rotate(undo, wrist - chest)[:, 0]
    values |= {"weight": np.ones(1), "wrist": round_trunk(side, on_chest), "hinge": quat.rotate(undo, hinge)[:, 0]}
    values["hand"] = bent * np.copysign(1, bent[3])
    if contact.anchor != CHEST:
        origin, rotation = posed.frame(contact.anchor)
        back = quat.inverse(rotation)
        values[f"on.{contact.anchor}"] = np.r_[
            1.0,
            on_chest,
            quat.rotate(back, wrist - origin)[:, 0],
            _like_the_others(side, contact.anchor, quat.multiply(back, hand[1])[:, 0]),
        ]
    if "rub" in pose.figures:
        stroke = vec.reject(
            quat.rotate(posed.frame(contact.anchor)[1], (pose.figures["rub"] * (sign, 1, 1))[:, None]), contact.way
        )
        values["rub"] = quat.rotate(undo, stroke)[:, 0] * posed.spot.size
    lift_off = quat.rotate(undo, contact.way)[:, 0] * ARM_POSE.lift_off * (1 + pose.gap / 3)
    lift_off[2] += ARM_POSE.to_the_head * (pose.rests_on == "head")
    slid = solid[:3, len(_ALONG)] - _before_sitter(posed, side, pose) if pose.rests_on in FURNITURE else np.zeros(3)
    return Hold(pose, values, lift_off * posed.spot.size, solid, slid)


def _like_the_others(side: str, anchor: str, hand: Array) -> Array:
    """A hand's rotation (4,) on its anchor, with the sign that they all have there, since poses are blended as sums."""
    sign = SIGN[side]
    along, back = ((-0.3 * sign, -1, 0), vec.Z) if anchor in THIGHS else ((-sign, 0, 1), vec.Y)
    across = sign * vec.unit(np.array(along, float))
    return np.asarray(hand * np.sign(hand @ quat.from_axes(across, np.array(back), vec.cross(across, back))))
