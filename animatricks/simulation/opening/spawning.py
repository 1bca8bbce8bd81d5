"""Each character as the scene opens: where it is, in what pose, and with what to do."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from animatricks.a2a import keep_hold_of
from animatricks.animation.anims import CharacterState, Seq, in_the_wings, presence_span
from animatricks.animation.timeline import Presence, Timeline
from animatricks.core.errors import AnimatricksError, warn
from animatricks.core.maths import Vec2, vec
from animatricks.library.objects import LIE, SIT
from animatricks.scene import Character, Directive
from animatricks.simulation.agent import Agent, CuedGoals, Goal
from animatricks.simulation.names import GRAB, RESERVES, START_SEATED, WAIT
from animatricks.simulation.opening.cast import cast_performer, chance, working_side
from animatricks.simulation.opening.setup import START, start_position, start_seat
from animatricks.simulation.postures import opening_pose, start_node
from animatricks.simulation.reservations import reserve_opening_seat, reserve_slot
from animatricks.simulation.state import Simulation
from animatricks.world import APART, World, flat, slot_for
from animatricks.world.standing import (
    BodyOutline,
    Stand,
    nearest_free,
    obstacle_at,
    person_at,
    stand_for,
    stand_in_area,
)

_BEFORE = -60.0  # seconds; when the opening pose is laid out
_MOST_HESITATION = 1.2  # seconds, of one among several who are told the same
_PHASE_STEP = 0.618  # cycles from one of a group to the next; the golden ratio spreads any number evenly
_VARIED_TAKES = 12  # that several who are told the same choose among
_HERO_ROOM, _LOCKED_ROOM = 0.15, -0.08  # metres beyond the usual, within which one is in their way
_IN_FRONT = 1.5  # metres from a thing, from where one who starts at it looks for its place


def _opening_phase(sim: Simulation, character: Character) -> Vec2 | None:
    """Left to chance, a group that is walking as the shot opens is now and then all in step."""
    if not (sim.scene.lead_in and character.group):
        return None
    members = [name for name, each in sim.scene.characters.items() if each.group == character.group]
    first = chance("phase", sim.seed, sim.take, character.group)
    return sim.scene.lead_in, (first + _PHASE_STEP * members.index(character.name)) % 1


def enter(sim: Simulation, character: Character) -> None:
    performer = cast_performer(sim.scene, character, sim.repertoire.clips, sim.seed, sim.take)
    performer = replace(performer, terrain=sim.world.terrain, opening_phase=_opening_phase(sim, character))
    (x, y, z), heading = start_position(character, sim.world), math.radians(character.facing or 0.0)
    y = sim.world.levels.floor_at(x, z, y) if sim.world.levels else 0.0  # on one level, the ground alone has a say
    side = working_side(character, sim.seed)
    agent = Agent(character.name, CharacterState(performer, sim.world, _BEFORE, (x, y, z), heading, side), [])
    agent.state = replace(agent.state, shown=(sim.scene.lead_in, sim.end))
    if character.mood:
        agent.take_on(character.mood, _BEFORE)
    try:
        _place(sim, agent, character)
        if character.absent:
            _take_what_it_brings(sim, agent, character)
    except AnimatricksError as error:
        error.source = character.source
        raise
    agent.state = replace(agent.state, time=0.0)
    sim.admit(agent)
    sim.show(agent, 0.0)
    _brief(sim, agent, character)
    own = sim.people[agent.key].track
    # The locked have passed this close before, and a sitter whom one does run into is reported from the baked shot.
    given = {key: x for key, x in sim.people.items() if x.state is None and not (key in sim.locked and agent.seated)}
    meetings = (
        own.meets(x.track, APART + (_LOCKED_ROOM if key in sim.locked else _HERO_ROOM)) for key, x in given.items()
    )
    agent.threatened_at = min((time for time in meetings if time is not None), default=math.inf)


def _place(sim: Simulation, agent: Agent, character: Character) -> None:
    world, state = sim.seen_by(agent, _BEFORE), agent.state
    key = character.at.lower() if isinstance(character.at, str) else None
    if character.absent:
        away = Timeline((presence_span(_BEFORE, Presence(False)),), _BEFORE)
        agent.spans += away.spans
        agent.settle(state.after(away))
        return
    if seat := start_seat(character, world):
        reserve_opening_seat(sim, agent, seat)
        world = replace(world, people={}, reservations=sim.reservations)
        start = replace(state, first_heading=slot_for(world, state, seat, SIT).heading, setting=world)
        timeline = sim.repertoire.program.action(START_SEATED, [seat]).lay_out(start)
        agent.spans += timeline.spans
        sim.move_things(sim.world.at(seated := start.after(timeline)), [seat], 0.0, agent)
        agent.settle(seated)
        return
    if key in world.things:
        outside = replace(state, origin=vec.as_tuple(world.point_on(key or "", (0.0, 0.0, _IN_FRONT))))
        stand = stand_for(world, outside, key or "")
    elif key in world.areas:
        stand = stand_in_area(world, state, key or "", None)
        stand = replace(stand, heading=math.tau * chance("facing", sim.seed, agent.name))
    else:
        stand = Stand(flat(state.origin), None)
    heading = stand.heading if character.facing is None and stand.heading is not None else state.first_heading
    x, z = _free_start(sim, world, character, BodyOutline.of(state.body, heading), stand.position)
    agent.state = replace(
        state, origin=(x, world.level_at((x, 0.0, z)) if world.levels else 0.0, z), first_heading=heading
    )
    if key is None and (x, z) != stand.position:  # so that `go back` leads to where it really began
        home = {agent.key + START: (x, world.level_at((x, 0.0, z)), z)}
        sim.world = replace(sim.world, locations={**sim.world.locations, **home})
    if node := start_node(sim.scene.library, character, world):
        if (RESERVES, agent.key, node.support, LIE) in sim.facts:
            reserve_slot(sim, agent, node.support, LIE, 0.0)
            world = replace(world, reservations=sim.reservations)
        agent.settle(opening_pose(sim.scene.library, sim.repertoire.program, replace(agent.state, setting=world), node))
        agent.spans += agent.state.past


def _take_what_it_brings(sim: Simulation, agent: Agent, character: Character) -> None:
    """A prop that its entrance names is picked up, unseen, before the scene opens."""
    said = next((each for each in character.directives if each.verb and each.verb.enters), None)
    if said is None or said.task is None:
        return
    references, things = sim.references, sim.world.things
    for item in map(str, said.task[2:]):
        name = references.nearest_first(item, sim.world, agent.state.origin)[0] if item in references.said else item
        if name in things and things[name].spec.portable:
            _grab_unseen(sim, agent, Goal(said.text, said.source, (GRAB, agent.key, item)), name)


def _grab_unseen(sim: Simulation, agent: Agent, goal: Goal, name: str) -> None:
    world = replace(sim.seen_by(agent, _BEFORE), people={}).on_level_of(name)
    x, _, z = world.places[name].position
    nearby = agent.state.after(in_the_wings(agent.state.time, (x, world.focus, z + 1.0), 0.0))
    stand = stand_for(world.under(nearby.root[0]), nearby, name)
    wings = in_the_wings(nearby.time, (stand.position[0], world.focus, stand.position[1]), stand.heading or 0.0)
    agent.spans += wings.spans
    agent.settle(agent.state.after(wings))
    for step in sim.choose(agent, goal)[1].actions:
        start = replace(agent.state, setting=world)
        timeline = Seq((sim.repertoire.program.action(step.name, step.args[1:]), keep_hold_of(name))).lay_out(start)
        agent.spans += timeline.spans
        sim.move_things(sim.world.at(start.after(timeline)), [name], 0.0, agent)
        agent.settle(start.after(timeline))
        sim.change(sim.apply(agent, step) or sim.facts, 0.0, agent)


def _free_start(sim: Simulation, world: World, character: Character, footprint: BodyOutline, spot: Vec2) -> Vec2:
    """The spot, or the nearest free place. Moving from a point that the scene itself gave is worth a warning."""
    obstacle = obstacle_at(world, footprint, spot)
    other = None if obstacle else person_at(world, footprint, spot)
    if not (obstacle or other):
        return spot
    free = nearest_free(world, footprint, spot)
    is_point = not isinstance(character.at, str) or character.at.lower() in world.locations
    # A group is expected to spread out round its one `at`.
    follows = character.group and any(
        sim.scene.characters[x.name].group == character.group for x in sim.agents.values()
    )
    if character.placed and is_point and not follows:
        warn_of_move(character, f"inside {obstacle}" if obstacle else f"on top of {sim.spelt[other or '']}", spot, free)
    return free


def warn_of_move(character: Character, where: str, spot: Vec2, free: Vec2) -> None:
    moved = f"starts {math.dist(spot, free):.2f} m away, at [{free[0]:.2f}, {free[1]:.2f}]"
    warn(f"{character.name} would start {where}, and so {moved}", character.source)


def _goal(sim: Simulation, agent: Agent, directive: Directive) -> Goal:
    task, verbs = directive.task, sim.scene.library.verbs
    verb = directive.verb or next((each for each in verbs if task and each.term[0] == task[0] and not each.lasts), None)
    goal = Goal(
        directive.text, directive.source, task, "directive", directive, verb, sim.repertoire.inline.get(directive)
    )
    goal.take, goal.manner = sim.take, directive.manner
    if directive.shared and verb and verb.ongoing:
        goal.take += int(_VARIED_TAKES * chance("take", sim.seed, agent.name))
    if directive.cue and directive.cue.time is not None and not directive.mood:
        goal.at = sim.scene.lead_in + directive.cue.time
    if not (verb and verb.ongoing) and (plan := sim.plan_if_any(agent, goal, sim.facts)):
        goal.needs = frozenset(arg for action in plan.actions for arg in action.args)
    return goal


def goals_for(sim: Simulation, agent: Agent, directives: Iterable[Directive]) -> tuple[list[Goal], list[CuedGoals]]:
    """Those that come before any cue, and the rest."""
    first, threads = list[Goal](), list[CuedGoals]()
    for directive in directives:
        if directive.cue:
            threads.append(CuedGoals(directive.cue, []))
        (threads[-1].goals if threads else first).append(_goal(sim, agent, directive))
    for queue in (first, *(thread.goals for thread in threads)) if sim.has_time_to_fill else ():
        for goal in [each for each in queue if each.verb and each.verb.ongoing and not each.repeats][-1:]:
            goal.kind = "background"
    return first, threads


def _brief(sim: Simulation, agent: Agent, character: Character) -> None:
    agent.goals, agent.threads = goals_for(sim, agent, character.directives)
    if entrance := character.absent and next((x for x in agent.goals if x.verb and x.verb.enters), None):
        # What everyone is told, and an activity, wait until it has come in.
        before = agent.goals[: agent.goals.index(entrance)]
        agent.goals[: len(before) + 1] = sorted([entrance, *before], key=lambda x: (x.task or ("",))[0] != f"!{WAIT}")
    first = agent.goals[0] if agent.goals else None
    is_under_way = first and ((first.verb and first.verb.ongoing) or (first.directive and first.directive.already))
    start = 0.0 if is_under_way else sim.scene.lead_in
    if first and first.directive and first.directive.shared:
        start += _MOST_HESITATION * chance("hesitation", sim.seed, sim.take, agent.name)
    agent.retry_at(start)
