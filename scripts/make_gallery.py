"""Writes docs/gallery.md and its pictures: a side and a front strip of each stock action. And the README's pictures.

python scripts/make_gallery.py
"""

from __future__ import annotations

import io
from dataclasses import replace
from pathlib import Path

from PIL import Image

import animatricks
from animatricks.core.files import Permit, write_files
from animatricks.core.model.shot import Shot, TimedAction
from animatricks.review import PreviewOptions, contact_sheet, write_preview

PROJECT = Path(__file__).resolve().parent.parent
SCENE, TOGETHER = "scenes/actions.yaml", "scenes/together.yaml"
FILMED = "scenes/crowds/waiting.yaml"
FRAMES, TILE = 8, (150, 210)

# A title, then the action and the directive that it serves, and the part of it to show as shares of its length.
STRIPS = [
    ("Setting off", "walk", "go to mark", 0.0, 0.42),
    ("Walking", "walk", "go to mark", 0.4, 0.64),
    ("Stopping", "walk", "go to mark", 0.62, 1.0),
    ("Stepping aside", "walk", "go to aside", 0.0, 1.0),
    ("Stepping back", "walk", "go to behind", 0.0, 1.0),
    ("Running", "run", "run to far", 0.44, 0.56),
    ("Looking and turning", "look-at", "look at table1", 0.0, 1.0),
    ("Looking round", "look-around", "look around", 0.0, 1.0),
    ("Pointing", "point-at", "point at stool1", 0.0, 1.0),
    ("Waving", "wave", "wave", 0.0, 1.0),
    ("Taking from a table", "grab-one-hand", "drink from cup1", 0.0, 1.0),
    ("Drinking", "drink", "drink from cup1", 0.0, 1.0),
    ("Putting down", "put-down", "drink from cup1", 0.0, 1.0),
    ("Taking from the floor", "grab-one-hand", "take book1", 0.0, 1.0),
    ("Carrying", "walk", "sit on stool1", 0.0, 1.0),
    ("Sitting down", "sit-down", "sit on stool1", 0.0, 1.0),
    ("Reading", "read", "read book1", 0.0, 1.0),
    ("Standing up", "stand-up", "sit on chair1", 0.0, 1.0),
    ("Drawing out a chair", "pull-out", "sit on chair1", 0.0, 1.0),
    ("Sitting down at a desk", "sit-down", "sit on chair1", 0.0, 1.0),
    ("Writing", "write-line", "write", 0.0, 1.0),
    ("Signing", "finish-page", "write", 0.0, 1.0),
    ("Dialling", "dial", "make a call", 0.0, 1.0),
    ("Lifting the receiver", "lift-to-ear", "make a call", 0.0, 1.0),
    ("Talking", "talk", "make a call", 0.0, 1.0),
    ("Thinking", "think", "think", 0.0, 1.0),
    ("Stretching", "stretch", "stretch", 0.0, 1.0),
    ("Leaving a desk", "stand-up", "stand up", 0.0, 1.0),
]
STRIPS_TOGETHER = [
    ("Shaking hands", "shake-hands", "shake hands with Omar", 0.1, 0.95),
    ("Talking with someone", "converse", "talk with him for 6 seconds", 0.05, 0.95),
    ("Handing over", "hand-over", "give him the folder", 0.2, 1.0),
    ("Opening a door", "walk", "go to the landing", 0.15, 0.52),
    ("Going upstairs", "walk", "go to the landing", 0.74, 0.84),
    ("Going downstairs", "walk", "go to the door", 0.32, 0.55),
]


def find(shot: Shot, action: str, directive: str) -> TimedAction:
    return next(each for each in shot.actions if (each.action, each.directive) == (action, directive))


def picture(shot: Shot, action: TimedAction, first: float, last: float) -> bytes:
    start, end = (action.start + share * (action.end - action.start) for share in (first, last))
    options = PreviewOptions(("side", "front"), action.actor, None, start, end, FRAMES, FRAMES, TILE)
    image: Image.Image = contact_sheet(shot, options)
    data = io.BytesIO()
    image.convert("RGB").save(data, "JPEG", quality=82)
    return data.getvalue()


def main() -> None:
    alone, together = (animatricks.bake(animatricks.load_scene(PROJECT / scene)) for scene in (SCENE, TOGETHER))
    strips = [*((alone, *strip) for strip in STRIPS), *((together, *strip) for strip in STRIPS_TOGETHER)]
    page = f"# Gallery\n\nThe stock actions from the side and the front, in `{SCENE}` and `{TOGETHER}`.\n"
    page += "`make gallery` writes this page.\n"
    files = {}
    for shot, title, action, directive, first, last in strips:
        name = f"images/gallery/{title.lower().replace(' ', '-')}.jpg"
        files[PROJECT / "docs" / name] = picture(shot, find(shot, action, directive), first, last)
        page += f"\n## {title}\n\n`{directive}`\n\n![{title}]({name})\n"
    files[PROJECT / "docs/gallery.md"] = page.encode()
    write_files(files, Permit(named=files))
    film = PreviewOptions(("25,14",), start=6, end=14, frames=96, size=(720, 400))
    unlabelled = replace(animatricks.bake(animatricks.load_scene(PROJECT / FILMED)), actions=())
    write_preview(unlabelled, PROJECT / "docs/images/waiting.gif", film)
    office = animatricks.bake(animatricks.load_scene(PROJECT / "scenes/office.yaml"))
    sheet = PreviewOptions(start=3, end=24.5, frames=6, columns=3, size=(520, 340))
    write_preview(office, PROJECT / "docs/images/office.png", sheet)


if __name__ == "__main__":
    main()
