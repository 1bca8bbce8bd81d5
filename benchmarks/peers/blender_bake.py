"""Runs in Blender's Python: MODEL FIRST-CLIP SECOND-CLIP CHARACTERS FRAMES OUT.glb. Prints CPU seconds as JSON.

Each character has the two clips crossfaded in the NLA and IK on both legs. It is baked to keys, and all are exported.
"""

import json
import sys
import time

import bpy

model, first, second, characters, frames, output = sys.argv[1:]
frames = int(frames)


def add_character():
    bpy.ops.import_scene.gltf(filepath=model, disable_bone_shape=True)
    rig = next(each for each in bpy.context.selected_objects if each.type == "ARMATURE")
    rig.animation_data_clear()
    tracks = rig.animation_data_create().nla_tracks
    for name, fade in ((first, 0), (second, frames // 2)):
        strip = tracks.new().strips.new(name, 1, bpy.data.actions[name])
        strip.repeat = frames / (strip.frame_end - strip.frame_start)
        strip.blend_in = fade
    shins = [bone for bone in rig.pose.bones if "calf" in bone.name.lower() or "shin" in bone.name.lower()]
    assert len(shins) == 2, "the model needs two bones with 'calf' or 'shin' in their names"
    for shin in shins:
        bpy.context.collection.objects.link(target := bpy.data.objects.new("ankle", None))
        target.location = rig.matrix_world @ shin.tail
        solver = shin.constraints.new("IK")
        solver.target, solver.chain_count = target, 2
    return rig


bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps, bpy.context.scene.frame_start, bpy.context.scene.frame_end = 30, 1, frames
rigs = [add_character() for _ in range(int(characters))]
for rig in rigs:
    rig.select_set(True)
bpy.context.view_layer.objects.active = rigs[0]
start = time.process_time()
bpy.ops.nla.bake(
    frame_start=1,
    frame_end=frames,
    only_selected=False,
    visual_keying=True,
    clear_constraints=True,
    bake_types={"POSE"},
)
baked = time.process_time()
bpy.ops.export_scene.gltf(filepath=output, export_animation_mode="ACTIVE_ACTIONS")
print(json.dumps({"bake": baked - start, "export": time.process_time() - baked}))
