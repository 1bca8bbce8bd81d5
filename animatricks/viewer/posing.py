"""A pose made by moving hand and foot handles, with the balance condition behind them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely
from scipy.spatial.transform import Rotation

from animatricks.animation.anims import imbalance
from animatricks.animation.clips import Performer
from animatricks.animation.ik import (
    TRUNK,
    Frame,
    Rig,
    centre_of_mass,
    lean_further,
    shifted_hips,
    solve_arm,
    solve_leg,
    support_polygon,
)
from animatricks.animation.timeline import ARM, DIGITS, LEG
from animatricks.authoring import entry_file
from animatricks.core import files
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.body import SIDES, RigPose
from animatricks.core.model.shot import Entity
from animatricks.rigging.retarget import pose_model

Handles = Mapping[str, Frame]  # such as "left_hand"; a hand that has none hangs
_LIFTED = 0.02  # legs
_SAVED = (*TRUNK, *(role for side in SIDES for role in (*ARM[side], *LEG[side])))


@dataclass(frozen=True, eq=False)
class Posed:
    """At the origin, facing +Z."""

    rig: Rig
    shift: Array  # (3, 1) of the hips, in metres

    @property
    def handles(self) -> dict[str, Frame]:
        hands = {f"{side}_hand": self.rig.palm(side) for side in SIDES}
        return hands | {f"{side}_foot": self.rig.frame(f"{side}Foot") for side in SIDES}

    @property
    def centre(self) -> Vec3:
        return vec.as_tuple(centre_of_mass(self.rig.body, self.rig.positions, self.rig.rotations))

    @property
    def support(self) -> shapely.Geometry:
        return support_polygon(self.rig.body, self.rig.positions, self.rig.rotations)

    @property
    def is_balanced(self) -> bool:
        return bool(shapely.contains_xy(self.support, *self.centre[::2]))

    def entity(self) -> Entity:
        body, pose = self.rig.body, RigPose(np.zeros((3, 1)), np.zeros(1), self.rig.positions, self.rig.rotations, {})
        return Entity("pose", "character", body.model, *pose_model(body, pose), body.roles)


def solve(performer: Performer, handles: Handles, keeps_balance: bool = True) -> Posed:
    """The lower foot is on the ground. The hips come down until it is in reach, and go where the balance needs them."""
    body = performer.body
    at_rest = {side: (vec.column(body.joints[f"{side}Foot"]), quat.identity(1)) for side in SIDES}
    wanted = {side: handles.get(f"{side}_foot", at_rest[side]) for side in SIDES}
    lifts = {side: max(float(wanted[side][0][1, 0] - at_rest[side][0][1, 0]), 0.0) for side in SIDES}
    down = [side for side in SIDES if lifts[side] <= min(lifts.values()) + _LIFTED * body.leg]
    feet = dict(wanted)
    for side in down:
        (x, _, z), ahead = wanted[side][0], quat.rotate(wanted[side][1], vec.Z)
        feet[side] = vec.stack(x, at_rest[side][0][1], z), quat.about(vec.Y, vec.heading_of(ahead))
    weight, shift = vec.column((1.0, ("left" in down) - ("right" in down))), np.zeros((3, 1))
    for _ in range(6):
        apart = max(float(vec.length((feet[x][0] - at_rest[x][0] - shift)[::2])[0]) for x in down) / body.leg
        shift[1] = body.leg * (np.sqrt(max(0.985 - apart**2, 0.1)) - 1)
        posed = Posed(_limbs_on(performer, shift, feet, handles), shift.copy())
        shift += keeps_balance * imbalance(posed.rig, weight)
    return posed


def _limbs_on(performer: Performer, shift: Array, feet: Mapping[str, Frame], handles: Handles) -> Rig:
    body, whole = performer.body, np.ones(1)
    local = {role: performer.resting(role) for role in body.plan.parents}
    rig = Rig(body, local, shifted_hips(body, shift, local["hips"]))
    rig.fold_trunk()
    rig.place(TRUNK)
    palms = {side: handles[f"{side}_hand"] for side in SIDES if f"{side}_hand" in handles}
    for side, palm in palms.items():
        lean_further(rig, side, palm, whole, whole)
    for side in SIDES:
        solve_leg(rig, side, feet[side], quat.rotate(feet[side][1], vec.X), 0 * whole)
        rig.place(ARM[side])
        if side in palms:
            solve_arm(rig, side, palms[side], whole, whole, 0 * whole)
        rig.place(DIGITS[side])
    rig.place(("jaw", "leftEye", "rightEye"))
    return rig


def save(posed: Posed, library: Path, name: str, others: Sequence[Path] = ()) -> Path:
    """As a text clip, which plays on any person. `others` are the scene's libraries."""
    path, rig = entry_file(library, "clips", name, "name", others), posed.rig
    lines = [f"hips.shift: {(posed.shift[:, 0] / rig.body.leg).round(3).tolist()}", "hips: [0, 0, 0]"]
    for role in _SAVED:
        y, x, z = Rotation.from_quat(rig.local[role][:, 0]).as_euler("YXZ", degrees=True).round(1).tolist()
        lines.append(f"{role}: {[x + 0.0, y + 0.0, z + 0.0]}")
    text = f'format: 1\nclips:\n  "{name}":\n    duration: 1.2s\n    pose:\n' + "".join(f"      {x}\n" for x in lines)
    files.write_files({path: files.sealed(text.encode())}, files.Permit(revised=[path]))
    return path
