"""The dataset that a table makes. Only a row without a target is left out; gaps are filled."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from sandbox import limits
from sandbox.arrays import Array, Mask
from sandbox.data.dataset import Column, Dataset, split
from sandbox.data.tables import cells
from sandbox.data.tables.columns import Reading, category_finder, understand
from sandbox.data.tables.notes import Note, listed
from sandbox.data.tables.roles import FEWEST_TO_JUDGE, Plan, is_one_hot, is_zeros_and_ones
from sandbox.errors import InputError
from sandbox.notation import counted, significant

HELD_OUT_SHARE = 0.25
MISSING_CATEGORY = "missing"
MOST_REMEMBERED = 100


def make_dataset(
    plan: Plan, share: float | None = None, seed: int = 0
) -> tuple[Dataset, list[Note]]:
    """With notes on what was guessed, left out and filled."""
    names = plan.table.layout.names
    if not (plan.inputs and plan.targets):
        raise InputError(f"no column is left to be {'an input' if plan.targets else 'the target'}")
    if len(plan.targets) == 1 and plan.targets[0] in plan.inputs:
        raise InputError(
            f'column "{names[plan.targets[0]]}" cannot be both the target and an input'
        )
    for at in (*plan.inputs, *plan.targets):
        if doubt := plan.readings[at].doubt:
            raise InputError(doubt)
    targets, notes = [_target(plan, at) for at in plan.targets], list(plan.guesses)
    kept = _rows_with_targets(plan, targets, notes)
    classes, y = tuple[str, ...](), np.column_stack([each.values[kept] for each in targets])
    if plan.as_classes:
        classes, y = _classes(targets, y, plan.is_truth_table)

    if share is None and plan.is_truth_table and len(y) >= FEWEST_TO_JUDGE:
        notes.append(Note("Nothing is held out of a truth table.", "--held-out SHARE"))
    if share is None:
        share = 0 if plan.is_truth_table or len(y) < FEWEST_TO_JUDGE else HELD_OUT_SHARE
    data = split(Dataset(np.empty((len(y), 0)), y, np.zeros(len(y), bool), classes), share, seed)

    columns = [_filled(plan, at, kept, data.held_out) for at in plan.inputs]
    values = [
        _values(plan.readings[at], column)[kept]
        for at, column in zip(plan.inputs, columns, strict=True)
    ]
    limits.require(width := sum(len(column.names) for column in columns), limits.UNITS, "inputs")
    limits.require(width * len(y), limits.CELLS, "cells")
    notes += [note for at in plan.inputs for note in _strays(plan, at, kept)]
    if filled := gaps_filled(columns, values):
        notes.append(Note(filled, "--column COLUMN fill=VALUE"))

    roles = dict.fromkeys(names, "unused") | {names[at]: "target" for at in plan.targets}
    roles |= {names[at]: "input" for at in plan.inputs}
    target_names = [target.column.name for target in targets]
    data = replace(
        data,
        x=input_rows(columns, values, [column.gap() for column in columns]),
        columns=tuple(columns),
        target_names=(" / ".join(target_names),) if classes else tuple(target_names),
        roles=tuple(roles.items()),
    )
    return data, notes


def input_rows(columns: Sequence[Column], values: Sequence[Array], gaps: Sequence[Array]) -> Array:
    """`gaps` has, for each column, the inputs that a gap stands for."""
    parts = []
    for column, of_rows, gap in zip(columns, values, gaps, strict=True):
        part = of_rows[None]
        if column.categories:
            part = part == np.arange(len(column.categories))[:, None]
        is_gap = np.isnan(of_rows)
        parts.append(np.where(is_gap, gap[:, None], part) if is_gap.any() else part)
    return np.ascontiguousarray(np.concatenate(parts, dtype=float).T)


def gaps_filled(columns: Sequence[Column], values: Sequence[Array]) -> str:
    def filling(column: Column) -> str:
        if column.fill is None:
            return "the training rows' mix" if column.categories else "the training rows' median"
        return f'"{column.fill}"' if isinstance(column.fill, str) else significant(column.fill, 4)

    counts = {c: n for c, v in zip(columns, values, strict=True) if (n := int(np.isnan(v).sum()))}
    each = (
        f'{count:,} in "{column.name}" with {filling(column)}' for column, count in counts.items()
    )
    return (
        f"Filled {counted(sum(counts.values()), 'gap')}: {listed(each, len(counts))}."
        if counts
        else ""
    )


def _target(plan: Plan, at: int) -> Reading:
    reading, as_labels = plan.readings[at], plan.as_classes and len(plan.targets) == 1
    if reading.is_numeric != as_labels or (len(plan.targets) > 1 and is_zeros_and_ones(reading)):
        return reading
    series = plan.table.series[at]
    if not as_labels and series.units.total() < reading.present.size / 2:
        why = "one of several targets" if len(plan.targets) > 1 else "a regression's target"
        raise InputError(f'column "{series.name}" holds words, so it cannot be {why}')
    settings = structs.replace(plan.wishes.of_column(at), kind="words" if as_labels else "number")
    again = understand(plan.table, series, settings, plan.wishes.decimal)
    # A slip among numbered classes is not a class of its own.
    return replace(again, values=np.where(reading.is_stray, np.nan, again.values))


def _rows_with_targets(plan: Plan, targets: Sequence[Reading], notes: list[Note]) -> Mask:
    table = plan.table
    lost = np.logical_or.reduce([np.isnan(target.values) for target in targets])
    lost[list(table.misfits)] = True

    def reason(row: int) -> str:
        if row in table.misfits:
            return table.misfits[row]
        at = next(
            at for at, t in zip(plan.targets, targets, strict=True) if np.isnan(t.values[row])
        )
        series = table.series[at]
        text = series.text(row)
        return f'"{series.name}" is ' + ("missing" if cells.is_missing(text) else f'"{text[:30]}"')

    if lost.all():
        raise InputError(f"no row can be used ({table.name_rows(lost, reason)})")
    if count := int(lost.sum()):
        named = table.name_rows(lost, reason)
        notes.append(Note(f"Left out {counted(count, 'row')} of {len(table):,} ({named})."))
    kept: Mask = ~lost
    return kept


def _strays(plan: Plan, at: int, kept: Mask) -> list[Note]:
    reading, series = plan.readings[at], plan.table.series[at]
    if not (strays := reading.is_stray & kept).any():
        return []
    named = plan.table.name_rows(strays, lambda row: f'"{series.text(row)[:30]}"')
    what = "none of its categories"
    if reading.is_numeric:
        what = f"no number in {reading.column.unit}" if reading.column.unit else "no number"
    text = f'In "{series.name}", what is {what} counts as a gap ({named}).'
    return [Note(text, f'--column "{series.name}" kind=words')]


def _classes(
    targets: Sequence[Reading], y: Array, is_truth_table: bool
) -> tuple[tuple[str, ...], Array]:
    column = targets[0].column
    if len(targets) > 1:
        if not is_one_hot(targets):
            raise InputError("several targets are classes only if each row has a 1 in just one")
        names = tuple(each.column.name.removeprefix("column ") for each in targets)
        return names, y.argmax(axis=1)[:, None].astype(float)
    occurring, labels = np.unique(y[:, 0], return_inverse=True)
    classes = tuple(column.categories[int(at)] for at in occurring)
    if classes in (("0",), ("1",)):
        return ("0", "1"), np.full_like(y, int(classes[0]))
    if FEWEST_TO_JUDGE <= len(y) == len(classes) and not is_truth_table:
        raise InputError(
            f'column "{column.name}" has another value in every row, such as "{classes[0][:30]}", '
            "so it cannot be classes"
        )
    if not 2 <= len(classes) <= limits.CLASSES:
        raise InputError(
            f'column "{column.name}" has {counted(len(classes), "different value")}; '
            f"classes must number from 2 to {limits.CLASSES}"
        )
    return classes, labels[:, None].astype(float)


def _filled(plan: Plan, at: int, kept: Mask, held_out: Mask) -> Column:
    """With what fills its gaps, and only the categories that its rows have."""
    reading, settings = plan.readings[at], plan.wishes.of_column(at)
    column, values, fill = reading.column, reading.values[kept], settings.fill
    is_gap = np.isnan(values)
    if reading.is_numeric:
        known = values[~is_gap & ~held_out]
        if fill is None and not len(known):
            raise InputError(f'column "{column.name}" has no number in any training row')
        if isinstance(fill, str):
            cell = cells.parse(fill)
            fill = cell.value / 100 if cell.text == "%" else cell.value
        if fill is not None and not np.isfinite(fill):
            raise InputError(f'column "{column.name}": its gaps must be filled with a number')
        # What was a gap in training is one in predictions too.
        series, strays = plan.table.series[at], np.flatnonzero(reading.is_stray)[:MOST_REMEMBERED]
        missing = tuple(dict.fromkeys([*column.missing, *map(series.text, strays.tolist())]))
        return column._replace(
            fill=float(np.median(known) if fill is None else fill), missing=missing
        )
    occurring = tuple(column.categories[int(index)] for index in np.unique(values[~is_gap]))
    categories = settings.categories or occurring
    if fill is None and not is_gap.any():
        return column._replace(categories=categories)
    word = MISSING_CATEGORY if fill is None else fill if isinstance(fill, str) else f"{fill:g}"
    if (index := category_finder(categories)(word)) is None:
        return column._replace(categories=(*categories, word), fill=word)
    return column._replace(categories=categories, fill=categories[index])


def _values(reading: Reading, column: Column) -> Array:
    """Indexes into the final categories."""
    if reading.is_numeric:
        return reading.values
    places = {name: at for at, name in enumerate(column.categories)}
    moved = np.array([*(places.get(name, np.nan) for name in reading.column.categories), np.nan])
    return moved[np.nan_to_num(reading.values, nan=-1).astype(np.intp)]
