"""Settings for a process of our own: the command, and a batch's workers. A program that imports us keeps its own."""

from __future__ import annotations

import atexit
import ctypes
import gc
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from malloc.h


def tune_process() -> None:
    # Our arrays are too small for BLAS threads to repay their cost. It takes effect only before numpy loads.
    if not any(name in os.environ for name in _THREAD_SETTINGS):
        os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"))
    # Python's search for cycles costs a bake a tenth of its time, and so does glibc's handing back of large arrays.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)  # or it searches all that is left, several times over, as the process ends
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_TRIM_THRESHOLD, 2**28)
        set_option(_MMAP_THRESHOLD, 2**25)


@contextmanager
def quiet_libraries() -> Iterator[None]:
    """Silences their logs, and their warnings in the processes that this one starts, which report ours themselves."""
    level, had_setting = logging.root.manager.disable, "PYTHONWARNINGS" in os.environ
    logging.disable()
    os.environ.setdefault("PYTHONWARNINGS", "ignore")
    try:
        yield
    finally:
        logging.disable(level)
        if not had_setting:
            del os.environ["PYTHONWARNINGS"]
