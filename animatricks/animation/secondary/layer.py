"""One character's secondary motion, as a layer between the trunk's pass and the limbs' IK."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from animatricks.animation.clips import MannerCurves, Performer, fitted, manner_curves
from animatricks.animation.ik import GAZE_SHARES, Frame, Frames, Handle, Rig, solve_leg
from animatricks.animation.locomotion import LocomotionCurves
from animatricks.animation.secondary import idling, yielding
from animatricks.animation.secondary.glancing import with_glances
from animatricks.animation.secondary.knots import between, knots_about, lingering, moved, smoothed
from animatricks.animation.secondary.models import FollowingModel, IdleModel
from animatricks.animation.secondary.offsets import (
    ARMS,
    CLAVICLES,
    CURLS,
    GAZE_TAPS,
    HAND_TAPS,
    HEAD,
    PELVIS,
    RATE,
    ROWS,
    SHIFT,
    TRUNK,
    gaze_terms,
    hand_terms,
    mirrored,
    tapped,
)
from animatricks.animation.secondary.posing import add_offsets
from animatricks.animation.secondary.profiles import FOLLOWING, IDLING, YIELDING
from animatricks.animation.timeline import (
    ARM,
    DIGITS,
    ELBOW,
    GESTURE,
    GLANCE,
    HIPS_SHIFT,
    ROOT,
    SITTING,
    SPINE,
    STANDING,
    THIGHS,
    Span,
    is_simulated,
)
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN

_GAIN = 43  # a random stream
_HEAD_SHARES = np.sum(list(GAZE_SHARES.values()), 0)  # of a look's yaw and pitch


@dataclass(frozen=True, eq=False)
class _Posed:
    """The body before the layer, at the knots (K,)."""

    knots: Array
    head: Frame
    look: Array  # (3, K) the head's turn towards what it is told to look at
    directed: Array  # how far it is told to
    wrists: dict[str, Array]  # (3, K) as `hand_terms` has them
    held: dict[str, Array]  # how far a handle has each hand, the hips and the head
    upright: Array  # 1 unless it lies or stoops
    tall: Array  # 1 on straight legs
    assisting: Array  # 1 in a long reach
    busy: Array  # 1 while it steps
    running: Array


@dataclass(frozen=True, eq=False)
class SecondaryMotion:
    performer: Performer
    spans: tuple[Span, ...]
    tracks: dict[str, list[Span]]
    handles: dict[str, Handle]
    motion: LocomotionCurves

    def __bool__(self) -> bool:
        """A style with no restlessness at all has none: it does only what it is told."""
        return self.performer.style.restlessness > 0 and bool(self._models)

    def knots(self, times: Array) -> Array:
        """The further times at which `add` needs the rig."""
        return knots_about(times) if self else times[:0]

    def add(
        self,
        rig: Rig,
        frames: Frames,
        look: Array,
        assist: Array,
        knots: Array,
        times: Array,
        ankles: dict[str, Array],
        propped: Array,
    ) -> None:
        """`look` (2, T) is the yaw and the pitch of the directed gaze, and `assist` (7, T) the hands'.

        `propped` (T,) is 1 while an idle hand is at the head, which then moves less.
        """
        posed = self._posed(rig, _with_thighs(frames, rig, ankles, times), look, assist, knots, times)
        values = between(knots, self._offsets(posed), times)
        for span, _ in yielding.recorded(self.tracks):  # a recording sets out from a pose that has the offsets in it
            values *= (times < span.start) + curves.ramp(times - span.start, YIELDING.fade, 2 * YIELDING.fade)
        values[HEAD] *= 1 - (1 - YIELDING.propped) * propped
        add_offsets(rig, values[:ROWS], frames(ROOT, times)[1], ankles)
        eyes = quat.from_euler([values[ROWS + 1], values[ROWS]], "YX")
        for eye in ("leftEye", "rightEye"):
            rig.bend(eye, eyes)

    @cached_property
    def _models(self) -> dict[str, tuple[IdleModel, FollowingModel]]:
        found = {
            x: (
                fitted(IdleModel, self.performer, f"idle-{x}"),
                fitted(FollowingModel, self.performer, f"following-{x}"),
            )
            for x in (STANDING, SITTING)
        }
        return {posture: (idle, following) for posture, (idle, following) in found.items() if idle and following}

    def _posed(self, rig: Rig, frames: Frames, look: Array, assist: Array, knots: Array, times: Array) -> _Posed:
        body, motion, index = rig.body, self.motion, np.searchsorted(times, knots)
        (floor, facing), (neck, _), chest = (frames(name, knots) for name in (ROOT, "neck", "upperChest"))
        held = {name: self.handles[name].weights(knots)[0] for name in ("left_hand", "right_hand", "gaze")}
        held |= {name: np.maximum(*self.handles[name].weights(knots)) for name in ("hips", "head")}
        arms = Rig(body, {x: rig.local[x].take(index, 1, mode="clip") for side in SIDES for x in ARM[side]}, chest)
        arms.positions["upperChest"], arms.rotations["upperChest"] = chest
        wrists = {}
        for side in SIDES:
            arms.place(ARM[side])
            wrist, hand = arms.positions[f"{side}Hand"], self.handles[f"{side}_hand"]
            if hand.moves:
                wrist = wrist + (hand.place(frames, knots) - arms.palm(side)[0]) * held[f"{side}_hand"]
            wrists[side] = quat.rotate(quat.inverse(facing), wrist - neck) * vec.column((SIGN[side], 1, 1)) / body.arm
        height = (rig.positions["hips"][1, index] - floor[1]) / body.joints["hips"][1]
        gestures = ((span.start, span.end) for span in self.tracks.get(GESTURE["head"], ()))
        return _Posed(
            knots,
            frames("head", knots),
            vec.stack(_HEAD_SHARES[1] * look[1, index], _HEAD_SHARES[0] * look[0, index], 0.0),
            np.maximum(held["gaze"], smoothed(yielding.during(gestures, knots))),
            wrists,
            held,
            curves.ramp(quat.rotate(chest[1], vec.Y)[1], *YIELDING.upright),
            curves.ramp(height, *YIELDING.tall),
            curves.ramp(vec.length(assist[:ELBOW, index]), *YIELDING.assist),
            smoothed(motion.at(motion.busy, knots)),
            curves.ramp(motion.at(motion.speed, knots), *YIELDING.running),
        )

    def _played(self, channels: tuple[str, ...], posed: _Posed) -> Array:
        return yielding.played(self.performer, self.tracks, channels, posed.knots)

    def _offsets(self, posed: _Posed) -> Array:
        """(ROWS + 2, K): last come the eyes' pitch and yaw."""
        manner = manner_curves(self.performer, self.tracks, posed.knots)
        seated = yielding.off_its_feet(self.spans, posed.knots)
        arms = {side: self._played(ARM[side][1:], posed) for side in SIDES}
        total = np.zeros((ROWS + 2, len(seated)), np.float32)
        for posture, share in ((STANDING, 1 - seated), (SITTING, seated)):
            if posture in self._models and share.any():
                own = self._in_posture(*self._models[posture], posed, manner, arms)
                total += share * (own if posture == STANDING else _on_a_seat(own))
        _limit(total)
        return np.asarray(total * self._freedom(posed, arms), np.float32)

    def _in_posture(
        self, idle: IdleModel, following: FollowingModel, posed: _Posed, manner: MannerCurves, arms: dict[str, Array]
    ) -> Array:
        style, knots, free = self.performer.style, posed.knots, 1 - posed.directed
        by_hands, moving, raised = self._following(following, posed, arms)
        fixations = idling.fixations(idle, style, knots[-1])
        gaze = fixations.head(knots)
        if manner.tension.any():
            darting = idling.fixations(idle, style, knots[-1], darting=True).head(knots)
            gaze = gaze + IDLING.darting_size * manner.tension * darting
        gaze = gaze * idling.liveliness(manner, 1) * (1 - (1 - YIELDING.walking[1]) * posed.busy)
        gaze *= (1 - YIELDING.busy_gaze * moving) * (1 - YIELDING.raised_gaze * raised)
        gaze = with_glances(gaze, self.tracks.get(GLANCE, []), posed.head, self.motion, free * (1 - moving), knots)
        gaze *= free + vec.column(YIELDING.directed_gaze) * posed.directed
        by_gaze = smoothed(idle.follows_gaze @ tapped(gaze_terms(gaze + posed.look), GAZE_TAPS))
        by_gaze[TRUNK.start + 1] -= GAZE_SHARES["upperChest"][0] * posed.look[1] / _HEAD_SHARES[0] / 2

        sway = idling.sway(idle, style, fixations.clock(knots, float(idle.holding[0])), knots)
        sway *= idling.liveliness(manner, 0)
        sway[SHIFT] *= IDLING.shift
        sway[: HEAD.start] *= 1 + max(float(following.stir[0]) - 1, 0.0) * moving
        sway[HEAD] *= free + YIELDING.directed_sway * posed.directed
        by_hands[HEAD] *= FOLLOWING.head * free
        offsets = (sway + by_hands + by_gaze) * (1 - (1 - YIELDING.walking[0]) * posed.busy * (1 - moving))
        ahead = moved(gaze, IDLING.eye_lead) * (1 + IDLING.eye_excess) * free
        offsets[HEAD] += gaze
        return np.vstack([offsets, _eased((ahead - offsets[HEAD])[:2], YIELDING.most_eyes)])

    def _following(self, model: FollowingModel, posed: _Posed, arms: dict[str, Array]) -> tuple[Array, Array, Array]:
        """The offsets (ROWS, K) that the hands ask for, and how far (K,) either moves, and is away from its rest."""
        rest, offsets, moving, raised = model.rest[:, None], [], [], []
        for side in SIDES:
            held, wrist = posed.held[f"{side}_hand"], posed.wrists[side]
            working = 1 - posed.busy * (1 - FOLLOWING.walking * np.maximum(held, arms[side]))  # a swing is no work
            working *= 1 - (1 - held) * yielding.posed_with_trunk(self.performer, self.tracks, side, posed.knots)
            away = curves.ramp(vec.length(wrist - rest), *FOLLOWING.away) * working
            own = model.follows_hand @ tapped((hand_terms(wrist) - hand_terms(rest)) * away, HAND_TAPS)
            own[CLAVICLES["left"]] *= 1 - (1 - FOLLOWING.own_clavicle) * held
            offsets.append(own if side == "left" else mirrored(own))
            moving.append(curves.ramp(vec.length(wrist - moved(wrist, -1)) * RATE, *FOLLOWING.stirring) * working)
            raised.append(away * curves.ramp(wrist[1], *FOLLOWING.raised))
        gain = np.random.default_rng([self.performer.style.seed, _GAIN]).uniform(*FOLLOWING.gains)
        return gain * smoothed(np.add(*offsets)), lingering(np.maximum(*moving)), smoothed(np.maximum(*raised))

    def _freedom(self, posed: _Posed, arms: dict[str, Array]) -> Array:
        """(ROWS + 2, K) how far each row is left to this layer."""
        knots, stretches = posed.knots, yielding.recorded(self.tracks)
        limp = yielding.during(((span.start, end) for span, end in stretches if is_simulated(span)), knots)
        resting = yielding.during(((span.start, end) for span, end in stretches), knots)
        whole = (1 - limp) * (1 - posed.held["head"]) * (1 - posed.running)
        trunk = whole * posed.upright * (1 - self._played(SPINE, posed)) * (1 - (1 - YIELDING.supported[0]) * resting)
        trunk *= 1 - (1 - YIELDING.assisted) * posed.assisting
        head = whole * (1 - self._played(("neck", "head"), posed)) * (1 - (1 - YIELDING.supported[1]) * resting)
        legs = self._played((HIPS_SHIFT, "hips", "leftUpperLeg", "rightUpperLeg"), posed)
        free = np.empty((ROWS + 2, len(knots)), np.float32)
        standing = posed.tall * (1 - posed.busy) * (1 - posed.held["hips"]) * (1 - legs) * (1 - resting)
        free[: PELVIS.stop] = trunk * standing
        free[TRUNK] = trunk
        free[HEAD] = free[ROWS:] = head * (YIELDING.supported[0] + (1 - YIELDING.supported[0]) * posed.upright)
        for side in SIDES:
            free[ARMS[side]] = whole * posed.upright * (1 - arms[side]) * (1 - resting) * (1 - posed.assisting)
            free[CLAVICLES[side]] = trunk * (1 - self._played(ARM[side][:1], posed))
            gripping = np.maximum(posed.held[f"{side}_hand"], yielding.holding(self.tracks, side, knots))
            free[CURLS[side]] = whole * (1 - gripping) * (1 - resting) * (1 - self._played(DIGITS[side][3::3], posed))
            free[CURLS[side]] *= 1 - arms[side]
        return smoothed(free)


def _with_thighs(frames: Frames, rig: Rig, ankles: dict[str, Array], instants: Array) -> Frames:
    """A hand may lie on a thigh, which is not posed yet. Roughly where it will be is enough."""

    @cache
    def thigh(role: str) -> Frame:
        side, legs, hips = role.removesuffix("UpperLeg"), rig.copy(), rig.rotations["hips"]
        solve_leg(legs, side, (ankles[side], hips), quat.rotate(hips, vec.X), np.zeros(1, np.float32))
        return legs.frame(role)

    def lookup(name: str, times: Array) -> Frame:
        if name not in THIGHS:
            return frames(name, times)
        index = np.searchsorted(instants, times)
        return thigh(name)[0].take(index, 1), thigh(name)[1].take(index, 1)

    return lookup


def _eased(turns: Array, degrees: tuple[float, ...]) -> Array:
    most = vec.column(np.radians(degrees))
    return curves.soft_limit(turns, most)


def _at_least_zero(values: Array, soft: float) -> Array:
    """Nearly: it goes no further below zero than `soft`, and zero stays zero."""
    return np.asarray(np.where(values > 0, values, curves.soft_limit(values, soft)))


def _on_a_seat(offsets: Array) -> Array:
    """The pelvis stays, and the back keeps out of a backrest."""
    offsets[TRUNK] += offsets[PELVIS]
    offsets[: PELVIS.stop] = 0
    pitch, twist = offsets[TRUNK.start], np.hypot(offsets[TRUNK.start + 1], YIELDING.backrest) - YIELDING.backrest
    least = YIELDING.twist_lean * twist
    offsets[TRUNK.start] = least + _at_least_zero(pitch - least, YIELDING.backrest)
    return offsets


def _limit(offsets: Array) -> None:
    offsets[SHIFT] = curves.soft_limit(offsets[SHIFT], YIELDING.most_shift)
    offsets[PELVIS] = _eased(offsets[PELVIS], YIELDING.most_pelvis)
    offsets[TRUNK] = _eased(offsets[TRUNK], YIELDING.most_trunk)
    for side in SIDES:
        # An arm hangs, whatever tips its shoulder, but its hand is too close to the thigh to swing inwards.
        clavicle, upper = CLAVICLES[side].stop - 1, CLAVICLES[side].stop + 2
        outwards = _at_least_zero(SIGN[side] * offsets[upper], YIELDING.thigh)
        tipped = SIGN[side] * (offsets[PELVIS.stop - 1] + offsets[TRUNK.stop - 1])
        offsets[upper] = SIGN[side] * (outwards - YIELDING.hanging * _at_least_zero(tipped, YIELDING.thigh))
        offsets[upper] -= offsets[clavicle]
