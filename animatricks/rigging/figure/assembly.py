"""The parts put together, coloured and bound to the skeleton."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from animatricks.maths import Array
from animatricks.model.mesh import Material, Mesh, Model, Skin, linear_colour
from animatricks.rigging.figure.face import face
from animatricks.rigging.figure.hair import hair
from animatricks.rigging.figure.hands import hands
from animatricks.rigging.figure.head import neck_ears_and_eyes
from animatricks.rigging.figure.legs import legs
from animatricks.rigging.figure.lofting import Part, join, mix, vertex_normals
from animatricks.rigging.figure.look import Look
from animatricks.rigging.figure.shirt import shirt
from animatricks.rigging.figure.skeleton import ROLES, joint_positions, skeleton_of

_MOST_WEIGHTS = 4
_LEAST_WEIGHT = 1e-3
_LEAST_MORPH = 1e-5  # metres


@lru_cache(maxsize=256)
def human_figure(look: Look) -> Model:
    """The stock human in its T-pose, about 1.75 m tall. Figures share their arrays: copy one before changing it."""
    shape = uncoloured_figure(look.build, look.hair_style, look.sleeves)
    materials = _materials(look)
    return replace(shape, meshes=tuple(replace(mesh, material=materials[mesh.name]) for mesh in shape.meshes))


def _materials(look: Look) -> dict[str, Material]:
    skin, hair_colour, top, shoes = (
        np.array(linear_colour(c)[:3]) for c in (look.skin, look.hair, look.top, look.shoes)
    )
    lipstick = mix((0.8, 0.6, 0.62), (0.74, 0.36, 0.42), look.build)
    colour_and_roughness = {
        "face": (skin, 0.65),
        "skin": (skin, 0.65),
        "lips": (skin * lipstick, 0.5),
        "white": ((0.85, 0.84, 0.8), 0.35),
        "iris": (mix(hair_colour * 0.4, (0.07, 0.04, 0.02), 0.6), 0.25),
        "dark": ((0.018, 0.009, 0.008), 0.5),
        "brows": (hair_colour * 0.6, 0.9),
        "hair": (hair_colour, 0.7),
        "top": (top, 0.9),
        "trim": (top**0.86, 0.9),
        "trousers": (linear_colour(look.trousers)[:3], 0.9),
        "belt": (shoes * 0.8, 0.5),
        "metal": ((0.55, 0.53, 0.48), 0.35),
        "shoes": (shoes, 0.45),
        "soles": ((0.02, 0.018, 0.017), 0.9),
    }
    return {
        name: Material(name, (float(red), float(green), float(blue), 1.0), roughness)
        for name, ((red, green, blue), roughness) in colour_and_roughness.items()
    }


@lru_cache(maxsize=32)
def uncoloured_figure(build: float, hair_style: str, sleeves: str) -> Model:
    joints = joint_positions(build)
    whole = join(
        face(build),
        neck_ears_and_eyes(build),
        hair(hair_style, build),
        shirt(joints, build, sleeves),
        hands(joints, build, sleeves),
        legs(build),
    )
    inverse_binds = np.tile(np.eye(4, dtype=np.float32), (len(ROLES), 1, 1))
    inverse_binds[:, :3, 3] = [-joints[role] for role in ROLES]
    skin = Skin(tuple(range(len(ROLES))), inverse_binds)
    normals = vertex_normals(whole)  # of the whole, so that shading runs on across a change of material
    meshes = tuple(skinned_mesh(whole, normals, str(name), skin) for name in np.unique(whole.materials))
    return Model(skeleton_of(joints), meshes)


def skinned_mesh(whole: Part, normals: Array, material: str, skin: Skin) -> Mesh:
    used, triangles = np.unique(whole.triangles[whole.materials == material].ravel(), return_inverse=True)
    joints, weights = strongest_weights(whole.weights[used])
    morphs = {name: offsets[used].astype(np.float32) for name, offsets in whole.morphs.items()}
    return Mesh(
        name=material,
        node=0,
        positions=whole.positions[used].astype(np.float32),
        triangles=triangles.reshape(-1, 3).astype(np.int32),
        material=Material(material),
        normals=normals[used].astype(np.float32),
        skin=skin,
        joints=joints,
        weights=weights,
        morphs={name: offsets for name, offsets in morphs.items() if np.abs(offsets).max() > _LEAST_MORPH},
    )


def strongest_weights(weights: Array) -> tuple[Array, Array]:
    """Joints and weights (V, 4) from (V, roles). An unused slot names joint 0, as glTF asks."""
    joints = np.argsort(-weights, axis=1, kind="stable")[:, :_MOST_WEIGHTS]
    kept = np.take_along_axis(weights, joints, 1)
    kept = np.where(kept < _LEAST_WEIGHT, 0, kept)
    return np.where(kept > 0, joints, 0).astype(np.uint16), (kept / kept.sum(1, keepdims=True)).astype(np.float32)
