"""Runs inside Blender's Python: loads each file, and has Cycles bake each input of each mesh's material."""

import json
import runpy
import sys
from pathlib import Path

import bpy
import numpy as np

LOADER = Path(__file__).parent.parent / "animatricks/formats/blender_loader.py"
INPUTS = {"colour": "Base Color", "alpha": "Alpha", "roughness": "Roughness", "metallic": "Metallic"}
INPUTS |= {"emission": "Emission Color"}


def show(material, name):
    """Makes the material emit one of its shader's inputs."""
    tree = material.node_tree
    [shader], [output] = ([x for x in tree.nodes if x.type == kind] for kind in ("BSDF_PRINCIPLED", "OUTPUT_MATERIAL"))
    glow, given = tree.nodes.new("ShaderNodeEmission"), shader.inputs[name]
    if given.is_linked:
        tree.links.new(given.links[0].from_socket, glow.inputs["Color"])
    else:
        glow.inputs["Color"].default_value = np.ones(4) * given.default_value
    if name == "Emission Color":
        glow.inputs["Strength"].default_value = shader.inputs["Emission Strength"].default_value
    elif shader.inputs["Alpha"].is_linked:  # Cycles multiplies a picture by an alpha that is not in use
        always = tree.nodes.new("ShaderNodeMath")
        always.operation, always.inputs[1].default_value = "GREATER_THAN", -1
        tree.links.new(shader.inputs["Alpha"].links[0].from_socket, always.inputs[0])
        tree.links.new(always.outputs[0], glow.inputs["Strength"])
    tree.links.new(glow.outputs[0], output.inputs["Surface"])


load_shot = runpy.run_path(str(LOADER))["load_shot"]
for file in json.loads(sys.argv[1]):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    load_shot(file)
    scene, seen = bpy.context.scene, {}
    scene.render.engine, scene.cycles.samples = "CYCLES", 1
    things = [each for each in scene.objects if each.type == "MESH"]
    for thing in scene.objects:
        thing.select_set(thing in things)
    bpy.context.view_layer.objects.active = painted = max(things, key=lambda each: len(each.data.color_attributes))
    bpy.ops.object.join()  # since each object is a bake of its own
    mesh = painted.data
    mesh.color_attributes.active_color = mesh.color_attributes.new("baked", "FLOAT_COLOR", "CORNER")
    for key, name in INPUTS.items():
        for material in mesh.materials:
            show(material, name)
        bpy.ops.object.bake(type="EMIT", target="VERTEX_COLORS")
        for face in mesh.polygons:
            corners = [mesh.color_attributes["baked"].data[index].color[:3] for index in face.loop_indices]
            seen[f"{mesh.materials[face.material_index].name}.{key}"] = np.mean(corners, 0)
    np.savez(file + ".npz", **seen)
