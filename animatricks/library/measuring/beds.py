"""The places to lie on a model of a bed."""

from __future__ import annotations

import numpy as np

from animatricks.core.maths import Array
from animatricks.library.measuring import features
from animatricks.library.measuring.voxels import Voxels
from animatricks.library.objects import LIE, Slot

_FOR_TWO = 1.25  # metres of mattress
_TO_HEAD, _TO_HIPS = 0.3, 1.02  # metres from the head end
_END = 0.25  # of a bed's length


def head_end_rises(triangles: Array) -> float:
    """Metres by which the -Z end of a bed is higher than the other, with a headboard or pillows."""
    points = triangles.reshape(-1, 3)
    along = (points[:, 2] - points[:, 2].min()) / max(np.ptp(points[:, 2]), 1e-9)
    return float(points[along < _END, 1].max() - points[along > 1 - _END, 1].max())


def find_berth(voxels: Voxels) -> Slot | None:
    """On the largest level part, with the head towards -Z. A wide one is for two."""
    if (patch := features.seat_patch(voxels)) is None:
        return None
    (left, top, _), (right, _, _) = (corner.tolist() for corner in patch)
    x, end, is_wide = (left + right) / 2, float(voxels.low[voxels.solid][:, 2].min()), right - left >= _FOR_TWO
    return Slot.model_construct(
        use=LIE,
        at=(x, top, end + _TO_HIPS),
        contacts={"head": (x, top, end + _TO_HEAD)},
        capacity=1 + is_wide,
        width=right - left if is_wide else None,
    )
