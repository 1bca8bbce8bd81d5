"""Putting together pieces of one entity's animation: end to end, or with a cross-fade."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.shot import Entity, visibility, with_visibility
from animatricks.core.model.skeleton import Curves

Combine = Callable[[list[Array], bool], Array]  # one curve of each piece, and whether they are rotations


def _combined(pieces: Sequence[Entity], combine: Combine) -> Entity:
    """On the first one's model. Where a piece lacks a curve, or rests otherwise, its own rest value stands in."""
    first = pieces[0]

    def one(values: list[Array], turns: bool) -> Array:
        is_still = all(x.shape[-1] == 1 and np.array_equal(x, values[0]) for x in values)
        return values[0] if is_still else combine(values, turns)

    def nodes(own: Sequence[Mapping[int, Array]], rests: Sequence[Array], turns: bool = False) -> dict[int, Array]:
        moved = {int(x) for rest in rests if rest is not rests[0] for x in np.flatnonzero((rest != rests[0]).any(0))}
        keys = dict.fromkeys([*(node for each in own for node in each), *sorted(moved)])
        return {k: one([x[k] if k in x else rest[:, k, None] for x, rest in zip(own, rests)], turns) for k in keys}

    keyed, skeletons = [each.curves for each in pieces], [each.model.skeleton for each in pieces]
    morphs, off = dict.fromkeys(name for each in keyed for name in each.morphs), np.zeros(1, np.float32)
    joined = Curves(
        nodes([x.translations for x in keyed], [x.translations for x in skeletons]),
        nodes([x.rotations for x in keyed], [x.rotations for x in skeletons], turns=True),
        nodes([x.scales for x in keyed], [x.scales for x in skeletons]),
        {name: one([x.morphs.get(name, off) for x in keyed], False) for name in morphs},
    )
    position, rotation = one([x.position for x in pieces], False), one([x.rotation for x in pieces], True)
    return replace(first, position=position, rotation=rotation, curves=joined)


def _filled(values: Array, frames: int) -> Array:
    return np.broadcast_to(values, (*values.shape[:-1], frames))


def end_to_end(pieces: Sequence[Entity], lengths: Sequence[int]) -> Entity:
    """`lengths` are in frames. No value is changed."""
    if len(pieces) == 1:
        return pieces[0]
    joined = _combined(pieces, lambda values, _: np.concatenate(list(map(_filled, values, lengths)), -1))
    return with_visibility(joined, np.concatenate(list(map(visibility, pieces, lengths))))


def cross_faded(old: Entity, new: Entity, frames: int, fade: int) -> Entity:
    """The `new`, which has so many frames, coming in over the `old`, which has the first `fade` of them.

    The first frame is the old one's. Where either is out of sight nothing is blended, as it may have been moved.
    """
    seen = visibility(old, fade) & visibility(new, frames)[:fade]
    share = np.where(seen, curves.smoothstep(np.arange(fade) / fade), 1).astype(np.float32)

    def blend(values: list[Array], turns: bool) -> Array:
        if np.array_equal(values[0][..., :fade], values[1]):
            return values[0]
        result, before = _filled(values[0], frames).copy(), _filled(values[1], fade)
        if turns and before[:, 0] @ result[:, 0] < 0:
            result = -result
        mixed = before + (result[..., :fade] - before) * share
        result[..., :fade] = np.where(mixed == before, before, vec.unit(mixed)) if turns else mixed
        return result

    return _combined([new, old], blend)
