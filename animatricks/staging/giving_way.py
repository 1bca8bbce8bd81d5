"""What to do when someone stands in the way: go round, have them leave, stand beside them, queue, or wait.

Nobody ever sets off unless the whole way is clear of all that is already settled, and its end is a place to stay for
good. So people never collide, and the worst that can happen is that someone does not set off.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from animatricks.errors import NoPlanError
from animatricks.maths import Array, Vec2, curves, vec
from animatricks.motion.root import path_length
from animatricks.scene.english import listed
from animatricks.staging.acting import Attempt, Laid, ahead_in_queue, commit, lay_out
from animatricks.staging.actor import Actor, Job
from animatricks.staging.names import ENGAGES, STEP_ASIDE
from animatricks.staging.run import Run
from animatricks.world import routes
from animatricks.world.people import APART, Blocked, girth
from animatricks.world.things import flat

Turn = Callable[[Run, Actor, float], None]  # takes one step of a character's own business

_RETRY = 0.5  # seconds
HERO_WARNING = 3.5  # seconds before a hero would walk into someone, at which they make way
_GRACES = (2.0, 7.0)  # seconds that someone is given to get out of the way
_LONGEST_CHAIN = 12  # of people who each leave for the one before
# Seconds of waiting after which someone busy is asked to move, background work is given up, a place is stood beside
# and not on, and the way counts as shut.
_ASKING, _GIVING_UP, _MAKING_DO, _HOPELESS = 3.0, 10.0, 25.0, 120.0
_IN_LINE = 0.8  # metres between people in a queue
_CLEAR = 0.78  # metres from where others will pass


def act(run: Run, actor: Actor, attempt: Attempt, now: float, turn: Turn) -> None:
    """Start the action now, or else leave the character to try again later."""
    try:
        laid = lay_out(run, actor, attempt, now)
    except Blocked as blocked:
        if blocked.partner is None:
            _untangle(run, actor, attempt, blocked, now, turn)
        elif (partner := run.actors[blocked.partner]).pause:
            run.cut_pause(partner, now)
        else:
            actor.free_at = partner.moment.time
        return
    others = (each for each in run.actors.values() if each.key not in laid.moments)
    if handed_over := [each.moment.time for each in others if each.in_use & laid.in_use and each.moment.time > now]:
        actor.free_at = max(handed_over)
    elif actor.threatened_at < laid.end + HERO_WARNING and laid.spans[actor.key] and _stays(actor, laid):
        clear_for_hero(run, actor, now)
    else:
        commit(run, actor, attempt, laid, now)


def _stays(actor: Actor, laid: Laid) -> bool:
    return math.dist(laid.moments[actor.key].root[0], actor.moment.root[0]) < 0.02


def clear_for_hero(run: Run, actor: Actor, now: float) -> None:
    run.cut_pause(actor, now)
    if actor.seated or not _make_way(run, actor, now):
        cause = (
            f"{actor.name} is in a hero's way at {actor.threatened_at - run.scene.lead_in:.1f} s, and cannot leave it"
        )
        raise NoPlanError(cause, f"Start {actor.name} somewhere else.", run.scene.characters[actor.name].source)


def _untangle(run: Run, actor: Actor, attempt: Attempt, blocked: Blocked, now: float, turn: Turn) -> None:
    if actor.held_up_since is None:
        actor.held_up_since = now
    waited, blockers = now - actor.held_up_since, [run.actors.get(name) for name in blocked.names]
    actor.blockers = blocked.names
    in_line = blocked.at_goal and bool(ahead_in_queue(run, actor, blocked.way[-1]))
    for_good = waited > _MAKING_DO or all(each is None or _has_finished(each) for each in blockers)
    if (
        blocked.way
        and blocked.names
        and (for_good or not blocked.at_goal)
        and _go_round(run, actor, attempt, blocked, now)
    ):
        return
    may_press = attempt.job.kind != "aside" or attempt.job.task is not None
    if blocked.names and may_press and not in_line and _press_on(run, actor, attempt, blocked, now, turn):
        return
    busy = [each.moment.time for each in blockers if each and each.moment.time > now]
    actor.free_at = max(min(busy, default=0.0), now + 0.05) if busy and blocked.at_goal else now + _RETRY
    if run.pressed:
        return
    if blocked.at_goal and not for_good and not actor.seated and may_press:
        actor.queuing_for = blocked.way[-1]
        _queue(run, actor, attempt.job, blocked, now)
    elif attempt.job.optional and (waited > _GIVING_UP or (not may_press and blocked.at_goal)):
        attempt.job.steps, attempt.job.anim = [], None
        actor.unblock()
    elif waited > _HOPELESS or (blocked.names and waited > _ASKING and _is_hopeless(run, blockers, now)):
        names = listed([run.spelt.get(name, name) for name in blocked.names]) or "others"
        cause = f"{actor.name} cannot '{attempt.job.text}': {names} {'is' if len(blockers) == 1 else 'are'} in the way"
        actor.sleep(
            NoPlanError(cause, "Leave room to pass, or have one of them go elsewhere first.", attempt.job.source)
        )


def _has_finished(actor: Actor) -> bool:
    return not actor.jobs and (actor.idle or not actor.rounds)


def _is_hopeless(run: Run, blockers: list[Actor | None], now: float) -> bool:
    """Whether nobody is on the move, and those in the way are not going to be."""
    since = (-math.inf if each is None or each.idle else each.held_up_since for each in blockers)
    is_still = all(person.track.end <= now for person in run.people.values())
    return is_still and all(time is not None and now - time > _MAKING_DO for time in since)


def _go_round(run: Run, actor: Actor, attempt: Attempt, blocked: Blocked, now: float) -> bool:
    """By another route, if it is not far longer than the wait has been; or to a place beside one that is taken."""
    avoided, waited = frozenset(blocked.names), actor.waited(now)
    for _ in range(4):
        try:
            laid = lay_out(run, actor, attempt, now, avoided)
        except Blocked as again:
            if avoided.issuperset(again.names):
                return False
            avoided = avoided.union(again.names)
            continue
        if not blocked.at_goal and laid.end - now > 1.5 * path_length(blocked.way) + 5 + 4 * waited:
            return False
        commit(run, actor, attempt, laid, now)
        return True
    return False


def _press_on(run: Run, actor: Actor, attempt: Attempt, blocked: Blocked, now: float, turn: Turn) -> bool:
    """Set off as if those in the way had left, and keep to that if each of them can."""
    engaged = {name for fact in run.state.matching(ENGAGES) for name in fact[1:]}
    others = [run.actors[name] for name in blocked.names if name in run.actors and name not in run.pressed]
    others = [each for each in others if each.is_free(now) and not each.seated and each.key not in engaged]
    if blocked.at_goal:
        others = [each for each in others if each.moment.time <= now + 1e-9]
    if not others or len(run.pressed) >= _LONGEST_CHAIN:
        return False
    waited, restore = actor.waited(now), run.checkpoint()
    for grace in _GRACES[:1] if run.pressed or (blocked.at_goal and waited) else _GRACES:
        with suppress(Blocked):
            laid = lay_out(run, actor, attempt, now, gone={each.key: now + grace for each in others})
            commit(run, actor, attempt, laid, now)
            before, run.pressed = run.pressed, (*run.pressed, actor.key)
            if all(_leaves(run, each, now, turn, blocked.at_goal, waited) for each in others):
                run.pressed = before
                return True
            restore()
    return False


def _is_clear(run: Run, actor: Actor, now: float) -> bool:
    own = run.people[actor.key].track
    own = own if own.end > now else replace(own, start=now, points=own.points[:, -1:])
    return all(own.meets(other.track, APART) is None for key, other in run.people.items() if key != actor.key)


def _leaves(run: Run, actor: Actor, now: float, turn: Turn, from_goal: bool, waited: float) -> bool:
    """On business of its own if that takes it away now, or else by stepping aside."""
    if _is_clear(run, actor, now):
        return True
    restore, is_held_up = run.checkpoint(), False
    if actor.moment.time <= now + 1e-9 and (actor.jobs or not actor.idle) and actor.free_at <= now + _RETRY + 1e-9:
        actor.free_at = now
        actor.wake(now)
        while not actor.idle and actor.free_at <= now and actor.moment.time <= now + 1e-9:
            turn(run, actor, now)
        if _is_clear(run, actor, now):
            return True
        is_held_up, is_idle = actor.held_up_since is not None and actor.moment.time <= now + 1e-9, actor.idle
        restore()
    else:
        is_idle = actor.idle or actor.free_at > actor.moment.time
    if not (is_held_up or is_idle) and (from_goal or (actor.pause is None and waited < _ASKING)):
        return False
    run.cut_pause(actor, now)
    (x, _, z), heading = actor.moment.root
    if not _make_way(run, actor, now):
        return False
    if not is_held_up and not from_goal:
        back = _stepping(run, "makes way", (x, z), (x + math.sin(heading), z + math.cos(heading)))
        actor.jobs.insert(0, replace(back.job, anim=back.anim, name=back.name))
    actor.wake(now)
    return True


def _stepping(run: Run, text: str, place: Vec2, facing: Vec2) -> Attempt:
    points = [(float(x), 0.0, float(z)) for x, z in (place, facing)]
    return Attempt(Job(text, None, kind="aside"), run.repertoire.program.action(STEP_ASIDE, points), STEP_ASIDE)


def _step_to(run: Run, actor: Actor, attempts: Iterator[Attempt], now: float) -> bool:
    for attempt in attempts:
        with suppress(Blocked, NoPlanError):
            commit(run, actor, attempt, lay_out(run, actor, attempt, now), now)
            return True
    return False


def _unvisited(run: Run, actor: Actor, places: Array, now: float, clear: float) -> Array:
    """Which places (2, N) nobody else is going to come near."""
    free = np.ones(places.shape[1], bool)
    for key, other in run.people.items():
        if key != actor.key:
            ahead = np.c_[other.track.points[:, other.track.times > now][:, ::3], other.track.last]
            free &= (
                vec.length(places[:, :, None] - ahead[:, None]).min(1)
                - other.track.bulk
                - run.people[actor.key].track.bulk
                > clear
            )
    return free


def _make_way(run: Run, actor: Actor, now: float) -> bool:
    here, world, body = flat(actor.moment.root[0]), run.seen_by(actor, now), actor.moment.body
    radii, turns = (grid.ravel() for grid in np.meshgrid(np.geomspace(0.5, 14, 26), np.arange(48) * math.tau / 48))
    places = np.array(here)[:, None] + radii * np.array([np.sin(turns), np.cos(turns)])
    places = places[:, world.floor().has_room(places, girth(body) + 0.06)]
    places = places[:, _unvisited(run, actor, places, now, _CLEAR)]
    least, walks = vec.length(places - np.array(here)[:, None]), list[tuple[float, Vec2]]()
    while len(walks) < 40 and np.isfinite(least.min(initial=np.inf)):
        if len(walks) >= 5 and least.min() > sorted(walks)[4][0]:
            break
        x, z = places[:, least.argmin()].tolist()
        least[vec.length(places - np.array([[x], [z]])) < max(0.5, 0.25 * least.min())] = np.inf
        with suppress(NoPlanError):
            if not world.floor().is_far_round(here, (x, z), girth(body)):
                walks.append((path_length(routes.route(world, body, here, (x, z))), (x, z)))
    return _step_to(run, actor, (_stepping(run, "makes way", place, here) for _, place in sorted(walks)[:8]), now)


def _queue(run: Run, actor: Actor, job: Job, blocked: Blocked, now: float) -> None:
    """Move up to the end of the line, if that is nearer. It forms behind the place, or else along the way to it."""
    goal, here = np.array(blocked.way[-1])[:, None], flat(actor.moment.root[0])
    ahead = len(ahead_in_queue(run, actor, blocked.way[-1]))
    behind = _IN_LINE * np.arange(ahead + 1, ahead + 8, 0.5) + 0.1
    world, way = run.seen_by(actor, now), np.array(blocked.way[::-1]).T
    floor, line = world.floor(), goal - behind * np.array([[math.sin(blocked.facing)], [math.cos(blocked.facing)]])
    is_open = floor.has_room(line, 0.3).cumprod().astype(bool)
    along = curves.interpolate(np.r_[0, vec.length(np.diff(way)).cumsum()], way, behind)
    places = np.c_[line[:, is_open], along]
    # Whoever is at the front must be able to get out past the line.
    places = places[:, floor.has_room(places, 0.62) & _unvisited(run, actor, places, now, APART + 0.18)]
    if places.size and math.dist(here, blocked.way[-1]) > float(vec.length(places - goal)[0]) + 0.3:
        _step_to(run, actor, (_stepping(run, job.text, (x, z), blocked.way[-1]) for x, z in places.T[:3]), now)
