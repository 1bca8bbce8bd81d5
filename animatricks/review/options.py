"""What a preview shows, and the checks on it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from pathlib import Path

from animatricks.core.errors import InputError, suggest, unknown_name
from animatricks.core.model.shot import Shot

THREE_QUARTER = "three-quarter"
SHOT = "shot"  # its own camera, or without one, three-quarter
CAMERAS = {
    SHOT: (35.0, 18.0),
    THREE_QUARTER: (35.0, 18.0),
    "front": (0.0, 8.0),
    "side": (90.0, 8.0),
    "back": (180.0, 8.0),
    "top": (0.0, 90.0),
}
SUFFIXES = (".png", ".gif", ".mp4")
_SIDES = range(32, 4097)


@dataclass(frozen=True)
class PreviewOptions:
    """Whatever is None is chosen to suit the shot and the kind of file."""

    cameras: tuple[str, ...] = (SHOT,)  # names, or "azimuth,elevation" in degrees
    character: str | None = None  # follow this one; cameras are then relative to the way it faces at `start`
    focus: str | None = None  # a role of that character, for a close-up
    start: float = 0.0  # seconds
    end: float | None = None
    frames: int | None = None  # how many instants are drawn
    columns: int | None = None
    size: tuple[int, int] | None = None  # of one tile, in pixels
    processes: int = 1  # at most; with more than one, a script needs the `__main__` guard of multiprocessing


def camera_angles(camera: str) -> tuple[float, float]:
    """Azimuth and elevation in degrees."""
    if camera in CAMERAS:
        return CAMERAS[camera]
    try:
        azimuth, elevation = map(float, camera.split(","))
    except ValueError:
        remedy = f"{suggest(camera, CAMERAS)} A camera may also be azimuth,elevation in degrees, such as 30,20."
        raise InputError(f"unknown camera '{camera}'", remedy) from None
    if not (math.isfinite(azimuth) and -90 <= elevation <= 90):
        raise InputError(f"camera '{camera}' is out of range", "Give any azimuth, and an elevation from -90 to 90.")
    return azimuth, elevation


def check_request(options: PreviewOptions, path: Path | None = None) -> None:
    """Everything that can be refused before there is a shot."""
    if path and path.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"cannot write a preview as '{path.name}'", f"End its name with one of {', '.join(SUFFIXES)}, .html."
        )
    if not options.cameras:
        raise InputError("a preview needs a camera", f"Choose from: {', '.join(CAMERAS)}.")
    for camera in options.cameras:
        camera_angles(camera)
    for name, count in (("frames", options.frames), ("columns", options.columns)):
        if count is not None and count < 1:
            raise InputError(f"a preview cannot have {count} {name}", "Ask for 1 or more.")
    if options.size and not all(side in _SIDES for side in options.size):
        cause = f"a tile cannot be {options.size[0]}x{options.size[1]}"
        raise InputError(cause, f"Keep each side from {_SIDES[0]} to {_SIDES[-1]} pixels.")
    if options.end is not None and options.end < options.start:
        raise InputError(
            f"the range ends at {options.end:g} s, before it starts at {options.start:g} s", "Swap the times."
        )


def checked(options: PreviewOptions, shot: Shot) -> PreviewOptions:
    """The options, known to suit the shot. A focus in a shot with one character gets that character."""
    check_request(options)
    length = (shot.frames - 1) / shot.fps
    for time in (options.start, options.end):
        if time is not None and not 0 <= time <= length + 1 / shot.fps:
            raise InputError(f"{time:g} s is outside the shot", f"Choose a time from 0 to {length:.2f} s.")
    characters = {entity.name: entity for entity in shot.entities if entity.kind == "character"}
    name = options.character
    if name is None and options.focus is not None:
        if len(characters) != 1:
            raise InputError(f"a close-up of '{options.focus}' needs a character", suggest("", characters))
        name = next(iter(characters))
    if name is not None:
        if name not in characters:
            raise unknown_name("character", name, characters)
        if options.focus is not None and options.focus not in characters[name].roles:
            raise unknown_name("role", options.focus, characters[name].roles)
    return replace(options, character=name)


def frame_range(options: PreviewOptions, shot: Shot) -> range:
    last = shot.frames - 1
    end = last if options.end is None else min(round(options.end * shot.fps), last)
    return range(min(round(options.start * shot.fps), last), end + 1)
