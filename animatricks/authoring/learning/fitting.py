"""Every model that is learnt from takes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from animatricks.authoring.learning.gaits import fit_gaits
from animatricks.authoring.learning.small_motion import fit_small_motion
from animatricks.authoring.learning.takes import Take
from animatricks.core.model.fit import Fit

FEWEST_TAKES = 3  # a model of fewer would be a copy of them

# Gives its fits by name, and leaves out any that the takes say too little about.
Fitter = Callable[[Sequence[Take]], dict[str, Fit]]

FITTERS: dict[str, Fitter] = {
    "gaits": fit_gaits,
    "small-motion": fit_small_motion,
}


def fit_all(takes: Sequence[Take], only: Collection[str] = ()) -> dict[str, Fit]:
    """The order of the takes makes no difference. `only` names some of FITTERS."""
    in_order = sorted(takes, key=lambda take: take.name)
    fitted = (fitter(in_order) for name, fitter in FITTERS.items() if name in only or not only)
    return {name: fit for fits in fitted for name, fit in fits.items() if fit.takes >= FEWEST_TAKES}
