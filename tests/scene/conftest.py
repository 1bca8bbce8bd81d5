import pytest

from animatricks.library import loading
from animatricks.scene import read_scene

LIBRARY = """
objects:
  furniture: {}
  prop: {portable: true}
  bench: {is: furniture, parts: &cube [{shape: box, size: [1, 1, 1]}], surfaces: [{at: [0, 1, 0], size: [1, 1]}]}
  bell: {is: prop, parts: *cube}
  hammer: {is: prop, parts: *cube}
creatures:
  human: {height: 1.75, stance: stand}
clips:
  stand: {pose: {}}
styles:
  tired: {}
verbs:
  - {say: ["take {x:prop}", "pick {x:prop} up"], task: "(take ?actor ?x)", about: Picks it up.}
  - {say: "put {x:prop} on {y:furniture}", task: "(put ?actor ?x ?y)"}
  - {say: "go to {x:place}", task: "(go ?actor ?x 1.3)"}
  - {say: "go to {x:place} at {v:speed}", task: "(go ?actor ?x ?v)"}
  - {say: "wait {t:duration}", task: "(wait ?actor ?t)"}
  - {say: "hit {x:bell}", task: "(ring ?actor ?x)"}
  - {say: "hit {x:furniture|agent}", task: "(thump ?actor ?x)"}
events:
  - {say: "{x:bell} rings", fact: "(rings ?x)"}
"""

WORKSHOP = """\
locations: {Front Door: [4, 3]}
objects:
  Bench1: {type: bench, at: [0, 0]}
  bell1: {type: bell, on: bench1}
  hammer1: {type: hammer, on: BENCH1}
characters: {Zoë: {at: front door}}
"""


@pytest.fixture
def scene_from(tmp_path, monkeypatch):
    """Reads a scene against a small stock library. With `workshop`, the text follows six lines that set one up."""
    (tmp_path / "stock/catalogue").mkdir(parents=True)
    (tmp_path / "stock/catalogue/all.yaml").write_text(LIBRARY)
    monkeypatch.setattr(loading, "stock_folder", lambda: tmp_path.resolve() / "stock")

    def read(text, workshop=False):
        (tmp_path / "scene.yaml").write_text((WORKSHOP if workshop else "") + text, encoding="utf-8")
        return read_scene(tmp_path / "scene.yaml")

    return read
