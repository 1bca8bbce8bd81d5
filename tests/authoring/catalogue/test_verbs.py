import numpy as np
import pytest

import animatricks
from animatricks.simulation.opening.repertoire import load_repertoire
from animatricks.simulation.scheduler import stage
from tests.pipeline.shots import bake_text, done, entity, frame_at, track, write_project
from tests.pipeline.watching import Watched
from tests.support import shared
from tests.yardstick import faults_in, judge


def scene(directives, who="height: 1.7", objects="chair1: {type: chair, at: [0, 0], facing: 30}"):
    return f"""
        use: [library]
        locations: {{door: [1, 4.5]}}
        objects: {{{objects}}}
        characters: {{tom: {{at: door, facing: 180, {who}}}}}
        directives: {{tom: [{directives}]}}
    """


def clips_played(folder, text, seed=0):
    """From the library, in order."""
    loaded = animatricks.load_scene(write_project(folder, {"scene.yaml": text}))
    staged = stage(loaded, load_repertoire(loaded, False), seed, 1, {})
    spans = sorted((span for each in staged.performances.values() for span in each.spans), key=lambda span: span.start)
    played = {(span.drive.clip, getattr(span.drive, "began", 0)): 0 for span in spans if hasattr(span.drive, "clip")}
    return [name for name, _ in played if name[0].isdigit() or name.startswith("ual.")]


@pytest.mark.thorough
def test_quaternius_clips_become_verbs_that_drive_another_rig(run, library, tmp_path):
    for words in (
        ["amble", "Walk_Loop"],
        ["settle", "Sitting_Enter"],
        ["chat", "Sitting_Talking_Loop", "Idle_Talking_Loop"],
        ["get up", "Sitting_Exit"],
    ):
        run("verb", *words, "--in", library)
    assert not list(library.rglob("*.py"))
    model = f"model: '{shared('data/characters/m2m_human_male.glb')}'"
    text = scene("amble to chair1, settle, chat, get up, chat", model)
    expected = ["Walk_Loop", "Sitting_Enter", "Sitting_Talking_Loop", "Sitting_Exit", "Idle_Talking_Loop"]
    assert list(dict.fromkeys(clips_played(tmp_path, text))) == [f"ual.{name}" for name in expected]
    animatricks.export(bake_text(tmp_path, text), tmp_path / "shot.glb")
    measures, faults = judge(tmp_path / "shot.glb")
    # The walk keeps its own legs, and this one's knee bends by 87°, which is beyond the range of captured walks.
    assert measures["tom"]["knee_bend_deg"] == pytest.approx(87.4, abs=3)
    assert [each for each in faults if "knee_bend_deg" not in each] == []


@pytest.mark.parametrize(("height", "seat"), [(1.55, "chair"), (1.9, "stool")])
def test_a_bound_clip_brings_the_hips_to_where_stock_sits_them(run, library, tmp_path, height, seat):
    text = scene("sit on seat1, wait 1s", f"height: {height}", f"seat1: {{type: {seat}, at: [1, 3.5]}}")

    def sat():
        """Before an idle pose slides them about."""
        shot = bake_text(tmp_path, text)
        return track(shot, "tom", "hips")[frame_at(shot, done(shot, "tom", "sit-down")[0].end)]

    stock = sat()
    run("bind", "sit-down", "Sitting_Enter", "--in", library)
    assert set(clips_played(tmp_path, text)) == {"ual.Sitting_Enter"}
    assert np.linalg.norm(sat() - stock) < 0.01


@pytest.mark.parametrize(("hand", "height"), [("right", 0.55), ("left", 1.05)])
@pytest.mark.thorough
def test_a_marked_clip_is_warped_until_the_hand_is_on_the_prop(run, library, tmp_path, hand, height):
    assert "with the left hand" in run("mark", "PickUp_Table", "grasp=0.27", "--in", library)
    assert "snatch {thing:prop}" in run("verb", "snatch", "PickUp_Table", "--in", library)
    objects = {"box1": {"type": "box", "at": [0, 1], "size": [0.4, height, 0.4]}}
    objects["cup1"] = {"type": "cup", "at": [0, height, 1.1]}
    seen = Watched(tmp_path, 1.7, objects, ["snatch cup1"], use=["library"], hand=hand)
    palm, grip = seen.mark(f"{hand}Palm", f"{hand}Hand"), track(seen.shot, "cup1", "grip")
    assert np.linalg.norm((palm - grip)[seen.first_move("cup1")]) < 0.01
    assert faults_in(seen.shot, tmp_path) == []


def test_put_and_touch_verbs_and_a_fall_leave_facts_that_stock_carries_on_from(run, library, tmp_path):
    run("mark", "PickUp_Table", "release=0.27", "--in", library)
    run("mark", "Interact", "touch=0.8", "--in", library)
    for words in (["plonk", "PickUp_Table"], ["knock on {it:table}", "Interact"], ["keel over", "Death01"]):
        run("verb", *words, "--in", library)
    objects = "table1: {type: table, at: [1, 3]}, cup1: {type: cup, at: [2.2, 4.5]}"
    text = scene("plonk cup1 on table1, knock on table1, keel over, go to door", objects=objects)
    shot = bake_text(tmp_path, text, fps=10)
    actions = [each.action for each in shot.actions if each.action != "walk"]
    assert actions == ["grab-one-hand", "plonk", "knock", "keel-over", "get-up"]
    assert entity(shot, "cup1").position[1, -1] == pytest.approx(0.75, abs=0.005)
    heights = track(shot, "tom", "head")[:, 1]
    assert heights[frame_at(shot, done(shot, "tom", "get-up")[0].start)] < 0.4 < 1.4 < heights[-1]


def test_several_clips_are_variants_that_the_seed_chooses_among(run, library, tmp_path):
    run("verb", "fidget", "111_37", "Interact", "Idle_Talking_Loop", "--in", library)
    text = scene("fidget for 20s")
    first = clips_played(tmp_path, text)
    assert len(set(first)) > 1
    assert first == clips_played(tmp_path, text) != clips_played(tmp_path, text, seed=1)


def test_audit_lists_operators_with_no_animation_and_clips_that_nothing_uses(run, library, tmp_path):
    files = {"domains/own.shop": "(defdomain own (\n(:operator (!salute ?who) () () ())))"}
    inline = write_project(library, files | {"scene.yaml": """directives: {a: [a2a: 'clip_animation("09_01")']}"""})
    before = run("audit", "--in", library, "--json")
    assert [(name, where.split("/")[-1][:10]) for name, where in before["unanimated"].items()] == [
        ("salute", "own.shop:2")
    ]
    run("mirror", "111_37", "--name", "other", "--in", library)
    run("bind", "salute", "other", "--in", library)
    after = run("audit", inline, "--in", library, "--json")
    assert after["unanimated"] == {}
    assert set(before["unused"]) - set(after["unused"]) == {"111_37", "09_01"}
    assert "other" not in after["unused"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["verb", "mix", "Walk_Loop", "Sitting_Enter"], "not variants of one action"),
        (["verb", "grab", "Interact", "--as", "take"], "catalogue mark ual.Interact grasp=TIME"),
        (["verb", "wave at {x:place}", "111_37"], "Leave them out"),
        (["verb", "go to {x:plaice}", "Walk_Loop"], "Did you mean 'place'"),
        (["verb", "", "111_37"], "has no words"),
        (["bind", "sit-dwon", "Sitting_Enter"], "Did you mean 'sit-down'"),
        (["bind", "wave", "Sitting_Enter"], "needs its seat"),
    ],
)
def test_a_verb_that_cannot_be_made_says_why_and_writes_nothing(run, filled, words, message):
    assert message in run(*words, "--in", filled, status=2)
    assert not list(filled.glob("*/verbs"))


def test_a_verb_is_replaced_only_on_request_and_never_takes_a_stock_operators_name(run, library, tmp_path):
    run("verb", "Wave", "111_37", "--in", library)
    assert "--replace" in run("verb", "wave", "Interact", "--in", library, status=2)
    run("verb", "wave", "Interact", "--replace", "--in", library)
    assert clips_played(tmp_path, scene("wave, wave at chair1")) == ["ual.Interact"]
