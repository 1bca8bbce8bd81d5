"""Our planner beside GTPyhop on one domain: a courier fetches each parcel and brings it to the room that wants it."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from animatricks.planning import State, load_planner
from animatricks.planning.python_domain import gtpyhop_session

SHOP = """(defdomain courier (
  (:operator (!walk ?who ?from ?to) ((at ?who ?from)) ((at ?who ?from)) ((at ?who ?to)))
  (:operator (!take ?who ?parcel) ((at ?who ?room) (at ?parcel ?room) (free ?who))
    ((at ?parcel ?room) (free ?who)) ((holding ?who ?parcel)))
  (:operator (!put ?who ?parcel) ((at ?who ?room) (holding ?who ?parcel))
    ((holding ?who ?parcel)) ((at ?parcel ?room) (free ?who)))
  (:method (go ?who ?to) ((at ?who ?to)) () ((at ?who ?from)) ((!walk ?who ?from ?to)))
  (:method (deliver ?who ?parcel ?to) ((at ?parcel ?room))
    ((go ?who ?room) (!take ?who ?parcel) (go ?who ?to) (!put ?who ?parcel)))))"""


def walk(state, who, here, to):
    if state.at[who] == here:
        state.at[who] = to
        return state


def take(state, who, parcel):
    if state.at[who] == state.at.get(parcel) and state.holding[who] is None:
        del state.at[parcel]
        state.holding[who] = parcel
        return state


def put(state, who, parcel):
    if state.holding[who] == parcel:
        state.at[parcel], state.holding[who] = state.at[who], None
        return state


def go(state, who, to):
    return [] if state.at[who] == to else [("walk", who, state.at[who], to)]


def deliver(state, who, parcel, to):
    return [("go", who, state.at[parcel]), ("take", who, parcel), ("go", who, to), ("put", who, parcel)]


def _least_seconds(work: Callable[[], list], actions: int) -> tuple[float, list]:
    times = []
    for _ in range(max(3, 3000 // actions)):
        start, plan = time.process_time(), work()
        times.append(time.process_time() - start)
    return min(times), plan


def planning_seconds(actions: int, parcels: int) -> tuple[int, float, float]:
    """The plan's true length, our CPU seconds, and GTPyhop's. The two plans must be the same.

    The parcels go round and round, so the state keeps its size however long the plan is.
    """
    places = {"ann": "hall", **{f"parcel{k}": f"room{k}" for k in range(parcels)}}
    tasks = [
        ("deliver", "ann", f"parcel{k % parcels}", f"room{(k + 3 + k // parcels) % parcels}")
        for k in range(round(actions / 4))
    ]
    with tempfile.TemporaryDirectory() as folder:
        (domain := Path(folder, "courier.shop")).write_text(SHOP, "utf-8")
        planner = load_planner([[domain]])
    facts = State([("free", "ann"), *(("at", *pair) for pair in places.items())])
    ours, plan = _least_seconds(lambda: planner.plans(facts, tasks)[0].actions, actions)
    with gtpyhop_session() as gtpyhop:
        gtpyhop.declare_actions(walk, take, put)
        gtpyhop.declare_task_methods("go", go)
        gtpyhop.declare_task_methods("deliver", deliver)
        state = gtpyhop.State("start", at=places, holding={"ann": None})
        theirs, their_plan = _least_seconds(lambda: gtpyhop.find_plan(state, tasks), actions)
    assert [(action.name, *action.args) for action in plan] == their_plan
    return len(plan), ours, theirs
