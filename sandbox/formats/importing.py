"""Projects from other forms than the project file."""

import os
from pathlib import Path

from sandbox.engine.state import State
from sandbox.formats import playground, project
from sandbox.formats.onnx.reading import from_onnx

Imported = tuple[State, list[str]]


def from_pasted(text: str) -> Imported | None:
    """A project or a link, with notes on it; None if the text is neither."""
    if state := project.from_text(text):
        return state, []
    return playground.from_link(text) if playground.is_link(text) else None


def imported(source: str | os.PathLike[str]) -> Imported:
    is_text = isinstance(source, str) and not os.path.isfile(source)  # noqa: PTH113, safe on any text
    return (is_text and from_pasted(str(source))) or (from_onnx(Path(source)), [])
