"""Where things lie in a library's folder. Nothing heavy is imported, so that a search can start at once."""

from __future__ import annotations

import os
from pathlib import Path

from animatricks.core.errors import InputError, Source

SUBFOLDERS = ("domains", "catalogue")
CLIP_SUFFIXES = (".bvh", ".glb", ".gltf", ".vrm", ".vrma", ".fbx")
ENTRY_SUFFIX = ".clip.yaml"
FIT_SUFFIX = ".fit.json"
CAPTURES = "catalogue/learnt/takes.npz"


def stock_folder() -> Path:
    """Inside the package when it is installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "stock" if (package / "stock").is_dir() else package.parent


def check_library_folder(folder: Path, source: Source | None = None) -> None:
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder}", "Check the path.", source)
    if not any((folder / name).is_dir() for name in SUBFOLDERS):
        remedy = "Name the folder above it." if folder.name in SUBFOLDERS else "Put its files in one of those."
        raise InputError(f"{folder} is not a library: it has no domains/ or catalogue/ folder", remedy, source)


def check_destination(folder: Path) -> None:
    """It need not be a library yet."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a library", "Name a folder.")
    if folder.name in SUBFOLDERS and not any((folder / each).is_dir() for each in SUBFOLDERS):
        raise InputError(f"{folder} is a part of a library", "Name the folder above it.")


def entry_name(file_name: str) -> str | None:
    """The clip that a `NAME.clip.yaml` file holds."""
    return file_name[: -len(ENTRY_SUFFIX)] if file_name.lower().endswith(ENTRY_SUFFIX) else None


def files_below(folder: Path) -> list[str]:
    """Sorted, through links, and without the hidden files that editors and archives leave."""
    files: list[str] = []
    seen: set[Path] = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        real = Path(parent).resolve()
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        files += [parent + os.sep + name for name in names if not name.startswith(".")]
    return sorted(files, key=lambda file: file.replace(os.sep, "\0"))
