"""The trunk as a CharacterState has it: each joint where its latest clip leaves it, with no blends and no breathing.

One action makes hundreds of CharacterStates that differ in little but time, so what they have in common is remembered.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from animatricks.animation.clips import Performer
from animatricks.animation.ik import (
    FORE_TRUNK,
    TRUNK,
    Frame,
    Rig,
    assisted_hips,
    both_assists,
    compose,
    root_frame,
    shifted_hips,
)
from animatricks.animation.timeline import ARM, HIPS_SHIFT, LEG, Play, Point, ReachAssist, Rotation, Span
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.body import QUADRUPED, BodyPlan

_LEGS = (*LEG["left"], *LEG["right"])


@cache
def channels_of(plan: BodyPlan) -> tuple[str, ...]:
    return (HIPS_SHIFT, "hips", *(FORE_TRUNK if plan is QUADRUPED else (*TRUNK, *ARM["left"], *ARM["right"], *_LEGS)))


@dataclass(frozen=True, eq=False)
class NominalPose:
    performer: Performer
    spans: tuple[Span | None, ...]  # the latest on each of `channels_of` its body plan
    seat: Point | None  # of the hips' handle
    tilt: Rotation | None

    @cached_property
    def final(self) -> tuple[dict[str, Array], Frame]:
        return self.at(None)

    def at(self, times: Array | None) -> tuple[dict[str, Array], Frame]:
        """Local rotations, and the hips in the root's frame: at some times in its clips, or else as they end."""
        performer, local = self.performer, {}
        for channel, span in zip(channels_of(performer.body.plan), self.spans):
            if times is None and channel in _LEGS:
                local[channel] = quat.identity(1)
            elif span is None or not isinstance(span.drive, Play):
                local[channel] = performer.resting(channel)
            elif times is None:
                local[channel] = _last_value(performer, span, channel)
            else:
                local[channel] = performer.played(span.drive, channel, np.minimum(times, span.end))
        if performer.body.plan is not QUADRUPED:
            local |= {
                role: quat.multiply(x, local[role]) for role, x in performer.style.posture.items() if role in local
            }
        position, rotation = shifted_hips(performer.body, local.pop(HIPS_SHIFT), local["hips"])
        return local, (
            vec.column(self.seat.position) if self.seat else position,
            vec.column(self.tilt.quaternion) if self.tilt else rotation,
        )


nominal_pose = lru_cache(maxsize=256)(NominalPose)


@lru_cache(maxsize=4096)
def _last_value(performer: Performer, span: Span, channel: str) -> Array:
    assert isinstance(span.drive, Play)
    return performer.played(span.drive, channel, np.array([span.end]))


def posed(pose: NominalPose, floor: Frame, assist: Array, times: Array | None = None) -> Rig:
    """The trunk above the root's frame `floor`, with each of some assists (7, N) or at each of some times."""
    local, hips = pose.final if times is None else pose.at(times)
    rig = Rig(pose.performer.body, dict(local), compose(floor, assisted_hips(*hips, assist)))
    if rig.body.plan is QUADRUPED:
        rig.place(FORE_TRUNK)
        return rig
    rig.fold_trunk()
    rig.assist(assist)
    rig.place(TRUNK)
    return rig


@lru_cache(maxsize=256)
def assisted(pose: NominalPose, root: tuple[Vec3, float], assists: tuple[ReachAssist, ...]) -> Rig:
    floor = root_frame(vec.column(root[0]), np.array([root[1]]))
    return posed(pose, floor, both_assists(vec.column(assists[0]), vec.column(assists[-1])))
