"""The stock animal put together, coloured and bound to its skeleton."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from animatricks.core.model.body import QUADRUPED
from animatricks.core.model.mesh import Material, Model, linear_colour
from animatricks.rigging.figure.animal.shape import AnimalShape, Coat, joint_positions
from animatricks.rigging.figure.animal.skin import whole_skin
from animatricks.rigging.figure.lofting import mix
from animatricks.rigging.figure.skinning import skinned_meshes
from animatricks.rigging.skeleton import plain_skeleton


def animal_figure(shape: AnimalShape, coat: Coat) -> Model:
    """It stands facing +Z, one unit from hip to shoulder. Figures of one shape share their arrays."""
    own = np.array(linear_colour(coat.coat)[:3])
    colours = {
        "coat": own,
        "belly": linear_colour(coat.belly)[:3] if coat.belly else mix(own, 1.6 * own + 0.02, 0.6).clip(0, 0.9),
        "hair": linear_colour(coat.hair)[:3] if coat.hair else 0.62 * own,
        "dark": (0.012, 0.01, 0.009),
        "horn": (0.42, 0.33, 0.22),
    }
    materials = {name: Material(name, (float(r), float(g), float(b), 1.0), 0.85) for name, (r, g, b) in colours.items()}
    bare = _uncoloured(shape)
    return replace(bare, meshes=tuple(replace(mesh, material=materials[mesh.name]) for mesh in bare.meshes))


@lru_cache(maxsize=32)
def _uncoloured(shape: AnimalShape) -> Model:
    joints = joint_positions(shape)
    whole, (skeleton, skin) = whole_skin(shape, joints), plain_skeleton(QUADRUPED, joints)
    return Model(skeleton, skinned_meshes(whole, skin))
