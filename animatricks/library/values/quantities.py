"""Quantities with their units, alone and in vectors."""

from __future__ import annotations

import math
import re
from functools import partial
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from animatricks.core.errors import warn
from animatricks.core.limits import LONGEST
from animatricks.core.maths import Vec2, Vec3
from animatricks.core.words import with_article
from animatricks.library.documents import OddlySpaced, Refusal, describe


def _units(*rows: tuple[str, float]) -> dict[str, float]:
    return {"": 1.0} | {name: factor for names, factor in rows for name in names.split()}


# Each quantity's units, as multiples of the one that a bare number is in.
UNITS = {
    "number": _units(),
    "duration": _units(
        ("s sec secs second seconds", 1), ("ms millisecond milliseconds", 0.001), ("min mins minute minutes", 60)
    ),
    "speed": _units(("m/s", 1), ("km/h kph kmh", 1 / 3.6), ("mph", 0.44704)),
    "length": _units(("m metre metres meter meters", 1), ("cm", 0.01), ("mm", 0.001)),
    "angle": _units(("° deg degree degrees", 1)),
}
EXAMPLES = {
    "number": "2 or 0.5",
    "duration": "2s, 500ms or 1.5 min",
    "speed": "1.4 m/s or 5 km/h",
    "length": "1.7 (metres) or 170 cm",
    "angle": "90 (degrees)",
}
_QUANTITY = re.compile(r"([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)(.*)")
_CLOCK = re.compile(r"(\d+):([0-5]\d(?:\.\d+)?)")
_LARGEST = 1e6  # of an angle or a bare number
_FARTHEST = 10_000.0  # metres; beyond it float32 cannot hold a millimetre


def quantity(kind: str, text: str) -> float | None:
    """Text such as `1.5 min` in the base unit of its kind, or None when it is no such quantity."""
    text = text.strip().lower().replace("−", "-")
    if kind == "duration" and (clock := _CLOCK.fullmatch(text)):
        value = 60 * float(clock[1]) + float(clock[2])
    elif (match := _QUANTITY.fullmatch(text)) and (unit := "".join(match[2].split())) in UNITS[kind]:
        value = float(match[1]) * UNITS[kind][unit]
    else:
        return None
    return value if math.isfinite(value) else None


def measure(kind: str, value: object) -> float:
    amount = quantity(kind, str(value)) if isinstance(value, str | int | float) else None
    if amount is None:
        raise Refusal(f"expected {with_article(kind)}, found {describe(value)}", f"Write it like {EXAMPLES[kind]}.")
    if kind == "length" and abs(amount) > _FARTHEST:
        raise Refusal(f"{describe(value)} is more than {_FARTHEST:g} m", "Lengths are in metres.")
    if kind in ("number", "angle") and abs(amount) > _LARGEST:
        raise Refusal(f"{describe(value)} is too large", f"Keep within ±{_LARGEST:,.0f}.")
    if kind == "duration" and amount > LONGEST:
        raise Refusal(f"{describe(value)} is longer than {LONGEST / 3600:g} hours", "A bare number is in seconds.")
    return amount


def numbers(kind: str, forms: dict[int, str], value: object) -> tuple[float, ...]:
    """A list of quantities. `forms` shows how each length that it may have is written."""
    if isinstance(value, OddlySpaced):
        _check_comma(kind, forms, value)
    if not isinstance(value, list | tuple) or len(value) not in forms:
        expected = " or ".join(forms.values())
        raise Refusal(f"expected {expected}, found {describe(value)}", "Use brackets, commas and decimal points.")
    return tuple(measure(kind, item) for item in value)


def _check_comma(kind: str, forms: dict[int, str], value: OddlySpaced) -> None:
    """Refused where two numbers would do too, unless both readings are one place on the floor, as `[1,0, 2]` is."""
    remedy = f"Write {value.said.replace(',', '.')} for one number, or {value.said.replace(',', ', ')} for two."
    if 2 not in forms:
        warn(f"'{value.said}' is read as two numbers, not as one with a decimal comma. {remedy}", value.source)
        return
    x, z = (measure(kind, item) for item in value.joined)
    if [measure(kind, item) for item in value] != [x, 0, z]:
        raise Refusal(f"'{value.said}' could be two numbers, or one with a decimal comma", remedy)


def _positive(size: tuple[float, ...]) -> tuple[float, ...]:
    if min(size) <= 0:
        raise Refusal(f"every side must be more than 0, found {min(size):g}", "Give each side in metres.")
    return size


Number = Annotated[float, BeforeValidator(partial(measure, "number"))]
Seconds = Annotated[float, Field(ge=0), BeforeValidator(partial(measure, "duration"))]
Duration = Annotated[float, Field(gt=0), BeforeValidator(partial(measure, "duration"))]
Stretch = Annotated[Vec2, BeforeValidator(partial(numbers, "duration", {2: "[start, end]"}))]
Speed = Annotated[float, BeforeValidator(partial(measure, "speed"))]
Degrees = Annotated[float, BeforeValidator(partial(measure, "angle"))]
Distance = Annotated[float, Field(ge=0), BeforeValidator(partial(measure, "length"))]
Length = Annotated[float, Field(gt=0), BeforeValidator(partial(measure, "length"))]
Point = Annotated[Vec3, BeforeValidator(partial(numbers, "length", {3: "[x, y, z]"}))]
FloorPoint = Annotated[Vec2, BeforeValidator(partial(numbers, "length", {2: "[x, z]"}))]
ProfilePoint = Annotated[Vec2, BeforeValidator(partial(numbers, "length", {2: "[radius, y]"}))]
Rotation = Annotated[Vec3, BeforeValidator(partial(numbers, "angle", {3: "[x, y, z] in degrees"}))]
Size = Annotated[
    Vec3, BeforeValidator(partial(numbers, "length", {3: "[width, height, depth]"})), AfterValidator(_positive)
]
Range = Annotated[Vec2, BeforeValidator(partial(numbers, "length", {2: "[least, most]"})), AfterValidator(_positive)]
Area = Annotated[Vec2, BeforeValidator(partial(numbers, "length", {2: "[width, depth]"})), AfterValidator(_positive)]
