"""Workers that give futures, and those that are processes of this machine."""

from __future__ import annotations

import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from animatricks.core.errors import AnimatricksError
from animatricks.core.process import tune_process

_TRIES = 2


@dataclass(frozen=True)
class Workers:
    submit: Callable[..., Future[Any]]
    count: Callable[[], int]


def _start_process() -> None:
    """It leaves Ctrl-C to the batch, and ends when that does, however that ends."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_process()
    threading.Thread(target=end_with_parent, daemon=True).start()


def _process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_process)


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    """Each process is a pool of its own, so that one's death is no concern of the others' jobs.

    No library's pool does that. A death fails every job in loky's, and in Pebble's it breaks the pool if the worker was
    idle, and hangs the others if it was sending its result.
    """
    idle: queue.LifoQueue[ProcessPoolExecutor] = queue.LifoQueue()  # the latest used has its imports done
    for _ in range(count):
        idle.put(_process())
    closing = threading.Event()

    def run(function: Callable[..., Any], *arguments: object) -> Any:
        process = idle.get()
        try:
            for _ in range(_TRIES):
                try:
                    return None if closing.is_set() else process.submit(function, *arguments).result()
                except BrokenProcessPool:
                    process = _process()
        finally:
            idle.put(process)
        raise AnimatricksError(f"its worker died, {_TRIES} times", "If memory ran out, use fewer with -j.")

    others = set(multiprocessing.active_children())
    with ThreadPoolExecutor(count) as threads:
        try:
            yield Workers(lambda *work: threads.submit(run, *work), lambda: count)
        except BaseException:
            closing.set()
            for child in set(multiprocessing.active_children()) - others:
                child.kill()
            raise
    while not idle.empty():
        idle.get().shutdown()
