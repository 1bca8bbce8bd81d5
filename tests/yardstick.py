"""The independent judge of a baked shot, run as a program."""

import importlib
import json
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace
from unittest import mock

import numpy as np

import animatricks
from animatricks.core.maths import quat
from animatricks.core.model.hierarchy import parent_role
from animatricks.core.model.mesh import Model
from animatricks.core.model.shot import Entity, Shot, at_frames, entity_matrices, visibility
from animatricks.core.model.skeleton import rotations_of
from tests.support import shared


def judge(glb, tool="measure_shot"):
    """Its measures by character or prop, and its list of faults."""
    command = [sys.executable, str(shared(f"tools/{tool}.py")), str(glb), "--json"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.stdout.startswith("{"), run.stderr
    report = json.loads(run.stdout)
    return report["measures"], report["faults"]


def faults_along_limbs(glb):
    """The same judge, with each bone drawn from the role above it and not from the node above it.

    As a program it takes the line from a joint to its parent for a bone. Where a foot hangs from the hips, that line
    passes through any seat, and the shin is not looked at.
    """
    with mock.patch.object(sys, "path", [str(shared("tools")), *sys.path]):
        tool = importlib.import_module("measure_shot")
    by_nodes = tool.bones

    def bones(shot, body):
        above = {node: body.roles.get(parent_role(role, body.roles)) for role, node in body.roles.items()}
        return by_nodes(SimpleNamespace(position=shot.position, parent=above), body)

    with mock.patch.object(tool, "bones", bones):
        return tool.faults(*tool.measure(tool.Playback(glb)))


def _in_sight(shot):
    """The shot, cut wherever anything comes or goes."""
    seen = np.array([visibility(each, shot.frames) for each in shot.entities])
    for frames in np.split(np.arange(shot.frames), np.flatnonzero(np.diff(seen).any(0)) + 1):
        entities = tuple(at_frames(each, frames) for each, own in zip(shot.entities, seen) if own[frames[0]])
        if len(frames) > 3 and any(each.kind == "character" for each in entities):
            yield Shot(shot.fps, len(frames), entities)


def faults_in(shot, folder):
    """The judge takes someone who is scaled to nothing for a body that jumps, so it is shown only what is in sight."""
    if any(each.visible is not None for each in shot.entities):
        return [fault for part in _in_sight(shot) for fault in faults_in(part, folder)]
    animatricks.export(shot, folder / "shot.glb")
    measures, faults = judge(folder / "shot.glb")
    assert {entity.name for entity in shot.entities if entity.kind == "character"} <= measures.keys()
    return faults


def life_in(shot, folder):
    """The ways in which its people, taken together, stand or sit unlike captured ones."""
    animatricks.export(shot, folder / "shot.glb")
    return judge(folder / "shot.glb", "measure_life")[1]


def with_parts_apart(shot):
    """Each moving part as an object of its own.

    The judge carries an object's first frame along with its top node, so it would see an open lid as shut.
    """
    entities = []
    for entity in shot.entities:
        model, moving = entity.model, {*entity.curves.translations, *entity.curves.rotations}
        parts = sorted(moving & {mesh.node for mesh in model.meshes}) if entity.kind == "object" else []
        entities.append(
            replace(entity, model=replace(model, meshes=tuple(x for x in model.meshes if x.node not in parts)))
        )
        for node in parts:
            path, meshes = entity_matrices(entity)[node], (replace(x, node=0) for x in model.meshes if x.node == node)
            own, name = Model(model.skeleton, tuple(meshes)), f"{entity.name} {model.skeleton.names[node]}"
            entities.append(Entity(name, "object", own, path[:, :3, 3].T, quat.unroll(rotations_of(path))))
    return replace(shot, entities=tuple(entities))
