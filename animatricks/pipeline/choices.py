"""What may be chosen when a scene is baked, and the checks on it."""

from __future__ import annotations

from dataclasses import dataclass

from animatricks.core.errors import InputError
from animatricks.scene import exact_fps

MOST_TAKES = 1000


@dataclass(frozen=True)
class Choices:
    """What is None is as the lock has it, or else as the scene does."""

    seed: int | None = None
    take: int | None = None
    fps: float | None = None
    allow_python: bool = False
    unlocked: bool = False  # whether to bake as if there were no lock

    def __post_init__(self) -> None:
        if self.take is not None:
            check_take(self.take)
        checked_fps(self.fps)


def check_take(take: int) -> None:
    if not 1 <= take <= MOST_TAKES:
        raise InputError(f"there is no take {take}", f"Takes count from 1 to {MOST_TAKES}.")


def checked_fps(fps: float | None) -> float | None:
    """The exact rate that it stands for."""
    if fps is not None and not 1 <= fps <= 1000:
        raise InputError(f"{fps:g} is no frame rate", "Give one from 1 to 1000, such as 24 or 29.97.")
    return None if fps is None else exact_fps(fps)
