"""Every model that is learnt from takes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial

import numpy as np

from animatricks.authoring.learning.gaits import fit_gaits
from animatricks.authoring.learning.gestures import fit_gestures
from animatricks.authoring.learning.hands import fit_hands
from animatricks.authoring.learning.idle_poses import fit_idle_poses
from animatricks.authoring.learning.reaching import fit_reaching
from animatricks.authoring.learning.small_motion import fit_small_motion
from animatricks.authoring.learning.takes import Take
from animatricks.authoring.learning.transitions import fit_transitions
from animatricks.core.model.fit import Fit
from animatricks.library import Library

FEWEST_TAKES = 3  # a model of fewer would be a copy of them

# Gives its fits by name, and leaves out any that the takes say too little about.
Fitter = Callable[[Sequence[Take]], dict[str, Fit]]

FITTERS: dict[str, Fitter] = {
    "idle_poses": fit_idle_poses,
    "gaits": fit_gaits,
    "reaching": fit_reaching,
    "hands": fit_hands,
    "small-motion": fit_small_motion,
    "gestures": fit_gestures,
    "transitions": fit_transitions,
}


def fit_all(takes: Sequence[Take], only: Collection[str] = (), library: Library | None = None) -> dict[str, Fit]:
    """The order of the takes makes no difference. `only` names some of FITTERS; `library` names the gestures."""
    fitters = FITTERS | ({"gestures": partial(fit_gestures, entries=library.gestures)} if library else {})
    in_order = sorted(takes, key=lambda take: (take.name, take.path))
    fitted = (fitter(in_order) for name, fitter in fitters.items() if name in only or not only)
    return {name: fit for fits in fitted for name, fit in fits.items() if _is_sound(fit)}


def _is_sound(fit: Fit) -> bool:
    return fit.takes >= FEWEST_TAKES and all(np.isfinite(figure).all() for figure in fit.figures.values())
