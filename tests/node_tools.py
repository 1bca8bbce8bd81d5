"""Exported files as other people's software sees them: the Khronos validator and three.js."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np

from tests.support import PROJECT, unavailable

SCRIPTS = PROJECT / "tests" / "node"


def validate(glb_path):
    """The validator's error messages."""
    return validator_report(glb_path)["errors"]


def validator_report(glb_path):
    """{"errors": messages, "warnings": messages}, each starting with the validator's code for it."""
    return _run("validate.js", "gltf-validator", glb_path)


def three_positions(glb_path, roles, times):
    """{character: {role: (len(times), 3) in the world}}, without the roles that a character lacks."""
    played = _play(glb_path, roles, times, boxes=False)
    return {name: {role: np.array(rows) for role, rows in seen["positions"].items()} for name, seen in played.items()}


def three_boxes(glb_path, times):
    """{character: (len(times), 2, 3)}: the least and greatest corner around its skinned and morphed vertices."""
    return {name: np.array(seen["boxes"]) for name, seen in _play(glb_path, [], times, boxes=True).items()}


def _play(glb_path, roles, times, boxes):
    request = {"roles": list(roles), "times": [float(time) for time in times], "boxes": boxes}
    return _run("play.js", "three", glb_path, json.dumps(request))


def _run(script, package, glb_path, request=""):
    node = shutil.which("node")
    if not node:
        unavailable("needs node")
    if not (SCRIPTS / "node_modules" / package).is_dir():
        unavailable(f"needs {package}: run `npm install --no-package-lock` in tests/node")
    command = [node, SCRIPTS / script, Path(glb_path).resolve()]
    done = subprocess.run(command, input=request, capture_output=True, encoding="utf-8", check=False)
    # three.js only warns on stderr about a track that it cannot bind.
    assert done.returncode == 0 and "THREE." not in done.stderr, done.stderr
    return json.loads(done.stdout)
