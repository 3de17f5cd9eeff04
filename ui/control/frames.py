"""Runs the scheduler's frames: a job on the worker, its result shown, and the window painted.

The worker rests while the window paints, because the two share the interpreter lock.
"""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from time import perf_counter

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal

from sandbox.workspace.scheduling import jobs
from sandbox.workspace.scheduling.scheduler import Scheduler
from sandbox.workspace.view import ViewState
from ui.control.worker import Worker

# Finer pictures are drawn once nothing has moved for this long.
SETTLE_MILLISECONDS = 250
QUICK_FRAME_SECONDS = 0.04
# Lower than that of a repaint, so that the event arrives after the window has painted.
AFTER_PAINTING = Qt.EventPriority.LowEventPriority.value - 1


class FrameLoop(QObject):
    trained = Signal(jobs.Result)
    shown = Signal()
    failed = Signal()

    def __init__(
        self, scheduler: Scheduler, view: Callable[[], ViewState], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.worker, self._scheduler, self._view = Worker(self), scheduler, view
        self._is_in_frame = False
        self._next_frame, self._settle = self._timer(self._begin), self._timer(self._refine)

    @property
    def is_idle(self) -> bool:
        scheduler = self._scheduler
        return not (
            self._is_in_frame or scheduler.wants_frame or scheduler.workspace.wants_training
        )

    def ask(self, fine: bool = False, afresh: bool = False) -> None:
        self._scheduler.ask_for_frame(fine, afresh)
        if not self._is_in_frame:
            self._next_frame.start(0)

    def show_at_once(self) -> None:
        """So that a new window is not first painted empty. A slow frame comes as any other does."""
        self._begin()
        self.worker.wait_for_results(QUICK_FRAME_SECONDS)

    def refine_soon(self) -> None:
        self._settle.start(SETTLE_MILLISECONDS)

    def customEvent(self, _event: QEvent) -> None:
        self._end()

    def _begin(self) -> None:
        if self._is_in_frame:
            return
        if job := self._scheduler.begin_frame(self._view(), perf_counter()):
            self._is_in_frame = True
            self.worker.submit(partial(jobs.run, job), self._show)
        else:
            self._end()

    def _show(self, future: Future[jobs.Result]) -> None:
        # Posted first, so that the frame ends even if showing it fails.
        QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), AFTER_PAINTING)
        if future.exception():
            self.failed.emit()
        result = future.result()
        if not self._scheduler.commit(result, perf_counter()):
            return
        if result.job.steps:
            self.trained.emit(result)
        self._scheduler.present(result)
        if not result.job.fine and not self._scheduler.workspace.runs:
            self.refine_soon()
        self.shown.emit()

    def _end(self) -> None:
        self._is_in_frame = False
        if (seconds := self._scheduler.end_frame(perf_counter())) is not None:
            self._next_frame.start(round(1000 * seconds))

    def _refine(self) -> None:
        if self.is_idle and not self._scheduler.workspace.is_in_gesture:
            self.ask(fine=True)

    def _timer(self, slot: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(slot)
        return timer
