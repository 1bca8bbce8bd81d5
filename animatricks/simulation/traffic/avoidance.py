"""What to do when someone stands in the way: go round, have them leave, stand beside them, queue, or wait.

Nobody ever sets off unless the whole way is clear of all that is already settled, and its end is a place to stay for
good. So people never collide, and the worst that can happen is that someone does not set off.
"""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import numpy as np

from animatricks.animation.locomotion import polyline_length
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec2, vec
from animatricks.scene import listed
from animatricks.simulation.action_layout import Attempt, LaidAction, commit, lay_out, must_wait_until
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.groups.group import ahead_in_queue
from animatricks.simulation.groups.places import wait_in_line
from animatricks.simulation.interruptions.breaking import break_off, break_off_at_once
from animatricks.simulation.names import ENGAGES, STEP_ASIDE
from animatricks.simulation.state import Simulation
from animatricks.simulation.traffic.doorways import is_in_a_doorway
from animatricks.simulation.traffic.letting_by import clear_the_row
from animatricks.world import APART, Blocked, flat, girth
from animatricks.world.standing import Stand
from animatricks.world.walking import find_route

_Result = TypeVar("_Result")
# Work that pauses to yield someone who is in the way. The scheduler gives that agent a turn, and then resumes it.
Yielding = Generator[Agent, None, _Result]

_RETRY = 0.5  # seconds
HERO_WARNING = 3.5  # seconds before a hero would walk into someone, at which they make way
_GRACES = (2.0, 7.0)  # seconds that someone is given to get out of the way
_LONGEST_CHAIN = 12  # of people who each leave for the one before
# Seconds of waiting after which someone busy is asked to move, background work is given up, a place is stood beside
# and not on, and the way counts as shut.
_ASKING, _GIVING_UP, _MAKING_DO, _HOPELESS = 3.0, 10.0, 25.0, 120.0
# Metres of detour that it is worth to get round someone: at once, for each metre of the way, and a second waited.
_IMPATIENCE = 6.0, 0.9, 5.0
_FURTHEST_ASIDE = 16.0  # metres of walking
_IN_LINE = 0.3  # metres from its place in a queue, within which someone does not move up
_CLEAR = 0.78  # metres from where others will pass


def act(sim: Simulation, agent: Agent, attempt: Attempt, now: float) -> Yielding[None]:
    """Start the action now, or else leave the character to try again later."""
    try:
        laid = lay_out(sim, agent, attempt, now)
    except Blocked as blocked:
        if blocked.partner is None:
            yield from _untangle(sim, agent, attempt, blocked, now)
        elif (partner := sim.agents[blocked.partner]).pause and partner.is_free(now):
            break_off(sim, partner, now)
        else:
            agent.retry_at(partner.at_rest_from)
        return
    if (free_at := must_wait_until(sim, agent, attempt, laid)) > now:
        agent.retry_at(free_at)
    elif agent.threatened_at < laid.end + HERO_WARNING and laid.spans[agent.key] and _stays(agent, laid):
        clear_for_hero(sim, agent, now)
    else:
        commit(sim, agent, attempt, laid, now)


def _stays(agent: Agent, laid: LaidAction) -> bool:
    return math.dist(laid.states[agent.key].root[0], agent.state.root[0]) < 0.02


def clear_for_hero(sim: Simulation, agent: Agent, now: float) -> None:
    break_off(sim, agent, now)
    if agent.seated or not _make_way(sim, agent, now):
        cause = (
            f"{agent.name} is in a hero's way at {agent.threatened_at - sim.scene.lead_in:.1f} s, and cannot leave it"
        )
        raise NoPlanError(cause, f"Start {agent.name} somewhere else.", sim.scene.characters[agent.name].source)


def _untangle(sim: Simulation, agent: Agent, attempt: Attempt, blocked: Blocked, now: float) -> Yielding[None]:
    agent.block(blocked.names, now)
    waited, blockers = agent.waited(now), [sim.agents.get(name) for name in blocked.names]
    in_line = blocked.at_goal and bool(ahead_in_queue(sim.groups, agent, blocked.way[-1]))
    # A queue forms on the level of its head.
    is_afar = any(
        not sim.people[x].track.is_level_with(agent.state.root[0][1]) for x in blocked.names if x in sim.people
    )
    for_good = is_afar or waited > _MAKING_DO or all(each is None or _has_finished(each) for each in blockers)
    if (
        blocked.way
        and blocked.names
        and (for_good or not blocked.at_goal)
        and _go_round(sim, agent, attempt, blocked, now)
    ):
        return
    may_press = attempt.goal.kind != "aside" or attempt.goal.task is not None
    if blocked.names and may_press and not in_line and (yield from _press_on(sim, agent, attempt, blocked, now)):
        return
    busy = [each.state.time for each in blockers if each and each.state.time > now]
    agent.retry_at(max(min(busy, default=0.0), now + 0.05) if busy and blocked.at_goal else now + _RETRY)
    if sim.pressed:
        return
    clear_the_row(sim, agent, blocked, now)
    if blocked.at_goal and not for_good and not agent.seated and may_press:
        _queue(sim, agent, attempt.goal, blocked, now)
    elif attempt.goal.optional and (waited > _GIVING_UP or (not may_press and blocked.at_goal)):
        attempt.goal.steps, attempt.goal.anim = [], None
        agent.unblock()
    elif waited > _HOPELESS or (blocked.names and waited > _ASKING and _is_hopeless(sim, blockers, now)):
        names = listed([sim.spelt.get(name, name) for name in blocked.names]) or "others"
        cause = f"{agent.name} cannot '{attempt.goal.text}': {names} {'is' if len(blockers) == 1 else 'are'} in the way"
        agent.sleep(
            NoPlanError(cause, "Leave room to pass, or have one of them go elsewhere first.", attempt.goal.source)
        )


def _has_finished(agent: Agent) -> bool:
    return not agent.goals and (agent.idle or not agent.rounds)


def _is_hopeless(sim: Simulation, blockers: list[Agent | None], now: float) -> bool:
    """Whether nobody is on the move, and those in the way are not going to be."""
    since = (-math.inf if each is None or each.idle else each.held_up_since for each in blockers)
    is_still = all(person.track.end <= now for person in sim.people.values())
    return is_still and all(time is not None and now - time > _MAKING_DO for time in since)


def _go_round(sim: Simulation, agent: Agent, attempt: Attempt, blocked: Blocked, now: float) -> bool:
    """By another route, if it is not far longer than the wait has been; or to a place beside one that is taken."""
    impatience = _IMPATIENCE[0] + _IMPATIENCE[1] * polyline_length(blocked.way) + _IMPATIENCE[2] * agent.waited(now)
    with suppress(Blocked):
        commit(sim, agent, attempt, lay_out(sim, agent, attempt, now, impatience), now)
        return True
    return False


def _press_on(sim: Simulation, agent: Agent, attempt: Attempt, blocked: Blocked, now: float) -> Yielding[bool]:
    """Set off as if those in the way had left, and keep to that if each of them can."""
    engaged = {name for fact in sim.facts.matching(ENGAGES) for name in fact[1:]}
    others = [sim.agents[name] for name in blocked.names if name in sim.agents and name not in sim.pressed]
    others = [each for each in others if each.is_free(now) or _stands_in_a_group(sim, each, now)]
    others = [each for each in others if not each.seated and each.key not in engaged]
    if blocked.at_goal:
        others = [each for each in others if each.state.time <= now + 1e-9]
    if not others or len(sim.pressed) >= _LONGEST_CHAIN:
        return False
    waited, restore = agent.waited(now), sim.trial(agent, *others)
    for grace in _GRACES[:1] if sim.pressed or (blocked.at_goal and waited) else _GRACES:
        with suppress(Blocked):
            laid = lay_out(sim, agent, attempt, now, gone={each.key: now + grace for each in others})
            commit(sim, agent, attempt, laid, now)
            before, sim.pressed = sim.pressed, (*sim.pressed, agent.key)
            for each in others:
                if not (yield from _leaves(sim, each, now, blocked.at_goal, waited)):
                    break
            else:
                sim.pressed = before
                return True
            restore()
    return False


def _stands_in_a_group(sim: Simulation, agent: Agent, now: float) -> bool:
    """Such a one makes way at once, and then takes its place again."""
    members = (group.member(goal) for group in sim.groups for goal in agent.goals[:1])
    return any(each and each.since is not None for each in members) and not sim.people[agent.key].track.moves_after(now)


def _is_clear(sim: Simulation, agent: Agent, now: float) -> bool:
    own = sim.people[agent.key].track
    own = own if own.end > now else replace(own.only(slice(-1, None)), start=now)
    if is_in_a_doorway(sim.world, agent.key, own, now):
        return False
    near = sim.people.near(own.points, APART + own.bulk)
    return all(own.meets(other.track, APART) is None for key, other in near.items() if key != agent.key)


def _leaves(sim: Simulation, agent: Agent, now: float, from_goal: bool, waited: float) -> Yielding[bool]:
    """On business of its own if that takes it away now, or else by stepping aside."""
    if _is_clear(sim, agent, now):
        return True
    restore, is_held_up = sim.trial(agent), False
    if agent.state.time <= now + 1e-9 and (agent.goals or not agent.idle) and agent.free_at <= now + _RETRY + 1e-9:
        agent.retry_at(now)
        while not agent.idle and agent.free_at <= now and agent.state.time <= now + 1e-9:
            yield agent
        if _is_clear(sim, agent, now):
            return True
        is_held_up, is_idle = agent.held_up_since is not None and agent.state.time <= now + 1e-9, agent.idle
        restore()
    else:
        is_idle = agent.idle or agent.free_at > agent.state.time
    if not from_goal and _stands_in_a_group(sim, agent, now):
        break_off_at_once(sim, agent, now)
        return _make_way(sim, agent, max(now, agent.state.time))
    if not (is_held_up or is_idle) and (from_goal or (agent.pause is None and waited < _ASKING)):
        return False
    break_off(sim, agent, now)
    (x, _, z), heading = agent.state.root
    if not _make_way(sim, agent, now):
        return False
    if not is_held_up and not from_goal:
        back = _stepping(sim, "makes way", (x, z), (x + math.sin(heading), z + math.cos(heading)))
        agent.goals.insert(0, replace(back.goal, anim=back.anim, name=back.name))
    agent.wake(now)
    return True


def _stepping(sim: Simulation, text: str, place: Vec2, facing: Vec2) -> Attempt:
    points = [(float(x), 0.0, float(z)) for x, z in (place, facing)]
    return Attempt(Goal(text, None, kind="aside"), sim.repertoire.program.action(STEP_ASIDE, points), STEP_ASIDE)


def _step_to(sim: Simulation, agent: Agent, attempts: Iterator[Attempt], now: float) -> bool:
    for attempt in attempts:
        with suppress(Blocked, NoPlanError):
            commit(sim, agent, attempt, lay_out(sim, agent, attempt, now), now)
            return True
    return False


def _unvisited(sim: Simulation, agent: Agent, places: Array, now: float, clear: float) -> Array:
    """Which places (2, N) nobody else is going to come near."""
    free = np.ones(places.shape[1], bool)
    for key, other in sim.people.near(places, clear + sim.people[agent.key].track.bulk).items() if places.size else ():
        if key != agent.key and other.track.gone > now and other.track.is_ever_level_with(agent.state.root[0][1]):
            ahead = np.c_[other.track.points[:, other.track.times > now][:, ::3], other.track.last]
            free &= (
                vec.length(places[:, :, None] - ahead[:, None]).min(1)
                - other.track.bulk
                - sim.people[agent.key].track.bulk
                > clear
            )
    return free


def _make_way(sim: Simulation, agent: Agent, now: float) -> bool:
    here, world, body = flat(agent.state.root[0]), sim.seen_by(agent, now), agent.state.body
    radii, turns = (grid.ravel() for grid in np.meshgrid(np.geomspace(0.5, 14, 26), np.arange(48) * math.tau / 48))
    places = np.array(here)[:, None] + radii * np.array([np.sin(turns), np.cos(turns)])
    places = places[:, world.floor().has_room(places, girth(body) + 0.06) & world.is_on_level(places)]
    places = places[:, _unvisited(sim, agent, places, now, _CLEAR)]
    least, walks = vec.length(places - np.array(here)[:, None]), list[tuple[float, Vec2]]()
    while len(walks) < 40 and np.isfinite(least.min(initial=np.inf)):
        if len(walks) >= 5 and least.min() > sorted(walks)[4][0]:
            break
        x, z = places[:, least.argmin()].tolist()
        least[vec.length(places - np.array([[x], [z]])) < max(0.5, 0.25 * least.min())] = np.inf
        with suppress(NoPlanError):
            way = find_route(world, body, here, (x, z), alone=True, longest=_FURTHEST_ASIDE)
            walks.append((polyline_length(way), (x, z)))
    return _step_to(sim, agent, (_stepping(sim, "makes way", place, here) for _, place in sorted(walks)[:8]), now)


def _queue(sim: Simulation, agent: Agent, goal: Goal, blocked: Blocked, now: float) -> None:
    """Join the line for the place that is in use, or move up it."""
    stand = wait_in_line(sim, agent, agent.goals[0], Stand(blocked.way[-1], blocked.facing), now)
    if stand and stand.heading is not None and math.dist(flat(agent.state.root[0]), stand.position) > _IN_LINE:
        x, z = stand.position
        attempt = _stepping(sim, goal.text, (x, z), (x + math.sin(stand.heading), z + math.cos(stand.heading)))
        _step_to(sim, agent, iter([attempt]), now)
