"""A script's arrays, checked as a file's would be."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sandbox import limits
from sandbox.arrays import Array
from sandbox.data.dataset import Dataset, are_class_numbers, split
from sandbox.engine.activations import NEURON_ACTIVATIONS
from sandbox.engine.design import new_state, scaled
from sandbox.engine.initialisation import Init
from sandbox.engine.state import State
from sandbox.errors import InputError, choose
from sandbox.notation import number_text


def as_inputs(x: ArrayLike, columns: int | None = None, name: str = "x") -> Array:
    """A row for each example. A flat array is one example or, with one column, one number each."""
    try:
        rows = np.array(x, float, ndmin=1, copy=None)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: expected numbers ({error})") from None
    if rows.ndim == 1:
        rows = rows[:, None] if columns in (None, 1) else rows[None]
    if rows.ndim != 2 or columns not in (None, rows.shape[1]):
        raise InputError(
            f"{name}: expected rows of {columns or 'some'} numbers, got shape {np.shape(x)}"
        )
    if not np.isfinite(rows).all():
        row, column = np.argwhere(~np.isfinite(rows))[0]
        raise InputError(f"{name}[{row}, {column}]: expected a finite number")
    return rows


def built_state(
    x: ArrayLike,
    y: ArrayLike,
    hidden: Sequence[int],
    activation: str,
    as_classes: bool | None,
    held_out: float,
    scale: bool,
    seed: int,
) -> State:
    inputs, given = as_inputs(x).copy(), np.asarray(y)
    if given.shape[:1] != (len(inputs),) or not given.size:
        raise InputError(
            f"y: expected a target for each of {len(inputs)} rows, got shape {given.shape}"
        )
    is_text, is_flat = given.dtype.kind in "bOSU", given.size == len(given)
    targets = (
        given.astype(str)
        if is_text and as_classes is not False
        else as_inputs(given, name="y").copy()
    )
    classes: tuple[str, ...] = ()
    if as_classes or (as_classes is None and is_flat and (is_text or are_class_numbers(targets))):
        values, labels = np.unique(targets, return_inverse=True)
        if not is_flat or not 2 <= len(values) <= limits.CLASSES:
            raise InputError(
                f"y: classes must be one column of 2 to {limits.CLASSES} different values"
            )
        classes = tuple(str(value) if is_text else number_text(value) for value in values.tolist())
        targets = labels.reshape(-1, 1).astype(float)
    data = split(
        Dataset(inputs, as_inputs(targets, name="y"), np.zeros(len(inputs), bool), classes),
        held_out,
        seed,
    )
    state = new_state(
        data, hidden, choose(activation, NEURON_ACTIVATIONS, "activation"), Init(seed=seed)
    )
    return scaled(state) if scale else state
