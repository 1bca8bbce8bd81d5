"""Arguments as they come from each platform's shell, and suggested commands as they go back to it."""

import os
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from animatricks import cli
from animatricks.cli import batch
from animatricks.core import shell
from animatricks.core.errors import extra_remedy


def on_windows(monkeypatch, module, **variables):
    """For one module only, since pathlib cannot pretend."""
    monkeypatch.setattr(module, "os", SimpleNamespace(**{**vars(os), "name": "nt", "environ": variables}))


def test_on_windows_wildcards_are_expanded(tmp_path, monkeypatch):
    for name in ("a.yaml", "b c.yaml", "d.txt"):
        (tmp_path / name).touch()
    given = {}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(batch.command, "callback", lambda **options: given.update(options))
    monkeypatch.setattr(sys, "argv", ["animatricks", "batch", "*.yaml", "--debug", "-o", "out", "--shot=d*"])
    on_windows(monkeypatch, click.core)
    assert cli.main() == 0
    assert (sorted(given["scenes"]), given["shots"]) == ([Path("a.yaml"), Path("b c.yaml")], ("d*",))


@pytest.mark.parametrize("variables", [{}, {"PROMPT": "$P$G"}], ids=["PowerShell", "cmd"])
@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"C:\shots\día_1.yaml", r"C:\shots\día_1.yaml"),
        (r"my shots\a.yaml", r'"my shots\a.yaml"'),
        *((word, f'"{word}"') for word in ["R&D.yaml", "ana's", "a(1).glb", "a,b", "a;b", "@a", "#1", "a^b", ""]),
        ("my shots\\", r'"my shots\\"'),
        ('a "b"', '"a ""b"""'),
    ],
)
def test_a_command_is_quoted_for_both_shells_of_windows(word, typed, variables, monkeypatch):
    on_windows(monkeypatch, shell, **variables)
    assert shell.command_line("check", word) == f"animatricks check {typed}"
    assert 'pip install ".[usd]"' in extra_remedy("usd")


def test_powershell_is_given_nothing_to_expand(monkeypatch):
    on_windows(monkeypatch, shell)
    assert shell.command_line("ana's $cene") == "animatricks 'ana''s $cene'"
    on_windows(monkeypatch, shell, PROMPT="$P$G")
    assert shell.command_line("ana's $cene") == 'animatricks "ana\'s $cene"'


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX")
def test_elsewhere_a_command_is_quoted_for_posix():
    words = ["blender", "--python", "ana's $hot (1).py", ""]
    assert shlex.split(shell.shell_line(*words)) == words
