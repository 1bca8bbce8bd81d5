"""When each part of the body is left to itself. Whatever a clip or a handle has put somewhere stays there."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.clips import Performer
from animatricks.animation.idling.keys import LONG_AGO, Key
from animatricks.animation.idling.profiles import CHOICE, REST, TIMING
from animatricks.animation.ik import with_takeovers
from animatricks.animation.locomotion import rides_in
from animatricks.animation.timeline import (
    ARM,
    BOTH_HANDS,
    ELBOW,
    HIPS_SHIFT,
    LEG,
    PRESENCE,
    PROP,
    ROOT,
    SITTING,
    SPINE,
    STANDING,
    WEIGHT,
    WORLD,
    Move,
    Place,
    Play,
    Presence,
    Release,
    Span,
    Stride,
    Swivel,
    WeightShift,
    position_of,
    posture_changes,
    rotation_of,
    until_next,
)
from animatricks.core.maths import Array, Vec2, quat
from animatricks.core.model.body import SIDES

Tracks = dict[str, list[Span]]


@dataclass(frozen=True)
class Use:
    """A time for which something else has a limb."""

    start: float
    end: float
    taking: float = TIMING.arm_taken  # seconds after its start by which it must have all of it
    giving: float = TIMING.arm  # seconds after its end in which the limb comes to rest
    walks: bool = False


@dataclass(frozen=True)
class Rest:
    start: float
    end: float
    posture: str
    before: Use
    after: Use


def held(performer: Performer, span: Span, channel: str) -> Array:
    """The value (C,) that a span leaves a joint's channel at."""
    if isinstance(span.drive, Play):
        return performer.played(span.drive, channel, np.array([span.end]))[:, 0]
    return performer.resting(channel)[:, 0]


def latest(spans: Sequence[Span], time: float) -> Span | None:
    return next((span for span in reversed(spans) if span.start <= time), None)


def _is_rest(span: Span) -> bool:
    return isinstance(span.drive, Release) or (isinstance(span.drive, Move | Swivel) and span.drive.rests)


def _handle_uses(tracks: Tracks, handle: str) -> Iterator[Use]:
    for channel in (position_of(handle), rotation_of(handle)):
        spans = with_takeovers(channel, tracks)
        for span, later in zip(spans, [*spans[1:], None]):
            if not _is_rest(span):
                taking = min(max(0.85 * (span.end - span.start), TIMING.arm_snatched), TIMING.arm_taken)
                giving = max(1.15 * (later.end - later.start), TIMING.arm) if later else TIMING.arm
                yield Use(span.start, later.start if later else math.inf, taking, min(giving, 2 * TIMING.arm))


def _between(uses: Iterable[Use], spells: Sequence[tuple[float, float, str]]) -> list[Rest]:
    rests, ordered = [], sorted(uses, key=lambda use: (use.start, use.taking))
    for first, last, posture in spells:
        before = Use(first, first)
        for use in (*(each for each in ordered if each.start < last), Use(last, math.inf)):
            if use.start - before.end >= CHOICE.shortest_rest:
                rests.append(Rest(before.end, use.start, posture, before, use))
            before = use if use.end >= before.end else before
    return rests


@dataclass(frozen=True, eq=False)
class Rests:
    legs: list[Rest]
    trunk: list[Rest]  # of someone seated; standing, it goes with the legs
    arms: dict[str, list[Rest]]


@dataclass(frozen=True, eq=False)
class _Reader:
    performer: Performer
    tracks: Tracks
    bouts: Sequence[Vec2]

    def spans(self, channel: str) -> list[Span]:
        return self.tracks.get(channel, [])

    def anywhere(self) -> Iterator[Use]:
        """What stops all idling: being away, being carried along, and the hips being on their way somewhere."""
        for span, until in until_next(self.spans(PRESENCE)):
            if isinstance(span.drive, Presence) and not span.drive.present:
                yield Use(span.start, until)
            elif isinstance(span.drive, Presence) and span.drive.place:  # the root's earlier course is not known
                yield Use(-math.inf, span.start)
        yield from (Use(span.start, span.end) for span, _ in rides_in(self.tracks))
        yield from (Use(x.start, x.end) for x in self.spans(position_of("hips")) if isinstance(x.drive, Move))
        turned = until_next(with_takeovers(rotation_of("hips"), self.tracks))
        yield from (Use(span.start, until) for span, until in turned if not isinstance(span.drive, Release))

    def clips(self, channel: str, is_posed: Callable[[Span], bool], ends: Sequence[float] = ()) -> Iterator[Use]:
        """While a clip plays, and if it leaves a pose, until the next or the first of the `ends`."""
        for span, until in until_next(self.spans(channel)):
            end = min(span.end, until)
            if isinstance(span.drive, Play) and until > span.end and is_posed(span):
                end = min(until, next((time for time in ends if time >= span.start), math.inf))
            yield Use(span.start, end, walks=isinstance(span.drive, Stride))

    def is_turned(self, role: str, most: float) -> Callable[[Span], bool]:
        rest = self.performer.resting(role)[:, 0]
        return lambda span: bool(abs(held(self.performer, span, role) @ rest) < math.cos(most * self.leeway(span) / 2))

    def leeway(self, span: Span) -> float:
        """A user's clip must end nearer the stance than a stock one, to be taken as leaving no pose."""
        return REST.own_clip if isinstance(span.drive, Play) and span.drive.clip in self.performer.own_clips else 1.0

    def is_bent(self, span: Span, most: float = REST.trunk) -> bool:
        turns = (held(self.performer, span, role) for role in ("hips", *SPINE) if role in span.channels)
        return abs(float(quat.multiply(quat.IDENTITY, *turns)[3])) < math.cos(most * self.leeway(span) / 2)

    def is_lean(self, span: Span) -> bool:
        """A stock clip that only sets a sitter's trunk a little forward or back. Idle poses go on through it."""
        if not isinstance(play := span.drive, Play) or play.clip in self.performer.own_clips:
            return False
        is_pose = not any(np.ptp(keys, axis=1).any() for keys in self.performer.clip_of(play).rotations.values())
        return is_pose and not self.is_bent(span, REST.lean)

    def seated_trunk(self) -> Iterator[Use]:
        leans = {x.start for channel in ("hips", "spine") for x in self.spans(channel) if self.is_lean(x)}
        return (use for use in (*self.trunk(), *self.clips("spine", self.is_bent)) if use.start not in leans)

    def trunk(self) -> Iterator[Use]:
        def is_shifted(span: Span) -> bool:
            return float(np.abs(held(self.performer, span, HIPS_SHIFT)).max()) > REST.crouch * self.performer.body.leg

        uses = *self.clips("hips", self.is_bent), *self.clips(HIPS_SHIFT, is_shifted)
        return (use for use in uses if not use.walks)

    def legs(self) -> Iterator[Use]:
        """A clip has a leg until the next steps."""
        for side in SIDES:
            yield from _handle_uses(self.tracks, f"{side}_foot")
            for span in (span for role in LEG[side][:3] for span in self.spans(role) if isinstance(span.drive, Play)):
                yield Use(span.start, next((end for start, end in self.bouts if start >= span.start), math.inf) - 1e-3)
        yield from (Use(*bout, walks=True) for bout in self.bouts)

    def stoops(self, pitch: float) -> Iterator[Use]:
        """Reaches that bend the knees, or tip the trunk by more than so many radians."""
        crouch = REST.crouch * self.performer.body.leg
        for side in SIDES:
            for span, until in until_next(with_takeovers(position_of(f"{side}_hand"), self.tracks)):
                if isinstance(span.drive, Move):
                    was, will = (assist[3] > crouch or assist[0] > pitch for assist in span.drive.assists)
                    if was or will:
                        yield Use(span.start, until if will else span.end)

    def weight(self) -> Iterator[Use]:
        """What needs both feet in their usual places."""
        for span, until in until_next(self.spans(WEIGHT)):
            directed = isinstance(span.drive, WeightShift) and span.drive.target is not None
            yield Use(span.start, until if directed else span.end)
        yield from self.stoops(math.inf)
        for span, until in until_next(with_takeovers(position_of("hips"), self.tracks)):
            if isinstance(span.drive, Move):
                yield Use(span.start, until)

    def arm(self, side: str) -> Iterator[Use]:
        yield from _handle_uses(self.tracks, f"{side}_hand")
        moves = with_takeovers(position_of(f"{side}_hand"), self.tracks)
        kept = (
            x
            for x, y in zip(moves, [*moves[1:], None])
            if not (y and isinstance(y.drive, Release) and y.start <= x.end + 1e-6)
        )
        put_to_rest = [span.start for span in kept if isinstance(span.drive, Move) and span.drive.rests]
        for role in ARM[side][1:3]:
            yield from self.clips(role, self.is_turned(role, REST.arm), put_to_rest)
        for role in (f"{side}IndexIntermediate", f"{side}RingIntermediate"):
            is_posed = self.is_turned(role, REST.finger)
            for span, until in until_next(self.spans(role)):
                if isinstance(span.drive, Play) and is_posed(span):
                    yield Use(span.start, until)
        for spans in (spans for channel, spans in self.tracks.items() if channel.startswith(PROP)):
            for span, until in until_next(spans):
                if isinstance(span.drive, Place) and span.drive.frame in (f"{side}_hand", BOTH_HANDS):
                    yield Use(span.start, until)


def find_rests(performer: Performer, tracks: Tracks, spans: Sequence[Span], bouts: Sequence[Vec2]) -> Rests:
    """`bouts` are when the feet step. Someone who sits on nothing is being posed by their hips, and does not rest."""
    changes = [(LONG_AGO, STANDING)]
    changes += [(time, x.name if x.support or x.name == STANDING else "") for time, x in posture_changes(spans)]
    spells = [(start, end, name) for (start, name), (end, _) in zip(changes, [*changes[1:], (math.inf, "")])]
    standing, seated = ([spell for spell in spells if spell[2] == posture] for posture in (STANDING, SITTING))
    reader = _Reader(performer, tracks, bouts)
    anywhere, legs, trunk = list(reader.anywhere()), list(reader.legs()), list(reader.trunk())
    scooting = [Use(*bout) for bout in bouts]
    on_legs = _between([*anywhere, *legs, *trunk, *reader.weight()], standing)
    on_legs += _between([*anywhere, *(replace(use, walks=False) for use in legs)], seated)
    arms = {}
    for side in SIDES:
        uses = [*anywhere, *reader.arm(side)]
        own = _between([*uses, *trunk, *reader.stoops(REST.stoop)], standing) + _between([*uses, *scooting], seated)
        arms[side] = sorted(own, key=lambda rest: rest.start)
    leaning = _between([*anywhere, *reader.seated_trunk(), *scooting], seated)
    return Rests(sorted(on_legs, key=lambda rest: rest.start), leaning, arms)


def _need(handle: str, span: Span) -> str:
    """A `reaching` handle's place was planned for a body in no idle pose. A `holding` one goes with the trunk."""
    move = span.drive
    if not isinstance(move, Move) or move.rests:
        return ""
    if handle == "head" or move.target.frame == WORLD or (move.target.frame == ROOT and any(move.assists[1][:ELBOW])):
        return "reaching"
    return "holding" if move.target.frame in ("hips", *SPINE, "head") else ""


def reaching_sides(tracks: Tracks, time: float) -> list[str]:
    moves = {side: latest(with_takeovers(position_of(f"{side}_hand"), tracks), time) for side in SIDES}
    return [side for side, span in moves.items() if span and _need(f"{side}_hand", span) == "reaching"]


def reach_keys(tracks: Tracks) -> Iterator[Key]:
    """A track for each handle, whose channels say what it needs of the trunk."""
    for handle in ("left_hand", "right_hand", "head"):
        was = ""
        for span in with_takeovers(position_of(handle), tracks):
            if (need := _need(handle, span)) != was:
                seconds = max(span.end - span.start, TIMING.arm_taken) if need else TIMING.reach_over
                yield Key(f"reach.{handle}", span.start, seconds, {need: np.ones(1)} if need else {})
            was = need
