"""Fits idle poses to the still stretches of takes: legs, a sitter's trunk, arms by what they touch, and fidgets.

Figures are those of `IdlePose`. Lengths in this module are metres on the 1.75 m figure.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import binary_opening

from animatricks.animation.timeline import DIGITS
from animatricks.authoring.learning.idle_clusters import Cluster, Figures, clusters, fit_of
from animatricks.authoring.learning.still_frames import SECONDS, Frames, frames_of
from animatricks.authoring.learning.takes import Take
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN
from animatricks.core.model.fit import Fit

_PALM = 0.066, -0.015, 0.0  # from the left wrist
_EYES = 0.0, 0.047, 0.074  # from the head's joint
_TURNS = {
    "hips": ("hips",),
    "spine": ("spine",),
    "chest": ("chest", "upperChest"),
    "neck": ("neck",),
    "head": ("head",),
}
_CURL_DEGREES = 20, 50, 134, 178  # of the middle finger's three joints together, at a `curl` of 0, 1, 2 and 3
_IDLE = 3.0  # seconds of standing still
_USUAL_TOE_OUT = 9.0  # degrees; each skeleton's own is no guide, since its rest pose is in it
_FOOT = 0.05, 0.06, 14.0  # differences in a foot's x, z and yaw that count alike
_HAND = {"left.at": 0.05, "left.fingers": 0.4, "left.palm": 0.4}
_TOGETHER = 0.18  # between two palms
_FOREARM = 0.04  # its radius, in which a `gap` is given
# The least and the most seconds. Takes are too short to show long holds, and a short one is a pause in some action.
_HELD = {"idle_standing_legs": (5.0, 8.0), "idle_seated_legs": (14.0, 20.0)}
_USUALLY_HELD = 10.0, 18.0


def _less_usual(frames: Frames, values: Array, usual: Array) -> Array:
    """Values (C, N) less each actor's median in the `usual` frames, which holds the quirks of its skeleton."""
    everyone = np.median(values[:, usual], 1) if usual.any() else np.zeros(len(values))
    medians = np.tile(everyone[:, None], frames.actor.max() + 1)
    for actor in np.unique(frames.actor[usual]):
        medians[:, actor] = np.median(values[:, usual & (frames.actor == actor)], 1)
    return np.asarray(values - medians[:, frames.actor])


def _turns(frames: Frames) -> dict[str, Array]:
    """Of the trunk's joints, from how the actor stands."""
    local = frames.local | {"hips": frames.turned["hips"]}
    summed = {name: sum(np.degrees(quat.to_rotvec(local[x])) for x in roles) for name, roles in _TURNS.items()}
    return {name: _less_usual(frames, np.asarray(turn), frames.standing) for name, turn in summed.items()}


def _feet(frames: Frames, origin: Array) -> dict[str, Array]:
    feet = {}
    for side in SIDES:
        yaw = np.degrees(vec.heading_of(quat.rotate(frames.turned[f"{side}Foot"], vec.Z)))
        yaw = _less_usual(frames, yaw[None], frames.standing) + SIGN[side] * _USUAL_TOE_OUT
        feet[f"{side}_foot"] = np.r_[frames.places[f"{side}Foot"][::2] - origin, yaw]
    return feet


def _standing_name(mean: Figures) -> str:
    (x, z, _), (other_x, other_z, _) = mean["left_foot"], mean["right_foot"]
    feet = "_foot_ahead" if other_z - z > 0.07 else "_foot_behind" if z - other_z > 0.07 else ""
    width = "_wide" if x - other_x > 0.29 else "_close" if x - other_x < 0.17 else ""
    return ("weight_on_one_leg" if mean["shift"][0] - (x + other_x) / 2 > 0.03 else "on_both_legs") + feet + width


def _lasting(flags: Array) -> Array:
    """Without the short runs, in which someone stands to attention before the action that the take is of."""
    return np.asarray(binary_opening(flags, np.ones(round(_IDLE / SECONDS))))


def _standing_legs(frames: Frames) -> list[Cluster]:
    """With the weight on the left. The origin is midway between the pelvis and the feet."""
    middle = (frames.places["leftFoot"] + frames.places["rightFoot"])[::2] / 2
    shift = _less_usual(frames, -middle, frames.standing)
    turns = _turns(frames)
    figures = _feet(frames, middle + shift / 2) | {"shift": shift / 2} | turns
    figures |= {name: turns[name] * vec.column((0.3, 0, 0.6)) for name in ("neck", "head")}  # the rest is gaze
    scales = {"left_foot": _FOOT, "right_foot": _FOOT, "shift": (0.008, 0.03), "hips": (8.0, 6.0, 2.5)}
    return clusters(
        frames,
        _lasting(frames.standing) & (shift[0] / 0.02 + turns["hips"][2] / 4 > 0),
        figures,
        scales,
        10,
        _standing_name,
    )


def _seated_name(mean: Figures) -> str:
    (x, z, _), (other_x, other_z, _) = mean["left_foot"], mean["right_foot"]
    depth = (
        "one_foot_ahead"
        if z - other_z > 0.08
        else "feet_ahead"
        if z > 0.52
        else "feet_back"
        if z < 0.36
        else "feet_flat"
    )
    return depth + ("_apart" if x - other_x > 0.32 else "_together" if x - other_x < 0.17 else "")


def _seated_legs(frames: Frames) -> list[Cluster]:
    """With both feet down, and the left ahead."""
    at, knees = frames.places, []
    for side in SIDES:
        hinge = vec.cross(at[f"{side}LowerLeg"] - at[f"{side}UpperLeg"], at[f"{side}Foot"] - at[f"{side}LowerLeg"])
        knees.append(-SIGN[side] * np.degrees(np.arcsin(vec.unit(hinge)[1].clip(-1, 1))))
    left, right = at["leftFoot"], at["rightFoot"]
    chosen = frames.seated & (np.abs(left[1] - right[1]) < 0.06) & (left[2] > right[2]) & (left[0] - right[0] > 0.1)
    chosen &= left[0] - right[0] < 0.45  # any wider, and they are astride something
    figures = _feet(frames, np.zeros((2, 1))) | {"knees": np.array(knees)}
    return clusters(frames, chosen, figures, {"left_foot": _FOOT, "right_foot": _FOOT, "knees": 10.0}, 7, _seated_name)


def _trunk_name(mean: Figures) -> str:
    lean = mean["hips"] + 0.75 * mean["spine"] + 0.4 * mean["chest"]
    name = "leaning_forward" if lean[0] > 10 else "leaning_back" if lean[0] < -5 else "upright"
    return ("slumped" if name == "upright" and mean["hips"][0] < -12 else name) + "_aside" * bool(abs(lean[2]) > 4)


def _seated_trunk(frames: Frames) -> list[Cluster]:
    turns = _turns(frames)
    turns |= {name: turns[name] * vec.column((0.6, 0, 0.6)) for name in ("neck", "head")}
    chosen = frames.seated & frames.is_still("head") & (frames.places["neck"][0] > 0)
    scales = {"hips": (6.0, 10.0, 4.0), "spine": (8.0, 10.0, 4.0), "chest": (8.0, 10.0, 4.0)}
    return clusters(frames, chosen, turns, scales, 6, _trunk_name)


def _curl(frames: Frames) -> Array:
    bones = (frames.local[f"leftMiddle{bone}"] for bone in ("Proximal", "Intermediate", "Distal"))
    degrees = -np.degrees(sum(quat.twist_angle(bone, vec.Z) for bone in bones))
    return np.where(frames.has_fingers, np.interp(degrees, _CURL_DEGREES, range(4)), 1.0)[None]


def _digits(frames: Frames) -> dict[str, Array]:
    """The rotation vector of each joint of the left hand in turn, if any take has them."""
    turns = [np.degrees(quat.to_rotvec(frames.local[role])) for role in DIGITS["left"]]
    return {"left.digits": np.concatenate(turns)} if frames.has_fingers.any() else {}


def _palm(frames: Frames) -> Array:
    return quat.carry(frames.places["leftHand"], frames.turned["leftHand"], _PALM)


def _hand(frames: Frames, origin: Array, rotation: Array) -> dict[str, Array]:
    """The left hand in the frame of what it rests on. The elbow's direction is in the chest's."""
    at, undo, hand = frames.places, quat.inverse(rotation), frames.turned["leftHand"]
    elbow = vec.reject(at["leftLowerArm"] - at["leftUpperArm"], vec.unit(at["leftHand"] - at["leftUpperArm"]))
    return {
        "left.at": quat.rotate(undo, _palm(frames) - origin),
        "left.fingers": quat.rotate(undo, quat.rotate(hand, vec.X)),
        "left.palm": -quat.rotate(undo, quat.rotate(hand, vec.Y)),
        "left.elbow": quat.rotate(quat.inverse(frames.turned["upperChest"]), vec.unit(elbow)),
        "left.curl": _curl(frames),
    }


def _resting(frames: Frames, chosen: Array, hand: Figures, contact: str, name: str, most: int) -> list[Cluster]:
    """Takes with fingers are used where there are any, since the others seldom have a true wrist."""
    chosen = chosen & frames.has_fingers if frames.has_fingers.any() else chosen
    return clusters(
        frames, chosen, {**hand, **_digits(frames)}, _HAND, most, lambda _: name, {"left.rests_on": contact}
    )


def _together(frames: Frames, resting: Array, hand: Figures) -> list[Cluster]:
    """Both hands on a table, with the right over the left or round it. A row's mirror image has its right hand."""
    half, figures = len(resting) // 2, {**hand, **_digits(frames)}
    figures |= {key.replace("left", "right"): np.roll(values, half, 1) for key, values in figures.items()}
    palm = _palm(frames)
    apart = np.roll(palm, half, 1) * vec.column((-1, 1, 1)) - palm
    chosen = resting & np.roll(resting, half) & (vec.length(apart) < _TOGETHER) & (apart[1] + apart[2] > 0)
    chosen &= frames.has_fingers | ~frames.has_fingers.any()
    figures["right.gap"] = apart[1:2].clip(0) / _FOREARM
    contacts = {f"{side}.rests_on": "table" for side in SIDES}
    return clusters(frames, chosen, figures, _HAND, 3, lambda _: "hands_together", contacts)


def _standing_arms(frames: Frames) -> list[Cluster]:
    at, chest = frames.places, quat.inverse(frames.turned["upperChest"])
    upper, lower = (
        vec.unit(at[f"left{y}"] - at[f"left{x}"]) for x, y in (("UpperArm", "LowerArm"), ("LowerArm", "Hand"))
    )
    bend = np.degrees(np.arccos(vec.dot(upper, lower).clip(-1, 1)))
    facing = quat.rotate(chest, quat.rotate(frames.turned["leftHand"], vec.Y))
    still = frames.standing & frames.is_still("leftHand")
    hanging = still & (bend < 50) & (upper[1] < -0.9) & (at["leftHand"][0] > 0.14) & (at["leftHand"][1] < 0.08)
    hanging &= frames.has_fingers | ~frames.has_fingers.any()
    angles = np.degrees([np.arcsin(upper[2]), np.arcsin(upper[0]), np.radians(bend), np.arctan2(facing[2], facing[0])])
    hanging &= np.abs(angles[3]) < 50  # a hand that is turned further from the thigh is holding something
    figures = {"left.hang": angles, "left.curl": _curl(frames)} | _digits(frames)
    found = clusters(
        frames, hanging, figures, {"left.hang": (4, 4, 8, 15)}, 4, lambda _: "hanging", {"left.rests_on": "nothing"}
    )
    hand = _hand(frames, np.zeros((3, 1)), frames.turned["hips"])
    x, y, z = hand["left.at"]
    on_hip = (
        still & (bend > 60) & (hand["left.elbow"][0] > 0.5) & (np.hypot(x - 0.17, z) < 0.09) & (np.abs(y - 0.12) < 0.1)
    )
    return found + _resting(frames, on_hip, hand, "trunk", "hand_at_the_waist", 2)


def _seated_arms(frames: Frames) -> list[Cluster]:
    at, still = frames.places, frames.seated & frames.is_still("leftHand")
    back = vec.unit(at["leftUpperLeg"] - at["leftLowerLeg"])
    across = vec.unit(vec.cross(back, vec.Y))
    hand = _hand(frames, at["leftUpperLeg"], quat.from_axes(across, back, vec.cross(across, back)))
    x, y, z = hand["left.at"]
    on_thigh = still & (np.hypot(x, z) < 0.14) & (z > 0.02) & (y < -0.1) & (y > -0.45)
    found = _resting(frames, on_thigh, hand, "thigh", "hand_on_thigh", 4)
    hand = _hand(frames, at["leftUpperArm"] * vec.column((0, 0, 1)), quat.identity(1))
    level = np.abs(at["leftLowerArm"][1] - at["leftHand"][1]) < 0.1
    on_table = still & ~on_thigh & level & (np.abs(hand["left.at"][1] - 0.24) < 0.1) & (hand["left.at"][2] > 0.2)
    found += _together(frames, on_table, hand)
    return found + _resting(frames, on_table & (hand["left.palm"][1] < 0), hand, "table", "hand_on_table", 3)


def _fidget_name(mean: Figures) -> str:
    _, y, z = mean["left.at"]
    return "touching_face" if z > -0.04 and y < 0 else "scratching_head" if y > 0.02 else "touching_neck"


def _fidgets(frames: Frames) -> tuple[list[Cluster], list[float]]:
    """A hand that lingers at the head, and the seconds for which it does."""
    head = frames.turned["head"]
    hand = _hand(frames, quat.carry(frames.places["head"], head, _EYES), head)
    from_middle = hand["left.at"] - vec.column((0, -0.02, -0.06))
    facing = vec.dot(hand["left.palm"], vec.unit(from_middle)) < 0
    near = (frames.standing | frames.seated) & (vec.length(from_middle) < 0.21) & facing
    lingering = near & (frames.speeds["leftHand"] < 0.25) & (frames.has_fingers | ~frames.has_fingers.any())
    moving = np.minimum(frames.speeds["leftHand"], 0.25)[None] * SECONDS / 4  # a stroke's reach either way
    hand["left.rub"] = np.abs(hand["left.fingers"]) * moving
    found = clusters(frames, lingering, hand, _HAND, 4, _fidget_name, {"left.rests_on": "head"})
    lengths = np.zeros(len(near))
    for first, after in curves.runs(near):
        lengths[first:after] = (after - first) * SECONDS
    return found, [float(np.median(lengths[each.rows])) for each in found]


def fit_idle_poses(takes: Sequence[Take]) -> dict[str, Fit]:
    if not takes:
        return {}
    frames = frames_of(takes)
    found = {
        "idle_standing_legs": _standing_legs(frames),
        "idle_standing_arms": _standing_arms(frames),
        "idle_seated_legs": _seated_legs(frames),
        "idle_seated_trunk": _seated_trunk(frames),
        "idle_seated_arms": _seated_arms(frames),
    }
    fits = {name: fit_of(frames, poses, _HELD.get(name, _USUALLY_HELD)) for name, poses in found.items() if poses}
    fidgets, seconds = _fidgets(frames)
    return fits | ({"idle_fidgets": fit_of(frames, fidgets, seconds=seconds)} if fidgets else {})
