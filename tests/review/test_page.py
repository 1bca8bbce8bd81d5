"""The review page."""

import json

import pytest

from animatricks import cli, load_scene
from animatricks.pipeline.choices import Choices
from animatricks.pipeline.takes import takes_of
from tests.browser import opened_page
from tests.pipeline.shots import write_project

NAME = "<img src=x onerror='alert`1`'></b>&lt"


@pytest.mark.thorough
def test_takes_play_together_and_the_timeline_seeks(tmp_path):
    scene = {
        "locations": {"far": [2, 0]},
        "characters": {NAME: {"at": [0, 0]}, "bo": {"at": [0, 2]}},
        "directives": {NAME: ["wait 1s", "go to far"], "bo": [{"a2a": 'faster(clip_animation("goodbye"), 12)'}]},
    }
    (tmp_path / "a <b>.yaml").write_text(json.dumps(scene))
    page_file = tmp_path / "review.html"
    words = ["-o", str(page_file), "--takes", "2", "--size", "160x96", "--frames", "12", "-j", "1"]
    assert cli.main(["preview", str(tmp_path / "a <b>.yaml"), *words]) == 0
    with opened_page(page_file) as (page, events):

        def times():
            return page.evaluate("[...document.querySelectorAll('video')].map(video => video.currentTime)")

        for _ in range(200):
            if page.evaluate("[...document.querySelectorAll('video')].every(video => video.videoWidth == 160)"):
                break
            page.wait_for_timeout(50)
        else:
            pytest.fail("the films do not load")
        assert page.locator("h1").inner_text() == "a <b>"
        assert page.locator(".row b").all_text_contents() == [NAME, "bo"] * 2
        assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [1200, 1200]
        first, second = (page.locator("video").nth(k).bounding_box() for k in range(2))
        assert first["y"] == second["y"] and first["x"] + first["width"] < second["x"]

        page.get_by_role("button", name="walk").first.click()
        assert times() == pytest.approx([1, 1], abs=0.15)
        finding = page.locator(".findings button").first
        finding.click()
        assert times() == pytest.approx([float(finding.inner_text().split()[0])] * 2, abs=0.01)
        before = times()
        page.click("#play")
        for _ in range(200):
            page.wait_for_timeout(50)
            if min(times()) > before[0] + 0.1:
                break
        assert min(times()) > before[0] + 0.1
        assert events == []


def test_the_command_that_approves_a_take_has_every_digit_of_the_seed(tmp_path):
    scene = write_project(tmp_path, {"scene.yaml": "duration: 0.2s\ncharacters: {ana: {}}"})
    (take,) = takes_of(load_scene(scene), Choices(seed=20240131, take=2, fps=23.976), None, None)
    assert take.command == "animatricks approve scene.yaml --take 2 --seed 20240131 --fps 23.976"
