"""Small offsets from a held pose, as the rows (ROWS, T) that the fitted models give.

Turns are rotation vectors in radians. The pelvis's and the head's are in the root's frame, so a head with no offset
keeps its aim whatever the trunk does. The others are in their parent's frame.
"""

from __future__ import annotations

import numpy as np

from animatricks.core.maths import Array, curves

SHIFT = slice(0, 3)  # of the hips, in legs
PELVIS = slice(3, 6)
TRUNK = slice(6, 9)  # the whole spine's
HEAD = slice(9, 12)
ARMS = {"left": slice(12, 24), "right": slice(26, 38)}  # clavicle, upper arm, forearm and hand
CLAVICLES = {side: slice(rows.start, rows.start + 3) for side, rows in ARMS.items()}
CURLS = {"left": slice(24, 26), "right": slice(38, 40)}  # of the index finger and of the other three, at each knuckle
ROWS = 40

RATE = 10  # samples a second of what the body follows
GAZE_TAPS = (0, -3, -6)  # samples after the present at which the body reads the gaze: it lags
HAND_TAPS = (2, 0, -2, -5)  # likewise a hand, which it also anticipates
_WIDE = np.radians(20)  # of yaw, beyond which the body may take a larger share
_RAISED = -0.35  # arms above the base of the neck, beyond which it may answer otherwise to a hand

_TURN = [1, -1, -1]
_ORDER = np.r_[0:12, 26:40, 12:26]
_SIGNS = np.array([-1, 1, 1, *_TURN * 3, *(_TURN * 4 + [1, 1]) * 2], np.float32)[:, None]


def mirrored(offsets: Array) -> Array:
    return np.asarray(offsets[_ORDER] * _SIGNS)


def gaze_terms(head: Array) -> Array:
    """(4, T) on which the body is regressed, from the head's turn (3, T)."""
    return np.vstack([head, head[1] - curves.soft_limit(head[1], _WIDE)])


def hand_terms(wrist: Array) -> Array:
    """(4, T) likewise, from a left wrist (3, T): in arms from the base of the neck, along the root's axes."""
    return np.vstack([wrist, np.logaddexp(0, 6 * (wrist[1] - _RAISED)) / 6])


def tapped(terms: Array, taps: tuple[int, ...]) -> Array:
    """(taps · terms, T): each term at each of its leads and lags, holding the ends."""
    index = np.arange(terms.shape[1])
    return np.vstack([terms.take(index + tap, 1, mode="clip") for tap in taps])
