"""`animatricks bake`."""

from __future__ import annotations

from pathlib import Path

import click

from animatricks.cli.options import scene_options


@click.command("bake")
@click.argument("scene", type=click.Path(path_type=Path))
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help="OUT.glb; OUT.json goes beside it."
)
@scene_options
def command(scene: Path, output: Path, seed: int | None, take: int, fps: float | None, allow_python: bool) -> None:
    """Bake a scene into a shot and its timeline."""
    from animatricks import formats, pipeline

    formats.check_output_path(output)
    shot = pipeline.bake(pipeline.load_scene(scene), seed=seed, take=take, fps=fps, allow_python=allow_python)
    pipeline.export(shot, output)
    click.echo(
        f"{output}: {shot.frames} frames at {shot.fps:.5g} fps ({shot.times[-1]:.1f} s), {len(shot.actions)} actions"
    )
