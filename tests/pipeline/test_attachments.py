"""Things carry what is on them, in one hand or two, and carts carry their riders."""

import numpy as np
import pytest

import animatricks
from animatricks.cli import main
from animatricks.core.errors import NoPlanError
from animatricks.core.model.shot import entity_matrices
from animatricks.review.checks import check_shot
from tests.pipeline.shots import bake_text, done, entity, frame_at, track, write_project
from tests.support import shared
from tests.yardstick import faults_in

TYPES = """
    format: 1
    objects:
      trolley:
        is: seat
        parts:
          - {shape: box, size: [0.55, 0.05, 0.5], at: [0, 0.445, 0]}
          - {shape: box, size: [0.55, 0.45, 0.04], at: [0, 0.7, -0.27]}
          - {shape: box, size: [0.03, 0.42, 0.46], at: [0.25, 0.21, -0.02], mirror: true}
          - {shape: tube, radius: 0.014,
             points: [[-0.26, 0.9, -0.29], [-0.26, 0.97, -0.42], [0.26, 0.97, -0.42], [0.26, 0.9, -0.29]]}
        slots:
          seat: {use: sit, at: [0, 0.47, -0.05]}
          handle: {use: push, at: [0, 0.97, -0.42]}
      swing-bench:
        is: seat
        hollow: true
        parts:
          - {shape: tube, radius: 0.035, points: [[1.15, 0, 0.55], [1.15, 2.1, 0], [1.15, 0, -0.6]], mirror: true}
          - {shape: tube, radius: 0.04, points: [[-1.2, 2.1, 0], [1.2, 2.1, 0]]}
        joints:
          hanger:
            type: hinge
            at: [0, 2.1, 0]
            axis: [1, 0, 0]
            range: [-20, 20]
            parts:
              - {shape: box, size: [1.9, 0.04, 0.46], at: [0, 0.44, 0]}
              - {shape: box, size: [1.9, 0.45, 0.04], at: [0, 0.7, -0.25]}
        slots:
          seat: {use: sit, at: [0, 0.46, -0.04], capacity: 3, width: 1.8, joint: hanger}
      hamper:
        is: prop
        hands: 2
        parts: [{shape: box, size: [0.46, 0.3, 0.32], at: [0, 0.15, 0]}]
        grips: [{at: [-0.24, 0.2, -0.06], rotation: [30, 0, 90], turns: half, pose: hand_on_side}]
"""
LIBRARY = {"lib/catalogue/objects/garden.yaml": TYPES}
RIDE = """
    use: [lib]
    locations: {gate: [3, 3]}
    objects: {trolley1: {type: trolley, at: [0, 0]}}
    characters: {ana: {at: [0, -1.2]}, ben: {at: trolley1}}
    directives: {ana: [push trolley1 to gate]}
"""


def path(shot, name):
    return np.broadcast_to(entity(shot, name).position.T, (shot.frames, 3))


def seen_from(shot, name, points):
    """Points (frames, 3) in an object's own space."""
    to_own = np.linalg.inv(entity_matrices(entity(shot, name))[0])
    return (to_own[:, :3, :3] @ points[..., None])[..., 0] + to_own[:, :3, 3]


def test_a_cup_goes_with_its_tray_and_is_then_taken_off_it(tmp_path):
    shot = bake_text(
        tmp_path,
        """
        objects:
          table1: {type: table, at: [0, 0]}
          table2: {type: table, at: [0, 4]}
          tray1: {type: tray, on: table1}
          cup1: {type: cup, on: tray1}
        characters: {ana: {at: [0, 1], facing: 180}}
        directives: {ana: [take tray1, put cup1 on table2]}
        """,
    )
    [lifted], (set_down, _) = done(shot, "ana", "grab-two-hands"), done(shot, "ana", "put-down")
    on_tray = seen_from(shot, "tray1", path(shot, "cup1"))
    assert np.ptp(on_tray[: frame_at(shot, set_down.end)], axis=0).max() < 1e-3
    assert np.abs(on_tray[-1] - on_tray[0]).max() > 0.1
    assert path(shot, "cup1")[-1] == pytest.approx((0, 0.74, 4), abs=0.45)
    # The walk sets off while the hands are still sliding under the tray.
    carrying = slice(frame_at(shot, lifted.end + 0.5), frame_at(shot, set_down.start))
    left, right = (seen_from(shot, "tray1", track(shot, "ana", f"{x}Hand"))[carrying] for x in ("left", "right"))
    assert left[0, 0] * right[0, 0] < -(0.2**2)
    assert max(np.ptp(each, axis=0).max() for each in (left, right)) < 0.01
    assert not check_shot(shot)


@pytest.mark.thorough
@pytest.mark.parametrize("height", [1.3, 1.9])
def test_a_crate_is_lifted_from_the_floor_and_stacked(height, tmp_path):
    shot = bake_text(
        tmp_path,
        f"""
        objects:
          crate1: {{type: crate, at: [0, 1], facing: 130}}
          crate2: {{type: crate, at: [2, 1]}}
        characters: {{ana: {{at: [0, 0], height: {height}}}}}
        directives: {{ana: [put crate1 on crate2]}}
        """,
    )
    assert path(shot, "crate1")[-1] == pytest.approx((2, 0.27, 1), abs=0.02)
    assert faults_in(shot, tmp_path) == []


def test_hands_are_emptied_for_a_load_and_nothing_is_put_on_its_own_load(tmp_path):
    scene = """
        objects:
          table1: {type: table, at: [0, 0]}
          book1: {type: book, on: table1}
          crate1: {type: crate, at: [1.5, 1]}
          tray1: {type: tray, on: crate1}
        characters: {ana: {at: [0, 1], facing: 180}}
        directives: {ana: [DIRECTIVES]}
    """
    shot = bake_text(tmp_path, scene.replace("DIRECTIVES", "take book1, take tray1"))
    handled = [each.action for each in done(shot, "ana") if each.action != "walk"]
    assert handled == ["grab-one-hand", "put-down", "grab-two-hands"]
    with pytest.raises(NoPlanError, match="put crate1 on tray1"):
        bake_text(tmp_path, scene.replace("DIRECTIVES", "put crate1 on tray1"))


def test_a_cart_is_backed_from_a_wall_and_arrives_with_its_load(tmp_path):
    shot = bake_text(
        tmp_path,
        """
        locations: {bay: [2, -2.5]}
        objects:
          wall1: {type: box, at: [0, 0.55], size: [3, 2, 0.2]}
          cart1: {type: cart, at: [0, 0]}
          tray1: {type: tray, on: cart1}
          cup1: {type: cup, on: tray1}
        characters: {ana: {at: [0, -1.2]}}
        directives: {ana: [push cart1 to bay]}
        """,
    )
    assert path(shot, "cart1")[-1] == pytest.approx((2, 0, -2.5), abs=0.2)
    assert np.ptp(seen_from(shot, "cart1", path(shot, "cup1")), axis=0).max() < 1e-3
    assert not check_shot(shot)


def test_a_cart_that_cannot_get_through_is_refused(tmp_path):
    walls = {"a": ([-2.3, 2], [4, 2, 0.2]), "b": ([2.3, 2], [4, 2, 0.2]), "c": ([0, 5], [8, 2, 0.2])}
    walls |= {"d": ([-3, 3.5], [0.2, 2, 3]), "e": ([3, 3.5], [0.2, 2, 3])}
    objects = "".join(f"{name}: {{type: box, at: {at}, size: {size}}}, " for name, (at, size) in walls.items())
    with pytest.raises(NoPlanError, match=r"push cart1 to bay.*no way"):
        bake_text(
            tmp_path,
            f"""
            locations: {{bay: [0, 3.5]}}
            objects: {{{objects}cart1: {{type: cart, at: [0, 0]}}}}
            characters: {{ana: {{at: [0, -1.2]}}}}
            directives: {{ana: [push cart1 to bay]}}
            """,
        )


@pytest.mark.thorough
def test_a_sitter_rides_on_a_trolley_and_plays_the_same_when_locked(tmp_path):
    scene = animatricks.load_scene(write_project(tmp_path, {"scene.yaml": RIDE, **LIBRARY}))
    shot = animatricks.bake(scene)
    assert [each.action for each in done(shot, "ben")] == ["ride-along"]
    assert path(shot, "trolley1")[-1] == pytest.approx((3, 0, 3), abs=0.25)
    assert np.ptp(seen_from(shot, "trolley1", track(shot, "ben", "hips")), axis=0).max() < 0.005
    assert faults_in(shot, tmp_path) == []
    assert main(["approve", str(tmp_path / "scene.yaml"), "ana", "ben"]) == 0
    assert path(animatricks.bake(scene), "trolley1") == pytest.approx(path(shot, "trolley1"), abs=1e-4)


def test_a_seat_that_a_definition_slides_takes_its_sitter_along(tmp_path):
    shot = bake_text(
        tmp_path,
        """
        objects: {stool1: {type: stool, at: [0, 0]}}
        characters: {ana: {at: [0, -2]}, ben: {at: stool1}}
        directives: {ana: [{a2a: 'seq([wait(1) slide_by("stool1", point(1, 0, 0), 0.5)])'}]}
        """,
    )
    for role in ("hips", "leftFoot"):
        start, end = track(shot, "ben", role)[[0, -1]]
        assert end - start == pytest.approx((1, 0, 0), abs=0.01)


@pytest.mark.thorough
@pytest.mark.filterwarnings("ignore:.*not embedded")
def test_short_arms_on_long_legs_reach_the_floor(tmp_path):
    model = shared("assets/humans/rocketbox/Female_Adult_01.fbx")
    shot = bake_text(
        tmp_path,
        f"""
        objects: {{book1: {{type: book, at: [0, 1]}}}}
        characters: {{ana: {{at: [0, 0], model: "{model}"}}}}
        directives: {{ana: [take book1]}}
        """,
    )
    assert path(shot, "book1")[-1, 1] > 0.8


@pytest.mark.thorough
def test_three_sway_on_a_swing_bench(tmp_path):
    scene = """
        use: [lib]
        objects: {swing1: {type: swing-bench, at: [0, 0]}}
        characters: {ana: {at: swing1}, ben: {at: swing1}, cy: {at: swing1}}
        directives: {ben: [swing for 6 seconds]}
    """
    shot = bake_text(tmp_path, scene, LIBRARY)
    bench = entity(shot, "swing1")
    to_seat = np.linalg.inv(entity_matrices(bench)[bench.model.skeleton.names.index("hanger")])
    for name in ("ana", "ben", "cy"):
        hips = track(shot, name, "hips")
        assert np.ptp(hips[:, 2]) > 0.08
        assert np.ptp(to_seat @ np.c_[hips, np.ones(len(hips))][..., None], axis=0).max() < 0.005
    assert faults_in(shot, tmp_path) == []


@pytest.mark.thorough
def test_a_librarys_own_grips_carry_a_hamper_to_a_table(tmp_path):
    scene = """
        use: [lib]
        objects: {hamper1: {type: hamper, at: [0, 1]}, table1: {type: table, at: [4, 3]}}
        characters: {ana: {at: [0, 0]}}
        directives: {ana: [put hamper1 on table1]}
    """
    shot = bake_text(tmp_path, scene, LIBRARY)
    assert path(shot, "hamper1")[-1] == pytest.approx((4, 0.74, 3), abs=0.5)
    assert faults_in(shot, tmp_path) == []
