"""The body's assist for a reach: how far it leans, twists and crouches."""

from __future__ import annotations

import numpy as np

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.profiles import CLEARANCE, REACH
from animatricks.animation.ik import from_palm, overhang, stoop_sink, two_bone
from animatricks.animation.timeline import ARM, KNEELING, NO_ASSIST, SITTING, STANDING, ReachAssist
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN, Body

_LEAN = {STANDING: REACH.standing_lean, SITTING: REACH.sitting_lean, KNEELING: REACH.kneeling_lean}
_EFFORTS = np.linspace(0, 1, 33, dtype=np.float32)
_SQUATS = np.array([0.06, 0.12, 0.19, 0.27, 0.36, 0.46, 0.56], np.float32)  # legs that the hips may come down instead
# Short arms on long legs get to the floor only with more than the usual effort and squat.
_DEEPEST = np.linspace(0.8, 1.2, 9, dtype=np.float32), np.array([0.66, 0.7, 0.74], np.float32)
_HINGES = np.linspace(0.4, REACH.most_hinge, 17, dtype=np.float32)  # efforts
_FURTHER = np.arange(0, 0.4, 0.05, dtype=np.float32)  # legs that the hips may go below a character's own stoop
_ON_THE_WAY = np.array([0.6, 0.8, 1.0], np.float32)  # shares of an assist
_NOD = vec.column(quat.about(vec.X, CLEARANCE.nod))
_NO_CROUCH = 0.05  # legs below the height of a crouch, down to which an arm may still hang
_SENSED = 0.099  # metres; a setting tells no greater clearance


def plan_assist(state: CharacterState, side: str, palm: Array, rotation: Array | None) -> ReachAssist:
    """The least leaning and crouching that brings a place in the world into reach.

    Where a stoop would put the head into the furniture, as at a low shelf, the knees bend instead. Where a squat
    would put a hem into the floor, the weight goes onto the heels, which keeps the shins more upright.
    """
    if state.posture != STANDING and _is_at_hand(state, side, palm, rotation):
        return NO_ASSIST
    if state.posture == STANDING and (own := _own_stoop(state, side, palm, rotation)):
        return own
    assists, strain = _assists(state, side, palm, rotation, _EFFORTS, np.zeros_like(_EFFORTS))
    is_low = float(palm[1, 0]) - state.root[0][1] < REACH.at_the_feet * state.body.leg
    if state.posture == STANDING and strain.min() > (REACH.short if is_low else REACH.far_short) * state.body.arm:
        efforts, squats = (grid.ravel() for grid in np.meshgrid(*(_DEEPEST if is_low else (_EFFORTS[20::2], _SQUATS))))
        deep = _assists(state, side, palm, rotation, efforts, squats)
        assists, strain = (np.concatenate(each, -1) for each in zip((assists, strain), deep))
    best = assists[:, strain.argmin(), None]
    if state.posture == STANDING and best.any() and np.any(_body_lacks(state, best)):
        efforts, squats = (grid.ravel() for grid in np.meshgrid(_EFFORTS[:24], _SQUATS))
        options = [(assists, strain), _assists(state, side, palm, rotation, efforts, squats)]
        if state.body.hems:
            efforts, squats = np.r_[_EFFORTS, efforts], np.r_[0 * _EFFORTS, squats]
            options.append(_assists(state, side, palm, rotation, efforts, squats, on_heels=True))
        assists, strain = (np.concatenate(each, -1) for each in zip(*options))
        # A hand that falls short is a mime, which is worse than a brush with the furniture.
        near = np.flatnonzero(strain < strain.min() + REACH.tolerance * state.body.arm)
        lacking, sunk = _body_lacks(state, assists[:, near])
        costs = strain[near] + REACH.brush_cost * lacking
        # No hem is worth bringing the head nearer to the furniture.
        costs = np.where(lacking <= lacking[costs.argmin()], costs + REACH.hem_cost * sunk, np.inf)
        best = assists[:, near[costs.argmin()], None]
    return tuple(best[:, 0].tolist())


def _own_stoop(state: CharacterState, side: str, palm: Array, rotation: Array | None) -> ReachAssist | None:
    """With the hips as high as this character likes them and its arms allow. None if only a squat will do."""
    body, origin = state.body, state.root[0]
    height = (float(_wrist_for(body, side, palm, rotation)[0][1, 0]) - origin[1]) / body.leg
    if height > REACH.near_floor or (sink := stoop_sink(state.performer, origin)) is None:
        return None
    drops = min(sink * (body.joints["leftUpperLeg"][1] / body.leg - height), REACH.deepest_own) + _FURTHER
    efforts, squats = (grid.ravel() for grid in np.meshgrid(_HINGES, drops[drops < REACH.most_crouch]))
    assists, strain = _assists(state, side, palm, rotation, efforts, squats, exactly=True)
    reaching = np.flatnonzero(strain < REACH.effort_cost * body.arm * (efforts + REACH.squat_cost * squats) + 1e-4)
    best = assists[:, reaching[:1]]
    return tuple(best[:, 0].tolist()) if len(reaching) and not np.any(_body_lacks(state, best)) else None


def _wrist_for(body: Body, side: str, palm: Array, rotation: Array | None) -> tuple[Array, float]:
    """Where the arm must end, and its length. A hand that is free to turn adds some of its own."""
    to_wrist = from_palm(body, side, body.joints[f"{side}Hand"])
    if rotation is None:
        return palm, body.arm + REACH.free_hand * float(vec.length(to_wrist)[0])
    return palm + quat.rotate(rotation, to_wrist), body.arm


def _is_at_hand(state: CharacterState, side: str, palm: Array, rotation: Array | None) -> bool:
    """Whether the arm alone gets there in comfort."""
    (wrist, arm), rig = _wrist_for(state.body, side, palm, rotation), state.assisted(NO_ASSIST).copy()
    rig.place(ARM[side][:2])
    return bool(vec.length(wrist - rig.positions[ARM[side][1]])[0] <= REACH.comfort * arm)


def _skull(body: Body) -> Array:
    """Centres (3, N) of spheres inside the crown, the brow and the face: level, and with the gaze lowered."""
    joint, middle = (
        vec.column(body.joints["head"]),
        vec.column(np.add(body.marks["leftEar"], body.marks["rightEar"]) / 2),
    )
    crown, mouth = (vec.column(body.marks[mark]) - middle for mark in ("crown", "mouth"))
    outer = np.c_[crown, vec.stack(0.0, 0.75 * crown[1], 0.9 * mouth[2]), mouth]
    level = middle + vec.unit(outer) * (vec.length(outer) - CLEARANCE.skull_radius).clip(0)
    return np.asarray(np.c_[level, joint + quat.rotate(_NOD, level - joint)])


def _body_lacks(state: CharacterState, assists: Array) -> tuple[Array, Array]:
    """Metres (N,) by which the head, the shoulders or the knees come too near the furniture on the way to an assist.

    And metres (N,) by which a long hem, which tips with the shins, goes into the floor.
    """
    body, (origin, heading) = state.body, state.root
    assists = (assists[:, None] * _ON_THE_WAY[:, None]).reshape(len(assists), -1)
    rig = state.posed(assists.astype(np.float32))
    points = [rig.carried("head", vec.as_tuple(each)) for each in _skull(body).T]
    radii, sunk = [CLEARANCE.skull_room] * len(points), np.zeros(assists.shape[1])
    for side in SIDES:
        ankle = vec.column(origin) + vec.turn(vec.column(body.joints[f"{side}Foot"]), heading)
        hip, hinge = rig.carried("hips", body.joints[f"{side}UpperLeg"]), vec.turn(vec.column(vec.X), heading)
        thigh = body.distance(f"{side}UpperLeg", f"{side}LowerLeg")
        knee = hip + thigh * two_bone(ankle - hip, hinge, thigh, body.leg - thigh, 0.999)[0]
        points += [knee, rig.carried("upperChest", body.joints[f"{side}UpperArm"])]
        radii += [CLEARANCE.joint_radius * body.leg] * 2
        if side in body.hems:
            sunk = np.maximum(sunk, _hem_depth(body, side, vec.turn(knee - ankle, -heading)))
    gaps = state.setting.solids.clearance(np.concatenate(points, 1)).reshape(len(points), -1)
    lacking = (np.minimum(radii, _SENSED)[:, None] - gaps).clip(0).max(0)
    return lacking.reshape(len(_ON_THE_WAY), -1).max(0), sunk.reshape(len(_ON_THE_WAY), -1).max(0)


def _hem_depth(body: Body, side: str, shins: Array) -> Array:
    """Metres (N,) below the floor, for shins (3, N) from ankle to knee in the root's frame."""
    ankle, tilts = vec.column(body.joints[f"{side}Foot"]), quat.between(vec.column(vec.Y), shins)
    return np.asarray(-(ankle[1] + quat.heights(tilts, body.hems[side] - ankle)).min(0).clip(None, 0))


def _assists(
    state: CharacterState,
    side: str,
    palm: Array,
    rotation: Array | None,
    efforts: Array,
    squats: Array,
    on_heels: bool = False,
    exactly: bool = False,
) -> tuple[Array, Array]:
    """An assist (7, N) for each effort from 0 to 1 and squat in legs, and its strain: metres short, plus costs.

    The hips come down further than the squat if the height calls for it, unless it is meant `exactly`.
    """
    body, (origin, heading) = state.body, state.root
    wrist, arm = _wrist_for(body, side, palm, rotation)
    seated = state.posture != STANDING  # the hips cannot crouch or shift

    upright = state.assisted(NO_ASSIST)
    offset = vec.turn(wrist - upright.positions["hips"], -heading)[:, 0]
    beside = offset[0] - REACH.shoulder_line * body.joints[f"{side}UpperArm"][0]
    ahead = max(offset[2], 0) + REACH.least_ahead * body.arm
    bearing = 0.0 if state.square else float(np.arctan2(beside, ahead))
    height = float(wrist[1, 0] - origin[1]) / body.leg
    lowness = 0.0 if seated else max(0.0, REACH.crouch_height - height)
    stooping = (not seated) * float(curves.ramp(height, *REACH.stoop_heights))

    lean = efforts * _LEAN.get(state.posture, REACH.sitting_lean)
    twist = REACH.twist * bearing - REACH.shoulder_lead * SIGN[side] * (not state.square)
    twists = twist * curves.ramp(efforts, *REACH.twist_efforts) * (efforts > 0) * np.cos(lean / REACH.twist_fade)
    crouch = min(REACH.crouch * lowness, REACH.most_crouch) + REACH.stoop_crouch * stooping
    drop = body.leg * np.maximum((not exactly) * crouch * curves.ramp(efforts, *REACH.crouch_efforts), squats)
    back = REACH.stoop_back * stooping * body.leg * np.sin(lean) * np.cos(bearing) + REACH.crouch_back * drop
    if state.posture == KNEELING:
        thigh, angle = body.distance("leftUpperLeg", "leftLowerLeg"), REACH.sitting_back * lean
        drop, back = thigh * (1 - np.cos(angle)), thigh * np.sin(angle)
    assists = vec.stack(lean * np.cos(bearing), twists, -lean * np.sin(bearing), drop, back, 0.0, 0.0)
    if exactly and not state.square:  # the trunk turns on its own axis, which dips the working shoulder
        dipped = quat.multiply(quat.from_rotvec(assists[:3]), quat.about(vec.Y, -SIGN[side] * REACH.shoulder_dip))
        assists[:3] = quat.to_rotvec(dipped)

    rig = state.posed(assists.astype(np.float32))
    rig.place(ARM[side][:2])
    shoulder = rig.positions[ARM[side][1]]
    if not seated:
        support = origin - vec.turn((0.0, 0.0, on_heels * REACH.on_heels * body.marks["leftToeTip"][2]), heading)
        excess = overhang(rig, side, shoulder + body.arm * vec.unit(wrist - shoulder), vec.as_tuple(support), heading)
        assists[4:6] += excess[[2, 0]]
        shoulder = shoulder - vec.turn(excess, heading)
    distances = vec.length(wrist - shoulder)
    # An arm may hang straight. Leaning brings a high place little nearer, so it has a price.
    hanging = curves.ramp(float(vec.unit(wrist - shoulder[:, :1])[1, 0]), *REACH.hanging)
    straight = np.maximum(hanging * (lowness < _NO_CROUCH), exactly)
    comfort = REACH.comfort + (REACH.hanging_comfort - REACH.comfort) * straight
    cost = REACH.effort_cost * body.arm * (efforts + REACH.squat_cost * squats)
    return assists, np.maximum(distances - comfort * arm, 0) + cost
