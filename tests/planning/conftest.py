import pytest

from animatricks.core.errors import Source
from animatricks.planning import State, format_action, load_planner, parse_task
from animatricks.planning.reader import read_forms


class Workshop:
    """Writes small domains to files, and plans with facts and tasks given as text."""

    def __init__(self, folder):
        self.folder = folder

    def file(self, name, text):
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return path

    def shop(self, body, name="d.shop"):
        return self.file(name, f"(defdomain d ({body}))")

    def planner(self, body, **options):
        return load_planner([[self.shop(body)]], **options)

    def facts(self, text):
        return [parse_task(str(form), Source("test")) for form in read_forms(text, Source("test"))]

    def state(self, text):
        return State(self.facts(text))

    def plans(self, planner, facts, tasks, limit=1):
        plans = planner.plans(self.state(facts), self.facts(tasks), limit)
        return [" ".join(map(format_action, plan.actions)) for plan in plans]


@pytest.fixture
def shop(tmp_path):
    return Workshop(tmp_path)
