"""Driving the scheduler with no end in view, and taking directions on the way.

The solver needs to know what comes next, so the simulation runs ahead of what has been shown. A direction takes it
back to a checkpoint at the present. It is deterministic, so all that it does again up to then is as it was.
"""

from __future__ import annotations

from collections.abc import Callable

from animatricks.core.errors import NoPlanError, Source, warn
from animatricks.scene import Direction
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.scheduler import Scheduler, Staged

_CHECKPOINTS = 0.25  # seconds apart


class Session:
    """Times are on the simulation's clock."""

    def __init__(self, scheduler: Scheduler, start: float) -> None:
        self._scheduler, self._sim = scheduler, scheduler.sim
        scheduler.rehearse(0)
        scheduler.advance(start)
        self._checkpoints = [(start, scheduler.checkpoint())]
        self._told: set[str] = set()  # the warnings that have been given
        self._refusals: list[NoPlanError] = []  # that have been looked into
        self._reported = 0  # of the failures

    def staged(self) -> Staged:
        return self._scheduler.staged()

    def run_ahead(self, now: float, until: float) -> None:
        """No direction will come for a time before `now`."""
        while (time := (self._checkpoints[-1][0] // _CHECKPOINTS + 1) * _CHECKPOINTS) < until + _CHECKPOINTS - 1e-6:
            self._scheduler.advance(time)
            self._checkpoints.append((time, self._scheduler.checkpoint()))
        while len(self._checkpoints) > 1 and self._checkpoints[1][0] <= now:
            self._checkpoints.pop(0)

    def submit(self, direction: Direction, now: float, until: float) -> None:
        """And run ahead. If it cannot be carried out, this raises an error and nothing has changed."""
        before = self._checkpoints
        try:
            _latest(before, now)()
            self._scheduler.advance(now)
            self._scheduler.submit(direction, now)
            self._checkpoints = [(now, self._scheduler.checkpoint())]
            self.run_ahead(now, until)
            self._check(direction)
        except BaseException:
            self._checkpoints = before
            before[-1][1]()
            raise

    def _check(self, direction: Direction) -> None:
        """As far as it has been run. A goal that has not had its turn yet must at least have a plan."""
        sim = self._sim

        def is_its_own(source: Source | None) -> bool:
            return source is not None and source.file == direction.source.file

        for _, error in sim.failures[self._reported :]:
            if is_its_own(error.source):
                raise error
        for agent in (sim.agents[name.lower()] for name in direction.directives):
            if agent.refusal and is_its_own(agent.refusal.source) and self._waits_in_vain(agent, agent.goals[0]):
                raise agent.refusal
            waiting = (*agent.goals, *(goal for thread in agent.threads for goal in thread.goals))
            first = next((x for x in waiting if x.directive is direction.directives[agent.name][0]), None)
            is_next = first and first.task and first.plan is None and first.directive and not first.directive.cue
            if first and is_next and not sim.plan_if_any(agent, first) and self._waits_in_vain(agent, first):
                sim.choose(agent, first)  # for its error

    def _waits_in_vain(self, agent: Agent, goal: Goal) -> bool:
        """Nobody has anything left to do, or what it lacks was never there and nobody is about to see to it."""
        sim = self._sim
        others = [each for each in sim.agents.values() if each is not agent]
        is_all_quiet = not (sim.events or any(each.threads or not each.idle for each in others))
        if agent.refusal and (agent.blockers or is_all_quiet):
            return True
        named = set((goal.task or ())[1:]) - {agent.key}
        is_helped = any(x.kind == "directive" and named & x.mentions() for each in others for x in each.goals)
        return not is_helped and not sim.plan_if_any(agent, goal, self._scheduler.opening_state)

    def report(self, now: float) -> None:
        """Warn of what has gone wrong by now. A session goes on where a bake would stop."""
        sim = self._sim
        failed = [error for time, error in sim.failures[self._reported :] if time <= now]
        self._reported += len(failed)
        refused = [(x, x.refusal) for x in sim.agents.values() if x.refusal and x.free_at <= now]
        stuck = [error for x, error in refused if error not in self._refusals and self._waits_in_vain(x, x.goals[0])]
        self._refusals = [error for _, error in refused]
        said = [(error.cause, error.source) for error in (*failed, *stuck)]
        said += [(f"nobody can react to '{x.text}'", x.source) for x in sim.unanswered if x.time <= now]
        for cause, source in said:
            if f"{source}{cause}" not in self._told:
                self._told.add(f"{source}{cause}")
                warn(cause, source)


def _latest(checkpoints: list[tuple[float, Callable[[], None]]], now: float) -> Callable[[], None]:
    return next(restore for time, restore in reversed(checkpoints) if time <= now)
