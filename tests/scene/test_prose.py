"""A writer's text, as far as reading it goes."""

import codecs
import re
import unicodedata

import pytest

from animatricks import InputError, load_scene, plan
from tests.support import PROJECT

EXAMPLE = (PROJECT / "scenes/phone-call.txt").read_text("utf-8")
HEAD = "Place: office\nPeople: Marta, Tom, Eva and three clerks\n\n"


@pytest.fixture
def read(tmp_path):
    def run(text, name="scene.txt"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_scene(tmp_path / name)

    return run


def tasks(scene):
    """Of everyone who has any, with references as they were said."""
    return {
        name.lower(): [" ".join(str(item).partition("#")[0] for item in each.task) for each in character.directives]
        for name, character in scene.characters.items()
        if character.directives
    }


def test_the_example_is_read_whole(read):
    scene = read(EXAMPLE)
    assert (scene.duration, list(scene.characters)) == (40, ["Marta", "Tom", "clerk1", "clerk2", "clerk3"])
    found = tasks(scene)
    assert found["marta"] == ["do-office-work marta", "pick-up-nearest marta", "!talk marta 10.0", "end-call marta"]
    assert found["tom"] == ["do-office-work tom", "give tom folder marta"]
    assert found["clerk1"][2:-1] == ["stand-up clerk1", "go-to clerk1 window", "!wait clerk1 5.0", "go-back clerk1"]
    assert found["clerk2"] == ["do-office-work clerk2"]
    assert scene.characters["Marta"].directives[1].cue.time == 5
    assert [each.term for each in scene.characters["Tom"].directives[1].cue.triggers] == [("hang-up", "marta")]


@pytest.mark.parametrize(
    "saved",
    [
        EXAMPLE.upper().encode(),
        EXAMPLE.lower().replace(": ", ":").encode(),
        codecs.BOM_UTF8 + EXAMPLE.replace("\n", "\r\n").encode(),
        EXAMPLE.encode("utf-16"),
        EXAMPLE.replace("the window", "the “window”").replace("When Marta", "When Mártà").encode("cp1252"),
        unicodedata.normalize("NFD", EXAMPLE.replace("Marta answers", "Marta ánswers")).encode(),
        EXAMPLE.replace(".\n", "\n").encode(),
        EXAMPLE.replace(".\n", ". ").encode(),
        EXAMPLE.replace("phone and talks", "phone\nand talks").replace("gives her the ", "gives her the\n").encode(),
        EXAMPLE.replace("10 seconds", "ten seconds").replace("up, Tom", "up Tom").replace(" ", "\u00a0").encode(),
        EXAMPLE.replace("break: ", "break:\n- ").replace(", go", "\n- go").replace(", wait", "\n- wait").encode(),
    ],
    ids=range(11),
)
def test_how_it_was_typed_and_saved_changes_nothing(saved, read):
    assert tasks(read(saved)) == tasks(read(EXAMPLE))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Marta and Tom wave.", {"marta": ["wave marta"], "tom": ["wave tom"]}),
        ("Marta waves and Tom stretches.", {"marta": ["wave marta"], "tom": ["stretch tom"]}),
        ("Marta and Tom shake hands.", {"marta": ["shake-hands marta tom"], "tom": ["shake-hands tom marta"]}),
        ("Marta and Tom talk for 6 seconds.", {"marta": ["talk-with marta tom 6.0"]}),
        ("Tom gives Marta the folder. She waves.", {"tom": ["give tom folder marta"], "marta": ["wave marta"]}),
        ("Tom looks at Eva. They wave.", {"tom": ["!look-at tom eva", "wave tom"], "eva": ["wave eva"]}),
        ("Tom takes the folder and reads it.", {"tom": ["take tom folder", "read tom folder"]}),
        ("Tom picks up Marta’s cup.", {"tom": ["take tom marta's cup"]}),
        ("A clerk waves. Another clerk thinks.", {"clerk1": ["wave clerk1"], "clerk2": ["!think clerk2"]}),
        ("Two of the clerks wave.", {"clerk1": ["wave clerk1"], "clerk2": ["wave clerk2"]}),
        ("The last clerk waves. The clerk thinks.", {"clerk3": ["wave clerk3", "!think clerk3"]}),
        ("Tom walks to the door at 1,6 m/s.", {"tom": ["go-to-at tom door 1.6"]}),
        ("Tom waits for half a minute.", {"tom": ["!wait tom 30.0"]}),
        (
            "Marta drinks her coffee. Tom drinks.",
            {"marta": ["drink-from marta her coffee"], "tom": ["have-a-drink tom"]},
        ),
        ("Tom waits a while, then talks for a few seconds.", {"tom": ["!wait tom 10.0", "!talk tom 3.0"]}),
        ("Tom works for a while, then leaves.", {"tom": ["do-office-work tom", "leave tom"]}),
        ("To greet: shake hands with Marta. Tom waves.", {"tom": ["wave tom"]}),
        ("At 0:05 Tom waves. Tom does office work.", {"tom": ["do-office-work tom", "wave tom"]}),
    ],
)
def test_who_does_what(text, expected, read):
    assert tasks(read(HEAD + text)) == expected


def test_everyone_else_is_whoever_has_not_been_singled_out(read):
    found = tasks(read(HEAD + "Marta waves. One of the clerks waves. Everyone else thinks."))
    assert [who for who, own in found.items() if own[-1].startswith("!think")] == ["tom", "eva", "clerk2", "clerk3"]


@pytest.mark.parametrize(
    ("text", "cause", "remedy"),
    [
        ("Martha waves.", "unknown name 'Martha'", "Did you mean 'Marta'"),
        ("Marta wavs.", "unknown directive 'wavs'", "'wave'"),
        ("Marta takes the foldr.", "unknown name 'foldr'", "'folder'"),
        ("Marta waves regally.", "wave regally", "'wave'"),
        ("Marta goes to the door regally.", "cannot make sense of 'regally'", ""),
        ("Marta waves and Tomm stretches.", "Tomm", "Tom"),
        ("Marta looks at Eva. She waves.", "not clear who or what 'she' is", "Marta or Eva"),
        ("Marta reads it.", "not clear who or what 'it' is", "folder"),
        ("The clerk waves.", "not clear who or what 'The clerk' is", "clerk1, clerk2 or clerk3"),
        ("Five of the clerks wave.", "'Five of the clerks' cannot be found", "cast"),
        ("Tom gives the clerks the folder.", "several people", "clerk1"),
        ("Wave.", "does not say who", "Everyone"),
        ("Marta.", "nothing is said of Marta", "verb"),
        ("Marta waves and.", "and", ""),
        ("At 0:75 Marta waves.", "'At 0:75' is no time", "0:05"),
        ("When Marta waves.", "nothing follows", "comma"),
        ("At 0:05 Marta waves at 0:09.", "do not go together", "Keep one"),
        ("The phone rings.", "needs a time", "At 0:05"),
        ("Marta shakes hands with Marta.", "Marta cannot", "someone else"),
        ("To rest: sit down, snooze.", "unknown directive 'snooze'", "verbs"),
        ("To rest: wave, relax. To relax: rest.", "rest → relax → rest", "Take one step out"),
        ("Marta is typing.", "no action for 'type'", "'write' or 'do office work'"),
        ("Marta waves and yawns.", "no action for 'yawn'", "'stretch'"),
        ("To skim: read it.", "not clear who or what 'it' is", "folder"),
        ("a2a: wait(1)", "cannot stand in prose", "YAML"),
        ("Lenght: 20 seconds", "unknown heading 'lenght'", "Length"),
    ],
)
def test_nothing_is_dropped_or_guessed(text, cause, remedy, read):
    with pytest.raises(InputError) as refusal:
        read(HEAD + "# A comment\n" + text)
    assert cause in refusal.value.cause
    assert remedy in refusal.value.remedy
    assert refusal.value.source.line == 5


@pytest.mark.parametrize(
    ("head", "line", "cause"),
    [
        ("Place: ofice\nPeople: Tom", 1, "Did you mean 'office'"),
        ("Place: office\nLength: soon\nPeople: Tom", 2, "expected a duration"),
        ("Place: office\nPeople: Tom and tom", 2, "listed twice"),
        ("Place: office\nPeople: 99999 clerks", 2, "at most 2000"),
        ("Place: office\nTom waves.", 1, "does not say who is in it"),
    ],
)
def test_a_wrong_header_has_its_line(head, line, cause, read):
    with pytest.raises(InputError, match=f"(?s)scene.txt:{line}: .*{cause}"):
        read(head)


def test_a_scene_takes_prose_from_a_block_or_a_file(read, tmp_path):
    (tmp_path / "my story.txt").write_text("Length: 9 seconds\nAnn waves.\nAnn flies.")
    cast = "characters: {Ann: {}}\n"
    assert tasks(read(cast + "directives: |\n  Ann waves.\n  She thinks.", "a.yaml"))["ann"] == [
        "wave ann",
        "!think ann",
    ]
    with pytest.raises(InputError, match=r"my story\.txt:3: unknown directive 'flies'"):
        read(cast + "directives: my story.txt", "a.yaml")
    with pytest.raises(InputError, match=r"a\.yaml:4: unknown directive"):
        read(cast + "directives: |\n  Ann waves.\n  Ann flies.", "a.yaml")


def test_a_listed_directive_may_have_cues_too(read):
    scene = read("characters: {ann: {}}\ndirectives: {ann: [at 5s wave and then think for 9s]}", "a.yaml")
    wave, think = scene.characters["ann"].directives
    assert (wave.cue.time, think.cue, think.length) == (5, None, 9)


def test_a_librarys_verb_can_be_said(read, tmp_path):
    (tmp_path / "mine/domains").mkdir(parents=True)
    (tmp_path / "mine/domains/verbs.yaml").write_text(
        'verbs: [{say: "spy on {x:agent}", task: "(!look-at ?actor ?x)"}]'
    )
    assert tasks(read("Library: mine\n" + HEAD + "Tom spies on Eva.")) == {"tom": ["!look-at tom eva"]}


@pytest.mark.parametrize(
    ("place", "seat"), [("an office", "chair"), ("CAFE", "cafe-chair"), ("the Café", "cafe-chair")]
)
@pytest.mark.parametrize("count", [1, 7, 40])
def test_a_stock_set_is_sized_to_its_cast(place, seat, count, read):
    scene = read(f"Place: {place}\nPeople: {count} people")
    assert len(scene.characters) == count
    assert count <= sum(each.type == seat for each in scene.objects.values()) <= 1.4 * count + 4


def test_a_group_with_no_plural_is_all_of_its_members(read):
    found = tasks(read("People: two staff\nThe staff wave. One of the staff thinks."))
    assert found == {"staff1": ["wave staff1", "!think staff1"], "staff2": ["wave staff2"]}


def test_whoever_comes_in_starts_at_the_door(read):
    scene = read("place: office\ncharacters: {a: {}, b: {at: shelf}, c: {}}\ndirectives: A and B come in.", "a.yaml")
    a, b, c = scene.characters.values()
    assert (a.at, a.variety.seats, b.at, bool(c.variety.seats)) == ("door", (), "shelf", True)


def refusals(read, *arguments):
    """The cause of each, by its line."""
    with pytest.raises(InputError) as refusal:
        read(*arguments)
    return {int(line): cause for line, cause in re.findall(r"(?m)^\S.*?:(\d+): (.*)", str(refusal.value))}


def test_faulty_sentences_come_together_without_what_follows_from_them(read):
    lines = {
        "Martha takes the folder.": "Martha",
        "She reads it.": None,
        "Tom rests.": None,
        "To rest: sit down, snooze.": "snooze",
        "To dither: wait,, wave.": "goes wrong",
        "Eva dithers and rests.": None,
        "Eva looks at Tomm.": "Tomm",
        "They shake hands.": None,
        "To fret: fuss.": "circle",
        "To fuss: fret.": None,
        "Martha waves.": None,  # it is named with the first
        "At 0:75 Tom waves.": "no time",
    }
    found = refusals(read, HEAD + "\n".join(lines))
    expected = {line: word for line, word in enumerate(lines.values(), 4) if word}
    assert list(found) == list(expected)
    assert all(word in found[line] for line, word in expected.items())


def test_faulty_directives_events_and_values_come_together(read):
    text = "characters: {a: {}}\ndirectives:\n  a:\n  - wav\n  - (go a\n  b: wave\nevents: [{at: 1, event: x rings}]"
    assert list(refusals(read, text, "a.yaml")) == [4, 5, 6, 7]
    assert list(refusals(read, "seed: x\nfps: y", "a.yaml")) == [1, 2]


def test_ten_faults_are_shown_of_any_number(read):
    assert list(refusals(read, HEAD + "".join(f"At 0:{60 + n % 40} Tom waves.\n" for n in range(500)))) == [
        *range(4, 14)
    ]


def test_quotes_may_go_round_a_whole_a2a_directive(read):
    scene = read("characters: {a b: {}}\ndirectives: {a b: ['a2a: wait(1)', (wave ?actor)]}", "a.yaml")
    assert [each.a2a or each.task for each in scene.characters["a b"].directives] == ["wait(1)", ("wave", "a b")]


def test_coming_in_drinking_and_leaving_have_plans(read):
    scene = read("Place: office\nPeople: Tom\nTom comes in, drinks and leaves.")
    enter, drink, leave = ([each.task for each in x.plan.actions if not each.internal] for x in plan(scene))
    assert (enter[-1][0], drink[-2][0], leave[-1][::2]) == ("!sit-down", "!drink", ("!leave", "door"))
