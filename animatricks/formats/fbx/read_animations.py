"""An FBX file's takes, with pivots, pre-rotations and layers evaluated."""

from __future__ import annotations

from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from animatricks.core.errors import Source
from animatricks.core.files import distinct
from animatricks.core.maths import Array, quat
from animatricks.core.model.clip import Clip
from animatricks.core.model.morphs import curves_by_name
from animatricks.core.model.skeleton import Curves, Skeleton
from animatricks.formats.fbx.scene import Kept, load, read_nodes, rows, transforms
from animatricks.formats.limits import check_frames
from animatricks.formats.rates import COMMON_RATES
from animatricks.formats.takes import Animation, Takes, Target, is_cycle, repeated

_USUAL_RATE = 30.0
_STILL = 1e-3  # degrees, per cent or units by which baked keys of one value may differ
_PATHS = {"Lcl Translation": "translation", "Lcl Rotation": "rotation", "Lcl Scaling": "scale"}


def clip_names(path: Path) -> list[str]:
    scene = load(path, ignore_geometry=True, ignore_embedded=True)
    stacks = _stacks(scene)
    return _takes(stacks, *read_nodes(scene, path), path).names if len(stacks) > 1 else list(stacks)


def read_clip(path: Path, name: str | None, source: Source | None) -> Clip:
    scene = load(path, ignore_geometry=True, ignore_embedded=True)
    named, (skeleton, nodes) = _stacks(scene), read_nodes(scene, path)
    take, stacks = _takes(named, skeleton, nodes, path).choose(name, path, source), list(named.values())
    lead, rate = stacks[take.lead], _rate(scene, stacks[take.lead])
    check_frames((take.end - take.start) * rate, len(nodes), path)
    times = np.arange(round((take.end - take.start) * rate) + 1) / rate
    instants, everything = np.minimum(take.start + times, take.end), dict(enumerate(nodes))

    start, end = _span(lead, path)
    own = instants.clip(start, end)
    if take.repeats:
        lap = _evaluated(lead, skeleton, everything, np.linspace(start, end, round((end - start) * rate) + 1), path)
        own = repeated(instants, start, end) if is_cycle(list(lap[0].values())) else own
    channels, weights = _evaluated(lead, skeleton, everything, own, path)
    for index, taken in take.companions.items():
        its_nodes, its_times = {node: nodes[node] for node, _ in taken}, instants.clip(*_span(stacks[index], path))
        moved, blended = _evaluated(stacks[index], skeleton, its_nodes, its_times, path)
        channels |= {target: values for target, values in moved.items() if target in taken or target not in channels}
        weights |= {key: values for key, values in blended.items() if (key[0], "weights") in taken}
    by_path = ({node: values for (node, own), values in channels.items() if own == each} for each in _PATHS.values())
    translations, rotations, scales = by_path
    morphs = curves_by_name(weights, {key: each.weight for key, each in _blends(everything).items()})
    return Clip(list(named)[take.lead], skeleton, times, Curves(translations, rotations, scales, morphs))


def _evaluated(
    stack: Any, skeleton: Skeleton, nodes: dict[int, Any], times: Array, path: Path
) -> tuple[dict[Target, Array], dict[tuple[int, str], Array]]:
    """What the stack keys on these nodes: transforms (C, T), and weights (T,) by node and blend shape."""
    import ufbx  # after `load`, which reports its absence

    anim, instants = stack.anim.native, times.tolist()
    keyed = {(each.element.element_id, each.prop_name) for each, _ in _keyed(stack)}
    rests, channels = (skeleton.translations, skeleton.rotations, skeleton.scales), dict[Target, Array]()
    for index, node in nodes.items():
        moved = transforms((ufbx.evaluate_transform(anim, node.native, time) for time in instants), path)
        for (prop, own), values, rest in zip(_PATHS.items(), moved, rests):
            # A pivot turns a keyed rotation into a translation too.
            if (node.element_id, prop) in keyed or not np.allclose(values, rest[:, index, None]):
                channels[index, own] = (quat.unroll(values) if own == "rotation" else values).astype(np.float32)
    weights = {
        key: rows((ufbx.evaluate_blend_weight(anim, each.native, t) for t in instants), 1, path)[:, 0]
        for key, each in _blends(nodes).items()
        if (each.element_id, "DeformPercent") in keyed
    }
    return channels, {key: values.astype(np.float32) for key, values in weights.items()}


def _blends(nodes: dict[int, Any]) -> dict[tuple[int, str], Any]:
    return {
        (index, channel.name): channel
        for index, node in nodes.items()
        for deformer in (node.mesh.blend_deformers if node.mesh else ())
        for channel in deformer.channels
    }


def _stacks(scene: Any) -> dict[str, Kept]:
    """Those that have keys: Maya writes an empty `Take 001` into every file."""
    stacks = [stack for stack in scene.anim_stacks if _keyed(stack)]
    return dict(zip(distinct(stack.name or "take" for stack in stacks), stacks))


def _takes(stacks: dict[str, Kept], skeleton: Skeleton, nodes: list[Any], path: Path) -> Takes:
    targets = {(node.element_id, prop): (k, own) for k, node in enumerate(nodes) for prop, own in _PATHS.items()}
    for (index, _), blend in _blends(dict(enumerate(nodes))).items():
        targets[blend.element_id, "DeformPercent"] = index, "weights"

    def outline(name: str, stack: Any) -> Animation:
        curves: dict[Target, list[Any]] = {}
        for each, own in _keyed(stack):
            if target := targets.get((each.element.element_id, each.prop_name)):
                curves.setdefault(target, []).extend(own)
        return Animation(name, *_span(stack, path), {target: partial(_varies, own) for target, own in curves.items()})

    joints = [index for index, node in enumerate(nodes) if node.bone]
    return Takes([outline(*each) for each in stacks.items()], dict(enumerate(skeleton.parents)), joints)


def _varies(curves: list[Any]) -> bool:
    return any(curve.max_value - curve.min_value > _STILL for curve in curves)


@cache  # for as long as the process of `read_apart` lives
def _keyed(stack: Any) -> list[tuple[Any, list[Any]]]:
    """Each animated property, with its curves."""
    props = [each for layer in stack.layers for each in layer.anim_props]
    curves = [[curve for curve in each.anim_value.curves if curve and curve.keyframes] for each in props]
    return [(each, own) for each, own in zip(props, curves) if own]


def _span(stack: Any, path: Path) -> tuple[float, float]:
    """The keyed part of the take's range, in seconds."""
    curves = [curve for _, own in _keyed(stack) for curve in own]
    first, last = min(curve.min_time for curve in curves), max(curve.max_time for curve in curves)
    start, end = max(first, stack.time_begin), min(last, stack.time_end)
    start, end = rows((start, end) if start < end else (first, last), 1, path)[:, 0]
    return float(start), float(end)


def _rate(scene: Any, stack: Any) -> float:
    """The file's, unless the keys are at another."""
    curves = [curve for _, own in _keyed(stack) for curve in own]
    stated = scene.settings.frames_per_second
    stated = next((rate for rate in COMMON_RATES if abs(rate - stated) < 0.005), stated)
    keys: Array = np.array([key.time for key in max(curves, key=lambda curve: len(curve.keyframes)).keyframes])
    rates = [stated] if 1 <= stated <= 1000 else [_USUAL_RATE]
    fitting = (rate for rate in (*rates, *COMMON_RATES) if (((keys - keys[0]) * rate + 0.05) % 1).max() < 0.1)
    return float(next(fitting, rates[0]))
