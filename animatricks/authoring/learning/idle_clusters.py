"""Groups still frames into poses, each with its spread, its share, how long it is held and what it follows."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from animatricks.authoring.learning.still_frames import SECONDS, Frames
from animatricks.core.maths import Array, Vec2
from animatricks.core.model.fit import Fit

_FEWEST_TAKES = 3  # in one pose
_TAKES_A_POSE = 4  # fewer poses are looked for in fewer takes
_ROUNDS = 25  # of k-means
_ALIKE = 1.3  # of the scales; nearer means are one pose
_FULL_ACTOR = 60.0  # seconds; one who is seen for less has less say
_SETTLED = 2.0  # seconds
_PRIOR = 3.0  # changes of pose that are taken to have gone by the shares alone

Figures = Mapping[str, Array]  # each (C, N)


@dataclass(frozen=True, eq=False)
class Cluster:
    name: str
    contacts: Mapping[str, str]
    rows: Array  # of the frames
    weights: Array  # of those rows
    figures: Figures  # at all the frames


def weights_of(frames: Frames, rows: Array) -> Array:
    """Actors count alike, and a long take counts for little more than a short one."""
    take, actor = frames.take[rows], frames.actor[rows]
    weights = 1 / np.sqrt(np.bincount(take)[take])
    say = np.minimum(np.bincount(actor) * SECONDS / _FULL_ACTOR, 1.0)[actor]
    return np.asarray(weights * say / np.bincount(actor, weights)[actor])


def _k_means(points: Array, weights: Array, count: int) -> Array:
    """A label for each of the points (C, N). It sets out from even slices along their main axis."""
    centred = points - np.average(points, 1, weights)[:, None]
    axis = np.linalg.eigh((centred * weights) @ centred.T)[1][:, -1]
    order = np.argsort(axis * np.sign(axis[np.abs(axis).argmax()]) @ centred, kind="stable")
    labels = np.empty(len(weights), int)
    labels[order] = np.minimum(count * np.cumsum(weights[order]) / weights.sum(), count - 1)
    for _ in range(_ROUNDS):
        means = np.array([np.average(points[:, labels == k], 1, weights[labels == k]) for k in np.unique(labels)])
        labels = ((means**2).sum(1)[:, None] - 2 * means @ points).argmin(0)
    for k, mean in enumerate(means):
        alike = np.flatnonzero(np.linalg.norm(means[:k] - mean, axis=1) < _ALIKE)
        labels[labels == k] = alike[0] if len(alike) else k
    return labels


def clusters(
    frames: Frames,
    chosen: Array,
    figures: Figures,
    scales: Mapping[str, float | Sequence[float]],
    most: int,
    name: Callable[[Figures], str],
    contacts: Mapping[str, str] | None = None,
) -> list[Cluster]:
    """Of the `chosen` (N,) frames. `scales` are the differences in figures that count alike; `name` is given a mean."""
    rows = np.flatnonzero(chosen)
    takes = len(np.unique(frames.take[rows]))
    if takes < _FEWEST_TAKES:
        return []
    weights = weights_of(frames, rows)
    points = np.concatenate([figures[key][:, rows] / np.reshape(scale, (-1, 1)) for key, scale in scales.items()])
    labels, found = _k_means(points, weights, int(np.clip(takes // _TAKES_A_POSE, 1, most))), []
    for label in np.unique(labels):
        own, share = rows[labels == label], weights[labels == label]
        by_take = np.bincount(frames.take[own], share)
        if np.count_nonzero(by_take) >= _FEWEST_TAKES and by_take.max() < 0.7 * share.sum():  # no copy of one take
            mean = {key: np.average(values[:, own], 1, share) for key, values in figures.items()}
            found.append(Cluster(name(mean), contacts or {}, own, share, figures))
    return found


def _changes(frames: Frames, found: Sequence[Cluster]) -> Array:
    """(K, K) how often each pose gave way to each other within a take."""
    labels = np.full(len(frames.take), -1)
    for index, cluster in enumerate(found):
        labels[cluster.rows] = index
    # A body between two poses flickers from one to the other, so a pose counts only once it has been kept a while.
    kept = np.all([labels == np.roll(labels, k) for k in range(1, round(_SETTLED / SECONDS))], 0)
    rows = np.flatnonzero((labels >= 0) & kept)
    before, after = labels[rows[:-1]], labels[rows[1:]]
    changed = (before != after) & (np.diff(frames.take[rows]) == 0)
    counts = np.zeros((len(found), len(found)))
    np.add.at(counts, (before[changed], after[changed]), 1)
    return counts


def fit_of(frames: Frames, found: Sequence[Cluster], held: Vec2 = (0.0, np.inf), seconds: Sequence[float] = ()) -> Fit:
    """Figures are (K, C), each with a `.spread`. `share` and `seconds` are (K,); `follows` is (before, after).

    The labels are `names` and each contact. A figure that a pose lacks is 0. `held` bounds the measured `seconds`.
    """
    figures: dict[str, Array] = {}
    for index, cluster in enumerate(found):
        for key, values in cluster.figures.items():
            own = values[:, cluster.rows]
            mean = np.average(own, 1, cluster.weights)
            spread = np.sqrt(np.average((own - mean[:, None]) ** 2, 1, cluster.weights))
            # A hand's joints do not vary one by one.
            for name, figure in ((key, mean), (f"{key}.spread", spread))[: 1 if key.endswith("digits") else 2]:
                figures.setdefault(name, np.zeros((len(found), len(mean))))[index] = figure
    # The root evens the shares out, since what a studio captures most is not what people do most.
    shares = np.sqrt([len(np.unique(frames.take[each.rows])) * each.weights.sum() for each in found]) ** 0.5
    figures["share"] = shares = shares / shares.sum()
    changes = _changes(frames, found)
    measured = np.array([len(each.rows) * SECONDS for each in found]) / (changes.sum(1) + 1)
    figures["seconds"] = np.array(seconds) if len(seconds) else measured.clip(*held)
    figures["follows"] = (changes + _PRIOR * shares) / (changes.sum(1, keepdims=True) + _PRIOR) / shares
    names = [each.name for each in found]
    numbered = (f"{x}_{names[: k + 1].count(x)}" if x in names[:k] else x for k, x in enumerate(names))
    keys = sorted({key for each in found for key in each.contacts})
    labels = {"names": tuple(numbered)} | {key: tuple(x.contacts.get(key, "") for x in found) for key in keys}
    return Fit(figures, len(np.unique(frames.take[np.concatenate([each.rows for each in found])])), labels)
