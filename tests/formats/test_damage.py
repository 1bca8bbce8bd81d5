"""Seeded damage to valid files gives a clean error or a model that can be used, and limits come before memory."""

import os
import re
import tracemalloc
import warnings

import numpy as np
import pytest

import animatricks
from animatricks import cli, formats
from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.core.model.shot import Shot
from animatricks.formats.apart import read_apart
from tests.formats.gltf.test_extensions import packed_with_meshopt
from tests.formats.tiny import Gltf, dancer, puppet, still
from tests.rigging.rigs import figure

THOROUGH = os.environ.get("THOROUGH") == "1"
NUMBERS = [b"-1", b"0", b"1e39", b"1e-40", b"NaN", b"99999999999", b"0.5", b"3", b"7"]


def damaged(data, random):
    data, at = bytearray(data), random.integers(len(data))
    numbers = list(re.finditer(rb"-?\d+(\.\d+)?", data))
    match random.integers(6):
        case 0:
            del data[at:]
        case 1:
            del data[at : at + random.integers(1, 40)]
        case 2:
            data[at : at + 4] = random.choice([b"\xff\xff\xff\x7f", b"\xff\xff\x7f\x7f", b"\x01\x00\x80\xff"])
        case 3:
            for place in random.integers(len(data), size=random.integers(1, 4)):
                data[place] ^= 1 << random.integers(8)
        case _:  # of the same length where it fits, so that a binary file's offsets still hold
            found = numbers[random.integers(len(numbers))]
            data[found.start() : found.end()] = random.choice(NUMBERS).ljust(len(found[0]))
    return bytes(data)


def valid_file(kind, folder):
    if kind == "meshopt":
        (folder / "valid.gltf").write_text(packed_with_meshopt().save(folder).read_text())
        return folder / "valid.gltf"
    biped = still("a", figure(without=("Thumb", "Index", "Middle")), "character")
    entity = biped if kind.startswith("biped") else dancer("a", puppet(), 4)
    return formats.write_shot(Shot(30.0, 4, (entity,)), folder / f"valid.{kind.split()[-1]}")[0]


@pytest.mark.parametrize("kind", ["glb", "gltf", "bvh", "biped gltf", "biped bvh", "meshopt", "fbx"])
@pytest.mark.thorough
def test_damaged_files_convert_or_are_refused(kind, tmp_path):
    valid = valid_file(kind, tmp_path)
    path, random, refused = valid.with_stem("broken"), np.random.default_rng(list(kind.encode())), 0
    rounds = (6 if kind == "fbx" else 40 if "biped" in kind else 120) * (5 if THOROUGH else 1)
    for _ in range(rounds):
        path.write_bytes(damaged(valid.read_bytes(), random))
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            warnings.simplefilter("ignore", AnimatricksWarning)
            try:
                formats.encode_shot(animatricks.convert(path), tmp_path / "out.glb")
            except InputError as error:
                refused += 1
                assert error.remedy
    assert 0 < refused < rounds


def test_sizes_are_refused_before_memory_is_taken(tmp_path):
    zeros = Gltf()
    zeros.mesh(attributes={"POSITION": zeros.add("accessors", {"componentType": 5126, "count": 10**9, "type": "VEC3"})})
    with (tmp_path / "vast.glb").open("wb") as sparse:
        sparse.truncate(1_000_000_001)
    tracemalloc.start()
    for path, cause in ((zeros.save(tmp_path), "and the limit is"), (tmp_path / "vast.glb", "larger than 1,000 MB")):
        with pytest.raises(InputError, match=cause):
            formats.read_model(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


def crash(_):
    os.abort()


def test_a_reader_that_crashes_is_an_error(tmp_path):
    (tmp_path / "a.fbx").touch()
    with pytest.raises(InputError, match="its reader stopped"):
        read_apart(crash, tmp_path / "a.fbx")


@pytest.mark.parametrize("suffix", ["obj", "stl", "ply", "fbx", "vrm", "bvh"])
def test_a_mislabelled_file_gets_status_2_and_writes_nothing(suffix, tmp_path, capsys):
    (tmp_path / f"a.{suffix}").write_text("These are the minutes of the meeting.\n" * 9)
    assert cli.main(["convert", str(tmp_path / f"a.{suffix}"), "-o", str(tmp_path / "out.glb")]) == 2
    error = capsys.readouterr().err
    assert (f"a.{suffix}: " in error, "unexpected" in error, (tmp_path / "out.glb").exists()) == (True, False, False)
