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
from sandbox.formats.onnx.reading import from_onnx
from sandbox.work import finish

Imported = tuple[State, list[str]]


def from_pasted(text: str) -> Imported | None:
    """A project or a link, with notes on it; None if the text is neither."""
    if state := project.from_text(text):
        return state, []
    return playground.from_link(text) if playground.is_link(text) else None


def imported(source: str | os.PathLike[str]) -> Imported:
    is_text = isinstance(source, str) and not os.path.isfile(source)  # noqa: PTH113, safe on any text
    return (is_text and from_pasted(str(source))) or (from_onnx(Path(source)), [])


def table_from_file(
    path: Path, expected: Sequence[str], decimal: str | None, sheet: str | None
) -> Table:
    if decimal not in (None, ".", ","):
        raise InputError('the decimal mark must be "." or ","')
    content = read_bytes(path)
    with at(path):
        return finish(read_table(from_bytes(content, path.suffix, sheet), expected, decimal))
