"""Where in its rows a table begins, what its columns are called, and how it writes numbers."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from sandbox import limits
from sandbox.data.tables import cells
from sandbox.data.tables.source import Source
from sandbox.errors import InputError

SAMPLE_CELLS, MOST_TITLE_ROWS = 4000, 40


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    # Which cell of a row each name stands over.
    places: tuple[int, ...]
    has_header: bool
    # How many rows come before the first example.
    skipped: int
    styles: tuple[cells.Style, ...]
    # For a column whose numbers read two ways, a cell that shows it.
    doubts: tuple[str | None, ...]


def find_layout(
    source: Source, expected: Collection[str] = (), decimal: str | None = None
) -> Layout:
    """`expected` are names that the header may have; they settle which row it is."""
    filled = ((at, row) for at, row in enumerate(source.rows()) if any(map(str.strip, row)))
    sample = list(islice(filled, MOST_TITLE_ROWS))
    if not sample:
        raise InputError("the table is empty")
    widest = max(len(row) for _, row in sample)
    limits.require(widest, limits.UNITS, "columns")
    limits.require(widest * source.row_count, limits.CELLS, "cells")
    sample += islice(filled, SAMPLE_CELLS // widest)
    rows = [
        [cells.tidy(cell) for cell in row[:widest]] + [""] * (widest - len(row))
        for _, row in sample
    ]

    header, first = _find_header(rows, [at for at, _ in sample], {cells.plain(n) for n in expected})
    titles = rows[header] if header is not None else [""] * widest
    body = rows[first:]
    places = [
        at
        for at in range(widest)
        if titles[at]
        or 2 * sum(bool(row[at]) for row in body) > len(body)
        or (header is None and any(row[at] for row in body))
    ]
    units = [cells.common_unit([row[at] for row in body]) for at in places]
    marks = [
        cells.decimal_marks(row[at].removesuffix(unit) for row in body)
        for at, unit in zip(places, units, strict=True)
    ]
    usual = Counter(mark for mark, _ in marks if mark).most_common(1)
    agreed = decimal or (usual[0][0] if usual else None)
    # With nothing to go by, 1.234 is plainly a decimal except among semicolons; 1,234 never is.
    doubts = [
        cell if cell and not (mark or agreed) and ("," in cell or source.delimiter == ";") else None
        for mark, cell in marks
    ]
    return Layout(
        _distinct([titles[at] for at in places]),
        tuple(places),
        header is not None,
        sample[first - 1][0] + 1 if first else 0,
        tuple(map(cells.Style, (decimal or mark or agreed or "." for mark, _ in marks), units)),
        tuple(doubts),
    )


def _find_header(
    rows: list[list[str]], numbers: list[int], expected: set[str]
) -> tuple[int | None, int]:
    """The header's index among the rows, if there is one, and that of the first example."""
    top = rows[:MOST_TITLE_ROWS]
    matches = [len(expected & set(map(cells.plain, row))) for row in top]
    fullness = [sum(map(bool, row)) for row in rows]
    body = rows[len(rows) // 2 :]
    usual = sorted(fullness[len(rows) // 2 :])[len(body) // 2]
    # A row index, as pandas writes it, has no title of its own.
    full = [at for at in range(len(top)) if fullness[at] >= max(usual - 1, min(usual, 2))] or [0]
    if named := [at for at in full if matches[at]]:
        header = max(named, key=matches.__getitem__)
        return header, header + 1

    columns = list(zip(*body[-20:], strict=True))
    numeric = [
        at
        for at, column in enumerate(columns)
        if 2 * sum(map(cells.could_be_number, column)) > sum(map(bool, column))
    ]

    def is_example(row: list[str]) -> bool:
        if numeric:
            said = [row[at] for at in numeric if not cells.is_missing(row[at])]
            return bool(said) and all(map(cells.could_be_number, said))
        # Among words, titles are the ones that do not come again.
        again = [
            sum(cells.plain(other[at]) == cells.plain(cell) for other in rows) > 1
            for at, cell in enumerate(row)
            if cell
        ]
        return 2 * sum(again) > len(again)

    first = next(
        (at for at in range(len(top)) if is_example(rows[at]) and 2 * fullness[at] > usual),
        len(top),
    )
    above = [at for at in full if at < first]
    if not above:
        return None, first if first < len(top) else 0
    # Notes are set off by a blank line; a row of units comes after the names.
    set_off = [at for at in above if at and numbers[at] > numbers[at - 1] + 1]
    best = max(fullness[at] for at in above)
    header = next(at for at in [*set_off[-1:], *above] if fullness[at] == best)
    return header, header + 1


def _distinct(titles: list[str]) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for position, title in enumerate(titles, start=1):
        name, copy = title or f"column {position}", 1
        while cells.plain(name) in names:
            copy += 1
            name = f"{title or 'column'} ({copy})"
        names[cells.plain(name)] = name
    return tuple(names.values())
