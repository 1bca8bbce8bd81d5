"""`animatricks bake`."""

from __future__ import annotations

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from animatricks.cli.options import export_options, output_option, report_written, scene_options
from animatricks.core.errors import warn
from animatricks.core.presets import preset_named
from animatricks.core.shell import command_line

if TYPE_CHECKING:
    from animatricks.core.model.shot import Shot

_MOST_WARNINGS = 3


@click.command("bake")
@click.argument("scene", type=click.Path(path_type=Path))
@output_option
@scene_options
@export_options
def command(scene: Path, output: Path, **options: Any) -> None:
    """Bake a scene into a shot and its timeline."""
    from animatricks import formats, pipeline

    export = {each.name: options.pop(each.name) for each in fields(formats.ExportOptions)}
    formats.ExportOptions(**export)  # refuses bad ones before the long wait
    loaded = pipeline.load_scene(scene)
    formats.check_output_path(output, loaded.inputs)
    if options["fps"] is None and (rate := preset_named(export["preset"]).rate(loaded.fps)) != loaded.fps:
        options["fps"] = rate
    shot = pipeline.bake(loaded, **options)
    written = pipeline.export(shot, output, fps=shot.fps, **export)
    report_written(shot, written)
    _warn_of_faults(shot, output if output in written and output.suffix in (".glb", ".gltf") else scene)


def _warn_of_faults(shot: Shot, checkable: Path) -> None:
    from animatricks.review.checks import quick_check

    findings = sorted(quick_check(shot), key=lambda each: -each.size / each.limit)
    for each in findings[:_MOST_WARNINGS]:
        warn(f"{each.character}: {each.what} by {each.size:.1f} {each.unit} at frame {each.frame} ({each.time:.2f} s)")
    if findings:
        more = len(findings) - _MOST_WARNINGS
        warn((f"and {more} more; " if more > 0 else "") + f"for a full review, run: {command_line('check', checkable)}")
