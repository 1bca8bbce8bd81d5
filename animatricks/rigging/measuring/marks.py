"""Places on the skin, and joints that a model lacks. All in body space; `measure` says what each mark is."""

from __future__ import annotations

import numpy as np

from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.body import BIPED, FINGERS, SIDES, SIGN, Body
from animatricks.rigging.measuring.surface import SkinSurface, furthest
from animatricks.rigging.skeleton import ByRole, thumb_direction

_X, _Y, _Z = range(3)
_TRUNK = ("hips", "spine", "chest", "upperChest")
_MOST_SOLE_POINTS = 60
_ALL_ROUND = np.mgrid[-2:3, -2:3, -2:3].reshape(3, -1).T  # directions
_KNUCKLE_SPREAD = {"Index": 0.12, "Middle": 0.0, "Ring": -0.11, "Little": -0.21}  # forwards, in hand lengths


def feet(side: str) -> tuple[str, str]:
    return f"{side}Foot", f"{side}Toes"


def _hand(surface: SkinSurface, side: str) -> SkinSurface:
    fingers = [side + finger + bone for finger, bones in FINGERS.items() if finger != "Thumb" for bone in bones]
    return surface.part([f"{side}Hand", *fingers], prefer_skinned=True)


def _foot_points(surface: SkinSurface, at: ByRole, side: str) -> Array:
    """The foot's skin up to the ankle. A leg that ends in a stump still gets a point to stand on."""
    ankle = at[f"{side}Foot"]
    points = surface.part(feet(side)).owned
    if not points.size:
        points = surface.part([f"{side}LowerLeg"]).owned
    if not points.size:
        return np.array([[ankle[0]], [0.0], [ankle[2]]])
    lowest = points[_Y].min()
    return np.asarray(points[:, points[_Y] <= max(ankle[_Y], lowest + 0.3 * np.ptp(points[_Z]))])


def complete_joints(surface: SkinSurface, at: ByRole) -> ByRole:
    """Every role of the plan."""
    guesses = _face_joints(surface, at)
    for side in SIDES:
        ankle, tip = at[f"{side}Foot"], _foot_points(surface, at, side)[_Z].max()
        guesses[f"{side}Toes"] = np.array([ankle[_X], 0.25 * ankle[_Y], ankle[_Z] + 0.68 * (tip - ankle[_Z])])
        guesses[f"{side}Shoulder"] = at[f"{side}UpperArm"] * (0.2, 1, 1)
        guesses |= _finger_joints(surface, at, side)
    joints: ByRole = {}
    for role, parent in BIPED.parents.items():
        joints[role] = at[role] if role in at else guesses.get(role, joints[parent or "hips"])
    return joints


def _skull(surface: SkinSurface) -> SkinSurface:
    return surface.part(["head", "jaw", "leftEye", "rightEye"])


def _face_joints(surface: SkinSurface, at: ByRole) -> ByRole:
    skull, head = _skull(surface), at["head"]
    points = skull.owned if skull.owned.size else head[:, None]
    top = points[_Y].max()
    front = points[:, points[_Z] >= points[_Z].mean()]
    chin = min(max(front[_Y].min(), head[_Y] - 0.5 * (top - head[_Y])), head[_Y])
    size = top - chin
    face = skull.outermost(np.array([head[_X], chin + 0.52 * size, head[_Z]]), _Z, 1)
    eyes = {f"{side}Eye": face + size * np.array([0.135 * SIGN[side], 0, -0.1]) for side in SIDES}
    return eyes | {"jaw": np.array([head[_X], chin + 0.3 * size, head[_Z] + 0.1 * size])}


def _finger_joints(surface: SkinSurface, at: ByRole, side: str) -> ByRole:
    wrist, out = at[f"{side}Hand"], np.array([SIGN[side], 0, 0])
    forearm = float(vec.length(wrist - at[f"{side}LowerArm"]))
    tip = furthest(_hand(surface, side).owned, _X, SIGN[side], wrist + 0.7 * forearm * out)
    length = max(float(vec.dot(tip - wrist, out)), 0.1 * forearm)
    known = [at[role] for finger in _KNUCKLE_SPREAD if (role := f"{side}{finger}Proximal") in at]
    reach = float(vec.dot(known[0] - wrist, out)) if known else 0.52 * length
    joints = {}
    for finger, bones in FINGERS.items():
        if finger == "Thumb":
            place, step = wrist + length * (0.14 * out + (0, -0.05, 0.11)), 0.2 * length * thumb_direction(side)
        else:
            place, step = wrist + reach * out + (0, 0, _KNUCKLE_SPREAD[finger] * length), 0.42 * (length - reach) * out
        for bone in bones:
            place = joints[side + finger + bone] = at.get(side + finger + bone, place)
            place, step = place + step, 0.75 * step
    return joints


def find_soles(surface: SkinSurface, joints: ByRole, mapped: dict[str, int]) -> ByRole:
    soles = {}
    for side in SIDES:
        foot, toes = feet(side)
        points = _foot_points(surface, joints, side)
        points[_Y] = points[_Y].clip(0)
        ahead = (points[_Z] > joints[toes][_Z]) & (toes in mapped) & (points[_Z] > points[_Z].min())
        soles[foot], soles[toes] = outermost_points(points[:, ~ahead]), outermost_points(points[:, ahead])
    return soles


def find_toe_share(surface: SkinSurface) -> float:
    """How much of its joint's bend the skin of the toes follows. Some shoes are weighted partly to the foot."""
    toes = surface.part([feet(side)[1] for side in SIDES])
    if not toes.owned.size:
        return 1.0
    depths = toes.owned[_Z]
    return float(np.median(toes.shares[toes.owners >= 0][depths >= depths.max() - 0.25 * np.ptp(depths)]))


def outermost_points(points: Array) -> Array:
    """The corners of the convex hull that touch the floor first, as the foot pitches and rolls."""
    if not points.size:
        return np.zeros((3, 0), np.float32)
    pitches = (0, 3, -3, 10, -10, 90, -90, 25, -25, 45, -45, 65, -65, 120, -120)
    pitch, roll = np.radians([(p, r) for r in (0, 8, -8, 35, -35, 75, -75) for p in pitches]).T
    directions = quat.rotate(quat.from_euler([pitch, roll], "XZ"), (0.0, -1.0, 0.0))
    points = np.unique(points.round(6), axis=1)
    corners = list(dict.fromkeys((directions.T @ points).argmax(1).tolist()))
    return np.asarray(points[:, corners[:_MOST_SOLE_POINTS]], np.float32)


def find_hulls(surface: SkinSurface, joints: ByRole) -> ByRole:
    """The skin that would touch the floor first, whichever way up each part is."""
    parts = {role: surface.part([role], prefer_skinned=True).owned for role in _TRUNK}
    parts["head"] = _skull(surface).owned
    for side in SIDES:
        thigh, shin = (surface.part([side + part], prefer_skinned=True).owned for part in ("UpperLeg", "LowerLeg"))
        calf = (2 * joints[f"{side}LowerLeg"][_Y] + joints[f"{side}Foot"][_Y]) / 3
        parts |= {f"{side}UpperLeg": thigh[:, thigh[_Y] > calf], f"{side}LowerLeg": shin[:, shin[_Y] > calf]}
        parts |= {f"{side}Calf": shin[:, shin[_Y] <= calf], f"{side}Hand": _hand(surface, side).owned}
        parts |= {side + x: surface.part([side + x], prefer_skinned=True).owned for x in ("UpperArm", "LowerArm")}
    return {role: hull_of(points) for role, points in parts.items()}


def hull_of(points: Array) -> Array:
    """The outermost of some points (3, N), all round."""
    return np.asarray(points[:, np.unique((_ALL_ROUND @ points).argmax(1))] if points.size else points, np.float32)


def find_marks(surface: SkinSurface, joints: ByRole) -> ByRole:
    """All but the seat, which needs another pose."""
    marks = _head_marks(surface, joints) | _trunk_marks(surface, joints)
    for side in SIDES:
        marks |= {side + name: place for name, place in _limb_marks(surface, joints, side).items()}
    return marks


def _head_marks(surface: SkinSurface, joints: ByRole) -> ByRole:
    skull, head = _skull(surface), joints["head"]
    eyes = (joints["leftEye"] + joints["rightEye"]) / 2
    top = furthest(skull.owned, _Y, 1, head)
    brow = top[_Y] - eyes[_Y]
    mouth = skull.outermost(eyes - (0, 0.6 * brow, 0), _Z, 1)
    back = skull.outermost(eyes, _Z, -1)
    ear = np.array([eyes[_X], eyes[_Y] - 0.15 * brow, back[_Z] + 0.52 * (eyes[_Z] - back[_Z])])
    ears = {f"{side}Ear": skull.outermost(ear, _X, SIGN[side]) for side in SIDES}
    return ears | {"eyes": eyes, "mouth": mouth, "crown": top}


def _trunk_marks(surface: SkinSurface, joints: ByRole) -> ByRole:
    trunk = surface.part(_TRUNK)
    low, high = joints["leftUpperLeg"][_Y], joints["leftUpperArm"][_Y]
    waist = trunk.band(_Y, low + 0.05 * (high - low), low + 0.5 * (high - low))
    chest = trunk.band(_Y, low + 0.6 * (high - low), low + 0.9 * (high - low))
    return {
        "belly": furthest(waist, _Z, 1, joints["spine"]),
        "chestFront": furthest(chest, _Z, 1, joints["upperChest"]),
        "back": furthest(trunk.band(_Y, low, low + 0.8 * (high - low)), _Z, -1, joints["spine"]),
    }


def _limb_marks(surface: SkinSurface, joints: ByRole, side: str) -> ByRole:
    sign = SIGN[side]
    hip, knee, ankle, wrist, knuckle, last = (
        joints[side + part] for part in ("UpperLeg", "LowerLeg", "Foot", "Hand", "MiddleProximal", "MiddleDistal")
    )
    foot = _foot_points(surface, joints, side)
    sole = foot[:, foot[_Y] <= foot[_Y].min() + 0.06 * np.ptp(foot[_Z])]
    heel = furthest(sole if sole[_Z].min() < ankle[_Z] else foot, _Z, -1, ankle)
    thigh = hip[_Y] - knee[_Y]
    pelvis = surface.part(["hips", f"{side}UpperLeg"]).band(_Y, hip[_Y] - 0.35 * thigh, hip[_Y] + 0.2 * thigh)
    hand = _hand(surface, side)
    finger = surface.part([side + "Middle" + bone for bone in FINGERS["Middle"]], prefer_skinned=True).owned
    return {
        "Heel": heel * (1, 0, 1),
        "ToeTip": furthest(foot, _Z, 1, ankle) * (1, 0, 1),
        "Palm": hand.outermost(wrist + 0.7 * (knuckle - wrist), _Y, -1),
        "Fingertip": furthest(finger if finger.size else hand.owned, _X, sign, last),
        "Hip": furthest(pelvis, _X, sign, hip),
        "Thigh": surface.part([f"{side}UpperLeg"]).outermost((hip + knee) / 2, _Z, 1),
        "Hamstring": surface.part([f"{side}UpperLeg"]).outermost((hip + knee) / 2, _Z, -1),
    }


def skirt_marks(skirts: SkinSurface, body: Body) -> dict[str, Vec3]:
    hip = body.joints["leftUpperLeg"][_Y]
    beside = skirts.band(_Y, min(body.joints["leftUpperArm"][_Y] - 1.2 * body.arm, hip), hip)
    hips = {side: np.array(body.marks[f"{side}Hip"]) for side in SIDES}
    return {f"{x}Skirt": vec.as_tuple(furthest(np.c_[beside, hips[x]], _X, SIGN[x], hips[x])) for x in SIDES}


def find_hems(skirts: SkinSurface, body: Body) -> ByRole:
    """By side. Cloth on joints of its own is left out, since it is draped."""
    fixed = skirts.without(np.isin(skirts.appendages, [panel.node for panel in body.panels]))
    return {side: outermost_points(cloth) for side in SIDES if (cloth := fixed.part([f"{side}LowerLeg"]).owned).size}


def seat_depth(seated: SkinSurface, hips: Array, thigh: float) -> float:
    """How far the buttocks, which bear the weight, reach below `hips`, the midpoint of the hip joints."""
    under = seated.part([*_TRUNK, "leftUpperLeg", "rightUpperLeg"]).band(_Z, hips[_Z] - thigh, hips[_Z] + 0.15 * thigh)
    return float(hips[_Y] - furthest(under, _Y, -1, hips - (0, 0.2 * thigh, 0))[_Y])
