"""The gradebook as a table: for a spreadsheet, as JSON, or as lines for a terminal."""

import io
from collections.abc import Iterator
from typing import Any

from sandbox.errors import InputError
from sandbox.formats.json_text import compact
from sandbox.formats.spreadsheets import as_text, to_csv
from sandbox.homework.gradebook import Gradebook, Row
from sandbox.notation import one_line

KINDS = {"xlsx": "Excel workbook", "csv": "CSV table", "json": "JSON"}
WIDEST_COLUMN = 60


def table(book: Gradebook) -> list[list[str | int]]:
    """Its first row has the titles. Answers in words come last, for the lecturer to read."""
    numbers = sorted({page.page for row in book.rows for page in row.pages})
    pages = book.marker.exercise.pages if book.marker else ()
    written = [
        (number, at)
        for number, page in enumerate(pages, start=1)
        for at, question in enumerate(page.questions)
        if question.kind == "words"
    ]
    titles = ["file", "student", "met", "pages", *(f"page {number}" for number in numbers), "notes"]
    lines: list[list[str | int]] = [
        [*titles, *(f"page {number}, question {at + 1}" for number, at in written)]
    ]
    for row in book.rows:
        marks = {page.page: _verdict(page.is_met) for page in row.pages}
        answers = {(p.page, at): text for p in row.pages for at, text in enumerate(p.answers)}
        lines.append([row.file, row.name, row.met, len(row.pages)])
        lines[-1] += [*(marks.get(number, "") for number in numbers), "; ".join(row.notes)]
        lines[-1] += [answers.get(place, "") for place in written]
    return lines


def sheet(book: Gradebook, suffix: str) -> bytes:
    """The content of a file with that extension."""
    require_known(suffix)
    if suffix.lower() == ".json":
        return compact(for_json(book)) + b"\n"
    if suffix.lower() == ".xlsx":
        return _workbook(book)
    lines = ([as_text(c) if isinstance(c, str) else c for c in line] for line in table(book))
    # Without the byte-order mark, Excel garbles every name that is not ASCII.
    return to_csv(lines).encode("utf-8-sig", errors="replace")


def require_known(suffix: str) -> None:
    if suffix.lower()[1:] not in KINDS:
        raise InputError(f"a gradebook's name must end in .{', .'.join(KINDS)}")


def for_json(book: Gradebook) -> dict[str, Any]:
    hand_ins = [
        {
            "file": row.file,
            "student": row.name,
            "met": row.met,
            "pages": len(row.pages),
            "notes": row.notes,
            "marks": [
                {
                    "page": page.page,
                    "met": page.is_met,
                    "conditions": {each.text: each.is_met for each in page.conditions},
                    "tampering": page.tampering,
                    "answers": page.answers,
                }
                for page in row.pages
            ],
        }
        for row in book.rows
    ]
    skipped = [{"file": file, "reason": reason} for file, reason in book.skipped.items()]
    return {"hand_ins": hand_ins, "skipped": skipped}


def lines(book: Gradebook) -> Iterator[str]:
    """One for each hand-in that could be marked."""
    for row in (row for row in book.rows if not row.error):
        verdict = _verdict(row.met == len(row.pages))
        yield one_line(f"{row.found.place}: {verdict}: {'; '.join(_reasons(row))}")


def _reasons(row: Row) -> list[str]:
    signed = [f"by {row.name}"] * bool(row.name)
    if len(row.pages) > 1:
        return [f"{row.met} of {len(row.pages)} pages", *signed, *row.notes]
    findings = row.pages[0].findings
    failed = [text for text, is_met in findings if not is_met]
    return [*(failed or (text for text, _ in findings)), *signed, *row.flags]


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "not met"


def _workbook(book: Gradebook) -> bytes:
    from datetime import datetime

    import xlsxwriter

    sheets = {"Marks": table(book)}
    if book.skipped:
        sheets["Skipped"] = [["file", "reason"]]
        sheets["Skipped"] += [[file, reason] for file, reason in book.skipped.items()]
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as workbook:
        # A fixed date, so that the same marks give the same file.
        workbook.set_properties({"created": datetime(2000, 1, 1)})
        bold = workbook.add_format({"bold": True})
        for name, rows in sheets.items():
            page = workbook.add_worksheet(name)
            page.freeze_panes(1, 0)
            for at, row in enumerate(rows):
                for column, cell in enumerate(row):
                    write = page.write_string if isinstance(cell, str) else page.write_number
                    write(at, column, cell, None if at else bold)
            for at, cells in enumerate(zip(*rows, strict=True)):
                page.set_column(at, at, min(max(len(str(c)) for c in cells) + 2, WIDEST_COLUMN))
    return content.getvalue()
