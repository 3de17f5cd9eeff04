"""Undo is a stack of documents, so no edit needs an inverse."""

from collections import deque
from typing import NamedTuple

from sandbox.workspace.document import Document

UNDO_BYTES = 100_000_000
# However large they are, this many entries stay.
FEWEST_ENTRIES = 3


class Entry(NamedTuple):
    label: str
    document: Document
    size: int = 0


class UndoStack:
    def __init__(self) -> None:
        self._done: deque[Entry] = deque()
        self._undone: list[Entry] = []

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def push(self, label: str, before: Document) -> None:
        self._undone.clear()
        if self._done:
            # Only now is it known what the last entry does not share with the next.
            last = self._done.pop()
            self._done.append(
                last._replace(size=last.document.timeline.bytes_not_in(before.timeline))
            )
        self._done.append(Entry(label, before))
        excess = sum(entry.size for entry in self._done) - UNDO_BYTES
        while excess > 0 and len(self._done) > FEWEST_ENTRIES:
            excess -= self._done.popleft().size

    def undo(self, present: Document) -> Document:
        if not self._done:
            return present
        entry = self._done.pop()
        self._undone.append(entry._replace(document=present))
        return entry.document

    def redo(self, present: Document) -> Document:
        if not self._undone:
            return present
        entry = self._undone.pop()
        self._done.append(entry._replace(document=present))
        return entry.document
