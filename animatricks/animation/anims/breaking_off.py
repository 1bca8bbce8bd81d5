"""Ending a timeline early: what was begun comes to rest, and whatever is left in mid-air goes back."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Anim, Lasting, Seq
from animatricks.animation.anims.profiles import BREAK_OFF
from animatricks.animation.anims.reaching import MoveHandle, ReleaseHandle
from animatricks.animation.anims.weight_shift import ShiftWeight
from animatricks.animation.locomotion import braked
from animatricks.animation.timeline import (
    GESTURE,
    HANDLE_OF,
    PROP,
    RIVALS,
    ROOT,
    ROOT_HEADING,
    ROOT_POSITION,
    STANCE,
    STANDING,
    WEIGHT,
    WORLD,
    Place,
    Play,
    Span,
    Stride,
    Timeline,
    Travel,
    Turn,
    within,
)
from animatricks.core.model.body import SIDES


def broken_off(start: CharacterState, timeline: Timeline, time: float, wanted: CharacterState) -> Timeline:
    """A timeline that was laid out from `start`, unchanged up to a time, and over as soon after it as may be.

    The body parts that it had not finished with go to the pose that they have in `wanted`.
    """
    moving = braked(timeline.spans, time)
    at_rest = max([time, *(span.end for span in moving)])
    is_pushing = any(isinstance(x.drive, Place) and x.drive.frame == ROOT and x.start < time for x in timeline.spans)
    letting_go = at_rest if is_pushing and wanted.posture == STANDING else time  # a seat is not moved by hand
    kept, unfinished, begun = list(moving), set[str](), set[str]()
    for span in timeline.spans:
        if isinstance(span.drive, Travel | Turn):
            continue
        if span.start >= time:
            unfinished.update(span.channels)
        elif isinstance(span.drive, Stride):
            kept.append(replace(span, end=min(span.end, at_rest)))
        else:
            begun.update(span.channels)
            is_played_out = isinstance(span.drive, Play) and not _moves_root(span)
            is_whole = span.end <= letting_go + BREAK_OFF.let_end * is_played_out
            kept.append(span if is_whole else replace(span, end=letting_go))
            unfinished.update(() if is_whole else span.channels)
    back = restoring(
        start.after(Timeline(tuple(kept), letting_go)), wanted, with_rivals(unfinished) & with_rivals(begun)
    )
    return Timeline((*kept, *back.spans), max(at_rest, back.end, start.time, *(span.end for span in kept)))


def _moves_root(span: Span) -> bool:
    return ROOT_POSITION in span.channels or ROOT_HEADING in span.channels


def with_rivals(channels: Iterable[str]) -> set[str]:
    """With the handle of any joint among them, and both channels of any handle."""
    own = set(channels)
    handles = {HANDLE_OF[x] for channel in own for x in (channel, *RIVALS.get(channel, ())) if x in HANDLE_OF}
    return own | {channel for channel, handle in HANDLE_OF.items() if handle in handles}


def restoring(state: CharacterState, wanted: CharacterState, channels: set[str]) -> Timeline:
    """These channels from one state to the pose of another. The gaze is let go, and the root stays where it is."""
    spans = _held_poses(state, wanted, sorted(channels - {ROOT_POSITION, ROOT_HEADING}))
    joints = [channel for span in spans for channel in span.channels if not channel.startswith(PROP)]
    limbs = set(joints).difference(within(joints, ("left_fingers", "right_fingers")))  # those relax on the move
    ends = [state.time + BREAK_OFF.blending_back * bool(within(limbs, ("arms", "legs", "hips", "trunk")))]
    ends += [state.time + BREAK_OFF.blending_back for side in SIDES if GESTURE[side] in channels]  # it fades by itself
    handles = sorted({HANDLE_OF[channel] for channel in channels if channel in HANDLE_OF})
    posed = state.after(Timeline(tuple(spans), state.time))
    anims = [_returning(state, posed, wanted, handle) for handle in handles]
    if WEIGHT in channels and wanted.weight != state.weight:
        anims.append(ShiftWeight(wanted.weight, BREAK_OFF.blending_back))
    for anim in filter(None, anims):
        timeline = anim.lay_out(state)
        if timeline.end > state.time + BREAK_OFF.longest_return:
            timeline = Lasting(anim, BREAK_OFF.longest_return * state.tempo).lay_out(state)
        spans += timeline.spans
        ends.append(timeline.end)
    return Timeline(tuple(spans), max(ends))


def _held_poses(state: CharacterState, wanted: CharacterState, channels: list[str]) -> list[Span]:
    """Clips' channels at the values that they hold in `wanted`, and things in hand gripped as they are there."""
    time, spans, sources = state.time, [], dict[Span | None, list[str]]()
    for channel in channels:
        present, source = state.latest.get(channel), wanted.latest.get(channel)
        if present and isinstance(present.drive, Play):
            sources.setdefault(source, []).append(channel)
        elif present and source and isinstance(present.drive, Place) and isinstance(source.drive, Place):
            is_regripped = present.drive != source.drive and present.drive.frame == source.drive.frame != WORLD
            spans += [Span((channel,), time, time, replace(source.drive, blend=BREAK_OFF.regrip))] * is_regripped
    return [*spans, *(held_pose(source, own, time) for source, own in sources.items())]


def held_pose(source: Span | None, channels: list[str], time: float) -> Span:
    """From a time on, the channels blend to the values that an earlier clip left them with, or else to the stance."""
    play = Play(STANCE, time, 1.0, False, (0.0, 0.0, 0.0), 0.0, None, beneath=True)
    if source and isinstance(source.drive, Play):
        play = replace(source.drive, began=source.drive.began + time - source.end, blend=None, beneath=True)
    return Span(tuple(channels), time, time, play)


def _returning(state: CharacterState, posed: CharacterState, wanted: CharacterState, handle: str) -> Anim | None:
    """`posed` is the state with its joints already back."""
    point, rotation = wanted.points.get(handle), wanted.rotations.get(handle)
    own = state.points.get(handle), state.rotations.get(handle)
    if own == (None, None) and (handle == "gaze" or own == (point, rotation)):
        return None
    if handle == "gaze" or (not (point or rotation) and (handle == "head" or not own[0])):
        return ReleaseHandle(handle, BREAK_OFF.blending_back)
    if point or rotation:
        return None if own == (point, rotation) else MoveHandle(handle, point, rotation, *BREAK_OFF.returning)
    free, frame = posed.letting_go(handle), "hips" if handle.endswith("_hand") else ROOT
    position, turn = free.frame(handle)
    move = MoveHandle(
        handle, free.point_in(frame, position), own[1] and free.rotation_in(frame, turn), *BREAK_OFF.returning
    )
    return Seq((move, ReleaseHandle(handle, BREAK_OFF.release)))
