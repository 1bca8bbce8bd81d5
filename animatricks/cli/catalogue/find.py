"""`animatricks catalogue find` and `show`."""

from __future__ import annotations

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from animatricks.cli.catalogue.common import in_library, opened, plain, print_json
from animatricks.cli.options import json_option
from animatricks.cli.progress import progress_bar
from animatricks.core.errors import InputError, warn

if TYPE_CHECKING:
    from animatricks.authoring.catalogue import Hit, SemanticMatcher

_POSTURE = click.Choice(["standing", "seated", "crouching", "kneeling", "crawling", "on-floor", "lying"], False)
_PARTS = ["left_arm", "right_arm", "left_leg", "right_leg", "trunk", "head", "fingers", "face"]
_ANIMAL_PARTS = ["front_legs", "hind_legs", "tail"]
_NEAR = 0.15  # one number stands for the range within this share of it


def _range(context: click.Context, parameter: click.Parameter, text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    number = r"\s*(\d+\.?\d*|\.\d+)?\s*(?:m/s|s)?\s*"
    found = re.fullmatch(rf"{number}(?:(-|\.\.|:|to){number})?", text)
    if not found or not (found[1] or found[3]):
        raise click.BadParameter(f"'{text}' is not a range such as 1-2, 3- or 0-0.5.")
    low, high = float(found[1] or 0), float(found[3] or math.inf)
    return (min(low, high), max(low, high)) if found[2] else (low * (1 - _NEAR), low * (1 + _NEAR))


@click.command("find")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@in_library
@click.option("--posture", type=_POSTURE, help="At either end.")
@click.option("--starts", type=_POSTURE, metavar="POSTURE", help="At the start.")
@click.option("--ends", type=_POSTURE, metavar="POSTURE", help="At the end.")
@click.option("--hand", type=click.Choice(["left", "right", "both"], False), help="That does the work.")
@click.option("--loops/--no-loops", default=None, help="Whether its ends meet.")
@click.option("--speed", callback=_range, metavar="RANGE", help="Metres a second, such as 1-2, 3- or 1.4.")
@click.option("--seconds", callback=_range, metavar="RANGE", help="Its length, likewise.")
@click.option("--body", type=click.Choice(["biped", "quadruped", "other"], False))
@click.option("--moves", type=click.Choice([*_PARTS, *_ANIMAL_PARTS], False), metavar="PART", help="Such as head.")
@click.option("-n", "--most", type=click.IntRange(1), default=10, show_default=True, help="Hits to give.")
@click.option("--words", "words_alone", is_flag=True, help="Search by words alone, without the sentence model.")
@click.option(
    "--model",
    type=click.Path(path_type=Path),
    envvar="ANIMATRICKS_SEARCH_MODEL",
    metavar="FOLDER",
    help="Holds the sentence model, in place of the hub.",
)
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="OUT.html", help="A page of moving pictures.")
@click.option("--open", "launch", is_flag=True, help="Show that page in the browser.")
@json_option
def find(
    *,
    words: tuple[str, ...],
    library: Path,
    most: int,
    words_alone: bool,
    model: Path | None,
    output: Path | None,
    launch: bool,
    as_json: bool,
    **filters: Any,
) -> None:
    """Search a library's clips by words, by meaning and by what was measured."""
    from animatricks.authoring.catalogue import Filters, find_clips, measured_summary
    from animatricks.core.layout import check_library_folder

    check_library_folder(library)
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"cannot write a page as '{output.name}'", "End its name with .html.")
    text = " ".join(words).encode(errors="replace").decode()
    meaning = None if words_alone or not text.strip() else _sentence_model(model)
    hits = find_clips(library, text, Filters(**filters), most, meaning)
    if output or launch:
        _write_page(library, text, hits, bool(meaning), output, launch)
    if as_json:
        print_json([{"name": hit.clip.name, "score": hit.score, "why": hit.why} for hit in hits])
        return
    for hit in hits:
        about = filter(None, (hit.clip.entry.get("about"), measured_summary(hit.clip.measured)))
        click.echo(plain(f"{hit.score:.2f}  {hit.clip.name}  {' | '.join(about)}") + "\n      " + plain(hit.why))
    if not hits:
        click.echo("nothing was found", err=True)


def _sentence_model(folder: Path | None) -> SemanticMatcher | None:
    from animatricks.authoring.catalogue import SentenceModel, Unavailable

    try:
        return SentenceModel(folder)
    except Unavailable as error:
        warn(f"searching by words alone, since {error.cause}. {error.remedy}")
        return None


def _write_page(library: Path, text: str, hits: list[Hit], by_meaning: bool, output: Path | None, launch: bool) -> None:
    from animatricks.authoring.catalogue import cache_folder, results_page
    from animatricks.core.files import write_file

    note = "Found by words and meaning." if by_meaning else "Found by words alone." if text.strip() else ""
    with progress_bar("Drawing") as progress:
        page = results_page(opened(library), text.strip() or "Clips", hits, note, progress)
    path = output or cache_folder(library) / "results.html"
    write_file(path, page)
    click.echo(f"wrote {path}", err=True)
    if launch:
        click.launch(path.resolve().as_uri())


@click.command("show")
@click.argument("name", metavar="CLIP")
@in_library
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="Draw it on the stock figure (.png, .gif, .mp4), or export that (.glb, .fbx, .bvh and the rest).",
)
@json_option
def show(name: str, library: Path, output: Path | None, as_json: bool) -> None:
    """Print what is known of a clip, with its markers in its own time."""
    import yaml

    from animatricks import pipeline
    from animatricks.authoring.catalogue import clip_shot, measure_clip, resolve
    from animatricks.review import SUFFIXES, PreviewOptions, write_preview

    catalogue = opened(library)
    name = resolve(name, catalogue.clips.names)
    entry = catalogue.clips.entry(name)
    shown = {
        "name": name,
        **entry.model_dump(
            mode="json",
            by_alias=True,
            exclude_defaults=True,
            exclude={"measured", "markers", "content", "pose", "keys"},
        ),
    }
    measured = entry.measured
    if measured is None or measured.body != "other":
        clip = catalogue.clips(name)
        measured = measure_clip(clip)
        shown |= {"markers": {marker: round(time, 3) for marker, time in clip.markers.items()}, "hand": clip.hand}
    shown["measured"] = measured.model_dump(mode="json", exclude={"signature"}, exclude_none=True)
    if output:
        shot = clip_shot(catalogue, name, 30)
        if output.suffix.lower() in SUFFIXES:
            count = 12 if output.suffix.lower() == ".png" else None
            write_preview(shot, output, PreviewOptions(("side", "front"), shot.entities[0].name, frames=count))
        else:
            pipeline.export(shot, output)
        click.echo(f"wrote {output}", err=True)
    if as_json:
        print_json(shown)
    else:
        click.echo(
            yaml.safe_dump(shown, sort_keys=False, default_flow_style=None, allow_unicode=True, width=120), nl=False
        )
