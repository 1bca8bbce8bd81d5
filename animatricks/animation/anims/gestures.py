"""A gesture over whatever else the body is doing: it keeps to the upper body, and hands that back as it found it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from animatricks.animation.anims.breaking_off import held_pose, restoring
from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Anim
from animatricks.animation.anims.profiles import WARP
from animatricks.animation.timeline import (
    GESTURE,
    HANDLE_OF,
    PROP,
    ROOT,
    WORLD,
    Move,
    Part,
    Place,
    Play,
    SetManner,
    Span,
    Swivel,
    Timeline,
    by_channel,
    layer,
    position_of,
    recordings,
    within,
)

_GAZE = position_of("gaze")


def lay_out_gesture(state: CharacterState, anim: Anim, parts: Sequence[str] = ()) -> Timeline | None:
    """With no step or turn of its own. None if it takes or leaves a thing, directs someone, or is simulated.

    It is masked to `parts`, if there are any. It may always use the head and the face.
    """
    start = replace(state, feet_taken=True)
    seconds = anim.lay_out(replace(start, rough=True).standing_at(*state.root)).end - state.time
    start = start.standing_at(*state.root_at(state.time + WARP.climax * seconds))
    timeline = anim.lay_out(start)
    if recordings(x for x in timeline.spans if "hips" in x.channels) or not all(
        _keeps_to_itself(state, span) for span in timeline.spans
    ):
        return None
    allowed = (*parts, "head", "face") if parts else ("upper_body",)
    masked = (
        x if isinstance(x.drive, SetManner) else replace(x, channels=_kept(x.channels, allowed)) for x in timeline.spans
    )
    timeline = Timeline(tuple(span for span in masked if span.channels), timeline.end)
    driven = {channel for span in timeline.spans for channel in span.channels}
    handles = {channel for channel in HANDLE_OF if HANDLE_OF[channel] in start.points or channel in driven}
    back = restoring(
        start.after(timeline), start, handles - {_GAZE} | {x for x in driven if x == _GAZE or x.startswith(PROP)}
    )
    spans = (*timeline.spans, *back.spans)
    return Timeline(tuple(_on_the_move(start, spans, back.end)), back.end)


def _kept(channels: tuple[str, ...], parts: Sequence[str]) -> tuple[str, ...]:
    """A fitted gesture only adds to the trunk, so it may always do that."""
    kept = within(within(channels, parts), ("upper_body",))
    return tuple(x for x in channels if x in kept or x == GESTURE["trunk"])


def _keeps_to_itself(state: CharacterState, span: Span) -> bool:
    if isinstance(span.drive, Place):
        held = state.latest.get(span.channels[0])
        return held is not None and isinstance(held.drive, Place) and held.drive.frame == span.drive.frame != WORLD
    return not isinstance(span.drive, Part)


def _on_the_move(state: CharacterState, spans: tuple[Span, ...], end: float) -> Iterator[Span]:
    """The hands go along with the body, and the gaze stays on its place."""
    for span in spans:
        drive = span.drive
        if span.channels == (_GAZE,):
            later = (x.start for x in spans if _GAZE in x.channels and x.start > span.start)
            yield replace(span, end=max(span.end, min(later, default=end)))
        elif isinstance(drive, Move) and drive.target.frame == WORLD:
            yield replace(span, drive=replace(drive, target=state.point_in(ROOT, state.locate(drive.target))))
        elif isinstance(drive, Swivel) and drive.target.frame == WORLD:
            yield replace(span, drive=replace(drive, target=state.rotation_in(ROOT, state.orient(drive.target))))
        else:
            yield span


def overlaid(spans: Sequence[Span], gesture: Timeline) -> tuple[Span, ...]:
    """A character's spans with a gesture over them. At its end, each joint goes back to what they have made of it."""
    posed = {channel for span in gesture.spans if isinstance(span.drive, Play) for channel in span.channels}
    tracks, sources = by_channel(tuple(spans)), dict[Span | None, list[str]]()
    for channel in sorted(posed):
        latest = next((span for span in reversed(tracks.get(channel, [])) if span.start <= gesture.end), None)
        if latest is None or latest.end <= gesture.end:
            sources.setdefault(latest, []).append(channel)
    back = [held_pose(source, channels, gesture.end) for source, channels in sources.items()]
    return layer([replace(gesture, spans=(*gesture.spans, *back)), Timeline(tuple(spans), gesture.end)], rivals=False)
