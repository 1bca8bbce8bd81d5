"""The stock fits are what `scripts/learn_stock.py` gives, and hold nothing of a take."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

from animatricks.authoring.learning import fit_all
from animatricks.core.layout import FIT_SUFFIX
from animatricks.library import read_fit
from tests.support import PROJECT, shared

LEARNT = PROJECT / "catalogue/learnt"


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(PROJECT / "scripts/learn_stock.py"))


def listed():
    return json.loads((LEARNT / "takes.json").read_text())["takes"]


def test_the_stock_library_has_only_fits_and_none_of_a_held_out_take(script):
    assert {path.name for path in LEARNT.iterdir() if not path.name.endswith(FIT_SUFFIX)} == {"takes.json"}
    assert script["held_out"]() and not script["held_out"]() & {Path(name).stem for name in listed()}
    for path in LEARNT.glob(f"*{FIT_SUFFIX}"):
        assert json.loads(path.read_text(encoding="utf-8"))["credits"] == list(script["CREDITS"]), path.name


@pytest.mark.thorough
def test_the_stock_fits_are_those_of_the_corpus(script):
    takes = script["stock_takes"](shared("corpus"))
    assert sorted(take.name for take in takes) == listed()
    fitted = fit_all(takes)
    stored = {path.name.removesuffix(FIT_SUFFIX): read_fit(path) for path in LEARNT.glob(f"*{FIT_SUFFIX}")}
    assert stored.keys() == fitted.keys()

    def is_same(one, other):
        labels = [{name: tuple(words) for name, words in fit.labels.items()} for fit in (one, other)]
        shapes = [{name: np.shape(figure) for name, figure in fit.figures.items()} for fit in (one, other)]
        is_alike = one.takes == other.takes and labels[0] == labels[1] and shapes[0] == shapes[1]
        # Figures are stored to four decimals, and the last bits of a sum differ between machines.
        return is_alike and all(np.allclose(x, other.figures[name], 1e-3, 1e-3) for name, x in one.figures.items())

    stale = [name for name in sorted(stored) if not is_same(stored[name], fitted[name])]
    assert not stale, "run scripts/learn_stock.py"
