"""A small table of primitives whose animations record what they were given, and when."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pytest

from animatricks.a2a import load_program
from animatricks.a2a.table import PrimitiveTable
from animatricks.animation.anims.composition import Anim, Later
from animatricks.animation.timeline.values import Point, Rotation
from animatricks.core.errors import InputError, Source, unknown_name
from animatricks.core.maths import quat
from tests.support import shared

if TYPE_CHECKING:
    CharacterState = int  # how many steps have been played

PLACES = {"door": (4.0, 0.0, 3.0), "desk": (1.0, 0.0, 1.0)}
VOCABULARIES = {"clip": ["goodbye", "hand_closed", "walk_cycle"], "endsync": ["all", "first"], "place": PLACES}
SCENE = Source("scene.yaml", 20, 12)
table = PrimitiveTable()


@dataclass
class Step:
    name: str
    arguments: tuple = ()
    children: tuple = ()


def play(anim, steps=None):
    """Start every animation in written order, each at the moment that the one before ended."""
    steps = [] if steps is None else steps
    if isinstance(anim, Later):
        return play(anim.build(len(steps)), steps)
    if not anim.children:
        steps.append((anim.name, *anim.arguments))
    for child in anim.children:
        play(child, steps)
    return steps


def load(folder, *libraries, vocabularies=VOCABULARIES):
    """Each library is the text of its one file, or a list of texts."""
    paths = []
    for number, texts in enumerate(libraries):
        texts = [texts] if isinstance(texts, str) else texts
        paths.append([folder / f"lib{number}-{index}.a2a" for index in range(len(texts))])
        for path, text in zip(paths[-1], texts):
            path.write_text(text, "utf-8")
    return load_program(paths, table, vocabularies)


def run(text):
    return play(load_program([], table, VOCABULARIES).inline(text, SCENE, {}))


def refusal(folder, marked):
    """The message for a file, after checking that it points at the place marked with ‸."""
    before = marked[: marked.index("‸")].split("\n")
    with pytest.raises(InputError) as caught:
        load(folder, marked.replace("‸", ""))
    assert caught.value.source == Source(str(folder / "lib0-0.a2a"), len(before), len(before[-1]) + 1), caught.value
    return str(caught.value)


def listing(name):
    """One of the paper's definitions, without its line numbers."""
    paper = shared("papers/animatricks.txt").read_text("utf-8")
    return re.sub(r"(?m)^\d+ ", "", re.search(rf"(?ms)^1 {name}\(.*?^\d+ }}$", paper)[0])


@table.add(aliases=("clipAnimation",), names={"name": "clip"})
def clip_animation(state: CharacterState, name: str) -> Anim:
    """Play a clip."""
    return Step("clip", (name,))


@table.add()
def seq(state: CharacterState, anims: list[Anim]) -> Anim:
    return Step("seq", children=tuple(anims))


@table.add(names={"endsync": "endsync"})
def par(state: CharacterState, anims: list[Anim], endsync: str = "all") -> Anim:
    return Step("par", (endsync,), tuple(anims))


@table.add()
def repeat(state: CharacterState, anim: Anim, times: int) -> Anim:
    return Step("repeat", children=(anim,) * abs(times))


@table.add()
def mirror(state: CharacterState, anim: Anim) -> Anim:
    return Step("mirror", children=(anim,))


@table.add(bounds=True)
def lasting(state: CharacterState, anim: Anim, seconds: float) -> Anim:
    return Step("lasting", children=(anim,))


@table.add()
def wait(state: CharacterState, seconds: float) -> Anim:
    return Step("wait", (seconds,))


@table.add()
def numbers(state: CharacterState, values: list[float]) -> Anim:
    return Step("numbers", tuple(values))


@table.add()
def move_handle_to(state: CharacterState, handle: str, target: Point, speed: float | None = None) -> Anim:
    return Step("move", (handle, target, speed))


@table.add()
def rotate_towards(state: CharacterState, target: Point, turn_speed: float) -> Anim:
    return Step("turn", (target, turn_speed))


@table.add()
def follow_path(state: CharacterState, points: list[Point], speed: float) -> Anim:
    return Step("path", (points, speed))


@table.add(aliases=("position_of",), names={"name": "place"})
def location_of(state: CharacterState, name: str) -> Point:
    if name not in PLACES:
        raise unknown_name("place", name, PLACES)
    return Point(PLACES[name])


@table.add()
def point(state: CharacterState, x: float, y: float, z: float, frame: str = "world") -> Point:
    return Point((x, y, z), frame)


@table.add()
def rotation(state: CharacterState, x: float, y: float, z: float) -> Rotation:
    return Rotation(quat.as_tuple(quat.from_degrees(x, y, z)))


@table.add()
def now(state: CharacterState) -> int:
    return state


@table.add(name="min")
def smaller(state: CharacterState, a: float, b: float) -> float:
    return min(a, b)
