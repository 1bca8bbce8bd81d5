"""Several people who are told to swing the same bench."""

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
