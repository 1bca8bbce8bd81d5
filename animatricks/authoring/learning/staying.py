"""The stretches of takes in which someone stands or sits in one place, as offsets from their mean pose."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from animatricks.animation import secondary
from animatricks.animation.timeline import ARM, SITTING, SPINE, STANDING
from animatricks.authoring.catalogue import Movement, of_clip
from animatricks.authoring.learning.takes import RATE, Take
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN

_SHORTEST = 2.5  # seconds of a stretch
_PLANTED = 0.07  # legs that an ankle strays in a second
_STANDING = 0.9  # legs from the ankles up to the hips
_SEATED = 0.3, 0.8  # likewise, the least and the most
_FEET_AHEAD = 0.25  # legs from a sitter's hips to the knees; a squat has its ankles under the hips too
_UPRIGHT = 0.8  # the upward part of the trunk's direction
_BLUR = 0.6  # samples, against a capture's jitter
_ENOUGH = 60.0  # seconds, beyond which more of one actor counts for no more


@dataclass(frozen=True, eq=False)
class Stay:
    """At `secondary.RATE`."""

    take: Take
    posture: str
    offsets: Array  # (ROWS, T)
    wrists: Array  # (2, 3, T) as `hand_terms` has them; the right one is mirrored

    def __len__(self) -> int:
        return int(self.offsets.shape[1])

    def cut(self, first: int, after: int) -> Stay:
        offsets = self.offsets[:, first:after]
        return replace(self, offsets=offsets - offsets.mean(1, keepdims=True), wrists=self.wrists[..., first:after])

    def mirrored(self) -> Stay:
        return replace(self, offsets=secondary.mirrored(self.offsets), wrists=self.wrists[::-1])


def travel(points: Array, seconds: float) -> Array:
    """(T,) across the box that points (3, T) stay in, for so long about each time."""
    size = round(seconds * secondary.RATE) | 1
    return vec.length(maximum_filter1d(points, size) - minimum_filter1d(points, size))


def parts(stays: Sequence[Stay], wanted: Callable[[Stay], Array]) -> list[Stay]:
    """The stretches of each in which something (T,) holds."""
    return [stay.cut(*run) for stay in stays for run in _long_runs(wanted(stay))]


def even_weights(stays: Sequence[Stay]) -> list[float]:
    """Of a sample in each, so that actors count evenly, except those of whom there is little."""
    samples = Counter[str]()
    for stay in stays:
        samples[stay.take.actor] += len(stay)
    return [1 / max(samples[stay.take.actor], _ENOUGH * secondary.RATE) for stay in stays]


def stays_in(take: Take) -> Iterator[Stay]:
    if take.clip.duration < _SHORTEST:
        return
    movement = coarse_movement(take)
    at, leg = movement.places, movement.leg
    hips, knees, ankles = ((at[f"left{x}"] + at[f"right{x}"]) / 2 for x in ("UpperLeg", "LowerLeg", "Foot"))
    height = (hips[1] - np.minimum(at["leftFoot"][1], at["rightFoot"][1])) / leg
    upright = vec.unit(at["neck"] - hips)[1] > _UPRIGHT
    planted = np.maximum(*(travel(at[f"{side}Foot"], 1.0) for side in SIDES)) < _PLANTED * leg
    ahead = np.minimum(*(vec.length((x - hips)[::2]) for x in (knees, ankles))) > _FEET_AHEAD * leg
    seated = (height > _SEATED[0]) & (height < _SEATED[1]) & ahead & (travel(hips, 1.0) < _PLANTED * leg)
    for posture, flags in ((STANDING, planted & (height > _STANDING)), (SITTING, seated)):
        for first, after in _long_runs(flags & upright):
            yield _stay(take, posture, movement, slice(first, after))


def coarse_movement(take: Take) -> Movement:
    """At `secondary.RATE`."""
    clip, every = take.clip, np.s_[..., :: RATE // secondary.RATE]
    assert clip.hips_shift is not None and clip.travel is not None and clip.heading is not None
    return of_clip(
        replace(
            clip,
            times=clip.times[every],
            rotations={role: keys[every] for role, keys in clip.rotations.items()},
            hips_shift=clip.hips_shift[every],
            travel=clip.travel[every],
            heading=clip.heading[every],
        )
    )


def _long_runs(flags: Array) -> list[tuple[int, int]]:
    return [(first, after) for first, after in curves.runs(flags) if after - first >= _SHORTEST * secondary.RATE]


def _about_mean(turns: Array) -> Array:
    mean = vec.unit(quat.unroll(turns).mean(1, keepdims=True))
    return quat.to_rotvec(quat.multiply(turns, quat.inverse(mean)))


def _stay(take: Take, posture: str, movement: Movement, during: slice) -> Stay:
    at, still = {role: x[:, during] for role, x in movement.places.items()}, quat.identity(len(movement.times))

    def turn(*roles: str) -> Array:
        return quat.multiply(still[:, during], *(movement.turns.get(role, still)[:, during] for role in roles))

    facing = float(vec.heading_of((at["leftUpperLeg"] - at["rightUpperLeg"]).mean(1))) - np.pi / 2
    pelvis = quat.multiply(quat.about(vec.Y, movement.heading[during] - facing), turn("hips"))
    shift = vec.turn(at["leftUpperLeg"] + at["rightUpperLeg"], -facing) / (2 * movement.leg)
    head = quat.multiply(pelvis, turn(*SPINE, "neck", "head"))
    rows, wrists = [shift, *map(_about_mean, (pelvis, turn(*SPINE), head))], []
    for side in SIDES:
        rows += [_about_mean(turn(role)) for role in ARM[side]]
        for finger in ("Index", "Ring"):
            curl = quat.twist_angle(turn(f"{side}{finger}Proximal", f"{side}{finger}Intermediate"), vec.Z)
            rows.append(-SIGN[side] * np.unwrap(curl)[None] / 2)
        _, shoulder, elbow, wrist = (at[role] for role in ARM[side])
        arm = vec.length(elbow - shoulder) + vec.length(wrist - elbow)
        wrists.append(vec.turn(wrist - at["neck"], -facing) * vec.column((SIGN[side], 1, 1)) / arm)
    offsets, paths = (gaussian_filter1d(x, _BLUR, mode="nearest") for x in (np.vstack(rows), np.array(wrists)))
    return Stay(take, posture, offsets.astype(float), paths.astype(float)).cut(0, offsets.shape[1])
