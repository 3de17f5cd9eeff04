"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from sandbox.data.tables import cells
from sandbox.data.tables.matching import matched_inputs
from sandbox.data.tables.table import Table, body
from sandbox.engine.passes import layer_outputs
from sandbox.engine.state import State
from sandbox.engine.targets import class_probabilities, decide
from sandbox.notation import number_text

ROWS_AT_ONCE = 2000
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
    outputs = network.encoding.decode(layer_outputs(network, x)[1])
    titles = (
        [f"prediction {at + 1}" for at in range(outputs.shape[1])]
        if outputs.shape[1] > 1
        else ["prediction"]
    )
    answers: list[list[object]] = outputs.T.tolist()
    if classes:
        titles, names = ["prediction"], np.array([as_text(name) for name in classes], object)
        answers = [names[decide(outputs, network.outputs)].tolist()]
        if (chances := class_probabilities(outputs, network.outputs)) is not None:
            titles += [f"probability {name}" for name in classes]
            answers += chances.T.tolist()

    def pieces() -> Iterator[str]:
        own = [
            f"{name} (given)" if cells.plain(name) in titles else name
            for name in table.layout.names
        ]
        yield to_csv([[as_text(title) for title in (*own, *titles)]])
        given, blank = zip(*answers, strict=True), [""] * len(titles)
        rows = zip(_cleaned(table), kept.tolist(), strict=True)
        while piece := [
            [*row, *(next(given) if has else blank)] for row, has in islice(rows, ROWS_AT_ONCE)
        ]:
            yield to_csv(piece)

    return pieces(), [note.replace("Left out", "No prediction for") for note in notes]


def _cleaned(table: Table) -> Iterator[list[str]]:
    """The table's own cells. Numbers in any dress are written plainly, like those beside them."""
    places, styles = table.layout.places, table.layout.styles

    def clean(cell: str, style: cells.Style) -> str:
        if style.decimal == "." and _NUMBER.fullmatch(cell):
            return cell
        value = style.read(cell)
        return as_text(cells.tidy(cell)) if value is None else number_text(value)

    for _, row in body(table.source, table.layout):
        row += [""] * (places[-1] + 1 - len(row))
        yield [clean(row[place], style) for place, style in zip(places, styles, strict=True)]
