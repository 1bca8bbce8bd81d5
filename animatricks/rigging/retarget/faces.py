"""Which of a model's own morphs make an expression. The names that are known are in `face_names.yaml`."""

from __future__ import annotations

import re
from functools import cache
from importlib import resources

import numpy as np
import yaml

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import Body, RigPose
from animatricks.core.model.mesh import Model, rest_morphs

_EYE_RANGE = vec.column(np.radians((28, 20)))  # of yaw and pitch: how far an eye turns, and a look's full weight


@cache
def known_expressions() -> dict[str, list[dict[str, float]]]:
    return dict(yaml.safe_load(resources.files(__package__).joinpath("face_names.yaml").read_text("utf-8")))


def morphs_for(model: Model, expression: str) -> dict[str, float]:
    """Weights by morph: from the model's own table, else a morph of that name, else known names. Empty if none."""
    stated = {name.casefold(): weights for name, weights in model.expressions.items()}
    if expression.casefold() in stated:
        return stated[expression.casefold()]
    names = rest_morphs(model.meshes)
    if expression in names:
        return {expression: 1.0}
    plain = {name: _plain(name) for name in names}
    for choice in ({expression: 1.0}, *known_expressions().get(expression, ())):
        found = [[name for name in names if _is_called(plain[name], wanted)] for wanted in choice]
        if all(found):
            return {name: weight for same, weight in zip(found, choice.values()) for name in same}
    return {}


def morph_curves(model: Model, expressions: dict[str, Array]) -> dict[str, Array]:
    """The weights (T,) of the model's morphs, on top of those that it rests with."""
    rest, curves = rest_morphs(model.meshes), dict[str, Array]()
    for expression, values in expressions.items():
        for name, weight in morphs_for(model, expression).items():
            curves[name] = curves.get(name, 0) + weight * values
    return {
        name: np.asarray(weight + (1 - weight) * np.minimum(curves[name], 1), np.float32)
        for name, weight in sorted(rest.items())
        if name in curves
    }


def _gaze_angles(rotation: Array) -> Array:
    """Yaw to the left and pitch downwards (2, T), as shares of an eye's range."""
    x, y, z = quat.rotate(rotation, vec.Z)
    return np.asarray((np.stack([np.arctan2(x, z), np.arctan2(-y, np.hypot(x, z))]) / _EYE_RANGE).clip(-1, 1))


def eye_rotation(gaze: Array) -> Array:
    """(4, T) that follows a gaze as far as an eye can, without its roll."""
    return quat.from_euler(_gaze_angles(gaze) * _EYE_RANGE, "YX")


def look_expressions(body: Body, pose: RigPose) -> dict[str, Array]:
    """The eyes' turn as weights (T,), for a face that has no joints for it or whose VRM table binds morphs to it."""
    if "leftEye" not in pose.rotations or ("leftEye" in body.roles and "lookLeft" not in body.model.expressions):
        return {}
    yaw, pitch = _gaze_angles(quat.multiply(quat.inverse(pose.rotations["head"]), pose.rotations["leftEye"]))
    weights = {"lookLeft": yaw, "lookRight": -yaw, "lookDown": pitch, "lookUp": -pitch}
    return {name: values.clip(0) for name, values in weights.items() if values.max() > 0.01}


def _plain(name: str) -> str:
    sided = re.sub(r"[ _.]([LlRr])$", lambda match: "left" if match[1] in "Ll" else "right", name)
    return re.sub(r"[\W_]", "", sided.rpartition(".")[2]).casefold()


def _is_called(plain: str, wanted: str) -> bool:
    """VRoid puts the mesh's name before its own `Fcl_`, with no dot."""
    return plain == _plain(wanted) or (wanted.startswith("Fcl_") and plain.endswith(_plain(wanted)))
