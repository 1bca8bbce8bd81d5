"""One character's turn: plan its goal, take the goal's next step, or find it something to do."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from animatricks.a2a import keep_hold_of
from animatricks.animation.anims import Seq, Wait
from animatricks.core.errors import InputError, NoPlanError, warn
from animatricks.planning import Action, Fact, Plan, State, format_term
from animatricks.scene import Cue
from animatricks.simulation.action_layout import Attempt
from animatricks.simulation.agent import Agent, CuedGoals, Goal
from animatricks.simulation.groups import membership
from animatricks.simulation.groups.turns import take_part
from animatricks.simulation.interruptions import cues, interruptions, joining, overlays, resuming
from animatricks.simulation.interruptions.breaking import is_broken_off
from animatricks.simulation.manners import mannered
from animatricks.simulation.names import BUSY_WITH, CARRY_ON, GIVE_UP, RESUME, SECONDS
from animatricks.simulation.opening.cast import chance
from animatricks.simulation.plan_choice import tasks_in
from animatricks.simulation.postures import arrival
from animatricks.simulation.presence import is_held_back
from animatricks.simulation.riding import ridden_for
from animatricks.simulation.state import Simulation
from animatricks.simulation.state_machines.driving import must_wait
from animatricks.simulation.status import Acting
from animatricks.simulation.traffic.avoidance import Yielding, act

_MOST_REPLANS = 20
_ROUNDS = 7  # distinct plans that background work chooses among
_FIRST_STINT = 0.1, 0.2, 10.0  # shares of the time left, and the most seconds, before background work first gives way
_LEAST_RIDE = 1.5  # seconds; less than this is not worth setting a seat going again
_POLL = 0.5  # seconds
_SHORTEST_ROUND = 0.3  # seconds; a goal that lasts rests between rounds that are shorter
_ANOTHER_ROUND = 0.6  # the share of the last round's time that must be left for another
_BETWEEN_ROUNDS = 0.01  # seconds, so that time passes even if a round of background work takes none
_CATCHING_UP = 0.1  # seconds of its leader's walk that may be left when a follower counts it as over


@dataclass(eq=False)
class Late(Exception):
    """A timed directive's own action cannot start until after its time."""

    agent: Agent
    goal: Goal
    time: float


def take_turn(sim: Simulation, agent: Agent, now: float) -> Yielding[None]:
    if not _may_go_on(sim, agent, now):
        return
    goal = agent.goals[0] if agent.goals else None
    if interruptions.engaged_by(sim, agent) and not (goal and goal.kind == "attending"):
        agent.retry_at(max(agent.state.time, now + _POLL / 2))
    elif goal is None:
        _carry_on(sim, agent, now)
    elif is_held_back(sim, agent, goal, now):
        return
    elif goal.directive and goal.directive.mood:
        agent.take_on(goal.directive.mood, now)
        agent.goals.remove(goal)
    elif goal.anim is not None:
        yield from _start(sim, agent, Attempt(goal, goal.anim, goal.name), now)
    elif goal.steps is None:
        _plan(sim, agent, goal, now)
    elif not goal.steps:
        _finish(sim, agent, goal, now)
    elif goal.verb and goal.verb.ongoing and goal.began is not None and now >= cues.deadline(sim, goal):
        _wind_up(sim, agent, goal, now)
    else:
        yield from _step(sim, agent, goal, goal.steps[0], now)


def _may_go_on(sim: Simulation, agent: Agent, now: float) -> bool:
    """Before its action is over, it goes on with its goals only if that is broken off, or the next can overlap it."""
    if agent.is_called_off:
        return is_broken_off(sim, agent, now)
    if isinstance(agent.status, Acting) and agent.state.time > now + 1e-9:
        return joining.leads_on(sim, agent, now)
    return True


def _step(sim: Simulation, agent: Agent, goal: Goal, action: Action, now: float) -> Yielding[None]:
    if resuming.goes_back_first(sim, agent, goal):
        return
    action, after = resuming.step_from_here(sim, agent, goal, action)
    if after is None:
        if goal.next_is_done(sim.planner, sim.facts):
            goal.advance(sim.planner)
        else:
            goal.steps, goal.attempts = None, goal.attempts + 1  # someone has changed what the plan counted on
    elif action.internal:
        before = sim.facts  # which change if someone breaks off to attend
        if interruptions.engage(sim, agent, goal, after, now):
            cues.announce(sim, goal, goal.done, now, now)
            goal.advance(sim.planner)
            after = after if sim.facts is before else sim.facts.changed(after.since(before), before.since(after))
            sim.change(after, now, agent)
    elif sim.is_group_step(action):
        yield from _share(sim, agent, goal, action, now)
    elif (partner := interruptions.still_attending(sim, agent)) and partner.key in action.args:
        agent.retry_at(max(partner.free_at, now) + 1e-6)
    elif must_wait(sim, agent, goal, after):
        agent.retry_at(now + _POLL / 2)
    elif _is_done_by_riding(sim, agent, goal, action):
        cues.announce(sim, goal, goal.done, now, now)
        goal.advance(sim.planner)
        sim.change(after, now, agent)
    else:
        yield from _start(sim, agent, _attempt(sim, agent, goal, action, after), now)


def _is_done_by_riding(sim: Simulation, agent: Agent, goal: Goal, action: Action) -> bool:
    """A ride counts towards the same action of its own, which is left with the rest of its seconds."""
    if not (ridden := ridden_for(sim, agent, action, goal.round_began)):
        return False
    given = dict(zip(sim.repertoire.program.parameters(action.name, len(action.args) - 1), action.args[1:]))
    seconds = given.get(SECONDS)
    if isinstance(seconds, int | float) and seconds - ridden > _LEAST_RIDE:
        goal.left = action.name, min(seconds - ridden, goal.left[1] if goal.left else math.inf)
        return False
    goal.left = None
    return True


def _share(sim: Simulation, agent: Agent, goal: Goal, action: Action, now: float) -> Yielding[None]:
    if agent.state.time > now + 1e-9:
        agent.retry_at(agent.state.time)
        return
    time = goal.at
    yield from take_part(sim, agent, goal, action, now)
    _check_punctual(sim, agent, goal, time, now)


def _start(sim: Simulation, agent: Agent, attempt: Attempt, now: float) -> Yielding[None]:
    goal = attempt.goal
    is_timed = goal.at is not None and (goal.anim is not None or goal.done == goal.own)
    if is_timed and now < (goal.at or 0.0):
        agent.retry_at(goal.at or 0.0)
        return
    is_timed &= agent.state.is_present  # those who are to come in at one time do so in turn
    waited = agent.waited(now)
    time, earlier, is_own = goal.at, agent.under_way, goal.anim is None and goal.done == goal.own
    if agent.state.time > now + 1e-9:
        joining.begin_early(sim, agent, attempt, now)
    else:
        yield from act(sim, agent, attempt, now)
    if agent.under_way and agent.under_way is not earlier and agent.under_way.goal is goal:
        goal.left = None if attempt.seconds else goal.left
        _follow_up(sim, agent, goal, is_own)
    is_hemmed_in = waited > 0 and any(membership.find(sim, each) for each in agent.goals if each is not goal)
    if is_hemmed_in and is_timed and goal.at is None:  # to begin earlier would only take it out of its group sooner
        warn(f"{agent.name} is hemmed in, and begins '{goal.text}' {now - (time or 0.0):.1f} s late", goal.source)
    else:
        _check_punctual(sim, agent, goal, time if is_timed else None, now)


def _check_punctual(sim: Simulation, agent: Agent, goal: Goal, time: float | None, now: float) -> None:
    """After a turn in which the goal's own action, which was due at that time, may have begun."""
    serial = abs(goal.directive.serial if goal.directive else 0)
    is_late = time is not None and goal.at is None and now > time + interruptions.ON_TIME and time <= sim.end
    if is_late and serial >= sim.punctual_from:
        raise Late(agent, replace(goal, at=time), now)


def _follow_up(sim: Simulation, agent: Agent, goal: Goal, is_own: bool) -> None:
    """For an action that has just begun: the gesture that goes with it, and a turn in time to overlap the next."""
    has_gesture = is_own and goal.directive and goal.directive.alongside
    if has_gesture and (end := overlays.play_alongside(sim, agent, goal, agent.actions[-1].start)) > agent.state.time:
        agent.start_action(end)
    elif agent.goals and (time := joining.time_to_look_ahead(agent)) is not None and time < agent.state.time:
        agent.start_action(time)


def _attempt(sim: Simulation, agent: Agent, goal: Goal, action: Action, after: State) -> Attempt:
    if action.args[:1] != (agent.key,):
        cause = f"{format_term(action.task)} is among the actions of {agent.name}, who is not its first argument"
        raise InputError(cause, "An operator's first argument is the character who acts.", goal.source)
    program = sim.repertoire.program
    taken = [str(fact[2]) for fact in after.matching("holding", agent.key) if fact not in sim.facts]
    seconds = None
    if SECONDS in (parameters := program.parameters(action.name, len(action.args) - 1)):
        index = 1 + parameters.index(SECONDS)
        given = goal.left[1] if goal.left and goal.left[0] == action.name else action.args[index]
        action = replace(action, args=(*action.args[:index], given, *action.args[index + 1 :]))
        seconds = float(given) if isinstance(given, int | float) else None
    anim = Seq(
        (program.action(action.name, action.args[1:]), *map(keep_hold_of, taken), *arrival(sim.scene.library, action))
    )
    return Attempt(
        goal, mannered(anim, goal.manner, seconds is None), action.name, sim.arguments_of(action), after, seconds
    )


def _plan(sim: Simulation, agent: Agent, goal: Goal, now: float) -> None:
    if goal.optional and not (goal.task and sim.defines(goal.task)):
        agent.goals.remove(goal)
        return
    overlays.put_in_order(sim, agent, goal, now)
    try:
        if goal.attempts > _MOST_REPLANS:
            cause = f"{agent.name} cannot '{goal.text}': others keep getting in first"
            raise NoPlanError(cause, "Give them separate things to use.", goal.source)
        task, plan = _choose_considerately(sim, agent, goal) if goal.kind == "background" else sim.choose(agent, goal)
    except NoPlanError as refusal:
        if not goal.optional:
            agent.sleep(refusal)  # what is missing may yet be put back, or happen
        elif goal.done and goal.task and goal.task[0] != GIVE_UP:
            interruptions.drop(sim, agent, goal, now)
        else:
            agent.goals.remove(goal)
        return
    goal.begin(plan, sim.facts)
    goal.task, goal.round_began = task, now
    cues.mark(sim, agent, goal, task, plan)
    if goal.kind == "background" and not goal.optional and not goal.attempts:
        _become_background(sim, agent, goal, now)


def _become_background(sim: Simulation, agent: Agent, goal: Goal, now: float) -> None:
    """It takes over from earlier background work, and gives way to later directives after a short stint."""
    agent.working_manner = goal.manner
    later = [each for each in agent.goals[1:] if each.kind == "directive"]
    agent.goals[1:] = [
        x for x in agent.goals[1:] if x.kind == "reaction" or (x.kind == "aside" and x.task and x.task[0] != RESUME)
    ]
    if later:
        low, high, most = _FIRST_STINT
        left = sim.written_end - now if now < sim.written_end else math.inf
        stint = min(left * (low + (high - low) * chance("stint", sim.seed, agent.name)), most)
        agent.threads.append(CuedGoals(Cue("", patient=True), later, max(now, sim.scene.lead_in) + stint))


def _wind_up(sim: Simulation, agent: Agent, goal: Goal, now: float) -> None:
    cues.announce(sim, goal, -1, now, now)
    interruptions.drop(sim, agent, goal, now)


def _finish(sim: Simulation, agent: Agent, goal: Goal, now: float) -> None:
    """End a goal, or if it is to last, give it another round or a rest."""
    now = max(now, agent.state.time)  # a walk is still slowing down
    if goal.at is not None:  # there was nothing to do, so its time passes to whatever follows
        if (following := next((x for x in agent.goals[1:2] if x.directive and not x.directive.cue), None)) is not None:
            following.at = goal.at
        goal.at = None
    goal.began = now if goal.began is None else goal.began
    left, spent = cues.deadline(sim, goal) - now, now - goal.round_began
    if not goal.repeats or left < 1e-6 or _leader_has_stopped(sim, goal, now):
        cues.announce(sim, goal, -1, now, now)
        agent.goals.remove(goal)
        return
    is_endless = left == math.inf and not sim.has_time_to_fill
    if is_endless and goal.directive and goal.directive.until and _nothing_will_change(sim):
        cause = f"{agent.name} would '{goal.text}' for ever"
        raise NoPlanError(cause, "Give someone a directive that brings that about, or the scene a length.", goal.source)
    goal.rounds += 1
    if spent > _SHORTEST_ROUND and left > _ANOTHER_ROUND * spent:
        goal.steps, goal.take = None, goal.take + bool(goal.verb and goal.verb.ongoing)
    else:
        rest = Goal(goal.text, goal.source, None, "background", anim=Wait(min(left, _POLL)), name="wait")
        rest.manner = goal.manner
        agent.goals.insert(0, rest)
        goal.round_began = math.inf if left < math.inf else now + _POLL


def _leader_has_stopped(sim: Simulation, goal: Goal, now: float) -> bool:
    """Whether whoever a verb lasts as long as has nowhere left to go, and its follower has caught up."""
    if goal.directive is None or goal.directive.length or goal.directive.until:
        return False
    seen: list[Goal] = []
    while goal.verb and goal.verb.lasts and goal.task and goal not in seen:
        seen.append(goal)
        leader = str(goal.task[goal.verb.term.index(f"?{goal.verb.lasts}")])
        if sim.people[leader].track.end > min(now, seen[0].round_began) + _CATCHING_UP:
            return False
        if (agent := sim.agents.get(leader)) is None or (agent.idle and not agent.threads):
            return True
        if not agent.goals:
            return False
        goal = agent.goals[0]
    return goal in seen


def _nothing_will_change(sim: Simulation) -> bool:
    def is_waiting(agent: Agent) -> bool:
        present = next((goal for goal in agent.goals if goal.directive), None)
        stuck = present and (cues.deadline(sim, present) == math.inf and present.repeats)
        return (agent.idle or bool(stuck)) and all(cues.cue_time(sim, x.cue) == math.inf for x in agent.threads)

    return not sim.events and all(map(is_waiting, sim.agents.values()))


def _carry_on(sim: Simulation, agent: Agent, now: float) -> None:
    """With time to fill, the domain may have another round of background work."""
    activity = next((fact[2] for fact in sim.facts.matching(BUSY_WITH, agent.key)), "")
    goal = Goal("carry on", None, (f"{CARRY_ON}{activity}", agent.key), "background", manner=agent.working_manner)
    has_time = sim.has_time_to_fill or now < sim.scene.lead_in or any(x.cue.time is not None for x in agent.threads)
    goal.take = sim.take + 2 * agent.rounds + 3
    if _is_varied(sim, agent):
        goal.take = 1 + int(_ROUNDS * chance("round", sim.seed, sim.take, agent.name, agent.rounds))
    plan = None
    if has_time and activity and agent.state.is_present and goal.task and sim.defines(goal.task):
        with suppress(NoPlanError):
            plan = _choose_considerately(sim, agent, goal)[1]
    if plan is None or all(action.internal for action in plan.actions):
        agent.sleep()
        return
    agent.rounds += 1
    # In the timeline, the round belongs to the directive whose task it repeats, or else to the last ongoing one.
    said = sim.scene.characters[agent.name].directives
    tasks = set(tasks_in(plan))
    if repeated := next((x for x in reversed(said) if x.task in tasks or (x.verb and x.verb.ongoing)), None):
        goal.text, goal.source = repeated.text, repeated.source
    goal.begin(plan, sim.facts)
    cues.mark(sim, agent, goal, goal.task or (), plan)
    agent.goals.append(goal)
    agent.retry_at(now + _BETWEEN_ROUNDS)


def _is_varied(sim: Simulation, agent: Agent) -> bool:
    return any(each.shared for each in sim.scene.characters[agent.name].directives)


def _choose_considerately(sim: Simulation, agent: Agent, goal: Goal) -> tuple[Fact, Plan]:
    """With a take of the background work that, if it can, leaves alone the props that directives still need."""
    sim.agents.recount({agent.key, *sim.rescheduled})
    first, meant = goal.take, dict(sim.references.meant)
    for tried in range(_ROUNDS + 1):
        goal.take = 1 + (first - 1 + tried) % _ROUNDS if tried or goal.optional else first
        sim.references.meant = dict(meant)  # a plan that is passed over settles nothing
        task, plan = sim.choose(agent, goal)
        if not _uses_what_is_needed(sim, plan):
            break
    return task, plan


def _uses_what_is_needed(sim: Simulation, plan: Plan) -> bool:
    needed = (sim.world.things.get(str(x)) for action in plan.actions for x in action.args if sim.agents.is_needed(x))
    return any(thing and thing.spec.portable for thing in needed)
