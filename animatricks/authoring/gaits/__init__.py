"""Fitting a gait to clips or to a table, and reporting the fit."""
