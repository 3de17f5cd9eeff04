"""Lists as arrays, with the place of the first entry that does not fit."""

from collections.abc import Sequence
from typing import Any, TypeGuard

import numpy as np

from sandbox.arrays import Array
from sandbox.errors import InputError


def as_columns(rows: Sequence[Any], count: int, place: str) -> Array:
    """Rows as a matrix. A flat list is one column."""
    shape = (count, len(rows[0])) if isinstance(rows[0], list | np.ndarray) else (count,)
    if 0 in shape:
        raise InputError(f"{place}[0]: the row is empty")
    return numbers(rows, shape, place).reshape(count, -1)


def numbers(values: Sequence[Any], shape: tuple[int, ...], place: str) -> Array:
    require_shape(values, shape, place)
    array = np.asarray(values, float)
    if not np.isfinite(array).all():
        index = "".join(f"[{i}]" for i in np.argwhere(~np.isfinite(array))[0])
        raise InputError(f"{place}{index}: expected a finite number")
    return array


def require_shape(values: Sequence[Any], shape: tuple[int, ...], place: str) -> None:
    def describe(length: int | None) -> str:
        return "a single value" if length is None else f"a list of {length}"

    if len(values) != shape[0]:
        raise InputError(f"{place}: expected {describe(shape[0])}, got {describe(len(values))}")
    wanted = shape[1] if len(shape) > 1 else None
    # An array's rows are all alike.
    for index, row in enumerate(values[:1] if isinstance(values, np.ndarray) else values):
        length = len(row) if isinstance(row, list | np.ndarray) else None
        if length != wanted:
            raise InputError(
                f"{place}[{index}]: expected {describe(wanted)}, got {describe(length)}"
            )


def is_given(rows: Sequence[Any] | None) -> TypeGuard[Sequence[Any]]:
    return rows is not None and len(rows) > 0
