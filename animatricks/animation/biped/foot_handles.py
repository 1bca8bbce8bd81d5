"""Setting a held foot down where it really stands.

Laying out knows only a foot's nominal place beside the root. A staggered stop or a clip may have left it elsewhere, and
it would slide there when its handle let go.
"""

from __future__ import annotations

import numpy as np

from animatricks.animation.biped.profiles import STANCE
from animatricks.animation.ik import Frame, Frames, Handle
from animatricks.animation.locomotion import home_print
from animatricks.animation.timeline import ROOT
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import Body


def foot_target(body: Body, side: str, handle: Handle, stepped: Frame, frames: Frames, times: Array) -> Frame:
    """The handle's target. A move to the nominal place goes to where the footsteps have the foot, and stays with it."""
    position, rotation = handle.target(frames, times)
    home = vec.column((home_print(body, side, 0.0, 0.0, 0.0).x, body.joints[f"{side}Foot"][1], 0.0))
    homing, before = np.zeros(len(times), np.float32), False
    for number, span in enumerate(handle.placing.driving):
        motions, end = handle.placing.motions, np.array([span.end])
        miss = motions.positions(np.array([number]), frames, end) - quat.carry(*frames(ROOT, end), home)
        if (is_home := bool(vec.length(miss)[0] < STANCE.at_home * body.leg)) != before:
            done = motions.progress(np.full(len(times), number), times) * (times >= span.start)
            homing += (is_home - before) * done
        before = is_home
    if not homing.any():
        return position, rotation
    root = frames(ROOT, times)
    turned = quat.multiply(stepped[1], quat.inverse(root[1]), rotation)
    shift = (stepped[0] - quat.carry(*root, home)) * homing
    return position + shift.astype(np.float32), quat.slerp(rotation, turned, homing)
