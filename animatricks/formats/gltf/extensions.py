"""A file's extensions: those that change its geometry are turned into plain glTF, or else reported."""

from __future__ import annotations

from animatricks.core.errors import Source, warn
from animatricks.formats.gltf.accessors import read_floats
from animatricks.formats.gltf.document import MESHOPT, Document, Json
from animatricks.formats.gltf.draco import DRACO
from animatricks.formats.limits import check_size

_INSTANCING, _VISIBILITY = "EXT_mesh_gpu_instancing", "KHR_node_visibility"
_READ = ("KHR_mesh_quantization", "VRM", DRACO, *MESHOPT, _INSTANCING, _VISIBILITY)
# The starts of names. Without these a model has the same shape and moves the same.
_HARMLESS = (
    *(
        f"{maker}_{topic}"
        for maker in ("KHR", "EXT", "MSFT", "ADOBE")
        for topic in ("materials_", "texture_", "lights_")
    ),
    *("VRMC_", "KHR_xmp", "MSFT_lod", "MSFT_packing_", "FB_ngon_encoding", "EXT_mesh_manifold"),
    *("EXT_mesh_features", "EXT_instance_features", "EXT_structural_metadata"),
)
_PLACING = {"TRANSLATION": 3, "ROTATION": 4, "SCALE": 3}
_OF_THE_MESH = ("mesh", "skin", "weights")


def apply_extensions(document: Document) -> None:
    """Afterwards the document's nodes say all that there is to see."""
    nodes = document.json.get("nodes", [])
    primitives = [each for mesh in document.json.get("meshes", []) for each in mesh.get("primitives", [])]
    found = {name for each in (*nodes, *primitives) for name in each.get("extensions", {})}
    if needed := _unread(document.json.get("extensionsRequired", [])):
        raise document.error(f"it needs the extension {needed[0]}, which cannot be read", "Export it again without it.")
    if unread := _unread([*document.json.get("extensionsUsed", []), *found]):
        cause = f"what it holds in {', '.join(unread)} cannot be read, and is left out"
        warn(f"{cause}; if that matters, export it without extensions", Source(str(document.path)))
    if found & {_INSTANCING, _VISIBILITY}:
        # A copy, since the parsed JSON is kept for the next time that the file is opened.
        document.json = document.json | {"nodes": [dict(node) for node in nodes]}
        _hide(document)
        _add_instances(document)


def _unread(names: list[str]) -> list[str]:
    return sorted({name for name in names if name not in _READ and not name.startswith(_HARMLESS)})


def _hide(document: Document) -> None:
    """Takes the meshes from hidden nodes and from all below them."""
    nodes, hidden = document.json["nodes"], set[int]()
    waiting = [index for index, node in enumerate(nodes) if _extension(node, _VISIBILITY).get("visible") is False]
    while waiting:
        if (index := waiting.pop()) not in hidden:
            hidden.add(index)
            waiting += document.item("nodes", index).get("children", [])
            nodes[index] = {key: value for key, value in nodes[index].items() if key not in _OF_THE_MESH}


def _add_instances(document: Document) -> None:
    """Each becomes a child, which takes over the node's mesh and its name: a set makes an object of each name."""
    nodes, copies = document.json["nodes"], dict[int, range]()
    for index, node in enumerate(nodes[:]):
        if "mesh" not in node or not (attributes := _extension(node, _INSTANCING).get("attributes")):
            continue
        counts = {document.item("accessors", each)["count"] for each in attributes.values()}
        if len(counts) > 1:
            raise document.error(f"the attributes of the instances of nodes[{index}] differ in length")
        copies[index] = range(len(nodes), len(nodes) + counts.pop())
        check_size("nodes", copies[index].stop, document.path)
        placings = {
            key.lower(): read_floats(document, attributes[key], width).tolist()
            for key, width in _PLACING.items()
            if key in attributes
        }
        name = node.pop("name", None) or document.item("meshes", node["mesh"]).get("name")
        common = {key: node.pop(key) for key in _OF_THE_MESH if key in node} | {"name": name}
        nodes += [common | {key: rows[row] for key, rows in placings.items()} for row in range(len(copies[index]))]
        node["children"] = [*node.get("children", []), *copies[index]]
    document.json["animations"] = [
        each | {"channels": [new for old in each["channels"] for new in _for_instances(document, old, copies)]}
        for each in document.json.get("animations", [])
    ]


def _for_instances(document: Document, channel: Json, copies: dict[int, range]) -> list[Json]:
    target = channel["target"]
    if target["path"] != "weights" or target.get("node") not in copies:
        return [channel]
    document.reserve(1000 * len(copies[target["node"]]))  # about what each takes, as there may be many such channels
    return [channel | {"target": target | {"node": copy}} for copy in copies[target["node"]]]


def _extension(node: Json, name: str) -> Json:
    found: Json = node.get("extensions", {}).get(name, {})
    return found
