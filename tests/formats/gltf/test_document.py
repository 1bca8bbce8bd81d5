import copy
import json

import pytest

from animatricks.core.errors import InputError
from animatricks.formats import clip_names, encode_shot, outside_files, read_model, read_shot
from tests.formats.tiny import TRIANGLE, Gltf, picture


@pytest.fixture
def gltf():
    gltf = Gltf({"name": "a", "skin": 0, "children": [1]}, {"rotation": [0, 0, 0, 1]})
    skinning = {"JOINTS_0": gltf.accessor([[0] * 4] * 3, "u1"), "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * 3)}
    gltf.mesh(0, skinning, indices=gltf.accessor([0, 1, 2], "u1"), material=0, targets=[{"POSITION": 3}])
    gltf.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "roughnessFactor": 1}})
    gltf.add("textures", {"source": gltf.add("images", {"bufferView": gltf.view(picture().data)})})
    gltf.add("skins", {"joints": [1]})
    gltf.add("scenes", {"nodes": [0], "extras": {"fps": 30}})
    gltf.channel("translation", [0, 1], TRIANGLE[:2], node=1)
    return gltf


def test_content_decides_the_format(gltf, tmp_path):
    (tmp_path / "binary.gltf").write_bytes(gltf.glb())
    (tmp_path / "text.glb").write_text(json.dumps(gltf.document(), indent=1), "utf-8-sig", newline="\r\n")
    for name in ("binary.gltf", "text.glb"):
        assert read_model(tmp_path / name).meshes[0].positions.tolist() == TRIANGLE


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty file"),
        (b"Kaydara FBX Binary  \0", "FBX is cut short"),
        (b"version https://git-lfs", "LFS pointer"),
        (b"HIERARCHY\n", "no joint with channels"),
        (b"\x89PNG", "a picture, not glTF"),
        (b'{"fps": 30}', "JSON, but not glTF"),
        (b'{"asset": {"version": "1.0"}}', "glTF 1.0"),
        (b'{"asset":\n oops}', r"model\.glb:2:2: its JSON is broken"),
        (b'{"a":' * 100_000, "malformed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mislabelled_files(tmp_path, data, message):
    (tmp_path / "model.glb").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_model(tmp_path / "model.glb")


def test_a_file_cut_anywhere(gltf, tmp_path):
    data = gltf.glb()
    for length in range(4, len(data), 13):
        (tmp_path / "cut.glb").write_bytes(data[:length])
        with pytest.raises(InputError, match="cut short"):
            read_model(tmp_path / "cut.glb")


@pytest.mark.parametrize("children", [[[0]], [[1], [0]], [[1], [2], [1]], [[2], [2], []]])
def test_cycles_and_shared_children(tmp_path, children):
    with pytest.raises(InputError, match="its own ancestor"):
        read_model(Gltf(*({"children": below} for below in children)).save(tmp_path))


def test_a_buffer_beside_the_model(gltf, tmp_path):
    path = gltf.save(tmp_path, "my%20data.bin")
    assert clip_names(path) == ["animation_0"]
    with pytest.raises(InputError, match=r"no file .*my data\.bin"):
        read_model(path)
    (tmp_path / "my data.bin").write_bytes(gltf.binary[:20])
    with pytest.raises(InputError, match="its buffer has 20"):
        read_model(path)
    (tmp_path / "my data.bin").write_bytes(gltf.binary)
    assert read_model(path).meshes[0].positions.tolist() == TRIANGLE


@pytest.mark.parametrize("uri", ["../data.bin", "%2E%2E/data.bin", "..\\data.bin", "link.bin", "{}", "file://{}"])
def test_references_stay_in_the_models_folder(gltf, tmp_path, uri):
    outside, folder = tmp_path / "data.bin", tmp_path / "model"
    outside.write_bytes(gltf.binary)
    folder.mkdir()
    (folder / "link.bin").symlink_to(outside)
    with pytest.raises(InputError, match="its folder"):
        read_model(gltf.save(folder, uri.format(outside)))


def test_the_user_may_allow_files_outside_the_folder_but_never_an_address(gltf, tmp_path):
    (tmp_path / "data.bin").write_bytes(gltf.binary)
    (tmp_path / "model").mkdir()
    with outside_files(True):
        assert read_model(gltf.save(tmp_path / "model", "../data.bin")).meshes[0].positions.tolist() == TRIANGLE
        with pytest.raises(InputError, match="never fetched"):
            read_model(gltf.save(tmp_path / "model", (tmp_path / "data.bin").as_uri()))


def test_a_required_extension_that_cannot_be_read(gltf, tmp_path):
    gltf.json["extensionsRequired"] = ["KHR_materials_unlit", "ACME_warp"]
    with pytest.raises(InputError, match="ACME_warp"):
        read_model(gltf.save(tmp_path))


def places(value, trail=()):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        yield (*trail, key)
        yield from places(member, (*trail, key))


@pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")
@pytest.mark.parametrize("wrong", [None, -1, 10**12, float("nan"), "text", [], {}], ids=repr)
def test_any_wrong_property_is_refused_or_gives_a_shot_that_can_be_written(gltf, tmp_path, wrong):
    document, path, refused = gltf.document(), tmp_path / "broken.gltf", 0
    for *trail, last in places(document):
        owner = broken = copy.deepcopy(document)
        for key in trail:
            owner = owner[key]
        owner[last] = wrong
        path.write_text(json.dumps(broken))
        try:
            shot = read_shot(path)
        except InputError as error:
            refused += 1
            assert error.source.file == str(path)
        else:
            encode_shot(shot, tmp_path / "out.glb")
    assert refused > 50
