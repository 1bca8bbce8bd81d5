import pytest

from animatricks.core.errors import AnimatricksWarning, InputError, NoPlanError
from animatricks.planning import State, load_planner
from animatricks.planning.budget import BudgetError
from animatricks.planning.python_state import PythonState, facts_of
from tests.pipeline.shots import bake_text

STOCK = """(:operator (!say ?x) () () ((said ?x))) (:operator (!walk ?who ?to) () () ((by shop)))
(:method (chat) ((word ?x)) ((!say ?x)))"""
WALK = """import gtpyhop
def walk(state, who, to):
    if state.locked[to]:
        return False
    state.at[who] = to
    return state
gtpyhop.declare_actions(walk)
"""


def python_mind(shop, code, **options):
    return load_planner([[shop.shop(STOCK)], [shop.file("mine.py", code)]], allow_python=True, **options)


def methods(task, *bodies):
    return "".join(f"gtpyhop.declare_task_methods({task!r}, lambda {body})\n" for body in bodies)


def test_python_does_not_run_without_permission(shop):
    marker = shop.folder / "ran"
    with pytest.warns(AnimatricksWarning, match="mine.py.*--allow-python"):
        planner = load_planner([[shop.shop(STOCK), shop.file("mine.py", f"open({str(marker)!r}, 'w').close()")]])
    with pytest.raises(InputError, match="--allow-python"):
        shop.plans(planner, "", "(roam a)")
    assert not marker.exists()


@pytest.mark.filterwarnings("ignore:.*was not run")
@pytest.mark.parametrize("code", [methods("chat", "s: []"), "for x in ['chat']: gtpyhop.declare_task_methods(x, f)"])
def test_no_other_plan_stands_in_for_python_that_did_not_run(shop, code):
    libraries = [[shop.shop(STOCK)], [shop.file("mine.py", "import gtpyhop\n" + code)]]
    with pytest.raises(InputError, match=r"(?s)mine\.py:2.*'chat'.*--allow-python"):
        shop.plans(load_planner(libraries), "(word hi)", "(chat)")


@pytest.mark.filterwarnings("ignore:.*was not run")
def test_python_that_did_not_run_is_no_loss_to_other_tasks_or_once_it_is_overridden(shop):
    python = shop.file("mine.py", methods("roam", "s: []") + methods("chat", "s: []"))
    assert shop.plans(load_planner([[python], [shop.shop(STOCK)]]), "(word hi)", "(chat)") == ["(!say hi)"]


@pytest.mark.filterwarnings("ignore:.*was not run")
def test_an_event_is_not_left_unanswered_for_want_of_python(tmp_path):
    files = {
        "lib/domains/a.yaml": "events: [{say: it rains, fact: (rain)}]",
        "lib/domains/a.py": "import gtpyhop\n" + methods("react_to_rain", "s, who: []"),
    }
    scene = "{use: [lib], duration: 1s, characters: {ana: {}}, events: [{at: 0.5s, event: it rains}]}"
    with pytest.raises(InputError, match="'react-to-rain' is planned by Python that was not run"):
        bake_text(tmp_path, scene, files)


def test_backtracks_and_gives_distinct_plans_with_trees(shop, capsys):
    planner = python_mind(
        shop, WALK + "print('hello')\n" + methods("go_out", *(f"s, w: [('walk', w, '{p}')]" for p in "abc"))
    )
    assert shop.plans(planner, "(locked a)", "(go-out m) (go-out t)", 8) == [
        "(!walk m b) (!walk t b)",
        "(!walk m c) (!walk t b)",
        "(!walk m b) (!walk t c)",
        "(!walk m c) (!walk t c)",
    ]
    (plan,) = planner.plans(State(), [("go-out", "m")])
    assert [(node.task, node.children[0].task) for node in plan.tree] == [(("go-out", "m"), ("!walk", "m", "a"))]
    assert planner.apply(shop.state("(at m z)"), plan.actions[0]) == shop.state("(at m a)")
    assert planner.apply(shop.state("(locked a)"), plan.actions[0]) is None
    assert [signature.name for signature in planner.operators] == ["say", "walk"]
    assert capsys.readouterr().out == ""


def test_python_methods_use_and_backtrack_into_shop_tasks(shop):
    code = (
        WALK + methods("visit", "s: [('chat',), ('leave',)]") + methods("leave", "s: not s.said['a'] and [('say', 2)]")
    )
    plans = shop.plans(python_mind(shop, code), "(word a) (word b) (word c)", "(visit)", 8)
    assert plans == ["(!say b) (!say 2.0)", "(!say c) (!say 2.0)"]


def test_long_plan_of_actions_that_change_nothing(shop):
    planner = python_mind(shop, WALK + methods("pace", "s, n: [('walk', 'm', 'a'), ('pace', n - 1)] if n else []"))
    assert len(planner.plans(State(), [("pace", 1100)])[0].actions) == 1100


def test_unigoals(shop):
    code = WALK + "gtpyhop.Domain('own')\ngtpyhop.declare_unigoal_methods('at', lambda s, w, p: [('walk', w, p)])\n"
    assert shop.plans(python_mind(shop, code), "(at m a)", "(at m a) (at m b)") == ["(!walk m b)"]


def test_runaway_and_refusal_are_explained(shop):
    planner = python_mind(
        shop, WALK + methods("spin", "s: [('spin',)]") + methods("out", "s: [('walk', 'm', 'a')]"), budget=9000
    )
    with pytest.raises(BudgetError, match=r"\(spin\) keeps leading back"):
        shop.plans(planner, "", "(spin)")
    with pytest.raises(NoPlanError, match=r"mine.py:2: no plan for \(out\).*refused \(!walk m a\).*\(locked a\)"):
        shop.plans(planner, "(locked a)", "(out)")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        (methods("t", "s: 1 / 0"), "ZeroDivisionError"),
        (methods("t", "s: 'walk'"), "a method returns"),
        (methods("t", "s: [('wlak', 1, 2)]"), "Did you mean '!walk'"),
        (methods("t", "s: [('walk', 1)]"), "takes 2 arguments"),
    ],
)
def test_faults_have_a_file_and_line(shop, line, message):
    with pytest.raises(InputError, match=message) as error:
        shop.plans(python_mind(shop, WALK + line), "", "(t)")
    assert (error.value.source.file, error.value.source.line) == (str(shop.folder / "mine.py"), 8)


def test_planners_do_not_share_gtpyhop_globals(shop):
    first = python_mind(shop, WALK + methods("t", "s: [('say', 'one')]"))
    second = python_mind(shop, WALK + methods("t", "s: [('say', 'two')]"))
    assert [shop.plans(planner, "", "(t)", 8) for planner in (first, second)] == [["(!say one)"], ["(!say two)"]]


def test_functions_for_call(shop):
    code = shop.file("f.py", "def twice_over(x):\n    return [x] * 2\ndef longer(a, b):\n    return len(b) - len(a)\n")
    domain = shop.shop(STOCK + "(:method (echo) (:sort-by ?x longer (word ?x)) ((!say (call TwiceOver ?x))))")
    assert shop.plans(load_planner([[domain, code]], True), "(word a) (word bb)", "(echo)") == ["(!say (bb bb))"]


def test_state_variables_are_facts(shop):
    state = PythonState(shop.state("(at m a) (is-up m) (gap a b 3) (has m pen) (has m cup) (rain)"))
    assert (state.at["m"], state.is_up["m"], state.gap["a", "b"], state.at["x"], state.rain[()]) == (
        "a",
        True,
        3,
        None,
        True,
    )
    assert (state.has.all("m"), dict(state.at), "m" in state.has) == (["pen", "cup"], {"m": "a"}, True)
    state.at["m"] = "b"
    state.is_up["m"] = False
    state.gap["a", "b"] += 1
    state.has.discard("m", "pen")
    state.rain = {"x"}
    assert facts_of(state) == shop.state("(at m b) (gap a b 4) (has m cup) (rain x)")
