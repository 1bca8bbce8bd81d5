"""What VRM 0 and 1 add to glTF: a table of roles, a facing, and expressions; and the same of a VRM animation."""

from __future__ import annotations

from collections.abc import Iterator

from animatricks.formats.gltf.document import Document, Json

# VRM 0 names the three thumb bones one step further out than VRM 1 does.
_VRM0_THUMBS = {"ThumbProximal": "ThumbMetacarpal", "ThumbIntermediate": "ThumbProximal"}
_VRM0_PRESETS = {
    **{"a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh", "blink_l": "blinkLeft", "blink_r": "blinkRight"},
    **{"joy": "happy", "sorrow": "sad", "fun": "relaxed"},
    **{f"look{way.lower()}": f"look{way}" for way in ("Up", "Down", "Left", "Right")},
}


def _extensions(document: Document) -> tuple[Json, Json]:
    extensions = document.json.get("extensions", {})
    return extensions.get("VRM", {}), extensions.get("VRMC_vrm", {})


def _animation(document: Document) -> Json:
    extension: Json = document.json.get("extensions", {}).get("VRMC_vrm_animation", {})
    return extension


def faces_back(document: Document) -> bool:
    old, new = _extensions(document)
    return bool(old and not new)


def licence(document: Document) -> str:
    old, new = (each.get("meta", {}) for each in _extensions(document))
    named = old.get("licenseName")
    return str(new.get("licenseUrl") or (named != "Other" and named) or old.get("otherLicenseUrl") or "")


def humanoid(document: Document) -> dict[str, int]:
    """The file's node for each role, under VRM 1's names."""
    old, new = _extensions(document)
    roles: dict[str, int] = {}
    for bone in old.get("humanoid", {}).get("humanBones", []):
        side, thumb, part = bone.get("bone", "").partition("Thumb")
        roles[side + _VRM0_THUMBS.get(thumb + part, thumb + part)] = bone.get("node", -1)
    bones = (new or _animation(document)).get("humanoid", {}).get("humanBones", {})
    return roles | {role: bone.get("node", -1) for role, bone in bones.items()}


def expression_nodes(document: Document) -> dict[str, int]:
    """The node that stands for each expression in a VRM animation."""
    expressions = _animation(document).get("expressions", {})
    named = expressions.get("custom", {}) | expressions.get("preset", {})
    return {name: spec.get("node", -1) for name, spec in named.items()}


def gaze_node(document: Document) -> int:
    """The node whose local rotation is the gaze in a VRM animation, or -1."""
    return int(_animation(document).get("lookAt", {}).get("node", -1))


def expression_binds(document: Document) -> Iterator[tuple[str, object, object, float]]:
    """Each expression's name, under VRM 1's names, with a mesh, a morph target of it, and that target's weight."""
    old, new = _extensions(document)
    for group in old.get("blendShapeMaster", {}).get("blendShapeGroups", []):
        preset = str(group.get("presetName", "unknown")).lower()
        name = str(group.get("name", "")) if preset == "unknown" else _VRM0_PRESETS.get(preset, preset)
        for bind in group.get("binds", []):
            yield name, bind.get("mesh"), bind.get("index"), float(bind.get("weight", 100)) / 100
    expressions = new.get("expressions", {})
    for name, spec in (expressions.get("custom", {}) | expressions.get("preset", {})).items():
        for bind in spec.get("morphTargetBinds", []):
            mesh = document.item("nodes", bind.get("node")).get("mesh")
            yield name, mesh, bind.get("index"), float(bind.get("weight", 1))
