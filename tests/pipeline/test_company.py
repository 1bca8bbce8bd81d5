"""Baked shots with several people in them: contact, independence, heroes, stairs and crowds."""

import os

import numpy as np
import pytest

import animatricks
from animatricks.core.model.shot import entity_matrices
from animatricks.review.checks import check_shot
from animatricks.simulation.opening.crowd_sampling import drawn
from tests.pipeline.shots import bake_text, done, entity, frame_at, track, write_project
from tests.support import PROJECT
from tests.yardstick import faults_in

THOROUGH = os.environ.get("THOROUGH") == "1"


def skin(shot, name, role, frames):
    """The vertices (frames, N, 3) that follow a joint, or a whole prop's."""
    found = entity(shot, name)
    matrices, parts = entity_matrices(found)[:, frames], []
    for mesh in found.model.meshes:
        points = np.c_[mesh.positions, np.ones(len(mesh.positions))]
        if mesh.skin is None:
            parts.append(np.einsum("fij,nj->fni", matrices[mesh.node], points)[..., :3])
            continue
        joints = np.array(mesh.skin.joints)
        own = joints[mesh.joints[np.arange(len(points)), mesh.weights.argmax(1)]] == found.roles[role]
        moves = matrices[joints] @ mesh.skin.inverse_binds[:, None]
        moved = np.einsum("nk,nkfij,nj->fni", mesh.weights[own], moves[mesh.joints[own]], points[own])
        parts.append(moved[..., :3])
    return np.concatenate(parts, 1)


@pytest.mark.parametrize(
    ("cast", "opening"),
    [
        ("ana: {height: 1.5, hand: left}, bo: {at: [3, 1], height: 1.95}", "wait 0s"),
        ("ana: {at: [2, 2]}, bo: {at: stool1}", "take cup1"),
    ],
)
def test_in_a_handshake_the_palms_meet(cast, opening, tmp_path):
    shot = bake_text(
        tmp_path,
        f"""
        objects: {{stool1: {{type: stool, at: [0, -2]}}, t: {{type: table, at: [3, 3]}}, cup1: {{type: cup, on: t}}}}
        characters: {{{cast}}}
        directives: {{ana: [{opening}, shake hands with bo]}}
        """,
    )
    side = "right" if opening == "wait 0s" else "left"
    frames = np.arange(frame_at(shot, done(shot, "ana", "shake-hands")[0].start), shot.frames)
    hers, his = (skin(shot, who, f"{side}Hand", frames) for who in ("ana", "bo"))
    together = np.linalg.norm(hers.mean(1) - his.mean(1), axis=1) < 0.07
    gaps = np.linalg.norm(hers[together, :, None] - his[together, None], axis=3).min((1, 2))
    assert together.sum() > 1.2 * shot.fps
    assert gaps.max() < 0.02
    assert np.ptp(hers[together].mean(1)[:, 1]) > 0.04  # and they shake


@pytest.mark.parametrize(
    ("thing", "start"), [("cup", "[2, 1]"), ("folder", "chair1"), *([("pen", "[2, 1]"), ("book", "chair1")] * THOROUGH)]
)
def test_in_a_handover_the_prop_never_leaves_a_hand(thing, start, tmp_path):
    shot = bake_text(
        tmp_path,
        f"""
        objects:
          table1: {{type: table, at: [0, -1.5]}}
          thing1: {{type: {thing}, on: table1}}
          desk1: {{type: desk, at: [3, 0]}}
          chair1: {{type: chair, at: desk1}}
        characters: {{ana: {{height: 1.6}}, bo: {{at: {start}, height: 1.88, hand: right}}}}
        directives: {{ana: give thing1 to bo}}
        """,
    )
    assert faults_in(shot, tmp_path) == []
    assert [each for each in check_shot(shot) if each.kind == "grip"] == []
    prop = entity(shot, "thing1").position[:, -1]
    assert np.linalg.norm(track(shot, "bo", "rightHand")[-1] - prop) < 0.3
    assert min(np.linalg.norm(track(shot, "ana", f"{side}Hand")[-1] - prop) for side in ("left", "right")) > 0.4


def test_two_who_talk_take_turns_and_face_each_other(tmp_path):
    shot = bake_text(tmp_path, "characters: {ana: {}, bo: {at: [2, 1]}}\ndirectives: {ana: talk with bo for 13s}")
    hers, his = (entity(shot, who).curves.morphs["aa"] for who in ("ana", "bo"))
    assert not ((hers > 0.2) & (his > 0.2)).any()
    speaker = np.where(hers > 0.2, 1, np.where(his > 0.2, -1, 0))
    assert np.count_nonzero(np.diff(speaker[speaker != 0])) == 3
    frame, ana = frame_at(shot, done(shot, "ana", "converse")[0].end - 1), entity(shot, "ana")
    ahead = entity_matrices(ana)[ana.roles["head"], frame, :3, 2]
    line = track(shot, "bo", "head")[frame] - track(shot, "ana", "head")[frame]
    assert ahead @ line / np.linalg.norm(ahead) / np.linalg.norm(line) > 0.96


def test_those_who_do_not_meet_a_change_keep_their_curves(tmp_path):
    scene = """
        duration: 14s
        locations: {a: [0, 0], b: [7, 0.2], c: [12, 9], d: [20, 9]}
        objects:
          desk1: {type: desk, at: [3, -3]}
          chair1: {type: chair, at: desk1}
          pen1: {type: pen, on: desk1}
          sheet1: {type: sheet, on: desk1}
          table1: {type: table, at: [16, 12]}
          stool1: {type: stool, at: table1}
          cup1: {type: cup, on: table1}
        characters: {ana: {at: a}, bo: {at: b}, cy: {at: chair1}, di: {at: c}MORE}
        directives: {ana: go to b, bo: [go to a, at 10s wave], cy: do office work, di: ORDERS}
    """
    changes = [("", "go to d"), ("", "[at 7s take cup1, sit on stool1]"), (", al: {at: d}", "shake hands with al")]
    shots = [bake_text(tmp_path, scene.replace("MORE", more).replace("ORDERS", orders)) for more, orders in changes]
    for shot in shots[1:]:
        for name in ("ana", "bo", "cy", "pen1"):
            assert np.array_equal(entity_matrices(entity(shot, name)), entity_matrices(entity(shots[0], name)))
        assert not np.array_equal(track(shot, "di", "hips"), track(shots[0], "di", "hips"))


def test_a_hero_plays_unchanged_and_is_kept_clear_of(tmp_path):
    walk = "locations: {far: [0, 9]}\ncharacters: {lead: {}}\ndirectives: {lead: [wait 1s, go to far]}"
    given = bake_text(tmp_path, walk)
    animatricks.export(given, tmp_path / "lead.glb")
    shot = bake_text(
        tmp_path,
        """
        locations: {east: [6, 3]}
        characters: {lead: {animation: lead.glb, at: [2, 0]}, ana: {at: [-2, 3], facing: 90}, bo: {at: [2, 6]}}
        directives: {ana: go to east, bo: look at lead}
        """,
    )
    hero = track(shot, "lead", "hips")
    assert np.abs(hero[: given.frames] - track(given, "lead", "hips") - (2, 0, 0)).max() < 0.02
    for name in ("ana", "bo"):
        assert np.linalg.norm((track(shot, name, "hips") - hero)[:, ::2], axis=1).min() > 0.48
    assert np.linalg.norm(track(shot, "ana", "hips")[-1, ::2] - (6, 3)) < 0.1


STEPS = "".join(
    f"v -2 {y} {z}\nv 2 {y} {z}\n" for k in range(6) for y, z in ((0.18 * k, -0.27 * k), (0.18 * k + 0.18, -0.27 * k))
)
STEPS += "v -2 1.08 -5\nv 2 1.08 -5\n" + "".join(f"f {k} {k + 1} {k + 3} {k + 2}\n" for k in range(1, 24, 2))
STOCK_STEPS = """objects:
  s: {type: stairs, at: [0, -0.9]}
  p: {type: platform, at: [0, -3.8]}
  r: {type: ramp, at: [5, -4], facing: 90}
  c: {type: chair, at: [-1.3, -3], facing: 90}
"""


@pytest.mark.parametrize(
    ("ground", "height", "top"),
    [(STOCK_STEPS, 1.55, 1.02), *([("ground: {model: steps.obj}\n", 1.9, 1.08)] * THOROUGH)],
)
@pytest.mark.thorough
def test_stairs_and_ramps_are_walked_with_planted_feet(ground, height, top, tmp_path):
    cast = f"locations: {{top: [0, -3], foot: [9.5, -4]}}\ncharacters: {{ana: {{at: [1, 2], height: {height}}}}}\n"
    orders = "directives: {ana: [go to top, " + "sit down, " * ("chair" in ground) + "go to foot]}"
    shot = bake_text(tmp_path, ground + cast + orders, {"steps.obj": STEPS})
    hips = track(shot, "ana", "hips")[:, 1]
    assert hips[frame_at(shot, shot.actions[0].end)] - hips[0] == pytest.approx(top, abs=0.03)
    assert hips[-1] == pytest.approx(hips[0], abs=0.03)
    assert faults_in(shot, tmp_path) == []


@pytest.mark.parametrize("seed", range(3))
def test_a_scene_opens_in_mid_activity_and_neighbours_are_out_of_step(tmp_path, seed):
    text = f"seed: {seed}\nplace: street\nduration: 4s\nlead_in: 3s\ncharacters: {{walkers: {{count: 8}}}}\n"
    shot = bake_text(tmp_path, text + "directives: {walkers: walk along the street}")
    names = [each.name for each in shot.entities if each.kind == "character"]
    assert sum(np.linalg.norm(np.diff(track(shot, x, "hips")[:2], axis=0)) * shot.fps > 0.6 for x in names) >= 6
    lifts = np.array([track(shot, name, "leftFoot")[:, 1] for name in names])
    hips, pairs = np.array([track(shot, name, "hips") for name in names]), np.triu_indices(len(names), 1)
    alike, nearest = np.corrcoef(lifts)[pairs], np.linalg.norm(hips[:, None] - hips, axis=-1).min(-1)[pairs]
    assert alike[nearest < 4].max() < 0.97 and alike.mean() < 0.2
    assert min(each.start for each in shot.actions) == 0


def test_a_group_is_drawn_from_its_pools_and_one_more_changes_nobody(tmp_path):
    text = """
        objects: {s1: {type: stool, at: [0, 0]}, s2: {type: stool, at: [2, 0]}, c1: {type: chair, at: [4, 0]}}
        characters:
          guests:
            {count: N, seats: stools, area: [[0, 2], [6, 6]], height: [1.6, 1.8], models: [a.glb, b.glb],
             look: {top: [red, blue]}}
    """

    def cast(count, seed):
        path = write_project(tmp_path, {"scene.yaml": text.replace("N", str(count)), "a.glb": "", "b.glb": ""})
        return list(drawn(animatricks.load_scene(path), seed).characters.values())

    guests = cast(12, 0)
    assert sorted(each.at for each in guests) == ["guests area"] * 10 + ["s1", "s2"]
    assert {each.model.name for each in guests} == {"a.glb", "b.glb"}
    assert {each.look["top"] for each in guests} == {"#ff0000", "#0000ff"}
    assert len({each.height for each in guests if 1.6 <= each.height <= 1.8}) > 9
    assert cast(13, 0)[:12] == guests != cast(12, 1)


@pytest.mark.thorough
def test_a_customer_is_served_and_sits_down_to_drink(tmp_path):
    text = "Place: café\nLength: 40 seconds\nPeople: a barista and Tom\n"
    (tmp_path / "cafe.txt").write_text(text + "The barista serves customers. Tom orders a coffee.", "utf-8")
    shot = animatricks.bake(animatricks.load_scene(tmp_path / "cafe.txt"), fps=10)
    own = [each.action for each in done(shot, "Tom")]
    assert own.index("converse") < own.index("hand-over") < own.index("sit-down") < own.index("drink")


@pytest.mark.filterwarnings("error::animatricks.core.errors.AnimatricksWarning")
@pytest.mark.thorough
def test_the_writers_example_happens_as_it_is_written(tmp_path):
    shot = animatricks.bake(animatricks.load_scene(PROJECT / "scenes/phone-call.txt"), fps=30 if THOROUGH else 5)
    grab, talk, hang_up = (
        next(each for each in done(shot, "Marta", action) if each.args[0] in ("phone1", 10))
        for action in ("grab-one-hand", "talk", "put-down")
    )
    assert (grab.start, talk.end - talk.start) == pytest.approx((5, 10))
    giving = [each for each in done(shot, "Tom") if each.directive == "give her the folder"]
    assert talk.end < hang_up.end <= giving[0].start < hang_up.end + 4.5
    assert (giving[-1].action, giving[-1].end < 40) == ("hand-over", True)
    rest = [each.action for each in done(shot, "clerk1") if each.directive.startswith("take a break")]
    assert rest[-5:] == ["stand-up", "walk", "wait", "walk", "sit-down"]
    assert all(done(shot, each)[-1].end == 40 for each in ("Marta", "clerk2", "clerk3"))
    assert not THOROUGH or faults_in(shot, tmp_path) == []
