"""From spans to a quadruped's poses. One order of passes: root, paws, trunk, legs, head, tail."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.biped import frames_at, sample_channels
from animatricks.animation.clips import Performer, Style
from animatricks.animation.ik import FORE_TRUNK, Handle, Rig, driving_spans, root_frame, shifted_hips
from animatricks.animation.locomotion import sample_root, solving_grid
from animatricks.animation.quadruped.head_and_tail import add_turn, look, rest_head, rest_tail, skin_of, stoop_of
from animatricks.animation.quadruped.limbs import Limb, limbs_of, solve_limb
from animatricks.animation.quadruped.locomotion_curves import (
    Played,
    QuadrupedCurves,
    ShownPaws,
    girdle_points,
    reach_drops,
    solve_curves,
)
from animatricks.animation.quadruped.profiles import IDLE, LEG_IK, TRUNK
from animatricks.animation.timeline import (
    HEAD_SHIFT,
    HIPS_SHIFT,
    MORPH,
    PAW_SHIFTS,
    SHIFTS,
    Play,
    Span,
    Stride,
    by_channel,
    probe_times,
)
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import TAIL, RigPose

_BACK = ("spine", "chest")


@dataclass(frozen=True, eq=False)
class QuadrupedSolver:
    """All that one animal does. `sample` is pure: a time gives the same pose whatever is sampled beside it."""

    performer: Performer
    origin: Vec3
    heading: float
    spans: tuple[Span, ...]
    since: float = 0.0  # poses are right from WARM_UP seconds after this, or from the start if it is 0
    shown: ShownPaws | None = None

    def resuming(self, old: QuadrupedSolver, now: float) -> QuadrupedSolver:
        """With the feet carrying on from where an earlier solver, of the same spans up to `now`, has them."""
        return replace(self, shown=ShownPaws(old._locomotion, now))

    def sample(self, times: Array) -> RigPose:
        gaze = Handle("gaze", self._tracks)
        probes = [probe_times(each) for each in (gaze.moves, driving_spans(gaze.moves))]
        instants = np.unique(np.concatenate([times, [span.end for span in gaze.moves], *probes]))
        rig, root = self._trunk(instants, self._rises)
        self._pose_legs(rig, instants)
        if gaze:
            look(rig, gaze, frames_at(instants, root_frame(*root), rig), instants)
        rest_head(rig, self._level)
        rest_tail(rig, self._level)
        names = [channel for channel in self._tracks if channel.startswith(MORPH)]
        morphs = sample_channels(self.performer, self._tracks, None, names, times)
        asked = np.searchsorted(instants, times)

        def pick(values: dict[str, Array]) -> dict[str, Array]:
            return {
                name: np.broadcast_to(x, (len(x), len(instants)))[:, asked].astype(np.float32)
                for name, x in values.items()
            }

        place = (root[0] + vec.stack(0.0, self._level(root[0] + self._storey(instants)), 0.0))[:, asked].astype(
            np.float32
        )
        weights = {name.removeprefix(MORPH): each[0].clip(0, 1) for name, each in morphs.items()}
        return RigPose(place, root[1][asked], pick(rig.positions), pick(rig.rotations), weights)

    @cached_property
    def _tracks(self) -> dict[str, list[Span]]:
        """A gait is added to the pose, and so takes no channel from it."""
        return by_channel(tuple(span for span in self.spans if not isinstance(span.drive, Stride)))

    @cached_property
    def _grid(self) -> Array:
        return solving_grid(self.since, max((0.0, *(span.end for span in self.spans))))

    def _level(self, places: Array) -> Array:
        """The ground under places on the posed body."""
        if not (terrain := self.performer.terrain):
            return np.zeros(places.shape[1:])
        return terrain.below(places[1] + TRUNK.other_level).heights(places[0], places[2])

    def _storey(self, times: Array) -> Array:
        """(3, T): what raises a place in the root's frame to the level that it is on, where the ground has several."""
        if not self.performer.has_levels:
            return np.zeros((3, 1))
        root = sample_root(self.performer, self.origin, self.heading, self._tracks, times)[0]
        return vec.stack(0.0, root[1] + TRUNK.stair_rise, 0.0)

    def root(self, times: Array) -> tuple[Array, Array]:
        position, heading = sample_root(self.performer, self.origin, self.heading, self._tracks, times)
        return position * vec.column((1, 0, 1)), heading

    def _played(self, times: Array) -> tuple[Played, Array]:
        """With the pitch (T,) that its pose lost, in being fitted to these legs."""
        body = self.performer.body
        local = sample_channels(self.performer, self._tracks, None, [*body.plan.parents, HIPS_SHIFT, *SHIFTS], times)
        rig = Rig(body, local, shifted_hips(body, local[HIPS_SHIFT] + np.zeros(len(times), np.float32), local["hips"]))
        rig.place(_BACK)
        rest, (hips, shoulders) = girdle_points(body), self._girdles(rig)
        heights = []
        for girdle, own, lowest, end in zip((hips, shoulders), rest[:, 1], TRUNK.lowest, ("Hind", "Front")):
            paws = np.minimum(*(local[PAW_SHIFTS[side + end]][1] for side in ("left", "right"))) * body.leg
            highest = TRUNK.highest * own + paws.clip(0)
            heights.append(_softly_within(girdle[1], lowest * own, highest, TRUNK.limit_ease * body.leg))
        heights[1] -= stoop_of(body)[2] * -local[HEAD_SHIFT][1]
        chord = _sloped(shoulders - hips, heights[1] - heights[0])
        lost = _pitch(chord) - _pitch(shoulders - hips)
        hips = vec.stack(hips[0], heights[0], hips[2])
        return Played(np.stack([hips, hips + chord]), local), lost

    def _girdles(self, rig: Rig) -> tuple[Array, Array]:
        hips, shoulders = (vec.as_tuple(point) for point in girdle_points(rig.body))
        return rig.carried("hips", hips), rig.carried("chest", shoulders)

    @cached_property
    def _locomotion(self) -> QuadrupedCurves:
        times = self._grid
        by_clip = np.zeros((4, len(times)), bool)
        for flags, limb in zip(by_clip, limbs_of(self.performer.body)):
            for span in self._tracks.get(PAW_SHIFTS[limb.name], []):
                has_leg = isinstance(span.drive, Play) and limb.roles[0] in span.channels
                flags[np.searchsorted(times, span.start) :] = has_leg  # a clip's last pose holds until another comes
        for span in (span for span in self.spans if isinstance(span.drive, Stride)):
            by_clip[:, np.searchsorted(times, span.start) : np.searchsorted(times, span.end + 1)] = False
        played = self._played(times)[0]
        return solve_curves(
            self.performer,
            self.spans,
            times,
            *self.root(times),
            played,
            by_clip,
            self._level,
            self._storey(times),
            self.shown,
        )

    @cached_property
    def _rises(self) -> Array:
        """(2, N): the curves' own, less what the legs cannot reach, and more where skin would be in the ground."""
        motion, body = self._locomotion, self.performer.body
        limbs, rises = limbs_of(body), motion.rises
        rig = self._trunk(motion.times, rises)[0]
        rises = rises - reach_drops(
            motion,
            limbs,
            [self._top(rig, index, motion.times) for index in range(4)],
            body.leg,
            not self.performer.terrain,
        )
        lowest = min((girdle[1] - self._level(girdle)).min() for girdle in self._girdles(rig))
        if lowest > TRUNK.clear_height * body.leg:
            return np.asarray(rises)
        times = motion.times[::4]
        for _ in range(4):
            rig = self._trunk(times, rises)[0]
            self._pose_legs(rig, times)
            parts = [
                (*trunk, *(x for limb in limbs if limb.is_front == front for x in limb.roles[:2]))
                for front, trunk in ((False, ("hips", "spine")), (True, ("chest",)))
            ]
            floors = [self._level(girdle) for girdle in self._girdles(rig)]
            depths = np.stack([floor - skin_of(rig, roles)[1].min(0) for floor, roles in zip(floors, parts)]).clip(0)
            for limb, path in zip(limbs, motion.paws):  # a leg that cannot fold so far pushes its paw away
                wanted, top = path.foot(limb)[:, ::4], rig.positions[limb.roles[0]]
                excess = vec.length(rig.positions[limb.roles[-1]] - top) - vec.length(wanted - top)
                depths[int(limb.is_front)] = np.maximum(depths[int(limb.is_front)], excess)
            depths *= np.stack(
                [curves.ramp((x[1] - y) / body.leg, *TRUNK.low_heights) for x, y in zip(self._girdles(rig), floors)]
            )
            if depths.max() < TRUNK.tolerance:
                break
            smooth = gaussian_filter1d(maximum_filter1d(depths, 5), 1.2, mode="nearest")
            rises = rises + TRUNK.overcorrection * curves.interpolate(times, smooth, motion.times)
        return np.asarray(rises)

    def _trunk(self, times: Array, rises: Array) -> tuple[Rig, tuple[Array, Array]]:
        """The back is shaped first, and then slung between its two girdles."""
        body, motion = self.performer.body, self._locomotion
        (played, lost), root = self._played(times), self.root(times)
        local, rises = dict(played.local), curves.interpolate(motion.times, rises, times)
        rig = Rig(body, local, (np.zeros((3, 1), np.float32), local["hips"]))
        turns = {role: curves.interpolate(motion.times, each, times) for role, each in motion.turns.items()}
        resting = 1 - np.interp(times, motion.times, motion.busy)
        for role, turn in (*turns.items(), *_idle_turns(self.performer.style, times, resting)):
            if role != "hips":
                add_turn(rig, role, turn)
        rig.place(_BACK)
        hips, shoulders = self._girdles(rig)
        level = played.girdles[1] - played.girdles[0]
        chord = vec.turn(_sloped(level, level[1] + rises[1] - rises[0]), turns["hips"][1])
        aiming = quat.multiply(quat.about(vec.unit(chord), turns["hips"][2]), quat.between(shoulders - hips, chord))
        middle = played.girdles.mean(0) + vec.stack(0.0, rises.mean(0), 0.0)
        rotation = quat.multiply(quat.about(vec.Y, root[1]), aiming)
        rig.positions["hips"] = root[0] + vec.turn(middle, root[1]) - quat.rotate(rotation, (hips + shoulders) / 2)
        rig.rotations["hips"] = quat.multiply(rotation, local["hips"])

        stoop, (neck, head, _) = -local[HEAD_SHIFT][1], stoop_of(body)
        pitching = (lost + _pitch(chord) - _pitch(level) + 0.5 * (turns["spine"][0] + turns["chest"][0])) * (1 - stoop)
        add_turn(rig, "neck", vec.stack(neck * stoop - TRUNK.steadying[0] * pitching, 0.0, 0.0))
        add_turn(rig, "head", vec.stack(head * stoop - TRUNK.steadying[1] * pitching, 0.0, 0.0))
        rig.place(FORE_TRUNK)
        return rig, root

    def _top(self, rig: Rig, index: int, times: Array) -> Array:
        """A shoulder blade is not fixed to the ribs, and goes some way with its paw."""
        motion, limb = self._locomotion, limbs_of(rig.body)[index]
        carrier = rig.parent(limb.roles[0])
        top = rig.carried(carrier, rig.body.joints[limb.roles[0]])
        if not limb.is_front:
            return top
        ahead = quat.rotate(rig.rotations[carrier], vec.Z)
        from_home = (motion.paws[index].toe - motion.homes[index]) * vec.column((1, 0, 1))
        reach, leg = vec.dot(curves.interpolate(motion.times, from_home, times), ahead), rig.body.leg
        return np.asarray(top + ahead * LEG_IK.blade_follow * 0.5 * leg * np.tanh(reach / (0.5 * leg)))

    def _pose_legs(self, rig: Rig, times: Array) -> None:
        motion, leg = self._locomotion, rig.body.leg

        def at(values: Array) -> Array:
            return curves.interpolate(motion.times, values, times)

        for index, (limb, path) in enumerate(zip(limbs_of(rig.body), motion.paws)):
            rig.positions[limb.roles[0]] = top = self._top(rig, index, times)
            for role in (each for each in limb.roles if each in motion.curves):
                rig.local[role] = quat.multiply(quat.about(vec.X, at(motion.curves[role])), rig.local[role])
            foot = at(path.foot(limb))
            if limb.is_front and limb.roles[0] in motion.curves:
                rig.positions[limb.roles[0]] = top = top + at(path.given) * _blade_shift(rig, limb, top, foot)
            # A paw in the air is drawn in before its leg snaps straight.
            length = vec.length(foot - top)
            start, room = LEG_IK.draw_in * limb.longest, LEG_IK.draw_in_room * limb.longest
            eased = start + room * np.tanh((length - start) / room)
            foot = foot + vec.unit(top - foot) * (length - eased).clip(0) * (length > start) * at(path.swinging)
            hinge = quat.rotate(rig.rotations[rig.parent(limb.roles[0])], vec.X)
            height = limb.rest[1, -1].clip(LEG_IK.cannon_floor * leg, LEG_IK.cannon_ceiling * leg)
            floor = self._level(foot) + float(height)
            solve_limb(rig, limb, (foot, vec.unit(at(path.rotation))), hinge, at(path.fold), at(path.given), floor)


def _blade_shift(rig: Rig, limb: Limb, top: Array, foot: Array) -> Array:
    """How far the shoulder slides to let a leg keep the angles that its curves give it."""
    turn, wanted = rig.rotations[rig.parent(limb.roles[0])], foot
    for role, bone in zip(limb.roles, np.diff(limb.rest).T):
        turn = quat.multiply(turn, rig.local[role])
        wanted = wanted - quat.rotate(turn, bone[:, None])
    most, length = LEG_IK.most_blade_slide * rig.body.leg, np.maximum(vec.length(wanted - top), 1e-9)
    return np.asarray((wanted - top) / length * most * np.tanh(length / most))


def _pitch(chord: Array) -> Array:
    """Radians nose down."""
    return np.asarray(np.arctan2(-chord[1], np.hypot(chord[0], chord[2])))


def _sloped(chord: Array, rise: Array) -> Array:
    """As long, and heading the same way, with this much rise."""
    length, flat = vec.length(chord), chord * vec.column((1, 0, 1))
    steepest = np.maximum(TRUNK.steepest * length, np.abs(chord[1]))
    rise = rise.clip(-steepest, steepest)
    return np.asarray(vec.unit(flat) * np.sqrt((length**2 - rise**2).clip(0)) + vec.stack(0.0, rise, 0.0))


def _softly_within(values: Array, low: Array, high: Array, edge: float) -> Array:
    above = values + np.where(
        values < low + edge, low + edge * np.exp(np.minimum(values - low - edge, 0) / edge) - values, 0
    )
    return np.asarray(
        np.where(above > high - edge, high - edge * np.exp(np.minimum(high - edge - above, 0) / edge), above)
    )


def _idle_turns(style: Style, times: Array, resting: Array) -> list[tuple[str, Array]]:
    """Breath, a head that wanders, and a tail that sways."""
    phases = np.random.default_rng(style.seed).uniform(0, math.tau, 6)

    def wave(index: int, period: float) -> Array:
        return np.asarray(np.sin(math.tau * times / period + phases[index]))

    breath = IDLE.breath * style.breathing * wave(0, IDLE.breath_period * style.tempo)
    pitch = IDLE.nod * wave(1, IDLE.nod_period) + IDLE.twitch * wave(2, IDLE.twitch_period)
    yaw = IDLE.glance * wave(3, IDLE.glance_period) * wave(4, IDLE.glance_swell)
    restless = style.restlessness * resting
    glance = vec.stack(pitch, yaw, 0.0) * restless
    turns = [("spine", vec.stack(breath, 0.0, 0.0)), ("neck", 0.5 * glance), ("head", glance)]
    phase = math.tau * times / IDLE.sway_period + phases[5]
    sway = (IDLE.sway * np.sin(phase - IDLE.sway_lag * index) * restless for index in range(len(TAIL)))
    return turns + [(role, vec.stack(0.0, each, IDLE.sway_roll * each)) for role, each in zip(TAIL, sway)]
