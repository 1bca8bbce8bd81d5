"""How much one model or clip may hold. Each size is checked from a header or a count, before the memory is taken."""

from __future__ import annotations

from pathlib import Path

from animatricks.core.errors import InputError, Source

LIMITS = {
    "bytes once decoded": 2_000_000_000,
    "nodes": 50_000,
    "levels of nodes": 500,
    "vertices": 20_000_000,  # counting each copy of a mesh
    "frames": 1_000_000,
    "seconds": 8_000,
    "frames of nodes": 10_000_000,  # frames times nodes
}
LARGEST = 1e12  # any number beyond this is damage, and would overflow when it is multiplied


def check_size(what: str, size: float, path: Path | str) -> None:
    if size > LIMITS[what]:
        cause = f"it needs {size:,.0f} {what}, and the limit is {LIMITS[what]:,}"
        raise InputError(cause, "Split it, or export less of it.", Source(str(path)))


def check_tree(parents: tuple[int, ...], path: Path | str) -> None:
    """`parents` come before their children."""
    check_size("nodes", len(parents), path)
    depths: list[int] = []
    for parent in parents:
        depths.append(1 + (depths[parent] if parent >= 0 else 0))
    check_size("levels of nodes", max(depths, default=0), path)


def check_frames(frames: float, nodes: int, path: Path | str) -> None:
    check_size("frames", frames, path)
    check_size("frames of nodes", frames * nodes, path)
