"""The manifest: the jobs of this run, and all that earlier runs delivered to the same folder."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from animatricks.batch.jobs import Job, scene_names
from animatricks.core import files
from animatricks.core.errors import InputError, Source
from animatricks.core.limits import MOST_DATA

MANIFEST, FORMAT = "manifest.json", 1
_ALTERED = ".altered"  # beside the cache, which may be deleted


class Manifest:
    def __init__(self, folder: Path, scenes: Sequence[Path]) -> None:
        self._folder, self.path = folder, folder / MANIFEST
        self.sources = {scene: _path_from(folder, scene) for scene in scenes}
        earlier = _read(self.path) if os.path.lexists(self.path) else []
        files.check_replaceable([self.path], files.Permit(revised=[self.path]))
        present = {(scene.name, files.digest_of(scene)): source for scene, source in self.sources.items()}
        self._earlier = [job for job in (self._up_to_date(each, present) for each in earlier) if own_files(job.files)]
        self._owners = {path.casefold(): job for job in self._earlier for path in job.files}
        self.names = self._names(scenes)

    def _up_to_date(self, job: Job, present: dict[tuple[str, str | None], str]) -> Job:
        """With the files that are still there, and with its scene where that is now."""
        # A job with no `source` has its scene as it was typed, most likely here or beside the batch's folder.
        places = [self._folder / job.source] if job.source else [Path(job.scene), self._folder / ".." / job.scene]
        name = places[0].name
        source = next((_path_from(self._folder, place) for place in places if place.is_file()), None)
        source = source or present.get((name, job.inputs.get(name))) or job.source or job.scene
        held = {
            x: digest for x, digest in (dict.fromkeys(job.outputs) | job.files).items() if (self._folder / x).exists()
        }
        return replace(job, source=source, files=held, name=job.name or _name_in(job))

    def _names(self, scenes: Sequence[Path]) -> dict[Path, str]:
        """A scene keeps the name that it was delivered under. One whose name is another's has its folder's in front."""
        names = {job.source: job.name for job in self._earlier}
        for scene, usual in scene_names(tuple(scenes)).items():
            taken = {name.casefold() for name in names.values()}
            fuller = files.file_name(f"{scene.resolve().parent.name}_{scene.stem}")
            choices = chain([usual, fuller], (f"{fuller}_{number}" for number in count(2)))
            names.setdefault(self.sources[scene], next(x for x in choices if x.casefold() not in taken))
        return {scene: names[source] for scene, source in self.sources.items()}

    def check_owner(self, job: Job, path: str) -> None:
        """Refuses a path where something else was delivered."""
        owner = self._owners.get(path.casefold())
        if owner and owner.source != job.source:
            remedy = "Put {scene} in the template, choose another folder, or delete those files."
            raise InputError(f"{path} was delivered from another scene, {owner.scene}", remedy)

    def owns(self, path: str) -> bool:
        return path.casefold() in self._owners

    def keep_if_altered(self, path: str, replacement: bytes, permit: files.Permit) -> Path | None:
        """Copies aside a delivery that has been changed since, as by an animator's touches. Gives the copy."""
        file, owner = self._folder / path, self._owners.get(path.casefold())
        if owner is None or (digest := files.digest_of(file)) is None:
            return None
        delivered = owner.files.get(path)
        if digest in (delivered, hashlib.sha256(replacement).hexdigest()) or (not delivered and permit.wrote(file)):
            return None
        copy = self._folder / _ALTERED / digest[:12] / file.name
        try:
            copy.parent.mkdir(parents=True, exist_ok=True)
            return Path(shutil.copyfile(file, copy))
        except OSError as error:
            raise InputError(f"{file} was altered, and cannot be kept: {error.strerror}", "Move it away.") from None

    def jobs(self, latest: list[Job]) -> Iterator[Job]:
        """These, and then the earlier ones whose files they have not replaced."""
        delivered = {path for job in latest for path in own_files(job.files)}
        merged, kept = {_identity(job): job for job in latest}, []
        for job in self._earlier:
            if left := {path: digest for path, digest in job.files.items() if path not in delivered}:
                if again := merged.get(_identity(job)):
                    merged[_identity(job)] = replace(again, files=left | again.files)
                elif own_files(left):
                    kept.append(replace(job, status="kept", outputs=list(left), files=left, error=None))
        return chain(merged.values(), kept)

    def save(self, latest: list[Job], drafting: Path) -> None:
        lines = ",\n".join("  " + json.dumps(asdict(job), ensure_ascii=False) for job in self.jobs(latest))
        text = f'{{"format": {FORMAT}, "jobs": [\n{lines}]}}\n'.encode(errors="backslashreplace")
        files.write_files({self.path: text}, files.Permit(revised=[self.path]), drafting)


def own_files(paths: Iterable[str]) -> list[str]:
    """Without the models that USD shots share, which belong to every job that lists them."""
    return [path for path in paths if not files.is_content_name(path)]


def _identity(job: Job) -> tuple[object, ...]:
    return job.source, job.shot, job.take, job.format


def _path_from(folder: Path, scene: Path) -> str:
    """Relative, so that it holds when both are moved; between drives it cannot be."""
    try:
        return Path(os.path.relpath(scene.resolve(), folder.resolve())).as_posix()
    except ValueError:
        return scene.resolve().as_posix()


def _name_in(job: Job) -> str:
    """For a job with no `name`: the part of its path that is named after the scene."""
    stem = files.file_name(Path(job.scene).stem)
    parts = (part for path in job.outputs for part in path.split("/"))
    return next((part for part in parts if part.endswith(f"_{stem}")), stem)


def _read(path: Path) -> list[Job]:
    try:
        data: Any = json.loads(files.read_bytes(path, most=MOST_DATA))
        if data.keys() == {"format", "jobs"} and data["format"] == FORMAT:
            jobs = [Job(**each) for each in data["jobs"]]
            if all(
                isinstance(x, str) for job in jobs for x in (job.scene, job.source, *job.outputs, *job.files.keys())
            ):
                return jobs
    except (AttributeError, InputError, RecursionError, TypeError, ValueError):
        pass
    cause = "this is not a manifest that this version of animatricks wrote, so it is not replaced"
    raise InputError(cause, "Move it away, or choose another folder.", Source(str(path)))
