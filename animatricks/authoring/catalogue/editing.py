"""New entries made from old ones. An edit is a few keys of text, so no source is ever changed."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from animatricks.animation.clips import frame_rate
from animatricks.authoring.catalogue import measuring
from animatricks.authoring.catalogue.movement import of_clip
from animatricks.authoring.catalogue.opened import Catalogue
from animatricks.authoring.catalogue.store import change_entry, checked_name, entry_path, entry_text, locked
from animatricks.core.errors import InputError, Source, unknown_name
from animatricks.core.files import Permit, write_files
from animatricks.core.model.clip import RoleClip
from animatricks.library import ClipEntry, Measured, edited
from animatricks.library.assets import load_clip
from animatricks.library.documents import Refusal
from animatricks.library.values import quantity, word

_HAND_MARKERS = ("grasp", "release", "touch")


def seconds_in(clip: RoleClip, text: str) -> float:
    """A time such as `1.5s`, `0:02`, `end`, or `36f` for a frame of the clip counting from 0; or a marker."""
    if frame := re.fullmatch(r"(\d+)\s*(?:f|frames?)|f(\d+)", text.strip().lower()):
        time: float | None = int(frame[1] or frame[2]) / frame_rate(clip)
    else:
        time = {"start": 0.0, "end": clip.duration, **clip.markers}.get(text.lower(), quantity("duration", text))
    if time is None:
        raise InputError(f"'{text}' is not a time", f"Write 1.5s, 36f, or one of {', '.join(['end', *clip.markers])}.")
    if not 0 <= time <= clip.duration + 0.02:
        raise InputError(f"{text} is outside {clip.name}", f"Give a time from 0 to {clip.duration:.2f} s.")
    return min(math.floor(time * 1e4 + 0.5) / 1e4, clip.duration)


def derived(catalogue: Catalogue, origin: RoleClip, edits: Mapping[str, Any]) -> RoleClip:
    try:
        entry = ClipEntry.model_validate({"from": origin.name, **edits})
    except ValidationError as error:
        details = error.errors()[0]
        refusal = details.get("ctx", {}).get("error")
        raise InputError(
            refusal.cause if isinstance(refusal, Refusal) else f"{details['loc'][0]}: {details['msg']}"
        ) from None
    return edited(origin, entry, Source(str(catalogue.folder)))


def save_edits(
    catalogue: Catalogue, origin: RoleClip, edits: Mapping[str, Mapping[str, Any]], replace: bool
) -> dict[str, Measured]:
    """`edits` holds the keys of each new clip, by its name. All are written, or none."""
    parent, texts, found = catalogue.clips.entry(origin.name), {}, {}
    for name, keys in edits.items():
        keys = {key: value for key, value in keys.items() if value is not None}
        clip = derived(catalogue, origin, keys)
        found[name] = measuring.measure_clip(clip)
        seat = measuring.seat_markers(clip)
        markers = {x: _before_edits(keys, time) for x, time in seat.items() if x not in clip.markers}
        inherited = {"words": list(parent.words), "source": parent.source, "licence": parent.licence}
        entry = {"from": origin.name, "about": parent.about, **keys, "markers": markers, **inherited}
        texts[checked_name(name)] = entry_text(entry | {"measured": found[name]})
    with locked(catalogue.folder):
        contents = {_place_for(catalogue, name, origin.name, replace): text for name, text in texts.items()}
        write_files(contents, Permit(revised=contents if replace else ()))
    return found


def _place_for(catalogue: Catalogue, name: str, origin: str, replace: bool) -> Path:
    line = [origin]
    while above := catalogue.clips.entry(line[-1]).origin:
        line.append(above)
    if name.casefold() in map(str.casefold, line):
        raise InputError(f"the new clip is made from '{name}', so it cannot have that name", "Choose another --name.")
    taken = next((each for each in catalogue.clips.names if each.casefold() == name.casefold()), name)
    path, own = entry_path(catalogue.folder, name), catalogue.owns("clips", taken) or catalogue.owns("gaits", taken)
    if (own or path.exists()) and not replace:
        raise InputError(f"the library already has a clip named '{taken}'", "Choose another --name, or add --replace.")
    if not own and name in catalogue.library.clip_names and not replace:
        cause = f"'{name}' would take the place of the stock clip, for everyone"
        raise InputError(cause, "Choose another --name, or add --replace.")
    return catalogue.entry_file(taken) if own else path


def _before_edits(keys: Mapping[str, Any], time: float) -> float:
    """An entry's markers are timed in its material, so that another cut or speed leaves them on their poses."""
    return round(float((keys.get("cut") or (0,))[0] + time * keys.get("speed", 1)), 4)


def mark_clip(
    catalogue: Catalogue, name: str, times: Mapping[str, str], removed: list[str], hand: str | None
) -> RoleClip:
    with locked(catalogue.folder):
        clip = catalogue.clip(name)
        path, entry = catalogue.entry_file(clip.name), catalogue.clips.entry(clip.name)
        removed = [marker.lower() for marker in removed]
        if stray := next((marker for marker in removed if marker not in {*clip.markers, *entry.markers}), None):
            raise unknown_name(f"marker of {clip.name}", stray, clip.markers)
        inherited = catalogue.clips(entry.origin).markers if entry.origin else {}
        try:
            new = {word(marker): seconds_in(clip, text) for marker, text in times.items()}
        except Refusal as refusal:
            raise InputError(f"the marker {refusal.cause}", refusal.remedy) from None
        markers = {marker: time for marker, time in entry.markers.items() if marker not in removed}
        markers |= dict.fromkeys(inherited.keys() & removed)
        markers |= {
            marker: _before_edits({"cut": entry.cut, "speed": entry.speed}, time) for marker, time in new.items()
        }
        contact = next((new[marker] for marker in _HAND_MARKERS if marker in new), None)
        if hand is None and contact is not None and clip.hand is None:
            hand = measuring.hand_at(of_clip(clip), contact)
        in_order = dict(sorted(markers.items(), key=lambda marker: marker[1] or 0))
        change_entry(path, {"markers": in_order, "hand": hand or entry.hand})
    return Catalogue(catalogue.folder).clip(clip.name)


def measure_again(catalogue: Catalogue, name: str) -> bool:
    """After its entry or its `.rig.yaml` was edited. False if nothing changed."""
    path, entry = catalogue.entry_file(name), catalogue.clips.entry(name)
    measured = None
    if entry.file:
        measured = measuring.measure_file_clip(load_clip(entry.file, entry.animation, fps=entry.fps), entry.file)[0]
    if measured is None or measured.body != "other":  # it can be played, so the entry's own edits count
        measured = measuring.measure_clip(catalogue.clips(name))
    with locked(catalogue.folder):
        return change_entry(path, {"measured": measured})
