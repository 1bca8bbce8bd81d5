"""`animatricks convert`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from animatricks.cli.options import export_options, length, output_option, report_written
from animatricks.core.presets import preset_named


@click.command("convert")
@click.argument("file", type=click.Path(path_type=Path))
@output_option
@click.option("--clip", metavar="NAME", help="Which animation; the first by default.")
@click.option(
    "--onto", metavar="MODEL", type=click.Path(path_type=Path), help="To retarget onto, or a type: human, dog."
)
@click.option("--height", metavar="LENGTH", callback=length, help="The standing height to give it, such as 1.7m.")
@click.option("--fps", type=float, help="Of the output. Default: the clip's own, but at most 30 with --onto.")
@click.option("--source-fps", type=float, help="The true rate of a BVH file whose header is wrong.")
@export_options
def command(
    file: Path,
    output: Path,
    clip: str | None,
    onto: Path | None,
    height: float | None,
    fps: float | None,
    source_fps: float | None,
    **export: Any,
) -> None:
    """Write one clip in metres and on the floor: on its own skeleton, or retargeted."""
    from animatricks import formats, pipeline
    from animatricks.core.model.resampling import at_rate

    formats.check_output_path(output, [str(each) for each in (file, onto) if each])
    shot = pipeline.convert(file, clip=clip, onto=onto, height=height, fps=fps, source_fps=source_fps)
    shot = at_rate(shot, shot.fps if fps else preset_named(export["preset"]).rate(shot.fps))
    report_written(shot, pipeline.export(shot, output, fps=shot.fps, **export))
