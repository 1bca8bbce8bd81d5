"""The poses that a character knows, how much it favours each, and its own way of holding them."""

from __future__ import annotations

import math
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from animatricks.animation.clips import Performer, Style
from animatricks.animation.idling.profiles import CHOICE, LEG_POSE
from animatricks.animation.timeline import SITTING
from animatricks.core.maths import Array, Vec2
from animatricks.core.model.fit import Fit, damaged_fit
from animatricks.core.model.idle_pose import IDLE_FITS, LEGS, TRUNK, WORKING, IdlePose

_STREAM = 19  # of the character's seed
_ABOUT_THE_POSES = "share", "seconds", "follows"
_NEEDED = {LEGS: ("left_foot", "right_foot"), TRUNK: ("hips", "spine", "chest")}
_USUAL_WIDTH = 0.24, 0.1  # metres between the ankles, and what counts as much more
_ONE_LEGGED = 0.015  # metres by which the hips must be over one foot, for a limp to favour a pose e times
_USUAL_SLUMP = 30.0, 20.0  # likewise degrees of spine and chest together
_AT_WORK = -2.0  # the captured sitters have nothing to bend over
_TOGETHER = 1.2  # a pose of both hands is drawn once where two of one hand each would be
_OUT_OF_SIGHT = -1.3  # the captured sitters keep their legs tidier than people do under a table
_MIDDLE_AGE = 40.0, 35.0  # years


def _suits(part: str, figures: Mapping[str, Array]) -> dict[str, float]:
    """Takes do not say who a pose suits, so that is judged from its shape."""
    if part == LEGS:
        wide = float(figures["left_foot"][0] - figures["right_foot"][0] - _USUAL_WIDTH[0]) / _USUAL_WIDTH[1]
        wide = min(wide, 1.5)
        return {
            "feminine": -0.7 * wide,
            "girth": 0.5 * wide,
            "anger": wide,
            "drunk": 1.5 * wide,
            "tension": -0.6 * wide,
            "limp": float(figures.get("shift", (0.0,))[0]) / _ONE_LEGGED,
            "table": _OUT_OF_SIGHT * ("knees" in figures),
        }
    if part == TRUNK:
        slump = float(figures["spine"][0] + figures["chest"][0] - _USUAL_SLUMP[0]) / _USUAL_SLUMP[1]
        return {
            "energy": -slump,
            "mood": -0.8 * slump,
            "age": 0.3 * slump,
            "drunk": slump,
            "tension": -0.6 * slump,
            WORKING: _AT_WORK,
        }
    return {"table": _TOGETHER} if "right.at" in figures and figures["right.at"].any() else {}


@lru_cache(maxsize=64)
def _fitted(name: str, fit: Fit) -> tuple[IdlePose, ...]:
    part, postures = IDLE_FITS[name]
    names, figures = fit.labels.get("names", ()), fit.figures
    needed = *_ABOUT_THE_POSES, *_NEEDED.get(part, ("left.curl",))
    rows = {key: np.shape(figures.get(key, ()))[:1] for key in (*needed, *figures)}
    for key, count in (rows | {key: (len(labels),) for key, labels in fit.labels.items()}).items():
        if count != (len(names),):
            raise damaged_fit(name, key, "for each of its poses")
    poses = []
    for index, own in enumerate(names):
        row = {key: x[index].astype(float) for key, x in figures.items() if key not in _ABOUT_THE_POSES}
        mean = {key: x for key, x in row.items() if not key.endswith(".spread")}
        spread = {key: row[f"{key}.spread"] for key in mean if f"{key}.spread" in row}
        if part == LEGS and SITTING in postures:
            spread |= {key: np.maximum(spread.get(key, 0.0), LEG_POSE.least_spread) for key in _NEEDED[LEGS]}
        contacts = {key: labels[index] for key, labels in fit.labels.items() if key != "names" and labels[index]}
        share, seconds = float(figures["share"][index]), float(figures["seconds"][index])
        follows = dict(zip(names, figures["follows"][:, index].tolist()))
        poses.append(IdlePose(own, part, postures, mean, spread, contacts, share, seconds, _suits(part, mean), follows))
    return tuple(poses)


def idle_poses(performer: Performer) -> dict[str, IdlePose]:
    """By name. A written pose replaces a fitted one."""
    fits = performer.fits
    fitted = {pose.name: pose for name in IDLE_FITS if name in fits for pose in _fitted(name, fits[name])}
    return fitted | dict(performer.idle_poses)


def _traits(style: Style, situations: Collection[str]) -> dict[str, float]:
    """Each from about -1 or 0 to 1."""
    traits = {name: getattr(style, name) for name in ("girth", "mood", "energy", "tension", "anger", "drunk")}
    traits |= {
        "age": (style.age - _MIDDLE_AGE[0]) / _MIDDLE_AGE[1],
        "feminine": 2 * style.feminine - 1,
        "limp": abs(style.limp),
    }
    return traits | dict.fromkeys(situations, 1.0)


@dataclass(frozen=True, eq=False)
class Variant:
    """A pose as one character holds it on one occasion."""

    pose: IdlePose
    figures: Mapping[str, Array]
    mirrored: bool


@dataclass(frozen=True, eq=False)
class Repertoire:
    performer: Performer

    @cached_property
    def poses(self) -> dict[str, IdlePose]:
        return idle_poses(self.performer)

    def random(self, purpose: str, time: float = 0.0) -> np.random.Generator:
        moment = round(max(time, 0.0) * 10)
        return np.random.default_rng([self.performer.style.seed, _STREAM, zlib.crc32(purpose.encode()), moment])

    @cached_property
    def _tastes(self) -> dict[str, float]:
        """By a hash of each name, so that adding a pose to a library changes no liking for another."""
        seed = self.performer.style.seed
        draws = {name: zlib.crc32(f"{name}{seed}".encode()) * 0.618034 % 1 for name in self.poses}
        return {name: CHOICE.taste * math.sqrt(12) * (draw - 0.5) for name, draw in draws.items()}

    @cached_property
    def _own_draws(self) -> dict[str, Array]:
        """By pose, as far as they have been needed."""
        return {}

    @cached_property
    def sitting_habit(self) -> Vec2:
        """In every pose: metres by which each foot is further out, and a factor on how far it is ahead."""
        wider, nearer = self.random("sitting habit").uniform(*np.transpose(LEG_POSE.habits))
        return float(wider), float(nearer)

    def of(self, part: str, posture: str) -> list[IdlePose]:
        return [x for x in self.poses.values() if x.part == part and posture in x.postures and x.share > 0]

    def ranked(
        self,
        poses: Sequence[IdlePose],
        style: Style,
        situations: Collection[str],
        before: str,
        random: np.random.Generator,
    ) -> Iterator[IdlePose]:
        """In an order drawn by their shares, so that the first which fits is a fair draw among those that do."""
        traits, scores = _traits(style, situations), random.gumbel(size=len(poses))
        for index, pose in enumerate(poses):
            share = pose.share * (CHOICE.repeat if pose.name == before else max(pose.follows.get(before, 1.0), 0.01))
            suited = sum(weight * traits.get(name, 0.0) for name, weight in pose.suits.items())
            scores[index] += math.log(share) + suited + self._tastes[pose.name]
        return (poses[index] for index in np.argsort(-scores))

    def variant(self, pose: IdlePose, mirrored: bool, random: np.random.Generator) -> Variant:
        count = sum(map(len, pose.spread.values()))
        if (own := self._own_draws.get(pose.name)) is None:
            own = self._own_draws[pose.name] = self.random(pose.name).normal(size=count)
        passing = random.normal(size=count)
        draws = (CHOICE.own_spread * own + CHOICE.passing_spread * passing).clip(-CHOICE.furthest, CHOICE.furthest)
        figures, first = dict(pose.figures), 0
        for name, spread in pose.spread.items():
            figures[name] = figures[name] + spread * draws[first : (first := first + len(spread))]
        return Variant(pose, figures, mirrored)


def held_for(seconds: float, style: Style, random: np.random.Generator) -> float:
    """The restless, the tense and the young change sooner; the old and the weary later."""
    age = (style.age - _MIDDLE_AGE[0]) / _MIDDLE_AGE[1]
    haste = max(style.restlessness, 1e-3) * (1 + 1.2 * style.tension) * math.exp(0.25 * style.energy - 0.3 * age)
    return max(seconds * random.lognormal(0, CHOICE.held_spread) / haste, CHOICE.shortest_hold)
