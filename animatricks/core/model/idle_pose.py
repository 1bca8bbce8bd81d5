"""How part of a person is held while nothing directs it. Fitted and written poses have this one form."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from animatricks.core.maths import Array

LEGS, TRUNK, ARMS, FIDGET = "legs", "trunk", "arms", "fidget"
# Each fit's name, with the part and the postures that its poses are for.
IDLE_FITS = {
    "idle_standing_legs": (LEGS, ("standing",)),
    "idle_standing_arms": (ARMS, ("standing",)),
    "idle_seated_legs": (LEGS, ("sitting",)),
    "idle_seated_trunk": (TRUNK, ("sitting",)),
    "idle_seated_arms": (ARMS, ("sitting",)),
    "idle_fidgets": (FIDGET, ("standing", "sitting")),
}
WORKING = "working"  # seated, with the trunk bent over something
SITUATIONS = "alone", "company", "queue", "table", WORKING


@dataclass(frozen=True, eq=False)
class IdlePose:
    """Figures are in degrees, and in metres on a 1.75 m figure; docs/idles.md names them. Its mirror image serves too.

    An arm's figures and contacts begin `left.` or `right.`, and both are given as if for a left arm.
    """

    name: str
    part: str
    postures: tuple[str, ...]
    figures: Mapping[str, Array]
    spread: Mapping[str, Array]  # the standard deviation of a figure between people
    contacts: Mapping[str, str]  # what each limb bears on
    share: float  # how often it is chosen, against the others of its part
    seconds: float  # for which it is held, on average
    suits: Mapping[str, float] = field(default_factory=dict)  # by trait or situation: the log of a factor on `share`
    follows: Mapping[str, float] = field(default_factory=dict)  # by the pose before it: a factor on `share`
