"""Which frames need keys, so that no joint or vertex strays further than allowed in the world."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.maths.curves import interpolate, interpolate_rotations
from animatricks.core.model.shot import Entity, entity_matrices
from animatricks.core.model.skeleton import Curves

ENTITY = -1  # in place of a node: the entity's own position and rotation, and all of its morphs
MORPHS = ENTITY, "weights"
Channel = tuple[int, str]  # a node, and "translation", "rotation" or "scale"
Between = Callable[[Array, Array], Array]  # a format's rotations (4, T), when it keeps only these frames of them

SPECK = 1e-5  # of its size, for something hidden in FBX or USD, whose libraries invert its transform

_MORPHS_SHARE = 0.25  # of the error
_TRIES = 12
_NOISE = 1e-6  # relative; a few steps of float32


def slerped(rotations: Array, keys: Array) -> Array:
    return interpolate_rotations(keys.astype(float), rotations[:, keys], np.arange(rotations.shape[1], dtype=float))


def lerped(values: Array, keys: Array) -> Array:
    return interpolate(keys.astype(float), values[:, keys], np.arange(values.shape[1], dtype=float))


def stays_at(values: Array, value: Array) -> bool:
    """Whether (C, T) never differs from (C,) by more than rounding."""
    return bool(_is_at(values, value).all())


def denoised(values: Array) -> Array:
    """(C, T), with each key that differs from the first only by rounding made equal to it."""
    return np.where(_is_at(values, values[:, 0]), values[:, :1], values)


def _is_at(values: Array, value: Array) -> Array:
    return np.asarray(np.abs(values - value[:, None]).max(0) <= _NOISE * np.abs(value).max() + 1e-9)


def visibility_keys(visible: Array) -> Array:
    """The first frame, the last, and both sides of each change: a reader that interpolates shows no frame half-way."""
    changes = np.flatnonzero(np.diff(visible))
    return np.unique(np.r_[0, changes, changes + 1, len(visible) - 1])


def channels_of(entity: Entity) -> dict[Channel, Array]:
    """(C, frames) or (C, 1) each. Rotations are of length one, with neighbours in one hemisphere."""
    curves = entity.curves
    found = {(ENTITY, "translation"): entity.position, (ENTITY, "rotation"): entity.rotation}
    for path, by_node in (
        ("translation", curves.translations),
        ("rotation", curves.rotations),
        ("scale", curves.scales),
    ):
        found |= {(node, path): values for node, values in by_node.items()}
    return {key: quat.unroll(vec.unit(each)) if key[1] == "rotation" else each for key, each in found.items()}


def choose_keys(
    entity: Entity, max_error: float, between: Between = slerped, *, together: bool = False
) -> dict[Channel, Array]:
    """Frames (K,) for each channel that has fewer keys than frames. With `together`, the nodes share theirs."""
    if not max_error:
        return {}
    channels = {key: each.astype(float) for key, each in channels_of(entity).items() if each.shape[1] > 2}
    world, probes = entity_matrices(entity), _probes(entity)
    keys = _morph_keys(entity, world, _MORPHS_SHARE * max_error)
    allowed = max_error * (1 - _MORPHS_SHARE * bool(keys))
    levers = _levers(entity, world, probes)
    groups: dict[Channel, list[Channel]] = {}
    for node, path in channels:
        groups.setdefault((min(node, 0) if together else node, path), []).append((node, path))

    def rebuilt(channel: Channel, frames: Array) -> Array:
        return (between if channel[1] == "rotation" else lerped)(channels[channel], frames)

    def straying(group: list[Channel], frames: Array) -> Array:
        gaps = [levers[each] * _gap(each[1], rebuilt(each, frames), channels[each]) for each in group]
        return np.asarray(np.max(gaps, 0))

    # Errors add up along a limb, but seldom all one way: start generously, and tighten until the whole is within.
    for tolerance in 0.45 * allowed * 0.6 ** np.arange(_TRIES):
        for group in groups.values():
            start = keys.get(group[0], np.array([0, channels[group[0]].shape[1] - 1]))
            keys |= dict.fromkeys(group, _refined(start, tolerance, group, straying))
        moved = entity_matrices(_with(entity, {each: rebuilt(each, keys[each]) for each in channels})) - world
        if max(np.linalg.norm(moved[node] @ points, axis=1).max() for node, points in enumerate(probes)) <= allowed:
            return keys
    return {}


def _gap(path: str, one: Array, other: Array) -> Array:
    if path != "rotation":
        return vec.length(one - other)
    return np.asarray(2 * np.minimum(vec.length(one - other), vec.length(one + other)))


def _refined(
    frames: Array, tolerance: float, group: list[Channel], straying: Callable[[list[Channel], Array], Array]
) -> Array:
    """Adds the worst frame of each stretch between keys, until none is past the tolerance."""
    while True:
        errors = straying(group, frames)
        errors[frames] = 0
        worst = np.repeat(np.maximum.reduceat(errors, frames), np.diff(frames, append=len(errors)))
        if not len(added := np.flatnonzero((errors == worst) & (errors > tolerance))):
            return frames
        frames = np.union1d(frames, added)


def _morph_keys(entity: Entity, world: Array, allowed: float) -> dict[Channel, Array]:
    weights = {name: each for name, each in entity.curves.morphs.items() if len(each) > 2}
    sizes = dict.fromkeys(weights, 0.0)
    for mesh in entity.model.meshes:
        carriers = world[list(mesh.skin.joints)] @ mesh.skin.inverse_binds[:, None] if mesh.skin else world[mesh.node]
        for name in sizes.keys() & mesh.morphs.keys():
            sizes[name] = max(sizes[name], _stretch(carriers) * float(vec.length(mesh.morphs[name].T).max()))
    if not weights:
        return {}
    metres = np.array([sizes[name] * each for name, each in weights.items()], float)

    def straying(_: list[Channel], frames: Array) -> Array:
        return np.asarray(np.abs(lerped(metres, frames) - metres).sum(0))

    return {MORPHS: _refined(np.array([0, metres.shape[1] - 1]), allowed, [], straying)}


def _stretch(transforms: Array) -> float:
    return float(np.linalg.norm(transforms[..., :3, :3], axis=-2).max())


def _probes(entity: Entity) -> list[Array]:
    """For each node, points (4, N) in its own space: its origin, and the corners of a box round all that it moves."""
    held = [[np.zeros((1, 3))] for _ in entity.model.skeleton.names]
    for mesh in entity.model.meshes:
        if (bound := mesh.skinning) is None:
            held[mesh.node].append(mesh.positions)
            continue
        for slot in np.unique(bound.joints[bound.weights > 0]):
            bind = bound.skin.inverse_binds[slot]
            moved = mesh.positions[((bound.joints == slot) & (bound.weights > 0)).any(1)]
            held[bound.skin.joints[slot]].append(moved @ bind[:3, :3].T + bind[:3, 3])
    boxes = (np.concatenate(parts) for parts in held)
    return [np.array(list(product(*zip(box.min(0), box.max(0)), [1.0]))).T for box in boxes]


def _levers(entity: Entity, world: Array, probes: list[Array]) -> dict[Channel, float]:
    """Roughly how many metres anything moves for a unit of error in each channel."""
    parents, places = entity.model.skeleton.parents, world[:, 0, :3, 3]
    reach = [float(vec.length(world[node, 0, :3, :3] @ points[:3]).max()) for node, points in enumerate(probes)]
    whole = 0.0
    for node, parent in reversed(list(enumerate(parents))):
        if parent >= 0:
            reach[parent] = max(reach[parent], reach[node] + float(vec.length(places[node] - places[parent])))
        else:
            whole = max(whole, reach[node] + float(vec.length(places[node] - entity.position[:, 0])))
    levers = {(ENTITY, "translation"): 1.0, (ENTITY, "rotation"): whole}
    for node, parent in enumerate(parents):
        levers[node, "translation"] = _stretch(world[parent, 0]) if parent >= 0 else entity.scale
        # A joint that carries nothing still turns about right, whatever the unit.
        levers[node, "rotation"] = max(reach[node], whole / 200, 0.01)
        levers[node, "scale"] = reach[node] / max(float(np.abs(entity.model.skeleton.scales[:, node]).min()), 1e-6)
    return levers


def _with(entity: Entity, channels: dict[Channel, Array]) -> Entity:
    whole = channels_of(entity) | channels
    by_path = [
        {node: each for (node, own), each in whole.items() if own == path and node != ENTITY}
        for path in ("translation", "rotation", "scale")
    ]
    position, rotation = whole[ENTITY, "translation"], whole[ENTITY, "rotation"]
    return replace(entity, position=position, rotation=rotation, curves=Curves(by_path[0], by_path[1], by_path[2]))
