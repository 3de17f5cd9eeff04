"""The rows of a table of text: separated by a character or by spaces, or ARFF."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from sandbox import limits
from sandbox.data.tables import cells
from sandbox.data.tables.notes import Note
from sandbox.errors import InputError

SPACES, ONE_COLUMN = " ", "\x1f"
# Of those that fit equally well, the first is taken.
SEPARATORS = ("\t", ";", ",", "|", SPACES)
SAMPLE_LINES, SAMPLE_CHARACTERS = 100, 30_000
# What is left in a cell when a line is split in the wrong places.
_BADLY_SPLIT = re.compile(r'[;|\t]|,$|^[-+\d.,]+ +[-+\d.,]+( |$)|^[^ ]*"|\d,[^\d ]|[^\d],\d')
_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{)?""")
Lines = Callable[[], Iterator[str]]


class Source(NamedTuple):
    # Every row, blank ones too, so that the nth is the one that a spreadsheet numbers n.
    rows: Callable[[], Iterator[list[str]]]
    row_count: int
    # Empty for a workbook.
    separator: str = ""
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    # What the format itself declares: that there is a header, and which columns are categories.
    has_header: bool | None = None
    categorical: frozenset[str] = frozenset()
    notes: tuple[Note, ...] = ()


def from_bytes(content: bytes) -> Source:
    require_few_rows(content.count(b"\n"))
    text, notes = decoded(content)
    return (source := from_text(text))._replace(notes=(*notes, *source.notes))


def decoded(content: bytes) -> tuple[str, list[Note]]:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1)
    try:
        text = content.decode(encoding := found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start}: not text; save it as CSV in UTF-8") from None
    guess = f"The text is taken to be {encoding}. If any letter looks wrong, save it as UTF-8."
    return text, [] if encoding.lower().startswith(("ascii", "utf")) else [Note(guess)]


def from_text(text: str) -> Source:
    require_few_rows(row_count := max(text.count("\n"), text.count("\r")) + 1)
    if "\0" in text:
        raise InputError("this is not text; save it as CSV")
    content = text.removeprefix("\ufeff").encode(errors="replace")

    def lines() -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")

    first = next((line.strip() for line in lines() if line.strip()[:1] not in ("", "%")), "")
    if first.lower().startswith(("@relation", "@attribute")):
        return _arff(lines, row_count)
    separator = _separator(_without_comments(lines()))
    return Source(lambda: _split(_without_comments(lines()), separator), row_count, separator)


def require_few_rows(count: int) -> None:
    limits.require(count - 1, limits.ROWS, "rows")


def _without_comments(lines: Iterator[str]) -> Iterator[str]:
    """Those at the top become blank, except the last, which is where NumPy puts the header."""
    comments: list[str] = []
    for line in lines:
        if not re.match(r"#([ #]|\s*$)", line):
            yield from ("\n" for _ in comments[:-1])
            yield from (comment.lstrip("# ") for comment in comments[-1:])
            yield line
            break
        comments.append(line)
    yield from lines


def _split(lines: Iterable[str], separator: str, **dialect: Any) -> Iterator[list[str]]:
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True, **dialect)
    last_whole = 0
    try:
        for row in reader:
            last_whole = reader.line_num
            yield row
    except csv.Error:
        raise InputError(
            f"line {last_whole + 1}: a quotation mark is not closed properly"
        ) from None


def _separator(lines: Iterator[str]) -> str:
    sample = list(islice(filter(str.strip, lines), SAMPLE_LINES))
    sample = sample[: max(3, SAMPLE_CHARACTERS // max(map(len, sample), default=1))]
    below = [cells.parse(line) for line in sample[1:]]
    # A name over numbers such as "0,5" or "5 g" is one column, whatever it could be split at.
    is_one_number = all(not math.isnan(c.value) and (c.text or c.mark == ",") for c in below)
    if below and is_one_number and len({c.text for c in below}) == 1:
        first = sample[0].strip()
        if not re.search(r"[,;|\t]", first) and not cells.is_number(first.split()[0]):
            return ONE_COLUMN
    scores = {separator: _fit(sample, separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ONE_COLUMN


def _fit(sample: list[str], separator: str) -> float:
    """The share of lines that split into the usual number of cells, less for odd cells."""
    lines = (line.replace("\t", " ").strip() if separator == SPACES else line for line in sample)
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return 0.0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or 4 * widths.total() < len(rows):
        return 0.0
    width = max(widths, key=lambda width: (widths[width], width))
    found = [cell.strip(" ") for row in rows if len(row) == width for cell in row]
    odd = sum(bool(_BADLY_SPLIT.search(cell)) and not cells.is_number(cell) for cell in found)
    score = widths[width] / len(rows) * (1 - 0.9 * odd / len(found))
    if separator != SPACES:
        return score
    # Spaces also come inside names, so they have to be clearly better.
    is_likely = width > 2 or any(map(cells.is_number, found)) or widths[width] == len(rows)
    return 0.8 * score if is_likely else 0.0


def _arff(lines: Lines, row_count: int) -> Source:
    names, categorical, start = list[str](), set[str](), 0
    for start, line in enumerate(lines(), start=1):  # noqa: B007, it is wanted after the loop
        if found := _ATTRIBUTE.match(line):
            names.append(name := cells.tidy(found[1] or found[2] or found[3] or ""))
            categorical |= {name} if found[4] else set()
        elif line.strip().lower().startswith("@data"):
            break

    def data_lines() -> Iterator[str]:
        for number, line in islice(enumerate(lines(), start=1), start, None):
            if line.lstrip().startswith("{"):
                raise InputError(f"line {number}: sparse ARFF is not read; save it in dense form")
            yield "" if line.lstrip().startswith("%") else line.strip()

    sample = "".join(islice(data_lines(), 10 * SAMPLE_LINES))
    separator, quote = "," if "," in sample else SPACES, '"' if '"' in sample else "'"

    def rows() -> Iterator[list[str]]:
        yield from ([] for _ in range(start - 1))
        yield names
        yield from _split(data_lines(), separator, quotechar=quote, escapechar="\\")

    return Source(rows, row_count, ",", has_header=True, categorical=frozenset(categorical))
