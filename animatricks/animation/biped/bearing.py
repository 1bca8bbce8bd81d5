"""What a manner does to the body beyond a held posture: a drunk's reeling, a lame walker's lurch, an angry fist.

The figures are written by hand.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.animation.biped.profiles import BEARING
from animatricks.animation.clips import MannerCurves, Performer, manner_curves
from animatricks.animation.ik import Rig
from animatricks.animation.locomotion import LocomotionCurves
from animatricks.animation.timeline import DIGITS, MANNER, Span
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIGN, opposite

_REELING = 4101  # a random stream


@dataclass(frozen=True, eq=False)
class Bearing:
    performer: Performer
    tracks: dict[str, list[Span]]

    def __bool__(self) -> bool:
        style = self.performer.style
        return bool(style.drunk or style.limp or style.anger) or any(x.startswith(MANNER) for x in self.tracks)

    @cached_property
    def _waves(self) -> Array:
        """Periods and phases, (2, pitch and roll, waves, 1)."""
        random, shape = np.random.default_rng([self.performer.style.seed, _REELING]), (2, len(BEARING.periods), 1)
        return np.stack([np.array(BEARING.periods)[:, None] * random.uniform(0.85, 1.15, shape), random.random(shape)])

    def turns(self, motion: LocomotionCurves, free: Array, times: Array) -> Iterator[tuple[str, Array]]:
        """Roles and their turns (4, T). `free` (T,) is how far the trunk has nothing else to do."""
        manner = manner_curves(self.performer, self.tracks, times)
        if not (manner.drunk.any() or manner.limp.any()):
            return
        dip, lean = _lurch(manner, motion, times)
        for role, (pitch, roll, lag) in BEARING.reel.items():
            forwards, sideways = np.sin(2 * np.pi * ((times - lag) / self._waves[0] + self._waves[1])).mean(1)
            lame_pitch, lame_roll = BEARING.lurch[role]
            # Never backwards, where a seat's back may be.
            x = pitch * manner.drunk * (1 + forwards) / 2 + lame_pitch * dip
            z = roll * manner.drunk * sideways + lame_roll * lean
            yield role, quat.from_rotvec(np.radians(vec.stack(x, 0.0, z)) * free).astype(np.float32)

    def clench(self, rig: Rig, side: str, free: Array, floor: Array, times: Array) -> None:
        """A hand that is `free` (T,) and hangs at the side closes in anger."""
        anger = manner_curves(self.performer, self.tracks, times).anger
        if not anger.any():
            return
        wrist, body = rig.positions[f"{side}Hand"][1], self.performer.body
        raised = curves.ramp((wrist - rig.positions["hips"][1]) / body.leg, *BEARING.raised)
        weight = anger * free * (1 - raised) * curves.ramp((wrist - floor) / body.leg, *BEARING.off_the_floor)
        for index, role in enumerate(DIGITS[side]):
            x, y, z = BEARING.thumb[index % 3] if "Thumb" in role else (0, 0, BEARING.fist[index % 3])
            closed = quat.from_degrees(x, -SIGN[side] * y, -SIGN[side] * z)[:, None]
            rig.local[role] = quat.slerp(rig.local[role], closed, weight).astype(np.float32)


def _lurch(manner: MannerCurves, motion: LocomotionCurves, times: Array) -> tuple[Array, Array]:
    """How far the trunk is over a sore leg that bears the weight, from 0 to 1; and the same signed for the side."""
    dip, lean = np.zeros((2, len(times)))
    for sore, sign in SIGN.items():
        share = (sign * manner.limp).clip(0)
        for step in (x for x in motion.steps if x.side == opposite(sore)) if share.any() else ():
            early, late = (each * (step.land - step.lift) for each in BEARING.lurching)
            during = slice(*np.searchsorted(times, (step.lift - early, step.land + late)))
            done = (times[during] - step.lift + early) / (step.land - step.lift + early + late)
            over = np.sin(np.pi * done) ** 2 * share[during]
            dip[during] += over
            lean[during] -= sign * over
    return dip, lean
