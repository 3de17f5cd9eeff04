"""Projects from other forms than the project file."""

import os
from collections.abc import Sequence
from pathlib import Path

from sandbox.data.tables.source import from_bytes
from sandbox.data.tables.table import Table, read_table
from sandbox.engine.state import State
from sandbox.errors import InputError, at
from sandbox.formats import playground, project
from sandbox.formats.files import read_bytes
from sandbox.formats.onnx.reading import from_onnx, with_task
from sandbox.work import finish

Imported = tuple[State, list[str]]


def from_pasted(text: str) -> Imported | None:
    """A project or a link, with notes on it; None if the text is neither."""
    if state := project.from_text(text):
        return state, []
    return playground.from_link(text) if playground.is_link(text) else None


def imported(source: str | os.PathLike[str], as_classes: bool | None = None) -> Imported:
    is_text = isinstance(source, str) and not os.path.isfile(source)  # noqa: PTH113, safe on any text
    if is_text and (found := from_pasted(str(source))):
        if as_classes is not None:
            raise InputError("--task applies only to an ONNX model")
        return found
    state, notes, may_give_logits = from_onnx(Path(source))
    if as_classes is not None:
        with at(source):
            return with_task(state, as_classes), notes
    if may_give_logits:
        notes.append(
            "Its last layer is linear, so it is taken for a regression. "
            "If it is a classifier that gives logits, add --task classes."
        )
    return state, notes


def table_from_file(
    path: Path, expected: Sequence[str], decimal: str | None, sheet: str | None
) -> Table:
    if decimal not in (None, ".", ","):
        raise InputError('the decimal mark must be "." or ","')
    content = read_bytes(path)
    with at(path):
        return finish(read_table(from_bytes(content, path.suffix, sheet), expected, decimal))
