"""The steps and the shifts of weight by which the legs go from pose to pose."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.idling.keys import Key, Values
from animatricks.animation.idling.legs import (
    Feet,
    foot_values,
    heel_values,
    home_feet,
    seated_feet,
    standing_feet,
    step_keys,
    step_length,
    step_seconds,
)
from animatricks.animation.idling.profiles import CHOICE, LEG_POSE, TIMING
from animatricks.animation.idling.repertoire import Variant
from animatricks.animation.idling.rests import Rest
from animatricks.animation.idling.scheduling import Change, Planner
from animatricks.animation.idling.spot import Spot
from animatricks.animation.idling.trunk import shift_of, standing_trunk, stir_key
from animatricks.animation.locomotion import Footstep
from animatricks.animation.timeline import STANDING
from animatricks.core.model.body import SIDES, opposite
from animatricks.core.model.idle_pose import LEGS

_WITH_A_WALK = 1.5  # seconds from a rest within which a step of the walk can take a foot to its place, or from it
_EXACT = 0.1  # share of a swing, at each end, in which the foot is too near the ground to be moved
_SEATED_LAG = 0.5  # share of one foot's step home before a sitter's other sets out, to be down before the hips rise


def _in_swing(step: Footstep, values: Values) -> Key:
    seconds = step.land - step.lift
    return Key(f"{step.side}_foot", step.lift + _EXACT * seconds, (1 - 2 * _EXACT) * seconds, values)


@dataclass(frozen=True, eq=False)
class LegPlanner(Planner):
    part: str = LEGS

    def lead(self, rest: Rest) -> float:
        return TIMING.unloading / 2 if rest.after.walks else TIMING.feet_home

    def change(self, last: Change | None, rest: Rest, time: float) -> Change | None:
        spot, random = self.context.spot(rest, time), self.context.repertoire.random(self.part, time)
        arriving = {} if last else self._last_steps(rest)
        on_the_spot = time > 0 and len(arriving) < len(SIDES)
        if on_the_spot and rest.end - time < self.lead(rest) + (1 + (rest.posture != STANDING)) * TIMING.weight:
            return None
        feet, is_asked = last.feet if last else home_feet(spot), bool(self.context.asked(self.part, rest.start, time))
        is_slight = last is not None and not is_asked and random.random() < CHOICE.slight
        for variant in self.variants(last, rest, time, random):
            if rest.posture == STANDING:
                found = self._stand(spot, variant, feet, time, {} if on_the_spot else arriving, on_the_spot, is_slight)
            else:
                found = self._sit(spot, variant, feet, time, is_slight, random)
            if found and (
                not on_the_spot or max(key.start + key.seconds for key in found[1]) <= rest.end - self.lead(rest)
            ):
                return replace(self.made(variant, time, found[1], random), spot=spot, feet=found[0])
        return None

    def _last_steps(self, rest: Rest) -> dict[str, Footstep]:
        """Of the walk that ends in a rest, if they are still to come."""
        steps = (
            x
            for x in self.context.motion.steps
            if max(rest.before.start - _EXACT, self.context.now) <= x.lift < rest.start
        )
        return {step.side: step for step in steps} if rest.before.walks else {}

    def _stand(
        self,
        spot: Spot,
        variant: Variant,
        before: Feet,
        time: float,
        arriving: dict[str, Footstep],
        planted: bool,
        is_slight: bool,
    ) -> tuple[Feet, list[Key]] | None:
        """A walk's last steps land in the pose. Later, the weight goes on to one foot and the other steps."""
        if not (found := standing_feet(spot, variant, before if planted else None, is_slight)):
            return None
        (feet, drift), tempo = found, self.context.style(time).tempo
        trunk, keys = standing_trunk(spot, variant, feet, shift_of(spot, variant) + drift), []
        stays = "right" if variant.mirrored else "left"
        free, seconds = opposite(stays), TIMING.weight / tempo
        if not planted:
            for side, foot in feet.items():
                values = foot_values(spot, side, foot)
                keys.append(
                    _in_swing(arriving[side], values) if arriving else Key(f"{side}_foot", time, seconds, values)
                )
            time = max((step.land for step in arriving.values()), default=time) - TIMING.unloading / 2
        elif step_length(before[free], feet[free]) > 1e-6:
            over = np.array([feet[stays].x, 0.0, feet[stays].z]) * LEG_POSE.over_foot
            over += (
                (1 - LEG_POSE.over_foot)
                * np.array([sum(x.x for x in before.values()), 0.0, sum(x.z for x in before.values())])
                / 2
            )
            pair, lifts = (before[free], feet[free]), time + 1.2 * TIMING.unloading / tempo
            keys += [
                Key("stance", time, 0.85 * seconds, standing_trunk(spot, variant, before, over)),
                Key(f"{stays}_heel", time, TIMING.unloading),
            ]
            keys += step_keys(spot, free, pair, lifts, step_seconds(*pair) / tempo, foot_values(spot, free, feet[free]))
            return feet, [*keys, Key("stance", lifts + 0.4 * step_seconds(*pair) / tempo, seconds, trunk)]
        keys += [
            Key(f"{side}_heel", time + seconds / 2 * bool(x.pitch), seconds / 2, heel_values(x))
            for side, x in feet.items()
        ]
        return feet, [*keys, Key("stance", time, seconds, trunk)]

    def _sit(
        self, spot: Spot, variant: Variant, before: Feet, time: float, is_slight: bool, random: np.random.Generator
    ) -> tuple[Feet, list[Key]] | None:
        """A slight change moves one foot."""
        under = before["left" if variant.mirrored else "right"]
        is_asked = self.context.asked(self.part, -math.inf, time) is variant.pose
        if "crossed" in variant.pose.contacts and (
            under.crosses or (not is_asked and any(x.crosses for x in before.values()))
        ):
            return None  # legs are uncrossed before they cross again
        is_slight &= "crossed" not in variant.pose.contacts and not any(x.crosses for x in before.values())
        stays = SIDES[random.integers(len(SIDES))]
        if not (
            feet := seated_feet(
                spot, variant, self.context.repertoire.sitting_habit, {stays: before[stays]} if is_slight else {}
            )
        ):
            return None
        keys, tempo, first = list[Key](), self.context.style(time).tempo, time
        for side in sorted(
            SIDES[:: -1 if variant.mirrored else 1], key=lambda x: bool(feet[x].crosses) - bool(before[x].crosses)
        ):
            pair = before[side], feet[side]
            if (
                step_length(*pair) < LEG_POSE.least_step * spot.size
                and time > 0
                and "crossed" not in variant.pose.contacts
            ):
                feet[side] = replace(before[side], hinge=feet[side].hinge)
                keys.append(Key(f"{side}_foot", time, TIMING.weight, foot_values(spot, side, feet[side])))
                continue
            seconds = step_seconds(*pair) / tempo
            keys += step_keys(spot, side, pair, time, seconds, foot_values(spot, side, feet[side]))
            time += 0.85 * seconds
        if time > first > 0:
            keys.append(stir_key(LEGS, opposite(stays), first, max(time - first, TIMING.weight), random))
        return feet, keys

    def leave(self, last: Change, rest: Rest | None, time: float) -> Change:
        """A walk's first steps set out from the pose. For anything else, the feet step back to their usual places."""
        assert last.spot is not None
        spot, home, left = last.spot, home_feet(last.spot), time
        keys, stepping = [Key("stance", time, TIMING.weight / 1.5)], []
        steps = [
            x for x in self.context.motion.steps if time - _EXACT <= x.lift < time + _WITH_A_WALK + TIMING.unloading
        ]
        for side in sorted(
            SIDES, key=lambda side: (not last.feet[side].crosses, -step_length(last.feet[side], home[side]))
        ):
            first = next((step for step in steps if step.side == side), None)
            if first and spot.posture == STANDING and (rest is None or rest.after.walks):
                keys += [_in_swing(first, {}), Key(f"{side}_heel", time, TIMING.unloading)]
            elif step_length(last.feet[side], home[side]) > 1e-6 or last.feet[side].pitch:
                stepping.append(side)
            else:
                keys.append(Key(f"{side}_foot", time, TIMING.unloading))
        usual = {side: step_seconds(last.feet[side], home[side]) for side in stepping}
        haste = min(TIMING.feet_home / max(sum(usual.values()), 1e-6), 1.0)
        for side, seconds in usual.items():
            keys += step_keys(spot, side, (last.feet[side], home[side]), time, haste * seconds, {})
            time += haste * seconds * (1.0 if spot.posture == STANDING else _SEATED_LAG)
        return Change(left, tuple(keys))
