"""When an action can be ended early, and whether it has then happened. This is read off its spans.

An action's effects hold entirely or not at all. It is undone until it first changes anything: takes or leaves a thing,
changes posture, comes in or goes out. It is done once it has made its last change. In between it must go on.
A door or the like can be left part of the way, so it counts as changed only once its last move is nearly over.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from enum import Enum, auto

import numpy as np

from animatricks.animation.locomotion import REACTING, braked, root_position
from animatricks.animation.timeline import (
    HIPS_SHIFT,
    POSTURE,
    PRESENCE,
    PROP,
    ROOT,
    STANDING,
    WORLD,
    Place,
    Play,
    Span,
    Timeline,
    Travel,
    by_channel,
    position_of,
)
from animatricks.simulation.interruptions.coasting import gets_there, slides
from animatricks.simulation.interruptions.under_way import Share, UnderWay
from animatricks.world import World

Stretch = tuple[float, float]  # from when to when

_OFF_BALANCE = 0.15  # legs by which a clip may raise or lower the hips, and still be blended out of
_PROBE = 0.1  # seconds between looks at that
_MOSTLY = 0.6  # the share of a gesture after which it is not made again
_STEP_SHORT = 0.05  # seconds by which braking may shorten a walk that still counts as made
_RUN_UP = 2.0  # legs either side of a jump, within which there is no stopping


class Outcome(Enum):
    UNDONE = auto()
    DONE = auto()


Ending = tuple[Outcome, dict[str, Timeline]]  # with each character's part, as it is when cut short


def outcome(action: UnderWay, time: float) -> Outcome | None:
    """Of ending it at that time; None if that is not safe."""
    changes, incidents = list[Stretch](), list[Stretch]()
    for share in action.shares.values():
        changes += posture_changes(share)
        for stretch, is_change in (*_handling(action, share, time), *_lowerings(share)):
            (changes if is_change else incidents).append(stretch)
    if any(start < time <= end for start, end in incidents):
        return None
    has_far_to_go = any(_would_stop_short(share, time) for share in action.shares.values())
    if not changes:
        is_gesture = not (action.added or action.deleted or action.seconds or has_far_to_go)
        is_made = is_gesture and time > action.start + _MOSTLY * (action.end - action.start)
        return Outcome.DONE if is_made else Outcome.UNDONE
    if time <= min(start for start, _ in changes):
        return Outcome.UNDONE
    return Outcome.DONE if time > max(end for _, end in changes) and not has_far_to_go else None


def _would_stop_short(share: Share, time: float) -> bool:
    """Whether it has a walk still to begin, or one that braking would shorten."""
    walks = [x for x in share.timeline.spans if isinstance(x.drive, Travel) and x.end > time]
    return any(walk.start >= time or braked([walk], time)[0].end < walk.end - _STEP_SHORT for walk in walks)


def posture_changes(share: Share) -> Iterator[Stretch]:
    spans, tracker, changes = sorted(share.timeline.spans, key=lambda span: span.start), share.before.postures, False
    for span in spans:
        before, tracker = tracker, tracker.after(span)
        changes |= tracker.posture != before.posture
        if PRESENCE in span.channels:
            yield span.start, span.end
    if changes or share.after.postures.posture != share.before.postures.posture:
        bearing = {POSTURE, position_of("hips")}
        own = (x for x in spans if bearing.intersection(x.channels) or _plays_on_hips(x))
        yield from ((span.start, span.end) for span in own)


def _plays_on_hips(span: Span) -> bool:
    return isinstance(span.drive, Play) and HIPS_SHIFT in span.channels


def _handling(action: UnderWay, share: Share, time: float) -> Iterator[tuple[Stretch, bool]]:
    """When it moves each thing other than within a hand, and whether that is its business or only on its way."""
    world, arguments = action.worlds[0], {str(x) for step in (action.progress.steps or ())[:1] for x in step.args}
    arguments |= {str(item) for fact in (*action.added, *action.deleted) for item in fact}
    slid = slides(world, share)
    for channel, spans in by_channel(share.timeline.spans).items():
        if not channel.startswith(PROP):
            continue
        name, earlier = channel.removeprefix(PROP), share.before.latest.get(channel)
        frames = [x.drive.frame if x and isinstance(x.drive, Place) else WORLD for x in (earlier, *spans)]
        moves = [x for x, was, frame in zip(spans, frames, frames[1:]) if frame != was or frame == WORLD]
        is_business = world.things[name].spec.portable or bool({name, name.partition("/")[0]} & arguments)
        if name in slid:
            changed = spans[-1].start if gets_there(share, spans[-1], time) else spans[-1].end
            yield from [((changed, changed), True)] * is_business
        elif frames[1:] == [ROOT, WORLD] and _is_pushed(world, share, name):
            yield (moves[-1].start, moves[-1].end), True
        elif moves:
            yield (moves[0].start, moves[-1].end), is_business


def _is_pushed(world: World, share: Share, name: str) -> bool:
    """Whether a thing that is attached to the root can be left standing wherever the character stops."""
    return not world.things[name].spec.portable and share.before.posture == share.after.posture == STANDING


def _lowerings(share: Share) -> Iterator[tuple[Stretch, bool]]:
    """When clips have the hips well off the height at which they began, and whether they stay so."""
    performer, earlier = share.before.performer, share.before.latest.get(HIPS_SHIFT)
    if not (spans := sorted(filter(_plays_on_hips, share.timeline.spans), key=lambda span: span.start)):
        return

    def heights(span: Span | None, times: list[float]) -> list[float]:
        if span is None or not isinstance(span.drive, Play):
            return [0.0]
        return list(performer.played(span.drive, HIPS_SHIFT, np.minimum(times, span.end))[1].tolist())

    [usual], most = heights(earlier, [math.inf]), _OFF_BALANCE * performer.body.leg
    if abs(heights(spans[-1], [math.inf])[0] - usual) > most or share.before.posture != STANDING:
        yield (spans[0].start, spans[-1].end), share.before.posture == STANDING
        return
    for span, until in zip(spans, [*(later.start for later in spans[1:]), spans[-1].end]):
        times = np.arange(span.start, until, _PROBE).tolist()
        off = (time for time, y in zip(times, heights(span, times) if times else ()) if abs(y - usual) > most)
        yield from (((time - _PROBE, time + _PROBE), False) for time in off)


def stops_at_a_jump(share: Share, spans: tuple[Span, ...], time: float) -> bool:
    """Whether these spans, in place of its own, would have it brake in the run-up to a jump or in the air."""
    for span in spans:
        if isinstance(travel := span.drive, Travel) and travel.braking and travel.jumps and span.end > time:
            way = root_position(share.before.performer, span, np.linspace(time + REACTING, span.end, 12))[::2].T
            ends = np.array([end for jump in travel.jumps for end in (jump.near, jump.far)])
            if np.linalg.norm(way[:, None] - ends, axis=-1).min() < _RUN_UP * share.before.body.leg:
                return True
    return False
