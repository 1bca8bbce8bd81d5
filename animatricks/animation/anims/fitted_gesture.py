"""The Anim that makes a gesture which was learnt from takes. Only its seed is chosen here; the solver draws it."""

from __future__ import annotations

import zlib
from dataclasses import dataclass

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Anim
from animatricks.animation.gesturing import Movement, gesture_model, natural_phases, rate_in, size_in
from animatricks.animation.timeline import GESTURE, SITTING, STANDING, Gesture, Point, Span, Timeline
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Vec2
from animatricks.core.model.body import BIPED, opposite

_A_TURN = 3.0  # seconds of talk, unless it is told how long


@dataclass(frozen=True)
class MakeGesture(Anim):
    name: str
    seconds: float  # 0 for as long as this performance takes
    size: float
    touch: Point | None
    empty: tuple[str, ...]  # the sides whose hands hold nothing
    free: tuple[str, ...]  # these three are as a Gesture has them
    table: Vec2 | None
    room: float

    def lay_out(self, state: CharacterState) -> Timeline:
        if state.body.plan is not BIPED:
            cause = f"the gesture '{self.name}' is not for a {state.body.plan.name}"
            raise NoPlanError(cause, "Give it something else to do.")
        model, style, side = gesture_model(state.performer.fits, self.name), state.style, state.side
        seed = zlib.crc32(f"{style.seed} {self.name} {state.time:.3f}".encode())
        if isinstance(model, Movement):
            natural, parts = float(natural_phases(model, seed).sum()), ["trunk", "head"]
            parts += [side] * bool(model.arms[0]) + [x for x in self.empty if x != side and model.arms[0] > 1]
        else:
            natural, parts = _A_TURN, ["trunk", "head", "face"]
            side = side if side in self.free or not self.free else opposite(side)
        duration, rate = (self.seconds or natural / rate_in(style)) / state.tempo, rate_in(style) * state.tempo
        size, seated = self.size * size_in(style), state.posture == SITTING
        if not seated and state.posture != STANDING:  # the trunk may be resting on something
            parts.remove("trunk")
        setting = self.touch, self.table, self.room, seated
        gesture = Gesture(self.name, state.time, duration, seed, side, self.free, rate, size, *setting)
        end = state.time + duration
        return Timeline((Span(tuple(GESTURE[part] for part in parts), state.time, end, gesture),), end)
