"""What kind of action some clips are, by their postures and markers, and the A2A that plays them as one."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from animatricks.authoring.catalogue.measuring import RISING_MARKER, SEATED, SEATED_MARKER, STANDING, measure_clip
from animatricks.core.errors import InputError
from animatricks.core.model.clip import RoleClip
from animatricks.library import Measured


class Kind(NamedTuple):
    does: str  # as in "a clip that ..."
    parameters: tuple[str, ...]  # of its definition


KINDS = {
    "gesture": Kind("plays where it is", ("seconds",)),
    "walk": Kind("goes somewhere", ("from_location", "to_location")),
    "sit": Kind("sits down", ("seat",)),
    "rise": Kind("gets up from a seat", ("seat",)),
    "perch": Kind("sits down and gets up again", ("seat",)),
    "take": Kind("takes something", ("thing",)),
    "put": Kind("puts something down", ("thing", "support")),
    "use": Kind("takes something and puts it back", ("thing",)),
    "touch": Kind("touches something", ("thing",)),
}
_BY_HAND_MARKERS = {("grasp", "release"): "use", ("grasp",): "take", ("release",): "put", ("touch",): "touch"}
_CALLS = {
    "walk": "Walk-by(clip, {0}, {1})",
    "sit": "Sit-down-by(clip, {0}, {marker})",
    "rise": "Stand-up-by(clip, {0}, {marker})",
    "perch": "Sit-awhile-by(clip, {0})",
    "take": "Take-by(clip, {0})",
    "put": "Put-by(clip, {0}, {1})",
    "use": "Use-by(clip, {0})",
    "touch": "Touch-by(clip, touched_on(clip, {0}))",
}
_STRAYS = 0.3  # metres of travel after which a character is no longer where it was


@dataclass(frozen=True, eq=False)
class Variant:
    clip: RoleClip
    measured: Measured

    @property
    def is_seated(self) -> bool:
        return self.measured.starts == self.measured.ends == SEATED


@dataclass(frozen=True, eq=False)
class ClipAction:
    kind: str
    variants: tuple[Variant, ...]

    @property
    def needs(self) -> str | None:
        """The posture that it starts from: standing, seated, or None for either."""
        starts = {
            each.measured.starts if each.measured.starts in (None, SEATED) else STANDING for each in self.variants
        }
        return starts.pop() if len(starts) == 1 else None

    @property
    def leaves(self) -> str | None:
        """The posture that it ends in, if that is neither on its feet nor on a seat."""
        ends = {each.measured.ends for each in self.variants} - {None, STANDING, SEATED}
        return min(map(str, ends)) if ends and self.kind == "gesture" else None

    @property
    def strays(self) -> bool:
        return any(each.measured.travel > _STRAYS for each in self.variants)


def action_of(clips: Sequence[RoleClip], kind: str | None) -> ClipAction:
    variants = tuple(_variant(clip) for clip in clips)
    kinds = {each.clip.name: _kind_of(each) for each in variants}
    if kind is None and len(set(kinds.values())) > 1:
        said = "; ".join(f"{name} {KINDS[each].does}" for name, each in kinds.items())
        raise InputError(
            f"these clips are not variants of one action: {said}", "Make a verb of each, or add --as gesture."
        )
    action = ClipAction(kind or next(iter(kinds.values())), variants)
    for each in variants:
        _check_fit(each.clip, action.kind)
    return action


def _variant(clip: RoleClip) -> Variant:
    """An animal needs no seat. It begins from its feet, and its low postures have the dog's names for them."""
    measured = measure_clip(clip)
    if not clip.shifts:
        return Variant(clip, measured)
    ends = {None: STANDING, STANDING: STANDING, SEATED: "sit"}.get(measured.ends, "lie")
    return Variant(clip, measured.model_copy(update={"starts": STANDING, "ends": ends}))


def _kind_of(variant: Variant) -> str:
    markers, measured = variant.clip.markers, variant.measured
    if by_hand := next((kind for names, kind in _BY_HAND_MARKERS.items() if all(x in markers for x in names)), None):
        return by_hand
    if variant.is_seated:
        return "gesture"
    if measured.starts == SEATED:
        return "rise"
    if SEATED_MARKER in markers and RISING_MARKER in markers:
        return "perch"
    if measured.ends == SEATED or SEATED_MARKER in markers:
        return "sit"
    return "walk" if variant.clip.cycle else "gesture"


def _check_fit(clip: RoleClip, kind: str) -> None:
    if kind == "walk" and not clip.cycle:
        raise InputError(f"{clip.name} has no whole stride", "Choose a walk or a run that goes forwards.")
    needed = {kind: names for names, kind in _BY_HAND_MARKERS.items()}
    needed |= {"sit": (SEATED_MARKER,), "perch": (SEATED_MARKER, RISING_MARKER)}
    needed |= {} if SEATED_MARKER in clip.markers else {"rise": (RISING_MARKER,)}
    for marker in needed.get(kind, ()):
        if marker not in clip.markers:
            remedy = f"Add it with: animatricks catalogue mark {clip.name} {marker}=TIME"
            raise InputError(f"{clip.name} has no marker '{marker}'", remedy)
    if len(names := needed.get(kind, ())) == 2 and clip.markers[names[0]] > clip.markers[names[1]]:
        raise InputError(f"in {clip.name}, '{names[1]}' comes before '{names[0]}'", "Move one, or cut the clip in two.")


def definition_body(action: ClipAction, arguments: Sequence[str]) -> str:
    """`arguments` are A2A for the kind's parameters, in order."""
    if action.kind == "gesture":
        return _gesture(action, *arguments)
    marker = f'"{SEATED_MARKER}"'
    if action.kind == "rise":  # its last moment on the seat may be marked either way
        for each in action.variants:
            own = f'"{RISING_MARKER if RISING_MARKER in each.clip.markers else SEATED_MARKER}"'
            first = each is action.variants[0]
            marker = own if first or own == marker else f"if clip == {_quoted(each.clip.name)} then {own} else {marker}"
    return f"let clip = one_of({_names(action.variants)})\n  " + _CALLS[action.kind].format(*arguments, marker=marker)


def _gesture(action: ClipAction, seconds: str) -> str:
    """Whatever the clips were made in, there is a way to play them both sitting and standing."""
    seated = [each for each in action.variants if each.is_seated]
    whole = [each for each in action.variants if each.measured.starts and not each.is_seated]
    sitting = (
        f'Perform-above-waist({_names(seated or action.variants)}, "{"pelvis" if seated else "trunk"}", {seconds})'
    )
    if not whole:
        standing = f'Perform-above-waist({_names(action.variants)}, "trunk", {seconds})'
    elif action.leaves:
        standing = f"Perform({_names(whole)}, {seconds})"
    else:
        standing = f"seq([Perform({_names(whole)}, {seconds}) Recover()])"
    return sitting if sitting == standing else f'if posture() == "sitting" then {sitting}\n  else {standing}'


def _quoted(name: str) -> str:
    if '"' in name:
        raise InputError(f"the clip {json.dumps(name)} cannot be named in A2A", "Take the quotes out of its name.")
    return f'"{name}"'


def _names(variants: Sequence[Variant]) -> str:
    return "[" + ", ".join(_quoted(each.clip.name) for each in variants) + "]"
