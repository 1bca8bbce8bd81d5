"""The body's help in a reach."""

from animatricks.core.maths import quat, vec
from tests.animation.rehearsal import move, perform, seq


def test_a_hand_that_goes_to_a_place_on_the_trunk_ends_the_squat_however_near_that_place_is():
    low = move("right_hand", (-0.15, 0.3, 0.35))
    squat = perform(low)
    pose, standing = squat.at(), squat.at(0.0).positions["hips"][1, 0]
    assert pose.positions["hips"][1, 0] < standing - 0.15
    offset = squat.handle("right_hand", pose)[0] - pose.positions["hips"]
    x, y, z = vec.as_tuple(quat.rotate(quat.inverse(pose.rotations["hips"]), offset))
    held = f'move_handle_to("right_hand", own_point("hips", {x:.4f}, {y + 0.01:.4f}, {z:.4f}), 0.01)'
    assert perform(seq(low, held)).at().positions["hips"][1, 0] > standing - 0.02
