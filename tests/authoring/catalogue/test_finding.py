import io
import runpy
import sys

import pytest
from PIL import Image, ImageChops

from animatricks.authoring.catalogue import meaning
from tests.browser import opened_page
from tests.support import PROJECT, shared, unavailable


@pytest.fixture(scope="module")
def model():
    try:
        return meaning.SentenceModel()
    except meaning.Unavailable as error:
        unavailable(f"needs the sentence model: {error.cause}")


def found(run, library, *words):
    return [hit["name"] for hit in run("find", *words, "--in", library, "--json")]


@pytest.mark.parametrize(
    ("words", "first", "why"),
    [
        ("sitting and talking", "ual.Sitting_Talking_Loop", "'sitting', 'talking' in its name"),
        ("pick up", "ual.PickUp_Table", "in its name"),
        ("RUNS", "09_01", "'runs' in its description"),
        ("sprint", "09_01", "'run' for 'sprint'"),
        ("variants", "02_01_daz", "in its keywords"),
        ("quadruped", "dog_quad_walkrun_007", "in its measurements"),
        ("02_01", "02_01", "in its name"),
        ('death" OR (NEAR * -; SELECT', "ual.Death01", "'death'"),
    ],
)
def test_words_find_a_clip_and_the_hit_says_why(run, filled, words, first, why):
    hits = run("find", words, "--words", "--in", filled, "--json")
    assert (hits[0]["name"], list(hits[0])) == (first, ["name", "score", "why"])
    assert why in hits[0]["why"]
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)


def test_filters_go_by_what_was_measured(run, filled):
    assert found(run, filled, "--posture", "seated", "--loops") == ["ual.Sitting_Talking_Loop"]
    assert found(run, filled, "--starts", "seated", "--ends", "standing") == ["ual.Sitting_Exit"]
    assert found(run, filled, "--hand", "left") == ["ual.Interact", "ual.PickUp_Table"]
    assert found(run, filled, "walk", "--words", "--speed", "1-1.3", "--no-loops") == ["02_01", "02_01_daz"]
    assert (
        found(run, filled, "--moves", "hind_legs")
        == found(run, filled, "--seconds", "6.5-7")
        == ["dog_quad_walkrun_007"]
    )
    assert found(run, filled, "goodbye", "--words") == []  # stock is not searched
    assert "goes at 3.49 m/s" in run("find", "run", "--words", "--speed", "3-", "--in", filled)


def test_the_index_follows_the_text_and_a_broken_entry_is_named(run, library):
    assert found(run, library, "teapot", "--words") == []
    entry = library / "catalogue/clips/09_01.clip.yaml"
    entry.write_text(entry.read_text().replace("about: run", "about: Théière"))
    (library / "catalogue/own.yaml").write_text("clips: {spout: {about: a teapot, pose: {head: [0, 0, 9]}}}")
    (library / "catalogue/synonyms.txt").write_text("teapot, théière")
    (library / "catalogue/clips/02_01.clip.yaml").write_text("file: a.bvh\n<<<<<<< HEAD\n")
    (library / "catalogue/clips/111_37.clip.yaml").unlink()
    assert found(run, library, "teapot", "--words") == ["spout", "09_01"]
    assert found(run, library, "theiere", "--words")[0] == "09_01"
    assert found(run, library, "111", "--words") == []
    assert "02_01.clip.yaml:2: left out" in run("find", "walk", "--words", "--in", library)


def test_where_no_index_can_be_written_search_still_works(run, library):
    (library / ".cache").rename(library / ".old")
    (library / ".cache").write_text("in the way")
    assert found(run, library, "death", "--words") == ["ual.Death01"]


def test_without_the_extra_words_still_work_and_it_says_so(run, filled, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    said = run("find", "death", "--in", filled)
    assert all(part in said for part in ("ual.Death01", "by words alone", "pip install '.[search]'"))


def test_without_a_network_words_still_work_and_it_says_so(run, filled, monkeypatch):
    def unreachable(*_):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    said = run("find", "death", "--in", filled)
    assert all(part in said for part in ("ual.Death01", "by words alone", "--model"))


def test_meaning_finds_what_shares_no_word_with_a_model_from_the_hub_or_a_folder(run, library, model, tmp_path):
    assert found(run, library, "mortality", "--words") == []
    [hit] = run("find", "mortality", "-n", "1", "--in", library, "--json")
    assert (hit["name"], hit["why"][:27]) == ("ual.Death01", "close in meaning to 'death'")
    assert "there is no onnx/model_quantized.onnx" in run("find", "x", "--model", tmp_path, "--in", library, status=2)
    for name in ("onnx/model_quantized.onnx", "tokenizer.json"):
        (tmp_path / name.split("/")[-1]).symlink_to(meaning._from_hub(name))
    assert run("find", "mortality", "-n", "1", "--model", tmp_path, "--in", library, "--json") == [hit]


@pytest.mark.thorough
def test_nine_in_ten_paraphrases_have_a_right_hit_in_the_top_five(model, tmp_path):
    benchmark = runpy.run_path(str(PROJECT / "benchmarks/search.py"))
    benchmark["write_library"](shared("data/index/cmu_index.tsv"), tmp_path)
    assert len(benchmark["misses"](tmp_path, model)) <= 0.1 * len(benchmark["queries"]())


@pytest.mark.thorough
def test_the_page_moves_loads_nothing_and_keeps_labels_as_text(run, library, tmp_path):
    markup = "<img src=x onerror=alert(1)></p><script>alert(2)</script> & run"
    run("cut", "09_01", "--name", "a&amp;b", "--about", markup, "--in", library)
    run("find", markup, "--words", "-n", "2", "-o", tmp_path / "hits.html", "--in", library)
    with opened_page(tmp_path / "hits.html") as (page, events):
        assert page.title() == page.inner_text("h1") == page.locator(".about").first.inner_text() == markup
        assert page.locator("h2").all_inner_texts() == ["a&amp;b", "09_01"]
        assert (page.locator("script").count(), page.locator("img").count()) == (0, 2)
        assert page.evaluate("[...document.images].map(each => each.naturalWidth)") == [220, 220]
        seen = []
        for _ in range(3):
            seen.append(Image.open(io.BytesIO(page.locator("img").first.screenshot())).convert("RGB"))
            page.wait_for_timeout(170)
        assert any(ImageChops.difference(seen[0], later).getbbox() for later in seen[1:])
    assert events == []
