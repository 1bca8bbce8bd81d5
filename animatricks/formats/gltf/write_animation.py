"""The shot's one animation."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from animatricks.core.maths import Array, quat
from animatricks.formats.gltf.builder import GltfBuilder
from animatricks.formats.gltf.document import Json
from animatricks.formats.keys import stays_at, visibility_keys


class AnimationWriter:
    """A channel that varies gets its keys, one that does not gets one key, and one that stays at rest none."""

    def __init__(self, builder: GltfBuilder, times: Array) -> None:
        self._builder, self._times = builder, times
        self._channels: list[Json] = []
        self._samplers: list[Json] = []
        self._reaches_end = False

    def add(self, node: int, path: str, values: Array, rest: Array, keys: Array | None) -> None:
        """`values` is (C, frames) or (C, 1), and `rest` (C,) is what the node holds without the channel.

        `keys` are the frames to keep, or None for all.
        """
        if (values == values[:, :1]).all():
            values = values[:, :1]
        if path == "rotation":
            values = quat.unroll(quat.normalised(values))
            values = values if values[:, 0] @ rest >= 0 else -values
        if not stays_at(values, values[:, 0]):
            self._append(node, path, values if keys is None else values[:, keys], keys)
        elif not stays_at(values, rest):
            self._append(node, path, values[:, :1], np.zeros(1, int))

    def hide(self, node: int, scale: Array, visible: Array) -> None:
        """Core glTF has no visibility, and every reader plays a stepped scale of zero."""
        keys = visibility_keys(visible)
        self._append(node, "scale", scale[:, None] * visible[keys], keys)
        self._samplers[-1]["interpolation"] = "STEP"

    def finish(self, anchor: int) -> None:
        """Players take the length from the keys, so a still shot holds the unskinned node `anchor` to its end."""
        if not self._reaches_end:
            position = self._builder.json["nodes"][anchor].get("translation", (0, 0, 0))
            ends = np.unique([0, len(self._times) - 1])
            self._append(anchor, "translation", np.array([position] * len(ends), float).T, ends)
        self._builder.add("animations", {"name": "shot", "channels": self._channels, "samplers": self._samplers})

    @cached_property
    def _all_times(self) -> int:
        return self._builder.accessor(self._times[:, None], bounds=True)

    def _append(self, node: int, path: str, values: Array, keys: Array | None) -> None:
        self._reaches_end |= keys is None or bool(keys[-1] == len(self._times) - 1)
        times = self._all_times if keys is None else self._builder.accessor(self._times[keys, None], bounds=True)
        rows = values.T.reshape(-1, 1) if path == "weights" else values.T
        self._channels.append({"sampler": len(self._samplers), "target": {"node": node, "path": path}})
        self._samplers.append({"input": times, "output": self._builder.accessor(rows)})
