"""Unsaved work is copied aside as it changes, and offered back if its window never closed."""

import time
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QObject, QStandardPaths, QTimer
from PySide6.QtWidgets import QWidget

from sandbox.errors import InputError
from ui import theme
from ui.control.autosave import Contents, Copy, lost_copies
from ui.control.files import Files, OpenWork
from ui.control.worker import Worker
from ui.widgets.controls import button
from ui.widgets.dialogs import Button, ask
from ui.widgets.layouts import holding, row
from ui.widgets.text import Text

DELAY_SECONDS = 2.0
# Where a shared folder cannot lock, another computer may take a copy away; it is then made again.
RECHECK_SECONDS = 30.0
# A large project is copied so seldom that it takes no more than this share of the time.
SAVING_SHARE = 0.05


def folder() -> Path:
    """One that follows the user from computer to computer, wherever their home folder does."""
    home = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    return Path(home) / "unsaved"


class Recovery(QObject):
    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self.files = files
        self.own, self.lesson = Copy.new_in(folder()), Copy.new_in(folder())
        self._delay, self._has_complained = DELAY_SECONDS, False
        self.recover = button("Recover…", "Open the work that was not saved", self.offer, "primary")
        words = Text("MLP Sandbox did not close properly, and kept your unsaved work.", "strong")
        later = button(
            "Later", "It stays under File → Recover unsaved work", lambda: self.banner.hide()
        )
        self.banner: QWidget = holding(row(words, self.recover, later, 1))
        self.banner.setContentsMargins(theme.PADDING + 2, theme.GAP, theme.PADDING, 0)
        self.banner.hide()
        self._worker = Worker(self)
        self._timer = QTimer(self, singleShot=True)
        self._recheck = QTimer(self, interval=round(1000 * RECHECK_SECONDS))
        for timer in (self._timer, self._recheck):
            timer.timeout.connect(self.update_copies)
        self._recheck.start()
        for signal in (files.controller.changed, files.controller.stepped, files.renamed):
            signal.connect(self._schedule)

    def announce(self) -> None:
        """In a banner, not a dialog, so that the window and its keys are ready at once."""
        self.banner.setVisible(any(True for _ in lost_copies(folder())))

    def offer(self) -> bool:
        """The newest lost work, and so on until one is opened. Says whether there was any."""
        found = is_opened = False
        self.banner.hide()
        for copy in lost_copies(folder()):
            found, origin = True, copy.origin()
            when = time.strftime("%d %B, %H:%M", time.localtime(copy.changed_at))
            name = Path(origin.path).name if origin.path else origin.title
            work = f"the unsaved work on “{name}”" if name else "the unsaved work"
            buttons = Button.Open | Button.Discard | Button.Cancel
            answer = ask(self.files.window, "Unsaved work", f"Open {work} from {when}?", buttons)
            path = Path(origin.path) if origin.path else None
            is_opened = answer == Button.Open and self.files.recover(copy.file, path, origin.seen)
            if is_opened:
                # It becomes this window's own, so that there is never a moment without a copy.
                self.own.take_over(copy, _unsaved(self.files.own))
            elif answer == Button.Discard:
                copy.remove()
            if is_opened or answer == Button.Cancel:
                break
        if is_opened:
            # A lesson and the work that it had put by are lost together.
            self.announce()
        return found

    def update_copies(self) -> None:
        if self._worker.is_busy:
            self._schedule()
            return
        wanted = {self.own: _unsaved(self.files.own)}
        wanted[self.lesson] = _unsaved(self.files.visited)
        if due := {copy: contents for copy, contents in wanted.items() if not copy.holds(contents)}:
            self._worker.submit(partial(_write, due), self._hear)

    def close(self) -> None:
        """The window is closing by the user's wish, so nothing is left to recover."""
        self._timer.stop()
        self._recheck.stop()
        self._worker.close()
        for copy in (self.own, self.lesson):
            copy.remove()
            copy.unlock()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start(round(1000 * self._delay))

    def _hear(self, future: Future[float]) -> None:
        try:
            self._delay = max(DELAY_SECONDS, future.result() / SAVING_SHARE)
        except (InputError, OSError, MemoryError) as error:
            if not self._has_complained:
                self._has_complained = True
                self.files.controller.say(
                    f"Autosave failed; save your work yourself. {error}", True
                )


def _unsaved(work: OpenWork | None) -> Contents | None:
    if work and work.workspace.is_modified:
        return Contents(work.workspace.document, work.path, work.seen)
    return None


def _write(due: dict[Copy, Contents | None]) -> float:
    began = perf_counter()
    for copy, contents in due.items():
        copy.write(contents)
    return perf_counter() - began
