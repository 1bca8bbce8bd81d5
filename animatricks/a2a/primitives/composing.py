"""Clips, and Anims made of other Anims."""

from __future__ import annotations

from animatricks.a2a.primitives.common import TABLE, positive
from animatricks.animation.anims import (
    Anim,
    CharacterState,
    Faster,
    InManner,
    Lasting,
    Masked,
    Par,
    PlayClip,
    Repeat,
    RunOn,
    Seq,
    Using,
    Wait,
)
from animatricks.animation.timeline import resolve_handle
from animatricks.core.errors import InputError, unknown_name
from animatricks.core.limits import MOST_ROUNDS

ENDSYNCS = ("all", "first")
HANDS = ("hand", "other_hand", "left_hand", "right_hand")


@TABLE.add(aliases=("clipAnimation",), names={"name": "clip"})
def clip_animation(state: CharacterState, name: str) -> Anim:
    """Plays a pose, clip or gait of the catalogue."""
    return PlayClip(name)


@TABLE.add()
def seq(state: CharacterState, anims: list[Anim]) -> Anim:
    """One after another, each starting from the state that the one before left."""
    return Seq(tuple(anims))


@TABLE.add()
def run_on(state: CharacterState, first: Anim, second: Anim, seconds: float) -> Anim:
    """As `seq`, but the second begins up to so many seconds early, as from where the first ends. Paths are blended."""
    return RunOn(first, second, seconds and positive(seconds, "time"))


@TABLE.add(names={"endsync": "endsync"})
def par(state: CharacterState, anims: list[Anim], endsync: str = "all") -> Anim:
    """At once; on each channel the first listed wins. It ends with "all" of them or with the "first" to end."""
    if endsync not in ENDSYNCS:
        raise unknown_name("endsync", endsync, ENDSYNCS)
    return Par(tuple(anims), endsync == "first")


@TABLE.add()
def repeat(state: CharacterState, anim: Anim, times: int) -> Anim:
    """Plays the Anim this many times, or with -1 until something else ends it."""
    if not -1 <= times <= MOST_ROUNDS:
        raise InputError(f"cannot repeat {times} times", f"Give a count from 0 to {MOST_ROUNDS}, or -1 for ever.")
    return Repeat(anim, times)


@TABLE.add()
def wait(state: CharacterState, seconds: float) -> Anim:
    """Drives nothing for a while."""
    if seconds < 0:
        raise InputError(f"cannot wait {seconds:g} seconds", "Give 0 or more.")
    return Wait(seconds)


@TABLE.add()
def faster(state: CharacterState, anim: Anim, factor: float) -> Anim:
    """Plays the Anim at a multiple of its speed."""
    return Faster(anim, positive(factor, "factor"))


@TABLE.add(names={"style": "style"})
def in_manner(state: CharacterState, style: str, anim: Anim) -> Anim:
    """Plays the Anim in one of the library's styles, by its name or a word such as "slowly". They can be nested."""
    return InManner(anim, (style,))


@TABLE.add(bounds=True)
def lasting(state: CharacterState, anim: Anim, seconds: float) -> Anim:
    """Retimes the Anim to this duration; an endless Anim is cut there."""
    return Lasting(anim, positive(seconds, "time"))


@TABLE.add(names={"parts": "body part"})
def mask(state: CharacterState, anim: Anim, parts: list[str]) -> Anim:
    """Plays the Anim on these body parts or joints alone."""
    return Masked(anim, tuple(parts))


@TABLE.add()
def mirror(state: CharacterState, anim: Anim) -> Anim:
    """Plays the Anim with left and right swapped in its clips and masks, and the other hand working."""
    return Using(anim, mirroring=True)


@TABLE.add(names={"hand": "hand"})
def using(state: CharacterState, hand: str, anim: Anim) -> Anim:
    """Plays the Anim with this working hand, which `hand`, handed clips and `own_point` all follow."""
    if hand not in HANDS:
        raise unknown_name("hand", hand, HANDS)
    return Using(anim, resolve_handle(hand, state.side).removesuffix("_hand"))
