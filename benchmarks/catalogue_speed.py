"""How a word search and `catalogue add` grow with a library. Each is the whole command, by the clock.

    python benchmarks/catalogue_speed.py cmu_index.tsv short_take.bvh

The search's peer is `grep -ril` over the same entries. Adding is its own peer, at other sizes: the take is written
out again and again at slightly different rates, so that no two files are the same.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from search import write_library

CATALOGUE = [sys.executable, "-m", "animatricks", "catalogue"]
ENTRIES, SIZES = 10_000, (100, 300, 900)


def seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def searching(table: Path, library: Path) -> None:
    write_library(table, library, ENTRIES)
    find = [*CATALOGUE, "find", "walk slowly and turn", "--in", library]
    print(f"{ENTRIES} entries: the first search, which makes the index, {seconds(*find, '--words'):.1f} s")
    print(f"  by words {min(seconds(*find, '--words') for _ in range(3)):.2f} s", end="")
    print(f", grep {min(seconds('grep', '-ril', 'walk', library / 'catalogue') for _ in range(3)):.2f} s")
    print(f"  with meaning: first {seconds(*find):.1f} s, then {min(seconds(*find) for _ in range(3)):.2f} s")


def adding(take: Path, folder: Path) -> None:
    text = take.read_text("utf-8")
    for size in SIZES:
        (takes := folder / f"takes{size}").mkdir()
        for number in range(size):
            rate = f"Frame Time: {1 / 120 + number * 1e-6:.8f}"
            (takes / f"take{number}.bvh").write_text(re.sub(r"Frame Time:\s*\S+", rate, text), "utf-8")
        took = seconds(*CATALOGUE, "add", takes, "--to", folder / f"library{size}")
        print(f"adding {size} takes: {took:.1f} s, {1000 * took / size:.0f} ms each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("take", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        searching(arguments.table, Path(folder) / "large")
        adding(arguments.take, Path(folder))


if __name__ == "__main__":
    main()
