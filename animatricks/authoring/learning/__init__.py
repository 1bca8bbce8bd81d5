"""Fitting models of motion to a folder of captured takes."""

from animatricks.authoring.learning.captures import captures_of
from animatricks.authoring.learning.fitting import FITTERS, fit_all
from animatricks.authoring.learning.store import check_learning_into, save_fits, save_learnt
from animatricks.authoring.learning.takes import Take, read_takes

__all__ = ["FITTERS", "Take", "captures_of", "check_learning_into", "fit_all", "read_takes", "save_fits", "save_learnt"]
