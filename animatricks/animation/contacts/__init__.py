"""Contact clips: key poses that are solved for one body on one piece of furniture, as a change of posture needs."""

from animatricks.animation.contacts.anim import PlayContactClip, RestingPose, joints_at, swept_joints
from animatricks.animation.contacts.carrying import Load, gaps_to_body
from animatricks.animation.contacts.ground import Ground
from animatricks.animation.contacts.profiles import PILLOW, STEEPEST_THIGH
from animatricks.animation.contacts.resting import shoulder_rise
from animatricks.animation.contacts.retracing import retraced
from animatricks.animation.contacts.tracks import thigh_fall

__all__ = [
    "PILLOW",
    "STEEPEST_THIGH",
    "Ground",
    "Load",
    "PlayContactClip",
    "RestingPose",
    "gaps_to_body",
    "joints_at",
    "retraced",
    "shoulder_rise",
    "swept_joints",
    "thigh_fall",
]
