"""The rows of a text table or a spreadsheet, as text."""

import csv
import io
import locale
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from sandbox import limits
from sandbox.data.tables import WORKBOOK_SUFFIXES
from sandbox.errors import InputError, choose

ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    "cp1252",
    # A few letters cannot tell other Windows code pages from that one, so each counts only at home.
    *({locale.getencoding()} & {"cp932", "cp949", *(f"cp{page}" for page in range(1250, 1259))}),
]
SNIFFED_LINES, SNIFFED_CHARACTERS = 60, 20_000


@dataclass(frozen=True)
class Source:
    # Every row, blank ones too, so that the nth is the one that a spreadsheet numbers n.
    rows: Callable[[], Iterator[list[str]]]
    row_count: int
    delimiter: str = ""
    sheets: tuple[str, ...] = ()
    sheet: str = ""


def from_bytes(content: bytes, suffix: str, sheet: str | None = None) -> Source:
    if suffix.lower() in WORKBOOK_SUFFIXES:
        return _workbook(content, sheet)
    if sheet is not None:
        raise InputError("a sheet was chosen, but only a workbook has sheets")
    import chardet

    _require_few_rows(content.count(b"\n"))
    found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)
    try:
        return from_text(content.decode(found["encoding"] or "utf-8"))
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start}: not text; save it as CSV in UTF-8") from None


def from_text(text: str) -> Source:
    import clevercsv

    text = text.removeprefix("\ufeff")
    _require_few_rows(row_count := max(text.count("\n"), text.count("\r")) + 1)
    if "\0" in text:
        raise InputError("this is not a table of text; save it as CSV")
    lines = [line for line in text[:SNIFFED_CHARACTERS].splitlines() if line.strip()]
    sample = "\n".join(
        lines[:-1][:SNIFFED_LINES] if len(text) > SNIFFED_CHARACTERS else lines[:SNIFFED_LINES]
    )
    dialect = clevercsv.Detector().detect(
        sample or text[:SNIFFED_CHARACTERS], delimiters=list(",;\t|")
    )
    delimiter = (dialect and dialect.delimiter) or ","

    def rows() -> Iterator[list[str]]:
        lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text))
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        last_whole = 0
        try:
            for row in reader:
                last_whole = reader.line_num
                yield row
        except csv.Error:
            raise InputError(
                f"line {last_whole + 1}: a quotation mark is not closed properly"
            ) from None

    return Source(rows, row_count, delimiter)


def _workbook(content: bytes, sheet: str | None) -> Source:
    from python_calamine import CalamineError, CalamineWorkbook

    _require_small(content)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(book.sheet_names)
        wanted = [choose(sheet, names, "sheet")] if sheet else names
        # The table is the largest sheet; the others tend to be notes.
        pages = (book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted)
        page = max(pages, key=lambda p: p.height * p.width)
    except InputError:
        raise
    except (CalamineError, ValueError, OSError) as error:
        raise InputError(f"cannot read the spreadsheet ({error})") from None
    _require_few_rows(page.total_height)

    def rows() -> Iterator[list[str]]:
        for row in page.iter_rows() if page.height else ():
            yield list(map(_cell_text, row))

    return Source(rows, page.total_height + 1, sheets=names, sheet=page.name)


def _cell_text(value: object) -> str:
    text = str(value)
    # A real number must not look like one in the thousands, whatever the text cells beside it do.
    return (
        text + "0" if isinstance(value, float) and text[-4:-3] == "." and "e" not in text else text
    )


def _require_small(content: bytes) -> None:
    """A small archive can stand for a huge sheet, which the reader would allocate whole."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            limits.require(
                sum(part.file_size for part in archive.infolist()),
                2 * limits.FILE_BYTES,
                "bytes unpacked",
            )
            for name in archive.namelist():
                with archive.open(name) as part:
                    corner = re.search(
                        rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4096)
                    )
                if corner:
                    width = sum(
                        (letter - 64) * 26**at for at, letter in enumerate(reversed(corner[1]))
                    )
                    limits.require(width * int(corner[2]), limits.CELLS, "cells")
    except InputError:
        raise
    except Exception:
        # Not an archive, as .xls is not, or a damaged one: the reader will say which.
        return


def _require_few_rows(count: int) -> None:
    limits.require(count - 1, limits.ROWS, "rows")
