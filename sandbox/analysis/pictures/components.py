"""Principal components that hold still from frame to frame."""

import numpy as np

from sandbox.arrays import Array

# Up to this many columns, all the components are found.
NARROW = 48
# For finding a direction that only has to spread the points out.
ENOUGH_ROWS = 250


def principal_directions(
    centred: Array, count: int = 2, previous: Array | None = None
) -> tuple[Array, Array]:
    """The directions of most variance, a row each, and their shares of it."""
    centred = centred / (np.abs(centred).max() or 1)
    width = centred.shape[1]
    if previous is not None and previous.shape != (count, width):
        previous = None
    search = np.eye(width) if width <= NARROW else leading_subspace(centred, count + 6, previous)
    reduced = centred @ search
    variances, directions = np.linalg.eigh((reduced.T @ reduced).astype(float))
    basis, variances = (search @ directions[:, ::-1][:, :count]).T, variances[::-1][:count]
    if previous is None:
        signs = basis[range(count), np.abs(basis).argmax(axis=1)]
    else:
        # When two variances cross, the axes keep their places; and none may flip.
        order: list[int] = []
        for overlaps in np.abs(previous @ basis.T):
            overlaps[order] = -1
            order.append(int(overlaps.argmax()))
        basis, variances = basis[order], variances[order]
        signs = (basis * previous).sum(axis=1)
    shares = np.maximum(variances, 0) / (np.vdot(centred, centred) or 1)
    return basis * np.where(signs < 0, -1, 1)[:, None], shares


def across(centred: Array, taken: Array, count: int, previous: Array | None = None) -> Array:
    """The widest directions at right angles to the orthonormal rows `taken`."""
    taken, centred = taken.astype(centred.dtype), centred[:: max(1, len(centred) // ENOUGH_ROWS)]
    widest = principal_directions(centred - centred @ taken.T @ taken, count, previous)[0]
    # Where the points have no width left, those may point anywhere, so they are set upright.
    return orthonormal(np.vstack([taken, widest]))[len(taken) :]


def orthonormal(rows: Array) -> Array:
    """Each row less what the rows before it hold, at length 1 and still pointing the same way."""
    columns, triangle = np.linalg.qr(rows.T)
    upright: Array = (columns * np.where(np.diag(triangle) < 0, -1, 1)).T
    return upright


def leading_subspace(centred: Array, count: int, previous: Array | None = None) -> Array:
    """Columns that hold the leading components; far cheaper than all of a wide layer's."""
    search = np.random.default_rng(0).standard_normal((centred.shape[1], count))
    search = search.astype(centred.dtype)
    if previous is not None:
        search[:, : len(previous)] = previous.T
    for _ in range(1 if previous is not None else 6):
        search = np.linalg.qr(centred.T @ (centred @ search))[0]
    return search
