"""The parts put together, coloured and bound to the skeleton."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from animatricks.core.model.body import BIPED
from animatricks.core.model.mesh import Material, Model, linear_colour
from animatricks.rigging.figure.face import face
from animatricks.rigging.figure.hair import hair
from animatricks.rigging.figure.hands import hands
from animatricks.rigging.figure.head import neck_ears_and_eyes
from animatricks.rigging.figure.legs import legs
from animatricks.rigging.figure.lofting import MeshPart, join, mix
from animatricks.rigging.figure.look import Look
from animatricks.rigging.figure.shirt import shirt
from animatricks.rigging.figure.skeleton import joint_positions
from animatricks.rigging.figure.skinning import skinned_meshes
from animatricks.rigging.skeleton import plain_skeleton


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


@lru_cache(maxsize=8)
def _below_the_neck(build: float, sleeves: str) -> tuple[MeshPart, ...]:
    joints = joint_positions(build)
    return shirt(joints, build, sleeves), hands(joints, build, sleeves), legs(build)


@lru_cache(maxsize=32)
def uncoloured_figure(build: float, hair_style: str, sleeves: str) -> Model:
    joints = joint_positions(build)
    whole = join(face(build), neck_ears_and_eyes(build), hair(hair_style, build), *_below_the_neck(build, sleeves))
    skeleton, skin = plain_skeleton(BIPED, joints)
    return Model(replace(skeleton, translations=skeleton.translations.astype(np.float32)), skinned_meshes(whole, skin))
