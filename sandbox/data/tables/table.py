"""A whole table's cells, read a piece at a time so that memory holds few strings.

Nothing is decided here about what a column means. That waits until all of it has been seen.
"""

import re
from array import array
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, dropwhile, islice

import msgspec
import numpy as np
from numpy.typing import NDArray

from sandbox.arrays import Array, Indexes, Mask
from sandbox.data.tables import cells
from sandbox.data.tables.layout import Layout, find_layout
from sandbox.data.tables.notes import Note, listed
from sandbox.data.tables.source import SPACES, Source
from sandbox.errors import InputError, unknown
from sandbox.notation import number_text
from sandbox.work import Work

PIECE_CELLS = 20_000
TOTALS = {"total", "totals", "grand total", "sum", "mean", "average", "summe", "gesamt"}
SUMMARIES = TOTALS | {"min", "max", "minimum", "maximum", "median", "std", "sd", "count"}
# A point that cannot be a mark for thousands.
_SURELY_DECIMAL = re.compile(r"\.(?!\d{3}\s*(\0|$))|(?<!\d)0?\.|\d{4}\.")


_NUMBER_LIST = msgspec.json.Decoder(list[float])


@dataclass(frozen=True, eq=False)
class Series:
    """One column's cells. Each is a number or NaN, and one of `texts`: its unit, or its word."""

    name: str
    numbers: Array
    codes: NDArray[np.integer]
    texts: tuple[str, ...]
    # For each mark: how many cells show that it is the decimal one; and the rows with cells such as
    # 1,250, which `numbers` has as if it were.
    votes: Counter[str]
    two_way_rows: dict[str, Indexes]

    @cached_property
    def is_number(self) -> Mask:
        return ~np.isnan(self.numbers)

    @cached_property
    def units(self) -> Counter[str]:
        return self._count(self.is_number)

    @cached_property
    def words(self) -> Counter[str]:
        return self._count(~self.is_number)

    def has_text(self, texts: Collection[str]) -> Mask:
        found: Mask = np.array([text in texts for text in self.texts])[self.codes]
        return found

    def numbers_with(self, decimal: str) -> Array:
        if (rows := self.two_way_rows.get(cells.OTHER_MARK.get(decimal, ""))) is None:
            return self.numbers
        numbers = self.numbers.copy()
        numbers[rows] = np.round(1000 * numbers[rows])
        return numbers

    def spellings(self, decimal: str) -> tuple[list[str], Indexes]:
        """Its different cells as text, and which of them each row has."""
        numbers, of_numbers = np.unique(self.numbers_with(decimal), return_inverse=True)
        pairs, of_rows = np.unique(of_numbers * len(self.texts) + self.codes, return_inverse=True)
        number, text = np.divmod(pairs, len(self.texts))
        found = zip(numbers[number].tolist(), text.tolist(), strict=True)
        return [_spelt(value, self.texts[code]) for value, code in found], of_rows

    def text(self, row: int) -> str:
        return _spelt(float(self.numbers[row]), self.texts[self.codes[row]])

    def _count(self, rows: Mask) -> Counter[str]:
        counts = np.bincount(self.codes[rows]).tolist()
        return Counter({text: n for text, n in zip(self.texts, counts, strict=False) if n})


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

    @property
    def notes(self) -> list[Note]:
        return [*self.source.notes, *self.layout.notes]

    @cached_property
    def decimal(self) -> str:
        """The mark that its columns of numbers show, if any does."""
        numeric = (each for each in self.series if 2 * each.units.total() > len(self))
        marks = Counter(each.votes.most_common(1)[0][0] for each in numeric if each.votes)
        return marks.most_common(1)[0][0] if marks else ""

    def named(self, name: str) -> int | None:
        """As it is spelt or, failing that, in any letter case."""
        names = self.layout.names
        return names.index(name) if name in names else self._plain_names.get(cells.plain(name))

    def find(self, name: str | int) -> int:
        """By name, or by number from 1."""
        if isinstance(name, str) and (at := self.named(name)) is not None:
            return at
        if (text := str(name).strip()).isdecimal() and len(text) < 9:
            if not 1 <= int(text) <= len(self.series):
                raise InputError(f"there is no column {text}; they are 1 to {len(self.series)}")
            return int(text) - 1
        raise InputError(unknown(text, self.layout.names, "column"))

    def name_rows(self, rows: Mask, reason: Callable[[int], str]) -> str:
        found = np.flatnonzero(rows)
        named = (f"row {self.row_numbers[row]}: {reason(int(row))}" for row in found)
        return listed(named, len(found), "; ")

    @cached_property
    def _plain_names(self) -> dict[str, int]:
        return {cells.plain(name): at for at, name in reversed(list(enumerate(self.layout.names)))}


def read_table(
    source: Source, expected: Collection[str] = (), header: bool | None = None
) -> Work[Table]:
    """Gives the share that is done after each piece."""
    layout = find_layout(source, expected, header)
    builders, width = [_Builder() for _ in layout.places], len(layout.titles)
    row_numbers: list[int] = []
    misfits: dict[int, str] = {}
    rows, last = body(source, layout), deque[list[str]](maxlen=len(SUMMARIES))
    while piece := list(islice(rows, max(1, PIECE_CELLS // width, width // 4))):
        for at, (number, row) in enumerate(piece, len(row_numbers)):
            row_numbers.append(number)
            if len(row) != width:
                # Among spaces, nothing shows which cell it is that a short row lacks.
                if len(row) > width or source.separator == SPACES:
                    misfits[at] = f"it has {len(row)} cells, not {width}"
                row[:] = [] if at in misfits else row
                row += [""] * (width - len(row))
        columns = list(zip(*(row for _, row in piece), strict=True))
        for builder, place in zip(builders, layout.places, strict=True):
            builder.add(columns[place])
        last.extend(row for _, row in piece[-len(SUMMARIES) :])
        yield row_numbers[-1] / source.row_count
    if not row_numbers:
        raise InputError("the table has no rows under its header")
    series = tuple(map(_Builder.finish, builders, layout.names))
    if totals := _totals(last, series):
        for at, word in enumerate(totals, len(row_numbers) - len(totals)):
            misfits[at] = f'it sums up the others ("{word}")'
        series = tuple(_without_last(each, len(totals)) for each in series)
    return Table(source, layout, series, np.array(row_numbers), misfits)


def body(source: Source, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """The rows under the header that are not blank, each with its number."""
    width = len(layout.titles)
    for number, row in islice(enumerate(source.rows(), start=1), layout.skipped, None):
        if len(row) > width:
            filled = list(filter(str.strip, row))
            if not any(map(str.strip, row[width:])):
                row = row[:width]
            elif source.separator == "\t" and len(filled) == width:
                # Tabs that were doubled to line the columns up.
                row = filled
        if row and (row[0].strip() or any(map(str.strip, row))):
            yield number, row


class _Builder:
    def __init__(self) -> None:
        # Grown in place: pieces that were joined at the end would take twice the memory.
        self._numbers = array("d")
        # Of the pieces that have any text, by their first rows.
        self._codes: dict[int, NDArray[np.int32]] = {}
        self._count = 0
        self._texts = {"": 0}
        # The cells met so far that are no numbers, each with its code.
        self._words: dict[str, int] = {}
        self._votes: Counter[str] = Counter()
        self._two_way_rows: dict[str, list[Indexes]] = {}

    def add(self, column: Sequence[str]) -> None:
        size = len(column)
        numbers, codes, rows = np.full(size, np.nan), np.zeros(size, np.int32), np.arange(size)
        if self._words and not self._words.keys().isdisjoint(column):
            codes[:] = [self._words.get(cell, -1) for cell in column]
            rows, column = rows[codes < 0], list(compress(column, (codes < 0).tolist()))
            codes[rows] = 0
        if (plain := self._plain_numbers(column, rows)) is not None:
            numbers[rows] = plain
        else:
            numbers[rows], codes[rows] = self._one_by_one(column, rows)
        self._numbers.frombytes(numbers.tobytes())
        if codes.any():
            self._codes[self._count] = codes
        self._count += size

    def finish(self, name: str) -> Series:
        numbers = np.frombuffer(self._numbers)
        size = len(numbers)
        codes = np.zeros(size, np.int32) if self._codes else np.broadcast_to(np.int32(0), size)
        for start, piece in self._codes.items():
            codes[start : start + len(piece)] = piece
        two_way = {mark: np.concatenate(rows) for mark, rows in self._two_way_rows.items()}
        return Series(name, numbers, codes, tuple(self._texts), +self._votes, two_way)

    def _plain_numbers(self, column: Sequence[str], rows: Indexes) -> Array | None:
        """Nearly every piece of a column of numbers goes through here, in one call."""
        joined, mark = "\0".join(column), "."
        if "," in joined and "." not in joined:
            joined, mark = joined.replace(",", "."), ","
        if "," in joined or (numbers := _floats(joined, len(column))) is None:
            return None
        if "." in joined and _SURELY_DECIMAL.search(joined):
            self._votes[mark] += len(column)
        elif "." in joined:
            self._note_two_way(mark, rows[[mark in cell for cell in column]])
        return numbers

    def _one_by_one(self, column: Sequence[str], rows: Indexes) -> tuple[list[float], list[int]]:
        known = {text: cells.parse(text) for text in dict.fromkeys(column)}
        for text, cell in known.items():
            code = self._texts.setdefault(cell.text, len(self._texts))
            if np.isnan(cell.value):
                self._words[text] = code
        parsed = [known[text] for text in column]
        self._votes.update(cell.mark for cell in parsed if cell.mark and not cell.reads_two_ways)
        for mark in {cell.mark for cell in known.values() if cell.reads_two_ways}:
            self._note_two_way(mark, rows[[c.reads_two_ways and c.mark == mark for c in parsed]])
        return [cell.value for cell in parsed], [self._texts[cell.text] for cell in parsed]

    def _note_two_way(self, mark: str, rows: Indexes) -> None:
        self._two_way_rows.setdefault(mark, []).append(rows + self._count)


def _floats(joined: str, count: int) -> Array | None:
    try:
        # Three times as fast as float(), but it knows only JSON's spellings: not .5 or 007.
        values: Iterable[float] = _NUMBER_LIST.decode("[" + joined.replace("\0", ",") + "]")
    except msgspec.DecodeError:
        values = map(float, joined.split("\0"))
    try:
        numbers = np.fromiter(values, float, count)
    except ValueError:
        return None
    return numbers if "_" not in joined and np.isfinite(numbers).all() else None


def _totals(last_rows: Sequence[list[str]], series: Sequence[Series]) -> list[str]:
    """The labels of the rows at the foot that sum the table up."""
    labels: list[str] = []
    for row in reversed(last_rows):
        label = cells.tidy(next(filter(str.strip, row), ""))
        is_alone = sum(each.words[label] for each in series) == 1
        if not is_alone or cells.plain(label).rstrip(":") not in SUMMARIES:
            break
        labels.insert(0, label)
    # Above a total, "Max" is more likely a name.
    return list(dropwhile(lambda label: cells.plain(label).rstrip(":") not in TOTALS, labels))


def _without_last(series: Series, count: int) -> Series:
    numbers, codes = series.numbers.copy(), series.codes.copy()
    numbers[-count:], codes[-count:] = np.nan, 0
    return replace(series, numbers=numbers, codes=codes)


def _spelt(value: float, text: str) -> str:
    return text if np.isnan(value) else number_text(value) + text
