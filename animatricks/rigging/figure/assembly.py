"""The parts put together, coloured and bound to the skeleton."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from animatricks.core.model.body import BIPED
from animatricks.core.model.mesh import Material, Mesh, Model, Skin, linear_colour
from animatricks.core.model.skeleton import Skeleton
from animatricks.rigging.figure.face import face
from animatricks.rigging.figure.hair import hair
from animatricks.rigging.figure.hands import hands
from animatricks.rigging.figure.hanging import skirt
from animatricks.rigging.figure.head import eyeballs, neck_and_ears
from animatricks.rigging.figure.headwear import beard, glasses, hat
from animatricks.rigging.figure.legs import bare_legs, belt, shoes, trousers
from animatricks.rigging.figure.lofting import MeshPart, join, mix
from animatricks.rigging.figure.look import Look
from animatricks.rigging.figure.outfits import OUTFITS, top
from animatricks.rigging.figure.physique import Physique, fitted, joints_of
from animatricks.rigging.figure.shirt import TUCKED
from animatricks.rigging.figure.skinning import skinned_meshes
from animatricks.rigging.skeleton import plain_skeleton

_BARE_TO = {"trousers": 0.0, "shorts": 0.62, "skirt": 0.69, "dress": 0.69}  # the y up to which legs are modelled


@lru_cache(maxsize=256)
def human_figure(look: Look) -> Model:
    """The stock human in its T-pose, about 1.75 m tall. Figures share their arrays: copy one before changing it."""
    shape = _uncoloured(look, look.physique)
    materials = _materials(look)
    return replace(shape, meshes=tuple(replace(mesh, material=materials[mesh.name]) for mesh in shape.meshes))


def _materials(look: Look) -> dict[str, Material]:
    colours = look.skin, look.hair, look.top, look.trousers, look.shoes, look.trimmings
    skin, hair_colour, cloth, legwear, leather, trimmings = (np.array(linear_colour(each)[:3]) for each in colours)
    lipstick = mix((0.8, 0.6, 0.62), (0.74, 0.36, 0.42), look.physique.build)
    colour_and_roughness = {
        "face": (skin, 0.65),
        "skin": (skin, 0.65),
        "lips": (skin * lipstick, 0.5),
        "white": ((0.85, 0.84, 0.8), 0.35),
        "iris": (mix(hair_colour * 0.4, (0.07, 0.04, 0.02), 0.6), 0.25),
        "dark": ((0.018, 0.009, 0.008), 0.5),
        "brows": (hair_colour * 0.6, 0.9),
        "hair": (hair_colour, 0.7),
        "top": (cloth, 0.9),
        "dress": (cloth, 0.9),
        "trim": (cloth**0.86, 0.9),
        "seam": (cloth * 0.3, 0.7),
        "buttons": ((0.85, 0.84, 0.8), 0.35),
        "under": ((0.8, 0.8, 0.78), 0.9),
        "tie": (trimmings, 0.6),
        "apron": (trimmings, 0.9),
        "hat": (trimmings, 0.9),
        "beard": (hair_colour * 0.85, 0.9),
        "frames": ((0.03, 0.022, 0.02), 0.35),
        "lenses": ((0.01, 0.01, 0.012), 0.15),
        "trousers": (legwear, 0.9),
        "skirt": (legwear, 0.9),
        "lining": ((0.02, 0.018, 0.02), 0.9),
        "belt": (leather * 0.8, 0.5),
        "metal": ((0.55, 0.53, 0.48), 0.35),
        "shoes": (leather, 0.45),
        "soles": ((0.02, 0.018, 0.017), 0.9),
    }
    return {
        name: Material(name, (float(red), float(green), float(blue), 1.0), roughness)
        for name, ((red, green, blue), roughness) in colour_and_roughness.items()
    }


def plain_figure(physique: Physique) -> Model:
    """In a shirt and trousers, with no colours. It is what all of this physique are measured on."""
    return _uncoloured(Look(), physique)


def _uncoloured(look: Look, physique: Physique) -> Model:
    """Each piece is made once for a physique, and has materials of its own, so a crowd shares most of its meshes."""
    cut, build, head = OUTFITS[look.outfit], physique.build, physique.face
    sleeves, legwear = cut.sleeves or look.sleeves, "dress" if cut.skirt else look.legwear
    pieces: list[tuple[Any, ...]] = [
        (_face, head),
        (_skin, build, head, sleeves, _BARE_TO[legwear]),
        (top, build, look.outfit, sleeves),
        (_legwear, build, legwear),
        (shoes, build, legwear == "trousers"),
    ]
    pieces += [(belt, build)] * (cut.fit == TUCKED and legwear in ("trousers", "shorts"))
    pieces += [(hair, look.hair_style, head, look.hat != "none")] * (look.hair_style != "bald")
    pieces += [(hat, look.hat, head)] * (look.hat != "none") + [(glasses, look.glasses)] * (look.glasses != "none")
    pieces += [(beard, look.beard, head)] * (look.beard != "none")
    meshes = (mesh for piece in pieces for mesh in _meshes(physique, *piece))
    return Model(_skeleton(physique)[0], tuple(sorted(meshes, key=lambda mesh: mesh.name)))


def _face(build: float) -> MeshPart:
    return join(face(build), eyeballs())


@lru_cache(maxsize=32)
def _skin(build: float, head: float, sleeves: str, bare_to: float) -> MeshPart:
    return join(neck_and_ears(head), hands(build, sleeves), *([bare_legs(build, bare_to)] if bare_to else []))


def _legwear(build: float, legwear: str) -> MeshPart:
    if legwear in ("trousers", "shorts"):
        return trousers(build, legwear == "shorts")
    return skirt(build, legwear)


@lru_cache(maxsize=64)
def _skeleton(physique: Physique) -> tuple[Skeleton, Skin]:
    skeleton, skin = plain_skeleton(BIPED, joints_of(physique))
    return replace(skeleton, translations=skeleton.translations.astype(np.float32)), skin


@lru_cache(maxsize=1024)
def _meshes(physique: Physique, make: Callable[..., MeshPart], *arguments: Any) -> tuple[Mesh, ...]:
    return skinned_meshes(fitted(make(*arguments), physique), _skeleton(physique)[1])
