"""Projects from other forms than the project file."""

import os
from collections.abc import Sequence
from enum import Enum
from pathlib import Path

from sandbox.data.tables import TABLE_SUFFIXES, WORKBOOK_SUFFIXES
from sandbox.data.tables.source import Source, from_bytes
from sandbox.data.tables.table import Table, read_table
from sandbox.errors import InputError, at
from sandbox.formats import playground, project
from sandbox.formats.files import read_bytes
from sandbox.formats.onnx.reading import from_onnx, with_task
from sandbox.formats.project.schema import FORMAT
from sandbox.work import finish
from sandbox.workspace.document import Document

Imported = tuple[Document, list[str]]
Kind = Enum("Kind", ["PROJECT", "TABLE", "MODEL", "LINK"])


def kind_of(source: Path | str) -> Kind:
    """Of a file, going by its name; or of text that was pasted, dropped or passed."""
    if isinstance(source, Path):
        kinds = dict.fromkeys(TABLE_SUFFIXES, Kind.TABLE) | {".onnx": Kind.MODEL}
        return kinds.get(source.suffix.lower(), Kind.PROJECT)
    if FORMAT in source and "{" in source:
        return Kind.PROJECT
    return Kind.LINK if playground.is_link(source) else Kind.TABLE


def from_pasted(text: str) -> Imported:
    """A project or a link, with notes on it."""
    return (
        playground.from_link(text) if kind_of(text) is Kind.LINK else (project.from_text(text), [])
    )


def imported(source: str | os.PathLike[str], as_classes: bool | None = None) -> Imported:
    is_text = isinstance(source, str) and not os.path.isfile(source)  # noqa: PTH113, safe on any text
    if is_text and kind_of(str(source)) is not Kind.TABLE:
        if as_classes is not None:
            raise InputError("--task applies only to an ONNX model")
        return from_pasted(str(source))
    state, notes, may_give_logits = from_onnx(Path(source))
    if as_classes is not None:
        with at(source):
            state = with_task(state, as_classes)
    elif may_give_logits:
        notes.append(
            "Its last layer is linear, so it is taken for a regression. "
            "If it is a classifier that gives logits, add --task classes."
        )
    return Document.of(state, Path(source).stem), notes


def table_source(path: Path, sheet: str | None = None) -> Source:
    content = read_bytes(path)
    with at(path):
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            from sandbox.data.tables.workbook import from_workbook

            return from_workbook(content, sheet)
        if sheet is not None:
            raise InputError("a sheet was chosen, but only a workbook has sheets")
        return from_bytes(content)


def table_from_file(
    path: Path, expected: Sequence[str], sheet: str | None, header: bool | None
) -> Table:
    source = table_source(path, sheet)
    with at(path):
        return finish(read_table(source, expected, header))
