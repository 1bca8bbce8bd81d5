"""Which poses the arms go through, and their fidgets. An action takes one arm and leaves the other where it is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from animatricks.animation.idling.arm_choice import ArmChooser, Holds, is_pair, rests_on
from animatricks.animation.idling.context import Context, rest_at
from animatricks.animation.idling.hands import Hold, Posed
from animatricks.animation.idling.keys import LONG_AGO, Key
from animatricks.animation.idling.legs import home_feet
from animatricks.animation.idling.profiles import ARM_POSE, CHOICE, TIMING
from animatricks.animation.idling.repertoire import held_for
from animatricks.animation.idling.rests import Rest
from animatricks.animation.idling.scheduling import Change
from animatricks.animation.idling.trunk import stir_key
from animatricks.animation.timeline import SITTING
from animatricks.core.maths import Array
from animatricks.core.model.body import SIDES
from animatricks.core.model.idle_pose import ARMS, WORKING, IdlePose

Free = Mapping[str, Rest]  # by side, of the arms that are at rest
_PEAK = np.array([4 / 3])  # a bow that reaches 1


@dataclass(frozen=True, eq=False)
class ArmChange:
    start: float
    keys: tuple[Key, ...] = ()
    holds: Holds = field(default_factory=dict)
    resumed: Holds | None = None  # what a fidget goes back to
    free: frozenset[str] = frozenset()  # the arms that are at rest
    due: float = math.inf  # when the pose changes
    fidgets: float = math.inf  # when the next fidget begins, or this one ends


def _is_locked(hold: Hold) -> bool:
    """Whether the arm is folded in with the other, or holds up the head, so that it cannot gesture from there."""
    on, figures = hold.pose.rests_on, hold.pose.figures
    return on == "head" or bool(hold.pose.paired and on == "trunk" and figures["at"][1] > ARM_POSE.low_on_trunk)


def _staying(holds: Holds, free: Free) -> Holds:
    """When one arm is taken, a hand that lay on it has lost its support, and the head will follow what it does."""
    if len(free) == len(SIDES):
        return dict(holds)
    return {side: x for side, x in holds.items() if side in free and not x.pose.is_on_top and x.pose.rests_on != "head"}


def _way(old: Hold | None, new: Hold | None) -> Array:
    """(2, 3) a wrist's places round the trunk. One that is in no pose is taken to be ahead of the hip."""
    values = (each.values if each else {"wrist": ARM_POSE.working_wrist} for each in (old, new))
    return np.array([each.get("wrist", ARM_POSE.hanging_wrist) for each in values])


def _least_seconds(way: Array) -> float:
    angle, _, height = np.abs(way[1] - way[0])
    return float(TIMING.arm_way[0] + TIMING.arm_way[1] * angle + TIMING.arm_way[2] * height)


def _bows(old: Hold | None, new: Hold | None, way: Array, arm: float) -> dict[str, tuple[Array, Array]]:
    """A hand lifts off what it rests on, and goes wide round the flank on its way to the back or from it."""
    early, late = (each.lift_off if each else np.zeros(3) for each in (old, new))
    bows = {"lift": (early, late), "moving": (_PEAK, _PEAK)}
    if way[:, 0].max() > ARM_POSE.behind > way[:, 0].min():
        wide = np.array([0.0, np.interp(np.ptp(way[:, 0]), *ARM_POSE.round_flank) * arm, 0.0])
        bows["wrist"] = wide, wide
    return bows


def _lasting(free: Free, until: float) -> list[str]:
    return [side for side, rest in free.items() if rest.end - TIMING.arm_lead > until]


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
        events = sorted({time, *(each for each in self._events() if time < each < math.inf)}, reverse=True)
        while (time := min([*events[-1:], max(min(last.due, last.fidgets), time)])) < self.context.until:
            if events and time == events[-1]:
                events.pop()
            if (change := self._at(last, time)) is not last:
                changes.append(last := change)
        return changes

    def _events(self) -> Iterator[float]:
        for rest in (rest for rests in self.rests.values() for rest in rests):
            yield from (rest.start, rest.end - TIMING.arm_lead)
        yield from (change.time for change in (*self.trunk, *self.legs))
        yield from (start for start, _ in self.context.gestures)
        yield from self.context.requests(ARMS)

    def _free(self, time: float) -> Free:
        rests = {side: rest_at(self.rests[side], time) for side in SIDES}
        return {side: rest for side, rest in rests.items() if rest and time < rest.end - TIMING.arm_lead}

    def _chooser(self, rest: Rest, time: float) -> ArmChooser:
        """Standing, the hands go with the hips and the chest, whatever the legs do."""
        context, spot = self.context, self.context.spot(rest, time)
        below = (self.legs, self.trunk) if rest.posture == SITTING else ((), ())
        legs, trunk = (next((each for each in reversed(changes) if each.time <= time), None) for changes in below)
        if (key := (id(spot), id(legs), id(trunk))) not in self._posed:
            feet = legs.feet if legs and legs.feet else home_feet(spot)
            self._posed[key] = Posed(spot, trunk.trunk if trunk else {}, feet)
        random = context.repertoire.random(ARMS, time)
        return ArmChooser(context.repertoire, context.style(time), self._posed[key], random)

    def _round_gestures(self, last: ArmChange, time: float) -> ArmChange:
        """Nothing falls due in a gesture, but arms that are locked come apart for it."""
        over = max((end for start, end in self.context.gestures if start <= time < end), default=time)
        if over == time or time <= 0:
            return last
        if any(_is_locked(hold) for hold in (last.resumed or last.holds).values()):
            return replace(last, due=time)
        fidgets = time if last.resumed is not None else max(last.fidgets, over)
        return replace(last, start=time, keys=(), due=max(last.due, over), fidgets=fidgets)

    def _is_settled(self, last: ArmChange, free: Free, time: float) -> bool:
        """Whether the arms could change their pose now, along with the rest of the body."""
        is_free = len(_lasting(free, time + TIMING.arm + CHOICE.worth_a_change)) == len(free)
        return is_free and last.resumed is None and last.due < math.inf and not self.context.gesturing(time, time)

    def _at(self, last: ArmChange, time: float) -> ArmChange:
        """`last` itself, if nothing happens."""
        if not (free := self._free(time)):
            return ArmChange(time, self._keys(last, {}, time, free, 0.0)) if last.free else last
        last, rest = self._round_gestures(last, time), max(free.values(), key=lambda rest: rest.start)
        if time in self.context.requests(ARMS):
            last = replace(last, due=time)
        has_leant, has_moved = (any(x.time == time for x in changes) for changes in (self.trunk, self.legs))
        is_ripe = last.due - time < CHOICE.together or any(x.time == time and WORKING in x.trunk for x in self.trunk)
        if (has_leant or has_moved) and is_ripe and self._is_settled(last, free, time):
            last = replace(last, due=time)
        reseated = (has_leant or has_moved) and rest.posture == SITTING and bool(_lasting(free, time + TIMING.arm))
        is_steady = not reseated and free.keys() == last.free
        if is_steady and time < min(last.due, last.fidgets):
            return last
        chooser = self._chooser(rest, time)
        if is_steady and last.resumed is None and time < last.due:
            later = replace(last, start=time, keys=(), fidgets=time + CHOICE.retry)
            return self._fidget(last, chooser, free, time) or later
        holds = _staying(last.holds if last.resumed is None else last.resumed, free)
        seconds = TIMING.arm * chooser.random.uniform(*CHOICE.unevenly) / chooser.style.tempo
        if reseated:
            holds, seconds = chooser.again(holds, has_leant), max(seconds, TIMING.trunk)
        holds, due = self._chosen(last, holds, chooser, free, time, seconds)
        fidgets = last.fidgets
        if last.resumed is not None or fidgets == math.inf:
            wait = held_for(CHOICE.fidget_every, chooser.style, chooser.random)
            fidgets = time + wait * chooser.random.uniform(*CHOICE.fidget_waits)
        keys = self._keys(last, holds, time, free, seconds, chooser.random.uniform(*TIMING.arm_lag))
        if time > 0 and free.keys() == last.free and keys and not has_leant:
            keys += (self._stir(keys[0], chooser),)
        busy = max((key.start + key.seconds for key in keys), default=time)
        fidgets = max(fidgets, busy + CHOICE.worth_a_change)
        return ArmChange(time, keys, holds, None, frozenset(free), max(due, busy), fidgets)

    def _stir(self, key: Key, chooser: ArmChooser) -> Key:
        return stir_key(ARMS, key.track.removesuffix("_arm"), key.start, key.seconds + TIMING.stir, chooser.random)

    def _chosen(
        self, last: ArmChange, holds: Holds, chooser: ArmChooser, free: Free, time: float, seconds: float
    ) -> tuple[Holds, float]:
        """A pose for each arm that lacks one or is due a change, and when the next change is."""
        context, random, arrived = self.context, chooser.random, free.keys() - last.free
        since, idle = max(rest.start for rest in free.values()), _lasting(free, time + seconds + CHOICE.worth_a_change)
        asked, is_due = context.asked(ARMS, since, time), time >= last.due
        if asked and not context.gesturing(time, time):
            if any(hold.pose.name == asked.name for hold in holds.values()) and len(holds) == len(SIDES):
                return holds, math.inf
            if found := chooser.insisting(asked, list(free)):
                return chooser.filled(found, list(free), self._poses(chooser, free, time), "")[0], math.inf
            context.refuse(ARMS, time)
        if is_due or (arrived and len(idle) == len(SIDES) and random.random() < CHOICE.both_arms):
            paired = any(hold.pose.paired for hold in holds.values())
            changing = idle if paired or random.random() < CHOICE.both_change else chooser.in_turn(idle)[:1]
            holds = {} if paired and idle else {side: hold for side, hold in holds.items() if side not in changing}
        if len(holds) == len(free) and not is_due:
            return holds, last.due
        poses, before = self._poses(chooser, free, time), next((hold.pose.name for hold in last.holds.values()), "")
        walked = time > 0 and any(free[side].before.walks for side in arrived)
        # From one marked pose the arms drop, before they take another.
        drops = is_due and any(x.pose.rests_on != "nothing" for side, x in last.holds.items() if side not in holds)
        if chooser.posed.spot.posture != SITTING and (walked or drops or not free.keys() - holds.keys() <= set(idle)):
            poses = [pose for pose in poses if rests_on(pose) == "nothing"]
        if time in context.requests(ARMS):
            poses = [pose for pose in poses if pose.name != before]
        holds, usual = chooser.filled(holds, list(free), poses, before)
        held = random.uniform(*CHOICE.settling) if walked else held_for(usual, chooser.style, random) + CHOICE.patience
        if asked:  # it goes back to that as soon as it can
            held = min(held, CHOICE.shortest_hold)
        return holds, time + seconds + held * (random.uniform(*CHOICE.partly_over) if time <= 0 else 1.0)

    def _poses(self, chooser: ArmChooser, free: Free, time: float) -> list[IdlePose]:
        """Less those that would have to be left again at once."""
        gestures = self.context.gesturing(time, time + 2 * TIMING.arm)
        is_quiet = not gestures and len(_lasting(free, time + CHOICE.fidget_room)) == len(SIDES)
        poses = self.context.repertoire.of(ARMS, chooser.posed.spot.posture)
        return [pose for pose in poses if (is_quiet or rests_on(pose) != "head") and not (gestures and is_pair(pose))]

    def _fidget(self, last: ArmChange, chooser: ArmChooser, free: Free, time: float) -> ArmChange | None:
        """When neither hand has anything to do, and no pose has been asked for."""
        until = time + CHOICE.fidget_room
        if len(_lasting(free, until)) < len(SIDES) or self.context.gesturing(time, until) or last.due == math.inf:
            return None
        if any(_way(hold, hold)[0, 0] > ARM_POSE.behind for hold in last.holds.values()):
            return None  # it is too far from there to the head
        (found, lingers), seconds = chooser.fidget(last.holds), TIMING.arm / chooser.style.tempo
        keys = self._keys(last, holds := {**last.holds, **found}, time, free, seconds)
        over = max((key.start + key.seconds for key in keys), default=time) + lingers
        due = max(last.due, over + CHOICE.shortest_hold)
        if not found:
            return None
        return ArmChange(time, (*keys, self._stir(keys[0], chooser)), holds, last.holds, last.free, due, over)

    def _keys(
        self, last: ArmChange, holds: Holds, time: float, free: Free, seconds: float, lag: float = 0.0
    ) -> tuple[Key, ...]:
        """The arm that lies on top leaves first, and arrives last."""

        def gap(holds: Holds, side: str) -> float:
            return holds[side].pose.gap if side in holds else 0.0

        keys, changed = [], [side for side in SIDES if holds.get(side) is not last.holds.get(side)]
        for turn, side in enumerate(sorted(changed, key=lambda side: gap(holds, side) - gap(last.holds, side))):
            old, new, start, length = last.holds.get(side), holds.get(side), time + turn * lag, seconds
            if side not in free:
                rest = rest_at(self.rests[side], time)
                start, length = time, TIMING.arm_lead + (rest.after.taking if rest else TIMING.arm_taken)
            elif side not in last.free:
                start, length = time, free[side].before.giving
            way, is_same = _way(old, new), old and new and old.pose is new.pose
            length = max(length, _least_seconds(way)) if side in free else length
            bows = {} if is_same else _bows(old, new, way, self.context.performer.body.arm)
            keys.append(Key(f"{side}_arm", start if time > 0 else LONG_AGO, length, new.values if new else {}, bows))
        return tuple(keys)
