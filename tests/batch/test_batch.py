"""Batches as they are run: by the command, with real worker processes."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from animatricks import cli, formats
from animatricks.batch.manifest import own_files
from tests.support import PROJECT, shared
from tests.yardstick import judge

BATCH = [sys.executable, "-m", "animatricks", "batch"]
SCENE = """duration: 3s
characters: {ana: {}}
directives: {ana: [wait 1.5s, wave]}
shots: {a: {length: 1s}, b: {length: 2s}}
"""
DYING = """import os, pathlib
lives = pathlib.Path(__file__).with_name(".lives")
if left := int(lives.read_text()):
    lives.write_text(str(left - 1))
    os.kill(os.getpid(), 9)
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("one.yaml", SCENE)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def manifest(folder="out"):
    return json.loads(Path(folder, "manifest.json").read_text())["jobs"]


def batch(*words, status=0, folder="out"):
    assert cli.main(["batch", *words, "-o", folder, "-j", "1"]) == status
    return {(job["scene"], job["shot"]): job["status"] for job in manifest(folder)}


def written(folder="out"):
    shown = (x for x in Path(folder).rglob("*") if not {".cache", ".altered"} & {*x.parts})
    paths = (x for x in shown if x.is_file() and x.name != "manifest.json")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


@pytest.mark.thorough
def test_jobs_are_scenes_by_takes_by_shots_by_formats_and_a_failure_stops_no_other(capsys):
    write("bad.yaml", SCENE.replace("wave", "go to nowhere"))
    words = [
        "bad.yaml",
        "one.yaml",
        "--takes",
        "2",
        "--format",
        "glb,fbx",
        "--name",
        "{format}/{scene}-{shot}.{take:03}",
    ]
    batch(*words, "--check", "full", status=1)
    failed, good = ([job for job in manifest() if job["scene"] == name] for name in ("bad.yaml", "one.yaml"))
    assert all(job["status"] == "failed" and "bad.yaml:3" in job["error"] for job in failed) and len(good) == 8
    assert "failed: bad.yaml" in capsys.readouterr().err
    assert sorted(path for job in good for path in job["outputs"]) == sorted(written())
    assert good[-1]["outputs"] == ["fbx/one-b.002.fbx", "fbx/one-b.002.json"]
    assert (list(good[0]["inputs"]), good[0]["check"]) == (
        ["one.yaml"],
        {"kind": "full", "passed": True, "findings": []},
    )
    assert cli.main(["bake", "one.yaml", "--take", "2", "--shot", "b", "-o", "alone.glb"]) == 0
    assert Path("alone.glb").read_bytes() == written()["glb/one-b.002.glb"]


@pytest.mark.thorough
def test_only_what_has_changed_or_is_missing_is_done_again(monkeypatch):
    assert set(batch("one.yaml").values()) == {"done"}
    before = written()
    with monkeypatch.context() as patched:
        patched.setattr("animatricks.batch.workers.ProcessPoolExecutor.submit", None)  # no worker is even started
        assert set(batch("one.yaml").values()) == {"cached"}
    Path("out/one/glb/a_t01.glb").write_bytes(b"spoilt")
    assert (list(batch("one.yaml").values()), written()) == (["done", "cached"], before)
    write("one.yaml", SCENE.replace("wave", "wait 0.3s, wave"))
    assert list(batch("one.yaml").values()) == ["cached", "done"]


@pytest.mark.thorough
def test_a_changed_clip_invalidates_only_its_users(monkeypatch):
    from animatricks.batch.running import _Batch

    Path("own/catalogue").mkdir(parents=True)
    for name in ("first", "second"):
        shutil.copy(shared("data/mocap/cmu/07_01.bvh"), f"own/catalogue/{name}.bvh")
        told = f"""[a2a: 'clip_animation("{name}")']"""
        write(f"{name}.yaml", f"use: own\nduration: 1s\ncharacters: {{ana: {{}}}}\ndirectives: {{ana: {told}}}")
    batch("first.yaml", "second.yaml")
    assert list(manifest()[0]["inputs"]) == ["first.yaml", "own/catalogue/first.bvh"]
    staged, performed = [], _Batch._performed
    monkeypatch.setattr(
        _Batch, "_performed", lambda self, unit, x: (staged.append(unit[0].stem), performed(self, unit, x))
    )
    shutil.copy(shared("data/mocap/cmu/02_01.bvh"), "own/catalogue/second.bvh")
    shutil.copy(shared("data/mocap/cmu/02_01.bvh"), "own/catalogue/unused.bvh")
    assert (list(batch("first.yaml", "second.yaml").values()), staged) == (["cached", "done"], ["second"])
    write("own/catalogue/first.rig.yaml", "fps: 60")  # a file that was not there counts too
    assert list(batch("first.yaml", "second.yaml").values()) == ["done", "cached"]


@pytest.mark.thorough
def test_a_file_that_a_model_refers_to_counts_and_so_does_a_new_one_in_a_library():
    write(
        "crate.obj",
        "mtllib crate.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4",
    )
    write("crate.mtl", "newmtl wood\nKd 1 0 0")
    write("own/catalogue/notes.txt", "")
    write("one.yaml", SCENE + "use: own\nobjects: {crate: {type: box, at: [3, 3], model: crate.obj}}")
    batch("one.yaml")
    write("crate.mtl", "newmtl wood\nKd 0 0 1")
    assert set(batch("one.yaml").values()) == {"done"}
    write("own/catalogue/own.yaml", "clips: {goodbye: {keys: {0: {head: [0, 0, 0]}, 1: {head: [0, 40, 0]}}}}")
    assert batch("one.yaml")["one.yaml", "b"] == "done"


@pytest.mark.thorough
def test_a_killed_batch_leaves_whole_files_and_no_workers_and_takes_up_where_it_stopped():
    write(
        "one.yaml",
        SCENE.replace("{a: {length: 1s}, b: {length: 2s}}", str({f"s{k}": {"length": "3f"} for k in range(20)})),
    )
    run = subprocess.Popen([*BATCH, "one.yaml", "-o", "out", "-j", "1"], stderr=subprocess.PIPE, start_new_session=True)
    until(lambda: len(list(Path("out").glob("one/glb/*.glb"))) > 2)
    run.send_signal(signal.SIGKILL)
    run.communicate(timeout=60)  # the pipe closes when the last worker has gone
    left = written()
    assert "waiting" in {job["status"] for job in manifest()}
    Path("out/.cache/drafts/.half.part").write_bytes(b"half")
    assert set(batch("one.yaml").values()) == {"cached", "done"}
    assert left.items() < written().items() and not list(Path("out").rglob("*.part"))
    assert all(formats.read_shot(Path("out", name)).frames == 3 for name in left if name.endswith(".glb"))


@pytest.mark.thorough
def test_a_killed_worker_is_replaced_and_a_job_that_always_kills_it_fails_alone():
    for name, lives in (("once", 1), ("always", 99)):
        write(f"{name}/domains/dying.py", DYING)
        write(f"{name}/domains/.lives", str(lives))
        write(f"{name}.yaml", f"use: {name}\n{SCENE}")
    found = batch("always.yaml", "once.yaml", "--allow-python", status=1)
    assert found == {("always.yaml", None): "failed", ("once.yaml", "a"): "done", ("once.yaml", "b"): "done"}
    assert "its worker died" in manifest()[0]["error"] and Path("once/domains/.lives").read_text() == "0"


@pytest.mark.thorough
def test_what_a_librarys_python_reads_for_itself_is_not_served_stale():
    write("lib/domains/a.yaml", "verbs: [{say: linger, task: (linger ?actor)}]")
    write("lib/domains/a.shop", "(defdomain a ((:operator (!dwell ?who ?seconds) () () ())))")
    write("lib/catalogue/a.a2a", "Dwell(seconds:float) { wait(seconds) }")
    method = "lambda state, who: [('dwell', who, int(pathlib.Path(__file__).with_name('seconds').read_text()))]"
    write("lib/domains/a.py", f"import gtpyhop, pathlib\ngtpyhop.declare_task_methods('linger', {method})")
    write("one.yaml", "{use: [lib], characters: {ana: {}}, directives: {ana: linger}}")
    for seconds, status in [("1", "done"), ("2", "done"), ("2", "cached")]:
        write("lib/domains/seconds", seconds)
        assert batch("one.yaml", "--allow-python") == {("one.yaml", None): status}


@pytest.mark.thorough
def test_a_full_disk_fails_its_jobs_and_spoils_nothing(monkeypatch):
    batch("one.yaml")
    before, write_bytes = written(), Path.write_bytes

    def with_little_room(path, data):
        write_bytes(path, data[:100_000])
        if len(data) > 100_000:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write("one.yaml", SCENE.replace("wave", "wait 0.3s, wave"))
    with monkeypatch.context() as patched:
        patched.setattr(Path, "write_bytes", with_little_room)
        assert list(batch("one.yaml", status=1).values()) == ["cached", "failed"]
    assert "No space left on device\n  Make room" in manifest()[1]["error"]
    assert written() == before and not list(Path("out").rglob("*.part"))
    assert list(batch("one.yaml").values()) == ["cached", "done"]


@pytest.mark.thorough
def test_a_dask_scheduler_with_two_workers_gives_the_same_bytes(tmp_path):
    from distributed import Client

    dask, loopback = [sys.executable, "-m", "dask"], ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
    common = [*loopback, "--no-dashboard", "--scheduler-file", str(tmp_path / "dask.json")]
    commands = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    Path("elsewhere").mkdir()
    running = [
        subprocess.Popen([*dask, *each, *common], cwd="elsewhere", stderr=subprocess.DEVNULL) for each in commands
    ]
    try:
        write("two.yaml", SCENE.replace("wave", "wait 0.3s, wave"))
        words = ["one.yaml", "two.yaml", "--format", "glb,fbx,usdc"]
        batch(*words)
        with Client(scheduler_file="dask.json") as client:
            client.wait_for_workers(2, timeout=120)
            batch(*words, "--scheduler", client.scheduler.address, folder="cluster")
            assert all(client.run(lambda: "animatricks.pipeline" in sys.modules).values())
        assert len(own_files(written())) == 24 and written("cluster") == written() and manifest("cluster") == manifest()
        assert set(batch(*words, "--scheduler", "dask.json", folder="cluster").values()) == {"cached"}
    finally:
        for each in running:
            each.kill()
            each.wait()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--name", "../{shot}"], "not a visible path inside"),
        (["--name", "{shot.__class__}"], "has no field"),
        (["--name", "{shot"], "template is broken"),
        (["--name", "{shot}", "--takes", "2"], "Put {take} in it"),
        (["--format", "abc"], "unknown format 'abc'"),
        (["--scheduler", "dask.json"], "there is no scheduler's file"),
    ],
)
def test_a_wrong_request_is_refused_before_any_work(words, said, capsys):
    assert cli.main(["batch", "one.yaml", "-o", "out", *words]) == 2
    assert said in capsys.readouterr().err and not Path("out").exists()


@pytest.mark.thorough
def test_the_episode_is_twelve_clean_shots_from_one_command():
    assert set(batch(*(str(PROJECT / "scenes/episode" / name) for name in ("office.txt", "yard.yaml"))).values()) == {
        "done"
    }
    assert len(manifest()) == 12 and all(job["check"]["passed"] for job in manifest())
    assert [judge(Path("out", job["outputs"][0]))[1] for job in manifest()[::3]] == [[]] * 4


@pytest.mark.thorough
def test_a_retake_and_its_approval_rewrite_only_the_shots_that_differ():
    scene = "duration: 7s\ncharacters: {ana: {}}\nshots: {a: {length: 1s}, b: {start: 6s, length: 1s}}\n"
    write("one.yaml", scene + "directives: {ana: [wave, wait 1s]}")
    assert cli.main(["approve", "one.yaml"]) == 0
    batch("one.yaml")
    write("one.yaml", scene + "directives: {ana: [wave, wait 1s, wave]}")
    assert cli.main(["retake", "one.yaml", "ana"]) == 0
    assert list(batch("one.yaml").values()) == ["cached", "done"]
    assert cli.main(["approve", "one.yaml"]) == 0
    assert list(batch("one.yaml").values()) == ["cached", "cached"]
