"""A batch from start to end. Each scene is performed once for each take, and its shots are then written in parallel.

Only this process writes. Each job's files are drafted in the cache's folder and then moved into place, and its record
comes last, so a run that is killed leaves whole files and takes up where it stopped.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from animatricks import files
from animatricks.batch import work
from animatricks.batch.cache import FOLDER, Cache, key_of, tool_digest
from animatricks.batch.jobs import WHOLE, Job, Request, Status, check_request, output_path, scene_names
from animatricks.batch.workers import Workers, dask_workers, local_workers
from animatricks.errors import AnimatricksError, InputError, suggest, unexpected

MANIFEST, FORMAT = "manifest.json", 1
_SAVING = 2.0  # seconds between manifests while the batch runs

Progress = Callable[[int, int], None]  # jobs that have ended, and jobs known so far
_Unit = tuple[Path, int | None]  # a scene and a take


class _Undone(NamedTuple):
    job: Job
    path: str  # of its main file, from the batch's folder
    key: str  # of its record in the cache


@dataclass(frozen=True)
class _Task:
    work: tuple[Any, ...]  # a function and its arguments
    then: Callable[[Any], None]
    failed: Callable[[str], None]


def run_batch(request: Request, processes: int, scheduler: str | None, progress: Progress) -> list[Job]:
    """Gives every job, as the manifest lists it. One that fails does not stop the rest."""
    request = replace(request, scenes=tuple({x.resolve(): x for x in reversed(request.scenes)}.values())[::-1])
    check_request(request)
    with ExitStack() as stack:
        workers = stack.enter_context(dask_workers(scheduler) if scheduler else local_workers(processes))
        stack.enter_context(_to_ourselves(request.folder))
        batch = _Batch(request)
        try:
            batch.run(workers, progress)
        finally:
            batch.save()
    return batch.jobs


@contextmanager
def _to_ourselves(folder: Path) -> Iterator[None]:
    drafts, lock = Cache(folder).drafts, FileLock(folder / FOLDER / "running")
    try:
        drafts.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
        shutil.rmtree(drafts, ignore_errors=True)  # what a killed run left
        drafts.mkdir(exist_ok=True)
    except Timeout:
        raise InputError(f"another batch is writing to {folder}", "Wait for it, or choose another folder.") from None
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}", "Choose another folder.") from None
    try:
        yield
    finally:
        lock.release()


class _Batch:
    def __init__(self, request: Request) -> None:
        self._asked, self._request = request, replace(request, folder=request.folder.absolute())
        self._cache, self._tool, self._names = Cache(request.folder), tool_digest(), scene_names(request.scenes)
        units = [(scene, take) for scene in request.scenes for take in request.takes]
        # Until a scene has been read, its shots are not known.
        self._jobs = {unit: [Job(str(unit[0]), None, unit[1], each) for each in request.formats] for unit in units}
        self._waiting = deque[_Task]()

    @property
    def jobs(self) -> list[Job]:
        return [job for own in self._jobs.values() for job in own]

    def save(self) -> None:
        lines = ",\n".join("  " + json.dumps(asdict(job), ensure_ascii=False) for job in self.jobs)
        text = f'{{"format": {FORMAT}, "jobs": [\n{lines}]}}\n'.encode(errors="backslashreplace")
        files.write_files({self._request.folder / MANIFEST: text}, self._cache.drafts)

    def run(self, workers: Workers, progress: Progress) -> None:
        for unit in self._jobs:
            record = self._cache.scene(self._key(unit))
            if record is None or self._expand(unit, work.Performed(**record)):
                task = (work.perform_scene, unit[0].absolute(), unit[1], self._request, self._tool)
                self._waiting.append(_Task(task, partial(self._performed, unit), partial(self._fail_scene, unit)))
        running: dict[Future[Any], _Task] = {}
        saved = -_SAVING
        while self._waiting or running:
            if monotonic() > saved + _SAVING:
                with suppress(InputError):  # a full disk fails its jobs, and is reported by the last save
                    self.save()
                saved = monotonic()
            jobs = self.jobs
            progress(sum(job.status != "waiting" for job in jobs), len(jobs))
            for _ in range(min(workers.count() - len(running), len(self._waiting))):
                task_now = self._waiting.popleft()
                running[workers.submit(*task_now.work)] = task_now
            for future in wait(running, _SAVING, FIRST_COMPLETED).done:
                _finish(running.pop(future), future)

    def _key(self, unit: _Unit) -> str:
        request = self._request
        return key_of(str(unit[0].absolute()), unit[1], request.baking, request.allow_outside_files, self._tool)

    def _fail_scene(self, unit: _Unit, error: str) -> None:
        _fail([job for job in self._jobs[unit] if job.status == "waiting"], error)

    def _performed(self, unit: _Unit, performed: work.Performed) -> None:
        for name, jobs in reversed(self._expand(unit, performed).items()):
            task = (work.encode_shot, performed.shots[name], [x.path for x in jobs], self._request, self._tool)
            # Before other scenes, so that few shots are held in memory.
            self._waiting.appendleft(_Task(task, partial(self._encoded, jobs), partial(_fail, [x.job for x in jobs])))
        if not performed.error:
            with suppress(InputError):  # it only saves time
                self._cache.store(self._key(unit), asdict(replace(performed, shots={})))

    def _expand(self, unit: _Unit, performed: work.Performed) -> dict[str, list[_Undone]]:
        """Lists the scene's jobs. Gives those that are not done, by shot."""
        (scene, _), request, error = unit, self._request, performed.error
        names = dict(zip(performed.digests, files.file_names(name or WHOLE for name in performed.digests)))
        patterns = [pattern.casefold() for pattern in request.shots] or ["*"]
        wanted = [x for x in names if any(x.casefold() == y or fnmatchcase(x.casefold(), y) for y in patterns)]
        if not wanted and not error and len(request.scenes) == 1:
            error = f"no shot is called '{request.shots[0]}'\n  {suggest(request.shots[0], filter(None, names))}"
        if len(wanted) > 1 and "{shot" not in request.template:
            error = error or "its shots would all have the same name\n  Put {shot} in the template."
        home = scene.absolute().parent
        inputs = {Path(os.path.relpath(x, home)).as_posix(): digest for x, digest in performed.read.items() if digest}
        self._jobs[unit], undone = [], dict[str, list[_Undone]]()
        for name, format in ((x, y) for x in wanted or [""] * bool(error) for y in request.formats):
            job = Job(str(scene), name or None, performed.take, format, inputs=inputs, warnings=performed.warnings)
            self._jobs[unit].append(job)
            if error:
                _fail([job], error)
                continue
            path = output_path(request, self._names[scene], names[name], performed.take or 1, format)
            key = key_of(performed.digests[name], path, request.export, request.check, self._tool)
            if record := self._cache.job(key):
                _succeed(job, "cached", record)
            else:
                undone.setdefault(name, []).append(_Undone(job, path, key))
        return undone

    def _encoded(self, jobs: list[_Undone], results: list[work.Encoded]) -> None:
        taken = {MANIFEST, *(path.casefold() for job in self.jobs for path in job.outputs)}
        for (job, _, key), result in zip(jobs, results):
            outputs = {path: hashlib.sha256(data).hexdigest() for path, data in result.contents.items()}
            record = {"outputs": outputs, "check": result.check, "warnings": result.warnings}
            try:
                if result.error:
                    raise AnimatricksError(result.error)
                if clash := next((path for path in outputs if path.casefold() in taken), None):
                    raise InputError(f"{clash} is another's file too", "Use a template that tells them apart.")
                contents = {self._asked.folder / path: data for path, data in result.contents.items()}
                files.write_files(contents, self._cache.drafts)
            except AnimatricksError as error:
                _fail([job], str(error))
                continue
            _succeed(job, "done", record)
            with suppress(InputError):
                self._cache.store(key, record)


def _finish(task: _Task, future: Future[Any]) -> None:
    try:
        result = future.result()
    except Exception as error:  # the worker itself failed, or was lost
        task.failed(str(error if isinstance(error, AnimatricksError) else unexpected(error)))
    else:
        task.then(result)


def _fail(jobs: list[Job], error: str) -> None:
    for job in jobs:
        job.status, job.error = "failed", error


def _succeed(job: Job, status: Status, record: dict[str, Any]) -> None:
    job.status, job.outputs, job.check = status, list(record["outputs"]), record["check"]
    job.warnings = [*job.warnings, *record["warnings"]]
