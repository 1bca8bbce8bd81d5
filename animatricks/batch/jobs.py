"""What a batch is asked for, the jobs that this comes to, and where their files go."""

from __future__ import annotations

import string
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from animatricks.core.errors import InputError, suggest, unknown_name
from animatricks.core.files import USD_MODELS, file_names

FORMATS = ("glb", "gltf", "fbx", "usd", "usda", "usdc", "usdz", "bvh")
TEMPLATE = "{scene}/{format}/{shot}_t{take:02}"
WHOLE = "all"  # in place of a shot's name, for a scene with none
_FIELDS = {"scene": "scene", "shot": "shot", "take": 1, "format": "glb"}

Status = Literal["waiting", "done", "cached", "failed", "kept"]


@dataclass(frozen=True)
class BatchRequest:
    scenes: tuple[Path, ...]
    folder: Path
    takes: tuple[int | None, ...] = (None,)  # None for the approved one, or take 1
    formats: tuple[str, ...] = ("glb",)
    shots: tuple[str, ...] = ()  # patterns of names; by default all
    template: str = TEMPLATE
    baking: dict[str, Any] = field(default_factory=dict)  # arguments of `pipeline.bake`
    export: dict[str, Any] = field(default_factory=dict)  # and of `pipeline.export`
    check: str = "quick"  # or full
    allow_outside_files: bool = False


@dataclass
class Job:
    """One line of the manifest. Paths are relative to the batch's folder, and inputs to the scene's."""

    scene: str
    shot: str | None
    take: int | None
    format: str
    status: Status = "waiting"
    outputs: list[str] = field(default_factory=list)
    inputs: dict[str, str] = field(default_factory=dict)  # with the SHA-256 of each
    check: dict[str, Any] | None = None
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    source: str = ""  # the scene's file, from the batch's folder
    name: str = ""  # what {scene} stands for
    files: dict[str, str | None] = field(default_factory=dict)  # its deliveries in any run, with the SHA-256 of each


def check_request(request: BatchRequest) -> None:
    """All that can be refused before any scene is read."""
    for name in request.formats:
        if name not in FORMATS:
            raise unknown_name("format", name, FORMATS)
    if request.folder.exists() and not request.folder.is_dir():
        raise InputError(f"{request.folder} is a file", "Name a folder for the batch.")
    example = "Write it like '{scene}/{shot}_t{take:02}'."
    try:
        named = {name for _, name, _, _ in string.Formatter().parse(request.template) if name is not None}
        if unknown := sorted(named - _FIELDS.keys()):
            raise InputError(f"the name's template has no field {{{unknown[0]}}}", suggest(unknown[0], _FIELDS))
        path = PurePosixPath(request.template.format(**_FIELDS).replace("\\", "/"))
    except (IndexError, KeyError, ValueError) as error:
        raise InputError(f"the name's template is broken: {error}", example) from None
    if not path.parts or path.is_absolute() or ":" in str(path) or any(part.startswith(".") for part in path.parts):
        raise InputError(f"'{request.template}' is not a visible path inside the batch's folder", example)
    for name, several in (("scene", request.scenes), ("take", request.takes), ("format", request.formats)):
        if len(several) > 1 and name not in named:
            cause = f"with several {name}s, '{request.template}' would give their files or timelines the same name"
            raise InputError(cause, f"Put {{{name}}} in it.")


def with_models_inside(request: BatchRequest) -> BatchRequest:
    """With `models`, where USD shots share theirs, as a path from the batch's folder."""
    folder = request.folder.resolve()
    models = Path(request.export.get("models") or folder / USD_MODELS)
    if not (place := models.parent.resolve() / models.name).is_relative_to(folder) or ".." in place.parts:
        remedy = f"Name a folder such as {request.folder / USD_MODELS}."
        raise InputError(f"a batch keeps its models in its own folder, and {models} is outside it", remedy)
    return replace(request, export=request.export | {"models": place.relative_to(folder).as_posix()})


def scene_names(scenes: tuple[Path, ...]) -> dict[Path, str]:
    """Two of one name are told apart by their folders."""
    stems = [scene.stem.casefold() for scene in scenes]
    names = (x.stem if stems.count(x.stem.casefold()) == 1 else f"{x.resolve().parent.name}_{x.stem}" for x in scenes)
    return dict(zip(scenes, file_names(names)))


def output_path(request: BatchRequest, scene: str, shot: str, take: int, format: str) -> str:
    return request.template.format(scene=scene, shot=shot, take=take, format=format).replace("\\", "/") + f".{format}"
