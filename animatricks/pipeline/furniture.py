"""Where the furniture is through a shot, and which of it comes within reach of someone's arms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import maximum_filter1d

from animatricks.animation.biped import AVOIDANCE_RANGE, AVOIDANCE_RATE, ArmObstacle
from animatricks.animation.idling import Obstacle, Surroundings
from animatricks.animation.ik import root_frame
from animatricks.animation.playback import solver_for
from animatricks.animation.timeline import ROOT, Span
from animatricks.core.maths import Array, vec
from animatricks.core.model.body import BIPED, Body
from animatricks.pipeline.surroundings import others_in, props_at_rest
from animatricks.simulation import Staged
from animatricks.world.attachments import Carrier, SceneGraph

_REACH = 2.2  # arms from the root to a fingertip, with a lean
_GLANCES = 8  # one time in so many is enough to tell what is near


@dataclass(frozen=True, eq=False)
class Furniture:
    times: Array  # at AVOIDANCE_RATE, from a little before the shot to a little after it
    solids: list[ArmObstacle]
    middles: Array  # (2, N) of a circle on the floor that each never leaves
    radii: Array  # (N,)
    surroundings: Surroundings  # of nobody in particular
    graph: SceneGraph  # which knows only the roots that move furniture

    def around(self, actor: str) -> Surroundings:
        return replace(self.surroundings, name=actor)

    def near(self, body: Body, root: Array) -> tuple[Array, list[ArmObstacle]]:
        """The times at which any is near a root that is at (3, T) at all the times, and those that ever are."""
        if body.plan is not BIPED:
            return self.times[:0], []
        apart = vec.length(root[::2, ::_GLANCES, None] - self.middles[:, None])
        is_near = apart < self.radii + _REACH * body.arm
        during = np.repeat(is_near.any(1), _GLANCES)[: len(self.times)]
        index = np.flatnonzero(maximum_filter1d(during, 2 * round(AVOIDANCE_RANGE * AVOIDANCE_RATE + _GLANCES) + 1))
        solids = (self.solids[each] for each in np.flatnonzero(is_near.any(0)))
        return self.times[index], [solid.at(index) for solid in solids]


def furniture_of(
    staged: Staged, seconds: float, given: Mapping[str, Carrier], locked: Mapping[str, tuple[Span, ...]]
) -> Furniture:
    """All but props and what a hand carries. `given` are the carriers of the locked, and `locked` their spans."""
    margin = round(2 * AVOIDANCE_RANGE * AVOIDANCE_RATE)
    times = staged.lead_in + np.arange(-margin, round(seconds * AVOIDANCE_RATE) + margin) / AVOIDANCE_RATE
    times, world, roots = times[times >= 0], staged.world, dict(given)
    graph = SceneGraph.of(world, {each.actor: each.spans for each in staged.performances.values()}, roots)
    solids, circles = [], []
    for name, thing in world.things.items():
        if thing.spec.portable or any(socket != ROOT for _, socket in graph.bearers(name)):
            continue
        roots |= {actor: _root_of(staged, actor, times) for actor, _ in graph.bearers(name) if actor not in roots}
        frame = graph.path(name, times)
        solids.append(ArmObstacle(frame, thing.boxes))
        radius = vec.length(np.abs(thing.bounds).max(0)[::2]) + vec.length(frame[0] - frame[0][:, :1]).max()
        circles.append((*frame[0][::2, 0], radius))
    x, z, radii = np.reshape(circles, (-1, 3)).T
    props = list(props_at_rest(graph))
    circles += [(*prop.frame[0][::2, 0], vec.length(np.abs(prop.boxes).max((0, 2)))) for prop in props]
    obstacles, bounds = [*(Obstacle(each.frame, each.boxes) for each in solids), *props], np.reshape(circles, (-1, 3)).T
    others = others_in(staged, times[0], times[-1], locked)
    surroundings = Surroundings("", times, obstacles, bounds[:2], bounds[2], others)
    return Furniture(times, solids, np.array([x, z]), radii, surroundings, graph)


def _root_of(staged: Staged, actor: str, times: Array) -> Carrier:
    performance = staged.performances[actor]
    motion = solver_for(staged.performers[actor], performance.origin, performance.heading, performance.spans)
    return Carrier(times, {ROOT: root_frame(*motion.root(times))})
