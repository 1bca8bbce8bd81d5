"""Weighted statistics that the fitters share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from animatricks.core.maths import Array


def actor_weights(actors: Sequence[str], enough: float = 1) -> Array:
    """Of each sample, summing to 1. Actors count alike, except those who have fewer than `enough` samples."""
    counts = Counter(actors)
    weights = np.array([1 / max(counts[actor], enough) for actor in actors])
    return np.asarray(weights / weights.sum())


def quantiles(values: Array, weights: Array, shares: Array | float) -> Array:
    return np.quantile(values, shares, weights=weights, method="inverted_cdf")


def principal_components(centred: Array, weights: Array, count: int, scales: Array | float = 1.0) -> Array:
    """(count, F) of samples (N, F), each one standard deviation long. Their signs are left to the caller.

    `scales` make the figures comparable.
    """
    weighted = centred * np.sqrt(weights)[:, None]
    return np.asarray(np.linalg.svd(weighted * scales, full_matrices=False)[0][:, :count].T @ weighted)


def largest_positive(rows: Array) -> Array:
    """Of (N, F). A decomposition leaves each row's sign open, and this makes it the same on every machine."""
    return np.asarray(rows * np.sign(rows[np.arange(len(rows)), np.abs(rows).argmax(1)])[:, None])
