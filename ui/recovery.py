"""Unsaved work is copied aside as it changes, and offered back if its window never closed.

Each window holds a lock beside its copy. A copy whose lock can be taken has lost its window.
"""

import time
import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import (
    QFile,
    QFileInfo,
    QLockFile,
    QObject,
    QStandardPaths,
    QTimer,
)
from PySide6.QtWidgets import QWidget

from sandbox.engine.state import State
from sandbox.errors import InputError
from sandbox.formats import project
from sandbox.formats.files import write_atomically
from ui import theme
from ui.document import Document
from ui.widgets.controls import button
from ui.widgets.dialogs import Button, ask
from ui.widgets.layouts import holding, row
from ui.widgets.text import Text
from ui.worker import Worker

DELAY_SECONDS = 2.0
# A large project is copied so seldom that it takes no more than this share of the time.
SAVING_SHARE = 0.05


def folder() -> Path:
    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(home) / "unsaved"


class Recovery(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.copy = folder() / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_for(self.copy)
        self._copied: State | None = None
        self._delay, self._has_complained = DELAY_SECONDS, False
        self.recover = button("Recover…", "Open the work that was not saved", self.offer, "primary")
        words = Text(
            "MLP Sandbox did not close properly last time, and kept your unsaved work.", "strong"
        )
        later = button(
            "Later", "It stays under File → Recover unsaved work", lambda: self.banner.hide()
        )
        self.banner: QWidget = holding(row(words, self.recover, later, 1))
        self.banner.setContentsMargins(theme.PADDING + 2, theme.GAP, theme.PADDING, 0)
        self.banner.hide()
        self._worker = Worker(self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.update_copy)
        for signal in (document.controller.changed, document.controller.stepped, document.renamed):
            signal.connect(self._schedule)

    def announce(self) -> None:
        """In a banner, not a dialog, so that the window and its keys are ready at once."""
        self.banner.setVisible(any(True for _ in _lost_copies()))

    def offer(self) -> bool:
        """The newest lost work, and so on until one is opened. Says whether there was any."""
        found = False
        self.banner.hide()
        for copy in _lost_copies():
            found, origin = True, copy.with_suffix(".path")
            path = (
                Path(text)
                if origin.is_file() and (text := origin.read_text("utf-8", "replace"))
                else None
            )
            when = time.strftime("%d %B, %H:%M", time.localtime(_changed_at(copy)))
            work = f"the unsaved work on “{path.name}”" if path else "the unsaved work"
            question = f"Open {work} from {when}?"
            answer = ask(
                self.document.window,
                "Unsaved work",
                question,
                Button.Open | Button.Discard | Button.Cancel,
            )
            is_opened = answer == Button.Open and self.document.recover(copy, path)
            if is_opened:
                # It becomes this window's own copy, so that there is never a moment without one.
                self._take_over(copy)
            elif answer == Button.Discard:
                _remove(copy)
            if is_opened or answer == Button.Cancel:
                break
        return found

    def update_copy(self) -> None:
        workspace, path = self.document.own
        state = workspace.state if workspace.is_modified else None
        if self._worker.is_busy:
            self._schedule()
        elif state is not self._copied:
            self._copied = state
            self._worker.submit(partial(self._write, state, path), self._hear)

    def close(self) -> None:
        """The window is closing by the user's wish, so nothing is left to recover."""
        self._timer.stop()
        self._worker.close()
        _remove(self.copy)
        self._lock.unlock()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start(round(1000 * self._delay))

    def _write(self, state: State | None, path: Path | None) -> float:
        began = perf_counter()
        if state is None:
            _remove(self.copy)
        else:
            self._claim()
            write_atomically(
                self.copy.with_suffix(".path"), str(path or "").encode(errors="replace")
            )
            project.save(state, self.copy)
        return perf_counter() - began

    def _hear(self, future: Future[float]) -> None:
        try:
            self._delay = max(DELAY_SECONDS, future.result() / SAVING_SHARE)
        except (InputError, OSError) as error:
            self._copied = None
            if not self._has_complained:
                self._has_complained = True
                self.document.controller.say(
                    f"Autosave failed; save your work yourself. {error}", True
                )

    def _claim(self) -> None:
        self.copy.parent.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)

    def _take_over(self, copy: Path) -> None:
        self._claim()
        for suffix in (".path", ".json"):
            if copy.with_suffix(suffix).exists():
                copy.with_suffix(suffix).replace(self.copy.with_suffix(suffix))
        self._copied = self.document.controller.state


def _lost_copies() -> Iterator[Path]:
    """Newest first. Each is locked while it is in hand, so that no other window offers it too."""
    for copy in sorted(folder().glob("*.json"), key=_changed_at, reverse=True):
        if (lock := _lock_for(copy)).tryLock(0):
            try:
                yield copy
            finally:
                lock.unlock()


def _lock_for(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    # Only the end of its process frees a lock, never its age.
    lock.setStaleLockTime(0)
    return lock


def _changed_at(copy: Path) -> float:
    return QFileInfo(copy).lastModified().toSecsSinceEpoch()


def _remove(copy: Path) -> None:
    for suffix in (".json", ".path"):
        QFile.remove(str(copy.with_suffix(suffix)))
