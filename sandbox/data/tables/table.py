"""A whole table as typed columns, read a piece at a time so that memory holds few strings."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from sandbox.arrays import Array, Indexes, Mask
from sandbox.data.tables import cells
from sandbox.data.tables.layout import Layout, find_layout
from sandbox.data.tables.source import Source
from sandbox.errors import InputError, unknown
from sandbox.notation import number_text
from sandbox.work import Work

PIECE_CELLS = 20_000
TOTALS = {"total", "totals", "grand total", "sum", "mean", "average", "summe", "gesamt"}
MISSING = 0


@dataclass(frozen=True, eq=False)
class Series:
    """One column. Where a cell is no number, `numbers` has NaN and `codes` says what it is."""

    name: str
    numbers: Array
    # For those cells only, in order: an index into `words`, whose first stands for "missing".
    codes: Indexes
    words: tuple[str, ...]
    doubt: str | None

    @cached_property
    def is_number(self) -> Mask:
        return ~np.isnan(self.numbers)

    @cached_property
    def is_present(self) -> Mask:
        present = self.is_number.copy()
        present[~self.is_number] = self.codes != MISSING
        return present

    @property
    def is_numeric(self) -> bool:
        return bool(2 * np.count_nonzero(self.is_number) > np.count_nonzero(self.is_present))

    @cached_property
    def categories(self) -> tuple[tuple[str, ...], Indexes]:
        """The different values in order, numbers first, and each row's; −1 where it is missing."""
        numbers, of_numbers = np.unique(self.numbers[self.is_number], return_inverse=True)
        order = sorted(range(1, len(self.words)), key=lambda code: _natural(self.words[code]))
        rank = np.full(len(self.words), -1)
        rank[order] = np.arange(len(order)) + len(numbers)
        indexes = np.empty(len(self.numbers), np.intp)
        indexes[self.is_number], indexes[~self.is_number] = of_numbers, rank[self.codes]
        return (*map(number_text, numbers.tolist()), *(self.words[c] for c in order)), indexes

    def text(self, row: int) -> str:
        if self.is_number[row]:
            return number_text(float(self.numbers[row]))
        return self.words[int(self.codes[np.count_nonzero(~self.is_number[:row])])]

    def require_certain(self) -> None:
        if self.doubt:
            raise InputError(
                f'column "{self.name}": "{self.doubt}" could be a decimal or be in the thousands; '
                "say whether the decimal mark is a point or a comma"
            )


@dataclass(frozen=True, eq=False)
class Table:
    source: Source
    layout: Layout
    series: tuple[Series, ...]
    # The number that a spreadsheet would give each row.
    row_numbers: Indexes
    # Rows that are no example whatever columns are used, each with the reason.
    misfits: dict[int, str]

    def __len__(self) -> int:
        return len(self.row_numbers)

    def find(self, name: str) -> int:
        """By name, in any letter case; in a table without a header, also by number from 1."""
        names = [cells.plain(each) for each in self.layout.names]
        for spelling in (cells.plain(name), f"column {name.strip()}"):
            if spelling in names:
                return names.index(spelling)
        raise InputError(unknown(name, self.layout.names, "column"))


def read_table(
    source: Source, expected: Collection[str] = (), decimal: str | None = None
) -> Work[Table]:
    """Gives the share that is done after each piece."""
    layout = find_layout(source, expected, decimal)
    builders = [_Builder(style) for style in layout.styles]
    width = layout.places[-1] + 1
    row_numbers: list[int] = []
    misfits: dict[int, str] = {}
    rows, last = body(source, layout), [""]
    while piece := list(islice(rows, max(1, PIECE_CELLS // width))):
        for at, (_, row) in enumerate(piece):
            if len(row) != width:
                if any(map(str.strip, row[width:])):
                    misfits[len(row_numbers) + at] = f"it has more cells than the {width} columns"
                row[:] = row[:width] + [""] * (width - len(row))
        columns = list(zip(*(row for _, row in piece), strict=True))
        for builder, place in zip(builders, layout.places, strict=True):
            builder.add(columns[place])
        row_numbers += (number for number, _ in piece)
        last = piece[-1][1]
        yield row_numbers[-1] / source.row_count
    if not row_numbers:
        raise InputError("the table has no rows under its header")
    word = cells.plain(next(filter(str.strip, last))).rstrip(":")
    if word in TOTALS and not any(builder.count(word) > 1 for builder in builders):
        misfits[len(row_numbers) - 1] = f'it is a row of totals ("{word}")'
        for builder in builders:
            builder.blank_last()
    series = tuple(map(_Builder.finish, builders, layout.names, layout.doubts))
    return Table(source, layout, series, np.array(row_numbers), misfits)


def body(source: Source, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """The rows under the header that are not blank, each with its number."""
    for number, row in islice(enumerate(source.rows(), start=1), layout.skipped, None):
        if row and (row[0].strip() or any(map(str.strip, row))):
            yield number, row


class _Builder:
    def __init__(self, style: cells.Style) -> None:
        self._style, self._decimal = style, style.decimal
        self._numbers: list[Array] = []
        self._codes: list[int] = []
        # Every spelling of a word, and every word, in the order met.
        self._spellings: dict[str, int] = {}
        self._uses: Counter[str] = Counter()
        self._words = {"": MISSING}

    def add(self, column: Sequence[str]) -> None:
        joined = "\0".join(column)
        with suppress(ValueError):
            # Nearly every piece of a numeric column is plain, and goes through in one call.
            if "_" not in joined and (self._decimal == "." or "." not in joined):
                plain = column if self._decimal == "." else joined.replace(",", ".").split("\0")
                if np.isfinite(numbers := np.fromiter(map(float, plain), float, len(column))).all():
                    self._numbers.append(numbers)
                    return
        values = {cell: self._read(cell) for cell in dict.fromkeys(column)}
        self._numbers.append(np.fromiter(map(values.__getitem__, column), float, len(column)))
        words = [cell for cell in column if cell in self._spellings]
        self._codes += map(self._spellings.__getitem__, words)
        self._uses.update(words)

    def count(self, word: str) -> int:
        return self._codes.count(self._words.get(word, -1))

    def blank_last(self) -> None:
        if np.isnan(self._numbers[-1][-1]):
            self._codes.pop()
        self._numbers[-1][-1] = np.nan
        self._codes.append(MISSING)

    def finish(self, name: str, doubt: str | None) -> Series:
        """A word is shown in the spelling that is used most."""
        tidied: Counter[tuple[int, str]] = Counter()
        for cell, uses in self._uses.items():
            tidied[self._spellings[cell], cells.tidy(cell)] += uses
        words = [""] * len(self._words)
        for (code, spelling), _ in reversed(tidied.most_common()):
            words[code] = spelling if code != MISSING else ""
        numbers, self._numbers = np.concatenate(self._numbers), []
        return Series(name, numbers, np.array(self._codes, np.intp), tuple(words), doubt)

    def _read(self, cell: str) -> float:
        if cell not in self._spellings:
            if (value := self._style.read(cell)) is not None:
                return value
            word = "" if cells.is_missing(cell) else cells.plain(cell)
            self._spellings[cell] = self._words.setdefault(word, len(self._words))
        return np.nan


def _natural(word: str) -> list[str]:
    """So that "item 2" comes before "item 10"."""
    return [
        part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", word.casefold())
    ]
