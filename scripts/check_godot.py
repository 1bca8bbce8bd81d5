"""Imports a two-character shot into Godot 3, and prints how far its joints are from ours. Needs `godot3-server`."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import animatricks
from animatricks.core.model.shot import Entity, joint_path

GODOT = "godot3-server"
LIMIT = 1e-3  # metres
IMPORT_TIME = 120  # seconds
SCENE = """\
locations: {door: [3, 4]}
characters: {ana: {at: [0, 0]}, ben: {at: [-1, 2]}}
directives: {ana: go to door, ben: wave}
"""
SETTINGS = """\
[remap]
importer="scene"
type="PackedScene"

[params]
animation/fps=30
animation/optimizer/enabled=false
"""
# Saves each bone's place at each frame, by file.
PLAYER = """\
extends SceneTree

func _init():
    var seen = {}
    for path in %s:
        var top = load("res://" + path).instance()
        root.add_child(top)
        var player = top.find_node("AnimationPlayer")
        var skeleton = top.find_node("Skeleton*")
        player.play(player.get_animation_list()[0])
        seen[path] = {}
        for bone in skeleton.get_bone_count():
            seen[path][skeleton.get_bone_name(bone)] = []
        for frame in %d:
            player.seek(frame / 30.0, true)
            for bone in skeleton.get_bone_count():
                var place = skeleton.get_bone_global_pose(bone).origin
                var node = skeleton
                while node is Spatial:
                    place = node.transform.xform(place)
                    node = node.get_parent()
                seen[path][skeleton.get_bone_name(bone)].append([place.x, place.y, place.z])
    var file = File.new()
    file.open("res://seen.txt", File.WRITE)
    file.store_string(to_json(seen))
    file.close()
    quit()
"""


def import_files(project: Path, names: list[str]) -> None:
    """Only the editor imports, and it never ends by itself."""
    (project / "project.godot").write_text("config_version=4\n")
    for name in names:
        (project / f"{name}.import").write_text(SETTINGS)
    with subprocess.Popen([GODOT, "--path", project, "-e"], stdout=subprocess.DEVNULL) as editor:
        deadline = time.monotonic() + IMPORT_TIME
        while len(list(project.glob(".import/*.md5"))) < len(names) and time.monotonic() < deadline:
            time.sleep(0.5)
        editor.kill()


def furthest_joint(entity: Entity, seen: dict[str, list[list[float]]]) -> float:
    """Godot changes the case of names and drops their punctuation."""
    places = {name.replace("_", "").lower(): np.array(rows).T for name, rows in seen.items()}
    names = [name.replace("_", "").lower() for name in entity.model.skeleton.names]
    gaps = [places[names[node]] - joint_path(entity, role) for role, node in entity.roles.items()]
    return float(np.linalg.norm(gaps, axis=1).max())


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        (project / "scene.yaml").write_text(SCENE)
        shot = animatricks.bake(animatricks.load_scene(project / "scene.yaml"))
        animatricks.export(shot, project / "shot.glb", preset="godot")
        cast = {f"shot_{entity.name}.glb": entity for entity in shot.entities if entity.kind == "character"}
        import_files(project, [*cast, "shot_set.glb"])
        (project / "play.gd").write_text(PLAYER % (json.dumps(list(cast)), shot.frames))
        subprocess.run([GODOT, "--path", project, "-s", "play.gd"], check=False, timeout=IMPORT_TIME)
        seen = json.loads((project / "seen.txt").read_text())
    errors = {name: furthest_joint(entity, seen[name]) for name, entity in cast.items()}
    for name, error in errors.items():
        print(f"{name}: joints within {1000 * error:.3f} mm over {shot.frames} frames")
    return int(max(errors.values()) > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
