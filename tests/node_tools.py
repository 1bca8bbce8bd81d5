"""Exported files as other people's software sees them: the Khronos validator, three.js, Babylon.js and converters."""

import json
import platform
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


def played_nodes(reader, path, times):
    """By "three" or "babylon": the nodes' names, and their places (len(times), nodes, 3) in the file's own units."""
    request = json.dumps({"reader": reader, "times": [float(time) for time in times]})
    seen = _run("joints.js", {"three": "three", "babylon": "@babylonjs/loaders"}[reader], path, request)
    return seen["names"], np.array(seen["places"])


def through_assimp(fbx_path):
    """A .glb of what assimp read, in the file's own units."""
    if not shutil.which("assimp"):
        unavailable("needs assimp, from Debian's assimp-utils")
    return _converted(["assimp", "export", fbx_path, made := fbx_path.with_suffix(".assimp.glb"), "-fglb2"], made)


def through_autodesk(fbx_path):
    """A .glb of what Autodesk's FBX SDK read, in metres and sampled at 30 frames a second."""
    folder = SCRIPTS / "node_modules/fbx2gltf/bin" / {"Windows": "Windows_NT"}.get(platform.system(), platform.system())
    if platform.machine().lower() not in ("x86_64", "amd64") or not (tool := next(folder.glob("FBX2glTF*"), None)):
        unavailable("needs fbx2gltf, which is for x86-64: run `npm install --no-package-lock` in tests/node")
    tool.chmod(0o755)  # it is packed without the right to run
    made = fbx_path.with_suffix(".sdk.glb")
    return _converted([tool, "-b", "--anim-framerate", "bake30", "-i", fbx_path, "-o", made.with_suffix("")], made)


def _converted(command, made):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0 and made.is_file(), done.stdout + done.stderr
    return made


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
