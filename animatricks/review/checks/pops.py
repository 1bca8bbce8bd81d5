"""Jumps: the part of a step that is in neither the step before it nor the step after.

A step is as near to 1/30 s as the frame rate allows, so that a jump has one size at any rate. Setting off, stopping
and speeding up are no jumps, however brisk, since each of their steps lies between its neighbours.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from animatricks.maths import Array, quat
from animatricks.model.body import LEGS
from animatricks.review.checks.findings import Finding, Rule
from animatricks.review.checks.geometry import norm, unit

JUMP = Rule("pop", "{} jumps", 0.03)
SNAP = Rule("pop", "{} snaps round", 15.0, "deg")
_RATE = 30.0
_NEARLY = 0.9  # of the joints that jump nearly as far as the worst, the one nearest the hips is named


def position_pops(character: str | None, nodes: Mapping[str, Array], fps: float) -> list[Finding]:
    """`nodes` are matrices (frames, 4, 4), parents first."""
    places, stride = np.stack([each[:, :3, 3] for each in nodes.values()], 1), _stride(fps)
    return _pops(JUMP, character, list(nodes), places[stride:] - places[:-stride], fps)


def rotation_pops(character: str | None, nodes: Mapping[str, Array], fps: float) -> list[Finding]:
    axes, stride = np.stack([each[:, :3, :3] for each in nodes.values()], 1).swapaxes(-1, -2), _stride(fps)
    x, y = (np.moveaxis(unit(axes[..., axis, :]), -1, 0) for axis in range(2))
    turns = quat.from_axes(x, y, np.cross(x, y, axis=0))  # z is made anew, in case the node is mirrored
    steps = quat.to_rotvec(quat.multiply(turns[:, stride:], quat.inverse(turns[:, :-stride])))
    return _pops(SNAP, character, list(nodes), np.degrees(np.moveaxis(steps, 0, -1)), fps)


def _stride(fps: float) -> int:
    return max(round(fps / _RATE), 1)


def _pops(rule: Rule, character: str | None, names: list[str], steps: Array, fps: float) -> list[Finding]:
    """`steps` (frames - stride, nodes, 3) lead from each frame to the one a stride later."""
    stride = _stride(fps)
    if len(steps) < 3 * stride:
        return []
    before, step, after = steps[: -2 * stride], steps[stride:-stride], steps[2 * stride :]
    jumps = norm(step - step.clip(np.minimum(before, after), np.maximum(before, after)))
    # An animal's leg turns back within a frame or two, as a real dog's does: the faster it goes, the more it may.
    is_leg = np.array([name.startswith(LEGS) for name in names])
    jumps = jumps - is_leg * np.maximum(norm(before), norm(after))
    # The first and last steps have one neighbour, and may be twice as long as it.
    first = norm(steps[:stride]) - 2 * norm(step[:stride])
    last = norm(steps[-stride:]) - 2 * norm(step[-stride:])
    first, last = first * ~is_leg, last * ~is_leg
    jumps = np.concatenate([np.zeros_like(first), first, jumps, last])
    # Longer steps cut the corners of smooth motion, by the square of their length.
    rule = replace(rule, limit=rule.limit * max(stride * _RATE / fps, 1) ** 2)
    found = []
    for run, frame, size in rule.breaches(jumps.max(1), stride):
        onset = run.start + int((jumps[run].max(1) >= _NEARLY * size).argmax())
        name = names[(jumps[frame] >= _NEARLY * size).argmax()]
        found.append(rule.finding(character, (name,), run, onset, size))
    return found
