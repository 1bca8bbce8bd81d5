"""What can be said of a clip from its motion alone."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from animatricks.animation.clips import find_cycle
from animatricks.animation.timeline import ARM, DIGITS, LEG, SPINE
from animatricks.authoring.catalogue.movement import Movement, of_clip
from animatricks.authoring.catalogue.signatures import signature_of
from animatricks.core.errors import InputError
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import BIPED, LEGS, SIDES, SIGN, TAIL
from animatricks.core.model.clip import Clip, RoleClip
from animatricks.library import Measured, from_file

STANDING, SEATED = "standing", "seated"
SEATED_MARKER, RISING_MARKER = "seated", "rising"

_PARTS = {
    **{f"{side}_arm": ARM[side] for side in SIDES},
    **{f"{side}_leg": LEG[side][:2] for side in SIDES},
    "trunk": ("hips", *SPINE),
    "head": ("neck", "upperNeck", "head"),
    "fingers": DIGITS["left"] + DIGITS["right"],
    **{
        f"{end.lower()}_legs": tuple(leg + joint for leg in LEGS if end in leg for joint in ("UpperLeg", "LowerLeg"))
        for end in ("Front", "Hind")
    },
    "tail": TAIL,
}
_MOVING = np.radians(9)  # from a joint's average
_SEAMLESS = 0.03  # metres
_SHORTEST_LOOP, _SHORTEST_CONTACT, _SHORTEST_JUMP = 0.2, 0.06, 0.25  # seconds


def measure_clip(clip: RoleClip) -> Measured:
    movement = of_clip(clip)
    found, gait = measure(movement), None
    if clip.cycle:
        gait = "run" if clip.cycle.duties.mean() < 0.5 else "walk"
    face = ("face",) if any(np.ptp(weights) > 0.1 for weights in clip.morphs.values()) else ()
    hand = _working_hand(movement, swinging=True) if gait else found.hand
    return found.model_copy(update={"gait": gait, "hand": hand, "moves": found.moves + face})


def measure_file_clip(clip: Clip, path: Path) -> tuple[Measured, dict[str, float]]:
    """With the markers that its motion shows. Of what is neither biped nor quadruped, little more than the length."""
    try:
        free = from_file(clip, path)
    except InputError:
        ends = clip.curves.at(np.array([0, -1])).rotations.values()
        loops = bool(ends) and all(np.allclose(each[:, 0], each[:, -1], atol=1e-3) for each in ends)
        return Measured.model_construct(seconds=round(float(clip.times[-1]), 3), loops=loops), {}
    return measure_clip(replace(free, cycle=find_cycle(free))), seat_markers(free)


def measure(movement: Movement) -> Measured:
    times, root, seconds = movement.times, movement.root, float(movement.times[-1])
    down, held = _contacts(movement), postures(movement)
    gap = seam(movement)
    step = float(vec.length(np.diff(movement.pose[..., -2:])).max(initial=0))  # the last key may stop a frame short
    return Measured.model_construct(
        body=movement.body,
        seconds=round(seconds, 3),
        speed=round(float(vec.length(np.diff(root)).sum()) / (seconds or 1), 2),
        travel=round(float(vec.length(root[:, -1] - root[:, 0])), 2),
        turn=float(round(np.degrees(movement.heading[-1] - movement.heading[0]))),
        jumps=bool(down) and held[0] != SEATED != held[-1] and _leaves_the_floor(movement),
        starts=str(held[0]) if down else None,
        ends=str(held[-1]) if down else None,
        moves=_moving_parts(movement),
        hand=_working_hand(movement) if movement.body == BIPED.name else None,
        loops=seconds >= _SHORTEST_LOOP and gap < _SEAMLESS * movement.leg / 0.835 + step,
        seam=round(100 * gap, 1),
        contacts={foot: _stretches(times, flags) for foot, flags in down.items()},
        signature=signature_of(movement),
    )


def _leaves_the_floor(movement: Movement) -> bool:
    aloft = np.min([place[1] for place in movement.places.values()], 0) > 0.2 * movement.leg
    flights = [movement.times[after - 1] - movement.times[first] for first, after in curves.runs(aloft)]
    return bool(not aloft.all() and max(flights, default=0) > _SHORTEST_JUMP)


def seam(movement: Movement) -> float:
    """Metres by which the worst joint's last place misses its first."""
    return float(vec.length(movement.pose[..., -1] - movement.pose[..., 0]).max())


def seam_speed(movement: Movement) -> float:
    """Metres a second by which the worst joint's last velocity misses its first."""
    velocity = movement.velocity(movement.pose)
    return float(vec.length(velocity[..., -1] - velocity[..., 0]).max())


def _contacts(movement: Movement) -> dict[str, Array]:
    """When each foot is down, (T,). One that bears weight is low, and slower than the body that passes over it."""
    pace = vec.length(movement.velocity(movement.root))
    floor = min((float(sole[1].min()) for sole in movement.soles.values()), default=0.0)
    level = np.clip(floor, 0, 0.1 * movement.leg) + 0.07 * movement.leg
    return {
        foot: ((sole[1] < level) & (vec.length(movement.velocity(sole)[::2]) < 0.45 * movement.leg + 0.6 * pace)).any(0)
        for foot, sole in movement.soles.items()
    }


def _stretches(times: Array, flags: Array) -> tuple[tuple[float, float], ...]:
    found: list[tuple[float, float]] = []
    for first, after in curves.runs(flags):
        start, end = round(float(times[first]), 2), round(float(times[after - 1]), 2)
        if found and start - found[-1][1] < 2 * _SHORTEST_CONTACT:
            start = found.pop()[0]
        found.append((start, end))
    return tuple((start, end) for start, end in found if end - start >= min(_SHORTEST_CONTACT, times[-1] - 0.01))


def postures(movement: Movement) -> Array:
    """The name of each frame's posture, (T,)."""
    at = {role: place / movement.leg for role, place in movement.own.items()}

    def mean(part: str) -> Array:
        return np.asarray((at[f"left{part}"] + at[f"right{part}"]) / 2)

    if movement.body != BIPED.name:
        fore, aft = (mean(f"{end}UpperLeg")[1] for end in ("Front", "Hind"))
        return np.select([np.maximum(fore, aft) < 0.5, (aft < 0.5) & (fore > aft + 0.25)], ["lying", SEATED], STANDING)
    hips, trunk = mean("UpperLeg"), vec.unit(at["neck"] - at["hips"])[1]
    thighs = [at[f"{side}UpperLeg"][1] - at[f"{side}LowerLeg"][1] for side in SIDES]
    knees = np.minimum(at["leftLowerLeg"][1], at["rightLowerLeg"][1])
    weight = 0.6 * hips[2] + 0.4 * at["neck"][2]
    unsupported = np.minimum(at["leftFoot"][2], at["rightFoot"][2]) - weight > 0.12  # the feet cannot be bearing it
    perched = (np.maximum(*thighs) < 0.34) & (unsupported | ((trunk > 0.93) & (hips[1] > 0.48) & (knees > 0.3)))
    found = {
        "lying": (trunk < 0.5) & ((np.abs(vec.unit(hips - mean("Foot"))[1]) < 0.42) | (hips[1] < 0.3)),
        "on-floor": (hips[1] < 0.3) & (knees > 0.14) | (hips[1] < 0.24),
        "crawling": (trunk < 0.5) & (hips[1] < 0.8) & (mean("Hand")[1] < 0.25) & (knees < 0.3),
        "kneeling": (knees < 0.2) & (hips[1] < 0.75),
        SEATED: perched & (trunk > 0.5),
        "crouching": hips[1] < 0.72,
    }
    return np.select(list(found.values()), list(found), STANDING)


def _moving_parts(movement: Movement) -> tuple[str, ...]:
    def moves(keys: Array) -> bool:
        return bool(quat.angle_between(keys, vec.unit(quat.unroll(keys).mean(1, keepdims=True))).max() > _MOVING)

    turns = movement.turns
    return tuple(part for part, roles in _PARTS.items() if any(moves(turns[role]) for role in roles if role in turns))


def _from_hanging(movement: Movement, side: str) -> Array:
    """(3, T) of a wrist from where it would hang."""
    return np.asarray(
        movement.own[f"{side}Hand"] - movement.own[f"{side}UpperArm"] - vec.column((SIGN[side] * 0.08, -0.52, 0.04))
    )


def _working_hand(movement: Movement, swinging: bool = False) -> str | None:
    """By how far each hand ranges, unless they are `swinging` with a walk, and how far it is held from hanging."""
    offsets = [_from_hanging(movement, side) for side in SIDES]
    ranges = [0.0 if swinging else float(vec.length(np.ptp(each, axis=1))) for each in offsets]
    left, right = (far + (0.5 + 0.2 * swinging) * float(vec.length(x.mean(1))) for far, x in zip(ranges, offsets))
    if max(left, right) < 0.27:
        return None
    return "both" if min(left, right) > 0.6 * max(left, right) else "left" if left > right else "right"


def hand_at(movement: Movement, time: float) -> str:
    """The one that has gone further, from hanging and from where it began."""
    frame = min(int(np.searchsorted(movement.times, time)), len(movement.times) - 1)

    def reach(side: str) -> float:
        offset = _from_hanging(movement, side)
        return float(vec.length(offset[:, frame]) + vec.length(offset[:, frame] - offset[:, 0]))

    return max(reversed(SIDES), key=reach)


def seat_markers(clip: RoleClip) -> dict[str, float]:
    """When the hips come to rest on a seat, and when they leave it, in a clip that sits down or gets up once."""
    if clip.shifts:  # an animal needs no seat
        return {}
    movement = of_clip(clip)
    sittings = curves.runs(postures(movement) == SEATED) if movement.soles else []
    if not sittings:
        return {}
    first, after = max(sittings, key=lambda run: run[1] - run[0])
    hips, times = movement.places["hips"], movement.times
    seat = np.median(hips[:, first:after], axis=1, keepdims=True)
    seat = hips[:, -1:] if after == len(times) else hips[:, :1] if first == 0 else seat
    resting = first + np.flatnonzero(vec.length(hips - seat)[first:after] < 0.025)
    if not len(resting) or (first > 0 and after < len(times) and times[resting[-1]] - times[resting[0]] < 0.4):
        return {}
    found = {SEATED_MARKER: resting[0]} if first > 0 else {}
    found |= {RISING_MARKER: resting[-1]} if after < len(times) else {}
    return {name: round(float(times[frame]), 3) for name, frame in found.items()}
