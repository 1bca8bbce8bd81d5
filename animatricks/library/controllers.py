"""Pose controllers as a library file has them."""

from __future__ import annotations

import math
import re
from typing import Annotated, Literal, Self

from pydantic import Field, PlainValidator, model_validator

from animatricks.core.errors import Source, suggest
from animatricks.core.model.body import SIDES
from animatricks.core.model.controller import (
    ALWAYS,
    JOINTS,
    SENSORS,
    Condition,
    Controller,
    ControllerState,
    SensorTest,
)
from animatricks.library.documents import Entry, Refusal, describe
from animatricks.library.values import Duration, Seconds, measure

_TEST = re.compile(r"(not\s+)?(\w+)(?:\s*([<>])\s*(\S+))?")
_BOTH = {joint.removeprefix("left_") for joint in JOINTS if joint.startswith("left_")}


def _test(text: str) -> SensorTest:
    if not (match := _TEST.fullmatch(text.strip())):
        raise Refusal(f"cannot read '{text.strip()}'", "Write tests like `height < 0.3 and not left_foot or time > 2`.")
    negated, sensor, sign, value = match.groups()
    if sensor not in SENSORS:
        raise Refusal(f"unknown sensor '{sensor}'", suggest(sensor, SENSORS))
    return SensorTest(sensor, (sign != "<") != bool(negated), 0.5 if value is None else measure("number", value))


def _condition(value: object) -> Condition:
    if not isinstance(value, str):
        raise Refusal(f"expected tests of sensors, found {describe(value)}", "Join them with `and` and `or`.")
    return tuple(tuple(map(_test, re.split(r"\band\b", part))) for part in re.split(r"\bor\b", value.lower()))


def _pose(value: object) -> dict[str, float]:
    """A joint with no side stands for both, and one with a side has the last word."""
    if not isinstance(value, dict):
        raise Refusal(f"expected joints and their degrees, found {describe(value)}", "Write it like {knee: 20}.")
    pose: dict[str, float] = {}
    for written, given in sorted(value.items(), key=lambda each: each[0].lower() not in _BOTH):
        name = written.lower()
        if name not in JOINTS and name not in _BOTH:
            raise Refusal(f"unknown joint '{name}'", suggest(name, {*JOINTS, *_BOTH}), written)
        for joint in [f"{side}_{name}" for side in SIDES] if name in _BOTH else [name]:
            angles = given if isinstance(given, list) else [given]
            if len(angles) > len(JOINTS[joint]):
                raise Refusal(f"'{name}' has {len(angles)} angles", f"Give [{', '.join(JOINTS[joint])}].", written)
            pose |= {f"{joint}.{x}": math.radians(measure("angle", y)) for x, y in zip(JOINTS[joint], angles)}
    return pose


Tests = Annotated[Condition, PlainValidator(_condition)]


class StateEntry(Entry):
    pose: Annotated[dict[str, float], PlainValidator(_pose)] = Field({})
    seconds: Duration | None = None
    until: Tests = ()
    ease: Seconds | None = None
    stiffness: float = Field(1.0, ge=0, le=3)
    balance: bool = False
    upright: bool = False
    step: Literal["left", "right"] | None = None
    hold: bool = False
    then: str | None = None

    @model_validator(mode="after")
    def _timed_step(self) -> Self:
        if self.step and self.seconds is None:
            raise Refusal("a step needs its `seconds`", "Add `seconds: 0.3`.", "step")
        return self


class ControllerEntry(Entry):
    about: str = ""
    when: Tests = ALWAYS
    mirrored_when: Tests = ()
    succeeds: Tests = ALWAYS
    fails: Tests = ()
    states: dict[str, StateEntry] = Field(min_length=1)

    @model_validator(mode="after")
    def _known_states(self) -> Self:
        for state in self.states.values():
            if state.then is not None and state.then not in self.states:
                raise Refusal(f"unknown state '{state.then}'", suggest(state.then, self.states), "states")
        return self


def controller_from(name: str, entry: ControllerEntry, source: Source) -> Controller:
    def state(key: str, own: StateEntry) -> ControllerState:
        ease = min(own.seconds or 0.5, 0.5) if own.ease is None else own.ease
        seconds = own.seconds or math.inf
        return ControllerState(
            key,
            own.pose,
            ease,
            seconds,
            own.until,
            own.stiffness,
            own.balance,
            own.upright,
            own.step,
            own.hold,
            own.then,
        )

    states = tuple(state(key, own) for key, own in entry.states.items())
    return Controller(name, states, entry.when, entry.mirrored_when, entry.succeeds, entry.fails, source)
