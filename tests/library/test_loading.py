import pytest

from animatricks.core.errors import InputError
from animatricks.library import load_library

TYPES = """
objects:
  tool: {portable: yes, prefers: rack, seat: [0, 1, 0]}
  Saw: {is: tool, parts: [{shape: box, size: [1, 2, 3]}]}
  bench-saw: {is: SAW, portable: no, seat: null}
creatures:
  bird: {figure: feathered, stance: perch}
  crow: {is: bird, height: 40 cm}
clips:
  perch: {pose: {head: [1, 2, 3], blink: 1}}
"""


def test_types_inherit_what_they_do_not_set(make_library):
    library = load_library([make_library(TYPES)])
    saw, bench_saw, crow = library.objects["saw"], library.objects["bench-saw"], library.creatures["crow"]
    assert (saw.portable, saw.slots["seat"].at) == (True, (0, 1, 0))
    assert (bench_saw.portable, bench_saw.slots, bench_saw.prefers) == (False, {}, ("rack",))
    assert bench_saw.parts == saw.parts
    assert (crow.figure, crow.height, crow.stance) == ("feathered", 0.4, "perch")
    assert library.ancestry("bench-saw") == ("bench-saw", "saw", "tool", "object")
    assert library.ancestry("crow") == ("crow", "bird", "agent")
    assert library.source_of("objects", "saw").line == 3


def test_an_override_reaches_the_children_and_leaves_stock_alone(make_library):
    make_library(TYPES, "stock")
    own = make_library("objects: {tool: {prefers: [hook]}}")
    assert load_library([own]).objects["saw"].prefers == ("hook",)
    assert load_library([]).objects["saw"].prefers == ("rack",)


def test_files_are_found_sorted_and_hidden_ones_ignored(make_library):
    names = ["domains/z.shop", "domains/a/b.py", "domains/._z.shop", "catalogue/x/go.a2a", "catalogue/Jump.BVH"]
    own = make_library(dict.fromkeys(names, "") | {"catalogue/._a.yaml": "[", "domains/empty.yml": ""})
    library = load_library([own, own])
    assert [[path.name for path in files] for files in library.domain_files] == [[], ["b.py", "z.shop"]]
    assert library.a2a_files == ((), (own / "catalogue/x/go.a2a",))
    assert library.clip_files == {"Jump": own / "catalogue/Jump.BVH"}


def test_clip_files_and_entries_override_each_other(make_library):
    make_library({"catalogue/a.yaml": "clips: {nod: {pose: {}}}", "catalogue/hop.bvh": ""}, "stock")
    clips = "clips: {hop: {keys: {1: {x: 2}, 500ms: {x: [1, 2, 3]}}}, skip: {file: takes/skip.bvh}}"
    own = make_library({"catalogue/a.yaml": clips, "catalogue/nod.bvh": "", "catalogue/takes/skip.bvh": ""})
    library = load_library([own])
    assert library.clip_names == ("hop", "nod", "skip")
    assert list(library.clip_files) == ["nod"]
    assert list(library.clips["hop"].keys.items()) == [(0.5, {"x": (1, 2, 3)}), (1, {"x": 2})]
    assert library.clips["skip"].file == own / "catalogue/takes/skip.bvh"


def test_a_later_phrase_overrides_whatever_its_slots_are_called(make_library):
    make_library('verbs: [{say: ["Kick {a:object}"], task: "(old ?a)"}]', "stock")
    library = load_library([make_library('verbs: [{say: "kick  {b:object}", task: "(New ?actor (?b 2))"}]')])
    assert [verb.term for verb in library.verbs] == [("new", "?actor", ("?b", 2.0))]


@pytest.mark.parametrize("second", ["catalogue/b.yaml", "catalogue/nod.bvh"])
def test_a_doubled_name_gives_both_places(make_library, second):
    clip = "clips: {nod: {pose: {}}}"
    with pytest.raises(InputError, match="twice") as caught:
        load_library([make_library({"catalogue/a.yaml": clip, second: clip})])
    assert "a.yaml:1" in caught.value.cause
    assert caught.value.source.file.endswith(second.removeprefix("catalogue/"))


def test_a_folder_must_be_a_library(make_library):
    with pytest.raises(InputError, match="folder above"):
        load_library([make_library("") / "catalogue"])


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("future: 1\nformat: 2", 2, "format 2"),
        ("object: {}", 1, "Did you mean 'objects'"),
        ("- a", 1, "`key: value` entries"),
        ("objects:\n  a:\n    portabel: true", 3, "Did you mean 'portable'"),
        ("objects:\n  a:\n    portable: maybe", 3, "true or false"),
        ("objects:\n  tool: {}\n  a:\n    is: tol", 4, "Did you mean 'tool'"),
        ("objects:\n  a: {is: b}\n  b: {is: a}", 2, "a -> b -> a"),
        ("objects:\n  place: {}", 2, "built in"),
        ("objects:\n  coat rack: {}", 2, "not one word"),
        ("objects:\n  a:\n    parts:\n    - {shape: cilinder}", 4, "Did you mean 'cylinder'"),
        ("objects:\n  a:\n    parts:\n    - {size: [1, 1, 1]}", 4, "'shape' is missing"),
        ("objects:\n  a:\n    parts:\n    - shape: box\n      size: [1, 0, 1]", 5, "more than 0"),
        ("objects:\n  a:\n    parts:\n    - shape: box\n      size: [1, 1, 1]\n      colour: #ff0000", 6, "quotes"),
        ("objects:\n  a:\n    parts:\n    - {shape: lathe, profile: [[0, 0], [0, 1]]}", 4, "encloses nothing"),
        ("objects:\n  a:\n    parts:\n    - {shape: tube, radius: 1, points: [[0, 0, 0], [0, 1]]}", 4, "[x, y, z]"),
        ("objects:\n  a:\n    holder: {type: b}", 3, "unknown object type 'b'"),
        ("objects:\n  a:\n    grips:\n    - {at: [0, 0, 0], pose: fsit}\nclips: {fist: {pose: {}}}", 4, "mean 'fist'"),
        ("creatures:\n  a: {height: 1}", 2, "no stance"),
        ("clips:\n  a: {about: x}", 2, "one of file, from, pose and keys"),
        ("clips:\n  a: {file: gone.bvh}", 2, "there is no file"),
        ("clips:\n  a:\n    keys: {1: {}, 1.0: {}}", 3, "same time"),
        ("clips:\n  a:\n    keys:\n      0: {}\n      soon: {}", 5, "expected a duration"),
        ("clips:\n  a:\n    pose:\n      head: [1, 2]", 4, "a number or [x, y, z]"),
        ("clips:\n  a: {pose: {}, base: a}", 2, "circle"),
        (
            "gaits:\n  a:\n    speeds:\n    - {speed: 1, stride: 1, duty: 1, curves: {x: {phases: [1]}}}",
            4,
            "0 amplitudes",
        ),
        ("verbs:\n- say: kick {ball:object}\n  task: (kick ?actor ?bal)", 3, "Did you mean '?ball'"),
        ("verbs:\n- say: kick {ball:object}\n  task: (kick ?actor)", 3, "is not used"),
        ("verbs:\n- say: kick {ball:objet}\n  task: (kick ?ball)", 2, "Did you mean 'object'"),
        ("verbs:\n- say: kick {ball}\n  task: (kick ?ball)", 2, "{name:type}"),
        ("verbs:\n- say: kick\n  task: (kick ?actor", 3, "cannot read"),
        ("events:\n- say: it rains\n  fact: (wet ?actor)", 3, "not a slot"),
    ],
)
def test_faults_have_a_line_and_a_cause(make_library, text, line, words):
    with pytest.raises(InputError) as caught:
        load_library([make_library(text)])
    assert words in str(caught.value)
    assert caught.value.source.line == line
