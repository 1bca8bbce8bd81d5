"""A few poses of a clip as text, by which the same motion is known again."""

from __future__ import annotations

import base64

import numpy as np

from animatricks.authoring.catalogue.movement import Movement
from animatricks.core.maths import curves

_INSTANTS, _STEP = np.linspace(0.08, 0.92, 6), 0.016  # shares of the clip; legs


def signature_of(movement: Movement) -> str:
    ends = [
        "nose" if "nose" in movement.own else "head",
        *(role for role in movement.own if role.endswith(("Hand", "Foot"))),
    ]
    places = np.stack([movement.own[role] - movement.own["hips"] for role in ends]) / movement.leg
    sampled = curves.interpolate(movement.times, places, _INSTANTS * movement.times[-1])
    return base64.b64encode((sampled / _STEP).round().clip(-127, 127).astype(np.int8).tobytes()).decode()


def same_motion(signature: str, others: list[str]) -> int | None:
    """Which of the others is this motion, perhaps on another skeleton, whose build shifts every pose alike."""
    usable = [index for index, other in enumerate(others) if signature and len(other) == len(signature)]
    try:
        data = b"".join(base64.b64decode(each) for each in (signature, *(others[index] for index in usable)))
        poses = _STEP * np.frombuffer(data, np.int8).reshape(1 + len(usable), -1, len(_INSTANTS))
    except ValueError:  # one was edited by hand
        return None
    if not usable:
        return None
    poses = poses.reshape(len(poses), -1, 3, len(_INSTANTS))  # (clips, ends, 3, instants)
    means = poses.mean(-1, keepdims=True)
    sizes = (poses - means)[0].std((1, 2))
    build = np.sqrt(((means[1:] - means[0]) ** 2).mean((1, 2, 3)))
    motion = np.sqrt((((poses - means)[1:] - (poses - means)[0]) ** 2).mean((2, 3)))
    allowed = 0.2 * (sizes + sizes.mean()) + 1e-3
    costs = np.maximum((motion / allowed).max(1), build / min(0.15, sizes.mean() + 5e-3))
    return usable[int(costs.argmin())] if costs.min() < 1 else None
