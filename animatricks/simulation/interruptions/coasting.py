"""A door, a drawer or a chair that is interrupted as it is moved: it comes to rest part of the way, under the hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.anims import CharacterState, ReleaseHandle, guided_move
from animatricks.animation.ik import assist_in, handle_position, handle_rotation
from animatricks.animation.locomotion import REACTING, braked
from animatricks.animation.timeline import (
    HANDLE_OF,
    PROP,
    ROOT,
    ROOT_POSITION,
    WORLD,
    Move,
    Place,
    Rotation,
    Span,
    Swivel,
    Timeline,
    Travel,
    Turn,
    by_channel,
)
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.planning import State
from animatricks.simulation.interruptions.under_way import Share, UnderWay
from animatricks.simulation.names import AJAR, OPEN, SHUT
from animatricks.world import World, joint_place, move

_SLOWING = 0.35  # seconds, while the feet are still
_AS_GOOD_AS_THERE = 0.85  # share of its time, beyond which a move is finished instead
_OPENING = 0.02  # seconds from then until the fingers open
_UPRIGHT, _FALLING = 0.03, 0.7  # metres of crouch within which an arm is let fall, and the seconds that it takes
_KEYS = np.linspace(0, 1, 25)  # shares of the time that it coasts for


@dataclass(frozen=True, eq=False)
class _Coast:
    end: float
    instants: Array  # of the move as it was planned, to show at each of _KEYS


def slides(world: World, share: Share) -> dict[str, list[Span]]:
    """By thing, the moves of each part or piece of furniture that is moved without being taken up."""
    found = dict[str, list[Span]]()
    for channel, spans in by_channel(share.timeline.spans).items():
        if channel.startswith(PROP):
            thing = world.things[name := channel.removeprefix(PROP)]
            is_slid = all(isinstance(x.drive, Place) and x.drive.frame == WORLD and x.end > x.start for x in spans)
            found |= {name: spans} if is_slid and (thing.part or not thing.spec.portable) else {}
    return found


def _coast(share: Share, slide: Span, now: float) -> _Coast | None:
    """None if it would get as good as all the way. It keeps in step with feet that are braking."""
    walks = (x for x in braked(share.timeline.spans, now) if isinstance(x.drive, Travel) and x.end > now + REACTING)
    walk = max(walks, key=lambda span: span.start, default=None)
    if walk and isinstance(walk.drive, Travel) and not walk.drive.braking:
        return None
    steady, end = (REACTING, walk.end) if walk else (0.0, now + _SLOWING)
    speeds = 1 - curves.ramp(now + (end - now) * (_KEYS[1:] + _KEYS[:-1]) / 2, now + steady, end)
    instants = now + np.r_[0, speeds.cumsum()] * (end - now) / len(speeds)
    return _Coast(end, instants) if instants[-1] < slide.start + _AS_GOOD_AS_THERE * (slide.end - slide.start) else None


def gets_there(share: Share, slide: Span, now: float) -> bool:
    """Whether a move is over, or would be finished if the action were broken off."""
    return slide.end <= now or (slide.start < now and _coast(share, slide, now) is None)


def coasted(world: World, share: Share, now: float) -> tuple[Timeline, float]:
    """The timeline with whatever is being slid brought to rest, and when the hand can then let go."""
    moving = {name: x for name, own in slides(world, share).items() for x in own if x.start < now < x.end}
    if not moving:
        return share.timeline, now
    last, planned = max(moving.values(), key=lambda span: span.end), share.timeline.spans
    coast, state = _coast(share, last, now), share.before.along(planned).but(time=now)
    spans, at_rest = braked(planned, now), coast.end if coast else last.end
    for span in (x for x in planned if x.start < now and not isinstance(x.drive, Travel | Turn)):
        name = span.channels[0].removeprefix(PROP)
        rest: Place | Move | Swivel | None = None
        if coast and span is moving.get(name):
            rest = _thing(_as_it_begins(world, planned, span), name, span, coast, now)
        elif coast and HANDLE_OF.get(span.channels[0], "").endswith("_hand") and now < span.end:
            rest = _hand(state, span, coast, now)
        spans += [replace(span, end=now), Span(span.channels, now, at_rest, rest)] if rest else [span]
    # What was to follow is never played. It tells which body parts are unfinished.
    later = (replace(x, start=max(x.start, at_rest + _OPENING)) for x in planned if x.start >= now)
    spans += [*_dropping(share.before, Timeline(tuple(spans), at_rest)), *later]
    return Timeline(tuple(spans), share.timeline.end), at_rest + _OPENING


def _dropping(before: CharacterState, at_rest: Timeline) -> Iterator[Span]:
    """One who is upright lets the arm fall, and can move on meanwhile."""
    state = before.after(at_rest)
    for hand in sorted(x for x in state.points.keys() - before.points.keys() if x.endswith("_hand")):
        if state.letting_go(hand).frame("hips")[0][1, 0] - state.frame("hips")[0][1, 0] < _UPRIGHT:
            yield from ReleaseHandle(hand, _FALLING).lay_out(state).spans


def _as_it_begins(world: World, planned: Sequence[Span], slide: Span) -> World:
    places = world.places.copy()
    for span in sorted((x for x in planned if x.channels == slide.channels), key=lambda span: span.start):
        if span.start < slide.start and isinstance(span.drive, Place):
            move(places, span.channels[0].removeprefix(PROP), span.drive)
    return replace(world, places=places)


def _thing(world: World, name: str, slide: Span, coast: _Coast, now: float) -> Place:
    target = slide.drive
    assert isinstance(target, Place)
    shares, start = target.share_after(coast.instants - slide.start), world.places[name]
    if world.things[name].part:
        first, last = (
            x.joint_value(name) for x in (world, replace(world, places=world.places.updated({name: target})))
        )
        place = joint_place(world, name, first + (last - first) * float(shares[-1]))
    else:
        position = np.add(start.position, np.subtract(target.position, start.position) * shares[-1])
        rotation = quat.slerp(vec.column(start.rotation), vec.column(target.rotation), shares[-1:])
        place = replace(target, position=vec.as_tuple(position), rotation=quat.as_tuple(rotation), offset=None)
    gain = shares[-1] - shares[0]
    easing = tuple(((shares - shares[0]) / gain).round(5).tolist()) if gain else ()
    return replace(place, blend=coast.end - now, easing=easing)


def _hand(state: CharacterState, span: Span, coast: _Coast, now: float) -> Move | Swivel | None:
    """The same way as before, at the coasting pace."""
    seconds = coast.end - now
    if isinstance(span.drive, Swivel):
        turns = handle_rotation(span, lambda name, _: state.frame(name), coast.instants[[0, -1]])
        start, target = (Rotation(quat.as_tuple(turns[:, index])) for index in (0, -1))
        return Swivel(now, seconds, start, target)
    if not isinstance(span.drive, Move):
        return None
    positions = handle_position(span, lambda name, _: state.frame(name), coast.instants)
    return guided_move(now, seconds, positions, assist_in(span, coast.instants), span.drive.source)


def with_furniture_left(world: World, before: CharacterState, timeline: Timeline) -> Timeline:
    """The cart or the seat that it is moving stays where it stops."""
    state, spans = before.after(timeline), list(timeline.spans)
    for channel, span in state.latest.items():
        name = channel.removeprefix(PROP)
        if isinstance(span.drive, Place) and span.drive.frame == ROOT and not world.things[name].spec.portable:
            time = max(span.start, *(each.end for each in timeline.spans if ROOT_POSITION in each.channels))
            spans.append(Span((channel,), time, time, world.at(state).places[name]))
    return replace(timeline, spans=tuple(spans))


def with_ajar(facts: State, action: UnderWay, world: World) -> State:
    """Each joint that an undone action was to open or shut, and has left in between, is neither."""
    told = {str(x[1]) for x in action.added if x[0] in (OPEN, SHUT) and len(x) == 2 and x[1] in world.things}
    for joint in sorted(told):
        if world.things[joint].part and world.joint_value(joint) != action.worlds[0].joint_value(joint):
            facts = facts.changed([(AJAR, joint)], [(OPEN, joint), (SHUT, joint)])
    return facts
