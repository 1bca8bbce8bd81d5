"""Damaged text gets a clean refusal or is understood. FUZZ_ROUNDS=2000 makes a long run of it."""

import os
import random
import re
from contextlib import suppress

import pytest

import animatricks
from animatricks.staging.repertoire import load_repertoire
from tests.pipeline.shots import write_project

FILES = {
    "scene.yaml": """use: [own]
duration: 0:20
locations: {gate: [3, 2]}
areas: {yard: [[0, 0], [4, 4]]}
objects: {desk1: {type: desk, at: [0, 0], size: [1.4, 0.7, 0.7]}, cup1: {type: cup, on: desk1}}
characters: {ann: {at: gate, height: 170 cm, look: {top: navy}}, bob: {at: yard}}
events: [{at: 5s, event: (rings cup1)}]
facts: [(tidy desk1)]
shots: cut.csv
directives: story.txt
""",
    "story.txt": """At 0:05 Ann takes the cup, then waves while walking to the gate.
When Ann takes the cup, Bob rests and talks for 3 seconds. Ann and Bob shake hands.
To rest: wait 2s, look at the desk.
""",
    "cut.csv": "shot,start,length,handles,camera,look at,lens\nsh010,0.5s,72f,8,2 1.6 7,ann,35\n",
    "own/domains/a.shop": """(defdomain a ((:operator (!nod ?who) ((human ?who)) () ((nodded ?who)))
(:method (agree ?who) first ((not (nodded ?who)) (call < 1 2)) ((!nod ?who)) else () ())
(:- (calm ?x) ((or (nodded ?x) (forall (?y) ((cup ?y)) ((on ?y ?x))))))))""",
    "own/catalogue/a.a2a": """PACE = 1.5
Nod() { let t = if PACE > 1 then 2 * PACE else 0.5
  par([repeat(clip_animation("bow"), 2) seq([wait(t / 2)])], "first") }""",
    "own/catalogue/a.yaml": """clips: {bow: {keys: {0: {head: [0, 0, 0]}, 0.4: {head: [20, 0, 0], happy: 1}}}}
verbs: [{say: ["agree with {other:agent}"], task: (agree ?other)}]
controllers: {c: {when: height < 0.3 and not down, states: {s: {pose: {hip: [10, 5]}, seconds: 1, then: s}}}}
""",
}
ODD = [
    *"()[]{}:,;\"'?!-.#&*|<>=\n\t",
    "",
    "0",
    "-1",
    "1e999",
    "nan",
    "9" * 400,
    "²",
    "٣",
    "é",
    "\\",
    "null",
    "and",
    "<<",
]


def damaged(text, draw):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(draw.randint(1, 3)):
        at = draw.randrange(len(pieces))
        pieces[at : at + draw.choice((0, 1, 1, 1, 3))] = [draw.choice(draw.choice((ODD, pieces)))]
    return "".join(pieces)


def read(folder, files):
    load_repertoire(animatricks.load_scene(write_project(folder, files)), False)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", FILES)
def test_no_damage_gives_a_traceback(tmp_path, name):
    read(tmp_path, FILES)
    crashes = {}
    for seed in range(int(os.environ.get("FUZZ_ROUNDS", "15"))):
        try:
            with suppress(animatricks.InputError):
                read(tmp_path, {name: damaged(FILES[name], random.Random(seed))})
        except Exception as error:
            crashes[seed] = repr(error)[:200]
    assert not crashes
