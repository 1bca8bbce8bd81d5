"""Where staged characters go, from their roots alone."""

from itertools import combinations

import numpy as np

from animatricks.animation.biped.solver import BipedSolver

RATE = 20


def paths(staged):
    """Each character's x and z, (samples, 2), on one clock."""
    times = np.arange(0, max(each.end for each in staged.performances.values()) + 0.2, 1 / RATE)
    return {
        name: BipedSolver(staged.performers[name], each.origin, each.heading, each.spans).root(times)[0][::2].T
        for name, each in staged.performances.items()
    }


def apart(one, other):
    return np.linalg.norm(np.subtract(one, other), axis=-1)


def closest(walked):
    return min(apart(one, other).min() for one, other in combinations(walked.values(), 2))


def actions(staged, actor, *names):
    return [each for each in staged.performances[actor].actions if not names or each.action in names]
