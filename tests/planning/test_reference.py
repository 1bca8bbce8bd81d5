"""Agreement with JSHOP2 itself, the paper and the manual."""

import csv
import json
import re

import pytest

from animatricks.cli.plan_problem import print_problem_plans
from animatricks.core.errors import AnimatricksWarning, InputError, NoPlanError
from animatricks.planning import format_term, load_functions, load_planner, solve_problem
from tests.support import PROJECT, shared

CASES = 24


@pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")
@pytest.mark.parametrize("number", range(CASES))
def test_jshop2_case(number, shop, capsys):
    rows = list(csv.DictReader(shared("data/jshop2/SOURCES.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == CASES
    row = rows[number]
    folder = shared(f"data/jshop2/{row['case']}")
    files = folder / "domain.shop", folder / "problem.shop"
    functions = shop.file("functions.py", "def check_null(x, n):\n    return n if x == () else 0\n")
    if row["all_plans"] == "0":
        with pytest.raises(NoPlanError):
            print_problem_plans(*files, False, functions, False, False)
    else:
        print_problem_plans(*files, False, functions, False, False)
    assert capsys.readouterr().out == (folder / "expected.plan").read_text()
    if row["all_plans"] not in ("0", "not counted"):
        plans = solve_problem(*files, True, load_functions(functions), limit=101)
        assert (str(len(plans)) if len(plans) <= 100 else ">100") == row["all_plans"]
        assert plans[0].cost == float(row["cost"])


def test_take_method_as_printed_in_the_paper(shop):
    listing = re.search(r"^1 +\(:method \(take.*?^15 \)", shared("papers/animatricks.txt").read_text(), re.S | re.M)
    planner = shop.planner(
        re.sub(r"(?m)^\d+", "", listing.group())
        + """(:method (go ?a ?from ?to) () ((!walk ?a ?from ?to))) (:method (grab ?a ?o) () ((!grab ?a ?o)))
        (:operator (!walk ?a ?from ?to) () () ()) (:operator (!grab ?a ?o) () () ())"""
    )
    facts = (
        "(agent a) (object pen) (object map) (location desk) (location shelf) (at a desk) (at pen desk) (at map shelf)"
    )
    assert shop.plans(planner, facts, "(take a pen)") == ["(!grab a pen)"]
    assert shop.plans(planner, facts, "(take a map)") == ["(!walk a desk shelf) (!grab a map)"]
    with pytest.raises(NoPlanError, match=r"needs \(object desk\)"):
        shop.plans(planner, facts, "(take a desk)")


def example(language):
    return re.search(f"```{language}\n(.*?)```", (PROJECT / "docs/planner.md").read_text(), re.S).group(1)


def test_manual_shows_the_real_explanation(shop):
    planner = load_planner([[shop.file("errands.shop", example("lisp"))]])
    with pytest.raises(NoPlanError) as error:
        shop.plans(planner, "(at marta door) (at pen1 desk1) (holding tom pen1)", "(fetch marta pen1)")
    assert str(error.value).endswith(example("text").strip())


def test_manual_python_domain(shop):
    planner = load_planner([[shop.file("rounds.py", example("python"))]], allow_python=True)
    assert shop.plans(planner, "(at m door) (location a) (location b)", "(do-rounds m)") == [
        "(!walk m door a) (!look-around m) (!!tick-off a) (!walk m a b) (!look-around m) (!!tick-off b)"
    ]


@pytest.mark.parametrize(
    ("number", "text"),
    [(-0.0, "-0.0"), (1.25e7, "1.25E7"), (-1e-5, "-1.0E-5"), (1e22, "1.0E22"), (float("nan"), "NaN")],
)
def test_numbers_print_as_java_doubles(number, text):
    assert format_term(number) == text


def test_all_plans_as_text_and_json(shop, capsys):
    domain = shop.shop("(:operator (!eat ?x) () () () 2) (:method (lunch) any ((food ?x)) ((!eat ?x)))")
    problem = shop.file("p.shop", "(defproblem p d ((food fig) (food pie)) ((lunch)))")
    print_problem_plans(domain, problem, True, None, False, False)
    assert capsys.readouterr().out == "(!eat fig)\n\n(!eat pie)\n"
    print_problem_plans(domain, problem, False, None, False, True)
    assert capsys.readouterr().out == "(lunch)  [any]\n  (!eat fig)\n"
    print_problem_plans(domain, problem, False, None, True, True)
    leaf = {"task": "(!eat fig)", "branch": None, "children": []}
    tree = [{"task": "(lunch)", "branch": "any", "children": [leaf]}]
    assert json.loads(capsys.readouterr().out) == {"plans": [{"actions": ["(!eat fig)"], "cost": 2, "tree": tree}]}


def test_undefined_subtask_is_an_error_only_when_it_stops_the_plan(shop):
    domain = shop.shop("(:operator (!eat) () () ()) (:method (lunch) ((hungry)) ((!eta)) () ())")
    with pytest.warns(AnimatricksWarning, match="!eta"):
        assert solve_problem(domain, shop.file("p.shop", "(defproblem p d () ((lunch)))"))[0].actions == ()
    with pytest.warns(AnimatricksWarning), pytest.raises(InputError, match="Did you mean '!eat'"):
        solve_problem(domain, shop.file("p.shop", "(defproblem p d ((hungry)) ((lunch)))"))


def test_endless_plans_are_cut_short_with_a_warning(shop):
    domain = shop.shop("(:operator (!hum) () () ()) (:method (idle) () ()) (:method (idle) () ((!hum) (idle)))")
    with pytest.warns(AnimatricksWarning, match="may be more"):
        plans = solve_problem(domain, shop.file("p.shop", "(defproblem p d () ((idle)))"), True, budget=2000)
    assert [len(plan.actions) for plan in plans[:4]] == [0, 1, 2, 3]
