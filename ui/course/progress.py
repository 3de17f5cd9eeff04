"""The learner's work in each lesson, and how far it has come, kept between launches."""

import zlib
from pathlib import Path

from PySide6.QtCore import QSettings

from sandbox.errors import InputError
from sandbox.formats import project
from sandbox.formats.project.pages import starting_again
from sandbox.work import Work
from sandbox.workspace.document import Document
from ui.control import recovery


def resuming(lesson: Path) -> Work[Document]:
    """As it was left, or else from its beginning."""
    try:
        return (yield from project.loading(_kept_file(lesson)))
    except InputError:
        return (yield from starting_again(project.load(lesson)))


def keeping(lesson: Path, document: Document) -> Work[bool]:
    """Says whether it could."""
    yield 0.0
    try:
        (file := _kept_file(lesson)).parent.mkdir(parents=True, exist_ok=True)
        project.save(document, file)
    except (InputError, OSError):
        return False
    return True


def pages_done(lesson: Path) -> int:
    text = str(QSettings().value(_key(lesson), 0))
    return int(text) if text.isdecimal() else 0


def note_done(lesson: Path, count: int) -> None:
    """Going back to try something else takes nothing away."""
    if count > pages_done(lesson):
        QSettings().setValue(_key(lesson), count)


def _key(lesson: Path) -> str:
    return f"lessons/{lesson.stem}/done"


def _kept_file(lesson: Path) -> Path:
    """A lesson that has been rewritten begins afresh, and leaves the old work where it is."""
    name = f"{lesson.stem}-{zlib.crc32(lesson.read_bytes()):08x}.json"
    return recovery.folder().with_name("lessons") / name
