"""Where in its rows a table begins, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import islice, takewhile
from typing import NamedTuple

from sandbox import limits
from sandbox.data.tables import cells
from sandbox.data.tables.notes import Note
from sandbox.data.tables.source import Source
from sandbox.errors import InputError

SAMPLE_CELLS, MOST_TITLE_ROWS = 4000, 40
Rows = list[list[str]]


class Layout(NamedTuple):
    # Over each cell of a row, as the header has them; empty where it has none.
    titles: tuple[str, ...]
    # The cells of a row that are columns, and a different name for each.
    places: tuple[int, ...]
    names: tuple[str, ...]
    # How many rows come before the first example.
    skipped: int
    notes: tuple[Note, ...]

    @property
    def has_header(self) -> bool:
        return any(self.titles)


def find_layout(
    source: Source, expected: Collection[str] = (), header: bool | None = None
) -> Layout:
    """`expected` are names that the header may have; they settle which row it is."""
    filled = ((at, row) for at, row in enumerate(source.rows(), 1) if any(map(str.strip, row)))
    sample = list(islice(filled, MOST_TITLE_ROWS))
    if not sample:
        raise InputError("the table is empty")
    widest = max(len(row) for _, row in sample)
    limits.require(widest, limits.UNITS, "columns")
    limits.require(widest * source.row_count, limits.CELLS, "cells")
    sample += islice(filled, SAMPLE_CELLS // widest)
    numbers = [number for number, _ in sample]
    rows = [[*map(cells.tidy, row[:widest]), *[""] * (widest - len(row))] for _, row in sample]

    known = {cells.plain(name) for name in expected if not cells.is_number(name)}
    first, is_header, is_sure = (0, True, True) if source.has_header else _top(rows, numbers, known)
    notes, row = [], f"Row {numbers[first]}"
    if header is None and not is_sure:
        what, other = ("the header", "no") if is_header else ("an example, not a header", "yes")
        notes.append(Note(f"{row} is taken for {what}.", f"--header {other}"))
    if first:
        notes.append(Note(f"{row} begins the table; what is above it is skipped."))
    is_header = is_header if header is None or source.has_header else header

    body = rows[first + 1 :] if is_header else rows[first:]
    titles = rows[first] if is_header else [""] * widest
    if is_header and _has_row_names([row for _, row in sample[first:]], body):
        titles = ["", *titles[:-1]]
    # A column without a title has to be well filled, or it is a remark in the margin.
    least = len(body) / 2 if is_header else 0
    last = _usual_width(body) if source.separator and not is_header else widest
    places = [
        at
        for at in range(widest)
        if titles[at] or (at < last and sum(bool(row[at]) for row in body) > least)
    ]
    return Layout(
        tuple(titles[: places[-1] + 1]),
        tuple(places),
        _distinct([titles[at] for at in places]),
        numbers[first] if is_header else numbers[first] - 1,
        tuple(notes),
    )


def _top(rows: Rows, numbers: list[int], expected: set[str]) -> tuple[int, bool, bool]:
    """The index of the table's first row, whether that is a header, and whether that is plain."""
    top, body = rows[:MOST_TITLE_ROWS], rows[len(rows) // 2 :]
    fullness = [sum(map(bool, row)) for row in rows]
    usual = sorted(fullness[len(rows) // 2 :])[len(body) // 2]
    # A row index, as pandas writes it, has no title of its own.
    full = [at for at in range(len(top)) if fullness[at] >= max(usual - 1, min(usual, 2))] or [0]
    matches = {at: len(expected & set(map(cells.plain, top[at]))) for at in full}
    width = _usual_width(body)
    if any(matches.values()):
        return max(full, key=lambda at: (matches[at], -abs(_width(top[at]) - width))), True, True

    below = [row[0] for row in rows[1:]]
    if not top[0][0] and all(top[0][1:width]) and all(below) and len(set(below)) == len(below) > 2:
        # Only a header leaves the corner over a row index blank.
        return 0, True, not all(map(cells.is_number, top[0][1:width]))

    columns = list(zip(*body[-20:], strict=True))
    numeric = [
        at
        for at, column in enumerate(columns)
        if 2 * sum(map(cells.is_number, column)) > sum(not cells.is_missing(c) for c in column)
    ]

    def is_example(row: list[str]) -> bool:
        said = [row[at] for at in numeric if not cells.is_missing(row[at])]
        if said and all(map(cells.is_number, said)):
            return True
        # Otherwise, titles are the cells that do not come again below.
        again = [
            cells.is_number(cell) or sum(other[at].lower() == cell.lower() for other in rows) > 1
            for at, cell in enumerate(row)
            if cell and not cells.is_missing(cell)
        ]
        return 2 * sum(again) > len(again)

    first = next(
        (at for at in range(len(top)) if is_example(rows[at]) and 2 * fullness[at] > usual),
        len(top),
    )
    if not (above := [at for at in full if at < first]):
        # A first example may have many gaps.
        while 0 < first < len(top) and fullness[first - 1] > 1 and is_example(rows[first - 1]):
            first -= 1
        first %= len(top)
        return first, _is_numbered(rows[first], rows[first + 1 :]), False
    # A sentence split at its spaces can be wider than the table.
    above = [at for at in above if _width(top[at]) <= width] or above
    # Notes are set off by a blank line; a row of units comes after the names.
    set_off = [at for at in above if at and numbers[at] > numbers[at - 1] + 1]
    # A row of group names repeats them.
    variety = {at: len(set(top[at]) - {""}) for at in above}
    header = max([*set_off[-1:], *above], key=variety.__getitem__)
    return header, True, bool(numeric)


def _is_numbered(row: list[str], body: Rows) -> bool:
    """Whether it counts 0, 1, 2 or 1, 2, 3 over columns that hold something else; or years."""
    years = [int(cell) for cell in row if re.fullmatch(r"(19|20)\d\d", cell)]
    if len(years) == sum(map(cells.is_number, row)) > 2 and years == sorted(set(years)):
        return True
    # pandas numbers the columns that came from an array, and named ones may follow.
    titles = list(takewhile(str.isdecimal, filter(None, row)))
    names = [(at, cell) for at, cell in enumerate(row) if cell][len(titles) :]
    if any(cells.is_number(cell) or any(r[at] == cell for r in body) for at, cell in names):
        return False
    if not any(titles == [str(n + start) for n in range(len(titles))] for start in (0, 1)):
        return False
    columns = (column for title, *column in zip(row, *body, strict=True) if title)
    differs = any(column and not any(map(str.isdecimal, column)) for column in columns)
    return (len(titles) > 4 and len(body) > 2) or (differs and len(titles) > 1)


def _has_row_names(as_written: Rows, body: Rows) -> bool:
    """R writes a name before each row, and no title over those names."""
    header, names = as_written[0], [row[0] for row in body]
    is_short = len(header) + 1 == len(as_written[-1]) and _width(header) + 1 == _usual_width(body)
    has_fractions = any(cells.parse(name).value % 1 > 0 for name in names)
    return is_short and len(set(names)) == len(names) > 1 and not has_fractions


def _width(row: list[str]) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)


def _usual_width(rows: Rows) -> int:
    """The greatest that a good part of the rows have; the last cell may often be a gap."""
    widths = Counter(map(_width, rows))
    return max((width for width in widths if 4 * widths[width] >= max(widths.values())), default=0)


def _distinct(titles: list[str]) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for position, title in enumerate(titles, start=1):
        name, copy = title or f"column {position}", 1
        while name in names:
            copy += 1
            name = f"{title or 'column'} ({copy})"
        names[name] = name
    return tuple(names)
