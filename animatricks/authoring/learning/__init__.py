"""Fitting models of motion to a folder of captured takes."""

from animatricks.authoring.learning.fitting import FITTERS, fit_all
from animatricks.authoring.learning.store import check_relearning, save_fits
from animatricks.authoring.learning.takes import Take, read_takes

__all__ = ["FITTERS", "Take", "check_relearning", "fit_all", "read_takes", "save_fits"]
