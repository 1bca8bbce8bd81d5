"""The package as a user gets it: installed away from the checkout, and run from some other folder."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support import PROJECT, unavailable

DATA_FOLDERS = ("domains", "catalogue", "scenes")
BUILT = (".pyc", ".so", ".pyd")


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file() and path.suffix not in BUILT}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The tracked files as they are now, committed to a repository of their own."""
    if not shutil.which("git") or not (PROJECT / ".git").exists():
        unavailable("needs git and a git checkout")
    copy = tmp_path_factory.mktemp("repository").resolve()
    for name in run("git", "ls-files", "-z", cwd=PROJECT).split("\0"):
        if (PROJECT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, copy / name)
    settings = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for command in (("init",), ("add", "."), (*settings, "commit", "--no-verify", "-m", "Copy")):
        run("git", *command, cwd=copy)
    return copy


def install(folder, *requirement):
    """A new venv that borrows our dependencies, but not the .pth file beside them that leads to the checkout."""
    venv.create(folder, symlinks=True)
    own = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    (own / "borrowed.pth").write_text(f"{sysconfig.get_path('purelib')}\n{sysconfig.get_path('platlib')}\n")
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check")
    run(
        folder / "bin/python",
        "-m",
        "pip",
        "install",
        "--ignore-installed",
        "--no-compile",
        *offline,
        *requirement,
        cwd=folder,
    )
    return folder


def stock_of(environment):
    script = "from animatricks.core.layout import stock_folder; print(stock_folder())"
    return Path(run(environment / "bin/python", "-c", script, cwd=environment).strip())


@pytest.mark.parametrize("origin", ["wheel", "git"])
@pytest.mark.thorough
def test_an_installed_copy_makes_and_bakes_a_new_project(origin, repository, tmp_path):
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", repository, cwd=tmp_path)
        [requirement] = (tmp_path / "dist").glob("*.whl")
    else:
        requirement = f"git+{repository.as_uri()}"
    environment = install(tmp_path / "venv", requirement)

    stock = stock_of(environment)
    assert stock.is_relative_to(environment.resolve())
    data = {Path("stock", name, file) for name in DATA_FOLDERS for file in files_in(repository / name)}
    assert files_in(stock.parent) == files_in(repository / "animatricks") | data

    work = tmp_path / "work"
    work.mkdir()
    run(environment / "bin/animatricks", "new", "x", cwd=work)
    run(environment / "bin/animatricks", "bake", "x/scene.yaml", "-o", "x/out.glb", cwd=work)
    assert (work / "x/out.glb").read_bytes().startswith(b"glTF")
    actions = json.loads((work / "x/out.json").read_text("utf-8"))["actions"]
    assert "greet" in {action["action"] for action in actions}
    assert "write" in {action["directive"] for action in actions}


def test_an_editable_install_reads_the_data_in_the_checkout(repository, tmp_path):
    assert stock_of(install(tmp_path / "venv", "--editable", repository)) == repository
