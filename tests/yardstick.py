"""The independent judge of a baked shot, run as a program."""

import json
import subprocess
import sys

from tests.support import shared


def judge(glb):
    """Its measures by character or prop, and its list of faults."""
    command = [sys.executable, str(shared("tools/measure_shot.py")), str(glb), "--json"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.stdout.startswith("{"), run.stderr
    report = json.loads(run.stdout)
    return report["measures"], report["faults"]
