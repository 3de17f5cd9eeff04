"""Open and save the JSON project file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import msgspec

from sandbox import limits
from sandbox.errors import InputError, at
from sandbox.formats import json_text
from sandbox.formats.files import read_bytes, write_atomically
from sandbox.formats.project import schema
from sandbox.formats.project.migrations import migrate
from sandbox.formats.project.pages import with_givens
from sandbox.formats.project.reading import read_document
from sandbox.formats.project.writing import write_document
from sandbox.validation import convert
from sandbox.work import Work, finish
from sandbox.workspace.document import Document

LARGE_BYTES = 300_000
MOST_LISTS = 2 * limits.ROWS + limits.PARAMETERS
MOST_OTHER_VALUES = 2 * limits.ROWS + 5 * limits.PARAMETERS


def load(path: Path) -> Document:
    return finish(loading(path))


def loading(path: Path) -> Work[Document]:
    content = read_bytes(path)
    with at(path):
        return (yield from _decoding(content))


def save(document: Document, path: Path, replace: bool = True) -> None:
    write_atomically(path, pieces(document), replace)


def decode(text: bytes | str) -> Document:
    return finish(_decoding(text.encode(errors="replace") if isinstance(text, str) else text))


def _decoding(text: bytes) -> Work[Document]:
    x = None
    if len(text) > LARGE_BYTES:
        # Counted before they are made: a few bytes of text can stand for a hundred of memory.
        _require_few_lists(_count_lists(text))
        yield 0.0
        text, x = yield from json_text.without_matrix(text, "data", "x")
        _require_few_values(text.count(b","))
    parsed = json_text.parse(text)
    if not isinstance(parsed, dict) or str(parsed.get("format")).strip().lower() != schema.FORMAT:
        raise InputError(f'not a project file: it lacks "format": "{schema.FORMAT}"')
    version = parsed.get("version")
    if isinstance(version, int | float) and version > schema.VERSION:
        raise InputError(
            f"version: the file is from a newer MLP Sandbox (format {version}, and this one reads "
            f"up to {schema.VERSION}); update the program to open it"
        )
    migrate(parsed)
    project = convert(parsed, schema.Project)
    if project.data and x is not None:
        project.data.x = cast(Any, x)
    return with_givens(read_document(project))


def encode(document: Document) -> bytes:
    return b"".join(pieces(document))


def json_schema() -> bytes:
    """What resources/project.schema.json holds."""
    return msgspec.json.format(msgspec.json.encode(msgspec.json.schema(schema.Project))) + b"\n"


def pieces(document: Document) -> Iterator[bytes]:
    """Refuses to write what could not be opened again."""
    sections = _readable_sections(document)
    size, lists, values = 1, 0, -max(document.state.data.x.size - 1, 0)
    for piece in json_text.lay_out(sections):
        limits.require(size := size + len(piece), limits.FILE_BYTES, "bytes")
        _require_few_lists(lists := lists + _count_lists(piece))
        _require_few_values(values := values + piece.count(b","))
        yield piece
    yield b"\n"


def to_text(document: Document) -> str:
    """On one line, for sending in a chat."""
    return json_text.compact(_readable_sections(document)).decode()


def from_text(text: str) -> Document:
    """A project among other words, as a chat passes it on."""
    text = text[text.index("{") : text.rfind("}") + 1 or None]
    return decode(text if '"' in text else text.replace("“", '"').replace("”", '"'))


def _readable_sections(document: Document) -> schema.Project:
    """Put through the reader's own checks. The matrices are checked as the arrays that they are."""
    sections = write_document(document)
    with at("the project would not open again"):
        convert(msgspec.to_builtins(sections, enc_hook=lambda _: []), schema.Project)
        read_document(sections)
    return sections


def _count_lists(text: bytes) -> int:
    return text.count(b"[") + text.count(b"{")


def _require_few_lists(count: int) -> None:
    limits.require(count, MOST_LISTS, "lists")


def _require_few_values(count: int) -> None:
    limits.require(count, MOST_OTHER_VALUES, "values outside data.x")
