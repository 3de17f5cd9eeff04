"""A text file as examples of which letter comes next."""

from pathlib import Path

from sandbox.data import letters
from sandbox.data.dataset import Dataset
from sandbox.data.tables.source import decoded
from sandbox.errors import InputError, at
from sandbox.formats.files import read_bytes


def text_from_file(
    path: Path, context: int, share: float | None, seed: int
) -> tuple[Dataset, list[str]]:
    content = read_bytes(path)
    with at(path):
        text, guesses = decoded(content)
        if "\0" in text:
            raise InputError("this is not text")
        data, notes = letters.from_text(text, context, share, seed)
    return data, [*map(str, guesses), *notes]
