"""A clip that is keyed by where the hips, hands and feet go, so that it fits any body and any furniture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from animatricks.core.maths import Vec2, Vec3
from animatricks.core.model.body import opposite

START, END, GOAL = "start", "end", "goal"  # the root before and after the clip, and the place that it is played at
CARRIED = ("belly", "left_thigh", "right_thigh")  # frames on the skin, for a hand
RESTS = ("left_knee", "right_knee", "seat", "saddle", "back", "head", "forearms", "hands", "wall")


@dataclass(frozen=True)
class Target:
    """One key of the hips, a hand or a foot, in leg lengths and degrees. What is None stays as at the key before."""

    frame: str = START
    at: Vec3 | None = None  # a hand or a foot with a y of 0 is planted on whatever is there
    turn: Vec3 | None = None
    knee: Vec2 | None = None  # yaw and roll of its hinge
    loose: bool = False  # a foot turns with its shin
    hangs: bool = False  # a sitter's foot is on the floor if it can reach, and otherwise dangles; at its y, if not 0
    stands: bool = False  # as in the stance, at the clip's end

    def mirrored(self) -> Target:
        return replace(
            self,
            frame=opposite(self.frame),
            at=self.at and (-self.at[0], self.at[1], self.at[2]),
            turn=self.turn and _across(self.turn),
            knee=self.knee and (-self.knee[0], -self.knee[1]),
        )


@dataclass(frozen=True, eq=False)
class ContactClip:
    """Keys are by rising time. Every channel sets out from the pose that the character is in."""

    name: str
    duration: float
    root: Target  # where it ends
    targets: Mapping[str, Mapping[float, Target]]  # by handle
    bends: Mapping[str, Mapping[float, Vec3]]  # degrees, of the whole "trunk" and of the "head" with the neck
    rests: Mapping[float, tuple[str, ...]]  # which of RESTS bear weight

    def mirrored(self) -> ContactClip:
        return replace(
            self,
            root=self.root.mirrored(),
            targets={opposite(x): {t: key.mirrored() for t, key in keys.items()} for x, keys in self.targets.items()},
            bends={x: {t: _across(turn) for t, turn in keys.items()} for x, keys in self.bends.items()},
            rests={time: tuple(map(opposite, names)) for time, names in self.rests.items()},
        )


def _across(degrees: Vec3) -> Vec3:
    return degrees[0], -degrees[1], -degrees[2]
