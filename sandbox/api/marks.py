"""Marking a class's hand-ins."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sandbox.api.project import File, Project
from sandbox.errors import at
from sandbox.formats import project as project_file
from sandbox.formats.files import write_atomically
from sandbox.work import finish

if TYPE_CHECKING:
    from sandbox.homework.gradebook import Gradebook, Row


@dataclass(frozen=True)
class Marks:
    """A gradebook."""

    _book: "Gradebook"

    @property
    def rows(self) -> tuple["Row", ...]:
        """For each hand-in: its `file`, `name`, `met`, `pages`, `notes` and `error`."""
        return self._book.rows

    @property
    def skipped(self) -> dict[str, str]:
        """Each other file, and why it is no hand-in."""
        return self._book.skipped

    def for_json(self) -> dict[str, Any]:
        from sandbox.homework.sheets import for_json

        return for_json(self._book)

    def save(self, path: File, *, replace: bool = True) -> None:
        """As .xlsx, .csv or .json."""
        from sandbox.homework.sheets import sheet

        with at(path):
            content = sheet(self._book, Path(path).suffix)
        write_atomically(Path(path), content, replace)

    def __str__(self) -> str:
        from sandbox.homework.sheets import lines

        return "\n".join(lines(self._book))


def mark(
    hand_ins: File | Iterable[File],
    against: Project | File | None = None,
    progress: Callable[[float], object] | None = None,
) -> Marks:
    """Mark files, folders and zips, against the lecturer's copy or else by their own goals."""
    from sandbox.homework.gradebook import marking

    paths = [hand_ins] if isinstance(hand_ins, str | os.PathLike) else hand_ins
    if against is None or isinstance(against, Project):
        copy, own = against._document if against else None, []
    else:
        copy, own = project_file.load(Path(against)), [Path(against)]
    return Marks(finish(marking(list(map(Path, paths)), copy, own), progress))
