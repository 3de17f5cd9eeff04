"""How much of a regression's targets no smooth function of its inputs can explain."""

import numpy as np

from sandbox.arrays import Array

MOST_ROWS = 300
# Of a Gaussian kernel, against the mean squared distance between rows; and ridge penalties.
WIDTHS, PENALTIES = (0.1, 1.0, 10.0), (1e-4, 1e-3, 1e-2, 1e-1, 1.0, 10.0)


def unexplained_share(x: Array, y: Array) -> float:
    """The least leave-one-out error of a few kernel ridge regressions. `x` and `y` are scaled."""
    rows = np.random.RandomState(0).permutation(len(x))[:MOST_ROWS]
    x, y, errors = x[rows], y[rows], [1.0]
    squares = (x**2).sum(axis=1)
    distances = np.maximum(squares[:, None] + squares - 2 * x @ x.T, 0)
    for width in WIDTHS:
        values, vectors = np.linalg.eigh(np.exp(-distances / (width * distances.mean() or 1)))
        for penalty in PENALTIES:
            weighted = vectors / (values + penalty)
            residuals = weighted @ (vectors.T @ y) / (weighted * vectors).sum(axis=1)[:, None]
            errors.append(float((residuals**2).mean()))
    return min(errors)
