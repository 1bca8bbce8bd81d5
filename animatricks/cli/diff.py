"""`animatricks diff`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from animatricks.cli.options import choice_options, json_option

if TYPE_CHECKING:
    from animatricks.pipeline import Change, Difference


@click.command("diff")
@click.argument("first", metavar="[OLD]", type=click.Path(path_type=Path))
@click.argument("second", metavar="SCENE", required=False, type=click.Path(path_type=Path))
@json_option
@choice_options
def command(first: Path, second: Path | None, as_json: bool, **choices: Any) -> None:
    """Say who changed since the approval, or since another scene or .glb, and which shots need baking again."""
    from animatricks.pipeline import approved_shot, bake, compare, is_scene, load_scene, open_shot, shots_as_defined

    newer = second or first
    scene = load_scene(newer) if is_scene(newer) or not second else None
    old_shots: Mapping[str, str] | None
    if scene and not second:
        old, old_shots = approved_shot(scene)
    elif is_scene(first):
        earlier = load_scene(first)
        old, old_shots = bake(earlier, **choices), shots_as_defined(earlier)
    else:
        old, old_shots = open_shot(first), None
    choices["fps"] = choices["fps"] or old.fps
    new = bake(scene, **choices) if scene else open_shot(newer)
    difference = compare(old, new, scene, old_shots)
    click.echo(json.dumps({"format": 1} | asdict(difference), indent=1) if as_json else _as_text(difference))


def _line(change: Change, fps: float) -> str:
    if change.how != "moves differently":
        return f"{change.name}: {change.how}"
    when = ", ".join(f"{first / fps:.1f} to {last / fps:.1f} s" for first, last in change.frames)
    return f"{change.name}: {change.how} from {when}, by up to {100 * change.metres:.1f} cm"


def _as_text(difference: Difference) -> str:
    lines = [_line(change, difference.fps) for change in difference.changes] or ["Nothing has changed."]
    if difference.changes and difference.unchanged:
        count = len(difference.unchanged)
        lines.append(f"Unchanged: {', '.join(difference.unchanged) if count < 10 else f'{count} characters'}")
    stale = {name: why for name, why in difference.shots.items() if why}
    if difference.shots:
        lines.append(f"Shots to bake again: {len(stale) or 'none'} of {len(difference.shots)}")
    return "\n".join([*lines, *(f"  {name} ({', '.join(why)})" for name, why in stale.items())])
