"""`animatricks rig`."""

from __future__ import annotations

import json
from pathlib import Path

import click

from animatricks.cli.options import json_option, length, output_option
from animatricks.core import files
from animatricks.core.errors import InputError, Source

_AXES = {
    sign + name: (way * (name == "x"), way * (name == "y"), way * (name == "z"))
    for name in "xyz"
    for sign, way in (("+", 1.0), ("-", -1.0))
}


@click.group("rig")
def command() -> None:
    """See how a model's skeleton is understood, or give it one."""


@command.command("show")
@click.argument("model", type=click.Path(path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Also draw it, with its skin, in this .png.")
@click.option("--joints", is_flag=True, help="List every node, as a .rig.yaml file names it.")
@json_option
def show(model: Path, output: Path | None, joints: bool, as_json: bool) -> None:
    """Print and draw a model's roles, their proof, its unit and its axes. MODEL.rig.yaml beside it corrects them."""
    from animatricks.authoring import as_text, describe, joint_tree, picture, sketch
    from animatricks.library.assets import load_rig
    from animatricks.rigging.mapping import mapped_model
    from animatricks.rigging.measuring import measure_body

    if output and output.suffix.lower() != ".png":
        raise InputError(f"cannot draw a rig as {output.name}", "Name a .png file.")
    loaded, source = load_rig(model), Source(str(model))
    mapping = mapped_model(loaded)[1]
    body = None if mapping.fault else measure_body(loaded, None, source)
    report = describe(loaded, mapping, body)
    if as_json:
        click.echo(json.dumps(report, indent=1))
    elif body:
        click.echo(f"{as_text(report)}\n\n{sketch(body)}")
    if not as_json and (joints or not body):
        click.echo(joint_tree(loaded, mapping))
    mapping.checked(source)
    if output and body:
        files.write_file(output, picture(body, report))
        click.echo(f"wrote {output}", err=as_json)


@command.command("fit")
@click.argument("mesh", type=click.Path(path_type=Path))
@click.option("--type", "kind", default="human", show_default=True, metavar="TYPE", help="Or dog, cat, horse...")
@output_option
@click.option("--height", metavar="LENGTH", callback=length, help="To give it. By default, its type's.")
@click.option("--up", type=click.Choice(list(_AXES), case_sensitive=False), help="In the file. Found by default.")
@click.option("--facing", type=click.Choice(list(_AXES), case_sensitive=False), help="In the file. Found by default.")
def fit(mesh: Path, kind: str, output: Path, height: float | None, up: str | None, facing: str | None) -> None:
    """Place a skeleton in an unrigged mesh, and skin it. A person must be in a T-pose or an A-pose."""
    from animatricks import formats
    from animatricks.pipeline import rigged_mesh

    if up and facing and up[1] == facing[1]:
        raise InputError("--up and --facing are on one axis", "Change one of them.")
    formats.check_output_path(output, [str(mesh)])
    shot = rigged_mesh(mesh, kind, height, _AXES.get(up or ""), _AXES.get(facing or ""))
    formats.write_shot(shot, output, formats.ExportOptions())
    click.echo(f"wrote {output}, with {len(shot.entities[0].roles)} joints; `rig show {output} -o OUT.png` draws them")
