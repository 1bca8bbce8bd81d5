"""A gesture as a distribution: its performances are found, aligned in time, and reduced to a mean and components.

Each has a rise, a hold and a fall. An oscillation would be averaged away, so it is taken out first, and its shape is
averaged with the phases aligned.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from animatricks.animation.gesturing import KNOTS, Movement, features
from animatricks.animation.gesturing.features import (
    CLAVICLE,
    ELBOW,
    FINGERS,
    HAND,
    LEAD,
    OTHER,
    SHIFT,
    SHOULDER,
    TRUNK,
    TURNS,
    WRIST,
    YAW,
)
from animatricks.authoring.learning.gestures.measuring import (
    AT_A_LOSS,
    components_of,
    mean_of,
    rows_of,
    smoothed,
    speed_of,
    with_best_hands,
)
from animatricks.authoring.learning.statistics import actor_weights, quantiles
from animatricks.authoring.learning.takes import RATE, Take
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.fit import Fit
from animatricks.library import GestureEntry

# How far it must get from rest to count: in arms, or in radians; or, to and fro, in radians a second.
_LEAST = {"hand": 0.3, "hands": 0.3, "head": 0.1, "shoulders": 0.06, "trunk": 0.06}
_RUNNING, _HOLDING, _RESTING = 0.5, 0.8, 0.12  # shares of its height: under way, at its hold, and at rest
_NEARLY_RESTING = 0.3
_ONE_HANDED = 0.25  # arms by which one hand is higher than the other
_SHORTEST_HOLD, _LONGEST_RISE, _LEAD_IN = 0.2, 2.0, 0.15  # seconds
_STEP, _TURN = 0.3, 0.7  # legs and radians of the pelvis, beyond which the feet must have moved
_FREQUENCIES = 0.8, 4.5  # hertz
_LEAST_SWING, _SHORTEST_SWING = 0.4, 0.8  # of a hand that goes to and fro: times the usual distance, and seconds
_RIDGE = 0.02
_TRUNK_EASE = 0.1  # seconds of smoothing
_SLOW = 0.3  # seconds of smoothing that leave none of an oscillation
_FEWEST, _MOST_COMPONENTS = 3, 3
_OUTLYING = 1.9  # times the usual distance from the most central performance
_WRUNG = 1.9  # radians; no wrist turns further, so the capture has lost the hand
_RAISED, _HANGING = -0.1, -0.75  # a wrist's height, in arms from the shoulder


@dataclass(frozen=True, eq=False)
class _Performance:
    take: Take
    knots: Array  # (ROWS, KNOT_COUNT), without the oscillation
    phases: Array  # (3,) seconds
    swing: Array  # (ROWS,) complex
    swell: Array
    frequency: float


def fit_movement(takes: Sequence[Take], entry: GestureEntry) -> Fit | None:
    found = [each for take in takes for each in _performances(take, entry)]
    found = _typical(_swinging(found) if found and entry.repeats and entry.by in ("hand", "hands") else found)
    if len(found) < _FEWEST:
        return None
    weights = actor_weights([each.take.actor for each in found])
    knots = _without_copies(with_best_hands(np.array([each.knots for each in found])))
    # So few components cannot give any one performance back.
    count = min((len(found) - 1) // 2, _MOST_COMPONENTS)
    pitches = np.log([each.frequency for each in found])
    swing = _mean_swing(with_best_hands(np.array([each.swing for each in found])), weights)
    model = Movement(
        mean_of(knots, weights, AT_A_LOSS[:, None]),
        components_of(knots, weights, count),
        np.exp(weights @ np.log([each.phases for each in found])),
        np.array([swing.real, swing.imag]),
        weights @ np.array([each.swell for each in found]),
        np.array([np.exp(weights @ pitches), np.sqrt(weights @ (pitches - weights @ pitches) ** 2)]),
        np.array([{"hand": 1, "hands": 2}.get(entry.by, 0)]),
    )
    return Fit(asdict(model), len({each.take for each in found}))


def _without_copies(knots: Array) -> Array:
    """Of (N, ROWS, KNOT_COUNT). A row that too few performances have would be a copy of theirs.

    Such a hand is regressed on its wrist's height and its elbow, and of other rows only the mean of the hold is kept.
    """
    is_scarce, known = np.isfinite(knots[..., 0]).sum(0) < _FEWEST, knots.copy()
    knots[:, is_scarce] = knots[:, is_scarce, KNOTS[0] : -KNOTS[2]].mean(2, keepdims=True)
    for arm in (LEAD, OTHER):
        height, elbow = knots[:, arm][:, WRIST][:, 1], knots[:, arm][:, ELBOW]
        causes = np.stack([np.ones_like(elbow), height, elbow], -1)
        for row in arm.start + np.r_[HAND, FINGERS]:
            if is_scarce[row] and (has := np.isfinite(known[:, row] + elbow)).any():
                ridge = _RIDGE * has.sum() * np.diag([0, 1, 1])
                knots[:, row] = causes @ np.linalg.solve(
                    causes[has].T @ causes[has] + ridge, known[:, row][has] @ causes[has]
                )
    return knots


def _swinging(found: list[_Performance]) -> list[_Performance]:
    """Those in which the hand goes to and fro. In a longer take it is also raised for other things."""
    sizes = np.array([np.linalg.norm(each.swing[LEAD][WRIST]) for each in found])
    return [each for each, size in zip(found, sizes) if size >= _LEAST_SWING * np.median(sizes)]


def _typical(found: list[_Performance]) -> list[_Performance]:
    """Without those that are far from the rest, since words also match takes of something else."""
    if len(found) < 4:
        return found
    holds = np.array([each.knots[:, KNOTS[0] : -KNOTS[2]].mean(1) for each in found])
    arm, weights = holds[:, LEAD], actor_weights([each.take.actor for each in found])
    poses = np.nan_to_num(np.c_[features.head_turn(holds.T).T / 2, arm[:, WRIST], arm[:, SHOULDER] / 3])
    apart = np.linalg.norm(poses - poses[:, None], axis=2)
    off = apart[(apart @ weights).argmin()]
    usual = quantiles(off[off > 0], weights[off > 0], 0.5) if off.any() else 0.0
    return [each for each, own in zip(found, off) if own <= _OUTLYING * usual]


def _mean_swing(swings: Array, weights: Array) -> Array:
    """Of complex amplitudes (N, ROWS), each turned into phase with the rest. It is as large as they typically are."""
    shared = np.isfinite(swings).all(0)
    sizes = np.linalg.norm(swings[:, shared], axis=1)
    if not sizes.all():
        return np.zeros(swings.shape[1], complex)
    units = swings / sizes[:, None]
    shape = np.linalg.svd(units[:, shared] * np.sqrt(weights)[:, None], full_matrices=False)[2][0]
    shape = shape * np.exp(-1j * np.angle(shape[np.abs(shape).argmax()]))
    mean = mean_of(units * np.exp(-1j * np.angle(units[:, shared] @ shape.conj()))[:, None], weights)
    mean[LEAD][FINGERS] = mean[OTHER][FINGERS] = 0.0
    return np.asarray(mean / np.linalg.norm(mean[shared]) * (weights @ sizes))


def _performances(take: Take, entry: GestureEntry) -> Iterator[_Performance]:
    whole = rows_of(take)
    for rows in (whole, features.mirrored(whole)):
        activity, is_right = _activity(rows, entry)
        if (height := (activity * is_right).max()) < _LEAST[entry.by]:
            continue
        for first, after in curves.runs((activity > _RUNNING * height) & is_right):
            phases = _phases(activity, first, after, is_brief=entry.repeats and entry.by not in ("hand", "hands"))
            if phases and _leads(rows[:, phases[1]] - rows[:, :1] * (entry.by != "hands"), entry, rows is whole):
                found = _performance(take, _without_strays(rows, np.concatenate(phases), entry), phases, entry)
                yield from [found] if found else []


def _performance(take: Take, rows: Array, phases: Sequence[Array], entry: GestureEntry) -> _Performance | None:
    """None if it is of no use."""
    pelvis, by_hand = np.ptp(rows[:, np.concatenate(phases)], axis=1), entry.by in ("hand", "hands")
    steps = pelvis[SHIFT].max() >= _STEP or pelvis[TURNS["hips"]][YAW] >= _TURN
    if by_hand and np.isnan(rows[LEAD][HAND]).any():  # the arm of a wrung hand is twisted the other way
        return None
    if len(phases[1]) <= _SHORTEST_SWING * RATE if by_hand and entry.repeats else steps:
        return None
    rise, hold, fall = (rows[:, each] for each in phases)
    found = _aligned(take, rise, hold, fall, entry)
    if steps:  # it shows only what the arms do
        found.knots[TRUNK] = found.swing[TRUNK] = np.nan
    return found


def _without_strays(rows: Array, frames: Array, entry: GestureEntry) -> Array:
    """NaN for a hand that the capture has lost, and for an arm that is doing something else meanwhile."""
    rows = rows.copy()
    highest = {"hands": (np.inf, np.inf), "hand": (np.inf, _RAISED), "head": (_HANGING, _HANGING)}
    for arm, most in zip((rows[LEAD], rows[OTHER]), highest.get(entry.by, (np.inf, np.inf))):
        if vec.length(arm[HAND][:, frames]).max() > _WRUNG:
            arm[HAND] = np.nan
        if arm[WRIST][1, frames].max() > most:
            arm[:] = np.nan
    return rows


def _activity(rows: Array, entry: GestureEntry) -> tuple[Array, Array]:
    """How far into the gesture it is, (T,), and whether the right limbs are at work."""
    change, always = rows - rows[:, :1], np.ones(rows.shape[1], bool)
    if entry.by in ("hand", "hands"):
        lead, other = (smoothed(vec.length(change[arm][WRIST]), 0.1) for arm in (LEAD, OTHER))
        higher = smoothed(rows[LEAD][WRIST][1] - rows[OTHER][WRIST][1], 0.15) > _ONE_HANDED
        return (lead, higher) if entry.by == "hand" else (np.minimum(lead, other), always)
    moved = {
        "head": features.head_turn(change),
        "shoulders": change[LEAD][CLAVICLE] + change[OTHER][CLAVICLE],
        "trunk": change[TURNS["spine"]] + change[TURNS["chest"]],
    }[entry.by]
    return smoothed(speed_of(moved), 0.25) if entry.repeats else smoothed(vec.length(moved), 0.08), always


def _leads(hold: Array, entry: GestureEntry, is_as_captured: bool) -> bool:
    """Of a performance and its mirror image, only one is wanted: with the right hand higher, or turned to the right."""
    if entry.by == "hands":
        return bool((hold[LEAD][WRIST][1] - hold[OTHER][WRIST][1]).mean() > 1e-12 * (1 - 2 * is_as_captured))
    return entry.by == "hand" or bool(features.head_turn(hold)[YAW].mean() < 1e-12 * (2 * is_as_captured - 1))


def _phases(activity: Array, first: int, after: int, is_brief: bool) -> tuple[Array, Array, Array] | None:
    """The frames of the rise, the hold and the fall.

    If it runs on from something else, or into something else, its other end serves backwards for both.
    """
    level = np.percentile(activity[first:after], 75)
    high = first + np.flatnonzero(activity[first:after] >= (0.0 if is_brief else _HOLDING) * level)
    if high[-1] - high[0] < _SHORTEST_HOLD * RATE:
        return None
    ends = []
    for start, step in ((high[0], -1), (high[-1], 1)):
        way = np.arange(start, start + step * _LONGEST_RISE * RATE, step, dtype=int)
        way = way[(way >= 0) & (way < len(activity))]
        lowest = int(np.argmax(activity[way] < activity[way].min() + _RESTING * level))
        way = way[: lowest + 1 + round(_LEAD_IN * RATE)]
        ends.append(way if len(way) > 3 and activity[way[lowest]] < _NEARLY_RESTING * level else None)
    before, later = ends[ends[0] is None], ends[ends[1] is not None]
    return None if before is None or later is None else (before[::-1], np.arange(high[0], high[-1] + 1), later)


def _aligned(take: Take, rise: Array, hold: Array, fall: Array, entry: GestureEntry) -> _Performance:
    phases = np.array([each.shape[1] - 1 for each in (rise, hold, fall)]) / RATE
    swing, swell, frequency = np.zeros(len(hold), complex), np.ones(KNOTS[1] + 1), 1.0
    if entry.by in ("hand", "hands"):
        rise, fall = _by_distance(rise), _by_distance(fall)
    if entry.repeats:
        slow = smoothed(hold, _SLOW)
        fast = np.nan_to_num(hold - slow)
        fast[LEAD][FINGERS] = fast[OTHER][FINGERS] = 0.0
        swing, swell, frequency = _oscillation(fast)
        swing[np.isnan(hold[:, 0])] = np.nan
        hold = slow
    hold = smoothed(hold, hold.shape[1] / RATE / KNOTS[1] / 3)
    rise, middle, fall = (_resampled(*each) for each in zip((rise, hold, fall), KNOTS))
    rise += (middle[:, :1] - rise[:, -1:]) * curves.smoothstep(np.linspace(0, 1, KNOTS[0] + 1))
    fall += (middle[:, -1:] - fall[:, :1]) * curves.smoothstep(np.linspace(1, 0, KNOTS[2] + 1))
    knots = np.concatenate([rise[:, :-1], middle, fall[:, 1:]], 1)
    knots[TRUNK] -= np.linspace(knots[TRUNK, 0], knots[TRUNK, -1], knots.shape[1], axis=1)
    return _Performance(take, knots, phases, swing, swell, frequency)


def _by_distance(rows: Array) -> Array:
    """Retimed so that the leading wrist eases along its path. Performances then match by how far they have got.

    The trunk keeps its time, since all that it does while the wrist is still would be crowded into an instant.
    """
    gone = np.cumsum(speed_of(rows[LEAD][WRIST]) + 1e-6)
    eased = curves.smoothstep(np.linspace(0, 1, len(gone)))
    arms = curves.interpolate(gone, rows[TRUNK.stop :], gone[0] + (gone[-1] - gone[0]) * eased)
    return np.concatenate([smoothed(rows[TRUNK], _TRUNK_EASE), arms])


def _resampled(values: Array, steps: int) -> Array:
    return curves.interpolate(np.linspace(0, 1, values.shape[1]), values, np.linspace(0, 1, steps + 1))


def _oscillation(fast: Array) -> tuple[Array, Array, float]:
    """Each row's complex amplitude, the strength through time, and the frequency, of the chief one in (ROWS, T)."""
    count = fast.shape[1]
    size = max(4 * count, 256)
    spectrum, hertz = np.fft.fft(fast, size), np.fft.fftfreq(size, 1 / RATE)
    power = (np.abs(spectrum * hertz) ** 2).sum(0) * (hertz > _FREQUENCIES[0]) * (hertz < _FREQUENCIES[1])
    frequency = float(hertz[power.argmax()]) or 1.0
    analytic = np.fft.ifft(2 * spectrum * (np.abs(hertz / frequency - 1.1) < 0.6))[:, :count]
    shapes, sizes, courses = np.linalg.svd(analytic, full_matrices=False)
    strength = np.abs(courses[0])
    swell = _resampled(smoothed(strength, 0.1)[None], KNOTS[1])[0] / strength.mean()
    return shapes[:, 0] * sizes[0] * strength.mean(), swell, frequency
