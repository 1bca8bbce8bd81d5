import json

import pytest

from animatricks.core.errors import InputError, NoPlanError
from animatricks.planning import Action, State, format_tree, load_planner, tree_as_data
from animatricks.planning.budget import BudgetError

SAY = "(:operator (!say ?x) () () ()) (:operator (!!note ?x) () () ((noted ?x)))\n"


def test_state_keeps_order_and_never_changes():
    state = State([("p", "A"), ("q", 1), ("p", "b")])
    moved = state.changed(add=[("p", "a"), ("q", 1.0)], delete=[("p", "a")])
    assert list(state) == [("p", "a"), ("q", 1.0), ("p", "b")]
    assert moved.matching("p") == [("p", "b"), ("p", "a")]
    assert moved == state != state.changed(delete=[("q", 1)])


def test_later_library_replaces_and_one_library_accumulates(shop):
    stock = shop.shop(SAY + "(:method (greet) () ((!say hello))) (:method (greet ?x) () ((!say ?x)))", "stock.shop")
    mine = [shop.shop(f"(:method (greet) () ((!say {word})))", f"{word}.shop") for word in ("hi", "ciao")]
    planner = load_planner([[stock], mine])
    assert shop.plans(planner, "", "(greet) (greet you)", 8) == ["(!say hi) (!say you)", "(!say ciao) (!say you)"]
    assert [(s.name, s.arity, s.internal) for s in planner.operators] == [("say", 1, False), ("note", 1, True)]
    assert sorted((s.name, s.arity) for s in planner.tasks) == [("greet", 0), ("greet", 1)]


def test_plans_differ_early_and_a_higher_limit_only_adds(shop):
    planner = shop.planner(SAY + "(:method (pick) ((word ?x) (word ?y)) ((!!note ?y) (!say ?x)))")
    args = planner, "(word a) (word b) (word c)", "(pick) (pick) (pick)"
    plans = shop.plans(*args, 100)
    spoken = [tuple(part[0] for part in plan.split("!say ")[1:]) for plan in plans]
    assert len(spoken) == len(set(spoken)) == 27
    assert [words[0] for words in spoken[:3]] == ["a", "b", "c"]
    for limit in (1, 2, 8):
        assert shop.plans(*args, limit) == plans[:limit]


def test_a_runaway_alternative_does_not_hide_the_others(shop):
    planner = shop.planner(
        SAY
        + """(:method (spin) () ((spin))) (:method (a) () ((!say 1))) (:method (a) () ((spin)))
        (:method (b) () ((!say 2))) (:method (b) () ((!say 3)))""",
        budget=50_000,
    )
    assert shop.plans(planner, "", "(a) (b)", 8) == ["(!say 1.0) (!say 2.0)", "(!say 1.0) (!say 3.0)"]


def test_long_plans_and_deep_axioms_need_no_recursion(shop):
    planner = shop.planner(
        SAY
        + """(:- (deep ?n) ((call = ?n 0)) ((deep (call - ?n 1))))
        (:method (count ?n) ((call > ?n 0)) ((!!note ?n) (count (call - ?n 1))) ((deep 5000)) ())"""
    )
    (plan,) = planner.plans(State(), [("count", 5000)])
    assert len(plan.actions) == 5000
    assert len(format_tree(plan).splitlines()) == json.dumps(tree_as_data(plan)).count('"task"') == 10_001


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("(:method (loop) () ((loop) (!say a)))", r"task \(loop\) keeps leading back"),
        ("(:method (loop) () ((!say a) (loop)))", r"task \(loop\) keeps leading back"),
        ("(:method (loop) () ((:unordered (loop) (!say a))))", r"task \(loop\) keeps leading back"),
        ("(:method (loop) () ((grow a))) (:method (grow ?x) () ((grow (s ?x))))", r"task \(grow a\) keeps"),
        ("(:method (loop) () ((grow a))) (:method (grow ?x) () ((grow (?x ?x))))", r"\(grow"),
        ("(:- (p ?x) ((p ?x))) (:method (loop) ((p a)) ())", "axiom 'p' keeps using itself"),
        ("(:- (p ?x) ((not (p (s ?x))))) (:method (loop) ((p a)) ())", "axiom 'p' keeps using itself"),
    ],
)
def test_runaway_recursion_is_named(shop, body, message):
    planner = shop.planner(SAY + body + "(:method (work) () ((loop)))", budget=20_000)
    with pytest.raises(BudgetError, match=message) as error:
        shop.plans(planner, "", "(work)")
    assert "(work)" in error.value.cause
    assert error.value.source.line == 2


def test_unknown_task_and_wrong_count(shop):
    planner = shop.planner(SAY + "(:method (greet ?x) () ())")
    with pytest.raises(InputError, match="Did you mean 'greet'"):
        shop.plans(planner, "", "(gret a)")
    with pytest.raises(InputError, match="takes 1 argument, not 2"):
        shop.plans(planner, "", "(greet a b)")


def test_arithmetic_on_a_name_is_reported(shop):
    with pytest.raises(InputError, match=r"d.shop:2.*\(call \+ pen 1\): it needs numbers"):
        shop.plans(shop.planner(SAY + "(:method (m ?x) () ((!say (call + ?x 1))))"), "", "(m pen)")


def test_axioms_build_lists(shop):
    planner = shop.planner(
        SAY
        + """(:- (join nil ?b ?b) ()) (:- (join (?h . ?t) ?b (?h . ?r)) ((join ?t ?b ?r)))
        (:method (m) ((join (a b) (c) ?all) (join ?front (c) ?all)) ((!say ?all) (!say ?front)))"""
    )
    assert shop.plans(planner, "", "(m)") == ["(!say (a b c)) (!say (a b))"]


def test_protections_travel_in_the_state(shop):
    planner = shop.planner(
        """(:operator (!keep) () () ((:protection (lit)))) (:operator (!release) () ((:protection (lit))) ())
        (:operator (!douse) ((lit)) ((lit)) ())"""
    )
    kept = planner.apply(shop.state("(lit)"), Action("keep", ())).changed(add=[("cold",)])
    assert planner.apply(kept, Action("douse", ())) is None
    with pytest.raises(NoPlanError, match=r"would undo \(lit\), which is protected"):
        planner.plans(kept, [("!douse",)])
    doused = planner.apply(planner.apply(kept, Action("release", ())), Action("douse", ()))
    assert doused == shop.state("(cold)")
    assert planner.apply(doused, Action("douse", ())) is None


def test_apply_repeats_the_choice_that_the_plan_made(shop):
    planner = shop.planner("(:operator (!grab) ((free ?h)) ((free ?h)) ()) (:operator (!write) ((free right)) () ())")
    state = shop.state("(free right) (free left)")
    (plan,) = planner.plans(state, [("!grab",), ("!write",)])
    assert planner.apply(state, plan.actions[0]) == shop.state("(free right)")
    assert planner.apply(shop.state("(free right)"), plan.actions[0]) == State()


OFFICE = """(:operator (!sit ?who ?seat) ((seat ?seat)) () ())
(:- (handy ?who ?thing) ((at ?who ?place) (at ?thing ?place)))
(:method (work ?who) () ((!sit ?who chair1) (write ?who)))
(:method (write ?who)
  done ((writen ?who)) ()
  fresh ((pen ?pen) (handy ?who ?pen)) ())"""


def test_explanation_follows_the_furthest_failure_into_axioms(shop):
    with pytest.raises(NoPlanError) as error:
        shop.plans(
            shop.planner(OFFICE), "(seat chair1) (pen pen1) (at tom desk) (at pen1 shelf) (written al)", "(work tom)"
        )
    assert error.value.source.line == 6
    for part in (
        "no plan for (work tom): method (write tom), branch 'fresh', needs (handy tom pen1)",
        "needs (at pen1 desk), which is not true",
        "What is true: (at pen1 shelf)",
        "(work tom) > (write tom)",
        "After: (!sit tom chair1)",
        "Did you mean 'written'?",
    ):
        assert part in str(error.value)
