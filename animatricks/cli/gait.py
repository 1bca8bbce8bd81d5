"""`animatricks gait fit`: a gait from mocap clips or from a table."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from animatricks.cli.options import json_option
from animatricks.core import files
from animatricks.core.errors import InputError

if TYPE_CHECKING:
    from animatricks.authoring.gaits import Fit, FitOptions


def _pairs(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    pairs = {}
    for text in texts:
        column, _, channel = (part.strip() for part in text.rpartition("="))
        if not column or not channel:
            raise click.BadParameter(f"'{text}' is not COLUMN=CHANNEL, such as Hock=ankle.")
        pairs[column] = channel
    return pairs


def _positive(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.BadParameter(f"{value:g} is not a number above 0.")
    return value


@click.group("gait")
def command() -> None:
    """Make gaits from mocap clips and tables."""


@command.command("fit")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--harmonics", type=click.IntRange(1, 31), default=6, show_default=True, metavar="N", help="To keep.")
@click.option("--period", type=float, callback=_positive, metavar="FRAMES", help="The length of a stride, if known.")
@click.option("--source-fps", "fps", type=float, callback=_positive, help="The true rate of a table or a BVH file.")
@click.option("--units", type=click.Choice(["degrees", "radians"]), help="Of a table's angles. Detected by default.")
@click.option("--columns", type=click.Choice(["angles", "positions"]), help="What a table holds. Detected by default.")
@click.option(
    "--map",
    "channels",
    multiple=True,
    callback=_pairs,
    metavar="COLUMN=CHANNEL",
    help="What a column drives: knee, right_hip, -ankle, spine.x or none. May be repeated.",
)
@click.option("--clip", "animation", metavar="NAME", help="Which animation; the first by default.")
@click.option("--keep-sides", is_flag=True, help="Do not average a clip's left and right, as for a limp.")
@click.option("--average", is_flag=True, help="Make one speed of all the clips, however theirs differ.")
@click.option("--plot", type=click.Path(path_type=Path), metavar="OUT.png", help="Draw the fit and the spectrum.")
@click.option("--to", "library", type=click.Path(path_type=Path), metavar="LIBRARY", help="Write the gait there.")
@click.option("--name", metavar="NAME", help="Of the gait. By default, that of the first file.")
@json_option
def fit(
    *,
    paths: tuple[Path, ...],
    average: bool,
    plot: Path | None,
    library: Path | None,
    name: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Fit a few harmonics to the stride in mocap clips, or in a table of joint angles or positions."""
    from animatricks.authoring import entry_file, name_after
    from animatricks.authoring.gaits import FitOptions, fit_text, fits_json, is_plot, merge_takes, plot_png, speeds_text
    from animatricks.library import gait_text
    from animatricks.library.documents import FORMAT

    if plot and plot.suffix.lower() != ".png":
        raise InputError(f"cannot write a plot to {plot}", "Name a .png file.")
    if name is not None and not library:
        raise InputError("--name is for a gait that is written to a library", "Add --to LIBRARY.")
    name = name_after(paths[0]) if name is None else name
    destination = entry_file(library, "gaits", name) if library else None
    fits = _fit_files(paths, FitOptions(**options))
    takes = [each.gait for each in fits if each.gait]
    gait = merge_takes(takes, average) if takes else None

    outputs, permit = {}, files.Permit([plot] if plot else [], is_plot, [destination] if destination else [])
    if destination:
        if gait is None:
            cause = f"none of the columns {', '.join(curve.name for curve in fits[0].curves)} names a joint of the rig"
            raise InputError(cause, f"Say what each drives, as in --map '{fits[0].curves[0].name}=knee'.")
        about = f"Fitted to {', '.join(path.name for path in paths)}."
        outputs[destination] = files.sealed(
            f"format: {FORMAT}\n{gait_text(name, gait, about)}".encode(errors="replace")
        )
        plot = plot or destination.with_suffix(".png")
    if plot:
        outputs[plot] = plot_png(fits)
    written = [f"{'replaced' if path.exists() else 'wrote'} {path}" for path in outputs]
    files.write_files(outputs, permit)

    if as_json:
        click.echo(json.dumps(fits_json(fits), indent=2))
        lines = [note for each in fits for note in each.notes]
    else:
        lines = [*map(fit_text, fits), *(speeds_text(gait) if gait else [])]
    click.echo("\n".join(lines + written), err=as_json)


def _fit_files(paths: tuple[Path, ...], options: FitOptions) -> list[Fit]:
    from animatricks.authoring.gaits import fit_clip, fit_table, holds_clip

    tables = [path for path in paths if not holds_clip(path)]
    if tables and len(paths) > 1:
        raise InputError(f"{tables[0]} is a table, which is fitted alone", "Give one table, or any number of clips.")
    for_tables = {"--units": options.units, "--columns": options.columns, "--map": options.channels}
    for_clips = {"--clip": options.animation, "--keep-sides": options.keep_sides}
    for flag, value in (for_clips if tables else for_tables).items():
        if value:
            raise InputError(f"{flag} does not apply to a {'table' if tables else 'clip'}", "Leave it out.")
    return [(fit_table if tables else fit_clip)(path, options) for path in paths]
