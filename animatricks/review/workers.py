"""Drawing on several cores. Threads gain nothing here: the arrays are too small to free the interpreter for long."""

from __future__ import annotations

import multiprocessing
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from itertools import tee

from PIL import Image

from animatricks.review.camera import OrbitCamera
from animatricks.review.shading import picture
from animatricks.review.stage import Stage


@dataclass(frozen=True)
class FrameTask:
    index: int  # into the stage's frames
    views: list[tuple[OrbitCamera, list[int]]]  # each with the entities that it leaves out
    draft: bool


def draw(stage: Stage, job: FrameTask) -> list[Image.Image]:
    instant = stage.at(job.index)
    return [picture(instant.without(left_out), camera, job.draft) for camera, left_out in job.views]


def draw_all(stage: Stage, jobs: Iterable[FrameTask], processes: int) -> Iterator[list[Image.Image]]:
    """In order. If a worker dies, as when memory runs out, this process draws the rest alone."""
    sent, left = tee(jobs)
    if processes > 1:
        with suppress(BrokenProcessPool):
            for pictures in _draw_apart(stage, sent, processes):
                next(left)
                yield pictures
    yield from (draw(stage, job) for job in left)


def _draw_apart(stage: Stage, jobs: Iterable[FrameTask], processes: int) -> Iterator[list[Image.Image]]:
    """Never more than a few ahead of the caller."""
    ahead: deque[Future[list[Image.Image]]] = deque()
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start_worker, (stage,)) as pool:
        for job in jobs:
            ahead.append(pool.submit(_work, job))
            if len(ahead) > 2 * processes:
                yield ahead.popleft().result()
        yield from (each.result() for each in ahead)


_worker_stage: Stage


def _start_worker(stage: Stage) -> None:
    global _worker_stage
    _worker_stage = stage
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it


def _work(job: FrameTask) -> list[Image.Image]:
    return draw(_worker_stage, job)
