"""Runs one task at a time on the worker, a slice between one painting and the next."""

from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer, Signal
from shiboken6 import isValid

from sandbox.errors import NO_MEMORY, InputError
from sandbox.workspace.scheduling.task import Task
from ui.control.controller import Controller
from ui.control.frames import AFTER_PAINTING

SLICE_SECONDS = 0.015


class TaskRunner(QObject):
    progress = Signal(object)
    finished = Signal(object)
    # After the last progress, a refusal, or a cancellation.
    ended = Signal()
    refused = Signal(InputError)

    def __init__(
        self, controller: Controller, parent: QObject, on_gui_thread: bool = False
    ) -> None:
        """Work that handles widgets has to stay on the GUI thread, and takes one step at a time."""
        super().__init__(parent)
        self._worker = controller.frames.worker
        self._task: Task | None = None
        self._is_waiting = False
        self._on_gui_thread = on_gui_thread

    @property
    def is_running(self) -> bool:
        return self._task is not None

    def start(self, steps: Iterator[Any]) -> None:
        """Takes the place of whatever was running."""
        self._task = Task(steps)
        self._submit()

    def cancel(self) -> None:
        if self._task:
            self._task = None
            self.ended.emit()

    def customEvent(self, _event: QEvent) -> None:
        self._is_waiting = False
        self._submit()

    def _submit(self) -> None:
        if (task := self._task) and not self._is_waiting:
            self._is_waiting = True
            if self._on_gui_thread:
                QTimer.singleShot(1, self, partial(self._step_here, task))
            else:
                self._worker.submit(partial(task.advance, SLICE_SECONDS), partial(self._hear, task))

    def _step_here(self, task: Task) -> None:
        outcome: Future[Any] = Future()
        try:
            outcome.set_result(task.advance(0))
        except Exception as error:
            outcome.set_exception(error)
        self._hear(task, outcome)

    def _hear(self, task: Task, future: Future[Any]) -> None:
        if not isValid(self):
            # Its dialog was closed while the slice ran.
            return
        QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), AFTER_PAINTING)
        if task is not self._task:
            return
        error = future.exception()
        if isinstance(error, MemoryError):
            error = InputError(NO_MEMORY)
        if error or task.is_done:
            self._task = None
        try:
            if isinstance(error, InputError):
                self.refused.emit(error)
            elif (progress := future.result()) is not None:
                self.progress.emit(progress)
            if task.is_done:
                self.finished.emit(task.result)
        finally:
            if not self._task:
                self.ended.emit()
