"""What the takes must match: the reserved path, the seats on it, and the pose that the fitted models give."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from animatricks.animation.clips import MannerCurves, Performer, manner_curves
from animatricks.animation.matching.claims import Claims, claims_of
from animatricks.animation.matching.profiles import PLAY
from animatricks.animation.matching.repertoire import pose_features
from animatricks.animation.timeline import Span, by_channel
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.body import SIDES, Body, RigPose
from animatricks.core.model.capture import CAPTURE_RATE, LANDMARKS

_BLUR = 0.2 * CAPTURE_RATE  # as the root of a take was smoothed
_MOVING = 0.12, 0.5  # metres and radians a second
_TELEPORT = 12.0  # metres a second
_SEAT_DROPS = 0.2, 0.68  # legs; a higher stool or a lower seat is too unlike a chair
_STANDING_DROP = 0.04  # legs that still count as standing tall
_SETTLED = 0.02, 0.3  # legs within which the hips stay on a seat, and for how many seconds at least
_STOOP = 0.07  # legs by which the hips sink in a reach that needs the fitted feet too
_LEVEL = 0.45, 0.004  # metres round the root in which the ground must be level, and to within so many


@dataclass(frozen=True, eq=False)
class Course:
    """At T times, CAPTURE_RATE a second, in metres."""

    times: Array
    fitted: RigPose
    root: Array  # (3, T) as a take has it: under a sitter's hips
    heading: Array  # (T,) unwrapped
    velocity: Array  # (3, T) as a Capture's
    seated: Array  # (T,) from 0 to 1
    pelvis: Array  # (3, T) between the fitted hip joints
    is_moving: Array  # (T,)
    is_free: Array  # (T,) whether a take may play, with time for its hand-overs
    features: Array  # of the fitted pose
    claims: Claims
    manner: MannerCurves

    @property
    def is_sat(self) -> Array:
        """(T,) whether it is at rest on a seat."""
        return np.asarray((self.seated > 0.9) & ~self.is_moving)


def pelvis_of(positions: dict[str, Array]) -> Array:
    return np.asarray((positions["leftUpperLeg"] + positions["rightUpperLeg"]) / 2)


def course_of(performer: Performer, spans: tuple[Span, ...], fitted: RigPose, times: Array) -> Course:
    body, heading, pelvis = performer.body, np.unwrap(fitted.heading.astype(float)), pelvis_of(fitted.positions)
    speed, turn = vec.length(np.gradient(fitted.root, times, axis=1)), np.gradient(heading, times)
    is_moving = (speed > _MOVING[0]) | (np.abs(turn) > _MOVING[1])
    claims = claims_of(performer, spans, times, is_moving)
    drop = (body.joints["leftUpperLeg"][1] + fitted.root[1] - pelvis[1]) / body.leg
    seated, barred = np.zeros(len(times)), claims.whole | (speed > _TELEPORT)
    for first, after in curves.runs(claims.on_seat):
        depth = np.percentile(drop[first:after], 90)
        is_held = (np.abs(drop[first:after] - depth) < _SETTLED[0]).sum() > _SETTLED[1] * CAPTURE_RATE
        if (after == len(times) or first == 0) and not is_held:  # it may be only a part of the way down
            depth = max(depth, 0.45)
        seated[first:after] = (drop[first:after] - _STANDING_DROP) / max(depth - 2 * _STANDING_DROP, 0.1)
        barred[first:after] |= not _SEAT_DROPS[0] < depth < _SEAT_DROPS[1]
    barred |= (drop > _STOOP) & ~claims.on_seat & claims.parts["pelvis"]
    barred |= _is_uneven(performer, fitted.root)
    seated = seated.clip(0, 1)
    to_seat = gaussian_filter1d((pelvis - fitted.root) * curves.ramp(seated, 0, 0.3), _BLUR / 2, mode="nearest")
    root = fitted.root + to_seat * vec.column((1, 0, 1))
    left, _, ahead = vec.turn(np.gradient(root, times, axis=1), -heading) / body.leg
    return Course(
        times,
        fitted,
        root,
        heading,
        gaussian_filter1d(np.array([left, turn, ahead]), _BLUR / 2, mode="nearest"),
        seated,
        pelvis,
        is_moving,
        ~maximum_filter1d(barred, 2 * round(PLAY.margin * CAPTURE_RATE) + 1),
        _features(body, fitted, root, heading, seated),
        claims,
        manner_curves(performer, by_channel(spans), times),
    )


def _features(body: Body, fitted: RigPose, root: Array, heading: Array, seated: Array) -> Array:
    places = np.stack([vec.turn(fitted.positions[role] - root, -heading) for role in LANDMARKS], 1) / body.leg
    places[1] += 0.1 - np.mean([body.joints[f"{side}Foot"][1] for side in SIDES]) / body.leg  # as if in flat shoes
    return pose_features(places, np.gradient(places, axis=-1) * CAPTURE_RATE, seated)


def _is_uneven(performer: Performer, root: Array) -> Array:
    """Takes are of level floors."""
    if performer.terrain is None:
        return np.zeros(root.shape[1], bool)
    x, z = root[::2, None] + _LEVEL[0] * np.array([[1, -1, 0, 0], [0, 0, 1, -1]])[..., None]
    heights = performer.terrain.near(root[1]).heights(x, z)
    changing = maximum_filter1d(root[1], 5) - minimum_filter1d(root[1], 5)
    return np.asarray(np.maximum(np.abs(heights - root[1]).max(0), changing) > _LEVEL[1])
