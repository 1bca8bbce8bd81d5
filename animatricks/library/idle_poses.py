"""The `idle_poses` section of a library."""

from __future__ import annotations

from functools import partial
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from animatricks.core.maths import Vec2, Vec3
from animatricks.core.model.idle_pose import ARMS, FIDGET, LEGS, SITUATIONS, TRUNK, IdlePose
from animatricks.library.documents import Entry, Refusal
from animatricks.library.values import Number, Seconds, numbers

_Pair = Annotated[Vec2, BeforeValidator(partial(numbers, "number", {2: "two numbers"}))]
_Triple = Annotated[Vec3, BeforeValidator(partial(numbers, "number", {3: "[x, y, z]"}))]
_TRAITS = "age", "girth", "feminine", "mood", "energy", "tension", "anger", "drunk", "limp", *SITUATIONS
_TURNS = "hips", "spine", "chest", "neck", "head"
_KEYS_OF = {
    LEGS: ("left_foot", "right_foot", "heels", "knees", "crossed", "shift", *_TURNS),
    TRUNK: ("shift", "back", *_TURNS),
    ARMS: ("left", "right"),
    FIDGET: ("left", "right"),
}
_NEEDED = {LEGS: ("left_foot", "right_foot"), TRUNK: (), ARMS: ("left",), FIDGET: ("left",)}
# How far people differ, by figure, where the corpus cannot say.
_SPREAD = {
    **dict.fromkeys(("left_foot", "right_foot"), (0.012, 0.025, 5.0)),
    **dict.fromkeys(_TURNS, (1.5, 1.5, 1.0)),
    **dict.fromkeys(("fingers", "palm", "elbow"), (0.07, 0.07, 0.07)),
    "knees": (3.0, 3.0),
    "shift": (0.006, 0.006),
    "at": (0.008, 0.015, 0.015),
    "hang": (3.0, 1.0, 5.0, 10.0),
    "curl": (0.25,),
}


class ArmEntry(Entry):
    rests_on: Literal["nothing", "trunk", "head", "thigh", "other_thigh", "table", "armrest"]
    elbow_on: Literal["table"] | None = None
    at: _Triple | None = None
    fingers: _Triple | None = None
    palm: _Triple | None = None
    elbow: _Triple | None = None
    hang: Annotated[tuple[float, ...], BeforeValidator(partial(numbers, "number", {4: "four angles"}))] | None = None
    gap: Number | None = None
    curl: Number = 1.0
    shoulder: _Pair | None = None
    rub: _Triple | None = None

    @model_validator(mode="after")
    def _is_placed(self) -> Self:
        for key in ("at", "fingers", "palm", "elbow") if self.rests_on != "nothing" else ():
            if getattr(self, key) is None:
                raise Refusal(f"a hand that rests on something needs `{key}`", "Give it as [x, y, z].", "rests_on")
        if self.fingers and self.palm and not np.cross(self.fingers, self.palm).any():
            raise Refusal("the palm faces the way that the fingers point", "Give two different directions.", "palm")
        return self


class IdlePoseEntry(Entry):
    about: str = ""
    part: Literal["legs", "trunk", "arms", "fidget"]
    posture: Literal["standing", "sitting", "either"] = "either"
    share: Annotated[Number, Field(ge=0)] = 0.1
    seconds: Seconds = 12.0
    suits: dict[str, Number] = Field({})
    left_foot: _Triple | None = None
    right_foot: _Triple | None = None
    heels: _Pair | None = None
    knees: _Pair | None = None
    crossed: Literal["knee", "ankle"] | None = None
    shift: _Pair | None = None
    back: Literal["backrest"] | None = None
    hips: _Triple | None = None
    spine: _Triple | None = None
    chest: _Triple | None = None
    neck: _Triple | None = None
    head: _Triple | None = None
    left: ArmEntry | None = None
    right: ArmEntry | None = None

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        own = _KEYS_OF[self.part]
        for key in (key for keys in _KEYS_OF.values() for key in keys if key not in own and getattr(self, key)):
            raise Refusal(f"`part: {self.part}` has no `{key}`", f"Choose from {', '.join(own)}.", key)
        for key in (key for key in _NEEDED[self.part] if self.share and getattr(self, key) is None):
            raise Refusal(f"`part: {self.part}` needs `{key}`", "Add it.", "part")
        for name in (name for name in self.suits if name not in _TRAITS):
            raise Refusal(f"'{name}' is no trait or situation", f"Choose from {', '.join(_TRAITS)}.", "suits")
        if self.part == LEGS and self.posture == "either":
            raise Refusal("legs are posed for one posture", "Add `posture: standing` or `posture: sitting`.", "part")
        if self.posture == "standing" and (self.part == TRUNK or self.crossed):
            raise Refusal("this pose is for someone seated", "Write `posture: sitting`.", "posture")
        return self

    def pose(self, name: str) -> IdlePose:
        written = {key: getattr(self, key) for key in _KEYS_OF[self.part]}
        for side in ("left", "right"):
            written |= {f"{side}.{key}": value for key, value in written.pop(side, None) or ()}
        contacts = {key: value for key, value in written.items() if isinstance(value, str)}
        figures = {
            key: np.atleast_1d(x).astype(float) for key, x in written.items() if x is not None and key not in contacts
        }
        spread = {key: np.array(_SPREAD[kind]) for key in figures if (kind := key.rpartition(".")[2]) in _SPREAD}
        postures = ("standing", "sitting") if self.posture == "either" else (self.posture,)
        return IdlePose(name, self.part, postures, figures, spread, contacts, self.share, self.seconds, self.suits)
