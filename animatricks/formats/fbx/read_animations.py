"""An FBX file's takes, with pivots, pre-rotations and layers evaluated."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from animatricks.errors import Source
from animatricks.files import distinct
from animatricks.formats.choosing import choose_clip
from animatricks.formats.fbx.scene import Kept, load, read_nodes, rows, transforms
from animatricks.formats.limits import check_frames
from animatricks.formats.rates import COMMON_RATES
from animatricks.maths import Array, quat
from animatricks.model.clip import Clip
from animatricks.model.morphs import curves_by_name
from animatricks.model.skeleton import Curves

_USUAL_RATE = 30.0


def clip_names(path: Path) -> list[str]:
    return list(_takes(load(path, ignore_geometry=True, ignore_embedded=True)))


def read_clip(path: Path, name: str | None, source: Source | None) -> Clip:
    scene = load(path, ignore_geometry=True, ignore_embedded=True)
    import ufbx  # after `load`, which reports its absence

    takes = _takes(scene)
    name = list(takes)[choose_clip(list(takes), name, path, source)]
    skeleton, nodes = read_nodes(scene, path)
    start, end, rate = _timing(scene, takes[name], path)
    check_frames((end - start) * rate, len(nodes), path)
    times = np.arange(round((end - start) * rate) + 1) / rate
    anim, instants = takes[name].anim.native, np.minimum(start + times, end).tolist()

    keyed = {(each.element.element_id, each.prop_name) for each, _ in _keyed(takes[name])}
    curves = Curves()
    for index, node in enumerate(nodes):
        moved = transforms((ufbx.evaluate_transform(anim, node.native, time) for time in instants), path)
        rests = skeleton.translations, skeleton.rotations, skeleton.scales
        for key, values, rest, channels in zip(
            ("Translation", "Rotation", "Scaling"), moved, rests, (curves.translations, curves.rotations, curves.scales)
        ):
            # A pivot turns a keyed rotation into a translation too.
            if (node.element_id, f"Lcl {key}") in keyed or not np.allclose(values, rest[:, index, None]):
                channels[index] = (quat.unroll(values) if key == "Rotation" else values).astype(np.float32)
    blends = {
        (index, channel.name): channel
        for index, node in enumerate(nodes)
        for deformer in (node.mesh.blend_deformers if node.mesh else ())
        for channel in deformer.channels
    }
    weights = {
        key: rows((ufbx.evaluate_blend_weight(anim, each.native, t) for t in instants), 1, path)[:, 0].astype(
            np.float32
        )
        for key, each in blends.items()
        if (each.element_id, "DeformPercent") in keyed
    }
    curves.morphs.update(curves_by_name(weights, {key: each.weight for key, each in blends.items()}))
    return Clip(name, skeleton, times, curves)


def _takes(scene: Any) -> dict[str, Kept]:
    """Those that have keys: Maya writes an empty `Take 001` into every file."""
    stacks = [stack for stack in scene.anim_stacks if _keyed(stack)]
    return dict(zip(distinct(stack.name or "take" for stack in stacks), stacks))


def _keyed(stack: Any) -> list[tuple[Any, list[Any]]]:
    """Each animated property, with its curves."""
    props = [each for layer in stack.layers for each in layer.anim_props]
    curves = [[curve for curve in each.anim_value.curves if curve and curve.keyframes] for each in props]
    return [(each, own) for each, own in zip(props, curves) if own]


def _timing(scene: Any, stack: Any, path: Path) -> tuple[float, float, float]:
    """The keyed part of the take's range, in seconds, and the file's rate unless the keys are at another."""
    curves = [curve for _, own in _keyed(stack) for curve in own]
    first, last = min(curve.min_time for curve in curves), max(curve.max_time for curve in curves)
    start, end = max(first, stack.time_begin), min(last, stack.time_end)
    start, end = rows((start, end) if start < end else (first, last), 1, path)[:, 0]
    stated = scene.settings.frames_per_second
    stated = next((rate for rate in COMMON_RATES if abs(rate - stated) < 0.005), stated)
    keys: Array = np.array([key.time for key in max(curves, key=lambda curve: len(curve.keyframes)).keyframes])
    rates = [stated] if 1 <= stated <= 1000 else [_USUAL_RATE]
    fitting = (rate for rate in (*rates, *COMMON_RATES) if (((keys - keys[0]) * rate + 0.05) % 1).max() < 0.1)
    return float(start), float(end), float(next(fitting, rates[0]))
