"""A contact clip's keys as curves in the world, setting out from the pose that the character is in."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.contacts.ground import Ground
from animatricks.animation.contacts.profiles import (
    PILLOW,
    PLACING,
    RATE,
    STEEPEST_THIGH,
    SURFACE,
)
from animatricks.animation.ik import Frame, Rig, compose
from animatricks.animation.locomotion import FootPath, home_print, sole_points
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import SIGN, Body
from animatricks.core.model.contact_clip import CARRIED, END, GOAL, START, ContactClip, Target

_ON_THIGH = Target(at=(0.0, -0.02, 0.04), turn=(84.0, 0.0, 0.0))  # for a hand with no room for its elbow
_TRUNK_SHARES = {"trunk": {"spine": 0.42, "chest": 0.36, "upperChest": 0.22}, "head": {"neck": 0.55, "head": 0.45}}


@dataclass(frozen=True, eq=False)
class Key:
    """In the world; a hand's that the body carries has a value for every time."""

    time: float
    position: Array  # (3, 1 or T). Of a foot: the x and z of its ball, and the height of its lowest skin
    rotation: Array
    planted: bool = False
    stops: bool = False
    hinge: Array | float = 0.0
    loose: float = 0.0  # a foot turns with its shin, or an arm hangs as the stance has it


@dataclass(frozen=True, eq=False)
class EffectorTrack:
    position: Array  # (3, T)
    rotation: Array
    hinge: Array
    loose: Array  # (T,)


@dataclass(frozen=True, eq=False)
class Staging:
    """All that turns keys into curves."""

    clip: ContactClip
    start: Rig  # at one instant
    frames: Mapping[str, Frame]  # upright, each on the surface that it stands for
    ground: Ground
    times: Array

    @property
    def body(self) -> Body:
        return self.start.body

    @property
    def level(self) -> float:
        """The height of the highest surface that the clip is played on."""
        return max(float(position[1, 0]) for position, _ in self.frames.values())

    def placed(self, target: Target, at: Vec3) -> Array:
        return compose(self.frames[target.frame], (vec.column(at) * self.body.leg, quat.identity(1)))[0]

    def turned(self, target: Target, degrees: Vec3) -> Array:
        return quat.multiply(self.frames[target.frame][1], vec.column(quat.from_degrees(*degrees)))

    def rest(self, name: str) -> Array:
        """(T,) from 0 to 1: how far this contact bears weight."""
        keys = {0.0: (), **self.clip.rests}
        shares = _shares(list(keys), [True] * len(keys), self.times)
        return np.asarray(np.array([name in names for names in keys.values()], float) @ shares)

    def bends(self) -> dict[str, Array]:
        """Local rotations (4, T) of the spine, the neck and the head."""
        local = {}
        for part, roles in _TRUNK_SHARES.items():
            keys = self.clip.bends[part]
            shares = _shares([0.0, *keys], [False] * (len(keys) + 1), self.times)
            for role, share in roles.items():
                turns = (vec.column(quat.from_degrees(*(share * np.array(turn)))) for turn in keys.values())
                local[role] = _mixed_rotations([self.start.local[role], *turns], shares)
        return local

    def hips(self) -> EffectorTrack:
        """Of the point between the hip joints. A key's height counts from the ankles', so 1 is standing."""
        body, joints = self.body, self.body.joints
        keys = [Key(0.0, pivot_of(self.start), self.start.rotations["hips"])]
        for time, target in self.clip.targets.get("hips", {}).items():
            if target.stands:
                target = Target(END, (0.0, PLACING.stance, joints["leftUpperLeg"][2] / body.leg), (0.0, 0.0, 0.0))
            position = keys[-1].position
            if target.at:
                position = self.placed(target, target.at) + vec.column((0, joints["leftFoot"][1], 0))
            rotation = self.turned(target, target.turn) if target.turn else keys[-1].rotation
            keys.append(Key(time, position, rotation, stops=not (target.at or target.turn)))
        return self._track(keys)

    def foot(self, side: str) -> EffectorTrack:
        start, lever = self.start, ball_from_ankle(self.body, side)
        ankle, rotation = start.frame(f"{side}Foot")
        toe_bend = -quat.twist_angle(start.local[f"{side}Toes"], vec.X)
        position = ankle + quat.rotate(rotation, lever)
        position[1] = self.ground.lowest(sole_points(self.body, side, FootPath(ankle, rotation, toe_bend)), position)
        below = self.ground.under(position, float(position[1, 0]) + SURFACE.even)
        is_down = bool(position[1, 0] - below[0] < PLACING.down * self.body.leg)
        hinge = quat.rotate(start.rotations[f"{side}UpperLeg"], vec.X)
        keys = [Key(0.0, position, rotation, is_down, hinge=hinge)]
        for time, target in self.clip.targets.get(f"{side}_foot", {}).items():
            if target.stands:
                home = home_print(self.body, side, 0.0, 0.0, 0.0)
                target = Target(END, (home.x / self.body.leg, 0.0, 0.0), (0.0, math.degrees(home.yaw), 0.0), (0.0, 0.0))
            keys.append(self._foot_key(time, target, keys[-1], lever))
        track = self._track(keys)
        track.position[1] = np.maximum(track.position[1], self.ground.floor(track.position))
        if self.rest("seat").any():
            track.position[1] += self._over_an_arm(track, lever)
        return track

    def _over_an_arm(self, foot: EffectorTrack, lever: Array) -> Array:
        """Metres (T,) by which a moving foot must be lifted to pass over an armrest or a footboard."""
        level, ahead = self.level, quat.rotate(foot.rotation, lever)
        sole = foot.position[:, None] + ahead[:, None] * np.linspace(-1.4, 0.6, 6)[:, None]
        tops = self.ground.under(sole, level + SURFACE.armrest).max(0)
        lift = (tops - foot.position[1]).clip(0) * (tops > level + SURFACE.even)
        lift = gaussian_filter1d(maximum_filter1d(lift, RATE // 3), RATE / 14, mode="nearest")
        return np.asarray(lift * curves.ramp(np.minimum(self.times, self.times[-1] - self.times), 0.0, 0.2))

    def _foot_key(self, time: float, target: Target, before: Key, lever: Array) -> Key:
        key = replace(before, time=time, stops=True)
        if target.turn:
            slope = self.ground.tilt(self.placed(target, target.at) if target.at else before.position)
            key = replace(key, rotation=quat.multiply(slope, self.turned(target, target.turn)), loose=0.0)
        if target.knee:
            key = replace(key, hinge=quat.rotate(self.turned(target, (0.0, *target.knee)), vec.X))
        if not target.at:
            return key
        flat = self.turned(target, (0.0, target.turn[1] if target.turn else 0.0, 0.0))
        position, planted = self._landing(target, target.at, PLACING.heel_room if target.loose else PLACING.foot_room)
        heel, position = position, position + quat.rotate(flat, lever) * vec.column((1, 0, 1))
        position[1] += self.ground.floor(position) - self.ground.floor(heel)
        rotation = key.rotation if target.turn else flat
        key = replace(key, position=position, rotation=rotation, planted=planted, stops=False, loose=target.loose)
        return self._unless_there(key, before)

    def hand(self, side: str, rig: Rig) -> EffectorTrack:
        """`rig` has the trunk and legs through the whole clip, and the arms as the stance hangs them."""
        position, rotation = self.start.palm(side)
        below = self.ground.under(position, float(position[1, 0]) + SURFACE.even)
        keys = [Key(0.0, position, rotation, bool(position[1, 0] - below[0] < 2 * PLACING.down * self.body.leg))]
        if not keys[0].planted:  # it goes with the thigh, where it hangs or lies
            thigh, now = self.start.frame(f"{side}UpperLeg"), rig.frame(f"{side}UpperLeg")
            is_on_thigh = (
                vec.length(position - self._skin(self.start, f"{side}_thigh")[0])[0] < PLACING.on_thigh * self.body.leg
            )
            old, new = (thigh, now) if is_on_thigh else (self.start.frame("hips"), rig.frame("hips"))
            turn = quat.multiply(new[1], quat.inverse(old[1]))
            keys = [Key(0.0, new[0] + quat.rotate(turn, position - old[0]), quat.multiply(turn, rotation))]
        for time, target in self.clip.targets.get(f"{side}_hand", {}).items():
            if target.at and self._is_hemmed_in(side, rig, time):
                target = replace(_ON_THIGH, frame=f"{side}_thigh")
            keys.append(self._hand_key(time, target, keys[-1], side, rig))
        return self._track(keys)

    def _is_hemmed_in(self, side: str, rig: Rig, time: float) -> bool:
        """Whether a backrest or a wall leaves no room for an arm beside one who sits or lies on something."""
        index = min(int(self.times.searchsorted(time)), len(self.times) - 1)
        hips, level = pivot_of(rig)[:, index, None], self.level
        room = SIGN[side] * (self.body.joints["leftUpperArm"][0] + PLACING.elbow_room * self.body.arm)
        beside = hips + quat.rotate(rig.rotations["hips"][:, index, None], vec.X) * room * np.linspace(0.6, 1, 5)
        return bool(self.rest("seat").any() and self.ground.rise(beside, level).max() > PILLOW)

    def _hand_key(self, time: float, target: Target, before: Key, side: str, rig: Rig) -> Key:
        if target.stands:
            return Key(time, *rig.palm(side), stops=True, loose=1.0)
        if not target.at:
            return replace(before, time=time, stops=True)
        if target.frame in CARRIED:
            own = vec.column(target.at) * self.body.leg, vec.column(quat.from_degrees(*(target.turn or (0, 0, 0))))
            return Key(time, *compose(self._skin(rig, target.frame), own), stops=abs(target.at[0]) < PLACING.on_skin)
        position, planted = self._landing(target, target.at)
        position = position + vec.column((0, PLACING.palm * self.body.leg, 0))
        rotation = quat.multiply(self.ground.tilt(position), self.turned(target, target.turn or (0, 0, 0)))
        return self._unless_there(Key(time, position, rotation, planted), before)

    def _skin(self, rig: Rig, name: str) -> Frame:
        joints, marks, side = self.body.joints, self.body.marks, name.removesuffix("_thigh")
        if name == "belly":  # its mark is the foremost skin, at whatever height
            navel = joints["leftUpperLeg"][1] + PLACING.navel * (joints["leftUpperArm"][1] - joints["leftUpperLeg"][1])
            return rig.carried("hips", (0.0, navel, marks["belly"][2])), rig.rotations["hips"]
        return rig.carried(f"{side}UpperLeg", marks[f"{side}Thigh"]), rig.rotations[f"{side}UpperLeg"]

    def _landing(self, target: Target, at: Vec3, room: float = 0.0) -> tuple[Array, bool]:
        """A limb's place, and whether it is planted there. A foot needs `room`, in legs, beyond its ankle."""
        body, position, origin = self.body, self.placed(target, at), self.frames[target.frame][0]
        level = float(origin[1, 0])
        if at[1] and target.hangs:
            floor = self.ground.floor(position)[0]
            is_down = bool(position[1, 0] - floor < PLACING.stretch * body.leg)
            position[1] = floor if is_down else position[1]
            return position, is_down
        if at[1]:
            position[1] += (self.ground.floor(position) - level) * (level - self.ground.floor(origin) <= SURFACE.even)
            position[1] = np.maximum(
                position[1], self.ground.floor(position) + min(abs(at[1]), PLACING.down) * body.leg
            )
            return position, False
        if target.hangs:
            thigh, floor = body.distance("leftUpperLeg", "leftLowerLeg"), self.ground.floor(position)[0]
            fall = thigh_fall(body, level - floor)
            position[1] = floor + (fall - PLACING.dangling_thigh) * thigh * (fall > STEEPEST_THIGH)
            return position, fall <= STEEPEST_THIGH
        if level - self.ground.floor(origin)[0] <= SURFACE.even:
            position[1] = self.ground.under(position, level + SURFACE.even)
            return position, True
        return self._on_a_top(origin, position - origin, room), True

    def _on_a_top(self, origin: Array, way: Array, room: float) -> Array:
        """Drawn in from an edge, a backrest or an arm. With no room for that, a foot goes up on the arm."""
        beside = (self.body.marks["leftSkirt"][0] + PLACING.by_the_hip * self.body.arm) / max(vec.length(way)[0], 1e-3)
        shares = (
            np.linspace(1, PLACING.least_foot_reach, 25)
            if room
            else np.linspace(1, PLACING.least_hand_reach, 25).clip(min(beside, 1.25))
        )
        level, tried = float(origin[1, 0]), origin + way * shares
        further = np.linspace(0, room or PLACING.hand_room, 4) * self.body.leg
        rises = np.array([self.ground.rise(tried + vec.unit(way) * each, level) for each in further])
        fits = (rises[0] > -SURFACE.even) & (rises.max(0) < (SURFACE.even if room else PILLOW))
        position, ceiling = tried[:, fits.argmax() if fits.any() else -1, None], PILLOW
        if room and not fits.any() and SURFACE.even < rises[0].max() < SURFACE.armrest:
            position, ceiling = (
                tried[:, rises[0] > rises[0].max() - SURFACE.even / 2].mean(1, keepdims=True),
                SURFACE.armrest,
            )
        return vec.stack(
            position[0], self.ground.under(position, level + ceiling).clip(level - SURFACE.even / 4), position[2]
        )

    def _unless_there(self, key: Key, before: Key) -> Key:
        if (
            key.planted
            and before.planted
            and vec.length(key.position - before.position)[0] < PLACING.same_spot * self.body.leg
        ):
            return replace(key, position=before.position)
        return key

    def _track(self, keys: Sequence[Key]) -> EffectorTrack:
        """From one planted place to another, a limb is lifted clear."""
        following = [*keys[1:], keys[-1]]
        stops = [key.planted or key.stops or after.position is key.position for key, after in zip(keys, following)]
        shares = _shares([key.time for key in keys], stops, self.times)
        position = _mixed((key.position for key in keys), shares) + np.zeros((3, len(self.times)))
        for key, after in itertools.pairwise(keys):
            if (key.planted or after.planted) and (key.stops or key.planted) and (after.stops or after.planted):
                done = ((self.times - key.time) / (after.time - key.time)).clip(0, 1)
                length = vec.length(after.position - key.position)
                height = np.minimum(
                    PLACING.step_height * self.body.leg, PLACING.short_step * length + 0.01 * (length > 0)
                )
                position[1] += height * np.sin(np.pi * (0.6 * done + 0.4 * curves.smoothstep(done)))
        rotation = _mixed_rotations([key.rotation for key in keys], shares)
        loose = _mixed((key.loose for key in keys), shares).clip(0, 1)
        return EffectorTrack(position, rotation, _mixed((key.hinge for key in keys), shares), loose)


def frames_for(clip: ContactClip, leg: float, start: Frame, goal: Frame) -> dict[str, Frame]:
    frames = {START: start, GOAL: goal}
    own = vec.column(clip.root.at or (0, 0, 0)) * leg, vec.column(quat.from_degrees(*(clip.root.turn or (0, 0, 0))))
    return frames | {END: compose(frames[clip.root.frame], own)}


def thigh_fall(body: Body, height: float) -> float:
    """The sine by which the thighs slope down, of one who sits so high above the floor with the feet on it."""
    buttock = body.joints["leftUpperLeg"][1] - body.marks["seat"][1]
    return (height + buttock - body.joints["leftLowerLeg"][1]) / body.distance("leftUpperLeg", "leftLowerLeg")


def pivot_of(rig: Rig) -> Array:
    joints = rig.body.joints
    return rig.carried("hips", vec.as_tuple(np.add(joints["leftUpperLeg"], joints["rightUpperLeg"]) / 2))


def ball_from_ankle(body: Body, side: str) -> Array:
    return vec.column(np.subtract(body.ball(side), body.joints[f"{side}Foot"]))


def _shares(key_times: Sequence[float], stops: Sequence[bool], times: Array) -> Array:
    """Each key's share (K, T) in a Catmull-Rom curve that is at rest at its ends and at the `stops`."""
    count = len(key_times)
    if count == 1:
        return np.ones((1, len(times)))
    keys, slopes = np.eye(count), np.zeros((count, count))
    for index in (index for index in range(1, count - 1) if not stops[index]):
        slopes[:, index] = (keys[index + 1] - keys[index - 1]) / (key_times[index + 1] - key_times[index - 1])
    return curves.hermite(key_times, keys, slopes, np.minimum(times, key_times[-1]))


def _mixed(values: Iterable[Array | float], shares: Array) -> Array:
    return np.asarray(sum(value * share for value, share in zip(values, shares)))


def _mixed_rotations(rotations: Sequence[Array], shares: Array) -> Array:
    aligned = [rotations[0]]
    for rotation, share in zip(rotations[1:], shares[1:]):
        agreement = np.broadcast_to((rotation * aligned[-1]).sum(0), share.shape)
        aligned.append(rotation * math.copysign(1, agreement[share.argmax()]))
    return vec.unit(_mixed(aligned, shares))
