"""The scheduler a step at a time, its checkpoints, and what a step looks at."""

import math
import sys
from collections import Counter

import numpy as np
import pytest
import yaml

from animatricks import load_scene
from animatricks.simulation import Scheduler, distances, load_repertoire
from animatricks.simulation.agent import Agent
from animatricks.world.navigation import Track


def scheduler(folder, cells):
    """Someone, a table and a cup in each of so many cells, 20 m apart."""
    scene = {"objects": {}, "characters": {}, "directives": {}}
    for cell in range(cells):
        scene["objects"][f"table{cell}"] = {"type": "table", "at": [20 * cell, 0]}
        scene["objects"][f"cup{cell}"] = {"type": "cup", "on": f"table{cell}"}
        scene["characters"][f"p{cell}"] = {"at": [20 * cell, 3], "height": 1.7}
    scene["directives"]["p0"] = ["wave", "take cup0"]
    (folder / "scene.yaml").write_text(yaml.safe_dump(scene))
    scene = load_scene(folder / "scene.yaml")
    return Scheduler(scene, load_repertoire(scene, False), 0, 1)


def test_a_checkpoint_and_small_steps_change_nothing(tmp_path):
    whole, stepped = scheduler(tmp_path, 1), scheduler(tmp_path, 1)
    whole.finish()
    stepped.advance(1.0)
    restore = stepped.checkpoint()
    stepped.advance(math.inf)
    restore()
    assert [each.action for each in stepped.staged().performances["p0"].actions] == ["wave"]
    for time in np.arange(1, 20, 0.37):
        stepped.advance(time)
    assert stepped.staged().performances == whole.staged().performances


def test_a_step_measures_nothing_that_is_far_off(tmp_path, monkeypatch):
    staging, looked_at, is_near, distance = scheduler(tmp_path, 4), [], Track.is_near, distances.walking_distance
    monkeypatch.setattr(Track, "is_near", lambda own, x, reach: looked_at.append(x.last[0]) or is_near(own, x, reach))
    monkeypatch.setattr(distances, "walking_distance", lambda *x: looked_at.append(x[2][0]) or distance(*x))
    staging.finish()
    assert len(staging.staged().performances["p0"].actions) == 3
    assert max(looked_at, default=0) < 10


def test_distances_are_facts_like_any_other(tmp_path):
    sim = scheduler(tmp_path, 2).sim
    facts = sim.facts.with_computed(distances.Distances(sim.scene, sim.world, "p0", (0.0, 0.0, 3.0)))
    near = ("distance", "p0", "table0", 3.0)
    assert near in facts and near in list(facts) and len(facts.matching("distance")) == 4
    assert facts.matching("distance", None, "table0") == [near]
    assert near not in facts.changed(delete=[near]) and near in facts.changed(delete=[near]).changed([near])
    assert facts != sim.facts == facts.with_computed(None)


def lines_run(folder, cells):
    """By function, while one of them moves a chair and a cup about, after a first round that fills the indexes."""
    scene = {"objects": {}, "characters": {}, "directives": {}}
    for cell in range(cells):
        scene["objects"][f"desk{cell}"] = {"type": "desk", "at": [40 * cell, 0]}
        scene["objects"][f"chair{cell}"] = {"type": "chair", "at": f"desk{cell}"}
        scene["objects"][f"cup{cell}"] = {"type": "cup", "on": f"desk{cell}"}
        scene["characters"][f"p{cell}"] = {"at": [40 * cell, 3], "height": 1.7}
    scene["directives"]["p0"] = 2 * ["take cup0", "put cup0 on desk0", "sit on chair0", "stand up", "wave"]
    (folder / "scene.yaml").write_text(yaml.safe_dump(scene))
    scene, lines, time = load_scene(folder / "scene.yaml"), Counter(), 0.0
    staging = Scheduler(scene, load_repertoire(scene, False), 0, 1)
    while not any(each.action == "wave" for each in staging.sim.agents["p0"].actions):
        staging.advance(time := time + 1)

    def count(frame, event, argument):
        lines[f"{frame.f_code.co_filename}:{frame.f_code.co_name}"] += 1
        return count

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        staging.advance(math.inf)
    finally:
        sys.settrace(tracer)
    assert [each.action for each in staging.sim.agents["p0"].actions].count("sit-down") == 2
    return lines


@pytest.mark.thorough
def test_the_work_of_a_step_does_not_grow_with_the_set_or_the_cast(tmp_path):
    small, large = lines_run(tmp_path, 35), lines_run(tmp_path, 70)
    # The second run compares its keys with those that the first left in caches.
    assert not [f"{name}: {more}" for name, more in (large - small).items() if more >= 35 and "__eq__" not in name]


def test_a_trial_saves_only_the_agents_that_it_looks_up(tmp_path, monkeypatch):
    sim, saved, records = scheduler(tmp_path, 3).sim, [], Agent.records
    monkeypatch.setattr(Agent, "records", lambda agent: saved.append(agent.key) or records(agent))
    first, goals = sim.agents["p0"], list(sim.agents["p0"].goals)
    back = sim.trial(first)
    first.goals.clear()
    sim.agents["p1"].rounds = 5
    assert saved == ["p0", "p1"]
    forward = sim.trial()
    back()
    assert (first.goals, sim.agents["p1"].rounds) == (goals, 0)
    forward()
    assert (first.goals, sim.agents["p1"].rounds) == ([], 5)
    assert "p2" not in saved


def test_what_is_needed_follows_the_goals_through_a_checkpoint(tmp_path):
    staging = scheduler(tmp_path, 2)
    restore, agents = staging.checkpoint(), staging.sim.agents
    staging.advance(1.0)
    assert agents.is_needed("cup0") and not agents.is_needed("cup1")
    staging.advance(math.inf)
    assert not agents.is_needed("cup0")
    restore()
    staging.advance(1.0)
    assert agents.is_needed("cup0")
