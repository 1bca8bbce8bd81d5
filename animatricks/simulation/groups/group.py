"""A group: its members, the activity that they share, and the formation in which each has a place reserved."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from animatricks.core.maths import Vec2
from animatricks.library import Activity, Formation
from animatricks.planning import Action, Term
from animatricks.simulation.agent import Agent, Goal
from animatricks.world import SPOT
from animatricks.world.standing import Stand

SAME_GOAL = 0.3  # metres


@dataclass(frozen=True)
class Request:
    """What one character's step asks of an activity."""

    name: str  # the operator
    others: tuple[str, ...] = ()  # keys of characters
    place: str | None = None  # to gather at, or to go to
    seconds: float = 0.0  # 0 where no length is given

    @staticmethod
    def of(action: Action, activity: Activity) -> Request:
        given = dict(zip(activity.arguments, action.args[1:]))
        others, place = given.get("with", ()), given.get("at", given.get("to"))
        seconds = given.get("for", 0.0)
        names = map(str, others if isinstance(others, tuple) else (others,))
        return Request(
            action.name,
            tuple(name for name in names if name + SPOT != place),  # someone whom they go to stays put
            None if place is None else str(place),
            float(seconds) if isinstance(seconds, int | float) else 0.0,
        )

    def action(self, who: str, activity: Activity) -> Action:
        others = self.others if len(self.others) != 1 else self.others[0]
        given: dict[str, Term] = {"with": others, "at": self.place or "", "to": self.place or "", "for": self.seconds}
        return Action(self.name, (who, *(given[each] for each in activity.arguments)))


@dataclass(eq=False)
class Member:
    """Times are None until they come."""

    agent: Agent
    goal: Goal
    is_guest: bool = False  # another member called it in
    is_held_up: bool = False  # it is in a queue only because the place that it wants is in use
    place: Stand | None = None
    seen: tuple[float, Vec2] | None = None  # its latest turn in the group, and where that left it
    due: float | None = None  # when its walk to its place ends
    arrived: float | None = None
    since: float | None = None  # when it began to take part
    led: float | None = None  # when its latest turn in the lead ended
    next_beat: float = 0.0  # the soonest that it attends to the leader again
    next_step: float = 0.0  # the soonest that it steps to its place again
    is_passive: bool = False  # it will stay until something else happens

    @property
    def is_joining(self) -> bool:
        """Whether it was told to join a group that is there already."""
        return is_joining(self.goal)


def is_joining(goal: Goal) -> bool:
    return bool(goal.verb and goal.verb.joins)


@dataclass(eq=False)
class Group:
    name: str  # under which its places are reserved
    request: Request  # the founder's
    activity: Activity
    formation: Formation
    members: list[Member] = field(default_factory=list)  # in the order that they joined
    host: str | None = None  # whom the others come to
    called: set[str] = field(default_factory=set)  # all who are or have been members
    arranged: tuple[str, ...] | None = None  # the members for whom the places were found
    height: float = 0.0  # of the floor that it is on
    head: Stand | None = None  # of a queue
    line: tuple[Vec2, ...] = ()  # that a queue follows, from its head
    began: float | None = None
    is_passive: bool = False  # it has been, for any member who was told to take part
    is_ending: bool = False
    leader: str | None = None
    turn_ends: float = -math.inf
    changed: float = 0.0  # when someone last came, left or moved
    checked: float = -math.inf  # when it last looked for members who have gone

    @staticmethod
    def founded(by: Agent, request: Request, activity: Activity, formation: Formation, now: float) -> Group:
        return Group(f"{by.key}'s {request.name} from {now}", request, activity, formation)

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(member.agent.key for member in self.members)

    @property
    def is_queue(self) -> bool:
        return self.formation.order == "arrival"

    def member(self, goal: Goal) -> Member | None:
        return next((each for each in self.members if each.goal is goal), None)

    def member_named(self, key: str) -> Member:
        return self.members[self.keys.index(key)]

    def admit(self, member: Member, now: float) -> None:
        self.members.append(member)
        self.called.add(member.agent.key)
        self.changed = now


def queue_at(groups: list[Group], spot: Vec2) -> Group | None:
    return next((x for x in groups if x.head and math.dist(x.head.position, spot) < SAME_GOAL), None)


def ahead_in_queue(groups: list[Group], agent: Agent, spot: Vec2) -> list[Agent]:
    """Those who have waited longer for the same place, the longest first."""
    group = queue_at(groups, spot)
    waiting = [x.agent for x in group.members if not x.is_held_up or x.agent.hold_up] if group else []
    return waiting[: waiting.index(agent)] if agent in waiting else waiting
