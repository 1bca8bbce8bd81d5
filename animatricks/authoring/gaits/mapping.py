"""From a table's columns to the rig's channels."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from animatricks.animation.clips import STRIDE_SAMPLES, other_side
from animatricks.authoring.gaits.anatomy import UNIT_WORDS, joint_of, measures_extension, side_of
from animatricks.authoring.tables import words
from animatricks.core.errors import InputError, unknown_name
from animatricks.core.maths import Array, curves, fourier, quat
from animatricks.core.model.body import BIPED, SIDES, SIGN, opposite

# A joint's role, the axis that it flexes about, and the sign of flexion on the left.
_HINGES = {
    "hip": ("UpperLeg", 0, -1),
    "knee": ("LowerLeg", 0, 1),
    "ankle": ("Foot", 0, -1),
    "shoulder": ("UpperArm", 0, -1),
    "elbow": ("LowerArm", 1, -1),
}
_ONE_WAY = ("knee", "elbow")
_AXES = {f"{role}.{letter}": (role, axis) for role in BIPED.parents for axis, letter in enumerate("xyz")}
_AXES_BY_WORDS = {tuple(words(key)): key for key in _AXES}
_ARM_DROP = math.radians(78)
_USUAL_HIP = math.radians(10)
_MOST_MEAN, _MOST_MEAN_BEND = math.radians(45), math.radians(115)  # beyond these, a column is not measured from rest


@dataclass(frozen=True)
class ColumnTarget:
    """What a column drives: the flexion of one of `_HINGES`, or else one of `_AXES`."""

    name: str
    side: str = "left"
    sign: float = 1.0

    @property
    def role(self) -> str:
        return _AXES[self.name][0] if self.name in _AXES else self.side + _HINGES[self.name][0]

    @property
    def axis(self) -> int:
        return _AXES[self.name][1] if self.name in _AXES else _HINGES[self.name][1]

    def __str__(self) -> str:
        return "-" * (self.sign < 0) + (self.name if self.name in _AXES else f"{self.side} {self.name}")


def column_targets(columns: Iterable[str], stated: Mapping[str, str]) -> dict[str, ColumnTarget]:
    """By name, unless `stated` gives a column's channel, or `none`. Columns that drive nothing are left out."""
    names = list(columns)
    spelt = {name.casefold(): name for name in names} | {name: name for name in names}
    chosen: dict[str, ColumnTarget | None] = {}
    for column, text in stated.items():
        if (name := spelt.get(column, spelt.get(column.casefold()))) is None:
            raise unknown_name("column", column, names)
        chosen[name] = _stated_target(text, side_of(name) or "left")
    taken: dict[tuple[str, int], str] = {}
    for name in dict.fromkeys([*chosen, *names]):
        is_stated = name in chosen
        if (target := chosen.setdefault(name, _named_target(name, "left"))) is None:
            continue
        first = taken.setdefault((target.role, target.axis), name)
        if first != name and is_stated:
            raise InputError(f"'{first}' and '{name}' are both mapped to {target}", "Map one of them to none.")
        if first != name:
            chosen[name] = None
    return {name: target for name in names if (target := chosen[name])}


def rig_series(
    series: Mapping[str, Array], targets: Mapping[str, ColumnTarget], facing: float | None
) -> dict[str, Array]:
    """Columns' series in radians as a gait's, (3, 1, 1 + harmonics) by role, with the missing side supplied."""
    channels: dict[str, Array] = {}
    given = set()
    for name, target in targets.items():
        own = series[name]
        if target.name in _AXES:
            own = target.sign * own
        else:
            mirror = SIGN[target.side] if target.axis else 1
            own = _flexion(target, own, facing) * _HINGES[target.name][2] * mirror
        channels.setdefault(target.role, np.zeros((3, 1, len(own)), complex))[target.axis, 0] = own
        given.add((target.role, target.axis))
    for target in targets.values():
        if target.name == "shoulder":
            channels[target.role] = _hanging(channels[target.role], target.side)
            given |= {(target.role, axis) for axis in range(3)}
    for role, axis in sorted(given):
        if (opposite(role), axis) not in given:
            across = channels.setdefault(opposite(role), np.zeros_like(channels[role]))
            across[axis] = other_side(role, channels[role])[axis]
    return channels


def _named_target(name: str, usual_side: str) -> ColumnTarget | None:
    if key := _AXES_BY_WORDS.get(tuple(word for word in words(name) if word not in UNIT_WORDS)):
        return ColumnTarget(key)
    joint = joint_of(name)
    if joint is None or joint not in _HINGES:
        return None
    return ColumnTarget(joint, side_of(name) or usual_side, -1.0 if measures_extension(name) else 1.0)


def _stated_target(text: str, usual_side: str) -> ColumnTarget | None:
    if text.casefold() == "none":
        return None
    if (target := _named_target(text, usual_side)) is None:
        sided = [f"{side}_{joint}" for side in SIDES for joint in _HINGES]
        raise unknown_name("channel", text, [*_HINGES, *sided, *(_AXES if "." in text else ["spine.x"]), "none"])
    return ColumnTarget(target.name, target.side, -target.sign if text.startswith("-") else target.sign)


def _flexion(target: ColumnTarget, series: Array, facing: float | None) -> Array:
    """A column may be measured from the straight limb or between the bones, and from either side. Its mean tells."""
    mean = float(curves.wrap_angle(series[0].real))
    if facing is not None:
        sign = facing if target.name == "knee" else -facing
        middle = 0.0 if target.name == "ankle" else sign * (series[0].real - np.pi)
    elif target.name in _ONE_WAY:
        between_bones = abs(mean) > _MOST_MEAN_BEND
        sign = math.copysign(1, -mean if between_bones else mean)
        middle = np.pi - abs(mean) if between_bones else abs(mean)
        sign *= target.sign if mean < 0 and not between_bones else 1  # an extension column is turned round only once
    elif abs(mean) > _MOST_MEAN:
        sign, middle = math.copysign(1, -mean), _USUAL_HIP if target.name == "hip" else 0.0
    else:
        sign, middle = 1.0, target.sign * mean
    return np.asarray(np.r_[middle, target.sign * sign * series[1:]])


def _hanging(series: Array, side: str) -> Array:
    """An upper arm's series, applied to an arm that hangs beside the body instead of one in the T-pose."""
    swing = quat.from_rotvec(fourier.evaluate(series[:, 0], np.arange(STRIDE_SAMPLES) / STRIDE_SAMPLES))
    arm = quat.multiply(swing, quat.from_euler([np.full(STRIDE_SAMPLES, -SIGN[side] * _ARM_DROP)], "Z"))
    return fourier.to_series(quat.to_rotvec(arm), series.shape[-1] - 1)[:, None]
