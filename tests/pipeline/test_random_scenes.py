import pytest

from tests.random_scenes import outcome
from tests.support import installed


@pytest.mark.thorough
@pytest.mark.parametrize("seed", [*range(6), 2061, 2186])  # the last two round a sharp corner beside a desk
def test_a_random_scene_is_within_the_yardsticks_limits(tmp_path, seed):
    installed("mujoco")
    assert outcome(seed, tmp_path) == ("within", "")
