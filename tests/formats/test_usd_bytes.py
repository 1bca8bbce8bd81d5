"""USD orders some things by their addresses, which must not reach a file."""

import subprocess
import sys

from tests.support import PROJECT, installed

WRITE = """import hashlib, pathlib, random, sys
from animatricks import formats
from animatricks.core.model.shot import Shot
from tests.formats import tiny
import ctypes
if sys.platform == "linux":  # leave holes in the heap for USD's tokens to fall into
    c, pick = ctypes.CDLL(None), random.Random(0)
    c.malloc.restype, c.free.argtypes = ctypes.c_void_p, [ctypes.c_void_p]
    blocks = [c.malloc(pick.randrange(16, 200)) for _ in range(int(sys.argv[1]))]
    for block in pick.sample(blocks, len(blocks) // 2):
        c.free(block)
shot = Shot(24.0, 3, (tiny.dancer("ana", tiny.puppet(), 3),))
print([hashlib.sha256(data).hexdigest() for data in formats.encode_shot(shot, pathlib.Path("a.usdc")).values()])
"""


def test_a_crate_has_the_same_bytes_whatever_the_process_did_before():
    installed("pxr")
    runs = (subprocess.check_output([sys.executable, "-c", WRITE, x], cwd=PROJECT) for x in ("0", "150000"))
    assert len(set(runs)) == 1
