"""Draws poses for the arms at one instant, among those that fit."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from animatricks.animation.clips import Style
from animatricks.animation.idling.hands import FURNITURE, ArmPose, Hold, Posed, hold_arm
from animatricks.animation.idling.profiles import ARM_POSE, CHOICE
from animatricks.animation.idling.repertoire import Repertoire, Variant
from animatricks.animation.timeline import SITTING
from animatricks.core.model.body import SIDES, opposite
from animatricks.core.model.idle_pose import FIDGET, IdlePose

Holds = Mapping[str, Hold]  # by side; an arm that is in none is left to the spans


def is_pair(pose: IdlePose) -> bool:
    return "right.rests_on" in pose.contacts


def rests_on(pose: IdlePose) -> str:
    return pose.contacts["left.rests_on"]


def _arms_of(variant: Variant) -> dict[str, ArmPose]:
    pose, arms = variant.pose, {}
    for side in SIDES[: 1 + is_pair(pose)]:
        figures = {key.partition(".")[2]: x for key, x in variant.figures.items() if key.startswith(side)}
        if side == "right" and "at" in figures and "left.at" in pose.figures:  # it strays as the first hand does
            figures["at"] = pose.figures["right.at"] + (variant.figures["left.at"] - pose.figures["left.at"]) * (
                -1,
                1,
                1,
            )
        contacts = pose.contacts[f"{side}.rests_on"], pose.contacts.get(f"{side}.elbow_on", "")
        arms[opposite(side) if variant.mirrored else side] = ArmPose(pose.name, *contacts, figures, is_pair(pose))
    return arms


@dataclass(frozen=True, eq=False)
class ArmChooser:
    repertoire: Repertoire
    style: Style
    posed: Posed
    random: np.random.Generator

    def _is_possible(self, pose: IdlePose) -> bool:
        """At a table the hands stay above it, since there is seldom room to bring them from under it."""
        on, spot = rests_on(pose), self.posed.spot
        if on in FURNITURE or "left.elbow_on" in pose.contacts:
            return bool(spot.table) != (on == "armrest") and spot.posture == SITTING
        if spot.table and on == "trunk":
            return bool(pose.figures["left.at"][1] > ARM_POSE.above_table and not self.posed.leans_forward)
        return not spot.table or on == "head"

    def _ranked(self, poses: Sequence[IdlePose], before: str) -> Iterator[IdlePose]:
        possible, situations = [pose for pose in poses if self._is_possible(pose)], self.posed.spot.situations
        return islice(self.repertoire.ranked(possible, self.style, situations, before, self.random), CHOICE.arm_tries)

    def _tried(self, pose: IdlePose, side: str, holds: Holds) -> dict[str, Hold]:
        """Nothing, unless all its arms fit. `side` takes the part of its left arm."""
        found: dict[str, Hold] = {}
        for own, arm in _arms_of(self.repertoire.variant(pose, side == "right", self.random)).items():
            if not (hold := hold_arm(self.posed, own, arm, {**holds, **found}.get(opposite(own)), self.random)):
                return {}
            found[own] = hold
        return found

    def in_turn(self, sides: Sequence[str]) -> list[str]:
        return [sides[index] for index in self.random.permutation(len(sides))]

    def insisting(self, pose: IdlePose, sides: Sequence[str]) -> dict[str, Hold]:
        """On this one pose, whichever way round it fits."""
        tries = (self._tried(pose, side, {}) for side in self.in_turn(sides) * CHOICE.tries)
        return next(filter(None, tries), {}) if len(sides) > is_pair(pose) else {}

    def filled(
        self, holds: Holds, sides: Sequence[str], poses: Sequence[IdlePose], before: str
    ) -> tuple[dict[str, Hold], float]:
        """With one of the poses for each arm that lacks one, and the seconds for which the last is usually held."""
        holds, seconds, alike = dict(holds), CHOICE.retry, list[IdlePose]()
        for side in (side for side in self.in_turn(sides) if side not in holds):
            both = len(sides) == len(SIDES) and not holds
            for pose in (*alike, *self._ranked([pose for pose in poses if both or not is_pair(pose)], before)):
                if found := self._tried(pose, side, holds):
                    holds.update(found)
                    seconds, alike = pose.seconds, [pose] if self.random.random() < CHOICE.alike else []
                    break
        if len(holds) < len(sides) == len(SIDES):  # one found no room beside the other
            for pose in self._ranked([pose for pose in poses if is_pair(pose)], before):
                if found := self._tried(pose, sides[0], {}):
                    return found, pose.seconds
        return holds, seconds

    def again(self, holds: Holds, has_leant: bool) -> dict[str, Hold]:
        """Those that can still be held, now that a sitter's legs have moved or its trunk `has_leant`."""
        kept: dict[str, Hold] = {}
        for side, hold in holds.items():
            if not has_leant and "thigh" not in hold.pose.rests_on:
                kept[side] = hold
            elif hold.pose.rests_on == "trunk" and self.posed.spot.table and self.posed.leans_forward:
                return {}
            elif new := hold_arm(self.posed, side, hold.pose, kept.get(opposite(side)), self.random):
                kept[side] = new
            elif hold.pose.paired:
                return {}
        return kept

    def fidget(self, holds: Holds) -> tuple[dict[str, Hold], float]:
        """By an arm that the other does not lie on, with its seconds. It is empty if none fits."""
        under = [opposite(side) for side, hold in holds.items() if hold.pose.is_on_top]
        sides = self.in_turn([side for side in SIDES if side not in under])
        for pose in self._ranked(self.repertoire.of(FIDGET, self.posed.spot.posture), "") if sides else ():
            if found := self._tried(pose, sides[0], holds):
                return found, pose.seconds * self.random.uniform(*CHOICE.fidget_length)
        return {}, 0.0
