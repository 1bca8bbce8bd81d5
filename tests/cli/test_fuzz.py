"""Damaged text is understood, or refused soon with its file and a remedy. FUZZ_ROUNDS=5000 makes a long run of it."""

import os
import random
import re
import time

import pytest

from animatricks import InputError, NoPlanError, load_scene
from animatricks.a2a import load_program
from animatricks.a2a.primitives import TABLE
from animatricks.authoring.tables import read_table
from animatricks.formats import read_clip
from animatricks.library import Clips, load_library
from animatricks.planning import solve_problem
from tests.pipeline.shots import write_project

FILES = {
    "scene.yaml": """duration: 0:20
fps: 24000/1001
locations: {gate: [3, 2]}
areas: {yard: [[0, 0], [4, 4]]}
objects: {desk1: &desk {type: desk, at: [0, 0], size: [1.4, 0.7, 0.7]}, desk2: {<<: *desk, facing: 90},
  cup1: {type: cup, on: desk1}, phone1: {type: phone, on: desk2}, chair1: {type: chair, at: desk1}}
characters:
  ann: {at: gate, height: 170 cm, look: {top: "#123456", build: [0, 1]}}
  clerks: {count: 2, seats: "chair*", area: [[0, 0], [2, 2]], height: [1.6, 1.8]}
events: [{at: 5s, event: (rings cup1)}, {at: 6, event: phone1 rings}]
facts: [(tidy desk1 (1 (call + 1 2)))]
directives:
  ann: [at 2s take the cup, a2a: wait(1)]
  clerks: (wave ?actor)
shots: {a: {start: 00:00:01:12, length: 24f, camera: {at: [1, 2, 3], look_at: ann, lens: 35mm}}}
""",
    "story.yaml": """locations: {door: [3, 2]}
objects: {desk1: {type: desk, at: [0, 0]}, desk2: {type: desk, at: [2, 0]}, cup1: {type: cup, on: desk1},
  cup2: {type: cup, on: desk2}, phone1: {type: phone, on: desk2}}
directives: story.txt
""",
    "story.txt": """Length: 40 seconds
People: Ann (she), Bob and two clerks
Animals: Rex (dog)
At 0:05 Ann takes her cup, then waves while walking to the door at 1,5 m/s.
When Ann takes the cup Bob rests and talks for a while. Ann and Bob shake hands.
One of the clerks reads it until Bob finishes resting. At 0:09 the phone rings and everyone else is already working.
To rest:
- wait 2s
- look at Bob's desk
""",
    "cut.yaml": "characters: {ann: {}}\nshots: cut.csv\n",
    "cut.csv": """shot,start,length,first frame,handles,camera,look at,lens
sh010,0.5s,72f,1001,8,2 1.6 7,ann,35
sh020,00:00:04:00,2,,,"[1, 2, 3]",0 1 0,
""",
    "a.shop": """(defdomain a (
(:operator (!nod ?who) ((human ?who)) ((:protection (shy ?who))) ((nodded ?who)) (call * 2 3))
(:operator (!!note ?all) () ((forall (?x) ((cup ?x)) ((cup ?x)))) ?all)
(:method (agree ?who) first ((not (nodded ?who)) (call < 1 2) (calm ?who)) ((!nod ?who) (count (1 2 . (3)))) else () ())
(:method (count (?n . ?rest)) (:sort-by ?m > ((assign ?m (call ^ ?n 2))))
  ((:unordered (!!note ((seen ?m))) (count ?rest))))
(:method (count nil) (:first (imply (cup "a b") (cup ?c))) ())
(:- (calm ?x) ((or (nodded ?x) (forall (?y) ((cup ?y)) ((on ?y ?x))))))))""",
    "problem.shop": "(defproblem p a ((human ann) (cup c) (on c ann)) ((agree ann) (:immediate agree ann)))",
    "a.a2a": """PACE: float = 1.5  # a comment
Spot(names:List<String> = ["a" "b"], n:int = 2) -> Point { point(n, -1e2, 0) * 2 + "door" }
Nod() { let t = if PACE >= 1 and not false then 2 * PACE else 0.5
  par([repeat(clip_animation("bow"), 2) seq([wait(t / 2); look_at(Spot(), (t - 1))])], "first") }""",
    "own/catalogue/a.yaml": """clips:
  bow: {keys: {0: {head: [0, 0, 0]}, 0.4: {head: [20, 0, 0], bothFingers: [1, 2, 3], happy: 1}}, loop: true}
  nod: {from: bow, cut: [0.1, 0.3], speed: 2, mirror: true, mask: [head], markers: {low: 0.2}}
gaits: {limp: {speeds: [{speed: 1, stride: 1, duty: 0.6, curves: {spine.x: {mean: 1, amplitudes: [2], phases: [3]}}}]}}
objects: {jar: {is: prop, parts: [{shape: lathe, profile: [[1, 0], [1, 1]]}], grips: [{at: [0, 1, 0], pose: bow}]}}
verbs: [{say: ["agree with {other:agent|jar}"], task: (agree ?other 2), counts: (agree ?actor), starts_at: door}]
nouns: {jar: [pot]}
controllers: {c: {when: height < 0.3 and not down, states: {s: {pose: {hip: [10, 5]}, seconds: 1, then: s}}}}
places:
  shed:
    bay: {size: [2, 2], people: 1, every: {j: 2},
      objects: {b: {type: box, at: [0, 0], colour: [red]}, j: {type: jar, on: b}}}
    scene: {locations: {door: [right + 1, front]}, objects: {w: {type: wall, at: [0, back]}}, facts: [(open door)]}
    start: {anyone: {at: door}}
""",
    "shed.yaml": "use: own\nplace: shed\ncharacters: {ann: {}, bob: {}}\ndirectives: Ann agrees with the pot.\n",
    "a.bvh": """HIERARCHY
ROOT Hips {
  OFFSET 0 90 0
  CHANNELS 4 Xposition Yposition Zrotation Xrotation
  JOINT Left Leg {
    OFFSET 9 -40.5 0
    CHANNELS 3 Yposition Xrotation Xscale
    End Site { OFFSET 0 -40 0 }
  }
}
MOTION
Frames: 3
Frame Time: 0.033333
0 90 1.5 2 -40 4 1
50 90 1.5 2 -40 5 1
99 90 1.5 2
-40 6 1
""",
    "gait.csv": """Walk, take 2
Frame,Time,Hip,"Left knee"
-,s,deg,deg
1,0.00,21.5,-2
2,0.04,18,3.25
3,0.08,,14
4,0.12,1,35
5,0.16,-8,60
Mean,,3,4
""",
}


def read_library(folder):
    clips = Clips(library := load_library([folder / "own"]))
    for name in [*library.clips][:2] + [*library.gaits][:1]:
        clips(name)
    load_scene(folder / "shed.yaml")


def solve(folder):
    solve_problem(folder / "a.shop", folder / "problem.shop", budget=20_000)


READERS = {
    "scene.yaml": lambda folder: load_scene(folder / "scene.yaml"),
    "story.txt": lambda folder: load_scene(folder / "story.yaml"),
    "cut.csv": lambda folder: load_scene(folder / "cut.yaml"),
    "a.shop": solve,
    "problem.shop": solve,
    "a.a2a": lambda folder: load_program([[folder / "a.a2a"]], TABLE, {"clip": ["bow"]}),
    "own/catalogue/a.yaml": read_library,
    "a.bvh": lambda folder: read_clip(folder / "a.bvh"),
    "gait.csv": lambda folder: read_table(folder / "gait.csv"),
}
ODD = [*"()[]{}:,;\"'?!-.#&*|<>=\n\t²٣éİ\\\0", "", "null", "and", "<<", "[]", "{}", "nan"]
ODD += ["0", "-1", "1e-99", "1e99", "1e999", "9" * 9, "9" * 400, "9" * 5000]
SLOW = 3.0  # seconds of work


def damaged(text, draw):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(draw.choice((1, 1, 2, 3))):
        if draw.random() < 0.5:  # a whole value, which leaves the syntax sound and so reaches the later checks
            text = "".join(pieces)
            old, new = draw.choices(list(re.finditer(r"\[[^][]*\]|\([^()]*\)|\d[\d.]*|[\w-]+", text)), k=2)
            pieces = [*re.findall(r"\w+|\W", text[: old.start()]), draw.choice((new[0], draw.choice(ODD)))]
            pieces += re.findall(r"\w+|\W", text[old.end() :])
        else:
            at = draw.randrange(len(pieces))
            pieces[at : at + draw.choice((0, 1, 1, 1, 3))] = [draw.choice(draw.choice((ODD, pieces)))]
    return "".join(pieces)


def fault_in(read, folder):
    began = time.process_time()
    try:
        read(folder)
    except InputError as error:
        if not (error.source and error.source.file and error.remedy):
            return f"no file or no remedy: {error}"
    except NoPlanError:
        pass
    except Exception as error:
        return repr(error)
    return "slow" if time.process_time() - began > SLOW else None


@pytest.mark.filterwarnings("ignore", "error::RuntimeWarning")
@pytest.mark.parametrize("name", READERS)
def test_damage_gets_a_clear_error(tmp_path, name):
    write_project(tmp_path, FILES)
    READERS[name](tmp_path)
    faults, first = {}, int(os.environ.get("FUZZ_SEED", "0"))
    for seed in range(first, first + int(os.environ.get("FUZZ_ROUNDS", "15"))):
        write_project(tmp_path, {name: damaged(FILES[name], random.Random(seed))})
        if fault := fault_in(READERS[name], tmp_path):
            faults[seed] = fault[:200]
    assert not faults


LIBRARY = "own/catalogue/a.yaml"


@pytest.mark.filterwarnings("ignore", "error::RuntimeWarning")
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("scene.yaml", "24f", "9" * 400 + "f"),
        ("scene.yaml", "00:00:01:12", "9" * 400 + ":00:01:12"),
        ("scene.yaml", "count: 2", "count: two"),
        ("scene.yaml", "[1.6, 1.8]", "0"),
        ("scene.yaml", "duration", f"format: {'9' * 5000}\nduration"),
        ("gait.csv", "3,0.08", "9" * 50_000 + ",0.08"),
        ("a.a2a", "1.5", "9" * 50_000 + "s"),
        (LIBRARY, "[1, 2, 3]", "[1e99, 2, 3]"),
        (LIBRARY, "0.4:", "1e-99:"),
        (LIBRARY, "stride: 1", "stride: 1e99"),
        (LIBRARY, "mean: 1", "mean: 1e99"),
        (LIBRARY, '["agree with {other:agent|jar}"]', ""),
        (LIBRARY, "size: [2, 2]", "size: [2, 1e-99]"),
        (LIBRARY, "people: 1", "people: 1e-99"),
        (LIBRARY, "box, at: [0, 0]", "box, at: {a: b}"),
        (LIBRARY, "[(open door)]", ""),
        (LIBRARY, "{w: {type: wall, at: [0, back]}}", "wall"),
    ],
    ids=lambda text: text[:20],
)
def test_rare_damage_gets_a_clear_error_too(tmp_path, name, old, new):
    assert old in FILES[name]
    write_project(tmp_path, FILES | {name: FILES[name].replace(old, new)})
    assert fault_in(READERS[name], tmp_path) is None
