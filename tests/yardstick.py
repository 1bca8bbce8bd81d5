"""The independent judge of a baked shot, run as a program."""

import json
import subprocess
import sys

import animatricks
from tests.support import shared


def judge(glb):
    """Its measures by character or prop, and its list of faults."""
    command = [sys.executable, str(shared("tools/measure_shot.py")), str(glb), "--json"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.stdout.startswith("{"), run.stderr
    report = json.loads(run.stdout)
    return report["measures"], report["faults"]


def faults_in(shot, folder):
    animatricks.export(shot, folder / "shot.glb")
    measures, faults = judge(folder / "shot.glb")
    assert {entity.name for entity in shot.entities if entity.kind == "character"} <= measures.keys()
    return faults
