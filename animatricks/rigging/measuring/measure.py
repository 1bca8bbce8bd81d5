"""A model becomes a Body: mapped, stood in the T-pose, sized and measured on its own skin.

The marks, in body space. Those with a side come as `left…` and `right…`:

    Heel        the rearmost point where the sole meets the floor, at y = 0
    ToeTip      below the foremost point of the foot, at y = 0
    Palm        on the underside of the hand, 70% of the way from the wrist to the middle knuckle
    Fingertip   the end of the middle finger
    Ear         on the side of the head
    Hip         the outermost skin of pelvis and upper thigh
    Skirt       the same with a skirt or a coat on, down to where the hands hang
    Thigh       on the front of the thigh, half way down
    Hamstring   on the back of the thigh, half way down
    eyes        midway between the eyes
    mouth       on the face
    crown       the top of the head
    belly       the foremost skin between hips and chest
    chestFront  the foremost skin of the chest
    back        the rearmost skin from hips to chest
    seat        below the hip joints by as much as they are above a seat, with the thighs raised 85°

Only the body is measured: `accessories` finds what it wears and carries.
A model with no mesh is measured as if it had an ordinary girth.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from animatricks.core.errors import InputError, Source, warn
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.body import BIPED, QUADRUPED, SIDES, SIGN, Body, plan_of
from animatricks.core.model.hierarchy import rest_matrices, rest_places
from animatricks.core.model.mesh import Model
from animatricks.core.model.skeleton import Skeleton
from animatricks.rigging.mapping import Mapping, mapped_model
from animatricks.rigging.measuring.accessories import Accessories, find_accessories
from animatricks.rigging.measuring.body_parts import biped_parts
from animatricks.rigging.measuring.marks import (
    complete_joints,
    feet,
    find_hems,
    find_hulls,
    find_marks,
    find_soles,
    find_toe_share,
    hull_of,
    seat_depth,
    skirt_marks,
)
from animatricks.rigging.measuring.panels import find_panels
from animatricks.rigging.measuring.quadruped_body import measure_quadruped
from animatricks.rigging.measuring.shoes import level_feet, with_stiff_soles
from animatricks.rigging.measuring.stand_in import stand_in_surface
from animatricks.rigging.measuring.surface import SkinSurface, skin_surface
from animatricks.rigging.skeleton import (
    ByRole,
    bone_tips,
    check_limbs,
    find_unit,
    reposed,
    standing_rotation,
    t_pose_turns,
    turned_places,
)

_KNEES_UP = math.radians(105)
_SEATED_THIGH = math.radians(85)
_FIRM, _MOST_SUNK = 0.9, 0.004  # of a point's weight, on one joint; of the height
_USUAL_SEAT = 0.2  # thighs below the hip joints
_ORIGIN = np.zeros(3)


def measure_body(
    model: Model, height: float | None = None, source: Source | None = None, is_stock: bool = False
) -> Body:
    """`height` is the whole standing height in metres; by default the model keeps its size."""
    if height is not None:
        _check_height(height, source)
    skeleton, mapping = mapped_model(model, is_stock)
    roles, untouched, model = mapping.checked(source), model, replace(model, skeleton=skeleton)
    for flaw in mapping.proof.flaws[:1] if mapping.proof else ():
        warn(f"a few vertices are weighted to a far joint: {flaw}", source)
    if plan_of(roles) is QUADRUPED:
        return measure_quadruped(untouched, skeleton, mapping, height, is_stock)
    world = rest_matrices(model.skeleton)
    rest = {role: world[node, :3, 3] for role, node in roles.items()}
    check_limbs(rest, source)
    rotation = standing_rotation(rest, skeleton.corrected)
    rest = _rotated(rotation, rest)
    turns = t_pose_turns(rest, _rotated(rotation, bone_tips(model.skeleton, roles, world)))

    t_pose, at, surface = _pose(model, mapping, rotation, rest, turns)
    accessories = None if is_stock or not model.meshes else find_accessories(surface, biped_parts(surface, at))
    if levelled := level_feet(_bare(surface, accessories, at), at, turns):
        turns |= levelled
        t_pose, at, surface = _pose(model, mapping, rotation, rest, turns)
    dressed, surface = surface, _bare(surface, accessories, at)

    floor, top = _floor_and_top(surface)
    scale = height / (top - floor) if height else find_unit(skeleton, top - floor)[0]
    ankles = (at["leftFoot"] + at["rightFoot"]) / 2
    shift = -scale * np.array([ankles[0], floor, ankles[2]])
    surface = surface.moved(scale, np.array(quat.IDENTITY), shift)
    joints = complete_joints(surface, {role: scale * place + shift for role, place in at.items()})

    seat = (joints["leftUpperLeg"] + joints["rightUpperLeg"]) / 2 * (0, 1, 1)
    buttocks, knee = (scale * each for each in _folded_skin(model, mapping, rotation, rest, turns, accessories))
    folded = {"seat": seat[:, None] + buttocks}
    folded |= {f"{x}Knee": joints[f"{x}LowerLeg"][:, None] + knee * vec.column((SIGN[x], 1, 1)) for x in SIDES}
    seat[1] -= scale * _seat_depth(model, mapping, rotation, rest, turns, accessories)
    body = Body(
        model=untouched,
        plan=BIPED,
        roles=roles,
        joints={role: vec.as_tuple(place) for role, place in joints.items()},
        marks={name: vec.as_tuple(place) for name, place in (find_marks(surface, joints) | {"seat": seat}).items()},
        soles=find_soles(surface, joints, roles),
        hulls=find_hulls(surface, joints) | {name: points.astype(np.float32) for name, points in folded.items()},
        height=scale * (top - floor),
        t_pose=t_pose,
        to_body_scale=scale,
        to_body_rotation=quat.as_tuple(rotation),
        to_body_shift=vec.as_tuple(shift),
        toe_share=find_toe_share(surface),
        followers=mapping.followers,
    )
    return _clothed(with_stiff_soles(body, surface), dressed.moved(scale, np.array(quat.IDENTITY), shift), accessories)


def _clothed(body: Body, dressed: SkinSurface, accessories: Accessories | None) -> Body:
    """With its cloth joints, its hems, and the room that its clothes take beside the hands."""
    marks = body.marks | {f"{side}Skirt": body.marks[f"{side}Hip"] for side in SIDES}
    if accessories is None or not accessories.worn.any():
        return replace(body, marks=marks)
    pivots = body.to_body_scale * quat.rotate(body.to_body_rotation, rest_places(body.t_pose))
    panels = find_panels(body, dressed.points, accessories.worn, pivots + vec.column(body.to_body_shift))
    links = {panel.node for panel in panels if panel.parent is not None}  # near a leg, but no part of it
    followers = {node: role for node, role in body.followers.items() if node not in links}
    body, skirts = replace(body, panels=panels, followers=followers), dressed.without(~accessories.skirts)
    return replace(body, marks=marks | skirt_marks(skirts, body), hems=find_hems(skirts, body))


def resized(body: Body, height: float) -> Body:
    """What measuring its model at that height would give."""
    _check_height(height, None)
    factor = height / body.height

    def grown(places: dict[str, Vec3]) -> dict[str, Vec3]:
        return type(places)({name: (factor * x, factor * y, factor * z) for name, (x, y, z) in places.items()})

    return replace(
        body,
        joints=grown(body.joints),
        marks=grown(body.marks),
        soles={role: factor * points for role, points in body.soles.items()},
        hulls={role: factor * points for role, points in body.hulls.items()},
        hems={side: factor * points for side, points in body.hems.items()},
        panels=tuple(panel.scaled(factor) for panel in body.panels),
        height=height,
        to_body_scale=factor * body.to_body_scale,
        to_body_shift=vec.as_tuple(factor * np.array(body.to_body_shift)),
    )


def dressed_as(body: Body, figure: Model) -> Body:
    """A stock body in another look. The hair that its head carries, such as a bun, is kept out of the floor too."""
    head, body = body.roles["head"], replace(body, model=figure)
    hair = [x.positions[x.joints[:, 0] == head] for x in figure.meshes if x.name == "hair" and x.joints is not None]
    if not hair:
        return body
    points = body.to_body_scale * np.concatenate(hair).T + vec.column(body.to_body_shift)
    return replace(body, hulls=body.hulls | {"hair": hull_of(points)})


def _check_height(height: float, source: Source | None) -> None:
    if not 0 < height < math.inf:
        raise InputError(f"a height of {height:g} m is not possible", "Give a height above 0, in metres.", source)


def _rotated(rotation: Array, places: ByRole) -> ByRole:
    matrix = quat.to_matrix(rotation)
    return {role: matrix @ place for role, place in places.items()}


def _pose(
    model: Model, mapping: Mapping, rotation: Array, rest: ByRole, turns: ByRole
) -> tuple[Skeleton, ByRole, SkinSurface]:
    """The skeleton after the turns. They, the joints and the skin are in the model's units, stood up by `rotation`."""
    back = quat.inverse(rotation)
    at = turned_places(rest, turns)
    in_model = quat.multiply(back, np.stack(list(turns.values()), 1), rotation)
    skeleton = reposed(
        model.skeleton, mapping.roles, dict(zip(turns, in_model.T)), _rotated(back, at), mapping.followers
    )
    if not model.meshes:
        return skeleton, at, stand_in_surface(at)
    return skeleton, at, skin_surface(model, skeleton, mapping.roles, mapping.followers).moved(1.0, rotation, _ORIGIN)


def _bare(surface: SkinSurface, accessories: Accessories | None, at: ByRole) -> SkinSurface:
    """The body alone. Boxes of ordinary girth stand in for what was never modelled, such as legs under a robe."""
    if accessories is None:
        return surface
    surface, lacking = surface.without(accessories.worn), list(accessories.hollow)
    for side in SIDES:
        shin = f"{side}LowerLeg"
        if not surface.carried_by(feet(side)).any() and (shin in lacking or not surface.carried_by([shin]).any()):
            lacking += [f"{side}UpperLeg", shin, *feet(side)]
    if not surface.carried_by(["head"]).any() and not surface.carried_by(["hips", "spine"]).any():
        lacking = list(BIPED.parents)
    return surface.joined(stand_in_surface(at).part(lacking)) if lacking else surface


def _floor_and_top(surface: SkinSurface) -> tuple[float, float]:
    legs = surface.part(["leftLowerLeg", "rightLowerLeg", *feet("left"), *feet("right")])
    heights, top = legs.owned[1], float(surface.owned[1].max())
    # A heel that is weighted partly to the shin creeps as the leg passes over it. It may sink until firm sole touches.
    firm = heights[legs.shares[legs.owners >= 0] >= _FIRM].min(initial=math.inf)
    return float(firm if firm - heights.min() < _MOST_SUNK * (top - heights.min()) else heights.min()), top


def _folded_skin(
    model: Model, mapping: Mapping, rotation: Array, rest: ByRole, turns: ByRole, accessories: Accessories | None
) -> tuple[Array, Array]:
    """With the knees drawn up, in the model's units: the skin (3, N) round the hip joints, and round the left knee."""
    lift = quat.about(vec.X, -_KNEES_UP)
    raised = {f"{side}UpperLeg": quat.multiply(lift, turns[f"{side}UpperLeg"]) for side in SIDES}
    _, at, surface = _pose(model, mapping, rotation, rest, turns | raised)
    hips, thigh = (at["leftUpperLeg"] + at["rightUpperLeg"]) / 2, vec.length(at["leftUpperLeg"] - at["leftLowerLeg"])
    surface = surface.without(accessories.worn) if accessories else surface
    skin = surface.part(["hips", "leftUpperLeg", "rightUpperLeg"], prefer_skinned=True).owned - hips[:, None]
    knee = surface.part(["leftUpperLeg", "leftLowerLeg"], prefer_skinned=True).owned - at["leftLowerLeg"][:, None]
    near = (vec.length(skin) < 0.6 * thigh) & (skin[2] < 0.15 * thigh), vec.length(knee) < 0.5 * thigh
    return hull_of(skin[:, near[0]]), hull_of(knee[:, near[1]])


def _seat_depth(
    model: Model, mapping: Mapping, rotation: Array, rest: ByRole, turns: ByRole, accessories: Accessories | None
) -> float:
    """In the model's units."""
    at = turned_places(rest, turns)
    thigh = float(vec.length(at["leftUpperLeg"] - at["leftLowerLeg"]))
    if not model.meshes:
        return _USUAL_SEAT * thigh
    lift = quat.about(vec.X, -_SEATED_THIGH)
    raised = {f"{side}UpperLeg": quat.multiply(lift, turns[f"{side}UpperLeg"]) for side in SIDES}
    _, at, seated = _pose(model, mapping, rotation, rest, turns | raised)
    hips = (at["leftUpperLeg"] + at["rightUpperLeg"]) / 2
    if accessories is None:
        return seat_depth(seated, hips, thigh)
    depth = seat_depth(seated.without(accessories.worn), hips, thigh)
    return max(depth, _USUAL_SEAT * thigh) if {"hips", "leftUpperLeg"} & set(accessories.hollow) else depth
