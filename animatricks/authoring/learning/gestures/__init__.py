"""Fitting the gestures that a library asks for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from animatricks.animation.gesturing import PREFIX
from animatricks.authoring.catalogue import words_in
from animatricks.authoring.learning.gestures.movements import fit_movement
from animatricks.authoring.learning.gestures.talk import fit_talk
from animatricks.authoring.learning.takes import Take
from animatricks.core.model.fit import Fit
from animatricks.library import GestureEntry, load_library


def fit_gestures(takes: Sequence[Take], entries: Mapping[str, GestureEntry] | None = None) -> dict[str, Fit]:
    """By default, those of the stock library."""
    fits = {}
    for name, entry in (load_library().gestures if entries is None else entries).items():
        phrases, barred = [set(words_in(phrase)) for phrase in entry.words], set(words_in(" ".join(entry.without)))
        own = [take for take in takes if any(x <= take.words for x in phrases) and not barred & take.words]
        is_talk = entry.by in ("speaking", "listening")
        if fit := fit_talk(own, entry.by == "speaking") if is_talk else fit_movement(own, entry):
            fits[PREFIX + name] = fit
    return fits
