"""The command line: arguments in, messages and an exit status out. Each command is a module, loaded when it is run."""

from __future__ import annotations

import importlib
import io
import os
import sys
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import click

from animatricks.cli.options import OUTSIDE
from animatricks.cli.progress import echo_above_bar
from animatricks.core import files
from animatricks.core.errors import AnimatricksError, AnimatricksWarning, InputError, unexpected, unknown_name
from animatricks.core.process import quiet_libraries, tune_process

COMMANDS = (
    "bake",
    "plan",
    "preview",
    "view",
    "check",
    "approve",
    "retake",
    "diff",
    "batch",
    "new",
    "verbs",
    "convert",
    "catalogue",
    "rig",
    "gait",
    "loader",
)

_DEBUG = "--debug"
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE


class _CommandGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise unknown_name("command", cmd_name, COMMANDS)
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args, ctx.meta[_DEBUG] = _without(_DEBUG, args)
        args, ctx.meta[OUTSIDE] = _without(OUTSIDE, args)
        with _reporting(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        # What a command has read is traced, so that it is never written over.
        with _reporting(ctx), _plain_warnings(ctx.meta[_DEBUG]), _reaching(ctx.meta[OUTSIDE]), files.tracing():
            super().invoke(ctx)


@click.group(cls=_CommandGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="animatricks", message="%(prog)s %(version)s")
@click.option(
    _DEBUG,
    is_flag=True,
    expose_value=False,
    help="Show tracebacks and libraries' warnings. May come before or after the command.",
)
@click.option(
    OUTSIDE, is_flag=True, expose_value=False, help="Let models refer to files outside their folders. Likewise."
)
def group() -> None:
    """Turn a scene and a few directives into finished animation for background characters."""


def main(argv: Sequence[str] | None = None) -> int:
    """Without `argv`, Click takes the process's own, and on Windows expands the wildcards that its shells leave."""
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no failure
    return group.main(argv, "animatricks", standalone_mode=False) or 0


@contextmanager
def _reporting(context: click.Context) -> Iterator[None]:
    """Turns any failure into a message and an exit status, before Click would give it a status of its own."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()  # so that a closed pipe is met here, and not while Python shuts down
    except (Exception, KeyboardInterrupt) as error:
        if context.meta[_DEBUG] and not isinstance(error, click.exceptions.Exit):
            traceback.print_exc()
        context.exit(_report(error, context.meta[_DEBUG]))


def _without(flag: str, argv: Sequence[str]) -> tuple[list[str], bool]:
    """Taken out here, a flag works in any position, and covers the loading of a command too."""
    end = argv.index("--") if "--" in argv else len(argv)
    return [word for word in argv[:end] if word != flag] + list(argv[end:]), flag in argv[:end]


def _reaching(outside: bool) -> AbstractContextManager[None]:
    if not outside:
        return nullcontext()
    from animatricks.formats import outside_files

    return outside_files(True)


@contextmanager
def _plain_warnings(debug: bool) -> Iterator[None]:
    """Ours as sentences. Those of libraries mean nothing to a user, so they need --debug."""
    said: set[str] = set()
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if not issubclass(category, AnimatricksWarning):
            if debug:
                usual(message, category, *place, **more)
        elif str(message) not in said:
            said.add(str(message))
            echo_above_bar(f"warning: {message}")

    with warnings.catch_warnings(), nullcontext() if debug else quiet_libraries():
        warnings.simplefilter("always", AnimatricksWarning)
        warnings.showwarning = show
        yield


def _report(error: BaseException, debug: bool) -> int:
    """Say what went wrong, and give the exit status."""
    match error:
        case click.exceptions.Exit():
            return error.exit_code
        case KeyboardInterrupt() | click.Abort():
            return _INTERRUPTED
        case BrokenPipeError():
            with suppress(OSError), Path(os.devnull).open("wb") as nowhere:  # Python flushes once more as it exits
                os.dup2(nowhere.fileno(), sys.stdout.fileno())
            return _PIPE_CLOSED
        case click.exceptions.NoArgsIsHelpError():
            error.show()
            return error.exit_code
        case click.ClickException():
            context = error.ctx if isinstance(error, click.UsageError) else None
            failure: AnimatricksError = InputError(
                error.format_message(), f"See '{context.command_path} --help'." if context else ""
            )
        case AnimatricksError():
            failure = error
        case _:
            failure = AnimatricksError(
                unexpected(error).cause + ("" if debug else " (rerun with --debug to see where)")
            )
    click.echo(f"error: {failure}", err=True)
    return failure.exit_status
