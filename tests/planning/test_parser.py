import pytest

from animatricks.core.errors import AnimatricksWarning, InputError, Source
from animatricks.planning import State, load_planner, parse_task

SIT = "(:operator (!sit ?who) () () ((seated ?who)))\n"


@pytest.mark.parametrize(
    ("second_line", "message"),
    [
        ("(:method (rest ?who) () ((!sitt ?who)))", "Did you mean '!sit'"),
        ("(:method (rest ?who) () ((sit ?who)))", "Did you mean '!sit'"),
        ("(:method (rest ?who) () ((!sit)))", "takes 1 argument, not 0"),
        ("(:method (rest ?who) () ((!sit ?woh)))", "Did you mean '?who'"),
        ("(:method (rest) ((not (busy ?who))) ((!sit ?who)))", "nothing gives ?who a value"),
        ("(:operator (!nap ?who) () () ((asleep ?whom)))", "nothing gives ?whom a value"),
        ("(:method (rest ?x) ((call membr ?x (a))) ())", "Did you mean 'member'"),
        ("(:methd (rest) () ())", "Did you mean ':method'"),
        ("(:method (rest) () ((:imediate !sit a)))", "Did you mean ':immediate'"),
        ("(:operator (nap) () () ())", "Write '!nap'"),
        ("(:operator (!nap) () ())", "PRECONDITION DELETES ADDS"),
        ("(:operator (!nap) () () (asleep a))", "a list of facts"),
        ("(:method (rest) ((tired)))", "a list of subtasks"),
        ("(:method (rest) () (!sit a))", "a list of tasks"),
        ("(:method (rest) ((not (a) (b))) ())", "(not CONDITION)"),
        ("(:method (rest) ((at a, b)) ())", "unexpected ','"),
        ("(:method (rest) ((tired) ())\n(:method (b) () ())", "never closed"),
        ("(:method (rest) ((tired)) ()))\n(:method (b) () ())", "one ')' too many"),
        ("(" * 300 + ")" * 300, "nested"),
    ],
)
def test_mistakes_have_a_line_and_a_remedy(shop, second_line, message):
    with pytest.raises(InputError) as error:
        shop.planner(SIT + second_line)
    assert message in str(error.value)
    assert (error.value.source.file, error.value.source.line) == (str(shop.folder / "d.shop"), 2)


def test_every_deletion_of_one_character_loads_or_is_reported(shop):
    text = """(defdomain d ((:operator (!a ?x) ((or (p ?x) (not (q))))
    ((forall (?y) (p ?y) ((p ?y)))) ((:protection (q))) 2)
    (:- (r (?h . ?t)) one ((assign ?n (call + 1 2))))
    (:method (m) (:sort-by ?x > (p ?x)) ((:unordered (!a ?x) (m))))))"""
    refused = 0
    for gap in range(len(text)):
        try:
            load_planner([[shop.file("d.shop", text[:gap] + text[gap + 1 :])]])
        except InputError as error:
            refused += 1
            assert error.source.line in (1, 2, 3, 4)
    assert refused > text.count("(") + text.count(")")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(shop, encoding):
    path = shop.folder / "d.shop"
    path.write_bytes("; été\r\n(DEFDOMAIN d (\r\n\t#| old |#(:Operator (!Café ?Qui) NIL nil ())))".encode(encoding))
    (plan,) = load_planner([[path]]).plans(State(), [("!café", "Zoë Marie")])
    assert plan.actions[0].task == ("!café", "zoë marie")


def test_task_text():
    source = Source("scene.yaml", 7)
    assert parse_task('(Put 花子 "the Desk" -1.5 .5 2s (a nil))', source) == (
        "put",
        "花子",
        "the desk",
        -1.5,
        0.5,
        "2s",
        ("a", ()),
    )
    for text in ("(take ?who)", "(take", "take pen", "(a) (b)", "()", "", "(a))", "(a (call f))"):
        with pytest.raises(InputError) as error:
            parse_task(text, source)
        assert error.value.source == source


def test_bare_unordered_warns(shop):
    with pytest.warns(AnimatricksWarning, match="written order"):
        shop.planner(SIT + "(:method (both) () (:unordered (!sit a) (!sit b)))")
