"""`animatricks check`: the faults in a scene or a baked shot."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from animatricks.cli.options import json_option, scene_options
from animatricks.core.errors import InputError, Source

if TYPE_CHECKING:
    from animatricks.review.checks import Finding

_HEADINGS = ("Kind", "Character", "Frame", "Range", "Time", "Size", "Limit", "Fault", "Action")


def _cells(finding: Finding) -> tuple[str, ...]:
    return (
        finding.kind,
        finding.character or "-",
        str(finding.frame),
        f"{finding.first_frame}-{finding.last_frame}",
        f"{finding.time:.2f} s",
        f"{finding.size:.1f} {finding.unit}",
        f"{finding.limit:.1f} {finding.unit}",
        finding.what,
        finding.action or "-",
    )


def _table(findings: list[Finding]) -> str:
    """One line a finding, however narrow the terminal, so that it can be searched and sorted."""
    rows = [_HEADINGS, *map(_cells, findings)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


@click.command("check")
@click.argument("source", metavar="SCENE|FILE.glb", type=click.Path(path_type=Path))
@json_option
@scene_options
def command(*, source: Path, as_json: bool, **baking: Any) -> None:
    """Find skate, hovering, odd walks, penetration, pops, torn skin, missed grips and collisions."""
    from animatricks.formats import plain_rate
    from animatricks.pipeline import open_shot
    from animatricks.review.checks import check_shot

    shot = open_shot(source, **baking)
    unchecked = [each.name for each in shot.entities if each.kind == "character" and not each.roles]
    findings = check_shot(shot)
    if as_json:
        report: dict[str, object] = {"format": 1, "fps": plain_rate(shot.fps), "frames": shot.frames}
        report |= {"unchecked": unchecked} if unchecked else {}
        click.echo(json.dumps(report | {"findings": [asdict(each) for each in findings]}, indent=2))
    elif findings:
        click.echo(_table(findings))
        click.echo(f"{source}: {len(findings)} fault{'s' * (len(findings) > 1)} in {shot.frames} frames")
    elif not unchecked:
        click.echo(f"{source}: no faults in {shot.frames} frames")
    if unchecked:
        names = ", ".join(f"'{name}'" for name in unchecked)
        cause = f"the feet, hands and collisions of {names} cannot be checked: no biped or quadruped was found there"
        remedy = "Name the joints under `roles:` in MODEL.rig.yaml beside the model; `animatricks rig show` lists them."
        raise InputError(cause, remedy, Source(str(source)))
    if findings:
        raise click.exceptions.Exit(1)
