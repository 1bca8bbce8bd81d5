"""Coming into sight and going out of it, in the middle of a walk."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Anim
from animatricks.animation.locomotion import timetable
from animatricks.animation.timeline import PRESENCE, ROOT_HEADING, ROOT_POSITION, Presence, Span, Timeline, Travel
from animatricks.core.errors import InputError
from animatricks.core.maths import Array, Vec3
from animatricks.core.model.terrain import travelled_along


def presence_span(time: float, presence: Presence) -> Span:
    return Span((PRESENCE,), time, time, presence)


def in_the_wings(time: float, place: Vec3, heading: float) -> Timeline:
    """Puts a character who is out of sight somewhere else, at once."""
    still = Travel((place[::2], place[::2]), time, 0.0, heading, heading, True, level=place[1])
    put = presence_span(time, Presence(False, place, heading))
    return Timeline((put, Span((ROOT_POSITION, ROOT_HEADING), time, time, still)), time)


def _walks(timeline: Timeline) -> list[tuple[Array, Array]]:
    """For each in order, times and the metres covered by then."""
    travels = {span.drive for span in timeline.spans if isinstance(span.drive, Travel)}
    if not travels:
        raise InputError("it would appear or vanish standing still", "Give it an Anim that follows a path.")
    tables = ((travel.began, *timetable(travel)) for travel in sorted(travels, key=lambda each: each.began))
    return [(began + seconds, travelled_along(positions)) for began, seconds, positions, _ in tables]


@dataclass(frozen=True)
class Appear(Anim):
    """The walk begins out of sight at `began`, which may be before the Anim's own start."""

    walk: Anim
    place: Vec3
    heading: float
    began: float
    run_up: float  # metres that are walked unseen

    def lay_out(self, state: CharacterState) -> Timeline:
        wings = in_the_wings(self.began, self.place, self.heading)
        walk = self.walk.lay_out(state.after(wings))
        times, metres = _walks(walk)[0]
        seen = max(float(np.interp(self.run_up, metres, times)), state.time)
        return Timeline((*wings.spans, presence_span(seen, Presence(True)), *walk.spans), max(walk.end, seen))


@dataclass(frozen=True)
class Vanish(Anim):
    """It ends as the character goes out of sight. The walk runs on, so that the steps before are those of a walk."""

    walk: Anim
    run_out: float  # metres that are walked unseen

    def lay_out(self, state: CharacterState) -> Timeline:
        walk = self.walk.lay_out(state)
        times, metres = _walks(walk)[-1]
        gone = float(np.interp(metres[-1] - self.run_out, metres, times))
        return Timeline(
            (*(span for span in walk.spans if span.start < gone), presence_span(gone, Presence(False))), gone
        )
