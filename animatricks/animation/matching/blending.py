"""The takes laid over the fitted pose, part by part. Contacts have the last word: feet, seats and hands on targets."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.clips import Performer
from animatricks.animation.ik import TRUNK, Frame, Rig, compose, refolded, root_frame, shifted_hips, solve_leg
from animatricks.animation.matching.course import Course, pelvis_of
from animatricks.animation.matching.playing import Piece, pieced, played_shift, played_turns
from animatricks.animation.matching.profiles import PLAY
from animatricks.animation.timeline import ARM, DIGITS, LEG, SPINE
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, RigPose

_PART_OF = {
    **dict.fromkeys(SPINE, "trunk"),
    **dict.fromkeys(("neck", "head"), "head"),
    **{role: f"{side}_arm" for side in SIDES for role in ARM[side][:3]},
    **{role: f"{side}_hand" for side in SIDES for role in (ARM[side][3], *DIGITS[side])},
}
_NECK_SHARE = 0.5  # of the turn that points the head as the fitted one points


@dataclass(frozen=True, eq=False)
class Curves:
    """A match through time, at the rate of the feet, in metres in the world.

    `body` is the takes' share of the pose, and each part of `Claims` has the share of that which it claims back.
    `root` and `heading` carry the takes.
    `seat` is how far the hips are in the fitted place, `drop` lowers them and `lean` tips them.
    By side, `_ankle`, `_foot` and `_toes` are the takes' foot, `_share` is its share, `_lift` raises it in a hand-over,
    `_free` is 1 while it is in the air, and `_wrist` moves a hand on to what it rests on.
    """

    pieces: tuple[Piece, ...]
    times: Array
    values: dict[str, Array]

    def at(self, name: str, times: Array) -> Array:
        return np.asarray(curves.interpolate(self.times, self.values[name], times), np.float32)

    def arm_share(self, side: str, times: Array) -> Array:
        """(T,) how far the takes have an arm, which has then left any place that it was sent to rest."""
        return np.asarray(self.at("body", times) * (1 - self.at(f"{side}_arm", times)))


def with_takes(performer: Performer, made: Curves, fitted: RigPose, times: Array) -> RigPose:
    """The pose at the `times` of the fitted one. Each is worked out on its own, so sampling stays pure."""
    if not made.pieces:
        return fitted
    rig = blended(performer, made, fitted, times)
    return replace(fitted, positions=rig.positions, rotations=rig.rotations)


def _hips(performer: Performer, made: Curves, fitted: RigPose, own: Array, times: Array) -> Frame:
    """Before they are dropped. `own` is the takes' rotation of them."""
    body, root = performer.body, root_frame(made.at("root", times), made.at("heading", times))
    share = made.at("body", times) * (1 - made.at("pelvis", times))
    pivot = vec.column(np.add(body.joints["leftUpperLeg"], body.joints["rightUpperLeg"]) / 2)
    taken, turned = compose(root, (pivot + played_shift(made.pieces, times) * body.leg, own))
    place, rotation = pelvis_of(fitted.positions), quat.slerp(fitted.rotations["hips"], turned, share)
    rotation = quat.multiply(quat.about(quat.rotate(root[1], vec.X), made.at("lean", times) * share), rotation)
    place = place + (taken - place) * share * (1 - made.at("seat", times))
    return shifted_hips(body, place - pivot, rotation)


def _foot(made: Curves, fitted: RigPose, side: str, times: Array) -> Frame:
    share, ankle = made.at(f"{side}_share", times), fitted.positions[f"{side}Foot"]
    ankle = (
        ankle + (made.at(f"{side}_ankle", times) - ankle) * share + vec.stack(0.0, made.at(f"{side}_lift", times), 0.0)
    )
    return ankle, quat.slerp(fitted.rotations[f"{side}Foot"], vec.unit(made.at(f"{side}_foot", times)), share)


def _legs_share(made: Curves, times: Array) -> Array:
    """1 wherever anything below the waist is not the fitted pose's."""
    changes = [made.at(name, times) for name in ("body", "left_share", "right_share")]
    changes += [10 * made.at(f"{side}_lift", times) for side in SIDES]
    return curves.ramp(np.max(changes, 0), 0, 0.05).astype(np.float32)


def leg_shortfall(performer: Performer, made: Curves, course: Course) -> Array:
    """Metres (T,) that the hips must come down for both legs to reach."""
    body, times = performer.body, course.times
    hips = _hips(performer, made, course.fitted, played_turns(performer, made.pieces, ["hips"], times)["hips"], times)
    rig, longest, drops = Rig(body, {}, hips), PLAY.longest_leg * body.leg, []
    for side in SIDES:
        reach = rig.carried("hips", body.joints[f"{side}UpperLeg"]) - _foot(made, course.fitted, side, times)[0]
        level = np.minimum(np.hypot(reach[0], reach[2]), PLAY.widest_reach * longest)
        free = made.at(f"{side}_free", times) * made.at(f"{side}_share", times)  # in the air, it may fall short
        drops.append((reach[1] - np.sqrt(longest**2 - level**2)) * (1 - free))
        # A sitter's feet may be further ahead than any drop would make up for.
        drops.append(np.where(course.seated > 0.9, vec.length(reach) - longest, -1.0))
    return np.asarray(np.max(drops, 0) * _legs_share(made, times))


def blended(performer: Performer, made: Curves, fitted: RigPose, times: Array) -> Rig:
    body, parents = performer.body, performer.body.plan.parents
    roles = [role for role in parents if role != "hips"]
    local = {x: quat.multiply(quat.inverse(fitted.rotations[parents[x] or x]), fitted.rotations[x]) for x in roles}
    taken = Rig(
        body,
        played_turns(performer, made.pieces, ["hips", *_PART_OF, *LEG["left"], *LEG["right"]], times),
        (times, times),
    )
    taken.fold_trunk()
    for role in (ARM[side][1] for side in SIDES if ARM[side][1] in performer.style.posture):
        taken.bend(role, vec.column(performer.style.posture[role]))  # clear of wide hips
    whole = made.at("body", times)
    shares = {part: whole * (1 - made.at(part, times)) for part in set(_PART_OF.values())}
    fingered = _has_fingers(made, times)
    for role, part in _PART_OF.items():
        share = shares[part] * fingered if part.endswith("_hand") and not role.endswith("Hand") else shares[part]
        local[role] = quat.slerp(local[role], taken.local[role], share)

    legs = _legs_share(made, times)
    drop = vec.stack(0.0, made.at("drop", times) * legs, 0.0)
    position, rotation = _hips(performer, made, fitted, taken.local["hips"], times)
    rig = Rig(body, local, ((position - drop).astype(np.float32), rotation.astype(np.float32)))
    rig.place(TRUNK)
    gaze = whole * made.at("gaze", times) * (1 - made.at("head", times))
    rig.aim("neck", fitted.rotations["neck"], _NECK_SHARE * gaze)
    rig.aim("head", fitted.rotations["head"], gaze)
    for side in SIDES:
        own = quat.multiply(rotation, taken.local[LEG[side][0]])
        knee = quat.rotate(quat.slerp(fitted.rotations[LEG[side][0]], own, whole), vec.X)
        _pose_leg(rig, side, _foot(made, fitted, side, times), knee, made, legs, times)
        rig.place(ARM[side])
        on_target = made.at("pelvis", times) * made.at(f"{side}_arm", times) * (1 - made.at("at_head", times))
        _move_wrist(rig, side, made.at(f"{side}_wrist", times) * whole + drop * on_target)
        rig.place(DIGITS[side])
    rig.place(("jaw", "leftEye", "rightEye"))
    return rig


def _has_fingers(made: Curves, times: Array) -> Array:
    """(T,). Under a take with none, the fitted fingers go on moving."""
    grid = made.times[::4]
    has = pieced(made.pieces, grid, lambda x, own: np.full(len(own), float(DIGITS["left"][3] in x.take.roles)))
    return np.asarray(np.interp(times, grid, gaussian_filter1d(has, 4, mode="nearest")), np.float32)


def _pose_leg(rig: Rig, side: str, foot: Frame, hinge: Array, made: Curves, share: Array, times: Array) -> None:
    before = {role: rig.local[role] for role in LEG[side]}
    solve_leg(rig, side, foot, hinge, made.at(f"{side}_toes", times))
    for role in LEG[side]:
        own = made.at(f"{side}_share", times) if role.endswith("Toes") else share
        rig.local[role] = quat.slerp(before[role], rig.local[role], own)
    rig.place(LEG[side])


def _move_wrist(rig: Rig, side: str, shift: Array) -> None:
    """The hand stays turned as it was."""
    _, upper, lower, hand = ARM[side]
    if not shift.any():
        return
    bones = rig.positions[lower] - rig.positions[upper], rig.positions[hand] - rig.positions[lower]
    moved = refolded(bones, quat.rotate(rig.rotations[upper], vec.Z), shift)
    turns = [quat.multiply(quat.between(a, b), rig.rotations[x]) for x, a, b in zip((upper, lower), bones, moved)]
    weight = curves.ramp(vec.length(shift), 0, 1e-3).astype(np.float32)
    for role, turn in zip((upper, lower, hand), [*turns, rig.rotations[hand]]):
        rig.aim(role, turn.astype(np.float32), weight)
