"""The shot's one animation."""

from __future__ import annotations

import numpy as np

from animatricks.formats.gltf.builder import Builder
from animatricks.formats.gltf.document import Json
from animatricks.formats.gltf.read_nodes import unit_rotations
from animatricks.maths import Array, quat

_NOISE = 1e-6  # relative; a few steps of float32


class AnimationWriter:
    """A channel that varies gets a key a frame, one that does not gets one key, and one that stays at rest none."""

    def __init__(self, builder: Builder, times: Array) -> None:
        self._builder, self._times = builder, times
        self._channels: list[Json] = []
        self._samplers: list[Json] = []
        self._inputs: dict[int, int] = {}  # the accessor of times, by number of keys

    def add(self, node: int, path: str, values: Array, rest: Array) -> None:
        """`values` is (C, frames) or (C, 1), and `rest` (C,) is what the node holds without the channel."""
        if path == "rotation":
            values = quat.unroll(unit_rotations(values))
            values = values if values[:, 0] @ rest >= 0 else -values
        if not _stays_at(values, values[:, 0]):
            self._append(node, path, values)
        elif not _stays_at(values, rest):
            self._append(node, path, values[:, :1])

    def finish(self, anchor: int) -> None:
        """Players take the length from the keys, so a still shot holds the unskinned node `anchor` to its end."""
        if len(self._times) not in self._inputs:
            position = self._builder.json["nodes"][anchor].get("translation", (0, 0, 0))
            self._append(anchor, "translation", np.array([position] * min(len(self._times), 2), float).T)
        self._builder.add("animations", {"name": "shot", "channels": self._channels, "samplers": self._samplers})

    def _append(self, node: int, path: str, values: Array) -> None:
        count = values.shape[1]
        if count not in self._inputs:
            times = self._times if count == len(self._times) else self._times[[0, -1]][:count]
            self._inputs[count] = self._builder.accessor(times[:, None], bounds=True)
        rows = values.T.reshape(-1, 1) if path == "weights" else values.T
        self._channels.append({"sampler": len(self._samplers), "target": {"node": node, "path": path}})
        self._samplers.append({"input": self._inputs[count], "output": self._builder.accessor(rows)})


def _stays_at(values: Array, value: Array) -> bool:
    return bool(np.abs(values - value[:, None]).max() <= _NOISE * np.abs(value).max() + 1e-9)
