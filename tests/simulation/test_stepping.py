"""The scheduler a step at a time, its checkpoints, and what a step looks at."""

import math

import numpy as np
import yaml

from animatricks import load_scene
from animatricks.simulation import Scheduler, distances, load_repertoire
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
