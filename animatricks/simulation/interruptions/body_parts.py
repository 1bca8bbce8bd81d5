"""The parts of the body that an action needs: those that its library names, and those that its spans drive."""

from __future__ import annotations

from collections.abc import Iterable

from animatricks.animation.timeline import (
    ARM,
    HIPS_SHIFT,
    LEG,
    MORPH,
    ROOT_POSITION,
    Place,
    Release,
    Span,
    Stride,
    Turn,
    within,
)
from animatricks.library import ONE_ARM, Library

LEGS, HEAD, FACE = "legs", "head", "face"
# Each with some of its channels. Actions that need different ones can run at once.
_PARTS = {
    LEGS: (ROOT_POSITION, HIPS_SHIFT, *LEG["left"], *LEG["right"], "leftHindFoot.shift", "leftFrontFoot.shift"),
    "left arm": ARM["left"],
    "right arm": ARM["right"],
    "trunk": ("spine", "chest"),
    HEAD: ("neck", "head"),
    FACE: (MORPH,),
}
_DRIVEN = {LEGS: ("root", "legs", "hips"), "left arm": ("left_arm_to_wrist",), "right arm": ("right_arm_to_wrist",)}


def declared(library: Library, action: str) -> tuple[str, ...]:
    """As masks name them; none if the library does not say."""
    entry = library.actions.get(action)
    return tuple("arms" if part == ONE_ARM else part for part in entry.parts) if entry else ()


def parts_needed(library: Library, actions: Iterable[str], spans: Iterable[Span]) -> frozenset[str]:
    """Arms that only swing, a turn on the spot, and a glance or a lean that goes with something else do not count."""
    entries = filter(None, map(library.actions.get, actions))
    named = [part for entry in entries for part in entry.parts if part != ONE_ARM]
    parts = {part for part, channels in _PARTS.items() if within(channels, named)}
    driving = [span for span in spans if not isinstance(span.drive, Stride | Release | Turn | Place)]
    channels = {channel for span in driving for channel in span.channels if channel != "hips"}
    parts |= {part for part, masks in _DRIVEN.items() if within(channels, masks)}
    return frozenset(parts or ([HEAD] if within(channels, (HEAD,)) else []))
