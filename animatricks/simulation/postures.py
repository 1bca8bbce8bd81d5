"""Where the posture graph meets staging: opening poses, and facts kept in step with each body's posture."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import shapely

from animatricks.a2a import Program
from animatricks.animation.anims import Anim, AssumePosture, CharacterState, Seq
from animatricks.animation.timeline import LYING, SITTING, STANDING, SetPosture, Span, Timeline, is_simulated
from animatricks.core.errors import InputError
from animatricks.core.maths import vec
from animatricks.library import ANY_POSTURE, Library
from animatricks.library.objects import LIE, SIT
from animatricks.planning import (
    FLOOR,
    LOW,
    POSTURE,
    Action,
    Fact,
    PostureGraph,
    PostureNode,
    State,
    Transition,
    in_posture,
)
from animatricks.scene import Character
from animatricks.world import Blocked, Person, Places, World
from animatricks.world.navigation import TICK
from animatricks.world.resting import berth, is_long_seat, is_within_reach

WITHIN_REACH = "within-reach"
_ONTO_AN_EDGE = "standing-to-perching"
_PASSING = 0.2  # metres from the outline of someone on the floor to the middle of a passer-by


def posture_graph(library: Library) -> PostureGraph:
    transitions = [
        Transition(
            name, x.start, x.to, x.support != "thing", x.support != "floor", library.source_of("transitions", name)
        )
        for name, x in library.transitions.items()
    ]
    allowed = {
        name: tuple(library.postures) if ANY_POSTURE in entry.postures else entry.postures
        for name, entry in library.actions.items()
        if entry.postures
    }
    return PostureGraph(transitions, allowed, {name: x.task for name, x in library.postures.items() if x.task})


@dataclass(frozen=True)
class Arriving(Anim):
    """Sets the posture that a transition leads to, unless its definition has."""

    posture: SetPosture

    def lay_out(self, state: CharacterState) -> Timeline:
        return (
            Timeline((), state.time)
            if state.posture == self.posture.name
            else AssumePosture(self.posture).lay_out(state)
        )


def arrival(library: Library, action: Action) -> tuple[Anim, ...]:
    """What follows an action's own definition."""
    if (transition := library.transitions.get(action.name)) is None or action.name in ("sit-down", "stand-up"):
        return ()
    support = str(action.args[1]) if action.args[1:] and transition.to != STANDING else ""
    return (Arriving(SetPosture(transition.to, support)),)


def with_posture(facts: State, key: str, state: CharacterState, spans: list[Span]) -> State:
    """No plan can know how a simulation will end, or what an `a2a:` directive does, so the facts are told."""
    known = facts.matching(POSTURE, key)
    if any(map(is_simulated, spans)):
        fallen = (LOW, key, LYING)
        return facts.changed([fallen], known) if state.posture == LYING else facts.changed(delete=[fallen, *known])
    if not any(isinstance(span.drive, SetPosture) for span in spans) or state.posture == SITTING:
        return facts
    if state.posture == STANDING and not known:
        return facts
    return in_posture(facts, key, PostureNode(state.posture, state.support or FLOOR))


def reach_facts(world: World, key: str, state: CharacterState) -> list[Fact]:
    """What one who kneels, crouches or the like can take without getting up."""
    if state.posture in (STANDING, SITTING):
        return []
    things = (name for name, thing in world.things.items() if thing.spec.portable)
    return [(WITHIN_REACH, key, name) for name in things if is_within_reach(world, state, name)]


def start_node(library: Library, character: Character, world: World) -> PostureNode | None:
    """The posture that a scene opens with, unless that is standing or sitting on a seat."""
    key = character.at.lower() if isinstance(character.at, str) else ""
    spec = world.things[key].spec if key in world.things else None
    is_seat, is_bed = bool(spec and spec.offers(SIT)), bool(spec and (spec.offers(LIE) or is_long_seat(spec)))
    posture = character.posture or (LYING if is_bed and not is_seat and character.sits else STANDING)
    if character.absent or posture == STANDING or (posture == SITTING and is_seat):
        return None
    if not character.sits:
        raise InputError(f"{character.name} cannot start {posture}", "Give an animal a directive.", character.source)
    posture = posture if posture != SITTING else "perching" if is_bed else "long-sitting"
    for support in ([key] if spec else []) + [FLOOR]:
        way = posture_graph(library).way("", PostureNode(STANDING), PostureNode(posture, support).__eq__, support)
        if way and (is_bed or support == FLOOR or way[0].name != _ONTO_AN_EDGE):
            return PostureNode(posture, support)
    remedy = "Name something for it in `at`, such as a counter to lean on."
    raise InputError(f"{character.name} cannot start {posture} there", remedy, character.source)


def opening_pose(library: Library, program: Program, state: CharacterState, node: PostureNode) -> CharacterState:
    """After the transitions from standing. On the floor they are begun so as to end where it stands now."""
    world, goal = state.setting, SetPosture(node.posture, "" if node.support == FLOOR else node.support)
    assert isinstance(world, World)
    way = posture_graph(library).way("", PostureNode(STANDING), node.__eq__, node.support) or []
    anim = Seq((*(program.action(step.name, step.args[1:]) for step in way), Arriving(goal)))
    if goal.support and way[0].name == _ONTO_AN_EDGE:
        edge = berth(world, state, goal.support)["edge"]
        state = replace(state, origin=edge.feet, first_heading=edge.heading)
    elif goal.support:
        state = replace(state, setting=replace(world, people={}))
    else:
        alone = replace(state, setting=World({}, Places(), {}))
        (x, _, z), heading = alone.after(anim.lay_out(alone)).root
        turn = state.first_heading - heading
        origin = state.origin - vec.turn((x - state.origin[0], 0.0, z - state.origin[2]), turn)
        state = replace(state, origin=vec.as_tuple(origin), first_heading=state.first_heading + turn)
    return state.after(anim.lay_out(state))


def check_sprawl(movers: Mapping[str, Person], others: Mapping[str, Person], now: float) -> None:
    """Nobody gets down where someone else is yet to walk."""
    for outline in (shapely.Polygon(each.sprawl) for each in movers.values() if each.sprawl):
        for track in (each.track for key, each in others.items() if key not in movers and each.track.end > now):
            places = shapely.points(track.at(np.arange(now, track.end, 2 * TICK)).T)
            if (shapely.distance(outline, places) < min(_PASSING, shapely.distance(outline, places[0]) - 0.01)).any():
                raise Blocked()
