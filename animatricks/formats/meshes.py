"""Models without a skeleton, in whatever format trimesh loads. Use this only through `read_apart`."""

from __future__ import annotations

import io
import re
from pathlib import Path
from typing import Any

import numpy as np

from animatricks.core.errors import InputError, Source
from animatricks.core.files import decode, read_bytes
from animatricks.core.maths import Array
from animatricks.core.model.mesh import Material, Mesh, Model, Texture
from animatricks.core.model.skeleton import Conventions, Skeleton, split_matrix
from animatricks.core.shell import shell_line
from animatricks.formats.images import as_texture
from animatricks.formats.limits import check_size, check_tree
from animatricks.formats.missing import NEUTRAL, MissingPictures
from animatricks.formats.references import find_moved

SUFFIXES = (".obj", ".stl", ".ply", ".off", ".dae", ".zae", ".3mf", ".3dxml", ".xaml", ".stp", ".step")


class _Beside(dict[str, bytes]):
    """Gives trimesh the materials and pictures that a model may refer to, and no others."""

    def __init__(self, model: Path) -> None:
        super().__init__({"": b""})  # trimesh takes an empty mapping for none, and looks for itself
        self._model, self.missing = model, MissingPictures(model)
        self.textured: set[str] = set()  # the names of an OBJ's materials that ask for a colour texture

    def __missing__(self, name: str) -> bytes:
        if (found := find_moved(self._model, name.strip())) is None:
            self.missing.add(name.strip(), "not in the model's folder")
            raise KeyError(name)
        data = _for_trimesh(found)
        for entry in re.split(r"(?im)^\s*newmtl\s", data.decode())[1:] if found.suffix.lower() == ".mtl" else ():
            if re.search(r"(?im)^\s*map_kd\s", entry):
                self.textured.add(" ".join(entry.splitlines()[0].split()))
        return data

    def get(self, name: str, _: Any = None) -> bytes:
        return self[name]


def read_model(path: Path) -> Model:
    import trimesh

    source, kind = Source(str(path)), path.suffix.lower()
    split: dict[str, Any] = {"split_objects": True, "split_groups": True} if kind == ".obj" else {}
    data, beside = _for_trimesh(path), _Beside(path)
    try:
        scene = trimesh.load_scene(io.BytesIO(data), kind[1:], beside, process=False, **split)
    except ImportError as error:
        package = {"collada": "pycollada"}.get(str(error.name), error.name or "trimesh[easy]")
        remedy = f"Run: {shell_line('pip', 'install', package)}"
        raise InputError(f"reading {kind} needs another package", remedy, source) from None
    placed: list[Any] = [(node, *scene.graph[node]) for node in scene.graph.nodes_geometry]
    placed = [(node, where, scene.geometry[name]) for node, where, name in placed]
    placed = [each for each in placed if len(getattr(each[2], "faces", ()))]
    if not placed:
        raise InputError(f"it has no faces, or is not really {kind}", "Copy or export it again.", source)
    check_size("vertices", sum(len(mesh.vertices) for _, _, mesh in placed), path)
    check_tree((-1,) * len(placed), path)
    if not all(np.isfinite(where).all() and np.isfinite(mesh.vertices).all() for _, where, mesh in placed):
        raise InputError("it holds numbers that are not finite (NaN or infinity)", "Export it again.", source)
    called = [str(node) for node, _, _ in placed]
    called = _object_names(called, data) if kind == ".obj" else called
    transforms = {name: where for name, (_, where, _) in zip(called, placed)}
    rest = np.array([np.concatenate(split_matrix(where)) for where in transforms.values()]).T
    unit = trimesh.units.unit_conversion(scene.units, "meters") if scene.units else None
    nodes = {name: node for node, name in enumerate(transforms)}
    skeleton = Skeleton(tuple(nodes), (-1,) * len(nodes), rest[:3], rest[3:7], rest[7:], Conventions(unit=unit))
    meshes = tuple(_mesh(name, nodes[name], mesh, beside.textured) for name, (_, _, mesh) in zip(called, placed))
    beside.missing.report()
    return Model(skeleton, meshes)


def _for_trimesh(path: Path) -> bytes:
    """Text is handed over as UTF-8. trimesh would guess at any other encoding, or ask for a package that guesses."""
    data = read_bytes(path)
    return decode(data)[0].encode() if path.suffix.lower() in (".obj", ".mtl") else data


def _object_names(parts: list[str], obj: bytes) -> list[str]:
    """trimesh splits an OBJ's object by material, and adds that to its name. These are the file's own names."""
    lines = re.findall(r"(?m)^([og])[ \t]+(.*\S)", obj.decode())
    own = {name for key, name in lines if key == "o"} or {name for _, name in lines}
    return [next((part[:end] for end in range(len(part), 0, -1) if part[:end] in own), part) for part in parts]


def _mesh(name: str, node: int, mesh: Any, textured: set[str]) -> Mesh:
    faces, visual = np.asarray(mesh.faces, np.int32), mesh.visual
    if faces.min() < 0 or faces.max() >= len(mesh.vertices):
        raise ValueError("a face uses a vertex that does not exist")
    uvs = getattr(visual, "uv", None)
    return Mesh(
        name,
        node,
        np.asarray(mesh.vertices, np.float32),
        faces,
        _material(visual.material, textured) if visual.kind == "texture" else Material("default"),
        normals=np.asarray(mesh.vertex_normals, np.float32) if "vertex_normals" in mesh._cache.cache else None,
        uvs=None if uvs is None else np.nan_to_num(np.asarray(uvs[:, :2] * (1, -1) + (0, 1), np.float32)),
        colours=_linear(visual.vertex_colors[:, :3]) if visual.kind in ("vertex", "face") else None,
    )


def _material(material: Any, textured: set[str]) -> Material:
    pbr = material.to_pbr() if hasattr(material, "to_pbr") else material
    texture = _texture(pbr.baseColorTexture)
    if texture is None and material.name in textured:
        return Material(material.name, (NEUTRAL, NEUTRAL, NEUTRAL, 1.0), has_stand_ins=True)
    colour = (255, 255, 255, 255) if texture or pbr.baseColorFactor is None else pbr.baseColorFactor
    red, green, blue, alpha = (float(channel) / 255 for channel in colour)
    return Material(str(material.name or "material"), (red, green, blue, alpha), texture=texture)


def _texture(image: Any) -> Texture | None:
    if image is None or image.width * image.height <= 4:  # trimesh makes up a tiny one where there is none
        return None
    stream = io.BytesIO()
    image.convert("RGBA").save(stream, "png")
    return as_texture(stream.getvalue())


def _linear(colours: Array) -> Array:
    return np.asarray((colours / 255) ** 2.2, np.float32)
