"""What each frame of the takes costs at each step along a character's course."""

from __future__ import annotations

import math

import numpy as np
from scipy.ndimage import maximum_filter1d

from animatricks.animation.clips import NOMINAL_LEG, MannerCurves, Performer
from animatricks.animation.matching.course import Course
from animatricks.animation.matching.profiles import COSTS, REPERTOIRE
from animatricks.animation.matching.repertoire import Repertoire, squared_distances
from animatricks.core.maths import Array, curves
from animatricks.core.model.capture import CAPTURE_RATE, MANNERS

_TEMPO, _HABIT, _LUCK = 7302, 7303, 7304  # random streams
_RATES = np.array(REPERTOIRE.advances, np.float32)[:, None] / REPERTOIRE.step
_GAITS = "walk", "run"
_NEVER = 2**20  # buckets of luck before time 0


def clock_of(performer: Performer) -> float:
    """The rate at which the character plays takes. Short legs swing faster, and no two people keep in step."""
    chance = np.random.default_rng([performer.style.seed, _TEMPO]).uniform(-1, 1)
    return math.sqrt(NOMINAL_LEG / performer.body.leg) * (1 + REPERTOIRE.tempo_spread * chance)


def _wanted(manner: MannerCurves) -> Array:
    """(MANNERS, T) from 0 to 1."""
    strengths = {
        "drunk": 2 * manner.drunk,
        "limp": 2 * np.abs(manner.limp),
        "angry": manner.anger,
        "nervous": manner.tension,
        "sad": -manner.mood,
        "weary": -manner.energy,
        "happy": manner.mood,
        "old": (manner.age - 55) / 30,
        "odd": 0 * manner.age,
    }
    return curves.ramp(np.array([strengths[name] for name in MANNERS]), 0.3, 0.7)


def _kind_costs(repertoire: Repertoire, course: Course, clock: float) -> tuple[Array, Array]:
    """(takes, T), of playing each where its kind does not belong; and when (T,) there is one to sit or rise by."""
    width, sinking = 2 * round(COSTS.near_seat * CAPTURE_RATE) + 1, np.gradient(course.seated) * CAPTURE_RATE
    halfway = np.abs(course.seated - 0.5) < 0.25
    places = {
        "sitting down": maximum_filter1d(halfway & (sinking > 0), width),
        "standing up": maximum_filter1d(halfway & (sinking < 0), width),
        "run": maximum_filter1d(course.velocity[2] > COSTS.running * clock, width),
    }
    kinds = {take.kind for take in repertoire.takes}
    wanted = sum((places[kind] for kind in ("sitting down", "standing up") if kind in kinds), 0 * sinking).clip(0, 1)
    costs = {
        kind: COSTS.out_of_place * ~places[kind] if kind in places else COSTS.not_sitting * wanted for kind in kinds
    }
    return np.array([costs[take.kind] for take in repertoire.takes]), wanted


class StepCosts:
    """The K steps are those of one grid from time 0, so that any solve has the same ones."""

    def __init__(self, performer: Performer, repertoire: Repertoire, course: Course) -> None:
        self.repertoire, self.clock = repertoire, clock_of(performer)
        self.seconds = REPERTOIRE.step / CAPTURE_RATE / self.clock
        first, last = math.floor(course.times[0] / self.seconds), math.ceil(course.times[-1] / self.seconds)
        self.numbers = np.arange(first, last + 1)
        self.times = self.numbers * self.seconds

        def at_steps(values: Array) -> Array:
            return curves.interpolate(course.times, np.asarray(values, np.float32), self.times)

        self.is_free = at_steps(course.is_free) > 0.999
        self.from_fitted = squared_distances(at_steps(course.features), repertoire.hubs)  # (K, H)
        self.extra: dict[int, Array] = {}  # by step, (N,): for furniture
        self._velocity, self._seated = at_steps(course.velocity) / self.clock, at_steps(course.seated)
        changing = course.is_moving | (np.abs(np.gradient(course.seated)) * CAPTURE_RATE > 4 * REPERTOIRE.resting)
        is_between = maximum_filter1d((course.seated > 0) & (course.seated < 1), CAPTURE_RATE // 2)
        self._strictness = 1 - COSTS.seat_slack * at_steps(is_between)
        self.of_cuts = COSTS.cut + COSTS.cut_at_seat * at_steps(is_between)
        self._idle = at_steps(~maximum_filter1d(changing, 2 * round(COSTS.rest_margin * CAPTURE_RATE) + 1))
        is_busy = at_steps(maximum_filter1d(np.any(list(course.claims.parts.values()), 0), CAPTURE_RATE))
        self._fuss = COSTS.fuss / at_steps(course.manner.restlessness).clip(0.1) + COSTS.fuss_when_busy * is_busy
        self._of_takes = self._take_costs(performer, at_steps(_wanted(course.manner)), at_steps(course.manner.limp))
        of_kinds, has_sit = _kind_costs(repertoire, course, self.clock)
        self._of_takes += at_steps(of_kinds).T
        self.of_fitted = COSTS.fitted + COSTS.fitted_at_seat * at_steps(has_sit * is_between)
        began = (first - repertoire.frame.max() // REPERTOIRE.step) // COSTS.luck_steps
        streams = ([performer.style.seed, _LUCK, _NEVER + x] for x in range(began, last // COSTS.luck_steps + 1))
        # The root leaves few lucky takes at any time, so the best of many is still a matter of chance.
        luck = COSTS.luck * np.array([np.random.default_rng(x).random(len(repertoire.takes)) for x in streams]) ** 0.25
        luck[:, ["idle" not in take.kind for take in repertoire.takes]] = COSTS.not_idle
        self._luck = luck.astype(np.float32).ravel()
        self._ago = repertoire.frame // REPERTOIRE.step + began * COSTS.luck_steps
        haste = _RATES * self.clock * repertoire.quickness / COSTS.quickest_joint
        self._of_haste = (COSTS.rate * np.log(_RATES) ** 2 + COSTS.haste * (haste - 1).clip(0)).astype(np.float32)
        self._flat = repertoire.velocity[::2]
        self._squares = (self._flat**2).sum(0), repertoire.velocity[1] ** 2

    def _take_costs(self, performer: Performer, wanted: Array, limp: Array) -> Array:
        """(K, takes), of their manners and actors."""
        takes = self.repertoire.takes
        random = np.random.default_rng([performer.style.seed, _HABIT])
        habits = COSTS.habit * random.random(len(takes))
        # A walk is lopsided, so a character keeps to one image of it: with few walks, the one that was captured.
        image = int(random.integers(2)) * (sum(take.kind == "walk" for take in takes) > 2 * COSTS.few_walks)
        habits += [COSTS.other_image * (number % 2 != image and not take.sore) for number, take in enumerate(takes)]
        plain, costs = {take.kind for take in takes if not take.manner}, []
        for number, take in enumerate(takes):
            lacking = wanted * np.array([name != take.manner for name in MANNERS])[:, None]
            lacking[MANNERS.index("limp")] *= "idle" not in take.kind
            cost = lacking.max(0)
            if take.manner:  # one that is wanted makes up for the others
                own = wanted[MANNERS.index(take.manner)]
                cost = cost * (1 - own) + (1 - own) * (take.kind in plain)
            if take.sore:  # on the side that was asked for, or else as it was captured
                cost = cost + np.where(limp == 0, number % 2, (limp > 0) != (take.sore == "left"))
            liking = habits[number] * (take.kind in _GAITS) + COSTS.borrowed * (take.actor != self.repertoire.actor)
            costs.append(COSTS.manner * cost + liking)
        return np.array(costs, np.float32).T

    def of_nodes(self, step: int) -> Array:
        """(N,)."""
        nodes = self.repertoire
        costs = COSTS.seated * (nodes.seated - self._seated[step]) ** 2 + self._of_takes[step].take(nodes.take)
        costs += self._fuss[step] * nodes.fuss + COSTS.torpor * nodes.torpor + self.extra.get(step, 0.0)
        if self._idle[step]:
            bucket = (int(self.numbers[step]) - self._ago) // COSTS.luck_steps
            costs += self._idle[step] * self._luck.take(bucket * len(nodes.takes) + nodes.take)
        return np.asarray(costs)

    def of_rates(self, step: int) -> Array:
        """(advances, N), of arriving at each node at each rate, for how unlike the path the root then moves."""
        left, turn, ahead = self._velocity[:, step].tolist()
        speed = math.hypot(left, ahead)
        going = float(self._strictness[step]) * COSTS.velocity / (COSTS.least_speed + speed) ** 2
        turning = float(self._strictness[step]) * COSTS.turn / (1 + abs(turn) + COSTS.bending * speed) ** 2
        squares = going * self._squares[0] + turning * self._squares[1]
        along = going * (left * self._flat[0] + ahead * self._flat[1]) + turning * turn * self.repertoire.velocity[1]
        constant = going * speed**2 + turning * turn**2 + self._of_haste
        constant += COSTS.hurry * min(speed, 1.0) ** 2 * (_RATES - COSTS.quickest_steps).clip(0)
        # Legs can shorten a stride as much as they like, but they cannot lengthen it far.
        beyond = np.maximum(ahead / COSTS.longest_stride - _RATES * self._flat[1], 0)
        return np.asarray(_RATES**2 * squares - 2 * _RATES * along + constant + COSTS.overstride * going * beyond**2)
