"""The cheapest way through the takes along a whole course, by Viterbi's algorithm.

A state is a node, or the fitted models. At each step it may cut to any other state, and then plays on. Cuts go
through hubs, so a step costs time in proportion to the nodes and not to their square.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.animation.matching.costs import StepCosts
from animatricks.animation.matching.profiles import COSTS, REPERTOIRE
from animatricks.core.maths import Array, curves

FITTED = -1  # in place of a node


@dataclass(frozen=True, eq=False)
class Choice:
    """For each of K steps."""

    numbers: Array  # on the grid of steps
    node: Array  # that it arrives at
    advance: Array  # the frames that it plays to get there
    is_cut: Array  # whether those do not follow on from the step before


def search(costs: StepCosts, kept: Choice | None = None, committed: int = 0) -> Choice:
    """It begins with the steps that are `kept`. For `committed` steps after them, no hand-over begins."""
    count = len(costs.numbers)
    choice = Choice(costs.numbers, np.full(count, FITTED), np.full(count, REPERTOIRE.step), np.zeros(count, bool))
    done = len(kept.node) if kept else 0
    if kept:
        choice.node[:done], choice.advance[:done], choice.is_cut[:done] = kept.node, kept.advance, kept.is_cut
    fixed = done + committed if kept else 0
    while done < count:
        stop = min(done + COSTS.window, count)
        _fill(costs, choice, done, stop, fixed)
        done = count if stop == count else stop - COSTS.window // 4
    _tidy(choice.node, fixed)
    return choice


def _cuts(costs: StepCosts, totals: Array, fitted: float, step: int) -> tuple[Array, float]:
    """The totals of every node (N,) and of the fitted models, after the best cut to each at the end of a step."""
    nodes = costs.repertoire
    leaving = np.minimum.reduceat(totals + nodes.spread, nodes.hub_starts)
    arriving = (leaving[:, None] + nodes.apart).min(0) + costs.of_cuts[step]
    handed = _hand_over(costs, step)
    by_cut = np.minimum(arriving.take(nodes.hub) + nodes.spread, handed + fitted)
    return np.minimum(totals, by_cut), min(fitted, float((totals + handed).min()))


def _hand_over(costs: StepCosts, step: int) -> Array:
    nodes = costs.repertoire
    distance = costs.from_fitted[step].take(nodes.hub) + nodes.spread
    return np.asarray(distance + np.float32(COSTS.hand_over) + np.float32(COSTS.cut_short) * nodes.near_end)


def _arrivals(costs: StepCosts, setting_out: Array, step: int) -> Array:
    """(advances, N)."""
    return np.asarray(np.append(setting_out, np.float32(np.inf)).take(costs.repertoire.before) + costs.of_rates(step))


def _fill(costs: StepCosts, choice: Choice, first: int, stop: int, fixed: int) -> None:
    """Steps from `first` to `stop`, following on from the one before. Those before `fixed` do not hand over."""
    nodes, nowhere = costs.repertoire, np.full(len(costs.repertoire.take), np.inf, np.float32)
    totals, fitted = np.zeros_like(nowhere), 0.0
    if first:
        was = int(choice.node[first - 1])
        totals, fitted = np.where(np.arange(len(totals)) == was, totals, nowhere), 0.0 if was == FITTED else np.inf
    history = []
    for step in range(first, stop):
        is_fixed = step < fixed
        setting_out, waiting = _cuts(costs, totals, fitted, step - 1) if step else (totals, fitted)
        history.append((totals, fitted, setting_out))
        may_play = np.isinf(fitted) if is_fixed else costs.is_free[step]
        totals = _arrivals(costs, setting_out, step).min(0) + costs.of_nodes(step) if may_play else nowhere
        fitted = np.inf if is_fixed and may_play else waiting + float(costs.of_fitted[step])
    node = int(totals.argmin()) if totals.min() < fitted else FITTED
    for step, (totals, fitted, setting_out) in zip(range(stop - 1, first - 1, -1), reversed(history)):
        choice.node[step], choice.advance[step], choice.is_cut[step] = node, REPERTOIRE.step, False
        if not step:
            break
        handed = _hand_over(costs, step - 1)
        if node == FITTED:
            node = FITTED if fitted <= (totals + handed).min() else int((totals + handed).argmin())
            continue
        best = int(_arrivals(costs, setting_out, step)[:, node].argmin())
        choice.advance[step], node = REPERTOIRE.advances[best], int(nodes.before[best, node])
        if totals[node] > setting_out[node]:
            ways = totals + nodes.spread + nodes.apart[nodes.hub[node]].take(nodes.hub)
            is_handed = fitted + handed[node] < ways.min() + costs.of_cuts[step - 1] + nodes.spread[node]
            choice.is_cut[step], node = True, FITTED if is_handed else int(ways.argmin())


def _tidy(node: Array, fixed: int) -> None:
    """Hand-overs need time, so no two are left close together."""
    ended = -COSTS.shortest_gap
    for first, after in curves.runs(node != FITTED):
        begins = max(first, ended + COSTS.shortest_gap) if first >= fixed else first
        if after - begins < COSTS.shortest_run and first >= max(fixed, 1) and after < len(node):
            begins = after
        node[first : min(begins, after)] = FITTED
        ended = after if begins < after else ended
