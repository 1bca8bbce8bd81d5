"""The one way that files are written."""

import os
import subprocess
import sys

import pytest

from animatricks.core import files
from animatricks.core.errors import InputError
from animatricks.core.files import Permit, write_files

KILLED = """import os, pathlib, sys
from animatricks.core import files
pathlib.Path.replace = lambda *_: os._exit(9)
files.write_file(pathlib.Path(sys.argv[1]), b"half")
"""


@pytest.fixture
def old(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    return tmp_path / "a"


def test_writing_makes_folders_replaces_a_named_file_and_leaves_no_drafts(old, tmp_path):
    contents = {old: b"new", tmp_path / "deep/er/b": b""}
    write_files(contents, Permit(named=[old]))
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == contents


@pytest.mark.parametrize("impossible", ["folder", "a/below-a-file", "n" * 250, "n" * 300], ids=lambda name: name[:20])
def test_one_failure_leaves_all_earlier_output_intact(impossible, old, tmp_path):
    (tmp_path / "folder").mkdir()
    contents = {old: b"new", tmp_path / impossible: b"new"}
    with pytest.raises(InputError, match=f"cannot write .*{impossible[:6]}"):
        write_files(contents, Permit(named=contents))
    assert old.read_bytes() == b"old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "folder"]


def test_a_file_that_was_not_named_is_replaced_only_if_it_is_ours(old):
    with pytest.raises(InputError, match="did not write"):
        write_files({old: b"new"})
    write_files({old: b"new"}, Permit(is_ours=lambda path: path.read_bytes() == b"old"))
    assert old.read_bytes() == b"new"


@pytest.mark.parametrize("link", [os.link, os.symlink], ids=["hard", "symbolic"])
def test_what_was_read_is_not_replaced_under_another_name(link, old, tmp_path):
    link(old, tmp_path / "b")
    with files.tracing(), pytest.raises(InputError, match="also an input"):
        files.read_bytes(old)
        files.write_file(tmp_path / "b", b"new")
    assert old.read_bytes() == b"old"


def test_a_link_stays_a_link_and_a_file_keeps_its_permissions(old, tmp_path):
    old.chmod(0o640)
    (tmp_path / "latest").symlink_to(old)
    files.write_file(tmp_path / "latest", b"new")
    assert (tmp_path / "latest").is_symlink() and old.read_bytes() == b"new" and old.stat().st_mode & 0o777 == 0o640


def test_a_killed_runs_drafts_go_at_the_next_write_and_nobody_elses_do(old, tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED, old], check=False).returncode == 9
    assert old.read_bytes() == b"old" and len(list(tmp_path.glob(".*.part"))) == 1
    others = {"film.mov.part", ".notes.part", f".b.{os.getppid()}.0.part"}  # the last is of a run that is still going
    for name in others:
        (tmp_path / name).touch()
    files.write_file(tmp_path / "c", b"")
    assert {path.name for path in tmp_path.iterdir()} == {"a", "c", *others}


def test_a_seal_outlasts_other_line_ends_but_no_edit():
    data = files.sealed(b"one: 1\n")
    assert files.is_sealed(data) and files.is_sealed(data.replace(b"\n", b"\r\n"))
    assert not any(map(files.is_sealed, [data.replace(b"1\n", b"2\n", 1), data + b"two: 2\n", b"one: 1\n"]))
