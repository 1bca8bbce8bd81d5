"""Seats that several people want at once: to swing, to sit on or to carry off."""

import pytest

from tests.pipeline.test_attachments import LIBRARY
from tests.simulation.paths import actions

BENCH = """
    use: [lib]
    objects: {swing1: {type: swing-bench, at: [0, 0]}}
    characters: {ana: {at: [-1, 2]}, ben: {at: [1, 3]}}
    directives: """


def rides(staged, actor):
    return [each for each in actions(staged, actor) if each.action in ("swing-seat", "ride-along")]


def test_they_come_at_once_and_each_rides_for_as_long_as_it_was_told(run_scene):
    staged = run_scene(BENCH + "{ana: [swing for 4 seconds, stand up], ben: [swing for 9 seconds]}", LIBRARY)
    ana, ben = rides(staged, "ana"), rides(staged, "ben")
    assert actions(staged, "ana")[0].start == actions(staged, "ben")[0].start == 0
    assert ana[0].start == ben[0].start
    assert [sum(x.end - x.start for x in each) for each in (ana, ben)] == pytest.approx([4, 9], abs=0.1)


def test_a_ride_from_before_a_directive_does_not_count_towards_it(run_scene):
    staged = run_scene(BENCH + "{ana: [swing for 4 seconds], ben: [swing for 4 seconds, swing for 5 seconds]}", LIBRARY)
    assert [x.end - x.start for x in rides(staged, "ben")] == pytest.approx([4, 5], abs=0.1)


def test_a_portable_seat_is_taken_like_a_prop_once_its_sitter_is_off(run_scene):
    pouffe = "{is: seat, portable: true, hands: 2, parts: [{shape: box, size: [0.4, 0.4, 0.4], at: [0, 0.2, 0]}]}"
    scene = """
        use: [lib]
        objects: {pouffe1: {type: pouffe, at: [0, 0]}}
        characters: {ana: {at: [2, 1]}, ben: {at: pouffe1}}
        locations: {door: [-3, 2]}
        directives: {ana: [take pouffe1], ben: [wait 3s, go to door]}
    """
    staged = run_scene(scene, {"lib/catalogue/pouffe.yaml": f"objects: {{pouffe: {pouffe[:-1]}, seat: [0, 0.4, 0]}}}}"})
    assert actions(staged, "ana", "grab-two-hands")[0].start > actions(staged, "ben", "stand-up")[0].end


def test_three_fit_a_row_as_wide_as_a_small_sofa(run_scene):
    settle = "{is: bench, slots: {row: {use: sit, at: [0, 0.45, 0], width: 1.66}}}"
    scene = """
        use: [lib]
        objects: {settle1: {type: settle, at: [0, 0]}}
        characters: {guests: {count: 3, area: [[-3, 2], [3, 4]]}}
        directives: {guests: sit on settle1}
    """
    staged = run_scene(scene, {"lib/catalogue/settle.yaml": f"objects: {{settle: {settle}}}"})
    assert all(actions(staged, f"guest{k}", "sit-down") for k in (1, 2, 3))
