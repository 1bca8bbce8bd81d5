"""Runs the yardstick, unchanged, with one numpy call made quicker: `python judging.py SCRIPT ARGUMENTS...`.

A quarter of its time goes on `np.unique` of rows of whole numbers, which numpy sorts as records. As one number each
they sort many times faster, to the same result. That is what keeps CI under half an hour.
"""

import runpy
import sys
from pathlib import Path

import numpy as np

_unique, _SPAN = np.unique, 2**20


def unique(rows, *arguments, **options):
    is_cells = not arguments and options == {"axis": 0, "return_inverse": True} and np.shape(rows)[1:] == (3,)
    if not (is_cells and len(rows) and np.abs(rows).max() < _SPAN / 2 and (rows == np.round(rows)).all()):
        return _unique(rows, *arguments, **options)
    keys = rows.astype(np.int64) @ np.array([_SPAN**2, _SPAN, 1])
    _, first, back = _unique(keys, return_index=True, return_inverse=True)
    return rows[first], back


if __name__ == "__main__":
    np.unique, sys.argv = unique, sys.argv[1:]
    sys.path[0] = str(Path(sys.argv[0]).parent)
    runpy.run_path(sys.argv[0], run_name="__main__")
