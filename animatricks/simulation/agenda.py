"""The event heap: whose turn comes next."""

from __future__ import annotations

import heapq
import math
from typing import NamedTuple


class AgentTurn(NamedTuple):
    """Of two who are free at once, the one who has stood about for longer goes first, and then the first by name."""

    time: float
    standing_since: float
    agent: str


NEVER = AgentTurn(math.inf, 0.0, "")


class Agenda:
    """One turn for each agent. A turn that has been moved stays in the heap until it comes to the top."""

    def __init__(self) -> None:
        self._heap: list[AgentTurn] = []
        self._booked: dict[str, AgentTurn] = {}

    def book(self, turn: AgentTurn) -> None:
        """In place of that agent's earlier booking. A time of infinity cancels it."""
        if self._booked.get(turn.agent) != turn:
            self._booked[turn.agent] = turn
            if turn.time < math.inf:
                heapq.heappush(self._heap, turn)

    def first(self) -> AgentTurn:
        while self._heap and self._booked[self._heap[0].agent] != self._heap[0]:
            heapq.heappop(self._heap)
        return self._heap[0] if self._heap else NEVER
