"""A scene's shots, from its `shots` key or from a table."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, model_validator

from animatricks.core.errors import InputError, Source, warn
from animatricks.core.files import located
from animatricks.core.limits import LONGEST
from animatricks.core.words import fold
from animatricks.library.documents import Entry, Refusal, SourceDocument, describe, respelt, validated
from animatricks.library.values import quantity
from animatricks.scene.data import ShotCamera, ShotSpec
from animatricks.scene.names import Names
from animatricks.scene.schema import Coordinates, Where
from animatricks.scene.shot_table import read_shot_table

_FRAMES = re.compile(r"(\d+(?:\.00?)?)\s*(?:f|fr|frames?)")  # 1.000 may be a thousand
_TIMECODE = re.compile(r"(\d+):([0-5]\d):([0-5]\d):(\d+)")
_WHOLE = re.compile(r"(\d+)(?:[.,]00?)?")
_LONGEST_HANDLE = 600.0  # seconds
_FEWEST_FRAMES = 8  # nobody cuts a shorter shot, so a smaller bare number does mean seconds


class CameraEntry(Entry):
    at: Coordinates
    look_at: Where
    lens: Annotated[float, Field(ge=5, le=1000)] = 35.0

    @model_validator(mode="before")
    @classmethod
    def _millimetres(cls, written: object) -> object:
        if isinstance(written, dict) and isinstance(written.get("at"), list) and len(written["at"]) == 2:
            raise Refusal("a camera needs a height", "Write [x, y, z].", "at")
        if isinstance(written, dict) and isinstance(lens := written.get("lens"), str):
            return written | {"lens": lens.lower().removesuffix("mm")}
        return written


class ShotEntry(Entry):
    start: str | None = None
    length: str | None = None
    end: str | None = None
    first_frame: Annotated[int, Field(ge=0, le=1_000_000)] = 1001
    handles: str = "0"
    pre_roll: str = "0"
    camera: CameraEntry | None = None

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        if (self.length is None) == (self.end is None):
            raise Refusal("a shot needs either a `length` or an `end`", "Write one of them, such as `length: 5s`.")
        return self


class _ShotList(Entry):
    shots: dict[str, ShotEntry] = Field({})


def read_shots(document: SourceDocument, fps: float, duration: float | None, names: Names) -> dict[str, ShotSpec]:
    """One with no `start` follows on from the one before."""
    assert isinstance(document.data, dict)
    written = document.data.get("shots")
    if isinstance(written, str):
        document = read_shot_table(located(document.path.parent, written), document.source("shots"))
    else:
        document = respelt(_ShotList, replace(document, data={"shots": written}))
    shots: dict[str, ShotSpec] = {}
    follows = 0.0
    for name, entry in validated(_ShotList, document).shots.items():
        if other := next((each for each in shots if fold(each) == fold(name)), None):
            raise InputError(f"the shot '{other}' is given twice", "Rename one.", document.source("shots", name))
        shots[name] = shot = _shot(name, entry, document, fps, follows, names)
        follows = shot.start + shot.length
        if duration is not None and round(follows * fps) > round(duration * fps) + 1:
            cause = f"the shot '{name}' ends at {follows:g} s, and the scene at {duration:g} s"
            raise InputError(
                cause, f"{_either_unit(shot, fps)} Shorten the shot or lengthen the scene.".strip(), shot.source
            )
    return shots


def check_units(shot: ShotSpec, fps: float, scene_length: float) -> None:
    """A shot may outlast what happens in a scene, but not by a number whose unit has to be guessed."""
    end, times = shot.start + shot.length, _bare_times(shot)
    if times and round(end * fps) > round(scene_length * fps) + 1:
        cause = f"the shot '{shot.name}' ends at {end:g} s, and the scene at {round(scene_length, 2):g} s"
        if max(times.values()) >= _FEWEST_FRAMES:
            raise InputError(cause, _either_unit(shot, fps), shot.source)
        warn(f"{cause}. {_either_unit(shot, fps)}", shot.source)
    if (handles := shot.bare.get("handles", 0)) > round(scene_length * fps):
        cause = f"the handles of '{shot.name}' are longer than the whole scene, {round(scene_length, 2):g} s"
        raise InputError(cause, _choice("handles", handles, "frames", fps), shot.source)


def _bare_times(shot: ShotSpec) -> dict[str, int]:
    return {key: number for key, number in shot.bare.items() if key != "handles"}


def _either_unit(shot: ShotSpec, fps: float) -> str:
    return " ".join(_choice(key, number, "seconds", fps) for key, number in _bare_times(shot).items())


def _choice(key: str, number: int, unit: str, fps: float) -> str:
    return (
        f"The bare number {number} for its {key} could be frames or seconds, and is read as {unit}: "
        f"write {number}f for frames ({round(number / fps, 2):g} s), or {number}s for seconds."
    )


def _shot(name: str, entry: ShotEntry, document: SourceDocument, fps: float, follows: float, names: Names) -> ShotSpec:
    source = document.source("shots", name)

    def seconds(key: str, bare_frames: bool = False) -> float:
        return _seconds(getattr(entry, key), fps, bare_frames, key, document.source("shots", name, key))

    start = follows if entry.start is None else seconds("start")
    length = seconds("length") if entry.end is None else seconds("end") - start
    handles, pre_roll = seconds("handles", bare_frames=True), seconds("pre_roll", bare_frames=True)
    if round(length * fps) < 1:
        raise InputError(f"the shot '{name}' has no frames", "Give it a `length`, or an `end` after its start.", source)
    if max(handles, pre_roll) > _LONGEST_HANDLE or round((handles + pre_roll) * fps) > entry.first_frame:
        cause = f"the handles and pre-roll of '{name}' would begin before frame 0, or last over ten minutes"
        raise InputError(cause, "Raise its `first_frame`, or shorten them.", source)
    camera = None
    if entry.camera:
        subject, place = entry.camera.look_at, document.source("shots", name, "camera", "look_at")
        if isinstance(subject, str):
            subject = names.resolve(subject, ("agent", "object", "location"), place).name
        elif subject == entry.camera.at:
            raise InputError("the camera looks at the place where it is", "Give another `look_at`.", place)
        camera = ShotCamera(entry.camera.at, subject, entry.camera.lens)
    numbers = {
        key: _WHOLE.fullmatch((getattr(entry, key) or "").strip()) for key in ("start", "length", "end", "handles")
    }
    bare = {key: int(number[1]) for key, number in numbers.items() if number and int(number[1])}
    return ShotSpec(name, start, length, entry.first_frame, handles, pre_roll, camera, source, bare)


def _seconds(written: str, fps: float, bare_frames: bool, key: str, source: Source) -> float:
    text = re.sub(r"(?<=\d),(?=\d)", ".", written.strip().lower())
    if frames := _FRAMES.fullmatch(text + "f" * (bare_frames and text[-1:].isdigit())):
        value: float | None = float(frames[1]) / fps
    elif code := _TIMECODE.fullmatch(text):
        hours, minutes, whole, rest = map(float, code.groups())
        value = ((3600 * hours + 60 * minutes + whole) * round(fps) + rest) / fps
    else:
        value = quantity("duration", text)
    if value is None or not 0 <= value <= LONGEST:
        remedy = f"Write seconds as 2.5s, frames as 60f, or a timecode as 00:00:02:12, up to {LONGEST / 3600:g} hours."
        raise InputError(f"{key}: expected a time, found {describe(written)}", remedy, source)
    return value
