"""Animations, sampled onto one even list of times."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, repeat

import numpy as np

from animatricks.core.errors import InputError
from animatricks.core.maths import Array, quat
from animatricks.core.maths.curves import interpolate, interpolate_rotations
from animatricks.core.model.clip import Clip
from animatricks.core.model.morphs import curves_by_name
from animatricks.core.model.skeleton import Curves
from animatricks.formats.gltf import vrm
from animatricks.formats.gltf.accessors import read_floats
from animatricks.formats.gltf.document import Document, Json, extra
from animatricks.formats.gltf.read_meshes import morph_names
from animatricks.formats.gltf.read_nodes import NodeTree, scene_parents, scene_tree
from animatricks.formats.limits import check_frames
from animatricks.formats.rates import COMMON_RATES
from animatricks.formats.takes import Animation, FileTake, Takes, is_cycle, repeated

_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3, "weights": 1}
_OFF_GRID_RATE = 120.0  # for keys that lie on no frame grid
_STILL = 1e-4  # by how much baked keys of one value may differ
_SAME_TIME = 1e-4  # seconds; key times are float32, and often rounded in decimal before that


@dataclass(frozen=True, eq=False)
class Channel:
    node: int  # the file's index
    path: str
    interpolation: str
    keys: Array  # (K,) seconds
    values: Array  # (C, K)
    tangents: tuple[Array, Array] | None  # in and out, (C, K) each, for CUBICSPLINE
    cycle: tuple[float, float] | None = None  # the seconds between which it repeats


def animation_names(document: Document) -> list[str]:
    """A distinct name for each animation."""
    names: list[str] = []
    for index, animation in enumerate(document.json.get("animations", [])):
        name = str(animation.get("name") or f"animation_{index}")
        while name in names:
            name += f"_{index}"
        names.append(name)
    return names


def read_takes(document: Document) -> Takes:
    animations = [_outline(document, index, name) for index, name in enumerate(animation_names(document))]
    joints = {joint for skin in document.json.get("skins", []) for joint in skin["joints"]}
    return Takes(animations, scene_parents(document) if animations else {}, joints)


def _outline(document: Document, index: int, name: str) -> Animation:
    """A broken animation is refused when it is played, and is no reason to refuse the others."""
    animation = document.item("animations", index)

    def varies(target: Json, sampler: Json) -> bool:
        with suppress(InputError):
            return bool(np.ptp(_channel(document, target, sampler).values, axis=1).max() > _STILL)
        return True

    samplers = _samplers(animation)
    keyed = {(target["node"], target["path"]): partial(varies, target, sampler) for target, sampler in samplers}
    keys = np.zeros(1)
    with suppress(InputError):
        inputs = {sampler["input"] for _, sampler in samplers}
        keys = np.concatenate([read_floats(document, each, 1)[[0, -1], 0] for each in inputs] or [keys])
    return Animation(name, float(keys.min()), float(keys.max()), keyed)


def read_animation(document: Document, take: FileTake) -> Clip:
    tree, channels = scene_tree(document), read_channels(document, take)
    start, rate, frames = frame_grid(document, channels, take)
    times = np.arange(frames) / rate
    check_frames(frames, len(tree.places), document.path)
    curves = sample_curves(document, tree, channels, start + times)
    curves.morphs.update(_expressions(document, channels, start + times))
    gaze = next((c for c in channels if (c.node, c.path) == (vrm.gaze_node(document), "rotation")), None)
    name = animation_names(document)[take.lead]
    return Clip(name, tree.skeleton, times, curves, gaze=sample(gaze, start + times) if gaze else None)


def _expressions(document: Document, channels: list[Channel], times: Array) -> dict[str, Array]:
    """A VRM animation keys each weight as the X translation of a node, which need not be in the scene."""
    moves = {channel.node: channel for channel in channels if channel.path == "translation"}
    nodes = vrm.expression_nodes(document)
    return {name: sample(moves[node], times)[0].clip(0, 1) for name, node in nodes.items() if node in moves}


def read_channels(document: Document, take: FileTake) -> list[Channel]:
    def own(index: int) -> list[Channel]:
        return [_channel(document, *each) for each in _samplers(document.item("animations", index))]

    others = [c for index, taken in take.companions.items() for c in own(index) if (c.node, c.path) in taken]
    overruled = {(channel.node, channel.path) for channel in others}
    lead = [channel for channel in own(take.lead) if (channel.node, channel.path) not in overruled]
    if take.repeats and is_cycle([channel.values for channel in lead]):
        cycle = min(channel.keys[0] for channel in lead), max(channel.keys[-1] for channel in lead)
        lead = [replace(channel, cycle=cycle) for channel in lead]
    return lead + others


def _samplers(animation: Json) -> list[tuple[Json, Json]]:
    """Each channel's target, with its sampler."""
    return [
        (channel["target"], animation["samplers"][channel["sampler"]])
        for channel in animation["channels"]
        if "node" in channel["target"] and channel["target"]["path"] in _WIDTHS
    ]


def frame_grid(document: Document, channels: list[Channel], take: FileTake | None) -> tuple[float, float, int]:
    """The first key's time, a rate whose frames fall on every key if there is one, and the number of frames."""
    keys = np.unique(np.concatenate([channel.keys for channel in channels] or [np.zeros(1)]))
    if take:
        keys = np.unique(keys.clip(take.start, take.end))
    elapsed, tolerance = keys - keys[0], _SAME_TIME + 2e-7 * np.abs(keys)
    duration, gaps = float(elapsed[-1]), np.diff(keys)
    stated = extra(document.scene, "fps")
    rates = [stated] if isinstance(stated, int | float) and 0 < stated < np.inf else []
    rates += COMMON_RATES
    if len(gaps) and 1e-3 < gaps.min() < 0.05:
        rates.append(round(duration / gaps.min()) / duration)
    fitting = (rate for rate in rates if (np.abs(elapsed - np.round(elapsed * rate) / rate) < tolerance).all())
    rate = next(fitting, None) or np.ceil(duration * _OFF_GRID_RATE) / duration
    check_frames(duration * rate, len({channel.node for channel in channels}), document.path)
    return float(keys[0]), float(rate), round(duration * rate) + 1


def sample_curves(document: Document, tree: NodeTree, channels: list[Channel], times: Array) -> Curves:
    """The channels that move nodes of this tree, at the file's own times."""
    curves, keyed = Curves(), {}
    by_path = {"translation": curves.translations, "rotation": curves.rotations, "scale": curves.scales}
    for channel in channels:
        node = document.item("nodes", channel.node)
        if channel.node not in tree.places:
            continue
        if channel.path in by_path:
            by_path[channel.path][tree.places[channel.node]] = sample(channel, times)
        elif "mesh" in node:
            for name, weights in zip(morph_names(document, node["mesh"]), sample(channel, times)):
                keyed[tree.places[channel.node], name] = weights
    return replace(curves, morphs=curves_by_name(keyed, _rest_weights(document, tree))) if keyed else curves


def _rest_weights(document: Document, tree: NodeTree) -> dict[tuple[int, str], float]:
    """Of every morph, by its node's place in the tree and its name."""
    resting = {}
    for index, place in tree.places.items():
        if "mesh" in (node := document.item("nodes", index)):
            weights = node.get("weights", document.item("meshes", node["mesh"]).get("weights", []))
            for name, weight in zip(morph_names(document, node["mesh"]), chain(weights or (), repeat(0))):
                resting[place, name] = float(weight)
    return resting


def sample(channel: Channel, times: Array) -> Array:
    """(C, T) float32."""
    times = repeated(times, *channel.cycle) if channel.cycle else times
    latest = (np.searchsorted(channel.keys, times + _SAME_TIME, "right") - 1).clip(0)
    is_on_keys = np.abs(channel.keys[latest] - times).max() < _SAME_TIME
    if channel.interpolation == "STEP" or is_on_keys or len(channel.keys) == 1:
        values = channel.values[:, latest]
    elif channel.tangents:
        values = _hermite(channel, *channel.tangents, times)
    elif channel.path == "rotation":
        values = interpolate_rotations(channel.keys, quat.normalised(channel.values), times)
    else:
        values = interpolate(channel.keys, channel.values, times)
    values = np.ascontiguousarray(values, np.float32)
    return quat.unroll(quat.normalised(values)) if channel.path == "rotation" else values


def _hermite(channel: Channel, arriving: Array, leaving: Array, times: Array) -> Array:
    left = np.clip(np.searchsorted(channel.keys, times, "right") - 1, 0, len(channel.keys) - 2)
    span = np.maximum(np.diff(channel.keys)[left], 1e-12)
    u = np.clip((times - channel.keys[left]) / span, 0, 1)
    start, end = channel.values[:, left], channel.values[:, left + 1]
    bend = span * u * (1 - u) * ((1 - u) * leaving[:, left] - u * arriving[:, left + 1])
    return np.asarray(start + (end - start) * (u * u * (3 - 2 * u)) + bend)


def _channel(document: Document, target: Json, sampler: Json) -> Channel:
    path, interpolation = target["path"], sampler.get("interpolation", "LINEAR")
    label = f"the {path} channel of node '{document.item('nodes', target['node']).get('name', target['node'])}'"
    if interpolation not in ("LINEAR", "STEP", "CUBICSPLINE"):
        raise document.error(f"{label} has the unknown interpolation {interpolation}")
    keys = read_floats(document, sampler["input"], 1)[:, 0].astype(float)
    if not len(keys) or (np.diff(keys) < 0).any():
        raise document.error(f"{label} has no keys, or keys that go back in time")
    values = read_floats(document, sampler["output"], _WIDTHS[path])
    per_key = 3 if interpolation == "CUBICSPLINE" else 1
    count, left_over = divmod(len(values), len(keys) * per_key)
    if left_over or not count or (count > 1 and path != "weights"):
        raise document.error(f"{label} has {len(keys)} keys and {len(values)} values")
    parts = values.reshape(len(keys), per_key, -1).transpose(1, 2, 0)
    tangents = (parts[0], parts[2]) if per_key == 3 else None
    return Channel(target["node"], path, interpolation, keys, parts[per_key // 2], tangents)
