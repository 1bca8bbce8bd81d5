"""The one error family: where it went wrong, why, and what to do about it."""

from __future__ import annotations

import difflib
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

_MOST_LISTED = 12


@dataclass(frozen=True)
class Source:
    """A place in a user's file. Lines and columns count from 1."""

    file: str
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)


class AnimatricksError(Exception):
    """Anything that the command line reports without a traceback."""

    exit_status = 2

    def __init__(self, cause: str, remedy: str = "", source: Source | None = None) -> None:
        super().__init__(cause, remedy, source)
        self.cause, self.remedy, self.source = cause, remedy, source

    def __str__(self) -> str:
        where = f"{self.source}: " if self.source else ""
        return where + self.cause + (f"\n  {self.remedy}" if self.remedy else "")


class InputError(AnimatricksError):
    """A file or an argument is wrong."""


class NoPlanError(AnimatricksError):
    """The input is well formed, but what it asks for cannot be done."""

    exit_status = 1


class AnimatricksWarning(UserWarning):
    """Something that the user should know about, though the work goes on."""


def warn(message: str, source: Source | None = None) -> None:
    warnings.warn(f"{source}: {message}" if source else message, AnimatricksWarning, stacklevel=2)


def suggest(name: str, valid: Iterable[str]) -> str:
    """A remedy that offers the valid names nearest to a wrong one, or lists them when none is near."""
    by_folded = {choice.casefold(): choice for choice in sorted(valid)}
    if near := difflib.get_close_matches(name.casefold(), by_folded, n=3, cutoff=0.6):
        return "Did you mean " + " or ".join(f"'{by_folded[choice]}'" for choice in near) + "?"
    if not by_folded:
        return "There are none to choose from."
    ranked = difflib.get_close_matches(name.casefold(), by_folded, n=_MOST_LISTED, cutoff=0)
    more = f" and {len(by_folded) - len(ranked)} more" if len(by_folded) > len(ranked) else ""
    return "Choose from: " + ", ".join(sorted(by_folded[choice] for choice in ranked)) + more + "."


def unknown_name(kind: str, name: str, valid: Iterable[str], source: Source | None = None) -> InputError:
    return InputError(f"unknown {kind} '{name}'", suggest(name, valid), source)


def extra_remedy(extra: str) -> str:
    return f"In the folder that animatricks was installed from, run: pip install '.[{extra}]'"


def unexpected(error: BaseException) -> AnimatricksError:
    """For a fault of our own."""
    return AnimatricksError("unexpected " + ": ".join([type(error).__name__, *str(error).strip().splitlines()[:1]]))
