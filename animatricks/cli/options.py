"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from animatricks.core.presets import PRESETS

if TYPE_CHECKING:
    from animatricks.core.model.shot import Shot

_Command = TypeVar("_Command", bound=Callable[..., Any])

OUTSIDE = "--allow-outside-files"

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
python_option = click.option("--allow-python", is_flag=True, help="Run the Python files in the scene's libraries.")
output_option = click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    help="OUT.glb, .gltf, .fbx, .usda, .usdc, .usdz or .bvh. The timeline, OUT.json, goes beside it.",
)


def length(context: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    """Metres."""
    if text in (None, "0"):
        return None if text is None else 0.0
    from animatricks.library.values import quantity

    if (metres := quantity("length", text or "")) is None:
        raise click.BadParameter(f"'{text}' is not a length. Give metres, or a unit as in 1mm or 170cm.")
    return metres


def scene_options(command: _Command) -> _Command:
    """They are named as the arguments of `pipeline.bake`."""
    return choice_options(click.option("--shot", metavar="NAME", help="Only this one of the scene's shots.")(command))


def choice_options(command: _Command) -> _Command:
    """They are named as the fields of `Choices`."""
    for option in (
        python_option,
        click.option("--unlocked", is_flag=True, help="As if nothing had been approved."),
        click.option("--fps", type=float, help="Frames a second, in place of the scene's."),
        click.option("--take", type=click.IntRange(1), help="Which set of choices. Default: the approved one, or 1."),
        click.option("--seed", type=int, help="In place of the scene's: other looks, manners and fidgets."),
    ):
        command = option(command)
    return command


def export_options(command: _Command) -> _Command:
    """They are named as the arguments of `pipeline.export`."""
    for option in (
        click.option("--start-frame", type=int, default=0, metavar="N", help="The first frame's number, such as 1001."),
        click.option(
            "--max-error",
            default="0",
            metavar="LENGTH",
            callback=length,
            help="Drop keys, moving no joint or vertex further than this, such as 1mm.",
        ),
        click.option("--units", type=click.Choice(["m", "cm"]), help="Of FBX, USD and BVH. Default: m."),
        click.option(
            "--root-joint/--no-root-joint", default=None, help="Add a joint on the floor that carries each character."
        ),
        click.option("--models", metavar="DIR", help="The folder in which USD files share their models."),
        click.option("--animation-only", is_flag=True, help="Leave out the meshes."),
        click.option(
            "--per-character/--no-per-character", default=None, help="A file for each character, and one for the set."
        ),
        click.option(
            "--for",
            "preset",
            type=click.Choice(list(PRESETS), case_sensitive=False),
            help="The units, root joint, files and rate that this program asks for. Other options override them.",
        ),
    ):
        command = option(command)
    return command


def report_written(shot: Shot, paths: list[Path]) -> None:
    """`paths` end with the timeline."""
    from animatricks.core.files import is_content_name

    names = ", ".join(str(path) for path in paths if path.suffix == paths[0].suffix and not is_content_name(path))
    actions = f", {len(shot.actions)} actions" if shot.actions else ""
    click.echo(f"{names}: {shot.frames} frames at {shot.fps:.5g} fps ({shot.times[-1]:.1f} s){actions}")
