"""`animatricks rig`."""

from __future__ import annotations

import json
from pathlib import Path

import click

from animatricks import files
from animatricks.errors import InputError, Source


@click.group("rig")
def command() -> None:
    """See how a model's skeleton is understood."""


@command.command("show")
@click.argument("model", type=click.Path(path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Also draw it, with its skin, in this .png.")
@click.option("--joints", is_flag=True, help="List every node, as a .rig.yaml file names it.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
def show(model: Path, output: Path | None, joints: bool, as_json: bool) -> None:
    """Print and draw a model's roles, unit, up axis and facing. MODEL.rig.yaml beside it corrects them."""
    from animatricks.authoring import rig_report
    from animatricks.library.rigs import load_rig
    from animatricks.rigging import measure_body
    from animatricks.rigging.bound_pose import mapped_model

    if output and output.suffix.lower() != ".png":
        raise InputError(f"cannot draw a rig as {output.name}", "Name a .png file.")
    loaded, source = load_rig(model), Source(str(model))
    mapping = mapped_model(loaded)[1]
    body = None if mapping.fault else measure_body(loaded, None, source)
    report = rig_report.describe(loaded, mapping, body)
    if as_json:
        click.echo(json.dumps(report, indent=1))
    elif body:
        click.echo(f"{rig_report.as_text(report)}\n\n{rig_report.sketch(body)}")
    if not as_json and (joints or not body):
        click.echo(rig_report.joint_tree(loaded, mapping))
    mapping.checked(source)
    if output and body:
        files.write_files({output: rig_report.picture(body, report)})
        click.echo(f"wrote {output}", err=as_json)
