"""Open and save the JSON project file."""

from pathlib import Path

import msgspec

from sandbox.data.tables import TABLE_SUFFIXES
from sandbox.engine.state import State
from sandbox.errors import InputError, at
from sandbox.formats import json_text, schema
from sandbox.formats.files import read_bytes, write_atomically
from sandbox.formats.reading.state import read_state
from sandbox.formats.writing import write_state


def is_imported(path: Path) -> bool:
    """Whether a file, going by its name, is something to make a project from."""
    return path.suffix.lower() in (*TABLE_SUFFIXES, ".onnx")


def load(path: Path) -> State:
    content = read_bytes(path)
    with at(path):
        return decode(content)


def save(state: State, path: Path) -> None:
    write_atomically(path, encode(state))


def decode(text: bytes | str) -> State:
    parsed = json_text.parse(text)
    if not isinstance(parsed, dict) or str(parsed.get("format")).strip().lower() != schema.FORMAT:
        raise InputError(f'not a project file: it lacks "format": "{schema.FORMAT}"')
    version = parsed.get("version")
    if isinstance(version, int | float) and version > schema.VERSION:
        raise InputError(
            f"version: the file is from a newer MLP Sandbox (format {version}, and this one reads "
            f"up to {schema.VERSION}); update the program to open it"
        )
    return read_state(json_text.convert(parsed, schema.Project))


def encode(state: State) -> bytes:
    return json_text.lay_out(msgspec.to_builtins(write_state(state))) + b"\n"


def to_text(state: State) -> str:
    """On one line, for sending in a chat."""
    return msgspec.json.encode(write_state(state)).decode()


def from_text(text: str) -> State | None:
    """A project among other words, as a chat passes it on; None if there is no sign of one."""
    if schema.FORMAT not in text or "{" not in text:
        return None
    text = text[text.index("{") : text.rfind("}") + 1 or None]
    return decode(text if '"' in text else text.replace("“", '"').replace("”", '"'))
