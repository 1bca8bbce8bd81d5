"""Something to see and to measure of a skeleton that has no mesh: a body of boxes, or a shape for each bone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.body import BIPED, FINGERS, SIDES, Body
from animatricks.core.model.hierarchy import ancestors, rest_matrices
from animatricks.core.model.mesh import Material, Mesh, Model, Skin, linear_colour
from animatricks.core.model.skeleton import Skeleton
from animatricks.rigging.measuring.surface import ROLE_NUMBERS, SkinSurface

_THICKEST, _THICKNESS, _WIDEST_AT = 0.018, 0.13, 0.2  # of the skeleton's size; of a bone's length; along a bone
_TIP = 0.2  # of the bone before it
_BONE_FACES = np.array([face for k in range(4) for face in ((0, 2 + (k + 1) % 4, 2 + k), (1, 2 + k, 2 + (k + 1) % 4))])
_BOX_CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], bool)
_BOX_FACES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
_Box = tuple[str, list[str], Vec3, Vec3]  # a role, the joints that it holds, and margins in legs: low side, high side


def shown_model(body: Body) -> Model:
    """The body's own model, or if that has no mesh, the boxes that it was measured as."""
    if body.model.meshes:
        return body.model
    boxes = stand_in_surface({role: np.array(body.joints[role]) for role in body.roles})
    points = quat.rotate(quat.inverse(body.to_body_rotation), boxes.points - vec.column(body.to_body_shift))
    nodes = np.array([body.roles.get(role, 0) for role in BIPED.parents])[boxes.owners].tolist()
    world = rest_matrices(body.t_pose)
    return _rigid(body.model.skeleton, world, points.T / body.to_body_scale, boxes.triangles, nodes)


def _hand_boxes(at: dict[str, Array], side: str) -> Iterator[_Box]:
    def box(held: list[str], beyond: float, thick: float, wide: float) -> _Box:
        near, far = (0.0, thick, wide), (beyond, thick, wide)
        return (held[0], held, near, far) if side == "left" else (held[0], held, far, near)

    chains = [
        [side + finger + bone for bone in bones if side + finger + bone in at] for finger, bones in FINGERS.items()
    ]
    if knuckles := [chain[0] for chain in chains[1:] if len(chain) > 1]:
        yield box([f"{side}Hand", *knuckles], 0.0, 0.017, 0.012)
        for chain in chains:
            yield from (box(chain[k : k + 2], 0.03 * (k + 1 == len(chain)), 0.009, 0.009) for k in range(len(chain)))
    else:
        yield box([f"{side}Hand"], 0.21, 0.02, 0.05)


def stand_in_surface(at: dict[str, Array]) -> SkinSurface:
    """Boxes of ordinary girth round a bare skeleton, which stands in the T-pose facing +Z."""
    leg = float(at["leftUpperLeg"][1] - at["leftFoot"][1])
    chest = next(role for role in ("chest", "upperChest", "spine") if role in at)
    neck = "neck" if "neck" in at else chest
    boxes: list[_Box] = [
        ("hips", ["leftUpperLeg", "rightUpperLeg", "spine"], (0.08, 0.08, 0.12), (0.08, 0.0, 0.12)),
        ("spine", ["spine", chest], (0.15, 0.0, 0.1), (0.15, 0.0, 0.11)),
        (chest, [chest, "leftUpperArm", "rightUpperArm"], (-0.03, 0.03, 0.09), (-0.03, 0.05, 0.13)),
        (neck, [neck, "head"], (0.05, 0.03, 0.05), (0.05, 0.0, 0.05)),
        ("head", ["head"], (0.09, 0.04, 0.1), (0.09, 0.21, 0.13)),
    ]
    for side in SIDES:
        toes = f"{side}Toes" if f"{side}Toes" in at else f"{side}Foot"
        ball = max(float(at[toes][2] - at[f"{side}Foot"][2]) / leg - 1e-3, 0.03)
        boxes += [
            (f"{side}UpperLeg", [f"{side}UpperLeg", f"{side}LowerLeg"], (0.07, 0.0, 0.07), (0.07, 0.0, 0.07)),
            (f"{side}LowerLeg", [f"{side}LowerLeg", f"{side}Foot"], (0.045, 0.0, 0.05), (0.045, 0.0, 0.05)),
            (f"{side}UpperArm", [f"{side}UpperArm", f"{side}LowerArm"], (0.0, 0.045, 0.045), (0.0, 0.045, 0.045)),
            (f"{side}LowerArm", [f"{side}LowerArm", f"{side}Hand"], (0.0, 0.035, 0.035), (0.0, 0.035, 0.035)),
            (f"{side}Foot", [f"{side}Foot"], (0.05, 0.09, 0.07), (0.05, 0.0, ball)),
            (toes, [f"{side}Foot"], (0.05, 0.09, -ball - 2e-3), (0.05, -0.05, max(0.23, ball + 0.06))),
            *_hand_boxes(at, side),
        ]
    points = []
    for _, held, below, above in boxes:
        joints = np.array([at[role] for role in held])
        points.append(
            np.where(_BOX_CORNERS, joints.max(0) + leg * np.array(above), joints.min(0) - leg * np.array(below))
        )
    box = np.concatenate([_BOX_FACES[:, :3], _BOX_FACES[:, [0, 2, 3]]])
    triangles = np.concatenate([box + 8 * k for k in range(len(boxes))])
    owners = np.repeat([ROLE_NUMBERS[role] for role, *_ in boxes], 8)
    ones = np.ones(len(owners), int)
    return SkinSurface(np.concatenate(points).T, triangles, owners, ones > 0, ones, -ones)


def _rigid(skeleton: Skeleton, world: Array, points: Array, triangles: Array, owners: Sequence[int]) -> Model:
    """Each point (V, 3) goes wholly with its owner, and they are bound where `world` has the nodes."""
    joints, weights = np.zeros((len(points), 4), np.int32), np.zeros((len(points), 4), np.float32)
    joints[:, 0], weights[:, 0] = owners, 1
    skin = Skin(tuple(range(len(world))), np.linalg.pinv(world))
    material = Material("stand-in", linear_colour("#d9a441"))
    mesh = Mesh(
        "stand-in", 0, points.astype(np.float32), triangles, material, skin=skin, joints=joints, weights=weights
    )
    return Model(skeleton, (mesh,))


def with_bone_shapes(skeleton: Skeleton, top: int | None = None, joints: Iterable[int] = ()) -> Model:
    """An octahedron from each node at or below `top` to each of its children. `joints` with no child get a stub."""
    world = rest_matrices(skeleton)
    at = world[:, :3, 3]
    size = float(np.ptp(at, axis=0).max()) or 1.0
    solids, owners = [], []
    bones = [(parent, at[node] - at[parent]) for node, parent in enumerate(skeleton.parents) if parent >= 0]
    bones += [(node, _TIP * (at[node] - at[skeleton.parents[node]])) for node in joints if node not in skeleton.parents]
    for parent, bone in bones:
        length = float(vec.length(bone))
        if length > 1e-4 * size and (top is None or top in (parent, *ancestors(skeleton, parent))):
            radius, turns = min(_THICKNESS * length, _THICKEST * size), np.arange(4) * np.pi / 2
            ring = vec.stack(radius * np.sin(turns), _WIDEST_AT * length, radius * np.cos(turns))
            along = quat.between(np.array(vec.Y), bone)
            solids.append(at[parent] + quat.rotate(along, np.c_[(0, 0, 0), (0, length, 0), ring]).T)
            owners += [parent] * 6
    if not solids:
        return Model(skeleton, ())
    triangles = np.concatenate([_BONE_FACES + 6 * index for index in range(len(solids))])
    return _rigid(skeleton, world, np.concatenate(solids), triangles, owners)
