"""Batches on a dask scheduler of the test's own that has no workers, or dies."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from animatricks import cli
from tests.batch.test_batch import BATCH, SCENE, manifest, until, write
from tests.support import installed

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard", "--scheduler-file", "dask.json"]
WORDS = ["one.yaml", "-o", "out", "--scheduler", "dask.json"]


@pytest.fixture
def start(tmp_path, monkeypatch):
    installed("distributed")
    monkeypatch.chdir(tmp_path)
    write("one.yaml", SCENE)
    started = []

    def process(*command, stderr=subprocess.DEVNULL):
        started.append(subprocess.Popen(command, stderr=stderr, text=True))
        return started[-1]

    yield process
    for each in started:
        each.kill()
        each.communicate()


@pytest.fixture
def scheduler(start):
    process = start(*DASK, "scheduler", "--port", "0", *LOCAL)
    until(lambda: Path("dask.json").exists() and Path("dask.json").read_text().endswith("}"))
    return process


def waiting_batch(start):
    run = start(*BATCH, *WORDS, stderr=subprocess.PIPE)
    assert any("has no workers; waiting up to 60 s" in line for line in run.stderr)
    return run


def test_with_no_workers_it_says_so_and_gives_up(scheduler, capsys):
    assert cli.main(["batch", *WORDS, "--worker-timeout", "0"]) == 2
    said, address = capsys.readouterr().err, json.loads(Path("dask.json").read_text())["address"]
    assert f"error: the dask scheduler at {address} has no workers" in said and f"dask worker {address}" in said
    assert [job["status"] for job in manifest()] == ["waiting"]


def test_a_worker_that_comes_late_does_the_work(scheduler, start):
    run = waiting_batch(start)
    start(*DASK, "worker", "--nthreads", "1", "--no-nanny", *LOCAL)
    assert run.wait(120) == 0
    assert [job["status"] for job in manifest()] == ["done", "done"]


@pytest.mark.parametrize("end", ["kill", pytest.param("terminate", marks=pytest.mark.thorough)])
def test_a_scheduler_that_dies_in_the_run_is_one_plain_error(end, scheduler, start):
    run = waiting_batch(start)
    getattr(scheduler, end)()
    assert run.wait(120) == 2
    error, remedy = run.stderr.read().splitlines()
    assert error.startswith("error: the dask scheduler at") and "repeat the command" in remedy
    assert [job["status"] for job in manifest()] == ["waiting"]


@pytest.mark.thorough
def test_a_scheduler_that_is_already_dead_is_one_plain_error(scheduler, start):
    scheduler.kill()
    scheduler.wait()
    run = start(*BATCH, *WORDS, stderr=subprocess.PIPE)
    error, remedy = run.communicate(timeout=120)[1].splitlines()
    assert error.startswith("error: no dask scheduler answers at") and "Start one" in remedy
    assert run.returncode == 2 and not Path("out").exists()


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"address": null}'])
def test_a_file_that_names_no_scheduler_is_refused(text, start, capsys):
    write("dask.json", text)
    assert cli.main(["batch", *WORDS]) == 2
    assert "dask.json: this file names no dask scheduler" in capsys.readouterr().err
