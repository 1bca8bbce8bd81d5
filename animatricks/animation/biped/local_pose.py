"""The layered local pose: joint rotations, the hips' shift and morph weights, before any IK."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable

import numpy as np

from animatricks.animation.biped.profiles import BLEND
from animatricks.animation.biped.striding import swung
from animatricks.animation.clips import Performer
from animatricks.animation.ik import Handle
from animatricks.animation.locomotion import LocomotionCurves
from animatricks.animation.timeline import ARM, Play, Span, Stride, follow, same_hemisphere, takes_over
from animatricks.core.maths import Array, vec

_HANDLE_OF = {role: f"{side}_hand" for side, arm in ARM.items() for role in arm[1:]}  # what a hand's IK overwrites


def _values_in(
    performer: Performer, motion: LocomotionCurves | None, channels: tuple[str, ...], span: Span, times: Array
) -> Array:
    times = np.minimum(times, span.end)
    if isinstance(span.drive, Stride):
        assert motion is not None
        return swung(performer, motion, span.drive, channels, times)
    assert isinstance(span.drive, Play)
    return performer.played_together(span.drive, channels, times)


def _blend(span: Span, offset: Array) -> Array | float:
    if isinstance(span.drive, Play) and span.drive.blend is not None and not span.resumed:
        return span.drive.blend
    # For each joint on its own, so that no channel's values depend on what drives another.
    return np.minimum(BLEND.quickest + BLEND.per_radian * vec.length(offset), BLEND.slowest)


def _unseen_starts(tracks: dict[str, list[Span]], hand: str | None, spans: list[Span]) -> set[float]:
    """When clips take an arm that its handle wholly hides.

    There the joints start in the clip's pose and the handle alone fades, so the hand does not dip on its way.
    """
    starts = np.array([span.start for span in spans if takes_over(span)])
    if hand is None or not len(starts):
        return set()
    return set(starts[np.minimum(*Handle(hand, tracks).weights(starts)) > 0.9999].tolist())


def _blend_unless(unseen: set[float], span: Span, offset: Array) -> Array | float:
    return 0.0 if span.start in unseen else _blend(span, offset)


def _followed(
    performer: Performer,
    tracks: dict[str, list[Span]],
    channels: Iterable[str],
    times: Array,
    values_in: Callable[[tuple[str, ...], Span, Array], Array],
    unblended_starts: Callable[[str | None, list[Span]], set[float]],
) -> dict[str, Array]:
    """Channels with one history are worked out together."""
    values: dict[str, Array] = {}
    groups: dict[tuple[int, str | None, tuple[int, ...]], list[str]] = {}
    for channel in channels:
        values[channel] = performer.resting(channel)
        if channel in tracks:
            history = tuple(map(id, tracks[channel]))
            groups.setdefault((len(values[channel]), _HANDLE_OF.get(channel), history), []).append(channel)
    for (width, hand, _), members in groups.items():
        rest, spans = np.stack([values[channel] for channel in members], 1), tracks[members[0]]
        evaluate = functools.partial(values_in, tuple(members))
        blend = functools.partial(_blend_unless, unblended_starts(hand, spans))
        curve = follow(spans, evaluate, rest, times, blend, same_hemisphere if width == 4 else None)
        values.update(zip(members, (vec.unit(curve) if width == 4 else curve).swapaxes(0, 1)))
    return values


def sample_channels(
    performer: Performer,
    tracks: dict[str, list[Span]],
    motion: LocomotionCurves | None,
    channels: Iterable[str],
    times: Array,
) -> dict[str, Array]:
    """Each channel as (C, T), or (C, 1) when nothing drives it."""
    values_in = functools.partial(_values_in, performer, motion)
    return _followed(performer, tracks, channels, times, values_in, functools.partial(_unseen_starts, tracks))


def unblended(
    performer: Performer, tracks: dict[str, list[Span]], channels: Iterable[str], times: Array
) -> dict[str, Array]:
    """Channels (C, T) as their clips have them, jumps and all; whatever is not a clip counts as the stance."""

    def played(channels: tuple[str, ...], span: Span, times: Array) -> Array:
        if isinstance(span.drive, Play):
            return performer.played_together(span.drive, channels, np.minimum(times, span.end))
        return np.stack([performer.resting(channel) for channel in channels], 1).repeat(len(times), 2)

    def first_starts(_: str | None, spans: list[Span]) -> set[float]:
        # From one clip to the next the blend stays; into the first, the feet step instead.
        return {span.start for span in spans if span.start <= times[0] + 1e-6}

    values = _followed(performer, tracks, channels, times, played, first_starts)
    return {name: np.broadcast_to(curve, (len(curve), len(times))) for name, curve in values.items()}
