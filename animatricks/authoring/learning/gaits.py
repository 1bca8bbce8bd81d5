"""Spaces of walks and of runs: a mean at each speed, the ways in which people differ, and an axis for each manner."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from animatricks.animation.clips import GAIT_AXES, Footwork, arm_swing, mirrored_vector, vector_parts
from animatricks.animation.timeline import HIPS_SHIFT, SPINE
from animatricks.authoring.learning.statistics import largest_positive, principal_components
from animatricks.authoring.learning.strides import Sample, sample_of, straightened, with_arms_hung, with_details
from animatricks.authoring.learning.takes import Take
from animatricks.core.maths import Array
from animatricks.core.model.fit import Fit

# Motion cannot tell what an actor was asked for, so these do.
_WORDS = {
    "child": "child childish childlike kid boy girl teen gangly bouncy",
    "old": "old oldman elderly elderlyman aged senior achey hobble",
    "heavy": "heavyset fat stout obese overweight strong macho",
    "feminine": "woman female lady feminine extremefemale",
    "sad": "sad sadly depressed mope unhappy",
    "happy": "happy happily joy elated cheerful",
    "brisk": "brisk briskly rushed quick hurried confident assured energetic",
    "weary": "tired weary exhausted stroll relaxed mope",
    "tense": "nervous tense scared afraid shy stiff careful",
    "angry": "angry angrily mad stern furious attitude",
    "drunk": "drunk drunken",
    "limp": "limp limping injured bruised wounded hobble drag",
}
_ORDINARY = {"feminine", "brisk"}  # takes on these axes count towards the mean as well
_CLOWNING = {"funny", "silly"}
_SPEEDS = {"walk": (0.2, 0.3, 0.45, 0.6, 0.75), "run": (0.75, 1.05, 1.5)}  # Froude speeds at which a space has means
_SPRINT = 1.9  # a Froude speed, above which a run is another gait
_FEWEST = 3  # takes for an axis
_FEWEST_FOR_SPACE = 5
_TAKES_A_COMPONENT, _MOST_COMPONENTS = 4, 10
_ODD = 1.45  # times the median distance from the fit, beyond which a take is no ordinary walk
_SHARED = 0.75  # actors on one skeleton each count for their number to minus this power
_DETAILED = 3.0  # times as much as another, that a take with fingers counts
_MOST_SHARPENING = 1.8  # times, of the chest's twist
_LEAST_SWING, _MOST_ELBOW = math.radians(3), math.radians(55)  # of a walker's arms, unless the hands are busy
_LEAST_RUNNING_ELBOW = math.radians(75)  # someone with straighter arms is slowing down
_ARMS_BY_SPEED = 0.6  # share of the arms' trend that is put down to speed; the rest is that brisk people swing more
_BEYOND = 0.1  # a Froude speed by which the trend is followed past the takes
# Ridge penalties, in takes: they hold a figure near zero unless several takes agree on it.
_AXIS_RIDGE, _ACTOR_RIDGE, _SPEED_RIDGE = 0.6, 0.5, 0.02


def fit_gaits(takes: Sequence[Take]) -> dict[str, Fit]:
    samples = [x for take in takes if (x := sample_of(take, search=_is_styled(take) and "walk" in take.words))]
    fits: dict[str, Fit] = {}
    for name in _SPEEDS:
        own = [x for x in samples if x.runs == (name == "run") and (_is_styled(x.take) or _is_usual(x))]
        if sum(not _is_styled(x.take) for x in own) >= _FEWEST_FOR_SPACE:
            fits |= _fit_space(name, _prepared(own))
    return fits


def _axes_of(take: Take) -> list[str]:
    return [axis for axis in GAIT_AXES if not take.words.isdisjoint(_WORDS[axis].split())]


def _is_styled(take: Take) -> bool:
    return bool({*_axes_of(take)} - _ORDINARY)


def _is_usual(sample: Sample) -> bool:
    """Whether it is one gait, meant seriously, with free arms."""
    series, words = vector_parts(sample.vector)[0], sample.take.words
    # A walker's left arm is furthest back, and the right furthest forwards, as the left foot lands.
    waves = np.array([arm_swing(series, "left"), -arm_swing(series, "right")])
    swings = np.abs(waves) if sample.runs else waves.real
    elbow = max(abs(series[f"{side}LowerArm"][1, 0]) for side in ("left", "right"))
    is_bent_right = elbow > _LEAST_RUNNING_ELBOW if sample.runs else elbow < _MOST_ELBOW
    is_odd = words >= {"walk", "run"} or not words.isdisjoint(_CLOWNING) or sample.speed > _SPRINT
    return bool(min(swings) > 0 and np.mean(swings) > _LEAST_SWING and is_bent_right and not is_odd)


def _skeleton(sample: Sample) -> str:
    return sample.take.actor.rpartition(":")[2]


def _weights(samples: Sequence[Sample]) -> Array:
    """Even among actors with several takes, except that those on one skeleton share its errors. They sum to 1."""
    takes = Counter(x.take.actor for x in samples)
    actors = Counter({x.take.actor: _skeleton(x) for x in samples}.values())
    weights = np.array([1 / (takes[x.take.actor] + _FEWEST) / actors[_skeleton(x)] ** _SHARED for x in samples])
    weights *= [_DETAILED if x.is_detailed else 1.0 for x in samples]
    return np.asarray(weights / weights.sum())


def _symmetric(vector: Array) -> Array:
    return np.asarray((vector + mirrored_vector(vector)) / 2)


def _mean(samples: Sequence[Sample]) -> Array:
    """Of the ordinary ones, with both sides alike."""
    ordinary = [x for x in samples if not _is_styled(x.take)]
    return _symmetric(_weights(ordinary) @ np.array([x.vector for x in ordinary]))


def _best_captured(samples: Sequence[Sample]) -> Sequence[Sample]:
    detailed = [x for x in samples if x.is_detailed and not _is_styled(x.take)]
    return detailed if len(detailed) >= _FEWEST else samples


def _with_own_means(samples: Sequence[Sample]) -> Iterator[tuple[Sample, Array]]:
    """An actor with no ordinary take is measured against others on that skeleton, or is left out."""
    ordinary = [x for x in samples if not _is_styled(x.take)]
    for sample in samples:
        own = [x for x in ordinary if x.take.actor == sample.take.actor]
        if own := own or [x for x in ordinary if _skeleton(x) == _skeleton(sample)]:
            yield sample, np.mean([x.vector for x in own], 0)


def _prepared(samples: Sequence[Sample]) -> list[Sample]:
    """Freed from each actor's markers: the trunk is held as by everyone, and the arms as in the best captures."""
    common = _mean(samples)
    samples = [replace(x, vector=straightened(x.vector, own, common, x.runs)) for x, own in _with_own_means(samples)]
    best = _mean(_best_captured(samples))
    samples = [x if x.is_detailed else replace(x, vector=with_details(x.vector, best)) for x in samples]
    common = _mean(samples)
    return [replace(x, vector=with_arms_hung(x.vector, own, common, best)) for x, own in _with_own_means(samples)]


@cache
def _scales(size: int) -> Array:
    """What makes the figures of a vector comparable: about how far each moves a hand, a foot or the head."""
    scales = np.zeros(size)
    series, legs, stride = vector_parts(scales)
    for channel, each in series.items():
        lever = 3.0 if channel == HIPS_SHIFT else 0.2 if "Hand" in channel else 0.5 if "Arm" in channel else 1.0
        each[:] = lever * (1 + 1j)
    legs[:], stride[:] = 0.1, 1.0
    legs[:, : Footwork._fields.index("strike")] = 0.7
    for side in legs:
        Footwork.of(side).height[:] = 0.7
    return scales


def _regressed(samples: Sequence[Sample], vectors: Array, axes: Sequence[str]) -> tuple[Array, Array, Array]:
    """The mean at speed 0 and its slope (2, F), the axes (A, F), and what those leave of each vector (N, F).

    Each actor also has a term, so that a manner is measured against the same actor's other takes.
    """
    actors = sorted({x.take.actor for x in samples})
    tagged = np.array([[axis in _axes_of(x.take) for axis in axes] for x in samples], float).reshape(len(samples), -1)
    ordinary = np.array([not _is_styled(x.take) for x in samples])
    weights = np.ones(len(samples))
    weights[ordinary] = _weights([x for x, plain in zip(samples, ordinary) if plain]) * ordinary.sum()
    if "feminine" in axes:  # the mean is halfway between men and women
        tagged[:, axes.index("feminine")] -= 0.5
    speeds = np.array([x.speed for x in samples])
    design = np.c_[np.ones(len(samples)), speeds, tagged, [[x.take.actor == y for y in actors] for x in samples]]
    # An actor's term is held back by that actor's weight, so that the mean weighs the actors as the takes do.
    shares = np.maximum(weights @ design[:, -len(actors) :], 1.0)
    ridge = np.r_[0, _SPEED_RIDGE, [_AXIS_RIDGE] * len(axes), _ACTOR_RIDGE * shares]
    terms = np.linalg.solve((design.T * weights) @ design + np.diag(ridge), (design.T * weights) @ vectors)
    shared = 2 + len(axes)
    return terms[:2], terms[2:shared], vectors - design[:, :shared] @ terms[:shared]


def _well_attested(samples: Sequence[Sample]) -> list[str]:
    counts = Counter(axis for x in samples for axis in _axes_of(x.take))
    return [axis for axis in GAIT_AXES if _FEWEST <= counts[axis] <= len(samples) - _FEWEST]


def _fit_space(name: str, samples: list[Sample]) -> dict[str, Fit]:
    known = {*_well_attested(samples)}  # a manner with no axis of its own would be put down to something else
    samples = [x for x in samples if not _is_styled(x.take) or known >= {*_axes_of(x.take)} - _ORDINARY]
    even = {x: _symmetric(x.vector) for x in samples}
    scales = _scales(len(samples[0].vector))
    for _ in range(2):  # marches, carried boxes and mimes are told by how far they lie from the rest
        left = _regressed(samples, np.array([even[x] for x in samples]), _well_attested(samples))[2]
        distances, plain = np.linalg.norm(left * scales, axis=1), np.array([not _is_styled(x.take) for x in samples])
        near = distances <= max(_ODD * np.median(distances[plain]), np.sort(distances[plain])[_FEWEST_FOR_SPACE - 1])
        samples = [x for x, keep in zip(samples, near | ~plain) if keep]
    axes = _well_attested(samples)
    trend, changes, left = _regressed(samples, np.array([even[x] for x in samples]), axes)
    plain = np.array([not _is_styled(x.take) for x in samples])
    ordinary = [x for x, keep in zip(samples, plain) if keep]
    weights, speeds, measured = _weights(ordinary), np.array(_SPEEDS[name]), [x.speed for x in ordinary]
    usual, slope = weights @ measured, trend[1].copy()
    for channel, each in vector_parts(slope)[0].items():
        each *= _ARMS_BY_SPEED if "Arm" in channel else 1.0
    followed = speeds.clip(min(measured) - _BEYOND, max(measured) + _BEYOND)
    means = trend[0] + usual * trend[1] + np.outer(followed - usual, slope)
    _sharpen_twist(means, np.array([_twist(even[x]) for x in ordinary]), weights)
    figures = {
        "speeds": speeds,
        "means": means,
        "components": _components(left[plain], weights, scales),
        "asymmetry": np.sqrt(weights @ np.array([_arms_differ(x.vector) for x in ordinary]) ** 2),
    }
    fits = {name: Fit(figures, len(ordinary))}
    for axis, change in zip(axes, changes) if name == "walk" else ():
        own = [x for x in samples if axis in _axes_of(x.take)]
        if axis == "limp":
            change = change + np.mean([_lame_on_the_left(x.vector) - even[x] for x in own], 0)
        fits[f"walk_{axis}"] = Fit({"change": change}, len(own))
    return fits


def _twist(vector: Array) -> complex:
    """The first harmonic of the chest's heading."""
    series = vector_parts(vector)[0]
    return complex(sum(series[role][1, 1] for role in ("hips", *SPINE)))


def _sharpen_twist(means: Array, twists: Array, weights: Array) -> None:
    """People's chests turn at different moments, so their average turns less than they do. This gives that back."""
    gain = min(weights @ np.abs(twists) / max(abs(weights @ twists), 1e-6), _MOST_SHARPENING)
    for vector in means:
        series, more = vector_parts(vector)[0], (gain - 1) * _twist(vector)
        for role in SPINE:
            series[role][1, 1] += more / len(SPINE)
        series["neck"][1, 1] -= more


def _components(residuals: Array, weights: Array, scales: Array) -> Array:
    count = min(len(residuals) // _TAKES_A_COMPONENT, _MOST_COMPONENTS)
    return largest_positive(principal_components(residuals - weights @ residuals, weights, count, scales))


def _arms_differ(vector: Array) -> float:
    series = vector_parts(vector)[0]
    left, right = (abs(arm_swing(series, side)) + 0.05 for side in ("left", "right"))
    return float(np.log(left / right))


def _lame_on_the_left(vector: Array) -> Array:
    """The sore leg is the one that the walker is off the sooner."""
    left, right = map(Footwork.of, vector_parts(vector)[1])
    return vector if left.duty < right.duty else mirrored_vector(vector)
