import numpy as np
import pytest

from animatricks.core.maths import fourier

SERIES = np.array([3.0, 10 * np.exp(0.4j), 4 * np.exp(-2j), 1.5j])


def signal(period, frames, noise=0.0, series=SERIES):
    return fourier.evaluate(series, np.arange(frames) / period) + np.random.default_rng(1).normal(0, noise, frames)


@pytest.mark.parametrize(("period", "frames"), [(8.4, 60), (23.37, 34), (31.5, 100), (130.8, 300), (41.23, 4000)])
def test_the_period_is_found_between_frames(period, frames):
    assert fourier.find_period(signal(period, frames)) == pytest.approx(period, abs=0.01)


@pytest.mark.parametrize("period", [17.3, 47.6, 120.2])
def test_the_period_is_found_through_noise(period):
    assert fourier.find_period(signal(period, round(5 * period), noise=2)) == pytest.approx(period, rel=0.01)


def test_a_strong_second_harmonic_does_not_halve_the_period():
    assert fourier.find_period(signal(40.5, 200, series=np.array([0, 4, 10]))) == pytest.approx(40.5, abs=0.01)


def test_several_signals_share_one_period():
    times = np.arange(150) * 2 * np.pi / 36.4
    assert fourier.find_period(np.stack([np.sin(2 * times), np.sin(3 * times)])) == pytest.approx(36.4, abs=0.01)


@pytest.mark.parametrize(
    "samples",
    [np.ones(50), np.arange(50.0), signal(100, 80), np.random.default_rng(0).normal(size=300), np.zeros(2)],
    ids=["flat", "ramp", "part of a cycle", "noise", "two frames"],
)
def test_what_does_not_repeat_has_no_period(samples):
    assert fourier.find_period(samples) is None


def test_a_series_is_recovered_from_drifting_cycles_that_end_between_frames():
    times = np.arange(400.0)
    values = signal(123.4, 400) + 0.02 * (times - 123.4)
    cycles = fourier.close_cycle(fourier.resample(times, values, np.array([[0, 123.4], [123.4, 246.8]]), 64))
    assert fourier.to_series(cycles.mean(0), 3) == pytest.approx(SERIES, abs=0.01)


def test_the_residual_is_the_harmonics_left_out():
    cycle = signal(32, 32)
    assert fourier.residual(cycle, fourier.to_series(cycle, 1)) == pytest.approx(np.sqrt((4**2 + 1.5**2) / 2))


@pytest.mark.parametrize("count", [7, 8])
def test_more_harmonics_than_samples_reproduce_them(count):
    cycle = np.random.default_rng(0).normal(size=(2, count))
    assert fourier.evaluate(fourier.to_series(cycle, 10), np.arange(count) / count) == pytest.approx(cycle)


def test_advancing_moves_the_start():
    phases = np.linspace(0, 1, 9)
    later = fourier.evaluate(fourier.advanced(SERIES, 0.3), phases)
    assert later == pytest.approx(fourier.evaluate(SERIES, phases + 0.3))
