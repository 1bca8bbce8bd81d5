"""The feet of matched takes: locked where the takes have them down, and stepped to and from the fitted feet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter1d, grey_closing, maximum_filter1d

from animatricks.animation.ik import Frame
from animatricks.animation.locomotion import RATE, FootPath, held_foot, holding
from animatricks.animation.matching.profiles import FOOTING, PLAY
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, Body

_STEP = round(FOOTING.step * RATE)  # samples
_PAIRS = SIDES, SIDES[::-1]
_WAYS = 9  # times at which each foot may set off in a hand-over


@dataclass(frozen=True, eq=False)
class TakenFoot:
    """As the takes have it on the warped root, at RATE, over a floor at 0."""

    ankle: Array  # (3, N)
    rotation: Array  # (4, N)
    down: Array  # (N,)
    hip: Array  # (3, N) its leg's
    pivoting: Array  # (N,) radians a second that the take itself turns it by


@dataclass(frozen=True, eq=False)
class Footing:
    paths: dict[str, FootPath]
    down: dict[str, Array]  # (N,)
    raised: Array  # (N,) metres by which the hips are above the takes'


def locked_feet(body: Body, feet: dict[str, TakenFoot], pace: Array) -> Footing:
    """`pace` (N,) is the root's speed."""
    slips, paths = {side: _slip(body, side, feet[side]) for side in SIDES}, {}
    most = FOOTING.dragged[0] * body.leg + FOOTING.dragged[1] * pace
    dragged = {
        side: maximum_filter1d((slips[side] > most) & (slips[side] > slips[other]), _STEP // 2)
        for side, other in _PAIRS
    }
    downs = {
        side: _steadied(_borne(body, side, feet[side]) & ~(dragged[side] & feet[other].down & ~dragged[other]))
        for side, other in _PAIRS
    }
    for side, other in _PAIRS:
        foot, down = feet[side], downs[side]
        yaw = np.unwrap(quat.twist_angle(foot.rotation, vec.Y))
        twisting = np.diff(yaw, prepend=yaw[0]) - foot.pivoting / RATE
        ball = quat.carry(foot.ankle, foot.rotation, np.subtract(body.ball(side), body.joints[f"{side}Foot"]))
        lift = _lift_when_astray(
            np.r_[ball[::2] / body.leg, [FOOTING.yaw_lever * twisting.cumsum()]], down, downs[other]
        )
        rotation = quat.multiply(quat.about(vec.Y, holding(twisting[None], down)[0]), foot.rotation)
        since = distance_transform_edt(~down) / RATE / FOOTING.rising if down.any() else 1.0 - down
        aloft = 1 - (1 - since.clip(0, 1)) ** 2
        path = held_foot(body, side, foot.ankle, _levelled(rotation, down), down, aloft)
        # Kept off the floor first by its toes and then by its heel, a low swing would have a notch between.
        level = gaussian_filter1d(grey_closing(path.ankle[1], round(FOOTING.flick * RATE)), RATE / 30, mode="nearest")
        path.ankle[1] += (level - path.ankle[1]).clip(0) * curves.smoothstep(since) + lift * body.leg
        paths[side] = path
    raised = _hips_raised(feet, paths, downs, pace)
    for side, path in paths.items():
        hip = feet[side].hip + vec.stack(0.0, raised, 0.0)
        path.ankle[:] += _landing_nearer(body, path, hip, downs[side], pace)
        paths[side] = _heel_raised(body, side, path, hip, downs[side])
    return Footing(paths, downs, raised)


def _borne(body: Body, side: str, foot: TakenFoot) -> Array:
    """When (N,) it is down, less the moments at either end in which it still hovers. The hips would dip for those."""
    down, heights, most = foot.down.copy(), _sole_height(body, side, foot), round(FOOTING.hovering[1] * RATE)
    for first, after in curves.runs(foot.down):
        low = first + np.flatnonzero(
            heights[first:after] <= np.median(heights[first:after]) + FOOTING.hovering[0] * body.leg
        )
        down[first : min(low[0], first + most) * (first > 0)] = False
        if after < len(down):
            down[max(low[-1] + 1, after - most) : after] = False
    return down


def _hips_raised(feet: dict[str, TakenFoot], paths: dict[str, FootPath], downs: dict[str, Array], pace: Array) -> Array:
    """Metres (N,) that keep the knees as captured, though the floor and the stride are never quite the take's."""
    total = np.zeros(len(pace))
    for side in SIDES:
        own, taken = feet[side].hip - paths[side].ankle, feet[side].hip - feet[side].ankle
        nearer = (taken[::2] ** 2 - own[::2] ** 2).sum(0) / (2 * np.maximum(taken[1], vec.length(taken) / 2))
        total += (taken[1] - own[1] + nearer * curves.ramp(pace, *FOOTING.walking)) * downs[side]
    borne = np.array([total, np.sum(list(downs.values()), 0)])
    borne = gaussian_filter1d(borne, PLAY.floor_blur * RATE, mode="nearest")
    return np.asarray(borne[0] / np.maximum(borne[1], 0.1))


def _levelled(rotation: Array, down: Array) -> Array:
    """Retargeted feet stand a few degrees off flat. That is taken out of the whole step, so its roll is kept."""
    tilt = quat.to_rotvec(quat.between(vec.column(vec.Y), quat.rotate(quat.inverse(rotation), vec.Y)))
    rolling = vec.length(np.gradient(gaussian_filter1d(tilt, RATE / 40, mode="nearest"), axis=1)) * RATE
    is_flat = down & (vec.length(tilt) < FOOTING.flat[0]) & (rolling < FOOTING.flat[1])
    if not is_flat.any():
        return rotation.astype(np.float32)
    everywhere = np.array([np.interp(np.arange(len(down)), np.flatnonzero(is_flat), row[is_flat]) for row in tilt])
    error = gaussian_filter1d(everywhere, RATE / 15, mode="nearest")
    return np.asarray(quat.multiply(rotation, quat.from_rotvec(error)), np.float32)


def _slip(body: Body, side: str, foot: TakenFoot) -> Array:
    """Metres a second (N,) of the stiller end of a foot that is meant to be down."""
    ends = (np.subtract(x, body.joints[f"{side}Foot"]) for x in (body.ball(side), body.marks[f"{side}Heel"]))
    speeds = [vec.length(np.gradient(quat.carry(foot.ankle, foot.rotation, x)[::2], axis=1)) * RATE for x in ends]
    return np.asarray(gaussian_filter1d(np.minimum(*speeds) * foot.down, RATE / 40))


def _landing_nearer(body: Body, path: FootPath, hip: Array, down: Array, pace: Array) -> Array:
    """An offset (3, N) of each footprint that the leg could reach only if the hips dipped. A heel can rise later."""
    keys, offsets = [0], [np.zeros(3)]
    for first, after in curves.runs(down):
        reach = path.ankle[:, first] - hip[:, first]
        level = reach * (1, 0, 1)
        height = -reach[1] - FOOTING.landing_dip * body.leg
        most = np.sqrt(max((body.leg * np.cos(FOOTING.least_bend / 2)) ** 2 - height**2, 0.0))
        nearer = np.clip(vec.length(level) - most, 0, FOOTING.most_nearer * body.leg)
        is_stride = first > 0 and pace[first] > FOOTING.walking[1]
        keys += [first, after - 1]
        offsets += [-vec.unit(level) * nearer * is_stride] * 2
    index = np.interp(np.arange(len(down)), keys, np.arange(len(keys)))
    return curves.interpolate(np.arange(len(keys)), np.array(offsets).T, np.floor(index) + curves.smoothstep(index % 1))


def _heel_raised(body: Body, side: str, path: FootPath, hip: Array, down: Array) -> FootPath:
    """A foot that a longer stride leaves behind rolls on to its toes, so that the hips need not dip for it."""
    to_ball = np.subtract(body.ball(side), body.joints[f"{side}Foot"])
    ahead = vec.unit(quat.rotate(path.rotation, vec.Z) * vec.column((1, 0, 1)))
    reach = hip - path.ankle
    lacking = (vec.length(reach) - body.leg * np.cos(FOOTING.least_bend / 2)).clip(0) * down
    pitch = np.minimum(lacking / to_ball[2], FOOTING.most_heel) * curves.ramp(
        vec.dot(reach, ahead) / body.leg, 0.15, 0.35
    )
    pitch = gaussian_filter1d(maximum_filter1d(pitch, RATE // 6), RATE / 18, mode="nearest").astype(np.float32)
    return on_toes(body, side, path, pitch)


def on_toes(body: Body, side: str, path: FootPath, pitch: Array) -> FootPath:
    """Rolled about its ball by a `pitch` (N,), with the toes left where they were."""
    to_ball = np.subtract(body.ball(side), body.joints[f"{side}Foot"])
    rotation = quat.multiply(path.rotation, quat.about(vec.X, pitch))
    ankle = quat.carry(quat.carry(path.ankle, path.rotation, to_ball), rotation, -to_ball)
    return FootPath(ankle.astype(np.float32), rotation, path.toe_bend + pitch)


def _steadied(down: Array) -> Array:
    """Without the flickers that cuts leave."""
    down = down.copy()
    for value, least in ((False, FOOTING.least_swing), (True, FOOTING.least_stance)):
        for first, after in curves.runs(down == value):
            if after - first < least * RATE and first > 0 and after < len(down):
                down[first:after] = not value
    return down


def _lift_when_astray(wanted: Array, down: Array, other: Array) -> Array:
    """Adds a step to `down` wherever a standing foot is left far from where it is `wanted`. Gives its height (N,)."""
    lift = np.zeros(len(down), np.float32)
    is_borne = np.convolve(~other, np.ones(_STEP))[_STEP - 1 :] == 0  # by the other foot, for a step from now
    for first, after in curves.runs(down):
        while (last := after - _STEP - round(FOOTING.standing * RATE) * (after < len(down))) > first + _STEP // 2:
            tried = slice(first + _STEP // 2, last)
            ahead = wanted[:, tried.start + _STEP // 2 : last + _STEP // 2]  # it sets off as the body does
            astray = (vec.length(ahead - wanted[:, first, None]) > FOOTING.astray) & is_borne[tried]
            if not astray.any():
                break
            first = tried.start + int(astray.argmax()) + _STEP
            down[first - _STEP : first] = False
            lift[first - _STEP : first] = 0.6 * FOOTING.step_height * np.sin(np.linspace(0, np.pi, _STEP)) ** 2
    return lift


def drawn_in(body: Body, feet: dict[str, TakenFoot], root: Frame, legroom: Array) -> dict[str, TakenFoot]:
    """Both together, so that crossed legs stay so, until the toes are within the `legroom` (N,) where it is not NaN."""
    if np.isnan(legroom).all():
        return feet
    ahead, tips = quat.rotate(root[1], vec.Z), []
    for side, foot in feet.items():
        tip = np.subtract(body.marks[f"{side}ToeTip"], body.joints[f"{side}Foot"])
        tips.append(vec.dot(quat.carry(foot.ankle, foot.rotation, tip) - root[0], ahead))
    beyond = np.nan_to_num(np.max(tips, 0) - legroom).clip(0)
    beyond = gaussian_filter1d(maximum_filter1d(beyond, RATE), RATE / 4, mode="nearest")
    return {side: replace(foot, ankle=(foot.ankle - ahead * beyond).astype(np.float32)) for side, foot in feet.items()}


def hand_over(body: Body, times: Array, time: float, one: Sequence[Array], other: Sequence[Array]) -> Array:
    """Each foot's share of the way from one pair of ankles (3, N) to another, and its lift in metres: (2, sides, N).

    A foot crosses while it is in the air anyway if it can, and otherwise in a step of its own, one foot at a time.
    """
    starts = time + np.linspace(-PLAY.margin, PLAY.margin - FOOTING.step, _WAYS) * 0.9
    done = ((times - starts[:, None]) / FOOTING.step).clip(0, 1)
    weights = np.sin(np.pi * done) ** 2
    weights /= np.maximum(weights.sum(1, keepdims=True), 1e-6)
    gaps = np.array([vec.length(a - b) for a, b in zip(one, other)]) @ weights.T / body.leg  # (sides, ways)
    planted = np.array([(_planted(body, a) + _planted(body, b)) / 2 for a, b in zip(one, other)]) @ weights.T
    lifted = curves.ramp(gaps, *FOOTING.unnoticed)
    own = 3 * gaps + lifted * (planted + 1 - planted[::-1]) + 0.1 * np.abs(starts + FOOTING.step / 2 - time)
    together = (1 - np.abs(starts[:, None] - starts) / FOOTING.step).clip(0) * np.outer(*lifted)
    ways = np.unravel_index((own[0][:, None] + own[1] + 4 * together).argmin(), together.shape)
    heights = [FOOTING.step_height * body.leg * lifted[side, way] for side, way in enumerate(ways)]
    rising = [curves.ramp(done[way], 0, 0.4) * curves.ramp(done[way], 1, 0.6) * x for way, x in zip(ways, heights)]
    return np.array([[curves.ramp(done[way], 0.12, 0.88) for way in ways], rising], np.float32)


def _planted(body: Body, ankle: Array) -> Array:
    speed = gaussian_filter1d(vec.length(np.gradient(ankle, axis=1)), 2) * RATE / body.leg
    return curves.ramp(speed, 3 * FOOTING.planted, FOOTING.planted)


def _sole_height(body: Body, side: str, foot: TakenFoot) -> Array:
    """(N,) of the lower of its heel and its ball."""
    x, _, z = body.ball(side)
    ends = np.subtract([(x, 0.0, z), body.marks[f"{side}Heel"]], body.joints[f"{side}Foot"])
    return np.asarray(np.minimum(*(quat.carry(foot.ankle, foot.rotation, end)[1] for end in ends)))


def unflicked(body: Body, reach: Array, free: Array, pace: Array) -> tuple[Array, Array]:
    """What keeps a stepping knee from flicking straight: an offset (3, N) of the foot, and metres (N,) for the hips.

    `reach` leads from the ankle to its hip. The foot gives way only in the air, and the hips must do the rest.
    """
    length = vec.length(reach)
    bend = 2 * np.arccos((length / body.leg).clip(0, 1))
    least = FOOTING.least_bend * np.maximum(free, curves.ramp(pace, *FOOTING.walking))
    filled = np.maximum(bend, grey_closing(bend, round(FOOTING.flick * RATE)).clip(least, FOOTING.most_filled))
    excess = (length - body.leg * np.cos(gaussian_filter1d(filled, RATE / 40, mode="nearest") / 2)).clip(0)
    excess *= curves.ramp(bend, 1.5 * FOOTING.most_filled, FOOTING.most_filled)
    landings = np.r_[np.flatnonzero((free[:-1] > 0.05) & (free[1:] <= 0.05)), 2 * len(free)]
    until = landings[np.searchsorted(landings, np.arange(len(free)))] - np.arange(len(free))
    own = curves.ramp(free, 0.01, 0.5) * curves.ramp(until / RATE, 0, FOOTING.rising)  # it must not hover and then drop
    offset = vec.unit(reach) * gaussian_filter1d(excess, 1.0) * own
    return offset.astype(np.float32), excess * (1 - own) * curves.ramp(pace, *FOOTING.walking)
