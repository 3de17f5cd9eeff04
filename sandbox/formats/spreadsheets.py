"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.arrays import Array
from sandbox.data.kinds import Pictures
from sandbox.data.pictures.examples import to_inputs
from sandbox.data.pictures.tables import matched_pictures
from sandbox.data.tables import cells
from sandbox.data.tables.matching import matched_inputs
from sandbox.data.tables.notes import Note
from sandbox.data.tables.table import Table, body
from sandbox.engine.running import inference
from sandbox.engine.state import State
from sandbox.engine.targets import class_probabilities, decide
from sandbox.errors import InputError
from sandbox.notation import counted

ROWS_AT_ONCE = 500
# A spreadsheet runs a cell that starts like this as a formula, unless it is just a number.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]([$€£¥]?[\d.,]+([eE][+-]?\d+)?( ?([%$€£¥]|°?[a-zµ]{1,3}))?)?")
_MAY_HOLD_FORMULA = re.compile(r"[=@＝＋－＠\t\r]|[+-](?![\d.]+([eE][+-]?\d+)?\0)")


def as_text(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def to_csv(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    """Text must have been through `as_text`."""
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def predictions(
    state: State, table: Table, decimal: str = "", same_decimal: bool = False
) -> tuple[Iterator[str], list[str]]:
    """The table's own cells with the network's answers beside them, in pieces; and notes."""
    if isinstance(kind := state.data.kind, Pictures):
        greys, kept, said = matched_pictures(table, kind)
        x, notes = to_inputs(greys), list(map(Note, said))
    else:
        x, kept, notes = matched_inputs(table, state.data, decimal)
    outputs = inference.answers(state.network, x)
    if (overflowed := np.isnan(outputs[:, 0])).any():
        lost = np.zeros_like(kept)
        lost[kept] = overflowed
        kept, outputs = kept & ~lost, outputs[~overflowed]
        named = table.name_rows(lost, lambda _: "its numbers overflow in the network")
        notes.append(Note(f"No prediction for {counted(int(lost.sum()), 'row')} ({named})."))
    answers, separator = _answers(state, outputs), ","
    if same_decimal and (decimal or table.decimal) == ",":
        answers, separator = {title: _with_commas(a) for title, a in answers.items()}, ";"

    def pieces() -> Iterator[str]:
        layout, width = table.layout, len(table.layout.titles)
        own = layout.titles if layout.has_header else [f"column {at + 1}" for at in range(width)]
        given = (f"{name} (given)" if cells.plain(name) in answers else name for name in own)
        yield to_csv([[as_text(title) for title in (*given, *answers)]], separator)
        rows, start, answered = body(table.source, layout), 0, np.append(0, np.cumsum(kept))
        while piece := [row for _, row in islice(rows, ROWS_AT_ONCE)]:
            end = start + len(piece)
            here = slice(answered[start], answered[end])
            said = zip(*(answer[here].tolist() for answer in answers.values()), strict=True)
            if _MAY_HOLD_FORMULA.search("\0".join(chain(*piece, [""]))):
                piece = [list(map(as_text, row)) for row in piece]
            for row, has_answer in zip(piece, kept[start:end].tolist(), strict=True):
                row += [""] * (width - len(row))
                # Any cells past the last column come after the answers.
                row[width:width] = next(said) if has_answer else [""] * len(answers)
            yield to_csv(piece, separator)
            start = end

    return pieces(), list(map(str, notes))


def picture_predictions(state: State, paths: list[Path]) -> tuple[Iterator[str], list[str]]:
    from sandbox.data.pictures.files import files_in, read_picture

    if not isinstance(kind := state.data.kind, Pictures):
        raise InputError(f"{paths[0]}: this network takes one table, and no pictures")
    files = [file for path in paths for file in (files_in(path) if path.is_dir() else [path])]
    names, greys, notes = [], [], []
    for file in files:
        try:
            if not np.ptp(picture := read_picture(file, kind)) and kind.is_centred:
                raise InputError(f"{file}: it is blank")
            greys.append(picture)
            names.append(as_text(str(file)))
        except InputError as error:
            notes.append(str(error))
    if not greys:
        raise InputError(notes[0] if notes else f"{paths[0]}: there is no picture in it")
    answers = _answers(state, inference.answers(state.network, to_inputs(np.array(greys))))
    rows = zip(names, *(answer.tolist() for answer in answers.values()), strict=True)
    return iter([to_csv([list(map(as_text, ["file", *answers])), *rows])]), notes


def _with_commas(column: NDArray[Any]) -> NDArray[Any]:
    is_numbers = column.dtype.kind == "f" and len(column)
    return np.strings.replace(column.astype(str), ".", ",") if is_numbers else column


def _answers(state: State, outputs: Array) -> dict[str, NDArray[Any]]:
    """Each column that is added, under its title."""
    data, layer = state.data, state.network.outputs
    if not data.classes:
        names = data.target_names or range(1, len(layer) + 1)
        titles = [f"prediction {name}" for name in names] if len(layer) > 1 else ["prediction"]
        return dict(zip(titles, outputs.T, strict=False))
    answers = {"prediction": np.array(list(map(as_text, data.classes)))[decide(outputs, layer)]}
    if (chances := class_probabilities(outputs, layer)) is not None:
        answers |= {
            f"probability {name}": p for name, p in zip(data.classes, chances.T, strict=True)
        }
    return answers
