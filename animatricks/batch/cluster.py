"""Workers on a dask scheduler. Dask itself runs again what a dead worker had."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any

from animatricks.batch.workers import Workers
from animatricks.core import files
from animatricks.core.errors import AnimatricksError, InputError, Source, extra_remedy, warn
from animatricks.core.shell import shell_line

_CONNECTING, _ANSWERING = 10, 60  # seconds; a busy scheduler may be slow to answer
_START_ONE = "Start one with `dask scheduler`, and give the address that it prints."


@contextmanager
def dask_workers(scheduler: str, patience: float) -> Iterator[Workers]:
    """`scheduler` is an address or a scheduler's file. `patience` is the seconds for which it may have no workers."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs dask.distributed", extra_remedy("cluster")) from None
    address = _address_in(Path(scheduler)) if scheduler.endswith(".json") else scheduler
    with _without_dask_logs():
        try:
            client = Client(address, timeout=_CONNECTING, set_as_default=False)  # type: ignore[no-untyped-call]
        except Exception as error:  # its class depends on what is there instead
            reason = str(error).partition("\n")[0] or type(error).__name__
            raise InputError(f"no dask scheduler answers at {address}: {reason}", _START_ONE) from None
        cluster = _Cluster(client, address, patience)
        try:
            yield Workers(cluster.submit, cluster.count)
        except CancelledError:  # as every future is when the connection breaks
            raise cluster.lost() from None
        finally:
            with suppress(OSError, CancelledError):
                client.close(timeout=2)  # type: ignore[no-untyped-call]


class _Cluster:
    def __init__(self, client: Any, address: str, patience: float) -> None:
        self._client, self._address, self._patience = client, address, patience
        self._executor = client.get_executor(pure=False)
        self._empty_since: float | None = None

    def lost(self) -> AnimatricksError:
        remedy = "Start it again and repeat the command: the jobs that are done are kept."
        return AnimatricksError(f"the dask scheduler at {self._address} has stopped answering", remedy)

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        try:
            future: Future[Any] = self._executor.submit(function, *arguments)
        except Exception:
            if self._client.status == "running":
                raise
            raise self.lost() from None
        return future

    def count(self) -> int:
        """At least 1, since a cluster that scales itself starts workers only once it has work."""
        try:
            count = len(self._client.nthreads(callback_timeout=_ANSWERING))
        except Exception:  # its class depends on how far the client has closed
            raise self.lost() from None
        empty = f"the dask scheduler at {self._address} has no workers"
        start = f"Start some with: {shell_line('dask', 'worker', self._address)}"
        if count:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = monotonic()
            warn(f"{empty}; waiting up to {self._patience:g} s for one. {start}")
        elif monotonic() - self._empty_since >= self._patience:
            remedy = f"{start}\n  If they are in a queue, wait longer with --worker-timeout."
            raise AnimatricksError(f"{empty}, and none came in {self._patience:g} s", remedy)
        return max(count, 1)


def _address_in(path: Path) -> str:
    """Dask would wait for ever for a file that is missing, and start a cluster of its own if one names no address."""
    remedy = "Start `dask scheduler --scheduler-file` first."
    if not path.is_file():
        raise InputError(f"there is no scheduler's file {path}", remedy)
    with suppress(ValueError):
        match json.loads(files.read_text(path)):
            case {"address": str(address)} if address:
                return address
    raise InputError("this file names no dask scheduler", remedy, Source(str(path)))


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Dask logs a traceback for each connection that breaks."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client", "tornado.application")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels):
            logger.setLevel(level)
