"""Takes know nothing of furniture: which of their frames would pass through it, or rest on a table that is missing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.biped import ArmObstacle, gaps_to
from animatricks.animation.ik import TRUNK, Rig, shifted_hips
from animatricks.animation.matching.costs import StepCosts
from animatricks.animation.matching.course import Course, pelvis_of
from animatricks.animation.matching.profiles import CLEARANCE, COSTS
from animatricks.animation.matching.repertoire import Repertoire
from animatricks.animation.timeline import ARM, LEG
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import SIDES, Body
from animatricks.core.model.capture import CAPTURE_RATE

POSED = (*TRUNK, *(role for side in SIDES for role in (*LEG[side], *ARM[side])))
_NEAR = 0.05  # metres beyond which gaps are not measured
_TOUCH = 0.004  # metres deeper than the fitted pose
_LEANS = 12  # that are tried
_SMALL_OF_BACK = 0.15  # legs above the hip joints
_ON_SEAT = np.array([0.45, 0.6, 0.75])[:, None]  # shares of a thigh that may lie on the front of a seat
_LEVELS = 48  # of a column in which a table's top is looked for


def body_points(rig: Rig) -> tuple[Array, Array, Array]:
    """Each (3, points, T): along the legs, on the skin of the trunk and the head, and along the arms."""
    at, marks, legs, arms = rig.positions, rig.body.marks, [], []
    for side in SIDES:
        hip, knee, ankle, _ = (at[role] for role in LEG[side])
        toe = rig.carried(f"{side}Foot", (*rig.body.ball(side)[:1], 0.03, marks[f"{side}ToeTip"][2] - 0.02))
        legs += [hip + (knee - hip) * share for share in (0.6, 0.8)] + [ankle, toe, (ankle + toe) / 2]
        legs += [knee + (ankle - knee) * share for share in np.arange(6) / 6]
        elbow, wrist = at[f"{side}LowerArm"], at[f"{side}Hand"]
        palm = rig.palm(side)[0]
        arms += [elbow + (wrist - elbow) * share for share in np.arange(8) / 8]
        arms += [wrist + (palm - wrist) * share for share in np.arange(5) / 2]
    carried = ("spine", "belly"), ("upperChest", "chestFront"), ("head", "mouth"), ("head", "crown")
    trunk = [rig.carried(role, marks[mark]) for role, mark in carried]
    legs_at, trunk_at, arms_at = (np.stack(np.broadcast_arrays(*each), 1) for each in (legs, trunk, arms))
    return legs_at, trunk_at, arms_at


def _gaps(body: Body, solids: Sequence[ArmObstacle], points: Array, index: Array, centre: Array) -> Array:
    return gaps_to(solids, points, index, centre, 1.6 * body.leg, _NEAR)


def touches(rig: Rig, course: Course, solids: Sequence[ArmObstacle]) -> Array:
    """When (2, T) the legs or the trunk are deeper in furniture than the fitted ones, and when a sitter's arms are.

    Arms are moved clear afterwards, but none can be moved round a table top. So one that only dips in does not count.
    """
    if not solids:
        return np.zeros((2, len(course.times)), bool)
    fitted = Rig(rig.body, {}, rig.frame("hips"))
    fitted.positions, fitted.rotations = course.fitted.positions, course.fitted.rotations
    deeper = _depths(rig, solids) > _depths(fitted, solids) + _TOUCH
    deeper[1] &= course.claims.on_seat
    if deeper[1].any():
        hips, raised = rig.positions["hips"], body_points(rig)[2] + vec.column((0, CLEARANCE.dip, 0))[:, None]
        is_under = _gaps(rig.body, solids, raised, np.arange(hips.shape[1]), hips).min(0) < 0
        is_under[0] = True  # there is no time to lift it
        deeper[1] &= maximum_filter1d(is_under, CAPTURE_RATE // 2 | 1)
    return np.asarray(deeper)


def _depths(rig: Rig, solids: Sequence[ArmObstacle]) -> Array:
    """Metres (2, T) by which the legs or the trunk are too near furniture, and by which the arms are in it."""
    hips = rig.positions["hips"]
    legs, trunk, arms = (_gaps(rig.body, solids, x, np.arange(hips.shape[1]), hips).min(0) for x in body_points(rig))
    return np.array([np.maximum(CLEARANCE.limb - legs, CLEARANCE.skin - trunk), -arms]).clip(0)


@lru_cache(maxsize=256)
def _back_of(body: Body) -> list[tuple[str, Vec3]]:
    """The hindmost skin of each part of the trunk, with the joint that carries it. Tipping cannot move the buttocks."""
    lowest, found = body.joints["leftUpperLeg"][1] + _SMALL_OF_BACK * body.leg, []
    for role in ("hips", "spine", "chest", "upperChest"):
        if (skin := body.hulls[role][:, body.hulls[role][1] > lowest]).size:
            found.append((role, tuple(skin[:, skin[2].argmin()].tolist())))
    return found


def lean_clear(rig: Rig, course: Course, solids: Sequence[ArmObstacle]) -> Array:
    """Radians (T,) by which a sitter must tip forwards, since the actor's chair had its back somewhere else."""
    body, hips, angles = rig.body, pelvis_of(rig.positions), np.linspace(0, CLEARANCE.most_lean, _LEANS)
    index, lean = np.flatnonzero(course.seated > 0.3), np.zeros(len(course.times))
    if solids and len(index) and _back_of(body):
        backs = [rig.carried(role, point) for role, point in _back_of(body)]
        tips = quat.about(vec.turn(vec.column(vec.X), course.heading[index])[:, None], angles[:, None])
        tried = [hips[:, None, index] + quat.rotate(tips, (back - hips)[:, None, index]) for back in backs]
        ahead = vec.turn(vec.column(vec.Z), course.heading[index])[:, None]
        is_in = [  # a table that the trunk would tip into is no backrest
            (_gaps(body, solids, x, index, hips[:, index]) < CLEARANCE.back)
            & (vec.dot(x - hips[:, None, index], ahead) < 0)
            for x in tried
        ]
        lean[index] = ((angles[:, None] + angles[1]) * np.any(is_in, 0)).max(0)
    width = round(CLEARANCE.lean_time * CAPTURE_RATE)
    ahead = vec.turn(vec.unit(rig.positions["neck"] - hips), -course.heading)[2]
    lean = maximum_filter1d(lean, 2 * width + 1) * curves.ramp(ahead, *CLEARANCE.leant)
    return np.asarray(gaussian_filter1d(lean, width / 2, mode="nearest"))


def knee_rise(rig: Rig, side: str, course: Course, solids: Sequence[ArmObstacle]) -> Array:
    """Metres (T,) that a knee must rise for its thigh to lie on this seat, which is higher than the actor's was."""
    body, index, rise = rig.body, np.flatnonzero(course.seated > 0.9), np.zeros(len(course.times))
    if solids and len(index):
        hip, knee = (rig.positions[role][:, None, index] for role in LEG[side][:2])
        half = (body.marks["leftThigh"][2] - body.marks["leftHamstring"][2]) / 4  # of its radius
        points = hip + (knee - hip) * _ON_SEAT - vec.column((0, half, 0))[:, None]
        depths = min(half, _NEAR) - CLEARANCE.cushion - _gaps(body, solids, points, index, hip[:, 0])
        rise[index] = (depths / _ON_SEAT).max(0).clip(0, CLEARANCE.most_heel * body.leg)
    return np.asarray(gaussian_filter1d(maximum_filter1d(rise, CAPTURE_RATE // 2), CAPTURE_RATE / 5, mode="nearest"))


@dataclass(frozen=True, eq=False)
class Tables:
    """What is in front of a sitter, in metres (T,); NaN where there is nothing."""

    top: Array
    legroom: Array  # from the hips to the furthest that the toes may be


def tables_of(body: Body, course: Course, solids: Sequence[ArmObstacle]) -> Tables:
    tables = Tables(*np.full((2, len(course.times)), np.nan))
    for first, after in _rests(course) if solids else ():
        if course.seated[middle := (first + after) // 2] > 0.9:
            ups, index = np.linspace(*CLEARANCE.table_heights, _LEVELS), np.array([middle])
            ahead = vec.turn(vec.stack(0.0, ups, CLEARANCE.table_ahead), course.heading[middle]) * body.leg
            column = (hips := course.pelvis[:, middle, None]) + ahead
            gaps = np.array([_gaps(body, [solid], column[..., None], index, hips)[:, 0] for solid in solids])
            if len(near := np.flatnonzero(gaps.min(0) < _NEAR / 4)) and near[-1] < _LEVELS - 1:
                table = solids[int(gaps[:, near[-1]].argmin())].at(index)
                centre = quat.carry(table.frame[0], table.frame[1], (table.boxes[0].min(1) + table.boxes[1].max(1)) / 2)
                room = vec.turn(centre - hips, -course.heading[middle])[2, 0] - CLEARANCE.toe_room
                tables.top[first:after] = column[1, near[-1]] - gaps[:, near[-1]].min()
                tables.legroom[first:after] = max(room, CLEARANCE.least_legroom * body.leg)
    return tables


def _rests(course: Course) -> list[tuple[int, int]]:
    """Stretches in one place, either on a seat or on the feet."""
    still = ~course.is_moving & course.is_free
    found = [*curves.runs(still & (course.seated > 0.9)), *curves.runs(still & (course.seated == 0))]
    return [(first, after) for first, after in found if after - first > CAPTURE_RATE // 2]


@lru_cache(maxsize=32)
def _idle_points(body: Body, nodes: Repertoire, is_seated: bool) -> tuple[Array, Array, tuple[Array, Array, Array]]:
    """The idle nodes (n,), the heights of their hips, and their points in the root's frame."""
    chosen = np.flatnonzero(nodes.is_idle & ((nodes.seated > 0.5) == is_seated))
    turns, shift = np.zeros((3, len(POSED) + 1, len(chosen)), np.float32), np.zeros((3, len(chosen)), np.float32)
    for number in np.unique(nodes.take[chosen]):
        take, own = nodes.takes[number], np.flatnonzero(nodes.take[chosen] == number)
        known = [(row, take.roles.index(x)) for row, x in enumerate(("hips", *POSED)) if x in take.roles]
        (rows, columns), frames = np.array(known).T[..., None], nodes.frame[chosen[own]]
        turns[:, rows, own], shift[:, own] = take.turns[:, columns, frames], take.shift[:, frames] * body.leg
    local = dict(zip(("hips", *POSED), quat.from_rotvec(turns).swapaxes(0, 1)))
    (rig := Rig(body, local, shifted_hips(body, shift, local["hips"]))).fold_trunk()
    rig.place(POSED)
    return chosen, body.joints["leftUpperLeg"][1] + shift[1], body_points(rig)


def add_furniture(body: Body, costs: StepCosts, course: Course, solids: Sequence[ArmObstacle], tables: Array) -> None:
    """To the costs of idles, wherever the character rests."""
    nodes = costs.repertoire
    for first, after in _rests(course):
        middle, extra = (first + after) // 2, np.zeros(len(nodes.take), np.float32)
        root, is_seated = course.root[:, middle, None], bool(course.seated[middle] > 0.5)
        at_table, has_table = nodes.at_table[nodes.take] & (nodes.seated > 0.9), np.isfinite(tables[middle])
        near = [solid for solid in solids if gaps_to([solid], root[:, None], np.array([middle]), root, 9.0, 9.0) < 1.2]
        if near and (nodes.is_idle & ((nodes.seated > 0.5) == is_seated)).any():
            chosen, heights, points = _idle_points(body, nodes, is_seated)
            up = vec.stack(0.0, course.pelvis[1, middle] - root[1] - heights, 0.0)[:, None] * is_seated
            legs, trunk, arms = (
                _gaps(
                    body,
                    near,
                    (root[..., None] + vec.turn(x, course.heading[middle])).reshape(3, -1, 1),
                    np.array([middle]),
                    root,
                )
                .reshape(x.shape[1:])
                .min(0)
                for x in (points[0], points[1] + up, points[2] + up)
            )
            is_in = (legs < CLEARANCE.limb) | (trunk < CLEARANCE.skin)
            extra[chosen] = is_in + 0.3 * (arms < CLEARANCE.arm) * ~(at_table[chosen] & has_table)
        extra += COSTS.hands_under * (has_table & ~at_table) * (at_table & nodes.is_idle).any()
        extra = COSTS.obstacle * np.maximum(extra, at_table & ~has_table)
        for step in range(
            *np.searchsorted(
                costs.times,
                course.times[[first, after - 1]] + (-0.5, 0.5) * np.array([first == 0, after == len(course.times)]),
            )
        ):
            costs.extra[step] = extra
