"""Takes cut into the stretches that motion matching plays, each sorted by what it measures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.authoring.catalogue import Movement, of_clip
from animatricks.authoring.learning import background
from animatricks.authoring.learning.takes import RATE, Take
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import BIPED, SIDES
from animatricks.core.model.capture import LANDMARKS, Capture
from animatricks.core.model.clip import RoleClip

_BLUR = 0.2 * RATE  # frames over which the hips' path becomes the root's
_RUN_BLUR = _TRUNK_BLUR = 1.0  # frames
_TRUNK = "hips", "spine", "chest", "upperChest", "neck", "head"
_RESTING = 0.16, np.radians(22), 0.25  # a second: metres, radians and seatedness under which the root may rest
_ON_THE_SPOT = 0.25, np.radians(40)  # metres and radians by which the hips stray over a root that rests
_SHORTEST_IDLE, _SHORTEST_MOVE = 1.5, 0.5  # seconds
_LONGEST_PAUSE = 3.0  # seconds; a shorter part of a take is only a pause in something else
_SEAM = 0.2  # radians between the two ends of a cycle, at the worst joint of the legs
_LAPS = 5  # of a cycle that are measured, of which the middle one is kept
_WALKING, _RUNNING = 0.35, 2.35  # metres a second
_STRAIGHT = 0.35  # radians a second; a walk is judged where it goes straight, at its full pace
_SHARED_WORDS = 4  # takes; a word that all of so many have names the shoot


def captures_of(takes: Sequence[Take]) -> list[Capture]:
    """Whatever is not everyday background is left out. The order of the takes makes no difference."""
    common = frozenset.intersection(*(x.words for x in takes)) if len(takes) >= _SHARED_WORDS else frozenset()
    plain = [take for take in takes if not background.is_activity(take.words - common)]
    return [
        each for take in sorted(plain, key=lambda take: (take.name, take.path)) for each in _stretches(take, take.words)
    ]


def _is_cycle(clip: RoleClip) -> bool:
    assert clip.travel is not None and clip.heading is not None
    legs = [clip.rotations[role] for role in clip.rotations if "Leg" in role or role == "hips"]
    is_closed = max(float(quat.angle_between(keys[:, :1], keys[:, -1:])[0]) for keys in legs) < _SEAM
    steps = vec.length(np.diff(clip.travel)) * RATE
    return bool(is_closed and abs(clip.heading[-1]) < _SEAM and steps.min() > max(_WALKING, 0.5 * steps.mean()))


def _lapped(clip: RoleClip) -> RoleClip:
    """A cycle over and over, with the misfit at its seam spread through each lap."""
    assert clip.travel is not None and clip.hips_shift is not None and clip.heading is not None
    share = clip.times / clip.duration

    def laps(keys: Array) -> Array:
        return np.tile((keys - (keys[..., -1:] - keys[..., :1]) * (share - 0.5))[..., :-1], _LAPS)

    times = np.arange(_LAPS * (len(share) - 1)) / RATE
    return replace(
        clip,
        times=times,
        rotations={role: vec.unit(laps(quat.unroll(keys))) for role, keys in clip.rotations.items()},
        hips_shift=laps(clip.hips_shift),
        travel=laps(clip.travel) + clip.travel[:, -1:] * times / clip.duration,
        heading=laps(clip.heading),
    )


def _blurred(values: Array) -> Array:
    """Mirrored through both ends, so that a steady pace lasts to them."""
    margin = int(4 * _BLUR)
    longer = np.pad(values.astype(float), [(0, 0), (margin, margin)], "reflect", reflect_type="odd")
    return np.asarray(gaussian_filter1d(longer, _BLUR)[:, margin:-margin])


def _root(movement: Movement, hips: Array, seated: Array, looped: bool) -> tuple[Array, Array, Array]:
    """Its position (3, T), its heading (T,), and when it rests (T,). `hips` is their rotation in the world."""
    x, _, z = background.pelvis(movement)
    course = np.array([x, np.unwrap(quat.twist_angle(hips, vec.Y)), z])
    if looped:  # a walk's sway and its twist belong to the pose
        mean = np.polynomial.polynomial.polyfit(movement.times, course.T, 1)
        heading = np.full(len(x), np.arctan2(mean[1, 0], mean[1, 2]))
        ahead = heading if np.cos(heading[0] - course[1].mean()) > 0.8 else np.full(len(x), course[1].mean())
        line = mean[0][:, None] + mean[1][:, None] * movement.times
        return line * vec.column((1, 0, 1)), ahead, np.zeros(len(x), bool)
    rates = movement.velocity(_blurred(np.r_[course, seated[None]]))
    slow = (vec.length(rates[:3:2]) < _RESTING[0]) & (np.abs(rates[1]) < _RESTING[1]) & (np.abs(rates[3]) < _RESTING[2])
    ends = course[:, -1] - course[:, 0]
    returns = np.hypot(ends[0], ends[2]) < _ON_THE_SPOT[0] / 2 and abs(ends[1]) < _ON_THE_SPOT[1] / 2
    stays = vec.length(np.ptp(course[::2], axis=1)) < 2 * _ON_THE_SPOT[0] and np.ptp(course[1]) < 2 * _ON_THE_SPOT[1]
    is_still = np.zeros(len(x), bool)
    for first, after in curves.runs(slow | (returns and stays and np.ptp(seated) < 0.5)):
        if after - first >= RATE:
            course[:, first:after], is_still[first:after] = np.median(course[:, first:after], 1, keepdims=True), True
    course = _blurred(course)
    return course * vec.column((1, 0, 1)), course[1], is_still


def _steadied(local: dict[str, Array]) -> dict[str, Array]:
    """A pelvis's jitter against the spine cancels out only on the actor's proportions. The legs stay as they are."""
    turns = {role: quat.unroll(local[role]) for role in _TRUNK if role in local}
    calm = {role: vec.unit(gaussian_filter1d(keys, _TRUNK_BLUR, mode="nearest")) for role, keys in turns.items()}
    undo = quat.multiply(quat.inverse(calm["hips"]), local["hips"])
    return local | calm | {f"{x}UpperLeg": quat.multiply(undo, local[f"{x}UpperLeg"]) for x in SIDES}


def _kind(speed: Array, turn: Array, seated: Array, down: Array, looped: bool) -> str:
    if np.ptp(seated) > 0.8:
        return "sitting down" if seated[-1] > seated[0] else "standing up"
    if seated.max() > 0.2:
        return "seated idle" if seated.min() > 0.7 else ""
    if speed.max() > _RUNNING or (down.mean() < 0.48 and speed.mean() > 0.7 * _RUNNING):
        return "run"
    if looped or (speed > 1.5 * _WALKING).sum() > 1.6 * RATE:
        return "walk"
    if speed.max() > 1.5 * _WALKING:
        return "stop" if speed[0] > speed[-1] + _WALKING else "start"
    return "turn" if np.ptp(turn.cumsum()) / RATE > _ON_THE_SPOT[1] / 2 else "standing idle"


def _stretches(take: Take, words: Set[str]) -> Iterator[Capture]:
    looped = _is_cycle(take.clip)
    clip = _lapped(take.clip) if looped else take.clip
    assert clip.hips_shift is not None
    movement, drop = of_clip(clip), -clip.hips_shift[1]
    hips = quat.multiply(quat.about(vec.Y, movement.heading), clip.rotations["hips"])
    seated = background.seatedness(movement, drop)
    root, heading, is_still = _root(movement, hips, seated, looped)
    movement = replace(movement, root=root, heading=heading)
    velocity, turn = vec.turn(movement.velocity(root), -heading), movement.velocity(heading)
    speed = vec.length(velocity)
    down = background.contacts(movement, speed)
    shift = vec.turn(background.pelvis(movement) - root, -heading) / movement.leg
    shift[1] = -drop
    usable = background.is_background(movement, drop, seated, is_still, down)
    usable &= ~maximum_filter1d(vec.length(shift[::2]) * movement.leg > _ON_THE_SPOT[0], RATE)

    roles = tuple(role for role in BIPED.parents if role in clip.rotations and "Eye" not in role and role != "jaw")
    local = clip.rotations | {"hips": quat.multiply(quat.about(vec.Y, -heading), hips)}
    feet = [quat.multiply(hips, *(local[side + x] for x in ("UpperLeg", "LowerLeg", "Foot"))) for side in SIDES]
    local = _steadied(local)
    shift[::2] = gaussian_filter1d(shift[::2], _TRUNK_BLUR, mode="nearest")
    arrays = {
        "turns": quat.to_rotvec(np.stack([local[role] for role in roles], 1)),
        "shift": shift,
        "velocity": vec.stack(velocity[0] / movement.leg, turn, velocity[2] / movement.leg),
        "seated": seated,
        "down": down,
        "pivoting": movement.velocity(np.unwrap([quat.twist_angle(foot, vec.Y) for foot in feet])) * down,
        "places": np.stack([movement.own[role] for role in LANDMARKS], 1) / movement.leg,
    }
    lap = len(clip.times) // _LAPS
    for first, after in [(2 * lap, 3 * lap)] * bool(usable.all()) if looped else curves.runs(usable):
        part = slice(first, after)
        kind = _kind(speed[part], turn[part], seated[part], down[:, part], looped)
        kind = "run" if kind in ("start", "stop") and background.is_running(movement, part) else kind
        if not kind or after - first < RATE * (_SHORTEST_IDLE if "idle" in kind else _SHORTEST_MOVE) * (not looped):
            continue
        if "idle" in kind and after - first < min(RATE * _LONGEST_PAUSE, len(usable) * 0.7):
            continue
        manner, sore = background.manner_in(words), ""
        if kind == "walk":
            walking = speed > 1.5 * _WALKING * (not looped)
            walking[:first], walking[after:] = looped, looped
            steady = walking & (np.abs(turn) < _STRAIGHT) & (speed > 0.85 * np.median(speed[walking]))
            walking = steady if steady.sum() >= RATE else walking
            measures = background.gait_measures(movement, walking, down)
            manner = manner or background.manner_of_gait(measures)
            sore = SIDES[measures["uneven"] < 0] if manner == "limp" else ""
        if kind == "standing idle" and background.is_occupied(movement, part):
            manner = manner or "odd"
        own = {name: np.asarray(values[..., part], np.float32) for name, values in arrays.items()}
        if kind == "run":  # it turns back within a frame or two, which would flicker at any rate but its own
            mode = "wrap" if looped else "nearest"
            own |= {name: gaussian_filter1d(own[name], _RUN_BLUR, mode=mode) for name in ("turns", "shift")}
        yield Capture(take.name, take.actor, kind, manner, sore, background.feminine_in(words), looped, roles, **own)
