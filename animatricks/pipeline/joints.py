"""An object's moving parts, baked as child nodes of it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.animation.ik import Frame, relative
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.shot import Entity
from animatricks.core.model.skeleton import Curves
from animatricks.library.shapes import MovingPart
from animatricks.world import part_key
from animatricks.world.attachments import SceneGraph

_STILL = 1e-6  # a curve that changes by less is left out


def with_joints(entity: Entity, graph: SceneGraph, name: str, times: Array) -> Entity:
    """The joints' nodes follow the first, in their type's order. If all of an object swings, its own node does."""
    translations, rotations = dict(entity.curves.translations), dict(entity.curves.rotations)
    owner = entity.position, entity.rotation
    for node, joint in enumerate(graph.world.things[name].spec.joints, 1):
        key = part_key(name, joint)
        part = graph.world.things[key].part
        assert part is not None
        if part.joint.range is None and key not in graph.placings:
            position, rotation = part.offset(_rolled(part, owner))
        else:
            position, rotation = relative(owner, graph.path(key, times))
        if part.joint.is_whole and key in graph.placings:
            position, rotation = graph.path(key, times)
            origin = position - quat.rotate(rotation, vec.column(part.joint.at))
            entity = replace(entity, position=origin.astype(entity.position.dtype), rotation=quat.unroll(rotation))
        elif not part.is_hinged and np.abs(position - vec.column(part.joint.at)).max() > _STILL:
            translations[node] = position.astype(np.float32)
        elif part.is_hinged and np.abs(rotation[:3]).max() > _STILL:
            rotations[node] = quat.unroll(rotation).astype(np.float32)
    return replace(entity, curves=Curves(translations, rotations))


def _rolled(wheel: MovingPart, owner: Frame) -> Array:
    """Radians (T,) that a wheel has turned, rolling without slipping while its rim is as low as its object."""
    radius = -float(wheel.boxes[0, 1].min())
    if abs(wheel.axis[1]) > 0.5 or radius <= 0 or wheel.joint.at[1] > 1.5 * radius:
        return np.zeros(1)
    hub = owner[0] + quat.rotate(owner[1], vec.column(wheel.joint.at))
    ahead = quat.rotate(owner[1], vec.column(np.cross(wheel.axis, vec.Y)))
    steps = np.diff(hub) * np.broadcast_to(ahead, hub.shape)[:, 1:]
    return np.asarray(np.r_[0, steps.sum(0).cumsum()] / radius)
