"""Fitting a gait to clips or to a table, and reporting the fit."""

from animatricks.authoring.gaits.fitting import Fit, FitOptions, fit_clip, fit_table, holds_clip
from animatricks.authoring.gaits.plot import is_plot, plot_png
from animatricks.authoring.gaits.report import fit_text, fits_json, speeds_text
from animatricks.authoring.gaits.takes import merge_takes

__all__ = [
    "Fit",
    "FitOptions",
    "fit_clip",
    "fit_table",
    "fit_text",
    "fits_json",
    "holds_clip",
    "is_plot",
    "merge_takes",
    "plot_png",
    "speeds_text",
]
