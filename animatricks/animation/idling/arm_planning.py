"""Which poses the arms go through, and their fidgets. An action takes one arm and leaves the other where it is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from animatricks.animation.idling.context import Context, rest_at
from animatricks.animation.idling.hands import FURNITURE, ArmPose, Hold, Posed, hold_arm
from animatricks.animation.idling.keys import LONG_AGO, Key
from animatricks.animation.idling.leg_planning import Change
from animatricks.animation.idling.legs import home_feet
from animatricks.animation.idling.profiles import ARM_POSE, CHOICE, TIMING
from animatricks.animation.idling.repertoire import Variant, held_for
from animatricks.animation.idling.rests import Rest
from animatricks.animation.timeline import SITTING
from animatricks.core.model.body import SIDES, opposite
from animatricks.core.model.idle_pose import ARMS, FIDGET, IdlePose

Holds = Mapping[str, Hold]  # by side; an arm that is in none is left to the spans
_PEAK = np.array([4 / 3])  # a bow that reaches 1
_ON_THE_LAP = 0.25  # metres above the hip joints, below which a hand would be under a table


@dataclass(frozen=True, eq=False)
class ArmChange:
    start: float
    keys: tuple[Key, ...] = ()
    holds: Holds = field(default_factory=dict)
    resumed: Holds = field(default_factory=dict)  # what a fidget goes back to
    free: frozenset[str] = frozenset()  # the arms that are at rest
    due: float = math.inf  # when the pose changes
    fidgets: float = math.inf  # when the next fidget begins, or this one ends


def _arms_of(variant: Variant) -> dict[str, ArmPose]:
    contacts, arms = variant.pose.contacts, {}
    for side in (side for side in SIDES if f"{side}.rests_on" in contacts):
        figures = {key.partition(".")[2]: x for key, x in variant.figures.items() if key.startswith(side)}
        arm = ArmPose(
            variant.pose.name,
            contacts[f"{side}.rests_on"],
            contacts.get(f"{side}.elbow_on", ""),
            figures,
            _is_pair(variant.pose),
        )
        arms[opposite(side) if variant.mirrored else side] = arm
    return arms


def _is_pair(pose: IdlePose) -> bool:
    return "right.rests_on" in pose.contacts


def _is_locked(hold: Hold) -> bool:
    """Whether the arm is folded in with the other, or holds up the head, so that it cannot gesture from there."""
    on, figures = hold.pose.rests_on, hold.pose.figures
    return on == "head" or (hold.pose.paired and on == "trunk" and figures["at"][1] > ARM_POSE.low_on_trunk)


def _is_possible(pose: IdlePose, posed: Posed) -> bool:
    """At a table the hands stay above it, since there is seldom room to bring them from under it."""
    on, at_table = pose.contacts["left.rests_on"], bool(posed.spot.table)
    if on in FURNITURE or "left.elbow_on" in pose.contacts:
        return at_table != (on == "armrest") and posed.spot.posture == SITTING
    if at_table and on == "trunk":
        return bool(pose.figures["left.at"][1] > _ON_THE_LAP and not posed.leans_forward)
    return not at_table or on == "head"


@dataclass(frozen=True, eq=False)
class ArmPlanner:
    context: Context
    rests: Mapping[str, Sequence[Rest]]
    legs: Sequence[Change]
    trunk: Sequence[Change]
    _posed: dict[tuple[int, ...], Posed] = field(default_factory=dict)

    def plan(self, kept: Sequence[ArmChange]) -> list[ArmChange]:
        changes, time = list(kept), max(self.context.now, 0.0)
        last = changes[-1] if changes else ArmChange(LONG_AGO)
        reseated = {x.time for x in (*self.trunk, *(x for x in self.legs if x.spot and x.spot.posture == SITTING))}
        bounds = (
            x for rests in self.rests.values() for rest in rests for x in (rest.start, rest.end - TIMING.arm_lead)
        )
        events = sorted(
            {
                time,
                *(
                    x
                    for x in (*bounds, *reseated, *(start for start, _ in self.context.gestures))
                    if time < x < math.inf
                ),
            },
            reverse=True,
        )
        while (time := min([*events[-1:], max(min(last.due, last.fidgets), time)])) < self.context.until:
            if events and time == events[-1]:
                events.pop()
            if (change := self._at(last, time, time in reseated)) is not last:
                changes.append(last := change)
        return changes

    def _free(self, time: float) -> dict[str, Rest]:
        rests = {side: rest_at(self.rests[side], time) for side in SIDES}
        return {side: rest for side, rest in rests.items() if rest and time < rest.end - TIMING.arm_lead}

    def _body(self, rest: Rest, time: float) -> Posed:
        """Standing, the hands go with the hips and the chest, whatever the legs do."""
        spot = self.context.spot(rest, time)
        legs, trunk = (
            next((x for x in reversed(changes) if x.time <= time), None) if rest.posture == SITTING else None
            for changes in (self.legs, self.trunk)
        )
        if (key := (id(spot), id(legs), id(trunk))) not in self._posed:
            self._posed[key] = Posed(
                spot, trunk.trunk if trunk else {}, legs.feet if legs and legs.feet else home_feet(spot)
            )
        return self._posed[key]

    def _at(self, last: ArmChange, time: float, reseated: bool) -> ArmChange:
        free = self._free(time)
        if not free:
            return ArmChange(time, self._keys(last, {}, time, free, 0.0)) if last.free else last
        gesturing = max((end for start, end in self.context.gestures if start <= time < end), default=None)
        if gesturing is not None and time > 0:
            if any(_is_locked(hold) for hold in last.holds.values()):
                last = replace(last, due=time)
            elif not last.resumed:
                last = replace(
                    last, start=time, keys=(), due=max(last.due, gesturing), fidgets=max(last.fidgets, gesturing)
                )
        if not (reseated or free.keys() != last.free or time >= min(last.due, last.fidgets)):
            return last
        style, random = self.context.style(time), self.context.repertoire.random(ARMS, time)
        rest = max(free.values(), key=lambda rest: rest.start)
        posed, seconds = self._body(rest, time), TIMING.arm * random.uniform(0.9, 1.2) / style.tempo
        left = {side: rest.end - time - seconds for side, rest in free.items()}
        idle = [side for side in free if left[side] > CHOICE.worth_a_change + TIMING.arm_lead]
        holds = {side: hold for side, hold in (last.resumed or last.holds).items() if side in free}
        if len(free) == 1:  # the head will follow what the other hand does
            holds = {side: hold for side, hold in holds.items() if hold.pose.rests_on != "head"}
        if len(holds) == 1:  # a hand that lay on the other has lost its support
            holds = {side: hold for side, hold in holds.items() if not hold.pose.gap}
        due, fidgets, arrived = last.due, last.fidgets, free.keys() - last.free
        if last.resumed or fidgets == math.inf:
            fidgets = time + held_for(CHOICE.fidget_every, style, random) * random.uniform(0.1, 1.9)
        elif time >= fidgets:
            fidgets = time + CHOICE.retry
            if (
                not (arrived or reseated)
                and free.keys() == last.free
                and (change := self._fidget(last, posed, time, idle, random))
            ):
                return change
        if reseated and time > 0:
            holds, seconds = (
                self._again(posed, holds, any(x.time == time for x in self.trunk), random),
                max(seconds, TIMING.trunk),
            )
        before = next((hold.pose.name for hold in last.holds.values()), "")
        if time >= due or (arrived and len(idle) == len(SIDES) and random.random() < CHOICE.both_arms):
            paired = any(hold.pose.paired for hold in holds.values())
            changing = idle if paired or random.random() < 0.6 else [idle[k] for k in random.permutation(len(idle))[:1]]
            holds = {} if paired and idle else {side: hold for side, hold in holds.items() if side not in changing}
        if len(holds) < len(free) or time >= due:
            walked = time > 0 and rest.before.walks and bool(arrived)
            brief = rest.posture != SITTING and (walked or not set(free) - set(holds) <= set(idle))
            holds, usual = self._filled(posed, holds, list(free), before, brief, time, random)
            due = time + seconds + (random.uniform(*CHOICE.settling) if walked else held_for(usual, style, random))
            due = time + (due - time) * (random.uniform(0.15, 1.0) if time <= 0 else 1.0)
        keys = self._keys(last, holds, time, free, seconds, random.uniform(*TIMING.arm_lag))
        busy = max((key.start + key.seconds for key in keys), default=time)
        return ArmChange(
            time, keys, holds, {}, frozenset(free), max(due, busy), max(fidgets, busy + CHOICE.worth_a_change)
        )

    def _again(self, posed: Posed, holds: Holds, leant: bool, random: np.random.Generator) -> dict[str, Hold]:
        """Those that can still be held, now that the trunk or the legs have moved."""
        kept: dict[str, Hold] = {}
        for side, hold in holds.items():
            if not leant and "thigh" not in hold.pose.rests_on:
                kept[side] = hold
            elif hold.pose.rests_on == "trunk" and posed.spot.table and posed.leans_forward:
                return {}
            elif new := hold_arm(posed, side, hold.pose, kept.get(opposite(side)), random):
                kept[side] = new
            elif hold.pose.paired:
                return {}
        return kept

    def _ranked(
        self, poses: Sequence[IdlePose], posed: Posed, before: str, time: float, random: np.random.Generator
    ) -> Iterator[IdlePose]:
        possible = [pose for pose in poses if _is_possible(pose, posed)]
        ranked = self.context.repertoire.ranked(
            possible, self.context.style(time), posed.spot.situations, before, random
        )
        return islice(ranked, CHOICE.tries + 2)

    def _tried(
        self, pose: IdlePose, side: str, posed: Posed, holds: Holds, random: np.random.Generator
    ) -> dict[str, Hold]:
        """Nothing, unless all its arms fit. `side` takes the part of its left arm."""
        found: dict[str, Hold] = {}
        for own, arm in _arms_of(self.context.repertoire.variant(pose, side == "right", random)).items():
            if not (hold := hold_arm(posed, own, arm, holds.get(opposite(own)), random)):
                return {}
            found[own] = hold
        return found

    def _filled(
        self,
        posed: Posed,
        holds: Holds,
        sides: list[str],
        before: str,
        brief: bool,
        time: float,
        random: np.random.Generator,
    ) -> tuple[dict[str, Hold], float]:
        """With a pose for each arm that lacks one, and its usual seconds. For a `brief` rest they hang."""
        poses = self.context.repertoire.of(ARMS, posed.spot.posture)
        if self.context.gesturing(time, time + 2 * TIMING.arm):
            poses = [pose for pose in poses if not _is_pair(pose) and pose.contacts["left.rests_on"] != "head"]
        if len(sides) == 1 or min(rest.end for rest in self._free(time).values()) < time + CHOICE.retry:
            poses = [pose for pose in poses if pose.contacts["left.rests_on"] != "head"]
        poses = [pose for pose in poses if not brief or pose.contacts["left.rests_on"] == "nothing"]
        holds, seconds, first = dict(holds), CHOICE.retry, list[IdlePose]()
        for side in (sides[index] for index in random.permutation(len(sides))):
            if side in holds:
                continue
            both = len(sides) == len(SIDES) and not holds
            ranked = self._ranked([pose for pose in poses if both or not _is_pair(pose)], posed, before, time, random)
            for pose in (*first, *ranked):
                if found := self._tried(pose, side, posed, holds, random):
                    holds, seconds, first = holds | found, pose.seconds, [pose] * (random.random() < CHOICE.alike)
                    break
        return holds, seconds

    def _fidget(
        self, last: ArmChange, posed: Posed, time: float, idle: list[str], random: np.random.Generator
    ) -> ArmChange | None:
        """By an arm that the other does not lie on, when neither has anything to do."""
        until = time + CHOICE.fidget_room
        if (
            len(self._free(until)) < len(SIDES)
            or self._free(until) != self._free(time)
            or self.context.gesturing(time, until)
        ):
            return None
        sides = [side for side in idle if not (opposite(side) in last.holds and last.holds[opposite(side)].pose.gap)]
        poses = self.context.repertoire.of(FIDGET, posed.spot.posture)
        style = self.context.style(time)
        for pose in self._ranked(poses, posed, "", time, random) if sides else ():
            if found := self._tried(pose, sides[random.integers(len(sides))], posed, last.holds, random):
                holds, seconds = {**last.holds, **found}, TIMING.arm / style.tempo
                over = time + seconds + pose.seconds * random.uniform(0.4, 0.9)
                keys = self._keys(last, holds, time, self._free(time), seconds)
                return ArmChange(
                    time, keys, holds, last.holds, last.free, max(last.due, over + CHOICE.shortest_hold), over
                )
        return None

    def _keys(
        self, last: ArmChange, holds: Holds, time: float, free: Mapping[str, Rest], seconds: float, lag: float = 0.0
    ) -> tuple[Key, ...]:
        """The arm that lies on top leaves first, and arrives last."""

        def gap(holds: Holds, side: str) -> float:
            return holds[side].pose.gap if side in holds else 0.0

        keys, changed = [], [side for side in SIDES if holds.get(side) is not last.holds.get(side)]
        for turn, side in enumerate(sorted(changed, key=lambda side: gap(holds, side) - gap(last.holds, side))):
            old, new, start, length = last.holds.get(side), holds.get(side), time + turn * lag, seconds
            if side not in free:
                rest = rest_at(self.rests[side], time)
                start, length = time, TIMING.arm_lead + max(rest.after.taking if rest else TIMING.arm_taken, 0.2)
            elif side not in last.free:
                start, length = time, free[side].before.giving
            bows = {}
            if not (old and new and old.pose is new.pose):
                early, late = (each.lift_off if each else np.zeros(3) for each in (old, new))
                bows = {"lift": (early, late), "moving": (_PEAK, _PEAK)}
            keys.append(Key(f"{side}_arm", start if time > 0 else LONG_AGO, length, new.values if new else {}, bows))
        return tuple(keys)
