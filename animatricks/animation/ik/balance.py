"""The balance condition: a body's centre of mass, and the polygon of its feet that this must stay over."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import shapely

from animatricks.animation.ik.profiles import STABILITY
from animatricks.animation.ik.rig import Rig
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.body import SIDES, Body

# By role: the share of the body's mass, the joint or mark at the part's far end, and how far along its middle lies.
# These are de Leva's (1996) figures, averaged over women and men.
_LIMB_PARTS = {
    "UpperArm": (0.0263, "LowerArm", 0.576),
    "LowerArm": (0.015, "Hand", 0.457),
    "Hand": (0.0058, "Fingertip", 0.36),
    "UpperLeg": (0.1447, "LowerLeg", 0.385),
    "LowerLeg": (0.0457, "Foot", 0.44),
    "Foot": (0.0133, "ToeTip", 0.3),
}
PARTS = {
    "hips": (0.1182, "spine", 0.2),
    "spine": (0.1549, "chest", 0.6),
    "upperChest": (0.1572, "neck", 0.2),
    "head": (0.0681, "crown", 0.35),
    **{side + role: (mass, side + end, at) for side in SIDES for role, (mass, end, at) in _LIMB_PARTS.items()},
}
FOLLOWS = 0.8  # of a move of the hips, by which the centre of mass moves while the feet stay


def middle_of(body: Body, role: str) -> Array:
    """A part's centre of mass in the T-pose, (3,)."""
    _, end, share = PARTS[role]
    start = np.array(body.joints[role])
    middle = start + share * ((body.joints.get(end) or body.marks[end]) - start)
    if role in ("hips", "spine", "upperChest"):  # a rig's spine may run anywhere from its back to its middle
        middle[2] = (body.marks["belly"][2] + body.marks["back"][2]) / 2
    return np.asarray(middle)


def centre_of_mass(body: Body, positions: Mapping[str, Array], rotations: Mapping[str, Array]) -> Array:
    """(3, T) from each role's place in the world."""
    offsets = {role: vec.as_tuple(middle_of(body, role) - body.joints[role]) for role in PARTS}
    return np.asarray(sum(PARTS[x][0] * quat.carry(positions[x], rotations[x], offsets[x]) for x in PARTS))


def overhang(rig: Rig, side: str, wrist: Array, origin: Vec3, heading: float) -> Array:
    """How far (3, N), in the root's frame, the hips of one who stands and reaches are from keeping its balance.

    Only the trunk need be placed: the legs run from the hips to the root, and the other arm hangs.
    """
    body, root = rig.body, vec.column(origin)
    arm, leg = (sum(PARTS[side + x][0] for x in part) for part in (tuple(_LIMB_PARTS)[:3], tuple(_LIMB_PARTS)[3:]))
    trunk = sum(PARTS[x][0] * rig.carried(x, vec.as_tuple(middle_of(body, x))) for x in tuple(PARTS)[:4])
    arms = arm * (0.4 * wrist + 1.6 * rig.carried("upperChest", body.joints["neck"]))
    centre = vec.turn(trunk + arms + 2 * leg * (0.65 * rig.positions["hips"] + 0.35 * root) - root, -heading)
    wide = body.joints["leftFoot"][0] + STABILITY.foot_half_width * body.leg
    least, most = (vec.column(x) for x in ((-wide, 0, -np.inf), (wide, 0, body.marks["leftToeTip"][2])))
    beyond = centre - centre.clip(STABILITY.safe * least, STABILITY.safe * most)
    return np.asarray(beyond * vec.column((1, 0, 1)) / FOLLOWS)


def sole_middle(body: Body, side: str) -> tuple[float, float, float]:
    """From the ankle, in the foot's frame: where the weight is borne at ease."""
    heel, tip, ankle = body.marks[f"{side}Heel"], body.marks[f"{side}ToeTip"], body.joints[f"{side}Foot"]
    return (heel[0] + tip[0]) / 2 - ankle[0], -ankle[1], heel[2] + STABILITY.sole_middle * (tip[2] - heel[2]) - ankle[2]


def support_polygon(body: Body, positions: Mapping[str, Array], rotations: Mapping[str, Array]) -> shapely.Geometry:
    """Round the parts of the soles that are on the ground in the first frame, as x and z."""
    soles = [
        quat.carry(positions[role][:, :1], rotations[role][:, :1], points - vec.column(body.joints[role]))
        for role, points in body.soles.items()
    ]
    x, y, z = np.concatenate(soles, 1)
    return shapely.MultiPoint(np.c_[x, z][y < y.min() + STABILITY.grounded * body.leg]).convex_hull
