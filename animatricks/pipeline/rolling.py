"""Solving each character a few seconds at a time, for a live session."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from animatricks.animation.clips import Performer
from animatricks.animation.locomotion import WARM_UP
from animatricks.animation.matching import Match
from animatricks.animation.playback import AnySolver, condensed, continued, solver_for
from animatricks.animation.timeline import Span
from animatricks.core.errors import NoPlanError, warn
from animatricks.core.maths import Array
from animatricks.core.model.shot import Entity, at_frames
from animatricks.pipeline.baking import Solve, check_reaches, sampled
from animatricks.pipeline.furniture import Furniture
from animatricks.simulation import Performance
from animatricks.world.attachments import Carrier


@dataclass(frozen=True, eq=False)
class _Solved:
    spans: tuple[Span, ...]
    motion: AnySolver
    frames: range  # of the session
    entity: Entity
    carrier: Carrier
    match: Match | None


class RollingSolver:
    """A character is solved again only when its spans have changed or its frames run out."""

    def __init__(self, settled: float) -> None:
        """Nothing changes within `settled` seconds of a block's start, so the steps begun by then are kept."""
        self._settled = settled
        self._latest: dict[str, _Solved] = {}

    def for_block(self, first: int, length: int) -> Solve:
        """For a bake that begins at this frame of the session, and of which only so many frames will be used."""
        return partial(self._solve, range(first, first + length))

    def _solve(
        self,
        needed: range,
        performer: Performer,
        performance: Performance,
        times: Array,
        probes: list[float],
        furniture: Furniture,
    ) -> tuple[Entity, Carrier]:
        old, now = self._latest.get(performance.actor), float(times[0])
        if old and old.spans == performance.spans and needed[-1] in old.frames:
            offset = needed.start - old.frames.start
            return at_frames(old.entity, range(offset, offset + len(times))), old.carrier
        written = performance.origin, performance.heading, performance.spans
        surroundings = furniture.around(performance.actor)
        if old is None:
            motion = solver_for(performer, *written, surroundings=surroundings)
        else:
            recent = condensed(performer, *written, since) if (since := now - WARM_UP) > 0 else written
            motion = continued(old.motion, now + self._settled, performer, *recent, surroundings)
        shown = old.match if old else None
        entity, carrier, match = sampled(motion, performer, performance, times, probes, furniture, shown)
        try:
            check_reaches(performance, carrier, performer.body, match, now)
        except NoPlanError as miss:
            warn(miss.cause, miss.source)
        frames = range(needed.start, needed.start + len(times))
        self._latest[performance.actor] = _Solved(performance.spans, motion, frames, entity, carrier, match)
        return entity, carrier
