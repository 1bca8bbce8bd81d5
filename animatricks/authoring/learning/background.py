"""Which frames of a take are everyday background, and in what manner. Metres and seconds, on a 1.75 m figure."""

from __future__ import annotations

from collections.abc import Set

import numpy as np
from scipy.ndimage import binary_closing, maximum_filter1d, median_filter, minimum_filter1d, uniform_filter1d

from animatricks.authoring.catalogue import Movement
from animatricks.authoring.learning.takes import RATE
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.body import SIDES

# What motion cannot tell from a fidget: a mimed prop, a gesture that means something, or a performance.
_ACTIVITIES = """answer applaud bag ball basketball box boxing call carry catch cheer clap claphand climb crawl crouch
dance deny document door drink eat fight golf guitar hop invite jump kick knock laugh lift march mop phone photo pick
picture play point presentation pull punch push read salute shrug sing skip smoke speak sweep swim talk throw tray
trolley type umbrella wash wave work write yoga"""
_MANNERS = {
    "drunk": "drunk drunken tipsy stagger",
    "limp": "limp injured hurt wounded bruised hobble lame",
    "angry": "angry mad furious",
    "nervous": "nervous anxious scared afraid",
    "sad": "sad depressed",
    "weary": "tired weary exhausted sleepy",
    "happy": "happy joy cheerful",
    "old": "old elderly",
    "odd": "funny silly cool extremefemale exaggerated sneak stealthy zombie robot swagger strut macho sexy tiptoe",
}
_WOMEN, _MEN = "f female woman girl", "m male man boy"

_SEAT_DROPS = 0.24, 0.62  # legs by which a sitter's hips are lower than standing
_BEHIND_FEET = 0.2  # metres; one who crouches has the hips over the feet
_UPRIGHT = 0.2  # legs by which the hips sink at most on someone's feet, in a run
_STANDING_DROP = 0.04  # legs that still count as standing tall
_MOST_TILT = np.radians(30), np.radians(62)  # of the trunk, on the feet and at a seat
_LIVELY = 0.075, 0.24, 0.75  # metres a second over two seconds: the hips, the quieter hand and the busier one
_HELD_OUT = 0.47  # metres, level, from the trunk to a hand that is doing something
_IN_FRONT = 0.0, 0.27  # metres above the waist, and level from it
_RUNNING_FOREARMS = -0.45  # the sine of their mean slope
_MOSTLY = 0.4  # share of a take; with more of it left out, the rest is only the pauses of a performance
_CONTACT = 0.05, 0.3, 0.55  # a foot is down under this height, and this speed or this share of the body's
# Measures of a walk, and the most that a plain one has: see `gait_measures`.
_PLAIN = {"uneven": 0.13, "sway": 0.085, "roll": 4.6, "stoop": 11.0, "width": 0.195, "hands": 0.15}


def _says(words: Set[str], listed: str) -> bool:
    for word in listed.split():
        stems = word, word.removesuffix("e"), word + word[-1]
        if word in words or (len(word) > 2 and words & {word + "s", *(stem + "ing" for stem in stems)}):
            return True
    return False


def is_activity(words: Set[str]) -> bool:
    return _says(words, _ACTIVITIES)


def manner_in(words: Set[str]) -> str:
    return next((manner for manner, listed in _MANNERS.items() if _says(words, listed)), "")


def feminine_in(words: Set[str]) -> float:
    return 0.5 + 0.5 * (_says(words, _WOMEN) - _says(words, _MEN))


def pelvis(movement: Movement) -> Array:
    return np.asarray((movement.places["leftUpperLeg"] + movement.places["rightUpperLeg"]) / 2)


def seatedness(movement: Movement, drop: Array) -> Array:
    """(T,) from 0 to 1, given the legs by which the hips are lowered. It is 0 throughout a crouch."""
    feet = (movement.places["leftFoot"] + movement.places["rightFoot"]) / 2
    knees = (movement.places["leftLowerLeg"] + movement.places["rightLowerLeg"]) / 2
    hips, seated = pelvis(movement), np.zeros(len(drop))
    is_resting = np.abs(movement.velocity(hips)[1]) < 0.05
    is_behind = (vec.length((feet - hips)[::2]) > _BEHIND_FEET) & (knees[1] > hips[1] - 0.2)
    on_seat = (drop > _SEAT_DROPS[0]) & (drop < _SEAT_DROPS[1]) & is_behind & is_resting
    for first, after in curves.runs(drop > _STANDING_DROP):
        if on_seat[first:after].sum() >= RATE // 5:
            depth = np.median(drop[first:after][on_seat[first:after]])
            seated[first:after] = (drop[first:after] - _STANDING_DROP) / (depth - 2 * _STANDING_DROP)
    return seated.clip(0, 1)


def contacts(movement: Movement, pace: Array) -> Array:
    """When each foot is down, (sides, T). `pace` (T,) is the root's speed."""
    down = []
    for side in SIDES:
        sole = movement.soles[f"{side}Foot"]
        height, speed = sole[1].min(0), vec.length(movement.velocity(sole)[::2]).min(0)
        above = height - minimum_filter1d(height, RATE).clip(max=_CONTACT[0])  # a capture's floor drifts
        is_down = (above < _CONTACT[0]) & (speed < np.maximum(_CONTACT[1], _CONTACT[2] * pace))
        down.append(median_filter(is_down, 3, mode="nearest"))
    return np.array(down)


def is_background(movement: Movement, drop: Array, seated: Array, is_still: Array, down: Array) -> Array:
    """(T,) of bool. `is_still` says when the root rests."""
    at, hips = movement.places, pelvis(movement)
    tilt = np.arccos(vec.unit(at["neck"] - hips)[1].clip(-1, 1))
    near_seat = maximum_filter1d(seated > 0, RATE)
    wrong = tilt > np.where(near_seat, _MOST_TILT[1], _MOST_TILT[0])
    wrong |= (seated == 0) & (drop > np.where(is_still, _UPRIGHT / 2, _UPRIGHT)) | (drop < -_UPRIGHT / 2)
    speed = vec.length(movement.velocity(hips)[::2])
    wrong |= ~maximum_filter1d(down.any(0), 5) & (speed < 1.8) & (seated == 0)  # a jump, or stairs
    hands = np.stack([at[f"{side}Hand"] for side in SIDES], 1)
    wrong |= (hands[1] > at["neck"][1]).all(0) | (hands[1] > at["head"][1] + 0.22).any(0)
    wrong |= ~is_still & (seated == 0) & (hands[1] > at["neck"][1] + 0.05).any(0)
    wrong |= (seated == 0) & (np.maximum(at["leftFoot"][1], at["rightFoot"][1]) > 0.35 + 0.15 * speed)

    def usual(values: Array) -> Array:
        return np.asarray(uniform_filter1d(values * is_still, 2 * RATE, mode="reflect"))

    busy = np.sort(usual(vec.length(movement.velocity(hands - hips[:, None]))), 0)
    lively = (usual(speed) > _LIVELY[0]) | (busy[0] > _LIVELY[1]) | (busy[1] > _LIVELY[2])
    lively |= (seated == 0) & (vec.length((hands - at["chest"][:, None])[::2]) > _HELD_OUT).any(0)
    wrong = maximum_filter1d(wrong | (lively & is_still), RATE | 1)
    wrong |= binary_closing(wrong, np.ones(2 * RATE))
    is_performance = wrong.mean() > _MOSTLY and is_still.mean() > 1 - _MOSTLY
    return np.asarray(~wrong & (not is_performance))


def gait_measures(movement: Movement, walking: Array, down: Array) -> dict[str, float]:
    """Over the frames `walking`. Angles are in degrees, and `uneven` is positive when the left leg is spared."""
    own = {role: place[:, walking] for role, place in movement.own.items()}
    hips = (own["leftUpperLeg"] + own["rightUpperLeg"]) / 2
    trunk = vec.unit(own["neck"] - hips)
    stances = down[:, walking].mean(1)
    knees = [np.ptp(vec.length(own[f"{side}Foot"] - own[f"{side}UpperLeg"])) for side in SIDES]
    spared = (stances[1] - stances[0]) / max(stances.sum(), 1e-6)
    return {
        "uneven": float(np.copysign(max(abs(spared), abs(knees[0] - knees[1]) / sum(knees) / 2), spared)),
        "sway": float(np.ptp(np.percentile(own["head"][0], [3, 97]))),
        "roll": float(np.degrees(np.abs(trunk[0]).max())),
        "stoop": float(np.degrees(abs(trunk[2].mean()))),
        "width": float((own["leftFoot"][0] - own["rightFoot"][0]).mean()),
        "hands": float(max(own[f"{side}Hand"][1].mean() for side in SIDES) - hips[1].mean()),
    }


def manner_of_gait(measures: dict[str, float]) -> str:
    beyond = {name for name, most in _PLAIN.items() if abs(measures[name]) > most}
    return "limp" if "uneven" in beyond else "odd" if beyond else ""


def is_occupied(movement: Movement, part: slice) -> bool:
    """Whether someone standing mostly holds a hand up in front, as with a phone, a cup or applause."""
    own = movement.own
    hands = np.stack([own[f"{side}Hand"] - own["spine"] for side in SIDES], 1)[..., part]
    return bool(((hands[1] > _IN_FRONT[0]) & (vec.length(hands[::2]) > _IN_FRONT[1])).any(0).mean() > _MOSTLY)


def is_running(movement: Movement, part: slice) -> bool:
    """Setting off on a run, or ending one, the forearms come up level, which in a walk they never both do."""
    at = movement.places
    forearms = [vec.unit(at[f"{side}Hand"] - at[f"{side}LowerArm"])[1, part] for side in SIDES]
    return bool(np.mean(forearms, 0).max() > _RUNNING_FOREARMS)
