"""Which phone `the phone` is."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Vec3
from animatricks.planning import Fact, Plan, Term
from animatricks.scene import Reference
from animatricks.world import World
from animatricks.world.walking import walking_distance

_MOST_TRIED = 60


@dataclass(eq=False)
class References:
    said: Mapping[str, Reference]  # by symbol
    homes: Mapping[str, Vec3]  # where each character starts
    meant: dict[str, str] = field(default_factory=dict)  # once settled, so that a later `it` is the same thing

    def may_be(self, symbol: Term, name: Term) -> bool:
        if not isinstance(symbol, str) or symbol not in self.said:
            return symbol == name
        return self.meant.get(symbol, name) == name and name in self.said[symbol].candidates

    def nearest_first(self, symbol: str, world: World, here: Vec3) -> list[str]:
        """What is in hand is nearest of all."""
        if symbol in self.meant:
            return [self.meant[symbol]]
        reference = self.said[symbol]
        centre = self.homes[reference.owner] if reference.owner else here

        def distance(name: str) -> float:
            apart = walking_distance(world, centre, world.places[name].position)
            return apart if name not in world.carried else -1.0 if apart < 0.6 else apart + 100

        return sorted(reference.candidates, key=distance)[: _MOST_TRIED if reference.indefinite else 1]

    def settled(self, task: Fact, world: World, here: Vec3, plan: Callable[[Fact], Plan]) -> tuple[Fact, Plan]:
        """The task with the nearest things that give it a plan, and that plan."""
        symbol = next((item for item in task if isinstance(item, str) and item in self.said), None)
        if symbol is None:
            return task, plan(task)
        refusals = []
        for name in self.nearest_first(symbol, world, here):
            try:
                found = self.settled(tuple(name if item == symbol else item for item in task), world, here, plan)
            except NoPlanError as refusal:
                refusals.append(refusal)
                continue
            self.meant[symbol] = name
            return found
        raise refusals[0]
