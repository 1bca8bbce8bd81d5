"""A shot in another unit of length. The numbers themselves change, so that no node needs a scale for it."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import numpy as np

from animatricks.core.maths import vec
from animatricks.core.model.mesh import Mesh, Model, Skin
from animatricks.core.model.shot import Entity, Shot


def in_units(shot: Shot, per_metre: float) -> Shot:
    if per_metre == 1:
        return shot
    of_skin = np.ones((4, 4), np.float32)
    of_skin[:3, 3] = per_metre

    @cache  # what was shared stays shared
    def skin(old: Skin) -> Skin:
        return replace(old, inverse_binds=old.inverse_binds * of_skin)

    @cache
    def mesh(old: Mesh) -> Mesh:
        morphs = {name: per_metre * offsets for name, offsets in old.morphs.items()}
        return replace(old, positions=per_metre * old.positions, morphs=morphs, skin=old.skin and skin(old.skin))

    @cache
    def model(old: Model) -> Model:
        skeleton = replace(old.skeleton, translations=per_metre * old.skeleton.translations)
        return replace(old, skeleton=skeleton, meshes=tuple(map(mesh, old.meshes)))

    def entity(old: Entity) -> Entity:
        curves = replace(old.curves, translations={n: per_metre * each for n, each in old.curves.translations.items()})
        return replace(old, model=model(old.model), position=per_metre * old.position, curves=curves)

    if camera := shot.camera:
        position, target = (vec.as_tuple(per_metre * np.array(each)) for each in (camera.position, camera.target))
        camera = replace(camera, position=position, target=target)
    return replace(shot, entities=tuple(map(entity, shot.entities)), camera=camera)
