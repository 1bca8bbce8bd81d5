"""Runs inside Blender's Python: loads each shot with the project's loader, and saves what Blender then has."""

import json
import runpy
import sys
from pathlib import Path

import bpy
import numpy as np

LOADER = Path(__file__).parent.parent / "animatricks/formats/blender_loader.py"


def y_up(points):
    return np.asarray(points).reshape(-1, 3)[:, [0, 2, 1]] * (1, 1, -1)


def seen(frame):
    """The head of every bone, and every vertex."""
    bpy.context.scene.frame_set(frame)
    graph, joints, vertices = bpy.context.evaluated_depsgraph_get(), [], [np.zeros((0, 3))]
    for thing in (each.evaluated_get(graph) for each in bpy.context.scene.objects):
        if thing.type == "ARMATURE":
            joints += [thing.matrix_world @ bone.head for bone in thing.pose.bones]
        elif thing.type == "MESH":
            points, world = np.zeros(3 * len(thing.data.vertices)), np.array(thing.matrix_world)
            thing.data.vertices.foreach_get("co", points)
            vertices.append(points.reshape(-1, 3) @ world[:3, :3].T + world[:3, 3])
    return y_up(joints), y_up(np.concatenate(vertices))


load_shot = runpy.run_path(str(LOADER))["load_shot"]
for file, frames in json.loads(sys.argv[1]).items():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    load_shot(file)
    scene = bpy.context.scene
    joints, vertices = zip(*map(seen, frames))
    np.savez(
        file + ".npz",
        joints=joints,
        vertices=vertices,
        names=[bone.name for each in bpy.data.armatures for bone in each.bones],
        images=sum(image.size[0] > 0 for image in bpy.data.images),
        timing=[scene.render.fps / scene.render.fps_base, scene.frame_start, scene.frame_end],
    )
