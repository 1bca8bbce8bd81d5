"""Exported files as Blender, usd-core and ufbx evaluate them. Each gives (frames, N, 3) points in the world."""

import json
import subprocess
import sys

import numpy as np
from scipy.spatial import cKDTree

from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.shot import entity_matrices
from tests.support import PROJECT, unavailable

BLENDER = PROJECT / "build/blender/bin/python"


def ours(shot, frames):
    """The mapped joints, and the vertices, in each frame."""
    joints, vertices = [[] for _ in frames], [[] for _ in frames]
    for entity in shot.entities:
        world = entity_matrices(entity)
        for index, frame in enumerate(frames):
            now, morphs = world[:, frame % world.shape[1]], {k: v[frame] for k, v in entity.curves.morphs.items()}
            joints[index] += [now[node, :3, 3] for node in entity.roles.values() if entity.kind == "character"]
            vertices[index] += [posed_vertices(m, now, morphs)[np.unique(m.triangles)] for m in entity.model.meshes]
    return np.array(joints), np.array([np.concatenate(each) for each in vertices])


def furthest(wanted, found):
    """The greatest distance from a wanted point to the nearest that was found in its frame."""
    return max(cKDTree(theirs).query(own)[0].max() for own, theirs in zip(wanted, found, strict=True))


def _probed(python, script, frames_by_file):
    request = json.dumps({str(file): list(frames) for file, frames in frames_by_file.items()})
    done = subprocess.run([python, PROJECT / "tests" / script, request], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return {file: dict(np.load(f"{file}.npz")) for file in frames_by_file}


def in_blender(frames_by_file):
    if not BLENDER.exists():
        unavailable("needs Blender: run `make blender`")
    return _probed(BLENDER, "blender_probe.py", frames_by_file)


def materials_in_blender(files):
    """{file: {material: {input: its value at the mesh's corners}}}, as Cycles works it out."""
    if not BLENDER.exists():
        unavailable("needs Blender: run `make blender`")
    found = {file: {} for file in files}
    for file, seen in _probed(BLENDER, "blender_materials.py", dict.fromkeys(files, ())).items():
        for label, value in seen.items():
            name, _, key = label.rpartition(".")
            found[file].setdefault(name, {})[key] = value
    return found


def in_ufbx(file, seconds):
    return _probed(sys.executable, "ufbx_probe.py", {file: seconds})[file]


def in_usd(file, frames):
    """Skinned by UsdSkel itself."""
    from pxr import Usd, UsdGeom, UsdSkel

    source, cache = Usd.Stage.Open(str(file)), UsdSkel.Cache()
    queries = [cache.GetSkelQuery(UsdSkel.Skeleton(prim)) for prim in source.Traverse() if prim.IsA(UsdSkel.Skeleton)]
    joints = [
        [
            each.ExtractTranslation()
            for query in queries
            for each in query.ComputeJointWorldTransforms(UsdGeom.XformCache(frame))
        ]
        for frame in frames
    ]
    names = [name for query in queries for name in query.GetSkeleton().GetJointNamesAttr().Get()]
    baked = Usd.Stage.Open(source.Flatten())
    for root in [UsdSkel.Root(prim) for prim in baked.Traverse() if prim.IsA(UsdSkel.Root)]:
        assert UsdSkel.BakeSkinning(root)

    def placed(mesh, frame):
        world = np.array(mesh.ComputeLocalToWorldTransform(frame))
        return np.array(mesh.GetPointsAttr().Get(frame)) @ world[:3, :3] + world[3, :3]

    meshes = [UsdGeom.Mesh(prim) for prim in baked.Traverse() if prim.IsA(UsdGeom.Mesh)]
    vertices = [np.concatenate([placed(mesh, frame) for mesh in meshes]) for frame in frames]
    return {"joints": np.array(joints), "vertices": np.array(vertices), "names": names, "stage": source}
