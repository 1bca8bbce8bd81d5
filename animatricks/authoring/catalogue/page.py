"""Search results as one HTML file, with a moving picture of each. It has no script, and loads nothing."""

from __future__ import annotations

import base64
import io
from collections.abc import Sequence
from html import escape

from animatricks.authoring.catalogue.finding import Hit
from animatricks.authoring.catalogue.opened import Catalogue
from animatricks.authoring.catalogue.words import measured_summary
from animatricks.core.errors import AnimatricksError, warn
from animatricks.core.model.body import BIPED
from animatricks.core.model.shot import Shot
from animatricks.pipeline import convert_file, shot_of_clip
from animatricks.review import PreviewOptions, Progress, film_frames

_SIZE, _RATE, _MOST_PICTURES = (220, 220), 12, 72
_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; margin: 24px; color: #20252e; background: #f4f5f7 }
ol { display: grid; grid-template-columns: repeat(auto-fill, 244px); gap: 16px; padding: 0; list-style: none }
li { background: white; border-radius: 8px; padding: 12px; overflow-wrap: anywhere; box-shadow: 0 1px 3px #0002 }
img { display: block; border-radius: 4px }
h1 { font-size: 20px; overflow-wrap: anywhere }
h2 { font-size: 15px; margin: 8px 0 2px; user-select: all }
p { margin: 2px 0 } .why, .measured, .credit { font-size: 13px; color: #555d6b }
"""


def clip_shot(catalogue: Catalogue, name: str, fps: float) -> Shot:
    """On the stock figure; or if it is no biped's, on its own skeleton."""
    entry = catalogue.clips.entry(name)
    if entry.file and entry.measured and entry.measured.body != BIPED.name:
        return convert_file(entry.file, entry.animation, None, fps, entry.fps, None)
    return shot_of_clip(catalogue.clips(name), catalogue.clips("stand"), fps)


def results_page(catalogue: Catalogue, title: str, hits: Sequence[Hit], note: str, progress: Progress) -> bytes:
    cards = []
    for hit in hits:
        cards.append(_card(hit, _thumbnail(catalogue, hit)))
        progress(len(cards), len(hits))
    page = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{escape(title)}</title><style>{_STYLE}</style>
<h1>{escape(title)}</h1><p class="note">{escape(note)}</p>
<ol>{"".join(cards)}</ol>{"" if hits else "<p>Nothing was found.</p>"}</html>
"""
    return page.encode(errors="replace")


def _card(hit: Hit, picture: str) -> str:
    entry = hit.clip.entry
    lines = {
        "about": entry.get("about"),
        "why": f"{hit.score:.2f}: {hit.why}",
        "measured": measured_summary(hit.clip.measured),
        "credit": "; ".join(f"{key}: {entry[key]}" for key in ("source", "licence") if entry.get(key)),
    }
    text = "".join(f'<p class="{kind}">{escape(line)}</p>' for kind, line in lines.items() if line)
    return f"\n<li>{picture}<h2>{escape(hit.clip.name)}</h2>{text}</li>"


def _thumbnail(catalogue: Catalogue, hit: Hit) -> str:
    """At its true speed; a long clip has fewer pictures a second."""
    rate = min(_RATE, max(_MOST_PICTURES / (hit.clip.measured.get("seconds") or 1), 1))
    try:
        shot = clip_shot(catalogue, hit.clip.name, rate)
        options = PreviewOptions(character=shot.entities[0].name, size=_SIZE)
        first, *rest = film_frames(shot, options, range(min(shot.frames, _MOST_PICTURES + 1)))
    except AnimatricksError as error:
        warn(f"no picture of {hit.clip.name}: {error}")
        return f'<p class="fault">No picture: {escape(error.cause)}</p>'
    first.save(
        film := io.BytesIO(),
        "WEBP",
        save_all=True,
        append_images=rest,
        duration=round(1000 / rate),
        quality=60,
        method=2,
    )
    data = base64.b64encode(film.getvalue()).decode()
    return f'<img width="{_SIZE[0]}" height="{_SIZE[1]}" alt="" src="data:image/webp;base64,{data}">'
