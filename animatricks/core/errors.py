"""The one error family: where it went wrong, why, and what to do about it."""

from __future__ import annotations

import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from animatricks.core.shell import shell_line

_MOST_LISTED = 12
_MOST_SHOWN, _MOST_GATHERED = 10, 100  # errors
# Where the markers in pyproject.toml leave part of an extra out, so that installing it again would not help.
_EXTRA_LIMITS = {
    "physics": "MuJoCo is not built for Intel Macs or Windows on Arm.",
    "search": "It needs Python 3.14 or older, and 3.13 or older on an Intel Mac.",
    "usd": "It needs Python 3.14 or older, and is not built for Windows on Arm.",
}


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
    further: tuple[str, ...] = ()  # the messages of other errors that were found with it

    def __init__(self, cause: str, remedy: str = "", source: Source | None = None) -> None:
        super().__init__(cause, remedy, source)
        self.cause, self.remedy, self.source = cause, remedy, source

    def __str__(self) -> str:
        where = f"{self.source}: " if self.source else ""
        return "\n".join([where + self.cause + (f"\n  {self.remedy}" if self.remedy else ""), *self.further])


class InputError(AnimatricksError):
    """A file or an argument is wrong."""


class NoPlanError(AnimatricksError):
    """The input is well formed, but what it asks for cannot be done."""

    exit_status = 1


class Faults:
    """Gathers the errors of parts that can be checked apart, so that one run reports them together."""

    def __init__(self, found: Iterable[InputError] = ()) -> None:
        self.found = list(found)

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.add(error)

    def add(self, error: InputError) -> None:
        if len(self.found) >= _MOST_GATHERED:  # this is a report, on its way out
            raise error
        self.found.append(error)
        if len(self.found) >= _MOST_GATHERED:
            self.report()

    def report(self) -> None:
        """Raises the earliest, if there are any, with the others after it. A mistake that is repeated counts once."""
        alike: dict[tuple[str, str, str], dict[int, InputError]] = {}  # each by its line
        for error in self.found:
            place = error.source or Source("")
            alike.setdefault((place.file, error.cause, error.remedy), {}).setdefault(place.line or 0, error)
        files = [file for file, _, _ in alike]
        errors = []
        for (_, cause, remedy), by_line in sorted(alike.items(), key=lambda x: (files.index(x[0][0]), min(x[1]))):
            first, *again = sorted(by_line)
            also = f" Also on line{'s' * (len(again) > 1)} {', '.join(map(str, again))}." if again else ""
            errors.append(InputError(cause, (remedy + also).lstrip(), by_line[first].source))
        if errors:
            unshown = ["There are more errors, which are shown once these are mended."] * (len(errors) > _MOST_SHOWN)
            errors[0].further = (*map(str, errors[1:_MOST_SHOWN]), *unshown)
            raise errors[0] from None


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
    remedy = f"In the folder that animatricks was installed from, run: {shell_line('pip', 'install', f'.[{extra}]')}"
    return remedy + (f"\n  {_EXTRA_LIMITS[extra]}" if extra in _EXTRA_LIMITS else "")


@contextmanager
def needing(requirement: str, purpose: str, instead: str, source: Source | None = None) -> Iterator[None]:
    """Goes round the import of a dependency that is left out where it has no wheel."""
    try:
        yield
    except ImportError:
        cause = f"{purpose} needs {requirement}, which is installed only where it has a wheel"
        remedy = f"{instead}, or with a C and C++ compiler run: {shell_line('pip', 'install', requirement)}"
        raise InputError(cause, remedy, source) from None


def unexpected(error: BaseException) -> AnimatricksError:
    """For a fault of our own."""
    return AnimatricksError("unexpected " + ": ".join([type(error).__name__, *str(error).strip().splitlines()[:1]]))
