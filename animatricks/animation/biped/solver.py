"""From spans to poses. One order of passes: root, feet, pelvis, spine and gaze, legs, arms."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from animatricks.animation.anims import imbalance, weighing
from animatricks.animation.biped.bearing import Bearing
from animatricks.animation.biped.carrying import carrying
from animatricks.animation.biped.foot_handles import foot_target
from animatricks.animation.biped.idle import blinks, joint_turns
from animatricks.animation.biped.local_pose import sample_channels, unblended
from animatricks.animation.biped.profiles import BEARING, SEAT, STANCE
from animatricks.animation.biped.ragdoll_blend import RagdollBlend
from animatricks.animation.biped.seat_contact import SeatContact
from animatricks.animation.biped.transitions import TransitionLayer, transition_layer
from animatricks.animation.clips import Performer, manner_turns
from animatricks.animation.gesturing import GestureLayer
from animatricks.animation.idling import IdleCurves, IdlePlan, Surroundings, hips_to_pivot, plan_idling
from animatricks.animation.ik import (
    TRUNK,
    Frame,
    Frames,
    Handle,
    Rig,
    assisted_hips,
    both_assists,
    compose,
    driving_spans,
    gaze_angles,
    knee_gap,
    lean_further,
    look,
    natural_swing,
    rest_arm,
    rest_trunk,
    root_frame,
    shifted_hips,
    solve_arm,
    solve_leg,
)
from animatricks.animation.locomotion import (
    FootPath,
    Footstep,
    LocomotionCurves,
    ShownSteps,
    carriage,
    carried_height,
    knee_relief,
    pelvis_drop,
    sample_root,
    solve_curves,
    solving_grid,
)
from animatricks.animation.secondary import SecondaryMotion, Stooping
from animatricks.animation.timeline import (
    ARM,
    DIGITS,
    ELBOW,
    GLANCE,
    HIPS_SHIFT,
    LEG,
    LIMBS,
    MORPH,
    ROOT,
    SITTING,
    WEIGHT,
    Play,
    Span,
    by_channel,
    posture_changes,
    probe_times,
)
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import SIDES, RigPose

_WEIGHINGS = 2


@dataclass(frozen=True, eq=False)
class BipedSolver:
    """All that one character does. `sample` is pure: a time gives the same pose whatever is sampled beside it."""

    performer: Performer
    origin: Vec3
    heading: float
    spans: tuple[Span, ...]
    since: float = 0.0  # poses are right from WARM_UP seconds after this, or from the start if it is 0
    shown: ShownSteps | None = None
    surroundings: Surroundings | None = None  # without them it takes no idle poses
    idled: IdlePlan = field(default_factory=IdlePlan)  # the idle poses that have been shown

    def resuming(self, old: BipedSolver, now: float) -> BipedSolver:
        """With the feet carrying on from where an earlier solver, of the same spans up to `now`, has them."""
        return replace(self, shown=ShownSteps(old._locomotion, now), idled=old.idle_plan.shown(now))

    @cached_property
    def duration(self) -> float:
        return max((0.0, *(span.end for span in self.spans if GLANCE not in span.channels)))

    def sample(self, times: Array) -> RigPose:
        body, motion = self.performer.body, self._locomotion
        knots = self._secondary.knots(instants := self._with_probes(times))
        instants = np.union1d(instants, knots)
        root = self.root(instants)
        morphs = [channel for channel in self._tracks if channel.startswith(MORPH)]
        morphs += [MORPH + name for name in self.performer.stance.morphs]
        joints = [role for role in body.plan.parents if role != "hips"]
        local = sample_channels(self.performer, self._tracks, motion, [*joints, *morphs], instants)

        carried = carriage(self._tracks, root_frame(*root), instants)
        rig = self._posed(dict(local), carried, np.zeros((3, 1), np.float32), knots, instants)
        if WEIGHT in self._tracks:
            weight = weighing(self._tracks, instants)
            nudge = vec.stack(0.0, -STANCE.give * body.leg * weight[1] ** 2, 0.0).astype(np.float32)
            lacking = imbalance(rig, weight)
            for _ in range(_WEIGHINGS):  # what is left is then a hundredth of what there was
                rig = self._posed(dict(local), carried, nudge := nudge + lacking, knots, instants)
                lacking = weight[0] ** 4 * imbalance(rig, weight)
        if self._recordings:
            self._recordings.join(rig, instants)

        shapes = {name.removeprefix(MORPH): np.broadcast_to(local[name][0], instants.shape) for name in morphs}
        shapes = self._gestures.face(shapes, instants)
        shapes["blink"] = np.maximum(shapes.get("blink", 0), blinks(self.performer.style, instants))
        asked = np.searchsorted(instants, times)
        is_all = np.array_equal(instants, times)

        def pick(curves: dict[str, Array]) -> dict[str, Array]:
            return {name: np.asarray(x if is_all else x.take(asked, -1), np.float32) for name, x in curves.items()}

        morph_weights = {name: values.clip(0, 1) for name, values in pick(shapes).items()}
        return RigPose(root[0][:, asked], root[1][asked], pick(rig.positions), pick(rig.rotations), morph_weights)

    def _posed(self, local: dict[str, Array], root: Frame, nudge: Array, knots: Array, instants: Array) -> Rig:
        """With the hips moved by `nudge` (3, T)."""
        body, motion = self.performer.body, self._locomotion
        (hips, facing), assist, shift = self._pelvis(root, instants)
        hips = hips + nudge - vec.stack(0.0, motion.at(self._fit[0], instants).astype(np.float32), 0.0)
        idle = IdleCurves(self.idle_plan, body, instants, root, {side: self._foot(side, instants) for side in SIDES})
        turns, standing = idle.trunk(assist), 1 - self.grip_of("hips", instants)
        hips, facing = idle.hips((hips, facing), turns, standing, motion.at(motion.busy, instants))
        hips = hips + self._seat_lift((hips, facing), idle, root, 1 - standing, instants)
        rig = Rig(
            body,
            local,
            self._recordings.hips((hips, facing), root, instants, assist) if self._recordings else (hips, facing),
        )
        frames = frames_at(instants, root, rig)
        idle.bend(rig, turns, self.grip_of("gaze", instants))
        gaze = self._pose_trunk(rig, frames, assist, shift, instants)
        if self._secondary:
            ankles = {side: posed[0][0] for side, posed in idle.feet.items()}
            self._secondary.add(rig, frames, gaze, assist, knots, instants, ankles, idle.at_the_head)
        idle.prop_up(rig)
        if (stoop := self._stooping.depth(assist, instants) if self._stooping else None) is not None:
            self._stooping.hips(rig, instants)
            self._stooping.head(rig, stoop)
        for side in SIDES:
            self._pose_leg(rig, side, frames, idle, stoop, instants)
        rested, settling = self._recordings.rested(instants), 1 - self._recordings.share(instants)
        for _ in range(2 * self._may_lie):  # a knee rises by only half as much as the hips
            if (rested * assist[3]).any():  # a kneeler who sits back to reach moves its knees
                sunk = (-knee_gap(rig, self.performer.terrain)).clip(0) * rested * curves.ramp(assist[3], 0.0, 0.01)
                rig.positions["hips"] = rig.positions["hips"] + vec.stack(0.0, sunk, 0.0).astype(np.float32)
            settling = rest_trunk(rig, self.performer.terrain, settling, 1 - rested)
            for side in SIDES:
                self._pose_leg(rig, side, frames, idle, stoop, instants)
        shoulder = body.joints["leftUpperArm"]
        hands = {side: self._handles[f"{side}_hand"] for side in SIDES}
        weights = {side: hand.weights(instants) for side, hand in hands.items() if hand}
        for side in weights:
            placing, turning = weights[side]
            lean_further(rig, side, hands[side].target(frames, instants), placing * (1 - idle.has_arm(side)), turning)
        for side, hand in hands.items():
            rig.place(ARM[side])
            if stoop is not None:
                self._stooping.free_arm(rig, side, stoop, instants)
            if self._may_lie or body.marks["leftFingertip"][0] - shoulder[0] > STANCE.long_arms * shoulder[1]:
                rest_arm(rig, self.performer.terrain, side)
            if hand:  # its target is looked up again, since it may ride on the trunk that has just leant
                palm = carrying(rig, side, hand, hand.target(frames, instants), root, motion, instants)
                swing = natural_swing(self.performer, rig, side, palm[0], hand.assist(instants)[ELBOW])
                solve_arm(rig, side, palm, *weights[side], swing)
            idle.arm(rig, side)
            if self._bearing:
                free = (1 - self.grip_of(f"{side}_hand", instants)) * (1 - idle.has_arm(side))
                self._bearing.clench(rig, side, free, root[0][1], instants)
            if self._gestures:
                swung = 1 - curves.ramp(motion.at(motion.speed, instants), *STANCE.sway_speeds)
                held = np.maximum(weights[side][0], swung) if hand else swung
                self._gestures.pose_arm(rig, side, root, held, idle.has_arm(side), instants)
            idle.clear_table(rig, side)
            rig.place(DIGITS[side])
        rig.place(("jaw", "leftEye", "rightEye"))
        return rig

    def _seat_lift(self, hips: Frame, idle: IdleCurves, root: Frame, held: Array, times: Array) -> Array | float:
        """(3, T), as far as the hips are `held` (T,). Legs that hang, or are on a footrest, were fitted as they are."""
        if self.surroundings is None or not held.any():
            return 0.0
        seat = SeatContact(self.performer.body, self._handles["hips"], self.surroundings, self.root)
        lift = held * seat.lift(hips, {side: idle.feet[side][0] for side in SIDES}, root, times)
        for side in SIDES:
            lift *= 1 - self.grip_of(f"{side}_foot", times)
        lift *= 1 - SEAT.shuffling * self._locomotion.at(self._locomotion.busy, times)
        return vec.stack(0.0, lift, 0.0).astype(np.float32)

    def root(self, times: Array) -> tuple[Array, Array]:
        """Position (3, T) and heading (T,) at rising times."""
        position, heading = sample_root(self.performer, self.origin, self.heading, self._tracks, times)
        if self._levels is not None:
            position[1] = np.interp(times, self._grid, self._levels)
            if self.since and self.performer.terrain:  # a handle's hold may date from before the grid
                for index in range(int(np.searchsorted(times, self.since))):
                    position[1, index] = self.performer.terrain.near(position[1, index]).under(position[:, index])
        return position, heading

    @cached_property
    def _grid(self) -> Array:
        return solving_grid(self.since, self.duration)

    @cached_property
    def _levels(self) -> Array | None:
        if self.performer.terrain is None:
            return None
        path = sample_root(self.performer, self.origin, self.heading, self._tracks, self._grid)[0]
        return carried_height(self.performer.terrain, path)

    @property
    def steps(self) -> tuple[Footstep, ...]:
        return self._locomotion.steps

    def grip_of(self, handle: str, times: Array) -> Array:
        """How far a handle has its limb, (T,) from 0 to 1, at rising times."""
        return self._handles[handle].weights(times)[0]

    @cached_property
    def _tracks(self) -> dict[str, list[Span]]:
        return by_channel(self.spans)

    @cached_property
    def idle_plan(self) -> IdlePlan:
        if self.surroundings is None:
            return IdlePlan()
        motion = self._locomotion
        return plan_idling(self.performer, self.spans, self._tracks, motion, self.root, self.surroundings, self.idled)

    @cached_property
    def _may_lie(self) -> bool:
        """Only a clip can bring more than the feet to the floor."""
        return any(isinstance(span.drive, Play) for span in self._tracks.get(HIPS_SHIFT, []))

    @cached_property
    def _bearing(self) -> Bearing:
        return Bearing(self.performer, self._tracks)

    @cached_property
    def _recordings(self) -> RagdollBlend:
        return RagdollBlend(self.performer, self._tracks)

    @cached_property
    def _secondary(self) -> SecondaryMotion:
        return SecondaryMotion(self.performer, self.spans, self._tracks, self._handles, self._locomotion)

    @cached_property
    def _gestures(self) -> GestureLayer:
        return GestureLayer(self.performer, self._tracks, self.since)

    @cached_property
    def _stooping(self) -> Stooping:
        return Stooping(self.performer, self.spans, self._tracks, self._handles, self._locomotion)

    @cached_property
    def _handles(self) -> dict[str, Handle]:
        return {name: Handle(name, self._tracks) for name in LIMBS}

    def _with_probes(self, times: Array) -> Array:
        """The times, sorted, with those at which handles need to know where the body is."""
        lists = [spans for handle in self._handles.values() for spans in (handle.moves, handle.swivels)]
        ends = np.array([span.end for spans in lists for span in spans])
        probes = [probe_times(each) for spans in lists for each in (spans, driving_spans(spans))]
        return np.unique(np.concatenate([times, ends, self._recordings.probes, *probes]))

    @cached_property
    def _locomotion(self) -> LocomotionCurves:
        times = self._grid
        seated = np.zeros(len(times), bool)
        for time, posture in posture_changes(self.spans):
            seated[np.searchsorted(times, time) :] = posture.name == SITTING
        return solve_curves(self.performer, self._tracks, times, *self.root(times), seated, self._clip_leg, self.shown)

    @cached_property
    def _transitions(self) -> TransitionLayer:
        return transition_layer(self.performer, self._tracks, self._locomotion)

    @cached_property
    def _fit(self) -> tuple[Array, dict[str, Array]]:
        """What fits the legs between hips and feet: the pelvis's drop (N,), and an offset (3, N) of each ankle."""
        body, motion, grid = self.performer.body, self._locomotion, self._locomotion.times
        instants = self._with_probes(grid)
        hips = self._pelvis(root_frame(*self.root(instants)), instants)[0]
        position, rotation = (values[:, np.searchsorted(instants, grid)] for values in hips)
        free = {side: self.grip_of(f"{side}_foot", grid) for side in SIDES}
        drop = pelvis_drop(body, motion, (position, rotation), free)
        lowered = position - vec.stack(0.0, drop, 0.0), rotation
        return drop, {side: knee_relief(body, motion, lowered, side) for side in SIDES}

    def _clip_leg(self, side: str, times: Array) -> tuple[FootPath, Array]:
        body = self.performer.body
        local = unblended(self.performer, self._tracks, (HIPS_SHIFT, "hips", *LEG[side]), times)
        hips = shifted_hips(body, local[HIPS_SHIFT], local["hips"])
        rig = Rig(body, local, compose(root_frame(*self.root(times)), hips))
        rig.place(LEG[side])
        thigh, _, foot, _ = LEG[side]
        return FootPath(*rig.frame(foot), np.zeros(len(times), np.float32)), quat.rotate(rig.rotations[thigh], vec.X)

    def _pelvis(self, root: Frame, times: Array) -> tuple[Frame, Array, Array]:
        """The hips in the world before the legs pull them down, the hands' assist (7, T), and the weight shift (T,)."""
        body, motion, handle = self.performer.body, self._locomotion, self._handles["hips"]
        own = sample_channels(self.performer, self._tracks, motion, ("hips", HIPS_SHIFT), times)
        placing, turning = handle.weights(times)
        assist = both_assists(*(self._handles[f"{side}_hand"].assist(times) for side in SIDES))
        directed, share = weighing(self._tracks, times)
        # The standing hip rises, and the spine makes up for it.
        shift = STANCE.directed_shift * share
        sway = motion.at(motion.sway, times) * curves.ramp(motion.at(motion.speed, times), *STANCE.sway_speeds)
        lean = motion.at(motion.lean, times) * (1 - placing) + vec.stack(0.0, 0.0, np.radians(STANCE.hip_roll) * shift)
        aside = vec.stack(sway + STANCE.hip_shift * body.leg * shift, 0.0, 0.0)
        if self._gestures:
            gestured = self._gestures.pelvis(times, motion.at(motion.speed, times))
            on_feet = (1 - placing) * (1 - self._recordings.share(times))
            aside, lean = aside + gestured[0] * on_feet * (1 - directed), lean + gestured[1] * on_feet
        tilt, swayed = self._transitions.pelvis(times)
        lean, aside = lean + tilt, aside + swayed * body.leg
        leant = quat.multiply(quat.from_rotvec(lean), own["hips"])
        position, rotation = shifted_hips(body, own[HIPS_SHIFT] + aside, leant)
        if handle:
            target = handle.target(frames_at(times, root, None), times)
            undo = quat.inverse(root[1])
            position = position + (quat.rotate(undo, target[0] - root[0]) - position) * placing
            rotation = quat.slerp(rotation, quat.multiply(undo, target[1]), turning)
        hips = assisted_hips(position.astype(np.float32), rotation.astype(np.float32), assist)
        if handle:  # a reach must not tip a sitter off the seat, on a rig whose `hips` is ahead of the hip joints
            to_pivot = hips_to_pivot(body)
            hips[0][1] -= placing * (quat.heights(hips[1], to_pivot) - quat.heights(rotation, to_pivot))[0]
        return compose(root, hips), assist, shift.astype(np.float32)

    def _pose_trunk(self, rig: Rig, frames: Frames, assist: Array, shift: Array, times: Array) -> Array:
        """Gives the directed gaze's yaw and pitch, (2, T)."""
        style, motion = self.performer.style, self._locomotion
        rig.fold_trunk()
        posture = {role: vec.column(turn) for role, turn in style.posture.items()}
        for role, turn in (*posture.items(), *joint_turns(style, times, shift).items()):
            rig.bend(role, turn)
        for role, turn in manner_turns(self._tracks, times, 1 - self._recordings.share(times)):
            rig.bend(role, turn)
        if self._bearing:
            free = (1 - self._recordings.share(times)) * curves.ramp(vec.length(assist[:ELBOW]), *BEARING.reaching)
            for role, turn in self._bearing.turns(motion, free, times):
                rig.bend(role, turn)
        if self._gestures:
            self._gestures.bend_trunk(rig, times)
        for role, turn in self._transitions.turns(times):
            rig.bend(role, turn)
        rig.assist(assist)
        rig.place(TRUNK)
        gaze = self._handles["gaze"]
        glance = motion.at(motion.glance, times) * (1 - gaze.weights(times)[0])
        look(rig, angles := gaze_angles(rig, gaze, frames, times), glance.astype(np.float32))
        rig.place(TRUNK)
        if head := self._handles["head"]:
            _pose_head(rig, head.target(frames, times), *head.weights(times))
        return angles[:2]

    def _foot(self, side: str, times: Array) -> tuple[Frame, Array]:
        """Where the footsteps have the ankle, and how they bend the toes."""
        motion, path = self._locomotion, self._locomotion.feet[side]
        ankle = motion.at(path.ankle + self._fit[1][side], times)
        return (ankle, vec.unit(motion.at(path.rotation, times))), motion.at(path.toe_bend, times)

    def _pose_leg(
        self, rig: Rig, side: str, frames: Frames, idle: IdleCurves, stoop: Array | None, times: Array
    ) -> None:
        motion = self._locomotion
        ((ankle, rotation), toe_bend), played = idle.feet[side], motion.at(motion.hinges[side], times)
        if handle := self._handles[f"{side}_foot"]:
            target = foot_target(rig.body, side, handle, (ankle, rotation), frames, times)
            placing, turning = handle.weights(times)
            ankle, toe_bend = ankle + (target[0] - ankle) * placing, toe_bend * (1 - placing)
            rotation = quat.slerp(rotation, target[1], turning)
        swinging = motion.at(motion.swinging[side], times)
        of_foot, of_hips = quat.rotate(rotation, vec.X), quat.rotate(rig.rotations["hips"], vec.X)
        # A hip that is wrung as far as a foot left behind in a turn would whip round as the foot lifts.
        wrung = curves.ramp(vec.dot(of_foot, of_hips), *STANCE.wrung_cosines)
        with_foot = STANCE.knee_with_foot * (1 - STANCE.knee_freed * swinging) * (1 - STANCE.knee_wrung * wrung)
        own = with_foot * of_foot + (1 - with_foot) * of_hips
        own = vec.turn(own, motion.at(motion.knees[side], times))
        hinge = played + idle.hinge(side, own) * (1 - vec.length(played)).clip(0.05)
        if stoop is not None:
            (ankle, rotation), hinge, toe_bend = self._stooping.leg(
                rig, side, (ankle, rotation), hinge, toe_bend, stoop, times
            )
        solve_leg(rig, side, (ankle, rotation), hinge, toe_bend)
        if self._recordings:
            self._recordings.leg(rig, side, frames(ROOT, times), 1 - self.grip_of(f"{side}_foot", times), times)


def frames_at(instants: Array, root: Frame, rig: Rig | None) -> Frames:
    """Looks up frames that are known at `instants`."""

    def frames(name: str, times: Array) -> Frame:
        position, rotation = root if name == ROOT or rig is None else rig.frame(name)
        index = np.searchsorted(instants, times)
        return position.take(index, 1), rotation.take(index, 1)

    return frames


def _pose_head(rig: Rig, target: Frame, placing: Array, turning: Array) -> None:
    """The spine swings the head towards its place, and the hips make up the rest."""
    base = rig.positions["spine"]
    swing = quat.between(rig.positions["head"] - base, target[0] - base)
    rig.aim("spine", quat.multiply(swing, rig.rotations["spine"]), placing)
    rig.place(TRUNK)
    rig.positions["hips"] = rig.positions["hips"] + (target[0] - rig.positions["head"]) * placing
    rig.place(TRUNK)
    rig.aim("neck", target[1], STANCE.neck_share * turning)
    rig.aim("head", target[1], turning)
