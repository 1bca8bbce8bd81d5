"""A model's skin in one pose, sorted by the role that carries it, with ways to probe it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from animatricks.maths import Array, Vec3, quat, vec
from animatricks.model.body import ALL_ROLES, FINGERS, SIDES
from animatricks.model.mesh import Model, posed_vertices
from animatricks.model.skeleton import Skeleton
from animatricks.rigging.hierarchy import carriers, rest_matrices

_ROLE_NUMBERS = {role: number for number, role in enumerate(ALL_ROLES)}


@dataclass(frozen=True, eq=False)
class Surface:
    points: Array  # (3, V)
    triangles: Array  # (F, 3)
    owners: Array  # (V,) place in the body plan of the role that moves each point most, or -1
    skinned: Array  # (V,) false on rigid parts

    def moved(self, scale: float, rotation: Array, shift: Array) -> Surface:
        return replace(self, points=scale * (quat.to_matrix(rotation) @ self.points) + shift[:, None])

    def part(self, roles: Iterable[str], prefer_skinned: bool = False) -> Surface:
        """What these roles carry, and the triangles that touch it. Rigid parts may be things held, not the body."""
        chosen = np.isin(self.owners, [_ROLE_NUMBERS[role] for role in roles])
        if prefer_skinned and (chosen & self.skinned).any():
            chosen &= self.skinned
        return Surface(
            self.points, self.triangles[chosen[self.triangles].any(1)], np.where(chosen, self.owners, -1), self.skinned
        )

    @property
    def owned(self) -> Array:
        """The points (3, N) that a role carries."""
        return np.asarray(self.points[:, self.owners >= 0])

    def band(self, axis: int, low: float, high: float) -> Array:
        """Points (3, N) between two planes, with those where edges cross them: a coarse mesh may have no others."""
        starts = self.points[:, self.triangles.ravel()]
        ends = self.points[:, np.roll(self.triangles, 1, 1).ravel()]
        found = [starts[:, (starts[axis] >= low) & (starts[axis] <= high)]]
        for level in (low, high):
            crossing = (starts[axis] < level) != (ends[axis] < level)
            start, step = starts[:, crossing], ends[:, crossing] - starts[:, crossing]
            found.append(start + step * (level - start[axis]) / step[axis])
        return np.concatenate(found, 1)

    def outermost(self, through: Array, axis: int, sign: float) -> Array:
        """The last skin met along an axis by the line through a point. On a miss, the skin nearest to that line."""
        across = [k for k in range(3) if k != axis]
        corners = self.points[:, self.triangles.T] - through[:, None, None]  # (3, corner, F)
        u, v = corners[across]
        areas = np.roll(u, -1, 0) * np.roll(v, -2, 0) - np.roll(v, -1, 0) * np.roll(u, -2, 0)
        total = areas.sum(0)
        hit = (np.abs(total) > 1e-14) & (areas * total >= 0).all(0)
        if hit.any():
            return furthest((corners[:, :, hit] * areas[:, hit] / total[hit]).sum(1), axis, sign, through * 0) + through
        if not self.owned.size:
            return through
        offsets = self.owned - through[:, None]
        return np.asarray(self.owned[:, (vec.length(offsets[across]) - 0.2 * sign * offsets[axis]).argmin()])


def furthest(points: Array, axis: int, sign: float, default: Array) -> Array:
    """The point that lies furthest along an axis, or the middle of those that tie."""
    if not points.size:
        return default
    reach = sign * points[axis]
    tied = points[:, reach >= reach.max() - 1e-5]
    return np.asarray((tied.min(1) + tied.max(1)) / 2)


def skin_surface(model: Model, posed: Skeleton, roles: dict[str, int]) -> Surface:
    """All the model's meshes in the pose, in the model's space."""
    world = rest_matrices(posed)
    numbers = np.array([_ROLE_NUMBERS.get(role or "", -1) for role in carriers(posed, roles)])
    points, triangles, owners, skinned = [], [], [], []
    count = 0
    for mesh in model.meshes:
        size = len(mesh.positions)
        if mesh.skin is not None and mesh.joints is not None and mesh.weights is not None:
            nodes = np.array(mesh.skin.joints)[mesh.joints[np.arange(size), mesh.weights.argmax(1)]]
        else:
            nodes = np.full(size, mesh.node)
        points.append(posed_vertices(mesh, world).T.astype(float))
        triangles.append(mesh.triangles.astype(np.intp) + count)
        owners.append(numbers[nodes])
        skinned.append(np.full(size, mesh.skin is not None))
        count += size
    return Surface(np.concatenate(points, 1), *(np.concatenate(rows) for rows in (triangles, owners, skinned)))


_CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], bool)
_FACES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


_Box = tuple[str, list[str], Vec3, Vec3]  # a role, the joints that it holds, and margins in legs: low side, high side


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


def stand_in_surface(at: dict[str, Array]) -> Surface:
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
        points.append(np.where(_CORNERS, joints.max(0) + leg * np.array(above), joints.min(0) - leg * np.array(below)))
    box = np.concatenate([_FACES[:, :3], _FACES[:, [0, 2, 3]]])
    triangles = np.concatenate([box + 8 * k for k in range(len(boxes))])
    owners = np.repeat([_ROLE_NUMBERS[role] for role, *_ in boxes], 8)
    return Surface(np.concatenate(points).T, triangles, owners, np.ones(len(owners), bool))
