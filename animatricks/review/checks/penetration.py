"""Bodies in furniture, and hands in their owner's trunk."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.body import SIDES
from animatricks.review.checks.figure import TRUNK, Figure, is_hand
from animatricks.review.checks.findings import Finding, Rule
from animatricks.review.checks.geometry import depths_inside, pierces, unit
from animatricks.review.checks.things import CheckedObject, Piece

IN_FURNITURE = Rule("penetration", "{} is in {}", 0.02)
IN_TRUNK = Rule("penetration", "{} is in the {}", 0.02)
_CHUNK = 256  # frames at a time
_BANDS, _FACETS = 6, 16  # the trunk is a stack of convex bands
_TILTS = np.radians([-35, 0, 35, 65])  # of the facets, which so follow the slope of the shoulders


def in_furniture(figure: Figure, thing: CheckedObject, frames: Array) -> list[Finding]:
    """`frames` are those in which the two are near."""
    if not figure.roles:
        return []
    depths = np.zeros((figure.frames, len(figure.roles)), np.float32)
    for first in range(0, len(frames), _CHUNK):
        some = frames[first : first + _CHUNK]
        skin = thing.local(figure.skin[some], some)
        ends = np.array([[start[some], end[some]] for _, start, end in figure.bones]).reshape(-1, 2, len(some), 3)
        starts, ends = (thing.local(each.swapaxes(0, 1), some) for each in ends.swapaxes(0, 1))
        skin_range = skin.min(0), skin.max(0)
        bone_range = np.minimum(starts, ends).min(0), np.maximum(starts, ends).max(0)
        for piece in thing.pieces:
            bones = _overlapping(*bone_range, piece.low, piece.high)
            for rows, points, sizes in (
                *_skin_inside(skin, skin_range, piece),
                *_bones_through(figure, skin, bones, starts, ends, piece),
            ):
                np.maximum.at(depths, (some[rows], points), sizes.astype(np.float32))
    return [
        IN_FURNITURE.finding(figure.name, (figure.roles[depths[frame].argmax()], thing.name), run, frame, size)
        for run, frame, size in IN_FURNITURE.breaches(depths.max(1))
    ]


def _overlapping(lows: Array, highs: Array, low: Array, high: Array) -> Array:
    return np.flatnonzero(((lows < high) & (highs > low)).all(-1))


def _skin_inside(skin: Array, skin_range: tuple[Array, Array], piece: Piece) -> Iterator[tuple[Array, Array, Array]]:
    """Rows, points and depths. Only a point that is well inside the piece's box can be well inside the piece."""
    low, high = piece.low + IN_FURNITURE.limit, piece.high - IN_FURNITURE.limit
    if (low < high).all() and len(near := _overlapping(*skin_range, low, high)):
        rows, columns = np.nonzero(((skin[:, near] > low) & (skin[:, near] < high)).all(-1))
        yield rows, near[columns], depths_inside(skin[rows, near[columns]], piece.triangles)


def _bones_through(
    figure: Figure, skin: Array, bones: Array, starts: Array, ends: Array, piece: Piece
) -> Iterator[tuple[Array, Array, Array]]:
    """No point is ever deep in a thin board. The size is the shortest move that takes the limb out of its box."""
    for bone in bones:
        start, end = starts[:, bone], ends[:, bone]
        rows = _overlapping(np.minimum(start, end), np.maximum(start, end), piece.low, piece.high)
        rows = rows[pierces(start[rows], end[rows], piece.triangles)] if len(rows) else rows
        role = figure.bones[bone][0]
        if len(rows) and len(own := figure.points_of(role.__eq__)):
            limb = skin[rows][:, figure.points_of(_limb(figure, role).__contains__)]
            moves = np.minimum(piece.high - limb.min(1), limb.max(1) - piece.low).min(1)
            yield rows, np.full(len(rows), own[0]), moves


def _limb(figure: Figure, role: str) -> set[str]:
    """The role, the one above it, and outside the trunk all those beyond it."""
    roles = {role}
    for other, parent in figure.parents.items():
        if parent in roles and role not in TRUNK:
            roles.add(other)
    return roles | {figure.parents[role] or role}


def hands_in_trunk(figure: Figure) -> list[Finding]:
    if not {"hips", "head"} <= figure.joints.keys():
        return []
    bands, found = list(_bands(figure)), []
    for side in SIDES:
        hand = figure.skin[:, [n for n, role in enumerate(figure.roles) if role.startswith(side) and is_hand(role)]]
        if not hand.size:
            continue
        depths, low, high = np.zeros(figure.frames), hand.min(1), hand.max(1)
        for band, directions in bands:
            near = _overlapping(low, high, band.min(1), band.max(1))
            outline, points = band[near] @ directions[near], hand[near] @ directions[near]
            furthest = outline.max(1, keepdims=True)
            level = (points[..., 0] <= furthest[..., 0]) & (points[..., 0] >= outline[..., :1].min(1))
            depths[near] = np.maximum(depths[near], ((furthest - points)[..., 1:].min(-1) * level).max(1))
        found += [IN_TRUNK.finding(figure.name, (f"{side}Hand", "trunk"), *each) for each in IN_TRUNK.breaches(depths)]
    return found


def _trunk_points(figure: Figure, up: Array) -> Array:
    """Without a skirt or a cape that hangs past the crotch on joints of its own: a hull round that takes in the lap."""
    trunk, joints = figure.points_of(TRUNK.__contains__), figure.rest_joints
    if not {"leftUpperLeg", "leftLowerLeg"} <= joints.keys():
        return trunk
    crotch = (0.65 * joints["leftUpperLeg"] + 0.35 * joints["leftLowerLeg"])[:3, 3] @ up
    tops = figure.appendages[trunk]
    return np.asarray(trunk[~np.isin(tops, tops[(tops >= 0) & (figure.rest[trunk] @ up < crotch)])])


def _bands(figure: Figure) -> Iterator[tuple[Array, Array]]:
    """Each band's skin (frames, N, 3), and directions (frames, 3, 1 + facets): up the spine, then round it."""
    up = unit((figure.rest_joints["head"] - figure.rest_joints["hips"])[:3, 3])
    if not len(trunk := _trunk_points(figure, up)):
        return
    across = unit(np.cross(up, np.eye(3)[np.abs(up).argmin()]))
    angles = np.linspace(0, 2 * np.pi, _FACETS, endpoint=False)
    ring = np.outer(across, np.cos(angles)) + np.outer(np.cross(up, across), np.sin(angles))
    directions = np.hstack([up[:, None], *(ring * np.cos(tilt) + up[:, None] * np.sin(tilt) for tilt in _TILTS)])
    heights = figure.rest[trunk] @ up
    middles, spacing = np.linspace(heights.min(), heights.max(), _BANDS + 2, retstep=True)
    for middle in middles[1:-1]:  # they overlap, to leave no gaps
        if len(band := trunk[np.abs(heights - middle) <= 1.001 * spacing]):
            role = figure.roles[band[np.abs(figure.rest[band] @ up - middle).argmin()]]
            turn = figure.joints[role][:, :3, :3] @ np.linalg.pinv(figure.rest_joints[role][:3, :3])
            yield figure.skin[:, band], (turn @ directions).astype(np.float32)
