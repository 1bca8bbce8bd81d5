import numpy as np
import pytest

from animatricks.core.errors import InputError
from animatricks.core.maths import quat, vec
from animatricks.formats import clip_names, read_clip
from tests.formats.tiny import TRIANGLE, Gltf


def clip_of(folder, *channel, **more):
    gltf = Gltf()
    gltf.channel(*channel, **more)
    return read_clip(gltf.save(folder))


def test_a_negated_quaternion_takes_the_short_way(tmp_path):
    clip = clip_of(tmp_path, "rotation", [0, 1], [quat.IDENTITY, -quat.about(vec.Y, np.radians(20))])
    rotations = clip.curves.rotations[0]
    assert np.degrees(quat.twist_angle(rotations, vec.Y)) == pytest.approx(20 * clip.times, abs=1e-3)
    assert (rotations[3] > 0).all()


def test_integer_rotations(tmp_path):
    clip = clip_of(tmp_path, "rotation", [0], [[0, 0, 0, 32767]], dtype="i2", normalized=True)
    assert clip.times.tolist() == [0]
    assert clip.curves.rotations[0].tolist() == [[0], [0], [0], [1]]


def test_cubic_keys_with_zero_tangents_hold(tmp_path):
    clip = clip_of(tmp_path, "scale", [0, 1], [[0] * 3, [1] * 3, [0] * 3] * 2, interpolation="CUBICSPLINE")
    assert (clip.curves.scales[0] == 1).all()


def test_cubic_keys_reproduce_a_cubic(tmp_path):
    values = [[x, 0, 0] for x in (99, 1, 3, 27, 27, 99)]  # t³ at 1 and 3; the outer tangents are unused
    clip = clip_of(tmp_path, "translation", [1, 3], values, interpolation="CUBICSPLINE")
    assert clip.curves.translations[0][0] == pytest.approx((clip.times + 1) ** 3, rel=1e-5)


def test_steps_change_on_their_key(tmp_path):
    clip = clip_of(tmp_path, "translation", [0, 0.1, 0.2], TRIANGLE, interpolation="STEP")
    assert clip.curves.translations[0][0].tolist() == [0, 0, 0, 1, 1, 1, 0]


def test_length_comes_from_times_and_starts_at_the_first_key(tmp_path):
    gltf = Gltf()
    gltf.channel("scale", [5 / 24, 25 / 24], [[1] * 3, [2] * 3])
    gltf.channel("translation", np.arange(5, 26) / 24, [[frame % 2, 0, 0] for frame in range(21)])
    clip = read_clip(gltf.save(tmp_path))
    assert clip.times == pytest.approx(np.arange(21) / 24)
    assert clip.curves.translations[0][0].tolist() == [frame % 2 for frame in range(21)]
    assert clip.curves.scales[0][0] == pytest.approx(np.linspace(1, 2, 21))


@pytest.mark.parametrize("fps", [12, 24000 / 1001, 25, 60, 72, 120])
def test_keys_on_any_frame_grid_are_kept(tmp_path, fps):
    values = np.random.default_rng(0).random((50, 3), np.float32)
    clip = clip_of(tmp_path, "translation", np.arange(50) / fps, values)
    assert clip.times[-1] == pytest.approx(49 / fps)
    assert clip.curves.translations[0].T[:: (len(clip.times) - 1) // 49] == pytest.approx(values, abs=1e-5)


def test_keys_off_every_grid_keep_their_ends(tmp_path):
    clip = clip_of(tmp_path, "translation", [0, 0.3337, 0.7771], TRIANGLE)
    assert clip.times[-1] == pytest.approx(0.7771)
    assert clip.curves.translations[0][:, -1].tolist() == [0, 1, 0]
    assert clip.curves.translations[0][0].max() > 0.98


def test_morph_weights_by_name(tmp_path):
    gltf = Gltf()
    gltf.mesh(targets=[{"POSITION": gltf.accessor(TRIANGLE)}] * 2, extras={"targetNames": ["up", "down"]})
    gltf.channel("weights", [0, 1], [0, 1, 1, 0])
    clip = read_clip(gltf.save(tmp_path))
    assert clip.curves.morphs["up"] == pytest.approx(clip.times)
    assert clip.curves.morphs["down"] == pytest.approx(1 - clip.times, abs=1e-6)


def test_animations_are_chosen_by_name(tmp_path):
    gltf = Gltf()
    gltf.json["animations"] = []
    for seconds, name in enumerate(["Walk", "Run", "Run", None], 1):
        gltf.add("animations", {"name": name, "channels": [], "samplers": []})
        gltf.channel("translation", [0, seconds], TRIANGLE[:2])
    path = gltf.save(tmp_path)
    assert clip_names(path) == ["Walk", "Run", "Run_2", "animation_3"]
    assert [read_clip(path, name).times[-1] for name in (None, "run", "Run_2", "animation_3")] == [1, 2, 3, 4]
    with pytest.raises(InputError, match="Did you mean 'Walk'"):
        read_clip(path, "wolk")


@pytest.mark.parametrize(
    ("keys", "values", "message"),
    [
        ([1, 0], TRIANGLE[:2], "back in time"),
        ([0, 1], TRIANGLE, "2 keys and 3 values"),
        ([0, 1], [[0, 0, 0], [np.nan, 0, 0]], "not finite"),
        ([0, 1e9], TRIANGLE[:2], "frames, and the limit"),
    ],
)
def test_broken_channels(tmp_path, keys, values, message):
    with pytest.raises(InputError, match=message):
        clip_of(tmp_path, "translation", keys, values)


def test_a_file_without_animation(tmp_path):
    path = Gltf().save(tmp_path)
    assert clip_names(path) == []
    with pytest.raises(InputError, match="no animations"):
        read_clip(path)
