"""The `contact_clips` section of a library."""

from __future__ import annotations

from functools import partial
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from animatricks.core.maths import Vec3
from animatricks.core.model.contact_clip import CARRIED, END, GOAL, RESTS, START, ContactClip, Target
from animatricks.library.documents import Entry, Refusal
from animatricks.library.values import Number, Rotation, Seconds, Words, numbers

_Offset = Annotated[Vec3, BeforeValidator(partial(numbers, "number", {3: "[x, y, z]"}))]  # in lengths of the body
_LONGEST = 60.0  # seconds


class TargetEntry(Entry):
    frame: Literal["start", "end", "goal", "belly", "left_thigh", "right_thigh"] = Field("start", alias="in")
    at: _Offset | None = None
    turn: Rotation | None = None
    knee: tuple[Number, Number] | None = None
    loose: bool = False
    hangs: bool = False
    stands: bool = False

    @model_validator(mode="before")
    @classmethod
    def _one_word(cls, written: object) -> object:
        if isinstance(written, str) and written.lower() not in ("hold", "stand"):
            raise Refusal(f"expected hold, stand or a target, found '{written}'", "Write a target as {at: [x, y, z]}.")
        return {"stands": written.lower() == "stand"} if isinstance(written, str) else written

    @property
    def target(self) -> Target:
        return Target(**dict(self))


class KeyEntry(Entry):
    hips: TargetEntry | None = None
    left_foot: TargetEntry | None = None
    right_foot: TargetEntry | None = None
    feet: TargetEntry | None = None  # the right one's, and its mirror image for the left
    left_hand: TargetEntry | None = None
    right_hand: TargetEntry | None = None
    hands: TargetEntry | None = None
    trunk: Rotation | None = None
    head: Rotation | None = None
    rests: Words | None = None

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        for name in (name for name in self.rests or () if name not in RESTS):
            raise Refusal(f"a body cannot rest on '{name}'", f"Choose from {', '.join(RESTS)}.", "rests")
        for name in ("hips", "left_foot", "right_foot", "feet"):
            if (entry := getattr(self, name)) and entry.frame in CARRIED:
                raise Refusal(f"only a hand can be in '{entry.frame}'", f"Write {START}, {END} or {GOAL}.", name)
        return self

    @property
    def targets(self) -> dict[str, Target]:
        found = {"hips": self.hips.target} if self.hips else {}
        for limb, both in (("foot", self.feet), ("hand", self.hands)):
            if both:
                found |= {f"right_{limb}": both.target, f"left_{limb}": both.target.mirrored()}
            found |= {x: own.target for x in (f"left_{limb}", f"right_{limb}") if (own := getattr(self, x))}
        return found


class ContactClipEntry(Entry):
    about: str = ""
    root: TargetEntry = TargetEntry.model_validate({})
    keys: Annotated[dict[Seconds, KeyEntry], Field(min_length=1)]

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if not 0 < max(self.keys) <= _LONGEST:
            raise Refusal(f"it lasts {max(self.keys):g} s", f"Put its last key after 0 and by {_LONGEST:g} s.", "keys")
        if (first := self.keys.get(0.0)) and first.model_fields_set - {"rests"}:
            raise Refusal("it starts from whatever pose the character is in", "At 0 give only `rests`.", "keys")
        if self.root.frame not in (START, GOAL):
            raise Refusal(f"the root cannot end in '{self.root.frame}'", f"Write {START} or {GOAL}.", "root")
        return self

    def clip(self, name: str) -> ContactClip:
        keys = dict(sorted(self.keys.items()))
        targets: dict[str, dict[float, Target]] = {}
        for time, key in keys.items():
            for handle, target in key.targets.items():
                targets.setdefault(handle, {})[time] = target
        bends = {x: {t: turn for t, key in keys.items() if (turn := getattr(key, x))} for x in ("trunk", "head")}
        rests = {time: key.rests for time, key in keys.items() if key.rests is not None}
        return ContactClip(name, max(keys), self.root.target, targets, bends, rests)
