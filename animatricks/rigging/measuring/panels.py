"""Finds the joints on which a skirt, a coat's tails or a cape hang beside the legs. All in body space."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model.body import Body, ClothPanel
from animatricks.core.model.hierarchy import ancestors, carriers, descendants
from animatricks.core.model.mesh import influences
from animatricks.rigging.measuring.marks import hull_of
from animatricks.rigging.measuring.surface import appendage_tops

_TRUNK = ("hips", "spine", "chest", "upperChest", "neck", "leftShoulder", "rightShoulder")
_LEGS = ("leftUpperLeg", "rightUpperLeg", "leftLowerLeg", "rightLowerLeg")
_LEAST_WEIGHT = 0.45  # of a point's, for it to count as a joint's cloth
_LEAST_WORN = 0.3  # of a chain's skin; less, and it is flesh
_STEEPEST = math.radians(55)  # from straight down; a tail or a sword that sticks out further does not hang
_SIDEWAYS = 0.4  # legs swing to and fro, so a diagonal panel gives way more in that direction than to the side
_SPACING = 0.08  # of the height of the hips
_LEAST_GATHER = 0.4
# In thighs, from the hip joints.
_WAIST = 0.6  # upwards; cloth that starts higher lies on the back, and leans with it
_LAP_ENDS = 0.82, 1.05, 1.2  # forwards, seated: of the back, the sides and the front


def find_panels(body: Body, points: Array, worn: Array, pivots: Array) -> tuple[ClothPanel, ...]:
    """Parents first. `points` (3, V) are the skin, of which some is `worn` (V,); `pivots` (3, nodes) are the nodes."""
    skeleton, hips = body.t_pose, (np.array(body.joints["leftUpperLeg"]) + body.joints["rightUpperLeg"]) / 2
    carried_by, tops = carriers(skeleton, body.roles, body.followers), appendage_tops(skeleton, body.roles)
    cloth = _cloth_by_node(body) if worn.any() else {}
    panels: dict[int, ClothPanel] = {}
    for node, own in cloth.items():
        role = carried_by[node]
        if tops[node] < 0 or role not in (*_TRUNK, *_LEGS) or points[1, own].min() > hips[1]:
            continue
        chain = np.concatenate([cloth[each] for each in (node, *descendants(skeleton, node)) if each in cloth])
        parent = next((each for each in ancestors(skeleton, node) if each in panels), None)
        if parent is not None or worn[chain].mean() > _LEAST_WORN:
            reach = float(vec.length(points[:, chain] - pivots[:, node, None]).max())
            role = str(role) if parent is None else panels[parent].role
            if panel := _panel(node, parent, role, pivots[:, node], points[:, own], hips, reach):
                panels[node] = panel
    return tuple(_with_laps(body, panels, hips).values())


def _cloth_by_node(body: Body) -> dict[int, Array]:
    """The points that each node has a good share in, parents first."""
    nodes, vertices, first = [], [], 0
    for mesh in body.model.meshes:
        carrying, weights = influences(mesh)
        rows, slots = np.nonzero(weights >= np.minimum(_LEAST_WEIGHT, weights.max(1, keepdims=True)))
        nodes.append(carrying[rows, slots])
        vertices.append(first + rows)
        first += len(mesh.positions)
    owners, points = np.concatenate(nodes), np.concatenate(vertices)
    return {node: points[owners == node] for node in np.unique(owners).tolist()}


def _panel(
    node: int, parent: int | None, role: str, pivot: Array, cloth: Array, hips: Array, reach: float
) -> ClothPanel | None:
    """None for what does not hang, and for a ring round both legs, which no swing would clear."""
    around, offsets = (cloth - hips[:, None]) * vec.column((1, 0, 1)), cloth - pivot[:, None]
    radii = vec.length(offsets)
    tip = offsets[:, radii >= 0.75 * radii.max()].mean(1)
    if vec.length(around.mean(1)) < 0.45 * vec.length(around).mean() or -vec.unit(tip)[1] < math.cos(_STEEPEST):
        return None
    outward = vec.unit(around.mean(1) * (_SIDEWAYS, 0, 1))
    out, down = outward @ offsets, -offsets[1]
    slope, offset = np.polyfit(down, out, 1) if np.ptp(down) > 0.3 * down.max() else (out.mean() / down.mean(), 0.0)
    depths = np.linspace(0.1, 1, 8) * down.max()
    profile = np.stack([np.hypot(offset + slope * depths, depths), np.arctan2(offset + slope * depths, depths)])
    outline, cells = hull_of(offsets).astype(float), offsets // (_SPACING * hips[1])
    grid = np.c_[outline, offsets[:, np.unique(cells, axis=1, return_index=True)[1]]]
    return ClothPanel(node, parent, role, pivot, outward, outline, grid, profile, reach)


def _with_laps(body: Body, panels: dict[int, ClothPanel], hips: Array) -> dict[int, ClothPanel]:
    """Shares out each chain for sitting: its first joints reach to the knees, and the others hang from there."""
    thigh, done = body.distance("leftUpperLeg", "leftLowerLeg"), dict[int, ClothPanel]()
    for node, panel in panels.items():
        if node in done:
            continue
        is_low = panel.pivot[1] < hips[1] + _WAIST * thigh
        is_past_knee = panel.pivot[1] < hips[1] - 0.9 * thigh or (panel.parent in done and done[panel.parent].is_low)
        if not is_low or is_past_knee:
            done[node] = replace(panel, is_low=bool(is_low), hangs=bool(is_low))
            continue
        # What rides on a thigh is turned with it, so its height on the thigh becomes its place on the lap.
        start = hips[1] - panel.pivot[1] if panel.role in _LEGS else panel.pivot[2] - hips[2]
        needed = max(thigh * float(np.interp(panel.outward[2], (-1, 0, 1), _LAP_ENDS)) - start, 0.1 * thigh)
        lap, length = _lap(panels, panel, 0.9 * needed)
        gather = float(np.clip(needed / length, _LEAST_GATHER, 1))
        for each in lap:
            done[each.node] = replace(each, is_low=True, hangs=each.role not in _LEGS, on_lap=True, gather=gather)
        done[node] = replace(done[node], slides=True)
    return {node: done[node] for node in panels}


def _lap(panels: dict[int, ClothPanel], first: ClothPanel, least: float) -> tuple[list[ClothPanel], float]:
    """The fewest links from this one on that are so long, or else all of them, and their length."""
    links, length = [first], 0.0
    while following := next((each for each in panels.values() if each.parent == links[-1].node), None):
        if (length := length + float(vec.length(following.pivot - links[-1].pivot))) >= least:
            return links, length
        links.append(following)
    return links, length + float(links[-1].profile[0, -1])
