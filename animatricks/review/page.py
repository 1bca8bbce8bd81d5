"""One HTML file to send to a director: takes side by side, each with its timeline, floor plan and findings.

Everything is in the file, and its policy lets it load nothing and run no script but its own.
"""

from __future__ import annotations

import base64
import hashlib
import io
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib import resources

from animatricks.core.maths import Vec3
from animatricks.core.model.shot import Shot, TimedAction
from animatricks.review.checks import Finding, check_shot
from animatricks.review.floor_plan import floor_plan
from animatricks.review.labels import action_words
from animatricks.review.options import PreviewOptions, checked, frame_range
from animatricks.review.preview import Progress, encode_film

_RATE = 12  # pictures a second, unless told; enough to judge staging by, and quick to draw and to send
_MOST_FINDINGS = 200


@dataclass(frozen=True, eq=False)
class Take:
    label: str
    shot: Shot
    command: str = ""  # that approves it
    locked: frozenset[str] = frozenset()


def review_page(
    title: str,
    takes: Sequence[Take],
    locations: Mapping[str, Vec3],
    options: PreviewOptions,
    progress: Progress | None = None,
) -> bytes:
    script, style = (resources.files(__package__).joinpath(x).read_text("utf-8") for x in ("page.js", "page.css"))
    allowed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; img-src data:; media-src blob:; style-src 'unsafe-inline'; script-src 'sha256-{allowed}'"
    )
    sections = "".join(_section(take, locations, checked(options, take.shot), progress) for take in takes)
    page = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(title)}</title><style>{style}</style>
<header><h1>{escape(title)}</h1><button id="play">Play</button>
<input id="scrub" type="range" min="0" step="any" value="0" aria-label="Time">
<output id="clock">0.00 s</output></header>
<main>{sections}</main><script>{script}</script></html>
"""
    return page.encode(errors="replace")


def _section(take: Take, locations: Mapping[str, Vec3], options: PreviewOptions, progress: Progress | None) -> str:
    shot, frames = take.shot, frame_range(options, take.shot)
    start, end = frames[0] / shot.fps, (frames[-1] + 1) / shot.fps
    film = encode_film(shot, options, progress, options.frames or max(round(len(frames) * _RATE / shot.fps), 1))
    floor_plan(shot, locations).save(plan := io.BytesIO(), "png")
    findings = [each for each in check_shot(shot) if each.frame in frames]
    cast = [entity.name for entity in shot.entities if entity.kind == "character"]
    rows = "".join(_row(name, name in take.locked, shot.actions, start, end) for name in cast)
    approval = f"<p>To approve it: <code>{escape(take.command)}</code></p>" if take.command else ""
    return f"""
<section data-start="{start}" data-end="{end}"><h2>{escape(take.label)}</h2>
<video muted playsinline data-film="{base64.b64encode(film).decode()}"></video>
<div class="timeline">{rows}<i class="playhead"></i></div>{approval}
<h3>Check: {len(findings) or "no"} finding{"s" * (len(findings) != 1)}</h3>
<ol class="findings">{"".join(map(_finding, findings[:_MOST_FINDINGS]))}</ol>
<h3>Floor plan</h3><img alt="Floor plan" src="data:image/png;base64,{base64.b64encode(plan.getvalue()).decode()}">
</section>"""


def _row(name: str, is_locked: bool, actions: Sequence[TimedAction], start: float, end: float) -> str:
    bars = []
    for action in (each for each in actions if each.actor == name and each.start < end and each.end > start):
        first, last = max(action.start, start), min(action.end, end)
        what = action_words(action)
        hint = f"{what}, {action.start:.1f} to {action.end:.1f} s: {action.directive}"
        hue = zlib.crc32(action.action.encode(errors="replace")) % 360
        look = f"left:{(first - start) / (end - start):.3%};width:{(last - first) / (end - start):.3%};--hue:{hue}"
        bars.append(f'<button data-time="{first:.3f}" style="{look}" title="{escape(hint)}">{escape(what)}</button>')
    label = escape(name + " (locked)" * is_locked)
    return f'<div class="row"><b title="{label}">{label}</b><div class="lane">{"".join(bars)}</div></div>'


def _finding(finding: Finding) -> str:
    text = f"{finding.character or 'A prop'}: {finding.what} ({finding.size:.1f} {finding.unit})"
    return f'<li><button data-time="{finding.time}">{finding.time:.2f} s</button> {escape(text)}</li>'
