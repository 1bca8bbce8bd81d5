"""The agents by key, and what is kept up to date about them so that a step need not go through them all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from weakref import WeakSet

from animatricks.planning import Term
from animatricks.simulation.agent import Agent
from animatricks.simulation.checkpoints import Checkpoint


class Roster(Mapping[str, Agent]):
    """In the order of their keys. Whoever is looked up may be about to change, so the open trials save it first."""

    def __init__(self) -> None:
        self._agents: dict[str, Agent] = {}
        self._trials = WeakSet[Checkpoint]()  # one is over when nothing can go back to it
        self._mentions: dict[str, set[Term]] = {}
        self._needs = Counter[Term]()  # how many agents' directives have each name still to use

    def __getitem__(self, key: str) -> Agent:
        agent = self._agents[key]
        for trial in self._trials or ():
            if agent not in trial:
                trial.add(agent.records())
        return agent

    def __iter__(self) -> Iterator[str]:
        return iter(self._agents)

    def __len__(self) -> int:
        return len(self._agents)

    def __contains__(self, key: object) -> bool:
        return key in self._agents

    def add(self, agent: Agent) -> None:
        self._agents[agent.key] = agent
        self._agents = dict(sorted(self._agents.items()))

    def save_in(self, trial: Checkpoint, in_hand: Iterable[Agent]) -> None:
        """These now, and the others as they are looked up."""
        self._trials.add(trial)
        for agent in in_hand:
            self[agent.key]

    def recount(self, keys: Iterable[str]) -> None:
        """Of agents whose goals may have changed."""
        for key in keys:
            goals = (goal for goal in self._agents[key].all_goals() if goal.kind == "directive")
            self._needs.subtract(self._mentions.get(key, ()))
            self._mentions[key] = {name for goal in goals for name in goal.mentions()}
            self._needs.update(self._mentions[key])

    def is_needed(self, name: Term) -> bool:
        """Whether some directive has still to use it, as last counted."""
        return self._needs[name] > 0
