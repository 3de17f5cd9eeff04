"""A copy of unsaved work on disk: a project file, a note of where it came from, and a lock.

Its window holds the lock. A copy whose lock can be taken has lost its window.
"""

import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from PySide6.QtCore import QFile, QFileInfo, QLockFile

from sandbox.formats import project
from sandbox.formats.files import write_atomically
from sandbox.workspace.document import Document


class Contents(NamedTuple):
    document: Document
    # The work's own file, and that file's fingerprint when the window last read or wrote it.
    path: Path | None
    seen: str | None


class Origin(msgspec.Struct):
    title: str = ""
    path: str = ""
    seen: str | None = None


class Copy:
    def __init__(self, file: Path) -> None:
        self.file, self._origin_file = file, file.with_suffix(".origin")
        self._contents: Contents | None = None
        self._lock = QLockFile(str(file.with_suffix(".lock")))
        # Only the end of its process frees a lock, never its age.
        self._lock.setStaleLockTime(0)

    @classmethod
    def new_in(cls, folder: Path) -> "Copy":
        return cls(folder / f"{uuid.uuid4().hex}.json")

    @property
    def changed_at(self) -> float:
        return QFileInfo(self.file).lastModified().toSecsSinceEpoch()

    def origin(self) -> Origin:
        try:
            return msgspec.json.decode(self._origin_file.read_bytes(), type=Origin)
        except (OSError, msgspec.DecodeError):
            return Origin()

    def holds(self, contents: Contents | None) -> bool:
        return contents == self._contents and (contents is None or self.file.exists())

    def write(self, contents: Contents | None) -> None:
        if contents is None:
            self.remove()
        else:
            self._claim()
            document, path, seen = contents
            # A file's name need not be valid Unicode.
            name = str(path or "").encode(errors="replace").decode()
            project.save(document, self.file)
            # Second, for older work under a newer fingerprint would replace its file unasked.
            write_atomically(
                self._origin_file, msgspec.json.encode(Origin(document.title, name, seen))
            )
        self._contents = contents

    def take_over(self, lost: "Copy", contents: Contents | None) -> None:
        self._claim()
        for old, new in ((lost.file, self.file), (lost._origin_file, self._origin_file)):
            if old.exists():
                old.replace(new)
        self._contents = contents

    def remove(self) -> None:
        for file in (self.file, self._origin_file):
            QFile.remove(str(file))

    def try_lock(self) -> bool:
        # Qt cannot tell whether another computer's process has ended, and so keeps its lock. But
        # it removes a lock only if the file system says that no process holds it.
        return self._lock.tryLock(0) or (self._lock.removeStaleLockFile() and self._lock.tryLock(0))

    def unlock(self) -> None:
        self._lock.unlock()

    def _claim(self) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)


def lost_copies(folder: Path) -> Iterator[Copy]:
    """Newest first. Each is locked while it is on offer, so that no other window offers it too."""
    for copy in sorted(map(Copy, folder.glob("*.json")), key=lambda copy: -copy.changed_at):
        if copy.try_lock():
            try:
                yield copy
            finally:
                copy.unlock()
