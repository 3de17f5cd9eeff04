"""Names for the kinds of array that the code passes around."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

# Doubles, but for the grids behind moving pictures, which are singles.
Array = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Digests = NDArray[np.uint64]
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


def freeze(*arrays: NDArray[Any] | None) -> None:
    """Make arrays read-only, so that states can share them across threads and undo steps."""
    for array in arrays:
        if array is not None:
            array.flags.writeable = False


def with_item(array: AnyArray, where: Any, value: Any) -> AnyArray:
    """A copy of `array` with `array[where] = value`."""
    changed = array.copy()
    changed[where] = value
    return changed


def norm(array: Array) -> float:
    """The Frobenius norm, finite even where the squares would overflow or vanish."""
    flat = array.ravel(order="K")
    if 1e-280 < (square := np.vdot(flat, flat)) < 1e300:
        return math.sqrt(square)
    largest = float(np.abs(array).max(initial=0.0))
    if not 0 < largest < np.inf:
        return largest
    scaled = flat / largest
    return largest * math.sqrt(scaled.dot(scaled))


def clip_for_drawing(array: Array) -> Array:
    """The same numbers, pulled into a range in which drawing them cannot overflow."""
    if not array.size or (array.max() < 1e30 and array.min() > -1e30):
        return array
    return np.nan_to_num(np.clip(array, -1e30, 1e30))
