"""BVH text as joints and rows of numbers."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from animatricks.core.errors import InputError, Source, unknown_name, warn
from animatricks.core.maths import Array
from animatricks.formats.limits import LARGEST
from animatricks.formats.rates import rate_of

_CHANNELS = tuple(axis + kind for kind in ("position", "rotation", "scale") for axis in "XYZ")
_KEYWORDS = ("HIERARCHY", "ROOT", "JOINT", "END", "OFFSET", "CHANNELS", "{", "}")


@dataclass
class BvhJoint:
    name: str
    parent: int  # -1 at the top
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    channels: dict[str, int] = field(default_factory=dict)  # the column of each, such as "Zrotation", in order


@dataclass(frozen=True, eq=False)
class BvhTake:
    joints: list[BvhJoint]  # parents first, End Sites included
    fps: float
    rows: Array  # (frames, columns)


def parse(text: str, file: str) -> BvhTake:
    lines = text.split("\n")
    motion = next((index for index, line in enumerate(lines) if line.strip().upper() == "MOTION"), len(lines))
    joints = _Hierarchy(lines[:motion], file).read()
    if motion == len(lines):
        raise InputError("there is no MOTION section", "Export it again with its motion.", Source(file, len(lines)))
    filled = [(number, line) for number, line in enumerate(lines[motion + 1 :], motion + 2) if line.strip()]
    end = (len(lines), "")
    count_line, time_line = [*filled[:2], end, end][:2]
    stated = int(_header(r"frames\s*:?\s*(\d{1,12})", "Frames: 120", count_line, file))
    fps = _rate(time_line, file)
    rows = _rows(filled[2:], sum(len(joint.channels) for joint in joints), stated, file)
    if not len(rows):
        raise InputError("there are no frames", "Export it again with its motion.", Source(file, time_line[0]))
    if len(rows) != stated:
        warn(f"the header says {stated} frames, but {len(rows)} follow; using those", Source(file, count_line[0]))
    return BvhTake(joints, fps, rows)


class _Hierarchy:
    """Reads word by word, since writers differ on where lines break."""

    def __init__(self, lines: list[str], file: str) -> None:
        self._words: list[tuple[str, int]] = [
            (word, number) for number, line in enumerate(lines, 1) for word in re.findall(r"[{}]|[^\s{}]+", line)
        ][::-1]
        self._file, self._line, self._columns = file, 1, 0

    def read(self) -> list[BvhJoint]:
        joints: list[BvhJoint] = []
        inside: list[int] = []
        while self._words:
            word = self._next("a keyword")
            keyword = word.upper()
            if keyword not in _KEYWORDS:
                raise unknown_name("keyword", word, ("ROOT", "JOINT", "End Site", "OFFSET", "CHANNELS"), self._here)
            if keyword == "ROOT" or (inside and keyword in ("JOINT", "END")):
                parent, name = inside[-1] if inside else -1, self._name()
                inside.append(len(joints))
                joints.append(BvhJoint(f"{joints[parent].name}_End" if keyword == "END" else name, parent))
            elif inside and keyword == "OFFSET":
                joints[inside[-1]].offset = tuple(_number(self._next("a number"), self._here) for _ in range(3))
            elif inside and keyword == "CHANNELS":
                joints[inside[-1]].channels = self._channels()
            elif inside and keyword == "}":
                inside.pop()
            elif keyword != "HIERARCHY":
                raise InputError(f"'{word}' is out of place", "Check the braces above it.", self._here)
        if inside:
            raise InputError(f"joint '{joints[inside[-1]].name}' is never closed", "Add its '}'.", self._here)
        if not self._columns:
            raise InputError("there is no joint with channels", "Export it again with its skeleton.", self._here)
        return joints

    @property
    def _here(self) -> Source:
        return Source(self._file, self._line)

    def _next(self, wanted: str) -> str:
        if not self._words:
            raise InputError(f"the hierarchy ends where {wanted} should be", "Copy or export it again.", self._here)
        word, self._line = self._words.pop()
        return word

    def _name(self) -> str:
        """The rest of the line, spaces and all, and the brace that follows."""
        line, parts = self._line, []
        while (word := self._next("'{'")) != "{":
            if self._line != line:
                raise InputError(f"expected '{{', found '{word}'", "Open the joint with a brace.", self._here)
            parts.append(word)
        return " ".join(parts) or f"joint_{line}"

    def _channels(self) -> dict[str, int]:
        count = self._next("the number of channels")
        if not re.fullmatch("[0-9]", count):
            raise InputError(f"'{count}' is not a number of channels", "Write 0 to 9, then their names.", self._here)
        channels: dict[str, int] = {}
        for _ in range(int(count)):
            word = self._next("a channel")
            if word.capitalize() not in _CHANNELS:
                raise unknown_name("channel", word, _CHANNELS, self._here)
            if word.capitalize() in channels:
                raise InputError(f"the channel {word} is listed twice", "List each channel once.", self._here)
            channels[word.capitalize()] = self._columns
            self._columns += 1
        return channels


def _number(word: str, source: Source) -> float:
    try:
        value = float(word.replace(",", "."))  # some writers follow the machine's locale
    except ValueError:
        value = np.nan
    if not abs(value) < LARGEST:
        raise InputError(f"'{word}' is not a finite number", "Correct it, or export the take again.", source)
    return value


def _header(pattern: str, example: str, numbered: tuple[int, str], file: str) -> str:
    if match := re.fullmatch(pattern, numbered[1].strip(), re.IGNORECASE):
        return str(match[1])
    cause = f"expected a line like '{example}'"
    raise InputError(cause, "MOTION is followed by the frame count, then the frame time.", Source(file, numbered[0]))


def _rate(numbered: tuple[int, str], file: str) -> float:
    word = _header(r"frame\s*time\s*:?\s*(\S+)", "Frame Time: 0.033333", numbered, file)
    source = Source(file, numbered[0])
    frame_time = _number(word, source)
    if frame_time < 1e-6:
        raise InputError(f"the frame time is {word}", "Give the seconds per frame, such as 0.033333.", source)
    return rate_of(frame_time, 10.0 ** int(Decimal(word.replace(",", ".")).as_tuple().exponent))


def _rows(lines: list[tuple[int, str]], columns: int, stated: int, file: str) -> Array:
    """(frames, columns). A frame may be wrapped over several lines, but ends at the end of one."""
    rows: list[Array] = []
    pending: list[Array] = []
    first_line = 0
    for number, line in lines:
        first_line = first_line if pending else number
        pending.append(_numbers(line.split(), Source(file, number)))
        count = sum(map(len, pending))
        if count > columns:
            raise _wrong_width(len(pending[0]), columns, Source(file, first_line))
        if count == columns:
            rows.append(np.concatenate(pending))
            pending = []
    if pending and (len(pending) > 1 or not rows):
        raise _wrong_width(len(pending[0]), columns, Source(file, first_line))
    if pending and len(rows) + 1 < stated:  # a writer may miscount, but only a broken copy also stops in mid-row
        cause = f"the file breaks off in frame {len(rows) + 1} of {stated}"
        remedy = f"Copy or export it again. To use the part that is here, write 'Frames: {len(rows)}'."
        raise InputError(cause, remedy, Source(file, first_line))
    if pending:
        warn("the last frame is cut short, so it is left out", Source(file, first_line))
    return np.array(rows)


def _numbers(words: list[str], source: Source) -> Array:
    try:
        values = np.array(words, float)
        if (np.abs(values) < LARGEST).all():
            return values
    except ValueError:
        pass  # word by word, which finds the one at fault
    return np.array([_number(word, source) for word in words])


def _wrong_width(count: int, columns: int, source: Source) -> InputError:
    cause = f"this frame has {count} numbers, and the hierarchy has {columns} channels"
    return InputError(cause, "Give every frame one number for each channel.", source)
