"""The two directions in which data of many inputs shows its target best."""

from itertools import combinations

import numpy as np

from sandbox.analysis.pictures.components import across, leading_subspace, orthonormal
from sandbox.arrays import Array, Indexes, Mask

# Keeps columns that say the same thing from cancelling each other with huge weights.
RIDGE = 0.01
# Of more inputs than this, only so many leading components are used.
MOST_DIRECTIONS = 100
NEWTON_STEPS = 8
MOST_PAIRED, BINS = 16, 5
# Two inputs are taken instead only if they explain this much more of the target's variance.
CLEARLY_BETTER = 0.15


def discriminants(standard: Array, wanted: Array, has_two_classes: bool) -> tuple[Array, int]:
    """Fisher's, as rows; and how many of the two there are. The widest direction fills a gap.

    They are found as the principal directions of the least-squares fit to `wanted`, which has a
    column for each class or target. So a regression gets the direction of its linear fit.
    """
    width, is_yes = standard.shape[1], wanted[:, -1] > 0
    search = np.eye(width) if width <= MOST_DIRECTIONS else leading_subspace(standard, 40)
    reduced, wanted = standard @ search, wanted - wanted.mean(axis=0)
    moments = reduced.T @ reduced + RIDGE * len(reduced) * np.eye(search.shape[1])
    weights = np.linalg.solve(moments, reduced.T @ wanted)
    _, sizes, mixes = np.linalg.svd(reduced @ weights, full_matrices=False)
    count = int(np.count_nonzero(sizes[:2] > 1e-6 * np.linalg.norm(wanted)))
    # The last class or target grows to the right.
    mixes = mixes[:count] * np.where(mixes[:count, -1:] < 0, -1, 1)
    found = (search @ weights @ mixes.T).T
    if has_two_classes and count == 1:
        found = (search @ _logistic(reduced, is_yes))[None]
    if count < 2:
        found = np.vstack([found, across(standard, orthonormal(found), 2 - count)])
    return found, count


def better_pair(standard: Array, wanted: Array, places: Array) -> tuple[int, int] | None:
    """Two inputs that show far more than `places` do, as for an XOR among columns of noise."""
    if standard.shape[1] > MOST_PAIRED or len(standard) < 4 * BINS**2:
        return None
    bins = _binned(standard)
    pairs = {
        (a, b): _explained(bins[a] * BINS + bins[b], wanted)
        for a, b in combinations(range(len(bins)), 2)
    }
    best, (first, second) = max(pairs, key=pairs.__getitem__), _binned(places)
    is_better = pairs[best] > _explained(first * BINS + second, wanted) + CLEARLY_BETTER
    return best if is_better else None


def _logistic(rows: Array, is_yes: Mask) -> Array:
    """By Newton's method. Unlike Fisher's, it minds the rows near the border, as a network does."""
    rows = np.column_stack([rows, np.ones(len(rows))])
    weights, ridge = np.zeros(rows.shape[1]), np.eye(rows.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = (1 + np.tanh(rows @ weights / 2)) / 2
        curvature = (rows.T * (chances * (1 - chances))) @ rows + ridge
        weights -= np.linalg.solve(curvature, rows.T @ (chances - is_yes) + weights)
    return weights[:-1]


def _binned(rows: Array) -> list[Indexes]:
    cuts = np.quantile(rows, np.arange(1, BINS) / BINS, axis=0)
    return [np.searchsorted(own, column) for own, column in zip(cuts.T, rows.T, strict=True)]


def _explained(cells: Indexes, wanted: Array) -> float:
    """The share of the variance that each cell's own mean accounts for."""
    wanted, counts = wanted - wanted.mean(axis=0), np.maximum(np.bincount(cells), 1)
    between = sum((np.bincount(cells, column) ** 2 / counts).sum() for column in wanted.T)
    return float(between / (np.vdot(wanted, wanted) or 1))
