"""An FBX file under construction: its settings, its objects and their connections, and its one take."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from animatricks.core.maths import Array
from animatricks.formats.fbx.records import CREATED, FILE_ID, VERSION, FbxRecord, encode
from animatricks.formats.keys import stays_at

_TICKS = 46_186_158_000  # a second
_TIME_MODES = {120: 1, 100: 2, 60: 3, 50: 4, 48: 5, 30: 6, 29.97: 9, 25: 10, 24: 11, 23.976: 13, 59.94: 17}
_CUSTOM_RATE = 14
_LINEAR, _CONSTANT = 0x104, 0x2  # a key's flags
_CLASSES = {"AnimationStack": "AnimStack", "AnimationLayer": "AnimLayer", "AnimationCurveNode": "AnimCurveNode"}
_CLASSES |= {"AnimationCurve": "AnimCurve", "Cluster": "SubDeformer", "BlendShapeChannel": "SubDeformer"}
_AXES = {"UpAxis": 1, "FrontAxis": 2, "CoordAxis": 0, "OriginalUpAxis": 1}  # Y up, facing +Z, right-handed


def columns_first(matrix: Array) -> Array:
    return np.asarray(matrix.T.ravel(), np.float64)


def printable(name: str) -> str:
    """A name ends at a zero byte, and "::" would be taken for the end of a class's name."""
    return re.sub(r"[\x00-\x1f\ud800-\udfff]|(?<=:):", "_", name)


def _label(name: str, kind: str, subtype: str) -> str:
    return f"{printable(name)}\0\1{_CLASSES.get(subtype, _CLASSES.get(kind, kind))}"


class Document:
    def __init__(self, fps: float, start_frame: int, frames: int, per_metre: float) -> None:
        self._fps, self._centimetres = fps, 100 / per_metre
        self._ticks = np.round((start_frame + np.arange(frames)) * (_TICKS / fps)).astype(np.int64)
        self._objects, self._connections = FbxRecord("Objects"), FbxRecord("Connections")
        stack = self.add("AnimationStack", "shot")
        stack.properties(*self._span("LocalStart", "LocalStop"), *self._span("ReferenceStart", "ReferenceStop"))
        self._layer = self.add("AnimationLayer", "shot")
        self.connect(self._layer, stack)

    def add(self, kind: str, name: str, subtype: str = "") -> FbxRecord:
        identity = np.int64(1_000_000 + len(self._objects.children))
        return self._objects.add(kind, identity, _label(name, kind, subtype), subtype)

    def rename(self, record: FbxRecord, name: str) -> None:
        identity, _, subtype = record.values
        record.values = identity, _label(name, record.name, subtype), subtype

    def connect(self, child: FbxRecord, parent: FbxRecord | None, *prop: str) -> None:
        """To an object, one of its properties, or the scene for None."""
        target = parent.values[0] if parent else np.int64(0)
        self._connections.add("C", "OP" if prop else "OO", child.values[0], target, *prop)

    def animate(
        self,
        target: FbxRecord,
        prop: str,
        parts: Sequence[str],
        values: Array,
        frames: Array | None,
        stepped: bool = False,
    ) -> None:
        """`values` is (parts, all frames), or (parts, 1) if constant. `frames` are those to key, by default all."""
        node = self.add(
            "AnimationCurveNode", {"Lcl Translation": "T", "Lcl Rotation": "R", "Lcl Scaling": "S"}.get(prop, prop)
        )
        node.properties(*((f"d|{part}", "Number", "", "A", float(row[0])) for part, row in zip(parts, values)))
        self.connect(node, self._layer)
        self.connect(node, target, prop)
        whole = np.broadcast_to(values, (len(parts), len(self._ticks)))
        for part, row in zip(parts, whole):
            keys = np.arange(len(row)) if frames is None else frames
            keys = np.unique(keys[[0, -1]]) if stays_at(row[None], row[:1]) else keys
            curve = self.add("AnimationCurve", "").fields(
                Default=float(row[0]),
                KeyVer=4008,
                KeyTime=self._ticks[keys],
                KeyValueFloat=row[keys].astype(np.float32),
                KeyAttrFlags=np.array([_CONSTANT if stepped else _LINEAR], np.int32),
                KeyAttrDataFloat=np.zeros(4, np.float32),
                KeyAttrRefCount=np.array([len(keys)], np.int32),
            )
            self.connect(curve, node, f"d|{part}")

    def encode(self) -> bytes:
        header = FbxRecord("FBXHeaderExtension").fields(FBXHeaderVersion=1003, FBXVersion=VERSION, EncryptionType=0)
        stamp = header.add("CreationTimeStamp").fields(Version=1000, Year=1970, Month=1, Day=1)
        stamp.fields(Hour=10, Minute=0, Second=0, Millisecond=0)
        header.fields(Creator="animatricks")
        documents = FbxRecord("Documents").fields(Count=1)
        documents.add("Document", np.int64(1), "Scene", "Scene").properties(
            ("SourceObject", "object", "", ""), ("ActiveAnimStackName", "KString", "", "", "shot")
        ).fields(RootNode=np.int64(0))
        counts = Counter(["GlobalSettings", *(each.name for each in self._objects.children)])
        definitions = FbxRecord("Definitions").fields(Version=100, Count=counts.total())
        for kind, count in counts.items():
            definitions.add("ObjectType", kind).fields(Count=count)
        takes = FbxRecord("Takes").fields(Current="shot")
        take = takes.add("Take", "shot").fields(FileName="shot.tak")
        for name in ("LocalTime", "ReferenceTime"):
            take.add(name, self._ticks[0], self._ticks[-1])
        identity = FbxRecord("").fields(FileId=FILE_ID, CreationTime=CREATED, Creator="animatricks").children
        contents = [documents, FbxRecord("References"), definitions, self._objects, self._connections, takes]
        return encode([header, *identity, self._settings(), *contents])

    def _settings(self) -> FbxRecord:
        axes = [(name + sign, 1 if sign else axis) for name, axis in _AXES.items() for sign in ("", "Sign")]
        return (
            FbxRecord("GlobalSettings")
            .fields(Version=1000)
            .properties(
                *((name, "int", "Integer", "", value) for name, value in axes),
                ("UnitScaleFactor", "double", "Number", "", self._centimetres),
                ("OriginalUnitScaleFactor", "double", "Number", "", self._centimetres),
                ("TimeMode", "enum", "", "", _TIME_MODES.get(round(self._fps, 3), _CUSTOM_RATE)),
                *self._span("TimeSpanStart", "TimeSpanStop"),
                ("CustomFrameRate", "double", "Number", "", float(self._fps)),
            )
        )

    def _span(self, start: str, stop: str) -> list[tuple[object, ...]]:
        return [(start, "KTime", "Time", "", self._ticks[0]), (stop, "KTime", "Time", "", self._ticks[-1])]
