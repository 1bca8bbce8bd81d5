"""What a worker does. It reads the scene's files and writes none: results go back to the batch, as plain data."""

from __future__ import annotations

import pickle
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from animatricks.batch.cache import listing, tool_digest
from animatricks.batch.jobs import BatchRequest
from animatricks.core import files
from animatricks.core.errors import AnimatricksError, AnimatricksWarning, InputError, unexpected
from animatricks.core.layout import SUBFOLDERS
from animatricks.core.presets import preset_named

_ALONE = threading.Lock()  # warnings and caches belong to the process, and a dask worker may have threads


@dataclass
class JobOutcome:
    error: str | None = None
    warnings: list[str] = field(default_factory=list)


@dataclass
class Performed(JobOutcome):
    """A scene in one take. Shots are by name, with "" for the whole of a scene that has none."""

    take: int | None = None
    digests: dict[str, str] = field(default_factory=dict)
    shots: dict[str, bytes] = field(default_factory=dict)  # pickled, so that the batch can pass them on unopened
    read: files.Trace = field(default_factory=dict)
    libraries: dict[str, str] = field(default_factory=dict)
    clips: list[str] = field(default_factory=list)
    named: list[str] = field(default_factory=list)  # files that the scene names, though this take may not read them


@dataclass
class Encoded(JobOutcome):
    contents: dict[str, bytes] = field(default_factory=dict)  # by path
    check: dict[str, Any] | None = None


@contextmanager
def _attempt(outcome: JobOutcome, tool: str) -> Iterator[None]:
    with _ALONE, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", AnimatricksWarning)
        try:
            yield
            if tool != tool_digest():
                cause = "a worker has another version of animatricks or of its dependencies"
                raise InputError(cause, "Run the workers from the same environment as this command.")
        except Exception as error:
            outcome.error = str(error if isinstance(error, AnimatricksError) else unexpected(error))
    outcome.warnings = list(dict.fromkeys(str(x.message) for x in caught if issubclass(x.category, AnimatricksWarning)))


def inputs_of(path: Path, request: BatchRequest) -> list[str]:
    """The files that a scene is known to need before it is performed. Performing it reports its faults."""
    with _ALONE, suppress(Exception), warnings.catch_warnings(action="ignore"):
        from animatricks import pipeline

        return list(pipeline.load_scene(path, allow_outside_files=request.allow_outside_files).inputs)
    return []


def perform_scene(path: Path, take: int | None, request: BatchRequest, tool: str) -> Performed:
    result = Performed(take=take)
    with _attempt(result, tool), files.tracing() as read:
        from animatricks import pipeline
        from animatricks.batch.digest import Digests
        from animatricks.library.assets import forget_models
        from animatricks.pipeline import Choices, cast, cut, whole_shot

        forget_models()
        scene = pipeline.load_scene(path, allow_outside_files=request.allow_outside_files)
        result.named = sorted(scene.inputs)
        result.digests = dict.fromkeys(scene.shots, "")  # so that each is listed, even if the scene fails
        rate = preset_named(request.export.get("preset")).rate(scene.fps)
        choices = Choices(take=take, **request.baking)
        casting = cast(scene, replace(choices, fps=rate) if choices.fps is None and rate != scene.fps else choices)
        whole, digests = whole_shot(scene, casting), Digests()
        for name in scene.shots or [""]:
            shot = cut(whole, scene, scene.shots[name]) if scene.shots else whole
            result.digests[name], result.shots[name] = digests.of(shot), pickle.dumps(shot, pickle.HIGHEST_PROTOCOL)
        stock, *own = scene.library.folders
        result.take, result.clips = casting.take, sorted(casting.staged.clips)
        result.libraries = {str(folder): listing(folder, result.clips) for folder in own}
        parts = [stock / name for name in SUBFOLDERS]  # the tool's own digest has these
        result.read = {file: x for file, x in sorted(read.items()) if not any(map(Path(file).is_relative_to, parts))}
    return result


def encode_shot(pickled: bytes, paths: list[str], request: BatchRequest, tool: str) -> list[Encoded]:
    """The shot as each of these files. It is checked once."""
    results, report = [Encoded() for _ in paths], None
    for result, path in zip(results, paths):
        with _attempt(result, tool):
            from animatricks import formats
            from animatricks.review import checks

            shot = pickle.loads(pickled)
            options = formats.ExportOptions(**request.export)
            options = replace(options, models=str(request.folder / request.export["models"]))
            contents = formats.encode_shot(shot, request.folder / path, options)
            result.contents = {x.relative_to(request.folder).as_posix(): data for x, data in contents.items()}
            if report is None:
                findings = (checks.check_shot if request.check == "full" else checks.quick_check)(shot)
                report = {"kind": request.check, "passed": not findings, "findings": [asdict(x) for x in findings]}
            result.check = report
    return results
