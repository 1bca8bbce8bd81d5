"""Where work runs: in processes of this machine, or on a dask scheduler. Both give futures."""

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

from animatricks.errors import AnimatricksError, InputError, extra_remedy
from animatricks.tuning import tune_process

_TRIES = 2
_CONNECTING = 10  # seconds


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
    """Each process is a pool of its own, so that one's death is no concern of the others' jobs."""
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


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    """`address` may be a scheduler's file instead. Dask itself runs again what a dead worker had."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs dask.distributed", extra_remedy("cluster")) from None
    is_file = address.endswith(".json")
    if is_file and not os.path.isfile(address):  # noqa: PTH113
        raise InputError(f"there is no scheduler's file {address}", "Start `dask scheduler --scheduler-file` first.")
    try:
        place: dict[str, Any] = {"scheduler_file" if is_file else "address": address}
        client: Any = Client(timeout=_CONNECTING, set_as_default=False, **place)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        cause = f"no dask scheduler answers at {address}: {str(error).splitlines()[0]}"
        raise InputError(cause, "Start one with `dask scheduler`, and give the address that it prints.") from None
    with client:
        executor = client.get_executor(pure=False)
        yield Workers(executor.submit, lambda: max(len(client.nthreads()), 1))
