"""A paw's way from print to print, or as a clip has it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from animatricks.animation.locomotion import RATE, holding
from animatricks.animation.quadruped.blending import Blend
from animatricks.animation.quadruped.limbs import Limb
from animatricks.animation.quadruped.profiles import JUMP, PAW
from animatricks.animation.quadruped.stepping import PawStep
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.gait import GRAVITY
from animatricks.core.model.terrain import RISER

GroundHeights = Callable[[Array], Array]  # heights under places (3, ...)


@dataclass(frozen=True, eq=False)
class PawPath:
    """At RATE."""

    toe: Array  # (3, N)
    rotation: Array  # (4, N)
    fold: Array  # (N,) radians more of the cannon's slant
    swinging: Array  # (N,) 1 well clear of the ground, 0 on it
    phase: Array  # (N,) of its own stride, from its landing
    given: Array  # (N,) how far curves shape the leg

    def foot(self, limb: Limb) -> Array:
        """The foot joint, (3, N)."""
        return np.asarray(self.toe + quat.rotate(self.rotation, limb.rest[:, -1:] - limb.toe))


def stepped_path(
    limb: Limb,
    leg: float,
    times: Array,
    home: Array,
    heading: Array,
    steps: list[PawStep],
    prints: Array,
    blend: Blend,
    ground: GroundHeights,
) -> PawPath:
    places, yaws = prints[:3].copy(), prints[3]
    lifts, lands = (
        np.array([-2.0 + (name == "land"), *(getattr(step, name) for step in steps), times[-1] + 9])
        for name in ("lift", "land")
    )
    places[1] = np.interp(lands[:-1], times, home[1])  # roughly, which tells the levels of the ground apart
    places = _on_treads(limb, leg, places, yaws, ground)
    index = np.searchsorted(lifts, times, "right") - 1  # of the step under way or last made, and so of its print
    before = (index - 1).clip(0)
    swing = ((times - lifts[index]) / (lands - lifts)[index]).clip(0, 1)
    stance = ((times - lands[index]) / (np.minimum(lifts[index + 1], lands[index] + 2) - lands[index])).clip(0, 1)
    duty = blend.duty
    phase = np.where(swing < 1, duty + (1 - duty) * swing, duty * stance)
    over = np.array([0.0, *(step.over for step in steps)])[index]
    size = (vec.length(places[:, index] - places[:, before]) / (PAW.full_step * leg)).clip(PAW.least_lift, 1)
    share, height = curves.smoothstep(swing), blend.lift * leg * size * _arc(swing)

    has_curves = blend.share_with(limb.roles[0].replace("right", "left"))
    given = has_curves * curves.ramp(blend.speed, *PAW.curve_speeds) * (over == 0)
    if given.any():
        own_share, own_height = _curved_swing(limb, blend, swing, duty, phase)
        weight = _mid_swing(given, swing, PAW.curve_path_ease)
        share = share + weight * (own_share - share)
        height = height + weight * (np.maximum(own_height, 0.5 * height) - height)
    # In a jump the paws are tucked up, and go along with the body.
    share = np.where(over > 0, swing + (share - swing) * (1 - np.sin(np.pi * swing)), share)
    leap = (over + JUMP.paw_clearance * leg) * (1 - np.abs(2 * swing - 1) ** JUMP.paw_arc_power)
    height = np.where(over > 0, leap, height)

    toe = places[:, before] + (places[:, index] - places[:, before]) * share
    rise = places[1, index] - places[1, before]
    if (is_stair := _crosses_a_riser(places, ground)[index]).any():  # it is lifted first, or lowered last
        early = np.where(rise > 0, curves.ramp(swing, 0.0, 0.55), curves.ramp(swing, 0.45, 1.0))
        late = np.where(rise > 0, curves.ramp(swing, 0.2, 1.0), curves.ramp(swing, 0.0, 0.8))
        stepped = places[:, before] + (places[:, index] - places[:, before]) * np.array([late, early, late])
        toe = np.where(is_stair, stepped, toe)
    floor = ground(toe)
    toe[1] = np.where(swing < 1, np.maximum(toe[1], floor), toe[1]) + height
    slopes = _slopes(limb, places, yaws, ground)
    lying = quat.slerp(slopes[:, before], slopes[:, index], share)
    behind = vec.turn(home - toe, -heading)[2] / leg
    tuck = np.maximum((blend.lift / PAW.usual_lift).clip(0, PAW.most_tuck), PAW.most_tuck * (over > 0))
    tucking = np.sin(np.pi * swing**PAW.tuck_skew) ** 2 * size * tuck
    rolling = PAW.roll * curves.ramp(behind, *PAW.roll_behind) * curves.ramp(blend.speed, *PAW.roll_speeds)
    pitch = rolling + PAW.curl[limb.is_front] * tucking
    if given.any():  # curves turn the paw once it is off the ground
        own = sum(leg_curve(blend, limb, role, phase) for role in limb.roles)
        pitch = pitch + _mid_swing(given, swing, PAW.curve_pitch_ease) * (own - pitch)
    rotation = quat.multiply(lying, quat.about(vec.X, pitch))
    toe[1] -= quat.rotate(quat.about(vec.X, pitch)[:, None], limb.sole[..., None])[1].min(0)
    swinging = curves.ramp(swing, *PAW.airborne_in) * curves.ramp(swing, *PAW.airborne_out)
    return PawPath(toe, quat.unroll(rotation), PAW.fold[limb.is_front] * tucking, swinging, phase, given)


def _arc(swing: Array) -> Array:
    """A paw's height through its swing, from 0 to about 1."""
    landing = curves.ramp(swing, *PAW.arc_out) ** PAW.arc_out_power
    return np.asarray(np.sin(np.pi * swing**PAW.arc_skew) * landing * curves.ramp(swing, *PAW.arc_in))


def _mid_swing(weight: Array, swing: Array, ease: float) -> Array:
    """A weight, faded out over a share of the swing at either end."""
    return np.asarray(weight * curves.ramp(swing, 0, ease) * curves.ramp(swing, 1, 1 - ease))


def leg_curve(blend: Blend, limb: Limb, role: str, phase: Array) -> Array:
    """Radians (N,) backwards. A leg without a cannon has that joint's curve in its foot."""
    left = role.replace("right", "left")
    folded = [left.replace("Foot", "Cannon")] if role == limb.roles[-1] and len(limb.roles) == 3 else []
    share = np.maximum(blend.share_with(limb.roles[0].replace("right", "left")), 1e-3)
    return np.asarray(sum(blend.values(each, phase)[0] for each in (left, *folded)) / share)


def _curved_swing(limb: Limb, blend: Blend, swing: Array, duty: Array, phase: Array) -> tuple[Array, Array]:
    """How far along its step, and how high, the gait's curves would have the foot."""

    def foot(at: Array) -> Array:
        turns = np.cumsum([leg_curve(blend, limb, role, at) for role in limb.roles[:-1]], 0)
        return np.asarray(quat.rotate(quat.about(vec.X, turns), np.diff(limb.rest)[..., None]).sum(1))

    start, now, end = foot(duty), foot(phase), foot(np.ones(len(duty)))
    progress = ((now[2] - start[2]) / np.maximum(end[2] - start[2], 0.1 * limb.standing)).clip(-0.3, 1.3)
    return (1 - duty) * swing + duty * progress, now[1] - start[1] - (end[1] - start[1]) * swing


def _on_treads(limb: Limb, leg: float, places: Array, yaws: Array, ground: GroundHeights) -> Array:
    """The prints (3, N) on the ground, each moved along itself as little as keeps the paw off edges and risers."""
    ends = -float(np.ptp(limb.sole[2])) - PAW.riser_room * leg, PAW.riser_room * leg

    def fits(prints: Array, headings: Array) -> Array:
        heights = [ground(prints + vec.turn((0.0, 0.0, ahead), headings)) for ahead in np.linspace(*ends, 5)]
        return np.asarray(np.abs(np.diff(heights, axis=0)).max(0) < RISER[0])

    places, astray = places.copy(), np.flatnonzero(~fits(places, yaws))
    for shift in sorted(np.linspace(-1, 1, 20) * PAW.most_shift * leg, key=abs):
        if not len(astray):
            break
        moved = places[:, astray] + vec.turn((0.0, 0.0, shift), yaws[astray])
        is_good = fits(moved, yaws[astray])
        places[:, astray[is_good]], astray = moved[:, is_good], astray[~is_good]
    places[1] = ground(places)
    return places


def _crosses_a_riser(places: Array, ground: GroundHeights) -> Array:
    """For each print (3, N), whether the step to it goes up or down a stair, and not only a slope."""
    if not np.ptp(places[1]):
        return np.zeros(places.shape[1], bool)
    heights = [ground(places[:, :-1] + share * np.diff(places)) for share in np.linspace(0, 1, 25)]
    is_sudden = np.abs(np.diff(heights, axis=0)).max(0) > RISER[0]
    return np.asarray(np.r_[False, is_sudden & (np.abs(np.diff(places[1])) > RISER[0])])


def _slopes(limb: Limb, places: Array, yaws: Array, ground: GroundHeights) -> Array:
    """How a paw lies on each print, (4, prints)."""
    size, level = max(float(np.ptp(limb.sole[2])), 0.02), quat.about(vec.Y, yaws)
    heel = places - vec.turn((0.0, 0.0, size), yaws)
    sides = [ground(places + vec.turn((x * size, 0.0, -size / 2), yaws)) for x in (0.5, -0.5)]
    pitch, roll = (np.arctan(rise / size) for rise in (ground(heel) - places[1], sides[0] - sides[1]))
    pitch, roll = (np.where(np.abs(angle) < PAW.steepest, angle, 0.0) for angle in (pitch, roll))
    return quat.unroll(quat.multiply(level, quat.from_euler([pitch, roll], "XZ")))


def played_path(
    limb: Limb, leg: float, toe: Array, rotation: Array, heading: Array, pace: Array, ground: GroundHeights
) -> PawPath:
    """A clip's paw, held still while it is down. `toe` (3, N) has its height above the ground."""
    speed = vec.length(gaussian_filter1d(np.gradient(toe[::2], axis=1), RATE / 60, mode="nearest")) * RATE
    slow = speed < np.maximum(PAW.contact_speed * math.sqrt(GRAVITY * leg), PAW.contact_pace * pace)
    down = median_filter((toe[1] < PAW.contact_height * leg) & slow, RATE // 24 | 1, mode="nearest")
    grounded = gaussian_filter1d(down.astype(float), RATE / 60, mode="nearest")
    ahead = quat.rotate(rotation, vec.Z)
    pitch = np.arctan2(-ahead[1], vec.dot(ahead, vec.turn(vec.column(vec.Z), heading)))
    tiptoe = pitch.clip(0, PAW.most_tiptoe) * curves.ramp(pitch, *PAW.tiptoe)
    planted = quat.multiply(quat.about(vec.Y, heading), quat.about(vec.X, tiptoe))
    rotation = vec.unit(
        gaussian_filter1d(quat.unroll(quat.slerp(rotation, planted, grounded)), RATE / 48, mode="nearest")
    )
    slip = np.diff(toe, prepend=toe[:, :1]) * vec.column((1, 0, 1))
    held = toe + holding(slip, down)
    clear = np.maximum(toe[1], PAW.clearance * leg) * curves.ramp(grounded, 0.75, 0.0)
    held[1] = ground(held) + clear - quat.rotate(rotation[:, None], limb.sole[..., None])[1].min(0)
    return PawPath(held, rotation, 0 * pace, 1 - grounded, 0 * pace, np.ones(len(pace)))


def mixed(stepped: PawPath, played: PawPath, weight: Array, leg: float) -> PawPath:
    """From one to the other is a step, not a slide."""
    toe = stepped.toe + (played.toe - stepped.toe) * curves.ramp(weight, *PAW.blend_step)
    hop = 4 * weight * (1 - weight) * np.minimum(0.5 * vec.length(played.toe - stepped.toe), PAW.blend_hop * leg)
    rotation = quat.unroll(quat.slerp(stepped.rotation, played.rotation, weight))
    fold, swinging, given = (
        a + (b - a) * weight for a, b in ((stepped.fold, 0), (stepped.swinging, played.swinging), (stepped.given, 1))
    )
    return PawPath(toe + vec.stack(0.0, hop, 0.0), rotation, fold, swinging, stepped.phase, given)
