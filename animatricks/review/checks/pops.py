"""Jumps: the part of a step that is in neither the step before it nor the step after.

A step is as near to 1/30 s as the frame rate allows, so that a jump has one size at any rate. Setting off, stopping
and speeding up are no jumps, however brisk, since each of their steps lies between its neighbours.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array, quat
from animatricks.core.model.body import LEGS
from animatricks.review.checks.findings import Finding, Rule
from animatricks.review.checks.geometry import norm, unit

JUMP = Rule("pop", "{} jumps", 0.03)
SNAP = Rule("pop", "{} snaps round", 15.0, "deg")
_RATE = 30.0
# The eye follows these parts of a person, so they get less room, and no more of it at film's rate than at video's.
_WATCHED, _WATCHED_JUMP, _FILM_RATE = ("hips", "head", "leftHand", "rightHand"), 0.025, 24.0
_NEARLY = 0.9  # of the joints that jump nearly as far as the worst, the one nearest the hips is named


def position_pops(character: str | None, nodes: Mapping[str, Array], fps: float) -> list[Finding]:
    """`nodes` are matrices (frames, 4, 4), parents first."""
    places, stride = np.stack([each[:, :3, 3] for each in nodes.values()], 1), _stride(fps)
    is_person = character is not None and not any(name.startswith(LEGS) for name in nodes)
    watched = np.array([is_person and name in _WATCHED for name in nodes])
    limits = np.where(watched, _WATCHED_JUMP * _leeway(fps, _FILM_RATE), JUMP.limit * _leeway(fps, _RATE))
    return _pops(JUMP, limits, character, list(nodes), places[stride:] - places[:-stride], fps)


def rotation_pops(character: str | None, nodes: Mapping[str, Array], fps: float) -> list[Finding]:
    axes, stride = np.stack([each[:, :3, :3] for each in nodes.values()], 1).swapaxes(-1, -2), _stride(fps)
    x, y = (np.moveaxis(unit(axes[..., axis, :]), -1, 0) for axis in range(2))
    turns = quat.from_axes(x, y, np.cross(x, y, axis=0))  # z is made anew, in case the node is mirrored
    steps = quat.to_rotvec(quat.multiply(turns[:, stride:], quat.inverse(turns[:, :-stride])))
    limits = np.full(len(nodes), SNAP.limit * _leeway(fps, _RATE))
    return _pops(SNAP, limits, character, list(nodes), np.degrees(np.moveaxis(steps, 0, -1)), fps)


def _stride(fps: float) -> int:
    return max(round(fps / _RATE), 1)


def _leeway(fps: float, rate: float) -> float:
    """Steps longer than those of `rate` cut the corners of smooth motion, by the square of their length."""
    return max(_stride(fps) * rate / fps, 1) ** 2


def _pops(
    rule: Rule, limits: Array, character: str | None, names: list[str], steps: Array, fps: float
) -> list[Finding]:
    """`steps` (frames - stride, nodes, 3) lead from each frame to the one a stride later. Each node has its limit."""
    stride = _stride(fps)
    if len(steps) < 3 * stride:
        return []
    jumps = _jumps(names, steps, stride)
    excess, found = jumps / limits, []
    for run, frame, worst in replace(rule, limit=1).breaches(excess.max(1), stride):
        onset = run.start + int((excess[run].max(1) >= _NEARLY * worst).argmax())
        node = int((excess[frame] >= max(_NEARLY * worst, 1)).argmax())
        found.append(
            replace(rule, limit=limits[node]).finding(character, (names[node],), run, onset, jumps[frame, node])
        )
    return found


def _jumps(names: list[str], steps: Array, stride: int) -> Array:
    """The size of the jump into each frame, (frames, nodes)."""
    before, step, after = steps[: -2 * stride], steps[stride:-stride], steps[2 * stride :]
    jumps = norm(step - step.clip(np.minimum(before, after), np.maximum(before, after)))
    # An animal's leg turns back within a frame or two, as a real dog's does: the faster it goes, the more it may.
    is_leg = np.array([name.startswith(LEGS) for name in names])
    jumps = jumps - is_leg * np.maximum(norm(before), norm(after))
    # The first and last steps have one neighbour, and may be twice as long as it.
    first = norm(steps[:stride]) - 2 * norm(step[:stride])
    last = norm(steps[-stride:]) - 2 * norm(step[-stride:])
    first, last = first * ~is_leg, last * ~is_leg
    return np.concatenate([np.zeros_like(first), first, jumps, last])
