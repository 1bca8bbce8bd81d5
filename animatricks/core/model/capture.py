"""A studio's take, or a stretch of one, as motion matching plays it."""

from __future__ import annotations

from dataclasses import dataclass

from animatricks.core.maths import Array
from animatricks.core.model.body import SIDES

CAPTURE_RATE = 30  # frames a second
KINDS = "standing idle", "seated idle", "walk", "run", "start", "stop", "turn", "sitting down", "standing up"
MANNERS = "drunk", "limp", "angry", "nervous", "sad", "weary", "happy", "old", "odd"
LANDMARKS = (*(side + joint for joint in ("Foot", "LowerLeg", "Hand") for side in SIDES), "head")


@dataclass(frozen=True, eq=False)
class Capture:
    """Lengths are in legs. The root follows the hips over the floor, and rests while the actor stays in one place."""

    name: str
    actor: str
    kind: str  # one of KINDS
    manner: str  # one of MANNERS, or none for a plain one
    sore: str  # the side on which it limps
    feminine: float  # 0 to 1, and 0.5 if nothing says
    looped: bool  # its first frame follows its last
    roles: tuple[str, ...]  # the hips first
    turns: Array  # (3, roles, T) local rotation vectors; the hips' is in the root's frame
    shift: Array  # (3, T) as a RoleClip's `hips_shift`
    velocity: Array  # (3, T) of the root in its own frame, a second: to the left, radians to the left, and forwards
    seated: Array  # (T,) from 0 on its feet to 1 on the seat
    down: Array  # (sides, T) 1 while a foot bears on the floor
    pivoting: Array  # (sides, T) radians a second at which each foot turns on the floor
    places: Array  # (3, LANDMARKS, T) in the root's frame, on a figure of usual proportions

    @property
    def frames(self) -> int:
        return len(self.seated)
