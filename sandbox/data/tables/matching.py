"""A new table's cells, read by the columns that a network was trained on."""

import numpy as np

from sandbox.arrays import Array, Mask
from sandbox.data.dataset import Column, Dataset
from sandbox.data.tables.columns import (
    Values,
    decimal_mark,
    read_categories,
    read_numbers,
    usual_unit,
)
from sandbox.data.tables.examples import gaps_filled, input_rows
from sandbox.data.tables.notes import Note, listed, quoted
from sandbox.data.tables.roles import FEWEST_TO_JUDGE
from sandbox.data.tables.source import from_text
from sandbox.data.tables.table import Series, Table, read_table
from sandbox.errors import InputError
from sandbox.notation import counted, number_text, significant
from sandbox.work import finish


def column_names(data: Dataset) -> list[str]:
    """As a table would spell them: x1, not x₁."""
    numbered = [f"x{at + 1}" for at in range(data.inputs)] if data.inputs > 1 else ["x"]
    return [column.name for column in data.columns] or numbered


def matched_inputs(
    table: Table, data: Dataset, decimal: str = ""
) -> tuple[Array, Mask, list[Note]]:
    """Inputs for the rows that can be read, which those are, and notes."""
    notes, unread, found = table.notes, dict(table.misfits), []
    for index, at in enumerate(_places(table, data, notes)):
        series, column = table.series[at], data.named_columns[index]
        values, is_stray = _read(table, series, data, index, decimal, notes)
        found.append(values)
        if (is_far := _is_far(values, data, index)).any():
            low, high = (significant(ends[data.spans[index].start]) for ends in data.bounds)
            rows, first = counted(int(is_far.sum()), "row"), series.text(int(is_far.argmax()))
            text = f"far outside the examples' {low} to {high} in {rows}, such as {first}"
            notes.append(Note(f'"{series.name}" is {text}.'))
        if column.categories and is_stray.any():
            new = sorted({series.text(row) for row in np.flatnonzero(is_stray).tolist()})
            text = f'In "{series.name}", what training never saw counts as a gap: {quoted(new)}.'
            notes.append(Note(text))
        elif not column.categories:
            # Without training rows, there is nothing to fill a gap from.
            lost = np.isnan(values) if np.isnan(data.gaps[index]).any() else is_stray
            kind = f"a number in {column.unit}" if column.unit else "a number"
            for row in np.flatnonzero(lost).tolist():
                unread.setdefault(row, f'"{series.name}" is "{series.text(row)[:30]}", not {kind}')
    kept = np.ones(len(table), bool)
    kept[list(unread)] = False
    named = table.name_rows(~kept, unread.__getitem__)
    if not kept.any():
        raise InputError(f"no row can be read ({named})")
    found = [values[kept] for values in found]
    if filled := gaps_filled(data.named_columns, found):
        notes.append(Note(filled))
    if unread:
        notes.append(
            Note(f"No prediction for {counted(len(unread), 'row')} of {len(table):,} ({named}).")
        )
    return input_rows(data.named_columns, found, data.gaps), kept, notes


def pasted_rows(text: str, data: Dataset) -> list[tuple[int, list[str]]]:
    """Numbered rows with a cell for each input, then each target; none if it is other data."""
    wanted = [*column_names(data), *data.named_targets]
    table = finish(read_table(from_text(text), wanted))
    order = [at for at in map(table.named, wanted) if at is not None]
    if len(table.series) != len(wanted) or (table.layout.has_header and len(order) < len(wanted)):
        return []
    if table.misfits:
        row, reason = min(table.misfits.items())
        raise InputError(f"row {table.row_numbers[row]} of what was pasted: {reason}")
    columns = []
    for index, at in enumerate(order if table.layout.has_header else range(len(wanted))):
        series, is_input = table.series[at], index < len(data.spans)
        texts = [series.text(row) for row in range(len(table))]
        if not (data.named_columns[index].categories if is_input else data.classes):
            column = data.named_columns[index] if is_input else Column(series.name)
            values = _read_numbers(table, series, column, "", []).of_rows.tolist()
            texts = [
                t if np.isnan(v) else number_text(v) for t, v in zip(texts, values, strict=True)
            ]
        columns.append(texts)
    return [
        (number, row) for number, *row in zip(table.row_numbers.tolist(), *columns, strict=True)
    ]


def _places(table: Table, data: Dataset, notes: list[Note]) -> list[int]:
    wanted, width = column_names(data), len(table.series)
    missing = [name for name in wanted if table.named(name) is None]
    if not table.layout.has_header and data.roles:
        places = _by_position(table, data)
        if len(places) < width:
            used = listed((str(at + 1) for at in places), len(places))
            notes.append(Note(f"Of its {width} columns, the inputs are taken to be: {used}."))
        return places
    if not missing:
        return [at for at in map(table.named, wanted) if at is not None]
    # Order can stand in for names only when one side has none, and nothing is left over.
    has_no_names = not table.layout.has_header or (not data.columns and missing == wanted)
    if has_no_names and width == len(wanted):
        return list(range(width))
    raise InputError(
        f"the network needs {counted(len(missing), 'column')} that the table lacks: "
        f"{', '.join(missing[:10])}. The table has: {', '.join(table.layout.names[:20])}"
    )


def _by_position(table: Table, data: Dataset) -> list[int]:
    """As the table that trained had them, or without its targets, or the inputs alone.

    Any of those may come after a row index.
    """
    wanted, width = column_names(data), len(table.series)
    every = [name for name, _ in data.roles]
    orders = [every, [name for name, role in data.roles if role != "target"], wanted]
    first = table.series[0].numbers
    if len(first) > 1 and first[0] in (0, 1) and (np.diff(first) == 1).all():
        orders += [["", *names] for names in orders]
    fitting = [
        [names.index(name) for name in wanted]
        for names in orders
        if len(names) == width and set(wanted) <= set(names)
    ]
    if not fitting:
        raise InputError(
            f"the table has no header and {counted(width, 'column')}; the network was trained on "
            f"{len(every)}, of which {len(wanted)} are inputs"
        )

    def misfit(places: list[int]) -> int:
        found = (_is_far(table.series[at].numbers, data, index) for index, at in enumerate(places))
        return sum(int(is_far.sum()) for is_far in found)

    return min(fitting, key=misfit)


def _is_far(values: Array, data: Dataset, index: int) -> Mask:
    """Further outside the examples' range than that range is wide."""
    low, high = (ends[data.spans[index].start] for ends in data.bounds)
    if data.named_columns[index].categories or len(data) < FEWEST_TO_JUDGE:
        return np.zeros(len(values), bool)
    return np.asarray((values < 2 * low - high) | (values > 2 * high - low))


def _read(
    table: Table, series: Series, data: Dataset, index: int, decimal: str, notes: list[Note]
) -> Values:
    column = data.named_columns[index]
    if column.categories:
        values = read_categories(series, column)
        if values.is_stray.sum() > 2 and np.isnan(values.of_rows).all():
            raise InputError(
                f'column "{series.name}" has "{series.text(int(values.is_stray.argmax()))[:30]}", '
                f"and none of the values known from training: {quoted(column.categories)}"
            )
        return values
    numbers, is_stray = _read_numbers(table, series, column, decimal, notes)
    has_per_cents = "%" in series.units
    if has_per_cents != (column.unit == "%") and len(data) and np.isfinite(numbers).any():
        # With the sign on one side only, 18.7 and 0.187 could both be meant.
        typical = abs(float(np.nanmedian(numbers))) or 1.0
        trained = float(np.abs(data.x[:, data.spans[index]]).mean()) or 1.0
        factor = 100.0 if has_per_cents else 0.01
        if abs(np.log10(typical * factor / trained)) < abs(np.log10(typical / trained)):
            numbers, side = numbers * factor, "the training rows" if has_per_cents else "its cells"
            text = f'In "{series.name}", {side} are taken for per cents without the sign.'
            notes.append(Note(text))
    return Values(numbers, is_stray)


def _read_numbers(
    table: Table, series: Series, column: Column, decimal: str, notes: list[Note]
) -> Values:
    mark, doubt = decimal_mark(table, series, decimal, column.decimal)
    if doubt:
        raise InputError(doubt)
    units = [unit for unit, _ in series.units.most_common() if unit]
    is_same = column.unit.lower() in map(str.lower, units)
    if units and column.unit and not is_same:
        raise InputError(
            f'column "{series.name}" is in {units[0]}, but the network was trained on {column.unit}'
        )
    unit = column.unit if is_same else usual_unit(series)
    if column.unit not in ("", "%") and not units:
        notes.append(Note(f'"{series.name}" has no unit, and is taken to be in {column.unit}.'))
    elif unit not in ("", "%") and not column.unit:
        notes.append(
            Note(f'"{series.name}" has the unit "{unit}"; the training rows named no unit.')
        )
    return read_numbers(series, column._replace(decimal=mark, unit=unit))
