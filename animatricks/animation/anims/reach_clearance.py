"""Keeping a reaching arm clear of the set and the trunk: the elbow's swing, and the bows in the hand's way."""

from __future__ import annotations

import itertools
from dataclasses import replace
from functools import lru_cache

import numpy as np

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.profiles import CLEARANCE
from animatricks.animation.ik import Frame, bow, forearm_ends, from_palm
from animatricks.animation.timeline import ELBOW, NO_ASSIST, SITTING, STANDING, Move, ReachAssist
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.body import SIGN, Body

SHARES = np.linspace(0, 1, 13, dtype=np.float32)  # of a move, at which the hand is looked at
_EARLY, _LATE = bow(np.ones(1), np.zeros(1), SHARES), bow(np.zeros(1), np.ones(1), SHARES)  # each bow's weight there
_ALONG_FOREARM = np.linspace(0, 0.7, 5)[:, None]  # shares from the elbow; the rest counts as the hand
_SWINGS = np.linspace(0, 1.2, 13, dtype=np.float32)  # radians
_PASSING_SWINGS = _SWINGS[::2]
# Each of those at four shares of the move.
_PASSING = [grid.ravel() for grid in np.meshgrid(np.array([0.2, 0.4, 0.6, 0.8], np.float32), _PASSING_SWINGS)]
_PASSING_BOWS = bow(_PASSING[1], _PASSING[1], _PASSING[0])
# Bows to try, as metres (out, up, back), with the smallest first.
_BOWS = np.array(
    sorted(
        [
            *itertools.product([0.0], (0.0, 0.06, 0.13, 0.22, 0.34), (0.0, 0.12, 0.26, 0.42)),
            (0.0, 0.0, -0.1),  # round the front of the trunk
            (0.0, 0.0, -0.2),
            (0.3, 0.1, 0.2),
            (0.4, 0.3, 0.3),
        ],
        key=lambda each: sum(map(abs, each)),
    ),
    np.float32,
).T
_PAIRS = np.divmod(np.arange(_BOWS.shape[1] ** 2), _BOWS.shape[1])  # each early bow with each late one
_BATCH = 8  # pairs that are measured in full at a time
_HAND_WIDTH = 0.4  # from its middle to its edge, as a share of the way from the palm to the fingertip
_HAND_EDGES = np.array([[-1, 1], [0, 0], [0.7, 0.3]], np.float32)  # in those half widths


def trunk_clearance(body: Body, hips: Frame, points: Array) -> Array:
    """The distance of points (3, N) or (3, P, N) from an upright oval round the trunk."""
    offsets = points - (hips[0] if points.ndim == 2 else hips[0][:, None])
    local = quat.carry(np.array(body.joints["hips"]), quat.inverse(hips[1]), offsets)
    front, back, width = body.marks["belly"][2], body.marks["back"][2], body.marks["leftHip"][0]
    depth = (front - back) / 2
    beyond = (np.sqrt((local[0] / width) ** 2 + ((local[2] - back - depth) / depth) ** 2) - 1) * depth
    bottom = body.joints["leftLowerLeg"][1] + CLEARANCE.trunk_above_knee * body.leg
    level = (local[1] > bottom) & (local[1] < body.joints["neck"][1])
    return np.where(level, beyond, 1.0)


def _forearm_lacks(state: CharacterState, side: str, palm: Frame, assist: Array) -> Array:
    """Metres (N,) by which the forearm is too near the furniture or the trunk, for N palms and assists (7, N)."""
    rig = state.posed(assist.astype(np.float32)) if assist[:ELBOW].any() else state.assisted(NO_ASSIST).copy()
    elbow, wrist = (end[:, None] for end in forearm_ends(rig, side, palm, assist[ELBOW]))
    forearm = elbow + (wrist - elbow) * _ALONG_FOREARM
    gaps = state.setting.solids.clearance(forearm.reshape(3, -1)).reshape(forearm.shape[1:])
    gaps = gaps - CLEARANCE.firm_cost * (CLEARANCE.firm_forearm * state.body.arm - gaps).clip(0)
    gaps = np.minimum(gaps, trunk_clearance(state.body, rig.frame("hips"), forearm) + CLEARANCE.forearm_press)
    return np.asarray(np.maximum(CLEARANCE.forearm * state.body.arm - gaps.min(0), 0))


def plan_elbow(state: CharacterState, side: str, palm: Frame, assist: ReachAssist) -> float:
    """The least swing of the elbow, in radians, that keeps the forearm off the furniture and out of the trunk."""
    return _least_swing(_forearm_lacks(state, side, palm, vec.stack(*assist[:ELBOW], _SWINGS)))


def _least_swing(lacking: Array) -> float:
    return float(_SWINGS[(lacking + CLEARANCE.swing_cost * _SWINGS).argmin()])


def with_elbow(
    move: Move, state: CharacterState, arrived: CharacterState, side: str, ends: tuple[Frame, Frame], palm: Frame
) -> Move:
    """With the elbow's swing at the `palm`, and how much further it swings on the way, as over the edge of a desk."""
    before, assist = move.assists
    if arrived.root == state.root:  # most arrive with no swing, so the way is tried with none in the same pass
        arrival = (*(np.repeat(each, len(_SWINGS), 1) for each in palm), vec.stack(*assist[:ELBOW], _SWINGS))
        position, rotation, assists = (np.concatenate(each, 1) for each in zip(arrival, _passing(state, move, *ends)))
        lacking = _forearm_lacks(state, side, (position, rotation), assists)
        swing, on_the_way = _least_swing(lacking[: len(_SWINGS)]), lacking[len(_SWINGS) :]
    else:
        swing, on_the_way = plan_elbow(arrived, side, palm, assist), None
    if swing or on_the_way is None:
        move = replace(move, assists=(before, (*assist[:ELBOW], swing)))
        position, rotation, assists = _passing(state, move, *ends)
        on_the_way = _forearm_lacks(state, side, (position, rotation), assists)
    costs = CLEARANCE.passing_swing * CLEARANCE.swing_cost * _PASSING_SWINGS
    further = _PASSING_SWINGS[(on_the_way.reshape(len(costs), -1).max(1) + costs).argmin()]
    return replace(move, elbow_bow=float(further)) if further else move


def _passing(state: CharacterState, move: Move, start: Frame, target: Frame) -> tuple[Array, Array, Array]:
    """The palm's position and rotation, and the assist, for each of `_PASSING`."""
    shares = _PASSING[0]
    bowed = vec.turn(bow(vec.column(move.bows[0]), vec.column(move.bows[1]), shares), state.root[1])
    first, last = (vec.column(assist) for assist in move.assists)
    assists = first + (last - first) * shares
    assists[ELBOW] += _PASSING_BOWS
    return start[0] + (target[0] - start[0]) * shares + bowed, quat.slerp(start[1], target[1], shares), assists


def _clearance(state: CharacterState, side: str, points: Array) -> Array:
    """From the set, the trunk, and the ball round its own shoulder in which an arm folds too tight to be steady."""
    flat, shoulder = points.reshape(3, -1), state.rig.carried("upperChest", state.body.joints[f"{side}UpperArm"])
    gaps = np.minimum(state.setting.solids.clearance(flat), trunk_clearance(state.body, state.rig.frame("hips"), flat))
    unfolded = vec.length(flat - shoulder) - CLEARANCE.tightest_fold * state.body.arm
    return np.asarray(np.minimum(gaps, unfolded).reshape(points.shape[1:]))


@lru_cache(maxsize=256)
def _hand_points(body: Body, side: str) -> Array:
    """The wrist, the palm, the fingertip and both edges, (3, 5, 1) in the frame of the hand's handle."""
    parts = [body.joints[f"{side}Hand"], body.marks[f"{side}Palm"], body.marks[f"{side}Fingertip"]]
    offsets = np.concatenate([from_palm(body, side, part) for part in parts], 1)
    edges = _HAND_WIDTH * float(offsets[2, -1]) * _HAND_EDGES * vec.column((-SIGN[side], 1, 1))
    return np.concatenate([offsets, edges], 1)[..., None]


def plan_bows(
    state: CharacterState, side: str, start: Frame, target: Frame, arc: float, detour: Array | float = 0.0
) -> tuple[Vec3, Vec3]:
    """The smallest bows, at least `arc` high, that keep the whole hand clear of the set and the trunk.

    `detour` (3, N) is how far its way already is from straight at each of `SHARES`.
    """
    hand = quat.rotate(quat.slerp(start[1], target[1], SHARES)[:, None], _hand_points(state.body, side))
    straight = hand + (start[0] + (target[0] - start[0]) * SHARES + detour)[:, None]  # (3, points, shares)
    bows = vec.stack(SIGN[side] * _BOWS[0], np.maximum(_BOWS[1], np.float32(arc)), -_BOWS[2])
    least = straight + bows[:, :1, None] * (_EARLY + _LATE)  # it only rises, so the heading has no say
    gaps, least_gaps = _clearance(state, side, np.stack([straight, least], 1))

    # A hand may leave and arrive as near to things as its ends are.
    leaving, arriving = gaps[:, :1] + CLEARANCE.hand_gain * SHARES, gaps[:, -1:] + CLEARANCE.hand_gain * (1 - SHARES)
    wanted = np.minimum(np.minimum(leaving, arriving), CLEARANCE.hand) - CLEARANCE.tolerance
    lacking = wanted - least_gaps
    best = _best_pair(state, side, straight, bows, wanted, lacking) if lacking.max() > 0 else 0
    return vec.as_tuple(bows[:, _PAIRS[0][best]]), vec.as_tuple(bows[:, _PAIRS[1][best]])


def past_the_knees(state: CharacterState, move: Move, start: Frame, target: Frame) -> Move:
    """Bowed forwards too if the knees bend or straighten on the way, unless furniture is there."""
    drop = abs(move.assists[1][3] - move.assists[0][3])
    ahead = vec.column((0, 0, CLEARANCE.knee_bow * drop))
    if state.posture != STANDING or drop < CLEARANCE.knee_drop * state.body.leg:
        return move
    is_rising = move.assists[1][3] < move.assists[0][3]  # the knees are then gone before the hand ends its way
    early, late = vec.column(move.bows[0]) + ahead, vec.column(move.bows[1]) + ahead * (not is_rising)
    way = start[0] + (target[0] - start[0]) * SHARES + vec.turn(bow(early, late, SHARES), state.root[1])
    if state.setting.solids.clearance(way)[SHARES * (1 - SHARES) > 0.1].min() < 2 * CLEARANCE.hand:
        return move
    return replace(move, bows=(vec.as_tuple(early), vec.as_tuple(late)))


def _best_pair(state: CharacterState, side: str, straight: Array, bows: Array, wanted: Array, lacking: Array) -> int:
    """Which of `_PAIRS` costs least, by branch and bound. The first has been measured, and is `lacking` this much.

    The samples at which the pairs so far did worst give a cheap lower bound on the cost of all the others.
    """
    early, late = (vec.turn(bows, state.root[1])[:, each, None] for each in _PAIRS)
    lengths = vec.length(bows)
    sizes = lengths[_PAIRS[0]] + lengths[_PAIRS[1]]
    if state.posture == SITTING:  # ahead of a sitter is a desk, whose thin top may slip between two samples
        sizes[(bows[2, _PAIRS[0]] > 0) | (bows[2, _PAIRS[1]] > 0)] = np.inf
    straight, wanted = straight.reshape(3, 1, -1), wanted.ravel()

    def measured(pairs: Array, samples: Array) -> tuple[Array, Array]:
        """The cost of each pair as far as these samples show, and which of them it does worst at."""
        shares = samples % len(SHARES)
        points = straight[..., samples] + early[:, pairs] * _EARLY[shares] + late[:, pairs] * _LATE[shares]
        lacks = wanted[samples] - _clearance(state, side, points)
        return CLEARANCE.bow_cost * np.maximum(lacks.max(1), 0) + sizes[pairs], lacks.argmax(1)

    costs = sizes.astype(float)  # lower bounds, until they are measured in full
    costs[0] += CLEARANCE.bow_cost * lacking.max()
    best, worst, left = 0, np.array([lacking.argmax()]), np.arange(1, len(sizes))
    while len(left := left[costs[left] < costs[best]]):
        if len(left) > _BATCH:
            costs[left] = np.maximum(costs[left], measured(left, np.array(sorted(set(worst.tolist()))))[0])
            left = left[costs[left].argsort(kind="stable")]
        batch, left = left[:_BATCH], left[_BATCH:]
        costs[batch], worst = measured(batch, np.arange(len(wanted)))
        best = min(best, *batch.tolist(), key=lambda pair: (costs[pair], pair))
    return best
