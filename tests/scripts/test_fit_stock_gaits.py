import runpy

import pytest
from click.testing import CliRunner

from animatricks.library import load_library
from animatricks.library.gaits import gait_from_entry
from tests.support import PROJECT, shared


def fit(*arguments):
    return CliRunner().invoke(runpy.run_path(str(PROJECT / "scripts/fit_stock_gaits.py"))["main"], map(str, arguments))


def test_the_stock_gaits_are_what_the_script_fits(tmp_path):
    assert fit(shared("data/mocap/cmu"), tmp_path / "catalogue").exit_code == 0
    stock, fitted = load_library(), load_library([tmp_path])
    for name in ("walk_cycle", "run_cycle"):
        assert fitted.source_of("gaits", name) != stock.source_of("gaits", name)
        old, new = (gait_from_entry(library.gaits[name]) for library in (stock, fitted))
        assert new.strides == pytest.approx(old.strides, abs=0.02)
        assert set(new.series) == set(old.series)
        for channel, series in old.series.items():
            assert new.series[channel] == pytest.approx(series, abs=0.01), "run scripts/fit_stock_gaits.py"


def test_a_missing_take_is_named_and_nothing_is_written(tmp_path):
    result = fit(tmp_path, tmp_path / "out")
    assert result.exit_code != 0
    assert "12_01.bvh" in result.output
    assert not (tmp_path / "out").exists()
