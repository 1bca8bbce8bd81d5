"""Who moves: a body, the clips that it knows, and its own style."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from animatricks.animation.clips.relaxed_hands import RELAXED_FIT, has_hands_of, relaxed_hands
from animatricks.animation.timeline import (
    HIPS_SHIFT,
    MORPH,
    ROOT_HEADING,
    ROOT_POSITION,
    SHIFTS,
    STANCE,
    Play,
    SetManner,
)
from animatricks.core.errors import unknown_name
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import Body, opposite
from animatricks.core.model.capture import Capture
from animatricks.core.model.clip import RoleClip
from animatricks.core.model.contact_clip import ContactClip
from animatricks.core.model.controller import Controller
from animatricks.core.model.fit import Fit
from animatricks.core.model.idle_pose import IdlePose
from animatricks.core.model.terrain import Terrain


@dataclass(frozen=True)
class Style:
    """How one character differs from the next. The first numbers multiply what the stock motion does."""

    seed: int = 0
    tempo: float = 1.0
    pace: float = 1.0
    stride: float = 1.0
    swing: float = 1.0
    breathing: float = 1.0
    restlessness: float = 1.0
    blinking: float = 1.0
    # The axes, to which gait, postures, gestures and the face answer. These defaults are the neutral adult.
    age: float = 35.0  # years
    girth: float = 0.0  # -1 slight to 1 heavy
    feminine: float = 0.5  # 0 to 1
    mood: float = 0.0  # -1 sad to 1 happy
    energy: float = 0.0  # -1 weary to 1 brisk
    tension: float = 0.0  # 0 to 1, nervous
    anger: float = 0.0  # 0 to 1
    drunk: float = 0.0  # 0 to 1
    limp: float = 0.0  # up to 1 on a sore left leg, and -1 on a sore right one
    identity: int = 0  # seeds what stays from take to take, such as its walk
    herd: str = ""  # the group that it moves with
    posture: dict[str, tuple[float, float, float, float]] = field(default_factory=dict)  # added to joints, by role


def _no_manner(name: str) -> SetManner:
    raise unknown_name("style", name, ())


@dataclass(frozen=True, eq=False)
class Performer:
    body: Body
    clip: Callable[[str], RoleClip]  # by name; raises InputError for one that it does not know
    stance: RoleClip  # the pose of whatever nothing has driven yet
    style: Style = field(default_factory=Style)
    terrain: Terrain | None = None  # without one, the ground is flat at y = 0
    gaits: tuple[str, ...] = ()  # a quadruped's, among which its speed chooses
    controllers: Mapping[str, Controller] = field(default_factory=dict)
    contact_clips: Mapping[str, ContactClip] = field(default_factory=dict)
    fits: Mapping[str, Fit] = field(default_factory=dict)  # none when a clip is to be played as it is
    own_clips: frozenset[str] = frozenset()  # the names of those that come from a user's library
    idle_poses: Mapping[str, IdlePose] = field(default_factory=dict)  # the written ones
    manner: Callable[[str], SetManner] = _no_manner  # by a style's name, or a word for it
    captures: tuple[Capture, ...] = ()  # a studio's own takes, for motion matching
    opening_phase: tuple[float, float] | None = None  # when the shot opens, and the cycles that a walk is then near

    @property
    def has_levels(self) -> bool:
        """Whether the ground has several, so that the height of its root says which it is on."""
        return self.terrain is not None and self.terrain.layered

    @cached_property
    def _own_hands(self) -> dict[str, Array]:
        """What it has in place of the stock stance's wrists and fingers, (4, 1) by role."""
        is_stock = "rightIndexProximal" in self.stance.rotations and self.stance.name not in self.own_clips
        if not is_stock or RELAXED_FIT not in self.fits:
            return {}
        return relaxed_hands(self.fits[RELAXED_FIT], self.style.identity or self.style.seed)

    def resting(self, channel: str) -> Array:
        """The stance's value, (C, 1)."""
        if channel in self._own_hands:
            return self._own_hands[channel]
        if channel in self.body.plan.parents:
            return self.stance.rotations.get(channel, quat.identity(1))[:, -1:]
        if channel == HIPS_SHIFT or channel in SHIFTS:
            return np.zeros((3, 1), np.float32)
        return self.stance.morphs.get(channel.removeprefix(MORPH), np.zeros(1, np.float32))[None, -1:]

    def clip_of(self, play: Play) -> RoleClip:
        if play.clip == STANCE:
            return self.stance
        return play.recording.clip if play.recording else self.clip(play.clip)

    def played(self, play: Play, channel: str, times: Array) -> Array:
        """One channel of a clip, (C, T), with lengths in metres."""
        return self.played_together(play, (channel,), times)[:, 0]

    def played_together(self, play: Play, channels: tuple[str, ...], times: Array) -> Array:
        """Channels of one kind, (C, channels, T)."""
        if play.clip == STANCE:
            return np.stack([self.resting(channel) for channel in channels], 1).repeat(len(times), 2)
        clip = self.clip_of(play)
        return curves.interpolate(
            clip.times, _stacked(self, clip, channels, play.mirrored), (times - play.began) * play.rate
        )

    def keys(self, clip: RoleClip, channel: str, mirrored: bool) -> Array:
        if channel in self._own_hands and has_hands_of(clip, self.stance):
            return self._own_hands[channel].repeat(len(clip.times), 1)
        if channel in self.body.plan.parents:
            return quat.mirror(clip.rotations[opposite(channel)]) if mirrored else clip.rotations[channel]
        if channel.startswith(MORPH):
            return clip.morphs[channel.removeprefix(MORPH)][None]
        across = -1.0 if mirrored else 1.0
        if channel == ROOT_HEADING and clip.heading is not None:
            return np.asarray(across * clip.heading[None])
        if channel in SHIFTS:  # these stay in legs
            return np.asarray(clip.shifts[opposite(channel) if mirrored else channel] * vec.column((across, 1, 1)))
        lengths = clip.travel if channel == ROOT_POSITION else clip.hips_shift
        return np.asarray(lengths * vec.column((across, 1, 1)) * self.body.leg)


@lru_cache(maxsize=64)
def _stacked(performer: Performer, clip: RoleClip, channels: tuple[str, ...], mirrored: bool) -> Array:
    return np.stack([performer.keys(clip, channel, mirrored) for channel in channels], 1)
