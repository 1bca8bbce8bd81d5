"""Asking for an idle pose."""

from __future__ import annotations

from animatricks.a2a.primitives.common import TABLE
from animatricks.animation.anims import Anim, CharacterState, ChooseIdlePose
from animatricks.animation.idling import idle_poses
from animatricks.animation.timeline import IDLE
from animatricks.core.errors import NoPlanError, unknown_name
from animatricks.core.model.body import BIPED


@TABLE.add()
def idle_pose(state: CharacterState, name: str) -> Anim:
    """Takes this idle pose, and keeps it until something else needs those limbs."""
    poses = {name: pose for name, pose in idle_poses(state.performer).items() if pose.part in IDLE and pose.figures}
    if name not in poses:
        raise unknown_name("idle pose", name, poses)
    if state.body.plan is not BIPED or state.posture not in poses[name].postures:
        raise NoPlanError(f"'{name}' is for a person who is {' or '.join(poses[name].postures)}", "Leave it out.")
    return ChooseIdlePose(poses[name].part, name)


@TABLE.add()
def leave_idle_pose(state: CharacterState, part: str) -> Anim:
    """Changes the idle pose of the `arms`, the `legs` or the `trunk`, and leaves the choice to the character again."""
    if part not in IDLE:
        raise unknown_name("part of an idle pose", part, IDLE)
    return ChooseIdlePose(part, "")
