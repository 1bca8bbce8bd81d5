"""Each character as the scene opens: where it is, in what pose, and with what to do."""

from __future__ import annotations

import math
from dataclasses import replace

from animatricks.errors import AnimatricksError, warn
from animatricks.maths import Vec2, vec
from animatricks.motion.moment import Moment
from animatricks.scene.data import Character, Directive
from animatricks.staging.actor import Actor, Job, Thread
from animatricks.staging.cast import cast_performer, chance, working_side
from animatricks.staging.names import START_SEATED
from animatricks.staging.run import Run
from animatricks.staging.setup import START, start_position, start_seat
from animatricks.world import standing
from animatricks.world.footprints import Footprint, nearest_free, obstacle_at, person_at
from animatricks.world.people import APART
from animatricks.world.things import World, flat, heading_of

_BEFORE = -60.0  # seconds; when the opening pose is laid out
_MOST_HESITATION = 1.2  # seconds, of one among several who are told the same
_VARIED_TAKES = 12


def enter(run: Run, character: Character) -> None:
    performer = cast_performer(run.scene, character, run.repertoire.clips, run.seed, run.take)
    performer = replace(performer, terrain=run.world.terrain)
    (x, _, z), heading = start_position(character, run.world), math.radians(character.facing or 0.0)
    side = working_side(character, run.seed)
    actor = Actor(character.name, Moment(performer, run.world, _BEFORE, (x, 0.0, z), heading, side), [])
    actor.moment = replace(actor.moment, shown=(run.scene.lead_in, run.end))
    try:
        _place(run, actor, character)
    except AnimatricksError as error:
        error.source = character.source
        raise
    actor.moment = replace(actor.moment, time=0.0)
    run.actors[actor.key] = actor
    run.show(actor, 0.0)
    _brief(run, actor, character)
    own = run.people[actor.key].track
    # The locked have passed this close before, and a sitter whom one does run into is reported from the baked shot.
    given = {key: x for key, x in run.people.items() if x.moment is None and not (key in run.locked and actor.seated)}
    meetings = (own.meets(x.track, APART + (-0.08 if key in run.locked else 0.15)) for key, x in given.items())
    actor.threatened_at = min((time for time in meetings if time is not None), default=math.inf)


def _place(run: Run, actor: Actor, character: Character) -> None:
    world, moment = run.seen_by(actor, _BEFORE), actor.moment
    key = character.at.lower() if isinstance(character.at, str) else None
    if seat := start_seat(character, world):
        start = replace(moment, first_heading=heading_of(world.frame(seat)[1]), setting=replace(world, people={}))
        passage = run.repertoire.program.action(START_SEATED, [seat]).lay_out(start)
        actor.spans += passage.spans
        run.move_things(run.world.at(start.after(passage)), [seat], 0.0, actor)
        actor.settle(start.after(passage))
        return
    if key in world.things:
        outside = replace(moment, origin=vec.as_tuple(world.point_on(key or "", (0.0, 0.0, 1.5))))
        stand = standing.stand_for(world, outside, key or "")
    elif key in world.areas:
        stand = standing.stand_in_area(world, moment, key or "", None)
        stand = replace(stand, heading=math.tau * chance("facing", run.seed, actor.name))
    else:
        stand = standing.Stand(flat(moment.origin), None)
    heading = stand.heading if character.facing is None and stand.heading is not None else moment.first_heading
    x, z = _free_start(run, world, character, Footprint.of(moment.body, heading), stand.position)
    actor.moment = replace(moment, origin=(x, 0.0, z), first_heading=heading)
    if key is None and (x, z) != stand.position:  # so that `go back` leads to where it really began
        home = {actor.key + START: (x, world.level_at((x, 0.0, z)), z)}
        run.world = replace(run.world, locations={**run.world.locations, **home})


def _free_start(run: Run, world: World, character: Character, footprint: Footprint, spot: Vec2) -> Vec2:
    """The spot, or the nearest free place. Moving from a point that the scene itself gave is worth a warning."""
    obstacle = obstacle_at(world, footprint, spot)
    other = None if obstacle else person_at(world, footprint, spot)
    if not (obstacle or other):
        return spot
    free = nearest_free(world, footprint, spot)
    is_point = not isinstance(character.at, str) or character.at.lower() in world.locations
    # A group is expected to spread out round its one `at`.
    follows = character.group and any(
        run.scene.characters[x.name].group == character.group for x in run.actors.values()
    )
    if character.placed and is_point and not follows:
        warn_of_move(character, f"inside {obstacle}" if obstacle else f"on top of {run.spelt[other or '']}", spot, free)
    return free


def warn_of_move(character: Character, where: str, spot: Vec2, free: Vec2) -> None:
    moved = f"starts {math.dist(spot, free):.2f} m away, at [{free[0]:.2f}, {free[1]:.2f}]"
    warn(f"{character.name} would start {where}, and so {moved}", character.source)


def _job(run: Run, actor: Actor, directive: Directive) -> Job:
    task, verbs = directive.task, run.scene.library.verbs
    verb = directive.verb or next((each for each in verbs if task and each.term[0] == task[0] and not each.lasts), None)
    job = Job(
        directive.text, directive.source, task, "directive", directive, verb, run.repertoire.inline.get(directive)
    )
    job.take = run.take
    if directive.shared and verb and verb.ongoing:
        job.take += int(_VARIED_TAKES * chance("take", run.seed, actor.name))
    if directive.cue and directive.cue.time is not None and not job.stampedes:
        job.at = run.scene.lead_in + directive.cue.time
    if not (verb and verb.ongoing) and (plan := run.plan_if_any(actor, job, run.state)):
        job.needs = frozenset(arg for action in plan.actions for arg in action.args)
    return job


def _brief(run: Run, actor: Actor, character: Character) -> None:
    queue = actor.jobs
    for directive in character.directives:
        if directive.cue:
            queue = []
            actor.threads.append(Thread(directive.cue, queue))
        queue.append(_job(run, actor, directive))
    for queue in (actor.jobs, *(thread.jobs for thread in actor.threads)) if run.scene.duration else ():
        for job in [each for each in queue if each.verb and each.verb.ongoing and not each.repeats][-1:]:
            job.kind = "background"
    first = actor.jobs[0] if actor.jobs else None
    if not (first and first.verb and first.verb.ongoing):
        actor.free_at = run.scene.lead_in
    if first and first.directive and first.directive.shared:
        actor.free_at += _MOST_HESITATION * chance("hesitation", run.seed, run.take, actor.name)
