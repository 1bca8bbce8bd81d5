"""An entity in the browser's scene. It is skinned here, so that morphs and scales show as they are baked."""

from __future__ import annotations

import numpy as np
import viser
from PIL import Image

from animatricks.core.maths import Array
from animatricks.core.model.mesh import Mesh, colour_coordinates
from animatricks.core.model.shot import Entity
from animatricks.review import PosedEntity, decoded, moves

_COLOURS = 12  # of one entity; the browser's meshes have one each


def _triangle_colours(mesh: Mesh) -> Array:
    """(F, 3) sRGB from 0 to 255."""
    linear = np.ones((len(mesh.triangles), 3)) * mesh.material.colour[:3]
    if mesh.colours is not None:
        linear *= mesh.colours[mesh.triangles[:, 0]]
    colours = 255 * linear.clip(0, 1) ** (1 / 2.2)
    if mesh.material.texture and mesh.uvs is not None:
        pixels = decoded(mesh.material)[..., :3]
        centres = colour_coordinates(mesh)[mesh.triangles].mean(1)
        across, down = (centres % 1 * np.subtract(pixels.shape[1::-1], 1)).astype(int).T
        colours *= pixels[down, across] / 255
    return np.asarray(colours)


class ShadedMesh:
    def __init__(self, scene: viser.SceneApi, node: str, entity: Entity) -> None:
        self._entity, self._moves, track = entity, moves(entity), PosedEntity(entity, [0])
        self._parts: list[tuple[viser.MeshHandle, Array]] = []
        if not track.meshes:
            return
        colours = np.concatenate([_triangle_colours(mesh) for mesh in track.meshes]).astype(np.uint8)
        shades = np.asarray(Image.fromarray(colours[None]).quantize(_COLOURS))[0]
        vertices, triangles = track.vertices(0).T, track.triangles().T
        for shade in np.unique(shades):
            used, faces = np.unique(triangles[shades == shade], return_inverse=True)
            colour = colours[shades == shade].mean(0).astype(np.uint8)
            part = scene.add_mesh_simple(
                f"{node}/{shade}",
                vertices[used],
                faces.reshape(-1, 3),
                color=colour,
                flat_shading=entity.kind == "object",
            )
            self._parts.append((part, used))

    def show(self, frame: int) -> None:
        if (visible := self._entity.visible) is not None:
            for part, _ in self._parts:
                part.visible = bool(visible[min(frame, len(visible) - 1)])
        if self._moves:
            self.show_as(self._entity, frame)

    def show_as(self, entity: Entity, frame: int = 0) -> None:
        """The same model, otherwise posed."""
        vertices = PosedEntity(entity, [frame]).vertices(0).T.astype(np.float32)
        for part, used in self._parts:
            part.vertices = vertices[used]
