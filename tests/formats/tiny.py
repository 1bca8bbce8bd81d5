"""Tiny glTF files and shots, built in place."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

from animatricks.core.maths import quat, vec
from animatricks.core.model.mesh import Material, Mesh, Model, Skin, Texture
from animatricks.core.model.shot import Entity
from animatricks.core.model.skeleton import Curves, Skeleton, world_matrices

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}


class Gltf:
    """Written without the package's own writer, so that the two cannot share a mistake."""

    def __init__(self, *nodes):
        self.json = {"asset": {"version": "2.0"}, "nodes": list(nodes or [{"name": "a"}])}
        self.binary = b""

    def add(self, kind, entry):
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def view(self, data, **more):
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **more})
        self.binary += data + bytes(-len(data) % 4)
        return index

    def accessor(self, rows, dtype="f4", **more):
        rows = np.array(rows, dtype).reshape(len(rows), -1)
        kind = {1: "SCALAR", 16: "MAT4"}.get(rows.shape[1], f"VEC{rows.shape[1]}")
        spec = {"componentType": COMPONENT_TYPES[dtype], "count": len(rows), "type": kind}
        return self.add("accessors", {"bufferView": self.view(rows.tobytes()), **spec, **more})

    def mesh(self, node=0, attributes=(), **primitive):
        primitive["attributes"] = {"POSITION": self.accessor(TRIANGLE), **dict(attributes)}
        self.json["nodes"][node]["mesh"] = self.add("meshes", {"name": "part", "primitives": [primitive]})
        return self.json["meshes"][-1]

    def channel(self, path, keys, values, node=0, interpolation="LINEAR", **output):
        animation = self.json.setdefault("animations", [{"channels": [], "samplers": []}])[-1]
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": {"node": node, "path": path}})
        sampler = {"input": self.accessor(keys), "output": self.accessor(values, **output)}
        animation["samplers"].append(sampler | {"interpolation": interpolation})

    def document(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return self.json | {"buffers": [{"byteLength": len(self.binary), "uri": uri}]}

    def save(self, folder, uri=None):
        path = folder / "tiny.gltf"
        path.write_text(json.dumps(self.document(uri)))
        return path

    def glb(self):
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary)) + chunks + self.binary


def glb_json(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def picture(kind="png", size=2):
    stream = io.BytesIO()
    Image.new("RGB", (size, size), "red").save(stream, kind)
    return Texture(stream.getvalue(), f"image/{kind}")


def puppet():
    """A textured strip with one morph, skinned to three joints below an armature in centimetres."""
    skeleton = Skeleton(
        names=("Armature", "rig:Hips", "Spine.001", "Head", "Skin"),
        parents=(-1, 0, 1, 2, 0),
        translations=np.array([[0, 0, 0], [0, 100, 0], [0, 30, 0], [0, 30, 5], [0, 0, 0]], float).T,
        rotations=quat.about(vec.Y, np.array([0, 0.3, 0, 0, 0])),
        scales=np.array([[0.01, 1, 1, 1, 1]] * 3),
    )
    positions = np.array([[x, y, 0] for y in (1, 1.3, 1.6) for x in (-0.1, 0.1)], np.float32)
    mesh = Mesh(
        name="skin",
        node=4,
        positions=positions,
        triangles=np.array([[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]]),
        material=Material("cloth", texture=picture()),
        normals=np.tile([0.0, 0.0, 1.0], (6, 1)),
        uvs=positions[:, :2],
        skin=Skin((1, 2, 3), np.linalg.inv(world_matrices(skeleton)[1:4, 0])),
        joints=np.array([[joint, 0, 0, 0] for joint in (0, 0, 1, 1, 2, 2)]),
        weights=np.tile([1.0, 0, 0, 0], (6, 1)),
        morphs={"smile": np.array([[0, 0, 0]] * 5 + [[0, 0.5, 0]], np.float32)},
    )
    return Model(skeleton, (mesh,))


def dancer(name, model, frames, lean=1.0):
    u = np.linspace(0, 1, frames)
    curves = Curves(
        translations={1: vec.stack(0, 100 - 20 * u, 0)},
        rotations={2: quat.about(vec.X, lean * u)},
        morphs={"smile": abs(lean) * u},
    )
    roles = {"hips": 1, "spine": 2, "head": 3}
    return Entity(name, "character", model, vec.stack(lean, 0, 2 * u), quat.about(vec.Y, 7 * u), 1.1, curves, roles)


def still(name, model, kind="object", **more):
    return Entity(name, kind, model, vec.column([1, 2, 3]), quat.identity(1), **more)
