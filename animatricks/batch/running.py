"""A batch from start to end. Each scene is performed once for each take, and its shots are then written in parallel.

Only this process writes. Each job's files are drafted in the cache's folder and then moved into place, and its record
comes last, so a run that is killed leaves whole files and takes up where it stopped.
"""

from __future__ import annotations

import hashlib
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from animatricks.batch import work
from animatricks.batch.cache import FOLDER, Cache, key_of, tool_digest
from animatricks.batch.cluster import dask_workers
from animatricks.batch.jobs import WHOLE, BatchRequest, Job, Status, check_request, output_path, with_models_inside
from animatricks.batch.manifest import MANIFEST, Manifest, own_files
from animatricks.batch.workers import Workers, local_workers
from animatricks.core import files
from animatricks.core.errors import AnimatricksError, InputError, suggest, unexpected
from animatricks.core.layout import files_below

_SAVING = 2.0  # seconds between manifests while the batch runs

Progress = Callable[[int, int], None]  # jobs that have ended, and jobs known so far
_Unit = tuple[Path, int | None]  # a scene and a take


class _Undone(NamedTuple):
    job: Job
    path: str  # of its main file, from the batch's folder
    key: str  # of its record in the cache


@dataclass(frozen=True)
class _QueuedWork:
    work: tuple[Any, ...]  # a function and its arguments
    then: Callable[[Any], None]
    failed: Callable[[str], None] = lambda error: None


def run_batch(
    request: BatchRequest, processes: int, scheduler: str | None, progress: Progress, patience: float = 60
) -> list[Job]:
    """Gives the jobs of this run, as the manifest lists them. One that fails does not stop the rest."""
    request = replace(request, scenes=tuple({x.resolve(): x for x in reversed(request.scenes)}.values())[::-1])
    request = with_models_inside(request)
    check_request(request)
    with ExitStack() as stack:
        workers = stack.enter_context(dask_workers(scheduler, patience) if scheduler else local_workers(processes))
        stack.enter_context(_to_ourselves(request.folder))
        batch = _Batch(request)
        try:
            batch.run(workers, progress)
        finally:
            batch.save()
    return batch.jobs


@contextmanager
def _to_ourselves(folder: Path) -> Iterator[None]:
    with files.exclusive(folder / FOLDER / "running", folder, patience=0):
        with suppress(OSError):  # writing says what is wrong
            (drafts := Cache(folder).drafts).mkdir(exist_ok=True)
            for draft in drafts.glob(".*.part"):  # what a killed run left
                draft.unlink()
        yield


class _Batch:
    def __init__(self, request: BatchRequest) -> None:
        self._asked, self._request = request, replace(request, folder=request.folder.absolute())
        self._cache, self._tool = Cache(request.folder), tool_digest()
        self._manifest = Manifest(request.folder, request.scenes)
        units = [(scene, take) for scene in request.scenes for take in request.takes]
        # Until a scene has been read, its shots are not known.
        self._jobs = {unit: [self._job(unit[0], None, unit[1], each) for each in request.formats] for unit in units}
        self._waiting = deque[_QueuedWork]()
        self._played: dict[_Unit, _Unit] = {}  # for each take that was played, the first unit that gave it
        self._inputs = {str(scene) for scene in request.scenes}  # of every scene, since none may be written over

    @property
    def jobs(self) -> list[Job]:
        return [job for own in self._jobs.values() for job in own]

    def save(self) -> None:
        self._manifest.save(self.jobs, self._cache.drafts)

    def _job(self, scene: Path, shot: str | None, take: int | None, format: str) -> Job:
        return Job(
            str(scene), shot, take, format, source=self._manifest.sources[scene], name=self._manifest.names[scene]
        )

    def _runs_python(self, record: dict[str, Any]) -> bool:
        """A library's Python may import or read anything, so no record shows that its scene is unchanged."""
        paths = (x for folder in record["libraries"] for x in files_below(Path(folder, "domains")))
        return bool(self._request.baking.get("allow_python")) and any(x.lower().endswith(".py") for x in paths)

    def run(self, workers: Workers, progress: Progress) -> None:
        request, stale = self._request, []
        for unit in self._jobs:
            record = self._cache.scene(self._key(unit))
            if record is None or self._runs_python(record) or self._expand(unit, work.Performed(**record)):
                stale.append(unit)
        if len(request.scenes) > 1:  # so that one scene's files are not written over what a later one reads
            for scene in dict.fromkeys(scene for scene, _ in stale):
                self._waiting.append(_QueuedWork((work.inputs_of, scene.absolute(), request), self._inputs.update))
            self._work_off(workers, progress)
        for unit in stale:
            task = (work.perform_scene, unit[0].absolute(), unit[1], request, self._tool)
            self._waiting.append(_QueuedWork(task, partial(self._performed, unit), partial(self._fail_scene, unit)))
        self._work_off(workers, progress)

    def _work_off(self, workers: Workers, progress: Progress) -> None:
        running: dict[Future[Any], _QueuedWork] = {}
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
        baking = request.baking, request.export.get("preset")  # which may choose the rate
        return key_of(str(unit[0].absolute()), unit[1], baking, request.allow_outside_files, self._tool)

    def _fail_scene(self, unit: _Unit, error: str) -> None:
        _fail([job for job in self._jobs[unit] if job.status == "waiting"], error)

    def _performed(self, unit: _Unit, performed: work.Performed) -> None:
        for name, jobs in reversed(self._expand(unit, performed).items()):
            task = (work.encode_shot, performed.shots[name], [x.path for x in jobs], self._request, self._tool)
            # Before other scenes, so that few shots are held in memory.
            self._waiting.appendleft(
                _QueuedWork(task, partial(self._encoded, jobs), partial(_fail, [x.job for x in jobs]))
            )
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
        self._inputs.update(performed.read, performed.named)
        # A scene in which everyone is locked has one take, whichever are asked for.
        if not error and (first := self._played.setdefault((scene, performed.take), unit)) != unit:
            for job in self._jobs[first]:
                job.warnings = list(dict.fromkeys([*job.warnings, *performed.warnings]))
            self._jobs[unit] = []
            return {}
        home = scene.absolute().parent
        inputs = {Path(os.path.relpath(x, home)).as_posix(): digest for x, digest in performed.read.items() if digest}
        self._jobs[unit], undone = [], dict[str, list[_Undone]]()
        for name, format in ((x, y) for x in wanted or [""] * bool(error) for y in request.formats):
            job = self._job(scene, name or None, performed.take, format)
            job.inputs, job.warnings = inputs, performed.warnings
            self._jobs[unit].append(job)
            if error:
                _fail([job], error)
                continue
            path = output_path(request, job.name, names[name], performed.take or 1, format)
            key = key_of(performed.digests[name], path, request.export, request.check, self._tool)
            try:
                self._manifest.check_owner(job, path)
            except InputError as refusal:
                _fail([job], str(refusal))
                continue
            if record := self._cache.job(key):
                _succeed(job, "cached", record)
            else:
                undone.setdefault(name, []).append(_Undone(job, path, key))
        return undone

    def _encoded(self, jobs: list[_Undone], results: list[work.Encoded]) -> None:
        taken = {MANIFEST, *(path.casefold() for job in self.jobs for path in own_files(job.outputs))}
        for (job, _, key), result in zip(jobs, results):
            outputs = {path: hashlib.sha256(data).hexdigest() for path, data in result.contents.items()}
            record = {"outputs": outputs, "check": result.check, "warnings": result.warnings}
            try:
                if result.error:
                    raise AnimatricksError(result.error)
                if clash := next((path for path in outputs if path.casefold() in taken), None):
                    raise InputError(f"{clash} is another's file too", "Use a template that tells them apart.")
                self._deliver(job, result.contents)
            except AnimatricksError as error:
                _fail([job], str(error))
                continue
            _succeed(job, "done", record)
            with suppress(InputError):
                self._cache.store(key, record)

    def _deliver(self, job: Job, by_name: dict[str, bytes]) -> None:
        folder, manifest = self._asked.folder, self._manifest
        for name in own_files(by_name):
            manifest.check_owner(job, name)
        contents = files.still_to_write({folder / name: data for name, data in by_name.items()})
        permit = files.Permit(
            [folder / name for name in by_name if manifest.owns(name)], _is_baked, inputs=self._inputs
        )
        files.check_replaceable(contents, permit, contents)
        for name, data in by_name.items():
            if copy := manifest.keep_if_altered(name, data, permit):
                job.warnings = [
                    *job.warnings,
                    f"{folder / name} was altered after its delivery; that version is now {copy}",
                ]
        files.write_files(contents, permit, self._cache.drafts)


def _is_baked(path: Path) -> bool:
    from animatricks.formats import is_baked  # which is slow to import, and seldom needed here

    return is_baked(path)


def _finish(task: _QueuedWork, future: Future[Any]) -> None:
    try:
        result = future.result()
    except CancelledError:  # the scheduler was lost, which is no fault of the job
        raise
    except Exception as error:  # the worker itself failed, or was lost
        task.failed(str(error if isinstance(error, AnimatricksError) else unexpected(error)))
    else:
        task.then(result)


def _fail(jobs: list[Job], error: str) -> None:
    for job in jobs:
        job.status, job.error = "failed", error


def _succeed(job: Job, status: Status, record: dict[str, Any]) -> None:
    job.status, job.outputs, job.check = status, list(record["outputs"]), record["check"]
    job.files, job.warnings = dict(record["outputs"]), [*job.warnings, *record["warnings"]]
