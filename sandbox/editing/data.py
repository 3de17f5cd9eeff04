"""Edits of single examples. Scaling stays as it was fitted, so the network's answers hold still."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sandbox.arrays import Array, with_item
from sandbox.data.dataset import Dataset, numbered_classes, split
from sandbox.data.kinds import Letters
from sandbox.data.tables import cells
from sandbox.data.tables.columns import category_finder
from sandbox.editing.settings import with_fitting_loss
from sandbox.editing.shape import set_data
from sandbox.engine.state import State
from sandbox.errors import InputError, choose
from sandbox.notation import number_text, parse_number


def clear(state: State, as_curve: bool) -> State:
    """A blank sheet to draw on."""
    return set_data(
        state, Dataset.empty(1, 1) if as_curve else Dataset.empty(2, 1, numbered_classes(2))
    )


def add_points(state: State, x: Array, y: Array) -> State:
    data = state.data
    if x.shape[1] != data.inputs or y.shape[1] != data.y.shape[1]:
        raise InputError("those points are for other data")
    held_out = np.append(data.held_out, np.zeros(len(x), bool))
    return _changed(
        state,
        x=np.vstack([data.x, x], dtype=data.x.dtype),
        y=np.vstack([data.y, y]),
        held_out=held_out,
    )


def change_point(state: State, row: int, x: Array | None = None, y: Array | None = None) -> State:
    data = state.data
    _require_rows(data, [row])
    x, y = data.x[row] if x is None else x, data.y[row] if y is None else y
    if np.array_equal(x, data.x[row]) and np.array_equal(y, data.y[row]):
        return state
    return _changed(state, x=with_item(data.x, row, x), y=with_item(data.y, row, y))


def remove_points(state: State, rows: Sequence[int]) -> State:
    data = state.data
    _require_rows(data, rows)
    x, y, held_out = (np.delete(array, rows, axis=0) for array in (data.x, data.y, data.held_out))
    return _changed(state, x=x, y=y, held_out=held_out) if rows else state


def add_class(state: State, name: str | None = None) -> State:
    if isinstance(state.data.kind, Letters):
        raise InputError("that letter is not in the text that this network is for")
    classes = state.data.classes
    unused = next(str(n) for n in range(len(classes), 3 * len(classes)) if str(n) not in classes)
    data = replace(state.data, classes=(*classes, name or unused), recipe=None)
    grown = set_data(state, data)
    return replace(grown, network=replace(grown.network, encoding=state.network.encoding))


def hold_out(state: State, share: float) -> State:
    data = split(state.data, share, state.init.seed)
    return state if np.array_equal(data.held_out, state.data.held_out) else set_data(state, data)


def type_cell(state: State, row: int, column: int, text: str) -> State:
    """`column` counts the named inputs, then the targets. The row after the last is a new one."""
    data = state.data
    if row == len(data):
        x = data.x[-1:] * data.is_text if len(data) else np.zeros((1, data.inputs))
        state = add_points(state, x, np.zeros((1, data.y.shape[1])))
    _require_rows(state.data, [row])
    x, y = state.data.x[row].copy(), state.data.y[row].copy()
    state = _fill(state, x, y, column, text)
    return change_point(state, row, x, y)


def paste_rows(state: State, rows: Sequence[tuple[int, Sequence[str]]]) -> State:
    """Each has its number, and a cell for each named input and each target."""
    data = state.data
    x, y = np.zeros((len(rows), data.inputs)), np.zeros((len(rows), data.y.shape[1]))
    for at, (number, row) in enumerate(rows):
        for column, text in enumerate(row):
            try:
                state = _fill(state, x[at], y[at], column, text)
            except InputError as error:
                raise InputError(f"row {number} of what was pasted: {error}") from None
    return add_points(state, x, y)


def _fill(state: State, x: Array, y: Array, column: int, text: str) -> State:
    """Put one cell into a row. A label that is new becomes a new class."""
    data = state.data
    if column < len(data.spans):
        categories = data.named_columns[column].categories
        chosen = (
            np.equal(categories, _spelt(text, categories) or choose(text, categories, "value"))
            if categories
            else None
        )
        x[data.spans[column]] = parse_number(text) if chosen is None else chosen
    elif not data.classes:
        y[column - len(data.spans)] = parse_number(text)
    elif cells.is_missing(text):
        raise InputError("a row needs a class")
    else:
        name = _spelt(text, data.classes)
        state = state if name else add_class(state, cells.tidy(text))
        y[0] = state.data.classes.index(name or cells.tidy(text))
    return state


def _spelt(text: str, known: Sequence[str]) -> str | None:
    value = cells.number(text, ".")
    index = category_finder(known)(cells.tidy(text) if value is None else number_text(value))
    return text if text in known else None if index is None else known[index]


def _changed(state: State, **arrays: Any) -> State:
    if state.data.reconstructs:
        arrays["y"] = arrays["x"]
    data = replace(state.data, recipe=None, **arrays)
    return with_fitting_loss(replace(state, data=data))


def _require_rows(data: Dataset, rows: Sequence[int]) -> None:
    if not all(0 <= row < len(data) for row in rows):
        raise InputError("that row is no longer there")
