from hypothesis import given, settings
from hypothesis import strategies as st

from animatricks.planning import State
from animatricks.planning.store import Store

FACTS = st.tuples(st.sampled_from("pq"), st.sampled_from(["a", "b", 1.0, ("a", "b")]), st.sampled_from("xy"))
EDITS = st.tuples(st.integers(0, 20), st.lists(FACTS, max_size=4), st.lists(FACTS, max_size=4))


@settings(deadline=None, max_examples=50)
@given(st.lists(FACTS, max_size=8), st.lists(EDITS, max_size=8))
def test_every_version_keeps_its_facts_in_order(initial, edits):
    store = Store(State(initial))
    versions = [(store.version, State(initial))]
    for parent, deletes, adds in edits:
        version, state = versions[parent % len(versions)]
        store.go_to(version)
        store.branch()
        for fact in deletes:
            store.delete(fact)
        for fact in adds:
            store.add(fact)
        versions.append((store.version, state.changed(adds, deletes)))
    for version, state in versions:
        store.go_to(version)
        assert list(store.snapshot()) == list(state)
        assert list(store.candidates(("p",))) == state.matching("p")
        assert [f for f in store.candidates(("q", "a")) if f[1] == "a"] == [f for f in state if f[:2] == ("q", "a")]
