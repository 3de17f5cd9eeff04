"""Which columns of a table are the target and the inputs, and the dataset that they make."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sandbox import limits
from sandbox.arrays import Array, Indexes, Mask
from sandbox.data.dataset import Column, Dataset, are_class_numbers, split
from sandbox.data.tables import cells
from sandbox.data.tables.table import Series, Table
from sandbox.errors import InputError
from sandbox.notation import counted

TARGET_NAMES = ("target", "label", "class", "outcome", "species")
IDENTIFIER = re.compile(r"(?i:(.*[ _.-])?id|index|idx|row|no\.?|nr\.?|#|unnamed.*)|.*[a-z]I[dD]")
MOST_CATEGORIES = 50
# Fewer rows than this are too few to hold any out, or to tell an identifier by its values.
FEWEST_TO_JUDGE = 10
HELD_OUT_SHARE = 0.25
MOST_NAMED_ROWS = 10


@dataclass(frozen=True)
class Choice:
    target: int
    inputs: tuple[int, ...]
    as_classes: bool


def propose(table: Table, target: int | None = None) -> Choice:
    if len(table.series) < 2:
        raise InputError(
            "found one column; separate inputs and target by commas, semicolons or tabs"
        )
    if target is None:
        named = [
            at for at, series in enumerate(table.series) if cells.plain(series.name) in TARGET_NAMES
        ]
        usable = [at for at, series in enumerate(table.series) if not why_left_out(series)]
        target = (named or usable or [len(table.series) - 1])[-1]
    others = [at for at in range(len(table.series)) if at != target]
    inputs = [at for at in others if not why_left_out(table.series[at])]
    # A lone column that counts 1, 2, 3 is what a curve is drawn over.
    inputs = inputs or [at for at in others if table.series[at].is_numeric]
    return Choice(target, tuple(inputs), looks_like_classes(table.series[target]))


def looks_like_classes(series: Series) -> bool:
    return not series.is_numeric or are_class_numbers(series.numbers[series.is_number])


def why_left_out(series: Series) -> str:
    """Why a column would do no good as an input, if it would not."""
    count, present = len(series.numbers), int(np.count_nonzero(series.is_present))
    if 2 * present <= count:
        return "mostly empty"
    if not series.is_numeric:
        distinct = len(series.words) - 1 + len(np.unique(series.numbers[series.is_number]))
        if distinct > MOST_CATEGORIES or (count >= FEWEST_TO_JUDGE and 2 * distinct > present):
            return "too many different words"
        return "constant" if distinct == 1 < count else ""
    numbers = series.numbers[series.is_number]
    if numbers.min() == numbers.max():
        return "constant" if count > 1 else ""
    if (numbers != np.round(numbers)).any():
        return ""
    if IDENTIFIER.fullmatch(series.name) and 2 * len(np.unique(numbers)) > count:
        return "an identifier"
    counts_rows = np.ptp(numbers) < count and len(np.unique(numbers)) == len(numbers)
    return "an identifier" if counts_rows and count >= FEWEST_TO_JUDGE else ""


def make_dataset(
    table: Table, choice: Choice, share: float | None = None, seed: int = 0
) -> tuple[Dataset, list[str]]:
    """Also gives a note on any rows that were left out."""
    target, inputs = table.series[choice.target], [table.series[at] for at in choice.inputs]
    if not inputs:
        raise InputError("no column is left to be an input")
    if choice.target in choice.inputs:
        raise InputError(f'column "{target.name}" cannot be both the target and an input')
    if not (choice.as_classes or target.is_numeric):
        raise InputError(f'column "{target.name}" holds words, so it can only be classes')
    kept, notes = usable_rows(table, [(series, series.is_numeric) for series in (*inputs, target)])
    columns, indexes = [], []
    for series in inputs:
        categories, of_rows = ((), None) if series.is_numeric else _categories(series, kept)
        columns.append(Column(series.name, categories))
        indexes.append(of_rows)
    width = sum(len(column.names) for column in columns)
    limits.require(width, limits.UNITS, "inputs")
    limits.require(width * int(kept.sum()), limits.CELLS, "cells")
    x = np.column_stack(
        [
            series.numbers[kept]
            if of_rows is None
            else of_rows[:, None] == np.arange(len(column.categories))
            for series, column, of_rows in zip(inputs, columns, indexes, strict=True)
        ]
    ).astype(float, copy=False)

    classes, y = _classes(target, kept) if choice.as_classes else ((), target.numbers[kept])
    data = Dataset(
        x, y[:, None], np.zeros(len(x), bool), classes, None, tuple(columns), (target.name,)
    )
    if share is None:
        share = HELD_OUT_SHARE if len(data) >= FEWEST_TO_JUDGE else 0
    return split(data, share, seed), notes


def column_notes(table: Table, choice: Choice) -> list[str]:
    unused = (s for at, s in enumerate(table.series) if at not in (choice.target, *choice.inputs))
    reasons = ((series.name, why_left_out(series)) for series in unused)
    return [f'Left out column "{name}": {reason}.' for name, reason in reasons if reason]


def usable_rows(
    table: Table, used: Sequence[tuple[Series, bool]], fate: str = "Left out"
) -> tuple[Mask, list[str]]:
    """The rows that have all the columns, each a number if it has to be; and a note on the rest."""
    fits = [series.is_number if as_number else series.is_present for series, as_number in used]
    for series, as_number in used:
        if as_number:
            series.require_certain()
    kept = np.logical_and.reduce(fits)
    kept[list(table.misfits)] = False

    def reason(row: int) -> str:
        if row in table.misfits:
            return table.misfits[row]
        series = next(series for (series, _), fit in zip(used, fits, strict=True) if not fit[row])
        text = series.text(row)
        return f'"{series.name}" is ' + (f'"{text[:30]}", not a number' if text else "missing")

    lost = np.flatnonzero(~kept)
    named = named_rows(table, lost, reason)
    if not kept.any():
        raise InputError(f"no row can be used ({named})")
    note = f"{fate} {counted(len(lost), 'row')} of {len(table):,} ({named})."
    return kept, [note] if len(lost) else []


def named_rows(table: Table, rows: Indexes, reason: Callable[[int], str]) -> str:
    named = "; ".join(
        f"row {table.row_numbers[row]}: {reason(row)}" for row in rows[:MOST_NAMED_ROWS].tolist()
    )
    rest = len(rows) - MOST_NAMED_ROWS
    return f"{named}; and {rest:,} more" if rest > 0 else named


def _categories(series: Series, kept: Mask) -> tuple[tuple[str, ...], Array]:
    names, of_rows = series.categories
    occurring, indexes = np.unique(of_rows[kept], return_inverse=True)
    return tuple(names[index] for index in occurring), indexes.astype(float)


def _classes(target: Series, kept: Mask) -> tuple[tuple[str, ...], Array]:
    classes, y = _categories(target, kept)
    if classes in (("0",), ("1",)):
        return ("0", "1"), target.numbers[kept]
    if not 2 <= len(classes) <= limits.CLASSES:
        raise InputError(
            f'column "{target.name}" has {counted(len(classes), "different value")}; '
            f"classes must number from 2 to {limits.CLASSES}"
        )
    return classes, y
