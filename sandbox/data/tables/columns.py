"""A column is understood once, as a `Column`. Training and predictions both read cells by it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from sandbox.arrays import Array, Indexes, Mask
from sandbox.data.dataset import Column
from sandbox.data.tables import cells
from sandbox.data.tables.notes import Note, listed, quoted
from sandbox.data.tables.table import Series, Table
from sandbox.errors import InputError

ORDINAL_ENDINGS = {"st", "nd", "rd", "th"}
# A column of numbers and words is categories if it has no more than this many different values.
FEW_VALUES = 12


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """What the user has said about a column. Whatever is None is judged from its cells."""

    # "words" are the same in any letter case, and "codes" are not.
    kind: Literal["number", "words", "codes"] | None = None
    decimal: Literal[".", ","] | None = None
    unit: str | None = None
    categories: tuple[str, ...] | None = None
    # Spellings that stand for a gap, besides the usual ones.
    missing: tuple[str, ...] = ()
    fill: float | str | None = None


class Values(NamedTuple):
    # A number, or an index into the categories. NaN for gaps and strays.
    of_rows: Array
    # Cells that say something, but nothing that the column can hold.
    is_stray: Mask


@dataclass(frozen=True, eq=False)
class Reading:
    """`column` has no fill yet, for that depends on the rows that train."""

    column: Column
    kind: str
    values: Array
    is_stray: Mask
    # Said only if the column is used.
    guesses: tuple[Note, ...]
    doubt: str

    @property
    def is_numeric(self) -> bool:
        return self.kind == "number"

    @property
    def present(self) -> Array:
        return self.values[~np.isnan(self.values)]


def understand(table: Table, series: Series, settings: Settings, decimal: str = "") -> Reading:
    """`decimal` is what the user has said of the whole table."""
    mark, doubt = decimal_mark(table, series, settings.decimal or decimal)
    unit = usual_unit(series) if settings.unit is None else settings.unit
    column = Column(series.name, (), mark, unit, None, settings.missing)
    values = read_numbers(series, column)
    is_open = not (settings.kind or settings.categories or series.name in table.source.categorical)
    if settings.kind == "number" or (is_open and _holds_numbers(series, values)):
        return Reading(column, "number", *values, (), doubt)
    return _as_categories(series, settings, mark)


def _as_categories(series: Series, settings: Settings, mark: str) -> Reading:
    spellings, of_rows = series.spellings(mark)
    uses = Counter(dict(zip(spellings, np.bincount(of_rows).tolist(), strict=True)))
    said = {cells.plain(word) for word in settings.missing}
    markers = {word for word in uses if cells.is_missing(word)}
    kept = [word for word in markers if _is_like(word, uses.keys() - markers)]
    uses = Counter(
        {
            w: n
            for w, n in uses.items()
            if (w in kept or w not in markers) and cells.plain(w) not in said
        }
    )
    alike: dict[str, list[str]] = defaultdict(list)
    for word, _ in uses.most_common():
        alike[cells.plain(word)].append(word)
    variants = [words for words in alike.values() if len(words) > 1]
    kind = settings.kind or ("codes" if _are_codes(uses, variants) else "words")
    found = uses if kind == "codes" else (words[0] for words in alike.values())
    categories = settings.categories or tuple(sorted(found, key=_natural))

    name, guesses = f'In "{series.name}", ', []
    if kept := [word for word in kept if word in uses and not settings.categories]:
        option = f'--column "{series.name}" missing={kept[0]}'
        guesses.append(Note(f"{name}{quoted(kept)} is taken for a value, not a gap.", option))
    if variants and not (settings.kind or settings.categories):
        groups = listed(("/".join(words) for words in variants), len(variants))
        fate, other = ("kept apart", "words") if kind == "codes" else ("merged", "codes")
        option = f'--column "{series.name}" kind={other}'
        guesses.append(Note(f"{name}these spellings are {fate}: {groups}.", option))
    column = Column(
        series.name, categories, mark if series.two_way_rows else "", "", None, settings.missing
    )
    return Reading(column, kind, *_indexes(spellings, of_rows, column), tuple(guesses), "")


def decimal_mark(table: Table, series: Series, given: str, usual: str = "") -> tuple[str, str]:
    """The column's mark; and, if nothing settles it, a message that says so."""
    if given not in ("", ".", ","):
        raise InputError('the decimal mark must be "." or ","')
    if not table.source.separator and "," not in series.two_way_rows:
        # A workbook's own numbers are written with a point, whatever its cells of text do.
        return ".", ""
    if series.votes:
        own = series.votes.most_common(1)[0][0]
        return (given if given in series.votes else own), ""
    # The other columns and the rows that trained may disagree.
    shown = {table.decimal, usual} - {""}
    if given or len(shown) == 1 or not series.two_way_rows:
        return given or table.decimal or usual, ""
    # With nothing to go by, 1.234 is plainly a decimal except among semicolons; 1,234 never is.
    mark = min(series.two_way_rows)
    if mark == "." and table.source.separator != ";" and not shown:
        return mark, ""
    row = series.two_way_rows[mark][0]
    cell = f"{series.numbers[row]:.3f}".replace(".", mark)
    return "", (
        f'column "{series.name}": "{cell}" in row {table.row_numbers[row]} could be a decimal or '
        "be in the thousands; say whether the decimal mark is a point or a comma"
    )


def read_numbers(series: Series, column: Column) -> Values:
    """A number with no unit is in the column's. Per cents become fractions, as in a workbook."""
    numbers = series.numbers_with(column.decimal)
    if len(series.texts) == 1 and not column.missing and column.unit != "%":
        return Values(numbers, np.zeros(len(numbers), bool))
    said = {cells.plain(word) for word in column.missing}
    gaps = {word for word in series.words if cells.is_missing(word) or cells.plain(word) in said}
    is_gap = ~series.is_number & series.has_text(gaps)
    for cell in map(cells.parse, column.missing):
        is_gap |= (series.numbers == cell.value) & series.has_text([cell.text])
    units = {unit for unit in series.units if unit.lower() in ("", column.unit.lower())}
    fits = series.is_number & series.has_text(units) & ~is_gap
    numbers = numbers / 100 if column.unit == "%" else numbers
    return Values(np.where(fits, numbers, np.nan), ~fits & ~is_gap)


def read_categories(series: Series, column: Column) -> Values:
    return _indexes(*series.spellings(column.decimal), column)


def _indexes(spellings: Sequence[str], of_rows: Indexes, column: Column) -> Values:
    indexes, said = np.full(len(spellings), np.nan), {cells.plain(w) for w in column.missing}
    is_stray = np.zeros(len(spellings), bool)
    find = category_finder(column.categories)
    for at, word in enumerate(spellings):
        if cells.plain(word) not in said:
            indexes[at] = np.nan if (index := find(word)) is None else index
            is_stray[at] = index is None and not cells.is_missing(word)
    return Values(indexes[of_rows], is_stray[of_rows])


def category_finder(categories: Sequence[str]) -> Callable[[str], int | None]:
    """By its spelling; or in any letter case, unless that leaves more than one."""
    exact, plain = {name: at for at, name in enumerate(categories)}, dict[str, int | None]()
    for at, name in enumerate(map(cells.plain, categories)):
        plain[name] = None if name in plain else at
    return lambda word: exact.get(word, plain.get(cells.plain(word)))


def usual_unit(series: Series) -> str:
    units: Counter[str] = Counter()
    for unit, count in series.units.most_common():
        units[next((known for known in units if known.lower() == unit.lower()), unit)] += count
    for unit, count in units.most_common():
        is_usual = 2 * count > units.total() or unit in cells.CURRENCIES
        if unit and is_usual and unit.lower() not in ORDINAL_ENDINGS:
            return unit
    return ""


def _holds_numbers(series: Series, values: Values) -> bool:
    """A few odd cells are slips. Many, or a few values that keep coming up, are categories."""
    numbers, strays = values.of_rows[~np.isnan(values.of_rows)], np.flatnonzero(values.is_stray)
    if not len(strays) or len(strays) >= len(numbers):
        return not len(strays)
    share = len(strays) / (len(strays) + len(numbers))
    different = len({series.text(row) for row in strays[:1000].tolist()})
    if len(strays) >= 2 * different and len(np.unique(numbers)) + different <= FEW_VALUES:
        return share < 0.02
    return share < 0.1 or different < 4


def _is_like(marker: str, others: Collection[str]) -> bool:
    """Whether a usual mark for a gap is one of a kind with the others: NA with EU, − with +."""
    if marker == "NA":
        are_codes = all(word.isupper() and word.isalpha() and len(word) < 6 for word in others)
        are_answers = {"YES", "NO", "TRUE", "FALSE"} & set(others)
        return are_codes and not are_answers and any(len(word) > 1 for word in others)
    return marker in ("-", "--", "–") and any(not word.strip("+") for word in others)


def _are_codes(uses: Counter[str], variants: list[list[str]]) -> bool:
    """Short codes that recur in more than one letter case, such as AA, Aa and aa."""
    is_short = all(len(word) <= 2 for word in uses)
    has_inner_capitals = all(len(word) <= 6 for word in uses) and any(
        re.search("[a-z][A-Z]", word) for words in variants for word in words
    )
    return (is_short or has_inner_capitals) and any(uses[words[1]] > 1 for words in variants)


def _natural(word: str) -> tuple[float, list[str], str]:
    """Numbers first, by size. Among words, "item 2" comes before "item 10"."""
    parts = [
        part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", word.casefold())
    ]
    value = cells.number(word, ".")
    return (np.inf if value is None else value), parts, word
