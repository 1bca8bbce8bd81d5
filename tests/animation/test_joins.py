"""The root where one walk runs on into the next."""

import numpy as np
import pytest

from animatricks.animation.locomotion.root_motion import timetable
from animatricks.animation.timeline import Join, Travel


@pytest.mark.parametrize("delay", [0.0, 0.003, 0.1])
def test_a_joined_walk_has_the_speed_of_the_last_from_its_first_instant(delay):
    short = tuple((0.0, -0.4 * (1 - share) ** 2) for share in np.linspace(0, 1, 11))  # from 1 m/s to rest in 0.8 s
    join = Join(delay, 0.8, short, 0.0, 0.8)
    seconds, positions, _ = timetable(Travel(((0, 0), (2, 0)), 0.0, 3.0, 0.0, None, False, join=join))
    first, second = np.interp([0, 0.002], seconds, positions[2])
    assert (second - first) / 0.002 == pytest.approx(1, abs=0.05)
