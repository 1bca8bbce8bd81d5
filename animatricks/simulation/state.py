"""All that changes while a scene is staged, and planning against it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial

from animatricks.core.errors import AnimatricksError, NoPlanError
from animatricks.core.lookups import noting
from animatricks.core.maths import Vec3
from animatricks.planning import Action, Fact, Plan, Planner, State, format_term
from animatricks.scene import Event, Scene, Trigger, clock
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.checkpoints import KEPT, Checkpoint
from animatricks.simulation.distances import Distances
from animatricks.simulation.groups.group import Group, is_joining
from animatricks.simulation.locked import Locked, with_delta, without
from animatricks.simulation.names import ABSENT, ENGAGES, ENTER, LEAVE, REACT
from animatricks.simulation.opening.repertoire import Repertoire
from animatricks.simulation.performance import Pushed, WorldDelta
from animatricks.simulation.plan_choice import choose_plan
from animatricks.simulation.postures import reach_facts
from animatricks.simulation.references import References
from animatricks.simulation.reservations import Kept, far_along, follow_facts, kept_for_locks, say_if_full
from animatricks.simulation.roster import Roster
from animatricks.simulation.traffic.doorways import bound_for
from animatricks.world import People, Reservations, World, leaving, person_after
from animatricks.world.walking import walking_distance


@dataclass(eq=False)
class Simulation:
    """Its clock starts with the lead-in. Characters are keyed by their names in lower case."""

    scene: Scene
    repertoire: Repertoire
    seed: int
    take: int
    world: World
    facts: State
    references: References
    events: list[Event]  # still to come
    agents: Roster = field(default_factory=Roster, metadata=KEPT)
    people: People = field(default_factory=People)  # the agents, and heroes
    past_events: list[Event] = field(default_factory=list)
    unanswered: list[Event] = field(default_factory=list)  # they have happened, and nobody has had a plan for them
    watched: list[Trigger] = field(default_factory=list)  # what cues wait for
    happened: dict[Trigger, float] = field(default_factory=dict)
    called: dict[int, float] = field(default_factory=dict)  # when each thread was begun, by its first serial
    pressed: tuple[str, ...] = ()  # those who are trying out a way through someone who is to leave
    locked: Mapping[str, Locked] = field(default_factory=dict)
    deltas: list[WorldDelta] = field(default_factory=list)  # of the locked, and still to come
    reservations: Reservations = field(default_factory=dict)
    is_live: bool = False  # it has no end, and a goal that fails is given up
    failures: list[tuple[float, AnimatricksError]] = field(default_factory=list)  # of those goals, in order
    punctual_from: float = 0  # the first serial of the directives that must meet their times
    groups: list[Group] = field(default_factory=list)
    rescheduled: set[str] = field(default_factory=set, metadata=KEPT)  # agents whose next turn may have moved
    stuck: set[str] = field(default_factory=set)  # every agent that is idle with something left to do, and maybe others

    @property
    def planner(self) -> Planner:
        return self.repertoire.planner

    @property
    def end(self) -> float:
        return math.inf if self.is_live else self.written_end

    @property
    def written_end(self) -> float:
        return self.scene.lead_in + (self.scene.duration or math.inf)

    @property
    def has_time_to_fill(self) -> bool:
        """Whether background work goes on. Otherwise the scene is over when everyone has done as they were told."""
        return self.is_live or bool(self.scene.duration)

    @cached_property
    def spelt(self) -> dict[str, str]:
        scene = self.scene
        return {name.lower(): name for name in (*scene.objects, *scene.locations, *scene.areas, *scene.characters)}

    @property
    def travellers(self) -> list[str]:
        """Those who may be out of the scene."""
        return [*(str(fact[1]) for fact in self.facts.matching(ABSENT)), *self.locked]

    def is_away(self, key: str, now: float) -> bool:
        return key not in self.people or self.people[key].track.in_sight_from(now) > now

    def all_goals(self) -> Iterator[Goal]:
        return (goal for agent in self.agents.values() for goal in agent.all_goals())

    def checkpoint(self) -> Callable[[], None]:
        """Calling the result puts everything back as it is now."""
        return partial(self._restore, self._saved(x for agent in self.agents.values() for x in agent.records()))

    def trial(self, *in_hand: Agent) -> Callable[[], None]:
        """A checkpoint within one turn. It saves these agents, those in groups, and others as they are looked up."""
        saved = self._saved(())
        self.agents.save_in(saved, (*in_hand, *(member.agent for group in self.groups for member in group.members)))
        return partial(self._restore, saved)

    def _saved(self, records: Iterable[object]) -> Checkpoint:
        members = (member for group in self.groups for member in group.members)
        return Checkpoint([self, self.references, *self.groups, *members, *records])

    def _restore(self, saved: Checkpoint) -> None:
        agents = [self.agents[each.key] for each in saved if isinstance(each, Agent)]  # so other trials save them first
        saved.restore()
        self.rescheduled.update(agent.key for agent in agents)

    def admit(self, agent: Agent) -> None:
        agent.rescheduled = self.rescheduled
        self.agents.add(agent)
        self.rescheduled.add(agent.key)

    def sleepers(self) -> list[Agent]:
        """Those who are idle with something left to do."""
        agents = (self.agents[key] for key in sorted(self.stuck | self.rescheduled))
        found = [each for each in agents if each.is_stuck]
        self.stuck = {each.key for each in found}
        return found

    def forget(self, agent: Agent, time: float) -> None:
        """Drop what only a lock would need of an agent's doings before that time."""
        agent.forget(time)
        self.reservations = {thing: tuple(x for x in own if x.until > time) for thing, own in self.reservations.items()}

    def seen_by(self, agent: Agent, now: float) -> World:
        people = self.people.others(agent.key, now)
        here = frozenset(str(fact[2]) for fact in self.facts.matching("at", agent.key))
        return self.world.but(
            people=people,
            reservations=self.reservations,
            actor=agent.key,
            here=here,
            bound_for=lambda name: bound_for(self.agents.get(name)),
            is_way_wanted=partial(self._is_way_wanted, agent),
            now=now,
            until=self.end + 1,
        ).under(agent.state.root[0])

    def _is_way_wanted(self, agent: Agent, way: str, by: float) -> bool:
        for other in (each for each in self.agents.values() if each is not agent):
            action = ENTER if (ABSENT, other.key) in self.facts else LEAVE
            timed = (thread.goals[0] for thread in other.threads if thread.cue.time is not None)
            for goal in (*other.goals[:2], *timed):
                is_due = goal.verb and goal.verb.action == action and max(goal.at or 0.0, other.state.time) < by
                if is_due and goal.task and goal.task[2:] in ((), (way,)):
                    return True
        return False

    def show(self, agent: Agent, began: float) -> None:
        """Let the others know of its latest action."""
        person = person_after(agent.state, began, self.people.get(agent.key))
        # Where someone gets to after the shot is over is in nobody's way.
        self.people[agent.key] = leaving(person, self.end + 1) if person.track.end > self.end + 1 else person

    def arguments_of(self, action: Action) -> tuple[str | float, ...]:
        """After the actor, as the timeline spells them."""
        return tuple(
            self.spelt.get(arg, arg) if isinstance(arg, str) else format_term(arg) if isinstance(arg, tuple) else arg
            for arg in action.args[1:]
        )

    def defines(self, task: Fact) -> bool:
        return self.planner.defines(task)

    def choose(self, agent: Agent, goal: Goal, facts: State | None = None) -> tuple[Fact, Plan]:
        """The task with its references settled, and its plan. Distances are from where the character now is."""
        assert goal.task is not None
        here = agent.state.root[0]
        facts = (self.facts if facts is None else facts).with_computed(
            Distances(self.scene, self.world, agent.key, here)
        )
        facts = facts.changed(near) if (near := reach_facts(self.world, agent.key, agent.state)) else facts

        now = max(agent.free_at, agent.state.time)
        if away := {key for key in self.travellers if key != agent.key and self.is_away(key, now)}:
            facts = without(facts, away)
        kept, reserved = kept_for_locks(self, agent, now)
        told = [*reserved, *far_along(self, agent), *self._pair_facts(goal)]
        facts = facts.changed(told) if told else facts
        allowed = without(facts, kept) if kept else facts

        def plan(task: Fact) -> Plan:
            choose = partial(
                choose_plan,
                self.planner,
                task=task,
                take=goal.take,
                agent=agent.name,
                text=goal.text,
                source=goal.source,
            )
            try:
                return choose(allowed)
            except NoPlanError as refusal:
                if any(item in self.reservations for item in task):
                    say_if_full(self, self.seen_by(agent, now), task, allowed, choose, refusal)
                return self._despite_locks(refusal, task, kept, facts, choose)

        with noting(agent.queries):
            return self.references.settled(goal.task, self.world, here, plan)

    def _pair_facts(self, goal: Goal) -> tuple[Fact, ...]:
        """There are none for someone who joins a group, or is in one already."""
        facts = self.repertoire.pair_facts
        return () if not facts or is_joining(goal) or any(group.member(goal) for group in self.groups) else facts

    def is_group_step(self, action: Action, facts: State | None = None) -> bool:
        """Whether it is played as a group's activity, and not by an A2A definition."""
        if action.name in self.repertoire.scripted:
            engaged = (self.facts if facts is None else facts).matching(ENGAGES)
            return not any(fact[1] == action.args[0] and fact[2] in action.args for fact in engaged)
        return action.name in self.repertoire.activities

    def _despite_locks(
        self, refusal: NoPlanError, task: Fact, kept: Kept, facts: State, choose: Callable[[State], Plan]
    ) -> Plan:
        """A plan that only looks or points at what is kept for the locked, or else the refusal, naming them."""
        wanted = [item for item in task[1:] if item in kept]
        with suppress(NoPlanError):
            if kept:
                found = choose(facts)
                changing = (action for action in found.actions if self.planner.apply(facts, action) != facts)
                if not (wanted := [item for action in changing for item in action.args if item in kept]):
                    return found
        if wanted:
            claim, thing = kept[str(wanted[0])], self.spelt.get(str(wanted[0]), wanted[0])
            owner, since = self.spelt[claim.holder], clock(max(claim.start - self.scene.lead_in, 0))
            refusal.cause += f": {owner} is locked, and has {thing} from {since}"
            refusal.remedy = f"Use something else, or unlock {owner} with `animatricks retake`."
        elif fixed := [self.spelt[str(item)] for item in task[2:] if item in self.locked]:
            refusal.remedy += f"\n  {fixed[0]} is locked, and can take no new part: see `animatricks retake`."
        raise refusal

    def apply(self, agent: Agent, action: Action) -> State | None:
        """The facts after a step, or None if it cannot be taken now."""
        if (after := self.planner.apply(self.facts, action)) is not None:
            return after
        measured = Distances(self.scene, self.world, agent.key, agent.state.root[0])  # an operator may test them
        after = self.planner.apply(self.facts.with_computed(measured), action)
        return None if after is None else after.with_computed(None)

    def plan_if_any(self, agent: Agent, goal: Goal, facts: State | None = None) -> Plan | None:
        if goal.task is None or not (self.defines(goal.task) or str(goal.task[0]).startswith("!")):
            return None
        meant = dict(self.references.meant)
        try:
            return self.choose(agent, goal, facts)[1]
        except NoPlanError:
            return None
        finally:
            self.references.meant = meant

    def move_things(self, world: World, names: Iterable[str], now: float, by: Agent) -> None:
        placed = {name: None if name in world.carried else world.places[name] for name in sorted(names)}
        carts = (x for x in world.pushed if x not in self.world.pushed)
        pushed = tuple(Pushed(tuple(map(tuple, x.points.T.round(3).tolist())), x.bulk) for x in carts)
        by.deltas += [WorldDelta(now, placed=placed, pushed=pushed)] if placed else []
        self.world = world

    def replay(self) -> None:
        """The next of what locked characters did. The end of a claim changes no fact, and is a new chance too."""
        delta = self.deltas.pop(0)
        self.world = with_delta(self.world, delta)
        for agent in self.sleepers():
            if agent.refusal and not agent.blockers:
                agent.wake(delta.time)
        self.change(self.facts.changed(delta.added, delta.deleted), delta.time)

    def change(self, facts: State, now: float, by: Agent | None = None) -> None:
        """New facts are a new chance for whoever is stuck, and for the events that still call for someone."""
        before, self.facts = self.facts, facts
        if facts != before:
            added, deleted = tuple(facts.since(before)), tuple(before.since(facts))
            if by:
                by.deltas.append(WorldDelta(now, added, deleted))
            follow_facts(self, (*deleted, *added), now)
            for agent in self.sleepers():
                if not agent.blockers and (agent.goals or agent.reactions):
                    agent.wake(now)
        self.unanswered = [event for event in self.unanswered if event.fact in facts and not self._offer(event, now)]

    def _how_far(self, agent: Agent, place: Vec3) -> float:
        here = agent.state.root[0]
        return max(math.dist(here, place), walking_distance(self.world, here, place))

    def _offer(self, event: Event, now: float) -> bool:
        """Give the event to the nearest character who can do something about it, if there is one."""
        places = [self.world.places[name].position for name in map(str, event.fact[1:]) if name in self.world.places]
        for agent in sorted(self.agents.values(), key=lambda x: self._how_far(x, places[0]) if places else 0):
            goal = Goal(event.text, event.source, (f"{REACT}{event.fact[0]}", agent.key, *event.fact[1:]), "reaction")
            if agent.state.is_present and self.plan_if_any(agent, goal):
                agent.alert(goal, now)
                agent.wake(now)
                return True
        return False
