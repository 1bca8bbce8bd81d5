"""Packages that have no wheel on some platform: they are left out there, and what needs them says so."""

import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from animatricks import cli
from tests.formats.fbx.test_read import saved
from tests.formats.gltf.test_extensions import packed_with_draco, packed_with_meshopt
from tests.support import PROJECT

SETTINGS = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
DECLARED = [*SETTINGS["dependencies"], *(x for extra in SETTINGS["optional-dependencies"].values() for x in extra)]
LOCKED = (PROJECT / "requirements.lock").read_text("utf-8").splitlines()


def installed_on(lines, platform, machine, python):
    place = {"sys_platform": platform, "platform_machine": machine}
    place |= {"python_version": python, "python_full_version": f"{python}.0"}
    return {canonicalize_name(x.name) for x in map(Requirement, lines) if not x.marker or x.marker.evaluate(place)}


@pytest.mark.parametrize("lines", [DECLARED, LOCKED], ids=["declared", "locked"])
@pytest.mark.parametrize(
    ("place", "left_out"),
    [
        (("linux", "x86_64", "3.11"), set()),
        (("linux", "aarch64", "3.14"), set()),
        (("darwin", "arm64", "3.14"), set()),
        (("win32", "AMD64", "3.13"), set()),
        (("win32", "AMD64", "3.14"), {"ufbx"}),
        (("win32", "ARM64", "3.13"), {"dracopy", "meshopt", "mujoco", "usd-core"}),
        (("darwin", "x86_64", "3.13"), {"mujoco"}),
        (("darwin", "x86_64", "3.14"), {"mujoco", "onnxruntime"}),
        (("linux", "x86_64", "3.15"), {"ufbx", "onnxruntime", "usd-core"}),
    ],
)
def test_a_package_is_left_out_only_where_it_has_no_wheel(lines, place, left_out):
    everything = {canonicalize_name(Requirement(line).name) for line in DECLARED} - {"animatricks"}
    assert everything - installed_on(lines, *place) == left_out


@pytest.mark.parametrize(
    ("module", "model"),
    [
        ("ufbx", saved),
        ("DracoPy", lambda folder: packed_with_draco().save(folder)),
        ("meshopt", lambda folder: packed_with_meshopt().save(folder)),
    ],
)
def test_a_reader_without_its_package_gives_a_remedy(module, model, tmp_path, monkeypatch, capsys):
    path = model(tmp_path)
    (tmp_path / f"{module}.py").write_text("raise ModuleNotFoundError")  # for the reader's own process too
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, module, raising=False)
    assert cli.main(["convert", str(path), "-o", str(tmp_path / "out.glb")]) == 2
    said = capsys.readouterr().err
    assert all(part in said for part in (path.name, f"needs {module}", "Export it", f"pip install {module}"))
    assert "damaged" not in said and not (tmp_path / "out.glb").exists()
