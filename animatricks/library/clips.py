"""A library's poses, keyed clips, clip files and gaits, each turned into a RoleClip when it is first asked for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks import rigging
from animatricks.errors import AnimatricksError, InputError, Source, unknown_name
from animatricks.library.entries import ClipEntry, Pose
from animatricks.library.gaits import gait_from_entry
from animatricks.library.lookup import Library
from animatricks.library.rigs import load_clip
from animatricks.maths import Array, quat
from animatricks.model.body import BIPED, FINGERS, opposite
from animatricks.model.clip import RoleClip
from animatricks.motion.channels import HIPS_SHIFT, MORPH, PARTS, ROOT_HEADING, ROOT_POSITION, channels_of, within
from animatricks.motion.cycles import cycle_clip, find_cycle
from animatricks.rigging.retarget import steadied

_RATE = 60  # samples a second of a keyed clip
_CURLED = tuple(finger for finger in FINGERS if finger != "Thumb")
_CURLS = {
    side + name: fingers
    for side in ("left", "right")
    for name, fingers in (("Fingers", _CURLED), *((f, (f,)) for f in _CURLED))
}
_CHANNELS = (*BIPED.parents, *_CURLS, HIPS_SHIFT)
_WRITABLE = (*_CHANNELS, *("both" + name.removeprefix("right") for name in _CHANNELS if name.startswith("right")))

Values = dict[str, tuple[float, ...]]  # by channel: degrees, legs, or a morph's weight


def _expanded(pose: Pose, source: Source) -> Values:
    """The pose with its shorthands (`both…`, finger curls) written out."""
    values: Values = {}
    for name, value in pose.items():
        if not isinstance(value, tuple):
            if name in _WRITABLE:
                raise InputError(f"'{name}' needs three numbers", "Write [x, y, z]; one number is for a morph.", source)
            values[MORPH + name] = (value,)
        elif name not in _WRITABLE:
            raise unknown_name("joint", name, _WRITABLE, source)
        elif name.startswith("both"):
            right = _expanded({"right" + name.removeprefix("both"): value}, source)
            values |= right | {opposite(role): (x, -y, -z) for role, (x, y, z) in right.items()}
        elif name in _CURLS:
            side, sign = ("left", -1) if name.startswith("left") else ("right", 1)
            for finger in _CURLS[name]:
                values |= {side + finger + bone: (0, 0, sign * curl) for bone, curl in zip(FINGERS[finger], value)}
        else:
            values[name] = value
    return values


def _curve(keys: dict[float, tuple[float, ...]], times: Array, loop: bool) -> Array:
    """Through the keys without overshoot, (C, T). It eases at both ends unless it loops."""
    from scipy.interpolate import PchipInterpolator

    at, values = list(keys), list(keys.values())
    if loop:
        # With the round before and the one after; where two meet, this round's key counts.
        period = float(times[-1])
        rounds = {round(time + shift, 9): value for shift in (-period, period, 0.0) for time, value in keys.items()}
        at, values = sorted(rounds), [rounds[time] for time in sorted(rounds)]
    else:
        at, values = [-1.0, *at, times[-1] + 1.0], [values[0], *values, values[-1]]
    return np.asarray(PchipInterpolator(at, values)(times).T, np.float32)


def _masked(clip: RoleClip, parts: tuple[str, ...]) -> RoleClip:
    kept = within(channels_of(clip), parts)
    return replace(
        clip,
        rotations={role: curve for role, curve in clip.rotations.items() if role in kept},
        hips_shift=clip.hips_shift if HIPS_SHIFT in kept else None,
        travel=clip.travel if ROOT_POSITION in kept else None,
        heading=clip.heading if ROOT_HEADING in kept else None,
        morphs={name: curve for name, curve in clip.morphs.items() if MORPH + name in kept},
    )


class Clips:
    def __init__(self, library: Library) -> None:
        self._library, self._made = library, dict[str, RoleClip]()
        self.names = tuple(sorted({*library.clip_names, *library.gaits}))
        # Mistakes in text are cheap to find, so they are reported whether or not the clip is used.
        for name, entry in library.clips.items():
            if entry.file is None:
                self._keys(name)
            for part in entry.mask or ():
                if part not in PARTS:
                    raise unknown_name("body part", part, PARTS, library.source_of("clips", name))

    def __call__(self, name: str) -> RoleClip:
        if name not in self._made:
            if name not in self.names:
                raise unknown_name("clip", name, self.names)
            section = "gaits" if self._is_gait(name) else "clips"
            source = self._library.source_of(section, name)
            try:
                self._made[name] = self._make(name, section, source)
            except AnimatricksError as error:
                error.source = error.source or source
                raise
        return self._made[name]

    def _is_gait(self, name: str) -> bool:
        """Gaits and clips share their names, and the later library's wins."""
        library = self._library
        if name not in library.gaits or name not in library.clip_names:
            return name in library.gaits

        def rank(section: str) -> int:
            file = library.source_of(section, name).file
            return max((n for n, folder in enumerate(library.folders) if file.startswith(str(folder))), default=0)

        return rank("gaits") > rank("clips")

    def _make(self, name: str, section: str, source: Source) -> RoleClip:
        if section == "gaits":
            return cycle_clip(name, gait_from_entry(self._library.gaits[name], source))
        entry = self._library.clips.get(name) or ClipEntry.model_construct(file=self._library.clip_files[name])
        if entry.file is None:
            clip = self._from_text(name, entry)
        else:
            read = load_clip(entry.file, entry.animation, source, fps=entry.fps)
            clip = steadied(rigging.to_role_clip(read, Source(str(entry.file))))
        if entry.mask is not None:
            clip = _masked(clip, entry.mask)
        blend = entry.duration if entry.blend is None and entry.pose is not None else entry.blend
        return replace(clip, name=name, handed=entry.handed, blend=blend, cycle=find_cycle(clip))

    def _keys(self, name: str) -> dict[str, dict[float, tuple[float, ...]]]:
        """Each channel's keys. Channels that only the `base` has keep its last values."""
        entry, source = self._library.clips[name], self._library.source_of("clips", name)
        keys: dict[str, dict[float, tuple[float, ...]]] = {}
        for time, pose in (entry.keys or {0.0: entry.pose or {}}).items():
            for channel, value in _expanded(pose, source).items():
                keys.setdefault(channel, {})[time] = value
        if entry.base is not None:
            texts = [other for other, each in self._library.clips.items() if each.file is None]
            if entry.base not in texts:
                raise unknown_name("pose or keyed clip", entry.base, texts, source)
            for channel, own in self._keys(entry.base).items():
                keys.setdefault(channel, {0.0: own[max(own)]})
        return keys

    def _from_text(self, name: str, entry: ClipEntry) -> RoleClip:
        duration = max(entry.keys) if entry.keys else entry.duration
        times = np.linspace(0, duration, max(2, round(duration * _RATE) + 1) if entry.keys else 2)
        curves = {
            channel: _curve(keys, times, entry.loop)
            if len(keys) > 1
            else np.repeat(np.array([*keys.values()], np.float32).T, len(times), 1)
            for channel, keys in self._keys(name).items()
        }
        return RoleClip(
            name,
            times,
            {role: quat.from_degrees(*curve) for role, curve in curves.items() if role in BIPED.parents},
            curves.get(HIPS_SHIFT),
            morphs={
                channel.removeprefix(MORPH): curve[0] for channel, curve in curves.items() if channel.startswith(MORPH)
            },
        )
