"""No two nodes of an FBX file are alike to any reader, and a lone character's joints keep their names."""

import re
from dataclasses import replace

from animatricks.core.model.shot import Camera, Shot
from animatricks.formats import ExportOptions, read_model, write_shot
from tests.formats.tiny import dancer, puppet, still


def named(*names):
    model = puppet()
    return replace(model, skeleton=replace(model.skeleton, names=names))


def written(tmp_path, *entities, camera=None, **options):
    first, *_ = write_shot(Shot(30.0, 3, entities, camera=camera), tmp_path / "a.fbx", ExportOptions(**options))
    names = read_model(first).skeleton.names
    as_read = [re.sub(r"[.:/\[\]]", "", name.replace(" ", "_")).lower() for name in names]
    assert all(as_read) and len(set(as_read)) == len(names)
    return names


def test_the_only_character_keeps_its_joints_names_against_meshes_objects_and_the_camera(tmp_path):
    ann = dancer("spine", named("Armature", "hips", "spine", "camera", "hips"), 3)
    names = written(
        tmp_path, still("Hips", puppet()), still("cup", puppet()), ann, camera=Camera((0, 1, 5), (0, 1, 0), 35)
    )
    top = names.index("spine_2")
    assert names[top + 1 : top + 6] == ("Armature", "hips", "spine", "camera", "hips_mesh")
    assert {"Hips_2", "cup", "cup_Armature", "camera_2"} <= set(names)


def test_characters_that_share_a_file_have_their_own_names_before_their_joints(tmp_path):
    cast = [dancer(name, puppet(), 3) for name in ("ann", "bo")]
    assert {"ann", "ann_Head", "ann_Skin", "bo", "bo_Head"} <= set(written(tmp_path, *cast))
    assert written(tmp_path, *cast, per_character=True) == ("ann", *puppet().skeleton.names)


def test_names_that_differ_only_in_what_readers_drop_are_told_apart(tmp_path):
    names = written(tmp_path, dancer("ann", named("...", "a.b", "a:b", "[AB]", "a/b"), 3))
    assert names[2] == "a.b"
    written(tmp_path, dancer("a b", puppet(), 3), dancer("a_b", puppet(), 3), still("a_b_Head", puppet()))


def test_a_joint_with_a_role_keeps_its_name_before_one_without(tmp_path):
    ann = replace(dancer("ann", named("Armature", "hips", "twin", "twin", "skin"), 3), roles={"hips": 1, "head": 3})
    assert written(tmp_path, ann)[3:5] == ("twin_2", "twin")
