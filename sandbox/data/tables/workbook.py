"""The rows of a spreadsheet, as text."""

import io
import re
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from sandbox import limits
from sandbox.data.tables.notes import Note, quoted
from sandbox.data.tables.source import Source, require_few_rows
from sandbox.errors import InputError, choose

_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>(?!</c>)')


def from_workbook(content: bytes, sheet: str | None) -> Source:
    _require_small(content)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(book.sheet_names)
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        wanted = [choose(sheet, names, "sheet")] if sheet else visible or names
        pages = [book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted]
        # The table is the largest sheet; the others tend to be notes.
        page = max(pages, key=lambda p: p.height * p.width)
    except InputError:
        raise
    except (CalamineError, ValueError, OSError) as error:
        raise InputError(f"cannot read the spreadsheet ({error})") from None
    require_few_rows(page.total_height)

    def rows() -> Iterator[list[str]]:
        for row in page.iter_rows() if page.height else ():
            yield [str(v).removesuffix(".0") if isinstance(v, float) else str(v) for v in row]

    others = [each.name for each in pages if each.height and each is not page]
    guess = Note(f'Read the largest sheet, "{page.name}", not {quoted(others)}.', "--sheet NAME")
    notes = (guess,) if others else ()
    return Source(rows, page.total_height + 1, sheets=names, sheet=page.name, notes=notes)


def _require_small(content: bytes) -> None:
    """A small archive can stand for a huge sheet, which the reader would allocate whole."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
            limits.require(unpacked, 2 * limits.FILE_BYTES, "bytes unpacked")
            for name in archive.namelist():
                with archive.open(name) as part:
                    is_large = _area(_CORNER.finditer(part.read(4096))) > limits.CELLS
                # The corner also counts cells that have only a format, which the reader skips.
                if is_large:
                    filled = _FILLED_CELL.finditer(archive.read(name))
                    limits.require(_area(filled), limits.CELLS, "cells")
    except InputError:
        raise
    except Exception:
        # Not an archive, as .xls is not, or a damaged one: the reader will say which.
        return


def _area(places: Iterator[re.Match[bytes]]) -> int:
    """From A1 to the furthest of them; or to the first that takes it past the limit."""
    width = height = 0
    for place in places:
        across = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(place[1])))
        width, height = max(width, across), max(height, int(place[2]))
        if width * height > limits.CELLS:
            break
    return width * height
