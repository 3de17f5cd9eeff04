"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from sandbox.data.tables import cells
from sandbox.data.tables.choice import named_rows
from sandbox.data.tables.matching import matched_inputs
from sandbox.data.tables.table import Table, body
from sandbox.engine.running import inference
from sandbox.engine.state import State
from sandbox.engine.targets import class_probabilities, decide
from sandbox.notation import counted, number_text

ROWS_AT_ONCE = 500
_HAS_SYMBOLS = re.compile(r"[^0-9.eE -]|-(?![0-9])")
# A spreadsheet runs a cell that starts like this as a formula, unless it is just a number.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def as_text(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    """Text must have been through `as_text`."""
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def predictions(state: State, table: Table) -> tuple[Iterator[str], list[str]]:
    """The table's rows with the network's answers, in pieces; and notes on rows that have none."""
    x, kept, notes = matched_inputs(table, state.data)
    network, classes = state.network, state.data.classes
    outputs = inference.answers(network, x)
    if (overflowed := np.isnan(outputs[:, 0])).any():
        lost = np.flatnonzero(kept)[overflowed]
        kept[lost], outputs = False, outputs[~overflowed]
        named = named_rows(table, lost, lambda _: "its numbers overflow in the network")
        notes.append(f"No prediction for {counted(len(lost), 'row')} ({named}).")
    titles = (
        [f"prediction {at + 1}" for at in range(outputs.shape[1])]
        if outputs.shape[1] > 1
        else ["prediction"]
    )
    answers = list(outputs.T)
    if classes:
        titles, names = ["prediction"], np.array([_cell(as_text(name)) for name in classes], object)
        answers = [names[decide(outputs, network.outputs)]]
        if (chances := class_probabilities(outputs, network.outputs)) is not None:
            titles += [f"probability {name}" for name in classes]
            answers += list(chances.T)

    def pieces() -> Iterator[str]:
        own = [
            f"{name} (given)" if cells.plain(name) in titles else name
            for name in table.layout.names
        ]
        yield to_csv([[as_text(title) for title in (*own, *titles)]])
        answered = np.append(0, np.cumsum(kept))
        for rows, columns in _cleaned(table):
            for answer in answers:
                column = np.full(len(columns[0]), "", object)
                column[kept[rows]] = list(
                    map(str, answer[answered[rows.start] : answered[rows.stop]].tolist())
                )
                columns.append(column.tolist())
            yield "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"

    return pieces(), notes


def _cell(text: str) -> str:
    return to_csv([[text]])[:-1] if text else ""


def _cleaned(table: Table) -> Iterator[tuple[slice, list[Sequence[str]]]]:
    """The table's own cells as CSV, in pieces. Formatted numbers are written plainly."""
    layout, rows, start = table.layout, body(table.source, table.layout), 0
    width = layout.places[-1] + 1

    @lru_cache(maxsize=10_000)
    def clean(style: cells.Style, cell: str) -> str:
        if style.decimal == "." and _NUMBER.fullmatch(cell):
            return cell
        value = style.read(cell)
        return _cell(as_text(cells.tidy(cell))) if value is None else number_text(value)

    while piece := [row + [""] * (width - len(row)) for _, row in islice(rows, ROWS_AT_ONCE)]:
        here, given = slice(start, start := start + len(piece)), list(zip(*piece, strict=False))
        columns: list[Sequence[str]] = []
        for place, style, series in zip(layout.places, layout.styles, table.series, strict=True):
            is_plain = style.decimal == "." and bool(series.is_number[here].all())
            is_plain = is_plain and not _HAS_SYMBOLS.search(" ".join(given[place]))
            columns.append(
                given[place] if is_plain else [clean(style, cell) for cell in given[place]]
            )
        yield here, columns
