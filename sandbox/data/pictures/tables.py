"""A table with a row for each picture: its pixels, and its label before or after them."""

import math
from dataclasses import replace

import numpy as np

from sandbox.arrays import Mask
from sandbox.data.dataset import Dataset
from sandbox.data.kinds import Pictures
from sandbox.data.pictures.examples import Greys, labelled
from sandbox.data.tables import cells
from sandbox.data.tables.table import Series, Table
from sandbox.errors import InputError
from sandbox.notation import counted, significant

FEWEST_PIXELS, FEWEST_NUMBERED, SAMPLE_ROWS = 64, 12, 500
# How much more a pixel goes with the one under it than with one half a row further on.
LEAST_CORRELATION = 0.15
# What full ink usually is.
BRIGHTEST = (1, 16, 255)


def noticed_size(table: Table) -> tuple[int, int] | None:
    """Its pictures' width and height, if it looks like a table of square ones."""
    side = math.isqrt(count := len(_places(table)) - 1)
    if count < FEWEST_PIXELS or side**2 != count:
        return None
    label = label_place(table)
    rows = slice(None, None, max(1, len(table) // SAMPLE_ROWS))
    x = np.array([each.numbers[rows] for each in _pixels(table, label)]).T
    x = x[np.isfinite(x).all(axis=1)]
    if len(x) < 2 or x.min() < 0 or x.max() > BRIGHTEST[-1]:
        return None
    # Thin lines hardly go together at all, but they are full ink on blank paper.
    are_lines = x.max() == BRIGHTEST[-1] and np.mean(x == 0) > 0.5
    x = x - x.mean(axis=0)
    under, far = (np.vdot(x[:, lag:], x[:, :-lag]) for lag in (side, side + side // 2))
    return (side, side) if are_lines or under - far > LEAST_CORRELATION * np.vdot(x, x) else None


def label_place(table: Table) -> int:
    """First or last. A corner pixel is much like its neighbour, and a label is not."""
    first, second, *_ = table.series[(start := _places(table).start) :]
    *_, before_last, last = table.series
    return (
        start if _oddness(first, second) >= _oddness(last, before_last) else len(table.series) - 1
    )


def from_table(
    table: Table, size: tuple[int, int], label: int | None, share: float | None, seed: int
) -> tuple[Dataset, list[str]]:
    """`size` is a width and a height, and `label` a column."""
    (width, height), notes = size, list(map(str, table.notes))
    if len(_places(table)) != width * height + 1:
        raise InputError(
            f"pictures of {width} × {height} need {width * height:,} columns and a label, and "
            f"it has {len(table.series):,}"
        )
    if label is None:
        label = label_place(table)
        notes.append(
            f"The label is taken to be the {'last' if label > 1 else 'first'} column. To "
            "overrule: --target COLUMN"
        )
    pixels = _pixels(table, label)
    notes += ["Left out the column that numbers the rows."] * _places(table).start
    spellings, labels = table.series[label].spellings(table.decimal or ".")
    kept = _whole_rows(table, pixels) & ~np.array(list(map(cells.is_missing, spellings)))[labels]
    notes += _left_out(table, kept)
    most = max(float(each.numbers[kept].max()) for each in pixels)
    kind = Pictures(height, width, brightest=next((b for b in BRIGHTEST if b >= most), most))
    used, labels = np.unique(labels[kept], return_inverse=True)
    classes = tuple(spellings[at] for at in used)
    return labelled(_greys(pixels, kept, kind), labels, classes, kind, share, seed), notes


def matched_pictures(table: Table, kind: Pictures) -> tuple[Greys, Mask, list[str]]:
    """For a network that has been trained: the pictures of the rows that can be read."""
    count, pixels = kind.height * kind.width, _pixels(table, None)
    if len(pixels) == count + 1:
        pixels = _pixels(table, label_place(table))
    if len(pixels) != count:
        raise InputError(
            f"the network takes {kind.describe(count)}, which is {count:,} columns, and the "
            f"table has {len(pixels):,}"
        )
    kept = _whole_rows(table, pixels)
    notes = [*map(str, table.notes), *_left_out(table, kept)]
    most = max(float(each.numbers[kept].max()) for each in pixels)
    if most > kind.brightest or 0 < most <= 1 < kind.brightest:
        kind = replace(kind, brightest=next((b for b in BRIGHTEST if b >= most), most))
        notes.append(f"Full ink is taken to be {significant(kind.brightest)} in this table.")
    return _greys(pixels, kept, kind), kept, notes


def _places(table: Table) -> range:
    """Its columns, but for a first one that only numbers the rows."""
    is_count = len(table) >= FEWEST_NUMBERED and (np.diff(table.series[0].numbers) > 0).all()
    return range(int(is_count), len(table.series))


def _pixels(table: Table, label: int | None) -> list[Series]:
    return [table.series[at] for at in _places(table) if at != label]


def _oddness(end: Series, neighbour: Series) -> float:
    if end.is_number.mean() < 0.5:
        return math.inf
    _, counts = np.unique(end.numbers, return_counts=True)
    is_whole = np.mean(end.numbers == np.round(end.numbers)) > 0.9
    if not is_whole or len(counts) < 2 or len(counts) > max(len(end.numbers) / 3, 12):
        return 0.0
    apart = np.nanmean(np.abs(end.numbers - np.nan_to_num(neighbour.numbers))) / np.nanstd(
        end.numbers
    )
    return float(apart * (1 - counts.max() / counts.sum()))


def _whole_rows(table: Table, pixels: list[Series]) -> Mask:
    kept = np.ones(len(table), bool)
    kept[list(table.misfits)] = False
    for each in pixels:
        kept &= each.numbers >= 0
    return kept


def _left_out(table: Table, kept: Mask) -> list[str]:
    named = table.name_rows(
        ~kept, lambda row: table.misfits.get(row, "it has a gap, a word or a negative pixel")
    )
    if not kept.any():
        raise InputError(f"no row can be used ({named})")
    return [f"Left out {counted(int((~kept).sum()), 'row')} ({named})."] * (not kept.all())


def _greys(pixels: list[Series], kept: Mask, kind: Pictures) -> Greys:
    greys = np.empty((int(kept.sum()), len(pixels)), np.uint8)
    for at, each in enumerate(pixels):
        greys[:, at] = np.rint(each.numbers[kept] * (255 / kind.brightest))
    return greys
