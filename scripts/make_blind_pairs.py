"""Writes 40 unlabelled pairs of strips: our motion, and a capture of the same action on the same figure.

python scripts/make_blind_pairs.py CORPUS FOLDER ROUND [ACTION...]

Each round has other takes, moments, seeds and cameras. FOLDER/pairs is for the judge, and FOLDER/key.json says which
strip of each pair is the capture. Furniture, props and faces are left out of both, since captures have none.
"""

from __future__ import annotations

import json
import sys
import warnings
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from PIL import Image, ImageDraw

import animatricks
from animatricks.core.model.shot import Entity, Shot, at_frames, joint_path
from animatricks.review import PreviewOptions, contact_sheet, font
from animatricks.rigging.figure import Look

PAIRS, FRAMES, TILE, FPS = 40, 8, (200, 330), 30
ACTIONS = yaml.safe_load(Path(__file__).with_name("blind_pairs.yaml").read_text(encoding="utf-8"))


def ours(action: dict[str, Any], seed: int, path: Path) -> Shot:
    look = {key: value for key, value in asdict(Look()).items() if value is not None and key != "age"}
    cast = {"figure": {"at": action.get("at", [0, 0]), "height": 1.75, "look": look}}
    scene = {
        "seed": seed,
        "locations": {"near": [0, 4], "far": [0, 16], "aside": [[4, -2], [-4, -3], [-1, -4], [4, -4]][seed % 4]},
        "objects": action.get("objects", {}),
        "characters": cast | ({"other": {"at": [0, 1.1], "facing": 180}} if "speaks" in action else {}),
        "directives": {"figure": action["do"]},
    }
    path.write_text(yaml.safe_dump(scene), encoding="utf-8")
    return animatricks.bake(animatricks.load_scene(path))


def aligned(entity: Entity, event: str, length: int) -> int:
    """The first frame of a strip that has the event at the same place in both."""
    hips = joint_path(entity, "hips")
    if event == "start":
        return int(np.argmax(np.hypot(*(hips - hips[:, :1])[::2]) > 0.5)) - length * 3 // 4
    if event == "stop":
        return int(np.argmax(np.hypot(*(hips - hips[:, -1:])[::2]) < 0.2)) - length // 3
    if event == "sit":
        return int(np.abs(hips[1] - (hips[1].max() + hips[1].min()) / 2).argmin()) - length // 2
    return int(joint_path(entity, "head")[1].argmin()) - length // 2


def turn_in_talk(entity: Entity, speaks: bool, length: int) -> int:
    """The first frame of the stretch in which the mouth moves most, or least."""
    moving = np.convolve(np.abs(np.diff(entity.curves.morphs["aa"])) > 1e-4, np.ones(length), "valid")[
        2 * FPS : -2 * FPS
    ]
    return 2 * FPS + int(moving.argmax() if speaks else moving.argmin())


def windows(action: dict[str, Any], mine: Shot, capture: Shot, random: np.random.Generator) -> list[range]:
    """The frames to show of each."""
    if "seconds" not in action:
        shown = next(each for each in mine.actions if each.action == action["show"])
        return [range(round(shown.start * FPS), round(shown.end * FPS)), range(capture.frames)]
    length = min(round(action["seconds"] * FPS), capture.frames)
    if "align" in action:
        firsts = [aligned(shot.entities[0], action["align"], length) for shot in (mine, capture)]
    else:
        spare = capture.frames - length
        own = turn_in_talk(mine.entities[0], action["speaks"], length) if "speaks" in action else action["from"] * FPS
        firsts = [int(own + random.integers(FPS) * ("from" in action)), int(random.uniform(0.2, 0.8) * spare)]
    return [range(first, first + length) for first in firsts]


def strip(shot: Shot, frames: range, camera: str) -> Image.Image:
    entity = at_frames(shot.entities[0], np.linspace(frames[0], frames[-1], FRAMES).round().tolist())
    entity = replace(entity, name="figure", curves=replace(entity.curves, morphs={}))
    alone = Shot((FRAMES - 1) * FPS / (len(frames) - 1), FRAMES, (entity,))
    return contact_sheet(alone, PreviewOptions((camera,), "figure", None, 0.0, None, FRAMES, FRAMES, TILE))


def sheet(title: str, strips: list[Image.Image]) -> Image.Image:
    band, (width, height) = 26, strips[0].size
    image = Image.new("RGB", (width, 2 * (band + height)), "white")
    for row, (letter, each) in enumerate(zip("AB", strips)):
        ImageDraw.Draw(image).text((4, row * (band + height) + 2), f"{letter}: {title}", "black", font(18))
        image.paste(each, (0, row * (band + height) + band))
    return image


def chosen_takes(round_: int) -> list[tuple[str, str]]:
    """Each action in turn, beginning at another of its takes in each round."""
    turns = [
        (index, name, action["takes"][(index + 2 * round_) % len(action["takes"])])
        for name, action in ACTIONS.items()
        for index in range(len(action["takes"]))
    ]
    return [(name, take) for _, name, take in sorted(turns, key=lambda turn: turn[0])[:PAIRS]]


def main(corpus: Path, folder: Path, round_: int, only: list[str]) -> None:
    (folder / "pairs").mkdir(parents=True, exist_ok=True)
    takes, key = chosen_takes(round_), {}
    for number, index in enumerate(np.random.default_rng(round_).permutation(len(takes)), 1):
        name, take = takes[index]
        if only and name not in only:
            continue
        random = np.random.default_rng([round_, number])
        mine = ours(ACTIONS[name], 100 * round_ + number, folder / "scene.yaml")
        capture = animatricks.convert(corpus / f"{take}.bvh", onto="human", height=1.75, fps=FPS)
        camera = f"{random.choice([-1, 1]) * random.integers(25, 70)},8"
        strips = [strip(x, y, camera) for x, y in zip((mine, capture), windows(ACTIONS[name], mine, capture, random))]
        capture_first = bool(random.integers(2))
        sheet(name, strips[:: -1 if capture_first else 1]).save(folder / f"pairs/{number:02}.png")
        key[f"{number:02}"] = {"capture": "A" if capture_first else "B", "action": name, "take": take}
    (folder / "key.json").write_text(json.dumps(key, indent=1), encoding="utf-8")


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # of captures at 12 frames a second
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
