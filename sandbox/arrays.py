"""Names for the kinds of array that the code passes around."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

# Doubles, but for the grids behind moving pictures, which are singles.
Array = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]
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
    largest = float(np.abs(array).max(initial=0.0))
    if not 0 < largest < np.inf:
        return largest
    scaled = array.ravel() / largest
    return largest * math.sqrt(scaled.dot(scaled))


def tamed(array: Array) -> Array:
    """The same numbers, pulled into a range in which drawing them cannot overflow."""
    bounded: Array = np.clip(array, -1e30, 1e30)
    bounded[np.isnan(bounded)] = 0
    return bounded
