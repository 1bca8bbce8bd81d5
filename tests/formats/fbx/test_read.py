from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.core.maths import quat
from animatricks.core.model.mesh import Material
from animatricks.core.model.shot import Shot
from animatricks.core.model.skeleton import world_matrices
from animatricks.formats import clip_names, outside_files, read_clip, read_model, write_shot
from animatricks.formats.polygons import triangulate
from tests.formats.tiny import dancer, picture, puppet

TICKS = 46186158000
TEXT = """; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",2.54
    P: "TimeMode", "enum", "", "",11
} }
Objects: {
    Model: 1, "Model::arm", "LimbNode" { Properties70: {
        P: "RotationOrder", "enum", "", "",5
        P: "RotationActive", "bool", "", "",1
        P: "PreRotation", "Vector3D", "Vector", "",30,40,0
        P: "Lcl Rotation", "Lcl Rotation", "", "A",0,20,50
    } }
    Model: 2, "Model::plate", "Mesh" { Properties70: {
        P: "GeometricTranslation", "Vector3D", "Vector", "",0,0,7
    } }
    Geometry: 3, "Geometry::", "Mesh" {
        Vertices: *12 { a: 0,0,0,1,0,0,1,1,0,0,1,0 }
        PolygonVertexIndex: *4 { a: 0,1,2,-4 }
    }
    Material: 4, "Material::paint", "" { }
    Texture: 5, "Texture::t", "" { RelativeFilename: "TEXTURE" }
    AnimationStack: 6, "AnimStack::Rig|Wave", "" { }
    AnimationLayer: 7, "AnimLayer::", "" { }
    AnimationCurveNode: 8, "AnimCurveNode::T", "" { Properties70: { P: "d|X", "Number", "", "A",0 } }
    AnimationCurve: 9, "AnimCurve::", "" {
        KeyTime: *2 { a: FIRST,LAST }
        KeyValueFloat: *2 { a: 0,20 }
        KeyAttrFlags: *1 { a: 260 }
        KeyAttrDataFloat: *4 { a: 0,0,0,0 }
        KeyAttrRefCount: *1 { a: 2 }
    }
    AnimationStack: 10, "AnimStack::Take 001", "" { }
}
Connections: {
    C: "OO",1,0
    C: "OO",2,1
    C: "OO",3,2
    C: "OO",4,2
    C: "OO",7,6
    C: "OO",8,7
    C: "OP",8,1, "Lcl Translation"
    C: "OP",9,8, "d|X"
    LINK
}
""".replace("FIRST", str(5 * TICKS // 24)).replace("LAST", str(25 * TICKS // 24))


def saved(folder, texture=None, text=TEXT):
    folder.mkdir(exist_ok=True)
    text = text.replace("LINK", 'C: "OP",5,4, "DiffuseColor"' if texture else "").replace("TEXTURE", texture or "")
    (folder / "tiny.fbx").write_text(text)
    return folder / "tiny.fbx"


def test_a_text_file_with_pre_rotation_units_and_axes(tmp_path):
    model = read_model(saved(tmp_path))
    pre, own = quat.from_euler(np.radians([0, 40, 30]), "ZYX"), quat.from_euler(np.radians([0, 20, 50]), "XYZ")
    assert world_matrices(model.skeleton)[0, 0, :3, :3] == pytest.approx(
        quat.to_matrix(quat.multiply(pre, own)), abs=1e-6
    )
    stated = model.skeleton.stated
    assert (stated.unit, stated.up, stated.facing) == (pytest.approx(0.0254), (0, 0, 1), (0, -1, 0))
    assert (len(model.meshes[0].triangles), set(model.meshes[0].positions[:, 2])) == (2, {7})


def test_a_take_starts_at_its_first_key_and_empty_takes_are_not_offered(tmp_path):
    assert clip_names(saved(tmp_path)) == ["Rig|Wave"]
    clip = read_clip(saved(tmp_path), "wave")
    assert clip.times == pytest.approx(np.arange(21) / 24)
    assert clip.curves.translations[0][0] == pytest.approx(np.arange(21), abs=1e-4)
    assert not clip.curves.rotations


def test_a_texture_is_looked_for_only_in_the_models_folder(tmp_path):
    (tmp_path / "skin.png").write_bytes(picture().data)
    with pytest.warns(AnimatricksWarning, match="skin.png is not embedded or in the model's folder"):
        assert read_model(saved(tmp_path / "model", "../skin.png")).meshes[0].material.texture is None
    with outside_files(True):
        assert read_model(tmp_path / "model/tiny.fbx").meshes[0].material.texture == picture()
    assert read_model(saved(tmp_path, "D:\\art\\skin.png")).meshes[0].material.texture == picture()


def test_skins_morphs_and_textures_come_back_from_our_own_file(tmp_path):
    untinted = replace(puppet().meshes[0], material=Material("cloth", (1, 1, 1, 1), texture=picture()))
    write_shot(Shot(30.0, 5, (dancer("ann", replace(puppet(), meshes=(untinted,)), 5),)), tmp_path / "a.fbx")
    [mesh] = read_model(tmp_path / "a.fbx").meshes
    assert (mesh.material.texture, len(mesh.skin.joints), list(mesh.morphs)) == (picture(), 3, ["smile"])
    assert np.unique(mesh.uvs, axis=0) == pytest.approx(np.unique(puppet().meshes[0].uvs, axis=0))
    assert read_clip(tmp_path / "a.fbx").curves.morphs["smile"] == pytest.approx(np.linspace(0, 1, 5))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("a: 0,0,0,1,0,0", "a: 0,nan,0,1,0,0", "not finite"), ('C: "OO",1,0', 'C: "OO",1,2', "damaged|no nodes")],
    ids=["NaN", "cycle"],
)
def test_bad_numbers_and_cycles(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read_model(saved(tmp_path, text=TEXT.replace(old, new)))


def test_a_concave_face_keeps_its_area():
    corners = np.array([[2, 1, 0], [1, 1, 0], [1, 2, 0], [0, 2, 0], [0, 0, 0], [2, 0, 0]], float)
    a, b, c = corners[triangulate(corners, np.array([[0, 6]]))[0].T]
    areas = np.cross(b - a, c - a)[:, 2] / 2
    assert (areas.min() > 0, areas.sum()) == (True, 3)


@pytest.mark.parametrize("seed", range(6))
def test_concave_faces_in_any_plane_keep_their_area_their_side_and_their_number(seed):
    random = np.random.default_rng(seed)
    turn, size = np.linalg.qr(random.normal(size=(3, 3)))[0], 10.0 ** (seed - 4)
    dart, square = [[0, 0], [2, 1], [4, 0], [2, 3]], [[0, 0], [1, 0], [1, 1], [0, 1]]
    holed = [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0], [1, 1], [1, 3], [3, 3], [3, 1], [1, 1]]
    corners = np.array([*holed, *dart, *square]) @ turn[:2] * size
    triangles, owners = triangulate(corners, np.array([[0, 10], [10, 4], [14, 4]]))
    a, b, c = corners[triangles.T] / size
    areas = np.cross(b - a, c - a) @ np.cross(*turn[:2]) / 2
    assert areas.min() > -1e-9 and np.bincount(owners, areas) == pytest.approx([12, 4, 1])


def test_a_twisted_quad_keeps_all_its_corners():
    corners = np.array([[0, 0, 0], [2, 2, 0.1], [2, 0, 0], [0, 1, 0.1]])
    assert set(triangulate(corners, np.array([[0, 4]]))[0].ravel()) == {0, 1, 2, 3}
