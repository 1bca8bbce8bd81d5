import unicodedata

import pytest

from animatricks.core.errors import InputError


def directed(scene_from, sentence):
    return scene_from(f"directives:\n  zoë:\n    - {sentence}", workshop=True).characters["Zoë"].directives[0]


@pytest.mark.parametrize(
    ("sentence", "name", "arguments"),
    [
        ("Take  the HAMMER1.", "take", ["hammer1"]),
        ("pick bell1 up", "take", ["bell1"]),
        ("put the bell1 on the bench1", "put", ["bell1", "bench1"]),
        ("go to the front door", "go", ["front door", 1.3]),
        ("go to Front Door at 3.6 km/h", "go", ["front door", pytest.approx(1)]),
        ("go to zoe\u0308 at 1.4m/s", "go", ["zoë", 1.4]),
        ("wait 2s", "wait", [2]),
        ("wait 2 seconds.", "wait", [2]),
        ("wait 1.5 min", "wait", [90]),
        ("wait 500ms", "wait", [0.5]),
        ("hit bell1", "ring", ["bell1"]),
        ("hit bench1", "thump", ["bench1"]),
        ("(Polish Zoë BELL1 2 gently)", "polish", ["bell1", 2, "gently"]),
        ("(fetch zoë hammer)", "fetch", ["hammer"]),
    ],
)
def test_a_sentence_becomes_a_task(scene_from, sentence, name, arguments):
    directive = directed(scene_from, sentence)
    assert directive.task == (name, "zoë", *arguments)
    assert (directive.text, directive.a2a, directive.source.line) == (unicodedata.normalize("NFC", sentence), None, 9)


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("tkae hammer1", "Did you mean 'take {x:prop}'"),
        ("put hammer1", "'put {x:prop} on {y:furniture}'"),
        ("yodel", "unknown directive 'yodel'"),
        ("take the hamer1", "Did you mean 'hammer1'"),
        ("take bench1", "expected a prop, but 'Bench1' is a bench"),
        ("hit hammer1", "expected a bell or a furniture or a character"),
        ("go to bench2 at 1 m/s", "unknown name 'bench2'"),
        ("go to bench1 at speed", "expected a speed, found 'speed'"),
        ("go to bench1 at 0 m/s", "more than 0"),
        ("wait -2s", "found '-2s'"),
        ("wait 1e999s", "expected a duration"),
        ("take bell1 or wait 2s", "cannot make sense of 'or wait 2s'"),
        ("(take zoë hamer1)", "Did you mean 'hammer1'"),
        ("(take zoë ?x)", "variable"),
        ("aa2: seq([])", "Did you mean 'a2a'"),
        ("", "empty directive"),
    ],
)
def test_a_wrong_sentence_is_explained(scene_from, sentence, words):
    with pytest.raises(InputError) as caught:
        directed(scene_from, sentence)
    assert words in str(caught.value)
    assert caught.value.source.line == 9


def test_a_library_of_ones_own_is_tried_first(scene_from, tmp_path):
    (tmp_path / "own/domains").mkdir(parents=True)
    (tmp_path / "own/domains/v.yaml").write_text('verbs: [{say: "take {x:bell}", task: "(muffle ?actor ?x)"}]')
    scene = scene_from("use: own\ndirectives: {Zoë: [take bell1, take hammer1]}", workshop=True)
    assert [directive.task[0] for directive in scene.characters["Zoë"].directives] == ["muffle", "take"]
