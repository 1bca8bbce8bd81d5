"""A review of a shot from its geometry alone, so that an edited file is judged like a fresh bake."""

from __future__ import annotations

from dataclasses import replace

from animatricks.core.model.shot import Shot
from animatricks.review.checks.collisions import Capsules, collisions
from animatricks.review.checks.figure import Figure
from animatricks.review.checks.findings import Finding
from animatricks.review.checks.grips import GripCheck
from animatricks.review.checks.ground import ShotGround, below_ground, skate
from animatricks.review.checks.hovering import hovering
from animatricks.review.checks.penetration import hands_in_trunk, in_furniture
from animatricks.review.checks.pops import position_pops, rotation_pops
from animatricks.review.checks.things import CheckedObject, rigid_bodies
from animatricks.review.checks.torn_skin import torn_skin
from animatricks.review.checks.walking import odd_walks

__all__ = ["Finding", "check_shot", "quick_check"]


def check_shot(shot: Shot) -> list[Finding]:
    """Every fault, in order of time."""
    ground = ShotGround(shot)
    bodies = (rigid_bodies(each) for each in shot.entities if each.kind == "object")
    things = [CheckedObject(x, shot.frames, index > 0) for own in bodies for index, x in enumerate(own)]
    handling = GripCheck(things, ground, shot.fps)
    found: list[Finding] = []
    cast = []
    for entity in shot.entities:  # one skin at a time, so that a crowd fits in memory
        if entity.kind != "character":
            continue
        figure = Figure(entity, shot.frames)
        found += skate(figure, ground, shot.fps) + below_ground(figure, ground) + hands_in_trunk(figure)
        found += hovering(figure, ground, things, shot.fps) + odd_walks(figure, shot.fps)
        found += torn_skin(entity, shot.frames)
        found += position_pops(figure.name, figure.steady_joints(), shot.fps)
        found += rotation_pops(figure.name, figure.steady_joints(), shot.fps)
        for thing in things:
            if len(frames := thing.frames_near(*figure.bounds)):
                handling.notice(figure, thing, frames)
                found += [] if thing.is_prop else in_furniture(figure, thing, frames)
        cast.append(Capsules.of(figure))
    for thing in things:
        if thing.moves:
            nodes = {thing.name: thing.matrices}
            pops = position_pops(None, nodes, shot.fps) + rotation_pops(None, nodes, shot.fps)
            found += [replace(pop, character=handling.handler(thing, pop.frame)) for pop in pops]
    return _in_order(shot, found + handling.findings() + collisions(cast))


def quick_check(shot: Shot) -> list[Finding]:
    """The faults that cost little to find: feet that skate or sink, and jumps of the hips, head, hands and feet."""
    ground = ShotGround(shot)
    found: list[Finding] = []
    for entity in shot.entities:
        if entity.kind == "character":
            figure = Figure(entity, shot.frames, feet_only=True)
            joints = figure.steady_joints()
            ends = {role: joints[role] for role in joints if role.endswith(("hips", "head", "Hand", "Foot"))} or joints
            found += skate(figure, ground, shot.fps) + below_ground(figure, ground)
            found += position_pops(figure.name, ends, shot.fps)
    return _in_order(shot, found)


def _in_order(shot: Shot, found: list[Finding]) -> list[Finding]:
    """With their times, and the actions under way. Of actions that overlap, the later one is named.

    What happens out of sight is no fault.
    """
    actions = sorted(shot.actions, key=lambda action: -action.start)

    def timed(finding: Finding) -> Finding:
        time = finding.frame / shot.fps
        under_way = (a for a in actions if a.actor == finding.character and a.start - 1e-6 <= time <= a.end + 1e-6)
        names = (" ".join([a.action, *(arg for arg in a.args if isinstance(arg, str))]) for a in under_way)
        return replace(finding, time=round(time, 3), action=next(names, None))

    hidden = {each.name: ~each.visible for each in shot.entities if each.visible is not None}
    found = [
        x for x in found if not any(hidden[name][x.frame] for name in (x.character, *x.involves) if name in hidden)
    ]
    return sorted(map(timed, found), key=lambda each: (each.frame, each.character or "", each.kind, each.involves))
