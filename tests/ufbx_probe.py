"""Saves where ufbx itself puts each node and skinned vertex. Its objects crash when freed, so none ever is."""

import json
import os
import sys

import numpy as np
import ufbx

KEPT = []


def keep(value):
    KEPT.append(value)
    return value


def seen(scene, time):
    now = keep(scene.evaluate(keep(scene.anim), time, evaluate_skinning=True))
    nodes, vertices = [keep(node) for node in keep(now.nodes)], []
    for node in nodes:
        if mesh := keep(node.mesh):
            points, world = np.array(list(keep(keep(mesh.skinned_position).values))), np.array(node.geometry_to_world)
            vertices.append(points @ world[:3] + world[3] if mesh.skinned_is_local else points)
    return [node.node_to_world.c3 for node in nodes], np.concatenate(vertices)


for file, times in json.loads(sys.argv[1]).items():
    loaded = keep(ufbx.load_file(file))
    joints, vertices = zip(*(seen(loaded, time) for time in times))
    settings, names = keep(loaded.settings), [keep(node).name for node in keep(loaded.nodes)]
    np.savez(
        file + ".npz",
        joints=joints,
        vertices=vertices,
        names=names,
        fps=settings.frames_per_second,
        unit=settings.unit_meters,
    )
os._exit(0)
