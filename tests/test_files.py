import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animatricks.errors import InputError, Source
from animatricks.files import read_bytes, read_text, write_files
from animatricks.limits import MOST_DATA, MOST_TEXT

LINES = st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff")))
ENCODINGS = [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]


@settings(deadline=None, derandomize=True)
@given(LINES, st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(ENCODINGS))
def test_text_reads_the_same_however_it_was_saved(tmp_path_factory, lines, ending, saved_as):
    mark, encoding = saved_as
    path = tmp_path_factory.getbasetemp() / "saved.txt"
    path.write_bytes((mark + ending.join(lines)).encode(encoding))
    assert read_text(path) == "\n".join(lines)


def test_windows_1252_is_read(tmp_path):
    (tmp_path / "a").write_bytes("“café”".encode("cp1252"))
    assert read_text(tmp_path / "a") == "“café”"


@pytest.mark.parametrize("data", [b"glTF\2\0\0\0", b"\x81\x8d", b"\xff\xfea"])
def test_other_bytes_are_not_text(data, tmp_path):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(InputError, match="not a text file"):
        read_text(tmp_path / "a")


def test_a_missing_file_gets_its_nearest_neighbour(tmp_path):
    (tmp_path / "office.yaml").touch()
    with pytest.raises(InputError, match=r"(?s)^scene:4: there is no file.*Did you mean 'office.yaml'"):
        read_bytes(tmp_path / "ofice.yaml", Source("scene", 4))
    with pytest.raises(InputError, match="Check the path"):
        read_bytes(tmp_path / "nowhere/office.yaml")
    with pytest.raises(InputError, match="cannot read"):
        read_bytes(tmp_path)


@pytest.mark.parametrize(("read", "most"), [(read_text, MOST_TEXT), (read_bytes, MOST_DATA)])
def test_a_file_past_its_limit_is_refused(read, most, tmp_path):
    (tmp_path / "a").touch()
    os.truncate(tmp_path / "a", most + 1)
    with pytest.raises(InputError, match=f"larger than {most // 10**6:,} MB"):
        read(tmp_path / "a")


@pytest.mark.skipif(os.name != "posix", reason="needs a device file and a named pipe")
@pytest.mark.parametrize("read", [read_text, read_bytes])
def test_a_device_or_a_pipe_is_refused(read, tmp_path):
    (tmp_path / "device").symlink_to(os.devnull)
    os.mkfifo(tmp_path / "pipe")
    for name in ("device", "pipe"):
        with pytest.raises(InputError, match=f"^scene:4: .*{name} is a device or a pipe"):
            read(tmp_path / name, Source("scene", 4))


def test_writing_makes_folders_replaces_files_and_leaves_no_drafts(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    contents = {tmp_path / "a": b"new", tmp_path / "deep/er/b": b""}
    write_files(contents)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == contents


@pytest.mark.parametrize("impossible", ["folder", "a/below-a-file", "n" * 250, "n" * 300], ids=lambda name: name[:20])
def test_one_failure_leaves_all_earlier_output_intact(impossible, tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="cannot write"):
        write_files({tmp_path / "a": b"new", tmp_path / impossible: b"new"})
    assert (tmp_path / "a").read_bytes() == b"old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "folder"]
