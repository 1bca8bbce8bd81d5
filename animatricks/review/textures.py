"""Every texture of a shot in one array, so that pixels of any material are looked up together."""

from __future__ import annotations

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from animatricks.core.errors import warn
from animatricks.core.maths import Array
from animatricks.core.model.mesh import Material

_LARGEST = 1024
_LEVELS = np.arange(256) / 255
_TO_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4).astype(np.float32)


def decoded(material: Material) -> Array:
    """(height, width, RGBA) bytes."""
    if material.texture:
        try:
            image = Image.open(io.BytesIO(material.texture.data)).convert("RGBA")
        except (OSError, ValueError, Image.DecompressionBombError):
            warn(f"the preview cannot read the texture of material '{material.name}', and shows its plain colour")
        else:
            size = min(image.width, _LARGEST), min(image.height, _LARGEST)
            # Band by band: resizing RGBA blackens clear texels, whose colour an opaque material still shows.
            return np.stack([np.asarray(band.resize(size, Image.Resampling.BOX)) for band in image.split()], -1)
    return np.full((1, 1, 4), 255, np.uint8)


class Atlas:
    """Look-ups take material indices (N,) and coordinates (2, N), which repeat outside 0 to 1."""

    def __init__(self, materials: Sequence[Material]) -> None:
        users = {material.texture: material for material in [Material("plain"), *materials]}
        slots = {texture: slot for slot, texture in enumerate(users)}
        images = [decoded(material) for material in users.values()]
        slot = np.array([slots[material.texture] for material in materials], int)
        sizes = np.array([image.shape[1::-1] for image in images], np.int32).T
        self._sizes, self._starts = sizes[:, slot], (sizes.prod(0).cumsum() - sizes.prod(0))[slot]
        self._texels = np.concatenate([image.reshape(-1, 4) for image in images]).T.copy()
        self.textured: Array = slot > 0

    def colour(self, materials: Array, uvs: Array) -> Array:
        """Linear RGB (3, N), filtered bilinearly."""
        sizes, starts = self._sizes.take(materials, 1), self._starts[materials]
        place = (uvs - np.floor(uvs)) * sizes.astype(np.float32) - 0.5
        share = place - np.floor(place)
        first = np.floor(place).astype(np.int32)
        taps = [(np.clip(first + step, 0, sizes - 1), weight) for step, weight in enumerate((1 - share, share))]
        total = np.zeros((3, len(materials)), np.float32)
        for (column, _), (across, _) in taps:
            for (_, row), (_, down) in taps:
                total += _TO_LINEAR.take(self._texels[:3].take(starts + row * sizes[0] + column, 1)) * (across * down)
        return total

    def alpha(self, materials: Array, uvs: Array) -> Array:
        sizes = self._sizes.take(materials, 1)
        column, row = np.floor(uvs * sizes).astype(np.int64) % sizes
        return np.asarray(self._texels[3, self._starts[materials] + row * sizes[0] + column] / 255)
