"""The scenes that must be both free of faults and as lively as captured people, and what the two judges make of each.

python -m tests.acceptance [SCENE...] [--seeds N...] [--library FOLDER] [--people N] [--keep FOLDER]
"""

import argparse
import itertools
import json
import re
import sys
import tempfile
from pathlib import Path

import yaml

import animatricks
from tests.errands import REAL_RIGS
from tests.support import PROJECT, shared
from tests.yardstick import faults_in, life_in

EXAMPLES = {"office": "office.yaml", "cafe": "crowds/cafe.txt", "street": "crowds/street.yaml"}
SCENES = (*EXAMPLES, "ten")


def ten_people():
    """On the real rigs, two of them children. Three queue, three talk, two talk at a table, and two come and sit."""

    def person(rig, at, **more):
        model = shared(f"assets/humans/{next(each for each in REAL_RIGS if rig in each)}")
        return {"model": str(model), "pronoun": "she" if re.search("Female|_F_", rig) else "he", "at": at, **more}

    return {
        "duration": 32,
        "objects": {
            "counter1": {"type": "counter", "at": [-3.5, -3]},
            "table1": {"type": "table", "at": [2.5, -1.5], "facing": 90},
            "chair1": {"type": "chair", "at": [1.7, -1.5], "facing": 90},
            "chair2": {"type": "chair", "at": [3.3, -1.5], "facing": 270},
            "chair3": {"type": "chair", "at": [-0.8, -3.2]},
            "bench1": {"type": "bench", "at": [4.5, 1.5], "facing": 270},
        },
        "characters": {
            "ana": person("Female_Adult_01", "chair1"),
            "ben": person("Male_Adult_03", "chair2"),
            "cy": person("Chef_Female_01", [0.2, 1.2], facing=60),
            "di": person("Asian_F_1_Medi", [1.4, 1.1], facing=300),
            "ed": person("Male_Child_01", [0.8, 2.2], facing=180, age=10),
            "fay": person("Medical_Female_02", [-3.4, -1.6], facing=180),
            "gus": person("Black_M_1_Casual", [-3.7, -0.4], facing=170),
            "hal": person("Female_Child_01", [-3.1, 0.9], facing=200, age=9),
            "ivo": person("Male_Adult_01", [-1.5, 5], facing=180),
            "jo": person("Female_Adult_01", [-2, 3.6], facing=90),
        },
        "directives": {
            "ana": ["talk with ben"],
            "cy": ["talk with di and ed"],
            **{name: ["queue at counter1"] for name in ("fay", "gus", "hal")},
            "ivo": ["wait 3s", "sit on chair3"],
            "jo": ["wait 8s", "sit on bench1"],
        },
    }


def scene_named(name, folder, library=None, people=None):
    """A copy in `folder`, which may use a learnt `library`, and may have its crowd cut down to so many `people`."""
    path = folder / Path(EXAMPLES.get(name, "ten.yaml")).name
    text = (PROJECT / "scenes" / EXAMPLES[name]).read_text("utf-8") if name in EXAMPLES else yaml.dump(ten_people())
    if people:
        text = re.sub(r"(?<=count: )\d+|\d+(?= customers)", str(people), text)
    if library:
        text = (f"Library: {library}\n" if path.suffix == ".txt" else f"use: {json.dumps([str(library)])}\n") + text
    path.write_text(text, "utf-8")
    return animatricks.load_scene(path)


def faults_of(shot, folder):
    """What either judge finds."""
    return life_in(shot, folder) + faults_in(shot, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"of {', '.join(SCENES)}; by default all")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--library", type=lambda x: Path(x).resolve(), help="a folder that `catalogue learn` wrote")
    parser.add_argument("--people", type=int, help="the café's customers and the street's shoppers, for a quick run")
    parser.add_argument("--keep", type=Path, help="a folder for each shot's .glb")
    options, has_failed = parser.parse_args(), False
    if unknown := [name for name in options.scenes if name not in SCENES]:
        parser.error(f"unknown scene '{unknown[0]}'; choose from {', '.join(SCENES)}")
    for name, seed in itertools.product(options.scenes or SCENES, options.seeds):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                shot = animatricks.bake(scene_named(name, Path(scratch), options.library, options.people), seed=seed)
                if options.keep:
                    options.keep.mkdir(parents=True, exist_ok=True)
                    animatricks.export(shot, options.keep / f"{name}{seed}.glb")
                faults = faults_of(shot, Path(scratch))
            except animatricks.AnimatricksError as error:
                faults = [error.cause]
        print(f"{name}, seed {seed}: {'fails' if faults else 'passes'}", *faults, sep="\n  ", flush=True)
        has_failed |= bool(faults)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
