"""`animatricks preview`: a contact sheet or a film of a scene or a baked shot."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Any

import click

from animatricks.cli.options import scene_options
from animatricks.cli.progress import progress_bar

_MOST_PROCESSES = 8


def _seconds(context: click.Context, parameter: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        return float(text.strip().removesuffix("s"))
    except ValueError:
        raise click.BadParameter(f"'{text}' is not a time. Give seconds, such as 2.5 or 2.5s.") from None


def _size(context: click.Context, parameter: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"\s*(\d+)\s*[xX×]\s*(\d+)\s*", text)):
        raise click.BadParameter(f"'{text}' is not a size. Give pixels across and down, such as 640x360.")
    return int(match[1]), int(match[2])


@click.command("preview")
@click.argument("source", metavar="SCENE|FILE.glb", type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="The .png, .gif, .mp4 or .html.")
@click.option(
    "--camera",
    "cameras",
    multiple=True,
    metavar="CAMERA",
    help="shot (its own: the default), three-quarter, front, side, back, top, or AZIMUTH,ELEVATION. May be repeated.",
)
@click.option("--character", metavar="NAME", help="Follow this character; cameras are relative to the way it faces.")
@click.option("--focus", metavar="ROLE", help="A close-up of a joint, such as rightHand, head or leftFoot.")
@click.option("--start", metavar="TIME", callback=_seconds, help="Start at this time, in seconds.")
@click.option("--end", metavar="TIME", callback=_seconds, help="End at this time, in seconds.")
@click.option("--frames", type=int, metavar="N", help="How many instants to draw.")
@click.option("--columns", type=int, metavar="N", help="Tiles in a row.")
@click.option("--size", metavar="WxH", callback=_size, help="Pixels of one tile, such as 640x360.")
@click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes that draw. Default: one a core.")
@click.option("--plan", is_flag=True, help="A floor plan with names and paths, as a .png.")
@click.option("--takes", type=click.IntRange(1, 12), metavar="N", help="On a page: takes 1 to N. Default: 3.")
@scene_options
def command(
    *,
    source: Path,
    output: Path,
    cameras: tuple[str, ...],
    character: str | None,
    focus: str | None,
    start: float | None,
    end: float | None,
    frames: int | None,
    columns: int | None,
    size: tuple[int, int] | None,
    jobs: int | None,
    plan: bool,
    takes: int | None,
    shot: str | None,
    **choices: Any,
) -> None:
    """Draw a scene or a baked shot as a contact sheet (.png), a film (.gif, .mp4) or a page for review (.html)."""
    from animatricks import pipeline
    from animatricks.core import files
    from animatricks.pipeline import Choices, is_scene, open_shot
    from animatricks.review import PreviewOptions, check_plan_path, check_request, write_floor_plan, write_preview
    from animatricks.simulation import located

    cores = min(os.cpu_count() or 1, _MOST_PROCESSES)
    options = PreviewOptions(
        cameras or PreviewOptions.cameras, character, focus, start or 0.0, end, frames, columns, size, jobs or cores
    )
    is_page = output.suffix.lower() == ".html"
    check_request(options, None if is_page else output)
    if plan:
        check_plan_path(output)
    if takes and (choices["take"] or not is_page):
        raise click.UsageError("--takes is for an .html page, in place of --take.")
    scene = pipeline.load_scene(source) if is_scene(source) else None
    files.check_replaceable([output], files.Permit(named=[output], inputs=scene.inputs if scene else ()))
    locations = located(scene) if scene and (plan or is_page) else {}
    with progress_bar("Drawing", in_logs=False) as progress:
        if is_page:
            from animatricks.pipeline import takes_of
            from animatricks.review import Take, review_page

            if scene:
                found = takes_of(scene, Choices(**choices), takes, shot)
            else:
                found = [Take(source.name, open_shot(source, shot=shot, **choices))]
            title = " ".join(filter(None, [source.stem, shot]))
            files.write_file(output, review_page(title, found, locations, options, progress))
        else:
            baked = pipeline.bake(scene, shot=shot, **choices) if scene else open_shot(source, shot=shot, **choices)
            if plan:
                write_floor_plan(baked, output, locations, size)
            else:
                write_preview(baked, output, options, progress)
    click.echo(f"wrote {output}")
