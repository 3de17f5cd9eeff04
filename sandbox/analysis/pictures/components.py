"""Principal components that hold still from frame to frame."""

import numpy as np

from sandbox.arrays import Array


def principal_plane(centred: Array, previous: Array | None = None) -> tuple[Array, Array]:
    """The two directions of most variance, a row each, and their shares of it."""
    centred = centred / (np.abs(centred).max() or 1)
    width = centred.shape[1]
    if previous is not None and previous.shape[1] != width:
        previous = None
    search = np.eye(width) if width <= 48 else _leading_subspace(centred, previous)
    reduced = centred @ search
    variances, directions = np.linalg.eigh(reduced.T @ reduced)
    basis = (search @ directions[:, :-3:-1]).T
    if previous is None:
        basis *= np.sign(basis[[0, 1], np.abs(basis).argmax(axis=1)])[:, None]
    else:
        # When the two variances cross, the axes keep their places; and neither may flip.
        overlap = np.abs(basis @ previous.T)
        if overlap[0, 1] + overlap[1, 0] > overlap[0, 0] + overlap[1, 1]:
            basis, variances = basis[::-1], variances[[-1, -2]]
        basis = basis * np.where((basis * previous).sum(axis=1) < 0, -1, 1)[:, None]
    return basis, np.maximum(variances[:-3:-1], 0) / (np.square(centred).sum() or 1)


def _leading_subspace(centred: Array, previous: Array | None) -> Array:
    """A few directions that hold the leading components; far cheaper than all of a wide layer's."""
    search = np.random.default_rng(0).standard_normal((centred.shape[1], 8))
    if previous is not None:
        search[:, :2] = previous.T
    for _ in range(2 if previous is not None else 6):
        search = np.linalg.qr(centred.T @ (centred @ search))[0]
    return search
