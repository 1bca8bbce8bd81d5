"""A library's poses, keyed clips, clip files and gaits, each turned into a RoleClip when it is first asked for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from animatricks.animation.clips import cut_clip, cycle_clip, find_cycle, looped, masked, mirrored, retimed, still
from animatricks.animation.timeline import HIPS_SHIFT, MORPH, PARTS, ROOT_POSITION, SHIFTS
from animatricks.core.errors import AnimatricksError, InputError, Source, unknown_name
from animatricks.core.layout import entry_name
from animatricks.core.maths import Array, curves, quat
from animatricks.core.model.body import ALL_ROLES, FINGERS, opposite
from animatricks.core.model.clip import Clip, RoleClip
from animatricks.library.assets import load_clip
from animatricks.library.captures import stacked_captures
from animatricks.library.documents import read_document, validated
from animatricks.library.entries import ClipEntry, ClipFile, Pose
from animatricks.library.fits import Fits
from animatricks.library.gaits import library_gait
from animatricks.library.lookup import Library
from animatricks.rigging.retarget import steadied, to_role_clip

_RATE = 60  # samples a second of a keyed clip
_SLACK = 0.02  # seconds by which a rounded time may overrun its clip
_DEEPEST = 50
_CURLED = tuple(finger for finger in FINGERS if finger != "Thumb")
_CURLS = {
    side + name: fingers
    for side in ("left", "right")
    for name, fingers in (("Fingers", _CURLED), *((f, (f,)) for f in _CURLED))
}
_CHANNELS = (*ALL_ROLES, *_CURLS, HIPS_SHIFT, ROOT_POSITION, *SHIFTS)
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
            values |= right | {
                opposite(k): (-x, y, z) if k in SHIFTS else (x, -y, -z) for k, (x, y, z) in right.items()
            }
        elif name in _CURLS:
            side, sign = ("left", -1) if name.startswith("left") else ("right", 1)
            for finger in _CURLS[name]:
                values |= {side + finger + bone: (0, 0, sign * curl) for bone, curl in zip(FINGERS[finger], value)}
        else:
            values[name] = value
    return values


def _curve(keys: dict[float, tuple[float, ...]], times: Array, loop: bool) -> Array:
    """Through the keys without overshoot, (C, T). It eases at both ends unless it loops."""
    at, values = list(keys), list(keys.values())
    if loop:
        # With the round before and the one after; where two meet, this round's key counts.
        period = float(times[-1])
        rounds = {round(time + shift, 9): value for shift in (-period, period, 0.0) for time, value in keys.items()}
        at, values = sorted(rounds), [rounds[time] for time in sorted(rounds)]
    else:
        at, values = [-1.0, *at, times[-1] + 1.0], [values[0], *values, values[-1]]
    rows = np.array(values, float).T
    return curves.hermite(at, rows, curves.monotone_slopes(np.array(at), rows), times).astype(np.float32)


def edited(clip: RoleClip, entry: ClipEntry, source: Source) -> RoleClip:
    """The entry's material with its markers and edits, in their one order."""
    for what, time in (("frame", entry.frame), ("cut", entry.cut and entry.cut[1]), *entry.markers.items()):
        if time is not None and time > clip.duration + _SLACK:
            cause = f"'{what}' is at {time:g} s, and the clip lasts {clip.duration:.3f} s"
            raise InputError(cause, "Give a time within it.", source)
    if entry.cut and not 0 <= entry.cut[0] < clip.duration:
        raise InputError(f"the cut starts at {entry.cut[0]:g} s, outside the clip", "Give a time within it.", source)
    markers = {name: min(x, clip.duration) for name, x in {**clip.markers, **entry.markers}.items() if x is not None}
    clip = replace(clip, markers=markers, handed=clip.handed or entry.handed)
    if entry.cut:
        clip = cut_clip(clip, entry.cut[0], min(entry.cut[1], clip.duration))
    if entry.frame is not None:
        clip = still(clip, entry.frame, entry.duration)
    if entry.loop and entry.keys is None:
        clip = looped(clip)
    if entry.speed != 1:
        clip = retimed(clip, entry.speed)
    if entry.mirror:
        clip = mirrored(clip)
    if entry.mask is not None:
        clip = masked(clip, entry.mask)
    usual = entry.duration if entry.pose is not None or entry.frame is not None else clip.blend
    blend = usual if entry.blend is None else entry.blend
    return replace(clip, blend=blend, hand=entry.hand or clip.hand, cycle=find_cycle(clip))


def _is_text(entry: ClipEntry) -> bool:
    return entry.pose is not None or entry.keys is not None


def from_file(clip: Clip, path: Path) -> RoleClip:
    return steadied(to_role_clip(clip, Source(str(path))))


class Clips:
    def __init__(self, library: Library) -> None:
        self._library, self._made, self._entries = library, dict[str, RoleClip](), dict(library.clips)
        self._making: list[str] = []
        self.fits, self.captures = Fits(library.fits), stacked_captures(library.captures)
        self.names = tuple(sorted({*library.clip_names, *library.gaits}))
        # Mistakes in text are cheap to find, so they are reported whether or not the clip is used.
        for name, entry in library.clips.items():
            if _is_text(entry):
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
                with self._following(name, "from"):
                    self._made[name] = self._make(name, section, source)
            except AnimatricksError as error:
                error.source = error.source or source
                raise
        return self._made[name]

    @cached_property
    def own(self) -> frozenset[str]:
        """The names of the clips that are not stock."""
        library = self._library
        stock = str(library.folders[0] / "catalogue")
        return frozenset(x for x in library.clip_names if not library.source_of("clips", x).file.startswith(stock))

    @property
    def asked_for(self) -> frozenset[str]:
        return frozenset(self._made)

    def entry(self, name: str) -> ClipEntry:
        """A bare motion file, or a gait, has one made up for it."""
        if name not in self._entries:
            path = self._library.clip_files.get(name)
            if path and entry_name(path.name):
                self._entries[name] = validated(ClipFile, read_document(path))
            else:
                self._entries[name] = ClipEntry.model_construct(file=path)
        return self._entries[name]

    @contextmanager
    def _following(self, name: str, key: str) -> Iterator[None]:
        if (step := f"{key} {name}") in self._making:
            remedy = "Break the circle. An entry replaces one of the same name, and cannot build on it."
            raise InputError(f"'{key}' goes round in a circle, back to '{name}'", remedy)
        if len(self._making) > _DEEPEST:
            raise InputError(f"this clip is made from more than {_DEEPEST} others in turn", "Make it from the first.")
        self._making.append(step)
        try:
            yield
        finally:
            self._making.pop()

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
            return cycle_clip(name, library_gait(self._library.gaits[name], self.fits, source))
        entry = self.entry(name)
        if entry.origin is not None:
            clip = self(entry.origin)
        elif entry.file is None:
            clip = self._from_text(name, entry)
        else:
            clip = from_file(load_clip(entry.file, entry.animation, source, fps=entry.fps), entry.file)
        return replace(edited(clip, entry, source), name=name)

    def _keys(self, name: str) -> dict[str, dict[float, tuple[float, ...]]]:
        """Each channel's keys. Channels that only the `base` has keep its last values."""
        entry, source = self.entry(name), self._library.source_of("clips", name)
        keys: dict[str, dict[float, tuple[float, ...]]] = {}
        for time, pose in (entry.keys or {0.0: entry.pose or {}}).items():
            for channel, value in _expanded(pose, source).items():
                keys.setdefault(channel, {})[time] = value
        if entry.base is not None:
            if not _is_text(self.entry(entry.base)):
                texts = [other for other, each in self._library.clips.items() if _is_text(each)]
                raise unknown_name("pose or keyed clip", entry.base, texts, source)
            with self._following(name, "base"):
                for channel, own in self._keys(entry.base).items():
                    keys.setdefault(channel, {0.0: own[max(own)]})
        return keys

    def _from_text(self, name: str, entry: ClipEntry) -> RoleClip:
        duration = max(entry.keys) if entry.keys else entry.duration
        times = np.linspace(0, duration, max(2, round(duration * _RATE) + 1) if entry.keys else 2)
        tracks = {
            channel: _curve(keys, times, entry.loop)
            if len(keys) > 1
            else np.repeat(np.array([*keys.values()], np.float32).T, len(times), 1)
            for channel, keys in self._keys(name).items()
        }
        return RoleClip(
            name,
            times,
            {role: quat.from_degrees(*curve) for role, curve in tracks.items() if role in ALL_ROLES},
            tracks.get(HIPS_SHIFT),
            tracks.get(ROOT_POSITION),
            shifts={channel: curve for channel, curve in tracks.items() if channel in SHIFTS},
            morphs={
                channel.removeprefix(MORPH): curve[0] for channel, curve in tracks.items() if channel.startswith(MORPH)
            },
        )
