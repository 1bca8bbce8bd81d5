import io
import os
import shlex
import subprocess
import sys
import warnings
from importlib.metadata import version
from types import SimpleNamespace

import click
import pytest

from animatricks import cli
from animatricks.cli.progress import echo_above_bar, progress_bar
from animatricks.core.errors import InputError, NoPlanError, Source, warn
from animatricks.scene import scene_library


@pytest.fixture
def probe(monkeypatch):
    """Adds a command named `probe`, which calls the function it is given."""

    def install(function):
        command = click.command("probe")(click.argument("words", nargs=-1)(function))
        monkeypatch.setitem(sys.modules, "animatricks.cli.probe", SimpleNamespace(command=command))
        monkeypatch.setattr(cli, "COMMANDS", (*cli.COMMANDS, "probe"))

    return install


def raising(error):
    def function(words):
        raise error

    return function


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], **{"capture_output": True, "text": True, **options})


def test_version(capsys):
    assert cli.main(["--version"]) == 0
    assert capsys.readouterr() == (f"animatricks {version('animatricks')}\n", "")


def test_help_lists_every_command(capsys):
    assert cli.main(["--help"]) == 0
    text = capsys.readouterr().out
    assert all(f"\n  {name} " in text for name in cli.COMMANDS)
    assert cli.main([]) == 2
    assert capsys.readouterr() == ("", text)


@pytest.mark.parametrize(
    ("argv", "said"), [(["bkae"], "Did you mean 'bake'"), (["new"], "animatricks new --help"), (["--nope"], "--nope")]
)
def test_usage_errors(argv, said, capsys):
    assert cli.main(argv) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.startswith("error: ") and said in err


@pytest.mark.parametrize(
    ("error", "status", "said"),
    [
        (InputError("bad", "Mend it.", Source("a.yaml", 3)), 2, "error: a.yaml:3: bad\n  Mend it.\n"),
        (NoPlanError("no plan"), 1, "error: no plan\n"),
        (ValueError("one\ntwo"), 2, "error: unexpected ValueError: one (rerun with --debug to see where)\n"),
        (KeyboardInterrupt(), 130, ""),
        (click.exceptions.Exit(1), 1, ""),
    ],
)
def test_failures_give_a_message_and_a_status(error, status, said, probe, capsys):
    probe(raising(error))
    assert cli.main(["probe"]) == status
    assert capsys.readouterr() == ("", said)


@pytest.mark.parametrize("argv", [["--debug", "probe"], ["probe", "--debug"], ["probe", "x", "--debug", "y"]])
def test_debug_shows_the_traceback_and_keeps_the_status(argv, probe, capsys):
    probe(raising(NoPlanError("no plan")))
    assert cli.main(argv) == 1
    assert "Traceback" in capsys.readouterr().err


def test_debug_after_two_dashes_is_an_argument(probe, capsys):
    probe(lambda words: click.echo(words[0]))
    assert cli.main(["probe", "--", "--debug"]) == 0
    assert capsys.readouterr().out == "--debug\n"


def test_each_warning_is_printed_once_a_run(probe, capsys):
    probe(lambda words: [warn(word, Source("a.bvh")) for word in words])
    warnings.simplefilter("error")
    for _ in range(2):
        assert cli.main(["probe", "slow", "short", "slow"]) == 0
        assert capsys.readouterr() == ("", "warning: a.bvh: slow\nwarning: a.bvh: short\n")


def test_a_closed_pipe_is_quiet(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        done = python("-m", "animatricks", "new", tmp_path, capture_output=False, stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, "")


def test_a_name_that_the_terminal_cannot_show_is_no_failure(tmp_path):
    done = python("-m", "animatricks", "new", tmp_path / "会議", env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "会議/scene.yaml").is_file()


@pytest.mark.parametrize(
    ("chosen", "threads"), [({}, "1"), ({"OPENBLAS_NUM_THREADS": "4"}, "4"), ({"OMP_NUM_THREADS": "4"}, "None")]
)
def test_threads_are_limited_before_numpy_loads(chosen, threads):
    script = (
        "import os, sys; from animatricks.cli import main; main(['--version']);"
        "print(os.environ.get('OPENBLAS_NUM_THREADS'), 'numpy' in sys.modules)"
    )
    unset = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    assert python("-c", script, env=unset | chosen).stdout.splitlines()[-1] == f"{threads} False"


@pytest.mark.parametrize("name", ["x", "my shots/día 1", ".", "-x"])
def test_new_makes_a_scene_with_its_own_verb_and_says_what_to_run(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert cli.main(["new", "--", name]) == 0
    commands = [shlex.split(line)[1:] for line in capsys.readouterr().out.splitlines()[1:]]
    assert [words[0] for words in commands] == ["bake", "preview", "verbs"]
    assert cli.main(commands[-1]) == 0
    assert "Waves hello." in capsys.readouterr().out
    library = scene_library(tmp_path / name / "scene.yaml")
    assert [path.name for path in (*library.domain_files[-1], *library.a2a_files[-1])] == ["mine.shop", "mine.a2a"]


@pytest.mark.parametrize("taken", ["x", "x/scene.yaml", "x/library", "x/library/domains/verbs.yaml"])
def test_new_overwrites_nothing(taken, tmp_path, capsys):
    mine = tmp_path / taken
    mine.parent.mkdir(parents=True, exist_ok=True)
    mine.write_text("mine")
    before = set(tmp_path.rglob("*"))
    assert cli.main(["new", str(tmp_path / "x")]) == 2
    assert f"{mine} already exists" in capsys.readouterr().err
    assert mine.read_text() == "mine" and set(tmp_path.rglob("*")) == before


def test_on_a_terminal_a_line_erases_the_progress_bar_first(monkeypatch):
    terminal = io.TextIOWrapper(screen := io.BytesIO(), "utf-8", write_through=True)
    terminal.isatty = lambda: True
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal)
    with progress_bar("Adding"):
        echo_above_bar("a remark")
    assert b"\x1b[2Ka remark\n" in screen.getvalue()
