"""Captured takes of people, on the normalised rig at one rate."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from animatricks import formats
from animatricks.authoring.catalogue import Descriptions, Found, Movement, describe, licence_near, of_clip, words_in
from animatricks.core.errors import AnimatricksError, AnimatricksWarning, InputError, Source
from animatricks.core.maths import Array, vec
from animatricks.core.model.body import BIPED
from animatricks.core.model.clip import RoleClip
from animatricks.library.assets import load_clip
from animatricks.rigging.retarget import steadied, to_role_clip

RATE = 30  # frames a second of every take
_SHORTEST = 0.4  # seconds; one stride of a run is longer


@dataclass(frozen=True, eq=False)
class Take:
    name: str  # its path from the folder that was named, and its animation if the file has several
    path: Path
    animation: str | None
    clip: RoleClip  # at RATE, with every joint that the capture has, the hips' shift and the root's motion
    words: frozenset[str]  # in lower case, from its name and its description
    actor: str  # the same for takes in one folder with the same proportions
    licence: str

    def movement(self) -> Movement:
        """On a 1.75 m figure. It is worked out at each call, since a corpus of them would not fit in memory."""
        return of_clip(self.clip)


def read_takes(
    files: Sequence[Found], descriptions: Descriptions, left_out: Callable[[AnimatricksError], None]
) -> Iterator[Take]:
    """A file or an animation that is no take of a whole person is reported to `left_out`."""
    for found in files:
        try:
            names = formats.clip_names(found.path)
        except AnimatricksError as error:
            left_out(error)
            continue
        for animation in names if len(names) > 1 else [None] * len(names):
            try:
                yield _take(found, animation, descriptions)
            except AnimatricksError as error:
                error.source = error.source or Source(str(found.path))
                left_out(error)


def _take(found: Found, animation: str | None, descriptions: Descriptions) -> Take:
    source = Source(str(found.path))
    with warnings.catch_warnings(action="ignore", category=AnimatricksWarning):
        captured = load_clip(found.path, animation)
        clip = steadied(to_role_clip(captured, source, whole=True))
    if clip.shifts or clip.hips_shift is None or not clip.rotations.keys() >= set(BIPED.required):
        raise InputError("it is not the motion of a whole person", "Use `catalogue add` for it.", source)
    if clip.duration < _SHORTEST:
        raise InputError(f"it lasts only {clip.duration:.2f} s", "Use `catalogue add` for a pose.", source)
    own = animation and animation.rpartition("|")[2]
    row = describe(descriptions, found.path.absolute(), own)
    relative = found.path.relative_to(found.top)
    words = words_in(" ".join([*relative.with_suffix("").parts, own or "", row.about if row else ""]))
    bones = vec.length(captured.skeleton.translations[:, 1:])
    actor = f"{relative.parent.as_posix()}:{bones.sum() / max(bones.max(), 1e-9):.2f}"
    name = relative.as_posix() + (f"#{animation}" if animation else "")
    licence = (row and row.licence) or licence_near(found.path, found.top)
    return Take(name, found.path, animation, _resampled(clip), frozenset(words), actor, licence)


def _resampled(clip: RoleClip) -> RoleClip:
    """By splines, since some captures keep as few as 12 frames a second."""
    times = np.arange(int(clip.duration * RATE + 0.01) + 1) / RATE

    def at_rate(values: Array | None) -> Array:
        assert values is not None
        return np.asarray(CubicSpline(clip.times, values, axis=-1)(times), np.float32)

    return replace(
        clip,
        times=times,
        rotations={role: vec.unit(at_rate(keys)) for role, keys in clip.rotations.items()},
        hips_shift=at_rate(clip.hips_shift),
        travel=at_rate(clip.travel),
        heading=at_rate(clip.heading),
        morphs={name: at_rate(keys) for name, keys in clip.morphs.items()},
    )
