"""Seeded scenes that mix layouts, bodies, rigs and directives, and what becomes of each.

python -m tests.random_scenes FIRST-SEED END-SEED
"""

import random
import re
import signal
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import animatricks
from animatricks.review.checks import check_shot
from tests.layouts import random_office, write_scene
from tests.support import shared
from tests.yardstick import faults_in

RIGS = (
    "m2m_human_male.glb",
    "m2m_human_zombie.glb",
    "valid_business_woman.glb",
    "quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
)
GESTURES = ("wave", "think", "stretch", "look around", "talk for 3s", "listen", "say goodbye", "stand on one foot")
TOGETHER = ("shake hands with ben", "talk with ben for 3s", "wave to ben", "point at ben", "follow ben", "push ben")
COMMANDS = ("sit", "lie down", "come", "heel", "stay", "search ahead")
PLACES = {"office": "do office work", "café": "enjoy the café", "street": "go about the street"}
# What our check must say, of the same character or prop, for each of the yardstick's measures to count as flagged.
SAME_FAULT = {
    "foot_skate_cm_s": "slides on the ground",
    "worst_slip_cm": "slides on the ground",
    "longest_hover_s": "hangs in the air",
    "steps_per_min": "walk (lunges|scurries)",
    "knee_bend_deg": "walk is stiff-kneed",
    "hip_bob_cm": "walk (glides|bounces)",
    "below_ground_cm": "is below the ground",
    "inside_objects_cm": r"is in (?!the trunk|\S+'s )",
    "through_objects_s": r"is in (?!the trunk|\S+'s )",
    "crowding_cm": r"is in \S+'s ",
    "pop_cm": "jumps",
    "jolt_m_s2": "jumps|snaps round",
    "joint_speed_deg_s": "snaps round",
    "prop_adrift_s": "no hand|in the air",
}


def _crowd(draw):
    place = draw.choice(list(PLACES))
    return {"place": place, "characters": {"extras": {"count": 3}}, "directives": {"extras": PLACES[place]}}


def _yard(draw):
    """Two people and sometimes a dog, among some furniture."""
    cells = draw.sample([(3 * x, 3 * z) for x in (-1, 0, 1) for z in (-1, 0, 1)], 9)

    def placed(**more):
        at = [round(value + draw.uniform(-0.4, 0.4), 2) for value in cells.pop()]
        return {"at": at, "facing": draw.randrange(360), **more}

    objects = {kind: placed(type=kind) for kind in ("bench", "table", draw.choice(("tree", "box", "plant")))}
    objects["book"] = {"type": "book", "on": "table"}
    characters = {"ana": placed(), "ben": placed()}
    errands = (*GESTURES, "go to gate", "run to gate", "sit on bench", "read book", "give ben book", "wander")
    directives = {"ana": [draw.choice(TOGETHER), draw.choice(errands)], "ben": draw.sample(errands[:11], 2)}
    if draw.random() < 0.3:
        characters["rex"] = placed(type="dog", height=round(draw.uniform(0.5, 0.8), 2))
        directives["ana"][0] = f"tell rex to {draw.choice(COMMANDS)}"
    return {
        "locations": {"gate": placed()["at"]},
        "objects": objects,
        "characters": characters,
        "directives": directives,
    }


def random_scene(seed):
    draw = random.Random(seed)
    scene = draw.choices([lambda _: random_office(seed), _yard, _crowd], [2, 2, 1])[0](draw)
    for person in (each for each in scene["characters"].values() if "type" not in each):
        person["height"] = [1.5, 1.95] if "count" in person else round(draw.uniform(1.5, 1.95), 2)
        if draw.random() < 0.35:
            person["model"] = str(shared(f"data/characters/{draw.choice(RIGS)}"))
        if draw.random() < 0.3:
            person["style"] = draw.choice(("tired", "brisk", "relaxed"))
    return scene | {"seed": seed, "duration": 15, "fps": draw.choice((24, 25, 30))}


def _is_flagged(fault, findings):
    name, measure = re.match(r"(.*): (\w+) is", fault).groups()
    about = (each.what for each in findings if name in (each.character, *each.involves))
    return measure in SAME_FAULT and any(re.search(SAME_FAULT[measure], what) for what in about)


def outcome(seed, folder):
    """`within` the yardstick's limits, `refused`, or beyond them and `flagged` or `missed` by our check; and why."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            shot = animatricks.bake(animatricks.load_scene(write_scene(random_scene(seed), folder)))
        except animatricks.AnimatricksError as error:
            return "refused", error.cause
        if not (faults := faults_in(shot, folder)):
            return "within", ""
        findings = check_shot(shot)
    return "flagged" if all(_is_flagged(each, findings) for each in faults) else "missed", "; ".join(faults)


if __name__ == "__main__":
    counts = Counter()
    for seed in range(*map(int, sys.argv[1:])):
        signal.setitimer(signal.ITIMER_PROF, 120)  # CPU seconds, after which the run ends: a hang is a failure
        with tempfile.TemporaryDirectory() as scratch:
            kind, why = outcome(seed, Path(scratch))
        counts[kind] += 1
        print(seed, kind, why, flush=True)
    print(dict(counts))
