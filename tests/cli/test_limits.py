"""Past each limit of docs/limits.md, the refusal is clear and takes little time or memory."""

import subprocess
import sys

import pytest

from tests.pipeline.shots import write_project

resource = pytest.importorskip("resource")

ANN = "characters: {ann: {}}\n"
ALIASES = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(12)
)
MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 10}]}}\n" for n in range(20))


def doing(directive):
    return {"scene.yaml": f"{ANN}directives:\n  ann:\n    - {directive}"}


def in_library(path, text, directive="wave"):
    return {"scene.yaml": "use: own\n" + doing(directive)["scene.yaml"], f"own/{path}": text}


CASES = {
    "size": (lambda: {"scene.yaml": ANN + "#" * 2**26}, "larger than"),
    "nesting": (lambda: {"scene.yaml": "facts: " + "[" * 200_000 + "]" * 200_000}, "too deeply"),
    "dashes": (lambda: {"scene.yaml": "facts:\n" + "- " * 200_000 + "x"}, "too deeply"),
    "aliases": (lambda: {"scene.yaml": ALIASES}, "too often"),
    "merges": (lambda: {"scene.yaml": MERGES}, "too often"),
    "duration": (lambda: {"scene.yaml": ANN + "duration: 1000000s"}, "longer than"),
    "frames": (lambda: {"scene.yaml": "characters: {x: {count: 500}}\nduration: 50 min\nfps: 240"}, "frames"),
    "wait": (lambda: doing("wait 1000000000s"), "scene.yaml:4: this would last"),
    "event": (lambda: {"scene.yaml": ANN + "events: [{at: 1000000000s, event: (x)}]"}, "longer than"),
    "group": (lambda: {"scene.yaml": "characters: {x: {count: 1000000}}"}, "2000"),
    "cast": (
        lambda: {"scene.yaml": "characters:\n" + "".join(f"  g{n}x: {{count: 2000}}\n" for n in range(500))},
        "the cast is",
    ),
    "times": (lambda: doing("wave 1000000000 times"), "times"),
    "repeat": (lambda: doing("a2a: repeat(wait(0.001), 1000000000)"), "repeat"),
    "repeats": (lambda: doing('a2a: repeat(repeat(repeat(clip_animation("silent"), 999), 999), 999)'), "times in all"),
    "a2a": (lambda: doing("a2a: " + "seq([" * 20_000 + "wait(1)" + "])" * 20_000), "deep"),
    "task": (lambda: doing("(wave " + "(" * 100_000 + ")" * 100_001), "deep"),
    "shop": (lambda: in_library("domains/a.shop", "(" * 100_000 + ")" * 100_000), "deep"),
    "recursion": (lambda: in_library("catalogue/a.a2a", "Go() { seq([Go() Go()]) }", "a2a: Go()"), "deep|itself"),
    "clip": (
        lambda: in_library(
            "catalogue/a.yaml", "clips: {x: {keys: {0: {aa: 0}, 1e9: {aa: 1}}}}", 'a2a: clip_animation("x")'
        ),
        "a.yaml",
    ),
}


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.thorough
@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_within_3_gb_and_20_seconds(tmp_path, name):
    files, says = CASES[name]
    command = [sys.executable, "-m", "animatricks", "bake", write_project(tmp_path, files()), "-o", tmp_path / "x.glb"]
    run = subprocess.run(command, capture_output=True, text=True, preexec_fn=capped, check=False)
    said = run.stderr.replace(str(tmp_path), "")
    assert (run.returncode, "unexpected" in said, len(said) < 1000) == (2, False, True), said[-500:]
    assert any(word in said for word in says.split("|")), said
    assert not (tmp_path / "x.glb").exists()
