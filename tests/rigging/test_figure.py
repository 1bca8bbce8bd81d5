from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.errors import InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.body import BIPED, FINGERS, SIDES, SIGN
from animatricks.core.model.mesh import linear_colour, posed_vertices
from animatricks.core.model.skeleton import Curves, world_matrices
from animatricks.rigging.figure import SLEEVES, Look, assembly, human_figure, random_look

LOOKS = [
    Look(),
    Look(build=1.0, hair_style="bob", sleeves="short"),
    Look(build=0.7, hair_style="bun"),
    Look(build=0.3, hair_style="cropped", sleeves="short"),
]
MORPHS = {"blink", "blinkLeft", "blinkRight", "aa", "oh", "happy", "sad", "angry", "surprised"}


@pytest.fixture(params=LOOKS, ids=lambda look: look.hair_style)
def figure(request):
    return human_figure(request.param)


def mesh_of(figure, name):
    return next(mesh for mesh in figure.meshes if mesh.name == name)


def world(figure, **degrees):
    rotations = {figure.skeleton.names.index(role): quat.from_degrees(*turn)[:, None] for role, turn in degrees.items()}
    return world_matrices(figure.skeleton, Curves(rotations=rotations))[:, 0]


def joints_of(figure):
    return dict(zip(figure.skeleton.names, world(figure)[:, :3, 3]))


def first_hits(figure, spots, morphs=None, **degrees):
    """For each (x, y), the material seen there from the front, or "inside" for the back of a triangle."""
    matrices = world(figure, **degrees)
    corners = np.concatenate([posed_vertices(mesh, matrices, morphs)[mesh.triangles] for mesh in figure.meshes])
    names = np.concatenate([[mesh.name] * len(mesh.triangles) for mesh in figure.meshes])
    seen = []
    for spot in spots:
        a = corners[..., :2] - spot
        b = np.roll(a, -1, 1)
        areas = np.roll(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0], -1, 1)
        hits = np.flatnonzero((areas > 0).all(1) | (areas < 0).all(1))
        nearest = hits[((areas[hits] * corners[hits, :, 2]).sum(1) / areas[hits].sum(1)).argmax()]
        seen.append(str(names[nearest]) if areas[nearest, 0] > 0 else "inside")
    return seen


def test_the_skeleton_is_the_biped_plan(figure):
    names, parents = figure.skeleton.names, figure.skeleton.parents
    assert {name: names[parent] if parent >= 0 else None for name, parent in zip(names, parents)} == BIPED.parents
    assert np.array_equal(figure.skeleton.rotations, quat.identity(len(names)))


@pytest.mark.parametrize("side", SIDES)
def test_the_rest_pose_is_the_exact_t_pose(figure, side):
    joints = joints_of(figure)
    out = (SIGN[side], 0, 0)
    limbs = [(("UpperArm", "LowerArm", "Hand"), out), (("UpperLeg", "LowerLeg", "Foot"), (0, -1, 0))]
    for finger, bones in FINGERS.items():
        direction = vec.unit(np.array([0.74 * SIGN[side], -0.3, 0.6])) if finger == "Thumb" else out
        limbs.append(([finger + bone for bone in bones], direction))
    for bones, direction in limbs:
        for step in np.diff([joints[side + bone] for bone in bones], axis=0):
            assert vec.unit(step) == pytest.approx(direction, abs=1e-5)
    assert joints[side + "Foot"][2] == pytest.approx(0, abs=1e-7)


def test_it_stands_on_flat_soles_at_its_stated_height(figure):
    places = np.concatenate([mesh.positions for mesh in figure.meshes])
    assert places[:, 1].min() == 0
    assert places[:, 1].max() == pytest.approx(1.75, abs=0.006)
    assert np.ptp(places[places[:, 1] == 0, 2]) == pytest.approx(0.26, abs=0.01)


def test_meshes_are_fit_to_export(figure):
    assert 6000 <= sum(len(mesh.triangles) for mesh in figure.meshes) <= 12000
    assert len({mesh.material.name for mesh in figure.meshes}) == len(figure.meshes)
    assert len({(id(mesh.skin), mesh.node) for mesh in figure.meshes}) == 1
    for mesh in figure.meshes:
        assert np.array_equal(np.unique(mesh.triangles), np.arange(len(mesh.positions)))
        assert np.allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-5), mesh.name
        assert mesh.weights.shape == (len(mesh.positions), 4) and mesh.weights.min() >= 0
        assert np.allclose(mesh.weights.sum(1), 1, atol=1e-6)
        assert not mesh.joints[mesh.weights == 0].any()
        assert np.allclose(posed_vertices(mesh, world(figure)), mesh.positions, atol=1e-5)


def test_every_joint_carries_skin(figure):
    carrying = np.concatenate([mesh.joints[mesh.weights > 0.5] for mesh in figure.meshes])
    assert set(carrying) == set(range(len(BIPED.parents)))


@pytest.mark.parametrize("heading", [0, 90, 180])
def test_only_outsides_are_seen_from_crown_to_crotch(figure, heading):
    spots = [(x, y) for x in (-0.0213, 0.0171) for y in np.linspace(0.8531, 1.7213, 30)]
    assert "inside" not in first_hits(figure, spots, hips=(0, heading, 0))


def test_seated_buttocks_lie_a_hand_below_the_hip_joints(figure):
    sitting = world(figure, leftUpperLeg=(-90, 0, 0), rightUpperLeg=(-90, 0, 0))
    seat = posed_vertices(mesh_of(figure, "trousers"), sitting) - joints_of(figure)["leftUpperLeg"]
    assert 0.08 <= -seat[:, 1].min() <= 0.1
    assert seat[seat[:, 2] < -0.04, 1].min() < -0.065


def test_left_and_right_deform_alike(figure):
    shirt = mesh_of(figure, "top")
    left = posed_vertices(shirt, world(figure, leftUpperArm=(0, 0, -70)))
    right = posed_vertices(shirt, world(figure, rightUpperArm=(0, 0, 70)))
    assert np.allclose(np.sort(left * (-1, 1, 1), 0), np.sort(right, 0), atol=1e-4)


def test_morphs_move_the_face_and_nothing_else(figure):
    assert set(mesh_of(figure, "face").morphs) == MORPHS
    assert not any(mesh_of(figure, name).morphs for name in ("skin", "hair", "top", "trousers", "iris"))
    for name in MORPHS:
        assert max(np.abs(mesh.morphs[name]).max() for mesh in figure.meshes if name in mesh.morphs) > 0.005


@pytest.mark.parametrize("side", SIDES)
def test_a_blink_hides_the_eye(figure, side):
    spots = joints_of(figure)[side + "Eye"][:2] + [(x, 0.0007) for x in (-0.0103, -0.0052, 0.0052, 0.0103)]
    assert first_hits(figure, spots) == ["white", "iris", "iris", "white"]
    assert first_hits(figure, spots, {"blink": 1.0}) == ["face"] * 4


@pytest.mark.parametrize("morph", ["aa", "oh", "surprised"])
def test_an_open_mouth_is_dark_inside(figure, morph):
    below_the_teeth = [(0.0013, 1.5581), (-0.0052, 1.5581)]
    assert "dark" not in first_hits(figure, below_the_teeth)
    assert first_hits(figure, below_the_teeth, {morph: 1.0}) == ["dark", "dark"]


def test_colours_change_materials_and_share_geometry():
    plain, red = human_figure(Look()), human_figure(Look(top="#ff0000"))
    assert mesh_of(red, "top").material.colour == linear_colour("#ff0000")
    assert mesh_of(red, "top").positions is mesh_of(plain, "top").positions
    assert human_figure(Look()) is plain


def test_a_feminine_build_has_narrower_shoulders_and_wider_hips():
    masculine, feminine = (human_figure(Look(build=build)) for build in (0.0, 1.0))
    assert joints_of(feminine)["leftUpperArm"][0] < joints_of(masculine)["leftUpperArm"][0]
    assert mesh_of(feminine, "trousers").positions[:, 0].max() > mesh_of(masculine, "trousers").positions[:, 0].max()


def test_the_same_look_gives_the_same_bytes():
    first = human_figure(Look())
    human_figure.cache_clear()
    assembly._meshes.cache_clear()
    assembly.face.cache_clear()
    for old, new in zip(first.meshes, human_figure(Look()).meshes, strict=True):
        assert old.positions is not new.positions
        for name in ("positions", "triangles", "normals", "joints", "weights"):
            assert getattr(old, name).tobytes() == getattr(new, name).tobytes()


def test_random_looks_are_repeatable_and_varied():
    looks, again = ([random_look(np.random.default_rng(seed)) for seed in range(60)] for _ in range(2))
    assert looks == again
    assert len(set(looks)) > 55 and len({look.skin for look in looks}) > 5
    assert {look.hair_style for look in looks} == {"short", "cropped", "bob", "bun"}
    assert {look.sleeves for look in looks} == set(SLEEVES)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"top": "blue"}, "top colour 'blue'"),
        ({"skin": None}, "in quotes"),
        ({"hair_style": "bobb"}, "Did you mean 'bob'"),
        ({"sleeves": "none"}, "sleeve length 'none'"),
        ({"outfit": "jumpr"}, "Did you mean 'jumper'"),
        ({"girth": 2}, "from -1 to 1"),
        ({"age": 1}, "from 2 to 100"),
        ({"build": 1.5}, "from 0 to 1"),
        ({"build": float("nan")}, "from 0 to 1"),
    ],
)
def test_a_bad_look_says_what_is_wrong(change, message):
    with pytest.raises(InputError, match=message):
        replace(Look(), **change)
