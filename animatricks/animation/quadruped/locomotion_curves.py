"""All of a quadruped's motion that depends on what came before or comes next, worked out once at a fixed rate."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.clips import Performer
from animatricks.animation.locomotion import RATE, offset_left
from animatricks.animation.quadruped import paws
from animatricks.animation.quadruped.blending import blend_gaits
from animatricks.animation.quadruped.jumps import jump_arcs
from animatricks.animation.quadruped.limbs import Limb, limbs_of
from animatricks.animation.quadruped.paws import GroundHeights, PawPath
from animatricks.animation.quadruped.profiles import GAIT, JUMP, TAIL_SWING, TRUNK, TURN
from animatricks.animation.quadruped.stepping import Footwork, plan_footwork
from animatricks.animation.timeline import HIPS_SHIFT, PAW_SHIFTS, Span
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import TAIL, Body
from animatricks.core.model.gait import GRAVITY
from animatricks.core.model.terrain import RISER

_SWUNG = ("hips", "spine", "neck", "head", "tail1")  # a gait's channels; `spine` arches the whole back


@dataclass(frozen=True, eq=False)
class Played:
    """What clips and poses alone make of the body, at RATE."""

    girdles: Array  # (2, 3, N): between the hip joints, and between the shoulders, in the root's frame
    local: dict[str, Array]  # the paws' shifts, and the rotations of the legs and of what carries them


@dataclass(frozen=True, eq=False)
class QuadrupedCurves:
    """At RATE."""

    times: Array
    paws: tuple[PawPath, ...]
    homes: Array  # (4, 3, N)
    rises: Array  # (2, N) metres by which the ground, the gait and jumps move the hips and the shoulders
    turns: dict[str, Array]  # (3, N) rotation vectors to add, by role; the hips' has only its roll and yaw
    curves: dict[str, Array]  # (N,) the pitch of each leg joint that a gait gives
    busy: Array  # (N,) 1 on the move
    footwork: Footwork


@dataclass(frozen=True, eq=False)
class ShownPaws:
    """An earlier solve's curves, which stand up to `now`."""

    old: QuadrupedCurves
    now: float

    def joined(self, paw: int, path: PawPath, times: Array) -> PawPath:
        """A clip's paw, moved to where it was shown. Its lock depends on where the solve begins."""
        index = int(np.searchsorted(times, self.now))
        old = curves.interpolate(self.old.times, self.old.paws[paw].toe, times[index : index + 1])
        gap = (old - path.toe[:, index, None]) * vec.column((1, 0, 1))
        return replace(path, toe=path.toe + gap * offset_left(path.toe, index, gap))


def girdle_points(body: Body) -> Array:
    """(2, 3, 1) in the stance."""
    ends = [np.add(body.joints[f"left{end}UpperLeg"], body.joints[f"right{end}UpperLeg"]) for end in ("Hind", "Front")]
    return np.array(ends, np.float32)[..., None] / 2


def solve_curves(
    performer: Performer,
    spans: tuple[Span, ...],
    times: Array,
    root: Array,
    heading: Array,
    played: Played,
    by_clip: Array,
    ground: GroundHeights,
    storey: Array,
    shown: ShownPaws | None = None,
) -> QuadrupedCurves:
    """`by_clip` (4, N) says when a clip has each leg."""
    body, leg, limbs = performer.body, performer.body.leg, limbs_of(performer.body)
    heading, rest = np.unwrap(heading.astype(float)), girdle_points(body)
    root = root.astype(float) * vec.column((1, 0, 1))
    pace = _blurred(vec.length(np.gradient(root, axis=1)) * RATE, GAIT.pace_blur)
    blend = blend_gaits(performer, spans, times, pace)
    weights = _blurred(by_clip.astype(float), GAIT.clip_blur)

    under = [(limb.toe + (played.girdles - rest)[int(limb.is_front)]) * vec.column((1, 0, 1)) for limb in limbs]
    shifts = [played.local[PAW_SHIFTS[limb.name]] * leg for limb in limbs]
    homes = np.stack(
        [root + vec.turn(x + y * vec.column((1, 0, 1)) * (1 - w), heading) for x, y, w in zip(under, shifts, weights)]
    )
    girdles = [root + vec.turn(each, heading) for each in played.girdles]
    arcs = [jump_arcs(spans, times, each, leg) for each in girdles]
    lead = 1 + 2 * (performer.style.seed % 2)
    jumps = [arcs[limb.is_front][1] for limb in limbs]
    earlier = (shown.old.footwork, shown.now) if shown else None
    footwork = plan_footwork(times, homes, heading, blend, leg, performer.style.stride, lead, jumps, earlier)

    paths = []
    for index, limb in enumerate(limbs):
        steps, prints = footwork.steps[index], footwork.prints[index]
        path = paws.stepped_path(limb, leg, times, homes[index] + storey, heading, steps, prints, blend, ground)
        if by_clip[index].any():
            rotation = quat.multiply(quat.about(vec.Y, heading), *(played.local[role] for role in _line(limb)))
            toe = root + vec.turn(under[index] + shifts[index], heading)
            path = paws.mixed(
                path,
                paws.played_path(limb, leg, toe, rotation, heading, pace, lambda at: ground(at + storey)),
                weights[index],
                leg,
            )
            path = shown.joined(index, path, times) if shown else path
        paths.append(path)

    own = 1 - weights.mean(0)  # a clip brings its own bounce and bend
    grounded = curves.ramp(arcs[0][0] + arcs[1][0], JUMP.gait_fade * leg, 0.0)
    amount = curves.ramp(blend.speed, *GAIT.fade_in) * own * grounded
    swung = {role: blend.values(role, footwork.phase) * amount for role in (*_SWUNG, HIPS_SHIFT)}
    length = float(rest[1, 2, 0] - rest[0, 2, 0])
    tipping = np.array([[0.5], [-0.5]]) * length * np.sin(swung["hips"][0])
    levels = np.stack([_as_a_slope(ground, each * vec.column((1, 0, 1)) + storey, heading) for each in girdles])
    levels = _blurred(levels, TRUNK.ground_blur)
    rises = levels + swung.pop(HIPS_SHIFT)[1] * leg + tipping + np.stack([arc for arc, _ in arcs])
    turns = _with_turning(swung, times, heading, pace, own, length)
    turns |= _following(
        turns.pop("tail1"), times, heading, (played.girdles[0, 1] + rises[0] - levels[0]) / leg, leg, own
    )
    leg_curves = {
        role: paws.leg_curve(blend, limb, role, path.phase) * path.given * (1 - weight)
        for limb, path, weight in zip(limbs, paths, weights)
        for role in limb.roles
        if blend.share_with(limb.roles[0].replace("right", "left")).any()
    }
    busy = _blurred(np.maximum(footwork.running, by_clip.any(0)).astype(float), GAIT.busy_blur)
    return QuadrupedCurves(times, tuple(paths), homes, rises, turns, leg_curves, busy, footwork)


def _as_a_slope(ground: GroundHeights, places: Array, heading: Array) -> Array:
    """The ground (N,) under places (3, N), with stairs evened out, or the trunk would buck at each riser."""
    own = ground(places)
    if not np.ptp(own):
        return own
    shares = np.linspace(-1, 1, 15)[1:-1]
    rises = np.array([ground(places + vec.turn((0.0, 0.0, x * TRUNK.tread), heading)) - own for x in shares])
    rises[np.abs(rises) > 2 * RISER[1]] = 0.0  # a wall or a drop
    return np.asarray(own + np.average(rises, 0, 1 - np.abs(shares)))


def _blurred(values: Array, seconds: float) -> Array:
    return np.asarray(gaussian_filter1d(values, seconds * RATE, mode="nearest"))


def _line(limb: Limb) -> tuple[str, ...]:
    """The roles from the hips down to a foot."""
    return (
        "hips",
        *(("spine", "chest") if limb.is_front else ()),
        *(limb.name + x for x in ("UpperLeg", "LowerLeg", "Cannon", "Foot")),
    )


def _with_turning(
    swung: dict[str, Array], times: Array, heading: Array, pace: Array, own: Array, length: float
) -> dict[str, Array]:
    """The back takes the curve of the path between hips and shoulders, the head leads, and the body leans in."""
    lag = np.minimum(TURN.bend_span * length / np.maximum(pace, 1e-3), TURN.most_bend_lag * math.sqrt(length / 0.5))
    later, earlier = (np.interp(times + sign * lag, times, heading) for sign in (1, -1))
    bend = TURN.most_bend * np.tanh((later - earlier) / TURN.most_bend) * own
    lean = TURN.most_lean * np.tanh(TURN.lean * pace * np.gradient(heading, times) / GRAVITY / TURN.most_lean) * own
    to_come, begun = np.interp(times + TURN.look_ahead, times, heading) - heading, curves.ramp(times, 0, TURN.fade_in)
    leading = TURN.most_lead * np.tanh(to_come / TURN.full_lead) * own * begun
    bend, lean, leading = _blurred(np.stack([bend, lean, leading]), TURN.blur)
    back = (swung["spine"] + vec.stack(0.0, bend * begun, 0.0)) / 2
    return swung | {
        "hips": swung["hips"] * vec.column((0, 1, 1)) - vec.stack(0.0, 0.0, lean),
        "spine": back,
        "chest": back,
        "neck": swung["neck"] + vec.stack(0.0, TURN.neck_lead * leading, 0.0),
        "head": swung["head"] + vec.stack(0.0, TURN.head_lead * leading, 0.0),
    }


def _following(swing: Array, times: Array, heading: Array, height: Array, leg: float, own: Array) -> dict[str, Array]:
    """Each joint of the tail does what the hips did a little longer ago, and so trails their turns and their bounce."""
    unit = math.sqrt(leg / GRAVITY)
    tail = TAIL_SWING
    rising, turning = (_blurred(np.gradient(x, times), tail.blur) * unit for x in (height, heading))
    pitch, yaw = -tail.most_pitch * np.tanh(tail.pitch_gain * rising), -tail.most_yaw * np.tanh(tail.yaw_gain * turning)
    trailing, turns = vec.stack(pitch, yaw, 0.0) * own, {}
    for index, role in enumerate(TAIL):
        shares = np.where(vec.column(vec.X), tail.joint_pitch if index else tail.root_pitch, tail.joint_sway)
        turns[role] = curves.interpolate(times, trailing + swing * shares, times - tail.lag * unit * index)
    return turns


def reach_drops(
    motion: QuadrupedCurves, limbs: tuple[Limb, ...], tops: list[Array], leg: float, is_flat: bool
) -> Array:
    """Metres (2, N) that the hips and the shoulders must come down for their paws to stay planted."""
    drops = np.zeros((2, len(motion.times)))
    for limb, path, top in zip(limbs, motion.paws, tops):
        reach = top - path.foot(limb)
        level = np.minimum(np.hypot(reach[0], reach[2]), TRUNK.widest_reach * limb.longest)
        lacking = (reach[1] - np.sqrt(limb.longest**2 - level**2)) * (1 - path.swinging)
        drops[int(limb.is_front)] = np.maximum(drops[int(limb.is_front)], lacking)
    # An animal that must dip at every step goes lower throughout instead.
    unit = math.sqrt(leg / GRAVITY) * RATE
    deepest = maximum_filter1d(np.minimum(drops, TRUNK.most_crouch * leg), round(TRUNK.crouch_window * unit))
    crouch = gaussian_filter1d(deepest, TRUNK.crouch_blur * unit, mode="nearest")
    drops = np.maximum(drops, TRUNK.crouch_share * crouch * motion.busy)
    # The deep part of a dip, as on to a lower tread, takes longer.
    shallow = drops if is_flat else np.minimum(drops, TRUNK.most_crouch * leg)
    return _envelope(shallow, unit) + _envelope(drops - shallow, TRUNK.deep_dip * unit)


def _envelope(drops: Array, unit: float) -> Array:
    widened = maximum_filter1d(drops, round(TRUNK.dip_window * unit) | 1)
    return np.asarray(gaussian_filter1d(widened, TRUNK.dip_blur * unit, mode="nearest"))
