"""What the limbs and the head do in a stoop or a squat, which a reach's assist makes of the trunk alone."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.animation.clips import Performer
from animatricks.animation.ik import TRUNK, Frame, Handle, Rig, Stoop, solve_arm, stoop_of, two_bone
from animatricks.animation.locomotion import LocomotionCurves
from animatricks.animation.secondary import yielding
from animatricks.animation.secondary.profiles import STOOPING
from animatricks.animation.timeline import ARM, LEG, Move, ReachAssist, Release, Span
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN, opposite

Interval = tuple[float, float]
_NEVER = 1e9, 1e9 + 1


@dataclass(frozen=True)
class _Stagger:
    """A foot's step back on the way down, and its step in on the way up."""

    side: str
    back: Interval
    home: Interval
    walks_off: bool  # a footstep brings it home, and lifts it


@dataclass(frozen=True, eq=False)
class Stooping:
    performer: Performer
    spans: tuple[Span, ...]
    tracks: dict[str, list[Span]]
    handles: dict[str, Handle]
    motion: LocomotionCurves

    def __bool__(self) -> bool:
        return self._own is not None

    @cached_property
    def _own(self) -> Stoop | None:
        moves = (span.drive for side in SIDES for span in self.handles[f"{side}_hand"].moves)
        stoops = any(isinstance(x, Move) and any(each[3] > 0 for each in (*x.assists, *x.assist_detour)) for x in moves)
        return stoop_of(self.performer) if stoops else None

    def depth(self, assist: Array, times: Array) -> Array:
        """(T,) from 0, upright or off its feet, to 1 with a hand near the floor."""
        held = ((span.start, end) for span, end in yielding.recorded(self.tracks))
        standing = (1 - yielding.off_its_feet(self.spans, times)) * (1 - yielding.during(held, times))
        return np.asarray(standing * curves.ramp(_lowness(assist, self.performer.body.leg), *STOOPING.depths))

    def hips(self, rig: Rig, times: Array) -> None:
        """Over the foot that stays, while the other steps. The trunk is still to be placed."""
        for each in self._staggers:
            across = vec.turn(vec.column((-SIGN[each.side], 0, 0)), self._heading(each))
            for start, end in (each.back, each.home)[: 2 - each.walks_off]:
                share = ((times - start + STOOPING.loading) / (end - start + 2 * STOOPING.loading)).clip(0, 1)
                shift = across * STOOPING.weight_shift * rig.body.leg * np.sin(np.pi * share) ** 2
                rig.positions["hips"] = rig.positions["hips"] + shift.astype(np.float32)

    def _heading(self, stagger: _Stagger) -> float:
        return float(self.motion.at(self.motion.course[3], np.array([stagger.back[1]]))[0])

    def head(self, rig: Rig, depth: Array) -> None:
        """Up, as far as the character holds it. The eyes stay on what they look at."""
        assert self._own
        nod = quat.to_rotvec(quat.multiply(quat.inverse(rig.rotations["upperChest"]), rig.rotations["head"]))[0]
        excess = STOOPING.lift_ease * np.logaddexp(0, (nod - self._own.head * depth) / STOOPING.lift_ease)
        lift = curves.soft_limit(excess, STOOPING.most_lift) * (1 - (1 - depth) ** 3)  # the chin comes up early
        for role, share in (("neck", -0.55), ("head", -0.45), ("leftEye", 0.35), ("rightEye", 0.35)):
            rig.bend(role, quat.about(vec.X, share * lift))
        rig.place(TRUNK)

    def leg(
        self, rig: Rig, side: str, foot: Frame, hinge: Array, toe_bend: Array, depth: Array, times: Array
    ) -> tuple[Frame, Array, Array]:
        """The foot stepped back and up on its ball, and the knee turned out."""
        assert self._own
        body, (ankle, rotation), behind = rig.body, foot, np.zeros(len(times), np.float32)
        for each in (x for x in self._staggers if x.side == side):
            back, home = (((times - start) / (end - start)).clip(0, 1) for start, end in (each.back, each.home))
            gone = (curves.ramp(back, *STOOPING.in_the_air) - curves.ramp(home, *STOOPING.in_the_air)).astype(
                np.float32
            )
            lift = np.sin(np.pi * back) ** 2 + (not each.walks_off) * np.sin(np.pi * home) ** 2
            way = vec.turn(vec.column((SIGN[side] * STOOPING.aside, 0, -1)), self._heading(each)) * self._own.stagger
            ankle = ankle + body.leg * (way * gone + vec.stack(0.0, STOOPING.step_height * lift, 0.0))
            behind += gone
        thigh, shin = LEG[side][:2]
        reach, upper = ankle - rig.carried("hips", body.joints[thigh]), body.distance(thigh, shin)
        tilt = np.arccos(-two_bone(reach, hinge, upper, body.leg - upper, 0.999)[1][1].clip(-1, 1))
        most = (STOOPING.heel[0] + (STOOPING.heel[1] - STOOPING.heel[0]) * behind) * (1 - body.heeled) * (not body.hems)
        pitch = most * depth * np.maximum(curves.ramp(tilt, *STOOPING.shin_tilts), STOOPING.trailing_heel * behind)
        lever = vec.column(np.subtract(body.joints[f"{side}Foot"], body.ball(side)))
        rolled = quat.multiply(rotation, quat.about(vec.X, pitch))
        ankle = ankle + quat.rotate(rolled, lever) - quat.rotate(rotation, lever)
        wider = max(self._own.knees * body.leg / 2 - abs(body.joints[shin][0]), 0.0)
        turn = SIGN[side] * min(wider / (STOOPING.knee_ahead * upper), STOOPING.most_spread) * depth
        return (ankle.astype(np.float32), rolled), vec.turn(hinge, turn), toe_bend + pitch

    def free_arm(self, rig: Rig, side: str, depth: Array, times: Array) -> None:
        """Braced on its thigh, or hanging from the elbow beside it. The legs and this arm must be placed."""
        assert self._own
        busy = (self.handles[f"{side}_hand"].weights(times)[0], yielding.holding(self.tracks, side, times))
        clip = yielding.played(self.performer, self.tracks, ARM[side][1:], times)
        weight = (depth * (1 - busy[0]) * (1 - busy[1]) * (1 - clip)).astype(np.float32)
        if not weight.any():
            return
        body, (thigh, knee, *_), own = rig.body, LEG[side], self._own
        top, bottom = np.array(body.joints[thigh]), np.array(body.joints[knee])
        radius = body.marks[f"{side}Thigh"][2] - (top[2] + bottom[2]) / 2
        low, high = np.array(STOOPING.braced if own.braced else STOOPING.hanging)
        along, round_, gap, below = low + (high - low) * own.arm
        outwards = np.array([SIGN[side] * math.sin(round_), 0, math.cos(round_)])
        place = rig.carried(thigh, vec.as_tuple(top + along * (bottom - top) + (radius + gap * body.leg) * outwards))
        place = place - vec.column((0, below * body.leg, 0))
        weight = 1 - (1 - weight) ** 2  # it is there before the bottom
        swing = np.full_like(weight, STOOPING.elbow_out)
        solve_arm(rig, side, (place, rig.palm(side)[1]), weight, np.zeros_like(weight), swing)

    @cached_property
    def _staggers(self) -> list[_Stagger]:
        """Of the foot on the working side. Someone who lifts with both hands stays square."""
        assert self._own
        if not self._own.stagger or self.performer.terrain:
            return []
        lows = {side: self._lows(side) for side in SIDES}
        return [
            stagger
            for side in SIDES
            for down, up in lows[side]
            if not any(first[0] < up[1] and down[0] < last[1] for first, last in lows[opposite(side)])
            if (stagger := self._among_steps(side, down, up))
        ]

    def _lows(self, side: str) -> list[tuple[Interval, Interval]]:
        """The move by which a hand takes the body down, and the one by which it lets it up."""

        def is_low(assist: ReachAssist) -> bool:
            leg = self.performer.body.leg
            return assist[3] > STOOPING.least_drop * leg and bool(_lowness(np.array(assist), leg) > STOOPING.stepping)

        lows: list[tuple[Interval, Interval]] = []
        for span in self.handles[f"{side}_hand"].moves:
            drive, is_down = span.drive, bool(lows) and lows[-1][1] == _NEVER
            assert isinstance(drive, Move | Release)
            if isinstance(drive, Release):
                if is_down:
                    lows[-1] = lows[-1][0], (span.start - drive.blend, span.start + drive.blend)
                continue
            own = drive.began, drive.began + drive.duration
            if not is_down and is_low(drive.assists[0]) and not lows:  # it went down in a past that is forgotten
                lows.append(((drive.began - 2.0, drive.began - 1.0), _NEVER))
                is_down = True
            if is_down and not is_low(drive.assists[1]):
                lows[-1] = lows[-1][0], own
            elif (
                not is_down and is_low(drive.assists[1]) and not yielding.off_its_feet(self.spans, np.array(own)).any()
            ):
                lows.append((own, _NEVER))
        return lows

    def _among_steps(self, side: str, down: Interval, up: Interval) -> _Stagger | None:
        """It waits for the last footstep, and the next of this foot may bring it home. None if there is no time."""
        steps, seconds = self.motion.steps, STOOPING.step_seconds
        start = max(
            [down[0] + STOOPING.stepping_back * (down[1] - down[0]), *(x.land for x in steps if x.lift < down[1])]
        )
        leaving = max(up[0] + STOOPING.stepping_in * (up[1] - up[0]), start + seconds)
        if start + seconds > down[1]:
            return None
        later = [x for x in steps if start < x.lift < leaving + seconds + STOOPING.next_step]
        if later and later[0].lift < leaving + seconds:
            own = next((x for x in later if x.side == side), None)
            if own:
                return _Stagger(side, (start, start + seconds), (own.lift, own.land), True)
            leaving = max(leaving, later[-1].land)
        return _Stagger(side, (start, start + seconds), (leaving, leaving + seconds), False)


def _lowness(assist: Array, leg: float) -> Array:
    """About the legs by which an assist (7, ...) brings the shoulders down."""
    return np.asarray(assist[3] / leg + STOOPING.trunk * (1 - np.cos(np.hypot(assist[0], assist[2]).clip(0, math.pi))))
