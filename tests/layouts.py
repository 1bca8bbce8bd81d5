"""Seeded random offices: other furniture, people, sizes, angles and errands each time."""

import math

import numpy as np
import yaml

CELLS = [(x * 3.6, z * 3.8) for x in (-1, 0, 1) for z in (-1, 0, 1)]  # far enough apart for a chair and a gangway


def random_office(seed):
    """A scene, as the data of its YAML file."""
    random = np.random.default_rng(seed)
    cells = [CELLS[index] for index in random.permutation(len(CELLS))]

    def somewhere():
        return [round(float(value + random.uniform(-0.4, 0.4)), 2) for value in cells.pop()]

    def furniture(kind, **more):
        return {"type": kind, "at": somewhere(), "facing": int(random.integers(0, 360)), **more}

    def pick(choices):
        return choices[random.integers(len(choices))]

    objects = {"shelf1": furniture("shelf"), "store": furniture(pick(["table", "cabinet"]))}
    objects["screen"] = furniture("box", size=[0.15, 1.6, round(float(random.uniform(0.8, 1.6)), 2)])
    characters, directives = {}, {}
    for number, name in enumerate(["ana", "ben"][: random.integers(1, 3)], 1):
        desk, chair = f"desk{number}", f"chair{number}"
        objects |= {desk: furniture("desk"), chair: {"type": "chair", "at": desk}}
        objects[f"phone{number}"] = {"type": "phone", "on": desk}
        for kind in ("pen", "sheet", "cup", "folder"):
            objects[f"{kind}{number}"] = {"type": kind, "on": pick([desk, desk, "shelf1", "store"])}
        characters[name] = {
            "at": chair if random.random() < 0.4 else somewhere(),
            "facing": math.floor(random.uniform(0, 360)),
            "height": round(float(random.uniform(1.5, 1.95)), 2),
            "hand": pick(["right", "right", "left"]),
        }
        errands = [
            [f"put folder{number} on {pick([desk, 'shelf1', 'store'])}"],
            [f"drink from cup{number}"],
            [f"read folder{number}"],
            ["make a call"],
            ["wave", "point at shelf1"],
            [],
        ]
        directives[name] = [
            *pick(errands),
            f"sit on {chair}",
            *pick([["do office work"], ["go to store"], ["make a call"]]),
        ]
    events = [{"at": f"{random.integers(3, 20)}s", "event": "phone1 rings"}] if random.random() < 0.4 else []
    return {"seed": seed, "objects": objects, "characters": characters, "directives": directives, "events": events}


def write_scene(data, folder):
    path = folder / "scene.yaml"
    path.write_text(yaml.safe_dump(data, sort_keys=False))
    return path
