"""What the planners of legs, trunk and arms share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from animatricks.animation.clips import Performer, Style, style_at
from animatricks.animation.gesturing import Talk, gesture_model
from animatricks.animation.idling.profiles import TIMING
from animatricks.animation.idling.repertoire import Repertoire
from animatricks.animation.idling.rests import Rest, Tracks, held, latest
from animatricks.animation.idling.spot import Spot, trunk_at
from animatricks.animation.idling.surroundings import Surroundings
from animatricks.animation.locomotion import Footprint, LocomotionCurves
from animatricks.animation.timeline import GESTURE, IDLE, MANNER, SITTING, WORLD, Gesture, IdleChoice, Move, position_of
from animatricks.core.errors import warn
from animatricks.core.maths import Array, Vec2, curves, quat, vec
from animatricks.core.model.body import SIDES
from animatricks.core.model.idle_pose import IdlePose

Root = Callable[[Array], tuple[Array, Array]]  # position and heading at rising times
_OPENING = 0.2  # seconds; a pose that is asked for at once is seen being taken
_FLAT = 0.5  # seconds after a step by which its foot lies flat


@dataclass(frozen=True, eq=False)
class Context:
    performer: Performer
    tracks: Tracks
    motion: LocomotionCurves
    root: Root
    surroundings: Surroundings
    repertoire: Repertoire
    now: float  # nothing that begins before this can be changed
    _spots: dict[tuple[object, ...], Spot] = field(default_factory=dict)

    @property
    def until(self) -> float:
        return float(self.surroundings.times[-1])

    @cached_property
    def gestures(self) -> list[Vec2]:
        """From when to when the hands may be gesturing, which they do from whatever pose they are in."""
        spans = [span for side in SIDES for span in self.tracks.get(GESTURE[side], [])]
        for span in self.tracks.get(GESTURE["face"], []):
            model = gesture_model(self.performer.fits, span.drive.name) if isinstance(span.drive, Gesture) else None
            spans += [span] * (isinstance(model, Talk) and model.beats is not None)
        return sorted((span.start, span.end + TIMING.arm) for span in spans)

    def gesturing(self, first: float, last: float) -> bool:
        return any(start <= last and first < end for start, end in self.gestures)

    def requests(self, part: str) -> list[float]:
        """When a pose is asked for, or a change of one."""
        return [max(span.start, _OPENING) for span in self.tracks.get(IDLE[part], [])]

    @cached_property
    def leans(self) -> list[float]:
        """When a clip sets the spine otherwise than it was."""
        spans = self.tracks.get("spine", [])
        turns = [held(self.performer, span, "spine") for span in spans]
        return [span.start for span, was, now in zip(spans[1:], turns, turns[1:]) if not np.allclose(was, now)]

    def asked(self, part: str, since: float, time: float) -> IdlePose | None:
        """The pose that has been asked for in a rest which began at `since`."""
        span = latest(self.tracks.get(IDLE[part], []), time)
        if span and span.end > since and time >= _OPENING and isinstance(span.drive, IdleChoice):
            return self.repertoire.poses.get(span.drive.name)
        return None

    def refuse(self, part: str, time: float) -> None:
        """Says that what was asked for at this time cannot be done."""
        span = latest(self.tracks.get(IDLE[part], []), time)
        if span and time < span.end and isinstance(span.drive, IdleChoice):
            cause = "does not fit its body, its clothes or the furniture there, or those limbs are busy"
            warn(f"{self.surroundings.name} keeps to another pose: '{span.drive.name}' {cause}", span.drive.source)

    def style(self, time: float) -> Style:
        return style_at(self.performer, self._manners, time)

    @cached_property
    def _manners(self) -> Tracks:
        return {channel: spans for channel, spans in self.tracks.items() if channel.startswith(MANNER)}

    def spot(self, rest: Rest, time: float) -> Spot:
        """At a time in a rest. A sitter's room is looked at once; someone standing may find new neighbours."""
        time = max(time, min(rest.start + _FLAT, rest.end), 0.0)
        bouts = sum(start < time for start, _ in self.motion.bouts)
        seat, spine = (latest(self.tracks.get(channel, []), time) for channel in (position_of("hips"), "spine"))
        key = rest.posture, bouts, id(seat), id(spine), 0 if rest.posture == SITTING else time // 4
        if key not in self._spots:
            self._spots[key] = self._spot(rest.posture, time)
        return self._spots[key]

    def _spot(self, posture: str, time: float) -> Spot:
        index = min(int(np.searchsorted(self.motion.times, time)), len(self.motion.times) - 1)
        root, heading, feet = self.motion.course[:3, index], float(self.motion.course[3, index]), {}
        for side, path in self.motion.feet.items():
            x, _, z = vec.turn(path.ankle[:, index] - root, -heading).tolist()
            yaw = curves.wrap_angle(float(quat.twist_angle(path.rotation[:, index], vec.Y)) - heading)
            feet[side] = Footprint(x, z, float(yaw))
        room, seat = self.surroundings.room(time, root, heading), self._seat(time) if posture == SITTING else None
        return Spot(
            self.performer, posture, root, heading, room, feet, seat, trunk_at(self.performer, self.tracks, time)
        )

    def _seat(self, time: float) -> Array | None:
        span = latest(self.tracks.get(position_of("hips"), []), time)
        if span is None or not isinstance(span.drive, Move):
            return None
        place = vec.column(span.drive.target.position)
        if span.drive.target.frame != WORLD:
            return place
        position, heading = self.root(np.array([span.end]))  # since when it has gone with the root
        return vec.turn(place - position, -heading)


def rest_at(rests: Sequence[Rest], time: float) -> Rest | None:
    return next((rest for rest in rests if rest.start - 1e-6 <= time < rest.end), None)
