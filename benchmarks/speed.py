"""The figures of docs/performance.md, each beside its peer, in CPU time on one core.

    python benchmarks/speed.py MODEL.glb FIRST-CLIP SECOND-CLIP [--only evaluator bake planner scale batch help]

MODEL is a skinned human with the two clips in it. The peers need `make blender test` to have been run.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from planner_speed import planning_seconds

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Repeat, Seq
from animatricks.animation.anims.moves import PlayClip
from animatricks.animation.biped.solver import BipedSolver
from animatricks.animation.clips.performer import Performer
from animatricks.animation.playback.solvers import solver_for
from animatricks.core.maths.compiled import KERNELS
from animatricks.core.process import tune_process
from animatricks.library import Clips, from_file, load_library
from animatricks.library.assets import load_body, load_clip
from animatricks.rigging.retarget.pose import pose_model
from animatricks.world import World

HERE = Path(__file__).resolve().parent
BLENDER, CAFE = HERE.parent / "build/blender/bin/python", HERE.parent / "scenes/crowds/cafe.txt"
COMMAND = Path(sys.executable).with_name("animatricks")
FRAMES = 1801  # a minute
PEER_CAST, PEER_FRAMES = 3, 300  # Blender is no quicker for each character-frame with more


def cost(*command: str | Path) -> tuple[float, float]:
    """CPU seconds of a command and all that it starts, and the most gigabytes that one of them held."""
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(child.pid, 0)
    assert status == 0, f"this failed: {' '.join(map(str, command))}"
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 2**20


def peer(*command: str | Path | int) -> dict[str, float]:
    printed = subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout
    return json.loads(next(line for line in printed.splitlines() if line.startswith("{")))


@cache
def blender_rates(material: tuple[Path, str, str], folder: Path) -> tuple[float, float]:
    """Character-frames a second: baking, and baking with the export."""
    seconds = peer(BLENDER, HERE / "peers/blender_bake.py", *material, PEER_CAST, PEER_FRAMES, folder / "blender.glb")
    return PEER_CAST * PEER_FRAMES / seconds["bake"], PEER_CAST * PEER_FRAMES / sum(seconds.values())


def evaluator(material: tuple[Path, str, str], folder: Path) -> None:
    """From spans to the model's own curves, with all that the solver does: foot locks, leg IK, the floor, breathing."""
    model, *names = material
    body, clips = load_body(model), {name: from_file(load_clip(model, name), model) for name in names}
    library = load_library()
    performer = Performer(body, clips.__getitem__, Clips(library)(library.creatures["human"].stance))
    start = CharacterState(performer, World({}, {}, {}), 0.0, (0.0, 0.0, 0.0), 0.0, horizon=FRAMES / 30)
    spans = Repeat(Seq(tuple(map(PlayClip, names))), -1).lay_out(start).spans

    def seconds_for(motion: BipedSolver) -> float:
        began = time.process_time()
        pose_model(body, motion.sample(np.arange(FRAMES) / 30))
        return time.process_time() - began

    motions = [solver_for(performer, start.origin, 0.0, spans) for _ in range(10)]
    first, again = (FRAMES / min(map(seconds_for, motions)) for _ in range(2))
    blender = blender_rates(material, folder)[0]
    three = FRAMES / peer("node", HERE / "peers/three_mixer.mjs", *material, FRAMES)["play"]
    for name, ours in (("evaluator", first), ("evaluator, with its foot locks already found", again)):
        print(f"{name}: {ours:,.0f} character-frames/s; {ours / blender:.0f} times Blender's {blender:,.0f}", end="")
        print(f"; {ours / three:.2f} times three.js's {three:,.0f}")


def bake(material: tuple[Path, str, str], folder: Path) -> None:
    seconds = min(cost(COMMAND, "bake", CAFE, "-o", folder / "cafe.glb")[0] for _ in range(2))
    ours, blender = 30 * FRAMES / seconds, blender_rates(material, folder)[1]
    print(f"bake: the café in {seconds:.1f} s, {ours:,.0f} character-frames/s; ", end="")
    print(f"{ours / blender:.0f} times Blender's {blender:,.0f}")


def planner(*_: object) -> None:
    """GTPyhop copies the state at each action, so its size matters."""
    for parcels, wanted in itertools.product((10, 100, 1000), (30, 300, 10_000)):
        actions, ours, theirs = planning_seconds(wanted, parcels)
        print(f"planner: {parcels} parcels, {actions} actions, {1e6 * ours / actions:.0f} µs each; ", end="")
        print(f"{theirs / ours:.1f} times GTPyhop's {1e6 * theirs / actions:.0f} µs")


def scale(_: object, folder: Path) -> None:
    """A street grows with its crowd, so that each has as many neighbours."""

    def street(extras: int, seconds: int) -> float:
        scene = f"place: street\nduration: {seconds}s\ncharacters: {{extras: {{count: {extras}}}}}\n"
        (path := folder / "street.yaml").write_text(scene + "directives: {extras: go about the street}\n", "utf-8")
        took, memory = cost(COMMAND, "bake", path, "-o", folder / "street.glb")
        print(f"scale: {extras} extras for {seconds} s take {took:.1f} s and {memory:.2f} GB")
        return took

    few, long, some, many = street(10, 30), street(10, 300), street(100, 30), street(1000, 30)
    print(f"scale: ten times the length takes {long / few:.1f} times as long; ", end="")
    print(f"ten times the extras, {some / few:.1f} and then {many / some:.1f}")


def batch(_: object, folder: Path) -> None:
    (scene := folder / CAFE.name).write_text(CAFE.read_text("utf-8"), "utf-8")
    run = (COMMAND, "batch", scene, "-o", folder / "out", "-j", "1")
    first, again = cost(*run)[0], cost(*run)[0]
    cost(COMMAND, "approve", scene)
    cost(*run)
    scene.write_text(CAFE.read_text("utf-8") + "At 0:20, customer7 waves.\n", "utf-8")
    cost(COMMAND, "retake", scene, "customer7")
    noted = cost(*run)[0]
    print(f"batch: first {first:.1f} s; again {again / first:.1%}; ", end="")
    print(f"one note on the locked café {noted / first:.0%}")


def help(*_: object) -> None:
    ours, numpy = (
        min(cost(*x)[0] for _ in range(10)) for x in ((COMMAND, "--help"), (sys.executable, "-c", "import numpy"))
    )
    print(f"help: {ours:.3f} s, {ours / numpy:.2f} times importing numpy")


if __name__ == "__main__":
    parts = {each.__name__: each for each in (evaluator, bake, planner, scale, batch, help)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("clips", nargs=2)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    given = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    tune_process()
    print(f"with{'' if KERNELS else 'out'} the compiled kernels")
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.only:
            parts[name]((given.model.resolve(), *given.clips), Path(scratch))
