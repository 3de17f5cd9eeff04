"""Open and save the JSON project file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from sandbox.data.tables import TABLE_SUFFIXES
from sandbox.engine.state import State
from sandbox.errors import InputError, at
from sandbox.formats import json_text, schema
from sandbox.formats.files import read_bytes, write_atomically
from sandbox.formats.reading.state import read_state
from sandbox.formats.writing import write_state

LARGE_BYTES = 300_000


def is_imported(path: Path) -> bool:
    """Whether a file, going by its name, is something to make a project from."""
    return path.suffix.lower() in (*TABLE_SUFFIXES, ".onnx")


def load(path: Path) -> State:
    content = read_bytes(path)
    with at(path):
        return decode(content)


def save(state: State, path: Path) -> None:
    write_atomically(path, pieces(state))


def decode(text: bytes | str) -> State:
    x = None
    if isinstance(text, bytes) and len(text) > LARGE_BYTES:
        text, x = json_text.without_matrix(text, "data", "x")
    parsed = json_text.parse(text)
    if not isinstance(parsed, dict) or str(parsed.get("format")).strip().lower() != schema.FORMAT:
        raise InputError(f'not a project file: it lacks "format": "{schema.FORMAT}"')
    version = parsed.get("version")
    if isinstance(version, int | float) and version > schema.VERSION:
        raise InputError(
            f"version: the file is from a newer MLP Sandbox (format {version}, and this one reads "
            f"up to {schema.VERSION}); update the program to open it"
        )
    project = json_text.convert(parsed, schema.Project)
    if project.data and x is not None:
        project.data.x = cast(Any, x)
    return read_state(project)


def encode(state: State) -> bytes:
    return b"".join(pieces(state))


def pieces(state: State) -> Iterator[bytes]:
    yield from json_text.lay_out(write_state(state))
    yield b"\n"


def to_text(state: State) -> str:
    """On one line, for sending in a chat."""
    return json_text.compact(write_state(state)).decode()


def from_text(text: str) -> State | None:
    """A project among other words, as a chat passes it on; None if there is no sign of one."""
    if schema.FORMAT not in text or "{" not in text:
        return None
    text = text[text.index("{") : text.rfind("}") + 1 or None]
    return decode(text if '"' in text else text.replace("“", '"').replace("”", '"'))
