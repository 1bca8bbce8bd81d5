"""The planning behind a reach: the body's assist, the elbow's swing, and the hand's way round things."""

from __future__ import annotations

import itertools

import numpy as np

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.profiles import CLEARANCE, REACH
from animatricks.animation.ik import Frame, bow, from_palm, overhang, solve_arm, two_bone
from animatricks.animation.timeline import ARM, ELBOW, KNEELING, NO_ASSIST, SITTING, STANDING, Move, ReachAssist
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN, Body

_LEAN = {STANDING: REACH.standing_lean, SITTING: REACH.sitting_lean, KNEELING: REACH.kneeling_lean}
_EFFORTS = np.linspace(0, 1, 33, dtype=np.float32)
_SQUATS = np.array([0.06, 0.12, 0.19, 0.27, 0.36, 0.46, 0.56], np.float32)  # legs that the hips may come down instead
# Short arms on long legs get to the floor only with more than the usual effort and squat.
_DEEPEST = np.linspace(0.8, 1.2, 9, dtype=np.float32), np.array([0.66, 0.7, 0.74], np.float32)
_ON_THE_WAY = np.array([0.6, 0.8, 1.0], np.float32)  # shares of an assist
_NOD = vec.column(quat.about(vec.X, CLEARANCE.nod))
_SENSED = 0.099  # metres; a setting tells no greater clearance
SHARES = np.linspace(0, 1, 13, dtype=np.float32)
_SWINGS = np.linspace(0, 1.2, 13, dtype=np.float32)
# Bows to try, as (out, up, back), with the smallest first.
_BOWS = sorted(
    [
        *itertools.product([0.0], (0.0, 0.06, 0.13, 0.22, 0.34), (0.0, 0.12, 0.26, 0.42)),
        (0.0, 0.0, -0.1),  # round the front of the trunk
        (0.0, 0.0, -0.2),
        (0.3, 0.1, 0.2),
        (0.4, 0.3, 0.3),
    ],
    key=lambda each: sum(map(abs, each)),
)
_BATCHES = (1, 24, 96)  # pairs of bows are tried from the smallest up, while a larger one could still do better


def plan_assist(state: CharacterState, side: str, palm: Array, rotation: Array | None) -> ReachAssist:
    """The least leaning and crouching that brings a place in the world into reach.

    Where a stoop would put the head into the furniture, as at a low shelf, the knees bend instead. Where a squat
    would put a hem into the floor, the weight goes onto the heels, which keeps the shins more upright.
    """
    assists, strain = _assists(state, side, palm, rotation, _EFFORTS, np.zeros_like(_EFFORTS))
    is_low = float(palm[1, 0]) - state.root[0][1] < REACH.at_the_feet * state.body.leg
    if is_low and state.posture == STANDING and strain.min() > REACH.short * state.body.arm:
        efforts, squats = (grid.ravel() for grid in np.meshgrid(*_DEEPEST))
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
) -> tuple[Array, Array]:
    """An assist (7, N) for each effort from 0 to 1 and squat in legs, and its strain: metres short, plus costs."""
    body, (origin, heading) = state.body, state.root
    to_wrist = from_palm(body, side, body.joints[f"{side}Hand"])
    wrist = palm if rotation is None else palm + quat.rotate(rotation, to_wrist)
    arm = body.arm + (REACH.free_hand * float(vec.length(to_wrist)[0]) if rotation is None else 0.0)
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
    drop = body.leg * np.maximum(crouch * curves.ramp(efforts, *REACH.crouch_efforts), squats)
    back = REACH.stoop_back * stooping * body.leg * np.sin(lean) * np.cos(bearing) + REACH.crouch_back * drop
    if state.posture == KNEELING:
        thigh, angle = body.distance("leftUpperLeg", "leftLowerLeg"), REACH.sitting_back * lean
        drop, back = thigh * (1 - np.cos(angle)), thigh * np.sin(angle)
    assists = vec.stack(lean * np.cos(bearing), twists, -lean * np.sin(bearing), drop, back, 0.0, 0.0)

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
    comfort = REACH.comfort + (REACH.hanging_comfort - REACH.comfort) * hanging * (lowness < 0.05)
    cost = REACH.effort_cost * body.arm * (efforts + REACH.squat_cost * squats)
    return assists, np.maximum(distances - comfort * arm, 0) + cost


def trunk_clearance(body: Body, hips: Frame, points: Array) -> Array:
    """The distance of points (3, N) or (3, P, N) from an upright oval round the trunk."""
    offsets = points - (hips[0] if points.ndim == 2 else hips[0][:, None])
    local = quat.carry(np.array(body.joints["hips"]), quat.inverse(hips[1]), offsets)
    front, back, width = body.marks["belly"][2], body.marks["back"][2], body.marks["leftHip"][0]
    depth = (front - back) / 2
    beyond = (np.hypot(local[0] / width, (local[2] - back - depth) / depth) - 1) * depth
    bottom = body.joints["leftLowerLeg"][1] + CLEARANCE.trunk_above_knee * body.leg
    level = (local[1] > bottom) & (local[1] < body.joints["neck"][1])
    return np.where(level, beyond, 1.0)


def _clearance(state: CharacterState, side: str, points: Array) -> Array:
    """From the set, the trunk, and the ball round its own shoulder in which an arm folds too tight to be steady."""
    flat, shoulder = points.reshape(3, -1), state.rig.carried("upperChest", state.body.joints[f"{side}UpperArm"])
    gaps = (
        state.setting.solids.clearance(flat),
        trunk_clearance(state.body, state.rig.frame("hips"), flat),
        vec.length(flat - shoulder) - CLEARANCE.tightest_fold * state.body.arm,
    )
    return np.asarray(np.min(gaps, axis=0).reshape(points.shape[1:]))


def _forearm_lacks(state: CharacterState, side: str, palm: Frame, assist: Array) -> Array:
    """Metres (N,) by which the forearm is too near the furniture or the trunk, for N palms and assists (7, N)."""
    rig, whole = state.posed(assist.astype(np.float32)), np.ones(1, np.float32)
    rig.place(ARM[side])
    solve_arm(rig, side, palm, whole, whole, assist[ELBOW])
    elbow, wrist = (rig.positions[role][:, None] for role in ARM[side][2:])
    forearm = elbow + (wrist - elbow) * np.linspace(0, 0.7, 5)[:, None]
    gaps = state.setting.solids.clearance(forearm.reshape(3, -1)).reshape(forearm.shape[1:])
    gaps = np.minimum(gaps, trunk_clearance(state.body, rig.frame("hips"), forearm) + CLEARANCE.forearm_press)
    return np.asarray((CLEARANCE.forearm * state.body.arm - gaps.min(0)).clip(0))


def plan_elbow(state: CharacterState, side: str, palm: Frame, assist: ReachAssist) -> float:
    """The least swing of the elbow, in radians, that keeps the forearm off the furniture and out of the trunk."""
    lacking = _forearm_lacks(state, side, palm, vec.stack(*assist[:ELBOW], _SWINGS))
    return float(_SWINGS[(lacking + CLEARANCE.swing_cost * _SWINGS).argmin()])


def plan_elbow_bow(state: CharacterState, side: str, move: Move, start: Frame, target: Frame) -> float:
    """How much further the elbow must swing on the way, as when it comes up over the edge of a desk."""
    shares, swings = (grid.ravel() for grid in np.meshgrid(np.array([0.2, 0.4, 0.6, 0.8], np.float32), _SWINGS[::2]))
    bowed = vec.turn(bow(vec.column(move.bows[0]), vec.column(move.bows[1]), shares), state.root[1])
    palm = start[0] + (target[0] - start[0]) * shares + bowed, quat.slerp(start[1], target[1], shares)
    first, last = (vec.column(assist) for assist in move.assists)
    assists = first + (last - first) * shares
    assists[ELBOW] += bow(swings, swings, shares)
    lacking = _forearm_lacks(state, side, palm, assists).reshape(len(_SWINGS[::2]), -1).max(1)
    return float(_SWINGS[::2][(lacking + CLEARANCE.passing_swing * CLEARANCE.swing_cost * _SWINGS[::2]).argmin()])


def plan_bows(
    state: CharacterState, side: str, start: Frame, target: Frame, arc: float, detour: Array | float = 0.0
) -> tuple[Vec3, Vec3]:
    """The smallest bows, at least `arc` high, that keep the whole hand clear of the set and the trunk.

    `detour` (3, N) is how far its way already is from straight at each of `SHARES`.
    """
    body, heading, shares = state.body, state.root[1], SHARES
    parts = [body.joints[f"{side}Hand"], body.marks[f"{side}Palm"], body.marks[f"{side}Fingertip"]]
    offsets = np.concatenate([from_palm(body, side, part) for part in parts], 1)
    half_width, corners = 0.4 * float(offsets[2, -1]), np.array([[-1, 1], [0, 0], [0.7, 0.3]], np.float32)
    edges = half_width * corners * vec.column((-SIGN[side], 1, 1))
    offsets = np.c_[offsets, edges]
    hand = quat.rotate(quat.slerp(start[1], target[1], shares)[:, None], offsets[..., None])
    straight = hand + (start[0] + (target[0] - start[0]) * shares + detour)[:, None]  # (3, parts, shares)

    # A hand may leave and arrive as near to things as its ends are.
    gaps = _clearance(state, side, straight)
    leaving, arriving = gaps[:, :1] + CLEARANCE.hand_gain * shares, gaps[:, -1:] + CLEARANCE.hand_gain * (1 - shares)
    wanted = np.minimum(leaving, arriving).clip(None, CLEARANCE.hand)
    options = np.array([(SIGN[side] * out, max(up, arc), -back) for out, up, back in _BOWS], np.float32).T
    if (wanted - gaps).max() < CLEARANCE.tolerance and not arc:
        return vec.as_tuple(options[:, 0]), vec.as_tuple(options[:, 0])
    early, late = np.divmod(np.arange(len(_BOWS) ** 2), len(_BOWS))
    turned, sizes = vec.turn(options, heading), vec.length(options)[early] + vec.length(options)[late]
    if state.posture == SITTING:  # ahead of a sitter is a desk, whose thin top may slip between two samples
        sizes[(options[2, early] > 0) | (options[2, late] > 0)] = np.inf
    costs = np.full(len(sizes), np.inf)
    for batch in np.split(np.argsort(sizes, kind="stable"), _BATCHES):
        if len(tried := batch[sizes[batch] < costs.min()]):
            bowed = bow(turned[:, early[tried], None, None], turned[:, late[tried], None, None], shares)
            lacking = wanted - _clearance(state, side, straight[:, None] + bowed) - CLEARANCE.tolerance
            costs[tried] = CLEARANCE.bow_cost * lacking.clip(0).max((1, 2)) + sizes[tried]
    best = int(costs.argmin())
    return vec.as_tuple(options[:, early[best]]), vec.as_tuple(options[:, late[best]])
