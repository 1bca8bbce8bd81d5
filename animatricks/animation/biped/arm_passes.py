"""The last corrections to the arms, on the finished pose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from animatricks.animation.biped.arm_avoidance import ArmObstacle, furniture_changes
from animatricks.animation.biped.elbows import steadying_swing
from animatricks.animation.biped.posed_arm import arm_of, fixed_share, load_outline, with_arm_changed
from animatricks.animation.biped.trunk_avoidance import trunk_changes
from animatricks.animation.ik import Handle
from animatricks.animation.timeline import Span, by_channel
from animatricks.core.maths import Array, curves
from animatricks.core.model.body import BIPED, SIDES, SIGN, Body, RigPose


def with_arms_clear(
    body: Body, spans: tuple[Span, ...], pose: RigPose, instants: Array, times: Array, solids: Sequence[ArmObstacle]
) -> RigPose:
    """The pose at `instants`, with its hands out of the trunk, its elbows steady and its arms out of the furniture.

    The `times` are among the instants. They run at AVOIDANCE_RATE, with gaps only where no solid is near.
    """
    for side in SIDES if body.plan is BIPED else ():
        arm = arm_of(body, side, pose, fixed_share(spans, side, instants))
        changes = trunk_changes(body, side, pose, arm)
        changes[3] = SIGN[side] * steadying_swing(arm.joints, pose.root[1], instants, times)
        if changes.any():
            pose = with_arm_changed(body, side, pose, arm, changes)
            arm = arm_of(body, side, pose, arm.fixed)
        if not solids:
            continue
        if (load := Handle(f"{side}_hand", by_channel(spans)).load(instants)) is not None and load[0].any():
            arm = replace(arm, hand=np.concatenate([arm.hand, load_outline(body, side, pose, load)], 1))
        changes = furniture_changes(body, side, arm.at(np.searchsorted(instants, times)), solids)
        if changes.any():
            pose = with_arm_changed(body, side, pose, arm, curves.interpolate(times, changes, instants))
    return pose
