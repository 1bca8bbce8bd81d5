"""Groups in formations: rings, queues and parties, and routes that go round them."""

import math
import re
from itertools import combinations, pairwise

import numpy as np
import pytest

import animatricks
from animatricks import InputError, NoPlanError, cli
from animatricks.core.model.shot import entity_matrices
from animatricks.library import load_library
from animatricks.world import FLOOR
from tests.pipeline.shots import bake_text, entity, track, write_project
from tests.simulation.paths import RATE, actions, apart, closest, paths
from tests.yardstick import faults_in

pytestmark = pytest.mark.filterwarnings("error::animatricks.core.errors.AnimatricksWarning")

FIVE = ("ana", "ben", "cy", "di", "ed")
ROOM = """\
locations: {door: [5, -4]}
objects: {table1: {type: table, at: [0.6, 0.8]}}
characters:
  ana: {at: [-1, 0]}
  ben: {at: [2, -1]}
  cy: {at: [-3, 2], height: 1.6}
  di: {at: [0, -3]}
  ed: {at: [-3, -2], height: 1.88}
  fay: {at: [-7, -3]}
"""
RING_IN_PROSE = "directives: Ana, Ben, Cy, Di and Ed talk. At 0:10 Fay joins them. At 0:20 Ben goes to the door."
RING_IN_YAML = """\
directives:
  ben: [talk to ana, at 20s go to door]
  cy: talk to ana
  di: talk to ana
  ed: talk with ana, ben and cy
  fay: at 10s join ana
"""
THREE = "characters: {ana: {at: [0, 0]}, ben: {at: [1.2, 0.5]}, cy: {at: [-1, -1]}}\n"
TWO_WAYS = """\
locations: {far: [0, 6]}
areas: {south: [[-4, -12], [0, -9]]}
objects:
  left: {type: box, at: [-10.75, 0], size: [20, 2.5, 3]}
  middle: {type: box, at: [2, 0], size: [2.5, 2.5, 3]}
  right: {type: box, at: [14.75, 0], size: [20, 2.5, 3]}
"""


def at(walked, names, time):
    return np.array([walked[name][min(round(time * RATE), len(walked[name]) - 1)] for name in names])


def neighbours(places):
    """The distances between those who are next to each other round the middle."""
    ring = places[np.argsort(np.arctan2(*(places - places.mean(0)).T))]
    return apart(ring, np.roll(ring, 1, 0))


def test_a_ring_opens_for_a_sixth_and_closes_when_one_leaves(run_scene):
    staged = run_scene(ROOM + RING_IN_YAML)
    walked, staying = paths(staged), ("ana", "cy", "di", "ed")
    assert actions(staged, "fay", "converse")[0].start == pytest.approx(10)
    assert [(each.action, round(each.start)) for each in actions(staged, "ben")][-1] == ("walk", 20)
    for time, members in ((6.5, FIVE), (18, (*FIVE, "fay")), (27, (*staying, "fay"))):
        places = at(walked, members, time)
        assert neighbours(places).min() > 0.6 and neighbours(places).max() < 1.15
        assert 0.02 < np.ptp(apart(places, places.mean(0))) < 0.35  # round, and not with compasses
        assert staged.world.floor().clearance(places.T).min() > 0.35
    assert (
        max(apart(at(walked, staying, one), at(walked, staying, other)).max() for one, other in ((6.5, 18), (18, 27)))
        < 0.7
    )
    assert closest(walked) > 0.49


@pytest.mark.thorough
def test_a_ring_speaks_in_turns_and_looks_at_the_speaker(tmp_path):
    shot = bake_text(tmp_path, "duration: 27s\n" + ROOM + RING_IN_PROSE)
    assert faults_in(shot, tmp_path) == []
    names = (*FIVE, "fay")
    mouths = np.array([entity(shot, who).curves.morphs["aa"] > 0.2 for who in names])
    assert mouths.sum(0).max() == 1
    assert mouths.any(1).sum() >= 5
    heads = np.array([track(shot, who, "head") for who in names])
    errors = []
    for who in ("ana", "cy", "di", "ed"):
        own = names.index(who)
        ahead = entity_matrices(entity(shot, who))[entity(shot, who).roles["head"], :, :3, 2]
        for speaker, frame in (each for each in np.argwhere(mouths) if each[0] != own):
            line = (heads[speaker, frame] - heads[own, frame])[::2]
            errors.append(line @ ahead[frame, ::2] / np.linalg.norm(line) / np.linalg.norm(ahead[frame, ::2]))
    assert np.median(errors) > math.cos(math.radians(15))


@pytest.mark.thorough
def test_two_go_on_talking_for_someone_who_is_to_join_them(run_scene):
    staged = run_scene(THREE + "directives: Ana and Ben talk. At 0:15 Cy joins them.")
    [talk] = actions(staged, "ana", "converse")
    assert talk.start < 2 and talk.end > 20
    assert neighbours(at(paths(staged), ("ana", "ben", "cy"), 20)).max() < 1.2


def test_a_list_of_names_ends_where_the_next_subject_begins(run_scene):
    told = "Ana talks with Ben, Cy and Di for 4 seconds, and Ed and Fay wave. "
    staged = run_scene(
        ROOM + f"directives: {told} When Ana finishes talking with Ben, Cy and Di, Fay goes to the door."
    )
    [talk] = actions(staged, "ana", "converse")
    assert talk.end - talk.start == pytest.approx(4)
    assert [who for who in staged.performances if actions(staged, who, "converse")] == ["ana", "ben", "cy", "di"]
    assert [who for who in staged.performances if actions(staged, who, "wave")] == ["ed", "fay"]
    assert [each.start for each in actions(staged, "fay", "walk")] == [pytest.approx(talk.end, abs=0.01)]
    assert apart(paths(staged)["cy"][-1], (5, -4)) > 3


def test_everyone_talks_to_one_of_them(run_scene):
    staged = run_scene(THREE + "directives: {everyone: talk to ana for 3s}")
    assert all(actions(staged, who, "converse") for who in staged.performances)


def test_those_at_a_table_stay_seated_and_are_joined(run_scene):
    staged = run_scene("""
        objects: {table1: {type: table, at: [0, 0]}, c1: {type: chair, at: table1}, c2: {type: chair, at: table1}}
        characters: {ana: {at: c1}, ben: {at: c2}, cy: {at: [3, 3]}}
        directives: Everyone talks for 4 seconds.
    """)
    assert [each.action for each in actions(staged, "ana")] == ["converse"]
    assert apart(paths(staged)["cy"][-1], (0, 0)) < 1.6


def test_those_who_wait_for_one_cue_make_one_ring(run_scene):
    staged = run_scene(THREE + "directives: Ana waves. When Ana waves, Ana, Ben and Cy talk for 4 seconds.")
    talks = [actions(staged, who, "converse") for who in staged.performances]
    assert [(len(own), own[0].start) for own in talks] == [(1, talks[0][0].start)] * 3


@pytest.mark.thorough
def test_a_member_who_is_hemmed_in_leaves_on_time(run_scene):
    told = "The workers talk. At 0:14 the first worker goes to the door."
    staged = run_scene(f"Place: office\nPeople: Fay and five workers\n\n{told}")
    assert [each.action for each in actions(staged, "worker1")][-2:] == ["converse", "walk"]
    assert actions(staged, "worker1")[-1].start == pytest.approx(14)
    assert closest(paths(staged)) > 0.49


@pytest.mark.thorough
def test_a_talk_is_already_under_way_and_a_newcomer_goes_straight_to_it(run_scene):
    told = "Ana and Ben are already talking. At 0:01 Cy comes in and joins them."
    staged = run_scene(f"Place: office\nPeople: Ana, Ben and Cy\n\n{told}")
    [talk], own = actions(staged, "Ana", "converse"), actions(staged, "Cy")
    assert talk.start < staged.lead_in < own[-1].start < talk.end
    assert [each.action for each in own if each.action not in ("walk", "face")] == ["enter", "converse"]


def test_bad_lists_are_refused_by_name(run_scene):
    with pytest.raises(InputError, match="'Cyy'"):
        run_scene(THREE + "directives: {ana: talk with ben and Cyy}")
    with pytest.raises(NoPlanError, match="rex is a dog"):
        run_scene(THREE.replace("}}", "}, rex: {type: dog, at: [4, 4]}}") + "directives: {ana: talk with ben and rex}")
    with pytest.raises(NoPlanError, match="there is no group"):
        run_scene(THREE + "directives: {ana: join the conversation}")


@pytest.mark.thorough
def test_a_queue_bends_along_a_wall_and_moves_up_in_order(run_scene):
    staged = run_scene("""
        areas: {away: [[6, -2], [10, 2]]}
        objects: {counter1: {type: counter, at: [0, 0]}, wall1: {type: box, at: [0, 3.4], size: [8, 2.5, 0.2]}}
        characters: {people: {count: 5, area: [[-5, 1.2], [-2, 2.6]]}}
        directives: {people: [queue at counter1, go to away]}
    """)
    walked = paths(staged)
    order = sorted(walked, key=lambda who: actions(staged, who, "queue")[0].end)
    turns = [actions(staged, who, "queue")[0].end for who in order]
    assert all(apart(at(walked, [who], end - 1)[0], (0, 0.58)) < 0.15 for who, end in zip(order, turns))
    assert all(later - earlier > 2 for earlier, later in pairwise(turns))
    line = at(walked, order[1:], turns[1] - 0.1)
    assert apart(line[1:], line[:-1]).min() > 0.6 and apart(line[1:], line[:-1]).max() < 1.1
    assert max(path[:, 1].max() for path in walked.values()) < 3.05
    assert closest(walked) > 0.49


def test_a_queue_whose_head_stays_stands_in_line(run_scene):
    staged = run_scene(THREE + "locations: {kiosk: [0, 6]}\ndirectives: {everyone: queue at kiosk}")
    ends = sorted((path[-1] for path in paths(staged).values()), key=lambda end: -end[1])
    assert apart(ends[0], (0, 6)) < 0.02
    assert all(0.7 < apart(one, other) < 1.05 for one, other in pairwise(ends))


def test_a_party_walks_abreast_and_in_file_through_a_gap(run_scene):
    staged = run_scene(
        THREE
        + """\
locations: {gate: [0, 20]}
objects: {a: {type: box, at: [-5.55, 9], size: [10, 2.5, 1.5]}, b: {type: box, at: [5.55, 9], size: [10, 2.5, 1.5]}}
directives: Ana, Ben and Cy walk to the gate together.
"""
    )
    walked = paths(staged)
    x, z = np.array(list(walked.values())).transpose(2, 0, 1)
    for abreast in (np.argmax(z[0] > 2.5), np.argmax(z[0] > 18), -1):
        assert np.ptp(z[:, abreast]) < 0.45
        assert np.diff(np.sort(x[:, abreast])) == pytest.approx(0.78, abs=0.1)
    assert np.abs(x[np.abs(z - 9) < 0.9]).max() < 0.2
    assert np.ptp([actions(staged, who)[-1].end for who in walked]) < 0.6
    under_way = (z > 2) & (z < 18)
    assert np.hypot(np.gradient(x, axis=1), np.gradient(z, axis=1))[under_way].min() * RATE > 0.4  # nobody stops
    assert closest(walked) > 0.6


def test_a_party_fetches_a_sitter_and_waits_for_a_door(run_scene):
    staged = run_scene("""
        locations: {gate: [4, 9]}
        objects:
          left: {type: wall, at: [-6.6, 4], size: [12, 2.5, 0.14]}
          right: {type: wall, at: [6.6, 4], size: [12, 2.5, 0.14]}
          door1: {type: door, at: [0, 4]}
          chair1: {type: chair, at: [-2, -2]}
        characters: {ana: {at: chair1}, ben: {at: [3, -3]}}
        directives: {ben: walk to gate with ana}
    """)
    walked = paths(staged)
    assert all(apart(path[-1], (4, 9)) < 0.6 for path in walked.values())
    assert (
        apart(walked["ana"], walked["ben"])[round(RATE * actions(staged, "ana", "walk-together")[0].start) :].max()
        < 2.6
    )


@pytest.mark.thorough
def test_companions_of_one_height_are_out_of_step(tmp_path):
    cast = {name: {"at": [x, 0], "height": 1.75} for name, x in (("ana", 0), ("ben", 0.8), ("cy", -0.8))}
    scene = f"locations: {{gate: [0, 14]}}\ncharacters: {cast}\ndirectives: {{ana: walk to gate with ben and cy}}"
    shot = bake_text(tmp_path, scene)
    swings = [(track(shot, who, "leftFoot") - track(shot, who, "rightFoot"))[60:330, 2] for who in cast]
    assert all(abs(np.corrcoef(one, other)[0, 1]) < 0.7 for one, other in combinations(swings, 2))
    assert faults_in(shot, tmp_path) == []


LIBRARY = {
    "own/catalogue/groups.yaml": """
        formations:
          audience: {arc: 150, radius: 2}
          wedge: {places: [{at: [0, 0]}, {at: [0.7, -0.7], step: [0.7, -0.7]}, {at: [-0.7, -0.7], step: [-0.7, -0.7]}]}
        activities:
          admire: {formation: audience, arguments: [at, for], follow: Listen-to}
          walk-together: {formation: wedge, arguments: [with, to], travel: Keep-pace}
        verbs:
          - {say: "admire {thing:object}", task: (admire ?actor ?thing), action: admire}
    """,
    "own/domains/own.shop": """
        (defdomain own (
          (:operator (!admire ?who ?thing ?seconds) () () ())
          (:method (admire ?who ?thing) () ((!admire ?who ?thing 4)))))
    """,
}


def test_a_library_adds_formations_and_activities(run_scene):
    scene = "use: [own]\nlocations: {gate: [0, 12]}\nobjects: {statue: {type: box, at: [0, 5], size: [0.5, 2, 0.5]}}\n"
    ends = np.array(
        [x[-1] for x in paths(run_scene(scene + THREE + "directives: {all: admire statue}", LIBRARY)).values()]
    )
    assert apart(ends, (0, 5)) == pytest.approx(2, abs=0.15)
    assert ends[:, 1].max() < 3.6
    walk = scene.replace("[0, 5]", "[9, 5]") + THREE + "directives: Everyone walks to the gate together."
    ends = np.array([path[-1] for path in paths(run_scene(walk, LIBRARY)).values()])
    assert ends[ends[:, 0].argsort()] == pytest.approx(np.array([[-0.7, 11.3], [0, 12], [0.7, 11.3]]), abs=0.16)


def test_a_formation_and_an_activity_may_be_written_with_units(tmp_path):
    text = """
        formations:
          fan: {arc: 150°, radius: 200 cm, spacing: 1 m, looseness: 5 cm}
          file: {places: [{at: [0, 0], step: [0, -90 cm]}]}
        activities:
          queue: {formation: file, arguments: At, speed: 3.6 km/h}
    """
    write_project(tmp_path, {"catalogue/groups.yaml": text})
    library = load_library([tmp_path])
    fan, queue = library.formations["fan"], library.activities["queue"]
    assert (fan.arc, fan.radius, fan.spacing, fan.looseness) == (150, 2, 1, 0.05)
    assert library.formations["file"].listed(2) == [(0, 0), (0, -0.9)]
    assert (queue.arguments, queue.speed) == (("at",), pytest.approx(1))


def test_those_who_are_held_up_get_their_turn_where_a_library_s_queue_is_no_line(run_scene):
    files = {"own/catalogue/groups.yaml": "formations: {queue: {arc: 120, radius: 1}}"}
    scene = "use: [own]\nobjects: {machine: {type: counter, at: [0, 4]}}\nlocations: {out: [8, 0]}\n"
    staged = run_scene(scene + THREE + "directives: {all: [go to machine, wait 3s, go to out]}", files)
    assert all(len(actions(staged, who, "walk")) >= 2 for who in staged.performances)


def test_a_group_s_places_are_reserved_until_it_breaks_up(run_scene):
    talking = run_scene("duration: 6s\n" + THREE + "directives: Ana, Ben and Cy talk.")
    places = [each.floor.last for each in talking.reservations[FLOOR] if not each.floor.bulk]
    ends = np.array([path[-1] for path in paths(talking).values()])
    assert len(places) == 3
    assert all(apart(ends, place).min() < 0.15 for place in places)
    assert run_scene(THREE + "directives: Ana, Ben and Cy talk for 2 seconds.").reservations[FLOOR] == ()


@pytest.mark.parametrize("goal", ["ana", "cy"])
def test_one_of_a_party_who_is_also_its_goal_stays_put(goal, run_scene):
    scene = THREE.replace("[1.2, 0.5]", "[2, 0.5]").replace("[-1, -1]", "[-1, -1.5]")
    walked = paths(run_scene(scene + f"directives: Ana, Ben and Cy walk to {goal} together."))
    assert apart(walked[goal], walked[goal][0]).max() < 0.01
    assert all(math.dist(path[-1], walked[goal][0]) < 1.6 for path in walked.values())


def test_a_herd_that_has_moved_flees_from_where_it_is_now(run_scene):
    staged = run_scene("""
        locations: {ford: [12, 0], thicket: [6, 0]}
        characters: {deer: {type: deer, count: 2, area: [[-2, -2], [2, 2]]}}
        directives: {deer: [travel to ford, flee from thicket]}
    """)
    assert all(path[-1][0] > 35 for path in paths(staged).values())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{arc: 150, radius: 2}", "{radius: 2}", "either `arc` or `places`"),
        ("{at: [0.7, -0.7], step", "{at: [0.2, -0.2], step", "within 0.65 m of another"),
        ("{places: [{at: [0, 0]}", "{order: arrival, places: [{at: [0, 1]}", "ahead of the front of the line"),
        ("formation: audience", "formation: audiense", "unknown formation 'audiense'"),
        ("follow: Listen-to", "follow: Gape", "'Gape' has no A2A definition"),
        ("[at, for]", "[at]", "no operator to match"),
    ],
)
def test_a_faulty_formation_is_refused_with_its_line(old, new, cause, run_scene):
    files = {name: text.replace(old, new) for name, text in LIBRARY.items()}
    with pytest.raises(InputError, match=r"(?s)groups\.yaml:\d+.*" + re.escape(cause)):
        run_scene("use: [own]\n" + THREE, files)


@pytest.mark.thorough
def test_a_walker_goes_round_a_ring(run_scene):
    staged = run_scene("""
        duration: 18s
        locations: {far: [0, 7]}
        characters: {talkers: {count: 8, area: [[-2, -2], [2, 2]]}, tom: {at: [0, -7]}}
        directives: The talkers talk. At 0:05 Tom goes to far.
    """)
    walked = paths(staged)
    tom, ring = walked.pop("tom"), at(walked, walked, 10)
    assert apart(tom, ring.mean(0)).min() > apart(ring, ring.mean(0)).mean() + 0.6
    assert not actions(staged, "talker1", "step-aside")


@pytest.mark.parametrize(
    ("others", "told", "side"),
    [
        ("", "", 0),
        (", a: {at: [0.35, -1]}, b: {at: [-0.35, 0.8]}", "", 4),
        (", stream: {count: 6, area: [[-3, 3], [-1, 9]]}", ", stream: go to south", 4),
    ],
    ids=["empty", "standing", "walking"],
)
def test_a_walker_takes_the_emptier_of_two_ways(others, told, side, run_scene):
    cast = f"characters: {{tom: {{at: [0.5, -6]}}{others}}}\ndirectives: {{tom: at 1.5s go to far{told}}}"
    x, z = paths(run_scene(TWO_WAYS + cast))["tom"].T
    assert x[np.argmax(z > 0)] == pytest.approx(side, abs=0.5)


@pytest.mark.thorough
def test_a_group_is_locked_as_one_and_plays_as_approved(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    told = "directives: Ana and Ben talk for 6 seconds. At 0:04 Cy joins them. At 0:08 everyone walks to gate together."
    path = write_project(tmp_path, {"scene.yaml": "fps: 10\nlocations: {gate: [0, 6]}\n" + THREE + told})
    before = animatricks.bake(animatricks.load_scene(path))
    assert cli.main(["approve", "scene.yaml", "cy"]) == 0
    assert {"ana", "ben", "cy"} <= set(re.findall(r"\w+", capsys.readouterr().out))
    after = animatricks.bake(animatricks.load_scene(path))
    for who in ("ana", "ben", "cy"):
        assert np.abs(track(after, who, "rightHand") - track(before, who, "rightHand")).max() < 1e-3


def test_a_party_sets_off_though_one_of_it_is_at_the_goal_already(run_scene):
    staged = run_scene("""
        locations: {gate: [0, 3]}
        characters: {ana: {at: [-0.8, 0]}, ben: {at: [0.8, 0]}, cy: {at: gate}}
        directives: Everyone walks to the gate together.
    """)
    walked = paths(staged)
    assert apart(walked["cy"], (0, 3)).max() < 0.01
    assert all(math.dist(path[-1], (0, 3)) < 1 for path in walked.values())
    assert actions(staged, "ana", "walk-together")
