"""The joints that people name in the columns of a table."""

from __future__ import annotations

import re

from animatricks.authoring.tables import words

# Each limb from the body outwards.
ARM_JOINTS = ("shoulder", "elbow", "wrist")
LEG_JOINTS = ("hip", "knee", "hock", "ankle", "foot", "toe")
_OTHER_NAMES = {
    "thigh": "hip",
    "upperleg": "hip",
    "stifle": "knee",
    "lowerleg": "knee",
    "toes": "toe",
    "upperarm": "shoulder",
    "lowerarm": "elbow",
    "forearm": "elbow",
    "hand": "wrist",
}
_JOINTS = {joint: joint for joint in (*ARM_JOINTS, *LEG_JOINTS)} | _OTHER_NAMES
_SIDES = {"l": "left", "lt": "left", "left": "left", "r": "right", "rt": "right", "right": "right"}
UNIT_WORDS = {
    **dict.fromkeys(("°", "deg", "degree", "degrees"), "degrees"),
    **dict.fromkeys(("rad", "radian", "radians"), "radians"),
}
ANGLE_WORDS = frozenset(("angle", "angles", "rot", "rotation", *UNIT_WORDS))
_FLEXION_WORDS = frozenset(("flexion", "flex", "dorsiflexion", "sagittal", "joint", *ANGLE_WORDS))
_EXTENSION_WORDS = frozenset(("extension", "ext", "plantarflexion"))


def side_of(name: str) -> str | None:
    return next((_SIDES[word] for word in _words(name) if word in _SIDES), None)


def joint_of(name: str) -> str | None:
    """None unless the name says no more than the joint, its side and its flexion: `hip abduction` is no `hip`."""
    plain = (word for word in _words(name) if word not in _SIDES and word not in _FLEXION_WORDS | _EXTENSION_WORDS)
    return _JOINTS.get("".join(plain))


def measures_extension(name: str) -> bool:
    said = set(_words(name))
    return bool(said & _EXTENSION_WORDS) and not said & {"flexion", "flex", "dorsiflexion"}


def _words(name: str) -> list[str]:
    """With a side parted from a joint that it is run together with, as in `RKNEE`."""
    together = rf"(left|right|l|r)({'|'.join(_JOINTS)})"
    return re.sub(rf"\b{together}\b", r"\1 \2", " ".join(words(name))).split()
