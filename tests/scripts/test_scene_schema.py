import json
import runpy

import jsonschema
import pytest
import yaml

from animatricks.library.documents import read_document
from tests.support import PROJECT

SCHEMA = (PROJECT / "docs/scene.schema.json").read_text("utf-8")


def test_it_is_up_to_date():
    made = runpy.run_path(str(PROJECT / "scripts/write_scene_schema.py"))["scene_schema"]()
    assert made == SCHEMA, "Run: .venv/bin/python scripts/write_scene_schema.py"


@pytest.mark.parametrize("path", sorted(PROJECT.glob("scenes/**/*.yaml")), ids=lambda path: path.name)
def test_every_stock_scene_fits(path):
    jsonschema.validate(read_document(path).data, json.loads(SCHEMA))


@pytest.mark.parametrize(
    "text",
    [
        "duraton: 5",
        "objects: {desk1: {at: [0, 0]}}",
        "characters: {ann: {look: {hare: red}}}",
        "events: [{at: 5s}]",
        "shots: {a: {camera: {at: [0, 1, 2]}}}",
        "directives: {ann: [{a3a: x}]}",
    ],
)
def test_a_mistake_does_not(text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text), json.loads(SCHEMA))
