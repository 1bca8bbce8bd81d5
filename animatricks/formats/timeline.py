"""The timeline that goes beside a baked file: who does what, and when."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from animatricks.core import files
from animatricks.core.errors import InputError, Source, warn
from animatricks.core.limits import MOST_DATA
from animatricks.core.maths import curves
from animatricks.core.model.shot import Entity, Shot, TimedAction, visibility
from animatricks.formats.options import ExportOptions
from animatricks.formats.rates import plain_rate

FORMAT = 1
_DECIMALS = 6


def timeline_path(baked: Path) -> Path:
    return baked.with_suffix(".json")


def encode_timeline(shot: Shot, options: ExportOptions, parts: dict[Path, Shot]) -> bytes:
    """One action a line, so that two takes compare well. `parts` are the files of a shot that was split."""
    head = f'"format": {FORMAT}, "fps": {plain_rate(shot.fps)}, "frames": {shot.frames}'
    head += f', "start_frame": {options.start_frame:.0f}'
    if options.per_metre != 1:
        head += f', "units": "{options.units}"'
    if shot.window:
        head += ',\n "shot": ' + json.dumps(asdict(shot.window), ensure_ascii=False)
    if parts:
        held = {path.name: [entity.name for entity in part.entities] for path, part in parts.items()}
        head += ',\n "files": ' + json.dumps(held, ensure_ascii=False)
    if hidden := {each.name: _hidden(each, shot) for each in shot.entities if each.visible is not None}:
        head += ',\n "hidden": ' + json.dumps(hidden, ensure_ascii=False)
    actions = ",".join("\n  " + json.dumps(_entry(action), ensure_ascii=False) for action in shot.actions)
    return f'{{{head},\n "actions": [{actions}]}}\n'.encode(errors="backslashreplace")


def _hidden(entity: Entity, shot: Shot) -> list[dict[str, Any]]:
    """Each stretch out of sight: in seconds until it is back or the shot ends, and its first and last frame from 0."""
    return [
        {
            "start": round(first / shot.fps, _DECIMALS),
            "end": round(min(after, shot.frames - 1) / shot.fps, _DECIMALS),
            "frames": [int(first), int(after) - 1],
        }
        for first, after in curves.runs(~visibility(entity, shot.frames))
    ]


def read_actions(path: Path, frames: int) -> tuple[TimedAction, ...]:
    """The actions of a shot of this length. A file that is not its timeline gives a warning, and none."""
    try:
        timeline = json.loads(files.read_text(path, most=MOST_DATA))
        if (timeline["format"], timeline["frames"]) == (FORMAT, frames):
            return tuple(_action(entry) for entry in timeline["actions"])
        fault = "is the timeline of another shot or version"
    except (InputError, KeyError, OverflowError, RecursionError, TypeError, ValueError):
        fault = "is not a timeline"
    warn(f"this {fault}, so the shot is read without its actions", Source(str(path)))
    return ()


def is_timeline(path: Path) -> bool:
    """With a key that we do not write, it is someone's own version."""
    timeline = json.loads(path.read_bytes())
    needed = {"format", "fps", "frames", "start_frame", "actions"}
    if not needed <= timeline.keys() <= needed | {"shot", "files", "units", "hidden"}:
        return False
    return all(entry.keys() <= _entry(_action(entry)).keys() for entry in timeline["actions"])


def _entry(action: TimedAction) -> dict[str, Any]:
    extras = {"physics": list(action.physics), "interrupted": action.interrupted, "manner": list(action.manner)}
    return {
        "actor": action.actor,
        "action": action.action.lower(),
        "args": [arg if isinstance(arg, str | int) else float(arg) for arg in action.args],
        "start": round(float(action.start), _DECIMALS),
        "end": round(float(action.end), _DECIMALS),
        "directive": action.directive,
    } | {key: value for key, value in extras.items() if value}


def _action(entry: dict[str, Any]) -> TimedAction:
    start, end = float(entry["start"]), float(entry["end"])
    return TimedAction(
        str(entry["actor"]),
        str(entry["action"]),
        tuple(entry["args"]),
        start,
        end,
        str(entry.get("directive", "")),
        tuple(map(str, entry.get("physics", ()))),
        bool(entry.get("interrupted")),
        tuple(map(str, entry.get("manner", ()))),
    )
