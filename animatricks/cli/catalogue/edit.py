"""The catalogue's edits. Each writes a new entry that refers to the clip, and changes nothing else."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from animatricks.cli.catalogue.common import in_library, opened, print_json, replacing
from animatricks.cli.options import json_option
from animatricks.core.errors import InputError

if TYPE_CHECKING:
    from animatricks.authoring.catalogue import Catalogue
    from animatricks.core.model.clip import RoleClip

_Command = TypeVar("_Command", bound=Callable[..., Any])
_TIME = "1.5s, a frame such as 36f, or a marker"


def _editing(command: _Command) -> _Command:
    for option in (
        json_option,
        replacing,
        click.option("--about", metavar="TEXT", help="Its description, in place of the clip's."),
        click.option("--name", metavar="NAME", help="Of the new clip. By default, the clip's with the edit added."),
        in_library,
        click.argument("clip", metavar="CLIP"),
    ):
        command = option(command)
    return command


def _range(command: _Command) -> _Command:
    command = click.option("--end", default="end", metavar="TIME", help="Likewise.")(command)
    return click.option("--start", default="start", metavar="TIME", help=f"{_TIME}.")(command)


def _save(
    catalogue: Catalogue,
    origin: RoleClip,
    edit: str,
    keys: dict[str, Any],
    report: dict[str, float] | None = None,
    *,
    name: str | None,
    about: str | None,
    replace: bool,
    as_json: bool,
) -> None:
    from animatricks.authoring.catalogue import measured_summary, save_edits

    name = f"{origin.name}_{edit}" if name is None else name
    measured = save_edits(catalogue, origin, {name: keys | {"about": about}}, replace)[name].model_dump(
        exclude={"signature"}
    )
    if as_json:
        print_json({"name": name, **(report or {}), "measured": measured})
    else:
        click.echo(f"{name}: {measured_summary(measured)}")


def _stretch(clip: RoleClip, start: str, end: str) -> list[float] | None:
    from animatricks.authoring.catalogue import seconds_in

    times = [seconds_in(clip, start), seconds_in(clip, end)]
    if times[0] >= times[1] and times != [0, clip.duration]:
        raise InputError(
            f"it would end at {times[1]:g} s, and start at {times[0]:g} s", "Give an --end after the --start."
        )
    return None if times == [0, clip.duration] else [round(time, 4) for time in times]


@click.command("cut")
@_editing
@_range
@click.option("--speed", type=float, metavar="FACTOR", help="Retime it: 2 is twice as fast.")
def cut(clip: str, library: Path, start: str, end: str, speed: float | None, **saving: Any) -> None:
    """Make a clip of a part of another, or of it at another speed."""
    catalogue = opened(library)
    origin = catalogue.clip(clip)
    _save(catalogue, origin, "cut", {"cut": _stretch(origin, start, end), "speed": speed}, **saving)


@click.command("split")
@click.argument("clip", metavar="CLIP")
@in_library
@click.option("--shortest", type=click.FloatRange(0.1, 3600), default=0.7, show_default=True, help="Seconds of a unit.")
@click.option("--write", is_flag=True, help="Make a clip of each unit.")
@replacing
@json_option
def split(clip: str, library: Path, shortest: float, write: bool, replace: bool, as_json: bool) -> None:
    """Propose the action units of a long take."""
    from animatricks.authoring.catalogue import propose_units, save_edits

    catalogue = opened(library)
    origin = catalogue.clip(clip)
    units = {f"{origin.name}_{number:02}": unit for number, unit in enumerate(propose_units(origin, shortest), 1)}
    if write:
        save_edits(
            catalogue, origin, {x: {"cut": [y.start, y.end] if y.end else None} for x, y in units.items()}, replace
        )
    if as_json:
        print_json([{"name": name, "start": x.start, "end": x.end, "label": x.label} for name, x in units.items()])
    else:
        click.echo("\n".join(f"{name}  {x.start:6.2f} {x.end:6.2f}  {x.label}" for name, x in units.items()))
    click.echo(f"wrote {len(units)} clips" if write else "--write makes a clip of each; `cut` makes one", err=True)


@click.command("loop")
@_editing
@_range
@click.option("--exact", is_flag=True, help="Loop all from --start to --end, instead of the best part of that.")
@click.option("--shortest", type=click.FloatRange(0.1, 3600), metavar="SECONDS", help="By default, one stride.")
def loop(clip: str, library: Path, start: str, end: str, exact: bool, shortest: float | None, **saving: Any) -> None:
    """Find where a clip best repeats, close the seam, and report the error."""
    from animatricks.authoring.catalogue import derived, loop_range, seam_report

    catalogue = opened(library)
    origin = catalogue.clip(clip)
    stretch = _stretch(origin, start, end)
    if not exact:
        part = derived(catalogue, origin, {"cut": stretch})
        best = loop_range(part, shortest)
        stretch = stretch if best == (0, part.duration) else [round(x + (stretch or [0])[0], 4) for x in best]
    keys = {"cut": stretch, "loop": True}
    report = dict(zip(("start", "end"), stretch or (0.0, round(origin.duration, 4))))
    report |= seam_report(derived(catalogue, origin, {"cut": stretch}), derived(catalogue, origin, keys))
    _save(catalogue, origin, "loop", keys, report, **saving)
    if not saving["as_json"]:
        click.echo(
            "from {start:.3f} to {end:.3f} s; seam error {seam_cm:g} cm and {seam_cm_s:g} cm/s, "
            "and once closed {closed_cm:g} cm and {closed_cm_s:g} cm/s".format(**report)
        )


@click.command("mirror")
@_editing
def mirror(clip: str, library: Path, **saving: Any) -> None:
    """Make a clip with left and right swapped."""
    from animatricks.authoring.catalogue import other_way_round

    catalogue = opened(library)
    origin = catalogue.clip(clip)
    about = saving.pop("about") or other_way_round(catalogue.clips.entry(origin.name).about)
    _save(catalogue, origin, "mirrored", {"mirror": True}, about=about, **saving)


@click.command("pose")
@_editing
@click.option("--at", "time", required=True, metavar="TIME", help=f"{_TIME}.")
@click.option(
    "--mask", "parts", multiple=True, metavar="PART", help="Keep only this part, as `mask` does. May be repeated."
)
def pose(clip: str, library: Path, time: str, parts: tuple[str, ...], **saving: Any) -> None:
    """Make a pose of one frame."""
    from animatricks.authoring.catalogue import seconds_in

    catalogue = opened(library)
    origin = catalogue.clip(clip)
    _save(
        catalogue, origin, "pose", {"frame": round(seconds_in(origin, time), 4), "mask": list(parts) or None}, **saving
    )


@click.command("mask")
@_editing
@click.argument("parts", metavar="PART...", nargs=-1, required=True)
def mask(clip: str, parts: tuple[str, ...], library: Path, **saving: Any) -> None:
    """Make a clip that moves only some parts, such as upper_body, right_arm or head."""
    catalogue = opened(library)
    _save(catalogue, catalogue.clip(clip), "_".join(parts[:3]), {"mask": list(parts)}, **saving)


@click.command("mark")
@click.argument("clip", metavar="CLIP")
@click.argument("markers", metavar="[NAME=TIME]...", nargs=-1)
@in_library
@click.option("--hand", type=click.Choice(["left", "right"]), help="That makes contact. Measured by default.")
@click.option("--remove", multiple=True, metavar="NAME", help="A marker to delete. May be repeated.")
def mark(clip: str, markers: tuple[str, ...], library: Path, hand: str | None, remove: tuple[str, ...]) -> None:
    """Name instants of a clip, such as grasp=0.4s. Verbs use grasp, release, touch, seated and rising."""
    from animatricks.authoring.catalogue import mark_clip

    if stray := next((text for text in markers if "=" not in text), None):
        raise InputError(f"'{stray}' is not NAME=TIME", "Write it like grasp=0.4s.")
    times = {name.strip(): time.strip() for name, _, time in (text.partition("=") for text in markers)}
    marked = mark_clip(opened(library), clip, times, list(remove), hand)
    said = ", ".join(f"{name} at {time:.3f} s" for name, time in sorted(marked.markers.items(), key=lambda x: x[1]))
    click.echo(f"{marked.name}: {said or 'no markers'}" + (f"; with the {marked.hand} hand" if marked.hand else ""))
