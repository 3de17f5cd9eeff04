"""A new table's columns, lined up with those that a network was trained on."""

from dataclasses import replace

import numpy as np

from sandbox.arrays import Array, Mask
from sandbox.data.dataset import Dataset
from sandbox.data.tables import cells
from sandbox.data.tables.choice import usable_rows
from sandbox.data.tables.layout import find_layout
from sandbox.data.tables.source import from_text
from sandbox.data.tables.table import Table, body
from sandbox.errors import InputError
from sandbox.notation import counted, number_text


def column_names(data: Dataset) -> list[str]:
    """As a table would spell them: x1, not x₁."""
    numbered = [f"x{at + 1}" for at in range(data.inputs)] if data.inputs > 1 else ["x"]
    return [column.name for column in data.columns] or numbered


def matched_inputs(table: Table, data: Dataset) -> tuple[Array, Mask, list[str]]:
    """Inputs for the rows that can have a prediction, which those are, and notes on the rest."""
    used = [table.series[at] for at in _places(table, data)]
    misfits, indexes = dict(table.misfits), []
    for series, column in zip(used, data.named_columns, strict=True):
        indexes.append(series.numbers)
        if column.categories:
            known = {cells.plain(name): at for at, name in enumerate(column.categories)}
            names, of_rows = series.categories
            indexes[-1] = np.array([*(known.get(cells.plain(name), -1) for name in names), 0])[
                of_rows
            ]
            for row in np.flatnonzero(indexes[-1] < 0).tolist():
                misfits[row] = (
                    f'"{series.name}" is "{names[of_rows[row]][:30]}", which training never saw'
                )
    needs = [
        (series, not column.categories)
        for series, column in zip(used, data.named_columns, strict=True)
    ]
    kept, notes = usable_rows(replace(table, misfits=misfits), needs, "No prediction for")
    parts = [
        values[kept, None] == np.arange(len(column.categories))
        if column.categories
        else values[kept]
        for values, column in zip(indexes, data.named_columns, strict=True)
    ]
    return np.column_stack(parts).astype(float, copy=False), kept, notes


def _places(table: Table, data: Dataset) -> list[int]:
    wanted = column_names(data)
    try:
        return [table.find(name) for name in wanted]
    except InputError:
        present = {cells.plain(name) for name in table.layout.names}
        missing = [name for name in wanted if cells.plain(name) not in present]
        # Order can stand in for names only when one side has none, and nothing is left over.
        has_no_names = not table.layout.has_header or (not data.columns and missing == wanted)
        if has_no_names and len(table.series) == len(wanted):
            return list(range(len(wanted)))
        raise InputError(
            f"the network needs {counted(len(missing), 'column')} that the table lacks: "
            f"{', '.join(missing[:10])}. The table has: {', '.join(table.layout.names[:20])}"
        ) from None


def pasted_rows(text: str, data: Dataset) -> list[tuple[int, list[str]]]:
    """Numbered rows with a cell for each input, then each target; none if it is other data."""
    source, wanted = from_text(text), [*column_names(data), *data.named_targets]
    layout = find_layout(source, wanted)
    names = [cells.plain(name) for name in layout.names]
    order = list(range(len(names)))
    if sorted(names) == sorted(map(cells.plain, wanted)):
        order = [names.index(cells.plain(name)) for name in wanted]
    elif len(names) != len(wanted) or layout.has_header:
        return []
    if doubt := next(filter(None, layout.doubts), None):
        raise InputError(f'"{doubt}" could be a decimal or be in the thousands')

    def plain(row: list[str], at: int) -> str:
        cell = "".join(row[layout.places[at] :][:1])
        value = layout.styles[at].read(cell)
        return cell if value is None else number_text(value)

    return [(number, [plain(row, at) for at in order]) for number, row in body(source, layout)]
