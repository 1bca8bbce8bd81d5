"""What the trunk, the head and the arms add to each start, stop, turn, sit and rise, as captured people do."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.biped.profiles import TRANSITION
from animatricks.animation.clips import Performer, style_at
from animatricks.animation.locomotion import (
    MIDDLE,
    LocomotionCurves,
    deviations,
    fitted,
    frailty,
    slowing_time,
    timetable,
)
from animatricks.animation.timeline import ROOT_HEADING, ROOT_POSITION, Play, Span, Travel, Turn, until_next
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIGN
from animatricks.core.model.transition import (
    ARM_ROLES,
    KEYS,
    PHASES,
    RISE,
    ROLES,
    SIT,
    START,
    STOP,
    TRUNK_ROLES,
    TURN,
    mirrored,
)

Tracks = dict[str, list[Span]]

_RATE = 30  # samples a second
_ONSET = (1 - MIDDLE) / 2  # the share of an eased change's time before phase 0
_FADE = 0.4  # seconds in which one that is cut short dies away, or gives way to a clip
_QUICKEST = 0.45  # seconds from phase 0 to 1
_TURNS = math.radians(12), math.radians(70)  # over which a turn comes to move the whole body
_SPEEDS = 0.3, 1.1  # likewise, the metres a second of a walk
_RUNNING = 0.7, 0.5  # Froude speeds, between which the hips dip for a start or a stop; a run has its own dip
_SETTING_OFF = 1.5  # seconds of a walk, whose top speed says how big its start is
_CLOSING = 0.65  # the phase of a stop at which the last foot is still behind
_BEFORE_SITTING = 1.5  # seconds in which a turn belongs to the sit
_STOOPED = 0.8  # share of the bend of sitting and rising that the frailest have in their posture already
_FALLING = {START: (-0.35, 0.3, 1.2), STOP: (-0.2, 0.5, 1.3)}  # phases: it begins, is most, and ends
_OUTWARDS = {"leftUpperArm": 1, "rightUpperArm": -1}  # about z; the takes' arms may come in, but these hang at the hips
_SWINGING_ON = 0.4, 1.05, 1.95  # likewise
_SHIFT, _NECK, _HEAD, _ARMS = len(ROLES), ROLES.index("neck"), ROLES.index("head"), len(TRUNK_ROLES)


@dataclass(frozen=True)
class _Event:
    kind: str
    first: float  # the time of phase 0
    seconds: float  # from then to phase 1
    since: float  # nothing shows before this, since a live session could not have known
    turn: float = 0.0  # radians to the left
    size: float = 1.0
    is_left: bool | None = None  # None for either
    cut: float = math.inf
    clip: Span | None = None  # whose own bend of the trunk it takes the place of
    on_the_way: bool = False  # a turn along a path, or a start with a turn in it, whose weight goes as its steps do


@dataclass(frozen=True, eq=False)
class TransitionLayer:
    times: Array
    offsets: Array  # (3, roles + 1, N)

    def pelvis(self, times: Array) -> tuple[Array, Array]:
        """A rotation vector, and a shift in legs, each (3, T) in the root's frame."""
        turn, shift = curves.interpolate(self.times, self.offsets[:, [0, _SHIFT]], times).swapaxes(0, 1)
        return turn, shift

    def turns(self, times: Array) -> Iterator[tuple[str, Array]]:
        """For the joints above the pelvis, in their parents' frames."""
        if self.offsets.any():
            turns = quat.from_rotvec(curves.interpolate(self.times, self.offsets[:, 1:_SHIFT], times))
            yield from zip(ROLES[1:], turns.astype(np.float32).swapaxes(0, 1))


def transition_layer(performer: Performer, tracks: Tracks, motion: LocomotionCurves) -> TransitionLayer:
    times = np.arange(math.floor(motion.times[0] * _RATE), math.ceil(motion.times[-1] * _RATE) + 1) / _RATE
    offsets = np.zeros((3, len(ROLES) + 1, len(times)), np.float32)
    if performer.fits:
        for event in (*_starts_and_stops(tracks, motion), *_turns(tracks)):
            _add(offsets, times, performer, tracks, motion, event)
        offsets[:, :_ARMS] *= (upright := _free_of_clips(tracks, "spine", times))
        offsets[:, _SHIFT] *= upright
        for event in _sits_and_rises(performer, tracks, motion):
            _add(offsets, times, performer, tracks, motion, event)
        for row, role in enumerate(ARM_ROLES, _ARMS):
            offsets[:, row] *= _free_of_clips(tracks, role, times)
    return TransitionLayer(times, offsets)


def _free_of_clips(tracks: Tracks, role: str, times: Array) -> Array:
    taken = np.zeros(len(times))
    for span in tracks.get(role, ()):
        if isinstance(span.drive, Play) and span.end > span.start:
            during = slice(*np.searchsorted(times, [span.start, span.end + _FADE]))
            rising, falling = (curves.ramp(times[during], x, x + _FADE) for x in (span.start, span.end))
            taken[during] += rising - falling
    return np.asarray(1 - taken.clip(0, 1))


# Finding them in the spans


def _eased(kind: str, start: float, seconds: float) -> _Event:
    return _Event(kind, start + _ONSET * seconds, max(MIDDLE * seconds, _QUICKEST), start)


def _starts_and_stops(tracks: Tracks, motion: LocomotionCurves) -> Iterator[_Event]:
    spans = tracks.get(ROOT_POSITION, [])
    for span, following in until_next(spans):
        if not isinstance(travel := span.drive, Travel) or travel.sidling or not travel.duration:
            continue
        planned = replace(travel, braking=None, revision=None)
        seconds, positions, _ = timetable(planned)
        speeds, ramp = vec.length(np.gradient(positions, seconds, axis=1)), slowing_time(planned)
        braking = travel.began + travel.braking[0] if travel.braking else math.inf
        if not travel.join:
            size = float(curves.ramp(speeds[seconds < travel.pivot + _SETTING_OFF].max(), *_SPEEDS))
            side = next((step.side for step in motion.steps if step.lift >= span.start + travel.pivot / 2), None)
            start = _eased(START, span.start, ramp + travel.pivot)
            start = replace(start, on_the_way=travel.pivot > 0)
            yield replace(start, size=size, is_left=side == "left", cut=min(braking, following))
        slowing = travel.braking[1] if travel.braking else ramp
        stop = _eased(STOP, travel.began + travel.seconds - slowing, slowing)
        middle = np.array([stop.first + _CLOSING * stop.seconds])
        apart = motion.at(motion.feet["left"].ankle, middle) - motion.at(motion.feet["right"].ankle, middle)
        is_left = bool(vec.turn(apart, -motion.at(motion.course[3], middle))[2, 0] > 0)
        size = float(curves.ramp(np.interp(stop.since - travel.began, seconds, speeds), *_SPEEDS))
        yield replace(stop, size=size, is_left=is_left, cut=following)


def _turns(tracks: Tracks) -> Iterator[_Event]:
    """On the spot, in a sidestep, or in setting off."""
    for span in tracks.get(ROOT_HEADING, ()):
        if isinstance(drive := span.drive, Turn):
            turn, seconds = drive.end - drive.start, drive.duration
        elif isinstance(drive, Travel) and (drive.sidling or drive.pivot):
            times, _, headings = timetable(replace(drive, braking=None, revision=None))
            seconds = min(drive.duration, _SETTING_OFF)
            turn = float(np.interp(seconds, times, headings) - headings[0])
        else:
            continue
        if (size := float(curves.ramp(abs(turn), *_TURNS))) > 0:
            cut = span.end if span.end < span.start + seconds - 1e-3 else math.inf
            event = replace(_eased(TURN, span.start, seconds), turn=turn, size=size, is_left=turn > 0, cut=cut)
            yield replace(event, on_the_way=isinstance(drive, Travel))


def _sits_and_rises(performer: Performer, tracks: Tracks, motion: LocomotionCurves) -> Iterator[_Event]:
    """A clip asks for this with two markers, such as `sit-begins` and `sit-ends`, at phases 0 and 1."""
    spans = tracks.get("spine", [])
    for span, following in until_next(spans):
        if not isinstance(play := span.drive, Play) or play.recording or span.end <= span.start:
            continue
        clip = performer.clip_of(play)
        for kind in (x for x in (SIT, RISE) if {f"{x}-begins", f"{x}-ends"} <= clip.markers.keys()):
            first, last = (play.began + clip.markers[f"{kind}-{edge}"] / play.rate for edge in ("begins", "ends"))
            headings = motion.at(motion.course[3], np.array([span.start - _BEFORE_SITTING, min(last, span.end)]))
            turn = float(headings[1] - headings[0]) * (kind == SIT)
            is_left = turn > 0 if abs(turn) > _TURNS[1] / 2 else None
            is_whole = span.end > play.began + clip.duration / play.rate - 1e-3
            cut = following if is_whole else span.end
            yield _Event(kind, first, max(last - first, _QUICKEST), span.start, turn, 1.0, is_left, cut, span)


# Playing them


def _add(
    offsets: Array, times: Array, performer: Performer, tracks: Tracks, motion: LocomotionCurves, event: _Event
) -> None:
    keys = event.first + event.seconds * np.linspace(*PHASES[event.kind], KEYS)
    during = slice(*np.searchsorted(times, [event.since, min(keys[-1], event.cut + _FADE)]))
    if (model := fitted(performer, event.kind)) is None or not event.size or during.start >= during.stop:
        return
    style, own = style_at(performer, tracks, event.since), times[during]
    scores = deviations(style, event.kind, [event.since])
    turn = np.dot(TRANSITION.rising_aside, (1, scores[-1])) if event.kind == RISE else abs(event.turn)
    drawn = model.drawn(turn, scores) * event.size
    drawn = drawn if (scores[-2] > 0 if event.is_left is None else event.is_left) else mirrored(drawn)
    drawn[:, _ARMS:_SHIFT] *= min(style.swing, 1.3) * TRANSITION.free_arms
    values = curves.hermite(keys, drawn, np.gradient(drawn, keys, axis=-1), own)
    for role, outwards in _OUTWARDS.items():
        lift = outwards * values[2, ROLES.index(role)]
        values[2, ROLES.index(role)] = outwards * lift * curves.ramp(lift, 0.0, 0.05)
    phases = (own - event.first) / event.seconds
    if event.clip:
        in_the_air = curves.ramp(phases if event.kind == RISE else 1 - phases, *TRANSITION.off_the_seat)
        values[1:, :_ARMS] *= TRANSITION.lopsided
        _round_the_back(values, np.dot(TRANSITION.rounding, (1, scores[-3])) * in_the_air)
        values[0, 1 : _HEAD + 1] *= 1 - _STOOPED * frailty(style)
        _in_place_of(values, performer, event.clip, own)
        values[:, 0] *= in_the_air
    else:
        values[1, _NECK : _HEAD + 1] *= event.kind != TURN  # the gaze leads a turn
        values[1:, _SHIFT] = np.minimum(values[1:, _SHIFT], 0) * [[1], [0]]  # straight legs cannot rise, nor marks move
        values[1, _SHIFT] *= curves.ramp(motion.at(motion.speed, own), *_RUNNING)
        _shift_weight(values, event, phases, motion.at(motion.sway, own) / performer.body.leg)
        if event.kind == STOP:
            size = event.size * min(style.swing, 1.3) * (1 + TRANSITION.own_follow_through * scores[-1])
            _follow_through(values, "left" if event.is_left else "right", size * _hump(phases, *_SWINGING_ON))
    seen = curves.ramp(own, event.since, event.since + _FADE) * curves.ramp(own, keys[-1], keys[-1] - _FADE)
    if event.cut < keys[-1]:
        seen *= curves.ramp(own, event.cut + _FADE, event.cut)
    offsets[..., during] += values * seen


def _shift_weight(values: Array, event: _Event, phases: Array, sway: Array) -> None:
    """What goes with this body's own footsteps, and so averages out of the takes. `sway` (T,) is in legs, leftwards."""
    if event.kind == TURN:
        # Not while a knee is straight, which would flick, nor into the steps of whatever follows.
        stepping = event.size * (not event.on_the_way) * curves.ramp(phases, -0.1, 0.3) * curves.ramp(phases, 1.3, 0.9)
        roll = TRANSITION.hip_roll * sway * stepping
        values[2, 0] += roll
        values[2, 1:3] -= roll * vec.column((0.7, 0.5))  # the shoulders tip a little the other way
        values[1, _SHIFT] -= TRANSITION.turn_dip * stepping
    else:
        lead = TRANSITION.falling[0] if event.kind == START else -TRANSITION.falling[1]
        values[2, _SHIFT] += lead * event.size * (not event.on_the_way) * _hump(phases, *_FALLING[event.kind])


def _follow_through(values: Array, side: str, amount: Array) -> None:
    """The arm on the side of the leading foot goes forwards with the other foot's last step."""
    shoulder, elbow = TRANSITION.follow_through
    values[0, ROLES.index(f"{side}UpperArm")] -= shoulder * amount
    values[1, ROLES.index(f"{side}LowerArm")] -= SIGN[side] * elbow * amount


def _hump(phases: Array, first: float, most: float, last: float) -> Array:
    return np.asarray(curves.ramp(phases, first, most) * curves.ramp(phases, last, most))


def _round_the_back(values: Array, share: Array) -> None:
    """Gives the spine some of the pelvis's bend. It is higher up, so it needs more, which the neck takes back."""
    bend = share * values[0, 0]
    values[0, 0] -= bend
    values[0, 1:_NECK] += bend / 2
    values[0, _NECK] -= bend / 2


def _in_place_of(values: Array, performer: Performer, span: Span, times: Array) -> None:
    """Less the bend that the clip has already. The hips' handle has their place."""
    play, roles = span.drive, [role for role in TRUNK_ROLES if role in span.channels]
    assert isinstance(play, Play)
    end = play.began + performer.clip_of(play).duration / play.rate
    played = quat.to_rotvec(performer.played_together(play, tuple(roles), np.r_[play.began, times, end]))
    plain = played[..., :1] + (played[..., -1:] - played[..., :1]) * curves.ramp(times, play.began, end)
    values[:, [ROLES.index(role) for role in roles]] -= played[..., 1:-1] - plain
    values[0, 1:_NECK] = curves.soft_limit(values[0, 1:_NECK], TRANSITION.most_curl)
    values[:, 0] = curves.soft_limit(values[:, 0], TRANSITION.most_tilt)
    values[:, _SHIFT] = 0
