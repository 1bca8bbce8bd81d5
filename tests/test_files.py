import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animatricks import load_scene
from animatricks.authoring.catalogue.descriptions import read_descriptions
from animatricks.core.errors import InputError, Source
from animatricks.core.files import read_bytes, read_text, read_typed
from animatricks.core.limits import MOST_DATA, MOST_TEXT
from animatricks.formats import read_model

LINES = st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff")))
ENCODINGS = [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]


@settings(deadline=None, derandomize=True)
@given(LINES, st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(ENCODINGS))
def test_text_reads_the_same_however_it_was_saved(tmp_path_factory, lines, ending, saved_as):
    mark, encoding = saved_as
    path = tmp_path_factory.getbasetemp() / "saved.txt"
    path.write_bytes((mark + ending.join(lines)).encode(encoding))
    assert read_text(path) == "\n".join(lines)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("around", ["{}", "{} waves.\n", '<?xml version="1.0" encoding="koi8-r"?>{}', "+/v8 {}\x1a"])
def test_a_short_text_is_not_taken_for_another_encoding(encoding, around, tmp_path):
    for word in ["“café”", "é", "Zoë", "it’s", "5°", "€", "½", "…", "Søren Müller", "São"]:
        (tmp_path / "a").write_bytes(around.format(word).encode(encoding))
        assert read_text(tmp_path / "a") == around.format(word)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_empty_file_is_read_quietly(encoding, tmp_path, caplog):
    (tmp_path / "a").write_bytes("".encode(encoding))
    assert (read_text(tmp_path / "a"), caplog.text) == ("", "")


@pytest.mark.parametrize("soft", ["\v", "\x85", "\u2028", "\u2029"])
def test_a_soft_break_ends_a_typed_line_and_stays_in_a_string_of_json(soft, tmp_path):
    (tmp_path / "a").write_text(f"one{soft}two\n", "utf-8")
    assert read_typed(tmp_path / "a") == "one\ntwo\n"
    (tmp_path / "a").write_text(json.dumps([f"one{soft}two"], ensure_ascii=False), "utf-8")
    assert json.loads(read_text(tmp_path / "a")) == [f"one{soft}two"]


@pytest.mark.parametrize("soft", ["\v", "\u2028"])
def test_a_scene_its_prose_and_its_shot_table_may_have_soft_breaks(soft, tmp_path):
    texts = {
        "a.yaml": "# Two shots\nduration: 4s\ncharacters:\n  ana: {}\n  ben: {}\nshots: shots.csv\n",
        "shots.csv": "shot,start,length\none,0s,1s\ntwo,1s,2s\n",
        "b.txt": "characters: ana, ben\n\n# A greeting\nAna waves.\nBen waves.\n",
    }

    def loaded(ending):
        for name, text in texts.items():
            (tmp_path / name).write_text(text.replace("\n", ending), "utf-8")
        scene, prose = (load_scene(tmp_path / name) for name in ("a.yaml", "b.txt"))
        return list(scene.characters), scene.shots, [each.directives for each in prose.characters.values()]

    assert loaded(soft) == loaded("\n")


@pytest.mark.parametrize("soft", ["\v", "\u2028"])
def test_a_table_of_clips_may_have_soft_breaks(soft, tmp_path):
    (tmp_path / "a.csv").write_text(soft.join(["clip,about", "hop,a small jump", "nod,says yes"]), "utf-8")
    assert [each.about for each in read_descriptions(tmp_path / "a.csv").values()] == ["a small jump", "says yes"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_names_in_an_obj_are_read_like_other_text(encoding, tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl crème\nKd 1 0 0\n", encoding)
    (tmp_path / "a.obj").write_text(
        "mtllib a.mtl\no café\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl crème\nf 1 2 3\n", encoding
    )
    [mesh] = read_model(tmp_path / "a.obj").meshes
    assert (mesh.name, mesh.material.name, mesh.material.colour) == ("café", "crème", (1, 0, 0, 1))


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
