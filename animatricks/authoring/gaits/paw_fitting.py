"""A gait for four legs, from a clip's strides or from a table of one leg's angles."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter

from animatricks.animation.clips import STRIDE_SAMPLES, channel_values
from animatricks.animation.timeline import HIPS_SHIFT, PAW_SHIFTS
from animatricks.authoring.gaits.anatomy import joint_of
from animatricks.core.maths import Array, curves, fourier, quat, vec
from animatricks.core.model.body import LEG_JOINTS, LEGS
from animatricks.core.model.clip import RoleClip
from animatricks.core.model.gait import GRAVITY, Gait

USUAL_HIP = 0.57  # metres; a clip's own size is not kept, so its seconds are taken as a Labrador's
_RATE = 120
_SAME_SPEED = 1.13
_WALK_FOOTFALLS, _WALK_SPEED, _USUAL_LIFT = (0.5, 0.21, 0.71), 0.4, 0.1
_BONES = np.array([0.3, 0.36, 0.2])  # legs
_COLUMNS = {"Front": ("shoulder", "elbow", "knee", "ankle"), "Hind": ("hip", "knee", "hock", "ankle")}


@dataclass(frozen=True, eq=False)
class PawStrides:
    gait: Gait
    seconds: float  # of one
    cycles: dict[str, Array]  # by channel, (3, strides, STRIDE_SAMPLES)


def paw_strides(clip: RoleClip, harmonics: int) -> PawStrides | None:
    """The average of the largest group of strides that have about one speed. A lone cycle is taken as a loop."""
    if clip.travel is None or clip.heading is None or not np.ptp(clip.travel):
        return None
    laps = 3 if all(np.abs(x[:, 0] - x[:, -1]).max() < 0.05 for x in clip.shifts.values()) else 1
    times = np.arange(0, laps * clip.duration, 1 / _RATE)

    def sampled(values: Array, at: Array = times) -> Array:
        return curves.interpolate(clip.times, values, at % clip.duration if laps > 1 else at)

    speed = vec.length(sampled(np.gradient(clip.travel, clip.times, axis=1)))
    paws = [sampled(clip.shifts[PAW_SHIFTS[leg]]) for leg in LEGS]
    downs = [median_filter((np.gradient(x[2], times) < -0.6 * speed) & (x[1] < 0.12), 5) & (speed > 0.3) for x in paws]
    landings = [times[[first for first, _ in curves.runs(down) if first]] for down in downs]
    found = []
    for start, end in zip(landings[0], landings[0][1:]):
        nearest = [own[(own >= start) & (own < end + 0.08 * (end - start))] for own in landings[1:]]
        if all(len(own) in (1, 2) for own in nearest) and end - start < 2.5:
            during = (times >= start) & (times < end)
            lift = np.mean([paw[1, during].max() for paw in paws])
            found.append(
                (
                    speed[during].mean(),
                    end - start,
                    np.mean([x[during] for x in downs]),
                    lift,
                    *(own[0] for own in nearest),
                    start,
                )
            )
    if not found:
        return None
    rows = np.array(found)
    alike = np.abs(np.log(rows[:, :1] / rows[:, 0])) < math.log(_SAME_SPEED)
    rows = rows[alike[alike.sum(1).argmax()]]
    pace, seconds, duty, lift = np.median(rows[:, :4], 0)
    left_fore, right_hind, right_fore = (
        np.angle(np.exp(2j * np.pi * (rows[:, 4:7] - rows[:, 7:]) / rows[:, 1:2]).sum(0)) / math.tau % 1
    )
    cycles = {}
    for channel, values in _gait_channels(clip).items():
        phases = np.arange(STRIDE_SAMPLES) / STRIDE_SAMPLES + (left_fore if "Front" in channel else 0.0)
        cycles[channel] = sampled(values, (rows[:, 7:] + rows[:, 1:2] * phases).ravel()).reshape(3, len(rows), -1)
    series = {channel: fourier.to_series(each.mean(1), harmonics)[:, None] for channel, each in cycles.items()}
    figures = np.array([[pace * math.sqrt(USUAL_HIP / GRAVITY)], [pace * seconds], [min(duty, 0.85)], [lift]])
    footfalls = np.array([[right_hind], [left_fore], [right_fore]])
    return PawStrides(Gait(figures[0], figures[1], figures[2], series, footfalls, figures[3]), float(seconds), cycles)


def _gait_channels(clip: RoleClip) -> dict[str, Array]:
    """As a gait has them: the trunk's pitch and height are those of its middle, and `spine` is the whole back."""
    values, still = channel_values(clip), np.zeros((3, len(clip.times)))
    spine, chest, neck, upper = (values.get(role, still) for role in ("spine", "chest", "neck", "upperNeck"))
    hips = values["hips"] + 0.65 * spine + 0.2 * chest
    channels = {
        HIPS_SHIFT: vec.stack(0.0, values[HIPS_SHIFT][1] - 0.5 * hips[0], 0.0),
        "hips": hips * vec.column((1, 0, 1)),
        "spine": (spine + chest) * vec.column((1, 1, 0)),
        "neck": (neck + upper) * vec.column((1, 0, 0)),
        "head": values["head"] * vec.column((1, 0, 0)),
        "tail1": values.get("tail1", still) * vec.column((1, 0, 0)),
    }
    channels = {
        name: each - each.mean(1, keepdims=True) * vec.column((0, name != HIPS_SHIFT, 1))
        for name, each in channels.items()
    }
    return channels | {
        role: values[role] * vec.column((1, 0, 0))
        for role in (leg + joint for leg in LEGS[:2] for joint in LEG_JOINTS)
        if role in values
    }


def leg_columns(names: Iterable[str]) -> dict[str, str]:
    """The role that each column drives, if they are the joints of one of an animal's legs."""
    joints = {joint_of(name): name for name in names}
    is_hind = "hock" in joints
    if not (is_hind or ({"shoulder", "elbow", "knee"} <= joints.keys() and "hip" not in joints)):
        return {}
    end = "Hind" if is_hind else "Front"
    return {joints[joint]: f"left{end}{role}" for joint, role in zip(_COLUMNS[end], LEG_JOINTS) if joint in joints}


def leg_gait(series: Mapping[str, Array], roles: Mapping[str, str], seconds: float | None) -> Gait:
    """A walk, in which that pair of legs swings about its stance by these series, from its foot's furthest reach."""
    swings = {role: np.r_[0, series[name][1:]] for name, role in roles.items()}
    phases, end = np.arange(STRIDE_SAMPLES) / STRIDE_SAMPLES, "Hind" if "Hind" in next(iter(swings)) else "Front"
    angles = np.array(
        [fourier.evaluate(swings.get(f"left{end}{x}", np.zeros(1))[None], phases)[0] for x in LEG_JOINTS[:3]]
    )
    ahead = quat.rotate(quat.about(vec.X, angles.cumsum(0)), vec.stack(0.0, -_BONES[:, None], 0.0))[2].sum(0)
    back, strike = int(ahead.argmin()), int(ahead.argmax())
    # Whichever side it was seen from, a walking foot goes back for longer than it goes forwards.
    sign, strike, back = (
        (1, strike, back) if (back - strike) % STRIDE_SAMPLES >= STRIDE_SAMPLES / 2 else (-1, back, strike)
    )
    duty = float(np.clip((back - strike) % STRIDE_SAMPLES / STRIDE_SAMPLES, 0.5, 0.75))
    stride = max(float(np.ptp(ahead)) / duty, 0.5)
    channels = {
        role: fourier.advanced(np.outer((sign, 0, 0), own), strike / STRIDE_SAMPLES)[:, None]
        for role, own in swings.items()
    }
    speed = stride / seconds * math.sqrt(USUAL_HIP / GRAVITY) if seconds else _WALK_SPEED
    figures = np.array([[speed], [stride], [duty], [_USUAL_LIFT]])
    return Gait(figures[0], figures[1], figures[2], channels, np.array(_WALK_FOOTFALLS)[:, None], figures[3])
