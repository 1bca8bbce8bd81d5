"""The words by which a clip is found. Nothing heavy is imported."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

_JOINS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[^\W\d_]{2})(?=\d)")
_EMPTY = re.compile("an?|and|are|as|at|by|for|from|his|her|in|is|its?|of|on|or|someone|somebody|the|their|to|who|with")
_CHANGES = {("standing", "seated"): "sits down", ("seated", "standing"): "stands up"}
_POSTURES = {"on-floor": "sitting on the floor"}


def words_in(text: str) -> list[str]:
    """In lower case: `SitDown_02` is sit, down, 02."""
    return re.findall(r"[^\W_]+", _JOINS.sub(" ", text).casefold())


def search_terms(text: str) -> list[str]:
    """Without the words that every sentence has, unless there are no others."""
    found = list(dict.fromkeys(words_in(text)))
    return [word for word in found if not _EMPTY.fullmatch(word)] or found


def measured_phrases(measured: Mapping[str, Any]) -> list[str]:
    """An entry's measurements in English."""
    starts, ends, hand = measured.get("starts"), measured.get("ends"), measured.get("hand")
    posture = _POSTURES.get(str(starts), starts) if starts == ends else f"from {starts} to {ends}"
    turn = float(measured.get("turn") or 0)
    phrases = [
        "quadruped animal" if measured.get("body") == "quadruped" else None,
        measured.get("gait") or (None if posture == "standing" else _CHANGES.get((starts, ends), posture)),  # type: ignore[arg-type]
        "jump" if measured.get("jumps") else None,
        f"turns {'left' if turn > 0 else 'right'}" if abs(turn) > 40 else None,
        "both hands" if hand == "both" else hand and f"{hand} hand",
        "loops" if measured.get("loops") else None,
    ]
    return [str(phrase) for phrase in phrases if phrase]


def measured_summary(measured: Mapping[str, Any]) -> str:
    if not measured:
        return ""
    speed = [f"{measured['speed']:.1f} m/s"] if measured.get("speed", 0) >= 0.1 else []
    return ", ".join([f"{measured['seconds']:.1f} s", *speed, *measured_phrases(measured)])


def other_way_round(text: str) -> str:
    """A description as it is true of the clip's mirror image."""
    sides = {"left": "right", "right": "left", "Left": "Right", "Right": "Left"}
    return re.sub(r"\b([Ll]eft|[Rr]ight)\b", lambda side: sides[side[0]], text)
