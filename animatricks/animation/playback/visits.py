"""A performance whose character is put somewhere else while out of sight. Each visit is solved on its own."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.biped import BipedSolver
from animatricks.animation.locomotion import Footstep
from animatricks.animation.quadruped import QuadrupedSolver
from animatricks.animation.timeline import ROOT_HEADING, ROOT_POSITION, Presence, Span
from animatricks.core.maths import Array, Vec3
from animatricks.core.model.body import RigPose

Solver = BipedSolver | QuadrupedSolver


@dataclass(frozen=True, eq=False)
class VisitsSolver:
    starts: tuple[float, ...]  # of the visits
    solvers: tuple[Solver, ...]

    def _shares(self, times: Array) -> Iterator[tuple[Solver, Array]]:
        parts = np.split(times, np.searchsorted(times, self.starts[1:]))
        return ((solver, own) for solver, own in zip(self.solvers, parts) if len(own))

    def root(self, times: Array) -> tuple[Array, Array]:
        positions, headings = zip(*(solver.root(own) for solver, own in self._shares(times)))
        return np.concatenate(positions, 1), np.concatenate(headings)

    def sample(self, times: Array) -> RigPose:
        poses = [solver.sample(own) for solver, own in self._shares(times)]

        def joined(parts: list[dict[str, Array]]) -> dict[str, Array]:
            """A morph is at rest until the visit that first drives it."""
            rests = [np.zeros(len(pose.heading), np.float32) for pose in poses]
            return {name: np.concatenate([x.get(name, y) for x, y in zip(parts, rests)], -1) for name in parts[-1]}

        return RigPose(
            np.concatenate([pose.root for pose in poses], 1),
            np.concatenate([pose.heading for pose in poses]),
            joined([pose.positions for pose in poses]),
            joined([pose.rotations for pose in poses]),
            joined([pose.morphs for pose in poses]),
        )

    @property
    def steps(self) -> tuple[Footstep, ...]:
        visits = zip(self.solvers, (*self.starts[1:], math.inf))
        return tuple(x for each, end in visits if isinstance(each, BipedSolver) for x in each.steps if x.lift < end)


def by_visit(
    solve: Callable[[Vec3, float, tuple[Span, ...]], Solver], origin: Vec3, heading: float, spans: tuple[Span, ...]
) -> Solver | VisitsSolver:
    """A visit has the spans before it too, for the pose and the grips that they leave, but not their root motion."""
    moves = [
        (span.start, drive.place, drive.heading)
        for span in spans
        if isinstance(drive := span.drive, Presence) and drive.place
    ]
    if not moves:
        return solve(origin, heading, spans)
    moves.insert(0, (-math.inf, origin, heading))
    solvers = []
    for (start, place, facing), end in zip(moves, (*(move[0] for move in moves[1:]), math.inf)):
        own = (span if span.start >= start else _rootless(span) for span in spans if span.start < end)
        solvers.append(solve(place, facing, tuple(span for span in own if span.channels)))
    return VisitsSolver(tuple(move[0] for move in moves), tuple(solvers))


def _rootless(span: Span) -> Span:
    return replace(span, channels=tuple(each for each in span.channels if each not in (ROOT_POSITION, ROOT_HEADING)))
