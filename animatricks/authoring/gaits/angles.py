"""The joint angles in a table, whether it gives them or the joints' positions."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from animatricks.authoring.gaits.anatomy import ANGLE_WORDS, ARM_JOINTS, LEG_JOINTS, UNIT_WORDS, joint_of, side_of
from animatricks.authoring.tables import Table, words
from animatricks.core.errors import InputError
from animatricks.core.maths import Array, vec
from animatricks.core.model.body import BIPED

TURN = {"degrees": 360.0, "radians": 2 * np.pi}

_MOST_TURN = np.radians(40)  # half of it to either side hides 6% of a swing
_COORDINATE = (
    re.compile(r"(?P<joint>.+?)(?:[\W_]+(?i:pos|position))?(?:[\W_]+|(?<=[a-z\d])(?=[XYZ]))(?P<axis>[xyzXYZ])"),
    re.compile(r"(?P<axis>[xyzXYZ])[\W_]+(?P<joint>.+)"),
)
_LENGTH_UNIT = re.compile(r"[\s_]*[(\[_ ](mm|cm|m|in|px|pixels)[)\]]?$", re.IGNORECASE)
_WIDEST_SWING = 4.0  # radians; a joint that seems to swing further is measured in degrees
_MOST_STRETCH = 0.25  # the deviation of a bone's length, over its mean


@dataclass(frozen=True, eq=False)
class Angles:
    columns: dict[str, Array]  # (T,) in radians, unwrapped, NaN where unknown
    units: dict[str, str]  # in which each is reported
    notes: tuple[str, ...]  # how the table was understood
    # From positions: 1 if a knee's bend is over half a turn, -1 if under. None if nothing shows it.
    facing: float | None = None


def table_angles(table: Table, kind: str | None = None, units: str | None = None) -> Angles:
    """`kind` is "angles" or "positions". It and `units` are detected unless given."""
    points = _points(table)
    named_as_positions = any(joint not in BIPED.parents and not ANGLE_WORDS & {*words(joint)} for joint in points)
    if kind == "positions" or (kind is None and named_as_positions and len(points) > 1):
        return _from_positions(table, points, units or "radians")
    return _from_angles(table, units)


def signed_angle(one: Array, other: Array) -> Array:
    """Clockwise from one bone to the other, both (2, T) and leaving the joint: 0 to 2π, and π when straight."""
    return np.asarray(np.arctan2(one[1] * other[0] - one[0] * other[1], (one * other).sum(0)) % (2 * np.pi))


def _from_angles(table: Table, units: str | None) -> Angles:
    stated = {name: UNIT_WORDS[word] for name in table.columns for word in words(name) if word in UNIT_WORDS}
    unstated = [values for name, values in table.columns.items() if name not in stated]
    could_be_radians = all(
        np.nanmax(np.abs(values)) < 2.5 * np.pi
        and np.nanmax(each := _unwrapped(values)) - np.nanmin(each) < _WIDEST_SWING
        for values in unstated
    )
    guess = "radians" if could_be_radians else "degrees"
    each_unit = {name: units or stated.get(name, guess) for name in table.columns}
    why = "as asked" if units else "judged by their size; --units overrides" if unstated else "as the header says"
    notes = [f"Angles in {' and '.join(sorted(set(each_unit.values())))} ({why})."]
    radians = {name: values * 2 * np.pi / TURN[each_unit[name]] for name, values in table.columns.items()}
    columns = {name: _unwrapped(values) for name, values in radians.items()}
    if wrapped := [name for name in columns if not np.allclose(columns[name], radians[name], equal_nan=True)]:
        notes.append(f"Unwrapped where they jump by a whole turn: {', '.join(wrapped)}.")
    return Angles(columns, each_unit, tuple(notes))


def _unwrapped(radians: Array) -> Array:
    """With its mean in the range that the column is written in, from -π or from 0."""
    known, result = np.isfinite(radians), radians.copy()
    if np.ptp(radians[known]) > 2 * np.pi + 0.01 or np.abs(np.diff(radians[known])).max(initial=0) < 1.3 * np.pi:
        return result
    result[known] = np.unwrap(radians[known])
    lowest = -np.pi if radians[known].min() < 0 else 0.0
    return np.asarray(result - 2 * np.pi * np.floor((result[known].mean() - lowest) / (2 * np.pi)))


def as_coordinate(name: str) -> re.Match[str] | None:
    """The `joint` and the `axis` in a column's name."""
    bare = _LENGTH_UNIT.sub("", name)
    return _COORDINATE[0].fullmatch(bare) or _COORDINATE[1].fullmatch(bare)


def _points(table: Table) -> dict[str, dict[str, str]]:
    """By joint, the column of each axis, for those joints that have two or three."""
    points: dict[str, dict[str, str]] = {}
    spelt: dict[str, str] = {}
    for name in table.columns:
        if match := as_coordinate(name):
            joint = spelt.setdefault(match["joint"].casefold(), match["joint"])
            points.setdefault(joint, {})[match["axis"].lower()] = name
    return {joint: axes for joint, axes in points.items() if len(axes) > 1}


def _chains(joints: list[str]) -> list[list[str]]:
    """Limbs, from the body outwards. Joints whose names say nothing are one limb, in the table's order."""
    chains = []
    for side in (None, "left", "right"):
        own = [joint for joint in joints if side_of(joint) == side]
        known = {joint_of(joint): joint for joint in own}
        # A knee with an elbow above it and no hip is in an animal's front leg.
        limbs = (LEG_JOINTS, ARM_JOINTS) if "hip" in known else (ARM_JOINTS + LEG_JOINTS,)
        named = [[known[joint] for joint in limb if joint in known] for limb in limbs]
        chains += named if max(map(len, named)) > 2 else [own]
    return [chain for chain in chains if len(chain) > 1]


def _from_positions(table: Table, points: dict[str, dict[str, str]], units: str) -> Angles:
    chains = _chains(list(points))
    if not chains:
        remedy = "Give x and y columns for two or more joints of a limb, such as hip_x, hip_y, knee_x, knee_y."
        raise InputError("no limb's positions were found", remedy, table.source)
    used = [joint for chain in chains for joint in chain]
    axes = [axis for axis in "xyz" if all(axis in points[joint] for joint in used)]
    if len(axes) < 2:
        raise InputError("the joints do not share two axes", "Give x and y for every joint.", table.source)
    places = {joint: np.stack([table.columns[points[joint][axis]] for axis in axes]) for joint in used}
    bones = {upper: places[lower] - places[upper] for chain in chains for upper, lower in pairwise(chain)}
    _check_rigid(bones, table)
    if len(axes) == 3:
        _check_straight(places[chains[0][0]], bones[chains[0][0]], table)
    plane, up = _side_view(np.stack([bones[chain[0]] for chain in chains]), np.stack(list(bones.values())))
    columns = {}
    for chain in chains:
        inwards = up[:, None]
        for joint in chain[:-1]:
            outwards = plane @ bones[joint]
            columns[joint], inwards = _unwrapped(signed_angle(inwards, outwards)), -outwards
    limbs = "; ".join(" > ".join(chain) for chain in chains)
    notes = [
        f"{len(axes)}D positions of {limbs}. Angles between bones in {units}; a limb's first is from the vertical."
    ]
    if unused := [name for name in table.columns if not any(name in points[joint].values() for joint in used)]:
        notes.append(f"Not part of a limb, and left out: {', '.join(unused)}.")
    bends = {"knee": 1.0, "elbow": -1.0}
    bend = sum(bends.get(joint_of(joint) or "", 0) * (np.nanmean(each) - np.pi) for joint, each in columns.items())
    return Angles(columns, dict.fromkeys(columns, units), tuple(notes), float(np.sign(bend)) or None)


def _check_rigid(bones: dict[str, Array], table: Table) -> None:
    for joint, bone in bones.items():
        lengths = vec.length(bone)
        lengths = lengths[np.isfinite(lengths)]
        if len(lengths) < 4 or lengths.std() >= _MOST_STRETCH * lengths.mean():
            remedy = "List each limb's joints from the body outwards. If these are rotations, add --columns angles."
            raise InputError(f"the bone that leaves '{joint}' does not keep its length", remedy, table.source)


def _check_straight(top: Array, bone: Array, table: Table) -> None:
    """Limbs are seen from one side throughout. `top` (3, T) is the hip or shoulder that `bone` (3, T) hangs from."""
    hanging = np.nanmean(bone, 1)
    x, z = np.delete(top, np.abs(hanging).argmax(), 0)
    track, apart = (x + 1j * z)[np.isfinite(x + z)], 2 * np.nanmean(vec.length(bone))
    marks = [track[0]]  # about a step apart, so that sway is no turn
    for place in track:
        if abs(place - marks[-1]) > apart:
            marks.append(place)
    headings = np.unwrap(np.angle(np.diff(marks)))
    if len(headings) and np.ptp(headings) > _MOST_TURN:
        cause = f"this walk turns by {np.degrees(np.ptp(headings)):.0f}°, so its limbs swing in no one plane"
        raise InputError(cause, "Keep only the rows of one straight stretch, or give joint angles.", table.source)


def _side_view(upper_bones: Array, bones: Array) -> tuple[Array, Array]:
    """The projection (2, D) onto the plane in which bones (N, D, T) swing, and the way up (2,) in it."""
    hanging = np.nanmean(upper_bones, (0, 2))
    vertical = int(np.abs(hanging).argmax())
    up = np.eye(len(hanging))[vertical]
    if len(hanging) == 2:
        return np.eye(2), -np.sign(hanging[vertical]) * up
    swings = np.nan_to_num(bones - np.nanmean(bones, 2, keepdims=True)).swapaxes(0, 1).reshape(3, -1)
    swings[vertical] = 0
    along = np.linalg.eigh(swings @ swings.T)[1][:, -1]
    return np.stack([along * np.sign(along[np.abs(along).argmax()]), up]), np.array([0, -np.sign(hanging[vertical])])
