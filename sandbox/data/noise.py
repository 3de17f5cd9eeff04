"""How much of the targets no smooth function of the inputs can explain."""

from collections.abc import Iterator

import numpy as np

from sandbox.arrays import Array, Indexes

MOST_ROWS = 300
# Of a Gaussian kernel, against the mean squared distance between rows; and ridge penalties.
WIDTHS, PENALTIES = (0.02, 0.1, 1.0, 10.0), (1e-4, 1e-3, 1e-2, 1e-1, 1.0, 10.0)


def unexplained_share(x: Array, y: Array) -> float:
    """`x` and `y` are scaled."""
    return min(1.0, *(float(((wanted - said) ** 2).mean()) for wanted, said in _fits(x, y)))


def unavoidable_mistakes(x: Array, one_hot: Array) -> float:
    """The share of the rows that get the wrong class. `x` is scaled."""
    shares = one_hot.mean(axis=0)
    return min(
        float(np.mean((wanted + shares).argmax(axis=1) != (said + shares).argmax(axis=1)))
        for wanted, said in _fits(x, one_hot - shares)
    )


def conflicts(x: Array, labels: Indexes, rows: Indexes) -> float | None:
    """The share of the rows that lose a vote among equal inputs; None unless most have company."""
    keys = (x @ np.asarray(np.random.default_rng(0).uniform(1, 2, x.shape[1]), x.dtype))[rows]
    distinct, groups = np.unique(keys, return_inverse=True)
    if len(distinct) > len(rows) / 4:
        return None
    votes = np.zeros((len(distinct), labels.max() + 1))
    np.add.at(votes, (groups, labels[rows]), 1)
    return 1 - float(votes.max(axis=1).sum()) / len(rows)


def _fits(x: Array, y: Array) -> Iterator[tuple[Array, Array]]:
    """Some rows' targets, and what a kernel ridge regression on the others predicts for each."""
    rows = np.random.RandomState(0).permutation(len(x))[:MOST_ROWS]
    x, y = x[rows], y[rows]
    squares = (x**2).sum(axis=1)
    distances = np.maximum(squares[:, None] + squares - 2 * x @ x.T, 0)
    for width in WIDTHS:
        values, vectors = np.linalg.eigh(np.exp(-distances / (width * distances.mean() or 1)))
        for penalty in PENALTIES:
            weighted = vectors / (values + penalty)
            yield y, y - weighted @ (vectors.T @ y) / (weighted * vectors).sum(axis=1)[:, None]
